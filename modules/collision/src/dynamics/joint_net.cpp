#include "dynamics/joint_net.hpp"

#include "model/tolerances.hpp"

#include <bit>

namespace carom::detail {
namespace {

constexpr std::uint32_t pinColours = 32;
constexpr std::size_t pinsPerChunk = 1024;

Triple velocityOf(const JointNet::Node& node) {
    return {node.velocity.x, node.velocity.y, node.spin};
}

Triple mobilityOf(const JointNet::Node& node) {
    return {node.inverseMass.x, node.inverseMass.y, node.inverseInertia};
}

void addImpulse(JointNet::Node& node, const Triple& impulse) {
    const Triple change = impulse * mobilityOf(node);
    node.velocity += change.linear().rounded();
    node.spin += static_cast<float>(change.angle);
}

} // namespace

inline void JointNet::Pin::measure(const Node& nodeA, const Node& nodeB) {
    armA = turn(nodeA.rotation, startA);
    armB = turn(nodeB.rotation, startB);
    gap = startGap + (nodeB.offset - nodeA.offset) + ((armB - startB) - (armA - startA));
    const Vec2d sweptA = Vec2d::of(armA) * nodeA.inverseInertia;
    const Vec2d sweptB = Vec2d::of(armB) * nodeB.inverseInertia;
    const Vec2d linear = Vec2d::of(nodeA.inverseMass + nodeB.inverseMass);
    // Locked axes can leave a direction in which nothing moves. A trace of mobility keeps the inverse finite.
    const double trace = 1e-6 * (linear.x + linear.y + sweptA.dot(Vec2d::of(armA)) + sweptB.dot(Vec2d::of(armB)));
    const double xx = linear.x + sweptA.y * armA.y + sweptB.y * armB.y + trace;
    const double yy = linear.y + sweptA.x * armA.x + sweptB.x * armB.x + trace;
    const double xy = sweptA.x * armA.y + sweptB.x * armB.y;
    const double scale = trace > 0 ? 1 / (xx * yy - xy * xy) : 0;
    mass = {static_cast<float>(yy * scale), static_cast<float>(xy * scale), static_cast<float>(xx * scale)};
}

inline void JointNet::Pin::apply(Node& nodeA, Node& nodeB, Vec2 change) const {
    nodeA.velocity -= {change.x * nodeA.inverseMass.x, change.y * nodeA.inverseMass.y};
    nodeA.spin -= cross(armA, change) * nodeA.inverseInertia;
    nodeB.velocity += {change.x * nodeB.inverseMass.x, change.y * nodeB.inverseMass.y};
    nodeB.spin += cross(armB, change) * nodeB.inverseInertia;
}

inline Vec2 JointNet::Pin::impulseFor(const Node& nodeA, const Node& nodeB, Vec2 wanted) const {
    const Vec2 missing = wanted - (nodeB.velocity + perpendicular(armB) * nodeB.spin) +
                         (nodeA.velocity + perpendicular(armA) * nodeA.spin);
    return {mass[0] * missing.x + mass[1] * missing.y, mass[1] * missing.x + mass[2] * missing.y};
}

/// A spring pulls only as hard as its load justifies, and a little more, so that a wide gap throws nothing.
inline float JointNet::Softness::closingRate(float error, float load) const {
    const float most = tolerance::netClosingSpeed + 2 * (1 - share) * load;
    return std::clamp(-bias * error, -most, most);
}

void JointNet::arrange(const State& state, const JointPlan& plan, const JointPlan::Group& group) {
    nodes.resize(group.members.size());
    m_pins.clear();
    m_planned.clear();
    refill(m_scratch, nodes.size());
    m_colours.assign(pinColours + 1, {});
    const auto links = std::span{plan.links}.subspan(group.links.begin, group.links.size());
    // Colouring is run twice: first to count each colour's pins, and then to put them in their places.
    const auto colourOf = [&](const JointPlan::Link& link) {
        const auto colour = static_cast<std::uint32_t>(std::countr_one(m_scratch[link.a] | m_scratch[link.b]));
        for (const std::uint32_t node : {link.a, link.b})
            m_scratch[node] |= colour < pinColours ? 1U << colour : 0;
        return colour;
    };
    for (const JointPlan::Link& link : links) {
        if (state.joints.all[link.joint].isPlainHinge())
            ++m_colours[colourOf(link)].end;
        else
            m_planned.push_back(link);
    }
    std::uint32_t count = 0;
    for (Range& colour : m_colours)
        colour.begin = colour.end = std::exchange(count, count + colour.end);
    m_pins.resize(count);
    std::ranges::fill(m_scratch, 0);
    for (const JointPlan::Link& link : links) {
        if (state.joints.all[link.joint].isPlainHinge())
            m_pins[m_colours[colourOf(link)].end++] = {.a = link.a, .b = link.b, .joint = link.joint};
    }
    m_links.resize(m_planned.size());
    m_members.resize(m_links.empty() ? 0 : nodes.size());
}

template <typename Visit>
void JointNet::forEachPin(const Workers& workers, const Visit& visit) {
    for (const Range& colour : m_colours) {
        const std::size_t least = &colour == &m_colours.back() ? m_pins.size() + 1 : pinsPerChunk;
        workers.forEach(colour.size(), least, [&](std::uint32_t i) {
            Pin& pin = m_pins[colour.begin + i];
            visit(pin, nodes[pin.a], nodes[pin.b]);
        });
    }
}

void JointNet::load(const State& state, const Paths& paths, std::span<const std::uint32_t> bodies,
                    const Workers& workers, float substep) {
    m_substep = {substep, 1. / substep, 0};
    const float turn = std::min(tolerance::netFrequency * substep, tolerance::netTurn);
    const float hardness = turn * (turn + 2 * tolerance::netDamping);
    m_softness = {hardness / (1 + hardness), turn * turn / (hardness * substep)};
    workers.forEach(nodes.size(), pinsPerChunk, [&](std::uint32_t i) {
        const Body& body = jointedBody(state.bodies, bodies[i]);
        const Motion& motion = paths.motionOf(body);
        nodes[i] = {motion.velocity, motion.spin, body.inverseInertia,
                    body.alongFreeAxes({body.inverseMass, body.inverseMass})};
        if (!m_members.empty())
            m_members[i] = Member::of(body, motion);
    });
    workers.forEach(m_pins.size(), pinsPerChunk, [&](std::uint32_t i) {
        Pin& pin = m_pins[i];
        const Joint& joint = state.joints.all[pin.joint];
        const Body& a = jointedBody(state.bodies, joint.a);
        const Body& b = state.bodies[joint.b];
        pin.startA = armOf(a, joint.anchorA);
        pin.startB = armOf(b, joint.anchorB);
        pin.startGap = (b.center + pin.startB) - (a.center + pin.startA);
        pin.impulse = Vec2{joint.carried.forces[0], joint.carried.forces[1]} * substep;
        pin.total = {};
        pin.measure(nodes[pin.a], nodes[pin.b]);
    });
    for (std::size_t i = 0; i < m_links.size(); ++i)
        m_links[i].load(state, m_planned[i], m_members);
}

void JointNet::solveLink(Link& link, Softness softness) {
    Node& a = nodes[link.a];
    Node& b = nodes[link.b];
    const Triple error = link.error();
    const auto solveAxis = [&](double Triple::*axis, Link::Hold hold, const JointDrive& drive) {
        if (hold == Link::Hold::Free)
            return;
        Triple unit;
        unit.*axis = 1;
        const Triple onA = aboutPivot(link.inWorld(unit), link.armA);
        const Triple onB = aboutPivot(link.inWorld(unit), link.armB);
        const double mobility = (onA * onA).dot(mobilityOf(a)) + (onB * onB).dot(mobilityOf(b));
        if (mobility == 0)
            return;
        const double before = link.force.*axis * m_substep.seconds;
        const double free = onB.dot(velocityOf(b)) - onA.dot(velocityOf(a)) - mobility * before;
        const double closing =
            softness.closingRate(static_cast<float>(error.*axis), static_cast<float>(std::abs(before) * mobility));
        const double after = hold == Link::Hold::Rigid ? softness.share * (closing - free) / mobility
                                                       : drive.impulseAlone(free, mobility, closing, softness.share);
        link.force.*axis = after * m_substep.inverse;
        addImpulse(a, onA * (before - after));
        addImpulse(b, onB * (after - before));
    };
    solveAxis(&Triple::angle, link.turning, link.spin);
    solveAxis(&Triple::y, link.across, link.slide);
    solveAxis(&Triple::x, link.along, link.slide);
}

void JointNet::solve(const Workers& workers) {
    forEachPin(workers, [](const Pin& pin, Node& a, Node& b) { pin.apply(a, b, pin.impulse); });
    for (Link& link : m_links) {
        link.prepare(m_members[link.a], m_members[link.b], m_substep);
        link.drift = {};
        link.aim(m_substep);
        const Triple impulse = link.inWorld(link.force) * m_substep.seconds;
        addImpulse(nodes[link.a], aboutPivot(impulse * -1, link.armA));
        addImpulse(nodes[link.b], aboutPivot(impulse, link.armB));
    }
    forEachPin(workers, [softness = m_softness](Pin& pin, Node& a, Node& b) {
        const float load = 2 * manhattan(pin.impulse) / (std::min(pin.mass[0], pin.mass[2]) + 1e-30F);
        const Vec2 closing{softness.closingRate(pin.gap.x, load), softness.closingRate(pin.gap.y, load)};
        const Vec2 change = pin.impulseFor(a, b, closing) * softness.share - pin.impulse * (1 - softness.share);
        pin.impulse += change;
        pin.apply(a, b, change);
    });
    for (Link& link : m_links)
        solveLink(link, m_softness);
}

void JointNet::relax(const Workers& workers) {
    workers.forEach(nodes.size(), pinsPerChunk,
                    [&](std::uint32_t i) { nodes[i].rotation = rotationBy(nodes[i].turned).rounded(); });
    forEachPin(workers, [](Pin& pin, Node& a, Node& b) {
        pin.measure(a, b);
        const Vec2 change = pin.impulseFor(a, b, {});
        pin.impulse += change;
        pin.total += pin.impulse;
        pin.apply(a, b, change);
    });
    for (std::size_t i = 0; i < m_members.size(); ++i) {
        Member& member = m_members[i];
        member.shift(Triple{nodes[i].offset.x, nodes[i].offset.y, nodes[i].turned} - member.moved);
    }
    for (Link& link : m_links) {
        link.measure(m_members[link.a], m_members[link.b]);
        link.aim(m_substep);
        solveLink(link, {});
        link.total += link.inWorld(link.force) * m_substep.seconds;
        link.noteRate(link.rateOf(velocityOf(nodes[link.a]), velocityOf(nodes[link.b])));
    }
}

void JointNet::store(JointSet& joints, const Workers& workers, float seconds) const {
    workers.forEach(m_pins.size(), pinsPerChunk, [&](std::uint32_t i) {
        const Pin& pin = m_pins[i];
        Joint& joint = joints.all[pin.joint];
        const Vec2 force = pin.impulse * static_cast<float>(m_substep.inverse);
        joint.force = pin.total / seconds;
        joint.torque = 0;
        joint.carried = {{force.x, force.y, 0}};
    });
    for (std::size_t i = 0; i < m_links.size(); ++i)
        m_links[i].store(joints.all[m_planned[i].joint], seconds);
}

} // namespace carom::detail
