/// The one place that decides what becomes of two solid leaves that meet.
#pragma once

#include "collide/inner_edges.hpp"

namespace carom::detail {

enum class Verdict : std::uint8_t {
    Passes, ///< They go through each other: a one-way part is open, or the game refuses the contact.
    Skims,  ///< One passes a seam or a corner of the other without catching on it. They may still meet further on.
    Rests,  ///< They get a lasting contact, which the resting solver keeps apart.
    Strikes ///< They are left to the impact solver.
};

enum class Moment : std::uint8_t {
    StepStart, ///< The leaves are within the PairBatch::margin of their bodies.
    Touch      ///< They touch on their way through the step, when it is too late for a lasting contact.
};

/// It may correct `leaves.near`; see avoidInnerEdges().
[[nodiscard]] Verdict verdictOn(const Encounter& pair, LeafPair& leaves, Moment moment, const PairContext& around);

} // namespace carom::detail
