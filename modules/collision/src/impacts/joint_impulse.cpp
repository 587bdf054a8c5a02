#include "impacts/joint_impulse.hpp"

#include "collide/encounter.hpp"

namespace carom::detail {
namespace {

using Sides = std::array<JointedSide, 2>;

constexpr std::array degreesOfFreedom{&Triple::x, &Triple::y, &Triple::angle};

/// Calls `visit(articulation)` once for each that takes part.
template <typename Visit>
void forEachArticulationOf(const Sides& sides, const Visit& visit) {
    if (sides[0].articulation != nullptr)
        visit(*sides[0].articulation);
    if (sides[1].articulation != nullptr && sides[1].articulation != sides[0].articulation)
        visit(*sides[1].articulation);
}

Coupling couplingOf(const std::array<Striker, 2>& strikers, const Sides& sides) {
    Coupling coupling;
    for (std::size_t side = 0; side < 2; ++side) {
        const Body& body = strikers[side].body;
        const Vec2 linear = body.alongFreeAxes({body.inverseMass, body.inverseMass});
        const std::array alone{linear.x, linear.y, body.inverseInertia};
        for (std::size_t i = 0; i < 3; ++i) {
            Coupling::Values& column = coupling.mobility[3 * side + i];
            const Articulation* articulation = sides[side].articulation;
            if (articulation == nullptr) {
                column[3 * side + i] = alone[i];
                continue;
            }
            Triple unit;
            unit.*degreesOfFreedom[i] = 1;
            articulation->solveForImpulse(sides[side].member, unit);
            for (std::size_t j = 0; j < column.size(); ++j) {
                if (sides[j / 3].articulation == articulation)
                    column[j] = articulation->solutionOf(sides[j / 3].member).*degreesOfFreedom[j % 3];
            }
            // Where a wall meets a body that its joints hold fast, the impulse must stay finite.
            column[3 * side + i] += alone[i] * tolerance::leastMobility;
        }
    }
    return coupling;
}

/// At the point that closes fastest.
float closingOf(const std::array<Striker, 2>& strikers, const Proximity& near) {
    const auto at = [&](Vec2 point) {
        return -dot(relativeVelocity(strikers[0].motion, strikers[1].motion, point), near.normal);
    };
    return std::max(at(near.points[0]), at(near.points[near.count - 1]));
}

void addImpulses(const Sides& sides, const Coupling::Values& impulses, double share) {
    for (std::size_t side = 0; side < 2; ++side) {
        if (sides[side].articulation == nullptr)
            continue;
        Member& member = sides[side].articulation->members[sides[side].member];
        for (std::size_t i = 0; i < 3; ++i)
            member.free.*degreesOfFreedom[i] += share * impulses[3 * side + i] / (member.mass.*degreesOfFreedom[i]);
    }
}

/// px/s: the most by which the solution changes a member's velocity.
double largestChange(const Sides& sides) {
    double largest = 0;
    forEachArticulationOf(sides, [&](const Articulation& articulation) {
        for (std::uint32_t i = articulation.fixed; i < articulation.members.size(); ++i)
            largest =
                std::max(largest, (articulation.solutionOf(i) - articulation.members[i].velocity).linear().length());
    });
    return largest;
}

} // namespace

/// It starts with every limit and motor holding that could. Those that the result shows cannot are let go, and it is
/// worked out again.
JointedBlow resolveJointedImpact(std::array<Striker, 2> strikers, std::array<JointedSide, 2> sides,
                                 const Proximity& near, const ContactMaterial& material, float bounceThreshold) {
    const std::array before{strikers[0].motion, strikers[1].motion};
    forEachArticulationOf(sides, [](Articulation& articulation) { articulation.holdLimits(); });
    for (std::uint32_t round = 1;; ++round) {
        forEachArticulationOf(sides, [](Articulation& articulation) { articulation.solveInstant(); });
        for (std::size_t side = 0; side < 2; ++side) {
            Motion& motion = strikers[side].motion = before[side];
            if (const Articulation* articulation = sides[side].articulation) {
                const Triple velocity = sides[side].velocity.value_or(articulation->solutionOf(sides[side].member));
                motion.velocity = velocity.linear().rounded();
                motion.spin = static_cast<float>(velocity.angle);
            }
            motion.velocity += sides[side].posed.velocity;
            motion.spin += sides[side].posed.spin;
        }
        const float closing = closingOf(strikers, near);
        ContactMaterial used = material;
        used.restitution = std::abs(closing) > bounceThreshold ? material.restitution : 0;
        Coupling coupling = couplingOf(strikers, sides);
        const float impulse = resolveImpact(strikers[0], strikers[1], near, used, &coupling);
        addImpulses(sides, coupling.applied, 1);
        bool released = false;
        forEachArticulationOf(sides, [&](Articulation& articulation) {
            articulation.solve();
            released = (round < tolerance::jointRounds && articulation.releaseOverloaded()) || released;
        });
        // An impulse that is worked out for the chords adds energy, so it must not be one that the joints magnify.
        if (!released && (sides[0].velocity || sides[1].velocity) &&
            largestChange(sides) > tolerance::mostLeverage * std::max(closing, 0.F)) {
            addImpulses(sides, coupling.applied, -1);
            strikers[0].motion = before[0];
            strikers[1].motion = before[1];
            return {};
        }
        if (!released) {
            forEachArticulationOf(sides, [](Articulation& articulation) { articulation.adopt(); });
            const float stopped = closing - closingOf(strikers, near);
            for (std::size_t side = 0; side < 2; ++side) {
                strikers[side].motion.velocity -= sides[side].posed.velocity;
                strikers[side].motion.spin -= sides[side].posed.spin;
            }
            return {impulse, closing, stopped};
        }
        addImpulses(sides, coupling.applied, -1);
    }
}

} // namespace carom::detail
