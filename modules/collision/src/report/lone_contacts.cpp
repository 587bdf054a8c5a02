#include "report/lone_contacts.hpp"

#include "report/meetings.hpp"
#include "report/scanned_pair.hpp"
#include "simd/picking.hpp"

namespace carom::detail {
namespace {

/// Whether the two can make contacts and nothing else, which are not swept, and which nothing can refuse.
CAROM_INLINE bool makeOnlyContacts(const Body& a, const Body& b) {
    constexpr unsigned ofEither = trait::dynamic | bitsOf(Role::Solid) << trait::wantShift;
    return (a.traits & b.traits & trait::plain) != 0 && ((a.traits | b.traits) & ofEither) == ofEither &&
           (a.refusals | b.refusals) == 0 && !a.filtersContacts && !b.filtersContacts;
}

/// Whether a touch may still name a material or a cell. One with no stamp does not tell.
CAROM_INLINE bool mayHaveSurfaces(const TouchRecord& touch) {
    const auto stamp = static_cast<std::uint32_t>(touch.stamp);
    return stamp == 0 || (stamp & static_cast<std::uint32_t>(TouchStamp::Surfaces)) != 0;
}

} // namespace

CAROM_INLINE bool LoneContacts::add(const Pair& pair, const Leaf& a, const Leaf& b, Note*& next) {
    if (!a.isBox || !b.isBox)
        return false;
    Note& note = *next++;
    note.pair = &pair.ids;
    note.zero = &pair.zero;
    note.ids = {BodyId{pair.ids.a, pair.a.generation}, BodyId{pair.ids.b, pair.b.generation}};
    note.measured.bodies = &note.bodies;
    note.measured.a = &a;
    note.measured.b = &b;
    note.isBare = true;
    remake(note.bodies,
           [&] { return framesOf(pair.a.placed(pair.ids.a, pair.zero), pair.b.placed(pair.ids.b, pair.zero)); });
    return true;
}

CAROM_INLINE bool LoneContacts::gather(const ScanInput& input, const Body* bodies, const IdPair& ids, Note*& next,
                                       Traversal& traversal) {
    const Body& a = bodies[ids.a];
    const Body& b = bodies[ids.b];
    const Tree& treeA = *a.tree;
    const Tree& treeB = *b.tree;
    if (!makeOnlyContacts(a, b) || treeA.shifts != nullptr || treeB.shifts != nullptr)
        return false;
    const Pair pair{ids, a, b, zeroOf(a, b)};
    const bool isBare = (a.traits & b.traits & trait::bare) != 0;
    if (isBare && treeA.hasOneSolid() && treeB.hasOneSolid())
        return add(pair, *treeA.solidLeaf().leaf, *treeB.solidLeaf().leaf, next);

    const bool firstIsSmaller = &pair.zero == &a.center;
    const Body& smaller = firstIsSmaller ? a : b;
    if (!smaller.tree->hasOneSolid())
        return false;
    const PlacedTree larger = (firstIsSmaller ? b : a).placed(0, pair.zero);
    const Extent& own = smaller.tree->solid;
    const float reach = manhattan(own.center - smaller.localCenter) + own.radius + smaller.extraRadius +
                        larger.extraRadius + input.solidMargin;
    // The circle that holds the smaller body at any angle is much quicker to place than its box.
    const float radius = reach + padding(2 * (reach + manhattan(larger.frame.position)));
    const GateProbe probe{{larger.frame.undo(Vec2{}), {}, radius}, {}, 0, bitsOf(Role::Solid), own.masks};
    if (!isBare || !larger.tree->isFlat()) {
        // Copies let the compiler keep the pair and `next` in registers on the other paths.
        Note* end = next;
        const bool isSimple = gatherByWalk(input, {ids, a, b, pair.zero}, probe, end, traversal);
        next = end;
        return isSimple;
    }
    const GateBlock& block = larger.tree->blocks[0];
    traversal.gateTests += block.count;
    for (std::uint32_t reached = traversal.testGates(block, probe); reached != 0;) {
        const Leaf* near = &larger.tree->leaves[block.target[takeLowestBit(reached)]];
        const Leaf* only = smaller.tree->solidLeaf().leaf;
        if (!add(pair, *(firstIsSmaller ? only : near), *(firstIsSmaller ? near : only), next))
            return false;
    }
    return true;
}

CAROM_NOINLINE bool LoneContacts::gatherByWalk(const ScanInput& input, const Pair& pair, const GateProbe& probe,
                                               Note*& next, Traversal& traversal) {
    const bool firstIsSmaller = &pair.zero == &pair.a.center;
    const LeafRef only = (firstIsSmaller ? pair.a : pair.b).tree->solidLeaf();
    const Note* const end = next + lanes;
    bool isSimple = true;
    const auto visit = [&](const LeafRef& near) CAROM_INLINE_LAMBDA {
        const LeafRef& a = firstIsSmaller ? only : near;
        const LeafRef& b = firstIsSmaller ? near : only;
        isSimple = isSimple && next != end && add(pair, *a.leaf, *b.leaf, next);
        if (!isSimple)
            return;
        Note& note = *std::prev(next);
        note.isBare = false;
        note.leaves = {a, b};
        (firstIsSmaller ? note.measured.b : note.measured.a) = boxOf(near, [&]() -> auto& { return note.ofTile; });
    };
    LeafWalk{probe, traversal, 0, visit, tilesFor(input, pair.a, pair.b)}.walk(
        *(firstIsSmaller ? pair.b : pair.a).tree);
    return isSimple;
}

CAROM_INLINE bool LoneContacts::renew(const Body* bodies, const Note& note, TouchFinder& finder, TouchTable& earlier) {
    const auto& a = note.isBare ? static_cast<const Leaf&>(*note.measured.a) : *note.leaves[0].leaf;
    const auto& b = note.isBare ? static_cast<const Leaf&>(*note.measured.b) : *note.leaves[1].leaf;
    const TouchRecord* touch = finder.find(note.ids, a.part, b.part);
    if (touch == nullptr || touch->kind != TouchKind::Contact || !a.meets(b) ||
        (note.isBare ? mayHaveSurfaces(*touch) : a.isOneWay() || b.isOneWay()))
        return false;
    const auto place = static_cast<std::size_t>(touch - earlier.all().data());
    if (note.isBare)
        earlier.renew(place, note.measured, *note.zero);
    else
        earlier.renewSurfaces(place, note.measured, bodies[note.pair->a], bodies[note.pair->b], note.leaves,
                              TouchStamp::Surfaces);
    return true;
}

std::span<const IdPair> LoneContacts::settle(const ScanInput& input, std::span<const IdPair> pairs, TouchTable& earlier,
                                             Traversal& traversal) {
    m_open.resize(pairs.size());
    const std::span open = m_open;
    const Body* bodies = input.state.bodies.data();
    const float margin = input.solidMargin;
    std::array<BoxPair*, batchSize + lanes> waiting;
    TouchFinder finder{earlier.all()};
    for (std::size_t next = 0; next < pairs.size();) {
        Note* end = m_notes.data();
        for (; next < pairs.size() && end < &m_notes[batchSize - lanes]; ++next)
            open[next] = bitIf(!gather(input, bodies, pairs[next], end, traversal));
        const auto count = static_cast<std::size_t>(end - m_notes.data());
        traversal.leafTests += count;
        for (std::size_t i = 0; i < count; ++i)
            waiting[i] = &m_notes[i].measured;
        input.runtime.kernels.measureBoxes(std::span{waiting}.first(count));
        const auto endsNear = [&](std::size_t i) { return bitIf(m_notes[i].measured.distance <= margin); };
        forEachPicked(count, endsNear, [&](std::size_t i) {
            const Note& note = m_notes[i];
            if (!renew(bodies, note, finder, earlier))
                open[static_cast<std::size_t>(note.pair - pairs.data())] = 1;
        });
    }
    m_left.resize(pairs.size());
    const std::span left = m_left;
    std::size_t count = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        left[count] = pairs[i];
        count += open[i];
    }
    return left.first(count);
}

} // namespace carom::detail
