/// From what parts were seen to do in a step to the touches that began and ended.
#pragma once

#include "model/state.hpp"

#include <tuple>

namespace carom::detail {

/// Touches are listed by bodies, then kind, then parts. Those of the same bodies and kind are a *group*.
inline auto groupOf(const TouchRecord& touch) {
    return std::tuple{keyOf({touch.a.index, touch.b.index}), touch.a.generation, touch.b.generation, touch.kind};
}

/// The order within a group. It has no branch, since the processor cannot predict which part decides.
inline bool partsPrecede(const TouchRecord& first, const TouchRecord& second) {
    const std::uint64_t own = first.partA->key;
    const std::uint64_t other = second.partA->key;
    return (bitIf(own < other) | (bitIf(own == other) & bitIf(first.partB->key < second.partB->key))) != 0;
}

inline auto orderOf(const TouchRecord& touch) {
    return std::tuple_cat(groupOf(touch), std::tuple{touch.partA->key, touch.partB->key});
}

/// Looks up pairs of bodies in a sorted list of touches. It is quickest if they are asked for in order.
class TouchFinder {
public:
    explicit TouchFinder(std::span<const TouchRecord> touches)
        : m_begin(touches.data()), m_next(m_begin), m_end(m_begin + touches.size()) {}

    /// The first body has the lower index. `visit` is called for each touch on the way, and perhaps for some others.
    template <typename Visit = std::identity>
    [[nodiscard]] CAROM_INLINE std::span<const TouchRecord> find(const std::array<BodyId, 2>& bodies,
                                                                 Visit visit = {}) {
        const std::uint64_t key = keyOf({bodies[0].index, bodies[1].index});
        if (key <= m_key || (m_next != m_end && indicesOf(*m_next) < key))
            seek(key);
        m_key = key;
        const TouchRecord* first = m_next;
        if (first == m_end)
            return {first, first};
        // The processor cannot predict whether they have a touch, so the first is taken with no branch.
        static_cast<void>(visit(*first));
        const unsigned any = bitIf(((first->a.index ^ bodies[0].index) | (first->b.index ^ bodies[1].index)) == 0);
        const TouchRecord* last = first + any;
        for (const TouchRecord* end = m_end; last != end && indicesOf(*last) == key; ++last)
            static_cast<void>(visit(*last));
        m_next = last;
        // All touches of a step name the bodies of that step, which may have gone since.
        const bool same =
            ((first->a.generation ^ bodies[0].generation) | (first->b.generation ^ bodies[1].generation)) == 0;
        return {first, selected(same, last, first)};
    }

private:
    static std::uint64_t indicesOf(const TouchRecord& touch) { return keyOf({touch.a.index, touch.b.index}); }
    /// Moves m_next to the first touch whose bodies do not come before these.
    void seek(std::uint64_t key);

    const TouchRecord* m_begin;
    const TouchRecord* m_next; // After those of the last bodies that were asked for.
    const TouchRecord* m_end;
    std::uint64_t m_key = 0; // Of those bodies.
};

inline bool hasTouch(std::span<const TouchRecord> touches, TouchKind kind, PartRef partA, PartRef partB) {
    for (const TouchRecord& touch : touches) {
        if (touch.kind == kind && touch.partA == partA && touch.partB == partB)
            return true;
    }
    return false;
}

/// How two leaves lie where a step ended.
struct Ending {
    float gap = infinity; ///< Infinite unless they are near enough for a touch to last.
    Vec2 point{};
    Vec2 normal{};

    /// Of the leaves of two parts, the least stands for the touch.
    [[nodiscard]] auto order() const { return std::tuple{gap, point.x, point.y, normal.x, normal.y}; }
};

/// What two leaves did in a step. Several of these make up what two parts did.
struct Sighting {
    TouchRecord touch;
    float time = infinity; ///< When they touched, from 0 to 1; infinite if they only came near.
    float gap = infinity;  ///< Where the step ended, if that is near enough for a touch to last.
    float impulse = 0;

    struct Start {
        Vec2 point;
        Vec2 normal;
    };
    std::optional<Start> start{}; ///< How they touched at `time`, if `touch` says how they did where the step ended.

    /// Total, so that the order of finding never shows.
    bool operator<(const Sighting& other) const {
        if (orderOf(touch) != orderOf(other.touch))
            return orderOf(touch) < orderOf(other.touch);
        const auto detail = [](const Sighting& one) {
            const TouchRecord& at = one.touch;
            const Cell cell = at.cellA.value_or(at.cellB.value_or(Cell{}));
            return std::tuple{one.time,    one.gap,      at.point.x,   at.point.y, at.normal.x, at.normal.y,
                              one.impulse, at.materialA, at.materialB, cell.row,   cell.column};
        };
        return detail(*this) < detail(other);
    }
};

inline Touch published(const TouchRecord& record) {
    return {record.a,    record.b,         Part{record.partA}, Part{record.partB}, record.point, record.normal,
            record.kind, record.materialA, record.materialB,   record.cellA,       record.cellB};
}

/// What became of the touches of some bodies.
class TouchChanges {
public:
    void clear();
    /// Merges the sorted touches of the last step with the sorted sightings of this one, and adds to the arrays below.
    /// `gaps` has one for each of `before`: see TouchTable::gaps.
    void find(const State& state, std::span<const TouchRecord> before, const float* gaps,
              std::span<const Sighting> seen);

    std::vector<TouchRecord> touches; ///< Those that last.
    std::vector<TouchEvent> partEvents;
    std::vector<TouchEvent> bodyEvents;

private:
    void noteUnseen(const State& state, const TouchRecord& touch, float gap);
    void noteOld(const TouchRecord& touch, float gap, std::span<const Sighting> sightings);
    void noteNew(std::span<const Sighting> sightings);
    TouchEvent& addEvent(const TouchRecord& touch, TouchPhase phase, float time);
    void noteBodies(std::size_t firstEvent, bool touchedBefore, bool touchesNow);
};

} // namespace carom::detail
