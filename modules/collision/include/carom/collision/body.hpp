/// The plain data from which bodies and worlds are made. Units are pixels and seconds, with y down.
#pragma once

#include <carom/collision/hitbox.hpp>
#include <carom/collision/joint.hpp>
#include <carom/collision/mover_settings.hpp>
#include <carom/core/handle.hpp>

namespace carom {

/// Names a body of a World. It is safe to keep after the body is destroyed: see World::contains.
using BodyId = Handle<struct BodyTag>;

/// What moves a body.
enum class BodyType : std::uint8_t {
    Static,    ///< Stays where it is put.
    Kinematic, ///< Moved by the game, or by its own velocity. It pushes dynamic bodies and nothing pushes it.
    Dynamic    ///< Moved by gravity, forces and collisions.
};

/// The begin and end events that a body asks for, beside those of sensors, which always come. Combine with `|`.
enum class Report : std::uint8_t {
    None = 0,     ///< Only those of sensors.
    Contacts = 1, ///< Its Solid parts against other bodies' Solid parts. Two static bodies never report these.
    Overlaps = 2  ///< Every overlap of a Hit part and a Hurt part, one of them its own, whether or not it strikes.
};

/// Asks for the events of both.
[[nodiscard]] constexpr Report operator|(Report a, Report b) {
    return static_cast<Report>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// True if `reports` has at least one of `wanted`.
[[nodiscard]] constexpr bool hasAny(Report reports, Report wanted) {
    return (static_cast<unsigned>(reports) & static_cast<unsigned>(wanted)) != 0;
}

/// Some of the world's axes.
enum class Axes : std::uint8_t {
    None = 0, ///< Neither.
    X = 1,    ///< Left and right.
    Y = 2,    ///< Up and down.
    Both = 3  ///< X and Y.
};

/// The axes that are in either.
[[nodiscard]] constexpr Axes operator|(Axes a, Axes b) {
    return static_cast<Axes>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// True if `axes` has at least one of `wanted`.
[[nodiscard]] constexpr bool hasAny(Axes axes, Axes wanted) {
    return (static_cast<unsigned>(axes) & static_cast<unsigned>(wanted)) != 0;
}

/// Bodies of one group neither collide with nor strike each other, as the limbs of one ragdoll do not. The game chooses
/// the numbers, as in `CollisionGroup{7}`.
enum class CollisionGroup : std::uint32_t {
    None = 0 ///< In no group.
};

/// How a body's Hit parts strike. By default each strikes every target once per swing.
struct HitRules {
    bool pierce = true; ///< If false, the body's first strike is its last, until a new swing.
    float interval = 0; ///< Seconds after which a part may strike the same target again; 0 for never.
    BodyId owner{};     ///< A body that this one neither strikes nor collides with.

    /// Compares every field.
    bool operator==(const HitRules&) const = default;
};

/// All that makes a body. Designated initializers must follow this order.
struct BodyDef {
    std::string name{};                ///< For messages and files; need not be unique.
    BodyType type = BodyType::Dynamic; ///< What moves it.
    Hitbox hitbox{};                   ///< Its shapes.
    Vec2 position{};                   ///< Of the body's origin.
    Angle angle{};                     ///< Clockwise, about `position`.
    /// Negative mirrors. An unevenly scaled circle or capsule is covered by polygons that stand out from it by at most
    /// 0.1 px or 0.1% of its larger radius, whichever is more.
    Vec2 scale{1, 1};
    Vec2 origin{};   ///< The point of the hitbox that sits on `position`, as in SFML.
    Vec2 velocity{}; ///< Of the centre of mass, px/s. A static body must have none.
    Angle spin{};    ///< Per second, about the centre of mass.
    /// By default the area of the Solid parts, with overlaps counted once, or 1 if they have none.
    std::optional<float> mass{};
    float friction = 0.3F;                 ///< 0 or more. A pair uses the geometric mean.
    float restitution = 0;                 ///< 0 to 1. A pair uses the larger. A part may have its own: see Material.
    float damping = 0;                     ///< Per second: speed and spin are multiplied by exp(-damping * t).
    float gravityScale = 1;                ///< Multiplies the world's gravity.
    bool fixedRotation = false;            ///< Collisions and torques do not turn it.
    Report report = Report::None;          ///< The events that it asks for.
    HitRules hitRules{};                   ///< How its Hit parts strike.
    std::string clip{};                    ///< The clip that an animated hitbox starts in; by default all frames loop.
    std::optional<std::size_t> frame{};    ///< If set, an animated hitbox stands still on this frame.
    std::uint64_t userData = 0;            ///< Any number of the game's. Carom only hands it back.
    std::optional<float> angularDamping{}; ///< If set, it damps the spin, and `damping` only the speed.
    Axes lockedAxes = Axes::None;          ///< A dynamic body's centre of mass does not move along these.
    std::optional<float> topSpeed{};       ///< px/s. A dynamic body that goes faster is slowed to this.
    bool enabled = true;                   ///< See World::setEnabled.
    CollisionGroup collisionGroup = CollisionGroup::None; ///< It passes through the others of its group.
    /// px/s. If set, each blow to the body with a higher closing speed is listed in World::impacts.
    std::optional<float> impactSpeed{};
    bool filtersContacts = false; ///< Its contacts are put to the predicate of World::setContactPredicate.
    /// For a character: the settings to make its Mover from, as a Collider does. A World does not keep them.
    std::optional<MoverSettings> mover{};

    std::optional<Vec2> pivot{}; ///< See World::setPivot.

    /// Compares every field.
    bool operator==(const BodyDef&) const = default;
};

/// Four walls around the world. They are a static body named "walls", on every layer, with the parts "left", "right",
/// "top" and "bottom". A dynamic solid body that is found outside them is put back.
struct Walls {
    Rect inside;           ///< The space that they enclose.
    float friction = 0.3F; ///< As BodyDef::friction.
    float restitution = 0; ///< As BodyDef::restitution.

    /// Walls around `area`. A Rect converts to Walls by itself.
    Walls(Rect area = {}, float wallFriction = 0.3F, float wallRestitution = 0)
        : inside(area), friction(wallFriction), restitution(wallRestitution) {}

    /// Compares every field.
    bool operator==(const Walls&) const = default;
};

/// Two bodies of a scene that ignore each other, by their places in SceneDef::bodies.
struct IgnoredPair {
    std::size_t a = 0; ///< The place of one body.
    std::size_t b = 0; ///< The place of the other.

    /// Orders by each field in turn.
    auto operator<=>(const IgnoredPair&) const = default;
};

/// A whole world as plain data: what a scene file holds.
struct SceneDef {
    Vec2 gravity{};                          ///< px/s².
    std::optional<Walls> walls{};            ///< Around the world, if it has any.
    std::vector<BodyDef> bodies{};           ///< In the order in which they are made.
    std::vector<IgnoredPair> ignoredPairs{}; ///< The bodies that pass through each other.
    std::vector<SceneJoint> joints{};        ///< In the order in which they are made.

    /// Compares every field.
    bool operator==(const SceneDef&) const = default;
};

} // namespace carom
