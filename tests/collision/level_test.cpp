// One-way parts, tile grids and the character mover.
#include "checks.hpp"
#include "support/random.hpp"

#include <carom/collision/mover.hpp>

#include <cmath>

using namespace carom;
using namespace carom::test;

namespace {

/// 16 px tiles, of which the top row is full and has its top at y = 0.
Hitbox tiledFloor(int side, bool oneWay = false) {
    TileGrid grid{side, side, {16, 0}, {0, 16}, {box({8, 8}, {16, 16}).oneWay(oneWay)}};
    grid.cells.assign(static_cast<std::size_t>(side), 1);
    grid.cells.resize(grid.cells.size() * grid.cells.size());
    return tileGrid(grid);
}

Hitbox slab(Vec2 min, Vec2 max) {
    return box((min + max) / 2, max - min);
}

/// A character 16 px wide and 32 px tall, with its origin at its feet: a box, and in a second run a capsule.
struct Stage {
    explicit Stage(Vec2 start, const MoverSettings& settings = {})
        : round(GENERATE(false, true)), mover(settings),
          hero(addKinematic(world, round ? capsule({0, -24}, {0, -8}, 8) : slab({-8, -32}, {8, 0}), start)) {}

    /// Returns in how many steps it ended off the floor.
    int walk(float speed, int steps) {
        int airborne = 0;
        for (int step = 0; step < steps; ++step) {
            fall = mover.move(world, hero, {speed, fall + 980.F / 60}).velocity.y;
            world.step();
            airborne += mover.onFloor() ? 0 : 1;
        }
        return airborne;
    }

    [[nodiscard]] Vec2 feet() const { return world.position(hero); }

    bool round;
    World world{{.gravity = {0, 980}}};
    Mover mover;
    BodyId hero;
    float fall = 0;
};

} // namespace

TEST_CASE("A dynamic body jumps through a one-way part, rides it, and drops off it to the next") {
    World world{{.gravity = {0, 980}}};
    const float lift = GENERATE(0.F, -20.F, 20.F);
    const BodyId upper = addKinematic(world, slab({-100, 0}, {100, 8}).oneWay(), {}, {0, lift});
    addStatic(world, tiledFloor(10, true), {-80, 200});
    const BodyId body = addDynamic(world, GENERATE(true, false) ? circle(8) : box({16, 16}), {0, 50}, {0, -500});
    run(world, 120);
    CHECK(world.position(body) == Near{{0, world.position(upper).y - 8}, 0.25F});
    world.dropThrough(body);
    run(world, 90);
    CHECK(world.position(body) == Near{{0, 192}, 0.25F});
    CHECK_FALSE(world.isDropping(body));
}

