// The mover among static and kinematic bodies.
#include "walker.hpp"

using namespace carom;
using namespace carom::test;

TEST_CASE("A character that grows in a tunnel stays inside, is crushed, and can crawl out") {
    const bool round = GENERATE(false, true);
    const float height = GENERATE(36.F, 64.F, 70.F, 200.F);
    const int roof = GENERATE(0, 1, 2);
    const bool movedBefore = GENERATE(true, false);
    CAPTURE(round, height, roof, movedBefore);
    World world;
    addStatic(world, tileRows({std::string(40, '#')}), {-160, 0});
    const std::array roofs{tileRows({std::string(20, '#')}), block({0, 8}, {320, 16}), segment({0, 16}, {320, 16})};
    addStatic(world, roofs.at(static_cast<std::size_t>(roof)), {-160, -48});
    Walker hero{world, figure(round, 16, 30), {3, 0}};
    hero.walk(0, movedBefore ? 2 : 0);
    CHECK_FALSE(world.fitsWith(hero.body, figure(round, 16, height)));
    CHECK(world.fitsWith(hero.body, figure(round, 16, 32)));
    world.setHitbox(hero.body, figure(round, 16, height));
    for (int step = 0; step < 10; ++step) {
        hero.fall = step % 2 == 0 ? 0 : -400;
        REQUIRE(hero.move(0).crushed);
        REQUIRE(hero.feet() == Near{{3, 0}});
    }
    hero.walk(120, 100);
    CHECK_FALSE(hero.mover.last().crushed);
    CHECK(hero.feet() == Near{{207, 0}, 5});
}

TEST_CASE("A character that grows about its middle keeps its feet on the floor, and is pushed off a wall") {
    World world;
    const bool oneWay = GENERATE(false, true);
    addStatic(world, tileRows({std::string(20, '#')}, box({8, 8}, {16, 16}).oneWay(oneWay)));
    addStatic(world, segment({100, -200}, {100, 0}));
    Walker hero{world, box({16, 30}), {92, -15}};
    hero.walk(0, 2);
    world.setHitbox(hero.body, box({40, 90}));
    CHECK(hero.walk(0, 1) == 0);
    CHECK_FALSE(hero.mover.last().crushed);
    CHECK(hero.feet() == Near{{80, -45}, 0.05F});
}

TEST_CASE("A box keeps its pace over the joint of two segments, wherever it starts") {
    const bool oneWay = GENERATE(false, true);
    for (int thousandths = -60; thousandths <= 60; ++thousandths) {
        const float along = static_cast<float>(thousandths) / 1000;
        CAPTURE(oneWay, along);
        World world;
        addStatic(world, group({segment({-16, 16}, {0, 0}), segment({0, 0}, {16, -16})}).oneWay(oneWay));
        Walker hero{world, figure(false, 10, 20), {-5 + along, -along}};
        REQUIRE(hero.walk(120, 5) == 0);
        REQUIRE(hero.feet() == Near{{5 + along, -10 - along}, 0.05F});
    }
}

TEST_CASE("A step height does not let a character up a steep slope") {
    const bool round = GENERATE(false, true);
    const Vec2 slope = direction(degrees(-GENERATE(50, 65, 80, 89)));
    const float piece = GENERATE(3.F, 200.F);
    const float jump = GENERATE(0.F, 300.F);
    CAPTURE(round, slope, piece, jump);
    const auto highest = [&](bool withSlope) {
        World world;
        addStatic(world, segment({-100, 0}, {1000, 0}));
        for (int i = 0; withSlope && static_cast<float>(i) * piece < 200; ++i)
            addStatic(world,
                      segment(slope * (static_cast<float>(i) * piece), slope * (static_cast<float>(i + 1) * piece)));
        Walker hero{world, figure(round), {-20, 0}, {.stepHeight = 4}};
        float top = 0;
        for (int step = 0; step < 150; ++step) {
            hero.fall = hero.mover.onFloor() ? -jump : hero.fall;
            hero.move(120);
            top = std::max(top, -hero.feet().y);
        }
        return top;
    };
    CHECK(highest(true) <= highest(false) + 0.05F);
}

TEST_CASE("A character mounts a low bump of any shape at any speed") {
    const bool round = GENERATE(false, true);
    const float speed = GENERATE(6.F, 120.F, 900.F);
    const int shape = GENERATE(0, 1, 2);
    CAPTURE(round, speed, shape);
    const std::array bumps{circle(3.5F), polygon({{-1, 0}, {0, -3.5F}, {30, -3.5F}, {30, 0}}), segment({}, {1, -3.5F})};
    World world;
    addStatic(world, group({block({-100, 0}, {100, 9}), bumps.at(static_cast<std::size_t>(shape))}));
    Walker hero{world, figure(round), {-15, 0}, {.stepHeight = 4}};
    CHECK(hero.walk(speed, static_cast<int>(3600 / speed)) == 0);
    CHECK(hero.feet() == Near{{45, 0}, 0.5F});
}

