// A posed solid against the same shape on a kinematic body of its own.
#include "characters/walker.hpp"

#include <functional>

#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

using namespace carom;
using namespace carom::test;

namespace {

/// A shape that follows a script about a pivot, either as a part of a machine or as a body.
struct Rig {
    Rig(const Hitbox& shape, bool isPosed, BodyType type = BodyType::Kinematic, Vec2 gravity = {0, 980})
        : world({.gravity = gravity}), posed(isPosed) {
        const Hitbox machine = group({shape.named("part").at({300, 200}), box({0, 0}, {20, 20}).named("base")});
        body = posed ? world.create({.type = type, .hitbox = machine, .position = {-300, -200}})
                     : addKinematic(world, shape);
    }

    void play(int steps, const std::function<Pose(float)>& script) {
        for (int step = 1; step <= steps; ++step) {
            const Pose pose = script(static_cast<float>(step));
            posed ? world.setPartPose(body, "part", pose) : world.moveTo(body, pose);
            world.step();
        }
    }

    World world;
    bool posed;
    BodyId body;
};

/// Runs a scene both ways, and wants the velocity that it returns to be the same within 2%.
void compare(const std::function<Vec2(bool posed)>& scene, float least) {
    const Vec2 expected = scene(false);
    CHECK(length(expected) > least);
    CHECK(scene(true) == Near{expected, 0.02F * length(expected)});
}

} // namespace

TEST_CASE("A posed flipper launches a ball as a kinematic one does") {
    const BodyType type = GENERATE(BodyType::Static, BodyType::Kinematic);
    const float restitution = GENERATE(0.F, 0.6F);
    const float perStep = GENERATE(3.F, 12.F, 45.F);
    const float reach = GENERATE(35.F, 70.F);
    CAPTURE(type, restitution, perStep, reach);
    compare(
        [&](bool posed) {
            Rig rig{capsule({}, {90, 0}, 6), posed, type};
            const BodyId ball =
                rig.world.create({.hitbox = circle(8), .position = {reach, -14}, .restitution = restitution});
            run(rig.world, 60);
            rig.play(static_cast<int>(45 / perStep) + 1, [&](float step) {
                return Pose{{}, degrees(-std::min(perStep * step, 45.F))};
            });
            return rig.world.velocity(ball);
        },
        20);
}

TEST_CASE("A posed bat meets a fast ball, and a thin ram does not pass through a crate") {
    compare(
        [](bool posed) {
            Rig rig{box({50, 0}, {100, 2}), posed, BodyType::Kinematic, {}};
            const BodyId ball = rig.world.create(
                {.hitbox = circle(2), .position = {70, 130}, .velocity = {0, -3000}, .restitution = 1});
            rig.play(4, [](float step) { return Pose{{}, degrees(15 * step)}; });
            return rig.world.velocity(ball);
        },
        2000);
    compare(
        [](bool posed) {
            Rig rig{box({1, 60}), posed, BodyType::Static, {}};
            const BodyId crate = addDynamic(rig.world, box({4, 4}), {130, 0});
            run(rig.world, 60);
            rig.play(2, [](float step) { return Pose{{200 * step, 0}}; });
            return rig.world.velocity(crate);
        },
        11'000);
}

TEST_CASE("A posed deck carries a stack, keeps it awake while it moves, and lets it sleep after") {
    const Vec2 velocity = GENERATE(Vec2{60, 0}, Vec2{30, -90}, Vec2{0.5F, 0});
    Rig rig{box({400, 10}), true, BodyType::Static};
    const std::array crates{rig.world.create({.hitbox = box({20, 20}), .position = {0, -15}, .friction = 1}),
                            rig.world.create({.hitbox = box({20, 20}), .position = {0, -35}, .friction = 1})};
    run(rig.world, 90);
    REQUIRE(rig.world.isAsleep(crates[1]));
    rig.play(120, [&](float step) { return Pose{velocity * step / 60}; });
    for (const BodyId crate : crates)
        CHECK(rig.world.velocity(crate) == Near{velocity, 0.02F * length(velocity)});
    CHECK(rig.world.partVelocityAt(rig.body, "part", {}) == Near{velocity, 0.01F});
    run(rig.world, 120);
    CHECK(rig.world.isAsleep(crates[1]));
    CHECK(rig.world.partVelocityAt(rig.body, "part", {}) == Vec2{});
}

TEST_CASE("The motions of a body and of the parts around a part add up") {
    const float mirror = GENERATE(1.F, -1.F);
    const auto scene = [&](bool posed) {
        const Hitbox hand = box({20, 0}, {40, 6});
        World world;
        const BodyId robot = world.create(
            {.type = BodyType::Kinematic,
             .hitbox =
                 group({group({hand.named("hand").at({60, 0})}).named("arm")}).as(posed ? Role::Solid : Role::Hurt),
             .scale = {mirror, 1},
             .velocity = {0, 50}});
        const BodyId twin = world.create({.type = BodyType::Kinematic,
                                          .hitbox = hand.as(posed ? Role::None : Role::Solid),
                                          .position = {60 * mirror, 0},
                                          .scale = {mirror, 1}});
        const BodyId ball = world.create({.hitbox = circle(5), .position = {80 * mirror, 40}, .restitution = 0.5F});
        for (float step = 1; step <= 6; ++step) {
            world.setPartPose(robot, "arm", {.angle = degrees(4 * step)});
            world.setPartPose(robot, "hand", {.angle = degrees(3 * step)});
            const Vec2 wrist = world.partTransform(robot, "hand").translation + Vec2{0, 50.F / 60};
            world.moveTo(twin, {wrist, degrees(7 * step * mirror)});
            world.step();
        }
        return world.velocity(ball);
    };
    compare(scene, 300);
}

TEST_CASE("A posed part of a dynamic body pushes both ways, and keeps the momentum") {
    const float restitution = GENERATE(0.F, 1.F);
    const float speed = GENERATE(30.F, 600.F);
    CAPTURE(restitution, speed);
    World world;
    const Hitbox gun = group({box({20, 20}), box({4, 20}).named("piston").at({12, 0})});
    const BodyId body = world.create({.hitbox = gun, .mass = 3, .friction = 0, .restitution = restitution});
    const BodyId ball = world.create({.hitbox = circle(5), .position = {20, 0}, .mass = 1, .friction = 0});
    for (float step = 1; step <= 10; ++step) {
        world.setPartPose(body, "piston", {{speed * step / 60, 0}});
        world.step();
    }
    CHECK(world.velocity(ball) == Near{{0.75F * speed * (1 + restitution), 0}, 0.02F * speed});
    CHECK(world.velocity(body) * 3 + world.velocity(ball) == Near{{}, 0.001F * speed});
}

TEST_CASE("A posed leg lifts its own body off the floor") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-100, 0}, {100, 20}));
    const BodyId body = world.create({.hitbox = group({box({20, 10}), box({20, 4}).named("leg").at({0, 8})}),
                                      .position = {0, -10},
                                      .fixedRotation = true});
    run(world, 10);
    for (float step = 1; step <= 5; ++step) {
        world.setPartPose(body, "leg", {{0, 5 * step}});
        world.step();
    }
    CHECK(world.velocity(body) == Near{{0, -300}, 6});
}

