#pragma once

#include "broad_phase/pair_finder.hpp"
#include "report/pair_scanner.hpp"

namespace carom::detail {

/// The last stage of a step, whichever backend moved the bodies: finds what touched and struck what along their
/// paths, and turns the difference from State::touches into events.
class Reporter {
public:
    explicit Reporter(const Core& core) : m_shares(core.workers.mostShares()) {}

    /// `skin` is the gap at which the backend may leave solids that it holds apart.
    void report(Core& core, PairFinder& finder, float skin);
    void clear();

    std::vector<TouchEvent> partEvents;
    std::vector<TouchEvent> bodyEvents;
    std::vector<Hit> hits;
    std::vector<ImpactEvent> impacts;

private:
    struct ShareData {
        Findings findings;
        std::vector<Sighting> merged; // With the pushes.
        TouchChanges changes;
    };
    void makeRoom(State& state);
    void measurePaths(const Core& core, PairFinder& finder, float solidMargin) const;
    void findPairs(Core& core, PairFinder& finder, float solidMargin);
    void collectPushes(const Core& core);
    void scanShare(Core& core, Share share, float solidMargin);
    void sortByTime(std::vector<TouchEvent>& events);
    void deliverStrikes(State& state);

    std::vector<PoseSweep> m_sweeps;
    std::vector<IdPair> m_pairs;
    std::vector<Sighting> m_pushes;
    std::vector<Apart<ShareData>> m_shares; // The first ends up with all.
    std::vector<std::uint64_t> m_order;
    std::vector<TouchEvent> m_sorted;
};

} // namespace carom::detail
