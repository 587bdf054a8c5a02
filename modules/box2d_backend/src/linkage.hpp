/// The part of joints that is the same for every Box2D: units, the stiffness of springs, and locked axes.
#pragma once

#include "simulation.hpp"

namespace carom::box2d {

/// One body of a joint, as it is now.
struct JointEnd {
    std::optional<Slot> slot{}; ///< None for the world.
    State state{};
    Angle angle{}; ///< It counts whole turns, which State::angle may not.
    Vec2 center{}; ///< px, of its mass in its own frame.
    float inverseMass = 0;
    float inverseInertia = 0;
    Axes locked = Axes::None;
};

/// A joint of the World, and what stands for it in Box2D. It must not outlive its bodies there.
class Linkage {
public:
    [[nodiscard]] const BackendJoint& joint() const { return m_joint; }
    [[nodiscard]] bool exists() const { return static_cast<bool>(m_joint.b); }

    /// It keeps what Box2D has learnt of the joint, so only the options may differ from the last call.
    void define(const BackendJoint& joint) { m_joint = joint; }
    /// Before each step.
    void prepare(Simulation& simulation, const JointEnd& a, const JointEnd& b, float pixelsPerMeter, float seconds);
    /// After it.
    [[nodiscard]] JointLoad load(const JointEnd& a, const JointEnd& b, float pixelsPerMeter, float seconds) const;

private:
    BackendJoint m_joint;
    JointSpec m_spec;
    std::unique_ptr<Constraint> m_constraint; // Null while the joint can move nothing.
};

/// The joint to the world that holds a body's locked axes where they are now. The joint's handle is null.
[[nodiscard]] BackendJoint lockOf(const BackendBody& body);

} // namespace carom::box2d
