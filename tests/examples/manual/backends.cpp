// The samples of docs/backends.md and docs/from-box2d.md.
#include "support/catch.hpp"

#include <carom/box2d_backend/box2d_backend.hpp>
#include <carom/validation/live_check.hpp>

using namespace carom;

TEST_CASE("manual: swapping and validating") {
    World world{WorldSettings{.gravity = {0, 980}, .walls = Walls{{{0, 0}, {800, 600}}}}};
    world.create({.hitbox = circle(16), .position = {400, 300}});

    world.addBackend(box2dBackend());
    world.useBackend("box2d");
    world.step();
    world.useBackend("carom");

    const ValidationReport report = validate(world.describe(), {.reference = [] { return box2dBackend(); }});
    CHECK(report.agree());
    CHECK(report.replays > 0);

    LiveCheck check{{.reference = [] { return box2dBackend(); }}};
    world.step();
    check.update(world);
    CHECK(check.ghosts().size() == 1);
}

TEST_CASE("manual: a crate on the ground, for a reader who knows Box2D") {
    World world{WorldSettings{.gravity = {0, 980}}};
    world.create({.type = BodyType::Static, .hitbox = box({800, 20}), .position = {400, 590}});
    const BodyId crate = world.create({
        .hitbox = group({box({32, 32}).named("wood"), circle(60).named("alarm").as(Role::Sensor)}),
        .position = {400, 100},
        .report = Report::Contacts,
    });

    int landings = 0;
    for (int step = 0; step < 120; ++step) {
        world.step();
        for (const TouchEvent& event : world.partEvents())
            if (event.phase == TouchPhase::Begin && event.partB.is("wood"))
                ++landings;
    }
    CHECK(landings == 1);
    CHECK_THAT(world.position(crate).y, WithinAbs(564, 0.25));
}
