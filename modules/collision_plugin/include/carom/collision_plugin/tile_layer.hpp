/// The tiles of a level that has been spawned. Level::layer gives them.
#pragma once

#include <carom/engine/scene.hpp>
#include <carom/formats/tiled_grid.hpp>

namespace carom {

/// A checked handle to a tile layer of a Tiled map, or to an IntGrid layer of an LDtk level. Copy it freely; it stays
/// valid through HotReload and snapshots. Once the layer is gone, and on the default handle, calls throw Error.
///
/// Cells are numbered as in events, queries and the mover's surfaces. One outside the layer is an Error.
class TileLayer {
public:
    /// A handle to no layer.
    TileLayer() = default;
    /// For the object that draws a layer.
    explicit TileLayer(Object object) : m_object(object) {}

    /// The object that draws it. Hide it to hide the layer.
    [[nodiscard]] Object object() const { return m_object; }
    /// The objects whose Colliders hold its tiles: one for each kind of body that the tiles ask for.
    [[nodiscard]] std::vector<Object> objects() const;
    /// True for the body of one of objects().
    [[nodiscard]] bool owns(BodyId body) const;

    /// Its width in cells.
    [[nodiscard]] int columns() const;
    /// Its height in cells.
    [[nodiscard]] int rows() const;
    /// False for a cell outside the layer.
    [[nodiscard]] bool contains(Cell cell) const;
    /// The cell that a point of the world is in, filled or not. Nothing outside the layer. Parallax is left out.
    [[nodiscard]] std::optional<Cell> cellAt(Vec2 point) const;
    /// The middle of a cell, in the world.
    [[nodiscard]] Vec2 cellCenter(Cell cell) const;
    /// The numbers that the editor shows for a cell. They differ in infinite, staggered and hexagonal maps.
    [[nodiscard]] Cell toEditor(Cell cell) const;
    /// The reverse of toEditor().
    [[nodiscard]] Cell fromEditor(Cell cell) const;

    /// The tile that a cell has now, with its flips; 0 if it is empty.
    [[nodiscard]] TileGid tile(Cell cell) const;
    /// Changes a cell's picture and collision to those of any tile of the map's tilesets, or empties it for 0.
    /// Throws Error, and changes nothing, for a tile that the map does not have or whose image is missing.
    void setTile(Cell cell, TileGid tile) const;
    /// The class of the tile that a cell has now; empty if there is none.
    [[nodiscard]] std::string type(Cell cell) const;
    /// The custom properties of that tile.
    [[nodiscard]] TiledProperties properties(Cell cell) const;
    /// One of them; empty if the tile does not have it.
    [[nodiscard]] std::string property(Cell cell, std::string_view name) const;

    /// True for handles to the same layer.
    bool operator==(const TileLayer&) const = default;

private:
    Object m_object;
};

} // namespace carom
