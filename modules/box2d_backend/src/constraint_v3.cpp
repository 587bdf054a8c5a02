// Joints on Box2D 3.1 and later. After 3.1 a joint has a frame on each body, and a motor joint does the dragging.
#include "constraint_v3.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <span>
#include <tuple>
#include <utility>

namespace carom::box2d {
namespace {

constexpr float halfTurn = std::numbers::pi_v<float>;
constexpr float widestLimit = 0.98F * halfTurn; // Box2D allows no more.

/// Box2D takes a spring's frequency for the mass that it meets in the two free bodies.
JointSpring tuningOf(const std::optional<Stiffness>& spring, float mass) {
    if (!spring || mass == 0)
        return {};
    const double rate = std::sqrt(double{spring->stiffness} / mass);
    return {static_cast<float>(rate / (2 * std::numbers::pi)), static_cast<float>(spring->damping / (2 * rate * mass))};
}

/// Box2D knows a joint's angle only within half a turn of its zero. So beyond a quarter turn the zero follows the
/// joint, in strides of an eighth.
float shiftOfZero(float angle) {
    constexpr float stride = halfTurn / 4;
    return stride * std::round((angle - std::clamp(angle, -2 * stride, 2 * stride)) / stride);
}

JointSpec withZeroAt(JointSpec spec, float shift) {
    spec.reference = std::remainder(spec.reference + shift, 2 * halfTurn);
    if (spec.limits)
        spec.limits = {std::clamp(spec.limits->min - shift, -widestLimit, widestLimit),
                       std::clamp(spec.limits->max - shift, -widestLimit, widestLimit)};
    return spec;
}

/// Box2D has the same setters under another name for each type of joint.
struct DriveSetters {
    void (*enableSpring)(b2JointId, bool);
    void (*setHertz)(b2JointId, float);
    void (*setDamping)(b2JointId, float);
    void (*enableLimit)(b2JointId, bool);
    void (*setLimits)(b2JointId, float, float);
    void (*enableMotor)(b2JointId, bool);
    void (*setSpeed)(b2JointId, float);
    void (*setMost)(b2JointId, float);
};

const DriveSetters hingeSetters{
    b2RevoluteJoint_EnableSpring,  b2RevoluteJoint_SetSpringHertz,   b2RevoluteJoint_SetSpringDampingRatio,
    b2RevoluteJoint_EnableLimit,   b2RevoluteJoint_SetLimits,        b2RevoluteJoint_EnableMotor,
    b2RevoluteJoint_SetMotorSpeed, b2RevoluteJoint_SetMaxMotorTorque};
const DriveSetters sliderSetters{
    b2PrismaticJoint_EnableSpring,  b2PrismaticJoint_SetSpringHertz,  b2PrismaticJoint_SetSpringDampingRatio,
    b2PrismaticJoint_EnableLimit,   b2PrismaticJoint_SetLimits,       b2PrismaticJoint_EnableMotor,
    b2PrismaticJoint_SetMotorSpeed, b2PrismaticJoint_SetMaxMotorForce};
const DriveSetters distanceSetters{b2DistanceJoint_EnableSpring,          b2DistanceJoint_SetSpringHertz,
                                   b2DistanceJoint_SetSpringDampingRatio, b2DistanceJoint_EnableLimit,
                                   b2DistanceJoint_SetLengthRange,        b2DistanceJoint_EnableMotor,
                                   b2DistanceJoint_SetMotorSpeed,         b2DistanceJoint_SetMaxMotorForce};
const DriveSetters wheelSetters{
    b2WheelJoint_EnableSpring,  b2WheelJoint_SetSpringHertz,   b2WheelJoint_SetSpringDampingRatio,
    b2WheelJoint_EnableLimit,   b2WheelJoint_SetLimits,        b2WheelJoint_EnableMotor,
    b2WheelJoint_SetMotorSpeed, b2WheelJoint_SetMaxMotorTorque};

#if BOX2D_MINOR > 1
b2Transform frameB(const JointSpec& spec) {
    return {spec.anchorB, b2MulRot({spec.axis.x, spec.axis.y}, rotationOf(-spec.reference))};
}
#endif

class ConstraintV3 final : public Constraint {
public:
    ConstraintV3(b2WorldId world, b2BodyId a, b2BodyId b) : m_world(world), m_a(a), m_b(b) {}

    ~ConstraintV3() override {
        if (B2_IS_NON_NULL(m_joint))
            b2DestroyJoint(m_joint);
    }

