#pragma once

#include <carom/collision/events.hpp>

#include <cstdint>
#include <vector>

namespace carom::detail {

/// A stable sort of events by time. Unlike std::stable_sort(), it allocates nothing while it has room.
class EventSorter {
public:
    void reserve(std::size_t events) {
        m_order.reserve(events);
        m_sorted.reserve(events);
    }

    /// The list may trade its memory for the sorter's.
    void sort(std::vector<TouchEvent>& events);

private:
    std::vector<std::uint64_t> m_order;
    std::vector<TouchEvent> m_sorted;
};

} // namespace carom::detail
