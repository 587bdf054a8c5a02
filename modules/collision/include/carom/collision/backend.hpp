/// The interface through which another solver can move a World's solid bodies.
/// The World keeps the bodies, hitboxes, sensors, hits, events and queries. Units are pixels and seconds, with y down.
#pragma once

#include <carom/collision/query.hpp>

namespace carom {

/// How a body lies and moves.
struct BodyMotion {
    BodyId body;   ///< The body that this is about.
    Pose pose;     ///< Of the body's origin.
    Vec2 velocity; ///< Of BackendBody::mass.center.
    Angle spin;    ///< Per second, clockwise.
};

/// All that a backend needs to know of a body.
struct BackendBody {
    BodyMotion motion;                 ///< Its handle, pose and velocity.
    BodyType type = BodyType::Dynamic; ///< What moves it.
    /// In the body's frame. Mass and inertia are 0 where they are infinite: for a body that is not dynamic, and the
    /// inertia of one with fixed rotation. A kinematic body turns about the centre too.
    MassProperties mass;
    float friction = 0;            ///< Of the pieces that have none of their own.
    float restitution = 0;         ///< Of the pieces that have none of their own.
    float damping = 0;             ///< See BodyDef::damping.
    float gravityScale = 1;        ///< Multiplies BackendInput::gravity.
    std::vector<BodyPiece> pieces; ///< Its Solid pieces, scaled, in the body's frame. May be empty.
    float angularDamping = 0;      ///< Of the spin; `damping` is that of the speed.
    /// The World holds the body to these two after each step, so a backend that cannot is only less exact.
    Axes lockedAxes = Axes::None;
    std::optional<float> topSpeed{}; ///< px/s. See BodyDef::topSpeed.
    /// ContactFilter::blocks may refuse its contacts for more than layers and one-way parts, so all must be put to it.
    bool filtered = false;
};

/// All that a backend needs to know of a joint.
struct BackendJoint {
    JointId joint; ///< The joint that this is about.
    BodyId a;      ///< Null for the world.
    BodyId b;      ///< Never null.
    /// The type and options, with no name. A distance joint always has its `length`, and a drag joint its `target` and
    /// `spring`. The World breaks joints itself, and ContactFilter applies `collide`.
    JointDef def;
    Vec2 localAnchorA;    ///< In the frame of `a`, from its origin; in the world if there is no `a`.
    Vec2 localAnchorB;    ///< In the frame of `b`, from its origin.
    Vec2 localAxis;       ///< Unit length, in the frame of `a`.
    Angle referenceAngle; ///< The angle of `b` less that of `a` at which the joint's angle is zero. Not wrapped.
};

/// What a joint did to its body `b` at the anchor, as a mean over one step.
struct JointLoad {
    JointId joint;    ///< The joint that this is about.
    Vec2 force;       ///< In mass times px/s².
    float torque = 0; ///< Clockwise, in mass times px²/s² per radian.
};

/// A force on a body's centre of mass that acts throughout one step. Fields act through these too.
struct BodyForce {
    BodyId body;      ///< The body that it acts on.
    Vec2 force;       ///< In mass times px/s².
    float torque = 0; ///< Clockwise, in mass times px²/s² per radian.
};

/// Decides whether two solid pieces that meet should push each other.
class ContactFilter {
public:
    virtual ~ContactFilter() = default;

    /// Applies layers, owners, groups, ignored pairs, one-way parts and the game's predicate.
    /// Call it on the stepping thread only. It does not throw for bodies that exist.
    /// `a` and `b` are from BackendBody::pieces; `normal` points from `a`
    /// to `b`, in the world; `depth` is their overlap in px. `pushedLastStep` says that they already did.
    [[nodiscard]] virtual bool blocks(const BodyPiece& a, const BodyPiece& b, Vec2 normal, float depth,
                                      bool pushedLastStep) const = 0;
};

/// What a Backend is given for one step.
struct BackendInput {
    float seconds = 0;                 ///< Above 0.
    Vec2 gravity;                      ///< px/s².
    std::span<const BodyForce> forces; ///< They act in this step only.
    const ContactFilter& filter;       ///< Valid during the call.
};

/// A corner in a body's path.
struct Waypoint {
    BodyId body;    ///< The body whose path this is.
    float time = 0; ///< Within the step, between 0 and 1.
    Pose pose;      ///< Of the body's origin at `time`.
};

/// Empty when a step starts.
struct BackendOutput {
    std::vector<BodyMotion> motions;     ///< Of each dynamic body that moved. The World moves kinematic bodies itself.
    std::vector<Waypoint> waypoints;     ///< In any order. A body that has none went straight.
    std::vector<Contact> contacts;       ///< In any order, either way round.
    std::vector<JointLoad> jointLoads{}; ///< In any order. A joint that is left out keeps its last load.
};

/// Where a backend departs from exact physics, so that a comparison can tell approximation from error.
struct BackendLimits {
    float skin = 0;                 ///< px: the gap or overlap at which its solids may rest.
    float bounceThreshold = 0;      ///< px/s: slower impacts do not bounce.
    std::optional<float> maxMove;   ///< px per step.
    std::optional<float> maxSpeed;  ///< px/s.
    std::optional<Angle> maxTurn;   ///< Per step.
    bool exactImpacts = true;       ///< Impacts happen at their time within the step, not at its start or end.
    bool continuous = true;         ///< Two fast dynamic bodies never pass through each other.
    bool exactRollback = false;     ///< A restored snapshot repeats bit for bit.
    std::vector<std::string> notes; ///< Anything else that it cannot do, in words.
    bool joints = false;            ///< It simulates joints. If not, giving it a world that has some is an Error.
    /// Solid parts that are posed have a velocity. If not, they are put in their new places, and push only by overlap.
    bool posedVelocity = false;
};

/// Before each step the World calls removeJoints(), remove(), define(), place() and defineJoints(), in this order, with
/// what changed since the last. The joints of a body that is removed or replaced are removed first.
/// All calls come from the thread that steps, and their spans are valid only during the call.
class Backend {
public:
    virtual ~Backend() = default;

    /// What World::useBackend calls it, such as "box2d".
    [[nodiscard]] virtual std::string name() const = 0;
    /// Where it departs from exact physics, and what it cannot do.
    [[nodiscard]] virtual BackendLimits limits() const = 0;

    /// Forgets every body and joint. Called when it is taken into or out of use, and when a snapshot is restored.
    virtual void clear() = 0;
    /// Each of these bodies was defined before.
    virtual void remove(std::span<const BodyId> bodies) = 0;
    /// Adds bodies, or replaces those that it already has.
    virtual void define(std::span<const BackendBody> bodies) = 0;
    /// Sets the pose and velocity of bodies that the game changed, and of moving kinematic bodies.
    virtual void place(std::span<const BodyMotion> motions) = 0;
    /// Moves the bodies on by `input.seconds`, and says in `output` where they went and what they touched.
    virtual void step(const BackendInput& input, BackendOutput& output) = 0;

    // A backend that sets BackendLimits::joints overrides these.

    /// Each of these joints was defined before.
    virtual void removeJoints(std::span<const JointId> /*joints*/) {}
    /// Adds joints, or changes the options of those that it already has. Their bodies have been defined.
    virtual void defineJoints(std::span<const BackendJoint> /*joints*/) {}
};

} // namespace carom
