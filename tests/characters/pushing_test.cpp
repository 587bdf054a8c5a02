// The mover among dynamic bodies, on every backend.
#include "walker.hpp"

#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

using namespace carom;
using namespace carom::test;

namespace {

/// A floor of tiles with its top at y = 0.
struct Yard {
    Yard() {
#ifdef CAROM_HAS_BOX2D
        world.addBackend(box2dBackend());
#endif
        world.useBackend(GENERATE_COPY(from_range(std::vector{backendNames()})));
        skin = world.backendLimits().skin;
        // Bodies can catch on seams in Box2D.
        addStatic(world, skin > 0 ? block({0, 0}, {1600, 16}) : tileRows({std::string(100, '#')}), {-400, 0});
    }

    static std::vector<std::string> backendNames() {
#ifdef CAROM_HAS_BOX2D
        return {"carom", "box2d"};
#else
        return {"carom"};
#endif
    }

    BodyId crate(float x, float mass = 1600) {
        return world.create({.hitbox = box({40, 40}), .position = {x, -20}, .mass = mass});
    }

    World world{{.gravity = {0, 980}}};
    float skin = 0;
};

} // namespace

TEST_CASE("A character shoves crates as far as a wall, and no further") {
    Yard yard;
    const bool round = GENERATE(false, true);
    const int crates = GENERATE(1, 3);
    const float speed = GENERATE(120.F, 500.F);
    const std::optional<float> strength = GENERATE(std::optional<float>{}, std::optional{1e7F});
    CAPTURE(yard.world.backend(), round, crates, speed, strength.has_value());
    addStatic(yard.world, block({300, -100}, {302, 0}));
    BodyId last;
    for (int i = 0; i < crates; ++i)
        last = yard.crate(static_cast<float>(60 + 45 * i));
    Walker hero{yard.world, figure(round, 20), {}, {.pushes = true, .strength = strength}};
    const float end = 290 - 40 * static_cast<float>(crates);
    const float within = 0.5F + yard.skin * static_cast<float>(crates);
    for (int step = 0; step < 240; ++step) {
        REQUIRE(hero.walk(speed, 1) == 0);
        REQUIRE(hero.feet().x < end + 1 + within);
    }
    CHECK(hero.feet() == Near{{end, 0}, within});
    CHECK(hero.mover.onWall());
    CHECK(yard.world.position(last) == Near{{280, -20}, within});
}

TEST_CASE("A character is stopped by a body that cannot give way, though nothing is behind it") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-100, 0}, {500, 9}));
    const bool jointed = GENERATE(false, true);
    const BodyId post =
        world.create({.hitbox = box({40, 40}), .position = {60, -20}, .lockedAxes = jointed ? Axes::None : Axes::X});
    world.setFixedRotation(post, true);
    if (jointed)
        world.join({}, post, {.type = JointType::Weld, .anchor = {60, -20}});
    Walker hero{world, figure(false, 20), {}, {.pushes = true}};
    hero.walk(120, 90);
    CHECK(hero.feet() == Near{{30, 0}, 0.5F});
    CHECK(world.position(post) == Near{{60, -20}, 0.5F});
}

TEST_CASE("A character that does not push leaves a loose crate where it is") {
    Yard yard;
    const float mass = GENERATE(1.F, 1e6F);
    const float speed = GENERATE(37.F, 120.F, 900.F);
    const bool round = GENERATE(false, true);
    CAPTURE(yard.world.backend(), mass, speed, round);
    const BodyId crate = yard.crate(60.3F, mass);
    yard.world.setFriction(crate, 0);
    Walker hero{yard.world, figure(round, 20), {}};
    hero.walk(speed, 90);
    CHECK(hero.feet() == Near{{30.3F, 0}, 0.1F + 2 * yard.skin});
    CHECK_THAT(yard.world.position(crate).x, WithinAbs(60.3, 0.1 + 2 * yard.skin));
}

