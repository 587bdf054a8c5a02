#include "sfml_bridge/support.hpp"

#include <cmath>

using namespace carom;

namespace {

const FitOptions exactFit{.tolerance = 0};

/// Three frames of 8 by 6: an L whose corner is at the bottom left, a clear one, and one solid pixel at (1, 2).
bool isSheetSolid(int x, int y) {
    return (x == 1 && y >= 1 && y <= 4) || (y == 4 && x >= 1 && x <= 5) || (x == 17 && y == 2);
}

sf::Image sheetImage(bool inverted = false) {
    std::vector<std::uint8_t> rgba;
    for (int y = 0; y < 6; ++y)
        for (int x = 0; x < 24; ++x)
            rgba.insert(rgba.end(), 4, isSheetSolid(x, y) != inverted ? 255 : 0);
    return compat::makeImage({24, 6}, rgba.data());
}

/// How many pixels of a frame the hitbox gets wrong.
int wrongPixels(const Hitbox& hitbox, sf::Vector2i size, const std::function<bool(int, int)>& isSolid) {
    World world;
    world.create({.type = BodyType::Static, .hitbox = hitbox});
    int wrong = 0;
    for (int y = 0; y < size.y; ++y)
        for (int x = 0; x < size.x; ++x)
            if (world.overlapAny(Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F}) != isSolid(x, y))
                ++wrong;
    return wrong;
}

} // namespace

TEST_CASE("A rectangle of an image or a sprite is fitted as it is shown, mirrored too") {
    const bool flipX = GENERATE(false, true);
    const bool flipY = GENERATE(false, true);
    const int left = GENERATE(0, 16);
    const sf::IntRect rect{{flipX ? left + 8 : left, flipY ? 6 : 0}, {flipX ? -8 : 8, flipY ? -6 : 6}};
    const auto shown = [&](int x, int y) { return isSheetSolid(left + (flipX ? 7 - x : x), flipY ? 5 - y : y); };
    Fitter fitter;
    CHECK(wrongPixels(fitter.fitRect(sheetImage(), rect, exactFit), {8, 6}, shown) == 0);
    if (!hasGraphics())
        return;
    sf::Texture texture;
    REQUIRE(texture.loadFromImage(sheetImage()));
    texture.setSmooth(true);
    sf::Sprite sprite{texture, rect};
    sprite.setColor(sf::Color::Transparent);
    sprite.setScale({3, -2});
    CHECK(wrongPixels(fitter.fit(sprite, exactFit), {8, 6}, shown) == 0);
    CHECK(fitter.size() == 1);
}

TEST_CASE("A clear frame gives an empty hitbox, while fit() still refuses it") {
    Fitter fitter;
    CHECK(fitter.fitRect(sheetImage(), {{8, 0}, {8, 6}}) == Hitbox{});
    CHECK(fitter.fitRect(sheetImage(), {{8, 0}, {0, 0}}) == Hitbox{});
    CHECK(fitter.fitRect(sheetImage(), {{8, 0}, {8, 6}}, {.sheet = SheetLayout{4, 6}}).frameCount() == 2);
    CHECK(fitter.fit(sheetImage(), {.sheet = SheetLayout{8, 6}}).pieces(1).empty());
    CHECK_THROWS_WITH(fit(PixelMask{8, 6}), mentions("no pixel is solid"));
}

TEST_CASE("A fit is made once, and a texture that changes gets a new one") {
    Fitter fitter;
    const Hitbox first = fitter.fit(sheetImage(), exactFit);
    CHECK(&fitter.fit(sheetImage(), exactFit).node() == &first.node());
    CHECK(&fitter.fit(sheetImage()).node() != &first.node());
    if (!hasGraphics())
        return;
    sf::Texture texture;
    REQUIRE(texture.loadFromImage(sheetImage()));
    CHECK(&fitter.fit(texture, exactFit).node() == &first.node());
    texture.update(sheetImage(true));
    CHECK(wrongPixels(fitter.fit(texture, exactFit), {24, 6}, [](int x, int y) { return !isSheetSolid(x, y); }) == 0);
    texture.update(sheetImage());
    texture.setRepeated(true);
    CHECK(wrongPixels(fitter.fit(sf::Sprite{texture, {{0, 0}, {48, 6}}}, exactFit), {48, 6},
                      [](int x, int y) { return isSheetSolid(x % 24, y); }) == 0);
    CHECK_THROWS_WITH(fitter.fit(sf::Texture{}), mentions("was it loaded"));
}

TEST_CASE("A bad picture, rectangle or option is refused with its cause") {
    Fitter fitter;
    static_cast<void>(fitter.fit(sheetImage(), exactFit));
    CHECK_THROWS_WITH(fitter.fit(sf::Image{}), mentions("was it loaded"));
    CHECK_THROWS_WITH(fitter.fitRect(sheetImage(), {{20, 0}, {8, 6}}), mentions("not inside the 24x6 image"));
    CHECK_THROWS_WITH(fitter.fitRect(sheetImage(), {{4, 0}, {-8, 6}}), mentions("not inside"));
    CHECK_THROWS_WITH(fitter.fitRect(sheetImage(), {{0, 0}, {-2'000'000'000, 6}}), mentions("at most 4096"));
    CHECK_THROWS_WITH(fitter.fit(sheetImage(), {.tolerance = NAN}), mentions("tolerance"));
    CHECK_THROWS_WITH(fitter.fitRect(sheetImage(), {{8, 0}, {8, 6}}, {.tolerance = -1}), mentions("tolerance"));
}
