// Aseprite and PhysicsEditor.
#include "formats/probes.hpp"

#include <carom/formats/aseprite.hpp>
#include <carom/formats/physics_editor.hpp>

using namespace carom;
using namespace carom::test;

namespace {

std::string rect(int x, int y, int width, int height) {
    return R"({"x": )" + std::to_string(x) + R"(, "y": )" + std::to_string(y) + R"(, "w": )" + std::to_string(width) +
           R"(, "h": )" + std::to_string(height) + "}";
}

/// In the hash form. Each frame is trimmed to 4 x 6 pixels at (10, 20) of a 32 x 32 canvas, with 1 px of padding.
std::string exportOf(const std::vector<std::string>& names, const std::string& meta) {
    std::string frames;
    int x = 0;
    for (const std::string& name : names) {
        frames += (x == 0 ? "\"" : ", \"") + name + R"(": {"frame": )" + rect(x, 0, 6, 8) +
                  R"(, "spriteSourceSize": )" + rect(10, 20, 4, 6) +
                  R"(, "sourceSize": {"w": 32, "h": 32}, "duration": )" + std::to_string(50 + x) + "}";
        x += 6;
    }
    return R"({"frames": {)" + frames + R"(}, "meta": {)" + meta + "}}";
}

std::string slice(const std::string& name, const std::vector<std::pair<int, std::string>>& keys,
                  const std::string& data = "") {
    std::string list;
    for (const auto& [frame, bounds] : keys)
        list += (list.empty() ? R"({"frame": )" : R"(, {"frame": )") + std::to_string(frame) + R"(, "bounds": )" +
                bounds + "}";
    return R"({"name": ")" + name + R"(", "data": ")" + data + R"(", "keys": [)" + list + "]}";
}

const std::string oneSlice = R"("slices": [)" + slice("body", {{0, rect(0, 0, 1, 1)}}) + "]";

AsepriteSheet sheetFrom(const std::string& text, Bitmap image = {}) {
    return loadAseprite("art/hero.json", MemoryFiles{{{"art/hero.json", text}}, std::move(image)}.options());
}

Hitbox bodyFrom(const std::string& text, const PhysicsEditorChoice& choice) {
    return loadPhysicsEditor("in", choice, MemoryFiles{{{"in", text}}}.options());
}

std::string plist(const std::string& metadata, const std::string& body, const std::string& points) {
    return "<plist><dict><key>metadata</key><dict>" + metadata + "</dict><key>bodies</key><dict><key>a</key><dict>" +
           body + "<key>fixtures</key><array><dict><key>polygons</key><array><array>" + points +
           "</array></array></dict></array></dict></dict></dict></plist>";
}

} // namespace

TEST_CASE("slices stay on the canvas when frames are trimmed, and hold until their next key") {
    const AsepriteSheet sheet = sheetFrom(
        exportOf({"a 0", "a 1", "a 2", "a 3", "a 4"},
                 R"("slices": [)" +
                     slice("sword", {{1, rect(12, 22, 8, 2)}, {3, rect(0, 0, 0, 0)}, {4, rect(-2, 1, 3, 3)}}) + "]"));
    CHECK(sheet.hitbox.pieces(0).empty());
    checkBounds(sheet.hitbox.pieces(1), {{12, 22}, {20, 24}});
    checkBounds(sheet.hitbox.pieces(2), {{12, 22}, {20, 24}});
    CHECK(sheet.hitbox.pieces(3).empty());
    checkBounds(sheet.hitbox.pieces(4), {{-2, 1}, {1, 4}});
    CHECK(sheet.hitbox.pieces(1).at(0).path == "sword");
    checkRect(sheet.frames[1].source, {{7, 1}, {11, 7}});
    CHECK(sheet.frames[1].offset == Vec2{10, 20});
    CHECK(sheet.image == "art/hero.png");
}

