/// What a world keeps of each joint.
#pragma once

#include "model/body.hpp"

#include <array>

namespace carom::detail {

/// The values that a joint's travel or angle may take.
struct JointRange {
    float min = -infinity;
    float max = infinity;

    bool operator==(const JointRange&) const = default;
};

/// What decides the impulse on an axis that has limits or a motor.
enum class DriveSegment : std::uint8_t {
    Middle,  ///< The motor holds its speed or, if there is none, the axis is free.
    Forward, ///< The motor gives all that it has.
    Backward,
    AtMin, ///< A limit holds it.
    AtMax
};

/// How a joint ended the last step. The next step starts from there.
struct JointForces {
    std::array<float, 3> forces{}; ///< Along the joint's direction, across it, and about its anchor.
    DriveSegment slide = DriveSegment::Middle;
    DriveSegment spin = DriveSegment::Middle;
};

/// How much of another backend's copy of a joint is out of date.
enum class JointChange : std::uint8_t { None, Options, Frames };

/// What every step reads. Anchors and the axis are in their body's frame, from its origin, or in the world.
struct Joint {
    std::uint32_t a = none; ///< None for the world.
    std::uint32_t b = none; ///< None if there is no joint here.
    Vec2 anchorA{};         ///< For a drag joint, the target.
    Vec2 anchorB{};
    Vec2 axis{1, 0};      ///< Of unit length, fixed to `a`.
    double reference = 0; ///< The angle of `b` less that of `a` at which the joint's angle is zero.
    float length = 0;     ///< Of a rod, or of a spring at rest.
    JointRange limits{};  ///< Radians for a hinge, and otherwise px.
    float motorSpeed = 0; ///< Radians per second for a hinge or wheel, and otherwise px/s.
    float motorForce = 0; ///< The most that the motor gives, or that a drag joint pulls with.
    JointSpring spring{};
    float breakForce = infinity;
    float breakTorque = infinity;

    Vec2 force{}; ///< On `b`: the mean over the last step in which the joint was awake.
    float torque = 0;
    JointForces carried{};

    JointType type = JointType::Hinge;
    JointChange change = JointChange::Frames;
    bool limited = false;
    bool motorized = false;
    bool sprung = false;

    [[nodiscard]] bool exists() const { return b != none; }
    [[nodiscard]] bool isPlainHinge() const { return type == JointType::Hinge && !limited && !motorized && !sprung; }
    [[nodiscard]] std::uint32_t other(std::uint32_t body) const { return body == a ? b : a; }
};

/// What only calls read.
struct JointDetails {
    std::shared_ptr<const std::string> name{};
    std::uint64_t userData = 0;
    std::uint32_t generation = 0;
    std::array<std::uint32_t, 2> next{none, none}; ///< In the lists of joints of `a` and of `b`.
    std::array<std::uint32_t, 2> previous{none, none};
    std::array<bool, 2> mirrored{}; ///< Which one of its bodies was mirrored while the other was not.
    bool collide = false;
};

/// Where a jointed body's origin was before it was first teleported since the last step.
struct Teleport {
    BodyId body;
    Point origin;
    double angle = 0;
};

/// Every joint of a world, and for each body a list of its joints.
class JointSet {
public:
    std::vector<Joint> all;
    std::vector<JointDetails> details;
    std::vector<Teleport> teleports;
    std::uint64_t layout = 0; ///< Rises whenever the solver must work out again what is joined to what.
    bool mayBreak = false;    ///< Some joint has been given a breaking force or torque.

    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] std::size_t size() const { return all.size() - m_free.size(); }
    [[nodiscard]] JointId idOf(std::uint32_t joint) const { return {joint, details[joint].generation}; }
    [[nodiscard]] bool contains(JointId id) const {
        return id.index < all.size() && details[id.index].generation == id.generation && all[id.index].exists();
    }

    /// The newest joint of a body, or `none`.
    [[nodiscard]] std::uint32_t firstOf(std::uint32_t body) const {
        return body < m_bodies.size() ? m_bodies[body].first : none;
    }
    [[nodiscard]] bool holds(std::uint32_t body) const { return firstOf(body) != none; }

    /// Calls `visit(joint)` with the index of each joint of a body, newest first.
    template <typename Visit>
    void forEachOf(std::uint32_t body, const Visit& visit) const {
        for (std::uint32_t joint = firstOf(body); joint != none; joint = details[joint].next[sideOf(joint, body)])
            visit(joint);
    }

    std::uint32_t add(const Joint& joint, JointDetails given);
    void remove(std::uint32_t joint);

    /// Does nothing if the body, which has a joint, is already listed.
    void noteTeleport(const Teleport& teleport);
    /// The place of a body in `teleports`, or `none`.
    [[nodiscard]] std::uint32_t teleportOf(std::uint32_t body) const {
        return body < m_bodies.size() ? m_bodies[body].teleport : none;
    }
    void forgetTeleports();

    // For saved worlds, which fill `all` and `details` themselves.

    /// The empty slots. The last is used first.
    [[nodiscard]] const std::vector<std::uint32_t>& freeSlots() const { return m_free; }
    [[nodiscard]] std::vector<std::uint32_t>& freeSlots() { return m_free; }
    /// Makes a joint the newest in the list of one of its bodies.
    void link(std::uint32_t joint, std::uint32_t body);

private:
    struct OfBody {
        std::uint32_t first = none;
        std::uint32_t teleport = none;
    };

    [[nodiscard]] std::size_t sideOf(std::uint32_t joint, std::uint32_t body) const {
        return all[joint].b == body ? 1 : 0;
    }
    void unlink(std::uint32_t joint, std::uint32_t body);

    std::vector<std::uint32_t> m_free;
    std::vector<OfBody> m_bodies; // It ends at the last body that ever had a joint.
};

/// The body on one side of a joint. For `none` it is the world, which is a static body at the origin.
inline const Body& jointedBody(std::span<const Body> bodies, std::uint32_t index) {
    static constexpr Body world;
    return index != none ? bodies[index] : world;
}

/// False for an empty slot, and while a body of the joint is switched off.
inline bool isInUse(std::span<const Body> bodies, const Joint& joint) {
    return joint.exists() && !jointedBody(bodies, joint.a).disabled && !bodies[joint.b].disabled;
}

/// It is in use, and has a body that it could move.
inline bool isSimulated(std::span<const Body> bodies, const Joint& joint) {
    return isInUse(bodies, joint) && (jointedBody(bodies, joint.a).isDynamic() || bodies[joint.b].isDynamic());
}

/// From a body's pivot to one of its anchors, in the world's directions.
inline Vec2 armOf(const Body& body, Vec2 anchor) {
    return turn(body.rotation, anchor - body.localCenter);
}

} // namespace carom::detail
