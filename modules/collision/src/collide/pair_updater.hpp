#pragma once

#include "collide/pair_tester.hpp"
#include "collide/shape_pairs.hpp"

namespace carom::detail {

/// Room for updatePairs(), which takes the pairs in rounds. It is too large to be made anew in each step.
struct PairRound {
    struct Batch : PairBatch {
        Range pairs;                                          ///< Of PairInput::pairs.
        std::uint32_t open = 0;                               ///< A bit for each lane whose bodies may meet.
        std::array<std::array<BodySummary, 2>, lanes> spares; ///< For bodies that PairInput::summaries lacks.
        BitRow shapes; ///< For each lane that is lone and needs a test: its place in PairRound::shapes.
    };
    std::array<Batch, ShapePairs::capacity / lanes> batches{};
    ShapePairs shapes;
};

/// Works out the contacts of a range of the pairs, from those of the last step with which `results` was started.
void updatePairs(const PairInput& input, Range range, PairContext around, PairRound& round, PairResults& results);

/// Whether one of two dynamic bodies that are awake may run into the other with no impact. See tolerance::pileGive.
inline bool givesInPile(bool eitherPiled, bool bothHeld, bool bouncy) {
    return (bitIf(eitherPiled) & (bitIf(bothHeld) | bitIf(!bouncy))) != 0;
}

/// px by which it may.
inline float giveInPile(float reachA, float reachB) {
    return tolerance::pileGive * std::min(reachA, reachB);
}

} // namespace carom::detail
