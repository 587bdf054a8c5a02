#include "report/pair_scanner.hpp"

#include "report/pair_sweeper.hpp"

namespace carom::detail {
namespace {

/// Works through the pairs in batches, and through each batch in stages, so that vectors can measure it.
class PairScanner {
public:
    PairScanner(const ScanInput& input, Findings& findings)
        : m_input(input), m_findings(findings), m_meetings(findings.meetings), m_pairs(findings.pairs),
          m_news(findings.news) {}

    void scan(std::span<const IdPair> pairs) {
        while (!pairs.empty()) {
            pairs = pairs.subspan(gatherBatch(pairs));
            m_findings.traversal.leafTests += m_meetings.size();
            m_meetings.measure(m_input.runtime.kernels);
            siftBatch();
            settleCourses(m_input, m_pairs, m_news, m_meetings, m_findings.chases);
            reportBatch();
        }
    }

private:
    /// Returns how many of the pairs it took.
    CAROM_NOINLINE std::size_t gatherBatch(std::span<const IdPair> pairs) {
        const bool prefetches = m_input.state.active.size() > bodiesInNearCache;
        m_meetings.clear();
        m_pairs.clear();
        std::size_t i = 0;
        for (; i < pairs.size() && m_pairs.size() < Meetings::enough && m_meetings.size() < Meetings::enough; ++i) {
            if (constexpr std::size_t ahead = 4; prefetches && i + 2 * ahead < pairs.size()) {
                prefetchPair(m_input.state, m_input.paths, pairs[i + 2 * ahead], pairs[i + ahead]);
                if (!m_input.state.posings.empty())
                    prefetchTrees(pairs[i + ahead], pairs[i + ahead / 2]);
            }
            const std::uint32_t earlier = m_meetings.size();
            NearPair& pair = m_pairs.emplace_back(m_input, pairs[i]);
            gather(pair);
            pair.meetingsEnd = m_meetings.size();
            if (pair.meetingsEnd == earlier && pair.way != Way::Long)
                m_pairs.pop_back();
        }
        return i;
    }

    /// A posed body has a tree of its own, which is rarely in the cache.
    void prefetchTrees(IdPair forTrees, IdPair forGates) const {
        for (const auto side : {&IdPair::a, &IdPair::b}) {
            m_input.state.bodies[forTrees.*side].tree->prefetch();
            if (const Tree& tree = *m_input.state.bodies[forGates.*side].tree;
                tree.shifts != nullptr && tree.isFlat()) {
                fetch(tree.blocks[0]);
                fetchFirst(std::span{tree.shifts, tree.partFrames.size()}, bonesFetched);
            }
        }
    }

    /// Adds the leaves that came near each other to the meetings.
    CAROM_INLINE void gather(NearPair& pair) {
        const PlacedTree treeA = pair.a->placed(pair.ids[0].index, *pair.zero);
        const PlacedTree treeB = pair.b->placed(pair.ids[1].index, *pair.zero);
        const bool solids = (treeA.tree->all.roles & treeB.tree->all.roles & bitsOf(Role::Solid)) != 0;
        Approach approach{reportedRoles(pair.reportsContacts()), solids ? m_input.solidMargin : tolerance::touch};
        const Vec2 shift = pair.isSwept() ? coverWay(pair, approach) : Vec2{};
        const PlacedTree searched{
            treeA.tree, {treeA.frame.position - shift, treeA.frame.rotation}, treeA.extraRadius, treeA.body};
        forEachLeafPair(searched, treeB, approach, m_findings.traversal,
                        [&](const LeafRef& a, const LeafRef& b) CAROM_INLINE_LAMBDA {
                            if (a->isBox && b->isBox)
                                m_meetings.addBoxes(treeA, a, treeB, b);
                            else
                                addShapes(pair, treeA, a, treeB, b);
                        });
    }