TEST_CASE("A character walks up and down a sloping tunnel of exactly its height") {
    const float speed = GENERATE(120.F, -120.F);
    World world;
    // The box touches the floor with its right corner and the roof with its left.
    addStatic(world, group({segment({-200, 100}, {200, -100}), segment({-216, 68}, {184, -132})}));
    Walker hero{world, figure(false), {-8, 0}};
    hero.walk(0, 1);
    CHECK(hero.walk(speed, 30) == 0);
    CHECK(hero.feet() == Near{{speed / 2 - 8, -speed / 4}, 0.05F});
}

TEST_CASE("Characters that stand on each other walk up and down a slope at the full pace") {
    const bool lowerFirst = GENERATE(true, false);
    const float speed = GENERATE(120.F, -120.F);
    const Vec2 slope = direction(degrees(-GENERATE(10, 40)));
    CAPTURE(lowerFirst, speed, slope);
    World world;
    addStatic(world, segment(slope * -500, slope * 500));
    std::array stack{Walker{world, figure(false), {-8, 0}}, Walker{world, figure(false), {-8, -32}},
                     Walker{world, figure(true), {-8, -64}}};
    const auto step = [&](float pace) {
        for (std::size_t i = 0; i < stack.size(); ++i) {
            const std::size_t level = lowerFirst ? i : stack.size() - 1 - i;
            REQUIRE_FALSE(stack.at(level).move(level == 0 ? pace : 0).crushed);
        }
        world.step();
    };
    step(0);
    for (int i = 0; i < 60; ++i)
        step(speed);
    const Vec2 end{speed - 8, speed * slope.y / slope.x};
    CHECK(stack[0].feet() == Near{end, 0.05F});
    step(0);
    step(0);
    CHECK(stack[1].feet() == Near{end - Vec2{0, 32}, 0.05F});
    CHECK(stack[2].feet() == Near{end - Vec2{0, 64}, 0.05F});
}

TEST_CASE("A character cannot jump its rider into a ceiling") {
    World world;
    addStatic(world, group({block({-100, 0}, {100, 9}), block({-100, -90}, {100, -80})}));
    Walker lower{world, figure(false), {}};
    Walker upper{world, figure(false), {0, -32}};
    float top = 0;
    for (int step = 0; step < 30; ++step) {
        lower.fall = step == 2 ? -400 : lower.fall;
        lower.move(0);
        REQUIRE_FALSE(upper.move(0).crushed);
        world.step();
        top = std::min(top, lower.feet().y);
    }
    CHECK_THAT(top, WithinAbs(-16, 0.05));
}

TEST_CASE("A character rides a belt, and reports its material and speed") {
    const float belt = GENERATE(90.F, -300.F);
    const Angle tilt = degrees(GENERATE(0, 20));
    World world;
    const Hitbox surface = block({-500, 0}, {500, 9}).material({.surfaceSpeed = belt, .id = 7});
    world.create({.type = BodyType::Static, .hitbox = surface, .angle = tilt});
    Walker hero{world, figure(GENERATE(false, true)), {0, -10}};
    hero.walk(0, 20);
    const Vec2 start = hero.feet();
    CHECK(hero.walk(0, 30) == 0);
    CHECK(hero.feet() - start == Near{direction(tilt) * (belt / 2), 0.05F});
    CHECK(hero.mover.last().floor.value().material == 7);
    CHECK(hero.mover.last().floor.value().velocity == Near{direction(tilt) * belt});
    CHECK(hero.mover.last().velocity == Vec2{});
}

TEST_CASE("A character rides a posed part, and is pushed by one") {
    const Vec2 velocity = GENERATE(Vec2{120, 0}, Vec2{30, -300}, Vec2{-90, 600});
    const bool oneWay = GENERATE(false, true);
    CAPTURE(velocity, oneWay);
    World world;
    const Hitbox parts =
        group({block({-50, 0}, {50, 4}).named("deck").oneWay(oneWay), block({-21, -30}, {-20, -2}).named("ram")});
    const BodyId machine = addKinematic(world, parts);
    Walker hero{world, figure(false), {}};
    hero.walk(0, 2);
    for (int step = 1; step <= 30; ++step) {
        const Vec2 offset = velocity * (static_cast<float>(step) / 60);
        world.setPartPose(machine, "deck", {offset});
        world.setPartPose(machine, "ram", {offset + Vec2{static_cast<float>(step), 0}});
        REQUIRE(hero.walk(0, 1) == 0);
    }
    CHECK(hero.feet() == Near{velocity / 2 + Vec2{18, 0}, 0.05F});
    CHECK(hero.mover.last().floor.value().velocity == Near{velocity, 0.1F});
}

