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

/// Of the touches of two bodies, that of two leaves, if it has nothing to report but where they touch.
CAROM_INLINE const TouchRecord* lastingOf(std::span<const TouchRecord> touches, const Leaf& a, const Leaf& b) {
    for (const TouchRecord& touch : touches) {
        if (touch.partA == a.part && touch.partB == b.part) {
            const auto stamp = static_cast<std::uint32_t>(touch.stamp);
            const bool isPlain = stamp != 0 && (stamp & static_cast<std::uint32_t>(TouchStamp::Surfaces)) == 0;
            return touch.kind == TouchKind::Contact && isPlain && a.meets(b) ? &touch : nullptr;
        }
    }
    return nullptr;
}

} // namespace

CAROM_INLINE bool LoneContacts::gather(const ScanInput& input, const IdPair& pair, Traversal& traversal) {
    const Body& a = input.state.bodies[pair.a];
    const Body& b = input.state.bodies[pair.b];
    if (!makeOnlyContacts(a, b))
        return false;
    const Point& zero = zeroOf(a, b);
    const PlacedTree treeA = a.placed(pair.a, zero);
    const PlacedTree treeB = b.placed(pair.b, zero);
    const auto add = [&](const LeafRef& first, const LeafRef& second) CAROM_INLINE_LAMBDA {
        if (!first->isBox || !second->isBox)
            return false;
        Note& note = m_notes[m_count];
        m_waiting[m_count++] = &note.measured;
        note.pair = &pair;
        note.zero = &zero;
        note.a = first.leaf;
        note.b = second.leaf;
        remake(note.bodies, [&] { return framesOf(treeA, treeB); });
        note.measured.bodies = &note.bodies;
        note.measured.a = boxOf(first, [&]() -> auto& { return note.boxA; });
        note.measured.b = boxOf(second, [&]() -> auto& { return note.boxB; });
        return true;
    };
    if (a.tree->isLone() && b.tree->isLone())
        return add(a.tree->leaf(0), b.tree->leaf(0));

    const bool firstIsSmaller = &zero == &a.center;
    const Body& smaller = firstIsSmaller ? a : b;
    const PlacedTree& larger = firstIsSmaller ? treeB : treeA;
    if (!smaller.tree->isLone() || !larger.tree->isFlat())
        return false;
    const Extent& own = smaller.tree->all;
    const float reach = manhattan(own.center - smaller.localCenter) + own.radius + smaller.extraRadius +
                        larger.extraRadius + input.solidMargin;
    // The circle that holds the smaller body at any angle is much quicker to place than its box.
    const float radius = reach + padding(2 * (reach + manhattan(larger.frame.position)));
    const GateProbe probe{{larger.frame.undo(Vec2{}), {}, radius}, {}, 0, bitsOf(Role::Solid), own.masks};
    const GateBlock& block = larger.tree->blocks[0];
    traversal.gateTests += block.count;
    for (std::uint32_t reached = traversal.testGates(block, probe); reached != 0;) {
        const LeafRef near = larger.tree->leaf(block.target[takeLowestBit(reached)]);
        if (!(firstIsSmaller ? add(a.tree->leaf(0), near) : add(near, b.tree->leaf(0))))
            return false;
    }
    return true;
}

std::span<const IdPair> LoneContacts::settle(const ScanInput& input, std::span<const IdPair> pairs, TouchTable& earlier,
                                             Traversal& traversal) {
    m_open.resize(pairs.size());
    const std::span open = m_open;
    TouchFinder finder{earlier.all()};
    for (std::size_t next = 0; next < pairs.size();) {
        m_count = 0;
        for (; next < pairs.size() && m_count + lanes < batchSize; ++next)
            open[next] = bitIf(!gather(input, pairs[next], traversal));
        traversal.leafTests += m_count;
        input.runtime.kernels.measureBoxes(std::span{m_waiting}.first(m_count));
        const auto endsNear = [&](std::size_t i) { return bitIf(m_notes[i].measured.distance <= input.solidMargin); };
        forEachPicked(m_count, endsNear, [&](std::size_t i) {
            const Note& note = m_notes[i];
            const IdPair* pair = note.pair;
            const std::span touches = finder.find({input.state.idOf(pair->a), input.state.idOf(pair->b)});
            if (const TouchRecord* touch = lastingOf(touches, *note.a, *note.b))
                earlier.renew(static_cast<std::size_t>(touch - earlier.all().data()), note.measured, *note.zero);
            else
                open[static_cast<std::size_t>(pair - pairs.data())] = 1;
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
