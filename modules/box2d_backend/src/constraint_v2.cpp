// Joints on Box2D 2.4.
#include "constraint_v2.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <tuple>
#include <utility>

namespace carom::box2d {
namespace {

template <typename Joint>
void setDrive(Joint& joint, const JointSpec& spec) {
    joint.EnableLimit(spec.limits.has_value());
    if (spec.limits)
        joint.SetLimits(spec.limits->min, spec.limits->max);
    const JointMotor motor = spec.motor.value_or(JointMotor{});
    joint.EnableMotor(spec.motor.has_value());
    joint.SetMotorSpeed(motor.speed);
    if constexpr (std::same_as<Joint, b2PrismaticJoint>)
        joint.SetMaxMotorForce(motor.most);
    else
        joint.SetMaxMotorTorque(motor.most);
}

template <typename Joint>
void setStiffness(Joint& joint, const JointSpec& spec) {
    const Stiffness spring = spec.spring.value_or(Stiffness{});
    joint.SetStiffness(spring.stiffness);
    joint.SetDamping(spring.damping);
}

/// Box2D 2.4 has no spring on a hinge or slider, so a soft weld or a wheel joint acts beside them.
class ConstraintV2 final : public Constraint {
public:
    ConstraintV2(b2Body& a, b2Body& b) : m_a(a), m_b(b) {}
    ~ConstraintV2() override { destroy(); }

    void prepare(const JointSpec& spec, const JointMeasure& now, float seconds) override {
        // Box2D counts the turns of its bodies from where they were last placed.
        constexpr float turn = 2 * std::numbers::pi_v<float>;
        const float turns = std::round((m_b.GetAngle() - m_a.GetAngle() - spec.reference - now.angle) / turn);
        const float reference = spec.reference + turns * turn;
        if (reference != m_reference && spec.type != JointType::Distance && spec.type != JointType::Wheel &&
            spec.type != JointType::Drag)
            destroy();
        m_reference = reference;
        if (!spec.spring)
            destroy(m_spring);
        switch (spec.type) {
        case JointType::Hinge:
            setDrive(made<b2RevoluteJoint, b2RevoluteJointDef>(m_joint, spec), spec);
            if (spec.spring)
                setStiffness(made<b2WeldJoint, b2WeldJointDef>(m_spring, spec), spec);
            break;
        case JointType::Slider:
            setDrive(made<b2PrismaticJoint, b2PrismaticJointDef>(m_joint, spec), spec);
            if (spec.spring)
                setStiffness(made<b2WheelJoint, b2WheelJointDef>(m_spring, spec), spec);
            break;
        case JointType::Distance:
            prepareDistance(made<b2DistanceJoint, b2DistanceJointDef>(m_joint, spec), spec);
            winch(spec.motor.value_or(JointMotor{}), now, seconds);
            break;
        case JointType::Weld:
            setStiffness(made<b2WeldJoint, b2WeldJointDef>(m_joint, spec), spec);
            break;
        case JointType::Wheel:
            setDrive(made<b2WheelJoint, b2WheelJointDef>(m_joint, spec), spec);
            setStiffness(made<b2WheelJoint, b2WheelJointDef>(m_joint, spec), spec);
            break;
        case JointType::Drag:
            prepareDrag(made<b2MouseJoint, b2MouseJointDef>(m_joint, spec), spec);
            break;
        }
    }

    [[nodiscard]] Load load(const JointSpec& /*spec*/, const JointMeasure& now, float seconds) const override {
        Load total{now.direction * m_pull};
        for (const b2Joint* joint : {m_joint, m_spring}) {
            if (joint == nullptr)
                continue;
            total.force += Vec2{joint->GetReactionForce(1 / seconds)};
            total.torque += joint->GetReactionTorque(1 / seconds);
        }
        return total;
    }

private:
    /// Makes the joint if it is not there.
    template <typename Joint, typename Def>
    Joint& made(b2Joint*& joint, const JointSpec& spec) {
        if (joint != nullptr)
            return static_cast<Joint&>(*joint);
        Def def;
        def.bodyA = &m_a;
        def.bodyB = &m_b;
        def.collideConnected = true; // The contact filter decides.
        if constexpr (std::same_as<Def, b2MouseJointDef>) {
            def.target = m_b.GetWorldPoint(spec.anchorB);
        } else {
            def.localAnchorA = spec.anchorA;
            def.localAnchorB = spec.anchorB;
        }
        if constexpr (requires { def.localAxisA; })
            def.localAxisA = spec.axis;
        if constexpr (requires { def.referenceAngle; })
            def.referenceAngle = m_reference;
        joint = m_b.GetWorld()->CreateJoint(&def);
        return static_cast<Joint&>(*joint);
    }

    void destroy(b2Joint*& joint) {
        if (joint != nullptr)
            m_b.GetWorld()->DestroyJoint(std::exchange(joint, nullptr));
    }

    void destroy() {
        destroy(m_joint);
        destroy(m_spring);
    }

    void prepareDistance(b2DistanceJoint& joint, const JointSpec& spec) {
        const JointRange range =
            spec.limits.value_or(spec.motor || spec.spring ? JointRange{0, std::numeric_limits<float>::max()}
                                                           : JointRange{spec.length, spec.length});
        setStiffness(joint, spec);
        // Setting a length forgets the joint's impulse.
        if (const std::tuple lengths{spec.length, range, spec.spring.has_value()};
            std::exchange(m_lengths, lengths) != lengths) {
            joint.SetLength(spec.length);
            joint.SetMinLength(0);
            joint.SetMaxLength(range.max);
            joint.SetMinLength(range.min);
        }
    }

    /// Stands in for a distance joint's motor. It takes what else acts on the joint to be as in the last step, and
    /// pulls as hard as is needed to have the motor's speed after this one.
    void winch(const JointMotor& motor, const JointMeasure& now, float seconds) {
        const float lastGain = m_lastSeconds > 0 ? (now.rate - m_lastRate) / m_lastSeconds : 0;
        m_pull =
            std::clamp(m_pull + now.mass * ((motor.speed - now.rate) / seconds - lastGain), -motor.most, motor.most);
        m_lastRate = now.rate;
        m_lastSeconds = seconds;
        m_a.ApplyForce(now.direction * -m_pull, Vec2{m_a.GetPosition()} + now.armA, true);
        m_b.ApplyForce(now.direction * m_pull, Vec2{m_b.GetPosition()} + now.armB, true);
    }

    static void prepareDrag(b2MouseJoint& joint, const JointSpec& spec) {
        joint.SetTarget(spec.anchorA);
        joint.SetMaxForce(spec.motor->most);
        setStiffness(joint, spec);
    }

    b2Body& m_a;
    b2Body& m_b;
    b2Joint* m_joint = nullptr;
    b2Joint* m_spring = nullptr;
    float m_reference = 0;

    // Of a distance joint.
    std::optional<std::tuple<float, JointRange, bool>> m_lengths; // As last set, and whether it had a spring.
    float m_pull = 0;
    float m_lastRate = 0;
    float m_lastSeconds = 0;
};

} // namespace

std::unique_ptr<Constraint> makeConstraint(b2Body& a, b2Body& b) {
    return std::make_unique<ConstraintV2>(a, b);
}

} // namespace carom::box2d
