/// From what parts were seen to do in a step to the touches that began and ended.
#pragma once

#include "model/state.hpp"

#include <tuple>

namespace carom::detail {

/// Negative, zero or positive as the first number is less than, equal to or greater than the second.
inline int signOf(std::uint64_t first, std::uint64_t second) {
    return static_cast<int>(first > second) - static_cast<int>(first < second);
}

/// Touches are listed by bodies, then kind, then parts. Gives a sign as signOf() does. The processor cannot predict
/// which field decides, so each has a weight greater than all the later ones together.
inline int compareGroups(const TouchRecord& first, const TouchRecord& second) {
    const auto joined = [](std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32U | low; };
    return 4 * signOf(joined(first.a.index, first.b.index), joined(second.a.index, second.b.index)) +
           2 * signOf(joined(first.a.generation, first.b.generation),
                      joined(second.a.generation, second.b.generation)) +
           signOf(static_cast<std::uint64_t>(first.kind), static_cast<std::uint64_t>(second.kind));
}

inline int compareParts(const TouchRecord& first, const TouchRecord& second) {
    return 2 * signOf(first.partA->key, second.partA->key) + signOf(first.partB->key, second.partB->key);
}

inline int compare(const TouchRecord& first, const TouchRecord& second) {
    return 4 * compareGroups(first, second) + compareParts(first, second);
}

/// Looks up pairs of bodies in a sorted list of touches. It is quickest if they are asked for in order.
class TouchFinder {
public:
    explicit TouchFinder(std::span<const TouchRecord> touches) : m_touches(touches) {}

    /// The touches of two bodies that exist. The first has the lower index.
    [[nodiscard]] std::span<const TouchRecord> find(const State& state, IdPair bodies);

private:
    std::span<const TouchRecord> m_touches;
    std::size_t m_next = 0; // After the last that were found.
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
        if (const int order = compare(touch, other.touch); order != 0)
            return order < 0;
        const auto detail = [](const Sighting& one) {
            const TouchRecord& at = one.touch;
            const Cell cell = at.cellA.value_or(at.cellB.value_or(Cell{}));
            return std::tuple{one.time,    one.gap,      at.point.x,   at.point.y, at.normal.x, at.normal.y,
                              one.impulse, at.materialA, at.materialB, cell.row,   cell.column};
        };
        return detail(*this) < detail(other);
    }
};

inline void publish(const TouchRecord& record, Touch& touch) {
    touch.a = record.a;
    touch.b = record.b;
    touch.partA = Part{record.partA};
    touch.partB = Part{record.partB};
    touch.point = record.point;
    touch.normal = record.normal;
    touch.kind = record.kind;
    touch.materialA = record.materialA;
    touch.materialB = record.materialB;
    touch.cellA = record.cellA;
    touch.cellB = record.cellB;
}

/// What became of the touches of some bodies.
class TouchChanges {
public:
    void clear();
    /// Merges the sorted touches of the last step with the sorted sightings of this one, and adds to the arrays below.
    /// `endings` has one for each of `before`, from the leaves that needed no sighting.
    void find(const State& state, std::span<const TouchRecord> before, const Ending* endings,
              std::span<const Sighting> seen);

    std::vector<TouchRecord> touches; ///< Those that last.
    std::vector<TouchEvent> partEvents;
    std::vector<TouchEvent> bodyEvents;

private:
    void noteUnseen(const State& state, const TouchRecord& touch);
    void noteLasting(const TouchRecord& touch, const Ending& ending);
    void noteOld(const TouchRecord& touch, const Ending& ending, std::span<const Sighting> sightings);
    void noteNew(std::span<const Sighting> sightings);
    TouchEvent& addEvent(const TouchRecord& touch, TouchPhase phase, float time);
    void noteBodies(std::size_t firstEvent, bool touchedBefore, bool touchesNow);
};

} // namespace carom::detail