TEST_CASE("A one-way part stops the fastest body from its side only, however it is turned") {
    const Angle angle = degrees(GENERATE(0, 90, 200));
    const float side = GENERATE(1.F, -1.F);
    const Vec2 up = rotated({0, -1}, angle);
    World world;
    world.create({.type = BodyType::Static, .hitbox = segment({-50, 0}, {50, 0}).oneWay(), .angle = angle});
    const BodyId ball = addDynamic(world, circle(3), up * (100 * side), up * (-30'000 * side));
    run(world, 2);
    CHECK(world.position(ball) == Near{up * (side > 0 ? 3 : 900), 0.1F});
}

TEST_CASE("A box slides over a tile grid, whose size adds nothing to the work") {
    std::vector<std::size_t> work;
    for (const int side : {30, 1000}) {
        World world{{.gravity = {0, 980}}};
        addStatic(world, tiledFloor(side));
        const BodyId crate = addDynamic(world, box({20, 10}), {20, -5}, {300, 0});
        work.push_back(0);
        for (int step = 0; step < 60; ++step) {
            world.step();
            work.back() += world.counters().gateTests + world.counters().leafTests;
        }
        CHECK(world.velocity(crate) == Near{{300, 0}, 0.3F});
    }
    CHECK(work[1] <= work[0] * 3 / 2);
}

TEST_CASE("A point that rests just inside an outer corner slides on, although a seam ends in that corner") {
    const float inside = GENERATE(0.3F, 0.5F, 0.8F, 1.2F, 1.8F);
    const float sunk = GENERATE(0.F, 0.05F, 0.1F, 0.2F);
    const float seamDepth = GENERATE(5.F, 20.F, 40.F);
    const bool isOneBody = GENERATE(false, true);
    CAPTURE(inside, sunk, seamDepth, isOneBody);
    World world{{.gravity = {0, 980}}};
    const Hitbox side = polygon({{0, 0}, {20, seamDepth}, {20, 60}, {0, 60}});
    const Hitbox top = polygon({{0, 0}, {50, 0}, {50, seamDepth}, {20, seamDepth}});
    for (const Hitbox& hitbox : isOneBody ? std::vector{group({side, top})} : std::vector{side, top})
        world.create({.type = BodyType::Static, .hitbox = hitbox});
    const BodyId wedge = world.create({.hitbox = polygon({{0, 0}, {-20, -30}, {20, -30}}),
                                       .position = {inside, sunk},
                                       .velocity = {30, 0},
                                       .friction = 0,
                                       .fixedRotation = true});
    run(world, 30);
    CHECK(world.position(wedge) == Near{{inside + 15, 0}, 0.1F});
}

TEST_CASE("Only the pieces that touch a seam have a say in the way out of it, so gates change nothing there") {
    const Hitbox side = polygon({{0, 0}, {20, 20}, {20, 60}, {0, 60}});
    Random random{1};
    for (int trial = 0; trial < 200; ++trial) {
        CAPTURE(trial);
        // The first piece has a neighbour along its seam, and a bystander whose gate holds the corner or does not.
        const Hitbox top = polygon({{0, 0}, {50, -random.uniform(0, 30)}, {50, 20}, {20, 20}});
        const Hitbox bystander = Hitbox{random.shape(10)}.at(direction(random.angle()) * 25);
        const BodyDef wedge{.hitbox = polygon({{0, 0}, {-20, -30}, {20, -30}}),
                            .position = {random.uniform(0, 2), random.uniform(0, 2)},
                            .angle = degrees(random.uniform(-120, 0)),
                            .velocity = random.point(30)};
        std::array<Pose, 2> ends;
        for (const bool gates : {false, true}) {
            World world{{.gravity = {0, 980}, .gates = gates}};
            world.create({.type = BodyType::Static, .hitbox = group({side, top, bystander})});
            const BodyId body = world.create(wedge);
            run(world, 3);
            ends[gates ? 1 : 0] = world.pose(body);
        }
        REQUIRE(ends[0] == ends[1]);
    }
}

TEST_CASE("A crate that just fills a gap rests on the floor that runs on under both sides") {
    enum class Level : std::uint8_t { Bodies, Parts, Tiles };
    const Level level = GENERATE(Level::Bodies, Level::Parts, Level::Tiles);
    const float drop = GENERATE(0.F, 3.F, 15.F);
    CAPTURE(level, drop);
    World world{{.gravity = {0, 980}, .sleep = false}};
    const std::vector slabs{slab({0, 16}, {96, 32}), slab({0, 0}, {32, 16}), slab({64, 0}, {96, 16})};
    if (level == Level::Tiles)
        addStatic(world, tileGrid({.columns = 6,
                                   .rows = 2,
                                   .tiles = {box({8, 8}, {16, 16})},
                                   .cells = {1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1}}));
    else
        for (const Hitbox& one : level == Level::Parts ? std::vector{group(slabs)} : slabs)
            addStatic(world, one);
    const BodyId crate = addDynamic(world, box({32, 32}), {48, -drop});
    for (int step = 0; step < 60; ++step) {
        world.step();
        REQUIRE(world.position(crate).y < 0.1F);
    }
    CHECK(world.position(crate) == Near{{48, 0}, 0.1F});
}

TEST_CASE("Two crates that are put deep in each other on a floor part, however short the steps") {
    const int rate = GENERATE(10, 60, 600, 2000);
    World world{{.gravity = {0, 980}}};
    addStatic(world, slab({-500, 0}, {500, 50}));
    const BodyId left = addDynamic(world, box({100, 100}), {0, -50});
    const BodyId right = addDynamic(world, box({100, 100}), {60, -50});
    for (int step = 0; step < 2 * rate; ++step)
        world.step(1 / static_cast<float>(rate));
    CHECK(world.position(right).x - world.position(left).x > 99.75F);
}

TEST_CASE("A changed tile wakes what rests on it, on its own body only") {
    World world{{.gravity = {0, 980}}};
    const Hitbox floor = tiledFloor(8);
    const BodyId dug = addStatic(world, floor);
    const BodyId whole = addStatic(world, floor, {1000, 0});
    const BodyId ball = addDynamic(world, circle(5), {40, -5});
    run(world, 60);
    REQUIRE(world.isAsleep(ball));
    world.setTile(dug, {2, 0}, 0);
    world.setTile(dug, {2, 5}, 1);
    CHECK(world.overlapAny(Vec2{40, 88}));
    run(world, 60);
    CHECK(world.position(ball) == Near{{40, 75}, 0.25F});
    CHECK(world.tile(whole, {2, 0}) == 1);
}

TEST_CASE("Touching corners do not block a mover") {
    World world;
    addStatic(world, slab({10, -10}, {40, 20}));
    const BodyId body = addKinematic(world, box({10, 10}), {5, 25});
    Mover{{.up = {0, GENERATE(0.F, -1.F)}}}.move(world, body, {-6, -6}, 1);
    CHECK(world.position(body) == Near{{-1, 19}});
}

TEST_CASE("A mover lands, crosses seams at full speed, and stops at a wall and a ceiling") {
    const Vec2 at = GENERATE(Vec2{}, Vec2{100'000, -100'000});
    const float within = at == Vec2{} ? 0.02F : 0.5F;
    Stage stage{at + Vec2{20, -100}};
    const BodyId floor = addStatic(stage.world, tiledFloor(40), at);
    addStatic(stage.world, group({slab({400, -200}, {401, 0}), slab({300, -61}, {400, -60})}), at);
    CHECK(stage.walk(0, 40) > 20);
    CHECK(stage.mover.last().floor.value().body == floor);
    CHECK(stage.walk(300, 60) == 0);
    CHECK(stage.feet() == Near{at + Vec2{320, 0}, within});
    CHECK_FALSE(stage.mover.onWall());
    CHECK(stage.walk(60'000, 2) == 0);
    CHECK(stage.feet() == Near{at + Vec2{392, 0}, within});
    CHECK(stage.mover.last().wall.value().normal == Near{{-1, 0}});
    stage.fall = -3000;
    stage.walk(100, 1);
    CHECK(stage.feet() == Near{at + Vec2{392, -28}, within});
    CHECK((stage.mover.onCeiling() && !stage.mover.onFloor() && stage.fall == 0));
}

TEST_CASE("A mover climbs, stands on and descends a slope within its limit, and no steeper one") {
    const float angle = GENERATE(10.F, 30.F, 45.F, 50.F, 80.F);
    const float rise = 400 * std::tan(degrees(angle).asRadians());
    CAPTURE(angle);
    Stage stage{{-50, 0}};
    addStatic(stage.world, group({slab({-500, 0}, {500, 20}), polygon({{0, 0}, {400, -rise}, {400, 0}})}));
    CHECK(stage.walk(240, 60) == 0);
    if (angle > 45) {
        CHECK((stage.mover.onWall() && stage.feet().x < 0 && std::abs(stage.feet().y) < 0.02F));
        return;
    }
    const Vec2 top = stage.feet();
    CHECK_THAT(top.x, WithinAbs(190, 0.05));
    CHECK(stage.walk(0, 60) == 0);
    CHECK(stage.feet() == Near{top});
    CHECK(stage.walk(-600, 30) == 0);
    CHECK(stage.feet() == Near{{-110, 0}, 0.05F});
}

TEST_CASE("A mover walks up steps within its height, and snaps down only so far") {
    const float height = GENERATE(3.F, 6.F, 6.5F, 12.F);
    const float speed = GENERATE(30.F, 120.F, 600.F);
    const int steps = static_cast<int>(3600 / speed);
    Stage stage{{-30, 0}, {.stepHeight = 6, .snapDistance = 6}};
    CAPTURE(height, speed, stage.round);
    addStatic(stage.world, group({slab({-500, 0}, {500, 20}), slab({0, -height}, {500, 0})}));
    CHECK(stage.walk(speed, steps) == 0);
    if (height <= 6) {
        CHECK(stage.feet() == Near{{30, -height}, 0.1F});
    } else {
        CHECK((stage.feet().x < -7 && stage.mover.onWall()));
        stage.world.teleport(stage.hero, Vec2{30, -height});
    }
    const int airborne = stage.walk(-speed, steps);
    CHECK((height <= 6 ? airborne == 0 : airborne > 0 || height < 12));
}

TEST_CASE("A mover rides a platform, one-way or not") {
    const Vec2 velocity = GENERATE(Vec2{120, 0}, Vec2{0, -400}, Vec2{-90, 400});
    const bool driven = GENERATE(true, false);
    Stage stage{{10, 0}};
    const bool oneWay = GENERATE(true, false);
    CAPTURE(velocity, driven, oneWay, stage.round);
    const BodyId lift = addKinematic(stage.world, slab({-50, 0}, {50, 4}).oneWay(oneWay));
    stage.walk(0, 2);
    for (int step = 0; step < 60; ++step) {
        driven ? stage.world.moveTo(lift, stage.world.position(lift) + velocity / 60)
               : stage.world.setVelocity(lift, velocity);
        REQUIRE(stage.walk(0, 1) == 0);
    }
    CHECK(stage.mover.last().floor.value().velocity == Near{velocity, 0.1F});
    stage.world.setVelocity(lift, {});
    stage.walk(0, 1);
    CHECK(stage.feet() == Near{velocity + Vec2{10, 0}, 0.05F});
}

TEST_CASE("A mover jumps through one-way tiles, stands on them and drops off") {
    Stage stage{{50, 60}};
    addStatic(stage.world, tiledFloor(30, true));
    addStatic(stage.world, tiledFloor(30, true), {0, 60});
    stage.walk(0, 1);
    stage.fall = -420;
    stage.walk(60, 60);
    CHECK(stage.feet() == Near{{110, 0}, 0.05F});
    stage.world.dropThrough(stage.hero);
    stage.walk(60, 60);
    CHECK(stage.feet() == Near{{170, 60}, 0.05F});
}

TEST_CASE("A moving wall pushes a mover, and crushes it against another") {
    Stage stage{{}};
    addStatic(stage.world, group({slab({-500, 0}, {500, 20}), slab({100, -100}, {120, 0})}));
    const BodyId piston = addKinematic(stage.world, slab({-100, -50}, {0, -1}), {-20, 0}, {120, 0});
    stage.walk(0, 31);
    CHECK(stage.feet() == Near{{48, 0}, 0.05F});
    CHECK_FALSE(stage.mover.last().crushed);
    stage.walk(0, 25);
    CHECK(stage.mover.last().crushed);
    stage.world.destroy(piston);
    stage.walk(0, 1);
    CHECK_FALSE(stage.mover.last().crushed);
}

TEST_CASE("A mover is stopped by a crate, or pushes it if it may") {
    const bool pushes = GENERATE(true, false);
    Stage stage{{}, {.pushes = pushes}};
    addStatic(stage.world, slab({-500, 0}, {500, 20}));
    const BodyId crate = stage.world.create({.hitbox = box({40, 20}), .position = {50, -10}});
    stage.walk(100, 60);
    CHECK(stage.feet() == Near{{pushes ? 100.F : 22.F, 0}, 1});
    CHECK(stage.world.position(crate).x >= stage.feet().x + 27);
}

TEST_CASE("A mover that is put inside the floor gets out") {
    Stage stage{{100, GENERATE(2.F, 12.F)}};
    addStatic(stage.world, tiledFloor(30));
    stage.walk(0, 2);
    CHECK_THAT(stage.feet().y, WithinAbs(0, 0.02));
    CHECK_THAT(stage.feet().x, WithinAbs(100, 8));
}

TEST_CASE("A mover never ends inside a solid, and goes no further than it is asked from above") {
    const bool fromAbove = GENERATE(true, false);
    Random random{GENERATE(1U, 2U, 3U)};
    Stage stage{{0, -300}, {.up = {0, fromAbove ? 0.F : -1.F}, .stepHeight = 5}};
    stage.world.setWalls(Walls{{{-200, -340}, {200, 200}}});
    for (int i = 0; i < 25; ++i)
        addStatic(stage.world, random.shape(35), random.point(200));
    Vec2 velocity;
    float travelled = 0;
    for (int step = 0; step < 800; ++step) {
        CAPTURE(fromAbove, stage.round, step, stage.feet(), velocity);
        velocity = step % 20 == 0 ? random.point(900) + Vec2{0, 200} : velocity;
        const MoveResult result = stage.mover.move(stage.world, stage.hero, velocity);
        travelled += length(result.moved);
        const auto inside = stage.world.overlap(stage.world.pieces(stage.hero)[0].shape, {.ignore = stage.hero});
        REQUIRE(inside.value_or(QueryHit{}).distance > -0.05F);
        REQUIRE_FALSE(result.crushed);
        REQUIRE((!fromAbove || length(result.moved) < length(velocity) / 60 + 0.05F));
    }
    CHECK(travelled > 1500);
}
