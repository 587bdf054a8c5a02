// Trees of hinges and welds that are tied to nothing, which are solved in vector code.
#include "jointed.hpp"

using namespace carom;
using namespace carom::test;

namespace {

const JointDef limitedHinge{.angleLimits = {{degrees(-45), degrees(45)}}};

} // namespace

TEST_CASE("A doll moves in vector code as it does when it is solved by itself") {
    const JointDef hinge =
        GENERATE(JointDef{}, JointDef{.angleLimits = {{degrees(-5), degrees(12)}}}, JointDef{.type = JointType::Weld},
                 JointDef{.type = JointType::Weld, .spring = {{2, 0.1F}}}, JointDef{.angularMotor = {{{}, 2e4F}}},
                 JointDef{.angleLimits = {{degrees(-20), degrees(10)}}, .angularMotor = {{degrees(40), 1e6F}}},
                 JointDef{.angleLimits = {{degrees(5), degrees(5)}}, .angle = degrees(5)},
                 JointDef{.angleLimits = {{degrees(-10), degrees(30)}}, .spring = {{1, 0}}, .angle = degrees(20)});
    CAPTURE(jointTypeName(hinge.type), hinge.angleLimits.has_value(), hinge.angularMotor.has_value(),
            hinge.spring.has_value());
    std::array worlds{World{}, World{}};
    for (World& world : worlds) {
        const auto bones = addDoll(world, {}, hinge, {50, 0});
        world.applyImpulse(bones[4], {3000, -6000});
        world.applyImpulse(bones[10], {-4000, 0});
    }
    // A drag joint with no force ties the doll to the world, and does nothing else.
    worlds[1].join({}, worlds[1].bodies()[0], {.type = JointType::Drag, .maxForce = 0.F});
    for (World& world : worlds)
        run(world, 45);
    float furthest = 0;
    for (const BodyId bone : worlds[0].bodies())
        furthest = std::max(furthest, length(worlds[0].position(bone) - worlds[1].position(bone)));
    CHECK(furthest < 0.25F);
    for (const JointId joint : worlds[0].joints())
        CHECK_THAT(worlds[0].jointState(joint).angle.asDegrees(),
                   WithinAbs(worlds[1].jointState(joint).angle.asDegrees(), 1));
}

TEST_CASE("A doll falls on the parabola, and its bits do not depend on the dolls beside it") {
    const auto fall = [](int others) {
        World world{withGravity};
        addStatic(world, box({20'000, 40}), {0, 600});
        const auto bones = addDoll(world, {}, limitedHinge, {30, 0});
        for (int i = 1; i <= others; ++i)
            addDoll(world, Vec2{200, -7} * static_cast<float>(i), limitedHinge, {static_cast<float>(10 * i), 100});
        run(world, 60);
        CHECK(world.position(bones[0]) == Near{{30, 490}, 0.1F});
        run(world, 60);
        return world.position(bones.back());
    };
    CHECK(fall(0) == fall(20));
}

TEST_CASE("A welded tree reads the loads that statics gives") {
    World world{withGravity};
    addStatic(world, box({400, 20}), {0, 20});
    const BodyId base = world.create({.hitbox = box({200, 20}), .mass = 10.F});
    const BodyId arm = world.create({.hitbox = box({40, 4}), .position = {30, -50}, .mass = 2.F});
    const bool isArmFirst = GENERATE(false, true);
    const JointId weld =
        world.join(isArmFirst ? arm : base, isArmFirst ? base : arm, {.type = JointType::Weld, .anchor = {0, -50}});
    run(world, 90);
    const float sign = isArmFirst ? 1 : -1;
    CHECK(world.isAsleep(arm));
    CHECK(world.jointState(weld).force == Near{{0, sign * 1960}, 10});
    CHECK_THAT(world.jointState(weld).torque, WithinRel(sign * 1960 * 30, 0.01F));
}

TEST_CASE("A heap of dolls stays whole and within its limits, loses energy, and falls asleep") {
    const float speed = GENERATE(0.F, 3000.F);
    CAPTURE(speed);
    World world{{.gravity = {0, 980}, .walls = Walls{{{0, -1000}, {260, 0}}}}};
    Random random{3};
    JointDef hinge = limitedHinge;
    hinge.angularMotor = {{}, 1e5F};
    for (int row = 0; row < 6; ++row) {
        for (const float x : {40.F, 100.F, 160.F, 220.F}) {
            // Compilers differ in the order in which they work out arguments.
            const Vec2 velocity = random.point(speed);
            addDoll(world, Vec2{x, static_cast<float>(-60 - 110 * row)} + random.point(4), hinge, velocity);
        }
    }
    const double energy = energyOf(world);
    for (int step = 0; step < 120; ++step) {
        world.step();
        REQUIRE(energyOf(world) < 1.001 * energy);
        // While dolls are hurled into each other, one may use up its impacts and stand open for a step.
        if (speed > 0 && step < 60)
            continue;
        for (const JointId joint : world.joints()) {
            REQUIRE(world.jointState(joint).length < 2);
            REQUIRE(std::abs(world.jointState(joint).angle.asDegrees()) < 50);
        }
    }
    run(world, 600);
    CHECK(world.counters().awakeBodies == 0);
    CHECK(std::ranges::all_of(
        world.bodies(), [&](BodyId bone) { return world.settings().walls->inside.contains(world.position(bone)); }));
}
