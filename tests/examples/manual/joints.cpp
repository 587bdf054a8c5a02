// The samples of joints.md.
#include "support/catch.hpp"

#include <carom/collision/world.hpp>

using namespace carom;

namespace {

void runFor(World& world, int seconds) {
    for (int step = 0; step < 60 * seconds; ++step)
        world.step();
}

} // namespace

TEST_CASE("The manual's pendulum swings up to the height that it fell from") {
    World world{{.gravity = {0, 980}}};
    const BodyId bob = world.create({.hitbox = circle(10), .position = {300, 100}});
    const JointId pivot = world.join({}, bob, {.type = JointType::Hinge, .anchor = {200, 100}});
    while (world.jointState(pivot).spin >= Angle{})
        world.step();
    CHECK_THAT(world.jointState(pivot).angle.asDegrees(), WithinAbs(180, 0.5));
}

TEST_CASE("The manual's knee bends one way only") {
    World world;
    const CollisionGroup doll{1};
    const BodyId thigh = world.create({.hitbox = capsule({0, 0}, {0, 22}, 4), .collisionGroup = doll});
    const BodyId shin = world.create({.hitbox = capsule({0, 22}, {0, 44}, 4), .collisionGroup = doll});
    world.join(thigh, shin,
               {.anchor = {0, 22}, .angleLimits = {{degrees(0), degrees(120)}}, .angularMotor = {{{}, 1e5F}}});
    world.setType(thigh, BodyType::Static);
    const float way = GENERATE(-1.F, 1.F);
    world.setSpin(shin, degrees(2000 * way));
    runFor(world, 1);
    const float bend = (world.angle(shin) - world.angle(thigh)).asDegrees();
    CHECK(bend > (way > 0 ? 10 : -0.2F));
}

TEST_CASE("The manual's flipper rises to its limit") {
    World world{{.gravity = {0, 980}}};
    const BodyId flipper = world.create({.hitbox = capsule({0, 0}, {80, 0}, 6), .position = {100, 300}});
    const JointId pivot = world.join({}, flipper, {.anchor = {100, 300}, .angleLimits = {{degrees(-30), degrees(25)}}});

    world.setAngularMotor(pivot, {{.speed = degrees(-1200), .maxTorque = 1e10F}}); // When the key goes down.
    runFor(world, 1);
    CHECK_THAT(world.angle(flipper).asDegrees(), WithinAbs(-30, 0.01));
}

TEST_CASE("The manual's lift rises to the end of its rail") {
    World world{{.gravity = {0, 980}}};
    const BodyId lift = world.create({.hitbox = box({80, 10}), .position = {100, 300}});
    const JointDef rail{.type = JointType::Slider,
                        .anchor = {100, 300},
                        .axis = {0, -1},
                        .lengthLimits = {{0, 200}},
                        .linearMotor = {{.speed = 120, .maxForce = 1e7F}}};
    world.join({}, lift, rail);
    runFor(world, 2);
    CHECK_THAT(world.position(lift).y, WithinAbs(100, 0.05));
}

TEST_CASE("The manual's lamp drops to the end of its rope, and then bounces on a spring") {
    World world{{.gravity = {0, 980}}};
    const BodyId lamp = world.create({.hitbox = circle(12), .position = {100, 60}});
    const JointId rope = world.join(
        {}, lamp, {.type = JointType::Distance, .anchor = {100, 0}, .anchorB = {{100, 48}}, .lengthLimits = {{0, 90}}});
    runFor(world, 1);
    CHECK_THAT(world.position(lamp).y, WithinAbs(102, 0.05));

    world.setSpring(rope, {{.hertz = 2, .damping = 0.3F}}); // Now it is elastic, and at rest at 48 px.
    runFor(world, 3);
    CHECK_THAT(world.jointState(rope).length, WithinAbs(48 + 980 / (12.566 * 12.566), 0.1));
}

TEST_CASE("The manual's shelf breaks under a safe") {
    World world{{.gravity = {0, 980}}};
    const BodyId wall = world.create({.type = BodyType::Static, .hitbox = box({20, 200})});
    const BodyId shelf = world.create({.hitbox = box({80, 8}), .position = {50, 0}, .mass = 1.F});
    world.join(wall, shelf, {.type = JointType::Weld, .name = "bracket", .anchor = {10, 0}, .breakForce = 5000.F});
    runFor(world, 1);
    REQUIRE(world.jointCount() == 1);

    world.create({.hitbox = box({30, 30}), .position = {60, -19}, .mass = 10.F});
    std::string log;
    for (int step = 0; step < 60; ++step) {
        world.step();
        for (const JointBreak& broken : world.jointBreaks())
            log += broken.name;
    }
    CHECK(log == "bracket");
}

TEST_CASE("The manual's car drives at the speed of its wheels") {
    World world{{.gravity = {0, 980}}};
    world.create({.type = BodyType::Static, .hitbox = box({8000, 20}), .position = {0, 42}, .friction = 1});
    const BodyId car = world.create({.hitbox = box({100, 20})});
    for (const Vec2 hub : {Vec2{-35, 20}, Vec2{35, 20}}) {
        const BodyId wheel = world.create({.hitbox = circle(12), .position = hub, .friction = 1});
        const JointDef axle{.type = JointType::Wheel,
                            .anchor = hub,
                            .axis = {0, 1},
                            .angularMotor = {{.speed = radians(20), .maxTorque = 5e6F}},
                            .spring = {{.hertz = 6, .damping = 0.7F}}};
        world.join(car, wheel, axle);
    }
    runFor(world, 4);
    CHECK_THAT(world.velocity(car).x, WithinRel(240.0, 0.01));
}

TEST_CASE("The manual's crate follows the mouse") {
    World world;
    const BodyId crate = world.create({.hitbox = box({32, 32})});
    Vec2 mouse{5, 5};
    const float strength = 20 * 980 * world.mass(crate).mass;
    const JointId grip = world.join({}, crate, {.type = JointType::Drag, .anchor = mouse, .maxForce = strength});
    mouse = {205, 205};

    world.setTarget(grip, mouse); // In each step while the button is down.
    runFor(world, 2);
    CHECK(world.jointState(grip).length < 0.5F);
    world.destroyJoint(grip); // When it is released.
    CHECK(world.jointsOf(crate).empty());
}
