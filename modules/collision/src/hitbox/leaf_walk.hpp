/// Finding the leaves of a tree that a probe can reach.
#pragma once

#include "hitbox/tile_runs.hpp"

namespace carom::detail {

/// How a walk takes the tiles of a grid.
enum class Tiles : std::uint8_t {
    Each,
    InRuns ///< See TileRuns.
};

/// Visits the leaves behind the gates that a probe reaches. The visitor may shorten the probe as it goes.
template <typename Visit>
class LeafWalk {
public:
    LeafWalk(const GateProbe& probe, Traversal& traversal, std::uint32_t body, const Visit& visit,
             Tiles tiles = Tiles::Each)
        : m_probe(probe), m_traversal(traversal), m_body(body), m_tiles(tiles), m_visit(visit) {}

    void walk(const Tree& tree) {
        walkLeaves(tree);
        if (tree.layout == Layout::Any && tree.grid && tree.grid->overhang.min.x <= tree.grid->overhang.max.x)
            walkCells(*tree.grid);
    }

private:
    [[nodiscard]] bool isSought(const Leaf& leaf) const {
        return (bitsOf(leaf.role) & m_probe.roles) != 0 && (leaf.layer & m_probe.layers) != 0;
    }

    void walkLeaves(const Tree& tree) {
        if (!tree.blocks.empty())
            walkBlock(tree, countOf(tree.blocks) - 1);
        else if (!tree.leaves.empty() && isSought(tree.leaves[0]))
            m_visit(LeafRef{tree.leaves.data(), m_offset, m_firstId, tree.shifts});
    }

    void walkBlock(const Tree& tree, std::uint32_t index) {
        const GateBlock& block = tree.blocks[index];
        std::uint32_t reached = 0;
        if (m_traversal.gates && m_firstId == 0) [[likely]] {
            reached = m_traversal.testGates(block, m_probe);
        } else {
            GateProbe probe = m_probe;
            probe.from.center -= m_offset;
            probe.from.radius = m_traversal.gates ? probe.from.radius : 1e18F;
            reached = m_traversal.testGates(block, probe);
        }
        m_traversal.gateTests += m_traversal.gates ? block.count : 0;
        if (m_traversal.opened != nullptr && m_firstId == 0) [[unlikely]]
            m_traversal.opened->push_back({m_body, index});
        while (reached != 0) {
            const unsigned lane = takeLowestBit(reached);
            const std::uint32_t target = block.target[lane];
            if ((block.groups >> lane & 1U) != 0)
                walkBlock(tree, target);
            else
                m_visit(LeafRef{&tree.leaves[target], m_offset, m_firstId + target, tree.shifts});
        }
    }

    /// Of `count` rows or columns, those that lie from `least` to `most`.
    static Range cellsBetween(float least, float most, int count) {
        // Counted from either end, the numbers are not negative, and so cutting off their fractions rounds them down.
        const auto within = [count](double place) {
            return static_cast<std::uint32_t>(std::min(std::max(place, 0.), static_cast<double>(count)));
        };
        return {static_cast<std::uint32_t>(count) - within(count - double{least}), within(double{most} + 1)};
    }

    /// Goes through the cells whose tiles the probe could reach.
    void walkCells(const Grid& grid) {
        const RoundBox& from = m_probe.from;
        const Vec2 center = mapPoint(grid.toCells, from.center);
        const Vec2 half = absolute(grid.toCells.xAxis) * (from.half.x + from.radius) +
                          absolute(grid.toCells.yAxis) * (from.half.y + from.radius);
        const Rect cells = grown({center - half - grid.overhang.max, center + half - grid.overhang.min},
                                 padding(2 * (manhattan(center) + half.x + half.y)));
        const Vec2 move = mapVector(grid.toCells, m_probe.move);
        const Rect whole = swept(cells, move);
        const Range rows = cellsBetween(whole.min.y, whole.max.y, grid.rows);
        if (manhattan(move) > 1)
            return walkAlong(grid, cells, rows, move.y < 0);
        const Range columns = cellsBetween(whole.min.x, whole.max.x, grid.columns);
        for (std::uint32_t row = rows.begin; row < rows.end && m_probe.roles != 0; ++row)
            walkRow(grid, columns, row);
    }