TEST_CASE("Catching up puts a character on a floor that the step has moved") {
    const Vec2 velocity = GENERATE(Vec2{0, -300}, Vec2{200, 300}, Vec2{0, 3000});
    World world;
    const BodyId lift = addKinematic(world, block({-50, 0}, {50, 4}));
    Walker hero{world, figure(false), {}};
    hero.walk(0, 1);
    world.setVelocity(lift, velocity);
    for (int step = 0; step < 20; ++step) {
        REQUIRE(hero.walk(0, 1) == 0);
        REQUIRE(hero.mover.catchUp(world, hero.body) == Near{velocity / 60});
        REQUIRE(hero.feet() == Near{world.position(lift)});
    }
}

TEST_CASE("Corner correction gets a jump past the edge of a ceiling, and no further") {
    const bool round = GENERATE(false, true);
    const float clipped = GENERATE(1.F, 3.9F, 4.5F, 30.F);
    const float side = GENERATE(1.F, -1.F);
    CAPTURE(round, clipped, side);
    World world;
    addStatic(world, tileRows({"######"}), {side > 0 ? 0.F : -96.F, -60});
    const Vec2 start{side * (clipped - 8), 0};
    const BodyId body = addKinematic(world, figure(round), start);
    const MoveResult plain = Mover{}.tryMove(world, body, {0, -1800});
    const MoveResult corrected = Mover{{.cornerCorrection = 4}}.move(world, body, {0, -1800});
    CHECK((plain.ceiling || plain.wall));
    if (clipped < 4) {
        CHECK(corrected.moved == Near{{-side * clipped, -30}});
        CHECK(corrected.velocity == Vec2{0, -1800});
    } else {
        CHECK(corrected == plain);
    }
}

TEST_CASE("Corner correction gets a character seen from above through a doorway") {
    const float off = GENERATE(-5.F, 2.F, 7.F);
    World world;
    addStatic(world, tileRows({"#", "#", " ", "#", "#"}), {40, -40});
    const BodyId body = addKinematic(world, box({16, 16}), {0, off});
    Mover mover{{.up = {}, .cornerCorrection = 6}};
    for (int step = 0; step < 60; ++step)
        mover.move(world, body, {100, 0});
    CHECK(world.position(body) == Near{std::abs(off) < 6 ? Vec2{100, 0} : Vec2{32, off}, 0.02F});
}

TEST_CASE("A trial move gives the result of the move, and changes nothing") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-100, 0}, {200, 9}));
    world.create({.hitbox = box({20, 20}), .position = {40, -10}});
    Walker hero{world, figure(true), {0, -20}, {.pushes = true, .mass = 400, .strength = 1e6F}};
    for (int step = 0; step < 60; ++step) {
        const SceneDef before = world.describe();
        const MoveResult trial = hero.mover.tryMove(world, hero.body, {100, hero.fall + fallPerStep});
        REQUIRE(world.describe() == before);
        REQUIRE(hero.move(100) == trial);
        world.step();
    }
    CHECK(hero.feet().x > 50);
}

TEST_CASE("A body fits where it touches, and where only one-way parts, sensors or other layers are") {
    World world{{.gravity = {0, 980}}};
    addStatic(world,
              group({block({-100, 0}, {100, 9}), block({-100, -40}, {0, -32}), block({20, -20}, {40, -10}).oneWay(),
                     block({40, -20}, {60, -10}).as(Role::Sensor), block({60, -20}, {80, -10}).mask({3})}));
    const BodyId hero = addKinematic(world, figure(false), {-50, 0});
    const BodyId crate = world.create({.hitbox = box({10, 10}), .position = {-80, -5}});
    run(world, 20);
    for (const float x : {-50.F, -45.F, 30.F, 50.F, 70.F})
        CHECK(world.fitsAt(hero, {{x, 0}}));
    CHECK(world.fitsAt(crate, world.pose(crate)));
    CHECK_FALSE(world.fitsAt(hero, {{-50, -0.2F}}));
    CHECK_FALSE(world.fitsAt(hero, {{-75, 0}}));
    CHECK_FALSE(world.fitsAt(hero, {{50, 0}, degrees(90)}));
    CHECK_FALSE(world.fits(circle(5), {{-50, -10}}));
    CHECK(world.fits(circle(5), {{-30, -5}}));
    CHECK(world.fitsWith(hero, figure(false, 16, 60), Pose{{10, 0}}));
    world.setScale(hero, {1, 0.5F});
    CHECK(world.fitsWith(hero, figure(false, 16, 64)));
    CHECK_FALSE(world.fitsWith(hero, figure(false, 16, 66)));
}

TEST_CASE("A bad mover setting is named, and changes nothing") {
    Mover mover{{.stepHeight = 3}};
    CHECK_THROWS_WITH(mover.setSettings({.mass = -1}), mentions("mass"));
    CHECK_THROWS_WITH(mover.setSettings({.strength = -1}), mentions("strength"));
    CHECK_THROWS_WITH(mover.setSettings({.cornerCorrection = -1}), mentions("cornerCorrection"));
    CHECK(mover.settings().stepHeight == 3);
}
