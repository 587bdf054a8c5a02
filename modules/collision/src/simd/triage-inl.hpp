/// Tells which pairs of bodies need a test of their leaves. kernels.cpp includes this once for each instruction set,
/// after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

// Fields are loaded four at a time.
static_assert(offsetof(BodySummary, velocity) == offsetof(BodySummary, rotation) + 8 &&
              offsetof(BodySummary, reach) == offsetof(BodySummary, spin) + 12 &&
              offsetof(BodySummary, facts) == offsetof(BodySummary, radius) + 4);
static_assert(offsetof(BodyPair, margin) == offsetof(BodyPair, contacts) + 12 &&
              offsetof(BodyPair, rotationA) == offsetof(BodyPair, offset) + 8);

/// A BodySummary in each lane.
struct Summaries {
    HWY_INLINE explicit Summaries(const BodySummary* const* each) {
        const Frames first = gatherFields(each, &BodySummary::rotation);
        const Frames second = gatherFields(each, &BodySummary::spin);
        const Frames third = gatherFields(each, &BodySummary::radius);
        rotation = first.position;
        velocity = first.rotation;
        spin = second.position.x;
        acceleration = second.position.y;
        lever = second.rotation.x;
        reach = second.rotation.y;
        radius = third.position.x;
        facts = hn::BitCast(words, third.position.y);
    }

    Vectors rotation;
    Vectors velocity;
    Vector spin;
    Vector acceleration;
    Vector lever;
    Vector reach;
    Vector radius;
    hn::Vec<Words> facts;
};

/// One vector's worth of a PairBatch.
class Triage {
public:
    HWY_INLINE Triage(PairBatch& batch, unsigned lane, const PairLimits& limits)
        : m_batch(batch), m_lane(lane), m_limits(limits), m_a(&batch.a[lane]), m_b(&batch.b[lane]),
          m_apart(loadVectors(batch.apart, lane)) {}

    HWY_INLINE void run() const {
        const Vector margin = contactMargin();
        const Vector distance = lengthOf(m_apart);
        const Vector gap = distance - (m_a.reach + m_b.reach);
        store(margin, m_batch.margin, m_lane);
        store(gap, m_batch.gap, m_lane);
        note(m_batch.clear, hn::Or(hn::Gt(gap, margin), surelyStrike(distance, gap)));
        note(m_batch.special, hn::Or(either(Fact::special), has(m_a.facts, Fact::dynamic, 0)));
        const LaneMask twoWay = has(eitherFacts(), Fact::oneWay, 0);
        note(m_batch.lone, hn::And(hn::And(both(Fact::dynamic | Fact::lone), twoWay), hn::Gt(distance, all(0))));
        const LaneMask lasting = hn::AndNot(isLively(), twoWay);
        note(m_batch.lasting, lasting);
        if (const LaneMask unchanged = hn::AndNot(either(Fact::changed), lasting); !hn::AllFalse(floats, unchanged))
            findKept(unchanged, margin);
    }

private:
    using Fact = BodySummary;

    /// Where the bodies lay when their leaves were last tested.
    struct Earlier {
        Vectors offset;
        Vectors rotationA;
        Vectors rotationB;
    };
    struct Strayed {
        Vectors drift;
        Vectors turnA;
        Vectors turnB;
        Vector way;    // px.
        Vector facing; // The cosine of the larger turn.
    };

    HWY_INLINE void note(std::uint32_t& bits, LaneMask flags) const { bits |= bitsOf(flags) << m_lane; }

    /// Whether, of some facts, just those that are `wanted` hold.
    static HWY_INLINE LaneMask has(hn::Vec<Words> facts, unsigned some, unsigned wanted) {
        return hn::RebindMask(floats, hn::Eq(hn::And(facts, hn::Set(words, some)), hn::Set(words, wanted)));
    }
    [[nodiscard]] HWY_INLINE hn::Vec<Words> eitherFacts() const { return hn::Or(m_a.facts, m_b.facts); }
    [[nodiscard]] HWY_INLINE LaneMask either(unsigned fact) const { return has(eitherFacts(), fact, fact); }
    [[nodiscard]] HWY_INLINE LaneMask both(unsigned facts) const {
        return has(hn::And(m_a.facts, m_b.facts), facts, facts);
    }
    /// They may bounce, and are in no pile.
    [[nodiscard]] HWY_INLINE LaneMask isLively() const {
        return has(eitherFacts(), Fact::piled | Fact::bouncy, Fact::bouncy);
    }
    [[nodiscard]] HWY_INLINE Vectors velocity() const {
        return {m_a.velocity.x - m_b.velocity.x, m_a.velocity.y - m_b.velocity.y};
    }

