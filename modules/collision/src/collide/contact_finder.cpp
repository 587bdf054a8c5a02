#include "collide/contact_finder.hpp"

#include "collide/rules.hpp"

namespace carom::detail {
namespace {

/// Radians a step. A lasting contact treats turning as a straight move, which holds only below this.
constexpr float fastTurn = 0.3F;
/// px a step. Outside a pile, an arrival that is faster is an impact.
constexpr float fastArrival = 2;
/// px of overlap, past which a contact counts as deep.
constexpr float deep = 2;

auto keyOf(const LeafContact& contact) {
    return std::pair{contact.leafA, contact.leafB};
}

/// Two bodies at the start of a step, with the first one's pivot at zero.
struct Encounter {
    Encounter(const Core& core, IdPair pair)
        : ids(pair), a(core.state.bodies[pair.a]), b(core.state.bodies[pair.b]), motionA(core.motions[a.slot]),
          motionB(core.motionOf(b)), offset(b.center - a.center), seconds(core.seconds) {}

    [[nodiscard]] PlacedTree treeA() const { return a.placed(ids.a, {}, a.rotation); }
    [[nodiscard]] PlacedTree treeB() const { return b.placed(ids.b, offset, b.rotation); }
    /// Of the first against the second.
    [[nodiscard]] Vec2 move() const { return motionA.offsetAt(seconds) - motionB.offsetAt(seconds); }
    [[nodiscard]] float swing() const {
        return swingOf(a, motionA.spin * seconds, b, motionB.spin * seconds, manhattan(offset) + manhattan(move()));
    }
    [[nodiscard]] bool bouncy() const { return restitutionOf(a, b) > 0; }
    [[nodiscard]] bool inPile() const { return (a.piled || b.piled) && !bouncy(); }
    [[nodiscard]] float gravity() const {
        return std::max(manhattan(motionA.acceleration), manhattan(motionB.acceleration));
    }

    /// Leaves within this get a contact, unless they bounce.
    [[nodiscard]] float margin() const {
        if (bouncy())
            return tolerance::contactMargin + 2.5F * gravity() * seconds * seconds;
        if (!a.piled && !b.piled)
            return tolerance::contactMargin;
        const float size = std::min(a.tree->solid.radius + a.extraRadius, b.tree->solid.radius + b.extraRadius);
        const float lever = std::min(b.lever, manhattan(offset) + a.lever);
        const float speed = length(motionA.velocity - motionB.velocity) + std::abs(motionA.spin) * a.lever +
                            std::abs(motionB.spin) * lever;
        return tolerance::contactMargin + std::min(speed * seconds, 2 * size);
    }

    IdPair ids;
    const Body& a;
    const Body& b;
    const Motion& motionA;
    const Motion& motionB;
    Vec2 offset;
    float seconds;
};

/// Works through one share of the pairs.
class PairUpdater {
public:
    PairUpdater(const Core& core, ContactFinder::ShareData& share) : m_core(core), m_share(share) {}

