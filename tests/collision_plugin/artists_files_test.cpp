// Pictures and colliders in one call, and hot reload. It has the samples of the pages on these.
#include "collision_plugin/project.hpp"
#include "formats/aseprite_files.hpp"
#include "formats/ldtk_projects.hpp"

#include <carom/collision_plugin/hot_reload.hpp>

using namespace carom;
using namespace carom::test;

namespace {

/// A red square from (0, 0) to (8, 8). In the last frame, which is the tag "jab", a hit part reaches on from it.
std::string fighterWithReach(int reach, std::size_t frameCount = 2) {
    std::vector<std::vector<std::string>> frames(frameCount, {ase::cel(0, 0, 0, 8, 8, ase::red)});
    const int last = static_cast<int>(frameCount) - 1;
    frames.front().insert(frames.front().begin(),
                          {ase::layer("body"), ase::layer("hitbox"), ase::tag("jab", last, last)});
    frames.back().push_back(ase::cel(1, 8, 2, reach, 2, ase::blue));
    return ase::file(frames);
}

std::string discFile(int radius) {
    return R"({"format": "carom-hitbox", "version": 1, "hitbox": {"shape": "circle", "radius": )" +
           std::to_string(radius) + "}}";
}

struct WatchedProject : Project {
    HotReload& reload = engine.add<HotReload>();

    /// Replaces some text in a file, and lets the game see it.
    void edit(const std::string& file, const std::string& before, const std::string& after) {
        std::string text = readFile(folder / file);
        folder.write(file, text.replace(text.find(before), before.size(), after));
        reload.poll();
    }

    [[nodiscard]] Vec2 sizeOf(Object object) const {
        return collision.world().bounds(object.get<Collider>().body()).size();
    }
};

} // namespace

TEST_CASE_METHOD(Project, "An Aseprite file gives a sprite and a collider that play the same tag") {
    folder.write("hero.aseprite", fighterWithReach(6));
    const carom::Object hero = collision.spawnSprite("hero.aseprite", {100, 200});
    hero.get<carom::Sprite>().play("jab");
    CHECK(collision.overlap(Vec2{103, 195}, {.roles = Role::Hit}).value().object == hero);
    if (canDraw(engine)) {
        const Image picture = engine.screenshot();
        CHECK(picture.pixel(95, 195) == rgb(0xff0000));
        CHECK(picture.pixel(103, 195) == rgb(0));
    }
}

TEST_CASE_METHOD(Project, "A turned sprite of an atlas is drawn where it collides, about its pivot") {
    folder.write("ships.json", R"({"frames": {"scout.png": {"frame": {"x": 2, "y": 2, "w": 6, "h": 4}, "rotated": true,
        "spriteSourceSize": {"x": 10, "y": 20, "w": 6, "h": 4}, "sourceSize": {"w": 32, "h": 32},
        "pivot": {"x": 0, "y": 0}}}, "meta": {"image": "sheet.png"}})");
    const carom::Object scout = collision.spawnSprite("ships.json#scout", {100, 200});
    CHECK(collision.world().bounds(scout.get<Collider>().body()) == Rect{{110, 220}, {114, 224}});
    if (canDraw(engine))
        CHECK(engine.screenshot().pixel(112, 222) == rgb(0xff0000));
}

TEST_CASE_METHOD(Project, "An LDtk level is drawn and collides, with the game's roles") {
    const std::string layers = ldtk::entities(ldtk::entity("Player")) + "," +
                               ldtk::intGrid("0,1,0, 0,0,0", R"({"px": [8, 0], "src": [0, 0]})");
    folder.write("world.ldtk", ldtk::project(ldtk::level("Sky", "") + "," + ldtk::level("Cave", layers)));
    const carom::Level cave =
        carom::spawnLevelWith(engine, "world.ldtk#Cave", {.ldtk = {.roles = {{"dirt", carom::Role::Sensor}}}});
    const carom::Vec2 start = cave.map.object("Player").pose.position;
    CHECK(start == Vec2{40, 60});
    CHECK(collision.overlap(Vec2{13, 6}, {.roles = Role::Sensor}).value().object == cave.object("Ground"));
    if (canDraw(engine))
        CHECK(engine.screenshot().pixel(13, 6) == rgb(0xff0000));
}

