// Levels whose tiles change, and what is drawn of them. It has the samples of tile-maps.md.
#include "collision_plugin/project.hpp"
#include "formats/ldtk_projects.hpp"

#include <carom/collision_plugin/hot_reload.hpp>

using namespace carom;
using namespace carom::test;

namespace {

constexpr std::array<std::uint32_t, 6> tileColors{0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xff00ff, 0x00ffff};

/// Tiles of 16 px in plain colours, which the map numbers from 11: a brick, grass with no shape, ice, spikes, a post in
/// the left half of its cell, and a lamp that shows grass and then ice.
struct TiledProject : Project {
    TiledProject() {
        Image sheet{96, 16};
        for (std::size_t pixel = 0; pixel < std::size_t{96} * 16; ++pixel) {
            const Color color = rgb(tileColors.at(pixel % 96 / 16));
            sheet.rgba.insert(sheet.rgba.end(), {color.r, color.g, color.b, color.a});
        }
        sheet.save((folder / "tiles.png").string());
        folder.write("tiles.tsx", R"(<tileset name="tiles" tilewidth="16" tileheight="16" tilecount="6" columns="6">
          <image source="tiles.png" width="96" height="16"/>
          <tile id="0" type="brick"><properties><property name="solid" value="true"/></properties></tile>
          <tile id="1"><properties><property name="sound" value="rustle"/></properties></tile>
          <tile id="2" type="ice"><properties><property name="solid" value="true"/>
            <property name="friction" value="0.01"/></properties></tile>
          <tile id="3"><properties><property name="role" value="hit"/>
            <property name="hit_interval" value="0.5"/></properties></tile>
          <tile id="4"><objectgroup><object width="8" height="16"/></objectgroup></tile>
          <tile id="5"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="200"/></animation></tile>
        </tileset>)");
    }

    void writeLevel(const std::string& content, const std::string& kind = R"(orientation="orthogonal")") const {
        folder.write("level.tmx", R"(<map width="3" height="2" tilewidth="16" tileheight="16" )" + kind +
                                      R"(><tileset firstgid="11" source="tiles.tsx"/>)" + content + "</map>");
    }

    static std::string layerWith(const std::string& csv, const std::string& attributes = "") {
        return R"(<layer name="ground" width="3" height="2" )" + attributes + R"(><data encoding="csv">)" + csv +
               "</data></layer>";
    }

    Level spawn(const std::string& content, const std::string& kind = R"(orientation="orthogonal")") {
        writeLevel(content, kind);
        return spawnLevel(engine, "level.tmx");
    }

    /// The colours of some points of the screen.
    void checkPicture(const std::vector<std::pair<Vec2, std::uint32_t>>& expected) {
        if (!canDraw(engine))
            return;
        const Image picture = engine.screenshot();
        for (const auto& [point, color] : expected) {
            CAPTURE(point);
            CHECK(picture.pixel(static_cast<int>(point.x), static_cast<int>(point.y)) == rgb(color));
        }
    }
};

} // namespace

TEST_CASE_METHOD(TiledProject, "A character breaks a block from below") {
    const Level level = spawn(layerWith("11,11,13, 0,0,0"));
    auto& hero =
        collision.spawn({.type = BodyType::Kinematic, .hitbox = box({12, 12}), .position = {20, 24}}).get<Collider>();
    const Vec2 velocity{0, -300};

    const TileLayer ground = level.layer("ground");
    const MoveResult move = hero.moveAndSlide(velocity);
    if (move.ceiling && ground.owns(move.ceiling->body) && ground.type(*move.ceiling->cell) == "brick")
        ground.setTile(*move.ceiling->cell, 0);

    CHECK_FALSE(collision.overlap(Vec2{24, 8}));
    CHECK(collision.overlap(Vec2{8, 8}));
    CHECK_FALSE(ground.owns(hero.body()));
    checkPicture({{{8, 8}, 0xff0000}, {{24, 8}, 0}, {{40, 8}, 0x0000ff}});
}

TEST_CASE_METHOD(TiledProject, "A cell takes any tile of the map's tilesets, used or not, and snapshots hold it") {
    const Level level = spawn(layerWith(GENERATE("11,12,0, 0,0,0", "12,12,0, 0,0,0", "13,11,0, 0,0,15")));
    const TileLayer ground = level.layer("ground");
    const TileGid first = ground.tile({0, 0});
    GameSnapshot before;
    collision.save(before);
    for (int again = 0; again < 2; ++again) {
        const TileGid post = level.map.tile("tiles", 4);
        ground.setTile({1, 1}, post | tile_flip::across);
        ground.setTile({0, 0}, 12);
        ground.setTile({1, 0}, 13);
        CHECK(ground.tile({1, 1}) == (15 | tile_flip::across));
        CHECK((collision.overlap(Vec2{28, 24}) && !collision.overlap(Vec2{20, 24}) && !collision.overlap(Vec2{8, 8})));
        const std::vector<ObjectHit> ice = collision.overlapAll(Vec2{24, 8});
        REQUIRE(ice.size() == 1);
        CHECK(collision.world().friction(ice[0].body) == 0.01F);
        CHECK(level.layerOf(ice[0].body) == ground);
        CHECK(ground.objects().size() == 2);
        CHECK(ground.property({0, 0}, "sound") == "rustle");
        CHECK(ground.properties({1, 0}).at("friction") == "0.01");
        CHECK((ground.properties({0, 1}).empty() && ground.type({0, 1}).empty()));
        checkPicture({{{8, 8}, 0x00ff00}, {{24, 8}, 0x0000ff}, {{24, 24}, 0xff00ff}});

        collision.restore(before);
        CHECK(ground.tile({0, 0}) == first);
        CHECK_FALSE(collision.overlap(Vec2{28, 24}));
        checkPicture({{{8, 8}, tileColors.at(first - 11)}, {{24, 24}, 0}});
    }
}

