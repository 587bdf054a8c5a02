#include "dynamics/group_solver.hpp"

#include "dynamics/restitution.hpp"
#include "model/tolerances.hpp"

#include <atomic>

namespace carom::detail {
namespace {

/// The least bodies that are worth a thread.
constexpr std::size_t bodiesPerChunk = 1024;

/// The bits of the least leaning that holds a body. It piles none, and is no subnormal number, which would be slow.
constexpr auto slightLeaning = std::bit_cast<std::int32_t>(1e-20F);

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
    pass.wallCompliance = tolerance::wallCompliance;
    pass.slop = tolerance::slop;
    pass.perUrgentDepth = 1 / tolerance::urgentDepth;
    pass.pushSoftness = tolerance::pushSoftness;
    return pass;
}

/// Gives one contact its own copy of the second body of its pair, which is not dynamic.
CAROM_INLINE std::uint32_t addFixedBody(const GroupSolver::Step& step, const BodyPair& pair, SolverBodies& bodies) {
    const Body& fixed = step.state.bodies[pair.bodies.b];
    const Motion& motion = step.paths.motionOf(fixed);
    appendMade(bodies.masses, [&] { return SolverBody{.disc = fixed.disc, .wantsImpacts = fixed.wantsImpacts}; });
    appendMade(bodies.velocities, [&] { return Twist{motion.velocity.x, motion.velocity.y, motion.spin}; });
    return countOf(bodies.masses) - 1;
}

} // namespace

void GroupSolver::solve(const Step& step, const ContactGraph::Group& group, JointSolver* joints) {
    const float seconds = step.paths.seconds;
    ContactSet& contacts = step.state.contacts;
    m_substep = seconds / static_cast<float>(step.substeps);
    gatherBodies(step, group.nodes);
    gatherConstraints(step, group);
    m_bodies.starts.reserve(std::bit_ceil(m_bodies.velocities.size() + 64));
    if (!m_lively.empty())
        m_bodies.starts = m_bodies.velocities;
    m_workers.forEach(2, m_constraints.size() >= bodiesPerChunk ? 1 : 2, [&](std::uint32_t task) {
        if (task == 0)
            m_batches.colour(m_constraints, m_bodies.nodes);
        else
            m_conditioning.measure(contacts, step.graph.edges(), m_constraints, m_bodies,
                                   {seconds, m_substep, frequencyFor(m_substep)});
    });
    m_batches.pack(contacts, m_constraints, m_extended, m_conditioning, m_bodies);
    refill(m_bodies.displacements, m_bodies.velocities.size());
    refill(m_bodies.moves, m_bodies.velocities.size());

    SolverPass pass = springsFor(m_substep);
    pass.velocities = m_bodies.velocities.data();
    pass.displacements = m_bodies.displacements.data();
    pass.extras = m_batches.extras();
    pass.turns = static_cast<float>(2 * step.substeps);
    pass.posed =
        std::ranges::any_of(m_extended, [&](std::uint32_t i) { return contacts.pairs[m_constraints[i].pair].posed; });
    runSubsteps(step, pass, joints);
    m_totals.resize(m_constraints.size());
    m_batches.unpack(m_constraints, contacts.contacts, m_totals);
    pushApart(step, pass, resolveBlows(step));
    if (joints != nullptr)
        joints->finish(step.state, step.paths, {m_bodies.velocities, m_bodies.displacements}, m_bodies.moves);

    findLeanings();
    m_workers.forEach(m_bodies.nodes, bodiesPerChunk, [&](std::uint32_t node) {
        const std::uint32_t whole = group.nodes.begin + node;
        step.moved[whole] = finishBody(step.paths, node, step.graph.nodes()[whole].slot) ? 1 : 0;
    });
}

void GroupSolver::gatherBodies(const Step& step, Range nodes) {
    m_bodies.nodes = nodes.size();
    m_bodies.masses.resize(m_bodies.nodes);
    m_bodies.velocities.resize(m_bodies.nodes);
    m_bodies.accelerations.resize(m_bodies.nodes);
    m_workers.forEach(m_bodies.nodes, bodiesPerChunk, [&](std::uint32_t i) {
        const ContactGraph::Node& node = step.graph.nodes()[nodes.begin + i];
        const ContactGraph::Island& island = step.graph.islands()[node.island];
        const Body& body = step.state.bodies[step.state.active[node.slot]];
        const Motion& motion = step.paths.motions[node.slot];
        const float spinRate = spinRateOf(body, step.state.details[step.state.active[node.slot]]);
        const float kick = spinRate * step.paths.seconds;
        const float early = kick * earlyKickShare(node.jointed);
        m_bodies.masses[i] = {
            body.inverseMass, body.inverseInertia, kick - early,    body.locked,
            body.disc,        body.wantsImpacts,   island.grounded, island.wasGrounded && !island.grounded,
            node.jointed,     body.support};
        m_bodies.velocities[i] = {motion.velocity.x, motion.velocity.y, motion.spin - early};
        m_bodies.accelerations[i] = {motion.acceleration.x, motion.acceleration.y, spinRate};
    });
}

