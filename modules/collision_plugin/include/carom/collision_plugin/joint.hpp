/// Joints between objects. CollisionModule::join makes one, and Level::joint finds one from a file.
#pragma once

#include <carom/collision/events.hpp>
#include <carom/engine/scene.hpp>

namespace carom {

class CollisionModule;

/// A joint broke. The world, and a body made directly in the World, have the default handle.
struct BreakEvent : JointBreak {
    Object objectA;
    Object objectB;
};

using BreakHandler = std::function<void(const BreakEvent&)>;

/// A checked handle to a joint. Copy it freely; it may be used while its Engine lives.
///
/// A joint goes when it breaks and when either of its objects is destroyed. Setters then do nothing and getters give
/// zero, as they do on the default handle. Otherwise calls throw Error as World's do.
class Joint {
public:
    Joint() = default;
    /// For a joint that was made directly in the World.
    Joint(CollisionModule& module, JointId id) : m_module(&module), m_id(id) {}

    [[nodiscard]] bool alive() const;
    explicit operator bool() const { return alive(); }
    /// No handler hears of it. Safe twice.
    void destroy() const;

    [[nodiscard]] JointId id() const { return m_id; }
    [[nodiscard]] std::string name() const;
    /// Its anchors, angle, length, speeds and load.
    [[nodiscard]] JointState state() const;

    /// Adds a handler for when it has to carry more than its breaking force or torque. It runs after the step's other
    /// handlers, even if those destroyed the joint's objects, and before any Collider::onBreak.
    Joint onBreak(BreakHandler handler) const;

    // As in World. Setters return the handle, so they can be chained.

    Joint setAngleLimits(const std::optional<AngleLimits>& range) const;
    Joint setLengthLimits(const std::optional<LengthLimits>& range) const;
    Joint setAngularMotor(const std::optional<AngularMotor>& motor) const;
    Joint setLinearMotor(const std::optional<LinearMotor>& motor) const;
    Joint setSpring(const std::optional<JointSpring>& spring) const;
    Joint setLength(float length) const;
    Joint setTarget(Vec2 target) const;
    Joint setMaxForce(std::optional<float> force) const;
    Joint setBreakForce(std::optional<float> force) const;
    Joint setBreakTorque(std::optional<float> torque) const;

    bool operator==(const Joint&) const = default;

private:
    template <typename Setter, typename Value>
    Joint set(Setter setter, const Value& value) const;

    CollisionModule* m_module = nullptr;
    JointId m_id;
};

} // namespace carom
