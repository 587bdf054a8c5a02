// The faults that players and programmers often find in character controllers.
#include "walker.hpp"

using namespace carom;
using namespace carom::test;

TEST_CASE("A character at rest on a slope neither creeps nor leaves its floor, with or without gravity in its move") {
    const Vec2 slope = direction(degrees(GENERATE(-45, 3, 30)));
    const float fall = GENERATE(0.F, 16.F, 2000.F);
    World world;
    addStatic(world, segment(slope * -200, slope * 200));
    Walker hero{world, figure(GENERATE(false, true)), {0, -20}};
    hero.walk(0, 30);
    const Vec2 start = hero.feet();
    for (int step = 0; step < 200; ++step)
        REQUIRE(hero.mover.move(world, hero.body, {0, fall}).floor);
    CHECK(hero.feet() == Near{start, 0.001F});
    CHECK(start.x == 0);
}

TEST_CASE("Pressing against a wall of tiles changes neither a jump nor a fall") {
    const bool round = GENERATE(false, true);
    World world;
    addStatic(world, tileRows(std::vector<std::string>(30, "#")), {8.3F, -400.7F});
    addStatic(world, block({-200, 0}, {200, 9}));
    Walker pressing{world, figure(round), {0.3F, 0}};
    Walker free{world, figure(round), {-100, 0}};
    pressing.fall = free.fall = -500;
    for (int step = 0; step < 70; ++step) {
        const MoveResult result = pressing.move(300);
        REQUIRE(result.floor.has_value() == free.move(0).floor.has_value());
        REQUIRE((result.wall && !result.ceiling));
        REQUIRE(pressing.feet() == Near{{0.3F, free.feet().y}});
    }
}

TEST_CASE("A character fits a shaft and a tunnel of exactly its size") {
    const bool round = GENERATE(false, true);
    const Vec2 origin = GENERATE(Vec2{}, Vec2{1000.3F, -70.9F}, Vec2{300'000, 100'000});
    CAPTURE(round, origin);
    World world;
    addStatic(world, tileRows({"# ######", "# ######", "# ######", "#      #", "#      #", "########"}), origin);
    Walker hero{world, figure(round), origin + Vec2{24, -5}};
    hero.walk(0, 40);
    CHECK(hero.feet() == Near{origin + Vec2{24, 80}, 0.1F});
    CHECK(hero.walk(120, 60) == 0);
    CHECK(hero.feet() == Near{origin + Vec2{104, 80}, 0.1F});
    CHECK_FALSE(hero.mover.last().crushed);
}

TEST_CASE("A character covers the same ground at any rate of steps, however slowly it walks") {
    const int rate = GENERATE(10, 144, 1000);
    const float speed = GENERATE(0.5F, 150.F);
    const Vec2 slope = direction(degrees(GENERATE(-30, 30)));
    CAPTURE(rate, speed, slope);
    World world;
    addStatic(world, segment(slope * -300, slope * 300));
    Walker hero{world, figure(GENERATE(false, true)), {0, -20}};
    hero.walk(0, 30);
    const Vec2 start = hero.feet();
    const float seconds = 1 / static_cast<float>(rate);
    for (int step = 0; step < rate; ++step)
        REQUIRE(hero.mover.move(world, hero.body, {speed, 980 * seconds}, seconds).floor);
    CHECK(hero.feet() - start == Near{slope * (speed / slope.x), 0.05F});
}

TEST_CASE("No speed takes a character through a thin wall, floor or one-way floor") {
    const float speed = GENERATE(3e3F, 1e5F, 5e6F);
    World world;
    addStatic(world, group({segment({40, -500}, {40, 500}), segment({-500, 0}, {500, 0}).oneWay()}));
    Walker hero{world, figure(GENERATE(false, true)), {0, -20}};
    const MoveResult result = hero.mover.move(world, hero.body, {speed, speed});
    CHECK((result.floor && result.wall));
    CHECK(hero.feet() == Near{{32, 0}, 0.05F});
}

