// The samples of hitboxes.md, events.md, queries.md and library.md.
#include "support/catch.hpp"

#include <carom/collision/mover.hpp>
#include <carom/collision/world.hpp>

using namespace carom;

TEST_CASE("The manual's boss has parts that are named, moved and struck") {
    const Hitbox shape = group({
        polygon({{-60, -40}, {60, -40}, {60, 40}, {0, 10}, {-60, 40}}).named("hull").as(Role::Solid | Role::Hurt),
        circle({0, 4}, 8).named("core").as(Role::Hurt).priority(1),
        group({box({20, 0}, {40, 8}), circle({44, 0}, 6).named("claw").as(Role::Hit)}).named("arm").at({60, 0}),
    });
    World world;
    const BodyId boss = world.create({.type = BodyType::Kinematic, .hitbox = shape, .position = {400, 200}});

    world.setPartPose(boss, "arm", {.angle = degrees(90)}); // About the point given to at().
    world.setPartEnabled(boss, "claw", false);              // Short for "arm/claw".
    world.setScale(boss, {-1, 1});                          // Face the other way.
    CHECK(world.overlap(Vec2{337, 238}).value().part.is("arm"));

    world.create({.hitbox = circle(2).as(Role::Hit),
                  .position = {400, 600},
                  .velocity = {0, -30'000},
                  .hitRules = {.pierce = false}});
    world.step();
    int health = 100;
    for (const Hit& hit : world.hits()) {
        health -= hit.part.is("core") ? 10 : 1;
        if (world.contains(hit.attacker))
            world.destroy(hit.attacker);
    }
    CHECK(health == 90);
    CHECK(world.bodyCount() == 1);
}

TEST_CASE("The manual's knight draws a sword") {
    World world;
    const Hitbox torso = capsule({0, -10}, {0, 10}, 8).named("torso").as(Role::Hurt);
    const Hitbox sword = box({25, 0}, {30, 3}).named("sword").as(Role::Hit).sweep(Sweep::Poses);
    const Hitbox frames =
        animated({{torso, 0.2F}, {group({torso, sword.at({}, degrees(-60))}), 0.05F}, {group({torso, sword}), 0.1F}},
                 {{.name = "idle"}, {.name = "slash", .first = 1, .last = 2, .repeat = 1}});
    const BodyId knight = world.create({.type = BodyType::Kinematic, .hitbox = frames, .clip = "idle"});
    world.play(knight, "slash");
    for (int step = 0; step < 20; ++step)
        world.step();
    CHECK(world.overlap(Vec2{38, 0}).value().part.is("sword"));
    CHECK_FALSE(world.isPlaying(knight));
}

TEST_CASE("The manual's hero walks a level, where queries and a sensor find it") {
    World world;
    const Hitbox rock = box({8, 8}, {16, 16}).named("rock");
    const Hitbox ledge = box({8, 2}, {16, 4}).named("ledge").oneWay();
    const Hitbox map = tileGrid({.columns = 4, .rows = 2, .tiles = {rock, ledge}, .cells = {0, 0, 0, 0, 1, 2, 2, 1}});
    const BodyId level = world.create({.type = BodyType::Static, .hitbox = map});
    world.setTile(level, {.column = 3, .row = 0}, 1);

    const BodyId hero = world.create({.type = BodyType::Kinematic, .hitbox = box({10, 12}), .position = {8, 0}});
    Mover mover{{.maxSlope = degrees(50), .stepHeight = 4}};
    Vec2 velocity;
    const auto update = [&](float walk, bool jump) {
        velocity = {walk * 120, jump && mover.onFloor() ? -400 : velocity.y + 980.F / 60};
        velocity = mover.move(world, hero, velocity).velocity;
        world.step();
    };

    const BodyId door =
        world.create({.type = BodyType::Static, .hitbox = box({4, 16}).as(Role::Sensor), .position = {30, 60}});
    for (int step = 0; step < 60; ++step)
        update(1, false);
    CHECK((mover.onFloor() && mover.onWall()));

    const Vec2 eye = world.position(hero);
    const auto seen = world.cast(Ray{.origin = eye, .move = {500, 0}}, {.roles = Role::Solid, .ignore = hero});
    const std::vector<QueryHit> blasted = world.overlapAll({Circle{eye, 40}}, {.layers = {0}});
    const auto closest = world.nearest(eye, 200, {.accept = [](BodyId, Part part) { return part.is("ledge"); }});
    CHECK_THAT(seen.value().distance, WithinAbs(5, 0.01));
    CHECK(blasted.size() == 3);
    CHECK_THAT(closest.value().distance, WithinAbs(6, 0.01));

    world.teleport(hero, Vec2{30, 60});
    world.step();
    int inDoorway = 0;
    for (const TouchEvent& event : world.bodyEvents()) {
        if (event.a == door || event.b == door)
            inDoorway += event.phase == TouchPhase::Begin ? 1 : -1;
    }
    CHECK(inDoorway == 1);
}

TEST_CASE("The manual's ball bounces, and does so again after a rollback") {
    carom::World world{{.gravity = {0, 980}, .walls = carom::Rect{{0, 0}, {800, 600}}}};
    const carom::BodyId ball = world.create({.hitbox = carom::circle(8), .position = {400, 100}, .restitution = 0.8F});
    for (int frame = 0; frame < 30; ++frame)
        world.step(1.F / 60);
    const carom::Vec2 where = world.position(ball);
    CHECK_THAT(where.y, WithinAbs(222.5, 0.01));

    carom::Snapshot snapshot;
    world.save(snapshot);
    world.step();
    const std::uint64_t predicted = world.hash();
    world.restore(snapshot);
    world.step();
    CHECK(world.hash() == predicted);

    const auto contact = manifold(Circle{{}, 5}, {.position = {0, 0}}, Box{{}, {10, 10}}, {.position = {8, 0}});
    CHECK(contact.value().depth == 2);
}
