// Like tiles in a row hold a body as one shape. That must change nothing of where a level is solid, or of what it
// reports.
#include "checks.hpp"
#include "support/random.hpp"

using namespace carom;
using namespace carom::test;

namespace {

/// One row of 16 px cells.
TileGrid rowOfTiles(std::vector<Hitbox> tiles, std::vector<TileId> cells) {
    const auto columns = static_cast<int>(cells.size());
    return {.columns = columns, .rows = 1, .tiles = std::move(tiles), .cells = std::move(cells)};
}

Hitbox fullTile() {
    return box({8, 8}, {16, 16});
}

} // namespace

TEST_CASE("A row of tiles stops a ball over each filled cell and names that cell, however its map lies") {
    struct Kind {
        Hitbox tile;
        float top = 0;
        float skew = 0; // px by which each row is further right.
    };
    const std::array kinds{Kind{fullTile()},
                           Kind{box({8, 12}, {16, 8}).oneWay(), 8},
                           Kind{segment({0, 5}, {16, 5}), 5},
                           Kind{capsule({16, 5}, {0, 5}, 2), 3},
                           Kind{polygon({{0, 0}, {16, 0}, {18, 16}, {2, 16}}), 0, 2},
                           Kind{box({8, 8}, {14, 16})},
                           Kind{polygon({{0, 0}, {16, 0}, {12, 16}, {4, 16}})}};
    Random random{11};
    for (std::size_t round = 0; round < 70; ++round) {
        CAPTURE(round);
        const Kind& kind = kinds[round % kinds.size()];
        std::vector<TileId> cells(41);
        std::ranges::generate(cells,
                              [&] { return static_cast<TileId>(random.chance(0.85F) ? random.between(1, 2) : 0); });
        TileGrid grid = rowOfTiles({kind.tile, kind.tile}, cells);
        grid.rowStep.x = kind.skew;
        const Pose pose{random.point(3000), round % 3 == 0 ? Angle{} : random.angle()};
        const float size = round % 2 == 0 ? 1 : random.uniform(0.8F, 3);
        const Vec2 scale{round % 5 == 0 ? -size : size, size};
        const Transform toWorld = Transform::from(pose, scale);
        World world;
        world.create({.type = BodyType::Static,
                      .hitbox = tileGrid(grid),
                      .position = pose.position,
                      .angle = pose.angle,
                      .scale = scale});
        std::vector<BodyId> balls;
        for (int column = 0; column < grid.columns; ++column) {
            const Vec2 start{16.F * static_cast<float>(column) + 8, -10};
            const Vec2 velocity = toWorld.apply(start + Vec2{0, 120}) - toWorld.apply(start);
            balls.push_back(world.create({.hitbox = circle(2 * size),
                                          .position = toWorld.apply(start),
                                          .velocity = velocity,
                                          .friction = 0,
                                          .report = Report::Contacts}));
        }
        run(world, 20);
        for (int column = 0; column < grid.columns; ++column) {
            CAPTURE(column);
            const BodyId ball = balls[static_cast<std::size_t>(column)];
            const bool isFilled = cells[static_cast<std::size_t>(column)] != 0;
            const Vec2 end{16.F * static_cast<float>(column) + 8, isFilled ? kind.top - 2 : 30};
            REQUIRE(world.position(ball) == Near{toWorld.apply(end), 0.1F});
            const std::vector<Touch> touches = world.touches(ball);
            REQUIRE(touches.size() == (isFilled ? 1U : 0U));
            if (isFilled)
                REQUIRE(touches[0].cellB == Cell{column, 0});
        }
    }
}

TEST_CASE("A plank slides over tiles on one contact or two, and its touch names a cell under it") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, tileGrid(rowOfTiles({fullTile()}, std::vector<TileId>(100, 1))));
    const BodyId plank = world.create({.hitbox = box({100, 10}),
                                       .position = {60, -5},
                                       .velocity = {90, 0},
                                       .friction = 0,
                                       .report = Report::Contacts});
    run(world, 1);
    for (int step = 2; step < 900; ++step) {
        CAPTURE(step);
        world.step();
        REQUIRE(world.position(plank) == Near{{60 + 1.5F * static_cast<float>(step), -5}, 0.1F});
        REQUIRE(world.counters().contacts <= 2);
        REQUIRE(world.partEvents().empty());
        REQUIRE(world.touches().size() == 1);
        const Touch touch = world.touches()[0];
        REQUIRE(std::abs(touch.point.x - world.position(plank).x) <= 50.5F);
        REQUIRE(std::abs(touch.point.x - (16.F * static_cast<float>(touch.cellA.value().column) + 8)) <= 8.5F);
    }
}

TEST_CASE("A tile that differs from its neighbours keeps its own part, material, layer and side") {
    World world{{.gravity = {0, 980}}};
    const std::vector tiles{
        fullTile(),          fullTile().named("lava"), fullTile().materialId(5), fullTile().layer({3}),
        fullTile().oneWay(), fullTile().restitution(1)};
    addStatic(world, tileGrid(rowOfTiles(tiles, {1, 2, 1, 3, 1, 4, 1, 5, 1, 6, 1})));
    const auto ballAt = [&](float column, float y, float fall) {
        return world.create({.hitbox = circle(3).mask({0}),
                             .position = {16 * column + 8, y},
                             .velocity = {0, fall},
                             .report = Report::Contacts});
    };
    const std::array balls{ballAt(1, -3, 0), ballAt(3, -3, 0), ballAt(5, -3, 0), ballAt(7, 25, -300),
                           ballAt(9, -5, 400)};
    run(world, 40);
    CHECK(world.touches(balls[0]).at(0).partB.path() == "lava");
    CHECK(world.touches(balls[1]).at(0).materialB == 5);
    CHECK(world.position(balls[2]).y > 100);
    CHECK(world.position(balls[3]) == Near{{120, -3}, 0.1F});
    CHECK(world.position(balls[4]).y < -30);
}

