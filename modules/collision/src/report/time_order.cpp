#include "report/time_order.hpp"

#include "simd/placing.hpp"

#include <numeric>

namespace carom::detail {

/// Most entries are at the start or the end of the step, and need no comparing.
void TimeOrder::sort() {
    m_between.resize(m_entries.size());
    m_last.resize(m_entries.size());
    Entry* first = m_entries.data();
    Entry* between = m_between.data();
    Entry* last = m_last.data();
    for (const Entry entry : m_entries) {
        *first = *between = *last = entry;
        const unsigned isLate = bitIf(entry.time() > 0);
        const unsigned isLast = bitIf(entry.time() >= 1);
        first += 1 - isLate;
        between += isLate - isLast;
        last += isLast;
    }
    const std::span unsorted{m_between.data(), between};
    sortBetween(unsorted, first);
    std::copy(m_last.data(), last, first + unsorted.size());
}

/// Deals the entries into equal shares of the step, which leaves few to compare.
void TimeOrder::sortBetween(std::span<const Entry> unsorted, Entry* sorted) {
    const std::size_t shares = sharesFor(unsorted.size());
    const auto shareOf = [scale = static_cast<float>(shares)](Entry entry) {
        return static_cast<std::uint32_t>(entry.time() * scale);
    };
    m_starts.assign(shares + 1, 0);
    for (const Entry entry : unsorted)
        ++m_starts[shareOf(entry)];
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    dealOut(
        unsorted.size(), m_starts, [&](std::size_t i) { return shareOf(unsorted[i]); },
        [&](std::size_t i, std::size_t place) { sorted[place] = unsorted[i]; });
    Entry* const end = sorted + unsorted.size();
    for (Entry* next = sorted; (next = std::is_sorted_until(next, end)) != end;) {
        const std::size_t share = shareOf(*next);
        next = sorted + m_starts[share + 1];
        std::sort(sorted + m_starts[share], next);
    }
}

void EventSorter::sort(std::vector<TouchEvent>& events) {
    if (std::ranges::is_sorted(events, {}, &TouchEvent::time))
        return;
    m_sorted.clear();
    for (const TimeOrder::Entry entry : m_order.of<TouchEvent>(events))
        m_sorted.push_back(events[entry.place()]);
    std::swap(events, m_sorted);
}

} // namespace carom::detail
