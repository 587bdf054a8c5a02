#include "collide/pair_updater.hpp"

#include <bit>
#include <utility>

namespace carom::detail {
namespace {

// Copying these is quicker than the `rep stos` with which g++ clears a new one.
const LeafContact blankContact;
const BodyPair blankPair{};

constexpr auto leafIdsOf = [](const LeafContact& contact) { return std::pair{contact.leafA, contact.leafB}; };

/// Takes over the impulses of the same leaves' contact in the last step.
void inheritImpulses(LeafContact& contact, const LeafContact& old, unsigned deepest) {
    if (dot(old.normal, contact.normal) < tolerance::warmStartFacing)
        return;
    contact.slideImpulse = old.slideImpulse;
    contact.rollingImpulse = old.rollingImpulse;
    for (unsigned i = 0; i < old.count; ++i)
        contact.points[old.count == contact.count ? i : deepest].impulse += old.points[i].impulse;
}

/// Discs on one centre have no normal of their own. This one differs from pair to pair, so that a heap of them spreads.
Vec2 normalForTwins(IdPair bodies, Vec2 position) {
    const std::uint64_t seed = (bodies.b - bodies.a) * 65599ULL + std::bit_cast<std::uint32_t>(position.x + 0.F);
    return rotationOf(static_cast<double>(mixBits(seed) % 6283) / 1000);
}

/// How far two bodies have strayed from where they lay when their leaves were last tested.
struct Strayed {
    Strayed(const BodyPair& earlier, const BodySummary& a, const BodySummary& b, Vec2 apart)
        : drift(apart - earlier.offset), turnA(turnBack(earlier.rotationA, a.rotation)),
          turnB(turnBack(earlier.rotationB, b.rotation)) {
        const auto swingOf = [&](Vec2 turned, const BodySummary& body, const BodySummary& other) {
            return (std::abs(turned.y) + (1 - turned.x)) * std::min(body.lever, manhattan(apart) + other.reach);
        };
        way = manhattan(drift) + swingOf(turnA, a, b) + swingOf(turnB, b, a);
        facing = std::min(a.lever > 0 ? turnA.x : 1, b.lever > 0 ? turnB.x : 1);
    }

    /// Whether what was found of a pair still holds, if its bodies may move so many px.
    [[nodiscard]] bool isWithin(const BodyPair& pair, float allowed) const {
        return way <= allowed && (facing >= tolerance::reuseFacing || pair.contacts.size() == 0);
    }

    [[nodiscard]] PairDrift driftOf(const BodySummary& a) const {
        return {a.center.rounded(), drift, turnA.y, turnB.y};
    }

    Vec2 drift;
    Vec2 turnA;
    Vec2 turnB;
    float way = 0;    ///< px.
    float facing = 0; ///< The cosine of the larger turn.
};

/// px that two bodies may move against each other before their leaves are tested again; negative if they must be now.
float reuseDistance(const BodyPair& earlier, const BodySummary& a, const BodySummary& b, Vec2 apart, float seconds) {
    constexpr unsigned piled = BodySummary::dynamic | BodySummary::piled;
    constexpr unsigned plain = piled | BodySummary::lone;
    const bool touching = earlier.contacts.size() > 0;
    const float inPile =
        std::clamp(tolerance::pileReuse * std::min(a.radius, b.radius), tolerance::reuse, tolerance::mostReuse);
    // The one contact of two single leaves follows them as they close, and no other leaf can come between.
    if (touching && (a.facts & b.facts & plain) == plain && earlier.margin > 0)
        return inPile;
    const float spare = earlier.margin - contactMarginOf(a, b, apart, seconds);
    if (spare < -tolerance::contactMargin / 2)
        return -1;
    const float exact = tolerance::reuse + (touching ? 0 : std::max(spare, 0.F));
    if ((a.facts & b.facts & piled) != piled)
        return exact;
    // Within this, leaves that were too far apart for a contact cannot have come to touch.
    const float clear = spare + tolerance::contactMargin;
    return std::max(exact, touching ? std::min(clear, inPile) : clear);
}

/// A chunk of sorted pairs, moved so that one body's pairs stay together.
Range wholeBodies(std::span<const IdPair> pairs, Chunk chunk) {
    const auto aligned = [&](std::uint32_t i) {
        while (i > 0 && i < pairs.size() && pairs[i].a == pairs[i - 1].a)
            ++i;
        return i;
    };
    return {aligned(chunk.of(pairs.size()).begin), aligned(chunk.of(pairs.size()).end)};
}

/// Works through one chunk of the pairs.
class PairUpdater {
public:
    PairUpdater(const PairInput& input, PairContext around, PairResults& results)
        : m_input(input), m_state(input.state), m_paths(input.paths), m_around(around), m_output(results.made),
          m_results(results) {}

