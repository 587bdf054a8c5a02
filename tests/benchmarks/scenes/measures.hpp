// Measures of a pile, in double precision. They share no code with any engine.
#pragma once

#include "scenes/scenes.hpp"

namespace carom::bench {

/// The greatest overlap, in px, between pieces of different bodies, from `firstBody` on.
/// The pieces must be all circles or all polygons.
[[nodiscard]] double deepestOverlap(const Pile& pile, std::size_t firstBody = 0);
/// How many dynamic bodies have their origin outside the container.
[[nodiscard]] double escapedBodies(const Pile& pile);
/// How many dynamic bodies have their origin further than `radius` from a point.
[[nodiscard]] double bodiesBeyond(const Pile& pile, Vec2 center, double radius);
/// The furthest that any body has moved down, in px.
[[nodiscard]] double greatestSag(const Pile& pile, std::span<const Pile::Body> before);
/// The mean distance in px between the two points that each hinge holds together.
[[nodiscard]] double meanJointGap(const Pile& pile, std::span<const Pile::Body> before);
/// Of the dynamic bodies, in px/s.
[[nodiscard]] double meanSpeed(const Pile& pile);
/// The sum of r²v², which is proportional to the kinetic energy of balls that do not spin.
[[nodiscard]] double ballEnergy(const Pile& pile, std::span<const Pile::Body> bodies);

} // namespace carom::bench
