/// Loops that act on some of their items, where the processor cannot predict which.
#pragma once

#include "geometry/math.hpp"

#include <array>

namespace carom::detail {

/// Calls `visit(i)`, in order, for each `i` below `count` for which `test(i)` gives 1 and not 0. Many tests come before
/// their visits, so that no branch waits for one. A visit must therefore change the result of no test.
template <typename Test, typename Visit>
CAROM_INLINE void forEachPicked(std::size_t count, const Test& test, const Visit& visit) {
    std::array<std::uint32_t, 64> picked;
    for (std::uint32_t next = 0; next < count;) {
        std::uint32_t* end = picked.data();
        for (const std::size_t last = std::min(next + picked.size(), count); next < last; ++next) {
            *end = next;
            end += test(next);
        }
        for (const std::uint32_t i : std::span{picked.data(), end})
            visit(i);
    }
}

} // namespace carom::detail
