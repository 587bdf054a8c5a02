#include "formats/tiled_maps.hpp"

#include <numbers>

using namespace carom;
using namespace carom::test;
using namespace carom::test::tmx;

namespace {

// The cells 0, 1, 0x80000001, 0.
const std::string zlibCells = "eJxjYGBgYITgBiDFAAACpACD";
const std::string zstdCells = "KLUv/SAQgQAAAAAAAAEAAAABAACAAAAAAA==";

} // namespace

TEST_CASE("objects turn clockwise about their anchors") {
    const auto [form, area] = GENERATE(table<std::string, double>({
        {"", 800},
        {"<ellipse/>", 200 * std::numbers::pi},
        {"<capsule/>", 400 + 100 * std::numbers::pi},
        {R"(<polygon points="0,0 40,0 20,10 40,20 0,20"/>)", 600},
        {R"(<polyline points="0,0 40,0 40,0 40,20"/>)", 0},
    }));
    const auto pieces =
        piecesIn(objects(R"(<object x="100" y="50" width="40" height="20" rotation="90">)" + form + "</object>"));
    checkBounds(pieces, {{80, 50}, {100, 90}});
    CHECK_THAT(areaOf(pieces), WithinAbs(area, 0.1 * 97)); // 0.1 px along the ellipse's perimeter.
    CHECK(covers(pieces, {90, 55}) == (area > 0));
}

TEST_CASE("a polygon that crosses itself is filled as Tiled draws it, with a warning") {
    MemoryFiles memory{{{"in", mapOf(objects(R"(<object><polygon points="0,0 10,10 10,0 0,10"/></object>)"))}}};
    const auto pieces = piecesOf(loadScene("in", memory.options()));
    CHECK_THAT(areaOf(pieces), WithinAbs(50, 1e-3));
    CHECK(covers(pieces, {1, 5}));
    CHECK_FALSE(covers(pieces, {5, 1}));
    CHECK(memory.warnings.size() == 1);
}

