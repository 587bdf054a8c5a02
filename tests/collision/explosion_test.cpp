// Explosions and impact events.
#include "checks.hpp"

#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <cmath>

using namespace carom;
using namespace carom::test;

namespace {

std::vector<ImpactEvent> impactsOver(World& world, int steps) {
    std::vector<ImpactEvent> impacts;
    for (int step = 0; step < steps; ++step) {
        world.step();
        impacts.insert(impacts.end(), world.impacts().begin(), world.impacts().end());
    }
    return impacts;
}

} // namespace

TEST_CASE("An explosion pushes a ball straight away, by its diameter") {
    Random random{3};
    for (int trial = 0; trial < 50; ++trial) {
        World world;
        const Vec2 center = random.point(1000);
        const Vec2 heading = trial == 0 ? Vec2{1, 0} : direction(random.angle());
        const float radius = random.uniform(2, 20);
        const float distance = random.uniform(300, 500);
        const BodyId ball =
            world.create({.hitbox = circle(radius), .position = center + heading * distance, .mass = 5});
        const auto hits = world.explode({.center = center, .radius = 600, .impulsePerWidth = 10});
        REQUIRE(hits.size() == 1);
        CHECK(hits[0].body == ball);
        CHECK_THAT(hits[0].width, WithinRel(2 * radius, 0.005F));
        CHECK_THAT(hits[0].distance, WithinAbs(distance - radius, 0.01));
        CHECK(hits[0].point == Near{center + heading * (distance - radius)});
        CHECK(world.velocity(ball) == Near{heading * (4 * radius), 0.02F * radius});
    }
}

TEST_CASE("An explosion weakens evenly over its falloff, and turns what it meets off centre") {
    World world;
    const auto plateAt = [&](Vec2 position) { return addDynamic(world, box({0.5F, 10}), position); };
    const BodyId near = plateAt({-90, 0});
    const BodyId halfway = plateAt({200, 0});
    plateAt({310, 0});
    const BodyId hammer = addDynamic(world, group({box({100, 0.5F}), box({45, 0}, {10, 0.5F}).density(50)}), {0, 150});
    const auto hits = world.explode({.radius = 100, .falloff = 200, .impulsePerWidth = 3});
    REQUIRE(hits.size() == 3);
    CHECK(hits[0].body == near);
    CHECK(hits[0].impulse == Near{{-30, 0}, 0.2F});
    CHECK(hits[2].body == halfway);
    CHECK(hits[2].impulse == Near{{15, 0}, 0.1F});
    CHECK_THAT(hits[2].strength, WithinAbs(0.5, 0.002));
    const MassProperties mass = world.mass(hammer);
    CHECK_THAT(world.spin(hammer).asRadians(), WithinRel(-mass.center.x * hits[1].impulse.y / mass.inertia, 0.001F));
}

TEST_CASE("A shield shelters just what lies in its shadow") {
    World world;
    const BodyId wall = addStatic(world, box({500, 100}, {4, 200}).layer({1}));
    const BodyId half = addDynamic(world, box({1, 40}), {1000, 0});
    addDynamic(world, circle(10), {700, 100});
    Explosion blast{.radius = 2000, .impulsePerWidth = 1, .layers = {0}};
    CHECK(world.explode(blast).size() == 2);
    blast.shields = {1};
    const auto hits = world.explode(blast);
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].body == half);
    CHECK_THAT(hits[0].width, WithinAbs(20, 0.1));
    blast.ignore = wall;
    CHECK(world.explode(blast).size() == 2);
}

