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

    static int clampedCell(float value, int count) {
        return static_cast<int>(std::clamp(static_cast<double>(value), -1., static_cast<double>(count)));
    }

    /// Goes row by row along the probe, through the cells whose tiles could reach it.
    void walkCells(const Grid& grid) {
        const RoundBox& from = m_probe.from;
        const Rect start = grid.toCells.apply(grown({from.center - from.half, from.center + from.half}, from.radius));
        const Rect cells = grown({start.min - grid.overhang.max, start.max - grid.overhang.min},
                                 padding(manhattan(start.min) + manhattan(start.max)));
        const Rect whole = swept(cells, grid.toCells.applyToVector(m_probe.move));
        const int top = std::max(clampedCell(std::ceil(whole.min.y), grid.rows), 0);
        const int bottom = std::min(clampedCell(std::floor(whole.max.y), grid.rows), grid.rows - 1);
        for (int i = 0; i <= bottom - top && m_probe.roles != 0; ++i) {
            const int row = whole.min.y < cells.min.y ? bottom - i : top + i;
            const Vec2 move = grid.toCells.applyToVector(m_probe.move);
            const float enters = move.y != 0 ? (static_cast<float>(row) - cells.max.y) / move.y : 0;
            const float leaves = move.y != 0 ? (static_cast<float>(row) - cells.min.y) / move.y : 1;
            if (std::min(enters, leaves) > 1)
                break;
            const float early = std::clamp(enters, 0.F, 1.F) * move.x;
            const float late = std::clamp(leaves, 0.F, 1.F) * move.x;
            const float left = std::ceil(cells.min.x + std::min(early, late));
            const float right = std::floor(cells.max.x + std::max(early, late));
            const int last = std::min(clampedCell(right, grid.columns), grid.columns - 1);
            for (int column = std::max(clampedCell(left, grid.columns), 0); column <= last; ++column)
                walkCell(grid, column, row);
        }
    }

    void walkCell(const Grid& grid, int column, int row) {
        const auto cell = static_cast<std::size_t>(std::int64_t{row} * grid.columns + column);
        const TileId tile = grid.cells.at(cell);
        if (tile == 0)
            return;
        m_offset = grid.fromCells.apply(Vec2{static_cast<float>(column), static_cast<float>(row)});
        m_firstId = std::uint64_t{cell + 1} << 32U;
        walkLeaves((*grid.tiles)[tile - 1U]);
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

/// Whether two trees are of one block each, as most characters are, and Approach::move is zero.
CAROM_INLINE bool meetAsBlocks(const PlacedTree& a, const PlacedTree& b, const Approach& approach,
                               const Traversal& traversal) {
    return a.tree->isFlat() && b.tree->isFlat() && isZero(approach.move) && traversal.testGatePairs != nullptr;
}

/// For two such trees.
CAROM_INLINE BlockMeeting blockMeetingOf(const PlacedTree& a, const PlacedTree& b, const Approach& approach) {
    const auto seekersOf = [&](Role roles) { return approach.roles.partners(b.tree->all.roles & bitsOf(roles)); };
    return {a.tree->blocks.data(),
            b.tree->blocks.data(),
            b.frame.undo(a.frame),
            approach.margin + padding(manhattan(a.frame.position) + manhattan(b.frame.position)),
            b.tree->all.masks,
            &b.tree->aroundRoles,
            {seekersOf(roleClasses[0]), seekersOf(roleClasses[1])},
            approach.roles.table()};
}

/// Visits the leaves behind two gates of such trees, if their layers meet.
template <typename Visit>
CAROM_INLINE void visitGatePair(const Tree& a, const Tree& b, GatePair gates, const Visit& visit) {
    const LeafRef first = a.leaf(gates.outer());
    const LeafRef second = b.leaf(gates.inner());
    if (first->meets(*second.leaf))
        visit(first, second);
}

/// forEachLeafPair() for two such trees.
template <typename Visit>
void forEachFlatPair(const PlacedTree& a, const PlacedTree& b, const Approach& approach, Traversal& traversal,
                     const Visit& visit) {
    const BlockMeeting meeting = blockMeetingOf(a, b, approach);
    std::array<std::uint32_t, std::size_t{lanes} * lanes> met;
    const auto [tests, count] = traversal.testGatePairs({&meeting, 1}, met.data());
    traversal.gateTests += tests;
    for (const std::uint32_t gates : std::span{met}.first(count))
        visitGatePair(*a.tree, *b.tree, {gates}, visit);
}

/// forEachLeafPair() for any trees. The smaller body's leaves are taken one by one, and each descends the larger body's
/// tree.
template <typename Visit>
CAROM_NOINLINE void forEachNestedPair(const PlacedTree& a, const PlacedTree& b, const Approach& approach,
                                      Traversal& traversal, const Visit& visit) {
    const bool aIsOuter = a.tree->isLone() || (!b.tree->isLone() && a.tree->all.radius <= 2 * b.tree->all.radius);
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
    if (outer.tree->isLone()) {
        if (const LeafRef only = outer.tree->leaf(0);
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
    if (a.tree->isLone() && b.tree->isLone()) {
        const Leaf& first = a.tree->leaves[0];
        const Leaf& second = b.tree->leaves[0];
        if ((approach.roles.partners(bitsOf(first.role)) & bitsOf(second.role)) != 0 && first.meets(second))
            visit(a.tree->leaf(0), b.tree->leaf(0));
    } else if (meetAsBlocks(a, b, approach, traversal)) {
        forEachFlatPair(a, b, approach, traversal, visit);
    } else {
        forEachNestedPair(a, b, approach, traversal, visit);
    }
}

} // namespace carom::detail
