#include "faulty_backend.hpp"
#include "random_scenes.hpp"
#include "support/catch.hpp"

#include <carom/validation/live_check.hpp>

#include <algorithm>

using namespace carom;
using namespace carom::test;

namespace {

/// One body thrown at a floor, and one that is out of the way.
SceneDef throwOf(const Hitbox& hitbox, float restitution) {
    return {.gravity = {0, 980},
            .bodies = {{.name = "floor", .type = BodyType::Static, .hitbox = box({0, 20}, {2000, 40}).named("weak")},
                       {.name = "thrown",
                        .hitbox = hitbox,
                        .position = {0, -60},
                        .angle = degrees(20),
                        .velocity = {300, 0},
                        .restitution = restitution},
                       {.name = "bystander", .hitbox = circle(5), .position = {0, -900}, .gravityScale = 0}}};
}

bool names(const ValidationReport& report, Cause cause) {
    return std::ranges::count(report.approximations, cause, &Approximation::cause) == 1;
}

} // namespace

TEST_CASE("200 random scenes validate") {
    std::size_t replays = 0;
    for (std::uint64_t seed = 1; seed <= 200; ++seed) {
        const ValidationReport report = validate(test::randomScene(seed), {.reference = box2d(), .steps = 60});
        INFO("seed " << seed << ": " << report.first.value_or(Difference{}).message);
        CHECK(report.agree());
        replays += report.replays;
    }
    CHECK(replays > 2000);
}

TEST_CASE("a faulty backend is caught, on either side, with a scene that shows the fault again") {
    const auto [fault, quantity] = GENERATE(table<Fault, Quantity>({
        {Fault::FlippedNormal, Quantity::Normal},
        {Fault::DoubledFriction, Quantity::Velocity},
        {Fault::LostContact, Quantity::Contact},
        {Fault::UnreportedContact, Quantity::Contact},
        {Fault::ExtraBounce, Quantity::Velocity},
        {Fault::WeakGravity, Quantity::Velocity},
    }));
    const std::size_t shape = GENERATE(0U, 1U, 2U);
    const float restitution = GENERATE(0.3F, 0.9F);
    const bool asSubject = GENERATE(false, true);
    CAPTURE(fault, shape, restitution, asSubject);
    const SceneDef scene =
        throwOf(std::array{circle(12), box({30, 20}), capsule({-12, 0}, {12, 0}, 8)}[shape], restitution);
    ValidationSettings settings{.steps = 60};
    (asSubject ? settings.subject : settings.reference) = box2d();
    CHECK(validate(scene, settings).agree());

    (asSubject ? settings.subject : settings.reference) = box2dWith(fault);
    const ValidationReport report = validate(scene, settings);
    REQUIRE_FALSE(report.agree());
    CHECK(report.first->quantity == quantity);
    CHECK((report.first->bodyA == "thrown" || report.first->bodyB == "thrown"));
    CHECK(report.reproduction->bodies.size() <= 2);
    const ValidationReport again = validate(*report.reproduction, settings);
    REQUIRE_FALSE(again.agree());
    CHECK(again.first->step == 1);
}

TEST_CASE("the live check catches a fault, and leaves the world alone") {
    World watched{throwOf(circle(12), 0.5F)};
    World alone{throwOf(circle(12), 0.5F)};
    LiveCheck sound{{.reference = box2d()}};
    LiveCheck faulty{{.reference = box2dWith(Fault::ExtraBounce)}};
    for (int step = 0; step < 60; ++step) {
        watched.step();
        alone.step();
        sound.update(watched);
        faulty.update(watched);
    }
    CHECK(sound.findings().agree());
    REQUIRE_FALSE(faulty.findings().agree());
    CHECK(faulty.findings().first->partA == "weak");
    CHECK(watched.hash() == alone.hash());
}