TEST_CASE("A jump that ends inside a one-way floor falls back, and a drop passes one floor only") {
    const bool round = GENERATE(false, true);
    World world;
    addStatic(world, block({-99, 0}, {99, 9}));
    for (const float y : {-40.F, -46.F})
        addStatic(world, tileRows({"######"}, block({0, 0}, {16, 4}).oneWay()), {-48, y});
    Walker hero{world, figure(round), {}};
    for (const auto& [height, landing] : {std::pair{39.F, 0.F}, {44.F, -40.F}, {20.F, -46.F}}) {
        hero.fall = -std::sqrt(2 * 980 * height) - fallPerStep / 2;
        hero.walk(0, 60);
        CHECK(hero.feet() == Near{{0, landing}});
    }
    for (const float landing : {-40.F, 0.F, 0.F}) {
        world.dropThrough(hero.body);
        hero.walk(0, 40);
        CHECK(hero.feet() == Near{{0, landing}});
    }
}

TEST_CASE("A rising one-way platform picks up a character, which can drop through it again") {
    const float speed = GENERATE(30.F, 400.F, 2500.F);
    const bool driven = GENERATE(false, true);
    CAPTURE(speed, driven);
    World world;
    addStatic(world, block({-99, 0}, {99, 9}));
    const BodyId lift =
        addKinematic(world, segment({-30, 0}, {30, 0}).oneWay(), {0, 10}, driven ? Vec2{} : Vec2{0, -speed});
    Walker hero{world, figure(GENERATE(false, true)), {}};
    const auto play = [&](int steps) {
        for (int step = 0; step < steps; ++step) {
            if (driven)
                world.moveTo(lift, world.position(lift) - Vec2{0, speed / 60});
            hero.walk(0, 1);
            hero.mover.catchUp(world, hero.body);
        }
    };
    play(30);
    CHECK(hero.feet() == Near{world.position(lift), 0.05F});
    world.dropThrough(hero.body);
    play(120);
    CHECK(hero.feet() == Near{{}, 0.05F});
}

TEST_CASE("A character in a narrow corner or pit comes to rest") {
    const bool round = GENERATE(false, true);
    const int corner = GENERATE(0, 1, 2);
    CAPTURE(round, corner);
    const std::array corners{group({segment({-99, 0}, {400, 0}), segment({0, -50}, {400, 0})}),
                             group({segment({-40, -60}, {0, 90}), segment({0, 90}, {30, -60})}),
                             group({segment({-99, 30}, {99, -30}), segment({0, -90}, {80, 0})})};
    World world;
    addStatic(world, corners.at(static_cast<std::size_t>(corner)));
    Walker hero{world, figure(round), {-5, -10}};
    hero.walk(200, 90);
    const Vec2 rest = hero.feet();
    for (int step = 0; step < 60; ++step) {
        const MoveResult result = hero.move(200);
        REQUIRE((result.floor && !result.crushed));
        REQUIRE(hero.feet() == Near{rest, 0.02F});
    }
}

TEST_CASE("A step is not taken where there is no room above it") {
    const float headroom = GENERATE(31.F, 32.F);
    World world;
    addStatic(world,
              group({block({-99, 0}, {99, 9}), block({20, -5}, {99, 0}), block({-99, -60}, {99, -5 - headroom})}));
    Walker hero{world, figure(false), {}, {.stepHeight = 12}};
    CHECK(hero.walk(120, 30) == 0);
    CHECK(hero.feet() == Near{headroom < 32 ? Vec2{12, 0} : Vec2{60, -5}, 0.05F});
}

TEST_CASE("Up may point any way") {
    const Angle angle = degrees(GENERATE(90, 180, 217));
    World world;
    const Hitbox ground = polygon({{-50, 0}, {20, 0}, {60, -20}, {80, -20}, {80, -23}, {200, -23}, {200, 9}, {-50, 9}});
    world.create({.type = BodyType::Static, .hitbox = ground, .angle = angle});
    const BodyId hero =
        world.create({.type = BodyType::Kinematic, .hitbox = figure(GENERATE(false, true)), .angle = angle});
    Mover mover{{.up = rotated({0, -5}, angle), .stepHeight = 4}};
    for (int step = 0; step < 60; ++step)
        REQUIRE(mover.move(world, hero, rotated({120, 16}, angle)).floor);
    CHECK(world.position(hero) == Near{rotated({120, -23}, angle), 0.2F});
}

