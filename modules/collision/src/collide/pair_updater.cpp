#include "collide/pair_updater.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Works through one chunk of the pairs.
class PairUpdater {
public:
    PairUpdater(const PairInput& input, PairContext around, PairRound& round, PairResults& results)
        : m_input(input), m_state(input.state), m_paths(input.paths), m_veto(around.veto), m_round(round),
          m_results(results), m_tester(m_input, around, results), m_old(results.oldPairs()) {}

    /// Batches wait only for as long as one of them has shapes to measure, since a pile at rest streams from memory
    /// fastest if they do not.
    void run(Range range) {
        std::size_t waiting = 0;
        bool anyLone = false;
        for (std::uint32_t first = range.begin; first < range.end; first += lanes) {
            Batch& batch = m_round.batches[waiting++];
            batch.pairs = {first, std::min(first + lanes, range.end)};
            fillBatch(batch);
            triage(m_input, batch, batch.pairs.size());
            m_allKept = batch.kept == (1U << lanes) - 1;
            batch.open = (1U << batch.pairs.size()) - 1;
            for (std::uint32_t left = batch.special & batch.open; left != 0;)
                admit(batch, takeLowestBit(left));
            const std::uint32_t untested = batch.open & ~batch.clear & ~batch.kept;
            for (std::uint32_t left = m_state.active.size() > bodiesInNearCache ? untested : 0; left != 0;)
                prefetchTest(batch, takeLowestBit(left));
            batch.lone &= untested;
            anyLone = anyLone || batch.lone != 0;
            if (anyLone && waiting < m_round.batches.size() && batch.pairs.end < range.end)
                continue;
            const std::span batches = std::span{m_round.batches}.first(std::exchange(waiting, 0));
            if (std::exchange(anyLone, false))
                measureShapes(batches);
            for (Batch& one : batches) {
                updateBatch(one);
                m_results.flush();
            }
        }
    }

private:
    using Batch = PairRound::Batch;

    [[nodiscard]] CAROM_NOINLINE const BodySummary& summariseInto(std::uint32_t index, BodySummary& spare) const {
        summarise(m_state.bodies[index], m_paths.motionOf(m_state.bodies[index]), spare);
        return spare;
    }

