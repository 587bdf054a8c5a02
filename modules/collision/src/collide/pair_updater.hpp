#pragma once

#include "collide/body_summary.hpp"
#include "collide/pair_results.hpp"
#include "collide/verdict.hpp"

namespace carom::detail {

struct PairInput {
    State& state; ///< Only its contacts may change.
    const Paths& paths;
    const Kernels& kernels;
    std::span<const IdPair> pairs;
    std::span<const BodySummary> summaries; ///< By body. One that is missing or has another stamp is made anew.
    std::uint32_t stamp = 0;
    float substep = 0; ///< Seconds.
};

/// Works out the contacts of a range of the pairs, from those of the last step with which `results` was started.
void updatePairs(const PairInput& input, Range range, PairContext around, PairResults& results);

/// Whether one of two dynamic bodies that are awake may run into the other with no impact. See tolerance::pileGive.
inline bool givesInPile(bool eitherPiled, bool bothHeld, bool bouncy) {
    return eitherPiled && (bothHeld || !bouncy);
}

/// px by which it may.
inline float giveInPile(float reachA, float reachB) {
    return tolerance::pileGive * std::min(reachA, reachB);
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
