// Faults of a solver that no law rules out.
#include "laws.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

#include <cmath>

#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace carom;

namespace {

/// The velocity, one step later, of a ball of radius 12 over two frictionless tiles that meet at the origin.
Vec2 velocityOverSeam(BodyDef ball, bool oneBody) {
    World world{WorldSettings{.gravity = {0, laws::gravity}}};
    const std::vector tiles{box({-16, 16}, {32, 32}), box({16, 16}, {32, 32})};
    for (const Hitbox& hitbox : oneBody ? std::vector{group(tiles)} : tiles)
        world.create({.type = BodyType::Static, .hitbox = hitbox, .friction = 0});
    ball.hitbox = circle(12);
    const BodyId body = world.create(ball);
    world.step();
    return world.velocity(body);
}

/// Zero where the C library cannot say.
double allocatedMegabytes() {
#ifdef __GLIBC__
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
#else
    return 0;
#endif
}

} // namespace

TEST_CASE("A slow ball just above a seam bounces as off a flat floor") {
    const bool oneBody = GENERATE(true, false);
    const Vec2 after = velocityOverSeam({.position = {2, -12.2F}, .velocity = {50, 36}, .restitution = 0.6F}, oneBody);
    CHECK_THAT(after.x, WithinAbs(50, 0.05));
    CHECK_THAT(after.y, WithinAbs(-13.4, 0.05));

    test::Random random{3};
    for (int attempt = 0; attempt < 200; ++attempt) {
        const float gap = random.uniform(0.01F, 0.5F);
        const BodyDef ball{.position = {random.uniform(-4, 4), -12 - gap},
                           .velocity = {random.uniform(-200, 200), random.uniform(36, 200)},
                           .restitution = random.uniform(0.6F, 1)};
        const float landing = std::sqrt(ball.velocity.y * ball.velocity.y + 2 * laws::gravity * gap);
        const float timeLeft = 1.0F / 60 - (landing - ball.velocity.y) / laws::gravity;
        const Vec2 expected{ball.velocity.x, laws::gravity * timeLeft - ball.restitution * landing};
        CAPTURE(oneBody, ball.position.x, gap, ball.velocity.x, ball.velocity.y, ball.restitution);
        CHECK(length(velocityOverSeam(ball, oneBody) - expected) < 0.1F);
    }
}

TEST_CASE("Bouncy bodies that fly apart from one point take at most three leaf tests a pair, and under 64 MB") {
    const auto [hitbox, count] = GENERATE(table<Hitbox, std::size_t>({{box({6, 6}), 500}, {circle(3), 300}}));
    const float fastest = GENERATE(300.0F, 3000.0F);
    const double before = allocatedMegabytes();
    test::Random random{4};
    World world;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 heading = direction(random.angle());
        world.create(
            {.hitbox = hitbox, .velocity = heading * random.uniform(fastest / 3, fastest), .restitution = 0.5F});
    }
    for (int step = 1; step <= 4; ++step) {
        world.step();
        CAPTURE(count, fastest, step);
        REQUIRE(world.counters().leafTests <= 3 * count * (count - 1) / 2);
        REQUIRE(allocatedMegabytes() - before < 64);
    }
}

TEST_CASE("A steady force off the centre of a crate on the floor gives it no speed and no spin") {
    const float weights = GENERATE(2.F, 55.F);
    World world{{.gravity = {0, 980}, .sleep = false}};
    world.create({.type = BodyType::Static, .hitbox = box({0, 20}, {400, 40})});
    const BodyId crate = world.create({.hitbox = box({30, 30}), .position = {0, -15}, .mass = 1});
    for (int step = 0; step < 120; ++step) {
        world.applyForce(crate, {0, 980 * weights}, world.position(crate) + Vec2{5, -15});
        world.step();
    }
    CHECK(length(world.velocity(crate)) < 0.1F);
    CHECK(std::abs(world.spin(crate).asDegrees()) < 0.5F);
    CHECK(std::abs(world.angle(crate).asDegrees()) < 0.5F);
}

TEST_CASE("A steady force off the centre of a plank gives a rope bridge no more energy than its work") {
    World world{{.gravity = {0, 980}}};
    std::vector<BodyId> planks;
    planks.reserve(8);
    for (int i = 0; i < 8; ++i)
        planks.push_back(world.create(
            {.hitbox = box({15, 4}), .position = {16.F * static_cast<float>(i) + 8, 0}, .mass = 1, .damping = 2}));
    const auto tie = [&](BodyId a, BodyId b, float from, float to) {
        world.join(a, b,
                   {.type = JointType::Distance,
                    .anchor = {from, 0},
                    .anchorB = Vec2{to, 0},
                    .lengthLimits = LengthLimits{0, 2.3F}});
    };
    for (std::size_t i = 0; i < planks.size(); ++i)
        tie(i > 0 ? planks[i - 1] : BodyId{}, planks[i], 16.F * static_cast<float>(i) - 1,
            16.F * static_cast<float>(i) + 1);
    tie({}, planks.back(), 129, 127);
    const BodyId loaded = planks[GENERATE(4U, 6U)];
    for (int step = 0; step < 360; ++step) {
        world.applyForce(loaded, {0, 5 * 980}, world.position(loaded) + Vec2{-6, -2});
        world.step();
        // The force and the weight of eight planks move less than 30 px, which is work for 875 px/s on one plank.
        for (const BodyId plank : planks)
            REQUIRE(length(world.velocity(plank)) < 875);
    }
}

TEST_CASE("A post that topples on its corner reports no blow until it lands") {
    World world{{.gravity = {0, 980}}};
    world.create({.type = BodyType::Static, .hitbox = box({0, 20}, {800, 40}), .friction = 1});
    const Angle lean = degrees(GENERATE(15, 25, 40));
    const BodyId post =
        world.create({.hitbox = box({-6, -50}, {12, 100}), .angle = lean, .friction = 1, .impactSpeed = 100});
    for (int step = 0; step < 120 && world.impacts().empty(); ++step)
        world.step();
    REQUIRE_FALSE(world.impacts().empty());
    CHECK(world.angle(post).asDegrees() > 88);
}
