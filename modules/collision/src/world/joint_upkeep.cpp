#include "world/joint_upkeep.hpp"

#include "world/joint_edits.hpp"

namespace carom::detail {
namespace {

/// Moves a body as if it had been fixed to the one that was teleported.
void bringAlong(Core& core, std::uint32_t index, const Teleport& teleport) {
    const Body& leader = core.state.bodies[teleport.body.index];
    const double turned = leader.angle - teleport.angle;
    noteTeleport(core.state, index);
    Body& body = change(core, index);
    const Vec2 offset = body.center - teleport.origin;
    const Point origin = leader.origin();
    body.center =
        Point{body.center.x + (origin.x - teleport.origin.x), body.center.y + (origin.y - teleport.origin.y)} +
        (turn(rotationOf(turned), offset) - offset);
    body.angle += turned;
    body.rotation = rotationOf(body.angle);
    body.mark(Change::Replaced);
}

/// An angle of 370° looks like one of 10°, so a teleport must not wind a joint up by whole turns.
void unwindJoints(State& state, const Teleport& teleport) {
    const auto turnOf = [&](std::uint32_t body) {
        const std::uint32_t place = state.joints.teleportOf(body);
        return place != none ? state.bodies[body].angle - state.joints.teleports[place].angle : 0;
    };
    state.joints.forEachOf(teleport.body.index, [&](std::uint32_t index) {
        Joint& joint = state.joints.all[index];
        if (joint.b != teleport.body.index && state.joints.teleportOf(joint.b) != none)
            return; // The teleport of `b` sees to it.
        const double turned = turnOf(joint.b) - turnOf(joint.a);
        if (const double whole = turned - radians(turned).wrapped().asPreciseRadians(); whole != 0) {
            joint.reference += whole;
            joint.change = JointChange::Frames;
        }
    });
}

void wakeJointed(Core& core) {
    State& state = core.state;
    for (std::size_t slot = 0; slot < state.active.size() && state.hasSleepers(); ++slot) {
        const std::uint32_t index = state.active[slot];
        const Body& body = state.bodies[index];
        if (!body.isChanged() && (body.isDynamic() || (body.velocity == Vec2{} && body.spin == 0)))
            continue;
        state.joints.forEachOf(index, [&](std::uint32_t joint) {
            if (const std::uint32_t other = state.joints.all[joint].other(index);
                other != none && state.bodies[other].isAsleep())
                core.activate(other);
        });
    }
}

/// Both bodies now face the other way, so what was clockwise between them is anticlockwise.
void reverseAngles(Joint& joint) {
    joint.reference = -joint.reference;
    if (joint.type == JointType::Hinge)
        joint.limits = {-joint.limits.max, -joint.limits.min};
    if (joint.type == JointType::Hinge || joint.type == JointType::Wheel)
        joint.motorSpeed = -joint.motorSpeed;
}

} // namespace

void noteTeleport(State& state, std::uint32_t body) {
    if (state.joints.holds(body))
        state.joints.noteTeleport({state.idOf(body), state.bodies[body].origin(), state.bodies[body].angle});
}

void remapJoints(Core& core, std::uint32_t body, const Transform& change) {
    JointSet& joints = core.state.joints;
    const bool mirrors = cross(change.xAxis, change.yAxis) < 0;
    joints.forEachOf(body, [&](std::uint32_t index) {
        Joint& joint = joints.all[index];
        Vec2& anchor = joint.a == body ? joint.anchorA : joint.anchorB;
        anchor = change.apply(anchor);
        if (joint.a == body)
            joint.axis = unitOr(change.applyToVector(joint.axis), joint.axis);
        std::array<bool, 2>& mirrored = joints.details[index].mirrored;
        mirrored[joint.a == body ? 0 : 1] ^= mirrors;
        if (mirrored[0] && mirrored[1]) {
            reverseAngles(joint);
            mirrored = {};
        }
        joint.carried = {};
        joint.change = JointChange::Frames;
        changeJoint(core, index);
    });
}

bool JointUpkeep::gatherFollowers(const State& state, std::uint32_t first) {
    bool isFree = true;
    std::size_t next = m_followers.size();
    const auto reach = [&](std::uint32_t body) {
        if (body != none && m_marks[body] != Mark::None)
            return;
        if (body == none || !state.bodies[body].isDynamic()) {
            isFree = false;
            return;
        }
        m_marks[body] = Mark::Reached;
        m_followers.push_back(body);
    };
    for (reach(first); next < m_followers.size(); ++next) {
        const std::uint32_t body = m_followers[next];
        state.joints.forEachOf(body, [&](std::uint32_t joint) {
            if (state.joints.all[joint].type != JointType::Drag)
                reach(state.joints.all[joint].other(body));
        });
    }
    return isFree;
}

void JointUpkeep::followTeleports(Core& core) {
    State& state = core.state;
    std::vector<Teleport>& teleports = state.joints.teleports;
    m_marks.resize(state.bodies.size());
    m_followers.clear();
    const std::size_t given = teleports.size();
    for (const Teleport& teleport : teleports)
        m_marks[teleport.body.index] = state.contains(teleport.body) ? Mark::Teleported : m_marks[teleport.body.index];
    for (std::size_t i = 0; i < given; ++i) {
        const Teleport teleport = teleports[i];
        if (!state.contains(teleport.body))
            continue;
        state.joints.forEachOf(teleport.body.index, [&](std::uint32_t joint) {
            const std::size_t first = m_followers.size();
            if (!gatherFollowers(state, state.joints.all[joint].other(teleport.body.index)))
                return;
            for (const std::uint32_t body : std::span{m_followers}.subspan(first))
                bringAlong(core, body, teleport);
        });
    }
    for (const Teleport& teleport : teleports) {
        m_marks[teleport.body.index] = Mark::None;
        if (state.contains(teleport.body))
            unwindJoints(state, teleport);
    }
    for (const std::uint32_t body : m_followers)
        m_marks[body] = Mark::None;
    state.joints.forgetTeleports();
}

void JointUpkeep::beforeStep(Core& core) {
    if (!core.state.joints.teleports.empty())
        followTeleports(core);
    if (!core.state.joints.empty())
        wakeJointed(core);
}

void JointUpkeep::breakOverloaded(Core& core) {
    JointSet& joints = core.state.joints;
    if (!joints.mayBreak)
        return;
    m_breaks.reserve(joints.all.capacity());
    m_names.reserve(joints.all.capacity());
    for (std::uint32_t index = 0; index < joints.all.size(); ++index) {
        const Joint& joint = joints.all[index];
        const double squaredForce = double{joint.force.x} * joint.force.x + double{joint.force.y} * joint.force.y;
        if (squaredForce <= double{joint.breakForce} * joint.breakForce && std::abs(joint.torque) <= joint.breakTorque)
            continue;
        const auto& name = m_names.emplace_back(joints.details[index].name);
        m_breaks.push_back({jointStateOf(core.state, index), name ? std::string_view{*name} : std::string_view{},
                            joints.details[index].userData});
        removeJoint(core, index);
    }
}

void JointUpkeep::clearBreaks() {
    m_breaks.clear();
    m_names.clear();
}

} // namespace carom::detail