TEST_CASE("where Box2D approximates, the report names the cause and does not fail") {
    const auto meeting = [](float radius, float gap, float speed) {
        const BodyDef ball{.hitbox = circle(radius), .velocity = {speed, 0}, .restitution = 1};
        SceneDef scene{.bodies = {ball, ball}};
        scene.bodies[1].position.x = 2 * radius + gap;
        scene.bodies[1].velocity.x = -speed;
        return scene;
    };
    const auto [scene, cause] = GENERATE_REF(table<SceneDef, Cause>({
        {meeting(10, 0, 10), Cause::BounceThreshold},
        {meeting(10, 3, 300), Cause::ImpactTiming},
        {meeting(2, 50, 5000), Cause::MissedFastPair},
        {meeting(2, 1e5F, 30'000), Cause::SpeedCap},
    }));
    CAPTURE(nameOf(cause));
    const ValidationReport report = validate(scene, {.reference = box2d(), .steps = 5});
    CHECK(report.agree());
    CHECK(names(report, cause));
    CHECK_FALSE(validate(scene, {.reference = box2d(), .steps = 5, .strict = true}).agree());
}

TEST_CASE("a normal that Box2D has kept is no disagreement, even if the deepest contact is on another piece") {
    const double spin = GENERATE(40., 45., 50., 60.);
    CAPTURE(spin);
    const Hitbox cradle = group({box({-40, 10}, {120, 20}), box({10, -50}, {20, 100})});
    const SceneDef scene{
        .gravity = {0, 980},
        .bodies = {{.type = BodyType::Kinematic, .hitbox = cradle, .angle = degrees(10), .spin = degrees(spin)},
                   {.hitbox = box({-30, -30}, {60, 60}), .angle = degrees(10)}}};
    const ValidationReport report = validate(scene, {.reference = box2d(), .steps = 90});
    INFO(report.first.value_or(Difference{}).message);
    CHECK(report.agree());
}

TEST_CASE("boxes that slide off each other's corners are no disagreement") {
    const int shot = GENERATE(range(0, 12));
    CAPTURE(shot);
    SceneDef scene{.gravity = {0, 980},
                   .bodies = {{.type = BodyType::Static, .hitbox = box({0, 20}, {4000, 40})},
                              {.hitbox = circle(18),
                               .position = {-360, -120},
                               .velocity = {900 + static_cast<float>(shot), -120},
                               .mass = 4000}}};
    for (int row = 0; row < 6; ++row) {
        for (int i = 0; i < 6 - row; ++i) {
            const Vec2 position{static_cast<float>(34 * i + 17 * row), static_cast<float>(-16 - 32 * row)};
            scene.bodies.push_back({.hitbox = box({32, 32}), .position = position, .friction = 0.5F});
        }
    }
    const ValidationReport report = validate(scene, {.reference = box2d(), .steps = 150});
    INFO(report.first.value_or(Difference{}).message);
    CHECK(report.agree());
}

TEST_CASE("contacts at the seams of concave bodies are no disagreement") {
    // In the last, a corner comes within a hair of one in which a seam ends. The others have an open contact there.
    const std::uint64_t seed = GENERATE(211U, 361U, 372U, 1671U, 1178U);
    const ValidationReport report = validate(test::randomScene(seed), {.reference = box2d(), .steps = 120});
    INFO("seed " << seed << ": " << report.first.value_or(Difference{}).message);
    CHECK(report.agree());
}

TEST_CASE("segments that lie on each other may be pushed apart to either side") {
    const float offset = GENERATE(-20.F, -7.F, 0.F, 12.F);
    const bool isLongFirst = GENERATE(false, true);
    CAPTURE(offset, isLongFirst);
    SceneDef scene{.gravity = {0, 980},
                   .bodies = {{.type = BodyType::Static, .hitbox = box({0, 20}, {4000, 40}), .friction = 0},
                              {.hitbox = segment({-19, 0}, {19, 0}), .velocity = {-20, 0}, .mass = 12, .friction = 0},
                              {.hitbox = segment({-11, 0}, {11, 0}),
                               .position = {offset, 0},
                               .velocity = {24, 0},
                               .mass = 1,
                               .friction = 0}}};
    if (!isLongFirst)
        std::swap(scene.bodies[1], scene.bodies[2]);
    const ValidationReport report = validate(scene, {.reference = box2d(), .steps = 60});
    INFO(report.first.value_or(Difference{}).message);
    CHECK(report.agree());
}
