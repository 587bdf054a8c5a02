/// The pictures and cells of a map's layers. <carom/formats/tiled.hpp> reads them.
#pragma once

#include <carom/collision/body.hpp>

#include <map>

namespace carom {

/// Custom properties by name, as text; a bool is "true" or "false". A class's members are named `property.member`,
/// and the items of a list are joined by commas.
using TiledProperties = std::map<std::string, std::string, std::less<>>;

/// One picture of an animated tile.
struct TiledFrame {
    std::size_t image = 0; ///< In TiledMap::images.
    Rect source;           ///< The pixels of the image to draw.
    float seconds = 0;     ///< For which it shows; above 0.
};

/// One picture to draw: a cell's tile, a tile object or an image layer.
struct TiledSprite {
    std::size_t image = 0; ///< In TiledMap::images.
    Rect source;           ///< The pixels of the image to draw.
    Transform transform;   ///< From pixels counted from the top left of `source` to the map, flips included.
    float opacity = 1;     ///< 0 to 1, on top of its layer's.
    /// Null unless it is an animated tile. These then show in a loop, in place of `image` and `source`.
    std::shared_ptr<const std::vector<TiledFrame>> frames{};
};

/// The number by which a map names a tile, and 0 for none. In Tiled it is the "global tile id": the first id of the
/// tile's tileset plus the tile's id within it, with the flips of carom::tile_flip on top. In LDtk it is an IntGrid
/// value.
using TileGid = std::uint32_t;

/// The bits with which Tiled flips a TileGid. Combine them with `|`.
namespace tile_flip {

inline constexpr TileGid across = 0x8000'0000;      ///< Left and right are swapped.
inline constexpr TileGid down = 0x4000'0000;        ///< Top and bottom are swapped.
inline constexpr TileGid diagonal = 0x2000'0000;    ///< x and y are swapped. On a hexagonal map, a sixth of a turn.
inline constexpr TileGid thirdOfTurn = 0x1000'0000; ///< Only on a hexagonal map.
inline constexpr TileGid all = 0xF000'0000;         ///< `tile & ~tile_flip::all` is the tile without its flips.

} // namespace tile_flip

/// What one TileGid puts in a cell of one layer. Its picture and shape are placed from the cell's corner.
struct TiledTile {
    std::string type;                    ///< Its class.
    TiledProperties properties;          ///< Its own, over those of its class.
    std::optional<TiledSprite> sprite{}; ///< If it has a picture.
    std::optional<std::size_t> kind{};   ///< If it collides: the one of TiledGrid::kinds that it is a tile of.
    Hitbox shape{};                      ///< Empty unless it collides.
};

/// A cell that is not empty.
struct TiledCell {
    Cell cell;       ///< Its place in the grid.
    TileGid gid = 0; ///< Its tile.
};

/// How an editor numbers and draws the cells of a lattice.
struct TiledNumbering {
    bool isometric = false;    ///< Cells are drawn by their diagonals.
    Axes staggered{};          ///< X if every other column is shifted, Y if every other row is.
    bool staggersEven = false; ///< The even ones are shifted, and not the odd.
    Cell drawingStep{1, 1};    ///< -1 where columns or rows are drawn from the last to the first.

    /// The place on the lattice of the cell with the editor's numbers. They differ only in a staggered map.
    [[nodiscard]] Cell onLattice(Cell inMap) const;
    /// The reverse of onLattice().
    [[nodiscard]] Cell inMap(Cell onLattice) const;
    /// Tiles are drawn in rising order of this, for their places on the lattice.
    [[nodiscard]] std::pair<int, int> depthOf(Cell onLattice) const;
};

/// The cells of a tile layer. They are numbered as in the layer's bodies, and so as in events and queries.
struct TiledGrid {
    int columns = 0;           ///< Cells count from 0 to one less than this.
    int rows = 0;              ///< Likewise.
    Transform corners;         ///< From (column, row) to that cell's corner in the map.
    std::vector<Vec2> outline; ///< Of a cell, from its corner, clockwise.
    TiledNumbering numbering;  ///< The editor's.
    Cell first;                ///< The place of cell (0, 0) on the map's lattice.
    /// True in LDtk, where rules chose the layer's sprites. Otherwise those are the sprites of the cells' tiles.
    bool isAutomatic = false;
    std::vector<TiledCell> cells;       ///< Row by row, from the left.
    std::map<TileGid, TiledTile> tiles; ///< Those of the cells, and those that loadMapTile() has added.
    /// A body for each set of tiles that need one of their own, such as ice. Each has a grid of no cells. The first
    /// ones stand for TiledLayer::bodies.
    std::vector<BodyDef> kinds;

    /// False for a cell outside the grid.
    [[nodiscard]] bool contains(Cell cell) const;
    /// 0 for a cell that is empty or outside the grid.
    [[nodiscard]] TileGid at(Cell cell) const;
    /// The filled cells of one row, from the column of `from` to `lastColumn`.
    [[nodiscard]] std::span<const TiledCell> run(Cell from, int lastColumn) const;
    /// The cell that a point of the map is in, filled or not. Nothing if the point is outside the grid.
    [[nodiscard]] std::optional<Cell> cellAt(Vec2 point) const;
    /// The point of the map from which a cell's tile is placed.
    [[nodiscard]] Vec2 cornerOf(Cell cell) const;
    /// The middle of a cell, in the map.
    [[nodiscard]] Vec2 centerOf(Cell cell) const;
    /// The numbers that the editor shows for a cell. They differ in infinite, staggered and hexagonal maps.
    [[nodiscard]] Cell toEditor(Cell cell) const;
    /// The reverse of toEditor().
    [[nodiscard]] Cell fromEditor(Cell cell) const;
};

} // namespace carom
