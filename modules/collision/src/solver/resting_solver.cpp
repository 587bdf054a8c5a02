#include "solver/resting_solver.hpp"

#include "contact/rules.hpp"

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
constexpr unsigned pushIterations = 3;
/// The least batches that are worth a thread.
constexpr std::size_t batchesPerShare = 16;

float inverseOrZero(float value) {
    return value > 0 ? 1 / value : 0;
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
        colour(core, graph);
        run(core, count);
        finish(core, graph, core.seconds / static_cast<float>(count));
    }
}

bool RestingSolver::gatherBodies(const Core& core, const ContactGraph& graph, Pace pace) {
    m_bodyOf.clear();
    m_slots.clear();
    m_velocities.clear();
    m_accelerations.clear();
    for (const ContactGraph::Node& node : graph.nodes()) {
        const ContactGraph::Node& island = graph.nodes()[node.island];
        const bool wanted = (island.size <= smallIsland || island.lopsided) == (pace == Pace::Fine);
        m_bodyOf.push_back(wanted ? countOf(m_slots) : none);
        if (!wanted)
            continue;
        const Motion& motion = core.motions[node.slot];
        m_slots.push_back(node.slot);
        m_velocities.push_back({motion.velocity.x, motion.velocity.y, motion.spin});
        m_accelerations.push_back({motion.acceleration.x, motion.acceleration.y});
    }
    return !m_slots.empty();
}

std::uint32_t RestingSolver::pickColour(IdPair bodies, bool bothDynamic) {
    Colours fixed;
    Colours& a = m_colours[bodies.a];
    Colours& b = bothDynamic ? m_colours[bodies.b] : fixed;
    if (const std::uint32_t free = ~(a.used | b.used); free != 0) {
        const auto colour = static_cast<std::uint32_t>(std::countr_zero(free));
        a.used |= 1U << colour;
        b.used |= 1U << colour;
        return colour;
    }
    a.overflow = b.overflow = std::max(a.overflow, b.overflow) + 1;
    return 31 + a.overflow;
}

void RestingSolver::colour(Core& core, const ContactGraph& graph) {
    const ContactSet& contacts = core.state.contacts;
    m_colours.assign(m_slots.size(), {});
    m_coloured.clear();
    m_counts.clear();
    for (std::uint32_t index = 0; index < contacts.pairs.size(); ++index) {
        const IdPair edge = graph.edges()[index];
        if (edge.a == none || m_bodyOf[edge.a] == none)
            continue;
        const BodyPair& pair = contacts.pairs[index];
        for (std::uint32_t contact = pair.contacts.begin; contact < pair.contacts.end; ++contact) {
            if (contacts.contacts[contact].shielded)
                continue;
            const IdPair bodies{m_bodyOf[edge.a], edge.b != none ? m_bodyOf[edge.b] : countOf(m_velocities)};
            if (edge.b == none) {
                const Motion motion = core.motionOf(core.state.bodies[pair.bodies.b]);
                m_velocities.push_back({motion.velocity.x, motion.velocity.y, motion.spin});
            }
            const std::uint32_t colour = pickColour(bodies, edge.b != none);
            if (colour >= m_counts.size())
                m_counts.resize(colour + 1);
            ++m_counts[colour];
            m_coloured.emplace_back(colour, Lane{index, contact, bodies});
        }
    }
    core.counters.contacts += m_coloured.size();

    m_colourBatches.clear();
    std::uint32_t batches = 0;
    for (std::uint32_t& count : m_counts) {
        m_colourBatches.push_back({batches, batches + (count + lanes - 1) / lanes});
        count = batches * lanes;
        batches = m_colourBatches.back().end;
    }
    // Spare lanes join a body that nothing moves to itself.
    m_lanes.assign(std::size_t{batches} * lanes, {none, 0, {countOf(m_velocities), countOf(m_velocities)}});
    m_velocities.emplace_back();
    for (const auto& [colour, lane] : m_coloured)
        m_lanes[m_counts[colour]++] = lane;
    if (batches > m_batches.size())
        m_batches.resize(batches);
}

void RestingSolver::pack(const Core& core, std::uint32_t index, float substep) {
    ContactBatch& batch = m_batches[index];
    const std::span<const Lane> mine{&m_lanes[std::size_t{index} * lanes], lanes};
    if (mine.back().pair == none)
        batch = {};
    for (unsigned i = 0; i < lanes; ++i) {
        batch.a[i] = mine[i].bodies.a;
        batch.b[i] = mine[i].bodies.b;
        if (mine[i].pair == none)
            continue;
        const BodyPair& pair = core.state.contacts.pairs[mine[i].pair];
        const LeafContact& contact = core.state.contacts.contacts[mine[i].contact];
        const Body& a = core.state.bodies[pair.bodies.a];
        const Body& b = core.state.bodies[pair.bodies.b];
        const Vec2 normal = contact.normal;
        const auto massFor = [&](float armA, float armB) {
            return inverseOrZero(a.inverseMass + b.inverseMass + a.inverseInertia * armA * armA +
                                 b.inverseInertia * armB * armB);
        };
        const float carried =
            pair.substep == substep ? 1 : std::min<float>(substep * inverseOrZero(pair.substep), fineFactor);
        batch.normalX[i] = normal.x;
        batch.normalY[i] = normal.y;
        batch.inverseMassA[i] = a.inverseMass;
        batch.inverseMassB[i] = b.inverseMass;
        batch.inverseInertiaA[i] = a.inverseInertia;
        batch.inverseInertiaB[i] = b.inverseInertia;
        batch.friction[i] = frictionOf(a, b);
        const Vec2 middle = contact.middle();
        batch.slideArmA[i] = dot(middle, normal);
        batch.slideArmB[i] = dot(middle - pair.offset, normal);
        batch.slideMass[i] = massFor(batch.slideArmA[i], batch.slideArmB[i]);
        batch.slideImpulse[i] = contact.slideImpulse * carried;
        for (unsigned j = 0; j < 2; ++j) {
            const ContactPoint& point = contact.points[j];
            ContactBatch::Points& row = batch.points[j];
            // A disc's normal runs through its centre, whatever rounding says.
            row.armA[i] = a.disc ? 0 : cross(point.anchor, normal);
            row.armB[i] = b.disc ? 0 : cross(point.anchor - pair.offset, normal);
            row.mass[i] = j < contact.count ? massFor(row.armA[i], row.armB[i]) : 0;
            row.startGap[i] = row.gap[i] =
                point.gap + dot(pair.drift, normal) + pair.turnedB * row.armB[i] - pair.turnedA * row.armA[i];
            row.impulse[i] = point.impulse * carried;
            row.total[i] = 0;
        }
    }
}

