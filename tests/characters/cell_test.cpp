// The cells that events and queries name, and the query filters that characters need.
#include "walker.hpp"

using namespace carom;
using namespace carom::test;

TEST_CASE("A point converts to a cell and back, on a grid that is skewed, scaled and turned") {
    World world;
    const Hitbox hitbox = tileGrid({3, 2, {16, 8}, {-16, 8}, {circle(2)}, std::vector<TileId>(6)});
    const BodyId map = world.create(
        {.type = BodyType::Static, .hitbox = hitbox, .position = {100, 50}, .angle = degrees(90), .scale = {2, 2}});
    CHECK(world.cellCenter(map, {2, 0}) == Near{{100 - 48, 50 + 64}});
    for (const Cell cell : {Cell{0, 0}, Cell{2, 0}, Cell{1, 1}})
        CHECK(world.cellAt(map, world.cellCenter(map, cell) + Vec2{3, -3}) == cell);
    CHECK_FALSE(world.cellAt(map, {101, 50}));
    CHECK_THROWS_WITH(world.cellCenter(map, {3, 0}), mentions("outside"));
    CHECK_THROWS_WITH(world.cellAt(addStatic(world, circle(1)), {}), mentions("no tile grid"));
}

TEST_CASE("Queries and a mover's surfaces name the cell") {
    World world;
    addStatic(world, tileRows({"######", "     #", "     #", "     #", "######"}));
    CHECK(world.cast(Ray{{40, 30}, {0, 100}}).value().cell == Cell{2, 4});
    CHECK(world.overlapAll({Box{{40, 64}, {20, 4}}}).size() == 1);
    CHECK(world.overlapAll({Box{{40, 64}, {20, 4}}}, {.eachCell = true}).size() == 3);
    const float x = GENERATE(30.F, 34.F);
    const int column = x < 32 ? 1 : 2;
    Walker hero{world, figure(GENERATE(false, true), 12, 24), {x, 64}};
    CHECK_FALSE(world.overlap(Vec2{x, 50}).value().cell);
    CHECK(hero.move(0).floor.value().cell == Cell{column, 4});
    hero.fall = -3000;
    CHECK(hero.move(0).ceiling.value().cell == Cell{column, 0});
    CHECK(hero.move(6000).wall.value().cell == Cell{5, 1});
}

TEST_CASE("Touches, hits and impacts name the cell") {
    World world;
    const Hitbox tile = box({8, 8}, {16, 16});
    const BodyId ball = world.create({.hitbox = circle(4).as(Role::Solid | Role::Hurt),
                                      .position = {40, -20},
                                      .velocity = {0, 6000},
                                      .restitution = 1,
                                      .report = Report::Contacts,
                                      .impactSpeed = 10});
    addStatic(world, tileRows({"#####"}, tile.as(Role::Sensor)));
    addStatic(world, tileRows({"     ", "#####"}, tile.as(Role::Hit)));
    addStatic(world, tileRows({"     ", "     ", "     ", "#####"}));
    world.step();
    REQUIRE(std::ranges::count(world.partEvents(), ball, &TouchEvent::a) >= 3);
    for (const TouchEvent& event : world.partEvents()) {
        if (event.a != ball)
            continue; // The sensors touch the row below them.
        CHECK_FALSE(event.cellA);
        CHECK(event.cellB == Cell{2, event.kind == TouchKind::Sensor ? 0 : 3});
    }
    REQUIRE(world.hits().size() == 1);
    CHECK(world.hits()[0].weaponCell == Cell{2, 1});
    CHECK_FALSE(world.hits()[0].partCell);
    REQUIRE(world.impacts().size() == 1);
    CHECK(world.impacts()[0].cellB == Cell{2, 3});
}