    void fillBatch(Batch& batch) {
        const std::span pairs = sliceOf(m_input.pairs, batch.pairs);
        const std::span summaries = m_input.summaries;
        const std::uint32_t stamp = m_input.stamp;
        const auto summaryOf = [&](std::uint32_t index, BodySummary& spare) -> const BodySummary& {
            return !summaries.empty() && summaries[index].stamp == stamp ? summaries[index]
                                                                         : summariseInto(index, spare);
        };
        const std::span later = m_input.pairs.subspan(batch.pairs.end);
        const bool fetchesBodies = summaries.empty() && later.size() >= lanes;
        // Where all pairs are kept, the bodies mostly lie in order, and the processor sees them coming.
        const bool prefetches = summaries.size() > bodiesInNearCache && later.size() >= lanes && !m_allKept;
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
                prefetchPair(m_state, m_paths, later[lane], m_input.pairs[batch.pairs.begin + lane + lanes / 2]);
            const BodySummary& a = summaryOf(ids.a, batch.spares[lane][0]);
            const BodySummary& b = summaryOf(ids.b, batch.spares[lane][1]);
            putPair(batch, lane, a, b, b.center - a.center);
            while (earlier != end && keyOf(earlier->bodies) < keyOf(ids))
                ++earlier;
            const bool known = earlier != end && keyOf(earlier->bodies) == keyOf(ids);
            batch.earlier[lane] = selected(known, earlier, &PairBatch::unknown);
            earlier += bitIf(known);
        }
        m_old = {earlier, end};
    }

    void measureShapes(std::span<Batch> batches) {
        m_round.shapes.clear();
        for (Batch& batch : batches) {
            for (std::uint32_t left = batch.lone; left != 0;) {
                const unsigned lane = takeLowestBit(left);
                const IdPair ids = m_input.pairs[batch.pairs.begin + lane];
                const Body& a = m_state.bodies[ids.a];
                const Body& b = m_state.bodies[ids.b];
                const Vec2 apart{batch.apart[0][lane], batch.apart[1][lane]};
                batch.shapes[lane] =
                    m_round.shapes.add(a.placed(ids.a, {}, a.rotation), a.tree->solidLeaf(),
                                       b.placed(ids.b, apart, b.rotation), b.tree->solidLeaf(), batch.margin[lane]);
            }
        }
        m_round.shapes.measure(m_input.kernels);
    }

    void updateBatch(Batch& batch) {
        // Those that have neither contacts nor a test need no turn in the next loop.
        const std::uint32_t clear = batch.clear & ~batch.kept;
        std::uint32_t near = batch.open & clear;
        for (std::uint32_t left = batch.open & ~clear; left != 0;) {
            const unsigned lane = takeLowestBit(left);
            m_lasting[lane].begin = m_results.end().b;
            const float clearance = (batch.kept >> lane & 1U) != 0 ? keep(batch, lane) : test(batch, lane);
            m_lasting[lane].end = m_results.end().b;
            batch.gap[lane] = clearance;
            near |= (clearance < infinity ? 1U : 0U) << lane;
        }
        while (near != 0) {
            const unsigned lane = takeLowestBit(near);
            noteNearMiss(batch, lane, (clear >> lane & 1U) != 0 ? Range{} : m_lasting[lane]);
        }
    }

    void prefetchTest(const Batch& batch, unsigned lane) const {
        const IdPair ids = m_input.pairs[batch.pairs.begin + lane];
        fetch(m_state.bodies[ids.a]);
        fetch(m_state.bodies[ids.b]);
        if (((batch.a[lane]->facts & batch.b[lane]->facts) & BodySummary::lone) == 0) {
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
        fetch(m_paths.motions[batch.a[lane]->slot]);
        fetch(m_paths.motions[std::min(batch.b[lane]->slot, countOf(m_paths.motions) - 1)]);
    }

    /// Takes from a special pair's results what the kernel could not know to be wrong.
    void admit(Batch& batch, unsigned lane) const {
        const IdPair ids = m_input.pairs[batch.pairs.begin + lane];
        if (!batch.a[lane]->is(BodySummary::dynamic) || !m_state.mayMeet(ids.a, ids.b)) {
            batch.open &= ~(1U << lane);
            return;
        }
        const Body& b = m_state.bodies[ids.b];
        if (b.isAsleep() || m_veto.concerns(m_state.bodies[ids.a], b)) {
            batch.kept &= ~(1U << lane);
            batch.lasting &= ~(1U << lane);
            batch.lone &= ~(1U << lane);
        }
        if (b.isAsleep()) {
            batch.clear |= 1U << lane;
            batch.gap[lane] = 0;
        }
    }

    void noteNearMiss(const Batch& batch, unsigned lane, Range lasting) {
        const BodySummary& a = *batch.a[lane];
        const BodySummary& b = *batch.b[lane];
        const std::uint32_t pair = batch.pairs.begin + lane;
        const unsigned facts = a.facts | b.facts;
        const unsigned gives =
            bitIf(b.is(BodySummary::dynamic)) & bitIf(b.slot != none) &
            bitIf(givesInPile((facts & BodySummary::piled) != 0, (a.facts & b.facts & BodySummary::held) != 0,
                              (facts & BodySummary::bouncy) != 0));
        const float gap = batch.gap[lane];
        float room = selected(gap > 0, gap, 0) + selected(gives != 0, giveInPile(a.reach, b.reach), 0);
        if ((facts & BodySummary::changed) != 0) [[unlikely]]
            room -= m_state.bodies[m_input.pairs[pair].a].stride + m_state.bodies[m_input.pairs[pair].b].stride;
        appendMade(m_results.nearMisses,
                   [&] { return NearMiss{pair, a.slot, b.slot, lasting, room, a.lever, b.lever}; });
    }

    /// This and test() return the pair's clearance.
    CAROM_INLINE float keep(const Batch& batch, unsigned lane) {
        const BodySummary& b = *batch.b[lane];
        const IdPair slots{batch.a[lane]->slot, selected(b.is(BodySummary::dynamic), b.slot, none)};
        const Vec2 pivot = batch.a[lane]->center.rounded();
        if ((batch.turned >> lane & 1U) == 0) [[likely]] {
            m_results.keep(*batch.earlier[lane], slots, pivot, batch.straying[lane]);
        } else {
            makeTurned(*batch.earlier[lane], b.rotation);
            m_results.addLastMade(slots, pivot, batch.straying[lane]);
        }
        return batch.clearance[lane];
    }

    /// Makes a copy of a pair of the last step, turned until its second body has this rotation.
    CAROM_NOINLINE void makeTurned(const BodyPair& earlier, Vec2 rotationB) {
        const Vec2 rotation = turnBack(earlier.rotationB, rotationB);
        BodyPair& kept = m_results.made.add(earlier, m_state.contacts.of(earlier));
        kept.offset = turn(rotation, earlier.offset);
        kept.rotationB = rotationB;
        // A rotation is of unit length only to within rounding, which would add up from step to step.
        kept.rotationA = unitOr(turn(rotation, earlier.rotationA), earlier.rotationA);
        for (LeafContact& contact : m_results.made.of(kept)) {
            contact.normal = unitOr(turn(rotation, contact.normal), contact.normal);
            for (ContactPoint& point : contact.points)
                point.anchor = turn(rotation, point.anchor);
        }
    }

    CAROM_INLINE float test(const Batch& batch, unsigned lane) {
        const std::uint32_t place = batch.pairs.begin + lane;
        const PairTester::Pair pair{m_input.pairs[place], place, batch.earlier[lane], batch.margin[lane],
                                    (batch.lasting >> lane & 1U) != 0};
        return (batch.lone >> lane & 1U) != 0 ? m_tester.testLone(pair, m_round.shapes.resultAt(batch.shapes[lane]))
                                              : m_tester.test(pair);
    }

    const PairInput m_input;
    const State& m_state;
    const Paths& m_paths;
    const ContactVeto& m_veto;
    PairRound& m_round;
    PairResults& m_results;
    PairTester m_tester;
    std::span<const BodyPair> m_old;    // Those of the last step that come after all pairs so far.
    bool m_allKept = false;             // In the last batch that was filled.
    std::array<Range, lanes> m_lasting; // The contacts of each lane, in the step's list.
};

} // namespace

void updatePairs(const PairInput& input, Range range, PairContext around, PairRound& round, PairResults& results) {
    PairUpdater{input, around, round, results}.run(range);
}

} // namespace carom::detail
