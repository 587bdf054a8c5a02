/// Like tiles side by side in a row, as one shape with no seams.
#pragma once

#include "hitbox/tree.hpp"

namespace carom::detail {

/// A *run* is a stretch of cells in one row whose tiles have the same single leaf. That leaf is Solid and nothing else,
/// and is a parallelogram, a capsule or a segment from one side of its cell to the other. So a run is convex, and can
/// be tested as one leaf. One-way tiles make no runs, since each decides by itself whether it blocks.
class TileRuns {
public:
    /// A run never goes on past a column that is a multiple of this, so it is found without reading the whole row.
    static constexpr std::uint32_t longest = 16;

    TileRuns(std::span<const Tree> tiles, const Transform& fromCells);

    [[nodiscard]] bool joins(TileId tile) const { return m_kinds[tile] != 0; }

    /// The columns of the run that a cell is in. Its tile must be one that joins().
    [[nodiscard]] Range around(const Grid& grid, std::uint32_t column, std::size_t firstOfRow) const {
        const std::uint32_t least = column - column % longest;
        const std::uint32_t most = std::min(least + longest, static_cast<std::uint32_t>(grid.columns));
        const auto kindAt = [&](std::uint32_t other) { return m_kinds[grid.cells.at(firstOfRow + other)]; };
        const TileId kind = kindAt(column);
        // All are read, since the processor cannot predict where a run ends.
        std::uint32_t alike = 0;
        for (std::uint32_t other = least; other < most; ++other)
            alike |= bitIf(kindAt(other) == kind) << (other - least);
        const std::uint32_t place = column - least;
        return {column + 1 - static_cast<std::uint32_t>(std::countl_one(alike << (31 - place))),
                column + static_cast<std::uint32_t>(std::countr_one(alike >> place))};
    }

    /// The leaf of a run of so many tiles like this one, in the frame of the run's first cell.
    [[nodiscard]] const Leaf& leafOf(TileId tile, std::uint32_t count) const {
        return m_leaves[std::size_t{m_kinds[tile] - 1U} * longest + (count - 1)];
    }

private:
    // By TileId. Tiles that join each other have the same, and those that join none have 0.
    std::vector<TileId> m_kinds;
    std::vector<Leaf> m_leaves; // For each kind, one of each length.
};

} // namespace carom::detail