    CAROM_NOINLINE void addShapes(const NearPair& pair, const PlacedTree& treeA, LeafRef a, const PlacedTree& treeB,
                                  LeafRef b) {
        const Purposes purposes = pair.purposesOf(*a.leaf, *b.leaf);
        if (pair.way != Way::Straight)
            m_meetings.addShapes(treeA, a, treeB, b, std::max(marginOf(*a.leaf, *b.leaf), pair.stray));
        else if (purposes.makeTouch() || purposes.strikers() != pair.sweptShare(purposes, *a.leaf, *b.leaf).strikers())
            m_meetings.addShapes(treeA, a, treeB, b, marginOf(*a.leaf, *b.leaf));
        else
            m_meetings.addUnmeasured(a, b);
    }

    /// Beyond this gap, two leaves are of no interest where the step ended.
    [[nodiscard]] float marginOf(const Leaf& a, const Leaf& b) const {
        return areSolid(a, b) ? m_input.solidMargin : tolerance::touch;
    }

    /// Widens the search for leaves, from where the step ended to the way that the bodies came. A short way is cheaper
    /// as a margin. Returns how far back along it the first body is to be searched from.
    [[nodiscard]] CAROM_INLINE Vec2 coverWay(NearPair& pair, Approach& approach) const {
        const Body& a = *pair.a;
        const Body& b = *pair.b;
        if (isStraight(pair.ids[0], a) && isStraight(pair.ids[1], b)) {
            const Vec2 move = m_input.paths.motionOf(a).offset - m_input.paths.motionOf(b).offset;
            pair.way = Way::Straight;
            pair.move = move;
            pair.stray = infinity;
            approach.margin += 2 * tolerance::touch;
            if (4 * manhattan(move) < std::min(a.tree->all.radius, b.tree->all.radius)) {
                approach.margin += length(move) / 2;
                return move / 2;
            }
            approach.move = -move;
            return {};
        }
        const float stray = strayOf(pair.ids[0], a) + strayOf(pair.ids[1], b) + tolerance::sweepDoubt;
        if (stray < std::min(a.tree->all.radius + a.extraRadius, b.tree->all.radius + b.extraRadius)) {
            pair.stray = stray;
            approach.margin += stray;
        } else {
            pair.way = Way::Long;
        }
        return {};
    }

    [[nodiscard]] bool hasPoseSweeps(BodyId id, const Body& body) const {
        return body.posed && std::ranges::binary_search(m_input.sweeps, id.index, {}, &PoseSweep::body);
    }

    /// Whether all of a body went along one straight line without turning, as most things that are swept do.
    [[nodiscard]] CAROM_INLINE bool isStraight(BodyId id, const Body& body) const {
        return (m_input.paths.motionOf(body).turned == 0 || body.leverOf(body.tree->all) == 0) &&
               !hasPoseSweeps(id, body) && body.stride == 0 &&
               (!body.isDynamic() || !Path{m_input.paths, body}.hasCorners());
    }

    /// px: the furthest that any point of a body was from where it ended. It is infinite for a part that poses sweep.
    [[nodiscard]] float strayOf(BodyId id, const Body& body) const {
        if (body.slot == none && !body.posed)
            return 0;
        if (hasPoseSweeps(id, body))
            return infinity;
        const auto [offsets, turned] = Path{m_input.paths, body}.spread();
        return manhattan(upper(-offsets.min, offsets.max)) + turned * body.leverOf(body.tree->all) + body.stride;
    }

    /// Drops the meetings of leaves that never touched, renews the touches that only last, and makes news of the rest.
    CAROM_NOINLINE void siftBatch() {
        m_news.clear();
        const std::span leaves = m_meetings.leaves();
        m_news.reserve(leaves.size());
        const std::span measured = m_meetings.measured();
        std::size_t meeting = 0;
        for (NearPair& pair : m_pairs) {
            const TouchTable::OfPair earlier = m_findings.earlier.of(pair.ids);
            pair.earlier = earlier.all();
            for (const std::size_t last = pair.meetingsEnd; meeting < last; ++meeting) {
                const auto& [a, b] = leaves[meeting];
                const BoxPair& end = measured[meeting];
                const bool endsNear = end.distance <= marginOf(*a.leaf, *b.leaf);
                if (!endsNear && end.distance > pair.stray)
                    continue;
                const Purposes purposes = pair.purposesOf(*a.leaf, *b.leaf);
                const std::size_t place = earlier.find(a->part, b->part, pair.stampOf(purposes));
                if (place == none || hasSurfaces(a, b))
                    addNews(pair, static_cast<std::uint32_t>(meeting), leaves[meeting], end, purposes, endsNear);
                else if (endsNear)
                    earlier.renew(place, endingOf(end, *pair.zero));
            }
            pair.newsEnd = countOf(m_news);
        }
    }