TEST_CASE_METHOD(Project, "A hexagonal map has its project's defaults, its tint and its transparent colour") {
    Image{2, 1, {255, 0, 255, 255, 255, 255, 255, 255}}.save((folder / "tile.png").string());
    folder.write("game.tiled-project",
                 R"({"propertyTypes": [{"name": "Rock", "members": [{"name": "solid", "value": true}]}]})");
    folder.write("hex.tmx", R"(<map orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="8"
        width="1" height="2" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="2" tileheight="1" tilecount="1" columns="1" tilerendersize="grid">
         <image source="tile.png" trans="ff00ff" width="2" height="1"/></tileset>
        <layer class="Rock" tintcolor="#00ff80" width="1" height="2"><data encoding="csv">0,1</data></layer></map>)");
    spawnLevelWith(engine, "hex.tmx", {.tiledProject = "game.tiled-project"});
    // The second row's cell reaches from (8, 12) to (24, 28), and has its corners cut.
    CHECK(collision.overlap(Vec2{16, 13}));
    CHECK_FALSE(collision.overlap(Vec2{9, 13}));
    if (canDraw(engine)) {
        const Image picture = engine.screenshot();
        CHECK(picture.pixel(12, 20) == rgb(0));
        CHECK(picture.pixel(20, 20) == rgb(0x00ff80));
    }
}

TEST_CASE_METHOD(Project, "A saved hitbox is in the game within a second, and its body keeps its motion and handlers") {
    auto& hotReload = engine.add<carom::HotReload>();
    folder.write("ball.json", discFile(5));
    const Object ball = collision.spawn({.hitbox = collision.load("ball.json"), .velocity = {60, 0}});
    collision.spawn({.type = BodyType::Static, .hitbox = box({400, 2}).as(Role::Sensor), .position = {0, 9}});
    int begins = 0;
    ball.get<Collider>().onBegin([&](const CollisionEvent&) { ++begins; });
    engine.step(30);
    CHECK(begins == 0);
    folder.write("ball.json", discFile(9)); // As long as before, and perhaps with the same time.
    engine.step(60);
    CHECK(begins == 1);
    CHECK(ball.position() == Near{{90, 0}, 0.01F});
    CHECK(ball.get<Collider>().velocity() == Vec2{60, 0});
    CHECK(hotReload.errors().empty());
}

TEST_CASE_METHOD(WatchedProject, "A reloaded hitbox keeps what the game set on it, also inside the game's own group") {
    folder.write("ball.json", discFile(5));
    const Hitbox loaded = collision.load("ball.json");
    const Object object = collision.spawn(
        {.hitbox = group({loaded.named("eye").as(Role::Hurt), loaded.named("lid").at({50, 0}), circle(1)})});
    object.get<Collider>().setPartEnabled("lid", false);
    edit("ball.json", "5}", "7}");
    CHECK(collision.overlap(Vec2{6, 0}, {.roles = Role::Hurt}).value().part.path() == "eye");
    CHECK_FALSE(collision.overlap(Vec2{50, 0}));
    const Object later = collision.spawn({.hitbox = loaded});
    const BodyId bare = collision.world().create({.hitbox = loaded});
    reload.poll();
    CHECK(sizeOf(later) == Vec2{14, 14});
    CHECK(collision.world().bounds(bare).size() == Vec2{14, 14});
}

TEST_CASE_METHOD(WatchedProject,
                 "A half-written or missing file keeps the old asset, and shows why until it is mended") {
    folder.write("hero.aseprite", fighterWithReach(4));
    const Object hero = collision.spawnSprite("hero.aseprite", {100, 200});
    hero.get<Sprite>().play("jab");
    int reloads = 0;
    reload.onReload([&](const std::string&) { ++reloads; });
    folder.write("hero.aseprite", fighterWithReach(6).substr(0, 200));
    reload.poll();
    CHECK_THAT(reload.errors().at(0), mentions("hero.aseprite") && mentions("cut short"));
    CHECK(sizeOf(hero).x == 4);
    if (canDraw(engine))
        CHECK(engine.screenshot().pixel(2, 2) != rgb(0));
    std::filesystem::remove(folder / "hero.aseprite");
    reload.poll();
    CHECK_THAT(reload.errors().at(0), mentions("missing"));
    CHECK(collision.fit("hero.aseprite").frameCount() == 2);
    CHECK(reloads == 0);

    folder.write("hero.aseprite", fighterWithReach(6, 3));
    reload.poll();
    CHECK(reload.errors().empty());
    CHECK(reloads == 1);
    engine.step();
    CHECK(hero.get<Sprite>().frame() == 2);
    CHECK(sizeOf(hero).x == 6);
}