    /// Goes row by row along a probe that starts in `cells`, and stops where the visitor has cut it short.
    void walkAlong(const Grid& grid, const Rect& cells, Range rows, bool upwards) {
        for (std::uint32_t i = rows.begin; i < rows.end && m_probe.roles != 0; ++i) {
            const std::uint32_t row = upwards ? rows.end - 1 - (i - rows.begin) : i;
            const Vec2 move = mapVector(grid.toCells, m_probe.move);
            const float enters = move.y != 0 ? (static_cast<float>(row) - cells.max.y) / move.y : 0;
            const float leaves = move.y != 0 ? (static_cast<float>(row) - cells.min.y) / move.y : 1;
            if (std::min(enters, leaves) > 1)
                break;
            const float early = std::clamp(enters, 0.F, 1.F) * move.x;
            const float late = std::clamp(leaves, 0.F, 1.F) * move.x;
            walkRow(
                grid,
                cellsBetween(cells.min.x + std::min(early, late), cells.max.x + std::max(early, late), grid.columns),
                row);
        }
    }

    void walkRow(const Grid& grid, Range columns, std::uint32_t row) {
        const std::size_t first = std::size_t{row} * static_cast<std::size_t>(grid.columns);
        for (std::uint32_t column = columns.begin; column < columns.end; ++column) {
            const TileId tile = grid.cells.at(first + column);
            if (tile == 0)
                continue;
            const bool isInRun = m_tiles == Tiles::InRuns && grid.runs->joins(tile);
            const Range run = isInRun ? grid.runs->around(grid, column, first) : Range{column, column + 1};
            m_offset = mapPoint(grid.fromCells, {static_cast<float>(run.begin), static_cast<float>(row)});
            m_firstId = std::uint64_t{first + run.begin + 1} << 32U;
            if (!isInRun)
                walkLeaves((*grid.tiles)[tile - 1U]);
            else if (const Leaf& leaf = grid.runs->leafOf(tile, run.size()); isSought(leaf))
                m_visit(LeafRef{&leaf, m_offset, m_firstId + LeafRef::ofRun + run.size()});
            column = run.end - 1;
        }
    }

    const GateProbe& m_probe;
    Traversal& m_traversal;
    std::uint32_t m_body;
    Tiles m_tiles;
    const Visit& m_visit;
    Vec2 m_offset;
    std::uint64_t m_firstId = 0;
};

/// In the order in which the hitbox lists them, with no gates.
template <typename Visit>
void forEveryLeaf(const Tree& tree, const Visit& visit) {
    for (std::uint32_t i = 0; i < tree.leaves.size(); ++i)
        visit(tree.leaf(i));
    if (!tree.grid)
        return;
    const GateProbe everywhere{{{}, {}, 1e12F}};
    Traversal traversal{[](const GateBlock& block, const GateProbe&) { return (1U << block.count) - 1; }};
    const auto visitTiles = [&](const LeafRef& leaf) {
        if (leaf.isOfTile())
            visit(leaf);
    };
    LeafWalk{everywhere, traversal, 0, visitTiles}.walk(tree);
}

/// A body's tree where the body is.
struct PlacedTree {
    const Tree* tree = nullptr;
    Frame frame;
    float extraRadius = 0; ///< Added to every leaf.
    std::uint32_t body = 0;

    [[nodiscard]] Convex shapeOf(const LeafRef& leaf) const { return leaf.placed(frame, extraRadius); }
};

/// A probe for a round box that lies in `frame`, padded for rounding.
CAROM_INLINE GateProbe probeFor(const RoundBox& box, const Frame& frame, float margin, Vec2 move = {}) {
    const Vec2 center = frame.apply(box.center);
    const float size = manhattan(box.center) + manhattan(center) + manhattan(box.half) + manhattan(move) + box.radius;
    return {{center, turnedHalf(frame.rotation, box.half), box.radius + margin + padding(size)}, move, manhattan(move)};
}

/// A probe as a tree sees it, from one in the coordinates in which the tree is placed.
CAROM_INLINE GateProbe localProbe(const PlacedTree& placed, GateProbe probe) {
    const Frame& frame = placed.frame;
    probe.from = {frame.undo(probe.from.center), turnedHalf(frame.rotation, probe.from.half),
                  probe.from.radius + placed.extraRadius + padding(manhattan(frame.position))};
    probe.move = turnBack(frame.rotation, probe.move);
    return probe;
}

template <typename Visit>
void forEachLeafNear(const PlacedTree& placed, const GateProbe& probe, Traversal& traversal, const Visit& visit,
                     Tiles tiles = Tiles::Each) {
    LeafWalk{localProbe(placed, probe), traversal, placed.body, visit, tiles}.walk(*placed.tree);
}

} // namespace carom::detail
