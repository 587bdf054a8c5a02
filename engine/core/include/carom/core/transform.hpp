#pragma once

#include <carom/core/vec2.hpp>

namespace carom {

/// Where a rigid thing is: turned by `angle` about its origin, then moved to `position`.
struct Pose {
    Vec2 position{}; ///< Where its origin is.
    Angle angle{};   ///< Clockwise on screen.

    /// Compares every field.
    constexpr bool operator==(const Pose&) const = default;
};

/// An affine map: any mix of moving, turning, scaling, mirroring and shearing. The default changes nothing.
struct Transform {
    Vec2 xAxis{1, 0};   ///< Where the vector (1, 0) goes.
    Vec2 yAxis{0, 1};   ///< Where the vector (0, 1) goes.
    Vec2 translation{}; ///< Where the point (0, 0) goes.

    /// As in SFML: the local point `origin` is scaled and turned about, and lands on the pose's position.
    [[nodiscard]] static Transform from(Pose pose, Vec2 scale = {1, 1}, Vec2 origin = {});

    /// Maps a point.
    [[nodiscard]] Vec2 apply(Vec2 point) const;
    /// Maps a direction: apply() without the translation.
    [[nodiscard]] Vec2 applyToVector(Vec2 vector) const;
    /// The smallest upright rectangle around the mapped one.
    [[nodiscard]] Rect apply(const Rect& rect) const;
    /// The map that undoes this one. Throws Error if the map flattens the plane.
    [[nodiscard]] Transform inverse() const;
    /// The map that applies `inner` first and this one after it.
    [[nodiscard]] Transform operator*(const Transform& inner) const;

    /// Compares every field.
    constexpr bool operator==(const Transform&) const = default;
};

} // namespace carom
