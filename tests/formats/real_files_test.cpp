// Files that artists made, from the folder that CAROM_TEST_DATA names.
#include "formats/probes.hpp"

#include <carom/formats/ldtk.hpp>
#include <carom/formats/physics_editor.hpp>

#include <cstdlib>

using namespace carom;
using namespace carom::test;
namespace fs = std::filesystem;

namespace {

fs::path dataFolder() {
    const char* const named = std::getenv("CAROM_TEST_DATA");
    if (named == nullptr)
        throw std::runtime_error("CAROM_TEST_DATA is not set"); // CTest takes this for a skip.
    return fs::exists(fs::path(named) / "data") ? fs::path(named) / "data" : fs::path(named);
}

const LoadOptions quiet{.warn = [](const std::string&) {}};

} // namespace

TEST_CASE("every real map, level, sprite and PhysicsEditor body loads, and survives saving", "[.real]") {
    int files = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(dataFolder())) {
        INFO(file);
        if (file.extension() == ".tmx" || file.extension() == ".tmj") {
            const SceneDef scene = loadScene(file, quiet);
            CHECK(sceneFrom(toJson(scene)) == scene);
            ++files;
        } else if (file.extension() == ".ldtk") {
            for (const LdtkLevel& level : ldtkLevels(file)) {
                const SceneDef scene = loadLdtk(file, {level.iid}, quiet).scene;
                CHECK(sceneFrom(toJson(scene)) == scene);
            }
            ++files;
        } else if (file.extension() == ".aseprite") {
            const Hitbox hitbox = loadAseprite(file, quiet).hitbox;
            CHECK(hitboxFrom(toJson(hitbox)) == hitbox);
            ++files;
        } else if (file.parent_path().parent_path().filename() == "physicseditor" && file.extension() != ".png") {
            for (const std::string& body : physicsEditorBodies(file)) {
                const Hitbox hitbox = loadPhysicsEditor(file, {body}, quiet);
                CHECK(hitboxFrom(toJson(hitbox)) == hitbox);
            }
            ++files;
        }
    }
    CHECK(files > 0);
}

TEST_CASE("the XML and JSON forms of a real map agree", "[.real]") {
    const fs::path map = dataFolder() / "tiled/excalibur-pairs" / GENERATE("orthogonal-complex", "orthogonal-infinite");
    const std::vector<Piece> fromXml = piecesOf(loadScene(fs::path(map) += ".tmx"));
    const std::vector<Piece> fromJson = piecesOf(loadScene(fs::path(map) += ".tmj"));
    REQUIRE_FALSE(fromXml.empty());
    REQUIRE(fromXml.size() == fromJson.size());
    for (std::size_t i = 0; i < fromXml.size(); ++i)
        checkRect(bounds(fromXml[i].shape), bounds(fromJson[i].shape)); // Tiled's XML has six digits.
}

TEST_CASE("the hash and array forms of a real Aseprite export agree", "[.real]") {
    CHECK(loadHitbox(dataFolder() / "aseprite/test-data-hash/complex.aseprite.json", quiet) ==
          loadHitbox(dataFolder() / "aseprite/test-data-array/complex.aseprite.json", quiet));
}

TEST_CASE("a real LDtk project has the cells and entities that its editor shows", "[.real]") {
    const fs::path file = dataFolder() / "ldtk/samples/Typical_2D_platformer_example.ldtk";
    const TiledMap top = loadLdtk(file, {.level = "Top", .inWorld = true}, quiet);
    CHECK(top.bounds.min == Vec2{352, -352});
    std::map<std::string, int> cells;
    for (const Piece& piece : piecesOf(top.scene))
        ++cells[piece.path];
    CHECK(cells == std::map<std::string, int>{{"dirt", 579}, {"ladder", 7}, {"stone", 133}});
    checkRect(loadLdtk(file, {ldtkLevels(file).at(0).name}, quiet).object("Player").bounds, {{172, 184}, {196, 208}});
}