    void run(Range range) {
        const std::span<const IdPair> pairs = m_input.pairs;
        const std::vector<BodyPair>& old = m_state.contacts.pairs;
        auto earlier = std::ranges::lower_bound(old, pairs[range.begin], {}, &BodyPair::bodies);
        std::array<BodySummary, 2> spares;
        for (std::uint32_t i = range.begin; i < range.end;) {
            m_around.pairs = pairsOfOneBody(pairs, i);
            m_deepPairs = 0;
            const BodySummary& a = summaryOf(pairs[i].a, spares[0]);
            for (const IdPair ids : m_around.pairs) {
                if (m_input.summaries.empty() && i + 8 < pairs.size())
                    prefetchPair(m_state, m_paths, pairs[i + 8], pairs[i + 4]);
                else if (i + 8 < pairs.size())
                    fetch(m_input.summaries[pairs[i + 8].b]);
                while (earlier != old.end() && keyOf(earlier->bodies) < keyOf(ids))
                    ++earlier;
                const BodySummary& b = summaryOf(ids.b, spares[1]);
                const bool known = earlier != old.end() && keyOf(earlier->bodies) == keyOf(ids);
                const std::uint32_t first = m_results.contactCount();
                const float clearance = update(ids, a, b, known ? &*earlier : nullptr);
                noteClearance(i++, first, a, b, clearance);
            }
        }
    }

private:
    /// What the tests of one pair's leaves add up to.
    struct Findings {
        std::span<const LeafContact> before;
        float margin = 0;
        float clearance = infinity;
        float deepest = 0;
        bool lasting = false; // The contacts can be kept while the bodies lie as they do.
    };

    const BodySummary& summaryOf(std::uint32_t index, BodySummary& spare) const {
        if (!m_input.summaries.empty() && m_input.summaries[index].stamp == m_input.stamp)
            return m_input.summaries[index];
        return *std::construct_at(&spare, m_state.bodies[index], m_paths.motionOf(m_state.bodies[index]));
    }

    void noteClearance(std::uint32_t pair, std::uint32_t firstContact, const BodySummary& a, const BodySummary& b,
                       float clearance) {
        if (clearance == infinity)
            return;
        const unsigned facts = a.facts | b.facts;
        const bool gives = b.is(BodySummary::dynamic) && b.slot != none &&
                           givesInPile((facts & BodySummary::piled) != 0, (a.facts & b.facts & BodySummary::held) != 0,
                                       (facts & BodySummary::bouncy) != 0);
        float room = std::max(clearance, 0.F) + (gives ? giveInPile(a.reach, b.reach) : 0);
        if ((facts & BodySummary::changed) != 0) [[unlikely]]
            room -= m_state.bodies[m_input.pairs[pair].a].stride + m_state.bodies[m_input.pairs[pair].b].stride;
        // Filled in place: copying a record that has just been written stalls the processor.
        NearMiss& miss = m_results.nearMisses.emplace_back();
        miss.pair = pair;
        miss.a = a.slot;
        miss.b = b.slot;
        miss.lasting.begin = firstContact;
        miss.lasting.end = m_results.contactCount();
        miss.room = room;
        miss.leverA = a.lever;
        miss.leverB = b.lever;
    }

    /// Returns the pair's clearance.
    float update(IdPair ids, const BodySummary& a, const BodySummary& b, const BodyPair* earlier) {
        if (!a.is(BodySummary::dynamic))
            return infinity;
        bool lasting = isVerdictLasting(a, b);
        if (((a.facts | b.facts) & BodySummary::special) != 0) {
            if (!m_state.mayMeet(ids.a, ids.b))
                return infinity;
            if (m_state.bodies[ids.b].isAsleep())
                return 0;
            lasting = lasting && !m_around.veto.concerns(m_state.bodies[ids.a], m_state.bodies[ids.b]);
        }
        const Vec2 apart = b.center - a.center;
        if (earlier != nullptr && lasting && ((a.facts | b.facts) & BodySummary::changed) == 0) {
            const float allowed = reuseDistance(*earlier, a, b, apart, m_paths.seconds);
            if (const float way = allowed >= 0 ? reuse(*earlier, a, b, apart, allowed) : -1; way >= 0)
                return earlier->clearance - way;
        }
        const float margin = contactMarginOf(a, b, apart, m_paths.seconds);
        const float gap = length(apart) - (a.reach + b.reach);
        if (gap > margin)
            return gap;
        const bool isNew = earlier == nullptr || earlier->contacts.size() == 0;
        if (m_deepPairs > tolerance::heapPairs && isNew && b.is(BodySummary::dynamic))
            return infinity;
        if (surelyStrike(a, b, apart, gap, m_paths.seconds))
            return gap;
        return test(ids, earlier, margin, lasting);
    }

