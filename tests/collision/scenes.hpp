// Seeded hitboxes and scenes that the collision tests share.
#pragma once

#include "support/random.hpp"

#include <carom/collision/world.hpp>

namespace carom::test {

/// A concave outline that never crosses itself, within `size` of the origin.
[[nodiscard]] std::vector<Vec2> randomStar(Random& random, float size, std::size_t points);
/// Nested groups, some of them wide, with every kind of leaf, role and gate. It reaches about `size` from its origin.
[[nodiscard]] Hitbox randomTree(Random& random, float size);
/// Tiles of several shapes, one of which reaches outside its cell. Some grids are isometric.
[[nodiscard]] Hitbox randomGrid(Random& random, int side);
/// Even or uneven, mirrored or not.
[[nodiscard]] Vec2 randomScale(Random& random);
/// Four frames with the Hurt parts "torso" and "head". The Hit part "sword" is out in the last three.
[[nodiscard]] Hitbox fighter();

enum class Scene : std::uint8_t {
    Pile,    ///< Mixed shapes and compounds fall through a sensor onto a turning paddle.
    Balls,   ///< Elastic balls of mixed size and speed.
    Brawl,   ///< Animated fighters, bullets, crates and sensors on a tile grid.
    Harbour, ///< The pile, with materials, filters and impact events, falls into water under a moving magnet.
    Joints   ///< Chains with every kind of joint, some of which break, fall on each other under a net.
};
inline constexpr std::array everyScene{Scene::Pile, Scene::Balls, Scene::Brawl, Scene::Harbour, Scene::Joints};

[[nodiscard]] std::string_view nameOf(Scene scene);
/// With about `count` bodies, at the same density whatever their number.
[[nodiscard]] SceneDef makeScene(Scene scene, int count, std::uint64_t seed = 1);

/// Makes the calls of a game before step number `step`: it creates, destroys, pushes and moves bodies. The calls depend
/// only on that number and on the world, so they repeat after a rollback.
void meddle(World& world, int step);
/// Covers every bit of the bodies' motion and of the last step's events and hits, in their order.
[[nodiscard]] std::uint64_t digest(const World& world);
/// The digest after each of `count` steps, with meddle() before each.
[[nodiscard]] std::vector<std::uint64_t> play(World& world, int count, int firstStep = 0);
/// The same for a new world.
[[nodiscard]] std::vector<std::uint64_t> play(const SceneDef& scene, const WorldSettings& settings, int count);
/// The number of the first step in which two runs differ, or -1.
[[nodiscard]] int firstDifference(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

} // namespace carom::test
