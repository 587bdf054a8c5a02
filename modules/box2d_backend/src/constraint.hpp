/// One joint as Box2D needs it, in metres and radians. Each major version of Box2D has one file behind this.
#pragma once

#include <carom/collision/joint.hpp>

namespace carom::box2d {

struct JointRange {
    float min = 0;
    float max = 0;

    bool operator==(const JointRange&) const = default;
};

struct JointMotor {
    float speed = 0;
    float most = 0; ///< Its largest force or torque.
};

/// Its force is -stiffness * travel - damping * rate, and likewise its torque.
struct Stiffness {
    float stiffness = 0; ///< Above 0.
    float damping = 0;
};

/// How a joint's two bodies lie and move, seen from its anchors.
struct JointMeasure {
    Vec2 armA; ///< From the centre of mass to where the joint acts, in the world's directions.
    Vec2 armB;
    Vec2 direction; ///< Of a slider's or wheel's axis, and otherwise from anchor to anchor.
    float travel = 0;
    float rate = 0;
    float angle = 0; ///< It counts whole turns.
    float spin = 0;
    float mass = 0;    ///< That a force along `direction` meets in the two free bodies; 0 if nothing can move.
    float inertia = 0; ///< That a torque meets in them, likewise.
};

struct JointSpec {
    JointType type = JointType::Hinge;
    Vec2 anchorA{}; ///< In the body's frame, from its centre of mass. For a drag joint, the target.
    Vec2 anchorB{};
    Vec2 axis{1, 0};
    float reference = 0; ///< Within half a turn of 0.
    float length = 0;
    /// A distance joint with none of these three is a rod. A drag joint has a spring, and its motor limits its force.
    std::optional<JointRange> limits{};
    std::optional<JointMotor> motor{};
    std::optional<Stiffness> spring{};
    std::optional<float> breakForce{};
    std::optional<float> breakTorque{};
};

/// What a joint does to its second body, at the anchor.
struct Load {
    Vec2 force;
    float torque = 0;
};

/// Box2D's joint, or joints, between two bodies. It must not outlive either.
class Constraint {
public:
    Constraint() = default;
    Constraint(const Constraint&) = delete;
    Constraint& operator=(const Constraint&) = delete;
    virtual ~Constraint() = default;

    /// Before each step. The type, the anchors, the axis and the reference are the same each time, but a target moves.
    virtual void prepare(const JointSpec& spec, const JointMeasure& now, float seconds) = 0;
    /// After it.
    [[nodiscard]] virtual Load load(const JointSpec& spec, const JointMeasure& now, float seconds) const = 0;
};

} // namespace carom::box2d
