#pragma once

#include "convex.hpp"

#include <bit>
#include <limits>

namespace carom::fitting {

/// Finds the rectangles near another. It is quick if rectangles with near indices lie near each other.
class BoundsTree {
public:
    explicit BoundsTree(std::size_t count) : m_firstLeaf(std::bit_ceil(count)), m_nodes(2 * m_firstLeaf, nowhere) {}

    [[nodiscard]] const Bounds& operator[](std::size_t index) const { return m_nodes[m_firstLeaf + index]; }

    void set(std::size_t index, const Bounds& bounds) {
        std::size_t node = m_firstLeaf + index;
        m_nodes[node] = bounds;
        while ((node /= 2) > 0)
            m_nodes[node] = m_nodes[2 * node].joined(m_nodes[2 * node + 1]);
    }

    void remove(std::size_t index) { set(index, nowhere); }

    /// The others whose gap to this one is less than `gap`.
    [[nodiscard]] std::vector<std::size_t> around(std::size_t index, int gap) const {
        std::vector<std::size_t> found;
        collect(1, (*this)[index], gap, found);
        std::erase(found, index);
        return found;
    }

private:
    static constexpr int distant = std::numeric_limits<int>::max() / 2;
    static constexpr Bounds nowhere{{distant, distant}, {-distant, -distant}};

    void collect(std::size_t node, const Bounds& bounds, int gap, std::vector<std::size_t>& found) const {
        if (m_nodes[node].gapTo(bounds) >= gap)
            return;
        if (node >= m_firstLeaf) {
            found.push_back(node - m_firstLeaf);
            return;
        }
        collect(2 * node, bounds, gap, found);
        collect(2 * node + 1, bounds, gap, found);
    }

    std::size_t m_firstLeaf;
    std::vector<Bounds> m_nodes;
};

} // namespace carom::fitting
