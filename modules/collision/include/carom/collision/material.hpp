/// What a part is made of, and what a sensor does to the bodies inside it. Units are pixels and seconds.
#pragma once

#include <carom/core/transform.hpp>

#include <cstdint>
#include <optional>

namespace carom {

/// A number that the game gives to a material, such as the kind of ground. Carom only hands it back.
using MaterialId = std::uint32_t;

/// Each value that is left unset is inherited from the node above. The root's defaults are in the comments.
struct Material {
    std::optional<float> friction{};    ///< The body's. A pair uses the geometric mean.
    std::optional<float> restitution{}; ///< The body's. A pair uses the larger. Above 1 it kicks, as a bumper does.
    std::optional<float> density{};     ///< 1. Mass per px². Where Solid parts overlap, the densest counts.
    /// 0. The px/s at which the surface runs clockwise along the outline, so a positive speed carries what lies on top
    /// to the right. Mirroring the body reverses it.
    std::optional<float> surfaceSpeed{};
    /// 0. Rolling is resisted by a torque of up to this times the radius times the normal force. A pair uses the
    /// larger.
    std::optional<float> rollingResistance{};
    std::optional<MaterialId> id{}; ///< 0. It comes back in events, query results and the mover's surfaces.

    /// Compares every field.
    bool operator==(const Material&) const = default;
};

/// What a Sensor part does to a dynamic body that is inside it, if their layers meet. Each effect is multiplied by the
/// share of the body's Solid area that is inside. Where several fields overlap, their effects add up.
struct ForceField {
    float density = 0;      ///< Of a fluid, in mass per px². A body is buoyed up by the weight of what it displaces.
    float drag = 0;         ///< The rate per second at which a body's velocity nears `flow`, and its spin zero.
    Vec2 flow{};            ///< px/s.
    Vec2 gravity{};         ///< px/s², in addition to the world's. A body's gravity scale multiplies it.
    Vec2 push{};            ///< A force, in mass times px/s², so it moves light bodies more than heavy ones.
    Vec2 center{};          ///< The point for the next three, in the frame of the node that has the field.
    float pointGravity = 0; ///< Like `gravity`, towards `center`. A negative value repels.
    float pointPush = 0;    ///< Like `push`, towards `center`. A negative value repels.
    /// px. If above 0, the last two have their given strength up to this distance, and fall with its square beyond.
    float falloffRadius = 0;
    float worldGravity = 1; ///< Multiplies the world's gravity inside, so 0 leaves only the field's own.
    /// If true, `flow`, `gravity` and `push` turn and mirror with the part, and the fluid moves with the part's body.
    /// Otherwise they are in the world's frame.
    bool attached = false;

    /// Compares every field.
    bool operator==(const ForceField&) const = default;
};

} // namespace carom
