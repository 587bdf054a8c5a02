#pragma once

#include "dynamics/group_solver.hpp"

namespace carom::detail {

inline unsigned substepsOf(float seconds, const WorldSettings& settings) {
    return static_cast<unsigned>(
        std::max(1.F, std::ceil(seconds * 60 * static_cast<float>(settings.substeps) - 0.01F)));
}

/// Solves lasting contacts by warm-started impulses in substeps, after Erin Catto's "soft step" (Solver2D, 2024). Each
/// contact is a stiff, damped spring that pushes only as far as its load justifies. Any further overlap is removed
/// through positions, and so adds no speed.
///
/// It writes the impulses in State::contacts, and in Paths a straight Motion and a Reaction for each body that it
/// moves.
class RestingSolver {
public:
    RestingSolver(State& state, Paths& paths, Runtime& runtime, JointSolver& joints);

    void solve(const ContactGraph& graph, unsigned substeps);

    /// For each node of the graph: 1 if it moved the body.
    [[nodiscard]] std::span<const std::uint8_t> moved() const { return m_moved; }

private:
    State& m_state;
    Paths& m_paths;
    Runtime& m_runtime;
    JointSolver& m_joints;
    Workers m_alone{1, nullptr};
    GroupSolver m_shared;                            // For the groups on which all threads work together.
    std::vector<Apart<GroupSolver>> m_solvers;       // For each thread.
    std::vector<const ContactGraph::Group*> m_dealt; // The other groups.
    std::vector<std::uint8_t> m_moved;
};

} // namespace carom::detail
