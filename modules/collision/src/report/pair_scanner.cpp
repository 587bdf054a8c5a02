#include "report/pair_scanner.hpp"

#include "model/swings.hpp"
#include "report/pair_sweeper.hpp"

namespace carom::detail {
namespace {

/// Works through the pairs in batches, and through each batch in stages, so that vectors can measure it and few
/// branches depend on what one pair did.
class PairScanner {
public:
    PairScanner(const ScanInput& input, Findings& findings)
        : m_input(input), m_findings(findings), m_meetings(findings.finder.meetings) {}

    void scan(std::span<const IdPair> pairs) {
        while (!pairs.empty()) {
            pairs = pairs.subspan(m_findings.finder.find(m_input, pairs, m_findings.earlier, m_findings.traversal));
            if (m_meetings.size() == 0 && m_findings.finder.longWays().empty())
                continue;
            m_findings.traversal.leafTests += m_meetings.size();
            m_meetings.measure(m_input.runtime.kernels);
            m_findings.earlier.hash();
            prepareBatch();
            if (m_meetings.size() > m_findings.news.size())
                m_findings.makeRoom();
            const std::span news = makeNews(siftBatch());
            findArmed(news);
            reportBatch(news);
        }
    }

private:
    /// Works out what siftBatch() compares. As one loop, the two would be too long a chain of loads for the processor
    /// to overlap one meeting with the next.
    CAROM_NOINLINE void prepareBatch() {
        const TouchTable& earlier = m_findings.earlier;
        for (Meeting& meeting : m_meetings.all()) {
            const NearPair& pair = *meeting.pair;
            const Leaf& a = *meeting.a;
            const Leaf& b = *meeting.b;
            const Purposes purposes = pair.purposesOf(a, b);
            meeting.touch = earlier.guess(pair.hash, a.part, b.part);
            meeting.margin = marginOf(m_input, a, b);
            meeting.stamp = pair.stampOf(purposes, meeting.hasSurfaces);
            meeting.purposes = purposes;
        }
    }

    /// Drops the meetings of leaves that never touched, renews the touches that only last, and returns the rest.
    CAROM_NOINLINE std::span<Meeting* const> siftBatch() {
        TouchTable& earlier = m_findings.earlier;
        Meeting** renewal = m_findings.renewals.data();
        Meeting** notable = m_findings.notable.data();
        for (Meeting& meeting : m_meetings.all()) {
            const NearPair& pair = *meeting.pair;
            const std::size_t lasts =
                earlier.find(meeting.touch, pair.ids, meeting.a->part, meeting.b->part, meeting.stamp);
            const float distance = meeting.measured.distance;
            *renewal = *notable = &meeting;
            renewal += lasts & bitIf(distance <= meeting.margin);
            notable += (1 - lasts) & bitIf(distance <= std::max(meeting.margin, pair.stray));
        }
        for (const Meeting* meeting : std::span{m_findings.renewals.data(), renewal}) {
            const NearPair& pair = *meeting->pair;
            if (meeting->hasSurfaces) [[unlikely]]
                earlier.renewSurfaces(meeting->touch, meeting->measured, *pair.a, *pair.b,
                                      m_meetings.leavesOf(*meeting), meeting->stamp);
            else
                earlier.renew(meeting->touch, meeting->measured, pair.zero);
        }
        return {m_findings.notable.data(), notable};
    }

    /// Makes news of those meetings, with what their leaves did on the way as far as vectors can tell.
    CAROM_NOINLINE std::span<News> makeNews(std::span<Meeting* const> notable) {
        News* news = m_findings.news.data();
        News** straight = m_findings.straight.data();
        for (Meeting* meeting : notable) {
            const NearPair& pair = *meeting->pair;
            const Leaf& a = *meeting->a;
            const Leaf& b = *meeting->b;
            const BoxPair& end = meeting->measured;
            const bool endsNear = end.distance <= meeting->margin;
            bool isClear = !(end.distance <= pair.stray);
            if (pair.way == Way::Straight && a.isBox && b.isBox) {
                isClear =
                    staysApart(end.distance, dot(end.contact.rotation, pair.move), pair.move, end.contact.position);
                *straight = news;
                straight += bitIf(!isClear);
            } else if (pair.swerve > 0) {
                isClear = isClear || staysApart(end.distance - pair.swerve, dot(end.contact.rotation, pair.move),
                                                pair.move, end.contact.position);
            }
            const Course course = isClear ? Course::Clear : Course::Unknown;
            remake(*news, [&] { return News{meeting, end.contact, end.distance, 0, 0, course, endsNear}; });
            news += bitIf(!isClear) | bitIf(endsNear);
        }
        if (straight != m_findings.straight.data())
            settleCourses(m_input, {m_findings.straight.data(), straight}, m_meetings);
        return {m_findings.news.data(), news};
    }

