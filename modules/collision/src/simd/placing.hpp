/// Putting items in places which depend on the items. Many virtual machines let no load pass a store whose address is
/// not yet known, so each item would wait for the one before. This works out several places, and then stores.
#pragma once

#include "geometry/math.hpp"

#include <array>

namespace carom::detail {

/// The last pass of a stable counting sort of `count` items. `ends` holds where the run of each key ends, and is left
/// with where it starts. It calls `put(item, place)` for each.
template <typename KeyOf, typename Put>
CAROM_INLINE void dealOut(std::size_t count, std::span<std::uint32_t> ends, const KeyOf& keyOfItem, const Put& put) {
    constexpr std::size_t together = 8;
    for (; count >= together; count -= together) {
        std::array<std::size_t, together> places;
        for (std::size_t i = 0; i < together; ++i)
            places[i] = keyOfItem(count - 1 - i);
        for (std::size_t& place : places)
            place = --ends[place];
        for (std::size_t i = 0; i < together; ++i)
            put(count - 1 - i, places[i]);
    }
    while (count-- > 0)
        put(count, --ends[keyOfItem(count)]);
}

} // namespace carom::detail
