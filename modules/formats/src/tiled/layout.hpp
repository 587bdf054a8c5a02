// Where a map's cells and objects are on the screen, for each of Tiled's orientations.
#pragma once

#include "document.hpp"

#include <carom/collision/hitbox.hpp>

namespace carom::formats::tiled {

enum class Orientation : std::uint8_t { Orthogonal, Isometric, Oblique, Staggered, Hexagonal };

/// The cells of every orientation lie on a lattice, which is what a TileGrid needs. In staggered and hexagonal maps
/// the lattice leans, so a cell has other numbers on it than in the map.
class Layout {
public:
    explicit Layout(const Value& map);

    [[nodiscard]] Orientation orientation() const { return m_orientation; }
    [[nodiscard]] Vec2 tileSize() const { return m_tileSize; }
    /// From the coordinates of objects to the screen.
    [[nodiscard]] const Transform& projection() const { return m_projection; }
    /// From places on the lattice to the screen.
    [[nodiscard]] const Transform& lattice() const { return m_lattice; }

    [[nodiscard]] Cell onLattice(Cell cell) const;
    /// The top of an isometric diamond, or the top left of any other cell.
    [[nodiscard]] Vec2 cornerOf(Cell cell) const;
    /// From a cell's corner to the bottom left of its tile's picture.
    [[nodiscard]] Vec2 foot() const { return m_foot; }
    /// The shape of a whole cell, from its corner.
    [[nodiscard]] std::optional<HitboxNode> cellShape(const Value& source) const;
    /// Around a block of cells.
    [[nodiscard]] Rect boundsOf(Cell first, int columns, int rows) const;
    /// Tiles are drawn in rising order of this.
    [[nodiscard]] std::pair<int, int> depthOf(Cell cell) const;

private:
    void stagger(const Value& map);
    [[nodiscard]] bool isStaggered() const { return m_orientation >= Orientation::Staggered; }
    /// How far the lattice has leant over by this row or column, in cells.
    [[nodiscard]] int leanAt(int index) const { return (index + (m_shiftsEven ? 1 : 0)) >> 1; }

    Orientation m_orientation;
    Vec2 m_tileSize;
    Transform m_projection;
    Transform m_lattice;
    Vec2 m_foot;
    std::vector<Vec2> m_outline; ///< Of a cell, from its corner.
    Cell m_drawingStep{1, 1};
    bool m_shiftsColumns = false;
    bool m_shiftsEven = false;
};

} // namespace carom::formats::tiled
