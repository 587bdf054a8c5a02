#pragma once

#include <carom/collision/body.hpp>

namespace carom::test {

/// A scene of the kind that a game has: mixed shapes, sizes, masses, materials and speeds, with or without gravity and
/// walls, among platforms, tiles and moving obstacles. Some bodies start inside each other.
[[nodiscard]] SceneDef randomScene(std::uint64_t seed);

/// The same scene with joints, materials, fields, locks and filters added.
[[nodiscard]] SceneDef randomMachine(std::uint64_t seed);

} // namespace carom::test