TEST_CASE("frames keep the order of the file, not of their names") {
    const AsepriteSheet sheet = sheetFrom(exportOf({"9", "10", "11"}, oneSlice));
    CHECK(sheet.frames.at(0).duration == 0.050F);
    CHECK(sheet.frames.at(1).duration == 0.056F);
    CHECK(std::get<Animation>(sheet.hitbox.node().content).frames.at(2).duration == 0.062F);
}

TEST_CASE("frames that a tool has sorted by name get a warning") {
    MemoryFiles memory{{{"a", exportOf({"a 0", "a 1", "a 10", "a 2"}, oneSlice)}}};
    CHECK(loadHitbox("a", memory.options()).frameCount() == 4);
    REQUIRE(memory.warnings.size() == 1);
    CHECK_THAT(memory.warnings[0], mentions("sorted the keys"));
}

TEST_CASE("a fixture with no area is a line") {
    CHECK(hitboxFrom(R"({"roof": [{"shape": [0, 5, 30, 5, 90, 5]}]})") == group({segment({0, 5}, {90, 5})}));
}

TEST_CASE("a slice's user data, or else its name, sets its role") {
    const auto [name, data, role] = GENERATE(table<std::string, std::string, Role>({
        {"Slice 1", "", Role::Solid},
        {"white", "", Role::Solid},
        {"HitBox", "", Role::Hit},
        {"head_hurtbox2", "", Role::Hurt},
        {"doorTrigger", "", Role::Sensor},
        {"hitbox", "solid, hurt", Role::Solid | Role::Hurt},
    }));
    const std::string meta = R"("slices": [)" + slice(name, {{0, rect(0, 0, 2, 2)}}, data) + "]";
    CHECK(sheetFrom(exportOf({"a"}, meta)).hitbox.pieces().at(0).role == role);
}

TEST_CASE("tags become clips, counted in the source sprite's frames") {
    const std::string tags =
        R"(, "frameTags": [{"name": "run", "from": 2, "to": 4, "direction": "pingpong_reverse", "repeat": "3"}])";
    CHECK(sheetFrom(exportOf({"a 0", "a 1", "a 2", "a 3", "a 4"}, oneSlice + tags)).clips ==
          std::vector<Clip>{{"run", 2, 4, ClipDirection::PingPongReverse, 3}});
    CHECK(sheetFrom(exportOf({"a 0", "a 2", "a 4", "a 5"}, oneSlice + tags)).clips ==
          std::vector<Clip>{{"run", 1, 2, ClipDirection::PingPongReverse, 3}});
}

TEST_CASE("with no slices, each frame's pixels are fitted where they lie on the canvas") {
    Bitmap image{12, 8, std::vector<std::uint8_t>(std::size_t{4} * 12 * 8)};
    for (std::size_t y = 2; y < 5; ++y)
        for (std::size_t x = 8; x < 10; ++x)
            image.rgba[4 * (12 * y + x) + 3] = 255;
    const std::string text = exportOf({"a 0", "a 1"}, R"("image": "sheet.png")");
    const Hitbox hitbox = sheetFrom(text, image).hitbox;
    CHECK(hitbox.pieces(0).empty());
    checkBounds(hitbox.pieces(1), {{11, 21}, {13, 24}}, 0.01);
    CHECK_THROWS_WITH(sheetFrom(text), mentions("hero.json") && mentions("sheet.png"));
    CHECK_THROWS_WITH(sheetFrom(text, {1, 1, {0, 0, 0, 0}}), mentions("outside its sheet"));
}