void GroupSolver::gatherConstraints(const Step& step, const ContactGraph::Group& group) {
    const std::span<const std::uint32_t> contacts = step.graph.contactsOf(group);
    const std::span<const ContactEdge> edges = step.graph.edges();
    const std::span<const std::uint32_t> nodeOf = step.graph.nodesBySlot();
    const std::uint32_t first = group.nodes.begin;
    m_constraints.resize(contacts.size());
    m_extended.clear();
    m_lively.clear();
    refill(m_leanings, m_bodies.nodes);
    refill(m_depths, m_bodies.nodes);
    const std::span constraints = m_constraints;
    const bool plain = std::ranges::all_of(m_bodies.masses, [&](const SolverBody& body) {
        return body.grounded && body.locked == Axes::None && !body.wantsImpacts;
    });
    const std::uint32_t usual = plain ? std::bit_cast<std::uint32_t>(ContactEdge::Needs{.wasGrounded = true}) : none;
    for (std::uint32_t i = 0; i < contacts.size(); ++i) {
        const ContactEdge& edge = edges[contacts[i]];
        const std::uint32_t second = edge.b != none
                                         ? nodeOf[edge.b] - first
                                         : addFixedBody(step, step.state.contacts.pairs[edge.pair], m_bodies);
        const IdPair nodes{nodeOf[edge.a] - first, second};
        constraints[i] = {contacts[i], edge.pair, nodes};
        if (edge.b == none || std::bit_cast<std::uint32_t>(edge.needs) != usual)
            noteNeeds(step, edge, nodes, i);
    }
}

CAROM_INLINE void GroupSolver::noteNeeds(const Step& step, const ContactEdge& edge, IdPair nodes,
                                         std::uint32_t constraint) {
    const SolverBody& a = m_bodies.masses[nodes.a];
    const SolverBody& b = m_bodies.masses[nodes.b];
    if (edge.needs.wasGrounded != a.grounded)
        step.state.contacts.pairs[edge.pair].grounded = a.grounded;
    if (edge.needs.deep) {
        const float gap = step.state.contacts.contacts[m_constraints[constraint].contact].points[0].gap;
        for (const std::uint32_t node : {nodes.a, nodes.b}) {
            m_leanings[node] = std::bit_cast<std::int32_t>(infinity);
            m_depths[node] = std::max(m_depths[node], -gap - tolerance::deepOverlap);
        }
    }
    if (edge.needs.extended || (a.locked | b.locked) != Axes::None)
        m_extended.push_back(constraint);
    if (edge.needs.bouncy || a.wantsImpacts || b.wantsImpacts)
        m_lively.push_back(constraint);
}

void GroupSolver::integrate(std::vector<Twist>& values, std::span<const Twist> rates) const {
    m_workers.split(rates.size(), bodiesPerChunk, [&](Chunk chunk) {
        const Range range = chunk.of(rates.size());
        m_runtime.kernels.integrate(std::span{values}.subspan(range.begin, range.size()), &rates[range.begin],
                                    m_substep);
    });
}

void GroupSolver::runSubsteps(const Step& step, SolverPass pass, JointSolver* joints) {
    const Kernels& kernels = m_runtime.kernels;
    const std::span<Twist> velocities = std::span{m_bodies.velocities}.first(m_bodies.nodes);
    const JointSolver::Bodies jointed{m_bodies.velocities, m_bodies.displacements};
    m_earlier.resize(velocities.size());
    std::ranges::copy(velocities, m_earlier.begin());
    integrate(m_bodies.velocities, m_bodies.accelerations);
    m_batches.run(kernels.warmStart, pass);
    if (joints != nullptr) {
        joints->load(step.state, step.paths, step.graph.nodesBySlot(), jointed);
        joints->findPressures(step.state, m_constraints, m_bodies);
    }
    for (unsigned i = 0; i < step.substeps; ++i) {
        // A later substep starts from the gravity and impulses of the one before, which are what the velocity gained.
        if (i > 0) {
            m_workers.split(velocities.size(), bodiesPerChunk, [&](Chunk chunk) {
                const Range range = chunk.of(velocities.size());
                kernels.extrapolate(velocities.subspan(range.begin, range.size()), &m_earlier[range.begin]);
            });
        }
        if (joints != nullptr)
            joints->beforeContacts(jointed);
        pass.turn = static_cast<float>(i);
        tally.contactSolves += m_batches.iterate(kernels.solveSoft, pass);
        if (joints != nullptr)
            joints->solvePressures(m_batches, m_bodies, i);
        integrate(m_bodies.displacements, m_bodies.velocities);
        if (joints != nullptr)
            joints->afterMove(jointed, i);
        pass.elapsed = m_substep * static_cast<float>(i + 1);
        pass.turn = static_cast<float>(step.substeps + i);
        tally.contactSolves += m_batches.iterate(kernels.relax, pass);
    }
}

