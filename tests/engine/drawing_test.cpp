#include "engine/display.hpp"
#include "engine/near.hpp"

#include <SFML/Graphics/RectangleShape.hpp>

#include <algorithm>
#include <numbers>

using namespace carom;

namespace {

constexpr Color black = rgb(0);
constexpr Color red = rgb(0xff0000);
constexpr Color green = rgb(0x00ff00);

struct Studio {
    Engine engine{{.size = {200, 100}, .background = black}};

    /// px²: how much of the picture is red, counting soft edges by their strength.
    float redArea() {
        const Image picture = engine.screenshot();
        float area = 0;
        for (std::size_t i = 0; i < picture.rgba.size(); i += 4)
            area += static_cast<float>(picture.rgba[i]) / 255;
        return area;
    }

    Object square(Vec2 position, Color color) {
        const Object object = engine.scene().spawn("", position).setScale({10, 10});
        object.add<Sprite>(Texture{{1, 1, {255, 255, 255, 255}}}).setColor(color);
        return object;
    }
};

} // namespace

TEST_CASE_METHOD(Studio, "Shapes cover the area that geometry gives them, at any zoom") {
    if (!canDraw(engine))
        return;
    constexpr float pi = std::numbers::pi_v<float>;
    std::function<void(Canvas&)> draw;
    engine.onDraw([&](Canvas& canvas) { draw(canvas); });
    const float zoom = engine.camera().zoom = GENERATE(0.5F, 1.0F, 2.0F);
    const auto covers = [&](float area) { return WithinRel(area * zoom * zoom, 0.06F); };

    draw = [](Canvas& canvas) { canvas.fillCircle({100, 50}, 20, red); };
    CHECK_THAT(redArea(), covers(pi * 400));
    draw = [](Canvas& canvas) { canvas.strokeCircle({100, 50}, 20, red, 2); };
    CHECK_THAT(redArea(), covers(pi * 80));
    draw = [](Canvas& canvas) { canvas.line({80, 35}, {120, 65}, red, 1); };
    CHECK_THAT(redArea(), covers(50));
    draw = [](Canvas& canvas) { canvas.strokeRect({{80, 40}, {120, 60}}, red, 4); };
    CHECK_THAT(redArea(), covers(120 * 4));
    draw = [](Canvas& canvas) { canvas.fillRect({{80, 40}, {120, 60}}, red); };
    CHECK_THAT(redArea(), covers(800));
}

TEST_CASE_METHOD(Studio, "Objects are drawn by z, then by age, unless hidden") {
    if (!canDraw(engine))
        return;
    const Object parent = engine.scene().spawn();
    square({20, 20}, red).setParent(parent);
    square({20, 20}, green);
    CHECK(engine.screenshot().pixel(25, 25) == green);
    parent.setZ(1);
    CHECK(engine.screenshot().pixel(25, 25) == red);
    parent.setVisible(false);
    CHECK(engine.screenshot().pixel(25, 25) == green);
}

TEST_CASE_METHOD(Studio, "The camera moves the world and not the screen, and SFML's drawables keep their turn") {
    if (!canDraw(engine))
        return;
    square({1000, 510}, red);
    engine.camera() = {{1000, 500}, 2, degrees(90)};
    engine.onDraw([](Canvas& canvas) {
        canvas.setSpace(Space::Screen);
        canvas.fillRect({{0, 0}, {20, 10}}, red);
        canvas.draw(sf::RectangleShape{{10, 10}});
        canvas.setBlend(Blend::Add);
        canvas.fillRect({{15, 0}, {20, 10}}, green);
    });
    const Image picture = engine.screenshot();
    CHECK(picture.pixel(130, 40) == red);
    CHECK(picture.pixel(130, 60) == black);
    CHECK(picture.pixel(5, 5) == Color{});
    CHECK(picture.pixel(12, 5) == red);
    CHECK(picture.pixel(17, 5) == rgb(0xffff00));
}

TEST_CASE_METHOD(Studio, "Every character has a glyph of its own, within its measured size") {
    if (!canDraw(engine))
        return;
    std::string text;
    for (char character = '!'; character <= '~'; ++character)
        text.append(1, character).append((character - ' ') % 24 == 0 ? "\n" : "");
    engine.onDraw([&](Canvas& canvas) { canvas.text(text, {}); });
    const Image picture = engine.screenshot();
    std::vector<std::string> glyphs{std::string(std::size_t{8} * 16, '\0')};
    for (int index = 0; index < 94; ++index) {
        std::string glyph;
        for (int place = 0; place < 8 * 16; ++place)
            glyph += static_cast<char>(picture.pixel(index % 24 * 8 + place % 8, index / 24 * 16 + place / 8).r);
        INFO(static_cast<char>('!' + index));
        CHECK(std::ranges::count(glyphs, glyph) == 0);
        glyphs.push_back(glyph);
    }
}

TEST_CASE_METHOD(Studio, "The window draws moves between two steps, but not jumps") {
    if (!canDraw(engine))
        return;
    Vec2 drawn;
    Rect seen;
    const Object object = engine.scene().spawn().onDraw([&](Canvas& canvas, const Transform& transform) {
        drawn = transform.translation;
        seen = canvas.visible();
    });
    engine.onUpdate([&](float) {
        engine.steps() == 0 ? object.move({40, 0}) : object.teleport(Vec2{500, 0});
        engine.camera().center.y += 8;
    });
    engine.advance(1.25F * Engine::stepSeconds);
    REQUIRE(engine.present());
    CHECK(drawn == Near{{10, 0}});
    CHECK(seen.min == Near{{0, 2}});
    engine.advance(Engine::stepSeconds);
    REQUIRE(engine.present());
    CHECK(drawn == Near{{500, 0}});
}
