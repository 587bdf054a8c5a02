#include "dynamics/resting_solver.hpp"

#include "collide/rules.hpp"

#include <atomic>

namespace carom::detail {
namespace {

constexpr float substepsPerSecond = 240;
/// Small islands, where each body is plain to see, and lopsided ones take this many times more substeps.
constexpr unsigned fineFactor = 4;
constexpr std::uint32_t smallIsland = 256;
/// The springs' frequency in radians a substep, the most in radians a second, and their damping ratio.
constexpr float stiffness = 1.1F;
constexpr float highestFrequency = 1100;
constexpr float dampingRatio = 10;
/// Rounds of pushing overlap out: about one for each substep, within these bounds.
constexpr unsigned leastPushes = 3;
constexpr unsigned mostPushes = 16;
/// The least batches that are worth a thread.
constexpr std::size_t batchesPerShare = 32;
constexpr std::size_t bodiesPerShare = 1024;

float inverseOrZero(float value) {
    return value > 0 ? 1 / value : 0;
}

void clear(const Core& core, std::vector<Twist>& twists, std::size_t count) {
    twists.resize(count);
    core.workers.forEach(count, bodiesPerShare, [&](std::uint32_t i) { twists[i] = {}; });
}

SolverState springs(float substep) {
    const float frequency = std::min(stiffness / substep, highestFrequency);
    const float damped = 2 * dampingRatio + substep * frequency;
    const float hardness = substep * frequency * damped;
    SolverState state;
    state.inverseSubstep = 1 / substep;
    state.biasRate = frequency / damped;
    state.massScale = hardness / (1 + hardness);
    state.impulseScale = 1 / (1 + hardness);
    state.give = 2 / (hardness * state.biasRate);
    state.slop = tolerance::slop;
    return state;
}

} // namespace

void RestingSolver::solve(Core& core, const ContactGraph& graph) {
    m_pushed.clear();
    const auto substeps = static_cast<unsigned>(std::max(1.F, std::ceil(core.seconds * substepsPerSecond - 0.01F)));
    for (const Pace pace : {Pace::Coarse, Pace::Fine}) {
        if (!gatherBodies(core, graph, pace))
            continue;
        const unsigned count = substeps * (pace == Pace::Fine ? fineFactor : 1);
        colour(core, graph, pace);
        layOutBatches();
        run(core, count);
        finish(core, core.seconds / static_cast<float>(count));
    }
}

bool RestingSolver::gatherBodies(const Core& core, const ContactGraph& graph, Pace pace) {
    const auto nodes = graph.nodes();
    m_bodyOf.resize(nodes.size());
    m_slots.clear();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const ContactGraph::Node& island = nodes[nodes[i].island];
        const bool wanted = (island.size <= smallIsland || island.lopsided) == (pace == Pace::Fine);
        m_bodyOf[i] = wanted ? countOf(m_slots) : none;
        if (wanted)
            m_slots.push_back(nodes[i].slot);
    }
    if (m_slots.empty())
        return false;
    m_materials.resize(m_slots.size());
    m_velocities.resize(m_slots.size());
    m_accelerations.resize(m_slots.size());
    core.workers.forEach(m_slots.size(), bodiesPerShare, [&](std::uint32_t i) {
        const ContactGraph::Node& island = nodes[nodes[graph.nodeOf(m_slots[i])].island];
        const Body& body = core.state.bodies[core.state.active[m_slots[i]]];
        const Motion& motion = core.motions[m_slots[i]];
        m_materials[i] = {body.inverseMass, body.inverseInertia, body.friction,
                          body.disc,        island.grounded,     island.wasGrounded && !island.grounded};
        m_velocities[i] = {motion.velocity.x, motion.velocity.y, motion.spin};
        m_accelerations[i] = {motion.acceleration.x, motion.acceleration.y};
    });
    return true;
}

std::uint32_t RestingSolver::pickColour(IdPair bodies, bool bothDynamic, Pace pace) {
    Colours fixed;
    Colours& a = m_colours[bodies.a];
    Colours& b = bothDynamic ? m_colours[bodies.b] : fixed;
    if (const std::uint32_t free = ~(a.used | b.used); free != 0) {
        // What cannot move has the last word, so that nothing is squeezed through a wall. But a tall pile settles
        // sooner if its ground comes first.
        const bool last = !bothDynamic && pace == Pace::Fine;
        const auto colour = static_cast<std::uint32_t>(last ? 31 - std::countl_zero(free) : std::countr_zero(free));
        a.used |= 1U << colour;
        b.used |= 1U << colour;
        return colour;
    }
    a.overflow = b.overflow = std::max(a.overflow, b.overflow) + 1;
    return 31 + a.overflow;
}

