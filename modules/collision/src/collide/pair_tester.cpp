#include "collide/pair_tester.hpp"

#include <bit>
#include <utility>

namespace carom::detail {
namespace {

/// Takes over the impulses of the same leaves' contact in the last step.
void inheritImpulses(LeafContact& contact, const LeafContact& old, unsigned deepest) {
    if (dot(old.normal, contact.normal) < tolerance::warmStartFacing)
        return;
    contact.slideImpulse = old.slideImpulse;
    contact.rollingImpulse = old.rollingImpulse;
    // Where the number of points has changed, the deepest takes all. This has no branch.
    const float first = old.points[0].impulse;
    const float second = selected(old.count > 1, old.points[1].impulse, 0);
    const bool same = old.count == contact.count;
    contact.points[0].impulse = selected(same, first, selected(deepest == 0, first + second, 0));
    contact.points[1].impulse = selected(same, second, selected(deepest == 0, 0.F, first + second));
}

/// The contact that the first leaf had at the same place with the second's part, or null. A run of tiles gets a new id
/// when the game changes a tile further along it.
const LeafContact* contactInPlaceOf(std::span<const LeafContact> contacts, const LeafPair& leaves) {
    const Proximity& near = leaves.near;
    const Vec2 middle = (near.points[0] + near.points[near.count - 1]) / 2;
    const auto found = std::ranges::find_if(contacts, [&](const LeafContact& contact) {
        return contact.leafA == leaves.a.id && contact.partB == leaves.b->part &&
               manhattan(contact.middle() - middle) < tolerance::contactMargin;
    });
    return found != contacts.end() ? &*found : nullptr;
}

/// Discs on one centre have no normal of their own. This one differs from pair to pair, so that a heap of them spreads.
Vec2 normalForTwins(IdPair bodies, Vec2 position) {
    const std::uint64_t seed = (bodies.b - bodies.a) * 65599ULL + std::bit_cast<std::uint32_t>(position.x + 0.F);
    return rotationOf(static_cast<double>(mixBits(seed) % 6283) / 1000);
}

/// The PairBatch::margin of one pair.
float contactMarginOf(const PairInput& input, const Encounter& pair) {
    std::array<BodySummary, 2> bodies;
    summarise(pair.a, pair.motionA, bodies[0]);
    summarise(pair.b, pair.motionB, bodies[1]);
    PairBatch batch;
    putPair(batch, 0, bodies[0], bodies[1], pair.apart());
    batch.earlier[0] = &PairBatch::unknown;
    triage(input, batch, 1);
    return batch.margin[0];
}

/// px: the least that two leaves which are beyond their margin can be apart.
float leastDistanceOf(const Proximity& near) {
    return selected(near.count > 0, near.distance, near.gaps[0]);
}

/// px that the first body is about to move against a wall. It is 0 where a forecast would be needed in any case.
float shortWayPastWall(const Encounter& pair) {
    if (pair.b.isDynamic() || pair.motionB.spin != 0 || pair.stride() > 0)
        return 0;
    const float speed =
        manhattan(pair.motionA.velocity - pair.motionB.velocity) + std::abs(pair.motionA.spin) * pair.a.lever;
    const float way = speed * pair.paths.seconds;
    return way < tolerance::coreRoom * widthOf(pair.a) ? way : 0;
}

/// passesBy() for the only Solid leaves of two bodies.
CAROM_NOINLINE bool lonePassesBy(const PairInput& input, IdPair ids, const Proximity& near) {
    const Encounter pair{input.state, input.paths, ids};
    const LeafRef a = pair.a.tree->solidLeaf();
    const LeafRef b = pair.b.tree->solidLeaf();
    return passesBy(pair, {a, b, pair.treeA().shapeOf(a), pair.treeB().shapeOf(b), near});
}

} // namespace

CAROM_INLINE bool PairTester::isLostInHeap(IdPair ids, const BodyPair& earlier) {
    m_deepPairs = selected(std::exchange(m_tested, ids.a) == ids.a, m_deepPairs, 0);
    return m_deepPairs > tolerance::heapPairs && earlier.contacts.size() == 0 && m_state.bodies[ids.b].isDynamic();
}

CAROM_INLINE PairTester::Findings PairTester::start(const Pair& given, const BodyPair& earlier) const {
    return {.before = m_state.contacts.of(earlier), .margin = given.margin, .lasting = given.lasting};
}

CAROM_INLINE LeafContact* PairTester::settle(const Encounter& pair, const LeafRef& a, const LeafRef& b,
                                             const Proximity& near, Verdict verdict, const LeafContact* old,
                                             Findings& found) {
    if (verdict == Verdict::Skims) {
        found.clearance = std::min(found.clearance, std::max(near.distance, 0.F) + tolerance::graze);
        return nullptr;
    }
    if (verdict != Verdict::Rests) {
        found.clearance = std::min(found.clearance, near.distance);
        found.lasting = false;
        return nullptr;
    }
    LeafContact& contact = m_output.contacts.emplace_back(blankOf<LeafContact>);
    contact.leafA = a.id;
    contact.leafB = b.id;
    contact.partA = a->part;
    contact.partB = b->part;
    contact.normal = near.normal;
    contact.count = near.count;
    contact.material = materialOf(pair.a, *a.leaf, pair.b, *b.leaf);
    // The processor cannot predict the number of points.
    const bool two = near.count > 1;
    contact.points[0] = {near.points[0], near.gaps[0]};
    contact.points[1] = {selected(two, near.points[1], {}), selected(two, near.gaps[1], 0)};
    if (old != nullptr)
        inheritImpulses(contact, *old, near.deepest());
    found.known = found.known && old != nullptr && old->partA == a->part && old->partB == b->part;
    found.deepest = std::min(found.deepest, near.distance);
    return &contact;
}

CAROM_INLINE float PairTester::finish(const Encounter& pair, const BodyPair& earlier, const Findings& found,
                                      std::uint32_t first) {
    if (found.deepest < -tolerance::deepOverlap && pair.b.isDynamic() && ++m_deepPairs > tolerance::deepContacts) {
        m_output.contacts.resize(first);
        return infinity;
    }
    const Range contacts{first, countOf(m_output.contacts)};
    if (contacts.size() == 0 && !(found.lasting && pair.a.support != Support::Free && found.clearance >= found.margin))
        return found.clearance;
    BodyPair& added = m_output.pairs.emplace_back(blankOf<BodyPair>);
    added.bodies = pair.ids;
    added.contacts = contacts;
    added.clearance = found.clearance;
    const float searched = contacts.size() > 0 || found.clearance == infinity ? found.margin : found.clearance;
    added.margin = selected(found.lasting, searched, 0);
    added.substep = selected(&earlier != &PairBatch::unknown, earlier.substep, m_input.substep);
    added.grounded = (bitIf(contacts.size() > 0) & bitIf(earlier.grounded)) != 0;
    added.reported = (bitIf(found.known) & bitIf(earlier.reported)) != 0;
    added.posed = pair.stride() > 0;
    added.offset = pair.apart();
    added.rotationA = pair.a.rotation;
    added.rotationB = pair.b.rotation;
    m_results.addLastMade({pair.a.slot, selected(pair.b.isDynamic(), pair.b.slot, none)}, pair.a.center.rounded(), {});
    return found.clearance;
}

CAROM_NOINLINE float PairTester::testLone(const Pair& given, const Proximity& near) {
    const IdPair ids = given.ids;
    if (isLostInHeap(ids, *given.earlier))
        return infinity;
    ++m_around.traversal.leafTests;
    const Encounter pair{m_state, m_input.paths, ids};
    const std::uint32_t first = countOf(m_output.contacts);
    traceShortcut(*pair.a.tree, ids.a, m_around.traversal);
    traceShortcut(*pair.b.tree, ids.b, m_around.traversal);
    Findings found = start(given, *given.earlier);
    if (near.distance > found.margin) {
        found.clearance = leastDistanceOf(near);
    } else {
        const LeafRef a = pair.a.tree->solidLeaf();
        const LeafRef b = pair.b.tree->solidLeaf();
        const LeafContact* old = contactOf(found.before, a.id, b.id);
        const Verdict verdict = verdictAtStart(pair, *a.leaf, *b.leaf, near, old != nullptr && old->total > 0,
                                               [&] { return lonePassesBy(m_input, ids, near); });
        settle(pair, a, b, near, verdict, old, found);
    }
    return finish(pair, *given.earlier, found, first);
}

CAROM_NOINLINE float PairTester::test(const Pair& given) {
    const IdPair ids = given.ids;
    if (isLostInHeap(ids, *given.earlier))
        return infinity;
    const Encounter pair{m_state, m_input.paths, ids};
    if (!pair.b.isDynamic() && (m_around.pairs.empty() || m_around.pairs[0].a != ids.a))
        m_around.pairs = surfacesAround(m_state, m_input.pairs, given.place);
    const BodyPair& earlier = pair.a.isFresh() || pair.b.isFresh() ? PairBatch::unknown : *given.earlier;
    const PlacedTree treeA = pair.a.placed(pair.ids.a, pair.motionA.offset, pair.a.rotation);
    const PlacedTree treeB = pair.b.placed(pair.ids.b, pair.motionB.offset, pair.b.rotation);
    const std::uint32_t first = countOf(m_output.contacts);
    Findings found = start(given, earlier);
    if (!pair.a.tree->hasOneSolid() || !pair.b.tree->hasOneSolid()) {
        found.lookout = shortWayPastWall(pair);
        found.clearance = found.margin + found.lookout;
    }
    found.lasting = found.lasting && pair.stride() == 0;
    // A posed leaf starts a stride from where the tree has it, and its margin may be another stride wide.
    const Approach approach{
        solidPairs, found.margin + found.lookout + 2 * pair.stride(), {}, m_around.veto.tilesFor(pair.a, pair.b)};
    const auto testTwo = [&](const LeafRef& a, const LeafRef& b) {
        if (pair.stride() > 0) [[unlikely]]
            testPosedLeaves(pair, a, b, found);
        else
            testLeaves(pair, a, treeA.shapeOf(a), b, treeB.shapeOf(b), found);
    };
    // Each two leaves wait for the next two, so that they know whether they are the only ones.
    std::array<LeafRef, 2> waiting;
    found.isOnly = pair.stride() == 0;
    forEachLeafPair(treeA, treeB, approach, m_around.traversal, [&](const LeafRef& a, const LeafRef& b) {
        fetch(a->shape);
        fetch(b->shape);
        if (waiting[0].leaf != nullptr) {
            found.isOnly = false;
            testTwo(waiting[0], waiting[1]);
        }
        waiting = {a, b};
    });
    if (waiting[0].leaf != nullptr)
        testTwo(waiting[0], waiting[1]);
    if (m_output.contacts.size() > first + 1)
        std::ranges::sort(std::span{m_output.contacts}.subspan(first), {}, leafIdsOf);
    return finish(pair, earlier, found, first);
}

/// Where posing moves the leaves, they get the verdict that they would on bodies of their own. A contact then
/// pushes the real bodies, with the speeds that posing adds.
void PairTester::testPosedLeaves(const Encounter& whole, const LeafRef& a, const LeafRef& b, Findings& found) {
    const PosedEncounter posed{whole, *a.leaf, *b.leaf};
    const Encounter& pair = posed.pair;
    const std::size_t earlier = m_output.contacts.size();
    const float ownMargin = contactMarginOf(m_input, pair);
    const float margin = std::exchange(found.margin, std::max(found.margin, ownMargin));
    testLeaves(pair, a, pair.treeA().shapeOf(a), b, pair.treeB().shapeOf(b), found);
    found.margin = margin;
    if (m_output.contacts.size() == earlier)
        return;
    LeafContact& contact = m_output.contacts.back();
    const auto addedAt = [&](Vec2 point) { return pair.relativeVelocity(point) - whole.relativeVelocity(point); };
    for (unsigned i = 0; i < contact.count; ++i)
        contact.posedSpeeds[i] = dot(addedAt(contact.points[i].anchor), contact.normal);
    contact.material.beltSpeed -= dot(addedAt(contact.middle()), perpendicular(contact.normal));
}

void PairTester::testLeaves(const Encounter& pair, const LeafRef& a, const Convex& shapeA, const LeafRef& b,
                            const Convex& shapeB, Findings& found) {
    ++m_around.traversal.leafTests;
    LeafPair leaves{
        a, b, shapeA, shapeB,
        proximity(shapeA, shapeB, found.margin + found.lookout, pair.b.isDynamic() ? 0 : tolerance::floorFavour)};
    const float distance = leaves.near.distance;
    if (distance > found.margin) {
        found.clearance = std::min(found.clearance, leastDistanceOf(leaves.near));
        return;
    }
    if (shapeA.count + shapeB.count == 2 && shapeA.corner(0) == shapeB.corner(0))
        leaves.near.normal = normalForTwins(pair.ids, pair.a.center.rounded());
    const LeafContact* old = contactOf(found.before, a.id, b.id);
    if (old == nullptr && b.isOfTile())
        old = contactInPlaceOf(found.before, leaves);
    leaves.pushed = old != nullptr && old->total > 0;
    // A neighbour would have passed the gates too, if it touched a point that is this near the other leaf.
    leaves.isAlone =
        found.isOnly && std::abs(leaves.near.gaps[leaves.near.deepest()]) + 4 * tolerance::flush < found.margin;
    const Verdict verdict = verdictOn(pair, leaves, Moment::StepStart, m_around);
    // What follows goes by the distance between the leaves themselves, and not by that across a seam.
    leaves.near.distance = distance;
    if (LeafContact* contact = settle(pair, a, b, leaves.near, verdict, old, found)) {
        blendAlongSlide(pair, leaves, m_around, contact->material);
        if (!pair.b.isDynamic())
            found.clearance = std::min(found.clearance, distance + tolerance::coreRoom * widthOf(pair.a));
    }
}

} // namespace carom::detail
