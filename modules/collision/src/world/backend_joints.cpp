#include "world/backend_joints.hpp"

#include "world/joint_edits.hpp"

namespace carom::detail {
namespace {

BackendJoint backendJointOf(const State& state, std::uint32_t index) {
    const Joint& joint = state.joints.all[index];
    return {.joint = state.joints.idOf(index),
            .a = joint.a != none ? state.idOf(joint.a) : BodyId{},
            .b = state.idOf(joint.b),
            .def = jointDefOf(state, index),
            .localAnchorA = joint.anchorA,
            .localAnchorB = joint.anchorB,
            .localAxis = joint.axis,
            .referenceAngle = radians(joint.reference)};
}

} // namespace

void requireJoints(const Backend& backend) {
    if (!backend.limits().joints)
        throw Error("the backend " + inQuotes(backend.name()) + " does not simulate joints");
}

void BackendJoints::gather(State& state) {
    m_removed.clear();
    m_definitions.clear();
    m_defined.resize(state.joints.all.size());
    const auto isReplaced = [&](std::uint32_t body) { return body != none && state.bodies[body].redefined; };
    for (std::uint32_t index = 0; index < m_defined.size(); ++index) {
        Joint& joint = state.joints.all[index];
        const JointId id = isInUse(state.bodies, joint) ? state.joints.idOf(index) : JointId{};
        const bool isNew =
            id != m_defined[index] || joint.change == JointChange::Frames || isReplaced(joint.a) || isReplaced(joint.b);
        if (isNew && m_defined[index])
            m_removed.push_back(m_defined[index]);
        if (id && (isNew || joint.change == JointChange::Options))
            m_definitions.push_back(backendJointOf(state, index));
        m_defined[index] = id;
        joint.change = JointChange::None;
    }
}

void BackendJoints::checkLoads(const State& state, std::span<const JointLoad> loads) {
    constexpr float most = std::numeric_limits<float>::max();
    for (const JointLoad& load : loads) {
        indexOf(state, load.joint);
        checkVector("a joint's force", load.force, most);
        checkRange("a joint's torque", load.torque, -most, most);
    }
}

void BackendJoints::adoptLoads(State& state, std::span<const JointLoad> loads) {
    for (const JointLoad& load : loads) {
        Joint& joint = state.joints.all[load.joint.index];
        joint.force = load.force;
        joint.torque = load.torque;
        joint.carried = {};
    }
}

} // namespace carom::detail