void RestingSolver::colour(Core& core, const ContactGraph& graph, Pace pace) {
    const ContactSet& contacts = core.state.contacts;
    refill(m_colours, m_slots.size());
    m_lanes.clear();
    m_counts.assign(32, 0);
    for (std::uint32_t index = 0; index < contacts.pairs.size(); ++index) {
        const ContactGraph::Edge& edge = graph.edges()[index];
        if (edge.a == none || m_bodyOf[edge.a] == none)
            continue;
        for (std::uint32_t contact = edge.contacts.begin; contact < edge.contacts.end; ++contact) {
            if (edge.shielded && contacts.contacts[contact].shielded)
                continue;
            const IdPair bodies{m_bodyOf[edge.a], edge.b != none ? m_bodyOf[edge.b] : countOf(m_velocities)};
            if (edge.b == none) {
                const Body& fixed = core.state.bodies[contacts.pairs[index].bodies.b];
                const Motion& motion = core.motionOf(fixed);
                m_materials.push_back({.friction = fixed.friction, .disc = fixed.disc});
                m_velocities.push_back({motion.velocity.x, motion.velocity.y, motion.spin});
            }
            const std::uint32_t colour = pickColour(bodies, edge.b != none, pace);
            if (colour >= m_counts.size())
                m_counts.resize(colour + 1);
            ++m_counts[colour];
            m_lanes.push_back({index, contact, bodies, colour});
        }
    }
    core.counters.contacts += m_lanes.size();
}

void RestingSolver::layOutBatches() {
    m_colourBatches.clear();
    std::uint32_t batches = 0;
    for (std::uint32_t& count : m_counts) {
        if (count > 0)
            m_colourBatches.push_back({batches, batches + (count + lanes - 1) / lanes});
        count = batches * lanes;
        batches = m_colourBatches.empty() ? 0 : m_colourBatches.back().end;
    }
    for (Lane& lane : m_lanes)
        lane.place = m_counts[lane.place]++;
    if (batches > m_batches.size())
        m_batches.resize(batches);
    // Spare lanes join a body that nothing moves to itself.
    for (const Range colour : m_colourBatches) {
        ContactBatch& last = m_batches[colour.end - 1] = {};
        last.a.fill(countOf(m_velocities));
        last.b.fill(countOf(m_velocities));
    }
    m_velocities.emplace_back();
}

void RestingSolver::pack(const Core& core, const Lane& lane, float substep) {
    ContactBatch& batch = m_batches[lane.place / lanes];
    const unsigned i = lane.place % lanes;
    const BodyPair& pair = core.state.contacts.pairs[lane.pair];
    const LeafContact& contact = core.state.contacts.contacts[lane.contact];
    const Material a = m_materials[lane.bodies.a];
    const Material b = m_materials[lane.bodies.b];
    const Vec2 normal = contact.normal;
    const float carried = a.coldStart ? 0
                          : contact.substep == substep
                              ? 1
                              : std::min<float>(substep * inverseOrZero(contact.substep), fineFactor);
    const float slideArm = dot(contact.middle(), normal);
    const float slideArmB = slideArm - dot(pair.offset, normal);
    const float drift = dot(pair.drift, normal);
    const float offsetArm = cross(pair.offset, normal);
    batch.a[i] = lane.bodies.a;
    batch.b[i] = lane.bodies.b;
    batch.normalX[i] = normal.x;
    batch.normalY[i] = normal.y;
    batch.inverseMassA[i] = a.inverseMass;
    batch.inverseMassB[i] = b.inverseMass;
    batch.inverseInertiaA[i] = a.inverseInertia;
    batch.inverseInertiaB[i] = b.inverseInertia;
    batch.friction[i] = frictionOf(a.friction, b.friction);
    batch.slideArmA[i] = slideArm;
    batch.slideArmB[i] = slideArmB;
    batch.slideImpulse[i] = contact.slideImpulse * carried;
    batch.points[1].mass[i] = static_cast<float>(contact.count - 1);
    for (unsigned j = 0; j < 2; ++j) {
        const ContactPoint point = contact.points[j];
        // A disc's normal runs through its centre, whatever rounding says.
        const float armA = a.disc ? 0 : cross(point.anchor, normal);
        const float armB = b.disc ? 0 : cross(point.anchor, normal) - offsetArm;
        ContactBatch::Points& row = batch.points[j];
        row.armA[i] = armA;
        row.armB[i] = armB;
        row.startGap[i] = point.gap + drift + pair.turnedB * armB - pair.turnedA * armA;
        row.impulse[i] = point.impulse * carried;
    }
}

bool RestingSolver::unpack(Core& core, const Lane& lane, float substep) const {
    const ContactBatch& batch = m_batches[lane.place / lanes];
    const unsigned i = lane.place % lanes;
    LeafContact& contact = core.state.contacts.contacts[lane.contact];
    contact.points[0].impulse = batch.points[0].impulse[i];
    contact.points[1].impulse = batch.points[1].impulse[i];
    contact.slideImpulse = batch.slideImpulse[i];
    contact.total = batch.total[i];
    contact.substep = substep;
    return contact.total > 0;
}

