#pragma once

#include <carom/collision/geometry.hpp>

namespace carom::box2d {

/// m. Box2D's unit of tolerance, the same in every version.
inline constexpr float slop = 0.005F;
/// m. What has no thickness is given this radius, since two such shapes would never collide.
inline constexpr float smallestRadius = slop / 10;

/// A shape in metres, in a form that Box2D accepts: a circle (one point), a capsule (two) or a polygon.
/// Polygons are handed over with their normals, because Box2D's own hull builder rejects small and thin ones.
struct Convex {
    std::array<Vec2, limits::polygonPoints> points{};
    std::array<Vec2, limits::polygonPoints> normals{}; ///< Of the edge from each point to the next.
    std::size_t count = 0;
    float radius = 0; ///< How far the shape reaches beyond its points.

    [[nodiscard]] Vec2 center() const;
};

/// Moves `origin` to (0, 0).
[[nodiscard]] Convex toConvex(const Shape& shape, Vec2 origin, float pixelsPerMeter);

/// The rectangle between the round ends of a capsule.
[[nodiscard]] Convex shaftOf(const Convex& capsule);

/// Moves all edges of a polygon inward alike, so far that a skin of this thickness still covers every corner.
[[nodiscard]] Convex underSkin(const Convex& polygon, float skin);

} // namespace carom::box2d
