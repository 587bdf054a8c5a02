// Modules, the clock, input and assets: all that needs no display.
#include "engine/near.hpp"
#include "formats/scratch.hpp"
#include "support/catch.hpp"

#include <carom/engine/engine.hpp>

using namespace carom;

namespace {

template <char Name>
struct Logger final : Module {
    Logger(Engine& engine, std::string& text) : Module(engine), log(text) {}

    void start() override { log += {'<', Name}; }
    void update(float /*seconds*/) override { log += Name; }
    void stop() override { log += {Name, '>'}; }

    std::string& log;
};

std::string utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

} // namespace

TEST_CASE("Modules start and update in order, after the scene, and stop in reverse") {
    std::string log;
    {
        Engine engine;
        CHECK_THROWS_WITH(engine.get<Logger<'a'>>(), mentions("no module") && mentions("Logger"));
        engine.add<Logger<'a'>>(log);
        CHECK_THROWS_WITH(engine.add<Logger<'a'>>(log), mentions("already has"));
        engine.scene().spawn().onUpdate([&](Object, float) { log += 's'; });
        engine.onUpdate([&](float) {
            if (engine.find<Logger<'b'>>() == nullptr)
                engine.add<Logger<'b'>>(log);
        });
        engine.step(2);
        engine.add<Logger<'c'>>(log);
    }
    CHECK(log == "<asa<bsabb>a>");
}

TEST_CASE("Time passes in fixed steps, with a cap on catching up") {
    Engine engine{{.maxCatchUp = 8}};
    CHECK(engine.advance(0.01F) == 0);
    CHECK(engine.advance(0.01F) == 1);
    CHECK(engine.advance(0.08F) == 5);
    CHECK(engine.advance(100) == 8);
    CHECK(engine.advance(0) == 0);
    CHECK(engine.steps() == 14);
    CHECK_THROWS_AS(engine.advance(-1), Error);
    CHECK_THROWS_AS(Engine{{.maxCatchUp = 0}}, Error);
}

TEST_CASE("A paused engine handles input and updates only single steps") {
    Engine engine;
    int inputs = 0;
    engine.onInput([&] { ++inputs; });
    engine.setPaused(true);
    engine.step(3);
    engine.singleStep();
    engine.step(3);
    CHECK(inputs == 6);
    CHECK(engine.steps() == 1);
}

TEST_CASE("The engine goes on after an exception, and a headless run ends with quit") {
    Engine engine{{.headless = true}};
    int calls = 0;
    engine.onUpdate([&](float) {
        if (++calls == 1)
            engine.step();
        if (calls == 4)
            engine.quit();
    });
    CHECK_THROWS_WITH(engine.step(), mentions("inside a step"));
    engine.run();
    CHECK(engine.steps() == 3);
}

TEST_CASE("A tap between two steps is seen by exactly one") {
    Engine engine;
    Input& input = engine.input();
    std::vector<std::array<bool, 3>> seen;
    engine.onUpdate([&](float) {
        seen.push_back({input.wasPressed(Pad::A), input.isDown(Pad::A), input.wasReleased(Pad::A)});
    });
    input.press(Pad::A);
    input.release(Pad::A);
    engine.advance(0.001F);
    engine.step(2);
    input.press(Pad::A);
    engine.step(2);
    input.releaseAll();
    engine.step();
    CHECK(seen == std::vector<std::array<bool, 3>>{
                      {true, true, true}, {}, {true, true, false}, {false, true, false}, {false, false, true}});
    input.moveStick(Stick::Left, {0.1F, 0});
    input.moveStick(Stick::Right, {1, 1});
    CHECK(input.stick(Stick::Left) == Vec2{});
    CHECK(input.stick(Stick::Right) == Near{{0.7071F, 0.7071F}});
}

TEST_CASE("The camera maps between the screen and the world") {
    Engine engine{{.size = {200, 100}}};
    CHECK(engine.toWorld({3, 4}) == Vec2{3, 4});
    engine.camera() = {{1000, 500}, 2, degrees(90)};
    CHECK(engine.toWorld({120, 50}) == Near{{1000, 510}});
    CHECK(engine.toScreen({1000, 510}) == Near{{120, 50}});
    engine.camera().zoom = 0;
    CHECK_THROWS_WITH(engine.mouseInWorld(), mentions("zoom"));
}

TEST_CASE("Assets are loaded once, and a missing or bad one is named") {
    const test::Scratch folder;
    Image{1, 1, {1, 2, 3, 4}}.save(utf8(folder / "é dot.png"));
    folder.write("bad.png", "not a picture");
    folder.write("huge.png", {"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x40\0\0\0\x40\0", 24});
    folder.write("empty.wav", "");
    Engine engine{{.assets = {"nowhere", utf8(folder / "")}}};
    Assets& assets = engine.assets();
    CHECK(assets.texture("é dot.png").image().pixel(0, 0) == Color{1, 2, 3, 4});
    CHECK(assets.texture("é dot.png") == assets.sheet("é dot.png").texture());
    CHECK_THROWS_WITH(assets.texture("gone.png"), mentions("\"gone.png\"") && mentions("nowhere"));
    CHECK_THROWS_WITH(assets.texture("bad.png"), mentions("bad.png"));
    CHECK_THROWS_WITH(assets.texture("huge.png"), mentions("limit"));
    CHECK_THROWS_WITH(assets.sound("bad.png"), mentions("bad.png"));
    CHECK_THROWS_WITH(assets.sound("empty.wav"), mentions("empty.wav"));
}

TEST_CASE("Sound works, unheard, with no window") {
    const test::Scratch folder;
    // Four 16-bit samples, at 8,000 a second.
    folder.write("tick.wav", {"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0\2\0\x10\0"
                              "data\x08\0\0\0\1\0\2\0\3\0\4\0",
                              52});
    Engine engine{{.assets = {utf8(folder / "")}}};
    CHECK_THAT(engine.assets().sound("tick.wav").seconds(), WithinRel(4.0F / 8000));
    CHECK_FALSE(engine.audio().play("tick.wav"));
    CHECK_THROWS_WITH(engine.audio().play("tick.wav", {.volume = 2}), mentions("volume"));
}

TEST_CASE("Text is measured in characters, not bytes") {
    CHECK(textSize("añb\r\nc", 20) == Vec2{30, 40});
}
