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
    StepStart, ///< The leaves are within contactMarginOf() their bodies.
    Touch      ///< They touch on their way through the step, when it is too late for a lasting contact.
};

/// px within which these bodies' leaves are given a verdict at the start of a step.
[[nodiscard]] float contactMarginOf(const Encounter& pair);

/// Whether the verdict on these bodies' leaves stays the same for as long as they lie as they do.
[[nodiscard]] bool isVerdictLasting(const Encounter& pair, const ContactVeto& veto);

/// It may correct `leaves.near`; see avoidInnerEdges().
[[nodiscard]] Verdict verdictOn(const Encounter& pair, LeafPair& leaves, Moment moment, const PairContext& around);

} // namespace carom::detail
