// Texture atlases.
#include "formats/probes.hpp"

#include <carom/formats/atlas.hpp>

using namespace carom;
using namespace carom::test;

namespace {

/// Both sprites are 6 x 2 once trimmed, at (10, 20) of 32 x 32. Only their first two columns are solid.
const std::string trimming = R"("trimmed": true, "spriteSourceSize": {"x": 10, "y": 20, "w": 6, "h": 2},
    "sourceSize": {"w": 32, "h": 32}, "pivot": {"x": 0.5, "y": 1})";
const std::string upright = R"("frame": {"x": 0, "y": 0, "w": 6, "h": 2}, "rotated": false, )" + trimming;
const std::string turned = R"("frame": {"x": 6, "y": 1, "w": 6, "h": 2}, "rotated": true, )" + trimming;

Bitmap packedSheet() {
    Bitmap sheet{8, 8, std::vector<std::uint8_t>(std::size_t{4} * 8 * 8)};
    for (const std::size_t pixel : {0U, 1U, 8U, 9U, 14U, 15U, 22U, 23U})
        sheet.rgba[4 * pixel + 3] = 255;
    sheet.rgba[std::size_t{4} * 15] = 99; // The top left of the turned sprite.
    return sheet;
}

} // namespace

TEST_CASE("a sprite of an atlas is fitted upright in its untrimmed pixels, whatever the form of the file") {
    const std::string text = GENERATE(
        R"({"frames": {"a.png": {)" + upright + R"(}, "b.png": {)" + turned + R"(}}, "meta": {"image": "s.png"}})",
        R"({"frames": [{"filename": "a.png", )" + upright + R"(}, {"filename": "b.png", )" + turned + "}]}",
        R"({"textures": [{"image": "s.png", "frames": [{"filename": "a.png", )" + upright +
            R"(}]}, {"image": "t.png", "frames": [{"filename": "b.png", )" + turned + "}]}]}");
    MemoryFiles memory{{{"in", text}}, packedSheet()};
    CHECK(formatOf("in", memory.options()) == FileFormat::Atlas);
    for (const char* const name : {"a.png", "b.png", "b"}) {
        const AsepriteSheet sprite = loadAtlasSprite("in", name, memory.options());
        checkBounds(sprite.hitbox.pieces(), {{10, 20}, {12, 22}});
        CHECK_FALSE(std::holds_alternative<Animation>(sprite.hitbox.node().content));
        CHECK(sprite.pivot == Vec2{16, 32});
    }
    CHECK(pixelOf(loadAtlasSprite("in", "b", memory.options()), 0, 10, 20) == Rgba{99, 0, 0});
    const Hitbox all = loadHitbox("in", memory.options());
    REQUIRE(all.frameCount() == 2);
    checkBounds(all.pieces(1), {{10, 20}, {12, 22}});
    checkRect(atlasSprites("in", memory.options()).at(1).source, {{6, 1}, {8, 7}});
    CHECK_THROWS_WITH(loadAtlasSprite("in", "c", memory.options()), mentions(R"("a.png", "b.png")"));
    memory.image = {1, 1, {0, 0, 0, 0}};
    CHECK_THROWS_WITH(loadAtlasSprite("in", "a", memory.options()), mentions("outside its sheet"));
    CHECK(memory.warnings.empty());
}

TEST_CASE("a sprite is also found in the other files of a multipack, and a missing file gives a warning") {
    MemoryFiles memory{{{"p-0.json", R"({"frames": {"a": {)" + upright +
                                         R"(}}, "meta": {"related_multi_packs": ["p-1.json", "p-2.json"]}})"},
                        {"p-2.json", R"({"frames": {"b": {)" + turned + R"(}}, "meta": {"image": "last.png"}})"}},
                       packedSheet()};
    CHECK(atlasSprites("p-0.json", memory.options()).at(1).image == "last.png");
    CHECK_THAT(memory.warnings.at(0), mentions("p-1.json"));
    checkBounds(loadAtlasSprite("p-0.json", "b", memory.options()).hitbox.pieces(), {{10, 20}, {12, 22}});
}

TEST_CASE("an atlas that is packed as polygons gives a warning, and a huge frame is refused before it is read") {
    MemoryFiles memory{{{"mesh", R"({"frames": {"a": {"triangles": [[0, 1, 2]], )" + upright + "}}}"},
                        {"huge", R"({"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 99999, "h": 99999}}}})"}},
                       packedSheet()};
    CHECK(loadHitbox("mesh", memory.options()).frameCount() == 1);
    CHECK_THAT(memory.warnings.at(0), mentions("MaxRects"));
    CHECK_THROWS_WITH(loadHitbox("huge", memory.options()), mentions("frames.a") && mentions("limit"));
}