TEST_CASE("A character falls when its floor goes, and gets out of a tile that is put on it") {
    World world;
    const BodyId map = addStatic(world, tileRows({"   ", "   ", "   ", "###", "   ", "   ", "###"}));
    Walker hero{world, figure(GENERATE(false, true), 12, 24), {24, 48}};
    hero.walk(0, 2);
    world.setTile(map, {1, 3}, 0);
    CHECK(hero.walk(0, 40) > 10);
    CHECK(hero.feet() == Near{{24, 96}});
    hero.walk(60, 5);
    world.setTile(map, {2, 5}, 1);
    CHECK(hero.walk(0, 2) == 0);
    CHECK(hero.feet() == Near{{26, 96}, 0.05F});
    world.destroy(map);
    CHECK(hero.mover.catchUp(world, hero.body) == Vec2{});
    CHECK(hero.walk(0, 5) == 5);
}

TEST_CASE("A lopsided character that turns round at a wall stays on its side of it") {
    World world;
    addStatic(world, group({segment({-99, 0}, {99, 0}), segment({10, -99}, {10, 0})}));
    Walker hero{world, block({-14, -30}, {3, 0}), {}};
    hero.walk(120, 10);
    world.setScale(hero.body, {-1, 1});
    CHECK(hero.walk(0, 1) == 0);
    CHECK(hero.feet() == Near{{-4, 0}, 0.05F});
}

TEST_CASE("Two characters that walk into each other stop, and do not shake") {
    const bool round = GENERATE(false, true);
    World world;
    addStatic(world, block({-99, 0}, {99, 9}));
    Walker left{world, figure(round), {-28, 0}, {.stepHeight = 4, .pushes = true}};
    Walker right{world, figure(round), {28, 0}, {.stepHeight = 4, .pushes = true}};
    for (int step = 0; step < 40; ++step) {
        left.move(120);
        right.walk(-120, 1);
        REQUIRE((step < 9 || (left.feet() == Near{{-8, 0}, 0.05F} && right.feet() == Near{{8, 0}, 0.05F})));
    }
}

TEST_CASE("A moving wall pushes a character along, and crushes it without pushing it through") {
    const float speed = GENERATE(60.F, 900.F);
    World world;
    addStatic(world, group({block({-200, 0}, {200, 9}), segment({60, -99}, {60, 0})}));
    const BodyId ram = addKinematic(world, block({-100, -60}, {0, -1}), {-30, 0}, {speed, 0});
    Walker hero{world, figure(GENERATE(false, true)), {}};
    while (world.position(ram).x < 70) {
        const float face = world.position(ram).x;
        CAPTURE(speed, face);
        CHECK(hero.move(0).crushed == (face > 44.5F));
        REQUIRE(hero.feet() == Near{{std::clamp(face + 8, 0.F, 52.F), 0}, 0.05F});
        world.step();
    }
}

TEST_CASE("A character keeps its place on a platform that rocks, and leaves it with nothing but its own speed") {
    World world;
    const BodyId deck = addKinematic(world, block({-90, 0}, {90, 6}));
    const bool round = GENERATE(false, true);
    Walker hero{world, figure(round), {50, 0}};
    hero.walk(0, 1);
    for (int step = 1; step <= 600; ++step) {
        const Vec2 phase = direction(degrees(6 * step));
        world.moveTo(deck, {{80 * phase.y, 40 - 40 * phase.x}, degrees(20 * phase.y)});
        REQUIRE(hero.walk(0, 1) == 0);
    }
    CAPTURE(round);
    CHECK(hero.feet() == Near{{50, 0}, 1});
    world.teleport(hero.body, Vec2{500, 0});
    world.moveTo(deck, Vec2{10, 0});
    CHECK(hero.move(0).moved.x == 0);
}

TEST_CASE("A jump from a slope is as high as one from level ground") {
    const Vec2 slope = direction(degrees(GENERATE(-40, 40)));
    World world;
    addStatic(world, segment(slope * -500, slope * 500));
    Walker hero{world, figure(GENERATE(false, true)), {0, -20}};
    hero.walk(0, 20);
    hero.walk(150, 10);
    CHECK(hero.fall == 0);
    const MoveResult jump = hero.mover.move(world, hero.body, {150, -300});
    CHECK(jump.moved == Near{{2.5F, -5}});
    CHECK_FALSE(jump.floor);
}
