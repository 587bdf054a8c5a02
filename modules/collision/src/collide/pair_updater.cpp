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

PairLimits limitsFor(float seconds) {
    return {seconds,          tolerance::contactMargin, tolerance::speculativeReach, tolerance::slowestBounce,
            tolerance::reuse, tolerance::pileReuse,     tolerance::mostReuse,        tolerance::reuseFacing};
}

void putPair(PairBatch& batch, std::size_t lane, const BodySummary& a, const BodySummary& b, Vec2 apart) {
    batch.a[lane] = &a;
    batch.b[lane] = &b;
    batch.apart[0][lane] = apart.x;
    batch.apart[1][lane] = apart.y;
}

/// Fills in the results of so many lanes.
void triage(const PairInput& input, PairBatch& batch, std::uint32_t count) {
    for (std::uint32_t lane = count; lane < lanes; ++lane) {
        putPair(batch, lane, *batch.a[0], *batch.b[0], {});
        batch.earlier[lane] = &PairBatch::unknown;
    }
    input.kernels.triagePairs(batch, count, limitsFor(input.paths.seconds));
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

/// Works through one chunk of the pairs.
class PairUpdater {
public:
    PairUpdater(const PairInput& input, PairContext around, PairResults& results)
        : m_input(input), m_state(input.state), m_paths(input.paths), m_around(around), m_output(results.made),
          m_results(results) {}

    void run(Range range) {
        m_old = m_results.oldPairs();
        m_batch.kept = 0;
        for (m_first = range.begin; m_first < range.end; m_first += lanes) {
            const std::span pairs = m_input.pairs.subspan(m_first, std::min(lanes, range.end - m_first));
            fillBatch(pairs);
            triage(m_input, m_batch, countOf(pairs));
            updateBatch(pairs);
            m_results.flush();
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
        bool known = true;    // The parts of each contact had one in the last step.
    };

    [[nodiscard]] CAROM_NOINLINE const BodySummary& summariseInto(std::uint32_t index, BodySummary& spare) const {
        summarise(m_state.bodies[index], m_paths.motionOf(m_state.bodies[index]), spare);
        return spare;
    }

    void fillBatch(std::span<const IdPair> pairs) {
        const std::span summaries = m_input.summaries;
        const std::uint32_t stamp = m_input.stamp;
        const auto summaryOf = [&](std::uint32_t index, BodySummary& spare) -> const BodySummary& {
            return !summaries.empty() && summaries[index].stamp == stamp ? summaries[index]
                                                                         : summariseInto(index, spare);
        };
        const std::span later = m_input.pairs.subspan(m_first + pairs.size());
        const bool fetchesBodies = summaries.empty() && later.size() >= lanes;
        // Where all pairs are kept, the bodies mostly lie in order, and the processor sees them coming.
        const bool prefetches =
            summaries.size() > bodiesInNearCache && later.size() >= lanes && m_batch.kept != (1U << lanes) - 1;
        for (std::size_t i = 0; prefetches && i < lanes; ++i)
            fetch(summaries[later[i].b]);
        if (prefetches && m_old.size() > lanes)
            fetchFirst(m_old.subspan(lanes), lanes / 2);
        const BodyPair* earlier = m_old.data();
        const BodyPair* end = earlier + m_old.size();
        for (std::size_t lane = 0; lane < pairs.size(); ++lane) {
            const IdPair ids = pairs[lane];
            // A few at a time, since a processor drops requests that come too many at once.
            if (fetchesBodies)
                prefetchPair(m_state, m_paths, later[lane], m_input.pairs[m_first + lane + lanes / 2]);
            const BodySummary& a = summaryOf(ids.a, m_spares[lane][0]);
            const BodySummary& b = summaryOf(ids.b, m_spares[lane][1]);
            putPair(m_batch, lane, a, b, b.center - a.center);
            while (earlier != end && keyOf(earlier->bodies) < keyOf(ids))
                ++earlier;
            const bool known = earlier != end && keyOf(earlier->bodies) == keyOf(ids);
            m_batch.earlier[lane] = selected(known, earlier, &PairBatch::unknown);
            earlier += bitIf(known);
        }
        m_old = {earlier, end};
    }

    void updateBatch(std::span<const IdPair> pairs) {
        PairBatch& batch = m_batch;
        const std::uint32_t used = (1U << pairs.size()) - 1;
        std::uint32_t open = used;
        for (std::uint32_t left = batch.special & used; left != 0;) {
            const unsigned lane = takeLowestBit(left);
            open &= ~((admit(pairs[lane], lane) ? 0U : 1U) << lane);
        }
        // Those that have neither contacts nor a test need no turn in the next loop.
        const std::uint32_t clear = batch.clear & ~batch.kept;
        const bool prefetches = m_state.active.size() > bodiesInNearCache;
        for (std::uint32_t left = prefetches ? open & ~batch.clear & ~batch.kept : 0; left != 0;)
            prefetchTest(takeLowestBit(left));
        std::uint32_t near = open & clear;
        for (std::uint32_t left = open & ~clear; left != 0;) {
            const unsigned lane = takeLowestBit(left);
            m_lasting[lane].begin = m_results.end().b;
            const float clearance = (batch.kept >> lane & 1U) != 0 ? keep(lane) : test(lane);
            m_lasting[lane].end = m_results.end().b;
            batch.gap[lane] = clearance;
            near |= (clearance < infinity ? 1U : 0U) << lane;
        }
        while (near != 0) {
            const unsigned lane = takeLowestBit(near);
            noteNearMiss(lane, (clear >> lane & 1U) != 0 ? Range{} : m_lasting[lane]);
        }
    }

    void prefetchTest(unsigned lane) const {
        const IdPair ids = m_input.pairs[m_first + lane];
        fetch(m_state.bodies[ids.a]);
        fetch(m_state.bodies[ids.b]);
        if (((m_batch.a[lane]->facts & m_batch.b[lane]->facts) & BodySummary::lone) == 0) {
            for (const std::uint32_t body : {ids.a, ids.b}) {
                const Tree& tree = *m_state.bodies[body].tree;
                fetch(tree.solid);
                if (!tree.isFlat())
                    continue;
                fetch(tree.blocks.back());
                for (const Leaf& leaf : tree.leaves)
                    fetch(leaf.center);
            }
        }
        fetch(m_paths.motions[m_batch.a[lane]->slot]);
        fetch(m_paths.motions[std::min(m_batch.b[lane]->slot, countOf(m_paths.motions) - 1)]);
    }

    /// Takes from a special pair's results what the kernel could not know to be wrong. Returns false if the bodies
    /// cannot meet.
    bool admit(IdPair ids, unsigned lane) {
        if (!m_batch.a[lane]->is(BodySummary::dynamic) || !m_state.mayMeet(ids.a, ids.b))
            return false;
        const Body& b = m_state.bodies[ids.b];
        if (b.isAsleep() || m_around.veto.concerns(m_state.bodies[ids.a], b)) {
            m_batch.kept &= ~(1U << lane);
            m_batch.lasting &= ~(1U << lane);
        }
        if (b.isAsleep()) {
            m_batch.clear |= 1U << lane;
            m_batch.gap[lane] = 0;
        }
        return true;
    }

    void noteNearMiss(unsigned lane, Range lasting) {
        const BodySummary& a = *m_batch.a[lane];
        const BodySummary& b = *m_batch.b[lane];
        const std::uint32_t pair = m_first + lane;
        const unsigned facts = a.facts | b.facts;
        const bool gives = b.is(BodySummary::dynamic) && b.slot != none &&
                           givesInPile((facts & BodySummary::piled) != 0, (a.facts & b.facts & BodySummary::held) != 0,
                                       (facts & BodySummary::bouncy) != 0);
        float room = std::max(m_batch.gap[lane], 0.F) + (gives ? giveInPile(a.reach, b.reach) : 0);
        if ((facts & BodySummary::changed) != 0) [[unlikely]]
            room -= m_state.bodies[m_input.pairs[pair].a].stride + m_state.bodies[m_input.pairs[pair].b].stride;
        appendMade(m_results.nearMisses,
                   [&] { return NearMiss{pair, a.slot, b.slot, lasting, room, a.lever, b.lever}; });
    }

    /// This and test() return the pair's clearance.
    CAROM_INLINE float keep(unsigned lane) {
        const BodySummary& b = *m_batch.b[lane];
        const IdPair slots{m_batch.a[lane]->slot, selected(b.is(BodySummary::dynamic), b.slot, none)};
        const Vec2 pivot = m_batch.a[lane]->center.rounded();
        if ((m_batch.turned >> lane & 1U) == 0) [[likely]] {
            m_results.keep(*m_batch.earlier[lane], slots, pivot, m_batch.straying[lane]);
        } else {
            makeTurned(*m_batch.earlier[lane], b.rotation);
            m_results.addLastMade(slots, pivot, m_batch.straying[lane]);
        }
        return m_batch.clearance[lane];
    }

    /// Makes a copy of a pair of the last step, turned until its second body has this rotation.
    CAROM_NOINLINE void makeTurned(const BodyPair& earlier, Vec2 rotationB) {
        const Vec2 rotation = turnBack(earlier.rotationB, rotationB);
        BodyPair& kept = m_output.add(earlier, m_state.contacts.of(earlier));
        kept.offset = turn(rotation, earlier.offset);
        kept.rotationB = rotationB;
        // A rotation is of unit length only to within rounding, which would add up from step to step.
        kept.rotationA = unitOr(turn(rotation, earlier.rotationA), earlier.rotationA);
        for (LeafContact& contact : m_output.of(kept)) {
            contact.normal = unitOr(turn(rotation, contact.normal), contact.normal);
            for (ContactPoint& point : contact.points)
                point.anchor = turn(rotation, point.anchor);
        }
    }

    CAROM_NOINLINE float test(unsigned lane) {
        const IdPair ids = m_input.pairs[m_first + lane];
        m_deepPairs = selected(std::exchange(m_tested, ids.a) == ids.a, m_deepPairs, 0);
        if (!m_batch.b[lane]->is(BodySummary::dynamic) && (m_around.pairs.empty() || m_around.pairs[0].a != ids.a))
            m_around.pairs = pairsOfOneBody(m_input.pairs, m_first + lane);
        const BodyPair* earlier = m_batch.earlier[lane];
        if (m_deepPairs > tolerance::heapPairs && earlier->contacts.size() == 0 && m_state.bodies[ids.b].isDynamic())
            return infinity;
        const float margin = m_batch.margin[lane];
        const bool lasting = (m_batch.lasting >> lane & 1U) != 0;
        const Encounter pair{m_state, m_paths, ids};
        if (pair.a.isFresh() || pair.b.isFresh())
            earlier = &PairBatch::unknown;
        const PlacedTree treeA = pair.a.placed(pair.ids.a, pair.motionA.offset, pair.a.rotation);
        const PlacedTree treeB = pair.b.placed(pair.ids.b, pair.motionB.offset, pair.b.rotation);
        const std::uint32_t first = countOf(m_output.contacts);
        Findings found{m_state.contacts.of(*earlier), margin};
        found.clearance = pair.a.tree->isLone() && pair.b.tree->isLone() ? infinity : margin;
        // Two discs are tested as quickly as their contact is copied.
        found.lasting = (bitIf(lasting) & ~(bitIf(pair.a.disc) & bitIf(pair.b.disc)) & bitIf(pair.stride() == 0)) != 0;
        // A posed leaf starts a stride from where the tree has it, and its margin may be another stride wide.
        const Approach approach{solidPairs, margin + 2 * pair.stride()};
        forEachLeafPair(treeA, treeB, approach, m_around.traversal, [&](const LeafRef& a, const LeafRef& b) {
            fetch(a->shape);
            fetch(b->shape);
            if (pair.stride() > 0) [[unlikely]]
                testPosedLeaves(pair, a, b, found);
            else
                testLeaves(pair, a, treeA.shapeOf(a), b, treeB.shapeOf(b), found);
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
        const float searched = contacts.size() > 0 || found.clearance == infinity ? margin : found.clearance;
        added.margin = selected(found.lasting, searched, 0);
        added.substep = selected(earlier != &PairBatch::unknown, earlier->substep, m_input.substep);
        added.grounded = (bitIf(contacts.size() > 0) & bitIf(earlier->grounded)) != 0;
        added.reported = (bitIf(found.known) & bitIf(earlier->reported)) != 0;
        added.posed = pair.stride() > 0;
        added.offset = pair.apart();
        added.rotationA = pair.a.rotation;
        added.rotationB = pair.b.rotation;
        m_results.addLastMade({pair.a.slot, selected(pair.b.isDynamic(), pair.b.slot, none)}, pair.a.center.rounded(),
                              {});
        return found.clearance;
    }

    /// Where posing moves the leaves, they get the verdict that they would on bodies of their own. A contact then
    /// pushes the real bodies, with the speeds that posing adds.
    void testPosedLeaves(const Encounter& whole, const LeafRef& a, const LeafRef& b, Findings& found) {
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
            found.known = found.known && old != nullptr && old->partA == a->part && old->partB == b->part;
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
    std::span<const BodyPair> m_old; // Those of the last step that come after all pairs so far.
    std::uint32_t m_first = 0;       // The place of the batch's first pair.
    PairBatch m_batch;
    std::array<Range, lanes> m_lasting; // The contacts of each lane, in the step's list.
    std::array<std::array<BodySummary, 2>, lanes> m_spares;
    std::uint32_t m_tested = none; // The first body of the last pair that was tested.
    std::uint32_t m_deepPairs = 0; // Of that body.
};

} // namespace

void updatePairs(const PairInput& input, Range range, PairContext around, PairResults& results) {
    if (range.size() > 0)
        PairUpdater{input, around, results}.run(range);
}

} // namespace carom::detail