template <typename Pass>
void RestingSolver::forEachColour(const Core& core, Pass pass, const SolverState& state) {
    for (const Range colour : m_colourBatches) {
        core.workers.share(colour.size(), batchesPerShare, [&](Share share) {
            const Range range = share.of(colour.size());
            pass(std::span{m_batches}.subspan(colour.begin + range.begin, range.size()), state);
        });
    }
}

void RestingSolver::run(Core& core, unsigned substeps) {
    const float substep = core.seconds / static_cast<float>(substeps);

    const Kernels& kernels = core.kernels;
    m_lanePushed.resize(m_lanes.size());
    clear(core, m_displacements, m_velocities.size());
    SolverState state = springs(substep);
    state.velocities = m_velocities.data();
    state.displacements = m_displacements.data();
    const auto integrate = [&](std::vector<Twist>& values, const std::vector<Twist>& rates) {
        core.workers.share(rates.size(), bodiesPerShare, [&](Share share) {
            const Range range = share.of(rates.size());
            kernels.integrate(std::span{values}.subspan(range.begin, range.size()), &rates[range.begin], substep);
        });
    };

    core.workers.forEach(m_lanes.size(), lanes * batchesPerShare,
                         [&](std::uint32_t i) { pack(core, m_lanes[i], substep); });
    forEachColour(core, kernels.prepare, state);
    for (unsigned i = 0; i < substeps; ++i) {
        integrate(m_velocities, m_accelerations);
        forEachColour(core, kernels.warmStart, state);
        forEachColour(core, kernels.solveSoft, state);
        integrate(m_displacements, m_velocities);
        forEachColour(core, kernels.relax, state);
    }
    core.workers.forEach(m_lanes.size(), lanes * batchesPerShare,
                         [&](std::uint32_t i) { m_lanePushed[i] = unpack(core, m_lanes[i], substep) ? 1 : 0; });
    pushApart(core, state, std::clamp(substeps - 1, leastPushes, mostPushes));
}

void RestingSolver::pushApart(const Core& core, SolverState state, unsigned rounds) {
    clear(core, m_moves, m_velocities.size());
    state.velocities = m_moves.data();
    state.mostPush = tolerance::pushSpeed * core.seconds;
    std::atomic<bool> needed = false;
    const auto prepare = [&](std::span<ContactBatch> batches, const SolverState& shared) {
        if (core.kernels.preparePush(batches, shared))
            needed.store(true, std::memory_order_relaxed);
    };
    forEachColour(core, prepare, state);
    for (unsigned i = 0; needed && i < rounds; ++i)
        forEachColour(core, core.kernels.push, state);
}

void RestingSolver::finish(Core& core, float substep) {
    refill(m_outcomes, m_velocities.size());
    for (std::size_t i = 0; i < m_lanes.size(); ++i) {
        const IdPair bodies = m_lanes[i].bodies;
        const bool pushed = m_lanePushed[i] != 0;
        for (const std::uint32_t body : {bodies.a, bodies.b}) {
            m_outcomes[body].pressed |= pushed;
            m_outcomes[body].crowded |= pushed && bodies.b < m_slots.size();
        }
    }
    core.workers.forEach(m_slots.size(), bodiesPerShare, [&](std::uint32_t i) { finishBody(core, i, substep); });
    for (std::size_t i = 0; i < m_slots.size(); ++i) {
        if (m_outcomes[i].moved)
            m_pushed.push_back(m_slots[i]);
    }
}

void RestingSolver::finishBody(Core& core, std::uint32_t i, float substep) {
    Body& body = core.state.bodies[core.state.active[m_slots[i]]];
    Motion& motion = core.motions[m_slots[i]];
    const Twist& move = m_moves[i];
    const float seconds = core.seconds;
    body.pressed = m_outcomes[i].pressed;
    body.crowded = m_outcomes[i].crowded;
    body.grounded = m_materials[i].grounded;
    if (!body.pressed && move.linear() == Vec2{} && move.angle == 0)
        return; // It keeps its exact parabola.
    const Vec2 change = m_velocities[i].linear() - motion.velocity;
    // Substeps move at the speed with which they end. Under a steady force, the mean speed is the exact one.
    const bool steady = manhattan(change) <= 2 * manhattan(motion.acceleration) * seconds;
    const Vec2 moved = m_displacements[i].linear() + move.linear() - change * (steady ? substep / 2 : 0);
    body.velocity = m_velocities[i].linear();
    body.spin = m_velocities[i].angle;
    body.finalVelocity = m_outcomes[i].moved = true;
    motion = {.velocity = moved / seconds, .spin = (m_displacements[i].angle + move.angle) / seconds};
}

} // namespace carom::detail
