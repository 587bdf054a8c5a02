#include "dynamics/joint_net.hpp"

#include "model/tolerances.hpp"

#include <bit>

namespace carom::detail {
namespace {

constexpr std::uint32_t pinColours = 32;
/// The least batches, and the least bodies, that are worth a thread.
constexpr std::size_t pinBatchesPerChunk = 64;
constexpr std::size_t netBodiesPerChunk = 2048;

/// The rate at which to close an error, given the rate that the present impulse is worth. A spring pulls only as hard
/// as its load justifies, and a little more, so that a wide gap throws nothing.
double closingRate(const NetPass& springs, double error, double load) {
    const double most = springs.closingSpeed + 2 * (1 - springs.share) * load;
    return std::clamp(-springs.bias * error, -most, most);
}

Triple mobilityOf(const Member& member) {
    const auto inverse = [](double mass) { return mass < immovable ? 1 / mass : 0; };
    return {inverse(member.mass.x), inverse(member.mass.y), inverse(member.mass.angle)};
}

Vec2 loadSide(PinBatch::Side& side, unsigned lane, const Body& body, Vec2 anchor) {
    const Vec2 arm = armOf(body, anchor);
    setLane(side.inverseMass, lane, body.alongFreeAxes({body.inverseMass, body.inverseMass}));
    side.inverseInertia[lane] = body.inverseInertia;
    setLane(side.startArm, lane, arm);
    return arm;
}

} // namespace

/// Leaves in m_colours the number of pins of each colour.
void JointNet::colour(const State& state, std::span<const JointPlan::Link> links) {
    refill(m_taken, m_bodies.size());
    m_colours.assign(pinColours, {});
    m_colourOf.clear();
    for (const JointPlan::Link& link : links) {
        const auto free = static_cast<std::uint32_t>(std::countr_one(m_taken[link.a] | m_taken[link.b]));
        const bool fits = free < pinColours && state.joints.all[link.joint].isPlainHinge();
        m_colourOf.push_back(fits ? free : none);
        if (!fits)
            continue;
        m_taken[link.a] |= 1U << free;
        m_taken[link.b] |= 1U << free;
        ++m_colours[free].end;
    }
}

void JointNet::arrange(const State& state, const JointPlan& plan, const JointPlan::Group& group) {
    m_bodies = plan.bodiesOf(group);
    m_fixed = group.fixed;
    m_nodes.resize(m_bodies.size());
    refill(m_velocities, m_bodies.size() + 1);
    refill(m_displacements, m_bodies.size() + 1);
    const auto links = sliceOf(plan.links, group.links);
    colour(state, links);
    std::array<std::uint32_t, pinColours> places{};
    std::uint32_t batches = 0;
    for (std::uint32_t i = 0; i < pinColours; ++i) {
        places[i] = batches * lanes;
        const std::uint32_t first = std::exchange(batches, batches + (m_colours[i].end + lanes - 1) / lanes);
        m_colours[i] = {first, batches};
    }
    std::erase_if(m_colours, [](Range range) { return range.size() == 0; });
    PinBatch spare{};
    spare.a.node.fill(countOf(m_bodies));
    spare.b.node.fill(countOf(m_bodies));
    spare.joint.fill(none);
    refill(m_batches, batches, spare);
    m_planned.clear();
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (m_colourOf[i] == none) {
            m_planned.push_back(links[i]);
            continue;
        }
        const std::uint32_t place = places[m_colourOf[i]]++;
        PinBatch& batch = m_batches[place / lanes];
        batch.a.node[place % lanes] = links[i].a;
        batch.b.node[place % lanes] = links[i].b;
        batch.joint[place % lanes] = links[i].joint;
    }
    m_links.resize(m_planned.size());
    m_members.resize(m_links.empty() ? 0 : m_bodies.size());
}

template <typename Visit>
void JointNet::forEachDynamic(const Visit& visit) {
    m_runtime->workers.forEach(m_nodes.size() - m_fixed, netBodiesPerChunk,
                               [&](std::uint32_t i) { visit(m_nodes[m_fixed + i], m_fixed + i); });
}