    /// Keeps a pair if its bodies have strayed no more than `allowed`, and returns how far they have; otherwise -1.
    float reuse(const BodyPair& earlier, const BodySummary& a, const BodySummary& b, Vec2 apart, float allowed) {
        const IdPair slots{a.slot, b.is(BodySummary::dynamic) ? b.slot : none};
        const Strayed strayed{earlier, a, b, apart};
        if (strayed.isWithin(earlier, allowed)) {
            m_results.keep(earlier, strayed.driftOf(a), slots);
            return strayed.way;
        }
        // Bodies that turn together, as in a drum, still lie as they did. Their contacts turn with them.
        const Vec2 rotation = strayed.turnB;
        if (manhattan(apart - turn(rotation, earlier.offset)) > allowed)
            return -1;
        BodyPair turned = earlier;
        turned.offset = turn(rotation, earlier.offset);
        turned.rotationA = unitOr(turn(rotation, earlier.rotationA), a.rotation);
        turned.rotationB = b.rotation;
        const Strayed rest{turned, a, b, apart};
        if (!rest.isWithin(earlier, allowed))
            return -1;
        BodyPair& kept = m_output.add(turned, m_state.contacts.of(earlier));
        // A rotation is of unit length only to within rounding, which would add up from step to step.
        for (LeafContact& contact : m_output.of(kept)) {
            contact.normal = unitOr(turn(rotation, contact.normal), contact.normal);
            for (ContactPoint& point : contact.points)
                point.anchor = turn(rotation, point.anchor);
        }
        rest.driftOf(a).applyTo(kept);
        m_results.addLastMade(slots);
        return rest.way;
    }

    float test(IdPair ids, const BodyPair* earlier, float margin, bool lasting) {
        const Encounter pair{m_state, m_paths, ids};
        if (pair.a.isFresh() || pair.b.isFresh())
            earlier = nullptr;
        const PlacedTree treeA = pair.a.placed(pair.ids.a, pair.motionA.offset, pair.a.rotation);
        const PlacedTree treeB = pair.b.placed(pair.ids.b, pair.motionB.offset, pair.b.rotation);
        const std::uint32_t first = countOf(m_output.contacts);
        Findings found{earlier != nullptr ? m_state.contacts.of(*earlier) : std::span<const LeafContact>{}, margin};
        found.clearance = pair.a.tree->isLone() && pair.b.tree->isLone() ? infinity : margin;
        // Two discs are tested as quickly as their contact is copied.
        found.lasting = lasting && !(pair.a.disc && pair.b.disc) && pair.stride() == 0;
        // A posed leaf starts a stride from where the tree has it, and its margin may be another stride wide.
        const Approach approach{solidPairs, margin + 2 * pair.stride()};
        forEachLeafPair(treeA, treeB, approach, m_around.traversal, [&](const LeafRef& a, const LeafRef& b) {
            if (pair.stride() > 0) [[unlikely]]
                testPosedLeaves(pair, a, b, found);
            else
                testLeaves(pair, a, firstShape(treeA, a), b, treeB.shapeOf(b), found);
        });
        if (found.deepest < -tolerance::deepOverlap && pair.b.isDynamic() && ++m_deepPairs > tolerance::deepContacts) {
            m_output.contacts.resize(first);
            return infinity;
        }
        const Range contacts{first, countOf(m_output.contacts)};
        if (contacts.size() > 1)
            std::ranges::sort(std::span{m_output.contacts}.subspan(first), {}, leafIdsOf);
        if (contacts.size() == 0 && !(found.lasting && pair.a.support != Support::Free && found.clearance >= margin))
            return found.clearance;
        BodyPair& added = m_output.pairs.emplace_back(blankPair);
        added.bodies = pair.ids;
        added.contacts = contacts;
        added.clearance = found.clearance;
        added.margin = !found.lasting                                       ? 0
                       : contacts.size() > 0 || found.clearance == infinity ? margin
                                                                            : found.clearance;
        added.substep = earlier != nullptr ? earlier->substep : m_input.substep;
        added.grounded = earlier != nullptr && contacts.size() > 0 && earlier->grounded;
        added.posed = pair.stride() > 0;
        added.pivot = pair.a.center.rounded();
        added.offset = pair.apart();
        added.rotationA = pair.a.rotation;
        added.rotationB = pair.b.rotation;
        m_results.addLastMade({pair.a.slot, pair.b.isDynamic() ? pair.b.slot : none});
        return found.clearance;
    }

