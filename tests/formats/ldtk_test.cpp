// LDtk projects.
#include "formats/ldtk_projects.hpp"
#include "formats/probes.hpp"

#include <carom/formats/ldtk.hpp>

using namespace carom;
using namespace carom::test;

namespace {

TiledMap levelFrom(const std::string& layers, const LdtkChoice& choice = {}) {
    return loadLdtk("in", choice, MemoryFiles{{{"in", ldtk::project(ldtk::level("Cave", layers))}}}.options());
}

} // namespace

TEST_CASE("an IntGrid layer is a tile grid whose tiles are its values, with roles from their names") {
    const TiledMap map = levelFrom(ldtk::intGrid("0,0,5, 1,2,0"));
    CHECK(std::get<TileGrid>(map.scene.bodies.at(0).hitbox.node().content).cells ==
          std::vector<TileId>{0, 0, 5, 1, 2, 0});
    const std::vector<Piece> pieces = piecesOf(map.scene);
    REQUIRE(pieces.size() == 3);
    checkBounds({pieces[0]}, {{17, 2}, {25, 10}});
    CHECK((pieces[0].path == "lava_hit" && pieces[0].role == Role::Hit));
    CHECK((pieces[1].path == "dirt" && pieces[1].role == Role::Solid));
    CHECK((pieces[2].path == "2" && pieces[2].role == Role::Solid));
    CHECK(sceneFrom(ldtk::project(ldtk::level("Cave", ldtk::intGrid("0,0,5, 1,2,0")))) == map.scene);
    CHECK(sceneFrom(toJson(map.scene)) == map.scene);
}

TEST_CASE("the game's roles win over those of names, and an unknown name gives a warning") {
    MemoryFiles memory{{{"in", ldtk::project(ldtk::level("Cave", ldtk::intGrid("0,0,5, 1,2,0")))}}};
    const LdtkChoice choice{.roles = {{"lava_hit", Role::Solid}, {"Ground/2", Role::Sensor}, {"ladle", Role::None}}};
    const std::vector<Piece> pieces = piecesOf(loadLdtk("in", choice, memory.options()).scene);
    CHECK(pieces.at(0).role == Role::Solid);
    CHECK(pieces.at(2).role == Role::Sensor);
    REQUIRE(memory.warnings.size() == 1);
    CHECK_THAT(memory.warnings[0], mentions("\"ladle\""));
}

TEST_CASE("layers are listed from the back, and their tiles keep their order and flips") {
    const std::string tiles = R"({"px": [8, 0], "src": [16, 0], "f": 0}, {"px": [8, 0], "src": [0, 8], "f": 1})";
    const TiledMap map = levelFrom(ldtk::entities("") + "," + ldtk::intGrid("0,1,0, 0,0,0", tiles));
    CHECK(map.layers.at(1).name == "Things");
    CHECK(map.images == std::vector<std::filesystem::path>{"sheet.png"});
    const std::vector<TiledSprite>& sprites = map.layers.at(0).sprites;
    checkRect(sprites.at(0).source, {{16, 0}, {24, 8}});
    CHECK(sprites.at(0).transform.apply(Vec2{}) == Vec2{9, 2});
    CHECK(sprites.at(1).transform.apply(Vec2{}) == Vec2{17, 2});
}

TEST_CASE("an entity is an object with its fields, and has a body only if something gives it a role") {
    const std::string fields = R"({"__identifier": "lives", "__value": 3}, {"__identifier": "key", "__value": null},
        {"__identifier": "patrol", "__value": [{"cx": 1, "cy": 2}]})";
    const std::string layer =
        ldtk::entities(ldtk::entity("Player", fields) + "," + ldtk::entity("DoorTrigger") + "," +
                       ldtk::entity("Crate", R"({"__identifier": "body_type", "__value": "Dynamic"})"));
    const TiledMap map = levelFrom(layer);
    const TiledObject& player = map.object("Player");
    checkRect(player.bounds, {{35, 40}, {45, 60}});
    CHECK(player.properties.at("lives") == "3");
    CHECK_FALSE(player.properties.contains("key"));
    CHECK(player.points == std::vector<Vec2>{{12, 20}});
    CHECK_FALSE(player.body);
    const std::vector<Piece> door = piecesOf(map.scene.bodies.at(map.object("DoorTrigger").body.value()));
    checkBounds(door, {{35, 40}, {45, 60}});
    CHECK(door.at(0).role == Role::Sensor);
    CHECK(map.scene.bodies.at(map.object("Crate").body.value()).type == BodyType::Dynamic);
    CHECK(levelFrom(layer, {.roles = {{"Player", Role::Hurt}}}).object("Player").body);
}

TEST_CASE("a level is chosen by its name and world, may have a file of its own, and may lie in its world") {
    const std::string filled = ldtk::intGrid("1,0,0, 0,0,0");
    const std::string worlds = R"({"identifier": "Up", "worldLayout": "LinearVertical", "levels": [)" +
                               ldtk::level("A", filled) + "," + ldtk::level("B", "") +
                               R"(]}, {"identifier": "Down", "worldLayout": "Free", "levels": [)" +
                               ldtk::level("A", filled) + "]}";
    MemoryFiles memory{
        {{"art/w.ldtk", ldtk::project("", worlds)},
         {"art/levels/B.ldtkl", ldtk::level("B", ldtk::intGrid("1,0,0, 0,0,0", R"({"px": [0, 0], "src": [0, 0]})"))}}};
    const auto load = [&](const LdtkChoice& choice) { return loadLdtk("art/w.ldtk", choice, memory.options()); };
    checkRect(ldtkLevels("art/w.ldtk", memory.options()).at(1).bounds, {{0, 16}, {24, 32}});
    checkBounds(piecesOf(load({.level = "B", .inWorld = true}).scene), {{1, 18}, {9, 26}});
    checkBounds(piecesOf(load({.level = "Down/A", .inWorld = true}).scene), {{101, 202}, {109, 210}});
    checkBounds(piecesOf(load({.level = "Down/A"}).scene), {{1, 2}, {9, 10}});
    CHECK(load({"B"}).images.at(0) == "art/sheet.png");
    CHECK_THROWS_WITH(load({"A"}), mentions(R"("Up/A", "Down/A")"));
    CHECK_THROWS_WITH(load({}), mentions("several levels"));
    CHECK_THROWS_WITH(load({"C"}), mentions("no level \"C\""));
    CHECK_THROWS_WITH(loadScene("art/levels/B.ldtkl", memory.options()), mentions("give the project"));
    memory.files.erase("art/levels/B.ldtkl");
    CHECK_THROWS_WITH(load({"B"}), mentions("w.ldtk") && mentions("B.ldtkl"));
}

TEST_CASE("a level with no filled cell loads, and a bad or huge grid is refused with its place") {
    CHECK(levelFrom(ldtk::intGrid("0,0,0, 0,0,0")).scene.bodies.empty());
    CHECK_THROWS_WITH(levelFrom(ldtk::intGrid("1,1")), mentions("intGridCsv") && mentions("has 2 cells"));
    CHECK_THROWS_WITH(levelFrom(ldtk::intGrid("0,0,0, 0,-1,0")), mentions("intGridCsv[4]"));
    CHECK_THROWS_WITH(levelFrom(R"({"__identifier": "G", "__type": "IntGrid", "__gridSize": 8, "__cWid": 2000000000,
        "__cHei": 2000000000, "intGrid": [{"coordId": 0, "v": 0}]})"),
                      mentions("limit"));
}
