#include "report/pair_scanner.hpp"

#include "contact/rules.hpp"
#include "report/path.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// One of the two bodies.
struct Party {
    Party(const Core& core, std::span<const PoseSweep> allSweeps, std::uint32_t which, Point zero)
        : index(which), body(core.state.bodies[which]), pivot(body.center - zero) {
        if (body.posed)
            sweeps = std::ranges::equal_range(allSweeps, which, {}, &PoseSweep::body);
    }

    [[nodiscard]] Motion motionFrom(const Path& path, float time) const {
        Motion motion = path.from(time);
        motion.offset += pivot;
        return motion;
    }
    [[nodiscard]] PlacedTree treeAt(const Motion& motion) const {
        return body.placed(index, motion.offset, rotationAfter(body, motion.turned));
    }
    [[nodiscard]] MovingLeaf moving(const LeafRef& leaf, const Motion& motion) const {
        return movingLeaf(body, motion, leaf);
    }
    [[nodiscard]] const PoseSweep* sweepOf(const LeafRef& leaf) const {
        const auto found = std::ranges::lower_bound(sweeps, leaf.id, {}, &PoseSweep::leaf);
        return found != sweeps.end() && found->leaf == leaf.id ? &*found : nullptr;
    }

    std::uint32_t index;
    const Body& body;
    Vec2 pivot;
    std::span<const PoseSweep> sweeps;
};

/// Why two leaves matter to each other.
struct Purposes {
    std::optional<TouchKind> touch;
    bool aStrikes = false;
    bool bStrikes = false;

    [[nodiscard]] bool any() const { return touch || aStrikes || bStrikes; }
};

class PairScanner {
public:
    PairScanner(const Core& core, std::span<const PoseSweep> sweeps, float solidMargin, IdPair bodies,
                Findings& findings)
        : m_core(core), m_findings(findings), m_solidMargin(solidMargin), m_zero(smallerOf(core.state, bodies).center),
          m_a(core, sweeps, bodies.a, m_zero), m_b(core, sweeps, bodies.b, m_zero) {
        const Report report = m_a.body.report | m_b.body.report;
        m_contacts = hasAny(report, Report::Contacts) &&
                     (m_a.body.type != BodyType::Static || m_b.body.type != BodyType::Static);
        m_overlaps = hasAny(report, Report::Overlaps);
        m_sweepsContacts = m_contacts && !m_a.body.isDynamic() && !m_b.body.isDynamic();
    }

    void scan() {
        const std::size_t firstSighting = m_findings.sightings.size();
        m_firstStrike = m_findings.strikes.size();
        if (m_a.body.tree->sweepsMotion || m_b.body.tree->sweepsMotion || m_sweepsContacts)
            scanPaths();
        scanEnd();
        const std::span sightings = std::span{m_findings.sightings}.subspan(firstSighting);
        if (!std::is_sorted(sightings.begin(), sightings.end()))
            std::sort(sightings.begin(), sightings.end());
    }

    /// Carries the weapon on by the hit window, and gives the strike to the highest priority that it reaches.
    Strike rankedStrike(const Strike& first) {
        const Party& attacker = first.attacker == m_a.index ? m_a : m_b;
        const Party& target = first.attacker == m_a.index ? m_b : m_a;
        const float time = first.time * m_core.seconds;
        const auto motionOf = [&](const Party& side) {
            return side.motionFrom(Path{m_core, side.body}, std::max(0.F, time - 1e-4F * m_core.seconds)).from(time);
        };
        const Motion weaponMotion = motionOf(attacker);
        const Motion targetMotion = motionOf(target);
        const Vec2 point = Point::at(first.point) - m_zero;
        const Vec2 velocity =
            relativeVelocity(targetMotion, point - targetMotion.offset, weaponMotion, point - weaponMotion.offset);
        const PlacedTree weaponTree = attacker.treeAt(weaponMotion);
        const PlacedTree targetTree = target.treeAt(targetMotion);
        const PoseSweep* sweep = attacker.sweepOf(first.weapon);
        const Convex weapon =
            sweep != nullptr
                ? sweep->at(first.time).placed({weaponMotion.offset, weaponTree.frame.rotation}, 4 * tolerance::touch)
                : first.weapon.placed(weaponTree.frame, weaponTree.extraRadius + 4 * tolerance::touch);
        const Vec2 move = (sweep != nullptr ? first.normal : unitOr(velocity, {})) * m_core.settings.hitWindow;

        const Rect core = weapon.coreBounds();
        GateProbe probe = probeFor({core.center(), core.size() / 2, weapon.radius}, {}, 0, move);
        probe.roles = bitsOf(Role::Hurt);
        Strike best = first;
        float bestFraction = -1;
        forEachLeafNear(targetTree, probe, m_findings.descent, [&](const LeafRef& part) {
            if (part->priority <= first.part->priority || !part->meets(*first.weapon.leaf))
                return;
            ++m_findings.descent.leafTests;
            const auto cast = castConvex(weapon, move, targetTree.shapeOf(part));
            if (cast && std::tuple{best.part->priority, cast->fraction, part->part->key, part.id} <
                            std::tuple{part->priority, bestFraction, best.part->part->key, best.part.id}) {
                best.part = part;
                best.point = (m_zero + cast->point).rounded();
                best.normal = -cast->normal;
                bestFraction = cast->fraction;
            }
        });
        return best;
    }

private:
    static const Body& smallerOf(const State& state, IdPair bodies) {
        const Body& a = state.bodies[bodies.a];
        const Body& b = state.bodies[bodies.b];
        return a.tree->all.radius <= b.tree->all.radius ? a : b;
    }