// The cell's bottom left is (16, 32). Swapping x and y makes the picture 32 x 16, and puts the shape at (4, 2) to (10,
// 6).
TEST_CASE("a flipped tile carries its shapes, and its picture lies under them") {
    const auto [flips, expected] = GENERATE(table<unsigned, Rect>({
        {0b000, {{18, 4}, {22, 10}}},
        {0b100, {{26, 4}, {30, 10}}},
        {0b010, {{18, 22}, {22, 28}}},
        {0b110, {{26, 22}, {30, 28}}},
        {0b001, {{20, 18}, {26, 22}}},
        {0b101, {{38, 18}, {44, 22}}},
        {0b011, {{20, 26}, {26, 30}}},
        {0b111, {{38, 26}, {44, 30}}},
    }));
    const TiledMap map = mapFrom(mapOf(tileset() + layer("0,0,0," + std::to_string(flips << 29U | 0x1000'0001U))));
    checkBounds(piecesOf(map.scene), expected);
    checkRect(map.layers.at(0).sprites.at(0).transform.apply(Rect{{2, 4}, {6, 10}}), expected);
}

TEST_CASE("the offsets of groups, layers and tilesets add up") {
    checkBounds(piecesIn(tileset("", R"(<tileoffset x="1" y="2"/>)") +
                         R"(<group offsetx="100" visible="0"><group offsetx="10" offsety="1000">)" + layer("0,0,1,0") +
                         "</group></group>"),
                {{113, 1006}, {117, 1012}});
}

TEST_CASE("a tile can be drawn at the size of its cell") {
    checkBounds(piecesIn(tileset(R"(tilerendersize="grid")") + layer("1,0,0,0")), {{2, 2}, {6, 5}});
    checkBounds(piecesIn(tileset(R"(tilerendersize="grid" fillmode="preserve-aspect-fit")") + layer("1,0,0,0")),
                {{5, 2}, {7, 5}});
}

TEST_CASE("a tile object is scaled, flipped and turned about its alignment point") {
    const auto object = [](const std::string& more) {
        return objects(R"(<object x="100" y="200" width="32" height="16" )" + more + "/>");
    };
    checkBounds(piecesIn(tileset() + object(R"(gid="1")")), {{104, 186}, {112, 189}});
    checkBounds(piecesIn(tileset() + object(R"(gid="2147483649")")), {{120, 186}, {128, 189}});
    checkBounds(piecesIn(tileset() + object(R"(gid="1" rotation="90")")), {{111, 204}, {114, 212}});
    checkBounds(piecesIn(tileset(R"(objectalignment="center")") + object(R"(gid="1")")), {{88, 194}, {96, 197}});
    checkBounds(piecesIn(tileset("", R"(<tileoffset x="1" y="2"/>)") + object(R"(gid="1")")), {{106, 187}, {114, 190}});
    CHECK(piecesIn(tileset() + object(R"(gid="2")")).empty());
    checkBounds(piecesIn(tileset() + object(R"(gid="2" type="solid")")), {{100, 184}, {132, 200}});
}

// The top of the first cell is at (64, 0), and an object's unit is 32 px along either edge of a cell.
TEST_CASE("an isometric map is laid out as Tiled draws it") {
    const auto solidCell = piecesIn(tileset() + layer("0,2,0,0", property("solid", "true")), diamond);
    const auto rectangle = piecesIn(objects(R"(<object x="32" y="0" width="32" height="32"/>)"), diamond);
    for (const std::vector<Piece>& pieces : {solidCell, rectangle}) {
        checkBounds(pieces, {{64, 16}, {128, 48}});
        CHECK_THAT(areaOf(pieces), WithinAbs(1024, 0.01));
    }
    checkBounds(piecesIn(tileset() + layer("0,1,0,0"), diamond), {{66, 20}, {70, 26}});
    checkBounds(piecesIn(tileset() + objects(R"(<object gid="1" x="32" y="32"/>)"), diamond), {{58, 4}, {62, 10}});
    checkBounds(piecesIn(objects(R"(<object width="32" height="32" rotation="90"/>)"), diamond), {{32, -32}, {64, 32}});
    checkRect(mapFrom(mapOf("", diamond)).bounds, {{0, 0}, {128, 64}});
}

TEST_CASE("shapes on an isometric tileset lie on the diamond at the foot of the picture") {
    checkBounds(piecesIn(tileset("", R"(<grid orientation="isometric" width="16" height="8"/>)") + layer("0,0,1,0")),
                {{0, 27}, {10, 32}});
}

TEST_CASE("every encoding of a layer, and its JSON form, give the same scene") {
    const SceneDef expected = sceneFrom(mapOf(tileset() + layer("0,1,\r\n2147483649,0\r\n")));
    CHECK(std::holds_alternative<TileGrid>(expected.bodies.at(0).hitbox.node().content));
    CHECK(piecesOf(expected).size() == 2);
    for (
        const std::string& other :
        {packedLayer("", "AAAAAAEAAAABAACAAAAAAA=="), packedLayer("zlib", zlibCells),
         packedLayer("gzip", "H4sIAAAAAAACA2NgYGBghOAGIMUAADa3UgoQAAAA"), packedLayer("zstd", zstdCells),
         std::string(
             R"(<layer name="ground" width="2" height="2"><data><tile/><tile gid="1"/><tile gid="2147483649"/><tile/></data></layer>)")})
        CHECK(sceneFrom("\xEF\xBB\xBF" + mapOf(tileset() + other)) == expected);
    CHECK(sceneFrom(R"({"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "width": 2, "height": 2,
        "layers": [{"type": "tilelayer", "name": "ground", "width": 2, "height": 2, "data": [0, 1, 2147483649, 0]}],
        "tilesets": [{"firstgid": 1, "image": "t.png", "tilewidth": 16, "tileheight": 32, "tiles": [
            {"id": 0, "objectgroup": {"objects": [{"x": 2, "y": 4, "width": 4, "height": 6}]}}]}]})") == expected);
}

TEST_CASE("the chunks of an infinite map may lie anywhere") {
    const TiledMap map = mapFrom(mapOf(tileset() + R"(<layer class="solid"><data encoding="csv">
        <chunk x="-4" y="-2" width="2" height="1">0,2</chunk><chunk x="6" y="0" width="1" height="2">0,2</chunk></data></layer>
        <layer width="9" height="9"><data encoding="csv"/></layer>)",
                                       square + R"( infinite="1")"));
    checkBounds(piecesOf(map.scene), {{-48, -32}, {112, 32}});
    checkRect(map.bounds, {{-48, -32}, {112, 32}});
    CHECK(areaOf(piecesOf(map.scene)) == 512);
}

TEST_CASE("a template gives defaults, and numbers its tile by its own tileset") {
    MemoryFiles memory{
        {{"maps/a.tmj", R"({"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 50, "source": "..\\art\\é t.tsx"}], "layers": [{"type": "objectgroup", "objects": [
        {"template": "../art/t/crate.tx", "x": 100, "y": 100},
        {"template": "../art/t/crate.tx", "name": "own", "gid": 51, "width": 8, "properties": [{"name": "mass", "value": 3}]}]}]})"},
         {std::u8string(u8"art/é t.tsx"), tileset()},
         {"art/t/crate.tx", R"(<template><tileset firstgid="7" source="../é t.tsx"/>
        <object name="crate" gid="7" width="32" height="32">)" +
                                property("bodyType", "dynamic") + "</object></template>"}}};
    const TiledMap map = loadTiled("maps/a.tmj", memory.options());
    REQUIRE(map.scene.bodies.size() == 2);
    checkBounds(piecesOf(map.scene.bodies[0]), {{104, 72}, {112, 78}});
    checkBounds(piecesOf(map.scene.bodies[1]), {{0, -32}, {8, 0}});
    CHECK(map.scene.bodies[0].name == "crate");
    CHECK(map.scene.bodies[1].type == BodyType::Dynamic);
    CHECK(map.scene.bodies[1].mass == 3);
    CHECK(map.object("own").properties == TiledProperties{{"bodyType", "dynamic"}, {"mass", "3"}});
    CHECK(map.images == std::vector<std::filesystem::path>{"art/t.png"});
    CHECK_THROWS_WITH(map.object("barrel"), mentions(R"("crate", "own")"));
}