    /// A body's pairs come one after another, so the leaf that was last placed is often wanted again.
    const Convex& firstShape(const PlacedTree& tree, const LeafRef& leaf) {
        if (m_placed != std::pair{tree.body, leaf.id}) {
            m_placed = {tree.body, leaf.id};
            m_placedShape = tree.shapeOf(leaf);
        }
        return m_placedShape;
    }

    /// Where posing moves the leaves, they get the verdict that they would on bodies of their own. A contact then
    /// pushes the real bodies, with the speeds that posing adds.
    void testPosedLeaves(const Encounter& whole, const LeafRef& a, const LeafRef& b, Findings& found) {
        const PosedEncounter posed{whole, *a.leaf, *b.leaf};
        const Encounter& pair = posed.pair;
        const std::size_t earlier = m_output.contacts.size();
        const float ownMargin =
            contactMarginOf({pair.a, pair.motionA}, {pair.b, pair.motionB}, pair.apart(), m_paths.seconds);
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

    void testLeaves(const Encounter& pair, const LeafRef& a, const Convex& shapeA, const LeafRef& b,
                    const Convex& shapeB, Findings& found) {
        ++m_around.traversal.leafTests;
        LeafPair leaves{a, b, shapeA, shapeB,
                        proximity(shapeA, shapeB, found.margin, pair.b.isDynamic() ? 0 : tolerance::floorFavour)};
        const float distance = leaves.near.distance;
        if (distance > found.margin) {
            found.clearance = std::min(found.clearance, leaves.near.count > 0 ? distance : leaves.near.gaps[0]);
            return;
        }
        if (shapeA.count + shapeB.count == 2 && shapeA.corner(0) == shapeB.corner(0))
            leaves.near.normal = normalForTwins(pair.ids, pair.a.center.rounded());
        const auto match = std::ranges::lower_bound(found.before, std::pair{a.id, b.id}, {}, leafIdsOf);
        const LeafContact* old =
            match != found.before.end() && leafIdsOf(*match) == std::pair{a.id, b.id} ? &*match : nullptr;
        leaves.pushed = old != nullptr && old->total > 0;
        const Verdict verdict = verdictOn(pair, leaves, Moment::StepStart, m_around);
        if (verdict == Verdict::Rests) {
            addContact(pair, leaves, old);
            found.deepest = std::min(found.deepest, distance);
            if (!pair.b.isDynamic())
                found.clearance = std::min(found.clearance, distance + tolerance::coreRoom * widthOf(pair.a));
        } else if (verdict == Verdict::Skims) {
            found.clearance = std::min(found.clearance, std::max(distance, 0.F) + tolerance::graze);
        } else {
            found.clearance = std::min(found.clearance, distance);
            found.lasting = false;
        }
    }

    void addContact(const Encounter& pair, const LeafPair& leaves, const LeafContact* old) {
        const Proximity& near = leaves.near;
        LeafContact& contact = m_output.contacts.emplace_back(blankContact);
        contact.leafA = leaves.a.id;
        contact.leafB = leaves.b.id;
        contact.partA = leaves.a->part;
        contact.partB = leaves.b->part;
        contact.normal = near.normal;
        contact.count = near.count;
        contact.material = materialOf(pair.a, *leaves.a.leaf, pair.b, *leaves.b.leaf);
        blendAlongSlide(pair, leaves, m_around, contact.material);
        for (unsigned i = 0; i < near.count; ++i)
            contact.points[i] = {near.points[i], near.gaps[i]};
        if (old != nullptr)
            inheritImpulses(contact, *old, near.deepest());
    }

    const PairInput m_input;
    const State& m_state;
    const Paths& m_paths;
    PairContext m_around;
    ContactSet& m_output;
    PairResults& m_results;
    std::uint32_t m_deepPairs = 0;
    std::pair<std::uint32_t, std::uint64_t> m_placed{none, 0}; // The body and the leaf of m_placedShape.
    Convex m_placedShape;
};

} // namespace

void updatePairs(const PairInput& input, Chunk chunk, PairContext around, PairResults& results) {
    const Range range = wholeBodies(input.pairs, chunk);
    results.start(input.state.contacts, range.size(), input.substep, chunk.count == 1);
    if (range.size() > 0)
        PairUpdater{input, around, results}.run(range);
}

} // namespace carom::detail