    /// Sets News::armed and News::rearming. A look-up in the StrikeLog misses the cache, so the first loop asks for all
    /// that the second reads.
    CAROM_NOINLINE void findArmed(std::span<News> news) {
        const State& state = m_input.state;
        Attempt* end = m_findings.attempts.data();
        for (News& one : news) {
            const Meeting& meeting = *one.meeting;
            for (unsigned strikers = meeting.purposes.strikers(); strikers != 0;) {
                const unsigned side = takeLowestBit(strikers);
                // Field by field: copying a record that has just been written stalls the processor.
                Attempt& attempt = *end++;
                attempt.key.attacker = meeting.pair->ids[side];
                attempt.key.target = meeting.pair->ids[side ^ 1U];
                attempt.key.weapon = selected(side == 0, meeting.a, meeting.b)->part;
                attempt.place = state.strikes.guess(attempt.key);
                attempt.news = &one;
                attempt.side = side;
                fetch(state.details[attempt.key.attacker.index].hitRules.pierce);
            }
        }
        for (const auto& [key, one, side, place] : std::span{m_findings.attempts.data(), end}) {
            if (state.details[key.attacker.index].hitRules.interval > 0) [[unlikely]]
                one->rearming |= static_cast<std::uint8_t>(1U << side);
            one->armed |= static_cast<std::uint8_t>(bitIf(isArmed(state, key, place)) << side);
        }
    }

    CAROM_NOINLINE void reportBatch(std::span<const News> news) {
        const std::size_t firstStrike = m_findings.strikes.size();
        std::span longWays = m_findings.finder.longWays();
        m_swept = nullptr;
        // A pair on a long way may have no news, but its sightings must still come in their turn.
        const auto sweepUpTo = [&](const NearPair* last) {
            for (; !longWays.empty() && longWays[0] <= last; longWays = longWays.subspan(1))
                sweeperOf(*longWays[0]).sweepAll();
        };
        for (const News& one : news) {
            sweepUpTo(one.meeting->pair);
            report(*one.meeting, one);
        }
        if (!longWays.empty())
            sweepUpTo(longWays.back());
        chooseStrikes(m_findings.strikes, firstStrike);
        for (Strike& strike : std::span{m_findings.strikes}.subspan(firstStrike)) {
            const IdPair bodies{strike.key.attacker.index, strike.key.target.index};
            if (m_input.state.bodies[bodies.b].tree->ranked)
                strike = PairSweeper{m_input, {m_input, bodies}, m_findings, m_findings.traversal}.rankedStrike(strike);
        }
    }

    PairSweeper& sweeperOf(const NearPair& pair) {
        if (std::exchange(m_swept, &pair) != &pair)
            m_sweeper.emplace(m_input, pair, m_findings, m_findings.traversal);
        return *m_sweeper;
    }

    CAROM_INLINE void report(const Meeting& meeting, const News& news) {
        const NearPair& pair = *meeting.pair;
        if (news.course == Course::Touched)
            return noteTouched(meeting, news);
        if (news.course == Course::Unknown && pair.isWorthSweeping(m_input, *meeting.a, *meeting.b)) {
            const auto [a, b] = m_meetings.leavesOf(meeting);
            sweeperOf(pair).sweep(a, b);
        }
        if (news.endsNear)
            noteEnd(meeting, news, meeting.purposes, 0);
    }

