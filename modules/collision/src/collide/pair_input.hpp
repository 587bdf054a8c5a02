#pragma once

#include "collide/body_summary.hpp"
#include "model/paths.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

/// What the search for a step's contacts reads.
struct PairInput {
    State& state; ///< Only its contacts may change.
    const Paths& paths;
    const Kernels& kernels;
    std::span<const IdPair> pairs;
    std::span<const BodySummary> summaries; ///< By body. One that is missing or has another stamp is made anew.
    std::uint32_t stamp = 0;
    float substep = 0; ///< Seconds.
};

inline void putPair(PairBatch& batch, std::size_t lane, const BodySummary& a, const BodySummary& b, Vec2 apart) {
    batch.a[lane] = &a;
    batch.b[lane] = &b;
    batch.apart[0][lane] = apart.x;
    batch.apart[1][lane] = apart.y;
}

/// Fills in the results of so many lanes.
inline void triage(const PairInput& input, PairBatch& batch, std::uint32_t count) {
    for (std::uint32_t lane = count; lane < lanes; ++lane) {
        putPair(batch, lane, *batch.a[0], *batch.b[0], {});
        batch.earlier[lane] = &PairBatch::unknown;
    }
    input.kernels.triagePairs(batch, count,
                              {input.paths.seconds, tolerance::contactMargin, tolerance::speculativeReach,
                               tolerance::slowestBounce, tolerance::reuse, tolerance::pileReuse, tolerance::mostReuse,
                               tolerance::reuseFacing});
}

/// The PairContext::pairs of the sorted pair at `place`, whose second body is not dynamic. They are those with the same
/// first body, or that pair alone if all the others are with dynamic bodies.
inline std::span<const IdPair> surfacesAround(const State& state, std::span<const IdPair> pairs, std::size_t place) {
    std::size_t first = place;
    std::size_t end = place + 1;
    unsigned others = 0;
    for (; first > 0 && pairs[first - 1].a == pairs[place].a; --first)
        others |= bitIf(!state.bodies[pairs[first - 1].b].isDynamic());
    for (; end < pairs.size() && pairs[end].a == pairs[place].a; ++end)
        others |= bitIf(!state.bodies[pairs[end].b].isDynamic());
    return others != 0 ? pairs.subspan(first, end - first) : pairs.subspan(place, 1);
}

} // namespace carom::detail
