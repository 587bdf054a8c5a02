#include "examples/boss/fight.hpp"
#include "examples/first_game/rocks.hpp"
#include "support/catch.hpp"

#include <fstream>

using namespace carom;
using namespace carom::example;

namespace {

struct Stage {
    Engine engine{{.assets = {CAROM_SOURCE_DIR "/assets"}}};
    int count = 100;
};

} // namespace

TEST_CASE_METHOD(Stage, "A bullet costs the boss 10 on its core and 1 on its hull, and vanishes") {
    const auto [height, damage] = GENERATE(table<float, int>({{360, 10}, {310, 1}, {420, 1}, {100, 0}}));
    startFight(engine, count);
    shoot(engine.scene().find("knight").teleport(Vec2{900, height}));
    engine.step(30);
    CHECK(count == 100 - damage);
    CHECK_FALSE(engine.scene().find("bullet"));
}

TEST_CASE_METHOD(Stage, "The sword strikes the boss once a swing, and only in the frames that have a blade") {
    startFight(engine, count);
    auto& sprite = engine.scene().find("knight").teleport(Vec2{520, 300}).get<Sprite>();
    engine.step(60);
    CHECK(count == 100);
    for (const int expected : {99, 98}) {
        sprite.restart("slash");
        engine.step(1);
        CHECK(count == expected + 1);
        engine.step(60);
        CHECK(count == expected);
    }
}

TEST_CASE("The boss fight takes at most 20 lines, those for its objects and pictures included") {
    std::ifstream source{CAROM_SOURCE_DIR "/tests/examples/boss/fight.hpp"};
    int lines = 0;
    for (std::string line; std::getline(source, line);)
        lines += line.starts_with("    ") ? 1 : 0;
    CHECK(lines > 0);
    CHECK(lines <= 20);
}

TEST_CASE_METHOD(Stage, "In the first game, a shot rock scores and a crash costs") {
    engine.add<CollisionModule>({.walls = engine.bounds()});
    addShip(engine, count);
    addRock(engine, {1000, 360}, {});
    engine.input().moveMouse({1000, 360});
    engine.input().press(Mouse::Left);
    engine.step(60);
    CHECK(count == 110);
    CHECK(engine.scene().size() == 1);

    addRock(engine, {640, 150}, {0, 300});
    engine.step(45);
    CHECK(count == 105);
}
