#include "report/event_sorter.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace carom::detail {

/// Most events are at the start or the end of the step, and need no comparing.
void EventSorter::sort(std::vector<TouchEvent>& events) {
    if (std::ranges::is_sorted(events, {}, &TouchEvent::time))
        return;
    const auto classOf = [](float time) {
        return static_cast<std::size_t>(time > 0) + static_cast<std::size_t>(time >= 1);
    };
    std::array<std::uint32_t, 4> next{}; // The place of the next event at the start, in between and at the end.
    for (const TouchEvent& event : events)
        ++next[classOf(event.time) + 1];
    next[2] += next[1];
    m_order.resize(events.size());
    for (std::uint32_t i = 0; i < events.size(); ++i)
        m_order[next[classOf(events[i].time)]++] =
            std::uint64_t{std::bit_cast<std::uint32_t>(events[i].time)} << 32U | i;
    std::sort(m_order.begin() + next[0], m_order.begin() + next[1]);
    m_sorted.clear();
    for (const std::uint64_t order : m_order)
        m_sorted.push_back(events[order & 0xFFFFFFFFU]);
    std::swap(events, m_sorted);
}

} // namespace carom::detail