TEST_CASE("A posed bat strikes a ball on a rod as a kinematic one does") {
    compare(
        [](bool posed) {
            Rig rig{box({4, 40}), posed, BodyType::Kinematic, {}};
            const BodyId ball = rig.world.create({.hitbox = circle(5), .position = {30, 0}, .restitution = 1});
            rig.world.join({}, ball, {.anchor = {30, -300}});
            rig.play(3, [](float step) { return Pose{{10 * step, 0}}; });
            return rig.world.velocity(ball);
        },
        1000);
}

TEST_CASE("A posed solid is swept through sensors and targets, unless it or its body is teleported") {
    const int how = GENERATE(0, 1, 2, 3);
    Rig rig{box({2, 20}).as(Role::Solid | Role::Hit), true, BodyType::Kinematic, {}};
    addStatic(rig.world, box({2, 2}).as(Role::Sensor | Role::Hurt), {52, 0});
    const BodyId crate = addDynamic(rig.world, box({4, 4}), {150, 0});
    rig.world.step();
    const std::array poses{Pose{{200, 0}}};
    rig.world.setPartPose(rig.body, "part", poses[0]);
    if (how == 1)
        rig.world.teleportPart(rig.body, "part", poses[0]);
    if (how == 2)
        rig.world.teleportParts(rig.body, std::array{rig.world.part(rig.body, "part")}, poses);
    if (how == 3)
        rig.world.teleport(rig.body, Vec2{-300, -199});
    const Diary diary = run(rig.world, 1);
    CHECK(diary.begins.size() == (how == 0 ? 1 : 0));
    CHECK((rig.world.velocity(crate).x > 0) == (how == 0));
    REQUIRE(diary.hits.size() == (how == 0 ? 1 : 0));
    if (how == 0)
        CHECK_THAT(diary.hits[0].time, WithinAbs(0.25, 0.001));
}

TEST_CASE("A ball that a posed part presses into another part of its body stays out of that one") {
    World world;
    const BodyId press = addStatic(world, group({block({100, -200}, {104, 200}), box({4, 400}).named("ram")}));
    const BodyId ball = world.create({.hitbox = circle(4), .position = {50, 0}, .restitution = 1});
    for (float step = 1; step <= 9; ++step) {
        world.setPartPose(press, "ram", {{10 * step, 0}});
        world.step();
        REQUIRE(world.position(ball).x < 100);
    }
}

TEST_CASE("A character rides a posed deck, and feels its velocity") {
    Rig rig{box({400, 10}), true, BodyType::Static};
    Walker hero{rig.world, figure(false), {0, -5}};
    hero.walk(0, 2);
    for (float step = 1; step <= 30; ++step) {
        rig.world.setPartPose(rig.body, "part", {Vec2{2, -1} * step});
        REQUIRE(hero.walk(0, 1) == 0);
    }
    CHECK(hero.feet() == Near{{60, -35}, 0.1F});
    CHECK(hero.mover.last().floor->velocity == Near{{120, -60}, 0.1F});
}

TEST_CASE("Our solver says that posed parts have a velocity") {
    CHECK(World{}.backendLimits().posedVelocity);
}

#ifdef CAROM_HAS_BOX2D
TEST_CASE("On Box2D a posed part is put in its place, and carries nothing") {
    Rig rig{box({400, 10}), true};
    rig.world.addBackend(box2dBackend());
    rig.world.useBackend("box2d");
    CHECK_FALSE(rig.world.backendLimits().posedVelocity);
    const BodyId crate = rig.world.create({.hitbox = box({20, 20}), .position = {0, -15}, .friction = 1});
    rig.play(60, [](float step) { return Pose{{step, step / 6}}; });
    CHECK(rig.world.position(crate) == Near{{0, -5}, 1.5F});
}
#endif