    void run(std::span<const IdPair> pairs, std::span<float> clearances) {
        const ContactSet& old = m_core.state.contacts;
        auto earlier = std::ranges::lower_bound(old.pairs, pairs.front(), {}, &BodyPair::bodies);
        for (std::size_t i = 0; i < pairs.size();) {
            const std::uint32_t firstPair = countOf(m_share.output.pairs);
            const std::uint32_t firstContact = countOf(m_share.output.contacts);
            m_share.found.clear();
            m_deepPairs = 0;
            for (const std::uint32_t body = pairs[i].a; i < pairs.size() && pairs[i].a == body; ++i) {
                if (i + 8 < pairs.size() && pairs.size() < m_core.motions.size())
                    prefetchPair(m_core.state, m_core, pairs[i + 8], pairs[i + 4]);
                while (earlier != old.pairs.end() && earlier->bodies < pairs[i])
                    ++earlier;
                const bool known = earlier != old.pairs.end() && earlier->bodies == pairs[i];
                clearances[i] = update(pairs[i], known ? &*earlier : nullptr);
            }
            if (m_share.output.contacts.size() > firstContact + 1 && !m_share.found.empty())
                shieldInnerEdges(m_core.state, m_share.output, firstPair, m_share.found);
        }
    }

private:
    /// Returns the pair's clearance.
    float update(IdPair ids, const BodyPair* earlier) {
        const Encounter pair{m_core, ids};
        if (!pair.a.isDynamic() || !m_core.state.mayMeet(ids.a, ids.b))
            return infinity;
        if (pair.b.isAsleep())
            return 0;
        const float margin = pair.margin();
        if (const float gap = length(pair.offset) - (reachOf(pair.a) + reachOf(pair.b)); gap > margin)
            return gap;

        if (pair.a.isFresh() || pair.b.isFresh())
            earlier = nullptr;
        if (earlier != nullptr && reuse(pair, *earlier, margin))
            return earlier->clearance - tolerance::reuse;
        return test(pair, earlier, margin);
    }

    bool reuse(const Encounter& pair, const BodyPair& earlier, float margin) {
        if (earlier.margin + tolerance::contactMargin / 2 < margin || pair.a.isChanged() || pair.b.isChanged())
            return false;
        const Vec2 drift = pair.offset - earlier.offset;
        const Vec2 turnA = turnBack(earlier.rotationA, pair.a.rotation);
        const Vec2 turnB = turnBack(earlier.rotationB, pair.b.rotation);
        const float strayed = manhattan(drift) + swingOf(pair.a, turnA.y, pair.b, turnB.y, manhattan(pair.offset));
        if (strayed > tolerance::reuse || std::min(turnA.x, turnB.x) < 0.9995F)
            return false;
        BodyPair& kept = m_share.output.add(earlier, m_core.state.contacts.of(earlier));
        kept.pivot = pair.a.center.rounded();
        kept.drift = drift;
        kept.turnedA = turnA.y;
        kept.turnedB = turnB.y;
        return true;
    }

    float test(const Encounter& pair, const BodyPair* earlier, float margin) {
        const PlacedTree treeA = pair.treeA();
        const PlacedTree treeB = pair.treeB();
        const bool lone = pair.a.tree->isLone() && pair.b.tree->isLone();
        const auto before = earlier != nullptr ? m_core.state.contacts.of(*earlier) : std::span<const LeafContact>{};
        const std::size_t first = m_share.found.size();
        float clearance = lone ? infinity : margin;
        bool settled = !pair.bouncy() && !pair.a.tree->oneWay && !pair.b.tree->oneWay && !(pair.a.disc && pair.b.disc);
        float deepest = 0;
        forEachLeafPair(treeA, treeB, {solidPairs, margin}, m_share.descent, [&](const LeafRef& a, const LeafRef& b) {
            ++m_share.descent.leafTests;
            const Convex shapeA = treeA.shapeOf(a);
            const Convex shapeB = treeB.shapeOf(b);
            Proximity near = proximity(shapeA, shapeB, margin, pair.b.isDynamic() ? 0 : tolerance::floorFavour);
            if (near.distance > margin) {
                clearance = std::min(clearance, margin);
                return;
            }
            if (shapeA.count + shapeB.count == 2 && shapeA.corner(0) == shapeB.corner(0))
                near.normal =
                    rotationOf(static_cast<double>(mixBits(pair.ids.a * 65599ULL + pair.ids.b) % 6283) / 1000);
            const auto match = std::ranges::lower_bound(before, std::pair{a.id, b.id}, {}, keyOf);
            const LeafContact* old =
                match != before.end() && keyOf(*match) == std::pair{a.id, b.id} ? &*match : nullptr;
            const bool pushed = old != nullptr && old->total > 0;
            if (blocks(pair.a, a->oneWay, pair.b, b->oneWay, near.normal, -near.distance, pushed) &&
                rests(pair, shapeA, shapeB, near, pushed)) {
                m_share.found.push_back({contactOf(a, b, near, old), a, b, near.face});
                deepest = std::min(deepest, near.distance);
            } else {
                clearance = std::min(clearance, near.distance);
                settled = false;
            }
        });
        if (deepest < -deep && pair.b.isDynamic() && ++m_deepPairs > tolerance::deepContacts) {
            m_share.found.resize(first);
            return infinity;
        }
        if (m_share.found.size() > first || (settled && pair.a.supported))
            record(pair, std::span{m_share.found}.subspan(first),
                   {.clearance = clearance, .margin = settled ? margin : 0});
        return clearance;
    }

