#include "dynamics/conditioning.hpp"

#include "model/tolerances.hpp"
#include "simd/picking.hpp"

namespace carom::detail {

float Conditioning::sweepsFor(float burden) {
    // Over-relaxed sweeps converge in about the square root of the mass ratio.
    const float sweeps = std::sqrt(tolerance::easyLoadRatio + burden) - std::sqrt(tolerance::easyLoadRatio);
    return std::min(sweeps, tolerance::mostSweeps);
}

float Conditioning::complianceFor(float burden) {
    return 1 / (1 + burden / tolerance::burdenPerStiffness + burden / (burden + tolerance::lightBurden));
}

void Conditioning::measure(const ContactSet& contacts, std::span<const ContactEdge> edges,
                           std::span<const Constraint> constraints, SolverBodies& bodies, Timing timing) {
    refill(m_burdens, bodies.masses.size());
    refill(m_loads, bodies.masses.size());
    m_anyBurden = false;
    const std::span loads = m_loads;
    const std::span accelerations = bodies.accelerations;
    for (const Constraint& constraint : constraints) {
        const auto [a, b] = constraint.bodies;
        const Vec2 load = edges[constraint.contact].flatLoad;
        loads[a] += std::abs(dot(load, accelerations[a].linear()));
        // This spares a branch. Nothing reads the load of a body that is not dynamic.
        loads[b] += std::abs(dot(load, accelerations[selected(b < accelerations.size(), b, a)].linear()));
    }
    const auto differ = [](float first, float second) {
        return std::max(first, second) > tolerance::easyBlowRatio * std::min(first, second);
    };
    float least = infinity;
    float most = 0;
    for (const SolverBody& body : std::span{bodies.masses}.first(bodies.nodes)) {
        least = std::min(least, body.inverseMass);
        most = std::max(most, body.inverseMass);
    }
    for (const Constraint& constraint : constraints.first(differ(least, most) ? constraints.size() : 0)) {
        const IdPair nodes = constraint.bodies;
        const float first = bodies.masses[nodes.a].inverseMass;
        const float second = bodies.masses[nodes.b].inverseMass;
        if (differ(first, second) && std::min(first, second) > 0)
            burden(contacts.pairs[constraint.pair], contacts.contacts[constraint.contact], nodes, bodies, timing.step);
    }
    if (m_anyBurden)
        spreadBurdens(constraints, bodies);
    stiffen(bodies, timing);
}

/// The heavier body burdens the lighter as far as it leans on it, and more if it is about to run into it.
void Conditioning::burden(const BodyPair& pair, const LeafContact& contact, IdPair nodes, const SolverBodies& bodies,
                          float seconds) {
    const bool firstIsLight = bodies.masses[nodes.a].inverseMass > bodies.masses[nodes.b].inverseMass;
    const auto [light, heavy] = firstIsLight ? nodes : IdPair{nodes.b, nodes.a};
    const float lightMass = 1 / bodies.masses[light].inverseMass;
    const float heavyMass = 1 / bodies.masses[heavy].inverseMass;
    const Twist& a = bodies.velocities[nodes.a];
    const Twist& b = bodies.velocities[nodes.b];
    const float force = (contact.points[0].impulse + contact.points[1].impulse) / pair.substep;
    float blow = 0;
    for (const ContactPoint& point : std::span{contact.points}.first(contact.count)) {
        const float ofA = dot(a.linear(), contact.normal) + a.angle * cross(point.anchor, contact.normal);
        const float ofB = dot(b.linear(), contact.normal) + b.angle * cross(point.anchor - pair.offset, contact.normal);
        const float closing = ofA - ofB - std::max(point.gap, 0.F) / seconds;
        // A light body that hits a heavy one at rest is not squeezed by it.
        blow = std::max(blow, std::min(closing, std::abs(firstIsLight ? ofB : ofA)));
        // An overlap that no load explains is pushed out, which the light body passes on as slowly as a blow.
        if (force == 0)
            blow = std::max(blow, std::min(-point.gap * tolerance::overlapUrgency, tolerance::blowSpeed));
    }
    const float leaning = std::min(heavyMass, force / tolerance::leaningAcceleration);
    const float mass = std::max(leaning - tolerance::easyLoadRatio * lightMass, 0.F) +
                       (heavyMass - tolerance::easyBlowRatio * lightMass) * blow / tolerance::blowSpeed;
    m_burdens[light] = std::max(m_burdens[light], std::min(mass, tolerance::mostBurden * lightMass));
    m_anyBurden = m_anyBurden || mass > 0;
}

/// The result is the one fixed point of these passes, so it does not depend on their order.
void Conditioning::spreadBurdens(std::span<const Constraint> constraints, const SolverBodies& bodies) {
    bool changed = true;
    const auto pass = [&](std::uint32_t from, std::uint32_t to) {
        const float mass = m_burdens[from] * tolerance::burdenFade - 1 / bodies.masses[to].inverseMass;
        changed = changed || mass > m_burdens[to];
        m_burdens[to] = std::max(m_burdens[to], mass);
    };
    for (bool forwards = true; changed; forwards = !forwards) {
        changed = false;
        for (std::size_t i = 0; i < constraints.size(); ++i) {
            const IdPair nodes = constraints[forwards ? i : constraints.size() - 1 - i].bodies;
            if (nodes.b < bodies.nodes && m_burdens[nodes.a] + m_burdens[nodes.b] > 0) {
                pass(nodes.a, nodes.b);
                pass(nodes.b, nodes.a);
            }
        }
    }
}

/// By Greenhill's formula, a column of n bodies buckles when n³ g / (size ω²) nears 1.
void Conditioning::stiffen(SolverBodies& bodies, Timing timing) const {
    const float frequency = timing.frequency;
    // Both are the speed that they give in a substep, times the body's gravity.
    const auto loadOn = [&](std::uint32_t node) { return m_loads[node] * bodies.masses[node].inverseMass; };
    const auto weightOf = [&](std::uint32_t node) {
        const Vec2 gravity = bodies.accelerations[node].linear();
        return dot(gravity, gravity) * timing.substep;
    };
    const auto carriesOthers = [&](std::uint32_t node) { return bitIf(loadOn(node) > weightOf(node)); };
    forEachPicked(bodies.nodes, carriesOthers, [&](std::uint32_t node) {
        SolverBody& body = bodies.masses[node];
        if (body.inverseInertia == 0 || body.jointed)
            return;
        const Vec2 gravity = bodies.accelerations[node].linear();
        const float carried = std::min((loadOn(node) / weightOf(node) - 1) / 2, tolerance::mostCarried);
        const float gravityPerSize = std::sqrt(dot(gravity, gravity) * body.inverseInertia / (6 * body.inverseMass));
        const float buckling = carried * carried * carried * gravityPerSize * (1 / (frequency * frequency));
        const float share = 1 / (1 + std::min(tolerance::bucklingMargin * buckling, 2 * carried));
        body.inverseInertia *= share;
        bodies.accelerations[node].angle *= share;
    });
}

} // namespace carom::detail
