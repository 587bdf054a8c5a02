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

/// The run of sorted pairs that have the same first body as the one at `place`.
inline std::span<const IdPair> pairsOfOneBody(std::span<const IdPair> pairs, std::size_t place) {
    std::size_t first = place;
    std::size_t end = place + 1;
    while (first > 0 && pairs[first - 1].a == pairs[place].a)
        --first;
    while (end < pairs.size() && pairs[end].a == pairs[place].a)
        ++end;
    return pairs.subspan(first, end - first);
}

} // namespace carom::detail
