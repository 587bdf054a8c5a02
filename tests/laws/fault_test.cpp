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