TEST_CASE_METHOD(TiledProject, "A bad layer, cell or tile is named, and changes nothing") {
    Level level = spawn(layerWith("11,13,14, 0,0,0"));
    const TileLayer ground = level.layer("ground");
    CHECK((ground.columns() == 3 && ground.rows() == 2 && ground.contains({2, 1}) && !ground.contains({3, 0})));
    CHECK(level.map.layer("ground").bodies.size() == 3);
    CHECK_THROWS_WITH(level.layer("sky"), mentions("\"ground\""));
    CHECK_THROWS_WITH(level.map.tile("bricks", 0), mentions("\"tiles\""));
    CHECK_THROWS_WITH(ground.setTile({0, -1}, 11), mentions("outside"));
    for (const TileGid unknown : {3U, 17U, tile_flip::down})
        CHECK_THROWS_WITH(ground.setTile({0, 0}, unknown), mentions("no tile"));
    CHECK_THROWS_WITH(loadMapTile(level.map, 1, 11), mentions("no tile layer"));
    CHECK(loadMapTile(level.map, 0, 12).sprite.value().source == Rect{{16, 0}, {32, 16}});
    CHECK((ground.tile({0, 0}) == 11 && collision.overlap(Vec2{8, 8})));
    CHECK_FALSE(level.layerOf({}));
    level.root.destroy();
    engine.step();
    CHECK_THROWS_WITH(ground.tile({0, 0}), mentions("gone"));
}

TEST_CASE_METHOD(TiledProject, "In every orientation, points, queries and pictures agree on the cell") {
    const std::string kind =
        GENERATE(R"(orientation="orthogonal" renderorder="left-up")", R"(orientation="isometric")",
                 R"(orientation="staggered" staggeraxis="y" staggerindex="odd")",
                 R"(orientation="hexagonal" hexsidelength="8" staggeraxis="x" staggerindex="even")");
    CAPTURE(kind);
    const Level level = spawn(R"(<layer name="ground" offsetx="90.5" offsety="120"><data encoding="csv">
        <chunk x="-2" y="-3" width="3" height="2">11,11,11, 11,11,13</chunk></data></layer>)",
                              kind + R"( infinite="1")");
    level.root.teleport(Vec2{30, 10});
    const TileLayer ground = level.layer("ground");
    int filled = 0;
    for (int i = 0; i < 60 * 60; ++i) {
        const int line = i / 60;
        const Vec2 point{60.13F + 2 * static_cast<float>(i % 60), 50.31F + 2 * static_cast<float>(line)};
        const std::optional<Cell> cell = ground.cellAt(point);
        const std::optional<ObjectHit> hit = collision.overlap(point);
        filled += hit ? 1 : 0;
        if (hit ? hit->cell != cell : cell && ground.tile(*cell) != 0)
            FAIL("They differ at " << point);
    }
    CHECK(filled > 150);
    const Cell ice = ground.fromEditor({0, -2});
    CHECK(ground.toEditor(ice) == Cell{0, -2});
    CHECK(collision.overlap(ground.cellCenter(ice)).value().part.is("ice"));
    checkPicture({{ground.cellCenter(ice) + Vec2{3, 3}, 0x0000ff}});
    ground.setTile(ice, 12);
    CHECK_FALSE(collision.overlap(ground.cellCenter(ice)));
    checkPicture({{ground.cellCenter(ice) + Vec2{3, 3}, 0x00ff00}});
}

TEST_CASE_METHOD(TiledProject, "Spikes strike at their interval, and handlers are told the cell") {
    const Level level = spawn(layerWith("0,14,0, 0,11,0"));
    const Object hero = collision.spawn(
        {.type = BodyType::Kinematic, .hitbox = box({8, 8}).as(Role::Solid | Role::Hurt), .position = {24, 12}});
    std::vector<std::optional<Cell>> cells;
    hero.get<Collider>().onBegin([&](const CollisionEvent& touch) {
        cells.insert(cells.end(), {touch.cell, touch.otherCell});
    });
    engine.step(1);
    hero.get<Collider>().onHurt([&](const HitEvent& hit) {
        cells.insert(cells.end(), {hit.partCell, hit.weaponCell});
    });
    level.layer("ground").setTile({2, 0}, 14 | tile_flip::down);
    engine.step(70);
    CHECK(cells == std::vector<std::optional<Cell>>{{}, Cell{1, 1}, {}, Cell{1, 0}, {}, Cell{1, 0}});
}

