/// How two bodies' velocities answer an impulse between them.
#pragma once

#include "model/body.hpp"

#include <numeric>

namespace carom::detail {

/// One side of an impact. The motion starts at the impact, with its offset in the coordinates of the contact points.
struct Striker {
    const Body& body;
    Motion& motion;
};

/// A direction in which an impulse acts at a point. An arm is the cross product of a body's lever and the direction.
struct Axis {
    Vec2 direction;
    float armA = 0;
    float armB = 0;
};

/// Stands in for two bodies' own masses where joints tie them to other bodies, or to each other.
struct Coupling {
    /// For x, y and the angle of the first body, and then of the second.
    using Values = std::array<double, 6>;

    std::array<Values, 6> mobility{}; ///< The velocities that a unit impulse on each of those gives.
    Values applied{};                 ///< The impulses so far.

    /// The impulses on both bodies that make a unit impulse on an axis.
    [[nodiscard]] static Values along(const Axis& axis) {
        return {-axis.direction.x, -axis.direction.y, -axis.armA, axis.direction.x, axis.direction.y, axis.armB};
    }
    [[nodiscard]] Values velocitiesFor(const Axis& axis) const {
        const Values impulses = along(axis);
        Values sum{};
        for (std::size_t i = 0; i < sum.size(); ++i) {
            for (std::size_t j = 0; j < sum.size(); ++j)
                sum[j] += mobility[i][j] * impulses[i];
        }
        return sum;
    }
};

class Response {
public:
    Response(Striker a, Striker b, Coupling* coupling = nullptr) : m_a(a), m_b(b), m_coupling(coupling) {}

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
        if (m_coupling != nullptr) [[unlikely]]
            return coupledResponse(first, second);
        return double{mobility(m_a.body, first.direction)} + mobility(m_b.body, first.direction) +
               double{m_a.body.inverseInertia} * first.armA * second.armA +
               double{m_b.body.inverseInertia} * first.armB * second.armB;
    }

    /// The impulse that changes the parting speed on an axis by `change`; 0 if neither body can move that way.
    [[nodiscard]] double impulseFor(const Axis& axis, double change) const {
        const double rate = response(axis, axis);
        return rate > 0 ? change / rate : 0;
    }

    CAROM_INLINE void apply(const Axis& axis, float impulse) {
        if (m_coupling != nullptr) [[unlikely]]
            return applyCoupled(axis, impulse);
        m_a.motion.velocity -= m_a.body.alongFreeAxes(axis.direction) * (impulse * m_a.body.inverseMass);
        m_a.motion.spin -= impulse * m_a.body.inverseInertia * axis.armA;
        m_b.motion.velocity += m_b.body.alongFreeAxes(axis.direction) * (impulse * m_b.body.inverseMass);
        m_b.motion.spin += impulse * m_b.body.inverseInertia * axis.armB;
    }

    /// The impulses, neither pulling, that make both points part at `speeds` or faster. They replace `applied`.
    [[nodiscard]] CAROM_INLINE std::array<float, 2>
    impulsesFor(const std::array<Axis, 2>& axes, std::array<float, 2> applied, std::array<float, 2> speeds) const {
        const double k0 = response(axes[0], axes[0]);
        const double k1 = response(axes[1], axes[1]);
        const double k = response(axes[0], axes[1]);
        const double need0 = k0 * applied[0] + k * applied[1] - parting(axes[0]) + speeds[0];
        const double need1 = k * applied[0] + k1 * applied[1] - parting(axes[1]) + speeds[1];
        const double determinant = k0 * k1 - k * k;
        const double both0 = need0 * k1 - need1 * k;
        const double both1 = need1 * k0 - need0 * k;
        if (determinant > 1e-6 * k0 * k1 && both0 >= 0 && both1 >= 0)
            return {static_cast<float>(both0 / determinant), static_cast<float>(both1 / determinant)};
        const double only0 = impulseFor(axes[0], std::max(need0, 0.));
        const double only1 = impulseFor(axes[1], std::max(need1, 0.));
        if (only0 * need0 >= only1 * need1)
            return {static_cast<float>(only0), 0};
        return {0, static_cast<float>(only1)};
    }

private:
    static float mobility(const Body& body, Vec2 direction) {
        return body.inverseMass * (body.locked == Axes::None ? 1 : dot(body.alongFreeAxes(direction), direction));
    }

    [[nodiscard]] double coupledResponse(const Axis& first, const Axis& second) const {
        const Coupling::Values velocities = m_coupling->velocitiesFor(first);
        const Coupling::Values impulses = Coupling::along(second);
        return std::inner_product(velocities.begin(), velocities.end(), impulses.begin(), 0.);
    }

    void applyCoupled(const Axis& axis, float impulse) {
        const Coupling::Values velocities = m_coupling->velocitiesFor(axis);
        const auto change = [&](std::size_t i) { return static_cast<float>(velocities[i] * impulse); };
        m_a.motion.velocity += {change(0), change(1)};
        m_a.motion.spin += change(2);
        m_b.motion.velocity += {change(3), change(4)};
        m_b.motion.spin += change(5);
        for (std::size_t i = 0; i < velocities.size(); ++i)
            m_coupling->applied[i] += Coupling::along(axis)[i] * impulse;
    }

    Striker m_a;
    Striker m_b;
    Coupling* m_coupling;
};

} // namespace carom::detail
