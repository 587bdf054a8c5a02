// Simple shapes around a convex hull. Each takes the hull's corners, clockwise on screen and at least one, and
// encloses them exactly: what rounding to float would cut off is added back.
#pragma once

#include <carom/collision/geometry.hpp>

namespace carom::fitting {

[[nodiscard]] Box enclosingBox(std::span<const Vec2> hull);
[[nodiscard]] Circle enclosingCircle(std::span<const Vec2> hull);
[[nodiscard]] Capsule enclosingCapsule(std::span<const Vec2> hull);
/// A Polygon, or a Segment if the hull has no area.
[[nodiscard]] Shape enclosingOrientedBox(std::span<const Vec2> hull);
/// The hull itself, in as few Polygons as can hold it, or a Segment if it has no area.
[[nodiscard]] std::vector<Shape> hullPieces(std::span<const Vec2> hull);

} // namespace carom::fitting