TEST_CASE("A blast on or just inside a surface still throws the body, and what is in front of it") {
    const float depth = GENERATE(-0.1F, 0.F, 0.1F);
    World world;
    const BodyId crate = addDynamic(world, circle(20), {20 - depth, 0});
    const BodyId before = addDynamic(world, circle(5), {-50, 0});
    const BodyId behind = addDynamic(world, circle(5), {70, 0});
    world.explode({.radius = 100, .impulsePerWidth = 1000, .shields = Layers::all()});
    // The mean of cos² over a half turn leaves a quarter of pi of the diameter.
    CHECK(world.velocity(crate) * world.mass(crate).mass == Near{{31'416, 0}, 400});
    CHECK(world.velocity(before).x < -100);
    CHECK(world.velocity(behind) == Vec2{});
}

TEST_CASE("An explosion treats a body the same however it is cut up, and reports Hurt parts without pushing them") {
    World world;
    addDynamic(world, box({40, 40}), {100, 0});
    addDynamic(world, group({box({-10, 0}, {20, 40}), box({10, -10}, {20, 20}), box({10, 10}, {20, 20})}), {-100, 0});
    const BodyId ghost = addDynamic(world, circle(8).as(Role::Hurt).named("soul").materialId(4), {0, 150});
    addStatic(world, circle(30).as(Role::Sensor));
    const auto hits = world.explode({.radius = 300, .impulsePerWidth = 1});
    REQUIRE(hits.size() == 3);
    CHECK(hits[0].impulse == Near{-hits[1].impulse, 0.05F});
    CHECK(hits[2].part.is("soul"));
    CHECK(hits[2].material == 4);
    CHECK(world.velocity(ghost) == Vec2{});
    CHECK_THROWS_WITH(world.explode({.radius = -1}), mentions("the explosion's radius is negative"));
}

TEST_CASE("A blow above a body's impact speed is one event, with its closing speed and impulse") {
    World world;
    const BodyId wall = addStatic(world, box({10, 400}).named("wall"), {105, 0});
    const auto ball = [&](float y, float speed, std::optional<float> threshold) {
        return world.create({.hitbox = circle(5),
                             .position = {0, y},
                             .velocity = {speed, 0},
                             .mass = 2,
                             .restitution = 0.5F,
                             .impactSpeed = threshold});
    };
    const BodyId loud = ball(0, 400, 300);
    ball(50, 280, 300);
    ball(100, 400, {});
    const auto impacts = impactsOver(world, 60);
    REQUIRE(impacts.size() == 1);
    CHECK(impacts[0].a == loud);
    CHECK(impacts[0].b == wall);
    CHECK(impacts[0].partB.is("wall"));
    CHECK(impacts[0].point == Near{{100, 0}});
    CHECK(impacts[0].normal == Near{{1, 0}});
    CHECK_THAT(impacts[0].speed, WithinRel(400.F, 1e-4F));
    CHECK_THAT(impacts[0].impulse, WithinRel(2 * 1.5F * 400, 1e-4F));
    CHECK_THAT(impacts[0].time, WithinAbs(0.25, 1e-3));
}

TEST_CASE("A ball that already touches another reports the blow that passes between them") {
    World world;
    const auto ball = [&](float x, float speed, std::optional<float> threshold) {
        return world.create({.hitbox = circle(10),
                             .position = {x, 0},
                             .velocity = {speed, 0},
                             .friction = 0,
                             .restitution = 1,
                             .impactSpeed = threshold});
    };
    ball(-100, 500, {});
    const BodyId middle = ball(0, 0, {});
    const BodyId last = ball(20, 0, 50);
    const auto impacts = impactsOver(world, 30);
    REQUIRE(impacts.size() == 1);
    CHECK(impacts[0].a == last);
    CHECK(impacts[0].b == middle);
    CHECK_THAT(impacts[0].speed, WithinRel(500.F, 0.01F));
}

TEST_CASE("A crate that lands on several tiles, or on a stack, is one blow to each body") {
    World world{{.gravity = {0, 980}}};
    addStatic(
        world,
        tileGrid({.columns = 8, .rows = 1, .tiles = {box({8, 8}, {16, 16})}, .cells = std::vector<TileId>(8, 1)}));
    const BodyId low = world.create({.hitbox = box({40, 20}), .position = {64, -60}, .mass = 2, .impactSpeed = 30});
    const float speed = std::sqrt(2 * 980 * 50.F);
    const auto landing = impactsOver(world, 90);
    REQUIRE(landing.size() == 1);
    CHECK_THAT(landing[0].speed, WithinRel(speed, 0.01F));
    CHECK_THAT(landing[0].impulse, WithinRel(2 * speed, 0.06F));

    const BodyId high = world.create({.hitbox = box({40, 20}), .position = {64, -80}, .mass = 2});
    const auto struck = impactsOver(world, 90);
    CHECK(std::ranges::count(struck, high, &ImpactEvent::b) == 1);
    CHECK(std::ranges::count(struck, low, &ImpactEvent::a) <= 2);
}

TEST_CASE("A crate sounds when it lands, and not while it rests") {
    World world{{.gravity = {0, 980}, .walls = Walls{{{-200, -500}, {200, 0}}}, .sleep = false}};
#ifdef CAROM_HAS_BOX2D
    world.addBackend(box2dBackend());
#endif
    const std::string backend = GENERATE_REF(from_range(world.backends()));
    CAPTURE(backend);
    world.useBackend(backend);
    world.create({.hitbox = box({20, 20}), .position = {0, -110}, .impactSpeed = 0});
    const auto landing = impactsOver(world, 60);
    REQUIRE(!landing.empty());
    CHECK_THAT(landing[0].speed, WithinAbs(std::sqrt(2 * 980 * 100), backend == "carom" ? 1 : 17));
    CHECK(impactsOver(world, 120).empty());
}