TEST_CASE("A move that stops at a crate is still swept for sensors") {
    World world;
    world.create({.hitbox = box({40, 40}), .position = {130, 0}});
    addStatic(world, segment({50, -50}, {50, 50}).as(Role::Sensor));
    const BodyId body = addKinematic(world, box({20, 20}));
    Mover{{.up = {}}}.move(world, body, {12'000, 0});
    CHECK(run(world, 1).begins.size() == 1);
    CHECK(world.position(body) == Near{{100, 0}});
    CHECK(world.velocity(body) == Near{{6000, 0}, 1});
}

TEST_CASE("A character pushes a crate at a pace that falls with the crate's friction against its strength") {
    Yard yard;
    constexpr float strength = 1e6F;
    const float share = GENERATE(0.05F, 0.5F, 1.2F);
    CAPTURE(yard.world.backend(), share);
    const BodyId crate = yard.crate(31, share * strength / (0.3F * 980));
    Walker hero{yard.world, figure(false, 20), {}, {.pushes = true, .strength = strength}};
    hero.walk(100, 90);
    const float before = yard.world.position(crate).x;
    hero.walk(100, 60);
    CHECK_THAT(yard.world.position(crate).x - before, WithinAbs(100 * std::max(1 - share, 0.F), 6));
    CHECK_THAT(yard.world.position(crate).x - hero.feet().x, WithinAbs(31, 1.1 + yard.skin));
}

TEST_CASE("A character presses on its floor with its weight, which by default is none") {
    const float mass = GENERATE(0.F, 100.F, 2000.F);
    World world{{.gravity = {0, 980}}};
    const BodyId scales = world.create({.hitbox = box({60, 10}), .position = {0, 5}, .mass = 500});
    JointDef slider{.type = JointType::Slider, .anchor = {0, 5}, .axis = {0, 1}};
    slider.spring = JointSpring{.hertz = 3, .damping = 0.7F};
    world.join({}, scales, slider);
    Walker hero{world, figure(GENERATE(false, true)), {0, -20}, {.mass = mass}};
    hero.walk(0, 30);
    CHECK(hero.walk(0, 240) == 0);
    const float omega = degrees(3 * 360).asRadians();
    const float sag = (500 + mass) * 980 / (500 * omega * omega);
    CHECK_THAT(world.position(scales).y - 5, WithinRel(sag, 0.03F));
    CHECK(hero.feet() == Near{{0, sag}, 0.5F});
}

TEST_CASE("A seesaw tips under a character that has weight, and only then") {
    const float mass = GENERATE(0.F, 800.F);
    World world{{.gravity = {0, 980}}};
    const BodyId plank = world.create({.hitbox = box({200, 8})});
    JointDef hinge;
    hinge.angleLimits = AngleLimits{degrees(-15), degrees(15)};
    world.join({}, plank, hinge);
    Walker hero{world, figure(GENERATE(false, true)), {60, -30}, {.mass = mass}};
    hero.walk(0, 30);
    CHECK(hero.walk(0, 60) == 0);
    CHECK_THAT(world.angle(plank).asDegrees(), WithinAbs(mass > 0 ? 15 : 0, 0.5));
    CHECK(hero.walk(-120, 60) + hero.walk(0, 120) == 0);
    CHECK_THAT(world.angle(plank).asDegrees(), WithinAbs(mass > 0 ? -15 : 0, 0.5));
}

TEST_CASE("A rope bridge sags under a character, who crosses it at the full pace") {
    const bool round = GENERATE(false, true);
    const auto cross = [&](float mass) {
        World world{{.gravity = {0, 980}}};
        addStatic(world, group({block({-100, -3}, {0, 50}), block({240, -3}, {400, 50})}));
        BodyId before;
        for (int i = 0; i <= 12; ++i) {
            const float x = static_cast<float>(20 * i);
            const BodyId plank =
                i < 12 ? world.create({.hitbox = box({19, 6}), .position = {x + 10, 0}, .damping = 2}) : BodyId{};
            JointDef link{.type = JointType::Distance, .anchor = {x - 1, 0}, .anchorB = Vec2{x + 1, 0}};
            link.lengthLimits = LengthLimits{0, 2.5F};
            if (plank)
                world.join(before, plank, link);
            else
                world.join({}, before, {.type = JointType::Hinge, .anchor = {x, 0}});
            before = plank;
        }
        Walker hero{world, figure(round), {-30, -3}, {.stepHeight = 6, .snapDistance = 6, .mass = mass}};
        hero.walk(0, 120);
        float quarter = 0;
        for (int step = 0; step < 300; ++step) {
            REQUIRE(hero.walk(60, 1) == 0);
            REQUIRE_FALSE((hero.mover.onWall() || hero.mover.last().crushed));
            if (step == 80) { // It stands for a while at x = 50, so that the bridge settles.
                hero.walk(0, 90);
                quarter = hero.feet().y;
            }
        }
        CHECK(hero.feet().x > 255);
        return quarter;
    };
    CHECK(cross(1000) > cross(0) + 2);
}

TEST_CASE("A character without weight does not hinder a dynamic floor that rises") {
    Yard yard;
    const BodyId balloon =
        yard.world.create({.hitbox = box({60, 10}), .position = {0, -50}, .gravityScale = 0, .fixedRotation = true});
    Walker hero{yard.world, figure(false), {0, -80}};
    hero.walk(0, 30);
    CHECK(yard.world.position(balloon) == Near{{0, -50}});
    yard.world.setVelocity(balloon, {60, -120});
    CHECK(hero.walk(0, 60) == 0);
    hero.mover.catchUp(yard.world, hero.body);
    CHECK(yard.world.position(balloon) == Near{{60, -170}, 0.1F});
    CHECK(hero.feet() == Near{{60, -175}, 0.1F});
}

TEST_CASE("A lift carries a character with a crate on its head") {
    World world{{.gravity = {0, 980}}};
    const BodyId lift = addKinematic(world, block({-50, 0}, {50, 4}));
    const BodyId crate = world.create({.hitbox = box({12, 12}), .position = {0, -38}});
    Walker hero{world, figure(false), {}};
    hero.walk(0, 10);
    for (int step = 1; step <= 60; ++step) {
        world.moveTo(lift, Vec2{0, static_cast<float>(-step)});
        REQUIRE(hero.walk(0, 1) == 0);
        REQUIRE_FALSE(hero.mover.last().crushed);
    }
    CHECK(world.position(crate) == Near{{0, -98}, 0.5F});
}

TEST_CASE("Characters that push and weigh roll back exactly") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, block({-100, 0}, {900, 9}));
    for (const float x : {40.F, 75.F, 160.F})
        world.create({.hitbox = box({30, 30}), .position = {x, -15}});
    Walker hero{world, figure(true), {40, -30}, {.pushes = true, .mass = 900, .strength = 2e6F}};
    hero.walk(60, 10);
    hero.move(60);
    Snapshot snapshot;
    world.save(snapshot);
    const Walker saved = hero;
    const auto play = [&](Walker walker) {
        world.step();
        walker.walk(90, 150);
        return world.hash();
    };
    const std::uint64_t first = play(saved);
    world.restore(snapshot);
    CHECK(play(saved) == first);
}