// The triangle (10, 5), (50, 5), (10, 35) of a 100 x 60 image, as each exporter writes it.
TEST_CASE("every PhysicsEditor form puts a shape on the same pixels") {
    const auto [text, origin] = GENERATE(table<std::string, Vec2>({
        {R"({"generator_info": "", "a": {"type": "fromPhysicsEditor", "fixtures": [
            {"vertices": [[{"x": 10, "y": 5}, {"x": 50, "y": 5}, {"x": 10, "y": 35}]]}]}})",
         {0, 0}},
        {R"({"a": [{"shape": [10, 35, 50, 5, 10, 5]}]})", {0, 0}},
        {R"(<bodydef><body name="a"><fixture><polygon>10, 55, 50, 55, 10, 25</polygon></fixture></body></bodydef>)",
         {0, 60}},
        {R"(<bodydef><bodies><body name="a"><anchorpoint>0.1,0.5</anchorpoint><fixtures><fixture><polygons>
            <polygon> 0, 25 , 40, 25 , 0, -5 </polygon></polygons></fixture></fixtures></body></bodies></bodydef>)",
         {10, 30}},
        {R"(<bodydef><bodies numBodies="1"><body name="a" numFixtures="1"><fixture isSensor="false">
            <polygon numVertexes="3"><vertex x="-40" y="-25"/><vertex x="0" y="-25"/><vertex x="-40" y="5"/></polygon>
            </fixture></body></bodies></bodydef>)",
         {50, 30}},
        {plist("<key>ptm_ratio</key><real>32</real>", "<key>anchorpoint</key><string>{ 0.5,0.25 }</string>",
               "<string>{ -40,40 }</string><string>{ 0,40 }</string><string>{ -40,10 }</string>"),
         {50, 45}},
        {plist("", "<key>anchorpoint</key><string>{ 0,0 }</string><key>is_dynamic</key><true/>",
               "<string>{ -40,25 }</string><string>{ 0,25 }</string><string>{ -40,-5 }</string>"),
         {50, 30}},
    }));
    INFO(text);
    const std::vector<Piece> pieces = bodyFrom(text, {.imageSize = Vec2{100, 60}}).pieces();
    checkBounds(pieces, {{10, 5}, {50, 35}});
    CHECK(covers(pieces, {45, 6}));
    CHECK_FALSE(covers(pieces, {45, 34}));
    checkBounds(bodyFrom(text, {}).pieces(), {Vec2{10, 5} - origin, Vec2{50, 35} - origin});
}

TEST_CASE("a fixture keeps its name, sensor flag and filter, and a body is chosen by name") {
    const std::string text = R"({"cup": {"type": "fromPhysicsEditor", "fixtures": []},
        "jar": {"type": "fromPhysicsEditor", "collisionFilter": {"category": 4, "mask": 3},
                "fixtures": [{"label": "lid", "isSensor": true, "circle": {"x": 5, "y": 6, "radius": 2}}]}})";
    CHECK(bodyFrom(text, {"jar"}) == group({circle({5, 6}, 2).named("lid").as(Role::Sensor)}).layer({2}).mask({0, 1}));
    CHECK_THROWS_WITH(bodyFrom(text, {}), mentions(R"("cup", "jar")"));
    CHECK_THROWS_WITH(bodyFrom(text, {"mug"}), mentions("no body \"mug\""));
}

TEST_CASE("a fixture's material is kept on request") {
    const std::string text = GENERATE(
        R"({"a": [{"density": 2, "friction": 0.5, "bounce": 1.5, "shape": [0, 0, 4, 0, 0, 4]}]})",
        R"({"a": {"type": "fromPhysicsEditor", "density": 2, "friction": 0.5, "restitution": 1.5,
                  "fixtures": [{"circle": {"x": 0, "y": 0, "radius": 2}}]}})",
        R"(<bodydef><bodies><body name="a" numFixtures="1"><fixture density="2" friction="0.5" restitution="1.5">
           <circle r="2" x="0" y="0"/></fixture></body></bodies></bodydef>)");
    CHECK(bodyFrom(text, {}).pieces().at(0).material == Material{});
    CHECK(bodyFrom(text, {.materials = true}).pieces().at(0).material == Material{0.5F, 1.5F, 2.0F});
}