    CAROM_INLINE void addNews(const NearPair& pair, std::uint32_t meeting, const std::array<LeafRef, 2>& leaves,
                              const BoxPair& end, Purposes purposes, bool endsNear) {
        Course course = end.distance <= pair.stray ? Course::Unknown : Course::Clear;
        if (pair.way == Way::Straight && leaves[0]->isBox && leaves[1]->isBox) {
            const bool isClear =
                staysApart(end.distance, dot(end.contact.rotation, pair.move), pair.move, end.contact.position);
            if (isClear && !endsNear)
                return;
            course = isClear ? Course::Clear : Course::Measuring;
            if (!isClear)
                m_meetings.shift(meeting, -pair.move);
        }
        appendMade(m_news, [&] { return News{end.contact, end.distance, 0, meeting, purposes, course, endsNear}; });
        // Most weapons that touch a target have struck it already, which Observations::note() will look up.
        if (purposes.strikers() != 0) {
            const std::size_t side = ~purposes.strikers() & 1U;
            m_input.state.strikes.prefetch({pair.ids[side], pair.ids[1 - side], leaves[side]->part});
            fetch(m_input.state.details[pair.ids[side].index].hitRules.pierce);
        }
    }

    CAROM_NOINLINE void reportBatch() {
        const std::size_t firstStrike = m_findings.strikes.size();
        std::uint32_t next = 0;
        for (const NearPair& pair : m_pairs) {
            if (next == pair.newsEnd && pair.way != Way::Long)
                continue;
            const std::size_t firstSighting = m_findings.sightings.size();
            m_sweeper.reset();
            if (pair.way == Way::Long)
                sweeperOf(pair).sweepAll();
            for (; next < pair.newsEnd; ++next)
                report(pair, m_news[next]);
            sortSightingsOfOnePair(std::span{m_findings.sightings}.subspan(firstSighting));
        }
        chooseStrikes(m_findings.strikes, firstStrike);
        for (Strike& strike : std::span{m_findings.strikes}.subspan(firstStrike)) {
            const IdPair bodies{strike.key.attacker.index, strike.key.target.index};
            if (m_input.state.bodies[bodies.b].tree->ranked)
                strike = PairSweeper{m_input, {m_input, bodies}, m_findings, m_findings.traversal}.rankedStrike(strike);
        }
    }

    PairSweeper& sweeperOf(const NearPair& pair) {
        return m_sweeper ? *m_sweeper : m_sweeper.emplace(m_input, pair, m_findings, m_findings.traversal);
    }

    CAROM_INLINE void report(const NearPair& pair, const News& news) {
        const auto& [a, b] = m_meetings.leaves()[news.meeting];
        if (news.course == Course::Touched)
            return noteTouched(pair, news);
        if (news.course == Course::Unknown && pair.isWorthSweeping(m_input, *a.leaf, *b.leaf))
            sweeperOf(pair).sweep(a, b);
        if (news.endsNear)
            noteEnd(pair, news, news.purposes, 0);
    }

    CAROM_INLINE void noteTouched(const NearPair& pair, const News& news) {
        const std::array<LeafRef, 2>& leaves = m_meetings.leaves()[news.meeting];
        const Frame& start = m_meetings.measured()[news.meeting].contact;
        const Purposes swept = pair.sweptShare(news.purposes, *leaves[0].leaf, *leaves[1].leaf);
        // The second body was measured where the step ended.
        const Vec2 point = start.position - m_input.paths.motionOf(*pair.b).offset * (1 - news.time);
        const std::uint32_t disarmed =
            m_findings.note(m_input.state, pair, leaves, news.endsNear ? swept.withoutTouch() : swept,
                            {point, start.rotation, news.time, infinity, news.time > 0 ? 0 : infinity});
        if (!news.endsNear)
            return;
        noteEnd(pair, news, news.purposes.withStrikers(news.purposes.strikers() & ~swept.strikers()), disarmed);
        if (swept.makeTouch()) {
            Sighting& sighting = m_findings.sightings.back();
            sighting.time = news.time;
            sighting.start = {(*pair.zero + point).rounded(), start.rotation};
        }
    }

