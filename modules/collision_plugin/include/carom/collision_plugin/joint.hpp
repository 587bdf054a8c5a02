/// Joints between objects. CollisionModule::join makes one, and Level::joint finds one from a file.
#pragma once

#include <carom/collision/events.hpp>
#include <carom/engine/scene.hpp>

namespace carom {

class CollisionModule;

/// A joint broke. The world, and a body made directly in the World, have the default handle.
struct BreakEvent : JointBreak {
    Object objectA; ///< The object of the joint's body `a`, if it has one.
    Object objectB; ///< Likewise, of `b`.
};

/// A function that is called when a joint breaks.
using BreakHandler = std::function<void(const BreakEvent&)>;

/// A checked handle to a joint. Copy it freely; it may be used while its Engine lives.
///
/// A joint goes when it breaks and when either of its objects is destroyed. Setters then do nothing and getters give
/// zero, as they do on the default handle. Otherwise calls throw Error as World's do.
class Joint {
public:
    /// The default handle, which names no joint.
    Joint() = default;
    /// For a joint that was made directly in the World.
    Joint(CollisionModule& module, JointId id) : m_module(&module), m_id(id) {}

    /// False once it has broken or been destroyed, and for the default handle.
    [[nodiscard]] bool alive() const;
    /// The same as alive().
    explicit operator bool() const { return alive(); }
    /// No handler hears of it. Safe twice.
    void destroy() const;

    /// Its handle in the World.
    [[nodiscard]] JointId id() const { return m_id; }
    /// The name that it was made with.
    [[nodiscard]] std::string name() const;
    /// Its anchors, angle, length, speeds and load.
    [[nodiscard]] JointState state() const;

    /// Adds a handler for when it has to carry more than its breaking force or torque. It runs after the step's other
    /// handlers, even if those destroyed the joint's objects, and before any Collider::onBreak.
    Joint onBreak(BreakHandler handler) const;

    // As in World. Setters return the handle, so they can be chained.

    /// Sets how far a hinge may turn.
    Joint setAngleLimits(const std::optional<AngleLimits>& range) const;
    /// Sets how far it may slide or stretch.
    Joint setLengthLimits(const std::optional<LengthLimits>& range) const;
    /// Sets the motor that turns a hinge or a wheel.
    Joint setAngularMotor(const std::optional<AngularMotor>& motor) const;
    /// Sets the motor that drives a slider or a distance joint.
    Joint setLinearMotor(const std::optional<LinearMotor>& motor) const;
    /// Sets its spring.
    Joint setSpring(const std::optional<JointSpring>& spring) const;
    /// Sets the length of a rod, or that of a spring at rest.
    Joint setLength(float length) const;
    /// Sets the point of the world that a drag joint pulls towards.
    Joint setTarget(Vec2 target) const;
    /// Sets the most force with which a drag joint pulls.
    Joint setMaxForce(std::optional<float> force) const;
    /// Sets the force above which it breaks.
    Joint setBreakForce(std::optional<float> force) const;
    /// Sets the torque above which it breaks.
    Joint setBreakTorque(std::optional<float> torque) const;

    /// Compares every field.
    bool operator==(const Joint&) const = default;

private:
    template <typename Setter, typename Value>
    Joint set(Setter setter, const Value& value) const;

    CollisionModule* m_module = nullptr;
    JointId m_id;
};

} // namespace carom
