/// The plain data from which joints are made. Points and directions are in the world, with the bodies where they are
/// when the joint is made. A force is in mass times px/s², and a torque in mass times px²/s² per radian.
#pragma once

#include <carom/core/handle.hpp>
#include <carom/core/vec2.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace carom {

/// Names a joint of a World. It is safe to keep after the joint is gone: see World::containsJoint.
using JointId = Handle<struct JointTag>;

/// How a joint lets its body `b` move against its body `a`. Each kind lists the options that it takes.
enum class JointType : std::uint8_t {
    Hinge,  ///< It turns about the anchor. Takes `angleLimits`, `angularMotor` and `spring`.
    Slider, ///< It slides along the axis and does not turn. Takes `lengthLimits`, `linearMotor` and `spring`.
    /// Its anchor stays at a distance from that of `a`, as on a rod. Any of `lengthLimits`, `linearMotor` and `spring`
    /// frees the distance, so limits of {0, L} make a rope.
    Distance,
    Weld,  ///< It does not move. With a `spring` it bends about the anchor.
    Wheel, ///< It turns, and slides along the axis. Takes `angularMotor`, and `lengthLimits` and `spring` for the axis.
    Drag   ///< A spring pulls its anchor towards `target`. Takes `spring` and `maxForce`. It has no body `a`.
};

/// "hinge", "slider", "distance", "weld", "wheel" or "drag".
[[nodiscard]] std::string_view jointTypeName(JointType type);
/// The reverse of jointTypeName(). Throws Error, listing the names, for any other.
[[nodiscard]] JointType jointTypeNamed(std::string_view name);

/// The range of a hinge's angle. It may span several turns. A limit stops a body with no rebound.
struct AngleLimits {
    Angle min{}; ///< The furthest anticlockwise.
    Angle max{}; ///< The furthest clockwise.

    /// Compares every field.
    bool operator==(const AngleLimits&) const = default;
};

/// In px: the range of a slider's or wheel's travel along its axis, or of a distance joint's length.
struct LengthLimits {
    float min = 0; ///< The lower end of the range.
    float max = 0; ///< The upper end.

    /// Compares every field.
    bool operator==(const LengthLimits&) const = default;
};

/// Turns `b` against `a`. With no speed it is a brake, or friction in the joint.
struct AngularMotor {
    Angle speed{};       ///< Per second, clockwise.
    float maxTorque = 0; ///< The most that it uses to reach that speed.

    /// Compares every field.
    bool operator==(const AngularMotor&) const = default;
};

/// Drives `b` along a slider's axis, or lengthens a distance joint.
struct LinearMotor {
    float speed = 0;    ///< px/s.
    float maxForce = 0; ///< The most that it uses to reach that speed.

    /// Compares every field.
    bool operator==(const LinearMotor&) const = default;
};

/// Pulls a joint towards an angle or travel of zero, or a distance joint towards its `length`. The stiffness follows
/// from the masses: the two bodies by themselves would oscillate at `hertz`.
struct JointSpring {
    float hertz = 0;   ///< 0 or more. At 0 the spring is slack.
    float damping = 0; ///< 0 or more, as a ratio to critical damping.

    /// Compares every field.
    bool operator==(const JointSpring&) const = default;
};

/// All that makes a joint, except its bodies. Designated initializers must follow this order.
/// An option that the type does not take is an Error.
struct JointDef {
    JointType type = JointType::Hinge; ///< Which motion it allows.
    std::string name{};                ///< For messages, events and files; need not be unique.
    Vec2 anchor{};                     ///< The point of `a` that the joint holds; for a drag joint, the point of `b`.
    /// The point of `b`, if it is not `anchor`: the other end of a distance joint, or where a slider or wheel has
    /// already travelled to. A hinge or weld whose anchors differ draws them together, and gives the bodies no speed.
    std::optional<Vec2> anchorB{};
    Vec2 axis{1, 0};                            ///< Of a slider or wheel, at any length but zero. It turns with `a`.
    std::optional<AngleLimits> angleLimits{};   ///< How far a hinge may turn.
    std::optional<LengthLimits> lengthLimits{}; ///< How far it may slide or stretch.
    std::optional<AngularMotor> angularMotor{}; ///< Turns a hinge or a wheel.
    std::optional<LinearMotor> linearMotor{};   ///< Drives a slider or a distance joint.
    std::optional<JointSpring> spring{};        ///< A drag joint without one has 5 Hz and a damping of 0.7.
    /// The angle that the joint has now. Limits and springs count from where it is zero.
    Angle angle{};
    std::optional<float> length{};      ///< Of a rod, or of a spring at rest. By default, that between the anchors.
    std::optional<Vec2> target{};       ///< Of a drag joint. By default, the anchor.
    std::optional<float> maxForce{};    ///< Of a drag joint. By default there is no limit.
    std::optional<float> breakForce{};  ///< The joint breaks when its mean force over a step is above this.
    std::optional<float> breakTorque{}; ///< Likewise.
    bool collide = false;               ///< Whether its two bodies still collide with each other.
    std::uint64_t userData = 0;         ///< Any number of the game's. Carom only hands it back.

    /// Compares every field.
    bool operator==(const JointDef&) const = default;
};

/// Throws the Error that World::join() would give for this definition, whatever the bodies.
void checkJoint(const JointDef& def);

/// A joint of a SceneDef, whose bodies are places in SceneDef::bodies.
struct SceneJoint {
    std::optional<std::size_t> a{}; ///< None for the world.
    std::size_t b = 0;              ///< The body that is joined to `a`.
    JointDef def{};                 ///< The joint itself.

    /// Compares every field.
    bool operator==(const SceneJoint&) const = default;
};

} // namespace carom
