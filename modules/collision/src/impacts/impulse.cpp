/// Poisson's law: find the impulse that stops the approach, then apply the restitution's share of it again.
#include "impacts/impulse.hpp"

namespace carom::detail {
namespace {

/// A direction in which an impulse acts at a point.
struct Axis {
    Vec2 direction;
    float armA = 0;
    float armB = 0;
};

class Impact {
public:
    Impact(Striker a, Striker b) : m_a(a), m_b(b) {}

    [[nodiscard]] Axis axis(Vec2 point, Vec2 direction) const {
        return {direction, cross(point - m_a.motion.offset, direction), cross(point - m_b.motion.offset, direction)};
    }

    /// A disc's normal runs through its centre, whatever rounding says.
    [[nodiscard]] Axis normalAxis(Vec2 point, Vec2 normal) const {
        const Axis exact = axis(point, normal);
        return {normal, m_a.body.disc ? 0 : exact.armA, m_b.body.disc ? 0 : exact.armB};
    }

    [[nodiscard]] float parting(const Axis& axis) const {
        return dot(m_b.motion.velocity - m_a.motion.velocity, axis.direction) + m_b.motion.spin * axis.armB -
               m_a.motion.spin * axis.armA;
    }

    /// How much a unit impulse on one axis adds to the parting speed on another, parallel one.
    [[nodiscard]] double response(const Axis& first, const Axis& second) const {
        return double{m_a.body.inverseMass} + m_b.body.inverseMass +
               double{m_a.body.inverseInertia} * first.armA * second.armA +
               double{m_b.body.inverseInertia} * first.armB * second.armB;
    }

    void apply(const Axis& axis, float impulse) {
        m_a.motion.velocity -= axis.direction * (impulse * m_a.body.inverseMass);
        m_a.motion.spin -= impulse * m_a.body.inverseInertia * axis.armA;
        m_b.motion.velocity += axis.direction * (impulse * m_b.body.inverseMass);
        m_b.motion.spin += impulse * m_b.body.inverseInertia * axis.armB;
    }

    /// The impulses, neither pulling, that would stop both points, had `applied` not been applied.
    [[nodiscard]] std::array<float, 2> stopping(const std::array<Axis, 2>& axes, std::array<float, 2> applied) const {
        const double k0 = response(axes[0], axes[0]);
        const double k1 = response(axes[1], axes[1]);
        const double k = response(axes[0], axes[1]);
        const double need0 = k0 * applied[0] + k * applied[1] - parting(axes[0]);
        const double need1 = k * applied[0] + k1 * applied[1] - parting(axes[1]);
        const double determinant = k0 * k1 - k * k;
        const double both0 = need0 * k1 - need1 * k;
        const double both1 = need1 * k0 - need0 * k;
        if (determinant > 1e-6 * k0 * k1 && both0 >= 0 && both1 >= 0)
            return {static_cast<float>(both0 / determinant), static_cast<float>(both1 / determinant)};
        const double only0 = std::max(need0, 0.) / k0;
        const double only1 = std::max(need1, 0.) / k1;
        if (only0 * need0 >= only1 * need1)
            return {static_cast<float>(only0), 0};
        return {0, static_cast<float>(only1)};
    }

    /// Brings the friction impulse as near to stopping the slip as `limit` allows.
    void rub(const Axis& slide, float limit, float& applied) {
        const float wanted = applied - static_cast<float>(parting(slide) / response(slide, slide));
        const float allowed = std::clamp(wanted, -limit, limit);
        apply(slide, allowed - applied);
        applied = allowed;
    }

private:
    Striker m_a;
    Striker m_b;
};

} // namespace

float resolveImpact(Striker a, Striker b, const Proximity& near, float restitution, float friction) {
    Impact impact{a, b};
    const Vec2 last = near.points[near.count - 1];
    const std::array axes{impact.normalAxis(near.points[0], near.normal), impact.normalAxis(last, near.normal)};
    if (friction == 0 && near.count == 1) {
        const double impulse =
            std::max(-impact.parting(axes[0]), 0.F) * (1. + restitution) / impact.response(axes[0], axes[0]);
        impact.apply(axes[0], static_cast<float>(impulse));
        return static_cast<float>(impulse);
    }
    const Axis slide = impact.axis((near.points[0] + last) / 2, perpendicular(near.normal));
    std::array<float, 2> pressed{};
    float rubbed = 0;
    // Friction turns the bodies, which changes the approach, so the two take turns.
    for (int round = friction > 0 ? 8 : 0;; --round) {
        const std::array<float, 2> stopping = impact.stopping(axes, pressed);
        impact.apply(axes[0], stopping[0] - pressed[0]);
        impact.apply(axes[1], stopping[1] - pressed[1]);
        pressed = stopping;
        if (round == 0)
            break;
        impact.rub(slide, friction * (pressed[0] + pressed[1]), rubbed);
    }
    const float total = (1 + restitution) * (pressed[0] + pressed[1]);
    if (restitution > 0) {
        impact.apply(axes[0], restitution * pressed[0]);
        impact.apply(axes[1], restitution * pressed[1]);
        impact.rub(slide, friction * total, rubbed);
    }
    return total;
}

} // namespace carom::detail