TEST_CASE("A query can meet one-way parts only where they would block") {
    World world;
    const bool thin = GENERATE(false, true);
    addStatic(world, (thin ? segment({-50, 0}, {50, 0}) : block({-50, 0}, {50, 10})).oneWay());
    const QueryFilter filter{.respectOneWay = true};
    CHECK(world.cast(Ray{{0, -20}, {0, 50}}, filter).value().distance == 20);
    CHECK(world.castAny(Ray{{0, 30}, {0, -50}}));
    CHECK_FALSE(world.castAny(Ray{{0, 30}, {0, -50}}, filter));
    CHECK_FALSE(world.castAny(Ray{{0, 5}, {0, 50}}, filter));
    const Box body{{0, -8}, {16, 16}};
    CHECK_FALSE(world.castAny(ShapeCast{body, {{-80, 6}}, {100, 0}}, filter));
    CHECK_FALSE(world.castAny(ShapeCast{body, {{0, 6}}, {0, 9}}, filter));
    CHECK_FALSE(world.castAny(ShapeCast{body, {}, {0, -9}}, filter));
    CHECK(world.castAny(ShapeCast{body, {}, {0, 9}}, filter));
    CHECK(world.nearest(Vec2{0, -9}, 20, filter));
    CHECK_FALSE(world.nearest(Vec2{0, 19}, 20, filter));
    CHECK_FALSE(world.overlapAny({body, {{0, 6}}}, filter));
}

TEST_CASE("A cast can ignore what it starts in, and several bodies") {
    World world;
    const BodyId map = addStatic(world, tileRows({"        #", "###  ####"}));
    const QueryFilter filter{.ignoreStart = true};
    CHECK(world.cast(Ray{{4, 24}, {200, 0}}).value().distance == 0);
    CHECK(world.cast(Ray{{4, 24}, {200, 0}}, filter).value().cell == Cell{5, 1});
    const Box body{{0, -8}, {12, 16}};
    CHECK_THAT(world.cast(ShapeCast{body, {{8, 16}}, {200, 0}}, filter).value().distance, WithinAbs(114, 0.01));
    CHECK(world.cast(ShapeCast{body, {{8, 16}}, {0, 5}}, filter).value().distance == 0);
    CHECK_FALSE(world.castAny(ShapeCast{body, {{8, 16}}, {1, -5}}, filter));

    const std::array balls{addStatic(world, circle(3), {20, 8}), addStatic(world, circle(3), {40, 8})};
    const Ray ray{{0, 8}, {200, 0}};
    CHECK(world.cast(Ray{{21, 8}, {200, 0}}, filter).value().body == balls[1]);
    CHECK(world.cast(ray, {.ignoreAlso = {balls[0], balls[1]}}).value().body == map);
    CHECK(world.castAll(ray, {.ignore = map, .ignoreAlso = {balls[0]}}).size() == 1);
    CHECK(world.pieces(Rect{{0, 0}, {50, 10}}, {.ignoreAlso = {balls[0], balls[1]}}).empty());
}

TEST_CASE("A tile that is added to a grid leaves the grid's cells, parts and swing as they were") {
    World world;
    const Hitbox spikes = box({8, 8}, {16, 16}).as(Role::Hit);
    const BodyId map = addStatic(world, group({tileRows({"## "}, spikes), circle({100, 0}, 4).named("lamp")}));
    world.create({.hitbox = circle(4).as(Role::Hurt), .position = {8, 8}});
    world.setTile(map, {1, 0}, 0);
    world.setPartEnabled(map, "lamp", false);
    CHECK(run(world, 1).hits.size() == 1);
    Snapshot before;
    world.save(before);
    CHECK(world.addTile(map, box({8, 8}, {16, 16}).named("rock")) == 2);
    world.setTile(map, {2, 0}, 2);
    CHECK(run(world, 1).hits.empty());
    CHECK(world.overlap(Vec2{40, 8}).value().part.is("rock"));
    CHECK_FALSE((world.overlapAny(Vec2{24, 8}) || world.overlapAny(Vec2{100, 0})));
    CHECK_THROWS(world.addTile(map, tileRows({"#"})));
    world.restore(before);
    CHECK_THROWS_WITH(world.setTile(map, {2, 0}, 2), mentions("tile"));
}
