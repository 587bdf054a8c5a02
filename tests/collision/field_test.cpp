// Fields on sensors: buoyancy, drag, flow, pushes and gravity.
#include "checks.hpp"

#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <cmath>
#include <numbers>

using namespace carom;
using namespace carom::test;

namespace {

constexpr ForceField water{.density = 1, .drag = 4};

/// Its surface is at y = 0.
Hitbox pond(const ForceField& field = water) {
    return box({0, 500}, {4000, 1000}).field(field);
}

World worldWithGravityOn(const std::string& backend) {
    World world{{.gravity = {0, 980}}};
#ifdef CAROM_HAS_BOX2D
    world.addBackend(box2dBackend());
#endif
    world.useBackend(backend);
    return world;
}

std::vector<std::string> everyBackend() {
    return worldWithGravityOn("carom").backends();
}

/// The share of a body's area that is in a field, from the speed that the field's gravity gives it in one short step.
float shareInside(const Hitbox& body, Pose pose, const Hitbox& region) {
    World world;
    addStatic(world, region.field({.gravity = {1, 0}}));
    const BodyId id = world.create({.hitbox = body, .position = pose.position, .angle = pose.angle});
    world.step(0.001F);
    return world.velocity(id).x * 1000;
}

/// The same by counting points.
float sampledShareInside(const Hitbox& body, Pose pose, const Hitbox& region) {
    World world;
    addStatic(world, region.layer({1}));
    const BodyId id = world.create({.hitbox = body, .position = pose.position, .angle = pose.angle});
    const Rect area = world.bounds(id);
    Random random{1};
    float inBody = 0;
    float inBoth = 0;
    while (inBody < 4000) {
        const Vec2 point = random.point(area);
        if (world.overlapAny(point, {.layers = {0}})) {
            ++inBody;
            inBoth += world.overlapAny(point, {.layers = {1}}) ? 1.F : 0.F;
        }
    }
    return inBoth / inBody;
}

} // namespace

TEST_CASE("A tilted plank floats level, with the share under water that its density gives") {
    const std::string backend = GENERATE(from_range(everyBackend()));
    Random random{64};
    for (int trial = 0; trial < 8; ++trial) {
        const float density = random.uniform(0.2F, 0.8F);
        const Vec2 size{random.uniform(60, 100), random.uniform(4, 20)};
        CAPTURE(backend, density, size);
        World world = worldWithGravityOn(backend);
        addStatic(world, pond());
        const BodyId plank = world.create(
            {.hitbox = box(size).density(density), .position = {0, -120}, .angle = degrees(random.uniform(-60, 60))});
        run(world, 1800);
        CHECK_THAT(world.position(plank).y, WithinAbs((density - 0.5F) * size.y, 0.1));
        CHECK_THAT(std::remainder(world.angle(plank).asDegrees(), 180), WithinAbs(0, 0.2));
        CHECK(world.isAsleep(plank) == (backend == "carom"));
    }
}

TEST_CASE("The share of a body that is in a field is right for any shapes, with overlaps counted once") {
    CHECK_THAT(shareInside(box({20, 10}), {{0, 2}}, pond()), WithinAbs(0.7, 1e-4));
    // A circular segment of half the radius in height.
    CHECK_THAT(shareInside(circle(10), {{0, -5}}, pond()),
               WithinAbs(1. / 3 - std::sqrt(3.) / (4 * std::numbers::pi), 1e-3));
    CHECK_THAT(shareInside(segment({0, -30}, {0, 10}), {}, pond()), WithinAbs(0.25, 1e-3));
    CHECK_THAT(shareInside(box({20, 10}).as(Role::Hit), {}, pond()), WithinAbs(0.5, 1e-4));
    const Hitbox tiles =
        tileGrid({.columns = 4, .rows = 2, .tiles = {box({8, 8}, {16, 16})}, .cells = {1, 1, 0, 1, 1, 1, 0, 1}});
    CHECK_THAT(shareInside(box({40, 20}), {{36, 16}}, tiles), WithinAbs(24. / 40, 1e-4));

    Random random{7};
    const auto figure = [&] {
        std::vector<Hitbox> shapes;
        for (const std::size_t kind : {0U, 1U, 2U, 4U})
            shapes.push_back(Hitbox{random.shape(kind, 20)}.at(random.point(15)));
        shapes.push_back(roundedPolygon(randomStar(random, 25, 7), 3));
        return group(shapes);
    };
    for (int trial = 0; trial < 12; ++trial) {
        const Hitbox body = figure();
        const Hitbox region = figure();
        const Pose pose = random.pose(25);
        CAPTURE(trial);
        CHECK_THAT(shareInside(body, pose, region), WithinAbs(sampledShareInside(body, pose, region), 0.03));
    }
}

