#pragma once

#include "broad_phase/pair_finder.hpp"
#include "report/pair_scanner.hpp"

namespace carom::detail {

/// The last stage of a step, whichever backend moved the bodies: finds what touched and struck what along their
/// paths, and turns the difference from State::touches into events.
class Reporter {
public:
    explicit Reporter(const Core& core) : m_findings(core.workers.mostShares()) {}

    /// `skin` is the gap at which the backend may leave solids that it holds apart.
    void report(Core& core, PairFinder& finder, float skin);
    void clear();

    std::vector<TouchEvent> partEvents;
    std::vector<TouchEvent> bodyEvents;
    std::vector<Hit> hits;

private:
    void makeRoom(State& state);
    void measurePaths(const Core& core, PairFinder& finder, float solidMargin) const;
    void scanPairs(Core& core, PairFinder& finder, float solidMargin);
    void addPushes(const Core& core);
    void updateTouches(State& state);
    void noteTouch(const State& state, const TouchRecord* before, std::span<const Sighting> sightings);
    void noteBodies(std::size_t firstEvent, bool touchedBefore, bool touchesNow);
    void sortByTime(std::vector<TouchEvent>& events);
    void deliverStrikes(State& state);

    std::vector<PoseSweep> m_sweeps;
    std::vector<Apart<Findings>> m_findings; // The first ends up with all.
    std::vector<TouchRecord> m_touches;
    std::vector<std::uint64_t> m_order;
    std::vector<TouchEvent> m_sorted;
};

inline Touch publicTouch(const TouchRecord& record) {
    return {record.a, record.b, Part{record.partA}, Part{record.partB}, record.point, record.normal, record.kind};
}

} // namespace carom::detail
