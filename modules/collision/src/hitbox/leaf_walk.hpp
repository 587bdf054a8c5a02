/// Finding the leaves of a tree that a probe, or another tree, can reach.
#pragma once

#include "hitbox/tree.hpp"

namespace carom::detail {

/// Visits the leaves behind the gates that a probe reaches. The visitor may shorten the probe as it goes.
template <typename Visit>
class LeafWalk {
public:
    LeafWalk(const GateProbe& probe, Traversal& traversal, std::uint32_t body, const Visit& visit)
        : m_probe(probe), m_traversal(traversal), m_body(body), m_visit(visit) {}

    void walk(const Tree& tree) {
        walkLeaves(tree);
        if (tree.layout == Layout::Any && tree.grid && tree.grid->overhang.min.x <= tree.grid->overhang.max.x)
            walkCells(*tree.grid);
    }

private:
    void walkLeaves(const Tree& tree) {
        if (!tree.blocks.empty())
            walkBlock(tree, countOf(tree.blocks) - 1);
        else if (!tree.leaves.empty() && (bitsOf(tree.leaves[0].role) & m_probe.roles) != 0 &&
                 (tree.leaves[0].layer & m_probe.layers) != 0)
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
            m_offset = mapPoint(grid.fromCells, {static_cast<float>(column), static_cast<float>(row)});
            m_firstId = std::uint64_t{first + column + 1} << 32U;
            walkLeaves((*grid.tiles)[tile - 1U]);
        }
    }

