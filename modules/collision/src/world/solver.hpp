#pragma once

#include "collide/contact_finder.hpp"
#include "dynamics/resting_solver.hpp"
#include "dynamics/sleep.hpp"
#include "impacts/impact_solver.hpp"
#include "world/core.hpp"
#include "world/stopwatch.hpp"

namespace carom::detail {

/// Our own backend. It works on the world's arrays, and leaves each active body's path in Paths::motions.
class Solver {
public:
    Solver(Core& core, PairFinder& finder)
        : m_core(core), m_finder(finder), m_contacts(core.state, core, core), m_joints(core),
          m_resting(core.state, core, core, m_joints),
          m_impacts(core.state, core, core, finder, m_joints, [&core](std::uint32_t body) { core.activate(body); }) {}

    void step(Stopwatch& watch);

    /// Puts to sleep each island all of whose bodies are candidates.
    void putToSleep(std::span<const std::uint32_t> candidates) {
        m_sleeper.putToSleep(m_core.state, m_graph, candidates);
    }

private:
    /// Starts every motion, and wakes the sleepers that will be reached.
    std::span<const IdPair> findPairs(Stopwatch& watch);

    Core& m_core;
    PairFinder& m_finder;
    ContactFinder m_contacts;
    JointSolver m_joints;
    ContactGraph m_graph{m_core.workers};
    RestingSolver m_resting;
    ImpactSolver m_impacts;
    IslandSleeper m_sleeper;
};

} // namespace carom::detail