    [[nodiscard]] HWY_INLINE Vector contactMargin() const {
        const Vector seconds = all(m_limits.seconds);
        // A body that is too slow to bounce again is caught before it lands.
        const Vector falling = hn::IfThenElseZero(
            either(Fact::bouncy), all(2.5F) * larger(m_a.acceleration, m_b.acceleration) * seconds * seconds);
        // Contacts begin before the bodies touch in a pile, and where a blow must go through a body to its support.
        const LaneMask speculative =
            hn::Or(either(Fact::piled), hn::And(has(eitherFacts(), Fact::bouncy | Fact::held, Fact::held),
                                                has(m_b.facts, Fact::dynamic, Fact::dynamic)));
        const Vector speed = lengthOf(velocity()) + m_a.spin * m_a.lever +
                             m_b.spin * smaller(m_b.lever, manhattanOf(m_apart) + m_a.lever);
        const Vector ahead = smaller(speed * seconds, all(m_limits.speculativeReach) * smaller(m_a.radius, m_b.radius));
        return all(m_limits.contactMargin) + larger(falling, hn::IfThenElseZero(speculative, ahead));
    }

    /// Whether they are discs whose verdict at the start of the step is sure to be that they strike.
    [[nodiscard]] HWY_INLINE LaneMask surelyStrike(Vector distance, Vector gap) const {
        const LaneMask plain = hn::And(both(Fact::plainDisc | Fact::dynamic),
                                       has(eitherFacts(), Fact::piled | Fact::special | Fact::bouncy, Fact::bouncy));
        // Above any threshold for a bounce, with room for rounding.
        const Vector speed =
            all(2 * m_limits.slowestBounce) + all(4 * m_limits.seconds) * larger(m_a.acceleration, m_b.acceleration) +
            all(1e-3F) *
                (m_a.spin * m_a.reach + m_b.spin * m_b.reach + manhattanOf(m_a.velocity) + manhattanOf(m_b.velocity));
        const Vector closing = hn::Abs(velocity().x * m_apart.x + velocity().y * m_apart.y);
        return hn::And(plain,
                       hn::And(hn::Ge(gap, all(-m_limits.contactMargin / 2)), hn::Gt(closing, speed * distance)));
    }

    /// px that the bodies may move against each other before their leaves are tested again; negative if they must be
    /// now. The leaves were looked for within `earlierMargin`.
    [[nodiscard]] HWY_INLINE Vector reuseDistance(LaneMask touching, Vector earlierMargin, Vector margin) const {
        const Vector inPile =
            smaller(larger(all(m_limits.pileReuse) * smaller(m_a.radius, m_b.radius), all(m_limits.reuse)),
                    all(m_limits.mostReuse));
        const Vector spare = earlierMargin - margin;
        const Vector exact = all(m_limits.reuse) + hn::IfThenZeroElse(touching, larger(spare, all(0)));
        // Within this, leaves that were too far apart for a contact cannot have come to touch.
        const Vector clear = spare + all(m_limits.contactMargin);
        const Vector loose = larger(exact, hn::IfThenElse(touching, smaller(clear, inPile), clear));
        const Vector allowed = hn::IfThenElse(hn::Lt(spare, all(-m_limits.contactMargin / 2)), all(-1),
                                              hn::IfThenElse(both(Fact::dynamic | Fact::piled), loose, exact));
        // The one contact of two single leaves follows them as they close, and no other leaf can come between.
        const LaneMask single = hn::And(touching, both(Fact::dynamic | Fact::piled | Fact::lone));
        return hn::IfThenElse(hn::And(single, hn::Gt(earlierMargin, all(0))), inPile, allowed);
    }

