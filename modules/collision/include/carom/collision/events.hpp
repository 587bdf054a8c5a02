/// What a step reports. Points are in world pixels. A handle in an event may name a body that is gone.
#pragma once

#include <carom/collision/body.hpp>

namespace carom {

/// Whether an event tells of the start of a touch or of its end.
enum class TouchPhase : std::uint8_t {
    Begin, ///< The two have come together.
    End    ///< They have parted.
};

/// Why two parts are reported. Where several apply, the first of these.
enum class TouchKind : std::uint8_t {
    Contact, ///< Both are Solid, and a body asked for Report::Contacts. It ends at a gap of 0.5 px.
    Sensor,  ///< One is a Sensor.
    Overlap  ///< One is Hit and the other Hurt, and a body asked for Report::Overlaps.
};

/// Two parts that touch. `a` is the body with the lower index.
struct Touch {
    BodyId a;                            ///< The first body.
    BodyId b;                            ///< The second body.
    Part partA;                          ///< The part of `a`.
    Part partB;                          ///< The part of `b`.
    Vec2 point;                          ///< Where they touch.
    Vec2 normal;                         ///< Unit length, from `a` towards `b`.
    TouchKind kind = TouchKind::Contact; ///< Why it is reported.
    MaterialId materialA = 0;            ///< Of the shapes that touch at `point`.
    MaterialId materialB = 0;            ///< Likewise, of `b`.
    std::optional<Cell> cellA{};         ///< If the shape that touches at `point` is a tile's.
    std::optional<Cell> cellB{};         ///< Likewise, of `b`.

    /// Compares every field.
    bool operator==(const Touch&) const = default;
};

/// Every begin is followed by exactly one end, also when a body is destroyed or a part switched off.
/// An end carries the last point and normal at which the parts were seen to touch.
struct TouchEvent : Touch {
    TouchPhase phase = TouchPhase::Begin; ///< Whether the touch began or ended.
    float time = 0;                       ///< Within the step, 0 to 1.
    float impulse = 0; ///< Along the normal during this step, in mass times px/s; 0 except in a Contact's begin.

    /// Compares every field.
    bool operator==(const TouchEvent&) const = default;
};

/// A Hit part struck a body.
struct Hit {
    BodyId attacker; ///< The body that struck.
    BodyId target;   ///< The body that was struck.
    Part weapon;     ///< The attacker's Hit part.
    Part part;       ///< The target's Hurt part.
    Vec2 point;      ///< Where the two parts met.
    /// Unit length, from the attacker towards the target: the way of the blow, also if the weapon appears deep inside.
    Vec2 normal;
    float time = 0;                   ///< Within the step, 0 to 1.
    MaterialId weaponMaterial = 0;    ///< Of the weapon's shape at `point`.
    MaterialId partMaterial = 0;      ///< Of the target's shape at `point`.
    std::optional<Cell> weaponCell{}; ///< If the weapon is a tile's.
    std::optional<Cell> partCell{};   ///< If the part that was struck is a tile's.

    /// Compares every field.
    bool operator==(const Hit&) const = default;
};

/// Two Hit parts met, and one of them asks for that with Hitbox::clash. `a` is the body with the lower index.
struct Clash {
    BodyId a;                 ///< The body of `partA`.
    BodyId b;                 ///< The body of `partB`.
    Part partA;               ///< A Hit part.
    Part partB;               ///< A Hit part.
    Vec2 point;               ///< Where they met.
    Vec2 normal;              ///< Unit length, from `a` towards `b`.
    float time = 0;           ///< Within the step, 0 to 1.
    bool stopped = false;     ///< It ended both swings: see ClashMode::Stop.
    MaterialId materialA = 0; ///< Of the shape of `partA` at `point`.
    MaterialId materialB = 0; ///< Likewise of `partB`.

