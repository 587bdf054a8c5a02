/// The plain data from which bodies and worlds are made. Units are pixels and seconds, with y down.
#pragma once

#include <carom/collision/hitbox.hpp>
#include <carom/collision/joint.hpp>
#include <carom/core/handle.hpp>

namespace carom {

using BodyId = Handle<struct BodyTag>;

enum class BodyType : std::uint8_t {
    Static,    ///< Stays where it is put.
    Kinematic, ///< Moved by the game, or by its own velocity. It pushes dynamic bodies and nothing pushes it.
    Dynamic    ///< Moved by gravity, forces and collisions.
};

/// The begin and end events that a body asks for, beside those of sensors, which always come. Combine with `|`.
enum class Report : std::uint8_t {
    None = 0,
    Contacts = 1, ///< Its Solid parts against other bodies' Solid parts. Two static bodies never report these.
    Overlaps = 2  ///< Every overlap of a Hit part and a Hurt part, one of them its own, whether or not it strikes.
};

[[nodiscard]] constexpr Report operator|(Report a, Report b) {
    return static_cast<Report>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// True if `reports` has at least one of `wanted`.
[[nodiscard]] constexpr bool hasAny(Report reports, Report wanted) {
    return (static_cast<unsigned>(reports) & static_cast<unsigned>(wanted)) != 0;
}

/// How a body's Hit parts strike. By default each strikes every target once per swing.
struct HitRules {
    bool pierce = true; ///< If false, the body's first strike is its last, until a new swing.
    float interval = 0; ///< Seconds after which a part may strike the same target again; 0 for never.
    BodyId owner{};     ///< A body that this one neither strikes nor collides with.

    bool operator==(const HitRules&) const = default;
};

/// All that makes a body. Designated initializers must follow this order.
struct BodyDef {
    std::string name{}; ///< For messages and files; need not be unique.
    BodyType type = BodyType::Dynamic;
    Hitbox hitbox{};
    Vec2 position{}; ///< Of the body's origin.
    Angle angle{};
    /// Negative mirrors. An unevenly scaled circle or capsule is covered by polygons that stand out from it by at most
    /// 0.1 px or 0.1% of its larger radius, whichever is more.
    Vec2 scale{1, 1};
    Vec2 origin{};   ///< The point of the hitbox that sits on `position`, as in SFML.
    Vec2 velocity{}; ///< Of the centre of mass, px/s. A static body must have none.
    Angle spin{};    ///< Per second, about the centre of mass.
    /// By default the area of the Solid parts, with overlaps counted once, or 1 if they have none.
    std::optional<float> mass{};
    float friction = 0.3F;      ///< 0 or more. A pair uses the geometric mean.
    float restitution = 0;      ///< 0 to 1. A pair uses the larger.
    float damping = 0;          ///< Per second: speed and spin are multiplied by exp(-damping * t).
    float gravityScale = 1;     ///< Multiplies the world's gravity.
    bool fixedRotation = false; ///< Collisions and torques do not turn it.
    Report report = Report::None;
    HitRules hitRules{};
    std::string clip{};                 ///< The clip that an animated hitbox starts in; by default all frames loop.
    std::optional<std::size_t> frame{}; ///< If set, an animated hitbox stands still on this frame.
    std::uint64_t userData = 0;

    bool operator==(const BodyDef&) const = default;
};

/// Four walls around the world. They are a static body named "walls", on every layer, with the parts "left", "right",
/// "top" and "bottom". A dynamic solid body that is found outside them is put back.
struct Walls {
    Rect inside;
    float friction = 0.3F;
    float restitution = 0;

    Walls(Rect area = {}, float wallFriction = 0.3F, float wallRestitution = 0)
        : inside(area), friction(wallFriction), restitution(wallRestitution) {}

    bool operator==(const Walls&) const = default;
};

/// A whole world as plain data: what a scene file holds.
struct SceneDef {
    Vec2 gravity{}; ///< px/s².
    std::optional<Walls> walls{};
    std::vector<BodyDef> bodies{};
    std::vector<SceneJoint> joints{};

    bool operator==(const SceneDef&) const = default;
};

} // namespace carom
