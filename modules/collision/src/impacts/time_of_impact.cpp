/// Conservative advancement of the second order. The separating axis turns with the body whose face gave it, and each
/// corner of the other body has a parabola below its true distance along that axis. The first root is a safe step.
#include "impacts/time_of_impact.hpp"

namespace carom::detail {
namespace {

constexpr int mostSteps = 48;

/// The first t > 0 with gap + speed t + curve t² / 2 = 0, for a gap of 0 or more.
float firstRoot(float gap, float speed, float curve) {
    const double discriminant = double{speed} * speed - 2. * curve * gap;
    if (discriminant < 0 || (speed >= 0 && curve >= 0))
        return infinity;
    const double root = std::sqrt(discriminant);
    return static_cast<float>(speed < 0 ? 2 * gap / (root - speed) : -(speed + root) / curve);
}

/// How long `other` stays more than `target` beyond `owner`, along an axis that turns with `owner`.
float safeTime(const Motion& owner, const Convex& ownerShape, const Motion& other, const Convex& otherShape, Vec2 axis,
               float target, float left) {
    const auto spinOf = [](const Motion& motion, const Convex& shape) {
        return shape.count == 1 && shape.corner(0) == motion.offset ? 0 : motion.spin;
    };
    const float ownSpin = spinOf(owner, ownerShape);
    const float otherSpin = spinOf(other, otherShape);
    const Vec2 velocity = other.velocity - owner.velocity;
    const Vec2 acceleration = other.acceleration - owner.acceleration;
    const float lever = otherSpin != 0 ? otherShape.coreReach(other.offset) : 0;
    float curve = dot(acceleration, axis) - otherSpin * otherSpin * lever;
    if (ownSpin != 0) {
        const float rate = std::abs(ownSpin);
        const float speed = length(velocity) + length(acceleration) * left + std::abs(otherSpin) * lever;
        const float apart = otherShape.coreReach(owner.offset) + speed * left;
        curve -= rate * (rate * apart + 2 * speed) + length(acceleration) * std::min(2.F, rate * left);
    }
    const float plane = ownerShape.extent(axis) + otherShape.radius + target;
    float safe = infinity;
    for (unsigned i = 0; i < otherShape.count; ++i) {
        const Vec2 corner = otherShape.corner(i);
        const float speed = dot(velocity, axis) + otherSpin * cross(corner - other.offset, axis) -
                            ownSpin * cross(corner - owner.offset, axis);
        safe = std::min(safe, firstRoot(std::max(dot(corner, axis) - plane, 0.F), speed, curve));
    }
    return safe;
}

} // namespace

std::optional<Arrival> timeOfImpact(const MovingLeaf& a, const MovingLeaf& b, Arrival start, float end, float target,
                                    float precision) {
    Arrival now = start;
    Convex shapeA = a.at(now.time);
    Convex shapeB = b.at(now.time);
    if (target != 0)
        target = std::min(target, now.near.distance - 3 * precision);
    for (int step = 0; step < mostSteps; ++step) {
        const Proximity& near = now.near;
        if (near.distance > 4 * precision)
            target = 0;
        if (near.distance <= target + precision)
            return now;
        const Motion motionA = a.motion.from(now.time);
        const Motion motionB = b.motion.from(now.time);
        const bool ownedByA =
            near.face == Face::Neither ? std::abs(motionA.spin) <= std::abs(motionB.spin) : near.face == Face::OfA;
        const float left = end - now.time;
        const float safe = ownedByA ? safeTime(motionA, shapeA, motionB, shapeB, near.normal, target, left)
                                    : safeTime(motionB, shapeB, motionA, shapeA, -near.normal, target, left);
        if (safe > left)
            return std::nullopt;
        now.time = std::min(end, std::max(now.time + safe, now.time * 1.0000002F));
        shapeA = a.at(now.time);
        shapeB = b.at(now.time);
        now.near = proximity(shapeA, shapeB);
    }
    now.reached = false;
    return now;
}

} // namespace carom::detail
