/// Loops that act on some of their items, where the processor cannot predict which.
#pragma once

#include "geometry/math.hpp"

namespace carom::detail {

/// Calls `visit(i)`, in order, for each `i` below `count` for which `test(i)` gives 1 and not 0. Many tests come before
/// their visits, so that no branch waits for one. A visit must therefore change the result of no test.
template <typename Test, typename Visit>
CAROM_INLINE void forEachPicked(std::size_t count, const Test& test, const Visit& visit) {
    for (std::uint32_t first = 0; first < count; first += 64) {
        std::uint64_t picked = 0;
        for (std::uint32_t i = 0; i < std::min<std::size_t>(count - first, 64); ++i)
            picked |= std::uint64_t{test(first + i)} << i;
        while (picked != 0)
            visit(first + takeLowestBit(picked));
    }
}

} // namespace carom::detail