    void prepare(const JointSpec& spec, const JointMeasure& now, float seconds) override {
        if (B2_IS_NULL(m_joint))
            m_joint = create(spec);
        watchForJerks(spec);
        m_windUp = 0;
        switch (spec.type) {
        case JointType::Hinge:
            return prepareHinge(windUp(spec, now, seconds), now);
        case JointType::Slider:
            return setDrive(sliderSetters, spec, now.mass);
        case JointType::Distance:
            return prepareDistance(spec, now);
        case JointType::Weld:
            return prepareWeld(spec.spring ? windUp(spec, now, seconds) : spec, now);
        case JointType::Wheel:
            return setDrive(wheelSetters, spec, now.mass);
        case JointType::Drag:
            return prepareDrag(spec);
        }
    }

    [[nodiscard]] Load load(const JointSpec& spec, const JointMeasure& now, float /*seconds*/) const override {
        Load load{b2Joint_GetConstraintForce(m_joint), b2Joint_GetConstraintTorque(m_joint)};
        // Box2D leaves these two springs out.
        if (spec.spring && spec.type == JointType::Hinge)
            load.torque -= spec.spring->stiffness * now.angle + spec.spring->damping * now.spin;
        if (spec.type == JointType::Weld)
            load.torque += m_windUp;
        if (spec.spring && spec.type == JointType::Slider)
            load.force -= now.direction * (spec.spring->stiffness * now.travel + spec.spring->damping * now.rate);
        return m_jerked ? pastBreaking(load, spec, now) : load;
    }

    void noteJerk() { m_jerked = true; }

private:
    /// Box2D does not say how hard a jerk was, only that it was enough.
    static Load pastBreaking(Load load, const JointSpec& spec, const JointMeasure& now) {
        constexpr float margin = 1.001F;
        const Vec2 way = load.force == Vec2{} ? now.direction : normalized(load.force);
        if (spec.breakForce)
            load.force = way * std::max(length(load.force), margin * *spec.breakForce);
        else if (spec.breakTorque)
            load.torque = std::copysign(std::max(std::abs(load.torque), margin * *spec.breakTorque), load.torque);
        return load;
    }

    [[nodiscard]] b2JointId create(const JointSpec& spec) {
        switch (spec.type) {
        case JointType::Hinge:
            return create(b2CreateRevoluteJoint, b2DefaultRevoluteJointDef(), spec);
        case JointType::Slider:
            return create(b2CreatePrismaticJoint, b2DefaultPrismaticJointDef(), spec);
        case JointType::Distance:
            return create(b2CreateDistanceJoint, b2DefaultDistanceJointDef(), spec);
        case JointType::Weld:
            return create(b2CreateWeldJoint, b2DefaultWeldJointDef(), spec);
        case JointType::Wheel:
            return create(b2CreateWheelJoint, b2DefaultWheelJointDef(), spec);
        case JointType::Drag:
            break;
        }
#if BOX2D_MINOR == 1
        return create(b2CreateMouseJoint, b2DefaultMouseJointDef(), spec);
#else
        return create(b2CreateMotorJoint, b2DefaultMotorJointDef(), spec);
#endif
    }

    /// Joined bodies collide as far as Box2D knows: the contact filter decides.
    template <typename Def>
    [[nodiscard]] b2JointId create(b2JointId (*make)(b2WorldId, const Def*), Def def, const JointSpec& spec) {
#if BOX2D_MINOR == 1
        def.bodyIdA = m_a;
        def.bodyIdB = m_b;
        def.collideConnected = true;
        if constexpr (requires { def.target; }) {
            def.target = b2Body_GetWorldPoint(m_b, spec.anchorB);
        } else {
            def.localAnchorA = spec.anchorA;
            def.localAnchorB = spec.anchorB;
        }
        if constexpr (requires { def.localAxisA; })
            def.localAxisA = spec.axis;
        if constexpr (requires { def.referenceAngle; })
            def.referenceAngle = spec.reference;
#else
        def.base.userData = this;
        def.base.bodyIdA = m_a;
        def.base.bodyIdB = m_b;
        def.base.collideConnected = true;
        def.base.localFrameA = {spec.anchorA, {spec.axis.x, spec.axis.y}};
        def.base.localFrameB = frameB(spec);
#endif
        return make(m_world, &def);
    }

    /// Box2D gives the load of the last substep only. One substep that carries a whole step's worth breaks a joint too.
    void watchForJerks([[maybe_unused]] const JointSpec& spec) {
        m_jerked = false;
#if BOX2D_MINOR > 1
        const auto threshold = [](std::optional<float> limit) {
            constexpr float never = std::numeric_limits<float>::max();
            return limit ? std::clamp(subSteps * *limit, std::numeric_limits<float>::min(), never) : never;
        };
        b2Joint_SetForceThreshold(m_joint, threshold(spec.breakForce));
        b2Joint_SetTorqueThreshold(m_joint, threshold(spec.breakTorque));
#endif
    }

