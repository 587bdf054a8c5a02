#include "dynamics/joint_solver.hpp"

#include "dynamics/joint_net.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

constexpr std::size_t linksPerChunk = 128;

} // namespace

JointSolver::JointSolver(const Runtime& runtime) : m_runtime(runtime), m_trees(m_plan, runtime) {}

JointSolver::~JointSolver() = default;

void JointSolver::replan(const State& state) {
    m_layout = state.joints.layout;
    m_plan.build(state);
    m_exchanges.resize(m_plan.bodies.size());
    m_members.resize(m_plan.bodies.size());
    m_rows.resize(m_plan.bodies.size());
    m_links.resize(m_plan.links.size());
    m_blocks.resize(m_plan.laters.size());
    // Each joint that breaks may split off one more.
    m_articulations.reserve(m_plan.articulations.capacity());
    m_articulations.resize(m_plan.articulations.size());
    m_awake.reserve(m_articulations.capacity());
    m_single.reserve(m_articulations.capacity());
    for (std::size_t i = 0; i < m_articulations.size(); ++i) {
        const JointPlan::Group& group = m_plan.articulations[i];
        Articulation& view = m_articulations[i].view;
        view.members = sliceOf(m_members, group.members);
        view.links = sliceOf(m_links, group.links);
        view.matrix = {sliceOf(m_rows, group.members), sliceOf(m_blocks, group.blocks),
                       sliceOf(m_plan.blocksOf, group.members), sliceOf(m_plan.laters, group.blocks)};
        view.fixed = group.fixed;
    }
    m_trees.arrange(state);
    while (m_nets.size() < m_plan.nets.size())
        m_nets.emplace_back(m_runtime);
    m_awakeNets.reserve(m_nets.size());
    for (std::size_t i = 0; i < m_plan.nets.size(); ++i)
        m_nets[i].arrange(state, m_plan, m_plan.nets[i]);
}

void JointSolver::start(const State& state, float seconds, unsigned substeps) {
    if (m_layout.value_or(0) != state.joints.layout)
        replan(state);
    m_substeps = substeps;
    m_seconds = seconds;
    m_kicks.resize(m_plan.articulations.empty() ? 0 : m_plan.bodies.size() * (substeps + 1));
    m_awake.clear();
    m_awakeNets.clear();
    m_single.clear();
    m_singleLinks = 0;
    m_trees.choose(state, seconds, substeps);
    const auto isUp = [&](const JointPlan::Group& group) { return !state.bodies[bodiesOf(group).back()].isAsleep(); };
    for (std::uint32_t index = 0; index < m_plan.articulations.size(); ++index) {
        m_articulations[index].isLoaded = isUp(m_plan.articulations[index]);
        if (!m_articulations[index].isLoaded)
            continue;
        m_awake.push_back(index);
        if (m_trees.has(index))
            continue;
        m_single.push_back(index);
        m_singleLinks += m_plan.articulations[index].links.size();
    }
    for (std::uint32_t index = 0; index < m_plan.nets.size(); ++index) {
        if (isUp(m_plan.nets[index]))
            m_awakeNets.push_back(index);
    }
}

template <typename Visit>
void JointSolver::forEachArticulation(const Visit& visit) {
    m_runtime.workers.split(m_singleLinks, linksPerChunk, [&](Chunk chunk) {
        for (const std::uint32_t index : sliceOf(m_single, chunk.of(m_single.size())))
            visit(index);
    });
}

std::span<Twist> JointSolver::kicksOf(const JointPlan::Group& group, unsigned substep) {
    return std::span{m_kicks}.subspan(std::size_t{group.members.begin} * (m_substeps + 1) +
                                          std::size_t{substep} * group.members.size(),
                                      group.members.size());
}

void JointSolver::loadArticulation(const State& state, std::uint32_t index, bool keepsLoads) {
    const JointPlan::Group& group = m_plan.articulations[index];
    Articulation& view = m_articulations[index].view;
    for (std::uint32_t i = 0; i < view.members.size(); ++i) {
        const Twist start = m_exchanges[group.members.begin + i].start;
        view.members[i] = Member::of(jointedBody(state.bodies, bodiesOf(group)[i]),
                                     {.velocity = start.linear(), .spin = start.angle});
    }
    for (std::uint32_t i = 0; i < view.links.size(); ++i) {
        const Triple taken = keepsLoads ? view.links[i].total : Triple{};
        view.links[i].load(state, m_plan.links[group.links.begin + i], view.members);
        view.links[i].total = taken;
    }
    view.start(substepSeconds(), tolerance::jointDrift);
}

