/// Finding the leaves of two trees that can reach each other.
#pragma once

#include "hitbox/leaf_walk.hpp"

namespace carom::detail {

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
    Tiles tiles = Tiles::Each;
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
        LeafWalk{probe, traversal, inner.body, pairUp, approach.tiles}.walk(*inner.tree);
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
    LeafWalk{whole, traversal, outer.body, descend, approach.tiles}.walk(*outer.tree);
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
