// Characters on floors that the solver moves, and beside crates that are not on level ground.
#include "walker.hpp"

using namespace carom;
using namespace carom::test;

TEST_CASE("A character rides a lift that a motor drives") {
    const float mass = GENERATE(0.F, 3000.F);
    const Vec2 axis = GENERATE(Vec2{0, -1}, Vec2{0.6F, 0.8F});
    CAPTURE(mass, axis);
    World world{{.gravity = {0, 980}}};
    const BodyId lift = world.create({.hitbox = block({-40, 0}, {40, 6}).oneWay(GENERATE(false, true))});
    const JointId rail =
        world.join({}, lift, {.type = JointType::Slider, .axis = axis, .linearMotor = LinearMotor{0, 1e9F}});
    Walker hero{world, figure(false), {20, -5}, {.mass = mass}};
    hero.walk(0, 20);
    world.setLinearMotor(rail, LinearMotor{200, 1e9F});
    for (int step = 0; step < 60; ++step) {
        REQUIRE(hero.walk(0, 1) == 0);
        hero.mover.catchUp(world, hero.body);
        REQUIRE(hero.feet() == Near{world.position(lift) + Vec2{20, 0}, 0.1F});
    }
    CHECK(world.position(lift) == Near{axis * 200, 4});
    CHECK(hero.mover.last().floor.value().velocity == Near{axis * 200, 1});
}

TEST_CASE("A character rides a swing, and its weight does not drive it higher") {
    const float mass = GENERATE(0.F, 500.F, 20'000.F);
    CAPTURE(mass);
    World world{{.gravity = {0, 980}}};
    const BodyId seat = world.create({.hitbox = block({-40, 0}, {40, 6}), .position = {60, 0}});
    for (const float x : {-35.F, 35.F})
        world.join({}, seat, {.type = JointType::Distance, .anchor = {x, -120}, .anchorB = Vec2{60 + x, 0}});
    Walker hero{world, figure(GENERATE(false, true)), {70, 0}, {.mass = mass}};
    float leftmost = 0;
    for (int step = 0; step < 400; ++step) {
        REQUIRE(hero.walk(0, 1) == 0);
        hero.mover.catchUp(world, hero.body);
        REQUIRE(hero.feet() == Near{world.position(seat) + Vec2{10, 0}, 0.5F});
        REQUIRE(world.position(seat).y > -1);
        leftmost = std::min(leftmost, world.position(seat).x);
    }
    CHECK(leftmost < -30);
}

TEST_CASE("A character rides a crate that rides a belt, and lets a still crate sleep") {
    const float belt = GENERATE(0.F, 90.F);
    const float mass = GENERATE(0.F, 500.F, 50'000.F);
    CAPTURE(belt, mass);
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-100, 0}, {900, 9}).surfaceSpeed(belt));
    const BodyId crate = world.create({.hitbox = box({30, 30}), .position = {0, -15}});
    Walker hero{world, figure(false), {5, -30}, {.mass = mass}};
    CHECK(hero.walk(0, 180) == 0);
    hero.mover.catchUp(world, hero.body);
    CHECK(world.velocity(crate) == Near{{belt, 0}, 1});
    CHECK(hero.feet() == Near{{world.position(crate).x + 5, -30}, 1});
    CHECK((world.isAsleep(crate) || belt != 0 || mass != 0));
}

TEST_CASE("A raft floats lower by the weight of a character") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-200, 0}, {200, 200}).field({.density = 4, .drag = 6}));
    const BodyId raft = world.create({.hitbox = box({100, 20}), .position = {0, -5}, .fixedRotation = true});
    Walker hero{world, figure(true), {0, -40}, {.mass = 2000}};
    hero.walk(0, 400);
    // Raft and character weigh as much as 10 px of the raft's width in water.
    CHECK(world.position(raft) == Near{{}, 0.3F});
    CHECK(hero.feet() == Near{{0, -10}, 0.3F});
}

