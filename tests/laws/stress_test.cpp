// Scenes with no exact answer, in which the solver must still do bounded work and give sane numbers.
#include "laws.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>

using namespace carom;
using laws::gravity;

namespace {

bool isSane(const World& world, BodyId body) {
    return length(world.position(body)) < limits::coordinate && length(world.velocity(body)) <= limits::speed * 1.5F &&
           std::isfinite(world.angle(body).asRadians()) && std::isfinite(world.spin(body).asRadians());
}

/// Steps a world, and requires finite numbers and a bounded number of impacts per body after each step.
void endure(World& world, int steps) {
    const std::vector<BodyId> bodies = world.bodies();
    for (int step = 0; step < steps; ++step) {
        world.step();
        CAPTURE(step);
        REQUIRE(world.counters().impacts <= 1000 * bodies.size());
        REQUIRE(std::ranges::all_of(bodies, [&](BodyId body) { return isSane(world, body); }));
    }
}

} // namespace

TEST_CASE("An elastic ball in a closing gap takes bounded work") {
    World world;
    const Angle tilt = degrees(GENERATE(0, 2, 20));
    world.create(laws::slab(0));
    world.create({.type = BodyType::Kinematic,
                  .hitbox = box({0, -20}, {400, 40}),
                  .position = {0, -60},
                  .angle = tilt,
                  .velocity = {0, 60},
                  .friction = 0});
    world.create(laws::elasticBall(8, {0, -20}, {0, 500}));
    endure(world, 120);
}

