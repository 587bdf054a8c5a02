#include "report/pair_scanner.hpp"

#include "collide/encounter.hpp"
#include "report/scanned_pair.hpp"

#include <utility>

namespace carom::detail {
namespace {

// Copying these is quicker than the `rep stos` with which g++ clears a new one.
const Strike blankStrike;
const Sighting blankSighting;

/// So few active bodies stay in the nearest caches, and fetching them ahead would only cost time.
constexpr std::size_t fewBodies = 256;

/// A part of a step in which neither body's path has a corner.
struct Stretch {
    Motion motionA;
    Motion motionB;
    float end = 0;
    PlacedTree treeA; ///< At the start.
    PlacedTree treeB;
    Vec2 move;       ///< Of the first against the second.
    float swing = 0; ///< px that turning and poses may add to it.
};

class PairScanner : private ScannedPair {
public:
    PairScanner(const ScanInput& input, IdPair bodies, Findings& findings)
        : ScannedPair(input, bodies), m_findings(findings),
          m_ids{input.state.idOf(bodies.a), input.state.idOf(bodies.b)} {}

    /// Adds the leaves that came near each other to Findings::meetings. Returns whether there is anything for report()
    /// to do.
    bool gather() {
        const PlacedTree treeA = m_a.body.placed(m_a.index, m_zero);
        const PlacedTree treeB = m_b.body.placed(m_b.index, m_zero);
        const bool solids = (m_a.body.tree->all.roles & m_b.body.tree->all.roles & bitsOf(Role::Solid)) != 0;
        Approach approach{rolesFor(m_contacts), solids ? m_input.solidMargin : tolerance::touch};
        PlacedTree searched = treeA;
        Meetings::Way way;
        if (isSwept() && isStraight(m_a) && isStraight(m_b)) {
            way = {m_input.paths.motionOf(m_a.body).offset - m_input.paths.motionOf(m_b.body).offset, Course::Unknown};
            coverMove(way.move, searched, approach);
        } else if (isSwept()) {
            // A short way of any shape is covered by a margin around its end.
            const float stray = strayOf(m_a) + strayOf(m_b) + tolerance::sweepDoubt;
            m_scansPaths = !(stray < std::min(reachOfAll(m_a.body), reachOfAll(m_b.body)));
            if (!m_scansPaths) {
                way.stray = stray;
                approach.margin += stray;
            }
        }
        Meetings& meetings = m_findings.meetings;
        const std::uint32_t first = meetings.size();
        forEachLeafPair(searched, treeB, approach, m_findings.traversal, [&](const LeafRef& a, const LeafRef& b) {
            const float margin = areSolid(*a.leaf, *b.leaf) ? m_input.solidMargin : tolerance::touch;
            if (const TouchRecord* touch = m_findings.earlier.find(m_ids, a->part, b->part);
                touch != nullptr && onlyLasts(*touch, a, b))
                return meetings.addLasting(treeA, a, treeB, b, {&m_zero, &m_findings.earlier.endingOf(*touch), margin});
            if (hasAny(a->role | b->role, Role::Hit))
                prefetchStrike({a.leaf, b.leaf});
            if (way.course != Course::Clear && !(a->isBox && b->isBox) && isOnlySwept(*a.leaf, *b.leaf))
                meetings.addUnmeasured(a, b);
            else
                meetings.add(treeA, a, treeB, b, margin, way);
        });
        m_meetingsEnd = meetings.size();
        return m_meetingsEnd > first || m_scansPaths;
    }

    /// Takes its own meetings off the front of `near`. `whole` is room for noteMeeting().
    void report(std::span<const std::uint32_t>& near, TouchFinder& before, std::optional<Stretch>& whole) {
        m_before = &before;
        const std::size_t firstSighting = m_findings.sightings.size();
        if (m_scansPaths)
            scanPaths();
        whole.reset();
        for (; !near.empty() && near[0] < m_meetingsEnd; near = near.subspan(1))
            noteMeeting(m_findings.meetings[near[0]], whole);
        const std::span sightings = std::span{m_findings.sightings}.subspan(firstSighting);
        const auto areUnsorted = [](const Sighting& first, const Sighting& second) {
            const bool areAlike = first.touch.kind == second.touch.kind;
            const int order = areAlike ? compareParts(first.touch, second.touch) : 0;
            return order > 0 || (order == 0 && second < first);
        };
        if (sightings.size() > 1 && std::ranges::adjacent_find(sightings, areUnsorted) != sightings.end())
            std::sort(sightings.begin(), sightings.end());
    }