TEST_CASE("A character pushes a crate up a slope and a ball along the ground") {
    const bool ball = GENERATE(false, true);
    const std::optional<float> strength = GENERATE(std::optional<float>{}, std::optional{1e8F});
    CAPTURE(ball, strength.has_value());
    World world{{.gravity = {0, 980}}};
    addStatic(world, polygon({{-50, 0}, {80, 0}, {680, ball ? 0.F : -150.F}, {680, 20}, {-50, 20}}));
    const BodyId load = world.create({.hitbox = ball ? circle(20) : box({30, 30}), .position = {40, -20}});
    run(world, 60);
    Walker hero{world, figure(GENERATE(false, true)), {}, {.pushes = true, .strength = strength}};
    for (int step = 0; step < 180; ++step) {
        REQUIRE(hero.walk(90, 1) == 0);
        REQUIRE(length(world.velocity(load)) < 200);
    }
    CHECK(hero.feet().x > 240);
    CHECK(world.position(load).x > hero.feet().x + 20);
}

TEST_CASE("Seen from above, a character pushes a crate to a wall and slides along it") {
    const std::optional<float> strength = GENERATE(std::optional<float>{}, std::optional{1e8F});
    World world;
    addStatic(world, tileRows(std::vector<std::string>(20, "#")), {100, -160});
    const BodyId crate = world.create({.hitbox = box({40, 40}), .position = {40, 0}, .damping = 10});
    const BodyId hero = addKinematic(world, GENERATE(circle(10), box({20, 20})));
    Mover mover{{.up = {}, .pushes = true, .strength = strength}};
    const auto walk = [&](Vec2 velocity) {
        for (int step = 0; step < 60; ++step) {
            REQUIRE_FALSE(mover.move(world, hero, velocity).crushed);
            world.step();
            REQUIRE(world.position(crate).x < 81);
        }
    };
    walk({120, 0});
    CHECK(world.position(hero) == Near{{50, 0}, 0.5F});
    walk({120, 90});
    CHECK(world.position(hero).x > 89);
}

TEST_CASE("A crate that falls on a character or is thrown at it does not move it") {
    const Vec2 from = GENERATE(Vec2{0, -200}, Vec2{-60, -16});
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-200, 0}, {200, 9}));
    const BodyId crate =
        world.create({.hitbox = box({24, 24}), .position = from, .velocity = {from.x * -15, 0}, .mass = 1e5F});
    Walker hero{world, figure(false), {}};
    for (int step = 0; step < 90; ++step) {
        REQUIRE((hero.walk(0, 1) == 0 && !hero.mover.last().crushed));
        REQUIRE(hero.feet() == Near{});
    }
    CHECK((from.x == 0 ? world.position(crate) == Near{{0, -44}, 0.5F} : world.position(crate).x < -19));
}

TEST_CASE("A character jumps onto a pile of crates and off it, and the pile stays") {
    const float mass = GENERATE(0.F, 500.F);
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-200, 0}, {400, 9}));
    world.create({.hitbox = box({30, 30}), .position = {60, -15}});
    const BodyId top = world.create({.hitbox = box({30, 30}), .position = {60, -45}});
    Walker hero{world, figure(GENERATE(false, true)), {}, {.mass = mass}};
    hero.walk(100, 40);
    hero.fall = -400;
    hero.walk(60, 35);
    hero.walk(0, 20);
    CHECK(hero.mover.last().floor.value().body == top);
    hero.fall = -300;
    hero.walk(120, 90);
    CHECK(hero.feet().x > 200);
    CHECK(world.position(top) == Near{{60, -45}, 1});
}

TEST_CASE("A bridge of light planks on ropes comes to rest under a character, wherever it stands") {
    const float x = GENERATE(20.F, 70.F, 98.F);
    CAPTURE(x);
    World world{{.gravity = {0, 980}}};
    const auto rope = [](float from, float to) {
        return JointDef{.type = JointType::Distance,
                        .anchor = {from, 0},
                        .anchorB = Vec2{to, 0},
                        .lengthLimits = LengthLimits{0, 2.3F}};
    };
    BodyId last;
    for (int i = 0; i < 8; ++i) {
        const auto left = static_cast<float>(16 * i);
        const BodyId plank = world.create({.hitbox = box({15, 4}), .position = {left + 8, 0}, .damping = 2});
        world.join(last, plank, rope(left - 1, left + 1));
        last = plank;
    }
    world.join({}, last, rope(129, 127));
    Walker hero{world, figure(false, 12, 24), {x, -26}, {.stepHeight = 6, .mass = 300}};
    hero.walk(0, 120);
    const Vec2 rest = hero.feet();
    for (int step = 0; step < 180; ++step) {
        REQUIRE(hero.walk(0, 1) == 0);
        REQUIRE(hero.feet() == Near{rest, 2});
    }
}