TEST_CASE_METHOD(TiledProject, "A tile object with no body has an object, and animated tiles play in the game's time") {
    const Level level = spawn(layerWith("16,11,0, 0,0,0") + R"(<objectgroup>
        <object id="4" name="lamp" gid="16" x="100" y="116" width="32" height="16"/></objectgroup>)");
    const Object lamp = level.object("lamp");
    CHECK((lamp == level.objectOf(level.map.object("lamp")) && lamp.find<Collider>() == nullptr));
    checkPicture({{{8, 8}, 0x00ff00}, {{128, 108}, 0x00ff00}});
    lamp.teleport(lamp.position() + Vec2{0, 50});
    engine.step(9);
    checkPicture({{{8, 8}, 0x0000ff}, {{128, 108}, 0}, {{128, 158}, 0x0000ff}});
    lamp.destroy();
    engine.step(12);
    checkPicture({{{8, 8}, 0x00ff00}, {{128, 158}, 0}});
}

TEST_CASE_METHOD(TiledProject, "Layers scroll by their parallax, an image repeats, and a hidden layer can be shown") {
    const Level level =
        spawn(R"(<imagelayer offsety="300" repeatx="1"><image source="tiles.png"/></imagelayer>
        <group parallaxx="0.5">)" +
                  layerWith("0,0,0, 0,0,11", R"(parallaxx="0.5" parallaxy="0" visible="0")") + "</group>",
              R"(orientation="orthogonal" parallaxoriginx="200" parallaxoriginy="200")");
    checkPicture({{{40, 24}, 0}, {{96 * 3 + 20, 308}, 0x00ff00}, {{20, 324}, 0}});
    level.layer("ground").object().setVisible(true);
    checkPicture({{{40, 24}, 0xff0000}});
    engine.camera().center += {-80, 60};
    engine.step(2);
    checkPicture({{{40, 24}, 0}, {{60, 24}, 0xff0000}, {{4, 248}, 0x00ff00}});
}

TEST_CASE_METHOD(TiledProject, "A reloaded map keeps the game's tiles, except where the file has changed too") {
    auto& reload = engine.add<HotReload>();
    const std::string lamp = R"(<objectgroup><object id="4" name="lamp" gid="12" y="99" x=")";
    const Level level = spawn(layerWith("11,11,12, 0,0,0") + lamp + R"(10"/></objectgroup>)");
    const TileLayer ground = level.layer("ground");
    const Object before = level.object("lamp");
    ground.setTile({0, 0}, 0);
    ground.setTile({2, 0}, 11);
    ground.setTile({1, 1}, 13);
    const std::string next = GENERATE("11,11,0, 0,0,0", "11,11,0, 15,0,0");
    writeLevel(layerWith(next) + lamp + R"(200"/></objectgroup>)");
    reload.poll();
    REQUIRE(reload.errors().empty());
    CHECK((ground.tile({0, 0}) == 0 && ground.tile({2, 0}) == 0 && ground.tile({1, 1}) == 13));
    CHECK_FALSE((collision.overlap(Vec2{8, 8}) || collision.overlap(Vec2{40, 8})));
    CHECK(collision.overlapAll(Vec2{24, 24}).size() == 1);
    CHECK(before.position() == Vec2{200, 99});
    checkPicture({{{8, 8}, 0}, {{24, 8}, 0xff0000}, {{24, 24}, 0x0000ff}, {{208, 90}, 0x00ff00}});
}

TEST_CASE_METHOD(TiledProject, "The cells of an LDtk level change by their values") {
    const bool isEmpty = GENERATE(false, true);
    const std::string cells =
        isEmpty ? ldtk::intGrid("0,0,0, 0,0,0") : ldtk::intGrid("0,1,0, 0,0,0", R"({"px": [8, 0], "src": [0, 0]})");
    folder.write("world.ldtk", ldtk::project(ldtk::level("Cave", cells)));
    const TileLayer ground = spawnLevel(engine, "world.ldtk").layer("Ground");
    ground.setTile({1, 0}, 0);
    ground.setTile({2, 1}, 1);
    ground.setTile({0, 1}, 5);
    CHECK_THROWS_WITH(ground.setTile({0, 0}, 3), mentions("no tile 3"));
    CHECK(ground.type({0, 1}) == "lava_hit");
    CHECK_FALSE(collision.overlap(Vec2{13, 6}));
    CHECK(collision.overlap(ground.cellCenter({2, 1})).value().part.is("dirt"));
    CHECK(collision.overlap(Vec2{5, 14}, {.roles = Role::Hit}));
    checkPicture({{{13, 6}, 0}, {{21, 14}, isEmpty ? 0U : 0xff0000U}});
}