TEST_CASE("classes and properties set roles, layers and materials, the innermost winning") {
    const std::string box = R"(<object width="4" height="4" )";
    MemoryFiles memory{
        {{"in", mapOf("<group>" + property("layer", "2, 5") +
                      objects(property("Friction", "0.75") + box + "/>" + box + R"(class="KillTrigger">)" +
                              property("layer", "1") + "</object>" + box + R"(type="one-way platform">)" +
                              property("mask", "mask.png") + "</object>" + box + ">" + property("solid", "false") +
                              "</object>" + box + "><text>Hi</text></object>" +
                              R"(<object name="start" x="3" y="4"><point/></object>)") +
                      "</group>")}}};
    const TiledMap map = loadTiled("in", memory.options());
    const std::vector<Piece> pieces = piecesOf(map.scene);
    REQUIRE(pieces.size() == 3);
    CHECK((pieces[0].role == Role::Solid && pieces[0].layer == Layers{2, 5} && !pieces[0].oneWay));
    CHECK((pieces[1].role == Role::Sensor && pieces[1].layer == Layers{1}));
    CHECK((pieces[2].oneWay == Vec2{0, -1} && pieces[2].mask == Layers::all()));
    CHECK((map.scene.bodies[0].type == BodyType::Static && map.scene.bodies[0].friction == 0.75F));
    CHECK(map.object("start").pose.position == Vec2{3, 4});
    REQUIRE(memory.warnings.size() == 1);
    CHECK_THAT(memory.warnings[0], mentions("mask.png"));
}