TEST_CASE_METHOD(WatchedProject, "A saved picture changes its sprites and the hitboxes that were fitted to it") {
    const Object ship = collision.spawnSprite("sheet.png", {100, 200});
    if (canDraw(engine))
        CHECK(engine.screenshot().pixel(92, 200) == rgb(0xff0000));
    Image{24, 10, std::vector<std::uint8_t>(std::size_t{4} * 24 * 10, 255)}.save((folder / "sheet.png").string());
    reload.poll();
    CHECK(ship.get<Sprite>().size() == Vec2{24, 10});
    CHECK(sizeOf(ship) == Vec2{24, 10});
    if (canDraw(engine))
        CHECK(engine.screenshot().pixel(92, 200) == rgb(0xffffff));
}

TEST_CASE_METHOD(WatchedProject, "A saved map changes only what the artist changed") {
    writeMap("sheet.png");
    const Level level = spawnLevel(engine, "map.tmx");
    const Object lift = level.object("lift");
    auto& hotReload = reload;
    Vec2 liftStart;
    hotReload.onReload([&](const std::string& asset) {
        if (asset == "map.tmx")
            liftStart = level.latestMap().object("lift").pose.position;
    });
    edit("map.tmx", R"(x="40")", R"(x="60")");
    CHECK(lift.position() == Vec2{60, 48});
    CHECK(liftStart == Vec2{60, 48});
    lift.move({100, 0});
    edit("map.tmx", "0,1", "1,0");
    edit("map.tmx", "</objectgroup></map>",
         R"(<object id="7" name="door" x="80" width="9" height="9"/></objectgroup></map>)");
    CHECK(lift.position() == Vec2{160, 48});
    CHECK(collision.overlap(Vec2{4, 4}));
    CHECK_FALSE(collision.overlap(Vec2{12, 4}));
    const Object door = level.object("door");
    if (canDraw(engine)) {
        const Image picture = engine.screenshot();
        CHECK((picture.pixel(4, 4) == rgb(0xff0000) && picture.pixel(164, 44) == rgb(0xff0000)));
        CHECK(picture.pixel(12, 4) == rgb(0));
    }
    edit("map.tmx", "1,0", "1,x");
    CHECK_THAT(reload.errors().at(0), mentions("map.tmx, line"));
    CHECK(door.alive());
    writeMap("sheet.png");
    reload.poll();
    CHECK(reload.errors().empty());
    CHECK_FALSE(door.alive());
    CHECK(collision.world().bodyCount() == 2);
}

TEST_CASE_METHOD(WatchedProject, "A scene follows the hitbox files that it names, and its falling bodies fall on") {
    folder.write("ball.json", discFile(5));
    folder.write("drop.json", R"({"format": "carom-scene", "version": 1, "gravity": [0, 900],
        "bodies": [{"name": "ball", "position": [50, 20], "friction": 0.1, "hitbox": "ball.json"}]})");
    const Object ball = spawnLevel(engine, "drop.json").object("ball");
    engine.step(20);
    const Vec2 position = ball.position();
    edit("ball.json", "5}", "8}");
    edit("drop.json", R"([50, 20], "friction": 0.1)", R"([70, 20], "friction": 0.7)");
    edit("drop.json", "900", "100");
    CHECK(sizeOf(ball) == Near{{16, 16}, 0.01F});
    CHECK(ball.position() == position);
    CHECK(ball.get<Collider>().velocity() == Near{{0, 300}, 0.01F});
    CHECK(collision.world().friction(ball.get<Collider>().body()) == 0.7F);
    CHECK(collision.world().describe().gravity == Vec2{0, 100});
}

TEST_CASE_METHOD(WatchedProject, "A saved joint keeps its handle for new options, and is made again for a new anchor") {
    folder.write("ball.json", discFile(5));
    folder.write("mill.json", R"({"format": "carom-scene", "version": 1,
        "bodies": [{"name": "sail", "position": [50, 0], "hitbox": "ball.json"}], "joints": [
        {"type": "hinge", "name": "hub", "b": "sail", "anchor": [0, 0], "motor": {"speed": 90, "max": 1e12}}]})");
    const Level level = spawnLevel(engine, "mill.json");
    const Joint hub = level.joint("hub");
    engine.step(60);
    edit("mill.json", R"("speed": 90)", R"("speed": 0)");
    engine.step(30);
    CHECK(level.joint("hub") == hub);
    CHECK(level.object("sail").position() == Near{{0, 50}, 2});

    // In the file the new anchor is 30 px from the sail. It is 54 px from where the sail has got to.
    edit("mill.json", "[0, 0]", "[20, 0]");
    CHECK_FALSE(hub.alive());
    engine.step(120);
    CHECK_THAT(length(level.object("sail").position() - Vec2{20, 0}), WithinAbs(30, 0.1));
    edit("mill.json", R"("joints": [)", R"("joints": [], "unused": [)");
    CHECK(collision.world().jointCount() == 0);
}
