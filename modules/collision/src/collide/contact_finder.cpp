#include "collide/contact_finder.hpp"

#include "collide/verdict.hpp"

#include <utility>

namespace carom::detail {
namespace {

auto keyOf(const LeafContact& contact) {
    return std::pair{contact.leafA, contact.leafB};
}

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

/// Works through one chunk of the pairs.
class PairUpdater {
public:
    PairUpdater(const State& state, const Paths& paths, PairContext around, ContactSet& output)
        : m_state(state), m_paths(paths), m_around(around), m_output(output) {}

    void run(std::span<const IdPair> pairs, std::span<float> clearances) {
        const ContactSet& old = m_state.contacts;
        auto earlier = std::ranges::lower_bound(old.pairs, pairs.front(), {}, &BodyPair::bodies);
        for (std::size_t i = 0; i < pairs.size();) {
            m_around.pairs = pairsOfOneBody(pairs, i);
            m_deepPairs = 0;
            for (const IdPair ids : m_around.pairs) {
                if (i + 8 < pairs.size() && pairs.size() < m_paths.motions.size())
                    prefetchPair(m_state, m_paths, pairs[i + 8], pairs[i + 4]);
                while (earlier != old.pairs.end() && earlier->bodies < ids)
                    ++earlier;
                clearances[i++] =
                    update(ids, earlier != old.pairs.end() && earlier->bodies == ids ? &*earlier : nullptr);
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

    /// Returns the pair's clearance.
    float update(IdPair ids, const BodyPair* earlier) {
        if (!m_state.bodies[ids.a].isDynamic() || !m_state.mayMeet(ids.a, ids.b))
            return infinity;
        const Encounter pair{m_state, m_paths, ids};
        if (pair.b.isAsleep())
            return 0;
        const float margin = contactMarginOf(pair);
        if (pair.a.isFresh() || pair.b.isFresh())
            earlier = nullptr;
        if (earlier != nullptr && reuse(pair, *earlier, margin))
            return earlier->clearance - tolerance::reuse;
        if (const float gap = length(pair.apart()) - (reachOf(pair.a) + reachOf(pair.b)); gap > margin)
            return gap;
        return test(pair, earlier, margin);
    }

    bool reuse(const Encounter& pair, const BodyPair& earlier, float margin) {
        if (earlier.margin + tolerance::contactMargin / 2 < margin || pair.a.isChanged() || pair.b.isChanged())
            return false;
        const Vec2 drift = pair.apart() - earlier.offset;
        const Vec2 turnA = turnBack(earlier.rotationA, pair.a.rotation);
        const Vec2 turnB = turnBack(earlier.rotationB, pair.b.rotation);
        const float strayed = manhattan(drift) + swingOf(pair.a, turnA.y, pair.b, turnB.y, manhattan(pair.apart()));
        if (strayed > tolerance::reuse || std::min(turnA.x, turnB.x) < tolerance::reuseFacing ||
            !isVerdictLasting(pair, m_around.veto))
            return false;
        BodyPair& kept = m_output.add(earlier, m_state.contacts.of(earlier));
        kept.pivot = pair.a.center.rounded();
        kept.drift = drift;
        kept.turnedA = turnA.y;
        kept.turnedB = turnB.y;
        return true;
    }

    float test(const Encounter& pair, const BodyPair* earlier, float margin) {
        const PlacedTree treeA = pair.treeA();
        const PlacedTree treeB = pair.treeB();
        const std::uint32_t first = countOf(m_output.contacts);
        Findings found{earlier != nullptr ? m_state.contacts.of(*earlier) : std::span<const LeafContact>{}, margin};
        found.clearance = pair.a.tree->isLone() && pair.b.tree->isLone() ? infinity : margin;
        // Two discs are tested as quickly as their contact is copied.
        found.lasting = isVerdictLasting(pair, m_around.veto) && !(pair.a.disc && pair.b.disc) && pair.stride() == 0;
        // A posed leaf starts a stride from where the tree has it, and its margin may be another stride wide.
        const Approach approach{solidPairs, margin + 2 * pair.stride()};
        forEachLeafPair(treeA, treeB, approach, m_around.traversal, [&](const LeafRef& a, const LeafRef& b) {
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
            std::ranges::sort(std::span{m_output.contacts}.subspan(first), {}, keyOf);
        if (contacts.size() > 0 || (found.lasting && pair.a.support != Support::Free && found.clearance >= margin))
            m_output.pairs.push_back({.bodies = pair.ids,
                                      .contacts = contacts,
                                      .clearance = found.clearance,
                                      .margin = found.lasting ? margin : 0,
                                      .substep = earlier != nullptr ? earlier->substep : 0,
                                      .grounded = earlier != nullptr && earlier->grounded,
                                      .posed = pair.stride() > 0,
                                      .pivot = pair.a.center.rounded(),
                                      .offset = pair.apart(),
                                      .rotationA = pair.a.rotation,
                                      .rotationB = pair.b.rotation});
        return found.clearance;
    }

    /// Where posing moves the leaves, they get the verdict that they would on bodies of their own. A contact then
    /// pushes the real bodies, with the speeds that posing adds.
    void testPosedLeaves(const Encounter& whole, const LeafRef& a, const LeafRef& b, Findings& found) {
        const PosedEncounter posed{whole, *a.leaf, *b.leaf};
        const Encounter& pair = posed.pair;
        const std::size_t earlier = m_output.contacts.size();
        const float margin = std::exchange(found.margin, std::max(found.margin, contactMarginOf(pair)));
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
            found.clearance = std::min(found.clearance, found.margin);
            return;
        }
        if (shapeA.count + shapeB.count == 2 && shapeA.corner(0) == shapeB.corner(0))
            leaves.near.normal = normalForTwins(pair.ids, pair.a.center.rounded());
        const auto match = std::ranges::lower_bound(found.before, std::pair{a.id, b.id}, {}, keyOf);
        const LeafContact* old =
            match != found.before.end() && keyOf(*match) == std::pair{a.id, b.id} ? &*match : nullptr;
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
        LeafContact contact{leaves.a.id, leaves.b.id, leaves.a->part, leaves.b->part, near.normal};
        contact.count = near.count;
        contact.material = materialAlongSlide(pair, leaves, m_around);
        for (unsigned i = 0; i < near.count; ++i)
            contact.points[i] = {near.points[i], near.gaps[i]};
        if (old != nullptr)
            inheritImpulses(contact, *old, near.deepest());
        m_output.contacts.push_back(contact);
    }

    const State& m_state;
    const Paths& m_paths;
    PairContext m_around;
    ContactSet& m_output;
    std::uint32_t m_deepPairs = 0;
};

bool approaches(const Encounter& pair, Traversal& traversal) {
    const PlacedTree treeA = pair.treeA();
    const PlacedTree treeB = pair.treeB();
    const Approach approach{solidPairs, tolerance::contactMargin + pair.swing(), pair.move()};
    bool near = false;
    forEachLeafPair(treeA, treeB, approach, traversal, [&](const LeafRef& a, const LeafRef& b) {
        ++traversal.leafTests;
        near = near ||
               castConvex(a.placed(treeA.frame, treeA.extraRadius + approach.margin), approach.move, treeB.shapeOf(b));
    });
    return near;
}

/// Islands that woke bring back their contacts. These are tested again, since a material may have changed.
void mergeWoken(State& state) {
    if (state.woken.pairs.empty())
        return;
    for (const BodyPair& pair : state.woken.pairs)
        state.contacts.add(pair, state.woken.of(pair)).margin = 0;
    state.woken.clear();
    std::ranges::sort(state.contacts.pairs, {}, [](const BodyPair& pair) {
        return std::pair{pair.bodies, pair.contacts.begin};
    });
}

} // namespace

std::span<const std::uint32_t> ContactFinder::approachedSleepers(std::span<const IdPair> pairs) {
    m_sleepers.clear();
    if (m_runtime.settings.sleep)
        m_sleepers.reserve(std::bit_ceil(m_state.bodies.size()));
    if (!m_state.hasSleepers())
        return {};
    Traversal traversal = m_runtime.traversal();
    for (const IdPair ids : pairs) {
        if (m_state.bodies[ids.b].isAsleep() && m_state.mayMeet(ids.a, ids.b) &&
            approaches({m_state, m_paths, ids}, traversal))
            m_sleepers.push_back(ids.b);
    }
    m_runtime.count(traversal);
    return m_sleepers;
}

void ContactFinder::update(std::span<const IdPair> pairs) {
    mergeWoken(m_state);
    m_clearances.resize(pairs.size());
    const std::size_t shareable = needsVeto(m_state, m_runtime.veto, pairs) ? 0 : pairs.size();
    const std::uint32_t chunks = m_runtime.workers.split(shareable, 256, [&](Chunk chunk) {
        const Range range = wholeBodies(pairs, chunk);
        ChunkData& data = m_chunks[chunk.index];
        data.output.clear();
        data.traversal = m_runtime.traversal(chunk);
        if (range.size() > 0)
            PairUpdater{m_state, m_paths, {{}, m_runtime.veto, data.traversal}, data.output}.run(
                pairs.subspan(range.begin, range.size()), std::span{m_clearances}.subspan(range.begin, range.size()));
    });
    for (std::uint32_t i = 0; i < chunks; ++i)
        m_runtime.count(m_chunks[i].traversal);
    if (chunks == 1)
        std::swap(m_state.contacts, m_chunks[0].output);
    else
        join(chunks);
}

/// Each thread copies its own output, which is still in its cache.
void ContactFinder::join(std::uint32_t chunks) {
    ContactSet& all = m_state.contacts;
    IdPair total{0, 0};
    for (ChunkData& data : std::span{m_chunks}.first(chunks)) {
        data.firstPair = std::exchange(total.a, total.a + countOf(data.output.pairs));
        data.firstContact = std::exchange(total.b, total.b + countOf(data.output.contacts));
    }
    all.pairs.resize(total.a);
    all.contacts.resize(total.b);
    m_runtime.workers.forEach(chunks, 1, [&](std::uint32_t chunk) {
        const ChunkData& data = m_chunks[chunk];
        std::ranges::copy(data.output.contacts, all.contacts.begin() + data.firstContact);
        auto pair = all.pairs.begin() + data.firstPair;
        for (const BodyPair& own : data.output.pairs) {
            *pair = own;
            (pair++)->contacts = {own.contacts.begin + data.firstContact, own.contacts.end + data.firstContact};
        }
    });
}

} // namespace carom::detail