void JointNet::run(NetPass::Stage stage) {
    m_springs.stage = stage;
    for (const Range colour : m_colours) {
        m_runtime->workers.split(colour.size(), pinBatchesPerChunk, [&](Chunk chunk) {
            m_runtime->kernels.solveNet(
                sliceOf(m_batches, colour).subspan(chunk.of(colour.size()).begin, chunk.of(colour.size()).size()),
                m_springs);
        });
    }
}

void JointNet::loadPins(const State& state, PinBatch& batch) const {
    const auto substep = static_cast<float>(m_substep.seconds);
    batch.total = {};
    for (unsigned lane = 0; lane < lanes && batch.joint[lane] != none; ++lane) {
        const Joint& joint = state.joints.all[batch.joint[lane]];
        const Body& a = jointedBody(state.bodies, joint.a);
        const Body& b = state.bodies[joint.b];
        const Vec2 armA = loadSide(batch.a, lane, a, joint.anchorA);
        const Vec2 armB = loadSide(batch.b, lane, b, joint.anchorB);
        setLane(batch.startGap, lane, (b.center + armB) - (a.center + armA));
        setLane(batch.impulse, lane, Vec2{joint.carried.forces[0], joint.carried.forces[1]} * substep);
    }
}

void JointNet::load(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf, float substep) {
    m_substep = {substep, 1. / substep, 0};
    const float turn = std::min(tolerance::netFrequency * substep, tolerance::netTurn);
    const float hardness = turn * (turn + 2 * tolerance::netDamping);
    m_springs = {.velocities = m_velocities.data(),
                 .displacements = m_displacements.data(),
                 .share = hardness / (1 + hardness),
                 .bias = turn * turn / (hardness * substep),
                 .closingSpeed = tolerance::netClosingSpeed};
    m_runtime->workers.forEach(m_nodes.size(), netBodiesPerChunk, [&](std::uint32_t i) {
        const Body& body = jointedBody(state.bodies, m_bodies[i]);
        const Motion& motion = paths.motionOf(body);
        m_nodes[i] = {i < m_fixed ? none : nodeOf[body.slot]};
        m_velocities[i] = {motion.velocity.x, motion.velocity.y, motion.spin};
        m_displacements[i] = {};
        if (!m_members.empty())
            m_members[i] = Member::of(body, motion);
    });
    for (const Range colour : m_colours) {
        m_runtime->workers.forEach(colour.size(), pinBatchesPerChunk, [&](std::uint32_t i) {
            loadPins(state, m_batches[colour.begin + i]);
            m_runtime->kernels.solveNet({&m_batches[colour.begin + i], 1}, m_springs);
        });
    }
    for (std::size_t i = 0; i < m_links.size(); ++i)
        m_links[i].load(state, m_planned[i], m_members);
}

void JointNet::applyImpulse(std::uint32_t member, const Triple& impulse) {
    m_velocities[member] = twistOf(tripleOf(m_velocities[member]) + impulse * mobilityOf(m_members[member]));
}