    /// Compares every field.
    bool operator==(const Clash&) const = default;
};

/// A blow between two Solid parts, for sound and damage. See BodyDef::impactSpeed.
struct ImpactEvent {
    BodyId a;                    ///< A body that asked for it; if both did, the one with the lower index.
    BodyId b;                    ///< The other body.
    Part partA;                  ///< The part of `a`.
    Part partB;                  ///< The part of `b`.
    Vec2 point;                  ///< Where the blow fell.
    Vec2 normal;                 ///< Unit length, from `a` towards `b`.
    float speed = 0;             ///< px/s at which the two closed along the normal, just before the blow.
    float impulse = 0;           ///< Along the normal, in mass times px/s.
    float time = 0;              ///< Within the step, 0 to 1.
    MaterialId materialA = 0;    ///< Of the shape of `a` at `point`.
    MaterialId materialB = 0;    ///< Likewise, of `b`.
    std::optional<Cell> cellA{}; ///< If the shape at `point` is a tile's.
    std::optional<Cell> cellB{}; ///< Likewise, of `b`.

    /// Compares every field.
    bool operator==(const ImpactEvent&) const = default;
};

/// Two solid pieces that a backend held apart or bounced during a step.
struct Contact {
    BodyId a;                 ///< The first body.
    BodyId b;                 ///< The second body.
    Part partA;               ///< The part of `a`.
    Part partB;               ///< The part of `b`.
    Manifold manifold;        ///< As it was at `time`; its normal points from `a` towards `b`.
    float time = 0;           ///< Within the step, 0 to 1: that of the impact, or 0 for a lasting contact.
    float impulse = 0;        ///< Along the normal, over the whole step; 0 if the pieces were close but did not push.
    MaterialId materialA = 0; ///< Of the piece of `a`.
    MaterialId materialB = 0; ///< Of the piece of `b`.
};

/// How a joint lies and moves now, and what it carries. Angles, speeds and lengths are those of `b` against `a`.
struct JointState {
    JointId joint;                     ///< The joint that this is about.
    JointType type = JointType::Hinge; ///< Its kind.
    BodyId a;                          ///< Null for the world.
    BodyId b;                          ///< Never null.
    Vec2 anchorA;                      ///< For a drag joint, the target.
    Vec2 anchorB;                      ///< Where it holds `b`, in the world.
    Vec2 axis;        ///< Unit length: a slider's or wheel's axis, and otherwise from `anchorA` towards `anchorB`.
    Angle angle;      ///< Not wrapped: it counts whole turns.
    Angle spin;       ///< Per second.
    float length = 0; ///< px from `anchorA` to `anchorB` along `axis`, so a slider's travel may be negative.
    float speed = 0;  ///< px/s at which `length` grows.
    /// On `b` at its anchor, limits, motor and spring included: the mean over the last step in which it was awake.
    Vec2 force;
    float torque = 0; ///< Likewise, clockwise.

    /// Compares every field.
    bool operator==(const JointState&) const = default;
};

/// A joint had to carry more than its `breakForce` or `breakTorque`, and is gone. This is its last state.
struct JointBreak : JointState {
    std::string_view name;      ///< Valid for as long as the event is.
    std::uint64_t userData = 0; ///< That of its JointDef.

    /// Compares every field.
    bool operator==(const JointBreak&) const = default;
};

/// Work done, in one step or by some queries.
struct Counters {
    std::size_t awakeBodies = 0; ///< Bodies that the step had to look at.
    std::size_t bodyPairs = 0;   ///< Pairs of bodies whose bounds the broad phase compared.
    std::size_t gateTests = 0;   ///< Tests against bounds, which decide what to skip.
    std::size_t leafTests = 0;   ///< Exact tests of convex shapes.
    std::size_t contacts = 0;    ///< Lasting contacts between solid pieces.
    std::size_t impacts = 0;     ///< Collisions resolved at their exact time.
    std::size_t heldBodies =
        0; ///< Bodies that ran out of impacts, and left the rest to lasting contacts or rode with a wall.
    std::size_t contactSolves = 0; ///< Times that a lasting contact's velocities were solved, over all passes.
};

/// Where the last step's time went, in milliseconds.
struct StageTimes {
    float sweep = 0;    ///< Preparing bodies and their bounds, and moving them.
    float pairs = 0;    ///< The broad phase.
    float contacts = 0; ///< Descending trees for solid contacts.
    float solve = 0;    ///< Lasting contacts; with another backend, all its work.
    float impacts = 0;  ///< Collisions that are resolved at their exact time.
    float report = 0;   ///< Sensors, hits and events.
};

} // namespace carom
