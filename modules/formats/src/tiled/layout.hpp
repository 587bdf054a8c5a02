// Where a map's cells and objects are on the screen, for each of Tiled's orientations.
#pragma once

#include "document.hpp"

#include <carom/formats/tiled_grid.hpp>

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

    [[nodiscard]] const TiledNumbering& numbering() const { return m_numbering; }
    /// Of a cell, from its corner.
    [[nodiscard]] const std::vector<Vec2>& outline() const { return m_outline; }

    [[nodiscard]] Cell onLattice(Cell cell) const { return m_numbering.onLattice(cell); }
    /// The top of an isometric diamond, or the top left of any other cell.
    [[nodiscard]] Vec2 cornerOf(Cell cell) const;
    /// From a cell's corner to the bottom left of its tile's picture.
    [[nodiscard]] Vec2 foot() const { return m_foot; }
    /// The shape of a whole cell, from its corner.
    [[nodiscard]] std::optional<HitboxNode> cellShape(const Value& source) const;
    /// Around a block of cells.
    [[nodiscard]] Rect boundsOf(Cell first, int columns, int rows) const;

private:
    void stagger(const Value& map);
    [[nodiscard]] bool isStaggered() const { return m_orientation >= Orientation::Staggered; }

    Orientation m_orientation;
    Vec2 m_tileSize;
    Transform m_projection;
    Transform m_lattice;
    Vec2 m_foot;
    std::vector<Vec2> m_outline;
    TiledNumbering m_numbering;
};

} // namespace carom::formats::tiled