    static RolePairs rolesFor(bool contacts) {
        constexpr RolePairs always = RolePairs{}.add(Role::Sensor, Role::Any).add(Role::Hit, Role::Hurt);
        constexpr RolePairs withSolids = RolePairs{always}.add(Role::Solid, Role::Solid);
        return contacts ? withSolids : always;
    }

    [[nodiscard]] Purposes purposesOf(const Leaf& a, const Leaf& b) const {
        Purposes purposes{
            {},
            hasAny(a.role, Role::Hit) && hasAny(b.role, Role::Hurt) && m_core.mayMeet(m_a.index, m_b.index),
            hasAny(b.role, Role::Hit) && hasAny(a.role, Role::Hurt) && m_core.mayMeet(m_a.index, m_b.index)};
        if (m_contacts && hasAny(a.role, Role::Solid) && hasAny(b.role, Role::Solid) &&
            m_core.mayMeet(m_a.index, m_b.index))
            purposes.touch = TouchKind::Contact;
        else if (hasAny(a.role | b.role, Role::Sensor))
            purposes.touch = TouchKind::Sensor;
        else if (m_overlaps && (purposes.aStrikes || purposes.bStrikes))
            purposes.touch = TouchKind::Overlap;
        return purposes;
    }

    /// Those for which the leaves are followed along their paths.
    [[nodiscard]] Purposes sweptPurposesOf(const Leaf& a, const Leaf& b) const {
        const auto senses = [](const Leaf& leaf) {
            return hasAny(leaf.role, Role::Sensor) && leaf.sweep != Sweep::None;
        };
        Purposes purposes = purposesOf(a, b);
        purposes.aStrikes = purposes.aStrikes && a.sweep != Sweep::None;
        purposes.bStrikes = purposes.bStrikes && b.sweep != Sweep::None;
        const bool swept = purposes.touch == TouchKind::Contact  ? m_sweepsContacts
                           : purposes.touch == TouchKind::Sensor ? senses(a) || senses(b)
                                                                 : purposes.aStrikes || purposes.bStrikes;
        if (!swept)
            purposes.touch.reset();
        return purposes;
    }

    /// `time` is infinite if they only came near, and `gap` if this is not where the step ended.
    void note(const LeafRef& a, const LeafRef& b, const Purposes& purposes, Vec2 point, Vec2 normal, float time,
              float gap) {
        const Vec2 inWorld = (m_zero + point).rounded();
        if (purposes.touch) {
            const State& state = m_core.state;
            m_findings.sightings.push_back(
                {{state.idOf(m_a.index), state.idOf(m_b.index), a->part, b->part, inWorld, normal, *purposes.touch},
                 time,
                 gap});
        }
        if (purposes.aStrikes && time <= 1)
            offer({m_a.index, m_b.index, a, b, time, inWorld, normal});
        if (purposes.bStrikes && time <= 1)
            offer({m_b.index, m_a.index, b, a, time, inWorld, -normal});
    }

