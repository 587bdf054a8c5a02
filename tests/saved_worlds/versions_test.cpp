// Every release opens the files in stored/ with all that a game can observe. Never change or replace one of them.
#include "collision/checks.hpp"
#include "fuzz/saved_world.hpp"
#include "saved_worlds/showcase.hpp"

#include <carom/collision/desync.hpp>

#include <fstream>

using namespace carom;
using namespace carom::test;

namespace {

Bytes stored(const std::string& name) {
    std::ifstream file{CAROM_SOURCE_DIR "/tests/saved_worlds/stored/" + name, std::ios::binary};
    const std::string content{std::istreambuf_iterator<char>{file}, {}};
    const auto bytes = std::as_bytes(std::span{content});
    return {bytes.begin(), bytes.end()};
}

/// The same world as a release with other caches sees it. An empty world's caches are the number of their layout and
/// then two empty lists, so it shows which bytes to look for.
Bytes withForeignCaches(Bytes bytes) {
    const Bytes empty = World{}.toBytes();
    const auto layout = std::ranges::search(bytes, std::span{empty}.subspan(empty.size() - 8 - 2 - 8, 7));
    REQUIRE_FALSE(layout.empty());
    layout.front() ^= std::byte{1};
    return fuzz::resealed(bytes);
}

/// The solver placed the crates and the walker, so they need only be near. All else is what the calls gave.
void checkAsBuilt(const World& world, const Showcase& built) {
    REQUIRE(world.bodies() == built.world.bodies());
    REQUIRE(world.joints() == built.world.joints());
    SceneDef scene = world.describe();
    const SceneDef expected = built.world.describe();
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
        CAPTURE(i);
        BodyDef& body = scene.bodies[i];
        CHECK(body.position == Near{expected.bodies[i].position, 0.5F});
        CHECK(body.velocity == Near{expected.bodies[i].velocity, 0.5F});
        CHECK(std::abs((body.angle - expected.bodies[i].angle).asDegrees()) < 0.5F);
        body.position = expected.bodies[i].position;
        body.velocity = expected.bodies[i].velocity;
        body.angle = expected.bodies[i].angle;
        CHECK(body == expected.bodies[i]);
    }
    CHECK(scene == expected);
    CHECK(world.settings().hitWindow == 3);
    CHECK(world.settings().substeps == 6);
    CHECK(world.hitRules(built.ball).owner == built.knight);
    CHECK(world.isAsleep(built.topCrate));
    CHECK(world.isDropping(built.bob));
    CHECK(world.isPlaying(built.knight));
    CHECK(world.frame(built.knight) == 1);
    CHECK(world.touches(built.crate).size() == 3); // The level, the other crate and the zone.
}

/// The calls that awaited a step take effect, and nothing that had happened happens again.
void checkNextSteps(World& world, const Showcase& built) {
    world.step();
    CHECK(world.velocity(built.lift) == Near{{300, 0}});
    CHECK(world.position(built.wheel) == Near{{720, -80}, 1});
    CHECK_THAT(world.velocity(built.ball).x, WithinAbs(-20 + 6000 / (3.14159 * 36) / 60, 0.2));
    CHECK(world.bodyEvents().empty());
    CHECK(world.hits().empty());
    CHECK(world.create({}) == BodyId{built.gone.index, built.gone.generation + 1});

    world.wake(built.crate);
    CHECK_FALSE(world.isAsleep(built.topCrate));
    const Diary diary = run(world, 20);
    CHECK(diary.hits.empty());
    CHECK(diary.ends.empty());
    CHECK(world.position(built.topCrate) == Near{{50, 70}, 0.5F});
    world.rearm(built.knight);
    CHECK(run(world, 1).hits.size() == 1);
}

} // namespace

TEST_CASE("A world and a mover that were stored in version 1 open whole") {
    const Showcase built;
    World world;
    world.loadBytes(stored("version-1.world"));
    checkAsBuilt(world, built);

    Mover mover;
    mover.loadBytes(world, stored("version-1.mover"));
    CHECK(mover.settings() == built.mover.settings());
    CHECK(mover.last().floor.value().part.path() == "ground/rock");
    CHECK(mover.move(world, built.walker, {30, 100}).floor.value().material == 4);
    checkNextSteps(world, built);
}

TEST_CASE("A world whose caches are of another release loses only those") {
    const Showcase built;
    const Bytes bytes = withForeignCaches(built.world.toBytes());
    World world;
    world.loadBytes(bytes);
    CHECK(world.hash() == built.world.hash());
    CHECK_FALSE(findDesync(bytes, built.world.toBytes()));
    CHECK(findDesync(world.toBytes(), built.world.toBytes()));
    checkAsBuilt(world, built);
    checkNextSteps(world, built);
}

TEST_CASE("Write the files for a new version of the format into the working folder", "[.store]") {
    const Showcase built;
    for (const auto& [name, bytes] :
         {std::pair{"new.world", built.world.toBytes()}, {"new.mover", built.mover.toBytes()}}) {
        std::ofstream file{name, std::ios::binary};
        CHECK(
            file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).good());
    }
}
