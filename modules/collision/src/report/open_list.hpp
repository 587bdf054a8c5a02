#pragma once

#include "geometry/math.hpp"

namespace carom::detail {

/// A list whose items are written in any order, before it is known how many there will be.
template <typename Item>
class OpenList {
public:
    void reserve(std::size_t items) { m_items.reserve(items); }
    /// The old items stay in memory, so that new ones need not be cleared before they are written.
    void clear() { m_size = 0; }
    /// Trades its memory for that of `used`, and leaves both empty.
    void reuse(std::vector<Item>& used) {
        std::swap(m_items, used);
        used.clear();
        clear();
    }
    [[nodiscard]] std::uint32_t size() const { return m_size; }

    /// Returns room for so many items after the last.
    [[nodiscard]] Item* open(std::size_t most) {
        while (m_items.size() < m_size + most)
            m_items.push_back(blankOf<Item>);
        return m_items.data() + m_size;
    }
    /// Adds the items in that room that come before `end`.
    void close(const Item* end) { m_size = static_cast<std::uint32_t>(end - m_items.data()); }

    /// The caller may trade the result for another vector, and must then clear the list.
    [[nodiscard]] std::vector<Item>& finished() {
        m_items.resize(m_size);
        return m_items;
    }

private:
    std::vector<Item> m_items;
    std::uint32_t m_size = 0;
};

} // namespace carom::detail
