/// The one place that decides what becomes of two solid leaves that meet.
#pragma once

#include "collide/inner_edges.hpp"
#include "collide/materials.hpp"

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

/// Whether two leaves that are about to arrive at each other will miss, or only graze.
[[nodiscard]] bool passesBy(const Encounter& pair, const LeafPair& leaves);

/// px/s²: the larger of the bodies' accelerations.
inline float gravityOf(const Encounter& pair) {
    return std::max(manhattan(pair.motionA.acceleration), manhattan(pair.motionB.acceleration));
}

/// The last part of verdictOn() at the start of a step, for leaves that meet and block each other. It seldom needs
/// their shapes, and then calls `passes`, which stands for passesBy().
///
/// Exact impacts are best for a few bodies, and cascade without end among many that lean on each other. So bodies in a
/// pile get *speculative* contacts, which begin before they touch and stop them just as they do.
template <typename Passes>
CAROM_INLINE Verdict verdictAtStart(const Encounter& pair, const Leaf& a, const Leaf& b, const Proximity& near,
                                    bool pushed, const Passes& passes) {
    const bool inPile = std::max(pair.a.support, pair.b.support) == Support::Piled;
    if ((bitIf(near.distance < -tolerance::contactMargin) | (bitIf(inPile) & bitIf(pushed))) != 0)
        return Verdict::Rests;
    const float seconds = pair.paths.seconds;
    const Vec2 velocity = pair.relativeVelocity(near.points[near.deepest()]);
    const float closing = -dot(velocity, near.normal);
    const bool arrives = !pushed && closing * seconds > std::max(near.distance, 0.F);
    if (!inPile) {
        const bool bouncy = materialOf(pair.a, a, pair.b, b).restitution > 0;
        if (bouncy && std::abs(closing) > pair.bounceThreshold(near.normal) + (pushed ? seconds * gravityOf(pair) : 0))
            return Verdict::Strikes;
        // A lasting contact cannot follow a fast turn.
        const auto spinsFast = [&](const Body& body, const Motion& motion) {
            return std::abs(motion.spin) * seconds > tolerance::fastTurn && body.lever > 0;
        };
        if (spinsFast(pair.a, pair.motionA) || spinsFast(pair.b, pair.motionB))
            return Verdict::Strikes;
        // Across a gap, even a glancing arrival must come at its own time, or two corners in a row would act as one.
        const float speed = near.distance > tolerance::flush ? length(velocity) : closing;
        const bool held = pair.a.support != Support::Free || pair.b.support != Support::Free;
        // A blow on a body that something holds up goes through to that support, which only the resting solver can see.
        const bool speculative = held && pair.b.isDynamic() && !bouncy;
        if (arrives && !speculative && speed * seconds > tolerance::fastArrival)
            return Verdict::Strikes;
    }
    return arrives && passes() ? Verdict::Skims : Verdict::Rests;
}

} // namespace carom::detail
