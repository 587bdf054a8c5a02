#pragma once

#include "arcade/arena.hpp"

namespace game {

enum class Power : std::uint8_t { Spread, Rapid, Shield, Life };

struct Pickup {
    Power power = Power::Spread;
};

[[nodiscard]] std::string pictureOf(Power power);
/// It waits some seconds for the ship to touch it.
Object spawnPickup(Arena& arena, Vec2 position, Power power);
/// Spawns a random one, with this probability.
void dropPickup(Arena& arena, Vec2 position, float chance);

} // namespace game