    /// Returns the strikers that are disarmed after this step, until the game arms them.
    CAROM_INLINE unsigned note(const Meeting& meeting, const News& news, Purposes purposes, const Glimpse& seen) {
        const auto leavesOf = [&] { return m_meetings.leavesOf(meeting); };
        m_findings.noteArmed(*meeting.pair, {meeting.a->part, meeting.b->part}, meeting.hasSurfaces, leavesOf,
                             purposes.withStrikers(purposes.strikers() & news.armed), seen);
        return seen.time <= 1 ? purposes.strikers() & ~unsigned{news.rearming} : 0;
    }

    CAROM_INLINE void noteTouched(const Meeting& meeting, const News& news) {
        const NearPair& pair = *meeting.pair;
        const Frame& start = meeting.measured.contact;
        const Purposes swept = pair.sweptShare(meeting.purposes, *meeting.a, *meeting.b);
        // The second body was measured where the step ended.
        const Vec2 point = start.position - pair.moveOfB * (1 - news.time);
        const unsigned disarmed = note(meeting, news, news.endsNear ? swept.withoutTouch() : swept,
                                       {point, start.rotation, news.time, infinity, news.time > 0 ? 0 : infinity});
        if (!news.endsNear)
            return;
        noteEnd(meeting, news, meeting.purposes.withStrikers(meeting.purposes.strikers() & ~swept.strikers()),
                disarmed);
        if (swept.makeTouch()) {
            Sighting& sighting = m_findings.sightings.back();
            sighting.time = news.time;
            sighting.start = {(pair.zero + point).rounded(), start.rotation};
        }
    }

    CAROM_INLINE void noteEnd(const Meeting& meeting, const News& news, Purposes purposes, unsigned disarmed) {
        const NearPair& pair = *meeting.pair;
        const Leaf& a = *meeting.a;
        const Leaf& b = *meeting.b;
        const Vec2 normal = news.contact.rotation;
        if (purposes.make(TouchKind::Contact) && pair.isUndecided(m_input, a, b) &&
            (pair.passes(m_input, a, b, normal, -news.distance) || isEmerging(pair, a, b, normal)))
            purposes = pair.purposesInPassing(a, b);
        const bool touches = news.distance <= (areSolid(a, b) ? 2 * tolerance::touch : 0);
        disarmed |= note(meeting, news, purposes,
                         {news.contact.position, normal, touches ? 1 : infinity, news.distance, -news.distance});
        // A contact that ends carries the point of its last strike, so one that can strike never only lasts.
        const bool onlyLasts =
            disarmed == meeting.purposes.strikers() && !(purposes.make(TouchKind::Contact) && disarmed != 0);
        if (purposes.makeTouch() && !pair.mayPass)
            m_findings.sightings.back().touch.stamp = onlyLasts ? meeting.stamp : TouchStamp::None;
    }

    /// True for a body that is on its way out of the top of a one-way part, where it lies like one that stands there.
    [[nodiscard]] bool isEmerging(const NearPair& pair, const Leaf& a, const Leaf& b, Vec2 normal) const {
        const Vec2 move = m_input.paths.motionOf(*pair.b).offset - m_input.paths.motionOf(*pair.a).offset;
        // A passed frame is scanned with no earlier touches, so this asks the State.
        return dot(move, normal) > tolerance::sink &&
               !hasTouch(TouchFinder{m_input.state.touches}.find(pair.ids), TouchKind::Contact, a.part, b.part);
    }

    /// Of the strikes from `first` on, keeps the earliest of each part on each target.
    static void chooseStrikes(std::vector<Strike>& strikes, std::size_t first) {
        const auto order = [](const Strike& one) {
            return std::tuple{one.time, one.part->part->key, one.weapon.id, one.part.id};
        };
        const auto pairOf = [](const Strike& one) { return std::minmax(one.key.attacker.index, one.key.target.index); };
        std::size_t kept = first;
        std::size_t firstOfPair = first;
        for (const Strike& strike : std::span{strikes}.subspan(first)) {
            if (pairOf(strikes[firstOfPair]) != pairOf(strike))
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
    const NearPair* m_swept = nullptr; // The last pair that needed a sweeper.
    std::optional<PairSweeper> m_sweeper;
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
