// Hexagonal, staggered and oblique maps, and the colours of any map.
#include "formats/tiled_maps.hpp"

using namespace carom;
using namespace carom::test;
using namespace carom::test::tmx;

namespace {

std::string shifted(const std::string& orientation, const std::string& axis, const std::string& index) {
    return R"(tilewidth="16" tileheight="32" hexsidelength="8" orientation=")" + orientation + R"(" staggeraxis=")" +
           axis + R"(" staggerindex=")" + index + "\"";
}

} // namespace

TEST_CASE("every other row or column of a staggered or hexagonal map is shifted by half a cell") {
    // The top left corners of the cells (0, 0), (1, 0), (0, 1) and (1, 1), and the area of one.
    const auto [kind, corners, area] = GENERATE(table<std::string, std::vector<Vec2>, double>({
        {shifted("staggered", "y", "odd"), {{0, 0}, {16, 0}, {8, 16}, {24, 16}}, 256},
        {shifted("staggered", "y", "even"), {{8, 0}, {24, 0}, {0, 16}, {16, 16}}, 256},
        {shifted("staggered", "x", "odd"), {{0, 0}, {8, 16}, {0, 32}, {8, 48}}, 256},
        {shifted("hexagonal", "y", "odd"), {{0, 0}, {16, 0}, {8, 20}, {24, 20}}, 320},
        {shifted("hexagonal", "x", "even"), {{0, 16}, {12, 0}, {0, 48}, {12, 32}}, 384},
    }));
    const std::size_t cell = GENERATE(0U, 1U, 2U, 3U);
    INFO(kind << ", cell " << cell);
    std::string csv = "0,0,0,0";
    csv[2 * cell] = '2';
    const TiledMap map = mapFrom(mapOf(tileset() + layer(csv, property("solid", "true")), kind));
    checkBounds(piecesOf(map.scene), {corners[cell], corners[cell] + Vec2{16, 32}});
    CHECK_THAT(areaOf(piecesOf(map.scene)), WithinAbs(area, 1e-3));
    CHECK(map.layers.at(0).sprites.at(0).transform.translation == corners[cell]);
    CHECK(map.bounds.min == Vec2{});
    CHECK(map.bounds.max == Vec2{std::max(corners[1].x, corners[3].x) + 16, std::max(corners[2].y, corners[3].y) + 32});
}

TEST_CASE("rows above the origin of an infinite staggered map keep their shift") {
    const std::string chunk =
        "<layer>" + property("solid", "true") +
        R"(<data encoding="csv"><chunk x="-2" y="-3" width="1" height="2">2,2</chunk></data></layer>)";
    const std::vector<Piece> pieces =
        piecesIn(tileset() + chunk, shifted("staggered", "y", "odd") + R"( infinite="1")");
    CHECK(covers(pieces, {-32 + 8 + 8, -48 + 16}));
    CHECK(covers(pieces, {-32 + 8, -32 + 16}));
    checkBounds(pieces, {{-32, -48}, {-8, 0}});
}

TEST_CASE("on a hexagonal map, a tile's two turning bits together make half a turn") {
    checkBounds(piecesIn(tileset() + layer("805306369,0,0,0"), shifted("hexagonal", "y", "odd")), {{10, 22}, {14, 28}});
}

TEST_CASE("an oblique map skews its cells and shapes, but not its pictures") {
    const std::string oblique = R"(orientation="oblique" tilewidth="16" tileheight="16" skewx="8")";
    const std::vector<Piece> pad = piecesIn(objects(R"(<object x="4" y="4" width="16" height="8"/>)"), oblique);
    checkBounds(pad, {{6, 4}, {26, 12}});
    CHECK_FALSE(covers(pad, {7, 11}));
    const TiledMap map = mapFrom(mapOf(tileset() + layer("0,0,0,2", property("solid", "true")), oblique));
    checkBounds(piecesOf(map.scene), {{24, 16}, {48, 32}});
    CHECK(map.layers.at(0).sprites.at(0).transform == Transform{.translation = {32, 0}});
}

TEST_CASE("tints multiply down the groups, and a transparent colour is cleared") {
    const std::string text = mapOf(R"(<group tintcolor="#80ff8000"><imagelayer tintcolor="#404040">
        <image source="a.png" trans="ff00ff" width="2" height="1"/></imagelayer></group>)");
    MemoryFiles memory{{{"in", text}}, {2, 1, {255, 0, 255, 255, 255, 1, 255, 255}}};
    const TiledMap map = loadTiled("in", memory.options());
    CHECK(map.layers.at(0).tint == Rgba{64, 32, 0, 128});
    CHECK(loadMapImage(map, 0, memory.options()).rgba == std::vector<std::uint8_t>{0, 0, 0, 0, 255, 1, 255, 255});
}

TEST_CASE("a staggered numbering straightens its rows, and draws them from the top") {
    const TiledNumbering numbering{.staggered = Axes::Y};
    // Odd rows are shifted right by half a cell, so a straight line down and to the right gains a column every two
    // rows.
    for (const auto& [inMap, onLattice] :
         {std::pair{Cell{3, 1}, Cell{3, 1}}, std::pair{Cell{4, 2}, Cell{3, 2}}, std::pair{Cell{2, -1}, Cell{3, -1}}}) {
        CHECK(numbering.onLattice(inMap) == onLattice);
        CHECK(numbering.inMap(onLattice) == inMap);
    }
    CHECK(numbering.depthOf({9, 1}) < numbering.depthOf({0, 2}));
    const TiledNumbering isometric{.isometric = true};
    CHECK(isometric.depthOf({0, 2}) < isometric.depthOf({9, 1}));
}

TEST_CASE("a grid finds its cells, their places and their tiles") {
    const TiledGrid grid{.columns = 3,
                         .rows = 2,
                         .corners = {{16, 0}, {0, 8}, {100, 50}},
                         .outline = {{0, 0}, {16, 0}, {16, 8}, {0, 8}},
                         .first = {-5, 7},
                         .cells = {{{1, 0}, 4}, {{0, 1}, 5}, {{2, 1}, 6}}};
    CHECK(grid.cornerOf({2, 1}) == Vec2{132, 58});
    CHECK(grid.centerOf({2, 1}) == Vec2{140, 62});
    CHECK(grid.cellAt({140, 62}) == Cell{2, 1});
    CHECK_FALSE(grid.cellAt({150, 62}));
    CHECK((grid.contains({2, 1}) && !grid.contains({3, 1})));
    CHECK((grid.at({2, 1}) == 6 && grid.at({1, 1}) == 0));
    CHECK(grid.run({0, 1}, 2).size() == 2);
    CHECK(grid.toEditor({2, 1}) == Cell{-3, 8});
    CHECK(grid.fromEditor({-3, 8}) == Cell{2, 1});
}
