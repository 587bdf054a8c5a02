#pragma once

#include "support/catch.hpp"

#include <carom/collision/world.hpp>

#if CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

namespace carom::test {

inline constexpr Vec2 down{0, 980};
inline constexpr float skin = 1; // px

/// Runs the test case once for each backend of this build.
inline World worldOnEachBackend(const WorldSettings& settings = {}) {
    World world{settings};
#if CAROM_HAS_BOX2D
    world.addBackend(box2dBackend());
#endif
    const std::vector<std::string> names = world.backends();
    world.useBackend(GENERATE_COPY(from_range(names)));
    UNSCOPED_INFO("on " << world.backend());
    return world;
}

inline void run(World& world, int steps) {
    for (; steps > 0; --steps)
        world.step();
}

/// Its top is at y = 0.
inline BodyId addFloor(World& world, const Hitbox& hitbox = box({0, 10}, {4000, 20})) {
    return world.create({.name = "floor", .type = BodyType::Static, .hitbox = hitbox, .friction = 0.5F});
}

} // namespace carom::test