/// The first substep is solved outright, since anything may have changed since the last step. For the later ones, what
/// the joints did in the one before is a good enough guess.
void JointSolver::load(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf, Bodies bodies) {
    m_trees.begin(state, paths, nodeOf, bodies.velocities.data());
    forEachArticulation([&](std::uint32_t index) {
        const JointPlan::Group& group = m_plan.articulations[index];
        for (std::uint32_t i = 0; i < group.members.size(); ++i) {
            const Body& body = jointedBody(state.bodies, bodiesOf(group)[i]);
            const Motion& motion = paths.motionOf(body);
            const Twist start{motion.velocity.x, motion.velocity.y, motion.spin};
            m_exchanges[group.members.begin + i] = {i < group.fixed ? none : nodeOf[body.slot], start, start};
        }
        loadArticulation(state, index, false);
        weigh(state, index);
        m_articulations[index].isRelieved = false;
        for (unsigned substep = 0; substep <= m_substeps; ++substep)
            std::ranges::fill(kicksOf(group, substep), Twist{});
        readVelocities(index, bodies, 0);
        m_articulations[index].view.begin(substepSeconds());
        writeVelocities(index, bodies);
    });
    for (const std::uint32_t index : m_awakeNets)
        m_nets[index].load(state, paths, nodeOf, static_cast<float>(substepSeconds()));
}

void JointSolver::readVelocities(std::uint32_t index, Bodies bodies, unsigned substep) {
    const JointPlan::Group& group = m_plan.articulations[index];
    const std::span<Twist> kicks = kicksOf(group, substep);
    for (std::uint32_t i = group.fixed; i < group.members.size(); ++i) {
        Exchange& exchange = m_exchanges[group.members.begin + i];
        const Twist& now = bodies.velocities[exchange.node];
        const Twist kick =
            difference(now, sum(std::exchange(exchange.written, now), std::exchange(exchange.reaction, {})));
        m_members[group.members.begin + i].free += tripleOf(kick);
        kicks[i] = sum(kicks[i], kick);
    }
}

void JointSolver::writeVelocities(std::uint32_t index, Bodies bodies) {
    const JointPlan::Group& group = m_plan.articulations[index];
    for (std::uint32_t i = group.members.begin + group.fixed; i < group.members.end; ++i)
        bodies.velocities[m_exchanges[i].node] = m_exchanges[i].written = twistOf(m_members[i].velocity);
}

void JointSolver::writeDisplacements(std::uint32_t index, Bodies bodies) {
    const JointPlan::Group& group = m_plan.articulations[index];
    for (std::uint32_t i = group.members.begin + group.fixed; i < group.members.end; ++i)
        bodies.displacements[m_exchanges[i].node] = twistOf(m_members[i].moved);
}

void JointSolver::beforeContacts(Bodies bodies) {
    for (const std::uint32_t index : m_awakeNets)
        m_nets[index].solve(bodies.velocities);
}

/// A heavy load gives a light body an enormous kick, which its joints take back. Were the step run again with the body
/// at a slightly different angle, the two would no longer cancel. So only their sum is kept, unless a spring had a part
/// in it, which would then act twice.
void JointSolver::relieve(std::uint32_t index, unsigned substep) {
    const JointPlan::Group& group = m_plan.articulations[index];
    const std::span<Twist> kicks = kicksOf(group, substep);
    const auto isHeavy = [](const Twist& kick) { return manhattan(kick.linear()) > tolerance::heavyKick; };
    const auto isSprung = [](const Link& link) { return link.spring.hertz > 0; };
    if (std::ranges::none_of(kicks, isHeavy) || std::ranges::any_of(sliceOf(m_links, group.links), isSprung))
        return;
    m_articulations[index].isRelieved = true;
    for (std::uint32_t i = group.fixed; i < kicks.size(); ++i)
        kicks[i] = sum(kicks[i], m_exchanges[group.members.begin + i].reaction);
}

