#pragma once

#include "arcade/ship.hpp"

namespace game {

/// Flies the ship, which must be alive, for one step. It sees through queries, and has no more than a player's
/// controls.
[[nodiscard]] Helm autopilot(Arena& arena);

} // namespace game
