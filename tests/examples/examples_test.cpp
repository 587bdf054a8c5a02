#include "examples/boss/fight.hpp"
#include "examples/breakout/breakout.hpp"
#include "examples/first_game/rocks.hpp"
#include "support/catch.hpp"

#include <cmath>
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

namespace {

struct BreakoutStage {
    Engine engine{{.size = Breakout::size}};
    Breakout& game = engine.add<Breakout>();

    Object serve() {
        engine.input().press(Key::Space);
        engine.step(1);
        engine.input().release(Key::Space);
        return engine.scene().find("ball");
    }

    void steerTo(float x) {
        const float gap = x - engine.scene().find("paddle").position().x;
        engine.input().release(Key::Left);
        engine.input().release(Key::Right);
        if (std::abs(gap) > Breakout::paddleSpeed / 60)
            engine.input().press(gap < 0 ? Key::Left : Key::Right);
    }

    std::size_t bricks() { return engine.scene().objectsWith<Breakout::Brick>().size(); }
};

} // namespace

TEST_CASE_METHOD(BreakoutStage, "In breakout, an automatic paddle clears the wall with one ball at one speed") {
    const float sway = GENERATE(0.011F, 0.017F, 0.029F); // Varies the aim, so that the ball finds no loop.
    const Vec2 inset = Vec2{1, 1} * (Breakout::ballRadius - 0.25F);
    const Rect field{inset, Breakout::size - inset};
    REQUIRE(bricks() == 50);
    const Object ball = serve();
    for (int step = 0; step < 60 * 600 && ball.alive(); ++step) {
        CAPTURE(sway, step);
        REQUIRE(field.contains(ball.position()));
        REQUIRE(std::abs(length(ball.get<Collider>().velocity()) / Breakout::ballSpeed - 1) < 1e-4F);
        steerTo(ball.position().x + 30 * std::sin(sway * static_cast<float>(step)));
        engine.step(1);
    }
    CHECK(bricks() == 0);
    CHECK(game.score() == 10 * (10 + 20 + 30 + 40 + 50));
    CHECK(game.lives() == 3);
}

TEST_CASE_METHOD(BreakoutStage, "In breakout, a missed ball costs a life, and the last one ends the game") {
    for (const int lives : {2, 1, 0}) {
        const Object ball = serve();
        for (int step = 0; step < 60 * 60 && ball.alive(); ++step) {
            steerTo(ball.position().x < Breakout::size.x / 2 ? Breakout::size.x : 0);
            engine.step(1);
        }
        CHECK(game.lives() == lives);
    }
    CHECK(game.score() > 0);
    serve();
    CHECK(game.lives() == 3);
    CHECK(game.score() == 0);
    CHECK(bricks() == 50);
}
