#include "dynamics/joint_solver.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

constexpr std::size_t linksPerShare = 128;

template <typename Items>
auto sliceOf(Items& items, Range range) {
    return std::span{items}.subspan(range.begin, range.size());
}

Twist twistOf(const Triple& value) {
    return {static_cast<float>(value.x), static_cast<float>(value.y), static_cast<float>(value.angle)};
}

Triple tripleOf(const Twist& value) {
    return {value.x, value.y, value.angle};
}

} // namespace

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
    for (std::size_t i = 0; i < m_articulations.size(); ++i) {
        const JointPlan::Group& group = m_plan.articulations[i];
        Articulation& view = m_articulations[i].view;
        view.members = sliceOf(m_members, group.members);
        view.links = sliceOf(m_links, group.links);
        view.matrix = {sliceOf(m_rows, group.members), sliceOf(m_blocks, group.blocks),
                       sliceOf(m_plan.blocksOf, group.members), sliceOf(m_plan.laters, group.blocks)};
        view.fixed = group.fixed;
    }
    m_nets.resize(std::max(m_nets.size(), m_plan.nets.size()));
    m_awakeNets.reserve(m_nets.size());
    for (std::size_t i = 0; i < m_plan.nets.size(); ++i)
        m_nets[i].arrange(state, m_plan, m_plan.nets[i]);
}

bool JointSolver::start(const State& state) {
    if (m_layout.value_or(0) != state.joints.layout)
        replan(state);
    m_awake.clear();
    m_awakeNets.clear();
    m_awakeLinks = 0;
    const auto isAwake = [&](const JointPlan::Group& group) {
        return !state.bodies[bodiesOf(group).back()].isAsleep();
    };
    for (std::uint32_t index = 0; index < m_plan.articulations.size(); ++index) {
        m_articulations[index].isLoaded = isAwake(m_plan.articulations[index]);
        if (!m_articulations[index].isLoaded)
            continue;
        m_awake.push_back(index);
        m_awakeLinks += m_plan.articulations[index].links.size();
    }
    for (std::uint32_t index = 0; index < m_plan.nets.size(); ++index) {
        if (isAwake(m_plan.nets[index]))
            m_awakeNets.push_back(index);
    }
    return !m_awake.empty() || !m_awakeNets.empty();
}

template <typename Visit>
void JointSolver::forEachArticulation(const Workers& workers, const Visit& visit) {
    workers.share(m_awakeLinks, linksPerShare, [&](Share share) {
        for (const std::uint32_t index : sliceOf(m_awake, share.of(m_awake.size())))
            visit(index);
    });
}

template <typename Work>
void JointSolver::forEachNet(Bodies bodies, float elapsed, const Work& work) {
    for (const std::uint32_t index : m_awakeNets) {
        const JointPlan::Group& group = m_plan.nets[index];
        const auto exchanges = sliceOf(m_exchanges, group.members);
        std::vector<JointNet::Node>& nodes = m_nets[index].nodes;
        for (JointNet::Node& node : std::span{nodes}.first(group.fixed)) {
            node.offset = node.velocity * elapsed;
            node.turned = node.spin * elapsed;
        }
        for (std::size_t i = group.fixed; i < nodes.size(); ++i) {
            const Twist& velocity = bodies.velocities[exchanges[i].node];
            const Twist& displacement = bodies.displacements[exchanges[i].node];
            nodes[i].velocity = velocity.linear();
            nodes[i].spin = velocity.angle;
            nodes[i].offset = displacement.linear();
            nodes[i].turned = displacement.angle;
        }
        work(m_nets[index]);
        for (std::size_t i = group.fixed; i < nodes.size(); ++i)
            bodies.velocities[exchanges[i].node] = {nodes[i].velocity.x, nodes[i].velocity.y, nodes[i].spin};
    }
}

std::span<Twist> JointSolver::kicksOf(const JointPlan::Group& group, unsigned substep) {
    return std::span{m_kicks}.subspan(std::size_t{group.members.begin} * (m_substeps + 1) +
                                          std::size_t{substep} * group.members.size(),
                                      group.members.size());
}

void JointSolver::loadArticulation(const State& state, std::uint32_t index) {
    const JointPlan::Group& group = m_plan.articulations[index];
    Articulation& view = m_articulations[index].view;
    for (std::uint32_t i = 0; i < view.members.size(); ++i) {
        const Twist start = m_exchanges[group.members.begin + i].start;
        view.members[i] = Member::of(jointedBody(state.bodies, bodiesOf(group)[i]),
                                     {.velocity = start.linear(), .spin = start.angle});
    }
    for (std::uint32_t i = 0; i < view.links.size(); ++i)
        view.links[i].load(state, m_plan.links[group.links.begin + i], view.members);
    view.start(substepSeconds(), tolerance::jointDrift);
}

void JointSolver::load(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf,
                       const Workers& workers, unsigned substeps) {
    m_substeps = substeps;
    m_seconds = paths.seconds;
    m_kicks.resize(m_plan.bodies.size() * (substeps + 1));
    const auto meet = [&](const JointPlan::Group& group) {
        for (std::uint32_t i = 0; i < group.members.size(); ++i) {
            const Body& body = jointedBody(state.bodies, bodiesOf(group)[i]);
            const Motion& motion = paths.motionOf(body);
            const Twist start{motion.velocity.x, motion.velocity.y, motion.spin};
            m_exchanges[group.members.begin + i] = {i < group.fixed ? none : nodeOf[body.slot], start, start};
        }
    };
    forEachArticulation(workers, [&](std::uint32_t index) { meet(m_plan.articulations[index]); });
    for (const std::uint32_t index : m_awakeNets) {
        meet(m_plan.nets[index]);
        m_nets[index].load(state, paths, bodiesOf(m_plan.nets[index]), workers,
                           m_seconds / static_cast<float>(substeps));
    }
}

