// Damping, locks, top speeds and switching bodies off.
#include "checks.hpp"

#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <cmath>

using namespace carom;
using namespace carom::test;

TEST_CASE("Spin is damped like speed, unless it has a damping of its own") {
    World world;
    const BodyId plain = world.create({.hitbox = circle(1), .velocity = {100, 0}, .spin = degrees(100), .damping = 2});
    BodyDef def = world.describe(plain);
    def.position.y = 50;
    def.angularDamping = 0.5F;
    const BodyId apart = world.create(def);
    run(world, 60);
    CHECK_THAT(world.spin(plain).asDegrees(), WithinRel(100 * std::exp(-2.F), 1e-4F));
    CHECK_THAT(world.spin(apart).asDegrees(), WithinRel(100 * std::exp(-0.5F), 1e-4F));
    CHECK(world.velocity(apart) == world.velocity(plain));
    world.setAngularDamping(apart, {});
    CHECK(world.angularDamping(apart) == 2);
}

TEST_CASE("Locks and top speeds hold on every backend") {
    World world{{.gravity = {300, 980}}};
#ifdef CAROM_HAS_BOX2D
    world.addBackend(box2dBackend());
#endif
    const std::string backend = GENERATE_REF(from_range(world.backends()));
    CAPTURE(backend);
    world.useBackend(backend);
    const BodyId piston = world.create({.hitbox = box({10, 10}), .velocity = {50, 0}, .lockedAxes = Axes::X});
    const BodyId feather = world.create({.hitbox = circle(2), .position = {900, 0}, .topSpeed = 120});
    world.applyImpulse(piston, {900, 0});
    world.applyForce(piston, {900, 0});
    world.explode({.center = {-30, 0}, .radius = 50, .impulsePerWidth = 100});
    run(world, 60);
    CHECK(world.position(piston).x == 0);
    CHECK(world.velocity(piston) == Near{{0, 980}, 0.1F});
    CHECK_THAT(length(world.velocity(feather)), WithinRel(120.F, 1e-5F));
    const Vec2 before = world.position(feather);
    run(world, 60);
    CHECK_THAT(length(world.position(feather) - before), WithinAbs(120, backend == "carom" ? 0.05 : 18));
    world.setLockedAxes(piston, Axes::Y);
    run(world, 30);
    CHECK(world.velocity(piston) == Near{{150, 0}, 0.1F});
}

TEST_CASE("A locked body is a wall along its locked axis, and free along the other") {
    World world;
    const BodyId slider = world.create({.hitbox = circle(10), .mass = 1, .friction = 0, .lockedAxes = Axes::X});
    const BodyId ball = world.create({.hitbox = circle(10),
                                      .position = {-100, -100},
                                      .velocity = {300, 300},
                                      .mass = 1,
                                      .friction = 0,
                                      .restitution = 1});
    run(world, 30);
    // Along the normal the inverse masses are 1 and 1/2, so each axis takes an impulse of 2 * 300 / 1.5.
    CHECK(world.velocity(slider) == Near{{0, 400}, 0.1F});
    CHECK(world.velocity(ball) == Near{{-100, -100}, 0.1F});
    CHECK(world.position(slider).x == 0);
}

TEST_CASE("A ball between two bumpers stays between them, and under any top speed") {
    const std::optional<float> top = GENERATE(std::optional<float>{}, std::optional{900.F});
    World world;
    addStatic(world, group({box({-30, 0}, {2, 200}), box({30, 0}, {2, 200})}).restitution(GENERATE(1.2F, 5.F)));
    const BodyId ball = world.create({.hitbox = circle(5), .velocity = {300, 0}, .friction = 0, .topSpeed = top});
    for (int step = 0; step < 300; ++step) {
        world.step();
        REQUIRE(std::abs(world.position(ball).x) < 24.3F);
        REQUIRE(length(world.velocity(ball)) <= top.value_or(limits::speed) * 1.0001F);
    }
}

TEST_CASE("A cart keeps its top speed on a floor") {
    World world{{.gravity = {0, 980}, .walls = Walls{{{0, -100}, {9000, 0}}, 0}}};
    const BodyId cart =
        world.create({.hitbox = box({20, 10}), .position = {50, -5}, .velocity = {500, 0}, .topSpeed = 100});
    run(world, 120);
    CHECK(world.velocity(cart) == Near{{100, 0}, 0.1F});
}

