/// The order of touches, and what parts are seen to do in a step.
#pragma once

#include "model/state.hpp"

#include <cstddef>
#include <cstring>
#include <tuple>

namespace carom::detail {

/// The indices of its bodies, as one number that compares as they do.
inline std::uint64_t bodiesOf(const TouchRecord& touch) {
    return keyOf({touch.a.index, touch.b.index});
}

/// Touches are listed by bodies, then kind, then parts. Those of the same bodies and kind are a *group*.
inline auto orderOf(const TouchRecord& touch) {
    return std::tuple{bodiesOf(touch), touch.a.generation, touch.b.generation,
                      touch.kind,      touch.partA->key,   touch.partB->key};
}

/// orderOf() for touches whose bodies exist, in a form that is compared with no branch.
struct TouchKey {
    /// A bit of `group`, just above the kind. It is taken away if a body was destroyed, so that its touches come before
    /// those of a new body with the same index.
    static constexpr std::uint64_t existing = 4;
    static_assert(static_cast<unsigned>(TouchKind::Overlap) < existing && limits::bodies < 1U << 27U);

    TouchKey() = default;
    CAROM_INLINE explicit TouchKey(const TouchRecord& touch)
        : group(bodiesOf(touch) * 2 * existing + existing + static_cast<unsigned>(touch.kind)),
          partA(touch.partA->key / 2), partB(touch.partB->key / 2) {}

    /// It is above those of all touches.
    static TouchKey last() {
        TouchKey key;
        key.group = ~std::uint64_t{0} / 2;
        return key;
    }

    /// Each word borrows from the one before. The keys of the parts are halved so that this cannot overflow.
    CAROM_INLINE bool operator<(const TouchKey& other) const {
        return group < other.group + bitIf(partA < other.partA + bitIf(partB < other.partB));
    }
    CAROM_INLINE bool operator==(const TouchKey& other) const {
        return ((group ^ other.group) | (partA ^ other.partA) | (partB ^ other.partB)) == 0;
    }

    std::uint64_t group = 0;
    std::uint64_t partA = 0;
    std::uint64_t partB = 0;
};

/// It is 0 if the touch is one of these parts of these bodies.
CAROM_INLINE std::uint64_t differenceOf(const TouchRecord& touch, const std::array<BodyId, 2>& bodies, PartRef partA,
                                        PartRef partB) {
    return (wordOf(touch.a) ^ wordOf(bodies[0])) | (wordOf(touch.b) ^ wordOf(bodies[1])) |
           (wordOf(touch.partA) ^ wordOf(partA)) | (wordOf(touch.partB) ^ wordOf(partB));
}

/// Looks up pairs of bodies in a sorted list of touches. It is quickest if they are asked for in order.
class TouchFinder {
public:
    explicit TouchFinder(std::span<const TouchRecord> touches)
        : m_begin(touches.data()), m_next(m_begin), m_end(m_begin + touches.size()) {}

    /// The first body has the lower index.
    [[nodiscard]] CAROM_INLINE std::span<const TouchRecord> find(const std::array<BodyId, 2>& bodies) {
        const std::uint64_t key = keyOf({bodies[0].index, bodies[1].index});
        if (key <= m_key || (m_next != m_end && bodiesOf(*m_next) < key))
            seek(key);
        m_key = key;
        const TouchRecord* first = m_next;
        if (first == m_end)
            return {first, first};
        // The processor cannot predict whether they have a touch, so the first is taken with no branch.
        const unsigned any = bitIf(((first->a.index ^ bodies[0].index) | (first->b.index ^ bodies[1].index)) == 0);
        const TouchRecord* last = first + any;
        for (const TouchRecord* end = m_end; last != end && bodiesOf(*last) == key;)
            ++last;
        m_next = last;
        // All touches of a step name the bodies of that step, which may have gone since.
        const bool same =
            ((first->a.generation ^ bodies[0].generation) | (first->b.generation ^ bodies[1].generation)) == 0;
        return {first, selected(same, last, first)};
    }