TEST_CASE("a solid layer fills the cells of bare tiles, and each material gets its own body") {
    const std::string ice = R"(<tile id="1" type="ice">)" + property("friction", "0") + "</tile>";
    const SceneDef scene = sceneFrom(mapOf(tileset("", ice) + layer("0,0,1,2", property("solid", "true"))));
    REQUIRE(scene.bodies.size() == 2);
    checkBounds(piecesOf(scene.bodies[0]), {{2, 4}, {6, 10}});
    checkBounds(piecesOf(scene.bodies[1]), {{16, 16}, {32, 32}});
    CHECK(scene.bodies[1].friction == 0);
    CHECK(piecesOf(scene.bodies[1]).at(0).path == "ice");
    CHECK(piecesIn(tileset() + layer("1,1,1,1", property("solid", "false"))).empty());
    CHECK(piecesIn(tileset(R"(class="static scenery")") + layer("2,2,2,2")).empty());
}

TEST_CASE("an image is opened only where its size is needed") {
    const std::string tiles = R"(<tileset firstgid="1"><tile id="0"><image source="bare.png"/></tile>
        <tile id="8"><image source="tall.png"/>)" +
                              objects(R"(<object width="1" height="1"/>)") + "</tile></tileset>";
    MemoryFiles memory{{{"bare", mapOf(tiles + layer("1,0,0,0"))}, {"tall", mapOf(tiles + layer("9,0,0,0"))}}};
    CHECK(loadScene("bare", memory.options()).bodies.empty());
    REQUIRE(memory.warnings.size() == 1);
    CHECK_THAT(memory.warnings[0], mentions("nothing to collide with"));
    CHECK_THROWS_WITH(loadScene("tall", memory.options()), mentions("tall.png"));
    memory.image = {1, 40, std::vector<std::uint8_t>(160)};
    checkBounds(piecesOf(loadScene("tall", memory.options())), {{0, -24}, {1, -23}});
}

TEST_CASE("a bad map is refused with its name and the cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {mapOf("", R"(orientation="round")"), "not \"round\""},
        {mapOf("", R"(orientation="oblique" tilewidth="8" tileheight="8" skewx="8" skewy="8")"), "no area"},
        {mapOf(tileset()).substr(0, 150), "cut short"},
        {mapOf(layer("0,0,0")), "has 3 cells"},
        {mapOf(layer("0,0,x,0")), "cell 3 is \"x\""},
        {mapOf(packedLayer("zlib", zlibCells, "1")), "inflates past its declared size"},
        {mapOf(packedLayer("zstd", zstdCells, "1")), "inflates past its declared size"},
        {mapOf(packedLayer("zlib", zlibCells.substr(0, 12))), "cut short"},
        {mapOf(packedLayer("zlib", zlibCells, "2000000000")), "limit"},
        {mapOf(packedLayer("lzma", zlibCells)), "not \"lzma\""},
        {mapOf(R"(<tileset firstgid="1" source="gone.tsx"/>)"), "gone.tsx"},
        {mapOf(R"(<tileset firstgid="1" source="level.tmx"/>)"), "includes itself"},
        {mapOf(objects(R"(<object template="loop.tx"/>)")), "includes itself; referred to by"},
        {mapOf(objects(R"(<object x="1,5" width="1" height="1"/>)")), "not \"1,5\""},
        {mapOf(objects(R"(<object x="1e9" width="1" height="1"/>)")), "position"},
    }));
    MemoryFiles memory{{{"level.tmx", text}, {"loop.tx", R"(<template><object template="loop.tx"/></template>)"}}};
    CHECK_THROWS_WITH(loadTiled("level.tmx", memory.options()), mentions("level.tmx") && mentions(cause));
}
