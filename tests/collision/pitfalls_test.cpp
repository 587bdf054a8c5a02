// Faults that users of other engines report. Each test is named for the behaviour that rules one out.
#include "checks.hpp"

#include <cmath>

using namespace carom;
using namespace carom::test;

TEST_CASE("A crate that only its fall brings to another within a step strikes it") {
    World world{{.gravity = {0, 20'000}}};
    world.create({.hitbox = box({4, 4})});
    const BodyId floating = world.create({.hitbox = box({4, 4}), .position = {0, 14}, .gravityScale = 0});
    world.step(1.F / 30);
    // It gets half of the speed of a fall of 10 px at once, and at most half of what gravity gives in the step.
    CHECK(world.velocity(floating).y > std::sqrt(2 * 20'000.F * 10) / 2 - 1);
    CHECK(world.velocity(floating).y < 20'000.F / 30 / 2 + 1);
}

TEST_CASE("A fast sensor meets a thin wall from every starting point") {
    for (int start = 0; start < 50; ++start) {
        const float x = static_cast<float>(start) + 0.5F;
        CAPTURE(x);
        World world;
        addStatic(world, box({4, 100}), {302, 0});
        addDynamic(world, circle(2).as(Role::Sensor), {x, 0}, {3000, 0});
        const Diary diary = run(world, 10);
        CHECK(diary.begins == Steps{static_cast<int>(std::ceil((298 - x) / 50))});
        CHECK(diary.ends.size() == 1);
    }
}

TEST_CASE("An overlap is reported by the step in which it starts") {
    World world;
    addStatic(world, box({20, 100}).as(Role::Sensor), {100, 0});
    addDynamic(world, circle(3), {}, {600, 0});
    CHECK(run(world, 9).begins == Steps{9});
    REQUIRE(world.bodyEvents().size() == 1);
    CHECK_THAT(world.bodyEvents()[0].time, WithinAbs(0.7, 0.001));
    CHECK(world.bodyEvents()[0].point == Near{{90, 0}});
    CHECK(world.bodyEvents()[0].normal == Near{{-1, 0}});
}

TEST_CASE("A glancing bounce does not stick") {
    World world;
    addStatic(world, box({2000, 20}), {0, 110});
    const BodyId ball = world.create(
        {.hitbox = circle(8), .position = {0, 80}, .velocity = {200, 12}, .friction = 0, .restitution = 1});
    run(world, 120);
    CHECK(world.position(ball) == Near{{400, 80}});
    CHECK(world.velocity(ball) == Near{{200, -12}});
}

TEST_CASE("A gate follows its body's scale and angle") {
    World world;
    world.create({.type = BodyType::Static,
                  .hitbox = group({box({-10, 0}, {20, 4}), box({10, 0}, {20, 4})}).gate(Gate::Circle),
                  .position = {100, 100},
                  .angle = degrees(90),
                  .scale = {3, 1}});
    const auto depthAt = [&](Vec2 point) { return -world.overlap({Circle{point, 3}}).value().distance; };
    CHECK_THAT(depthAt({100, 161}), WithinAbs(2, 0.001));
    CHECK_THAT(depthAt({104, 100}), WithinAbs(1, 0.001));
    CHECK_FALSE(world.overlapAny({Circle{{100, 164}, 3}}));
    CHECK_FALSE(world.overlapAny({Circle{{106, 100}, 3}}));
}

TEST_CASE("A mirrored collider is solid where it is drawn") {
    World world;
    world.create({.type = BodyType::Static,
                  .hitbox = polygon({{10, -10}, {50, 10}, {10, 10}}),
                  .position = {100, 0},
                  .scale = {-1, 1}});
    const BodyId ball = addDynamic(world, circle(4), {152, 0}, {-300, 0});
    run(world, 60);
    CHECK(world.position(ball) == Near{{94, 0}});
}

TEST_CASE("A body of two parts enters and leaves a sensor once") {
    World world;
    addStatic(world, box({10, 100}).as(Role::Sensor), {106, 0});
    addDynamic(world, group({circle({-8, 0}, 6).named("back"), circle({8, 0}, 6).named("front")}), {}, {120, 0});
    const Diary diary = run(world, 80);
    CHECK(diary.begins == Steps{44});
    CHECK(diary.ends == Steps{63});
    CHECK(diary.partBegins == Steps{44, 52});
    CHECK(diary.partEnds == Steps{55, 63});
}

TEST_CASE("A body that is destroyed inside a sensor gets one end, and the other stays") {
    World world;
    const BodyId sensor = addStatic(world, box({100, 100}).as(Role::Sensor));
    const BodyId doomed = addDynamic(world, circle(5).named("shell"), {-20, 0});
    const BodyId other = addDynamic(world, circle(5), {20, 0});
    CHECK(run(world, GENERATE(1, 90)).begins == Steps{1, 1});
    world.destroy(doomed);
    addDynamic(world, circle(5), {500, 0});
    world.step();
    REQUIRE(world.bodyEvents().size() == 1);
    CHECK(world.bodyEvents()[0].phase == TouchPhase::End);
    CHECK(world.bodyEvents()[0].b == doomed);
    CHECK(world.bodyEvents()[0].partB.is("shell"));
    REQUIRE(world.touches(sensor).size() == 1);
    CHECK(world.touches(sensor)[0].b == other);
    CHECK(run(world, 5).ends.empty());
}

TEST_CASE("A bullet on the seam of two parts can be destroyed while its events are read") {
    World world;
    addStatic(world, group({box({0, -10}, {20, 20}).named("upper"), box({0, 10}, {20, 20}).named("lower")})
                         .as(Role::Solid | Role::Hurt));
    const BodyId bullet = addDynamic(world, circle(2).as(Role::Sensor | Role::Hit), {-30, 0}, {1500, 0});
    world.step();
    REQUIRE(world.partEvents().size() == 2);
    for (const TouchEvent& event : world.partEvents()) {
        CHECK(event.b == bullet);
        if (world.contains(event.b))
            world.destroy(event.b);
    }
    CHECK(world.hits().size() == 1);
    CHECK_FALSE(world.contains(bullet));
    CHECK(world.bodyCount() == 1);
    CHECK(run(world, 3).partEnds == Steps{1, 1});
}

TEST_CASE("A weak spot flush with the hull takes the hit, in either order") {
    std::vector parts{box({40, 40}).named("hull"), box({-15, 0}, {10, 10}).named("spot").priority(1)};
    if (GENERATE(false, true))
        std::ranges::reverse(parts);
    World world;
    addStatic(world, group(parts).as(Role::Hurt));
    addKinematic(world, circle(2).as(Role::Hit), {-100, 0}, {GENERATE(20.F, 300.F, 30'000.F), 0});
    const Diary diary = run(world, 400);
    REQUIRE(diary.hits.size() == 1);
    CHECK(diary.hits[0].part.path() == "spot");
}

TEST_CASE("A sword that is out for three frames strikes once a swing") {
    World world;
    addKinematic(world, fighter());
    addStatic(world,
              group({box({0, -15}, {10, 30}).named("chest"), box({0, 15}, {10, 30}).named("legs")}).as(Role::Hurt),
              {17, 0});
    CHECK(run(world, 12).hits.size() == 1);
    CHECK(run(world, 12).hits.size() == 1);
}

TEST_CASE("A weapon adds no mass") {
    World world;
    const Hitbox torso = box({3, 4}, {20, 10});
    const BodyId body = addDynamic(world, torso);
    world.setHitbox(body, group({torso, box({40, 0}, {60, 6}).as(Role::Hit)}));
    CHECK_THAT(world.mass(body).mass, WithinRel(200.F));
    CHECK(world.mass(body).center == Near{{3, 4}});
}

TEST_CASE("A deep overlap has the normal of the shortest way out") {
    const Shape pole = Capsule{{0, -50}, {0, 50}, 5};
    const Shape wedge = Polygon{{-3, 0}, {40, -20}, {40, 20}};
    CHECK_THAT(manifold(pole, {}, wedge, {}).value().depth, WithinAbs(8, 0.001));
    CHECK(manifold(pole, {}, wedge, {}).value().normal == Near{{1, 0}});
    CHECK(manifold(wedge, {}, pole, {}).value().normal == Near{{-1, 0}});
}

TEST_CASE("A thick cast meets what its centre line misses") {
    World world{{.broadPhase = GENERATE(from_range(everyBroadPhase))}};
    addStatic(world, circle(10), {100, 16});
    run(world, GENERATE(0, 2));
    for (const auto& hit : {world.cast(Ray{{}, {200, 0}, 10}), world.cast(ShapeCast{Circle{{}, 10}, {}, {200, 0}})}) {
        CHECK_THAT(hit.value().fraction, WithinAbs(0.44, 1e-5));
        CHECK(hit.value().point == Near{{94, 8}});
    }
}

TEST_CASE("Inertia is right far from the body's origin") {
    World world;
    const Hitbox square = box({30'000, -20'000}, {4, 4});
    const MassProperties mass = world.mass(addDynamic(world, GENERATE(false, true) ? group({square, square}) : square));
    CHECK_THAT(mass.mass, WithinRel(16, 1e-4));
    CHECK_THAT(mass.inertia, WithinRel(16.0 * 32 / 12, 1e-4));
    CHECK(mass.center == Near{{30'000, -20'000}});
}

TEST_CASE("A crowd hides no result of a query") {
    Random random{1};
    std::vector parts{circle(2).layer({1})};
    for (int i = 0; i < 3000; ++i)
        parts.push_back(circle(random.point(100), 2).named(std::to_string(i)));
    World world;
    for (const Hitbox& hitbox : GENERATE(false, true) ? parts : std::vector{group(parts)})
        addStatic(world, hitbox);
    const Probe everything{Box{{}, {300, 300}}};
    CHECK(world.overlapAll(everything, {.layers = {0}}).size() == 3000);
    CHECK(world.overlapAll(everything, {.layers = {1}}).size() == 1);
}
