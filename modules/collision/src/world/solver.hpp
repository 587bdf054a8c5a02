#pragma once

#include "collide/contact_finder.hpp"
#include "dynamics/resting_solver.hpp"
#include "impacts/impact_solver.hpp"
#include "world/stopwatch.hpp"

namespace carom::detail {

/// Our own backend. It works on the world's arrays, and leaves each active body's path in Core::motions.
class Solver {
public:
    explicit Solver(const Core& core) : m_contacts(core), m_impacts(core) {}

    void step(Core& core, PairFinder& finder, Stopwatch& watch);

    /// Puts to sleep each island all of whose bodies are in `tired`.
    void putToSleep(Core& core, std::span<const std::uint32_t> tired);

private:
    void makeRoomForSleep(Core& core);

    ContactFinder m_contacts;
    ContactGraph m_graph;
    RestingSolver m_resting;
    ImpactSolver m_impacts;

    struct Verdict {
        std::uint32_t tired = 0;
        std::uint32_t island = none;
    };
    std::vector<Verdict> m_verdicts; // By node.
    std::vector<std::uint32_t> m_wereJammed;
};

} // namespace carom::detail
