#pragma once

#include <carom/core/vec2.hpp>

#include <array>
#include <span>
#include <vector>

namespace carom::detail {

/// Positive if a, b, c run clockwise on screen. Doubles hold the products of floats' differences exactly.
inline double orientation(Vec2 a, Vec2 b, Vec2 c) {
    return (double{b.x} - a.x) * (double{c.y} - a.y) - (double{b.y} - a.y) * (double{c.x} - a.x);
}

/// Left to right, then top to bottom.
struct SweepOrder {
    bool operator()(Vec2 a, Vec2 b) const { return a.x < b.x || (a.x == b.x && a.y < b.y); }
};

/// Clockwise triangles, made of the outline's own points, that cover its inside. Throws Error if it crosses itself.
std::vector<std::array<Vec2, 3>> triangulate(std::span<const Vec2> outline);

} // namespace carom::detail