void RestingSolver::unpack(Core& core, std::uint32_t index) {
    const ContactBatch& batch = m_batches[index];
    for (unsigned i = 0; i < lanes && m_lanes[index * lanes + i].pair != none; ++i) {
        LeafContact& contact = core.state.contacts.contacts[m_lanes[index * lanes + i].contact];
        contact.points[0].impulse = batch.points[0].impulse[i];
        contact.points[1].impulse = batch.points[1].impulse[i];
        contact.slideImpulse = batch.slideImpulse[i];
        contact.total = batch.points[0].total[i] + batch.points[1].total[i];
    }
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
    const std::size_t batches = m_lanes.size() / lanes;
    const Kernels& kernels = core.kernels;
    m_displacements.assign(m_velocities.size(), {});
    SolverState state = springs(substep);
    state.velocities = m_velocities.data();
    state.displacements = m_displacements.data();
    const auto integrate = [&](std::vector<Twist>& values, const std::vector<Twist>& rates) {
        core.workers.share(rates.size(), 1024, [&](Share share) {
            const Range range = share.of(rates.size());
            kernels.integrate(std::span{values}.subspan(range.begin, range.size()), &rates[range.begin], substep);
        });
    };

    core.workers.forEach(batches, batchesPerShare, [&](std::uint32_t batch) { pack(core, batch, substep); });
    for (unsigned i = 0; i < substeps; ++i) {
        integrate(m_velocities, m_accelerations);
        forEachColour(core, kernels.warmStart, state);
        forEachColour(core, kernels.solveSoft, state);
        integrate(m_displacements, m_velocities);
        forEachColour(core, kernels.relax, state);
    }
    core.workers.forEach(batches, batchesPerShare, [&](std::uint32_t batch) { unpack(core, batch); });
    pushApart(core, state);
}

void RestingSolver::pushApart(const Core& core, SolverState state) {
    m_moves.assign(m_velocities.size(), {});
    state.velocities = m_moves.data();
    state.mostPush = tolerance::pushSpeed * core.seconds;
    std::atomic<bool> needed = false;
    core.workers.share(m_lanes.size() / lanes, batchesPerShare, [&](Share share) {
        const Range range = share.of(m_lanes.size() / lanes);
        if (core.kernels.preparePush(std::span{m_batches}.subspan(range.begin, range.size()), state))
            needed = true;
    });
    for (unsigned i = 0; needed && i < pushIterations; ++i)
        forEachColour(core, core.kernels.push, state);
}

void RestingSolver::finish(Core& core, const ContactGraph& graph, float substep) {
    State& state = core.state;
    for (std::uint32_t index = 0; index < state.contacts.pairs.size(); ++index) {
        const IdPair edge = graph.edges()[index];
        if (edge.a == none || m_bodyOf[edge.a] == none)
            continue;
        BodyPair& pair = state.contacts.pairs[index];
        pair.substep = substep;
        if (std::ranges::none_of(state.contacts.of(pair), [](const LeafContact& one) { return one.total > 0; }))
            continue;
        state.bodies[pair.bodies.a].pressed = true;
        if (edge.b != none)
            state.bodies[pair.bodies.a].crowded = state.bodies[pair.bodies.b].crowded =
                state.bodies[pair.bodies.b].pressed = true;
    }
    const float seconds = core.seconds;
    for (std::size_t i = 0; i < m_slots.size(); ++i) {
        Body& body = state.bodies[state.active[m_slots[i]]];
        Motion& motion = core.motions[m_slots[i]];
        const Twist& move = m_moves[i];
        if (!body.pressed && move.linear() == Vec2{} && move.angle == 0)
            continue; // It keeps its exact parabola.
        const Vec2 change = m_velocities[i].linear() - motion.velocity;
        // Substeps move at the speed with which they end. Under a steady force, the mean speed is the exact one.
        const bool steady = manhattan(change) <= 2 * manhattan(motion.acceleration) * seconds;
        const Vec2 moved = m_displacements[i].linear() + move.linear() - change * (steady ? substep / 2 : 0);
        body.velocity = m_velocities[i].linear();
        body.spin = m_velocities[i].angle;
        body.finalVelocity = true;
        motion = {.velocity = moved / seconds, .spin = (m_displacements[i].angle + move.angle) / seconds};
        m_pushed.push_back(m_slots[i]);
    }
}

} // namespace carom::detail