TEST_CASE("A tower does not stir when a tile further along its floor is taken away") {
    World world{{.gravity = {0, 980}, .sleep = false}};
    const BodyId floor = addStatic(world, tileGrid(rowOfTiles({fullTile()}, std::vector<TileId>(16, 1))));
    BodyId top;
    for (int i = 0; i < 10; ++i)
        top = world.create({.hitbox = box({30, 30}), .position = {128, -15 - 30 * static_cast<float>(i)}});
    run(world, 300);
    const Vec2 before = world.position(top);
    for (const int column : {1, 14, 3}) {
        world.setTile(floor, {column, 0}, 0);
        for (int step = 0; step < 10; ++step) {
            world.step();
            REQUIRE(world.position(top) == Near{before, 0.005F});
        }
    }
}

TEST_CASE("A one-way tile that faces along its row stops a ball that starts in the tile before it") {
    const int column = GENERATE(3, 8, 14, 15);
    World world;
    addStatic(world,
              tileGrid(rowOfTiles({box({16, 16}).oneWay().at({8, 8}, degrees(-90))}, std::vector<TileId>(20, 1))));
    const float left = 16 * static_cast<float>(column);
    const BodyId ball = addDynamic(world, circle(3), {left + 8, 8}, {100, 0});
    run(world, 30);
    CHECK(world.position(ball) == Near{{left + 13, 8}, 0.1F});
}

TEST_CASE("A contact predicate is asked about each tile") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, tileGrid(rowOfTiles({fullTile()}, std::vector<TileId>(16, 1))));
    // The middle of the plank is over the refused cells, and its ends are not.
    const BodyId plank = world.create({.hitbox = box({120, 10}), .position = {128, -5}, .filtersContacts = true});
    world.setContactPredicate([](const Touch& touch) { return std::abs(touch.point.x - 128) > 32; });
    run(world, 60);
    CHECK(world.position(plank) == Near{{128, -5}, 0.1F});
}

TEST_CASE("A body that slides slowly along a level bounces off its wall at the exact time") {
    const bool isTiled = GENERATE(false, true);
    TileGrid grid{
        .columns = 10, .rows = 2, .tiles = {fullTile(), fullTile().restitution(1)}, .cells = std::vector<TileId>(10)};
    grid.cells[9] = 2;
    grid.cells.resize(20, 1);
    const Hitbox level =
        isTiled ? tileGrid(grid) : group({box({80, 24}, {160, 16}), box({152, 8}, {16, 16}).restitution(1)});
    Random random{12};
    for (int round = 0; round < 100; ++round) {
        CAPTURE(round);
        World world{{.gravity = {0, 980}}};
        addStatic(world, level);
        const float speed = random.uniform(60, 300);
        const float gap = speed * random.uniform(0.1F, 0.3F);
        const BodyId ball = addDynamic(world, circle(7), {137 - gap, 9}, {speed, 0});
        run(world, 30);
        REQUIRE(world.position(ball).x == Approx(137 - (speed / 2 - gap)).margin(0.02));
    }
}

TEST_CASE("Bodies on a level of many kinds of tile report the same with gates and without") {
    const auto make = [](bool gates) {
        Random random{13};
        TileGrid grid{.columns = 40,
                      .rows = 12,
                      .tiles = {fullTile(), fullTile().materialId(2), fullTile().oneWay(), fullTile().named("rock"),
                                polygon({{0, 16}, {16, 0}, {16, 16}})}};
        for (int cell = 0; cell < 480; ++cell)
            grid.cells.push_back(static_cast<TileId>(cell / 40 % 4 != 3 ? 0 : std::max(1, random.between(-12, 5))));
        World world{{.gravity = {0, 980}, .gates = gates}};
        addStatic(world, tileGrid(grid));
        for (int i = 0; i < 60; ++i) {
            const Hitbox solid = i % 2 == 0 ? circle(7) : box({20, 12});
            world.create({.hitbox = i % 3 == 0 ? group({solid, circle(9).as(Role::Hurt)}) : solid,
                          .position = {30 * static_cast<float>(i % 20) + 30, 64 * static_cast<float>(i % 3) + 25},
                          .velocity = random.point(200),
                          .friction = 0.05F,
                          .report = Report::Contacts});
        }
        return world;
    };
    World gated = make(true);
    World ungated = make(false);
    const auto areAlike = [](const Touch& a, const Touch& b) {
        return a.a == b.a && a.b == b.b && a.partA.path() == b.partA.path() && a.point == b.point &&
               a.normal == b.normal && a.materialA == b.materialA && a.cellA == b.cellA;
    };
    for (int step = 0; step < 240; ++step) {
        CAPTURE(step);
        gated.step();
        ungated.step();
        REQUIRE(std::ranges::equal(gated.touches(), ungated.touches(), areAlike));
        REQUIRE(std::ranges::equal(gated.partEvents(), ungated.partEvents(), areAlike));
    }
    CHECK(gated.touches().size() > 30);
}