TEST_CASE("A body that is switched off is nowhere, and goes on as it was when switched on") {
    World world{{.gravity = {0, 980}}};
#ifdef CAROM_HAS_BOX2D
    world.addBackend(box2dBackend());
#endif
    const std::string backend = GENERATE_REF(from_range(world.backends()));
    CAPTURE(backend);
    world.useBackend(backend);
    addStatic(world, circle(900).as(Role::Sensor));
    const BodyId ball = world.create({.hitbox = circle(5), .velocity = {60, 0}, .gravityScale = 0});
    CHECK(run(world, 1).begins.size() == 1);

    world.setEnabled(ball, false);
    world.applyForce(ball, {1e6F, 0});
    Snapshot off;
    world.save(off);
    CHECK_FALSE(world.overlapAny(Vec2{1, 0}, {.roles = Role::Solid}));
    CHECK(run(world, 30).ends == Steps{1});
    CHECK(world.counters().awakeBodies == 0);
    CHECK(world.position(ball) == Near{{1, 0}});

    world.teleport(ball, Vec2{0, 100});
    world.setEnabled(ball, true);
    CHECK(world.overlapAny(Vec2{0, 100}, {.roles = Role::Solid}));
    CHECK(run(world, 60).begins == Steps{1});
    CHECK(world.position(ball) == Near{{60, 100}});

    world.restore(off);
    CHECK_FALSE(world.isEnabled(ball));
    CHECK_FALSE(world.overlapAny(Vec2{1, 0}, {.roles = Role::Solid}));
    world.destroy(ball);
    CHECK(run(world, 2).begins.empty());
}

TEST_CASE("What sleeps on a shelf falls, however the shelf stops holding it") {
    World world{{.gravity = {0, 980}}};
    const Hitbox board = tileGrid({.columns = 1, .rows = 1, .tiles = {box({0, 5}, {200, 10})}, .cells = {1}});
    const BodyId shelf = addKinematic(world, group({board.named("board")}));
    const BodyId crate =
        world.create({.hitbox = box({20, 20}), .position = {0, -10}, .collisionGroup = CollisionGroup{1}});
    run(world, 90);
    REQUIRE(world.isAsleep(crate));
    const bool movedFirst = GENERATE(false, true);
    if (movedFirst)
        world.moveTo(shelf, {{700, 300}, degrees(40)});
    const std::array<std::function<void()>, 10> ways{[&] { world.destroy(shelf); },
                                                     [&] { world.setPartEnabled(shelf, "board", false); },
                                                     [&] {
                                                         world.setHitbox(shelf, circle({0, 2000}, 1));
                                                     },
                                                     [&] { world.setEnabled(shelf, false); },
                                                     [&] { world.setTile(shelf, {}, 0); },
                                                     [&] {
                                                         world.teleport(shelf, Vec2{5000, 0});
                                                     },
                                                     [&] { world.setMask(shelf, "", {9}); },
                                                     [&] { world.setPairIgnored(shelf, crate); },
                                                     [&] { world.setCollisionGroup(shelf, CollisionGroup{1}); },
                                                     [&] {
                                                         world.setType(shelf, BodyType::Static);
                                                         world.setPartPose(shelf, "board", {{0, 3000}});
                                                     }};
    const std::size_t way = GENERATE(range(0U, 10U));
    CAPTURE(movedFirst, way);
    ways.at(way)();
    run(world, 6);
    CHECK(world.velocity(crate) == Near{{0, 98}, 0.1F});
}

TEST_CASE("Every option of a body can be read back, described and checked") {
    const BodyDef def{.hitbox = box({4, 4}),
                      .scale = {-2, 3},
                      .friction = 0.7F,
                      .restitution = 0.2F,
                      .damping = 1,
                      .gravityScale = 2,
                      .fixedRotation = true,
                      .angularDamping = 3,
                      .lockedAxes = Axes::Y,
                      .topSpeed = 40,
                      .enabled = false,
                      .collisionGroup = CollisionGroup{5},
                      .impactSpeed = 6,
                      .filtersContacts = true};
    World world;
    const BodyId body = world.create(def);
    CHECK(world.describe(body) == def);
    CHECK(world.scale(body) == def.scale);
    CHECK(world.friction(body) == def.friction);
    CHECK(world.restitution(body) == def.restitution);
    CHECK(world.damping(body) == def.damping);
    CHECK(world.gravityScale(body) == def.gravityScale);
    CHECK(world.hasFixedRotation(body));
    CHECK(world.lockedAxes(body) == Axes::Y);
    CHECK(world.collisionGroup(body) == def.collisionGroup);
    world.setPartPose(body, "", {{1, 2}});
    CHECK(world.partPose(body, "") == Pose{{1, 2}});
    CHECK_THROWS_WITH(world.setTopSpeed(body, -1), mentions("top speed is negative"));
    CHECK_THROWS_WITH(world.setImpactSpeed(body, NAN), mentions("impact speed is not a number"));
    CHECK_THROWS_WITH(world.create({.angularDamping = -1}), mentions("angular damping is negative"));
    CHECK(world.topSpeed(body) == def.topSpeed);
}
