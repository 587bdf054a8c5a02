// Aseprite's own files.
#include "formats/aseprite_files.hpp"
#include "formats/probes.hpp"

#include <carom/formats/aseprite.hpp>

using namespace carom;
using namespace carom::test;

namespace {

constexpr Rgba nothing{0, 0, 0, 0};
constexpr Rgba pureRed{255, 0, 0};
constexpr Rgba pureBlue{0, 0, 255};

AsepriteSheet spriteFrom(const std::string& bytes) {
    return loadAseprite("hero.aseprite", MemoryFiles{{{"hero.aseprite", bytes}}}.options());
}

} // namespace

TEST_CASE("a sprite without parts is fitted to its pixels, and one still frame is not animated") {
    const AsepriteSheet sheet = spriteFrom(ase::file({{ase::layer("body"), ase::cel(0, 12, -2, 8, 6, ase::red)}}));
    checkBounds(sheet.hitbox.pieces(), {{12, 0}, {16, 4}}); // The cel overhangs the canvas.
    CHECK_FALSE(std::holds_alternative<Animation>(sheet.hitbox.node().content));
    CHECK(pixelOf(sheet, 0, 12, 3) == pureRed);
    CHECK(pixelOf(sheet, 0, 11, 3) == nothing);
    CHECK(sheet.frames.at(0).canvasSize == Vec2{16, 16});
}

TEST_CASE("a layer that is named like a role is a part in each frame, hidden or not, and is not drawn") {
    const std::string faint{0, 0, '\xFF', 40};
    const std::string bytes =
        ase::file({{ase::layer("body"), ase::layer("hurt head", {.flags = GENERATE(0, 1)}), ase::layer("hitbox"),
                    ase::tag("jab", 1, 2, 2, 3), ase::cel(0, 0, 0, 8, 8, ase::red), ase::cel(1, 2, 1, 4, 3, faint)},
                   {ase::linkedCel(0, 0, 0, 0), ase::linkedCel(1, 3, 1, 0), ase::cel(2, 8, 4, 6, 2, ase::blue)},
                   {}});
    const AsepriteSheet sheet = spriteFrom(bytes);
    CHECK(sheet.hitbox == hitboxFrom(bytes));
    CHECK(sheet.clips == std::vector<Clip>{{"jab", 1, 2, ClipDirection::PingPong, 3}});
    CHECK(std::get<Animation>(sheet.hitbox.node().content).frames.at(1).duration == 0.2F);
    checkBounds(sheet.hitbox.pieces(0), {{2, 1}, {6, 4}});
    const std::vector<Piece> second = sheet.hitbox.pieces(1);
    REQUIRE(second.size() == 2);
    CHECK((second[0].path == "hurt head" && second[0].role == Role::Hurt));
    CHECK((second[1].path == "hitbox" && second[1].role == Role::Hit));
    checkBounds({second[0]}, {{3, 1}, {7, 4}});
    checkBounds({second[1]}, {{8, 4}, {14, 6}});
    CHECK(sheet.hitbox.pieces(2).empty());
    CHECK(pixelOf(sheet, 1, 3, 2) == pureRed);
    CHECK(pixelOf(sheet, 1, 9, 4) == nothing);
}

TEST_CASE("a group passes its role on, and user data overrules a name") {
    const AsepriteSheet sheet = spriteFrom(ase::file(
        {{ase::layer("hurtboxes", {.type = 1}), ase::layer("arm", {.level = 1}), ase::layer("hit spark"),
          ase::userData("art"), ase::layer("feet"), ase::userData("sensor"), ase::cel(1, 0, 0, 2, 2, ase::blue),
          ase::cel(2, 4, 4, 2, 2, ase::red), ase::cel(3, 8, 8, 2, 2, ase::blue)}}));
    const std::vector<Piece> pieces = sheet.hitbox.pieces();
    REQUIRE(pieces.size() == 2);
    CHECK((pieces[0].path == "hurtboxes/arm" && pieces[0].role == Role::Hurt));
    CHECK((pieces[1].path == "feet" && pieces[1].role == Role::Sensor));
    CHECK(pixelOf(sheet, 0, 4, 4) == pureRed);
}

TEST_CASE("a slice holds from each key to the next, and its pivot is the sprite's") {
    const std::string slice =
        ase::chunk(0x2022, ase::numbers(4, {2, 2, 0}) + ase::text("swordHitbox") +
                               ase::numbers(4, {1, 3, 4, 5, 6, 2, 6}) + ase::numbers(4, {3, 0, 0, 0, 0, 0, 0}));
    const AsepriteSheet sheet = spriteFrom(ase::file({{slice}, {}, {}, {}}));
    CHECK(sheet.hitbox.pieces(0).empty());
    checkBounds(sheet.hitbox.pieces(2), {{3, 4}, {8, 10}});
    CHECK(sheet.hitbox.pieces(2).at(0).role == Role::Hit);
    CHECK(sheet.hitbox.pieces(3).empty());
    CHECK(sheet.pivot == Vec2{5, 10});
}

