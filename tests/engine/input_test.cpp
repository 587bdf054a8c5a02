// Gamepads, typing, and input as a value.
#include "engine/near.hpp"
#include "support/catch.hpp"

#include <carom/engine/engine.hpp>

using namespace carom;

TEST_CASE("Gamepads are told apart, and to Input they act as one") {
    Input input;
    input.pad(Gamepad::Two).press(Pad::A);
    input.pad(Gamepad::Two).moveStick(Stick::Left, {1, 0});
    input.pad(Gamepad::One).moveStick(Stick::Left, {0, -0.6F});
    CHECK(input.pad(Gamepad::Two).wasPressed(Pad::A));
    CHECK_FALSE(input.pad(Gamepad::One).isDown(Pad::A));
    CHECK_FALSE(input.pad(Gamepad::Three).isConnected());
    CHECK(input.pad(Gamepad::One).stick(Stick::Left) == Near{{0, -0.5F}});
    CHECK(input.stick(Stick::Left) == Near{{1, 0}});

    input.press(Pad::A);
    input.take();
    input.pad(Gamepad::Two).release(Pad::A);
    CHECK(input.pad(Gamepad::One).isDown(Pad::A));
    CHECK(input.isDown(Pad::A));
    CHECK_THROWS_WITH(input.pad(static_cast<Gamepad>(8)), mentions("gamepad"));
}

TEST_CASE("Typing is seen by one step, and edits a line by whole characters") {
    Engine engine;
    std::string line = "né";
    std::vector<std::string> seen;
    engine.onInput([&] {
        seen.push_back(engine.input().text());
        engine.input().edit(line);
    });
    engine.input().type("\bo€\r\x1b\x7f\bü");
    engine.step(2);
    CHECK(seen == std::vector<std::string>{"o€ü", ""});
    CHECK(line == "noü");
    engine.input().type("\b\b\b\b\bx");
    engine.step();
    CHECK(line == "x");
}

TEST_CASE("Recorded input replays a game, and leaves what the devices gave for later") {
    Engine engine;
    const Object hero = engine.scene().spawn().onUpdate([&](Object self, float) {
        const Input& input = engine.input();
        self.move({input.axis(Key::Left, Key::Right), input.wasPressed(Key::Space) ? 10.0F : 0.0F});
    });
    SceneSnapshot start;
    engine.scene().save(start);
    std::vector<Input> recording;
    engine.input().press(Key::Right);
    for (int step = 0; step < 5; ++step) {
        if (step == 2)
            engine.input().press(Key::Space);
        recording.push_back(engine.input().take());
        engine.stepWith(recording.back());
    }
    CHECK(hero.position() == Vec2{5, 10});

    engine.input().release(Key::Right);
    engine.input().press(Key::Left);
    engine.scene().restore(start);
    CHECK(engine.input().isDown(Key::Left));
    for (const Input& seen : recording)
        engine.stepWith(seen);
    CHECK(hero.position() == Vec2{5, 10});
    CHECK(engine.input().wasPressed(Key::Left));
    engine.step();
    CHECK(hero.position() == Vec2{4, 10});
}
