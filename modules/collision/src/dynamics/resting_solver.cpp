#include "dynamics/resting_solver.hpp"

namespace carom::detail {
namespace {

/// A group with more contacts is worth all threads, although they must then pass its bodies between their caches.
constexpr std::uint32_t largeGroup = 8192;

} // namespace

RestingSolver::RestingSolver(State& state, Paths& paths, Runtime& runtime, JointSolver& joints)
    : m_state(state), m_paths(paths), m_runtime(runtime), m_joints(joints), m_shared(runtime, runtime.workers) {
    m_solvers.reserve(runtime.workers.mostChunks());
    while (m_solvers.size() < runtime.workers.mostChunks())
        m_solvers.push_back({{runtime, m_alone}});
}

void RestingSolver::solve(const ContactGraph& graph, unsigned substeps) {
    m_moved.resize(graph.nodes().size());
    if (graph.nodes().empty())
        return;
    const GroupSolver::Step step{m_state, m_paths, graph, m_moved, substeps};
    if (m_joints.isAwake())
        m_shared.solve(step, graph.groups().front(), &m_joints);
    m_dealt.clear();
    for (const ContactGraph::Group& group : graph.groups().subspan(1)) {
        if (group.contacts.size() > largeGroup)
            m_shared.solve(step, group, nullptr);
        else
            m_dealt.push_back(&group);
    }
    m_runtime.workers.deal(countOf(m_dealt), 1, [&](Chunk piece, std::uint32_t thread) {
        m_solvers[thread].solve(step, *m_dealt[piece.index], nullptr);
    });

    GroupSolver::Tally& all = m_shared.tally;
    for (GroupSolver& solver : m_solvers) {
        all.contactSolves += std::exchange(solver.tally.contactSolves, 0);
        all.blows.insert(all.blows.end(), solver.tally.blows.begin(), solver.tally.blows.end());
        solver.tally.blows.clear();
    }
    std::ranges::sort(all.blows, {}, [](const auto& blow) { return blow.first; });
    for (const auto& [contact, blow] : all.blows)
        m_paths.pushes.push_back(blow);
    all.blows.clear();
    m_runtime.counters.contacts += graph.edges().size();
    m_runtime.counters.contactSolves += std::exchange(all.contactSolves, 0);
}

} // namespace carom::detail
