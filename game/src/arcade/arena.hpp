/// What the parts of the arcade share. Mint things are mirrors: they are Solid and not Hurt, so shots bank off them.
#pragma once

#include "common/mode.hpp"

namespace game {

/// The walls are on every layer.
namespace layer {
inline constexpr Layers ship = Layers::fromBits(1U << 1U);
inline constexpr Layers shot = Layers::fromBits(1U << 2U);
inline constexpr Layers bolt = Layers::fromBits(1U << 3U);
inline constexpr Layers foe = Layers::fromBits(1U << 4U);
inline constexpr Layers rock = Layers::fromBits(1U << 5U);
inline constexpr Layers mirror = Layers::fromBits(1U << 6U);
inline constexpr Layers pickup = Layers::fromBits(1U << 7U);
inline constexpr Layers warp = Layers::fromBits(1U << 8U);
inline constexpr Layers wreck = Layers::fromBits(1U << 9U);
} // namespace layer

/// One game of the arcade. It outlives its objects, so their handlers may keep a reference to it.
struct Arena {
    Stage& stage;
    Object ship{}; ///< Not alive once the game is lost.
    Vec2 prey{};   ///< Where the ship was last seen.
    int wave = 0;
    std::uint64_t score = 0;
    std::uint64_t bankedKills = 0;
    std::uint64_t bossesBeaten = 0;

    /// 1 in the first wave, and rising: it multiplies the enemies' speed and rate of fire.
    [[nodiscard]] float pace() const { return std::min(2.2F, 0.95F + 0.05F * static_cast<float>(wave)); }

    /// A picture's pixels as something that blocks ships and can be shot.
    [[nodiscard]] Hitbox flesh(std::string_view picture) const {
        return stage.collision.fit(picture).as(Role::Solid | Role::Hurt).layer(layer::foe);
    }

    /// A picture's pixels as something that shots bank off.
    [[nodiscard]] Hitbox mirror(std::string_view picture) const {
        return stage.collision.fit(picture, {.tolerance = 1, .alpha = 220}).as(Role::Solid).layer(layer::mirror);
    }
};

/// Marks what harms the ship by touch. A wave lasts until none is left.
struct Hostile {};

/// `size` is 0, 1 or 2. When destroyed, it splits into smaller ones.
Object spawnAsteroid(Arena& arena, int size, Vec2 position, Vec2 velocity);

Object spawnDart(Arena& arena, Vec2 position);
Object spawnWarden(Arena& arena, Vec2 position);
Object spawnRam(Arena& arena, Vec2 position);
Object spawnSentry(Arena& arena, Vec2 position);
Object spawnBoss(Arena& arena, Vec2 position);

} // namespace game