void JointSolver::moveArticulation(std::uint32_t index, Bodies bodies, unsigned substep) {
    const JointPlan::Group& group = m_plan.articulations[index];
    const auto exchanges = sliceOf(m_exchanges, group.members);
    const auto members = sliceOf(m_members, group.members);
    readVelocities(index, bodies, substep);
    for (std::size_t i = group.fixed; i < members.size(); ++i)
        exchanges[i].reaction = twistOf(members[i].free);
    m_articulations[index].view.finish(substepSeconds());
    for (std::size_t i = group.fixed; i < members.size(); ++i) {
        Exchange& exchange = exchanges[i];
        bodies.velocities[exchange.node] = exchange.written = twistOf(members[i].velocity);
        bodies.displacements[exchange.node] = twistOf(members[i].moved);
        exchange.reaction = difference(exchange.written, exchange.reaction);
        if (substep == (m_substeps - 1) / 2)
            exchange.midway = twistOf(members[i].moved);
    }
    relieve(index, substep);
    for (Exchange& exchange : exchanges.first(substep + 1 < m_substeps ? 0 : exchanges.size()))
        exchange.reaction = {};
}

void JointSolver::afterMove(Bodies bodies, unsigned substep) {
    m_trees.move(substep, bodies.velocities.data(), bodies.displacements.data());
    forEachArticulation([&](std::uint32_t index) { moveArticulation(index, bodies, substep); });
    const float elapsed = m_seconds * static_cast<float>(substep + 1) / static_cast<float>(m_substeps);
    for (const std::uint32_t index : m_awakeNets)
        m_nets[index].relax(bodies.velocities, bodies.displacements, elapsed);
}

/// Where a loose articulation lies in a pile, its paths are bent by contacts, which allow for that.
bool JointSolver::isCurved(const State& state, std::uint32_t index) const {
    const JointPlan::Group& group = m_plan.articulations[index];
    const auto isPiled = [&](std::uint32_t body) { return state.bodies[body].support == Support::Piled; };
    return (m_trees.has(index) ? m_trees.isCurved(index) : m_articulations[index].isCurved) &&
           (group.fixed > 0 || std::ranges::none_of(bodiesOf(group), isPiled));
}

bool JointSolver::findCurve(const State& state, std::uint32_t index) const {
    const JointPlan::Group& group = m_plan.articulations[index];
    const unsigned half = (m_substeps + 1) / 2;
    for (std::uint32_t i = group.members.begin + group.fixed; i < group.members.end; ++i) {
        const Body& body = state.bodies[m_plan.bodies[i]];
        const Triple off = tripleOf(m_exchanges[i].midway) - m_members[i].moved * (double{1} * half / m_substeps);
        if (sweepOf(off, body) > tolerance::jointChord && !body.tree->all.empty())
            return true;
    }
    return false;
}

/// Substeps move at the speed with which they end, which is ahead of a parabola. An articulation that is tied to
/// nothing can be moved back as a whole, as the resting solver does with a single body.
void JointSolver::keepParabola(const Paths& paths, const State& state, std::uint32_t index) {
    const JointPlan::Group& group = m_plan.articulations[index];
    if (group.fixed > 0)
        return;
    Triple mass;
    Triple gained;
    Triple pulled;
    for (std::uint32_t i = group.members.begin; i < group.members.end; ++i) {
        const Member& member = m_members[i];
        const Vec2 acceleration = paths.motions[state.bodies[m_plan.bodies[i]].slot].acceleration;
        mass += member.mass;
        gained += member.mass * (member.free - tripleOf(m_exchanges[i].start));
        pulled += member.mass * Triple{acceleration.x, acceleration.y};
    }
    const auto mean = [&](const Triple& total) { return Vec2d{total.x / mass.x, total.y / mass.y}.rounded(); };
    const Vec2 lead = leadOfSubsteps(mean(gained), mean(pulled), m_seconds, static_cast<float>(substepSeconds()));
    for (Member& member : sliceOf(m_members, group.members))
        member.moved -= {lead.x, lead.y};
}

void JointSolver::finishArticulation(std::uint32_t index, Bodies bodies, std::span<Twist> moves) {
    const JointPlan::Group& group = m_plan.articulations[index];
    Articulation& view = m_articulations[index].view;
    bool pushed = false;
    for (std::uint32_t i = group.members.begin + group.fixed; i < group.members.end; ++i) {
        if (const Triple push = tripleOf(std::exchange(moves[m_exchanges[i].node], {})); push.dot(push) > 0) {
            m_members[i].shift(push);
            pushed = true;
        }
    }
    if (pushed)
        view.measure();
    view.closeGaps(m_seconds);
    view.project();
    writeVelocities(index, bodies);
    writeDisplacements(index, bodies);
}