TEST_CASE("Drag takes a body to the flow, and its spin to zero, exactly and at any strength") {
    const std::string backend = GENERATE(from_range(everyBackend()));
    const float drag = GENERATE(0.3F, 5.F, 400.F);
    CAPTURE(backend, drag);
    World world = worldWithGravityOn(backend);
    addStatic(world, box({9000, 9000}).field({.drag = drag, .flow = {200, -50}}));
    const BodyId leaf = world.create({.hitbox = box({10, 4}), .spin = degrees(90), .gravityScale = 0});
    const BodyId stone = world.create({.hitbox = circle(4), .position = {0, 1000}});
    run(world, 30);
    const float gained = 1 - std::exp(-drag / 2);
    CHECK(world.velocity(leaf) == Near{Vec2{200, -50} * gained, 0.05F});
    CHECK_THAT(world.spin(leaf).asDegrees(), WithinAbs(90 * (1 - gained), 0.05));
    CHECK(world.velocity(stone) == Near{Vec2{200, -50 + 980 / drag} * gained, 0.1F});
}

TEST_CASE("A body that bobs with no drag gains no energy, however light it is") {
    const float density = GENERATE(0.002F, 0.02F, 0.2F, 0.7F);
    const float height = GENERATE(4.F, 30.F);
    CAPTURE(density, height);
    World world{{.gravity = {0, 980}, .sleep = false}};
    addStatic(world, pond({.density = 1}));
    const float level = (density - 0.5F) * height;
    const float amplitude = 0.25F * density * height;
    const BodyId raft =
        world.create({.hitbox = box({200, height}).density(density), .position = {0, level + amplitude}});
    run(world, 1200);
    float most = 0;
    for (int step = 0; step < 120; ++step) {
        world.step();
        most = std::max(most, std::abs(world.position(raft).y - level));
    }
    CHECK(most < 1.05F * amplitude + 0.002F);
    // One that takes many steps to bob loses none either.
    if (density * height > 20)
        CHECK(most > 0.9F * amplitude);
}

TEST_CASE("A body of any lightness that is dropped on water comes to rest on it") {
    const std::string backend = GENERATE(from_range(everyBackend()));
    Random random{5};
    for (int trial = 0; trial < 60; ++trial) {
        const float density = std::pow(10.F, random.uniform(-4, -0.1F));
        const float size = random.uniform(3, 50);
        const std::array shapes{circle(size), box({2 * size, size / 5}), box({size, size}),
                                capsule({-size, 0}, {size, 0}, 3)};
        const std::size_t shape = random.below(shapes.size());
        CAPTURE(backend, trial, density, size, shape);
        World world = worldWithGravityOn(backend);
        addStatic(world, box({0, 500}, {1e5F, 1000}).field({.density = 1, .drag = 10}));
        const BodyId body =
            world.create({.hitbox = shapes.at(shape).density(density), .position = {0, -150}, .angle = random.angle()});
        float highest = 0;
        for (int step = 0; step < 1800 && !world.isAsleep(body); ++step) {
            world.step();
            highest = std::min(highest, world.position(body).y);
        }
        CHECK(highest > -151);
        CHECK(world.bounds(body).min.y < 0);
        CHECK(world.bounds(body).max.y > -20 * density);
        CHECK(std::abs(world.velocity(body).y) < 30);
    }
}

TEST_CASE("A floating body wakes when its field moves, changes or goes") {
    World world{{.gravity = {0, 980}}};
    const BodyId pool = addKinematic(world, group({pond().named("water")}));
    const BodyId raft = world.create({.hitbox = box({100, 20}).density(0.5F)});
    run(world, 60);
    REQUIRE(world.isAsleep(raft));
    const auto falls = [&] {
        run(world, 30);
        CHECK_THAT(world.velocity(raft).y, WithinRel(490.F, 0.001F));
    };
    const auto floatsAt = [&](float y) {
        run(world, 900);
        CHECK_THAT(world.position(raft).y, WithinAbs(y, 0.1));
        CHECK(world.isAsleep(raft));
    };
    SECTION("moved") {
        world.moveTo(pool, Vec2{0, 300});
        floatsAt(300);
    }
    SECTION("rising by its own velocity") {
        world.setVelocity(pool, {0, -10});
        run(world, 60);
        world.setVelocity(pool, {});
        floatsAt(-10);
    }
    SECTION("denser") {
        world.setField(pool, "water", {.density = 2, .drag = 8});
        floatsAt(-5);
    }
    SECTION("joined by a second") {
        addStatic(world, pond());
        floatsAt(-5);
    }
    SECTION("destroyed after a move") {
        world.moveTo(pool, Vec2{0, 9000});
        world.destroy(pool);
        falls();
    }
    SECTION("switched off") {
        world.setEnabled(pool, false);
        falls();
    }
    SECTION("its part switched off") {
        world.setPartEnabled(pool, "water", false);
        falls();
    }
    SECTION("masked out") {
        world.setMask(pool, "water", {5});
        falls();
    }
    SECTION("emptied") {
        world.setField(pool, "", {});
        falls();
    }
}

