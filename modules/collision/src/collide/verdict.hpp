/// The one place that decides what becomes of two solid leaves that meet.
#pragma once

#include "collide/body_summary.hpp"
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

/// Whether two bodies' contacts begin before they touch. A blow on a body that something holds up goes through to that
/// support, which only the resting solver can see.
[[nodiscard]] inline bool isSpeculative(bool eitherPiled, bool eitherHeld, bool bothDynamic, bool bouncy) {
    return eitherPiled || (!bouncy && bothDynamic && eitherHeld);
}

/// px within which two bodies' leaves are given a verdict at the start of a step. `apart` is from pivot to pivot.
[[nodiscard]] inline float contactMarginOf(const BodySummary& a, const BodySummary& b, Vec2 apart, float seconds) {
    const auto either = [&](unsigned fact) { return ((a.facts | b.facts) & fact) != 0; };
    // A body that is too slow to bounce again is caught before it lands.
    float ahead = either(BodySummary::bouncy) ? 2.5F * std::max(a.acceleration, b.acceleration) * seconds * seconds : 0;
    if (isSpeculative(either(BodySummary::piled), either(BodySummary::held), b.is(BodySummary::dynamic),
                      either(BodySummary::bouncy))) {
        const float speed =
            length(a.velocity - b.velocity) + a.spin * a.lever + b.spin * std::min(b.lever, manhattan(apart) + a.lever);
        ahead = std::max(ahead, std::min(speed * seconds, tolerance::speculativeReach * std::min(a.radius, b.radius)));
    }
    return tolerance::contactMargin + ahead;
}

/// Whether the verdict on two bodies' leaves stays the same for as long as they lie as they do, and the game is not
/// asked about it.
[[nodiscard]] inline bool isVerdictLasting(const BodySummary& a, const BodySummary& b) {
    const unsigned facts = a.facts | b.facts;
    return (facts & (BodySummary::piled | BodySummary::bouncy)) != BodySummary::bouncy &&
           (facts & BodySummary::oneWay) == 0;
}

/// True if two bodies are discs whose verdict at the start of the step is sure to be that they strike, which then needs
/// no test of their leaves. `gap` is between their circles.
[[nodiscard]] inline bool surelyStrike(const BodySummary& a, const BodySummary& b, Vec2 apart, float gap,
                                       float seconds) {
    constexpr unsigned unsure = BodySummary::piled | BodySummary::special;
    const unsigned facts = a.facts | b.facts;
    if ((a.facts & b.facts & BodySummary::plainDisc) == 0 ||
        (facts & (unsure | BodySummary::bouncy)) != BodySummary::bouncy || !b.is(BodySummary::dynamic) ||
        gap < -tolerance::contactMargin / 2)
        return false;
    // Above any threshold for a bounce, with room for rounding.
    const float speed = 2 * tolerance::slowestBounce + 4 * seconds * std::max(a.acceleration, b.acceleration) +
                        1e-3F * (a.spin * a.reach + b.spin * b.reach + manhattan(a.velocity) + manhattan(b.velocity));
    return std::abs(dot(a.velocity - b.velocity, apart)) > speed * length(apart);
}

/// It may correct `leaves.near`; see avoidInnerEdges().
[[nodiscard]] Verdict verdictOn(const Encounter& pair, LeafPair& leaves, Moment moment, const PairContext& around);

} // namespace carom::detail
