/// World's calls that make, read and change joints.
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

/// Changes one option. Setting it to what it already is wakes nothing.
template <typename T>
void setJointOption(Core& core, JointId id, std::optional<T> JointDef::*option, const std::optional<T>& value) {
    const std::uint32_t index = indexOf(core.state, id);
    Joint& joint = core.state.joints.all[index];
    JointDef def = optionsOf(joint);
    def.*option = value;
    try {
        checkJointDef(def);
    } catch (const Error& error) {
        throw Error(jointLabelOf(core.state, index) + ": " + error.what());
    }
    const JointDef before = optionsOf(joint);
    const bool wasPlain = joint.isPlainHinge();
    setOptions(joint, def);
    core.state.joints.layout += joint.isPlainHinge() != wasPlain ? 1U : 0U;
    if (optionsOf(joint) != before)
        changeJoint(core, index);
}

} // namespace

std::span<const JointBreak> World::jointBreaks() const {
    return m_data->jointUpkeep.breaks();
}

JointId World::join(BodyId a, BodyId b, const JointDef& def) {
    if (const Backend* other = m_data->link.backend())
        onNewJoint(def, [&] { requireJoints(*other); });
    checkNewJoint(m_data->state, a, b, def);
    // A teleport that came before the joint is no business of it.
    const JointSet& set = m_data->state.joints;
    if ((a && set.teleportOf(a.index) != none) || set.teleportOf(b.index) != none)
        m_data->jointUpkeep.followTeleports(*m_data);
    return createJoint(*m_data, a, b, def);
}

void World::destroyJoint(JointId joint) {
    removeJoint(*m_data, indexOf(m_data->state, joint));
}

bool World::containsJoint(JointId joint) const {
    return m_data->state.joints.contains(joint);
}

std::size_t World::jointCount() const {
    return m_data->state.joints.size();
}

std::vector<JointId> World::joints() const {
    const JointSet& set = m_data->state.joints;
    std::vector<JointId> ids;
    ids.reserve(set.size());
    for (std::uint32_t index = 0; index < set.all.size(); ++index) {
        if (set.all[index].exists())
            ids.push_back(set.idOf(index));
    }
    return ids;
}

std::vector<JointId> World::jointsOf(BodyId body) const {
    const JointSet& set = m_data->state.joints;
    std::vector<JointId> ids;
    set.forEachOf(indexOf(m_data->state, body), [&](std::uint32_t joint) { ids.push_back(set.idOf(joint)); });
    std::ranges::reverse(ids);
    return ids;
}

JointState World::jointState(JointId joint) const {
    return jointStateOf(m_data->state, indexOf(m_data->state, joint));
}

JointDef World::describeJoint(JointId joint) const {
    JointDef def = jointDefOf(m_data->state, indexOf(m_data->state, joint));
    if (const auto& given = m_data->state.joints.details[joint.index].name)
        def.name = *given;
    return def;
}

void World::setAngleLimits(JointId joint, const std::optional<AngleLimits>& range) {
    setJointOption(*m_data, joint, &JointDef::angleLimits, range);
}

void World::setLengthLimits(JointId joint, const std::optional<LengthLimits>& range) {
    setJointOption(*m_data, joint, &JointDef::lengthLimits, range);
}

void World::setAngularMotor(JointId joint, const std::optional<AngularMotor>& motor) {
    setJointOption(*m_data, joint, &JointDef::angularMotor, motor);
}

void World::setLinearMotor(JointId joint, const std::optional<LinearMotor>& motor) {
    setJointOption(*m_data, joint, &JointDef::linearMotor, motor);
}

void World::setSpring(JointId joint, const std::optional<JointSpring>& spring) {
    setJointOption(*m_data, joint, &JointDef::spring, spring);
}

void World::setLength(JointId joint, float length) {
    setJointOption(*m_data, joint, &JointDef::length, {length});
}

void World::setTarget(JointId joint, Vec2 target) {
    setJointOption(*m_data, joint, &JointDef::target, {target});
}

void World::setMaxForce(JointId joint, std::optional<float> force) {
    setJointOption(*m_data, joint, &JointDef::maxForce, force);
}

void World::setBreakForce(JointId joint, std::optional<float> force) {
    setJointOption(*m_data, joint, &JointDef::breakForce, force);
}

void World::setBreakTorque(JointId joint, std::optional<float> torque) {
    setJointOption(*m_data, joint, &JointDef::breakTorque, torque);
}

} // namespace carom