TEST_CASE("A sleeping raft that is woken in the middle of a step does not dip") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, pond());
    const BodyId raft = world.create({.hitbox = box({100, 20}).density(0.5F), .friction = 0});
    run(world, 60);
    REQUIRE(world.isAsleep(raft));
    addKinematic(world, box({10, 50}), {-57, 0}, {30, 0});
    for (int step = 0; step < 20; ++step) {
        world.step();
        CHECK_THAT(world.velocity(raft).y, WithinAbs(0, 0.5));
    }
    CHECK(world.velocity(raft).x > 20);
}

TEST_CASE("Gravity moves all bodies alike, a push moves the light ones more, and fields add up") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, box({4000, 4000}).field({.gravity = {30, 0}, .worldGravity = 0}));
    addStatic(world, circle(2000).field({.push = {0, -100}, .worldGravity = 0}));
    const BodyId light = world.create({.hitbox = circle(5), .mass = 2});
    const BodyId heavy = world.create({.hitbox = circle(5), .position = {100, 0}, .mass = 10});
    run(world, 60);
    CHECK(world.velocity(light) == Near{{30, -50}});
    CHECK(world.velocity(heavy) == Near{{30, -10}});
}

TEST_CASE("A moon keeps its orbit round a point of gravity") {
    World world;
    const Vec2 planet{500, 300};
    addStatic(world,
              circle(900).field({.center = {40, 0}, .pointGravity = 2000, .falloffRadius = 100}).at({}, degrees(90)),
              planet - Vec2{0, 40});
    // At twice the falloff radius the pull is 500 px/s², which is speed squared over the radius.
    const BodyId moon = addDynamic(world, circle(4), planet + Vec2{200, 0}, {0, std::sqrt(500.F * 200)});
    for (int turn = 0; turn < 20; ++turn) {
        run(world, 100);
        CHECK_THAT(length(world.position(moon) - planet), WithinAbs(200, 1));
    }
}

TEST_CASE("A magnet with drag brings a ball to sleep on its centre") {
    World world;
    addStatic(world, circle(300).field({.drag = 3, .pointPush = 90'000}));
    const BodyId ball = addDynamic(world, circle(6), {150, 40});
    run(world, 900);
    CHECK(world.position(ball) == Near{{}, 0.1F});
    CHECK(world.isAsleep(ball));
}

TEST_CASE("An attached field turns, mirrors and moves with its body") {
    const bool attached = GENERATE(false, true);
    World world;
    world.create({.type = BodyType::Kinematic,
                  .hitbox = circle(2000).field({.drag = 100, .flow = {50, 0}, .attached = attached}),
                  .angle = degrees(90),
                  .scale = {-1, 1},
                  .velocity = {7, 0}});
    const BodyId dust = addDynamic(world, circle(2));
    run(world, 30);
    CHECK(world.velocity(dust) == Near{attached ? Vec2{7, -50} : Vec2{50, 0}});
}

TEST_CASE("A bad field is refused, and the message names the part") {
    CHECK_THROWS_WITH(box({4, 4}).named("pond").field({.drag = -1}),
                      mentions("\"pond\": the field's drag is negative"));
    World world;
    CHECK_THROWS_WITH(addStatic(world, box({4, 4}).named("pond").as(Role::Solid).field(water)),
                      mentions("\"pond\" has a field, but is not a sensor"));
    const BodyId rock = addStatic(world, box({4, 4}).named("rock"));
    CHECK_THROWS_WITH(world.setField(rock, "rock", water), mentions("\"rock\": a field needs a sensor"));
    CHECK_FALSE(world.field(rock));
}

TEST_CASE("Fields at the limits leave every number finite") {
    World world{{.gravity = {0, limits::acceleration}}};
    addStatic(world, box({1e7F, 1e7F})
                         .field({.density = limits::density,
                                 .drag = GENERATE(0.F, limits::drag),
                                 .flow = {limits::speed, 0},
                                 .push = {limits::force, 0},
                                 .pointGravity = limits::acceleration,
                                 .pointPush = -limits::force,
                                 .worldGravity = limits::gravityScale}));
    const BodyId body = world.create({.hitbox = box({1e4F, 10}),
                                      .position = {5e6F, 0},
                                      .angle = degrees(10),
                                      .mass = GENERATE(limits::smallestMass, limits::largestMass),
                                      .gravityScale = limits::gravityScale});
    run(world, 5);
    CHECK(std::isfinite(length(world.velocity(body)) + length(world.position(body)) + world.spin(body).asRadians()));
}
