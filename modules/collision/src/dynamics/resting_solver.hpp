#pragma once

#include "dynamics/contact_batches.hpp"
#include "dynamics/contact_graph.hpp"
#include "dynamics/joint_solver.hpp"
#include "model/paths.hpp"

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
    RestingSolver(State& state, Paths& paths, Runtime& runtime, JointSolver& joints)
        : m_state(state), m_paths(paths), m_runtime(runtime), m_joints(joints), m_batches(runtime.workers) {}

    void solve(const ContactGraph& graph);

    /// The slots of the bodies that it moved.
    [[nodiscard]] std::span<const std::uint32_t> pushed() const { return m_pushed; }

private:
    void gatherBodies(const ContactGraph& graph);
    void gatherConstraints(const ContactGraph& graph);
    void runSubsteps(const ContactGraph& graph, SolverPass pass, unsigned substeps);
    void integrate(std::vector<Twist>& values, std::span<const Twist> rates) const;
    /// Returns whether any contact bounced.
    bool resolveBlows();
    void pushApart(SolverPass pass, bool bounced);
    void findSupports();
    /// Returns false if the body keeps its exact parabola.
    bool finishBody(std::uint32_t node, std::uint32_t slot);

    State& m_state;
    Paths& m_paths;
    Runtime& m_runtime;
    JointSolver& m_joints;
    bool m_anyPosed = false;
    float m_substep = 0;
    SolverBodies m_bodies;
    Conditioning m_conditioning;
    ContactBatches m_batches;
    std::vector<Constraint> m_constraints;
    std::vector<std::uint32_t> m_extended; // Constraints that need BatchExtras.
    std::vector<std::uint32_t> m_lively;   // Constraints that may bounce, or whose blows a body wants to hear of.
    std::vector<std::uint8_t> m_bounced;   // By constraint.
    std::vector<Twist> m_earlier;          // By node: its velocity when the substep began.
    std::vector<Support> m_supports;
    std::vector<std::uint32_t> m_pushed;
};

} // namespace carom::detail
