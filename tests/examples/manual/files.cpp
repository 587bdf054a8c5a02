// The samples of docs/files.md.
#include "formats/scratch.hpp"
#include "support/catch.hpp"

#include <carom/collision/world.hpp>
#include <carom/formats/files.hpp>
#include <carom/formats/tiled.hpp>

TEST_CASE("manual: loading a level and a fighter") {
    const std::filesystem::path assets = CAROM_SOURCE_DIR "/assets";
    const carom::test::Scratch saves;

    const carom::TiledMap map = carom::loadTiled(assets / "duel/level.tmx");
    carom::World world(map.scene);
    world.create({.name = "hero",
                  .hitbox = carom::loadHitbox(assets / "duel/fighter.json"),
                  .position = map.object("player").pose.position});
    carom::saveScene(saves / "duel.scene.json", world.describe());

    const carom::SceneDef saved = carom::loadScene(saves / "duel.scene.json");
    CHECK(saved.bodies.size() == map.scene.bodies.size() + 1);
    CHECK(saved.bodies.back().hitbox.frameCount() > 1);
}
