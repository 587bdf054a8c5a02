#include <carom/formats/tiled_grid.hpp>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

/// How far a staggered lattice has leant over by a cell's row or column.
Cell leanAt(const TiledNumbering& numbering, Cell cell) {
    const int shift = numbering.staggersEven ? 1 : 0;
    return {numbering.staggered == Axes::Y ? (cell.row + shift) >> 1 : 0,
            numbering.staggered == Axes::X ? (cell.column + shift) >> 1 : 0};
}

/// True if a point is inside a convex, clockwise outline, or on it.
bool isInCell(const std::vector<Vec2>& outline, Vec2 point) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
        if (cross(outline[(i + 1) % outline.size()] - outline[i], point - outline[i]) < 0)
            return false;
    }
    return true;
}

} // namespace

Cell TiledNumbering::onLattice(Cell inMap) const {
    const Cell lean = leanAt(*this, inMap);
    return {inMap.column - lean.column, inMap.row - lean.row};
}

Cell TiledNumbering::inMap(Cell onLattice) const {
    const Cell lean = leanAt(*this, onLattice);
    return {onLattice.column + lean.column, onLattice.row + lean.row};
}

std::pair<int, int> TiledNumbering::depthOf(Cell onLattice) const {
    const auto [column, row] = onLattice;
    if (isometric)
        return {row + column, column};
    if (staggered == Axes::X)
        return {2 * row + column, column};
    return {row * drawingStep.row, column * drawingStep.column};
}

bool TiledGrid::contains(Cell cell) const {
    return cell.column >= 0 && cell.row >= 0 && cell.column < columns && cell.row < rows;
}

TileGid TiledGrid::at(Cell cell) const {
    const std::span<const TiledCell> found = run(cell, cell.column);
    return found.empty() ? 0 : found.back().gid;
}

std::span<const TiledCell> TiledGrid::run(Cell from, int lastColumn) const {
    const auto placeOf = [](const TiledCell& one) { return std::pair{one.cell.row, one.cell.column}; };
    const auto begin = std::ranges::lower_bound(cells, std::pair{from.row, from.column}, {}, placeOf);
    return {begin, std::ranges::upper_bound(begin, cells.end(), std::pair{from.row, lastColumn}, {}, placeOf)};
}

std::optional<Cell> TiledGrid::cellAt(Vec2 point) const {
    const Vec2 place = corners.inverse().apply(point);
    if (!(std::abs(place.x) < 1e9F && std::abs(place.y) < 1e9F))
        return std::nullopt;
    const Cell near{static_cast<int>(std::floor(place.x)), static_cast<int>(std::floor(place.y))};
    if (numbering.staggered == Axes::None)
        return contains(near) ? std::optional(near) : std::nullopt;
    // A staggered cell reaches into the lattice's parallelograms around its own.
    for (int row = near.row + 1; row >= near.row - 1; --row) {
        for (int column = near.column + 1; column >= near.column - 1; --column) {
            if (contains({column, row}) && isInCell(outline, point - cornerOf({column, row})))
                return Cell{column, row};
        }
    }
    return std::nullopt;
}

Vec2 TiledGrid::cornerOf(Cell cell) const {
    return corners.apply(Vec2{static_cast<float>(cell.column), static_cast<float>(cell.row)});
}

Vec2 TiledGrid::centerOf(Cell cell) const {
    Vec2 sum;
    for (const Vec2 corner : outline)
        sum += corner;
    return cornerOf(cell) + sum / static_cast<float>(outline.size());
}

Cell TiledGrid::toEditor(Cell cell) const {
    return numbering.inMap({first.column + cell.column, first.row + cell.row});
}

Cell TiledGrid::fromEditor(Cell cell) const {
    const Cell place = numbering.onLattice(cell);
    return {place.column - first.column, place.row - first.row};
}

} // namespace carom
