/// Poisson's law: find the impulse that stops the approach, then apply the restitution's share of it again.
#include "impacts/impulse.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {

namespace {

CAROM_INLINE float playRounds(Response response, const Proximity& near, const ContactMaterial& material) {
    const float restitution = material.restitution;
    const float friction = material.friction;
    const Vec2 last = near.points[near.count - 1];
    const std::array axes{response.normalAxis(near.points[0], near.normal), response.normalAxis(last, near.normal)};
    const Axis slide = response.axis((near.points[0] + last) / 2, perpendicular(near.normal));
    float sliding = 0;
    // Brings the friction impulse as near to stopping the slip as the limit allows.
    const auto solveFriction = [&](float limit) CAROM_INLINE_LAMBDA {
        const auto change =
            static_cast<float>(response.impulseFor(slide, material.beltSpeed - response.parting(slide)));
        const float allowed = std::clamp(sliding + change, -limit, limit);
        response.apply(slide, allowed - sliding);
        sliding = allowed;
    };
    std::array<float, 2> pressed{};
    // Friction turns the bodies, which changes the approach, so the two take turns.
    for (int round = friction > 0 ? tolerance::frictionRounds : 0;; --round) {
        const std::array<float, 2> stopping = response.impulsesFor(axes, pressed, {});
        response.apply(axes[0], stopping[0] - pressed[0]);
        if (near.count > 1)
            response.apply(axes[1], stopping[1] - pressed[1]);
        const float change = std::abs(stopping[0] - pressed[0]) + std::abs(stopping[1] - pressed[1]);
        pressed = stopping;
        if (round == 0 || change < tolerance::settledImpulse * (pressed[0] + pressed[1]))
            break;
        solveFriction(friction * (pressed[0] + pressed[1]));
    }
    const float total = (1 + restitution) * (pressed[0] + pressed[1]);
    if (restitution > 0) {
        response.apply(axes[0], restitution * pressed[0]);
        response.apply(axes[1], restitution * pressed[1]);
        solveFriction(friction * total);
    }
    return total;
}

} // namespace

Rebound resolveInRounds(const Body& a, Motion motionA, const Body& b, Motion motionB, const Proximity& near,
                        ContactMaterial material, Coupling* coupling) {
    // Each round waits for the last, so the usual case gets code of its own, with the velocities in registers.
    const float impulse = coupling != nullptr ? playRounds({{a, motionA}, {b, motionB}, coupling}, near, material)
                                              : playRounds({{a, motionA}, {b, motionB}}, near, material);
    return {motionA, motionB, impulse};
}

} // namespace carom::detail