TEST_CASE("layers are laid over each other as Aseprite shows them") {
    const auto over = [](const ase::LayerStyle& group, const ase::LayerStyle& top, int flags = 1, int zIndex = 0) {
        return pixelOf(
            spriteFrom(ase::file({{ase::layer("a"), ase::layer("b", group), ase::layer("c", top),
                                   ase::cel(0, 0, 0, 1, 1, ase::red), ase::cel(2, 0, 0, 1, 1, ase::blue, zIndex)}},
                                 {.flags = flags})),
            0, 0, 0);
    };
    CHECK(over({.type = 1, .opacity = 0}, {.level = 1}) == pureBlue); // Without the flag, groups store 0.
    CHECK(over({.type = 1, .opacity = 51}, {.level = 1}, 3) == Rgba{204, 0, 51});
    CHECK(over({.type = 1}, {.level = 1, .opacity = 51}) == Rgba{204, 0, 51});
    CHECK(over({.flags = 0, .type = 1}, {.level = 1}) == pureRed);
    CHECK(over({.flags = 0, .type = 1}, {.level = 0}) == pureBlue);
    CHECK(over({.type = 1}, {.flags = 1 + 64}) == pureRed);
    CHECK(over({.type = 1}, {}, 1, -2) == pureRed);
    CHECK(over({.type = 1}, {.blend = 1}) == Rgba{0, 0, 0});      // Multiply.
    CHECK(over({.type = 1}, {.blend = 16}) == Rgba{255, 0, 255}); // Addition.
}

TEST_CASE("grey and indexed pixels get their colours, and the transparent index is opaque on a background") {
    CHECK(pixelOf(spriteFrom(ase::file({{ase::layer("a"), ase::cel(0, 0, 0, 1, 1, {70, '\xC8'})}}, {.depth = 16})), 0,
                  0, 0) == Rgba{70, 70, 70, 200});
    const std::string palette = GENERATE(
        ase::chunk(0x0004, ase::numbers(2, {1}) + ase::numbers(1, {0, 2, 255, 0, 0, 0, 0, 255})),
        ase::chunk(0x2019, ase::numbers(4, {2, 0, 1, 0, 0}) + ase::zeros(2) + ase::red + ase::zeros(2) + ase::blue));
    const bool isBackground = GENERATE(false, true);
    const AsepriteSheet sheet =
        spriteFrom(ase::file({{palette, ase::layer("a", {.flags = isBackground ? 9 : 1}),
                               ase::celOfType(0, 0, 0, 0, ase::numbers(2, {2, 1}) + ase::numbers(1, {0, 1}))}},
                             {.depth = 8, .transparentIndex = 1}));
    CHECK(pixelOf(sheet, 0, 0, 0) == pureRed);
    CHECK(pixelOf(sheet, 0, 1, 0) == (isBackground ? pureBlue : nothing));
}

TEST_CASE("a tile is transposed and then mirrored, and tile 0 is empty") {
    // Tiles are 2 x 2. Tile 1 is red at (1, 0).
    const std::string tiles = ase::packed(ase::repeated(ase::blue, 4) + ase::zeros(4) + ase::red + ase::zeros(8));
    const std::string tileset =
        ase::chunk(0x2023, ase::numbers(4, {0, 6, 2}) + ase::numbers(2, {2, 2}) + ase::zeros(16) + ase::text("t") +
                               ase::numbers(4, {std::ssize(tiles)}) + tiles);
    const auto [flips, x, y] =
        GENERATE(table<int, int, int>({{0, 1, 0}, {0x100, 0, 0}, {0x200, 1, 1}, {0x400, 0, 1}, {0x500, 1, 1}}));
    const std::string cells = ase::numbers(2, {2, 1, 32}) + ase::numbers(4, {0xFF, 0x100, 0x200, 0x400}) +
                              ase::zeros(10) + ase::packed(ase::numbers(4, {0, 1 + flips}));
    const AsepriteSheet sheet =
        spriteFrom(ase::file({{tileset, ase::layer("map", {.type = 2}), ase::celOfType(3, 0, 4, 4, cells)}}));
    CHECK(pixelOf(sheet, 0, 6 + x, 4 + y) == pureRed);
    CHECK(pixelOf(sheet, 0, 4, 4) == nothing);
    CHECK_THAT(areaOf(sheet.hitbox.pieces()), WithinAbs(1, 0.01));
}

TEST_CASE("a damaged or oversized sprite is refused with its place and cause") {
    const std::string layer = ase::layer("ink");
    const auto celOf = [](int side, const std::string& data) {
        return ase::celOfType(2, 0, 0, 0, ase::numbers(2, {side, side}) + data);
    };
    const std::string good = ase::file({{layer}, {ase::cel(0, 0, 0, 2, 2, ase::red)}});
    std::vector<std::vector<std::string>> linked(999, {ase::linkedCel(0, 0, 0, 0)});
    linked.front() = {layer, celOf(4096, "")};
    const std::vector<std::pair<std::string, std::string>> cases{
        {good.substr(0, 100), "in the header"},
        {good.substr(0, good.size() - 1), "in frame 2, at byte 171: the file is cut short"},
        {ase::file({{}}, {.depth = 24}), "colour depth"},
        {ase::file({{}}, {.side = 65535}), "limit of 4096"},
        {ase::file({{layer, celOf(65535, "")}}), "on layer \"ink\" is past the limit"},
        {ase::file({{layer, celOf(1, ase::packed(ase::zeros(999)))}}), "inflates past its declared size"},
        {ase::file({{layer, celOf(2, ase::packed(ase::red))}}),
         "in frame 1: on layer \"ink\", the pixels are cut short"},
        {ase::file({{layer, ase::linkedCel(0, 0, 0, 0)}}), "linked to frame 1"},
        {ase::file({{ase::cel(3, 0, 0, 1, 1, ase::red)}}), "layer 3"},
        {ase::file(linked, {.side = 4096}), "pixels in all"}};
    for (const auto& [bytes, cause] : cases)
        CHECK_THROWS_WITH(spriteFrom(bytes), mentions("hero.aseprite") && mentions(cause));
}
