/// Exact impacts are best for a few bodies, and cascade without end among many that lean on each other. So bodies in a
/// pile get *speculative* contacts, which begin before they touch and stop them just as they do.
#include "collide/verdict.hpp"

#include "collide/materials.hpp"
#include "collide/one_way.hpp"

namespace carom::detail {
namespace {

bool isInPile(const Encounter& pair) {
    return pair.a.support == Support::Piled || pair.b.support == Support::Piled;
}

/// px/s²: the larger of the bodies' accelerations.
float gravityOf(const Encounter& pair) {
    return std::max(manhattan(pair.motionA.acceleration), manhattan(pair.motionB.acceleration));
}

bool spinsFast(const Body& body, const Motion& motion, float seconds) {
    return body.lever > 0 && std::abs(motion.spin) * seconds > tolerance::fastTurn;
}

/// The velocity of the second body against the first, at the touching point where they close fastest.
Vec2 fastestApproach(const Encounter& pair, const Proximity& near) {
    const unsigned deepest = near.deepest();
    const Vec2 first = pair.relativeVelocity(near.points[deepest]);
    if (near.count < 2 || near.gaps[1 - deepest] > std::max(near.distance, 0.F) + tolerance::level)
        return first;
    const Vec2 second = pair.relativeVelocity(near.points[1 - deepest]);
    return dot(first, near.normal) <= dot(second, near.normal) ? first : second;
}

/// True if the leaves meet only because one slides along a face and has sunk a hair below it, as where two crates stand
/// side by side. `velocity` is that of the second against the first.
bool grazes(const Encounter& pair, const LeafPair& leaves, Vec2 velocity) {
    const Convex& a = leaves.shapeA;
    const Convex& b = leaves.shapeB;
    const Vec2 normal = leaves.near.normal;
    const float closing = -dot(velocity, normal);
    const float level = tolerance::grazeSlope * length(velocity) + 2 * pair.paths.seconds * gravityOf(pair);
    const auto slidesAlong = [&](Vec2 axis) {
        const float speed = dot(velocity, axis);
        if (std::abs(speed) > level || -speed >= closing / 2 ||
            (leaves.near.face != Face::Neither && dot(axis, normal) > tolerance::sameNormal))
            return false;
        const float depth = a.extent(axis) + b.extent(-axis);
        if (depth > tolerance::graze)
            return false;
        // Something very thin must not slip into the seam.
        const float widthA = a.extent(axis) + a.extent(-axis);
        const float width = pair.b.isDynamic() ? std::min(widthA, b.extent(axis) + b.extent(-axis)) : widthA;
        return depth < tolerance::grazeShare * width;
    };
    for (unsigned i = 0; closing > 0 && i < b.edges(); ++i) {
        if (slidesAlong(-b.normal(i)))
            return true;
    }
    for (unsigned i = 0; closing > 0 && i < a.edges(); ++i) {
        if (slidesAlong(a.normal(i)))
            return true;
    }
    return false;
}

/// Whether the leaves pass each other by, if they go straight on.
bool miss(const LeafPair& leaves, Vec2 velocity) {
    const Vec2 across = perpendicular(unitOr(velocity, leaves.near.normal));
    return leaves.shapeA.extent(across) + leaves.shapeB.extent(-across) < 0 ||
           leaves.shapeA.extent(-across) + leaves.shapeB.extent(across) < 0;
}

/// Outside a pile: whether leaves bounce, or turn too fast for a lasting contact to follow.
bool needsExactImpact(const Encounter& pair, const LeafPair& leaves, bool bouncy, float closing) {
    const float seconds = pair.paths.seconds;
    if (bouncy &&
        std::abs(closing) > pair.bounceThreshold(leaves.near.normal) + (leaves.pushed ? seconds * gravityOf(pair) : 0))
        return true;
    return spinsFast(pair.a, pair.motionA, seconds) || spinsFast(pair.b, pair.motionB, seconds);
}

Verdict verdictAtStart(const Encounter& pair, const LeafPair& leaves) {
    const Proximity& near = leaves.near;
    if (near.distance < -tolerance::contactMargin)
        return Verdict::Rests;
    const float seconds = pair.paths.seconds;
    const Vec2 velocity = pair.relativeVelocity(near.points[near.deepest()]);
    const float closing = -dot(velocity, near.normal);
    if (!isInPile(pair)) {
        const bool bouncy = materialOf(pair.a, *leaves.a.leaf, pair.b, *leaves.b.leaf).restitution > 0;
        if (needsExactImpact(pair, leaves, bouncy, closing))
            return Verdict::Strikes;
        // Across a gap, even a glancing arrival must come at its own time, or two corners in a row would act as one.
        const float speed = near.distance > tolerance::flush ? length(velocity) : closing;
        const bool held = pair.a.support != Support::Free || pair.b.support != Support::Free;
        // A blow on a body that something holds up goes through to that support, which only the resting solver can see.
        const bool speculative = held && pair.b.isDynamic() && !bouncy;
        if (!leaves.pushed && closing * seconds > std::max(near.distance, 0.F) &&
            speed * seconds > tolerance::fastArrival && !speculative)
            return Verdict::Strikes;
    }
    if (leaves.pushed || closing * seconds <= std::max(near.distance, 0.F))
        return Verdict::Rests;
    return miss(leaves, velocity) || grazes(pair, leaves, velocity) ? Verdict::Skims : Verdict::Rests;
}

} // namespace

Verdict verdictOn(const Encounter& pair, LeafPair& leaves, Moment moment, const PairContext& around) {
    const bool meet = avoidInnerEdges(pair, leaves, around);
    const Proximity& near = leaves.near;
    if (!meet)
        return Verdict::Skims;
    if (!blocks(pair.a, leaves.a->oneWay, pair.b, leaves.b->oneWay, near.normal, -near.distance, leaves.pushed))
        return Verdict::Passes;
    if (around.veto.concerns(pair.a, pair.b) &&
        !around.veto.accepts(pair.state, pair.ids, *leaves.a.leaf, *leaves.b.leaf,
                             (pair.a.center + near.middle()).rounded(), near.normal))
        return Verdict::Passes;
    if (moment == Moment::StepStart)
        return verdictAtStart(pair, leaves);
    return grazes(pair, leaves, fastestApproach(pair, near)) ? Verdict::Skims : Verdict::Strikes;
}

} // namespace carom::detail
