// The small calls of the engine, each held to the effect that it must have.
#include "engine/display.hpp"
#include "formats/scratch.hpp"

using namespace carom;

namespace {

Texture whitePixel() {
    return Texture{{1, 1, {255, 255, 255, 255}}};
}

class InputCounter final : public Module {
public:
    using Module::Module;
    int calls = 0;

private:
    void handleInput() override { ++calls; }
};

class Crier final : public Component {
public:
    using Component::Component;
    std::vector<Change> heard;

private:
    void added() override { announce(Change::Clip); }
    void changed(Change change) override { heard.push_back(change); }
};

} // namespace

TEST_CASE("Assets cache anything by type and name, and pass sheets to a game's own reader") {
    Engine engine;
    Assets& assets = engine.assets();
    CHECK(assets.cached<int>("answer", [] { return 42; }) == 42);
    CHECK(assets.cached<int>("answer", [] { return 7; }) == 42);
    CHECK(assets.cached<int>("other", [] { return 7; }) == 7);

    assets.addSheetReader(".mine", [](std::string_view) {
        return SpriteSheet{whitePixel(), {9, 5}, {{{{}, {1, 1}}}}};
    });
    CHECK(assets.sheet("hero.MINE").size() == Vec2{9, 5});
}

TEST_CASE("A game's own asset is made again when its file changes, and survives a bad version") {
    const test::Scratch folder;
    const std::filesystem::path file = folder / "name.txt";
    writeFile(file, "Ada");
    Assets assets{std::vector<std::string>{}};
    const auto name = [&] {
        return assets.reloadable<std::string>("name", [file](const Assets& from) {
            from.dependOn(file);
            std::string text = readFile(file);
            if (text.empty())
                throw Error("there is no name");
            return text;
        });
    };
    const auto save = [&](std::string_view text) {
        writeFile(file, text);
        return assets.reload().size();
    };
    CHECK(name() == "Ada");
    CHECK(save("Grace") == 1);
    CHECK(name() == "Grace");
    CHECK(assets.reloadErrors().empty());
    CHECK(save("") == 0);
    CHECK(name() == "Grace");
    CHECK(assets.reloadErrors() == std::vector<std::string>{"there is no name"});
}

TEST_CASE("The volume is kept, and one out of range is refused") {
    Engine engine;
    engine.audio().setVolume(0.25F);
    CHECK_THROWS_AS(engine.audio().setVolume(2), Error);
    CHECK(engine.audio().volume() == 0.25F);
}

TEST_CASE("A paused engine still lets its modules handle input") {
    Engine engine;
    const auto& counter = engine.add<InputCounter>();
    CHECK_FALSE(engine.isPaused());
    engine.setPaused(true);
    engine.step(3);
    CHECK(engine.isPaused());
    CHECK(counter.calls == 3);
    CHECK(engine.steps() == 0);
}

TEST_CASE("The engine knows whether it fills the screen") {
    Engine engine{{.fullscreen = true}};
    CHECK(engine.isFullscreen());
    engine.setFullscreen(false);
    CHECK_FALSE(engine.isFullscreen());
}

TEST_CASE("A picture knows how far it is into a step") {
    Engine engine{{.size = {32, 32}}};
    if (!canDraw(engine))
        return;
    float progress = -1;
    engine.onDraw([&](Canvas& canvas) { progress = canvas.progress(); });
    engine.advance(1.25F * Engine::stepSeconds);
    CHECK(engine.framesPerSecond() == 0);
    engine.present();
    CHECK(engine.framesPerSecond() == 1);
    CHECK_THAT(progress, WithinAbs(0.25, 1e-3));
}

TEST_CASE("One step sees the wheel's notches, and an unplugged gamepad lets go") {
    Engine engine;
    std::vector<float> seen;
    engine.onUpdate([&](float) { seen.push_back(engine.input().wheel()); });
    engine.input().turnWheel(2);
    engine.input().turnWheel(-0.5F);
    engine.step(2);
    CHECK(seen == std::vector<float>{1.5F, 0});

    GamepadInput& pad = engine.input().pad(Gamepad::Two);
    pad.connect();
    CHECK(pad.isConnected());
    pad.press(Pad::A);
    pad.disconnect();
    CHECK_FALSE(pad.isConnected());
    CHECK(pad.wasReleased(Pad::A));
}

TEST_CASE("An object's turn, order, visibility and rate of time can be read back") {
    Engine engine;
    const Object parent = engine.scene().spawn().setTimeScale(0.5F);
    const Object child = engine.scene().spawn("", {}, degrees(10)).setParent(parent).setTimeScale(3);
    child.rotate(degrees(20)).setZ(-4).setVisible(false);
    CHECK_THAT(child.angle().asDegrees(), WithinAbs(30, 1e-4));
    CHECK(child.z() == -4);
    CHECK(parent.isVisible());
    CHECK_FALSE(child.isVisible());
    CHECK(child.timeRate() == 1.5F);
}

TEST_CASE("A component is told when it is added, and can announce a change") {
    Engine engine;
    CHECK((engine.scene().spawn().add<Crier>().heard == std::vector{Change::Clip}));
}

TEST_CASE("A sprite keeps its colour, and its clip through a change of sheet") {
    Engine engine;
    const SpriteSheet sheet = SpriteSheet::grid(whitePixel(), {1, 1}, 0.1F, {{"blink", {0, 0}}});
    Sprite& sprite = engine.scene().spawn().add<Sprite>(sheet).setColor(rgb(0x123456)).play("blink");
    CHECK(sprite.color() == rgb(0x123456));
    CHECK(sprite.clip() == "blink");
    CHECK(sheet.clip("blink").frames.size() == 2);
    CHECK(sheet.hasClip("blink"));
    CHECK_FALSE(sheet.hasClip("wink"));

    sprite.setSheet({whitePixel(), {7, 3}, sheet.frames(), {{"blink", {0}}}});
    CHECK(sprite.size() == Vec2{7, 3});
    CHECK(sprite.clip() == "blink");
}

TEST_CASE("Colours fade and mix") {
    CHECK(Color{1, 2, 3, 200}.faded(0.5F) == Color{1, 2, 3, 100});
    CHECK(mix({0, 100, 200, 40}, {200, 100, 0, 240}, 0.25F) == Color{50, 100, 150, 90});
    CHECK(mix(rgb(0), rgb(0x808080), 9) == rgb(0x808080));
}
