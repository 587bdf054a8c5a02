/// Joining objects, and the handle to a joint.
#include <carom/collision_plugin/collision_module.hpp>

namespace carom {

Joint CollisionModule::join(Object a, Object b, const JointDef& def) {
    const auto bodyOf = [&](Object object) {
        const Collider* collider = object.find<Collider>();
        if (collider != nullptr && colliderOf(collider->body()) == collider)
            return collider->body();
        throw Error((def.name.empty() ? "a new joint" : "joint \"" + def.name + "\"") +
                    (object ? ": object \"" + object.name() + "\" has no Collider in this engine"
                            : ": one of its objects does not exist"));
    };
    return {*this, m_world.join(a == Object{} ? BodyId{} : bodyOf(a), bodyOf(b), def)};
}

std::vector<Joint> Collider::joints() const {
    std::vector<Joint> found;
    if (m_state.body)
        for (const JointId joint : world().jointsOf(m_state.body))
            found.emplace_back(m_module, joint);
    return found;
}

bool Joint::alive() const {
    return m_module != nullptr && m_module->world().containsJoint(m_id);
}

void Joint::destroy() const {
    if (alive())
        m_module->world().destroyJoint(m_id);
}

std::string Joint::name() const {
    return alive() ? m_module->world().describeJoint(m_id).name : std::string{};
}

JointState Joint::state() const {
    return alive() ? m_module->world().jointState(m_id) : JointState{};
}

Joint Joint::onBreak(BreakHandler handler) const {
    if (!alive())
        return *this;
    if (!handler)
        throw Error("joint \"" + name() + "\": the handler is empty");
    m_module->m_breakHandlers.emplace(m_id, std::make_shared<BreakHandler>(std::move(handler)));
    return *this;
}

template <typename Setter, typename Value>
Joint Joint::set(Setter setter, const Value& value) const {
    if (alive())
        (m_module->world().*setter)(m_id, value);
    return *this;
}

Joint Joint::setAngleLimits(const std::optional<AngleLimits>& range) const {
    return set(&World::setAngleLimits, range);
}

Joint Joint::setLengthLimits(const std::optional<LengthLimits>& range) const {
    return set(&World::setLengthLimits, range);
}

Joint Joint::setAngularMotor(const std::optional<AngularMotor>& motor) const {
    return set(&World::setAngularMotor, motor);
}

Joint Joint::setLinearMotor(const std::optional<LinearMotor>& motor) const {
    return set(&World::setLinearMotor, motor);
}

Joint Joint::setSpring(const std::optional<JointSpring>& spring) const {
    return set(&World::setSpring, spring);
}

Joint Joint::setLength(float length) const {
    return set(&World::setLength, length);
}

Joint Joint::setTarget(Vec2 target) const {
    return set(&World::setTarget, target);
}

Joint Joint::setMaxForce(std::optional<float> force) const {
    return set(&World::setMaxForce, force);
}

Joint Joint::setBreakForce(std::optional<float> force) const {
    return set(&World::setBreakForce, force);
}

Joint Joint::setBreakTorque(std::optional<float> torque) const {
    return set(&World::setBreakTorque, torque);
}

} // namespace carom