TEST_CASE("An elastic ball in a gap of its own width stays in it and gains no speed") {
    World world{WorldSettings{.walls = Walls{{{0, 0}, {GENERATE(16.0F, 16.001F, 15.0F), 10'000}}, 0, 1}}};
    const BodyId ball = world.create(laws::elasticBall(8, {8, 100}, {3000, 100}));
    endure(world, 60);
    CHECK_THAT(world.position(ball).x, WithinAbs(8, 1.25));
    CHECK(length(world.velocity(ball)) <= length({3000, 100}) * 1.001F);
}

TEST_CASE("A thousand bodies spawned on one point spread out without gaining speed") {
    const Hitbox hitbox = GENERATE(circle(4), box({8, 8}));
    World world;
    for (int count = 0; count < 1000; ++count)
        world.create({.hitbox = hitbox, .position = {100, 100}, .restitution = count % 2 == 0 ? 1.0F : 0.0F});
    endure(world, 3);
    float furthest = 0;
    float fastest = 0;
    for (const BodyId body : world.bodies()) {
        furthest = std::max(furthest, length(world.position(body) - Vec2{100, 100}));
        fastest = std::max(fastest, length(world.velocity(body)));
    }
    CHECK(furthest > 0);
    CHECK(fastest < 1);
}

TEST_CASE("A body crushed by a kinematic one gives finite numbers, and rests once it is let go") {
    World world{WorldSettings{.gravity = {0, gravity}, .walls = Walls{{{-300, -600}, {300, 0}}}}};
    const BodyId press = world.create(
        {.type = BodyType::Kinematic, .hitbox = box({0, -20}, {200, 40}), .position = {0, -50}, .velocity = {0, 100}});
    const BodyId victim = world.create({.hitbox = GENERATE(circle(10), box({20, 20})), .position = {0, -10}});
    endure(world, 60);
    world.destroy(press);
    endure(world, 300);
    CHECK_THAT(world.position(victim).y, WithinAbs(-10, 0.25));
}

TEST_CASE("No body snags on the seams of a wall or floor") {
    const Hitbox shape = GENERATE(circle(10), box({20, 20}), capsule({-6, 0}, {6, 0}, 10));
    const Angle turn = degrees(GENERATE(0, 90, 180, 37));
    const float sunk = GENERATE(0.0F, 0.1F);
    const bool oneBody = GENERATE(true, false);
    CAPTURE(turn.asDegrees(), sunk, oneBody);

    World world{WorldSettings{.gravity = rotated({0, gravity}, turn)}};
    std::vector<Hitbox> tiles;
    tiles.reserve(40);
    for (int column = 0; column < 40; ++column)
        tiles.push_back(box({16 * static_cast<float>(column), 8}, {16, 16}));
    for (const Hitbox& hitbox : oneBody ? std::vector{group(tiles)} : tiles)
        world.create({.type = BodyType::Static, .hitbox = hitbox, .angle = turn});
    const Vec2 velocity = rotated({400, 0}, turn);
    const BodyId slider = world.create({.hitbox = shape,
                                        .position = rotated({30, sunk - 10}, turn),
                                        .angle = turn,
                                        .velocity = velocity,
                                        .friction = 0});
    endure(world, 60);
    CHECK(length(world.velocity(slider) - velocity) < 0.4F);
}

TEST_CASE("An elastic ball that lands on a seam bounces as off a flat floor") {
    const float x = GENERATE(-1.0F, -0.01F, 0.0F, 0.01F, 1.0F);
    World world;
    for (const float center : {-8.0F, 8.0F})
        world.create({.type = BodyType::Static, .hitbox = box({center, 8}, {16, 16})});
    const BodyId ball = world.create(laws::elasticBall(6, {x - 30, -46}, {300, 400}));
    endure(world, 12);
    CHECK(length(world.velocity(ball) - Vec2{300, -400}) < 0.5F);
}

TEST_CASE("A step of zero changes nothing, and one of a bad length is refused") {
    World world{WorldSettings{.gravity = {0, gravity}}};
    world.create(laws::slab(0.3F));
    world.create({.hitbox = circle(8), .position = {0, -4}, .velocity = {10, 10}, .report = Report::Contacts});
    const std::uint64_t hash = world.hash();

    world.step(0);
    CHECK(world.partEvents().empty());
    using Float = std::numeric_limits<float>;
    for (const float seconds : {-0.01F, Float::quiet_NaN(), Float::infinity(), limits::stepSeconds * 2})
        CHECK_THROWS_AS(world.step(seconds), Error);
    CHECK(world.hash() == hash);
}

TEST_CASE("A resting box survives the shortest and the longest step") {
    World world{WorldSettings{.gravity = {0, gravity}}};
    world.create(laws::slab(0.3F));
    const BodyId crate = world.create({.hitbox = box({32, 32}), .position = {0, -16}});
    const float seconds = GENERATE(std::numeric_limits<float>::denorm_min(), 1e-20F, 1e-6F, limits::stepSeconds);
    CAPTURE(seconds);
    for (int round = 0; round < 5; ++round) {
        world.step();
        world.step(seconds);
    }
    CHECK(length(world.position(crate) - Vec2{0, -16}) < 0.25F);
    CHECK(length(world.velocity(crate)) < 1);
}

TEST_CASE("A pile of bouncy balls comes to rest without sinking into itself") {
    const float restitution = GENERATE(0.3F, 0.6F, 0.9F);
    World world{WorldSettings{.gravity = {0, gravity}, .walls = Walls{{{0, 0}, {400, 600}}}}};
    const auto radiusOf = [](std::size_t i) { return 6 + static_cast<float>(i * 7 % 13); };
    std::vector<BodyId> balls;
    for (std::size_t row = 0; row < 15; ++row) {
        for (std::size_t column = 0; column < 8; ++column) {
            const Vec2 position{static_cast<float>(30 + column * 48 + row % 3), static_cast<float>(25 + row * 38)};
            balls.push_back(world.create(
                {.hitbox = circle(radiusOf(balls.size())), .position = position, .restitution = restitution}));
        }
    }
    endure(world, 900);
    float deepest = 0;
    for (std::size_t i = 0; i < balls.size(); ++i) {
        CHECK(length(world.velocity(balls[i])) < 5);
        for (std::size_t j = 0; j < i; ++j)
            deepest = std::max(deepest,
                               radiusOf(i) + radiusOf(j) - length(world.position(balls[i]) - world.position(balls[j])));
    }
    CHECK(deepest < 0.5F);
}

TEST_CASE("A ball bounces once off a wall of any length") {
    const float length = GENERATE(1e3F, 1e5F, 4e6F);
    World world{WorldSettings{.walls = Walls{{{0, 0}, {length, 100}}}}};
    const BodyId ball = world.create(laws::elasticBall(5, {length / 2, 81}, {0, 120}));
    std::size_t impacts = 0;
    for (int step = 0; step < 20; ++step) {
        world.step();
        impacts += world.counters().impacts;
    }
    CHECK(impacts == 1);
    CHECK(std::abs(world.velocity(ball).y + 120) < 0.01F);
}

TEST_CASE("A light ball between two heavy ones is freed within two seconds") {
    World world;
    const BodyId left = world.create(laws::elasticBall(50, {-20, 0}, {}));
    const BodyId middle = world.create(laws::elasticBall(2, {0, 0}, {}));
    const BodyId right = world.create(laws::elasticBall(50, {5, 0}, {}));
    for (int step = 0; step < 60; ++step)
        world.step(1.F / 30);
    CHECK(length(world.position(middle) - world.position(left)) > 52 - 0.25F);
    CHECK(length(world.position(middle) - world.position(right)) > 52 - 0.25F);
}

TEST_CASE("A jam does not freeze bodies elsewhere") {
    World world;
    for (const float x : {-10.F, 10.F, 1000.F})
        world.create({.type = BodyType::Static, .hitbox = box({x, 0}, {10, 1000})});
    for (int i = 0; i < 12; ++i)
        world.create(laws::elasticBall(5, {0, static_cast<float>(i * 20)}, {1000, 0}));
    const BodyId free = world.create(laws::elasticBall(5, {985, 0}, {600, 0}));
    world.step();
    REQUIRE(world.counters().heldBodies == 12);
    CHECK(std::abs(world.position(free).x - 985) < 0.01F);
    CHECK(std::abs(world.velocity(free).x + 600) < 0.01F);
}

TEST_CASE("Elastic balls that friction has brought down into a pile come to rest") {
    // A bounce that gained height for free would keep a fountain going in about a third of these.
    const float shift = 0.01F * static_cast<float>(GENERATE(range(0, 12)));
    CAPTURE(shift);
    World world{WorldSettings{.gravity = {0, gravity}, .walls = Rect{{0, 0}, {800, 600}}}};
    for (int i = 0; i < 1000; ++i) {
        const int row = i / 40;
        const Vec2 position{static_cast<float>(20 + i % 40 * 19 + i * 7 % 3) + shift,
                            static_cast<float>(580 - row * 20)};
        world.create({.hitbox = circle(8), .position = position, .restitution = 1});
    }
    endure(world, 200);
    CHECK(world.counters().heldBodies == 0);
    // A few may go on bouncing on top.
    CHECK(std::ranges::count_if(world.bodies(), [&](BodyId ball) { return length(world.velocity(ball)) > 5; }) < 20);
}

TEST_CASE("Pushing elastic bodies out of each other uses up no impacts") {
    World world;
    for (int count = 0; count < 200; ++count)
        world.create({.hitbox = box({16, 16}), .restitution = 1});
    for (int step = 0; step < 40; ++step) {
        world.step();
        REQUIRE(world.counters().heldBodies == 0);
    }
}