    const GateProbe& m_probe;
    Traversal& m_traversal;
    std::uint32_t m_body;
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
void forEachLeafNear(const PlacedTree& placed, const GateProbe& probe, Traversal& traversal, const Visit& visit) {
    LeafWalk{localProbe(placed, probe), traversal, placed.body, visit}.walk(*placed.tree);
}

/// For each set of roles that a leaf may have, the roles that it looks for in the other body.
class RolePairs {
public:
    constexpr RolePairs& add(Role first, Role second) {
        for (std::uint32_t roles = 0; roles < 16; ++roles) {
            const std::uint64_t wanted = ((roles & bitsOf(first)) != 0 ? bitsOf(second) : 0) |
                                         ((roles & bitsOf(second)) != 0 ? bitsOf(first) : 0);
            m_table |= wanted << (4 * roles);
        }
        return *this;
    }
    [[nodiscard]] constexpr std::uint32_t partners(std::uint32_t roles) const {
        return static_cast<std::uint32_t>(m_table >> (4 * roles) & 15U);
    }
    [[nodiscard]] constexpr std::uint64_t table() const { return m_table; }

private:
    std::uint64_t m_table = 0; // Four bits for each set.
};

inline constexpr RolePairs solidPairs = RolePairs{}.add(Role::Solid, Role::Solid);

/// How near two leaves must come, while the first body moves by `move` against the second.
struct Approach {
    RolePairs roles;
    float margin = 0;
    Vec2 move{};
};

/// The place of the only leaf of a tree that can take part, or `none` if its gates must tell.
CAROM_INLINE std::uint32_t onlyLeafOf(const Tree& tree, const Approach& approach) {
    return approach.roles.table() == solidPairs.table() ? tree.onlySolid : tree.isLone() ? 0 : none;
}

/// For a tree whose only leaf is reached without its gates. To the game, that opens the root.
CAROM_INLINE void traceShortcut(const Tree& tree, std::uint32_t body, Traversal& traversal) {
    if (traversal.opened != nullptr && !tree.blocks.empty()) [[unlikely]]
        traversal.opened->push_back({body, countOf(tree.blocks) - 1});
}

/// Whether two trees have few leaves each, as most characters do, and Approach::move is zero.
CAROM_INLINE bool meetAsBlocks(const PlacedTree& a, const PlacedTree& b, const Approach& approach,
                               const Traversal& traversal) {
    return a.tree->isFlatOrSmall() && b.tree->isFlatOrSmall() && isZero(approach.move) &&
           traversal.testGatePairs != nullptr;
}

/// For a block of the Tree::leafGates() of each of two such trees.
CAROM_INLINE BlockMeeting blockMeetingOf(const PlacedTree& a, const GateBlock& ofA, const PlacedTree& b,
                                         const GateBlock& ofB, const Approach& approach) {
    const auto seekersOf = [&](Role roles) { return approach.roles.partners(b.tree->all.roles & bitsOf(roles)); };
    return {&ofA,
            &ofB,
            b.frame.undo(a.frame),
            approach.margin + padding(manhattan(a.frame.position) + manhattan(b.frame.position)),
            b.tree->all.masks,
            &b.tree->aroundRoles,
            {seekersOf(roleClasses[0]), seekersOf(roleClasses[1])},
            approach.roles.table()};
}

/// Calls `visit(blockOfA, blockOfB, firsts)` for each two of those blocks, with the first leaves that they stand for.
template <typename Visit>
CAROM_INLINE void forEachBlockPair(const Tree& a, const Tree& b, const Visit& visit) {
    if (a.isFlat() && b.isFlat()) [[likely]]
        return visit(a.blocks[0], b.blocks[0], IdPair{0, 0});
    const std::span ofA = a.leafGates();
    const std::span ofB = b.leafGates();
    for (std::uint32_t i = 0; i < ofA.size(); ++i) {
        for (std::uint32_t j = 0; j < ofB.size(); ++j)
            visit(ofA[i], ofB[j], IdPair{i * lanes, j * lanes});
    }
}

/// Visits the leaves behind two gates of such blocks, if their layers meet.
template <typename Visit>
CAROM_INLINE void visitGatePair(const Tree& a, const Tree& b, IdPair firsts, GatePair gates, const Visit& visit) {
    const LeafRef first = a.leaf(firsts.a + gates.outer());
    const LeafRef second = b.leaf(firsts.b + gates.inner());
    if (first->meets(*second.leaf))
        visit(first, second);
}

/// forEachLeafPair() for two such trees.
template <typename Visit>
void forEachFlatPair(const PlacedTree& a, const PlacedTree& b, const Approach& approach, Traversal& traversal,
                     const Visit& visit) {
    forEachBlockPair(*a.tree, *b.tree, [&](const GateBlock& ofA, const GateBlock& ofB, IdPair firsts) {
        const BlockMeeting meeting = blockMeetingOf(a, ofA, b, ofB, approach);
        std::array<std::uint32_t, std::size_t{lanes} * lanes> met;
        const auto [tests, count] = traversal.testGatePairs({&meeting, 1}, met.data());
        traversal.gateTests += tests;
        for (const std::uint32_t gates : std::span{met}.first(count))
            visitGatePair(*a.tree, *b.tree, firsts, {gates}, visit);
    });
}

/// forEachLeafPair() for any trees. The smaller body's leaves are taken one by one, and each descends the larger body's
/// tree.
template <typename Visit>
CAROM_NOINLINE void forEachNestedPair(const PlacedTree& a, const PlacedTree& b, const Approach& approach,
                                      Traversal& traversal, const Visit& visit) {
    const std::uint32_t onlyOfA = onlyLeafOf(*a.tree, approach);
    const std::uint32_t onlyOfB = onlyLeafOf(*b.tree, approach);
    const bool aIsOuter = onlyOfA != none || (onlyOfB == none && a.tree->all.radius <= 2 * b.tree->all.radius);
    const PlacedTree& outer = aIsOuter ? a : b;
    const PlacedTree& inner = aIsOuter ? b : a;
    const Vec2 move = aIsOuter ? approach.move : -approach.move;
    const float margin = approach.margin + a.extraRadius + b.extraRadius +
                         padding(manhattan(a.frame.position) + manhattan(b.frame.position));
    const Frame outerInInner = inner.frame.undo(outer.frame);
    const Vec2 moveInInner = turnBack(inner.frame.rotation, move);

    const auto descend = [&](const LeafRef& first) CAROM_INLINE_LAMBDA {
        const RoundBox gate = first.gate();
        GateProbe probe =
            probeFor({gate.center + first.offset, gate.half, gate.radius}, outerInInner, margin, moveInInner);
        probe.roles = approach.roles.partners(bitsOf(first->role));
        probe.layers = first->mask;
        const auto pairUp = [&](const LeafRef& second) {
            if ((first->layer & second->mask) != 0)
                visit(aIsOuter ? first : second, aIsOuter ? second : first);
        };
        LeafWalk{probe, traversal, inner.body, pairUp}.walk(*inner.tree);
    };
    const std::uint32_t roles = approach.roles.partners(inner.tree->all.roles);
    if (const std::uint32_t place = aIsOuter ? onlyOfA : onlyOfB; place != none) {
        traceShortcut(*outer.tree, outer.body, traversal);
        if (const LeafRef only = outer.tree->leaf(place);
            (bitsOf(only->role) & roles) != 0 && (only->layer & inner.tree->all.masks) != 0)
            descend(only);
        return;
    }
    GateProbe whole =
        probeFor(inner.tree->gate, outer.frame.undo(inner.frame), margin, turnBack(outer.frame.rotation, -move));
    whole.roles = roles;
    whole.layers = inner.tree->all.masks;
    LeafWalk{whole, traversal, outer.body, descend}.walk(*outer.tree);
}

/// Calls `visit(leafOfA, leafOfB)` for each pair of leaves that may come that near, in no set order.
template <typename Visit>
inline void forEachLeafPair(const PlacedTree& a, const PlacedTree& b, const Approach& approach, Traversal& traversal,
                            const Visit& visit) {
    const std::uint32_t onlyOfA = onlyLeafOf(*a.tree, approach);
    const std::uint32_t onlyOfB = onlyLeafOf(*b.tree, approach);
    if (onlyOfA != none && onlyOfB != none) {
        traceShortcut(*a.tree, a.body, traversal);
        traceShortcut(*b.tree, b.body, traversal);
        const LeafRef first = a.tree->leaf(onlyOfA);
        const LeafRef second = b.tree->leaf(onlyOfB);
        if ((approach.roles.partners(bitsOf(first->role)) & bitsOf(second->role)) != 0 && first->meets(*second.leaf))
            visit(first, second);
    } else if (onlyOfA == none && onlyOfB == none && meetAsBlocks(a, b, approach, traversal)) {
        forEachFlatPair(a, b, approach, traversal, visit);
    } else {
        forEachNestedPair(a, b, approach, traversal, visit);
    }
}

} // namespace carom::detail