void JointNet::solveLink(Link& link, const NetPass& springs) {
    const Triple error = link.error();
    const Triple mobilityA = mobilityOf(m_members[link.a]);
    const Triple mobilityB = mobilityOf(m_members[link.b]);
    Triple a = tripleOf(m_velocities[link.a]);
    Triple b = tripleOf(m_velocities[link.b]);
    const auto solveAxis = [&](double Triple::*axis, Link::Hold hold, const JointDrive& drive) {
        if (hold == Link::Hold::Free)
            return;
        Triple unit;
        unit.*axis = 1;
        const Triple onA = aboutPivot(link.inWorld(unit), link.armA);
        const Triple onB = aboutPivot(link.inWorld(unit), link.armB);
        const double mobility = (onA * onA).dot(mobilityA) + (onB * onB).dot(mobilityB);
        if (mobility == 0)
            return;
        const double before = link.force.*axis * m_substep.seconds;
        const double free = onB.dot(b) - onA.dot(a) - mobility * before;
        const double closing = closingRate(springs, error.*axis, std::abs(before) * mobility);
        const double after = hold == Link::Hold::Rigid ? springs.share * (closing - free) / mobility
                                                       : drive.impulseAlone(free, mobility, closing, springs.share);
        link.force.*axis = after * m_substep.inverse;
        a += onA * mobilityA * (before - after);
        b += onB * mobilityB * (after - before);
    };
    solveAxis(&Triple::angle, link.turning, link.spin);
    solveAxis(&Triple::y, link.across, link.slide);
    solveAxis(&Triple::x, link.along, link.slide);
    m_velocities[link.a] = twistOf(a);
    m_velocities[link.b] = twistOf(b);
}

void JointNet::give(std::span<Twist> velocities) {
    forEachDynamic([&](Node& node, std::uint32_t i) {
        node.reaction = sum(node.reaction, difference(m_velocities[i], velocities[node.place]));
        velocities[node.place] = m_velocities[i];
    });
}

/// The arms have turned since the last substep, so it takes back what it added then and starts from its impulses.
void JointNet::solve(std::span<Twist> velocities) {
    forEachDynamic([&](Node& node, std::uint32_t i) {
        m_velocities[i] = velocities[node.place] = difference(velocities[node.place], std::exchange(node.reaction, {}));
    });
    run(NetPass::Stage::WarmStart);
    for (Link& link : m_links) {
        link.prepare(m_members[link.a], m_members[link.b], m_substep);
        link.drift = {};
        link.aim(m_substep);
        const Triple impulse = link.inWorld(link.force) * m_substep.seconds;
        applyImpulse(link.a, aboutPivot(impulse * -1, link.armA));
        applyImpulse(link.b, aboutPivot(impulse, link.armB));
    }
    run(NetPass::Stage::Solve);
    for (Link& link : m_links)
        solveLink(link, m_springs);
    give(velocities);
}

void JointNet::relax(std::span<Twist> velocities, std::span<const Twist> displacements, float elapsed) {
    for (std::uint32_t i = 0; i < m_fixed; ++i)
        m_displacements[i] = twistOf(tripleOf(m_velocities[i]) * elapsed);
    forEachDynamic([&](const Node& node, std::uint32_t i) {
        m_velocities[i] = velocities[node.place];
        m_displacements[i] = displacements[node.place];
    });
    run(NetPass::Stage::Relax);
    for (std::size_t i = 0; i < m_members.size(); ++i)
        m_members[i].shift(tripleOf(m_displacements[i]) - m_members[i].moved);
    for (Link& link : m_links) {
        link.measure(m_members[link.a], m_members[link.b]);
        link.aim(m_substep);
        solveLink(link, {});
        link.total += link.inWorld(link.force) * m_substep.seconds;
        link.noteRate(link.rateOf(tripleOf(m_velocities[link.a]), tripleOf(m_velocities[link.b])));
    }
    give(velocities);
}

void JointNet::store(State& state, float seconds) const {
    const auto toForce = static_cast<float>(m_substep.inverse);
    m_runtime->workers.forEach(m_batches.size(), pinBatchesPerChunk, [&](std::uint32_t i) {
        const PinBatch& batch = m_batches[i];
        for (unsigned lane = 0; lane < lanes && batch.joint[lane] != none; ++lane) {
            Joint& joint = state.joints.all[batch.joint[lane]];
            joint.force = Vec2{batch.total[0][lane], batch.total[1][lane]} * (1 / seconds);
            joint.torque = 0;
            joint.carried = {{batch.impulse[0][lane] * toForce, batch.impulse[1][lane] * toForce, 0}};
        }
    });
    for (std::size_t i = 0; i < m_links.size(); ++i)
        m_links[i].store(state, m_planned[i].joint, seconds);
}

} // namespace carom::detail
