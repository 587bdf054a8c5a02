// Touches that go on from step to step.
#include "checks.hpp"

using namespace carom;
using namespace carom::test;

namespace {

/// One of its parts has two leaves that lie level with each other.
Hitbox brawler(Random& random) {
    const Hitbox fists = group({box({12, -4}, {10, 6}), box({12, 4}, {10, 6})}).named("fists");
    return group({box({24, 30}).named("chest").as(Role::Hurt), circle(random.point(15), 8).named("head").as(Role::Hurt),
                  fists.as(Role::Hit), capsule({-20, 0}, random.point(10), 3).named("tail").as(Role::Hit),
                  circle(20).named("aura").as(Role::Sensor)});
}

} // namespace

TEST_CASE("A weapon that stays in its target strikes again as soon as it is armed again, and only then") {
    World world;
    const BodyId sword = world.create({.type = BodyType::Kinematic,
                                       .hitbox = group({box({20, 4}).named("blade").as(Role::Hit)}),
                                       .velocity = {6, 0},
                                       .report = Report::Overlaps});
    addStatic(world, box({200, 200}).as(Role::Hurt));
    const Diary first = run(world, 10);
    CHECK(first.strikes == Steps{1});
    CHECK(first.partBegins == Steps{1});

    world.rearm(sword);
    CHECK(run(world, 10).strikes == Steps{1});
    world.rearm(sword, "blade");
    CHECK(run(world, 10).strikes == Steps{1});
    // Its last strike was 10 steps before the first of these.
    world.setHitRules(sword, {.interval = 12.F / 60});
    const Diary last = run(world, 30);
    CHECK(last.strikes == Steps{3, 15, 27});
    CHECK(last.partBegins.empty());
    CHECK(last.partEnds.empty());
}

TEST_CASE("A touch follows its parts while it lasts, and ends where they were last seen to touch") {
    const Role role = GENERATE(Role::Hit, Role::Sensor);
    World world;
    addStatic(world, box({0, 10}, {100, 20}).as(Role::Hurt));
    world.create({.type = BodyType::Kinematic,
                  .hitbox = circle(5).as(role),
                  .position = {0, -4},
                  .velocity = {600, 0},
                  .report = Report::Overlaps});
    // The circle is 1 px deep in the top of the box, which ends at x = 50.
    for (int step = 1; step <= 5; ++step) {
        world.step();
        REQUIRE(world.touches().size() == 1);
        CHECK(world.touches()[0].point == Near{{10 * static_cast<float>(step), 0.5F}});
        CHECK(world.touches()[0].normal == Near{{0, -1}});
    }
    world.step();
    REQUIRE(world.partEvents().size() == 1);
    CHECK(world.partEvents()[0].phase == TouchPhase::End);
    CHECK(world.partEvents()[0].point == Near{{50, 0.5F}});
}

TEST_CASE("A world that is loaded anew before every step reports what one that plays on does") {
    Random random{GENERATE(1U, 2U, 3U)};
    std::array<World, 2> worlds;
    std::vector<BodyId> bodies;
    for (int i = 0; i < 30; ++i) {
        const BodyDef def{.type = BodyType::Kinematic,
                          .hitbox = brawler(random),
                          .position = random.point(90),
                          .velocity = random.point(120),
                          .report = Report::Overlaps,
                          .hitRules = {.pierce = i % 4 != 0, .interval = i % 5 == 0 ? 0.1F : 0}};
        worlds[0].create(def);
        bodies.push_back(worlds[1].create(def));
    }
    const auto isSame = [](const Touch& a, const Touch& b) {
        return a.a == b.a && a.b == b.b && a.partA.path() == b.partA.path() && a.partB.path() == b.partB.path() &&
               a.point == b.point && a.normal == b.normal;
    };
    const auto isSameHit = [](const Hit& a, const Hit& b) {
        return a.attacker == b.attacker && a.target == b.target && a.point == b.point && a.time == b.time;
    };
    std::size_t hits = 0;
    for (int step = 1; step <= 40; ++step) {
        CAPTURE(step);
        worlds[1].loadBytes(worlds[1].toBytes());
        const std::array chosen{random.pick(bodies), random.pick(bodies)};
        for (World& world : worlds) {
            world.rearm(chosen[0]);
            world.rearm(chosen[1], "fists");
            world.step();
        }
        REQUIRE(std::ranges::equal(worlds[0].touches(), worlds[1].touches(), isSame));
        REQUIRE(std::ranges::equal(worlds[0].partEvents(), worlds[1].partEvents(), isSame));
        REQUIRE(std::ranges::equal(worlds[0].hits(), worlds[1].hits(), isSameHit));
        hits += worlds[0].hits().size();
    }
    CHECK(hits > 100);
}