    /// A body that is passing through a one-way part is not in contact with it.
    void dropPassing(const LeafRef& a, const LeafRef& b, Vec2 normal, float depth, Purposes& purposes) const {
        if (purposes.touch == TouchKind::Contact &&
            !blocks(m_a.body, a->oneWay, m_b.body, b->oneWay, normal, depth, false))
            purposes.touch.reset();
    }

    void scanEnd() {
        const PlacedTree treeA = m_a.body.placed(m_a.index, m_zero);
        const PlacedTree treeB = m_b.body.placed(m_b.index, m_zero);
        const bool solids = !m_a.body.tree->solid.empty() && !m_b.body.tree->solid.empty();
        const Approach approach{rolesFor(m_contacts), solids ? m_solidMargin : tolerance::touch};
        forEachLeafPair(treeA, treeB, approach, m_findings.descent, [&](const LeafRef& a, const LeafRef& b) {
            ++m_findings.descent.leafTests;
            const bool solid = hasAny(a->role, Role::Solid) && hasAny(b->role, Role::Solid);
            const float margin = solid ? m_solidMargin : tolerance::touch;
            const Proximity near = proximity(treeA, a, treeB, b, margin);
            if (near.distance > margin)
                return;
            Purposes purposes = purposesOf(*a.leaf, *b.leaf);
            dropPassing(a, b, near.normal, -near.distance, purposes);
            const bool touches = near.distance <= (solid ? 2 * tolerance::touch : 0);
            note(a, b, purposes, near.middle(), near.normal, touches ? 1 : infinity, near.distance);
        });
    }

    void scanPaths() {
        const Path pathA{m_core, m_a.body};
        const Path pathB{m_core, m_b.body};
        for (float time = 0; time < m_core.seconds;) {
            const float end = std::min(pathA.nextCorner(time), pathB.nextCorner(time));
            const Motion motionA = m_a.motionFrom(pathA, time);
            const Motion motionB = m_b.motionFrom(pathB, time);
            scanStretch(motionA, motionB, end);
            for (const PoseSweep& sweep : m_a.sweeps)
                scanPoses(sweep, m_a, motionA, m_b, motionB, end);
            for (const PoseSweep& sweep : m_b.sweeps)
                scanPoses(sweep, m_b, motionB, m_a, motionA, end);
            time = end;
        }
    }

    void scanStretch(const Motion& motionA, const Motion& motionB, float end) {
        const float start = motionA.time;
        const auto swingOf = [&](const Body& body, const Motion& motion) {
            return std::min(std::abs(motion.spin) * (end - start), 2.F) * body.leverOf(body.tree->all);
        };
        const float swing = swingOf(m_a.body, motionA) + swingOf(m_b.body, motionB);
        const Vec2 move = (motionA.velocity - motionB.velocity) * (end - start);
        const PlacedTree treeA = m_a.treeAt(motionA);
        const PlacedTree treeB = m_b.treeAt(motionB);
        const Approach approach{rolesFor(m_sweepsContacts), swing + 2 * tolerance::touch, move};
        forEachLeafPair(treeA, treeB, approach, m_findings.descent, [&](const LeafRef& a, const LeafRef& b) {
            Purposes purposes = sweptPurposesOf(*a.leaf, *b.leaf);
            if (!purposes.any() || m_a.sweepOf(a) != nullptr || m_b.sweepOf(b) != nullptr)
                return;
            ++m_findings.descent.leafTests;
            // Solids that bounced touched only to within the impact solver's precision.
            const bool solid = hasAny(a->role, Role::Solid) && hasAny(b->role, Role::Solid);
            const Convex shapeA = a.placed(treeA.frame, treeA.extraRadius + (solid ? 2 * tolerance::touch : 0));
            const Convex shapeB = treeB.shapeOf(b);
            const auto cast = castConvex(
                swing > 0 ? a.placed(treeA.frame, treeA.extraRadius + approach.margin) : shapeA, move, shapeB);
            if (!cast)
                return;
            const float time = start + (end - start) * cast->fraction;
            std::optional<Arrival> arrival;
            if (swing > 0)
                arrival = turningTouch(m_a.moving(a, motionA), m_b.moving(b, motionB), time, end);
            else
                arrival = {time, {0, -cast->normal, {cast->point + motionB.velocity * (time - start)}, {}, 1}};
            if (!arrival)
                return;
            dropPassing(a, b, arrival->near.normal, arrival->time > 0 ? 0 : infinity, purposes);
            note(a, b, purposes, arrival->near.middle(), arrival->near.normal, arrival->time / m_core.seconds,
                 infinity);
        });
    }