    /// Carries the weapon on by the hit window, and gives the strike to the highest priority that it reaches.
    Strike rankedStrike(const Strike& first) {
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
        const Vec2 point = Point::at(first.point) - m_zero;
        const Vec2 velocity = relativeVelocity(targetMotion, weaponMotion, point);
        const PlacedTree weaponTree = attacker.treeAt(weaponMotion);
        const PlacedTree targetTree = target.treeAt(targetMotion);
        const PoseSweep* sweep = attacker.sweepOf(first.weapon);
        const bool isPosed = sweep != nullptr || attacker.body.tree->motionOf(*first.weapon.leaf) != nullptr;
        Convex weapon = sweep != nullptr
                            ? sweep->at(first.time).placed({weaponMotion.offset, weaponTree.frame.rotation})
                        : isPosed ? attacker.moving(first.weapon, weaponMotion, time, m_input.paths.seconds).at(time)
                                  : weaponTree.shapeOf(first.weapon);
        weapon.radius += 4 * tolerance::touch;
        const Vec2 move = (isPosed ? first.normal : unitOr(velocity, {})) * m_input.runtime.settings.hitWindow;

        const Rect core = weapon.coreBounds();
        GateProbe probe = probeFor({core.center(), core.size() / 2, weapon.radius}, {}, 0, move);
        probe.roles = bitsOf(Role::Hurt);
        Strike best = first;
        float bestFraction = -1;
        forEachLeafNear(targetTree, probe, m_findings.traversal, [&](const LeafRef& part) {
            if (part->priority <= first.part->priority || !part->meets(*first.weapon.leaf))
                return;
            ++m_findings.traversal.leafTests;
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
    /// Whether two leaves whose touch has begun are plain boxes that can strike nothing, so that all that matters is
    /// where they end.
    [[nodiscard]] CAROM_INLINE bool onlyLasts(const TouchRecord& touch, const LeafRef& a, const LeafRef& b) const {
        if (m_mayPass || !a->isBox || !b->isBox || hasSurfaces(a, b))
            return false;
        const Purposes purposes = purposesOf(*a.leaf, *b.leaf);
        const Disarmed known = touch.kind == TouchKind::Contact ? Disarmed{} : touch.disarmed;
        return purposes.touch == touch.kind && known.covers({m_a.body, m_b.body, purposes.strikers});
    }

    static bool hasSurfaces(const LeafRef& a, const LeafRef& b) {
        return a->hasMaterial || b->hasMaterial || (a.id | b.id) >> 32U != 0;
    }

    /// Most weapons that touch a target have struck it already, which note() will look up.
    void prefetchStrike(const std::array<const Leaf*, 2>& leaves) const {
        const std::size_t side = hasAny(leaves[0]->role, Role::Hit) ? 0 : 1;
        m_input.state.strikes.prefetch({m_ids[side], m_ids[1 - side], leaves[side]->part});
        fetch(m_input.state.details[m_ids[side].index].rearmed);
    }

    /// Widens the search for leaves, from where the step ended to the whole of a straight move. A short move is cheaper
    /// as a margin around its middle.
    void coverMove(Vec2 move, PlacedTree& treeA, Approach& approach) const {
        approach.margin += 2 * tolerance::touch;
        if (4 * manhattan(move) < std::min(m_a.body.tree->all.radius, m_b.body.tree->all.radius)) {
            treeA.frame.position -= move / 2;
            approach.margin += length(move) / 2;
        } else {
            approach.move = -move;
        }
    }

    /// `time` is infinite if they only came near, and `gap` if this is not where the step ended. Returns the strikers
    /// that stay disarmed until the game arms them.
    CAROM_INLINE std::uint32_t note(const std::array<LeafRef, 2>& leaves, Purposes purposes, Vec2 point, Vec2 normal,
                                    float time, float gap, float depth) {
        const Vec2 inWorld = (m_zero + point).rounded();
        if (purposes.touch) {
            // Filled in place: copying a record that has just been written stalls the processor.
            Sighting& sighting = m_findings.sightings.emplace_back(blankSighting);
            TouchRecord& touch = sighting.touch;
            touch.a = m_ids[0];
            touch.b = m_ids[1];
            touch.partA = leaves[0]->part;
            touch.partB = leaves[1]->part;
            touch.point = inWorld;
            touch.normal = normal;
            touch.kind = *purposes.touch;
            if (hasSurfaces(leaves[0], leaves[1]))
                addSurfaces(leaves, touch);
            sighting.time = time;
            sighting.gap = gap;
        }
        std::uint32_t disarmed = 0;
        for (std::uint32_t strikers = time <= 1 ? purposes.strikers : 0; strikers != 0;) {
            const unsigned side = takeLowestBit(strikers);
            const StrikeLog::Key key{m_ids[side], m_ids[1 - side], leaves[side]->part};
            if (!m_input.state.strikes.isArmed(m_input.state, key)) {
                disarmed |= (m_input.state.details[key.attacker.index].hitRules.interval == 0 ? 1U : 0U) << side;
                continue;
            }
            Strike& strike = m_findings.strikes.emplace_back(blankStrike);
            strike.key = key;
            strike.weapon = leaves[side];
            strike.part = leaves[1 - side];
            strike.time = time;
            strike.depth = depth;
            strike.point = inWorld;
            strike.normal = normal * (1 - 2 * static_cast<float>(side));
        }
        return disarmed;
    }

    CAROM_NOINLINE void addSurfaces(const std::array<LeafRef, 2>& leaves, TouchRecord& touch) const {
        touch.materialA = leaves[0]->materialId();
        touch.materialB = leaves[1]->materialId();
        touch.cellA = m_a.body.tree->cellOf(leaves[0]);
        touch.cellB = m_b.body.tree->cellOf(leaves[1]);
    }

    /// `whole` keeps the stretch of two paths with no corner, once one meeting has needed it.
    void noteMeeting(const Meeting& meeting, std::optional<Stretch>& whole) {
        const auto& [a, b] = meeting.leaves;
        const bool endsNear = meeting.distance <= meeting.margin;
        if (meeting.course == Course::FromStart && !areSolid(*a.leaf, *b.leaf)) {
            noteFromStart(meeting, endsNear);
            return;
        }
        if (meeting.course != Course::Clear && isWorthSweeping(a, b)) {
            if (whole) {
                sweepLeaves(*whole, a, b);
            } else {
                forEachStretch([&](const Stretch& stretch) {
                    sweepLeaves(stretch, a, b);
                    if (stretch.motionA.time == 0 && stretch.end == m_input.paths.seconds)
                        whole = stretch;
                });
            }
        }
        if (endsNear)
            noteEnd(meeting, purposesOf(*a.leaf, *b.leaf), 0);
    }

    void noteFromStart(const Meeting& meeting, bool endsNear) {
        const auto& [a, b] = meeting.leaves;
        Purposes rest = purposesOf(*a.leaf, *b.leaf);
        const Purposes swept = sweptShare(rest, *a.leaf, *b.leaf);
        const Vec2 point = meeting.startPoint - m_input.paths.motionOf(m_b.body).offset;
        const std::uint32_t disarmed = note(meeting.leaves, {endsNear ? std::nullopt : swept.touch, swept.strikers},
                                            point, meeting.startNormal, 0, infinity, infinity);
        if (!endsNear)
            return;
        rest.strikers &= ~swept.strikers;
        noteEnd(meeting, rest, disarmed);
        if (swept.touch) {
            Sighting& sighting = m_findings.sightings.back();
            sighting.time = 0;
            sighting.start = {(m_zero + point).rounded(), meeting.startNormal};
        }
    }

    CAROM_INLINE void noteEnd(const Meeting& meeting, Purposes purposes, std::uint32_t disarmed) {
        const auto& [a, b] = meeting.leaves;
        if (purposes.touch == TouchKind::Contact && mayPass(*a.leaf, *b.leaf) &&
            (passes(*a.leaf, *b.leaf, meeting.normal, -meeting.distance) ||
             isEmerging(*a.leaf, *b.leaf, meeting.normal)))
            purposes = purposesOf(*a.leaf, *b.leaf, true);
        const bool touches = meeting.distance <= (areSolid(*a.leaf, *b.leaf) ? 2 * tolerance::touch : 0);
        disarmed |= note(meeting.leaves, purposes, meeting.point, meeting.normal, touches ? 1 : infinity,
                         meeting.distance, -meeting.distance);
        if (purposes.touch)
            m_findings.sightings.back().touch.disarmed = {m_a.body, m_b.body, disarmed};
    }

    /// False if a sweep could only find a touch that has begun already.
    [[nodiscard]] bool isWorthSweeping(const LeafRef& a, const LeafRef& b) {
        const Purposes purposes = sweptPurposesOf(*a.leaf, *b.leaf);
        if (purposes.strikers != 0 || (m_contacts && areSolid(*a.leaf, *b.leaf) && mayPass(*a.leaf, *b.leaf)))
            return true;
        if (purposes.touch && !m_earlierTouches)
            m_earlierTouches = m_before->find(m_input.state, {m_a.index, m_b.index});
        return purposes.touch && !hasTouch(*m_earlierTouches, *purposes.touch, a->part, b->part);
    }

    template <typename Visit>
    void forEachStretch(const Visit& visit) const {
        const Path pathA{m_input.paths, m_a.body};
        const Path pathB{m_input.paths, m_b.body};
        for (float time = 0; time < m_input.paths.seconds;) {
            const float end = std::min(pathA.nextCorner(time), pathB.nextCorner(time));
            visit(stretchOf(m_a.motionFrom(pathA, time), m_b.motionFrom(pathB, time), end));
            time = end;
        }
    }

    void scanPaths() {
        forEachStretch([&](const Stretch& stretch) {
            scanStretch(stretch);
            for (const PoseSweep& sweep : m_a.sweeps)
                scanPoses(sweep, m_a, stretch.motionA, m_b, stretch.motionB, stretch.end);
            for (const PoseSweep& sweep : m_b.sweeps)
                scanPoses(sweep, m_b, stretch.motionB, m_a, stretch.motionA, stretch.end);
        });
    }

    [[nodiscard]] Stretch stretchOf(const Motion& motionA, const Motion& motionB, float end) const {
        const float seconds = end - motionA.time;
        const auto swingOf = [&](const Body& body, const Motion& motion) {
            return (motion.spin != 0 ? std::min(std::abs(motion.spin) * seconds, 2.F) * body.leverOf(body.tree->all)
                                     : 0) +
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

    void scanStretch(const Stretch& stretch) {
        const Approach approach{rolesFor(m_sweepsContacts), stretch.swing + 2 * tolerance::touch, stretch.move};
        forEachLeafPair(stretch.treeA, stretch.treeB, approach, m_findings.traversal,
                        [&](const LeafRef& a, const LeafRef& b) {
                            ++m_findings.traversal.leafTests;
                            if (isWorthSweeping(a, b))
                                sweepLeaves(stretch, a, b);
                        });
    }

    void sweepLeaves(const Stretch& stretch, const LeafRef& a, const LeafRef& b) {
        const auto& [motionA, motionB, end, treeA, treeB, move, swing] = stretch;
        const float start = motionA.time;
        Purposes purposes = sweptPurposesOf(*a.leaf, *b.leaf);
        const bool undecided = m_contacts && areSolid(*a.leaf, *b.leaf) && mayPass(*a.leaf, *b.leaf);
        const Purposes ifPassing = undecided ? sweptPurposesOf(*a.leaf, *b.leaf, true) : purposes;
        if (!(purposes.any() || ifPassing.any()) || m_a.sweepOf(a) != nullptr || m_b.sweepOf(b) != nullptr)
            return;
        // Solids that bounced touched only to within the impact solver's precision.
        const bool solid = hasAny(a->role, Role::Solid) && hasAny(b->role, Role::Solid);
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
            purposes = passes(*a.leaf, *b.leaf, arrival->near.normal, 0) ? ifPassing : purposes;
        } else if (undecided) {
            // A contact that is there from the start has begun already, or begins where the step ends.
            const Proximity near = proximity(treeA.shapeOf(a), shapeB);
            purposes.touch = passes(*a.leaf, *b.leaf, near.normal, -near.distance) ? ifPassing.touch : std::nullopt;
        }
        note({a, b}, purposes, arrival->near.middle(), arrival->near.normal, arrival->time / m_input.paths.seconds,
             infinity, arrival->time > 0 ? 0 : infinity);
    }

    static std::optional<Arrival> turningTouch(const MovingLeaf& a, const MovingLeaf& b, float start, float end) {
        std::optional<Arrival> arrival = Arrival{start, proximity(a.at(start), b.at(start)), false};
        const float precision = precisionOf(a.motion, a.shape.coreReach({}), b.motion, b.shape.coreReach({}), end);
        for (int tries = 0; tries < tolerance::turningSearches && arrival && !arrival->reached; ++tries)
            arrival = timeOfImpact(a, b, {arrival->time, arrival->near}, end, 0, precision);
        return arrival && arrival->reached ? arrival : std::nullopt;
    }

    void scanPoses(const PoseSweep& sweep, const Party& own, const Motion& carrier, const Party& other,
                   const Motion& motion, float end) {
        const LeafRef leaf{&own.body.tree->leaves[sweep.leaf], {}, sweep.leaf};
        const float span = end - carrier.time;
        const float swing =
            std::min(std::abs(motion.spin) * span, 2.F) * other.body.leverOf(other.body.tree->all) + other.body.stride;
        GateProbe probe =
            probeFor({carrier.offset, {}, sweep.reach}, {}, swing, (carrier.velocity - motion.velocity) * span);
        probe.roles = rolesFor(m_sweepsContacts).partners(bitsOf(leaf->role));
        forEachLeafNear(other.treeAt(motion), probe, m_findings.traversal, [&](const LeafRef& met) {
            const bool ownIsA = &own == &m_a;
            const Purposes purposes =
                ownIsA ? sweptPurposesOf(*leaf.leaf, *met.leaf) : sweptPurposesOf(*met.leaf, *leaf.leaf);
            if (!purposes.any() || !leaf->meets(*met.leaf))
                return;
            ++m_findings.traversal.leafTests;
            if (const auto touch =
                    firstTouch(sweep, carrier, own.body.rotation, other.moving(met, motion, end, m_input.paths.seconds),
                               end, m_input.paths.seconds))
                note({ownIsA ? leaf : met, ownIsA ? met : leaf}, purposes, touch->near.middle(),
                     ownIsA ? touch->near.normal : -touch->near.normal, touch->time / m_input.paths.seconds, infinity,
                     -touch->near.distance);
        });
    }

    Findings& m_findings;
    std::array<BodyId, 2> m_ids;
    TouchFinder* m_before = nullptr;
    std::optional<std::span<const TouchRecord>> m_earlierTouches;
    std::uint32_t m_meetingsEnd = 0;
    bool m_scansPaths = false; // The meetings do not cover the way that the bodies came.
};

/// A posed body has a tree of its own, which is rarely in the cache.
void prefetchTrees(const State& state, IdPair forTrees, IdPair forGates) {
    for (const auto side : {&IdPair::a, &IdPair::b}) {
        fetch(*state.bodies[forTrees.*side].tree);
        if (const Tree& tree = *state.bodies[forGates.*side].tree; !tree.blocks.empty())
            fetch(tree.blocks.back());
    }
}

/// Of the strikes from `first` on, keeps the earliest of each part on each target.
void chooseStrikes(std::vector<Strike>& strikes, std::size_t first) {
    const auto order = [](const Strike& one) {
        return std::tuple{one.time, one.part->part->key, one.weapon.id, one.part.id};
    };
    const auto bodiesOf = [](const Strike& one) { return std::minmax(one.key.attacker.index, one.key.target.index); };
    std::size_t kept = first;
    std::size_t firstOfPair = first;
    for (const Strike& strike : std::span{strikes}.subspan(first)) {
        if (bodiesOf(strikes[firstOfPair]) != bodiesOf(strike))
            firstOfPair = kept;
        const std::span ofPair = std::span{strikes}.subspan(firstOfPair, kept - firstOfPair);
        if (const auto known = std::ranges::find(ofPair, strike.key, &Strike::key); known == ofPair.end())
            strikes[kept++] = strike;
        else if (order(strike) < order(*known))
            *known = strike;
    }
    strikes.resize(kept);
}

} // namespace

void scanPairs(const ScanInput& input, std::span<const IdPair> pairs, std::span<const TouchRecord> before,
               Findings& findings) {
    const bool prefetches = input.state.active.size() > fewBodies;
    TouchFinder finder{before};
    findings.earlier.fill(before);
    std::optional<Stretch> whole;
    std::array<std::optional<PairScanner>, 64> scanners;
    while (!pairs.empty()) {
        findings.meetings.clear();
        std::size_t count = 0;
        for (; !pairs.empty() && count < scanners.size() && findings.meetings.total() < Meetings::enough;
             pairs = pairs.subspan(1)) {
            if (constexpr std::size_t ahead = 4; prefetches && pairs.size() > 2 * ahead) {
                prefetchPair(input.state, input.paths, pairs[2 * ahead], pairs[ahead]);
                if (!input.state.posings.empty())
                    prefetchTrees(input.state, pairs[ahead], pairs[ahead / 2]);
            }
            count += scanners[count].emplace(input, pairs[0], findings).gather() ? 1U : 0U;
        }
        findings.traversal.leafTests += findings.meetings.total();
        std::span<const std::uint32_t> near = findings.meetings.measure(input.runtime.kernels);

        const std::size_t firstStrike = findings.strikes.size();
        for (std::optional<PairScanner>& scanner : std::span{scanners}.first(count))
            scanner->report(near, finder, whole);
        chooseStrikes(findings.strikes, firstStrike);
        for (Strike& strike : std::span{findings.strikes}.subspan(firstStrike)) {
            const IdPair bodies{strike.key.attacker.index, strike.key.target.index};
            if (input.state.bodies[bodies.b].tree->ranked)
                strike = PairScanner{input, bodies, findings}.rankedStrike(strike);
        }
    }
}

} // namespace carom::detail
