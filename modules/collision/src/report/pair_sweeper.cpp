#include "report/pair_sweeper.hpp"

namespace carom::detail {
namespace {

std::optional<Arrival> turningTouch(const MovingLeaf& a, const MovingLeaf& b, float start, float end) {
    const float precision = precisionOf(a.motion, a.shape.coreReach({}), b.motion, b.shape.coreReach({}), end);
    Pursuit pursuit{a, b, start};
    Pursuit::Result result = Pursuit::Result::Unfinished;
    for (int tries = 0; tries < tolerance::turningSearches && result == Pursuit::Result::Unfinished; ++tries)
        result = pursuit.advance(end, 0, precision);
    return result == Pursuit::Result::Reached ? std::optional{pursuit.now()} : std::nullopt;
}

} // namespace

PairSweeper::PairSweeper(const ScanInput& input, const ScannedPair& pair, Observations& seen, Traversal& traversal)
    : m_input(input), m_pair(pair), m_seen(seen), m_traversal(traversal), m_a(input, pair.ids[0].index, pair.zero),
      m_b(input, pair.ids[1].index, pair.zero) {}

template <typename Visit>
void PairSweeper::forEachStretch(const Visit& visit) const {
    const Path pathA{m_input.paths, m_a.body};
    const Path pathB{m_input.paths, m_b.body};
    for (float time = 0; time < m_input.paths.seconds;) {
        const float end = std::min(pathA.nextCorner(time), pathB.nextCorner(time));
        visit(stretchOf(m_a.motionFrom(pathA, time), m_b.motionFrom(pathB, time), end));
        time = end;
    }
}

void PairSweeper::sweep(const LeafRef& a, const LeafRef& b) {
    if (m_whole)
        return sweepLeaves(*m_whole, a, b);
    forEachStretch([&](const Stretch& stretch) {
        sweepLeaves(stretch, a, b);
        if (stretch.motionA.time == 0 && stretch.end == m_input.paths.seconds)
            m_whole = stretch;
    });
}

void PairSweeper::sweepAll() {
    forEachStretch([&](const Stretch& stretch) {
        scanStretch(stretch);
        for (const PoseSweep& sweep : m_a.sweeps)
            scanPoses(sweep, m_a, stretch.motionA, m_b, stretch.motionB, stretch.end);
        for (const PoseSweep& sweep : m_b.sweeps)
            scanPoses(sweep, m_b, stretch.motionB, m_a, stretch.motionA, stretch.end);
    });
}

PairSweeper::Stretch PairSweeper::stretchOf(const Motion& motionA, const Motion& motionB, float end) const {
    const float seconds = end - motionA.time;
    const auto swingOf = [&](const Body& body, const Motion& motion) {
        return (motion.spin != 0 ? std::min(std::abs(motion.spin) * seconds, 2.F) * body.leverOf(body.tree->all) : 0) +
               body.stride;
    };
    return {motionA,
            motionB,
            end,
            m_a.treeAt(motionA),
            m_b.treeAt(motionB),
            (motionA.velocity - motionB.velocity) * seconds,
            swingOf(m_a.body, motionA) + swingOf(m_b.body, motionB)};
}

void PairSweeper::scanStretch(const Stretch& stretch) {
    const Approach approach{reportedRoles(m_pair.sweepsContacts), stretch.swing + 2 * tolerance::touch, stretch.move};
    forEachLeafPair(stretch.treeA, stretch.treeB, approach, m_traversal, [&](const LeafRef& a, const LeafRef& b) {
        ++m_traversal.leafTests;
        if (m_pair.isWorthSweeping(m_input, *a.leaf, *b.leaf))
            sweepLeaves(stretch, a, b);
    });
}

void PairSweeper::sweepLeaves(const Stretch& stretch, const LeafRef& a, const LeafRef& b) {
    const auto& [motionA, motionB, end, treeA, treeB, move, swing] = stretch;
    const float start = motionA.time;
    Purposes purposes = m_pair.sweptPurposesOf(*a.leaf, *b.leaf);
    const bool undecided = m_pair.isUndecided(m_input, *a.leaf, *b.leaf);
    const Purposes ifPassing =
        undecided ? m_pair.sweptShare(m_pair.purposesInPassing(*a.leaf, *b.leaf), *a.leaf, *b.leaf) : purposes;
    if (!(purposes.any() || ifPassing.any()) || m_a.sweepOf(a) != nullptr || m_b.sweepOf(b) != nullptr)
        return;
    // Solids that bounced touched only to within the impact solver's precision.
    const bool solid = areSolid(*a.leaf, *b.leaf);
    const Convex shapeA = a.placed(treeA.frame, treeA.extraRadius + (solid ? 2 * tolerance::touch : 0));
    const Convex shapeB = treeB.shapeOf(b);
    const auto cast = castConvex(
        swing > 0 ? a.placed(treeA.frame, treeA.extraRadius + swing + 2 * tolerance::touch) : shapeA, move, shapeB);
    if (!cast)
        return;
    const float time = start + (end - start) * cast->fraction;
    std::optional<Arrival> arrival;
    if (swing > 0)
        arrival = turningTouch(m_a.moving(a, motionA, end, m_input.paths.seconds),
                               m_b.moving(b, motionB, end, m_input.paths.seconds), time, end);
    else
        arrival = {time, {0, -cast->normal, {cast->point + motionB.velocity * (time - start)}, {}, 1}};
    if (!arrival)
        return;
    if (undecided && arrival->time > 0) {
        purposes = m_pair.passes(m_input, *a.leaf, *b.leaf, arrival->near.normal, 0) ? ifPassing : purposes;
    } else if (undecided) {
        // A contact that is there from the start has begun already, or begins where the step ends.
        const Proximity near = proximity(treeA.shapeOf(a), shapeB);
        const bool passes = m_pair.passes(m_input, *a.leaf, *b.leaf, near.normal, -near.distance);
        purposes = (passes ? ifPassing : Purposes{}).withStrikers(purposes.strikers());
    }
    m_seen.note(m_input.state, m_pair, {a, b}, purposes,
                {arrival->near.middle(), arrival->near.normal, arrival->time / m_input.paths.seconds, infinity,
                 arrival->time > 0 ? 0 : infinity});
}

void PairSweeper::scanPoses(const PoseSweep& sweep, const Party& own, const Motion& carrier, const Party& other,
                            const Motion& motion, float end) {
    const LeafRef leaf = own.body.tree->leaf(sweep.leaf);
    const float span = end - carrier.time;
    const float swing =
        std::min(std::abs(motion.spin) * span, 2.F) * other.body.leverOf(other.body.tree->all) + other.body.stride;
    const Vec2 middle = (sweep.from + sweep.to) / 2;
    const float ownSwing = std::min(std::abs(carrier.spin) * span, 2.F) * length(middle);
    const Frame frame{carrier.offset, rotationAfter(own.body, carrier.turned)};
    GateProbe probe = probeFor({middle, {}, sweep.spread}, frame, swing + ownSwing + tolerance::contactMargin,
                               (carrier.velocity - motion.velocity) * span);
    probe.roles = reportedRoles(m_pair.sweepsContacts).partners(bitsOf(leaf->role));
    forEachLeafNear(other.treeAt(motion), probe, m_traversal, [&](const LeafRef& met) {
        const bool ownIsA = &own == &m_a;
        const Purposes purposes =
            ownIsA ? m_pair.sweptPurposesOf(*leaf.leaf, *met.leaf) : m_pair.sweptPurposesOf(*met.leaf, *leaf.leaf);
        if (!purposes.any() || !leaf->meets(*met.leaf))
            return;
        ++m_traversal.leafTests;
        if (const auto touch =
                firstTouch(sweep, carrier, own.body.rotation, other.moving(met, motion, end, m_input.paths.seconds),
                           end, m_input.paths.seconds))
            m_seen.note(m_input.state, m_pair, {ownIsA ? leaf : met, ownIsA ? met : leaf}, purposes,
                        {touch->near.middle(), ownIsA ? touch->near.normal : -touch->near.normal,
                         touch->time / m_input.paths.seconds, infinity, -touch->near.distance});
    });
}

Strike PairSweeper::rankedStrike(const Strike& first) {
    const Party& attacker = first.key.attacker.index == m_a.index ? m_a : m_b;
    const Party& target = first.key.attacker.index == m_a.index ? m_b : m_a;
    const float time = first.time * m_input.paths.seconds;
    const auto motionOf = [&](const Party& side) {
        return side
            .motionFrom(Path{m_input.paths, side.body},
                        std::max(0.F, time - tolerance::justBefore * m_input.paths.seconds))
            .from(time);
    };
    const Motion weaponMotion = motionOf(attacker);
    const Motion targetMotion = motionOf(target);
    const Vec2 point = Point::at(first.point) - m_pair.zero;
    const Vec2 velocity = relativeVelocity(targetMotion, weaponMotion, point);
    const PlacedTree weaponTree = attacker.treeAt(weaponMotion);
    const PlacedTree targetTree = target.treeAt(targetMotion);
    const PoseSweep* sweep = attacker.sweepOf(first.weapon);
    const bool isPosed = sweep != nullptr || attacker.body.tree->motionOf(*first.weapon.leaf) != nullptr;
    Convex weapon = sweep != nullptr ? sweep->at(first.time).placed({weaponMotion.offset, weaponTree.frame.rotation})
                    : isPosed        ? attacker.moving(first.weapon, weaponMotion, time, m_input.paths.seconds).at(time)
                                     : weaponTree.shapeOf(first.weapon);
    weapon.radius += 4 * tolerance::touch;
    const Vec2 move = (isPosed ? first.normal : unitOr(velocity, {})) * m_input.runtime.settings.hitWindow;

    const Rect core = weapon.coreBounds();
    GateProbe probe = probeFor({core.center(), core.size() / 2, weapon.radius}, {}, 0, move);
    probe.roles = bitsOf(Role::Hurt);
    Strike best = first;
    float bestFraction = -1;
    forEachLeafNear(targetTree, probe, m_traversal, [&](const LeafRef& part) {
        if (part->priority <= first.part->priority || !part->meets(*first.weapon.leaf))
            return;
        ++m_traversal.leafTests;
        const auto cast = castConvex(weapon, move, targetTree.shapeOf(part));
        if (cast && std::tuple{best.part->priority, cast->fraction, part->part->key, part.id} <
                        std::tuple{part->priority, bestFraction, best.part->part->key, best.part.id}) {
            best.part = part;
            best.point = (m_pair.zero + cast->point).rounded();
            best.normal = -cast->normal;
            bestFraction = cast->fraction;
        }
    });
    return best;
}

} // namespace carom::detail
