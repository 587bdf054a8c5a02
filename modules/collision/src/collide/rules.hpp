/// Whether two solid leaves that meet should push each other, and how.
#pragma once

#include "model/body.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

/// `side` is the one-way part's open side and `normal` points away from that part, both in the world.
inline bool oneWayBlocks(Vec2 side, Vec2 normal, float depth, bool pushedLastStep) {
    return dot(side, normal) >= tolerance::oneWayFacing && (pushedLastStep || depth <= tolerance::oneWayDepth);
}

/// `sideA` and `sideB` are zero for parts that block from all sides.
inline bool blocks(const Body& a, Vec2 sideA, const Body& b, Vec2 sideB, Vec2 normal, float depth,
                   bool pushedLastStep) {
    return (sideA == Vec2{} || (!b.dropping && oneWayBlocks(turn(a.rotation, sideA), normal, depth, pushedLastStep))) &&
           (sideB == Vec2{} || (!a.dropping && oneWayBlocks(turn(b.rotation, sideB), -normal, depth, pushedLastStep)));
}

/// Within a pile, bounces that lose energy would come ever faster and end at rest, so they are skipped.
/// So are elastic ones once they have jammed it.
inline float restitutionOf(const Body& a, const Body& b) {
    const float larger = std::max(a.restitution, b.restitution);
    const bool withinPile = (a.piled && (b.piled || !b.isDynamic())) || a.jammed || b.jammed;
    const bool collapsed = (a.jammed && a.piled) || (b.jammed && b.piled);
    return (withinPile && larger < 1) || collapsed ? 0 : larger;
}

inline float frictionOf(float a, float b) {
    return a == b ? a : std::sqrt(a * b);
}

/// px/s. Slower than this, bodies rest instead of bouncing: it is what presses them together in two steps.
inline float bounceThreshold(const Body& a, Vec2 accelerationA, const Body& b, Vec2 accelerationB, Vec2 normal,
                             float seconds) {
    const float alongA = dot(accelerationA, normal);
    const float alongB = dot(accelerationB, normal);
    const bool fallingFreely = !a.supported && !b.supported;
    const float pressing = fallingFreely ? std::abs(alongA - alongB) : std::max(std::abs(alongA), std::abs(alongB));
    return tolerance::slowestBounce + 2 * seconds * pressing;
}

/// The velocity of `b`'s material against `a`'s, at a point with these levers.
inline Vec2 relativeVelocity(const Motion& a, Vec2 leverA, const Motion& b, Vec2 leverB) {
    return (b.velocity + perpendicular(leverB) * b.spin) - (a.velocity + perpendicular(leverA) * a.spin);
}

/// True if the leaves meet only because one slides along a face and has sunk a hair below it, as at a seam in a floor.
/// `velocity` is that of `b` against `a`; up to `drift` px/s of it may point into the face.
inline bool grazes(const Convex& a, const Convex& b, bool bothDynamic, const Proximity& near, Vec2 velocity,
                   float drift) {
    const Vec2 normal = near.normal;
    const float closing = -dot(velocity, normal);
    const float level = 0.05F * length(velocity) + drift;
    const auto slidesAlong = [&](Vec2 axis) {
        const float speed = dot(velocity, axis);
        if (std::abs(speed) > level || -speed >= closing / 2 ||
            (near.face != Face::Neither && dot(axis, normal) > 0.9999F))
            return false;
        const float depth = a.extent(axis) + b.extent(-axis);
        if (depth > tolerance::graze)
            return false;
        // Something very thin must not slip into the seam.
        const float widthA = a.extent(axis) + a.extent(-axis);
        return depth < 0.1F * (bothDynamic ? std::min(widthA, b.extent(axis) + b.extent(-axis)) : widthA);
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

/// px: the most that turning by these angles moves two bodies' solids against each other, where they are close.
inline float swingOf(const Body& a, float turnA, const Body& b, float turnB, float apart) {
    const auto local = [&](const Body& body, const Body& other) {
        return std::min(body.lever, apart + reachOf(other));
    };
    return std::abs(turnA) * local(a, b) + std::abs(turnB) * local(b, a);
}

} // namespace carom::detail
