#pragma once

#include "report/pose_sweep.hpp"

#include <tuple>

namespace carom::detail {

/// Touches are listed by bodies, then kind, then parts.
inline std::strong_ordering compare(const TouchRecord& first, const TouchRecord& second) {
    const auto joined = [](std::uint32_t high, std::uint32_t low) { return std::uint64_t{high} << 32U | low; };
    if (first.a != second.a || first.b != second.b)
        return std::pair{joined(first.a.index, first.b.index), joined(first.a.generation, first.b.generation)} <=>
               std::pair{joined(second.a.index, second.b.index), joined(second.a.generation, second.b.generation)};
    if (first.kind != second.kind)
        return first.kind <=> second.kind;
    return first.partA != second.partA ? first.partA->key <=> second.partA->key
                                       : first.partB->key <=> second.partB->key;
}

/// What two leaves did in a step. Several of these make up what two parts did.
struct Sighting {
    TouchRecord touch;
    float time = infinity; ///< When they touched, from 0 to 1; infinite if they only came near.
    float gap = infinity;  ///< Where the step ended, if that is near enough for a touch to last.
    float impulse = 0;

    /// Total, so that the order of finding never shows.
    bool operator<(const Sighting& other) const {
        if (const auto order = compare(touch, other.touch); std::is_neq(order))
            return std::is_lt(order);
        const auto detail = [](const Sighting& one) {
            const TouchRecord& at = one.touch;
            return std::tuple{one.time, one.gap, at.point.x, at.point.y, at.normal.x, at.normal.y, one.impulse};
        };
        return detail(*this) < detail(other);
    }
};

/// A Hit leaf that touched a Hurt leaf.
struct Strike {
    std::uint32_t attacker = 0;
    std::uint32_t target = 0;
    LeafRef weapon;
    LeafRef part;
    float time = 0; ///< From 0 to 1.
    Vec2 point;
    Vec2 normal;
};

struct Findings {
    std::vector<Sighting> sightings; ///< Sorted within each pair of bodies.
    std::vector<Strike> strikes;     ///< At most one for each Hit part and target.
    Descent descent;
};

/// Finds what the parts of two bodies did to each other in the step that has just moved them.
/// `solidMargin` is the gap at which solids stop touching.
void scanPair(const Core& core, std::span<const PoseSweep> sweeps, float solidMargin, IdPair bodies,
              Findings& findings);

/// Drops the strikes of parts that are not armed, and gives each of the others to the right Hurt part.
void chooseStrikes(const Core& core, std::span<const PoseSweep> sweeps, Findings& findings);

} // namespace carom::detail
