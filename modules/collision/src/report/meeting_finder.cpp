#include "report/meeting_finder.hpp"

#include "report/path.hpp"

namespace carom::detail {
namespace {

/// A posed body has a tree of its own, which is rarely in the cache.
void prefetchTrees(const ScanInput& input, IdPair forTrees, IdPair forGates) {
    for (const auto side : {&IdPair::a, &IdPair::b}) {
        input.state.bodies[forTrees.*side].tree->prefetch();
        if (const Tree& tree = *input.state.bodies[forGates.*side].tree; tree.shifts != nullptr && tree.isFlat()) {
            fetch(tree.blocks[0]);
            fetchFirst(std::span{tree.shifts, tree.partFrames.size()}, bonesFetched);
        }
    }
}

bool hasPoseSweeps(const ScanInput& input, BodyId id, const Body& body) {
    return body.posed && std::ranges::binary_search(input.sweeps, id.index, {}, &PoseSweep::body);
}

/// Whether all of a body went along one straight line without turning, as most things that are swept do.
CAROM_INLINE bool isStraight(const ScanInput& input, BodyId id, const Body& body) {
    return (input.paths.motionOf(body).turned == 0 || body.leverOf(body.tree->all) == 0) &&
           !hasPoseSweeps(input, id, body) && body.stride == 0 &&
           (!body.isDynamic() || !Path{input.paths, body}.hasCorners());
}

/// The way of a body, as a straight move and the most by which any of its points left that.
struct Drift {
    Vec2 move;
    float swerve = 0; // px. It is infinite for a part that poses sweep.
};

Drift driftOf(const ScanInput& input, BodyId id, const Body& body) {
    if (body.slot == none && !body.posed)
        return {};
    if (hasPoseSweeps(input, id, body))
        return {{}, infinity};
    const Path path{input.paths, body};
    const auto [offsets, turned] = path.spread();
    const float swing = turned * body.leverOf(body.tree->all) + body.stride;
    if (path.hasCorners())
        return {{}, manhattan(upper(-offsets.min, offsets.max)) + swing};
    return {input.paths.motionOf(body).offset, swing};
}

/// Widens the search for leaves, from where the step ended to the way that the bodies came. A short way is cheaper
/// as a margin. Returns how far back along it the first body is to be searched from.
CAROM_INLINE Vec2 coverWay(const ScanInput& input, NearPair& pair, Approach& approach) {
    const Body& a = *pair.a;
    const Body& b = *pair.b;
    if (isStraight(input, pair.ids[0], a) && isStraight(input, pair.ids[1], b)) {
        pair.moveOfB = input.paths.motionOf(b).offset;
        const Vec2 move = input.paths.motionOf(a).offset - pair.moveOfB;
        pair.way = Way::Straight;
        pair.move = move;
        pair.stray = infinity;
        approach.margin += 2 * tolerance::touch;
        if (4 * manhattan(move) < std::min(a.tree->all.radius, b.tree->all.radius)) {
            approach.margin += length(move) / 2;
            return move / 2;
        }
        approach.move = -move;
        return {};
    }
    const Drift ofA = driftOf(input, pair.ids[0], a);
    const Drift ofB = driftOf(input, pair.ids[1], b);
    const Vec2 move = ofA.move - ofB.move;
    const float swerve = ofA.swerve + ofB.swerve + tolerance::sweepDoubt;
    const float way = length(move);
    if (!(way + swerve < std::min(a.tree->all.radius + a.extraRadius, b.tree->all.radius + b.extraRadius))) {
        pair.way = Way::Long;
        return {};
    }
    pair.move = move;
    pair.swerve = swerve;
    pair.stray = way + swerve;
    approach.margin += way / 2 + swerve;
    return move / 2;
}

} // namespace

CAROM_INLINE void MeetingFinder::add(const ScanInput& input, const NearPair& pair, const LeafRef& a, const LeafRef& b) {
    if (a->isBox && b->isBox)
        meetings.addBoxes(pair, a, b);
    else // Copies let the compiler keep the two in registers on the other path.
        addShapes(input, pair, {a.leaf, a.offset, a.id, a.shifts}, {b.leaf, b.offset, b.id, b.shifts});
}

CAROM_NOINLINE void MeetingFinder::addShapes(const ScanInput& input, const NearPair& pair, LeafRef a, LeafRef b) {
    const Purposes purposes = pair.purposesOf(*a.leaf, *b.leaf);
    const float margin = marginOf(input, *a.leaf, *b.leaf);
    if (pair.way != Way::Straight)
        meetings.addShapes(input.runtime.kernels, pair, a, b, std::max(margin, pair.stray));
    else if (purposes.makeTouch() || purposes.strikers() != pair.sweptShare(purposes, *a.leaf, *b.leaf).strikers())
        meetings.addShapes(input.runtime.kernels, pair, a, b, margin);
    else
        meetings.addUnmeasured(pair, a, b);
}

std::size_t MeetingFinder::find(const ScanInput& input, std::span<const IdPair> pairs, const TouchTable& earlier,
                                Traversal& traversal) {
    const bool prefetches = input.state.active.size() > bodiesInNearCache;
    meetings.clear();
    m_longCount = 0;
    std::size_t waiting = 0;
    std::size_t i = 0;
    for (; i < std::min(pairs.size(), mostPairs) && meetings.size() < Meetings::enough; ++i) {
        if (constexpr std::size_t ahead = 4; prefetches && i + 2 * ahead < pairs.size()) {
            prefetchPair(input.state, input.paths, pairs[i + 2 * ahead], pairs[i + ahead]);
            if (!input.state.posings.empty())
                prefetchTrees(input, pairs[i + ahead], pairs[i + ahead / 2]);
        }
        NearPair& pair = m_pairs[i];
        remake(pair, [&]() CAROM_INLINE_LAMBDA { return NearPair{input, pairs[i], earlier}; });
        const bool solids = (pair.trees[0]->all.roles & pair.trees[1]->all.roles & bitsOf(Role::Solid)) != 0;
        Approach approach{reportedRoles(pair.reportsContacts()), solids ? input.solidMargin : tolerance::touch};
        const Vec2 shift = pair.isSwept() ? coverWay(input, pair, approach) : Vec2{};
        if (pair.way == Way::Long)
            m_longWays[m_longCount++] = &pair;
        const auto searched = [&]() CAROM_INLINE_LAMBDA {
            PlacedTree tree = pair.treeA();
            tree.frame.position -= shift;
            return tree;
        };
        if (meetAsBlocks(searched(), pair.treeB(), approach, traversal)) {
            forEachBlockPair(*pair.trees[0], *pair.trees[1],
                             [&](const GateBlock& a, const GateBlock& b, IdPair firsts) CAROM_INLINE_LAMBDA {
                                 remake(m_blocks[waiting], [&]() CAROM_INLINE_LAMBDA {
                                     return blockMeetingOf(searched(), a, pair.treeB(), b, approach);
                                 });
                                 m_origins[waiting] = {&pair, firsts};
                                 if (++waiting == m_blocks.size())
                                     meetBlocks(input, std::exchange(waiting, 0), traversal);
                             });
            continue;
        }
        if (waiting > 0)
            meetBlocks(input, std::exchange(waiting, 0), traversal);
        approach.tiles = tilesFor(input, *pair.a, *pair.b);
        forEachLeafPair(searched(), pair.treeB(), approach, traversal,
                        [&](const LeafRef& a, const LeafRef& b) CAROM_INLINE_LAMBDA { add(input, pair, a, b); });
    }
    if (waiting > 0)
        meetBlocks(input, waiting, traversal);
    return i;
}

/// For the first `count` of m_blocks.
CAROM_NOINLINE void MeetingFinder::meetBlocks(const ScanInput& input, std::size_t count, Traversal& traversal) {
    const MetGates met = traversal.testGatePairs(std::span{m_blocks}.first(count), m_met.data());
    traversal.gateTests += met.tests;
    for (const std::uint32_t bits : std::span{m_met}.first(met.pairs)) {
        const GatePair gates{bits};
        const Origin& origin = m_origins[gates.meeting()];
        const NearPair& pair = *origin.pair;
        visitGatePair(*pair.trees[0], *pair.trees[1], origin.firstLeaves, gates,
                      [&](const LeafRef& a, const LeafRef& b) CAROM_INLINE_LAMBDA { add(input, pair, a, b); });
    }
}

} // namespace carom::detail
