// Reported contacts of dynamic bodies that go on from step to step.
#include "checks.hpp"

#include <tuple>

using namespace carom;
using namespace carom::test;

namespace {

/// The top of its floor is at y = 0, and the floor has two leaves that meet at x = 0.
Hitbox basin() {
    return group({group({box({-100, 20}, {200, 40}), box({100, 20}, {200, 40})}).named("floor"),
                  box({-210, -200}, {20, 480}).named("left"), box({210, -200}, {20, 480}).named("right"),
                  polygon({{150, 0}, {200, -30}, {200, 0}}).named("ramp")});
}

Hitbox looseThing(Random& random) {
    const auto solid = [&] { return Hitbox{random.shape(random.below(3), 14)}; };
    switch (random.below(8)) {
    case 0:
        return group({solid().named("one"), solid().named("other")});
    case 1:
        return group({Hitbox{random.polygon({}, 12)}.named("one")});
    case 2:
        return group({solid().named("one").as(Role::Solid | Role::Sensor)});
    default:
        return group({solid().named("one")});
    }
}

/// Makes one of the calls that change whether or how two bodies that touch are reported.
void disturb(World& world, Random random) {
    const std::vector<BodyId> bodies = world.bodies();
    const BodyId body = bodies[1 + random.below(bodies.size() - 1)];
    switch (random.below(8)) {
    case 0:
        return world.setReport(random.pick(bodies), random.chance(0.5F) ? Report::Contacts : Report::None);
    case 1:
        return world.setMaterial(body, "one", random.chance(0.5F) ? Material{.id = 7} : Material{});
    case 2:
        return world.setMask(body, "one", random.chance(0.3F) ? Layers{} : Layers::all());
    case 3:
        return world.setCollisionGroup(body, static_cast<CollisionGroup>(random.below(2)));
    case 4:
        return world.setHitbox(body, looseThing(random));
    case 5:
        return world.setPartPose(body, "one", {random.point(2), random.angle() / 20});
    case 6: {
        const Vec2 position = world.position(body);
        world.destroy(body);
        world.create({.hitbox = looseThing(random), .position = position, .report = Report::Contacts});
        return;
    }
    default:
        return world.setVelocity(body, random.point(400));
    }
}

auto fieldsOf(const Touch& touch) {
    return std::tuple{touch.a,      touch.b,    touch.partA.path(), touch.partB.path(), touch.point,
                      touch.normal, touch.kind, touch.materialA,    touch.materialB};
}

} // namespace

TEST_CASE("A contact follows a ball that slides across a level, and lasts over a seam") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, basin());
    const BodyId ball = addDynamic(world, circle(10), {-50, -10}, {120, 0});
    world.setReport(ball, Report::Contacts);
    CHECK(run(world, 1).partBegins == Steps{1});
    for (int step = 2; step <= 50; ++step) {
        CAPTURE(step);
        world.step();
        REQUIRE(world.partEvents().empty());
        REQUIRE(world.touches().size() == 1);
        CHECK(world.touches()[0].point == Near{{-50 + 2 * static_cast<float>(step), 0}, 0.05F});
        CHECK(world.touches()[0].normal == Near{{0, -1}});
    }
}

TEST_CASE("A contact that is reported anew begins with the weight that it carries") {
    const bool slept = GENERATE(false, true);
    World world{{.gravity = {0, 600}}};
    const BodyId level = addStatic(world, basin());
    const BodyId crate = addDynamic(world, box({20, 20}), {-50, -10});
    for (int again = 0; again < 3; ++again) {
        world.setReport(level, Report::Contacts);
        world.wake(crate);
        world.step();
        REQUIRE(world.bodyEvents().size() == 1);
        CHECK(world.bodyEvents()[0].phase == TouchPhase::Begin);
        CHECK(world.bodyEvents()[0].impulse / (400 * 600.F / 60) > 0.9F);
        CHECK(run(world, slept ? 60 : 5).ends.empty());
        REQUIRE((world.counters().awakeBodies == 0) == slept);
        world.setReport(level, Report::None);
        CHECK(run(world, 1).ends == Steps{1});
    }
}

TEST_CASE("A heap that is disturbed in every way reports the same without gates or memory of earlier steps") {
    Random random{GENERATE(1U, 2U, 3U)};
    std::array worlds{World{{.gravity = {0, 980}}}, World{{.gravity = {0, 980}}}};
    worlds[1].setGates(false);
    for (World& world : worlds) {
        Random same = random;
        addStatic(world, basin());
        for (int i = 0; i < 50; ++i)
            world.create({.hitbox = looseThing(same),
                          .position = Vec2{0, -200} + same.point(150),
                          .restitution = i % 3 == 0 ? 0.5F : 0,
                          .report = i % 4 != 0 ? Report::Contacts : Report::None});
    }
    const auto fieldsOfEvent = [](const TouchEvent& event) {
        return std::tuple{fieldsOf(event), event.phase, event.time, event.impulse};
    };
    std::size_t touches = 0;
    for (int step = 1; step <= 150; ++step) {
        CAPTURE(step);
        worlds[1].loadBytes(worlds[1].toBytes());
        const Random choice{random.bits()};
        for (World& world : worlds) {
            disturb(world, choice);
            world.step();
        }
        REQUIRE(std::ranges::equal(worlds[0].touches(), worlds[1].touches(), {}, fieldsOf, fieldsOf));
        REQUIRE(std::ranges::equal(worlds[0].partEvents(), worlds[1].partEvents(), {}, fieldsOfEvent, fieldsOfEvent));
        touches += worlds[0].touches().size();
    }
    CHECK(touches > 2000);
}

TEST_CASE("A dynamic body of one posed shape rests on another where that shape is") {
    World world{{.gravity = {0, 500}, .sleep = false}};
    addStatic(world, box({0, 10}, {400, 20}));
    world.create({.hitbox = box({120, 20}), .position = {0, -10}});
    const BodyId upper =
        world.create({.hitbox = group({box({30, 10}).named("one")}), .position = {0, -60}, .fixedRotation = true});
    world.setPartPose(upper, "one", {{0, 12}, degrees(90)});
    run(world, 120);
    // It stands on end, so it reaches 12 + 15 px below its origin. The top of the lower box is at y = -20.
    CHECK(std::abs(world.position(upper).y + 47) < 0.1F);
}
