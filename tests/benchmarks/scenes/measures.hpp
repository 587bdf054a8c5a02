// Measures of a pile, in double precision. They share no code with any engine.
#pragma once

#include "scenes/scenes.hpp"

namespace carom::bench {

/// The greatest overlap, in px, between pieces of different bodies, from `firstBody` on.
/// The pieces must be all circles or all polygons.
[[nodiscard]] double deepestOverlap(const Pile& pile, std::size_t firstBody = 0);
/// How many bodies have their origin outside the container.
[[nodiscard]] double escapedBodies(const Pile& pile);
/// Of the bodies in the container, in px/s.
[[nodiscard]] double meanSpeed(const Pile& pile);
/// The sum of r²v², which is proportional to the kinetic energy of balls that do not spin.
[[nodiscard]] double ballEnergy(const Pile& pile, std::span<const Pile::Body> bodies);

} // namespace carom::bench