    CAROM_INLINE void noteEnd(const NearPair& pair, const News& news, Purposes purposes, std::uint32_t disarmed) {
        const std::array<LeafRef, 2>& leaves = m_meetings.leaves()[news.meeting];
        const Leaf& a = *leaves[0].leaf;
        const Leaf& b = *leaves[1].leaf;
        const Vec2 normal = news.contact.rotation;
        if (purposes.make(TouchKind::Contact) && pair.isUndecided(m_input, a, b) &&
            (pair.passes(m_input, a, b, normal, -news.distance) || isEmerging(pair, a, b, normal)))
            purposes = pair.purposesInPassing(a, b);
        const bool touches = news.distance <= (areSolid(a, b) ? 2 * tolerance::touch : 0);
        disarmed |=
            m_findings.note(m_input.state, pair, leaves, purposes,
                            {news.contact.position, normal, touches ? 1 : infinity, news.distance, -news.distance});
        // A contact that ends carries the point of its last strike, so one that can strike never only lasts.
        const bool onlyLasts =
            disarmed == news.purposes.strikers() && !(purposes.make(TouchKind::Contact) && disarmed != 0);
        if (purposes.makeTouch() && !pair.mayPass && !hasSurfaces(leaves[0], leaves[1]))
            m_findings.sightings.back().touch.stamp = onlyLasts ? pair.stampOf(news.purposes) : TouchStamp::None;
    }

    /// True for a body that is on its way out of the top of a one-way part, where it lies like one that stands there.
    [[nodiscard]] bool isEmerging(const NearPair& pair, const Leaf& a, const Leaf& b, Vec2 normal) const {
        const Vec2 move = m_input.paths.motionOf(*pair.b).offset - m_input.paths.motionOf(*pair.a).offset;
        // A passed frame is scanned with no earlier touches, so this asks the State.
        return dot(move, normal) > tolerance::sink &&
               !hasTouch(TouchFinder{m_input.state.touches}.find(pair.ids), TouchKind::Contact, a.part, b.part);
    }

    static void sortSightingsOfOnePair(std::span<Sighting> sightings) {
        const auto areUnsorted = [](const Sighting& first, const Sighting& second) {
            return (first.touch.kind != second.touch.kind || !partsPrecede(first.touch, second.touch)) &&
                   second < first;
        };
        if (std::ranges::adjacent_find(sightings, areUnsorted) != sightings.end())
            std::sort(sightings.begin(), sightings.end());
    }

    /// Of the strikes from `first` on, keeps the earliest of each part on each target.
    static void chooseStrikes(std::vector<Strike>& strikes, std::size_t first) {
        const auto order = [](const Strike& one) {
            return std::tuple{one.time, one.part->part->key, one.weapon.id, one.part.id};
        };
        const auto bodiesOf = [](const Strike& one) {
            return std::minmax(one.key.attacker.index, one.key.target.index);
        };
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

    const ScanInput& m_input;
    Findings& m_findings;
    Meetings& m_meetings;
    std::vector<NearPair>& m_pairs;
    std::vector<News>& m_news;
    std::optional<PairSweeper> m_sweeper; // Of the pair in hand, once it has needed one.
};

} // namespace

void scanPairs(const ScanInput& input, std::span<const IdPair> pairs, std::span<TouchRecord> before,
               Findings& findings) {
    findings.earlier.start(before);
    if (input.seeksLoneContacts && !before.empty())
        pairs = findings.lone.settle(input, pairs, findings.earlier, findings.traversal);
    PairScanner{input, findings}.scan(pairs);
}

} // namespace carom::detail