    /// Whether two leaves within the margin belong to the resting solver.
    static bool rests(const Encounter& pair, const Convex& a, const Convex& b, const Proximity& near, bool pushed) {
        const Vec2 point = near.points[near.deepest()];
        const Vec2 velocity = relativeVelocity(pair.motionA, point, pair.motionB, point - pair.offset);
        const float closing = -dot(velocity, near.normal);
        const float seconds = pair.seconds;
        const float drift = 2 * seconds * pair.gravity();
        if (pair.bouncy()) {
            const float threshold = bounceThreshold(pair.a, pair.motionA.acceleration, pair.b,
                                                    pair.motionB.acceleration, near.normal, seconds) +
                                    (pushed ? drift / 2 : 0);
            if (closing > threshold || (-closing > threshold && near.distance > -tolerance::contactMargin))
                return false;
        }
        if (near.distance < -tolerance::contactMargin)
            return true;
        const auto spinsFast = [&](const Body& body, const Motion& motion) {
            return body.lever > 0 && std::abs(motion.spin) * seconds > fastTurn;
        };
        if (spinsFast(pair.a, pair.motionA) || spinsFast(pair.b, pair.motionB))
            return false;
        if (pushed || closing * seconds <= std::max(near.distance, 0.F))
            return true;
        if (closing * seconds > fastArrival && !pair.inPile())
            return false;
        const Vec2 across = perpendicular(unitOr(velocity, near.normal));
        const bool misses = a.extent(across) + b.extent(-across) < 0 || a.extent(-across) + b.extent(across) < 0;
        return !misses && !grazes(a, b, pair.b.isDynamic(), near, velocity, drift);
    }

    static LeafContact contactOf(const LeafRef& a, const LeafRef& b, const Proximity& near, const LeafContact* old) {
        LeafContact contact{a.id, b.id, a->part, b->part, near.normal};
        contact.count = static_cast<std::uint8_t>(near.count);
        for (unsigned i = 0; i < near.count; ++i)
            contact.points[i] = {near.points[i], near.gaps[i]};
        if (old == nullptr || old->shielded || dot(old->normal, near.normal) < 0.5F)
            return contact;
        contact.slideImpulse = old->slideImpulse;
        contact.substep = old->substep;
        for (unsigned i = 0; i < old->count; ++i) {
            const unsigned heir = old->count == near.count ? i : near.deepest();
            contact.points[heir].impulse += old->points[i].impulse;
        }
        return contact;
    }

    void record(const Encounter& pair, std::span<ContactFinder::Found> found, BodyPair result) {
        ContactSet& output = m_share.output;
        if (found.size() > 1)
            std::ranges::sort(found, {}, [](const ContactFinder::Found& one) { return keyOf(one.contact); });
        result.bodies = pair.ids;
        result.contacts = {countOf(output.contacts), countOf(output.contacts) + countOf(found)};
        result.pivot = pair.a.center.rounded();
        result.offset = pair.offset;
        result.rotationA = pair.a.rotation;
        result.rotationB = pair.b.rotation;
        for (ContactFinder::Found& one : found) {
            one.pair = countOf(output.pairs);
            one.index = countOf(output.contacts);
            output.contacts.push_back(one.contact);
        }
        output.pairs.push_back(result);
    }

