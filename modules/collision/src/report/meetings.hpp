#pragma once

#include "collide/shape_pairs.hpp"
#include "report/near_pair.hpp"

namespace carom::detail {

/// Whether either leaf has a material or a cell to report.
CAROM_INLINE bool hasSurfaces(const LeafRef& a, const LeafRef& b) {
    return (bitIf(a.isOfTile()) | bitIf(b.isOfTile()) | bitIf(a->hasMaterial) | bitIf(b->hasMaterial)) != 0;
}

/// A body that can make only contacts with a level's solid tiles, and that the solver keeps out of them, meets them in
/// runs as it does there.
CAROM_INLINE Tiles tilesFor(const ScanInput& input, const Body& a, const Body& b) {
    const Body& visitor = a.tree->grid ? b : a;
    const Body& level = a.tree->grid ? a : b;
    const bool onlyRests = visitor.isDynamic() && (visitor.tree->all.roles & bitsOf(Role::Sensor)) == 0;
    return onlyRests ? input.runtime.veto.tilesFor(visitor, level) : Tiles::Each;
}

/// The box of a leaf on its body. That of a posed leaf, or of a tile's, is worked out in what `room()` returns.
template <typename Room>
CAROM_INLINE const TurnedBox* boxOf(const LeafRef& leaf, const Room& room) {
    if (leaf.shifts == nullptr && !leaf.isOfTile())
        return leaf.leaf;
    const auto [center, axis] = leaf.box();
    TurnedBox& box = room();
    remake(box, [&] {
        return TurnedBox{leaf.isOfTile() ? center + leaf.offset : center, axis, leaf->half, leaf->radius()};
    });
    return &box;
}

/// Two leaves that passed each other's gates.
struct Meeting {
    /// It has the results of the last Meetings::measure() that included it, whatever the shapes of the leaves.
    BoxPair measured;
    const Leaf* a = nullptr;
    const Leaf* b = nullptr;
    const NearPair* pair = nullptr;
    // The scan fills in the next four.
    std::uint32_t touch = 0;             ///< A place in the TouchTable: a guess, until their touch has been looked up.
    TouchStamp stamp = TouchStamp::None; ///< That of their touch, if it only lasts.
    float margin = 0;                    ///< See marginOf().
    Purposes purposes;
    bool isTiled = false;     ///< Either leaf is a tile's. The LeafRefs of any others follow from their trees.
    bool hasSurfaces = false; ///< Either leaf has a material or a cell to report.
};

/// Gathers meetings, and then measures them together. Hitboxes are mostly circles, capsules and boxes, and those have a
/// quicker kernel than other shapes.
class Meetings {
public:
    /// A batch that has so many takes no more pairs. It changes only cost.
    static constexpr std::size_t enough = 256;

    Meetings() { clear(); }
    // It points into its own lists.
    Meetings(const Meetings&) = delete;
    Meetings& operator=(const Meetings&) = delete;

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(m_end - m_meetings.data()); }
    [[nodiscard]] std::size_t room() const { return m_meetings.size(); }
    [[nodiscard]] std::span<Meeting> all() { return {m_meetings.data(), m_end}; }

    [[nodiscard]] CAROM_INLINE std::array<LeafRef, 2> leavesOf(const Meeting& meeting) const {
        if (meeting.isTiled)
            return m_extras[placeOf(meeting)].leaves;
        return {meeting.pair->trees[0]->refTo(*meeting.a), meeting.pair->trees[1]->refTo(*meeting.b)};
    }

    void clear() {
        m_end = m_meetings.data();
        m_waitingEnd = m_waiting.data();
    }

    /// For two leaves that are boxes, which wait for measure().
    CAROM_INLINE void addBoxes(const NearPair& pair, const LeafRef& a, const LeafRef& b) {
        Meeting& meeting = append(pair, a, b);
        meeting.measured.bodies = &pair.frames;
        meeting.measured.a = boxOf(a, [&]() -> auto& { return m_extras[placeOf(meeting)].boxA; });
        meeting.measured.b = boxOf(b, [&]() -> auto& { return m_extras[placeOf(meeting)].boxB; });
        *m_waitingEnd++ = &meeting.measured;
    }
    /// For any others. Beyond `limit`, their distance is only known to be so.
    void addShapes(const Kernels& kernels, const NearPair& pair, const LeafRef& a, const LeafRef& b, float limit);
    /// For leaves of which only a sweep matters. Their distance is infinite.
    void addUnmeasured(const NearPair& pair, const LeafRef& a, const LeafRef& b) {
        append(pair, a, b).measured.distance = infinity;
    }

    /// Makes two boxes wait for measure() again, with the first one shifted.
    void shift(Meeting& meeting, Vec2 offset) {
        BodyFrames& shifted = m_extras[placeOf(meeting)].bodies;
        const Vec2 position = meeting.measured.bodies->a.position + offset;
        shifted = *meeting.measured.bodies;
        shifted.a.position = position;
        meeting.measured.bodies = &shifted;
        *m_waitingEnd++ = &meeting.measured;
    }

    void measure(const Kernels& kernels);

private:
    /// What only some meetings need.
    struct Extras {
        TurnedBox boxA; ///< See boxOf().
        TurnedBox boxB;
        BodyFrames bodies;             ///< See shift().
        std::array<LeafRef, 2> leaves; ///< If Meeting::isTiled.
    };

    [[nodiscard]] std::size_t placeOf(const Meeting& meeting) const {
        return static_cast<std::size_t>(&meeting - m_meetings.data());
    }

    CAROM_INLINE Meeting& append(const NearPair& pair, const LeafRef& a, const LeafRef& b) {
        if (m_end == m_meetings.data() + m_meetings.size()) [[unlikely]]
            grow();
        const bool isTiled = a.isOfTile() || b.isOfTile();
        const bool withSurfaces = hasSurfaces(a, b);
        Meeting& meeting = *m_end++;
        if (isTiled)
            m_extras[placeOf(meeting)].leaves = {a, b};
        meeting.a = a.leaf;
        meeting.b = b.leaf;
        meeting.pair = &pair;
        meeting.isTiled = isTiled;
        meeting.hasSurfaces = withSurfaces;
        return meeting;
    }

    void grow();
    void measureShapes(const Kernels& kernels);

    std::vector<Meeting> m_meetings{2 * enough};
    std::vector<Extras> m_extras{room()}; // By meeting.
    std::vector<BoxPair*> m_waiting = std::vector<BoxPair*>(room() + lanes);
    Meeting* m_end = nullptr;
    BoxPair** m_waitingEnd = nullptr;
    ShapePairs m_shapes;
    std::array<IdPair, ShapePairs::capacity> m_waitingShapes{}; // The places of a meeting and of its result.
    std::size_t m_shapeCount = 0;
};

} // namespace carom::detail
