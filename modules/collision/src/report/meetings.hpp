#pragma once

#include "report/near_pair.hpp"

namespace carom::detail {

/// Whether either leaf has a material or a cell to report.
CAROM_INLINE bool hasSurfaces(const LeafRef& a, const LeafRef& b) {
    return (bitIf(a.isOfTile()) | bitIf(b.isOfTile()) | bitIf(a->hasMaterial) | bitIf(b->hasMaterial)) != 0;
}

/// For a leaf that is a box.
CAROM_INLINE void putBox(const PlacedTree& tree, const LeafRef& leaf, BoxPair::Box& box) {
    box.frame = tree.frame;
    box.inBody = leaf.box();
    if (leaf.isOfTile())
        box.inBody.position += leaf.offset;
    box.size = {leaf->half, leaf->radius(), tree.extraRadius};
}

/// Two leaves that passed each other's gates.
struct Meeting {
    const Leaf* a = nullptr;
    const Leaf* b = nullptr;
    const NearPair* pair = nullptr;
    bool isTiled = false;     ///< Either leaf is a tile's. The LeafRefs of any others follow from their trees.
    bool hasSurfaces = false; ///< Either leaf has a material or a cell to report.
};

/// Gathers meetings, and then measures them together. Hitboxes are mostly circles, capsules and boxes, and those are
/// measured a vector at a time.
class Meetings {
public:
    /// A batch that has so many takes no more pairs. It changes only cost.
    static constexpr std::size_t enough = 256;

    [[nodiscard]] std::uint32_t size() const { return m_size; }
    [[nodiscard]] std::uint32_t room() const { return m_room; }
    [[nodiscard]] std::span<const Meeting> all() const { return std::span{m_meetings}.first(m_size); }
    /// Each holds the results of the last measure() that included its meeting, whatever the shapes of the leaves.
    [[nodiscard]] std::span<const BoxPair> measured() const { return std::span{m_boxes}.first(m_size); }

    [[nodiscard]] CAROM_INLINE std::array<LeafRef, 2> leavesOf(const Meeting& meeting) const {
        if (meeting.isTiled)
            return m_tiled[static_cast<std::size_t>(&meeting - m_meetings.data())];
        return {meeting.pair->treeA.tree->refTo(*meeting.a), meeting.pair->treeB.tree->refTo(*meeting.b)};
    }

    void clear() { m_size = 0; }

    /// For two leaves that are boxes, which wait for measure().
    CAROM_INLINE void addBoxes(const NearPair& pair, const LeafRef& a, const LeafRef& b) {
        const std::uint32_t place = m_size;
        BoxPair& boxes = append(pair, a, b);
        m_waiting[m_waitingCount++] = place;
        putBox(pair.treeA, a, boxes.a);
        putBox(pair.treeB, b, boxes.b);
    }
    /// For any others, which are measured at once. Beyond `limit`, their distance is only known to be so.
    void addShapes(const NearPair& pair, const LeafRef& a, const LeafRef& b, float limit);
    /// For leaves of which only a sweep matters. Their distance is infinite.
    void addUnmeasured(const NearPair& pair, const LeafRef& a, const LeafRef& b) {
        append(pair, a, b).distance = infinity;
    }

    /// Makes two boxes wait for measure() again, with the first one shifted.
    void shift(std::uint32_t meeting, Vec2 offset) {
        m_boxes[meeting].a.frame.position += offset;
        m_waiting[m_waitingCount++] = meeting;
    }

    void measure(const Kernels& kernels);

private:
    CAROM_INLINE BoxPair& append(const NearPair& pair, const LeafRef& a, const LeafRef& b) {
        if (m_size == m_room) [[unlikely]]
            grow();
        const bool isTiled = a.isOfTile() || b.isOfTile();
        if (isTiled)
            m_tiled[m_size] = {a, b};
        remake(m_meetings[m_size], [&] { return Meeting{a.leaf, b.leaf, &pair, isTiled, hasSurfaces(a, b)}; });
        return m_boxes[m_size++];
    }

    void grow();

    std::uint32_t m_size = 0;
    std::uint32_t m_room = 2 * enough;
    std::uint32_t m_waitingCount = 0;
    std::vector<Meeting> m_meetings{m_room};
    std::vector<std::array<LeafRef, 2>> m_tiled{m_room}; // By meeting.
    std::vector<BoxPair> m_boxes{m_room};
    std::vector<std::uint32_t> m_waiting = std::vector<std::uint32_t>(m_room + lanes);
};

} // namespace carom::detail
