/// Conservative advancement of the second order. The separating axis turns with the body whose face gave it, and each
/// corner of the other body has a parabola below its true distance along that axis. The first root is a safe step.
#include "impacts/time_of_impact.hpp"

namespace carom::detail {
namespace {

constexpr int mostSteps = 48;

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

void Pursuit::skipTo(float time) {
    remake(m_shapes[0], [&] { return m_a.at(time); });
    remake(m_shapes[1], [&] { return m_b.at(time); });
    m_now.time = time;
    remake(m_now.near, [&] { return proximity(m_shapes[0], m_shapes[1]); });
}

Pursuit::Result Pursuit::advance(float end, float target, float precision) {
    const auto& [time, near] = m_now;
    const auto& [shapeA, shapeB] = m_shapes;
    if (target != 0)
        target = std::min(target, near.distance - 3 * precision);
    for (int step = 0; step < mostSteps; ++step) {
        if (near.distance > 4 * precision)
            target = 0;
        if (near.distance <= target + precision)
            return Result::Reached;
        const Motion motionA = m_a.motion.from(time);
        const Motion motionB = m_b.motion.from(time);
        const bool ownedByA =
            near.face == Face::Neither ? std::abs(motionA.spin) <= std::abs(motionB.spin) : near.face == Face::OfA;
        const float left = end - time;
        const float safe = ownedByA ? safeTime(motionA, shapeA, motionB, shapeB, near.normal, target, left)
                                    : safeTime(motionB, shapeB, motionA, shapeA, -near.normal, target, left);
        if (safe > left)
            return Result::Missed;
        skipTo(std::min(end, std::max(time + safe, time * 1.0000002F)));
    }
    return Result::Unfinished;
}

} // namespace carom::detail
