#pragma once

#include "geometry/math.hpp"

#include <carom/collision/events.hpp>

namespace carom::detail {

/// A stable sort by time within a step. Unlike std::stable_sort(), it allocates nothing while it has room.
class TimeOrder {
public:
    /// An item's time and its place in its list. It compares as the two do.
    struct Entry {
        std::uint64_t bits = 0;

        [[nodiscard]] std::uint32_t place() const { return static_cast<std::uint32_t>(bits); }
        [[nodiscard]] float time() const { return std::bit_cast<float>(static_cast<std::uint32_t>(bits >> 32U)); }
        auto operator<=>(const Entry&) const = default;
    };

    void reserve(std::size_t items) {
        m_entries.reserve(items);
        m_between.reserve(items);
        m_last.reserve(items);
        m_starts.reserve(sharesFor(items) + 1);
    }

    /// For items whose `time` is from 0 to 1. The result lasts until the next call.
    template <typename Item>
    [[nodiscard]] std::span<const Entry> of(std::span<const Item> items) {
        m_entries.resize(items.size());
        for (std::uint64_t place = 0; Entry & entry : m_entries) {
            // The sum turns -0 into 0.
            entry = {std::uint64_t{std::bit_cast<std::uint32_t>(items[place].time + 0.F)} << 32U | place};
            ++place;
        }
        if (items.size() > 1)
            sort();
        return m_entries;
    }

private:
    static std::size_t sharesFor(std::size_t entries) { return std::bit_ceil(2 * entries); }
    void sort();
    void sortBetween(std::span<const Entry> unsorted, Entry* sorted);

    std::vector<Entry> m_entries;
    std::vector<Entry> m_between;
    std::vector<Entry> m_last;
    std::vector<std::uint32_t> m_starts; // Of each share of the step.
};

/// Puts events in that order.
class EventSorter {
public:
    void reserve(std::size_t events) {
        m_order.reserve(events);
        m_sorted.reserve(events);
    }

    /// The list may trade its memory for the sorter's.
    void sort(std::vector<TouchEvent>& events);

private:
    TimeOrder m_order;
    std::vector<TouchEvent> m_sorted;
};

} // namespace carom::detail
