#include "collide/verdict.hpp"

#include "collide/one_way.hpp"

namespace carom::detail {
namespace {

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

} // namespace

bool passesBy(const Encounter& pair, const LeafPair& leaves) {
    const Vec2 velocity = pair.relativeVelocity(leaves.near.points[leaves.near.deepest()]);
    return miss(leaves, velocity) || grazes(pair, leaves, velocity);
}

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
    if (moment == Moment::Touch)
        return grazes(pair, leaves, fastestApproach(pair, near)) ? Verdict::Skims : Verdict::Strikes;
    return verdictAtStart(pair, *leaves.a.leaf, *leaves.b.leaf, near, leaves.pushed,
                          [&] { return passesBy(pair, leaves); });
}

} // namespace carom::detail