    /// A touch of two parts of those bodies, of any kind; null if there is none.
    [[nodiscard]] CAROM_INLINE const TouchRecord* find(const std::array<BodyId, 2>& bodies, PartRef partA,
                                                       PartRef partB) {
        // As a rule it is the next one.
        if (m_next != m_end && differenceOf(*m_next, bodies, partA, partB) == 0) [[likely]] {
            m_key = keyOf({bodies[0].index, bodies[1].index});
            return m_next++;
        }
        for (const TouchRecord& touch : find(bodies)) {
            if (touch.partA == partA && touch.partB == partB)
                return &touch;
        }
        return nullptr;
    }

private:
    /// Moves m_next to the first touch whose bodies do not come before these.
    void seek(std::uint64_t key);

    const TouchRecord* m_begin;
    const TouchRecord* m_next; // After the last touch that was found, or where it would have been.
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
};

/// Of the leaves of two parts, the least by this stands for the touch. Its last fields only settle ties.
inline auto nearnessOf(const Ending& ending, const TouchRecord& surfaces) {
    const auto& [gap, point, normal] = ending;
    const Cell a = surfaces.cellA.value_or(Cell{-1, -1});
    const Cell b = surfaces.cellB.value_or(Cell{-1, -1});
    return std::tuple{
        std::array{gap, point.x, point.y, normal.x, normal.y}, surfaces.materialA,     surfaces.materialB,
        std::array{a.row, a.column, b.row, b.column},          std::signbit(normal.x), std::signbit(normal.y)};
}

inline auto nearnessOf(float gap, const TouchRecord& touch) {
    return nearnessOf({gap, touch.point, touch.normal}, touch);
}

/// What two leaves did in a step. Several of these make up what two parts did.
struct Sighting {
    TouchRecord touch;
    float time = infinity; ///< When they touched, from 0 to 1; infinite if they only came near.
    float gap = infinity;  ///< Where the step ended, if that is near enough for a touch to last.
    float impulse = 0;
    Frame start; ///< The point and normal at `time`. Those of `touch` may be where the step ended.

    /// Total, so that the order of finding never shows.
    bool operator<(const Sighting& other) const {
        if (orderOf(touch) != orderOf(other.touch))
            return orderOf(touch) < orderOf(other.touch);
        const auto detail = [](const Sighting& one) {
            const TouchRecord& at = one.touch;
            return std::tuple{one.time,    one.gap,     at.point.x,  at.point.y,
                              at.normal.x, at.normal.y, one.impulse, nearnessOf(one.gap, at)};
        };
        return detail(*this) < detail(other);
    }
};

inline constexpr auto bodiesSeen = [](const Sighting& sighting) { return bodiesOf(sighting.touch); };

/// A record starts with the fields of a Touch, and copying them as bytes takes half as many instructions.
inline void publish(const TouchRecord& record, Touch& touch) {
    static_assert(std::is_trivially_copyable_v<Touch> && sizeof(Part) == sizeof(const void*));
#define CAROM_IN_SAME_PLACE(field) (offsetof(Touch, field) == offsetof(TouchRecord, field))
    static_assert(CAROM_IN_SAME_PLACE(a) && CAROM_IN_SAME_PLACE(b) && CAROM_IN_SAME_PLACE(partA) &&
                  CAROM_IN_SAME_PLACE(partB) && CAROM_IN_SAME_PLACE(point) && CAROM_IN_SAME_PLACE(normal) &&
                  CAROM_IN_SAME_PLACE(kind) && CAROM_IN_SAME_PLACE(materialA) && CAROM_IN_SAME_PLACE(materialB) &&
                  CAROM_IN_SAME_PLACE(cellA) && CAROM_IN_SAME_PLACE(cellB));
#undef CAROM_IN_SAME_PLACE
    std::memcpy(static_cast<void*>(&touch), &record, offsetof(Touch, cellB) + sizeof(touch.cellB));
}

} // namespace carom::detail
