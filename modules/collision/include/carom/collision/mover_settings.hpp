/// How a character moves. Units are pixels and seconds. The Mover itself is in <carom/collision/mover.hpp>.
#pragma once

#include <carom/core/vec2.hpp>

#include <optional>

namespace carom {

/// The options of a Mover.
struct MoverSettings {
    /// Against gravity, of any length. Zero for a game seen from above, in which every surface is a wall.
    Vec2 up{0, -1};
    Angle maxSlope = degrees(45); ///< The steepest floor, from 0 to below 90 degrees. Anything steeper is a wall.
    float stepHeight = 0;         ///< px: the highest ledge that it walks onto.
    float snapDistance = 4;       ///< px: how far it follows a floor that falls away, unless it is moving up.
    /// If true, it pushes the dynamic bodies that it walks into, as far as they have room. If false, they stop it.
    bool pushes = false;
    /// With the world's gravity, this gives the weight with which it presses on a dynamic floor. A body's mass is
    /// its area in px² by default.
    float mass = 0;
    /// The most force with which it pushes, in mass times px/s². A crate that resists with half of this is pushed at
    /// half of the character's speed. With none, it pushes any crate at its full speed.
    std::optional<float> strength{};
    /// px: how far it is nudged sideways to get past a corner that it clips. From the side, that is the edge of a
    /// ceiling during a jump; from above, any corner.
    float cornerCorrection = 0;

    /// Compares every field.
    bool operator==(const MoverSettings&) const = default;
};

} // namespace carom
