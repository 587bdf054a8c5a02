#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace carom::detail {

/// Calls `visit(i, bit)` for each bit that is set in `bitsOf(i)`, for each i below `count`. A plain loop would branch
/// on every outcome, which the processor cannot predict. This one notes 64 outcomes in a register, and then takes one
/// bit of each in turn. So where no item has more than one bit, the items come in order.
template <typename BitsOf, typename Visit>
void forEachBit(std::size_t count, const BitsOf& bitsOf, const Visit& visit) {
    std::array<std::uint64_t, 64> words;
    for (std::size_t first = 0; first < count; first += words.size()) {
        std::uint64_t live = 0;
        for (std::size_t i = std::min(words.size(), count - first); i-- > 0;) {
            words[i] = bitsOf(first + i);
            live = 2 * live + (words[i] != 0 ? 1U : 0U);
        }
        while (live != 0) {
            std::uint64_t round = live;
            for (live = 0; round != 0; round &= round - 1) {
                const auto i = static_cast<unsigned>(std::countr_zero(round));
                const std::uint64_t left = words[i] & (words[i] - 1);
                visit(static_cast<std::uint32_t>(first + i), static_cast<unsigned>(std::countr_zero(words[i])));
                words[i] = left;
                live |= std::uint64_t{left != 0} << i;
            }
        }
    }
}

} // namespace carom::detail
