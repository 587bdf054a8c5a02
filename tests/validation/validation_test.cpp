// What validation does with no second solver.
#include "random_scenes.hpp"
#include "support/catch.hpp"

#include <carom/validation/live_check.hpp>

using namespace carom;

TEST_CASE("our solver agrees with itself, with nothing to explain") {
    const ValidationReport report = validate(test::randomScene(7), {.steps = 60});
    CHECK(report.agree());
    CHECK(report.contacts > 0);
    CHECK(report.subject.paths == report.reference.paths);
}

TEST_CASE("a free run measures what an inelastic collision loses") {
    const SceneDef scene{
        .bodies = {{.hitbox = circle(10), .velocity = {120, 0}}, {.hitbox = circle(10), .position = {80, 0}}}};
    const FreeRun run = validate(scene, {.steps = 60}).subject;
    CHECK_THAT(run.energyChange, WithinAbs(-0.5, 0.001));
    CHECK(run.momentumDrift < 1e-5F);
    REQUIRE(run.paths[1].size() == 61);
    CHECK_THAT(run.paths[1].back().x, WithinAbs(110, 0.5));
}

TEST_CASE("bad settings are refused by name") {
    CHECK_THROWS_WITH(validate({}, {.stepSeconds = 0}), mentions("stepSeconds"));
    CHECK_THROWS_WITH(validate({}, {.tolerances = {.speed = -1}}), mentions("speed"));
    CHECK_THROWS_WITH(validate({}, {.reference = [] { return nullptr; }}), mentions("null"));
    CHECK_THROWS_WITH(LiveCheck({.ghostSteps = 0}), mentions("ghostSteps"));
}

TEST_CASE("ghosts fly on their own until they go back, and come and go with their bodies") {
    World world;
    const BodyId ball = world.create({.hitbox = circle(5), .velocity = {60, 0}});
    const BodyId doomed = world.create({.hitbox = circle(5), .position = {0, 100}});
    LiveCheck check{{.ghostSteps = 10}};
    const auto play = [&](int steps) {
        for (; steps > 0; --steps) {
            world.step();
            check.update(world);
        }
    };
    play(1);
    CHECK(check.ghosts().size() == 2);
    world.destroy(doomed);
    world.setVelocity(ball, {});
    play(9);
    REQUIRE(check.ghosts().size() == 1);
    CHECK(check.ghosts()[0].body == ball);
    CHECK_THAT(bounds(check.ghosts()[0].shape).center().x, WithinAbs(10, 0.001));
    play(1);
    CHECK_THAT(bounds(check.ghosts()[0].shape).center().x, WithinAbs(1, 0.001));
    CHECK(check.findings().steps == 11);
}
