// The library's samples of characters.md, and those of queries.md on filters and cells.
#include "support/catch.hpp"

#include <carom/collision/mover.hpp>

using namespace carom;

TEST_CASE("The manual's character crouches into a tunnel, and stands up when there is room") {
    World world;
    const Hitbox tile = box({8, 8}, {16, 16});
    const BodyId map =
        world.create({.type = BodyType::Static,
                      .hitbox = tileGrid({.columns = 6,
                                          .rows = 3,
                                          .tiles = {tile},
                                          .cells = {0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1}}),
                      .position = {-16, -32}});
    const Hitbox crouched = box({0, -7}, {12, 14});

    const Hitbox standing = box({0, -12}, {12, 24}); // The body's origin is at the feet.
    const BodyId hero = world.create({.type = BodyType::Kinematic, .hitbox = standing});
    Mover mover{{.maxSlope = degrees(50), .stepHeight = 4}};
    Vec2 velocity;
    const auto update = [&](float walk, bool jump) {
        velocity = {walk * 120, jump && mover.onFloor() ? -400 : velocity.y + 980.F / 60};
        velocity = mover.move(world, hero, velocity).velocity;
        world.step();
    };

    world.setHitbox(hero, crouched);
    bool crouching = true;
    for (int step = 0; step < 60; ++step) {
        update(1, false);
        const bool downIsHeld = step < 10;
        if (crouching && !downIsHeld && world.fitsWith(hero, standing)) {
            world.setHitbox(hero, standing);
            crouching = false;
        }
        REQUIRE(crouching == (world.position(hero).x < 37.9F));
    }
    CHECK((mover.onFloor() && mover.onWall()));

    const bool ledgeAhead = !mover.tryMove(world, hero, {-600, 0}).floor; // 10 px to the left.
    CHECK_FALSE(ledgeAhead);

    const Vec2 feet = world.position(hero);
    const QueryFilter ground{.roles = Role::Solid, .ignore = hero, .respectOneWay = true, .ignoreStart = true};
    const auto below = world.cast(Ray{feet - Vec2{0, 1}, {0, 100}}, ground);
    CHECK(below.value().cell == Cell{4, 2});

    for (const QueryHit& hit : world.overlapAll({Circle{feet, 10}}, {.eachCell = true}))
        if (hit.body == map)
            world.setTile(map, *hit.cell, 0);
    CHECK_FALSE(world.castAny(Ray{feet - Vec2{0, 1}, {0, 100}}, ground));
}
