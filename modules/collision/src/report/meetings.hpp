#pragma once

#include "hitbox/leaf_walk.hpp"

namespace carom::detail {

/// For a leaf that is a box.
CAROM_INLINE void putBox(const PlacedTree& tree, const LeafRef& leaf, BoxPair::Box& box) {
    box.frame = tree.frame;
    box.inBody = leaf.box();
    if (leaf.id >> 32U != 0)
        box.inBody.position += leaf.offset;
    box.size = {leaf->half, leaf->radius(), tree.extraRadius};
}

/// Gathers pairs of leaves that passed each other's gates, and then measures them together. Hitboxes are mostly
/// circles, capsules and boxes, and those are measured a vector at a time.
class Meetings {
public:
    /// So many stay in the nearest cache.
    static constexpr std::size_t enough = 96;

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(m_size); }
    /// This and measured() have spare entries after the first size().
    [[nodiscard]] std::span<const std::array<LeafRef, 2>> leaves() const { return m_leaves; }
    /// Each holds the results of the last measure() that included its meeting, whatever the shapes of the leaves.
    [[nodiscard]] std::span<const BoxPair> measured() const { return m_boxes; }

    void clear() { m_size = 0; }

    /// For two leaves that are boxes, which wait for measure().
    CAROM_INLINE void addBoxes(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b) {
        BoxPair& boxes = append(a, b);
        m_waiting[m_waitingCount++] = static_cast<std::uint32_t>(m_size - 1);
        putBox(treeA, a, boxes.a);
        putBox(treeB, b, boxes.b);
    }
    /// For any others, which are measured at once. Beyond `limit`, their distance is only known to be so.
    void addShapes(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b, float limit);
    /// For leaves of which only a sweep matters. Their distance is infinite.
    void addUnmeasured(const LeafRef& a, const LeafRef& b) { append(a, b).distance = infinity; }

    /// Makes two boxes wait for measure() again, with the first one shifted.
    void shift(std::uint32_t meeting, Vec2 offset) {
        m_boxes[meeting].a.frame.position += offset;
        m_waiting[m_waitingCount++] = meeting;
    }

    /// Returns false if no boxes were waiting.
    bool measure(const Kernels& kernels);

private:
    CAROM_INLINE BoxPair& append(const LeafRef& a, const LeafRef& b) {
        if (m_size == m_room) [[unlikely]]
            grow();
        // Field by field: copying a record that has just been written stalls the processor.
        const auto copy = [](const LeafRef& from, LeafRef& to) {
            to.leaf = from.leaf;
            to.offset = from.offset;
            to.id = from.id;
            to.shifts = from.shifts;
        };
        copy(a, m_leaves[m_size][0]);
        copy(b, m_leaves[m_size][1]);
        return m_boxes[m_size++];
    }

    void grow();

    std::size_t m_size = 0;
    std::size_t m_room = 4 * enough;
    std::size_t m_waitingCount = 0;
    std::vector<std::array<LeafRef, 2>> m_leaves{m_room};
    std::vector<BoxPair> m_boxes{m_room};
    std::vector<std::uint32_t> m_waiting = std::vector<std::uint32_t>(m_room + lanes);
};

} // namespace carom::detail