void JointSolver::readVelocities(std::uint32_t index, Bodies bodies, unsigned substep, bool isFirst) {
    const JointPlan::Group& group = m_plan.articulations[index];
    const std::span<Twist> kicks = kicksOf(group, substep);
    for (std::uint32_t i = group.fixed; i < group.members.size(); ++i) {
        const Exchange& exchange = m_exchanges[group.members.begin + i];
        const Triple kick = tripleOf(bodies.velocities[exchange.node]) - tripleOf(exchange.written);
        m_members[group.members.begin + i].free += kick;
        kicks[i] = twistOf(isFirst ? kick : tripleOf(kicks[i]) + kick);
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

/// The first substep is solved outright, since anything may have changed since the last step. For the later ones, what
/// the joints did in the one before is a good enough guess.
void JointSolver::beforeContacts(const State& state, const Workers& workers, Bodies bodies, unsigned substep) {
    const auto begin = [&](std::uint32_t index) {
        loadArticulation(state, index);
        readVelocities(index, bodies, 0, true);
        m_articulations[index].view.begin(substepSeconds());
        writeVelocities(index, bodies);
    };
    const auto guess = [&](std::uint32_t index) {
        const JointPlan::Group& group = m_plan.articulations[index];
        for (Exchange& exchange : sliceOf(m_exchanges, group.members).subspan(group.fixed)) {
            for (Twist* velocity : {&bodies.velocities[exchange.node], &exchange.written})
                *velocity = {velocity->x + exchange.reaction.x, velocity->y + exchange.reaction.y,
                             velocity->angle + exchange.reaction.angle};
        }
    };
    if (substep == 0)
        forEachArticulation(workers, begin);
    else
        forEachArticulation(workers, guess);
    forEachNet(bodies, 0, [&](JointNet& net) { net.solve(workers); });
}

void JointSolver::afterMove(const Workers& workers, Bodies bodies, unsigned substep) {
    forEachArticulation(workers, [&](std::uint32_t index) {
        readVelocities(index, bodies, substep, substep > 0);
        m_articulations[index].view.finish(substepSeconds());
        const JointPlan::Group& group = m_plan.articulations[index];
        for (std::uint32_t i = group.members.begin + group.fixed; i < group.members.end; ++i) {
            Exchange& exchange = m_exchanges[i];
            bodies.velocities[exchange.node] = exchange.written = twistOf(m_members[i].velocity);
            bodies.displacements[exchange.node] = twistOf(m_members[i].moved);
            exchange.reaction = twistOf(m_members[i].reaction);
        }
    });
    const float elapsed = m_seconds * static_cast<float>(substep + 1) / static_cast<float>(m_substeps);
    forEachNet(bodies, elapsed, [&](JointNet& net) { net.relax(workers); });
}

void JointSolver::finishArticulation(std::uint32_t index, Bodies bodies) {
    const JointPlan::Group& group = m_plan.articulations[index];
    Articulation& view = m_articulations[index].view;
    readVelocities(index, bodies, m_substeps, true);
    bool pushed = false;
    for (std::uint32_t i = group.members.begin + group.fixed; i < group.members.end; ++i) {
        const Triple push = tripleOf(bodies.displacements[m_exchanges[i].node]) - tripleOf(twistOf(m_members[i].moved));
        if (push.dot(push) > 0) {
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

void JointSolver::finish(const Workers& workers, Bodies bodies) {
    forEachArticulation(workers, [&](std::uint32_t index) { finishArticulation(index, bodies); });
}

void JointSolver::store(State& state, const Workers& workers, float seconds) {
    forEachArticulation(workers, [&](std::uint32_t index) {
        const Range links = m_plan.articulations[index].links;
        for (std::uint32_t i = links.begin; i < links.end; ++i)
            m_links[i].store(state.joints.all[m_plan.links[i].joint], seconds);
    });
    for (const std::uint32_t index : m_awakeNets)
        m_nets[index].store(state.joints, workers, seconds);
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

void JointSolver::rewind(const State& state, std::uint32_t index) {
    const bool wasAsleep = !std::exchange(m_articulations[index].isLoaded, true);
    if (wasAsleep) {
        std::ranges::fill(sliceOf(m_exchanges, m_plan.articulations[index].members), Exchange{});
        m_awake.push_back(index);
        m_awakeLinks += m_plan.articulations[index].links.size();
    }
    loadArticulation(state, index);
    if (wasAsleep)
        holdUp(index);
}

void JointSolver::applyKicks(std::uint32_t index, unsigned substep) {
    const JointPlan::Group& group = m_plan.articulations[index];
    const std::span<const Twist> kicks = kicksOf(group, substep);
    for (std::uint32_t i = group.fixed; i < group.members.size(); ++i)
        m_members[group.members.begin + i].free += tripleOf(kicks[i]);
}

} // namespace carom::detail