    const Core& m_core;
    ContactFinder::ShareData& m_share;
    std::uint32_t m_deepPairs = 0;
};

bool approaches(const Encounter& pair, Descent& descent) {
    const PlacedTree treeA = pair.treeA();
    const PlacedTree treeB = pair.treeB();
    const Approach approach{solidPairs, tolerance::contactMargin + pair.swing(), pair.move()};
    bool near = false;
    forEachLeafPair(treeA, treeB, approach, descent, [&](const LeafRef& a, const LeafRef& b) {
        ++descent.leafTests;
        near = near ||
               castConvex(a.placed(treeA.frame, treeA.extraRadius + approach.margin), approach.move, treeB.shapeOf(b));
    });
    return near;
}

/// Islands that woke bring back their contacts.
void mergeWoken(State& state) {
    if (state.woken.pairs.empty())
        return;
    for (const BodyPair& pair : state.woken.pairs)
        state.contacts.add(pair, state.woken.of(pair));
    state.woken.clear();
    std::ranges::sort(state.contacts.pairs, {}, [](const BodyPair& pair) {
        return std::pair{pair.bodies, pair.contacts.begin};
    });
}

} // namespace

bool ContactFinder::wakeApproached(Core& core, std::span<const IdPair> pairs) {
    if (!core.state.hasSleepers())
        return false;
    const std::size_t awake = core.state.active.size();
    Descent descent = core.descent();
    for (const IdPair ids : pairs) {
        if (core.state.bodies[ids.b].isAsleep() && core.state.mayMeet(ids.a, ids.b) && approaches({core, ids}, descent))
            core.activate(ids.b);
    }
    core.count(descent);
    return core.state.active.size() > awake;
}

void ContactFinder::update(Core& core, std::span<const IdPair> pairs) {
    mergeWoken(core.state);
    m_clearances.resize(pairs.size());
    const std::uint32_t shares = core.workers.share(pairs.size(), 256, [&](Share share) {
        // One body's pairs stay together.
        const auto aligned = [&](std::uint32_t i) {
            while (i > 0 && i < pairs.size() && pairs[i].a == pairs[i - 1].a)
                ++i;
            return i;
        };
        const Range range{aligned(share.of(pairs.size()).begin), aligned(share.of(pairs.size()).end)};
        ShareData& data = m_shares[share.index];
        data.output.clear();
        data.descent = core.descent(share);
        if (range.size() > 0)
            PairUpdater{core, data}.run(pairs.subspan(range.begin, range.size()),
                                        std::span{m_clearances}.subspan(range.begin, range.size()));
    });
    for (std::uint32_t i = 0; i < shares; ++i)
        core.count(m_shares[i].descent);
    if (shares == 1)
        std::swap(core.state.contacts, m_shares[0].output);
    else
        join(core, shares);
}

/// Each thread copies its own output, which is still in its cache.
void ContactFinder::join(Core& core, std::uint32_t shares) {
    ContactSet& all = core.state.contacts;
    IdPair total{0, 0};
    for (ShareData& data : std::span{m_shares}.first(shares)) {
        data.firstPair = std::exchange(total.a, total.a + countOf(data.output.pairs));
        data.firstContact = std::exchange(total.b, total.b + countOf(data.output.contacts));
    }
    all.pairs.resize(total.a);
    all.contacts.resize(total.b);
    core.workers.forEach(shares, 1, [&](std::uint32_t share) {
        const ShareData& data = m_shares[share];
        std::ranges::copy(data.output.contacts, all.contacts.begin() + data.firstContact);
        auto pair = all.pairs.begin() + data.firstPair;
        for (const BodyPair& own : data.output.pairs) {
            *pair = own;
            (pair++)->contacts = {own.contacts.begin + data.firstContact, own.contacts.end + data.firstContact};
        }
    });
}

} // namespace carom::detail