void JointSolver::finish(const State& state, const Paths& paths, Bodies bodies, std::span<Twist> moves) {
    m_trees.finish(bodies.velocities.data(), bodies.displacements.data(), moves.data());
    forEachArticulation([&](std::uint32_t index) {
        m_articulations[index].isCurved = findCurve(state, index);
        readVelocities(index, bodies, m_substeps);
        keepParabola(paths, state, index);
        finishArticulation(index, bodies, moves);
    });
    for (const Pressure& pressure : m_pressures) {
        for (const IdPair place : pressure.places) {
            const std::uint32_t member = place.a != none ? m_plan.articulations[place.a].members.begin + place.b : none;
            if (member != none && m_plan.articulations[place.a].fixed == 1 && !state.bodies[m_plan.bodies[member]].disc)
                m_articulations[place.a].isCurved |= std::abs(m_members[member].moved.angle) > tolerance::pressingTurn;
        }
    }
}

void JointSolver::store(State& state) {
    m_trees.store(state);
    forEachArticulation([&](std::uint32_t index) {
        const JointPlan::Group& group = m_plan.articulations[index];
        for (std::uint32_t i = group.links.begin; i < group.links.end; ++i)
            m_links[i].store(state, m_plan.links[i].joint, m_seconds);
        const auto isMoving = [](const Member& member) { return member.free.dot(member.free) > 0; };
        if (std::ranges::any_of(sliceOf(m_members, group.members).first(group.fixed), isMoving))
            state.bodies[bodiesOf(group).back()].idleSeconds = 0;
    });
    for (const std::uint32_t index : m_awakeNets)
        m_nets[index].store(state, m_seconds);
}

/// It was at rest, so gravity and contacts gave each body the opposite of what its joints did.
void JointSolver::holdUp(std::uint32_t index) {
    const JointPlan::Group& group = m_plan.articulations[index];
    const Articulation& view = m_articulations[index].view;
    const std::span<Twist> kicks = kicksOf(group, 0);
    std::ranges::fill(kicks, Twist{});
    const auto add = [&](std::uint32_t member, const Triple& impulse) {
        const Triple& mass = view.members[member].mass;
        kicks[member] = twistOf(tripleOf(kicks[member]) + impulse * Triple{1 / mass.x, 1 / mass.y, 1 / mass.angle});
    };
    for (const Link& link : view.links) {
        const Triple impulse = link.inWorld(link.force) * substepSeconds();
        add(link.a, aboutPivot(impulse, link.armA));
        add(link.b, aboutPivot(impulse * -1, link.armB));
    }
    for (unsigned substep = 1; substep < m_substeps; ++substep)
        std::ranges::copy(kicks, kicksOf(group, substep).begin());
    std::ranges::fill(kicksOf(group, m_substeps), Twist{});
}

void JointSolver::takeOver(std::uint32_t index) {
    const JointPlan::Group& group = m_plan.articulations[index];
    for (std::uint32_t i = 0; i < group.members.size(); ++i) {
        m_exchanges[group.members.begin + i].start = m_trees.history(index, 0, i);
        for (unsigned substep = 0; substep <= m_substeps; ++substep)
            kicksOf(group, substep)[i] = m_trees.history(index, substep + 1, i);
    }
    m_trees.release(index);
}

void JointSolver::rewind(const State& state, std::uint32_t index) {
    const bool wasAsleep = !std::exchange(m_articulations[index].isLoaded, true);
    const bool wasRelieved = !wasAsleep && !m_trees.has(index) && m_articulations[index].isRelieved;
    if (wasAsleep || m_trees.has(index)) {
        m_single.push_back(index);
        m_singleLinks += m_plan.articulations[index].links.size();
    }
    if (wasAsleep)
        std::ranges::fill(sliceOf(m_exchanges, m_plan.articulations[index].members), Exchange{});
    else if (m_trees.has(index))
        takeOver(index);
    loadArticulation(state, index, wasRelieved);
    if (wasAsleep)
        holdUp(index);
}

void JointSolver::applyKicks(std::uint32_t index, unsigned substep, double share) {
    const JointPlan::Group& group = m_plan.articulations[index];
    const std::span<const Twist> kicks = kicksOf(group, substep);
    for (std::uint32_t i = group.fixed; i < group.members.size(); ++i)
        m_members[group.members.begin + i].free += tripleOf(kicks[i]) * share;
}

} // namespace carom::detail