bool GroupSolver::resolveBlows(const Step& step) {
    bool bounced = false;
    std::size_t count = 0;
    for (const std::uint32_t i : m_lively) {
        m_lively[count] = i;
        count += m_totals[i] != 0 ? 1U : 0U;
    }
    for (std::size_t place = 0; place < count; ++place) {
        if (step.state.active.size() > bodiesInNearCache) {
            const Constraint& ahead = m_constraints[m_lively[std::min(place + 6, count - 1)]];
            fetch(step.state.contacts.contacts[ahead.contact]);
            fetch(step.state.contacts.pairs[ahead.pair]);
        }
        const std::uint32_t i = m_lively[place];
        const Constraint& constraint = m_constraints[i];
        LeafContact& contact = step.state.contacts.contacts[constraint.contact];
        const BodyPair& pair = step.state.contacts.pairs[constraint.pair];
        const IdPair nodes = constraint.bodies;
        const Blow blow = applyRestitution(step.state, step.paths.seconds, pair, contact, nodes, m_bodies);
        if (blow.outcome == Blow::Outcome::Bounced) {
            m_totals[i] = contact.points[0].gap >= -tolerance::contactMargin ? -contact.total : contact.total;
            bounced = true;
        }
        if (blow.speed > 0 && (m_bodies.masses[nodes.a].wantsImpacts || m_bodies.masses[nodes.b].wantsImpacts))
            tally.blows.emplace_back(constraint.contact,
                                     ContactImpulse{pair.bodies, contact.partA, contact.partB,
                                                    pair.pivot + contact.middle(), contact.normal,
                                                    blow.time / step.paths.seconds, contact.total, blow.speed,
                                                    contact.material.idA, contact.material.idB, true});
    }
    return bounced;
}

/// Where there is no overlap to remove this moves nothing, so skipping it changes no result.
void GroupSolver::pushApart(const Step& step, SolverPass pass, bool bounced) {
    pass.velocities = m_bodies.moves.data();
    pass.mostPush = tolerance::pushSpeed * step.paths.seconds;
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
    for (int i = 2; i < std::max(static_cast<int>(step.substeps), tolerance::leastPushes + 1); ++i)
        m_batches.run(m_runtime.kernels.push, pass);
}

void GroupSolver::findLeanings() {
    m_leanings.resize(m_bodies.masses.size());
    const std::span leanings = m_leanings;
    const std::uint32_t nodes = m_bodies.nodes;
    const float* total = m_totals.data();
    // Of std::max(), g++ makes a branch around the store.
    const auto greater = [](std::int32_t a, std::int32_t b) {
        return a ^ ((a ^ b) & -static_cast<std::int32_t>(a < b));
    };
    for (const Constraint& constraint : m_constraints) {
        const auto [a, b] = constraint.bodies;
        // As integers, floats that are not negative keep their order, and the others are below them all.
        const auto push = std::bit_cast<std::int32_t>(*total++);
        const std::int32_t held = slightLeaning & -static_cast<std::int32_t>((push & 0x7FFFFFFF) != 0);
        const std::int32_t leaning = greater(push & -static_cast<std::int32_t>(b < nodes), held);
        leanings[a] = greater(leanings[a], leaning);
        leanings[b] = greater(leanings[b], leaning);
    }
}

CAROM_INLINE bool GroupSolver::finishBody(Paths& paths, std::uint32_t node, std::uint32_t slot) const {
    Motion& motion = paths.motions[slot];
    const Twist& move = m_bodies.moves[node];
    if (m_leanings[node] == 0 && !m_bodies.masses[node].jointed && move.linear() == Vec2{} && move.angle == 0)
        return false;
    const float seconds = paths.seconds;
    const bool piled =
        std::bit_cast<float>(m_leanings[node]) * m_bodies.masses[node].inverseMass > tolerance::leaningRate * seconds;
    const auto support = static_cast<Support>((m_leanings[node] != 0 ? 1 : 0) + (piled ? 1 : 0));
    const Twist& velocity = m_bodies.velocities[node];
    const Twist& displacement = m_bodies.displacements[node];
    const Vec2 lead = m_bodies.masses[node].jointed ? Vec2{}
                                                    : leadOfSubsteps(velocity.linear() - motion.velocity,
                                                                     motion.acceleration, seconds, m_substep);
    Vec2 pushed = move.linear();
    // Joints have their own say, and an island that nothing holds must keep its centre of mass.
    if (m_depths[node] > 0 && m_bodies.masses[node].grounded && !m_bodies.masses[node].jointed) [[unlikely]]
        pushed -= withinSpeed(pushed, tolerance::jamGrip * std::min(seconds, tolerance::longestGrip) * m_depths[node]);
    const Vec2 moved = displacement.linear() + pushed - lead;
    // Adding zero turns a negative zero, whose sign may depend on other islands, into a plain one.
    motion = {.velocity = moved / seconds + Vec2{}, .spin = (displacement.angle + move.angle) / seconds + 0.F};
    paths.reactions[slot] = {velocity.linear() - motion.velocity + Vec2{},
                             velocity.angle - motion.spin - m_bodies.masses[node].lateKick + 0.F, support};
    return true;
}

} // namespace carom::detail
