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
                  polygon({{-6, 10}, {6, 10}, {0, 24}}).named("spur").as(Role::Hit | Role::Hurt),
                  box({0, -18}, {16, 4}).named("helmet").as(Role::Hurt).materialId(7),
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

TEST_CASE("A lasting touch names the material of the shape that it has moved on to") {
    World world;
    const auto slab = [](float x) { return box({x, 10}, {40, 20}); };
    addStatic(world, group({slab(0), slab(40).materialId(7), slab(80)}).named("floor"));
    world.create({.type = BodyType::Kinematic,
                  .hitbox = circle(2).as(Role::Sensor),
                  .position = {-15, -1},
                  .velocity = {600, 0}});
    for (int x = -5; x < 100; x += 10) {
        CAPTURE(x);
        world.step();
        REQUIRE(world.touches().size() == 1);
        CHECK(world.touches()[0].materialA == (x > 20 && x < 60 ? 7U : 0U));
        CHECK(world.partEvents().size() == (x == -5 ? 1U : 0U));
    }
}

TEST_CASE("A lasting contact follows a change of its material, also back to none") {
    World world{{.gravity = {0, 980}, .sleep = false}};
    const BodyId floor = addStatic(world, box({0, 10}, {200, 20}));
    world.create({.hitbox = box({20, 20}), .position = {0, -10}, .report = Report::Contacts});
    for (const MaterialId id : {0U, 7U, 8U, 0U}) {
        world.setMaterial(floor, {}, {.id = id});
        for (int step = 0; step < 3; ++step) {
            world.step();
            REQUIRE(world.touches().size() == 1);
            CHECK(world.touches()[0].materialA == id);
        }
    }
}

TEST_CASE("A lasting touch names the tile that it has moved on to") {
    World world;
    addStatic(world, tileGrid({.columns = 4, .rows = 1, .tiles = {box({8, 8}, {16, 16})}, .cells = {1, 1, 1, 1}}));
    world.create({.type = BodyType::Kinematic,
                  .hitbox = circle(1).as(Role::Sensor),
                  .position = {-2, -0.5F},
                  .velocity = {240, 0}});
    for (int x = 2; x < 64; x += 4) {
        world.step();
        REQUIRE(world.touches().size() == 1);
        CHECK(world.touches()[0].cellA == Cell{x / 16, 0});
    }
}

TEST_CASE("Each of more than a thousand touches between two bodies lasts and ends by itself") {
    constexpr std::size_t parts = 40;
    const auto rings = [](Role role) {
        std::vector<Hitbox> all;
        all.reserve(parts);
        for (std::size_t i = 0; i < parts; ++i)
            all.push_back(circle(10 + static_cast<float>(i)).named(std::to_string(i)).as(role));
        return group(all);
    };
    World world;
    const BodyId target = addStatic(world, rings(Role::Hurt));
    world.create({.type = BodyType::Kinematic,
                  .hitbox = rings(Role::Hit),
                  .position = {5, 0},
                  .velocity = {60, 0},
                  .report = Report::Overlaps});
    world.step();
    CHECK(world.partEvents().size() == parts * parts);
    CHECK(world.hits().size() == parts);
    for (int x = 7; x <= 9; ++x) {
        world.step();
        CHECK(world.partEvents().empty());
        CHECK(world.hits().empty());
        REQUIRE(world.touches().size() == parts * parts);
        // The point is midway between the surfaces, on the line through both centres.
        const auto isMidway = [x](const Touch& touch) {
            const auto radiusOf = [](Part part) { return 10 + std::stof(std::string{part.name()}); };
            const float middle = (radiusOf(touch.partA) + static_cast<float>(x) - radiusOf(touch.partB)) / 2;
            return length(touch.point - Vec2{middle, 0}) < 0.001F;
        };
        CHECK(std::ranges::all_of(world.touches(), isMidway));
    }
    world.setPartEnabled(target, "17", false);
    world.step();
    CHECK(world.partEvents().size() == parts);
    CHECK(std::ranges::all_of(world.partEvents(), [](const TouchEvent& event) {
        return event.phase == TouchPhase::End && event.partA.is("17");
    }));
    CHECK(world.bodyEvents().empty());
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
               a.point == b.point && a.normal == b.normal && a.materialA == b.materialA && a.materialB == b.materialB;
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

TEST_CASE("A contact with a one-way part stays a contact in the frames that a body passes as it rises") {
    World world;
    addStatic(world, box({0, 10}, {100, 20}).as(Role::Solid | Role::Sensor).oneWay());
    const Hitbox frame = group({box({0, -10}, {20, 20}), circle({0, -40}, 2).as(Role::Hit)});
    const BodyId body = world.create({.type = BodyType::Kinematic,
                                      .hitbox = animated({{frame}, {frame}, {frame}}),
                                      .position = {0, 0.6F},
                                      .report = Report::Contacts,
                                      .frame = 0});
    world.step();
    REQUIRE(world.touches().size() == 1);
    REQUIRE(world.touches()[0].kind == TouchKind::Contact);
    world.moveTo(body, Vec2{0, 0.3F});
    world.advanceToFrame(body, 1);
    world.advanceToFrame(body, 2);
    world.step();
    CHECK(world.partEvents().empty());
}

TEST_CASE("A sensor finds each of more than a thousand posed parts where its pose has put it") {
    constexpr int side = 48;
    constexpr float radius = 100;
    const Vec2 shift{-70.3F, -90.6F};
    std::vector<Hitbox> dots;
    std::size_t inside = 0;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Vec2 center{5.F * static_cast<float>(column), 5.F * static_cast<float>(row)};
            dots.push_back(circle(center, 1).named(std::to_string(dots.size())).as(Role::Hurt));
            const float gap = std::hypot(center.x + shift.x, center.y + shift.y) - (radius + 1);
            REQUIRE(std::abs(gap) > 0.005F);
            inside += gap < 0 ? 1 : 0;
        }
    }
    REQUIRE(inside > 1000);
    const BodyDef sensor{.type = BodyType::Static, .hitbox = circle(radius).as(Role::Sensor).sweep(Sweep::None)};
    for (const bool sensorIsFirst : {true, false}) {
        World world;
        if (sensorIsFirst)
            world.create(sensor);
        const BodyId swarm = world.create({.type = BodyType::Kinematic, .hitbox = group({group(dots).named("dots")})});
        if (!sensorIsFirst)
            world.create(sensor);
        world.setPartPose(swarm, "dots", {shift});
        world.step();
        CHECK(world.touches().size() == inside);
    }
}
