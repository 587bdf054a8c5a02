#include "laws.hpp"
#include "support/catch.hpp"

#include <algorithm>

using namespace carom;
using laws::gravity;

namespace {

void run(World& world, int steps) {
    for (int step = 0; step < steps; ++step)
        world.step();
}

/// Three boxes stacked on a shelf whose top is at y = 0, and a fourth by itself, all left to come to rest.
struct Shelf {
    World world;
    BodyId shelf;
    std::vector<BodyId> stack;
    BodyId loner;

    explicit Shelf(BodyType type = BodyType::Static, bool sleep = true)
        : world(WorldSettings{.gravity = {0, gravity}, .sleep = sleep}) {
        shelf = world.create({.type = type, .hitbox = box({0, 5}, {200, 10}).named("board")});
        for (const float y : {-16.0F, -48.0F, -80.0F})
            stack.push_back(world.create({.hitbox = box({32, 32}), .position = {0, y}}));
        world.create({.type = BodyType::Static, .hitbox = box({1000, 5}, {200, 10})});
        loner = world.create({.hitbox = box({32, 32}), .position = {1000, -16}});
        run(world, 180);
    }

    [[nodiscard]] auto sleepers() const {
        return std::ranges::count_if(stack, [&](BodyId body) { return world.isAsleep(body); });
    }
};

} // namespace

TEST_CASE("A stack at rest falls asleep, stays where it is and costs nothing") {
    Shelf scene{GENERATE(BodyType::Static, BodyType::Kinematic)};
    REQUIRE(scene.sleepers() == 3);
    const std::uint64_t hash = scene.world.hash();
    run(scene.world, 10);
    CHECK(scene.world.hash() == hash);
    CHECK(scene.world.counters().leafTests == 0);
    CHECK(scene.world.velocity(scene.stack[2]) == Vec2{});
}

TEST_CASE("Nothing sleeps in a world that forbids it") {
    CHECK(Shelf{BodyType::Static, false}.sleepers() == 0);
}

TEST_CASE("Sleepers are in free fall from the step after their shelf goes") {
    Shelf scene;
    World& world = scene.world;
    REQUIRE(scene.sleepers() == 3);
    SECTION("destroyed") {
        world.destroy(scene.shelf);
    }
    SECTION("teleported") {
        world.teleport(scene.shelf, Vec2{-500, 0});
    }
    SECTION("switched off") {
        world.setPartEnabled(scene.shelf, "board", false);
    }
    SECTION("given another hitbox") {
        world.setHitbox(scene.shelf, box({-500, 5}, {200, 10}));
    }
    SECTION("made dynamic") {
        world.setType(scene.shelf, BodyType::Dynamic);
    }
    world.step();
    for (const BodyId body : scene.stack)
        CHECK_THAT(world.velocity(body).y, WithinRel(gravity / 60, 0.01F));
    CHECK(world.isAsleep(scene.loner));
}

TEST_CASE("Sleepers follow a kinematic shelf that starts to move") {
    Shelf scene{BodyType::Kinematic};
    REQUIRE(scene.sleepers() == 3);
    const float speed = GENERATE(-30.0F, 30.0F, 1.0F);
    scene.world.setVelocity(scene.shelf, {0, speed});
    run(scene.world, 120);
    CHECK_THAT(scene.world.position(scene.stack[2]).y, WithinAbs(-80 + 2 * speed, 0.5));
}

TEST_CASE("A whole island wakes, and no other, when one of its bodies is disturbed") {
    Shelf scene;
    World& world = scene.world;
    REQUIRE(scene.sleepers() == 3);
    const BodyId top = scene.stack[2];
    const float mass = world.mass(top).mass;
    SECTION("by a force") {
        world.applyForce(top, {mass * gravity, 0});
    }
    SECTION("by an impulse") {
        world.applyImpulse(top, {mass * 50, 0});
    }
    SECTION("by a new velocity") {
        world.setVelocity(top, {50, 0});
    }
    SECTION("by a ball within the step") {
        world.create(laws::elasticBall(8, {-30, -80}, {1200, 0}));
    }
    SECTION("by a kinematic body") {
        world.create({.type = BodyType::Kinematic, .hitbox = circle(8), .position = {-25, -80}, .velocity = {120, 0}});
    }
    world.step();
    CHECK(world.velocity(top).x > 1);
    CHECK(scene.sleepers() == 0);
    CHECK(world.isAsleep(scene.loner));
}

TEST_CASE("Sleepers notice a change of gravity") {
    Shelf scene;
    scene.world.setGravity({0, -gravity});
    scene.world.step();
    CHECK_THAT(scene.world.velocity(scene.loner).y, WithinRel(-gravity / 60, 0.01F));
}

TEST_CASE("A slow elastic ball in free space never sleeps") {
    const float speed = GENERATE(3.0F, 0.1F);
    World world;
    const BodyId ball = world.create(laws::elasticBall(8, {}, {speed, 0}));
    run(world, 600);
    CHECK_FALSE(world.isAsleep(ball));
    CHECK_THAT(world.position(ball).x, WithinRel(10 * speed, 0.001F));
}

TEST_CASE("A heavy ball that a light one has barely set moving coasts on, and keeps the momentum") {
    World world;
    const BodyId light = world.create({.hitbox = circle(5), .velocity = {3, 0}, .mass = 1, .restitution = 1});
    const BodyId heavy = world.create({.hitbox = circle(5), .position = {11, 0}, .mass = 999});
    run(world, 120);
    CHECK(world.velocity(light).x + 999 * world.velocity(heavy).x == Approx(3).epsilon(0.001));
}
