#include "dynamics/resting_solver.hpp"

#include "dynamics/restitution.hpp"
#include "model/tolerances.hpp"

#include <atomic>

namespace carom::detail {
namespace {

/// The least bodies that are worth a thread.
constexpr std::size_t bodiesPerChunk = 1024;

/// Of the springs, in radians a second.
float frequencyFor(float substep) {
    return std::min(tolerance::stiffness / substep, tolerance::highestFrequency);
}

SolverPass springsFor(float substep) {
    const float frequency = frequencyFor(substep);
    const float damped = 2 * tolerance::dampingRatio + substep * frequency;
    SolverPass pass;
    pass.inverseSubstep = 1 / substep;
    pass.biasRate = frequency / damped;
    pass.softness = 1 / (substep * frequency * damped);
    pass.give = 2 * pass.softness / pass.biasRate;
    pass.mostSquash = tolerance::mostSquash;
    pass.slop = tolerance::slop;
    pass.pushSoftness = tolerance::pushSoftness;
    return pass;
}

} // namespace

void RestingSolver::solve(const ContactGraph& graph) {
    m_pushed.clear();
    if (graph.nodes().empty())
        return;
    const float seconds = m_paths.seconds;
    const unsigned substeps = substepsOf(seconds, m_runtime.settings);
    m_substep = seconds / static_cast<float>(substeps);
    gatherBodies(graph);
    gatherConstraints(graph);
    m_conditioning.measure(m_state.contacts, m_constraints, m_bodies, seconds, frequencyFor(m_substep));
    m_batches.pack(m_state.contacts, m_constraints, m_extended, m_conditioning, m_bodies, m_substep);
    refill(m_bodies.displacements, m_bodies.velocities.size());
    refill(m_bodies.moves, m_bodies.velocities.size());

    SolverPass pass = springsFor(m_substep);
    pass.velocities = m_bodies.velocities.data();
    pass.displacements = m_bodies.displacements.data();
    pass.extras = m_batches.extras();
    pass.posed = m_anyPosed;
    runSubsteps(graph, pass, substeps);
    m_batches.unpack(m_state.contacts.contacts);
    pushApart(pass, resolveBlows());
    m_joints.finish(m_state, m_paths, {m_bodies.velocities, m_bodies.displacements}, m_bodies.moves);
    m_runtime.counters.contacts += m_constraints.size();
    m_runtime.counters.contactSolves += 2 * substeps * (m_constraints.size() + m_batches.extraSolves());

    findSupports();
    for (std::uint32_t node = 0; node < m_bodies.nodes; ++node) {
        if (finishBody(node, graph.nodes()[node].slot))
            m_pushed.push_back(graph.nodes()[node].slot);
    }
}

void RestingSolver::gatherBodies(const ContactGraph& graph) {
    m_bodies.nodes = countOf(graph.nodes());
    m_bodies.masses.resize(m_bodies.nodes);
    m_bodies.velocities.resize(m_bodies.nodes);
    m_bodies.accelerations.resize(m_bodies.nodes);
    m_runtime.workers.forEach(m_bodies.nodes, bodiesPerChunk, [&](std::uint32_t node) {
        const std::uint32_t slot = graph.nodes()[node].slot;
        const ContactGraph::Node& island = graph.islandOf(node);
        const Body& body = m_state.bodies[m_state.active[slot]];
        const Motion& motion = m_paths.motions[slot];
        m_bodies.masses[node] = {body.inverseMass,
                                 body.inverseInertia,
                                 body.locked,
                                 body.disc,
                                 body.wantsImpacts,
                                 island.grounded,
                                 island.wasGrounded && !island.grounded,
                                 graph.nodes()[node].jointed};
        m_bodies.velocities[node] = {motion.velocity.x, motion.velocity.y, motion.spin};
        m_bodies.accelerations[node] = {motion.acceleration.x, motion.acceleration.y};
    });
}

void RestingSolver::gatherConstraints(const ContactGraph& graph) {
    const ContactSet& contacts = m_state.contacts;
    m_constraints.resize(contacts.contacts.size());
    m_extended.clear();
    m_lively.clear();
    m_anyPosed = false;
    for (std::uint32_t index = 0; index < contacts.pairs.size(); ++index) {
        const BodyPair& pair = contacts.pairs[index];
        const ContactGraph::Edge& edge = graph.edges()[index];
        for (std::uint32_t i = pair.contacts.begin; i < pair.contacts.end; ++i) {
            const IdPair nodes{edge.a, edge.b != none ? edge.b : countOf(m_bodies.masses)};
            if (edge.b == none) {
                const Body& fixed = m_state.bodies[pair.bodies.b];
                const Motion& motion = m_paths.motionOf(fixed);
                m_bodies.masses.push_back({.disc = fixed.disc, .wantsImpacts = fixed.wantsImpacts});
                m_bodies.velocities.push_back({motion.velocity.x, motion.velocity.y, motion.spin});
            }
            m_constraints[i] = {index, nodes};
            const SolverBody& a = m_bodies.masses[nodes.a];
            const SolverBody& b = m_bodies.masses[nodes.b];
            const ContactMaterial& material = contacts.contacts[i].material;
            m_anyPosed = m_anyPosed || pair.posed;
            if (pair.posed || material.beltSpeed != 0 || material.rollingLever > 0 ||
                (a.locked | b.locked) != Axes::None)
                m_extended.push_back(i);
            if (material.restitution > 0 || a.wantsImpacts || b.wantsImpacts)
                m_lively.push_back(i);
        }
    }
}

void RestingSolver::integrate(std::vector<Twist>& values, std::span<const Twist> rates) const {
    m_runtime.workers.split(rates.size(), bodiesPerChunk, [&](Chunk chunk) {
        const Range range = chunk.of(rates.size());
        m_runtime.kernels.integrate(std::span{values}.subspan(range.begin, range.size()), &rates[range.begin],
                                    m_substep);
    });
}

void RestingSolver::runSubsteps(const ContactGraph& graph, SolverPass pass, unsigned substeps) {
    const Kernels& kernels = m_runtime.kernels;
    const std::span<Twist> velocities = std::span{m_bodies.velocities}.first(m_bodies.nodes);
    m_earlier.resize(velocities.size());
    std::ranges::copy(velocities, m_earlier.begin());
    integrate(m_bodies.velocities, m_bodies.accelerations);
    m_batches.run(kernels.warmStart, pass);
    const JointSolver::Bodies jointed{m_bodies.velocities, m_bodies.displacements};
    m_joints.load(m_state, m_paths, graph.nodesBySlot(), jointed);
    m_joints.findPressures(m_state, m_constraints, m_bodies);
    for (unsigned i = 0; i < substeps; ++i) {
        // A later substep starts from the gravity and impulses of the one before, which are what the velocity gained.
        if (i > 0)
            kernels.extrapolate(velocities, m_earlier.data());
        m_joints.beforeContacts(jointed);
        m_batches.iterate(kernels.solveSoft, pass);
        m_joints.solvePressures(m_batches, m_bodies, i);
        integrate(m_bodies.displacements, m_bodies.velocities);
        m_joints.afterMove(jointed, i);
        pass.elapsed = m_substep * static_cast<float>(i + 1);
        m_batches.iterate(kernels.relax, pass);
    }
}

bool RestingSolver::resolveBlows() {
    refill(m_bounced, m_constraints.size());
    bool bounced = false;
    for (const std::uint32_t i : m_lively) {
        LeafContact& contact = m_state.contacts.contacts[i];
        if (contact.total == 0)
            continue;
        const BodyPair& pair = m_state.contacts.pairs[m_constraints[i].pair];
        const IdPair nodes = m_constraints[i].bodies;
        const Blow blow = applyRestitution(m_state, m_paths, pair, contact, nodes, m_bodies);
        m_bounced[i] = blow.bounced ? 1 : 0;
        bounced = bounced || blow.bounced;
        if (blow.speed > 0 && (m_bodies.masses[nodes.a].wantsImpacts || m_bodies.masses[nodes.b].wantsImpacts))
            m_paths.pushes.push_back({pair.bodies, contact.partA, contact.partB, pair.pivot + contact.middle(),
                                      contact.normal, blow.time / m_paths.seconds, contact.total, blow.speed,
                                      contact.material.idA, contact.material.idB, true});
    }
    return bounced;
}

/// Where there is no overlap to remove this moves nothing, so skipping it changes no result.
void RestingSolver::pushApart(SolverPass pass, bool bounced) {
    pass.velocities = m_bodies.moves.data();
    pass.mostPush = tolerance::pushSpeed * m_paths.seconds;
    std::atomic<bool> needed = bounced;
    m_batches.run(
        [&](std::span<ContactBatch> batches, const SolverPass& shared) {
            if (m_runtime.kernels.preparePush(batches, shared))
                needed.store(true, std::memory_order_relaxed);
        },
        pass);
    if (!needed)
        return;
    m_batches.iterate(m_runtime.kernels.push, pass);
    for (int i = 2; i < std::max(m_runtime.settings.substeps, tolerance::leastPushes + 1); ++i)
        m_batches.run(m_runtime.kernels.push, pass);
}

void RestingSolver::findSupports() {
    refill(m_supports, m_bodies.masses.size(), Support::Free);
    const float leastChange = tolerance::leaningRate * m_paths.seconds;
    for (std::size_t i = 0; i < m_constraints.size(); ++i) {
        const IdPair nodes = m_constraints[i].bodies;
        const LeafContact& contact = m_state.contacts.contacts[i];
        BodyPair& pair = m_state.contacts.pairs[m_constraints[i].pair];
        pair.substep = m_substep;
        pair.grounded = m_bodies.masses[nodes.a].grounded;
        if (contact.total == 0)
            continue;
        const bool leans =
            nodes.b < m_bodies.nodes && (m_bounced[i] == 0 || contact.points[0].gap < -tolerance::contactMargin);
        for (const std::uint32_t node : {nodes.a, nodes.b}) {
            const bool piled = leans && contact.total * m_bodies.masses[node].inverseMass > leastChange;
            m_supports[node] = std::max(m_supports[node], piled ? Support::Piled : Support::Held);
        }
    }
}

bool RestingSolver::finishBody(std::uint32_t node, std::uint32_t slot) {
    Motion& motion = m_paths.motions[slot];
    const Twist& move = m_bodies.moves[node];
    if (m_supports[node] == Support::Free && !m_bodies.masses[node].jointed && move.linear() == Vec2{} &&
        move.angle == 0)
        return false;
    const float seconds = m_paths.seconds;
    const Twist& velocity = m_bodies.velocities[node];
    const Twist& displacement = m_bodies.displacements[node];
    const Vec2 lead = m_bodies.masses[node].jointed ? Vec2{}
                                                    : leadOfSubsteps(velocity.linear() - motion.velocity,
                                                                     motion.acceleration, seconds, m_substep);
    const Vec2 moved = displacement.linear() + move.linear() - lead;
    // Adding zero turns a negative zero, whose sign may depend on other islands, into a plain one.
    motion = {.velocity = moved / seconds + Vec2{}, .spin = (displacement.angle + move.angle) / seconds + 0.F};
    m_paths.reactions[slot] = {velocity.linear() - motion.velocity + Vec2{}, velocity.angle - motion.spin + 0.F,
                               m_supports[node]};
    return true;
}

} // namespace carom::detail