    /// Moves the joint's zero near to its angle. Box2D's spring pulls towards that zero, so the rest of its torque is
    /// applied from outside.
    [[nodiscard]] JointSpec windUp(const JointSpec& spec, const JointMeasure& now, float seconds) {
        const float shift = shiftOfZero(now.angle);
        if (spec.spring) {
            // A stiffer spring than this would have unwound within the step.
            const double stiffness =
                std::min<double>(spec.spring->stiffness, now.inertia / (double{seconds} * seconds));
            m_windUp = static_cast<float>(-stiffness * shift);
            b2Body_ApplyTorque(m_a, -m_windUp, true);
            b2Body_ApplyTorque(m_b, m_windUp, true);
        }
        return withZeroAt(spec, shift);
    }

    void setReference(const JointSpec& spec) const {
#if BOX2D_MINOR == 1
        b2Joint_SetReferenceAngle(m_joint, spec.reference);
        // In this version a hinge's spring does not count from the reference.
        if (spec.type == JointType::Hinge)
            b2RevoluteJoint_SetTargetAngle(m_joint, spec.reference);
#else
        b2Joint_SetLocalFrameB(m_joint, frameB(spec));
#endif
    }

    void setDrive(const DriveSetters& setters, const JointSpec& spec, float mass) {
        const JointSpring spring = tuningOf(spec.spring, mass);
        // A distance joint is a rod unless its spring is on, even if that is slack.
        const bool isFreed = spec.type == JointType::Distance && (spec.limits || spec.motor);
        setters.enableSpring(m_joint, spec.spring || isFreed);
        setters.setHertz(m_joint, spring.hertz);
        setters.setDamping(m_joint, spring.damping);
        setters.enableLimit(m_joint, spec.limits.has_value());
        if (spec.limits && std::exchange(m_limits, spec.limits) != spec.limits)
            setters.setLimits(m_joint, spec.limits->min, spec.limits->max);
        const JointMotor motor = spec.motor.value_or(JointMotor{});
        setters.enableMotor(m_joint, spec.motor.has_value());
        setters.setSpeed(m_joint, motor.speed);
        setters.setMost(m_joint, motor.most);
    }

    void prepareHinge(const JointSpec& spec, const JointMeasure& now) {
        setReference(spec);
        setDrive(hingeSetters, spec, now.inertia);
    }

    void prepareWeld(const JointSpec& spec, const JointMeasure& now) const {
        const JointSpring spring = tuningOf(spec.spring, now.inertia);
        setReference(spec);
        b2WeldJoint_SetAngularHertz(m_joint, spring.hertz);
        b2WeldJoint_SetAngularDampingRatio(m_joint, spring.damping);
    }

    void prepareDistance(const JointSpec& spec, const JointMeasure& now) {
        // Setting a length forgets the joint's impulses, which Box2D would otherwise go on applying.
        if (const std::tuple form{spec.length, spec.limits.has_value(), spec.motor.has_value(),
                                  spec.spring.has_value()};
            std::exchange(m_distanceForm, form) != form)
            b2DistanceJoint_SetLength(m_joint, spec.length);
        setDrive(distanceSetters, spec, now.mass);
    }

    void prepareDrag(const JointSpec& spec) const {
        const JointSpring spring = tuningOf(spec.spring, b2Body_GetMass(m_b));
#if BOX2D_MINOR == 1
        b2MouseJoint_SetTarget(m_joint, spec.anchorA);
        b2MouseJoint_SetSpringHertz(m_joint, spring.hertz);
        b2MouseJoint_SetSpringDampingRatio(m_joint, spring.damping);
        b2MouseJoint_SetMaxForce(m_joint, spec.motor->most);
#else
        b2Joint_SetLocalFrameA(m_joint, {spec.anchorA, b2Rot_identity});
        b2MotorJoint_SetLinearHertz(m_joint, spring.hertz);
        b2MotorJoint_SetLinearDampingRatio(m_joint, spring.damping);
        b2MotorJoint_SetMaxSpringForce(m_joint, spec.motor->most);
#endif
    }

    b2WorldId m_world;
    b2BodyId m_a;
    b2BodyId m_b;
    b2JointId m_joint{};
    bool m_jerked = false;
    float m_windUp = 0; // The torque that windUp() applied in this step.
    // As last set.
    std::optional<JointRange> m_limits;
    std::optional<std::tuple<float, bool, bool, bool>> m_distanceForm;
};

} // namespace

std::unique_ptr<Constraint> makeConstraint(b2WorldId world, b2BodyId a, b2BodyId b) {
    return std::make_unique<ConstraintV3>(world, a, b);
}

void noteJerks([[maybe_unused]] b2WorldId world) {
#if BOX2D_MINOR > 1
    const b2JointEvents events = b2World_GetJointEvents(world);
    for (const b2JointEvent& event : std::span{events.jointEvents, static_cast<std::size_t>(events.count)})
        static_cast<ConstraintV3*>(event.userData)->noteJerk();
#endif
}

} // namespace carom::box2d
