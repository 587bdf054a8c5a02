// The forms that Tiled's properties take, and what becomes of odd values.
#include "formats/tiled_maps.hpp"

using namespace carom;
using namespace carom::test;
using namespace carom::test::tmx;

namespace {

std::string pad(const std::string& content, const std::string& attributes = "") {
    return objects(R"(<object width="16" height="8" )" + attributes + ">" + content + "</object>");
}

std::string jsonPad(const std::string& properties) {
    return R"({"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "layers": [
        {"type": "objectgroup", "objects": [{"width": 16, "height": 8, "properties": [)" +
           properties + "]}]}]}";
}

} // namespace

TEST_CASE("the items of a list property are its value") {
    const TiledMap map =
        mapFrom(GENERATE(mapOf(pad(R"(<properties><property name="mask" type="list"><item type="int" value="1"/>
                     <item type="list"><item type="int" value="4"/></item></property></properties>)")),
                         jsonPad(R"({"name": "mask", "type": "list", "value": [{"type": "int", "value": 1},
                    {"type": "list", "value": [{"type": "int", "value": 4}]}]})")));
    CHECK(piecesOf(map.scene).at(0).mask == Layers{1, 4});
    CHECK(map.objects.at(0).properties == TiledProperties{{"mask", "1, 4"}});
}

TEST_CASE("the members of a class property count as the object's own, unless it has that property itself") {
    const TiledMap map = mapFrom(GENERATE(
        mapOf(pad(R"(<properties><property name="body" type="class"><properties><property name="mass" value="3"/>
            <property name="shape" type="class"><properties><property name="sensor" value="true"/></properties></property>
            </properties></property><property name="mass" value="5"/></properties>)")),
        jsonPad(R"({"name": "body", "type": "class", "value": {"mass": 3, "shape": {"sensor": true}}},
                   {"name": "mass", "value": 5})")));
    CHECK(piecesOf(map.scene).at(0).role == Role::Sensor);
    CHECK(map.scene.bodies.at(0).mass == 5.0F);
    CHECK(map.objects.at(0).properties.at("body.shape.sensor") == "true");
}

TEST_CASE("a project gives its classes' defaults, and an object can override each") {
    const std::string project = R"({"propertyTypes": [
        {"name": "Zone", "type": "class", "members": [{"name": "sensor", "type": "bool", "value": true},
            {"name": "stuff", "type": "class", "propertyType": "Stuff", "value": {"mass": 7}}]},
        {"name": "Stuff", "type": "class", "members": [{"name": "mass", "value": 1}, {"name": "damping", "value": 2}]},
        {"name": "Loop", "type": "class", "members": [{"name": "a", "type": "class", "propertyType": "Loop", "value": {}}]}]})";
    MemoryFiles memory{{{"game.tiled-project", project},
                        {"loop", mapOf(pad("", R"(type="Loop")"))},
                        {"in", mapOf(pad("", R"(type="Zone")") + pad(property("sensor", "false"), R"(type="Zone")"))}}};
    LoadOptions options = memory.options();
    CHECK(piecesOf(loadScene("in", options)).at(0).role == Role::Solid);
    options.tiledProject = "game.tiled-project";
    const SceneDef scene = loadScene("in", options);
    CHECK(piecesOf(scene).at(0).role == Role::Sensor);
    CHECK(piecesOf(scene).at(1).role == Role::Solid);
    CHECK(scene.bodies.at(0).mass == 7.0F);
    CHECK(scene.bodies.at(0).damping == 2);
    CHECK_THROWS_WITH(loadScene("loop", options), mentions("contain itself"));
    options.tiledProject = "loop";
    CHECK_THROWS_WITH(loadScene("in", options), mentions("neither a Tiled project"));
}

TEST_CASE("tile properties from before Tiled 1.2 are read") {
    checkBounds(piecesOf(sceneFrom(R"({"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
        "layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 2]}],
        "tilesets": [{"firstgid": 1, "image": "t.png", "tilewidth": 16, "tileheight": 16,
                      "tileproperties": {"1": {"collides": true}}}]})")),
                {{16, 0}, {32, 16}});
}

TEST_CASE("the properties of a tile's collision group pass to its shapes") {
    const std::string ledge =
        R"(<tile id="1">)" + objects(property("one_way", "true") + R"(<object width="16" height="4"/>)") + "</tile>";
    CHECK(piecesIn(tileset("", ledge) + layer("2,0,0,0")).at(0).oneWay == Vec2{0, -1});
}

TEST_CASE("a tileset that is built into Tiled has no shapes") {
    const std::string builtIn = R"(<tileset firstgid="3" source=":/automap-tiles.tsx"/>)";
    checkBounds(piecesIn(tileset() + builtIn + layer("2,3,4,5", property("solid", "true"))), {{0, 0}, {16, 16}});
}

TEST_CASE("an object that was drawn backwards lies where Tiled shows it") {
    checkBounds(piecesIn(objects(R"(<object x="20" y="20" width="-6" height="4"><ellipse/></object>)")),
                {{14, 20}, {20, 24}}, 0.1);
}

TEST_CASE("a restitution above 1 is kept") {
    CHECK(piecesIn(pad(property("restitution", "1.2"))).at(0).material.restitution == 1.2F);
}

TEST_CASE("one odd value or degenerate object gives a warning, and the rest of the map loads") {
    const auto [odd, cause] = GENERATE(table<std::string, std::string>({
        {pad(property("friction", "-1")), "\"-1\" is not a number of 0 or more"},
        {pad(property("restitution", "-1")), "\"-1\""},
        {pad(property("mass", "0")), "above 0"},
        {pad("", R"(x="nan")"), "left out"},
        {pad(R"(<polygon points="0,0 nan,nan 4,4"/>)"), "left out"},
        {pad(R"(<polygon points=""/>)"), "no size"},
        {objects("<object><ellipse/></object>"), "no size"},
        {pad("", R"(rotation="NaN")"), "left out"},
        {R"(<objectgroup offsetx="nan"/>)", "offsetx"},
        {R"(<objectgroup opacity="half"/>)", "half"},
        {R"(<objectgroup tintcolor="red"/>)", "not a colour"},
        {tileset() + layer("1,0,0,0", property("body_type", "dynamic")), "cannot be dynamic"},
    }));
    INFO(odd);
    MemoryFiles memory{{{"in", mapOf(odd + pad("", R"(name="good")"))}}};
    const SceneDef scene = loadScene("in", memory.options());
    CHECK(scene.bodies.back().name == "good");
    CHECK(scene.bodies.front().friction == BodyDef{}.friction);
    REQUIRE(memory.warnings.size() == 1);
    CHECK_THAT(memory.warnings[0], mentions(cause));
}
