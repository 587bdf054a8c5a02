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

} // namespace

CAROM_INLINE bool LoneContacts::gather(const ScanInput& input, const Body* bodies, const IdPair& pair, Note*& next,
                                       Traversal& traversal) {
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const Tree& treeA = *a.tree;
    const Tree& treeB = *b.tree;
    if (!makeOnlyContacts(a, b) || treeA.shifts != nullptr || treeB.shifts != nullptr)
        return false;
    const Point& zero = zeroOf(a, b);
    const auto add = [&](const LeafRef& first, const LeafRef& second) CAROM_INLINE_LAMBDA {
        if (!first->isBox || !second->isBox)
            return false;
        Note& note = *next++;
        note.pair = &pair;
        note.zero = &zero;
        note.ids = {BodyId{pair.a, a.generation}, BodyId{pair.b, b.generation}};
        note.leaves[0] = first;
        note.leaves[1] = second;
        note.measured.bodies = &note.bodies;
        note.measured.a = boxOf(first, [&]() -> auto& { return note.ofTile; });
        note.measured.b = boxOf(second, [&]() -> auto& { return note.ofTile; });
        remake(note.bodies, [&] { return framesOf(a.placed(pair.a, zero), b.placed(pair.b, zero)); });
        return true;
    };
    if (treeA.hasOneSolid() && treeB.hasOneSolid())
        return add(treeA.solidLeaf(), treeB.solidLeaf());

    const bool firstIsSmaller = &zero == &a.center;
    const Body& smaller = firstIsSmaller ? a : b;
    if (!smaller.tree->hasOneSolid())
        return false;
    const PlacedTree larger = (firstIsSmaller ? b : a).placed(0, zero);
    const Extent& own = smaller.tree->solid;
    const float reach = manhattan(own.center - smaller.localCenter) + own.radius + smaller.extraRadius +
                        larger.extraRadius + input.solidMargin;
    // The circle that holds the smaller body at any angle is much quicker to place than its box.
    const float radius = reach + padding(2 * (reach + manhattan(larger.frame.position)));
    const GateProbe probe{{larger.frame.undo(Vec2{}), {}, radius}, {}, 0, bitsOf(Role::Solid), own.masks};
    const Note* const end = next + lanes;
    bool isSimple = true;
    const auto visit = [&](const LeafRef& near) CAROM_INLINE_LAMBDA {
        const LeafRef only = smaller.tree->solidLeaf();
        isSimple = isSimple && next != end && (firstIsSmaller ? add(only, near) : add(near, only));
    };
    LeafWalk{probe, traversal, 0, visit, tilesFor(input, a, b)}.walk(*larger.tree);
    return isSimple;
}

CAROM_INLINE bool LoneContacts::renew(const Body* bodies, const Note& note, const TouchRecord* touch,
                                      TouchTable& earlier) {
    const auto& [a, b] = note.leaves;
    const Body& first = bodies[note.pair->a];
    const Body& second = bodies[note.pair->b];
    if (touch == nullptr || touch->kind != TouchKind::Contact || !a->meets(*b.leaf) ||
        ((first.tree->oneWay || second.tree->oneWay) && (a->isOneWay() || b->isOneWay())))
        return false;
    constexpr auto surfaces = static_cast<std::uint32_t>(TouchStamp::Surfaces);
    const auto place = static_cast<std::size_t>(touch - earlier.all().data());
    const auto stamp = static_cast<std::uint32_t>(touch->stamp);
    if (const bool has = hasSurfaces(a, b); has || stamp == 0 || (stamp & surfaces) != 0)
        earlier.renewSurfaces(place, note.measured, first, second, note.leaves,
                              has ? TouchStamp::Surfaces : TouchStamp::OfLoneContacts);
    else
        earlier.renew(place, note.measured, *note.zero);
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
            const TouchRecord* touch = finder.find(note.ids, note.leaves[0]->part, note.leaves[1]->part);
            if (!renew(bodies, note, touch, earlier))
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