    static std::optional<Arrival> turningTouch(const MovingLeaf& a, const MovingLeaf& b, float start, float end) {
        std::optional<Arrival> arrival = Arrival{start, proximity(a.at(start), b.at(start)), false};
        const float precision = precisionOf(a.motion, a.shape.coreReach({}), b.motion, b.shape.coreReach({}), end);
        for (int tries = 0; tries < 16 && arrival && !arrival->reached; ++tries)
            arrival = timeOfImpact(a, b, {arrival->time, arrival->near}, end, 0, precision);
        return arrival && arrival->reached ? arrival : std::nullopt;
    }

    void scanPoses(const PoseSweep& sweep, const Party& own, const Motion& carrier, const Party& other,
                   const Motion& motion, float end) {
        const LeafRef leaf{&own.body.tree->leaves[sweep.leaf], {}, sweep.leaf};
        const float span = end - carrier.time;
        const float swing = std::min(std::abs(motion.spin) * span, 2.F) * other.body.leverOf(other.body.tree->all);
        GateProbe probe =
            probeFor({carrier.offset, {}, sweep.reach}, {}, swing, (carrier.velocity - motion.velocity) * span);
        probe.roles = rolesFor(m_sweepsContacts).partners(bitsOf(leaf->role));
        forEachLeafNear(other.treeAt(motion), probe, m_findings.descent, [&](const LeafRef& met) {
            const bool ownIsA = &own == &m_a;
            const Purposes purposes =
                ownIsA ? sweptPurposesOf(*leaf.leaf, *met.leaf) : sweptPurposesOf(*met.leaf, *leaf.leaf);
            if (!purposes.any() || !leaf->meets(*met.leaf))
                return;
            ++m_findings.descent.leafTests;
            if (const auto touch =
                    firstTouch(sweep, carrier, own.body.rotation, other.moving(met, motion), end, m_core.seconds))
                note(ownIsA ? leaf : met, ownIsA ? met : leaf, purposes, touch->near.middle(),
                     ownIsA ? touch->near.normal : -touch->near.normal, touch->time / m_core.seconds, infinity);
        });
    }

    /// Keeps the earliest strike of each Hit part.
    void offer(const Strike& strike) {
        const auto order = [](const Strike& one) {
            return std::tuple{one.time, one.part->part->key, one.weapon.id, one.part.id};
        };
        for (Strike& known : std::span{m_findings.strikes}.subspan(m_firstStrike)) {
            if (known.weapon->part == strike.weapon->part && known.attacker == strike.attacker) {
                if (order(strike) < order(known))
                    known = strike;
                return;
            }
        }
        m_findings.strikes.push_back(strike);
    }

    const Core& m_core;
    Findings& m_findings;
    float m_solidMargin;
    Point m_zero; // Of all coordinates here.
    Party m_a;
    Party m_b;
    std::size_t m_firstStrike = 0;
    bool m_contacts = false;
    bool m_overlaps = false;
    bool m_sweepsContacts = false; // No solver reports these.
};

} // namespace

void chooseStrikes(const Core& core, std::span<const PoseSweep> sweeps, Findings& findings) {
    constexpr std::size_t ahead = 8;
    const State& state = core.state;
    std::vector<Strike>& strikes = findings.strikes;
    const auto keyOf = [&](const Strike& one) {
        return StrikeLog::Key{state.idOf(one.attacker), state.idOf(one.target), one.weapon->part};
    };
    std::size_t kept = 0;
    for (std::size_t i = 0; i < strikes.size(); ++i) {
        state.strikes.prefetch(keyOf(strikes[std::min(i + ahead, strikes.size() - 1)]));
        const Strike& strike = strikes[i];
        if (!state.strikes.isArmed(state, keyOf(strike)))
            continue;
        const bool ranked = state.bodies[strike.target].tree->ranked;
        strikes[kept++] =
            ranked ? PairScanner{core, sweeps, 0, {strike.attacker, strike.target}, findings}.rankedStrike(strike)
                   : strike;
    }
    strikes.resize(kept);
}

void scanPair(const Core& core, std::span<const PoseSweep> sweeps, float solidMargin, IdPair bodies,
              Findings& findings) {
    PairScanner{core, sweeps, solidMargin, {std::min(bodies.a, bodies.b), std::max(bodies.a, bodies.b)}, findings}
        .scan();
}

} // namespace carom::detail