    [[nodiscard]] HWY_INLINE Strayed strayedFrom(const Earlier& earlier) const {
        const Vectors drift{m_apart.x - earlier.offset.x, m_apart.y - earlier.offset.y};
        const Vectors turnA = turnedBack(earlier.rotationA, m_a.rotation);
        const Vectors turnB = turnedBack(earlier.rotationB, m_b.rotation);
        const auto swingOf = [&](const Vectors& turn, const Summaries& body, const Summaries& other) HWY_ATTR {
            return (hn::Abs(turn.y) + (all(1) - turn.x)) * smaller(body.lever, manhattanOf(m_apart) + other.reach);
        };
        // Field by field, for the reason that outlookFrom() gives.
        return {{drift.x, drift.y},
                {turnA.x, turnA.y},
                {turnB.x, turnB.y},
                manhattanOf(drift) + swingOf(turnA, m_a, m_b) + swingOf(turnB, m_b, m_a),
                smaller(hn::IfThenElse(hn::Gt(m_a.lever, all(0)), turnA.x, all(1)),
                        hn::IfThenElse(hn::Gt(m_b.lever, all(0)), turnB.x, all(1)))};
    }

    HWY_INLINE void findKept(LaneMask unchanged, Vector margin) const {
        const BodyPair* const* pairs = &m_batch.earlier[m_lane];
        const auto [contacts, distances] = gatherFields(pairs, &BodyPair::contacts);
        const Frames first = gatherFields(pairs, &BodyPair::offset);
        const Earlier earlier{first.position, first.rotation, gatherFields(pairs, &BodyPair::rotationB).position};
        const LaneMask untouched =
            hn::RebindMask(floats, hn::Eq(hn::BitCast(words, contacts.x), hn::BitCast(words, contacts.y)));
        const Vector allowed =
            hn::IfThenElse(unchanged, reuseDistance(hn::Not(untouched), distances.y, margin), all(-1));
        const auto isWithin = [&](const Strayed& strayed) HWY_ATTR {
            return hn::And(hn::And(hn::Ge(allowed, all(0)), hn::Le(strayed.way, allowed)),
                           hn::Or(hn::Ge(strayed.facing, all(m_limits.reuseFacing)), untouched));
        };
        const Strayed strayed = strayedFrom(earlier);
        const LaneMask kept = isWithin(strayed);
        Frames straying{strayed.drift, {strayed.turnA.y, strayed.turnB.y}};
        Vector way = strayed.way;
        note(m_batch.kept, kept);

        // Bodies that turn together, as in a drum, still lie as they did. Their contacts turn with them.
        const Vectors offset = turned(strayed.turnB, earlier.offset);
        const LaneMask near = hn::Le(manhattanOf({m_apart.x - offset.x, m_apart.y - offset.y}), allowed);
        if (!hn::AllFalse(floats, hn::AndNot(kept, near))) {
            const Vectors rotation = turned(strayed.turnB, earlier.rotationA);
            const Vector size = larger(lengthOf(rotation), all(1e-18F));
            const Strayed rest = strayedFrom({offset, {rotation.x / size, rotation.y / size}, m_b.rotation});
            straying = {choose(kept, straying.position, rest.drift),
                        choose(kept, straying.rotation, {rest.turnA.y, rest.turnB.y})};
            way = hn::IfThenElse(kept, way, rest.way);
            const LaneMask turns = hn::AndNot(kept, hn::And(near, isWithin(rest)));
            note(m_batch.kept, turns);
            note(m_batch.turned, turns);
        }
        storeFrames(straying, &m_batch.straying[m_lane]);
        store(distances.x - way, m_batch.clearance, m_lane);
    }

    PairBatch& m_batch;
    unsigned m_lane;
    const PairLimits& m_limits;
    Summaries m_a;
    Summaries m_b;
    Vectors m_apart;
};

void triagePairs(PairBatch& batch, std::uint32_t count, const PairLimits& limits) {
    batch.lasting = batch.kept = batch.turned = batch.clear = batch.special = batch.lone = 0;
    for (unsigned lane = 0; lane < count; lane += width)
        Triage{batch, lane, limits}.run();
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
