#pragma once

#include "dynamics/contact_batches.hpp"
#include "dynamics/contact_graph.hpp"
#include "model/paths.hpp"

namespace carom::detail {

/// Solves one group of the ContactGraph at a time, for the RestingSolver. It writes only to that group's contacts and
/// bodies, so several can run at once.
class GroupSolver {
public:
    /// What all groups of a step share.
    struct Step {
        State& state;
        Paths& paths;
        const ContactGraph& graph;
        std::span<std::uint8_t> moved; ///< By node: set to whether the body leaves its exact parabola.
        unsigned substeps = 1;
    };

    /// What the groups that were solved since it was last cleared add up to.
    struct Tally {
        std::size_t contactSolves = 0;
        std::vector<std::pair<std::uint32_t, ContactImpulse>> blows; ///< Each with its contact.
    };

    /// It spreads its loops over `workers`.
    GroupSolver(const Runtime& runtime, const Workers& workers)
        : m_runtime(runtime), m_workers(workers), m_batches(workers) {}

    /// `joints` is null for all groups but the first.
    void solve(const Step& step, const ContactGraph::Group& group, JointSolver* joints);

    Tally tally;

private:
    void gatherBodies(const Step& step, Range nodes);
    void gatherConstraints(const Step& step, const ContactGraph::Group& group);
    /// Lists a constraint for whatever it needs beyond the usual.
    void noteNeeds(const Step& step, const ContactEdge& edge, IdPair nodes, std::uint32_t constraint);
    void runSubsteps(const Step& step, SolverPass pass, JointSolver* joints);
    void integrate(std::vector<Twist>& values, std::span<const Twist> rates) const;
    /// Returns whether any contact bounced.
    bool resolveBlows(const Step& step);
    void pushApart(const Step& step, SolverPass pass, bool bounced);
    void findLeanings();
    /// Returns false if the body keeps its exact parabola.
    bool finishBody(Paths& paths, std::uint32_t node, std::uint32_t slot) const;

    const Runtime& m_runtime;
    const Workers& m_workers;
    float m_substep = 0;
    SolverBodies m_bodies;
    Conditioning m_conditioning;
    ContactBatches m_batches;
    std::vector<Constraint> m_constraints;
    std::vector<std::uint32_t> m_extended; // Constraints that need BatchExtras.
    std::vector<std::uint32_t> m_lively;   // Constraints that may bounce, or whose blows a body wants to hear of.
    std::vector<float> m_totals;           // By constraint: its impulse, negated if it bounced its bodies apart.
    std::vector<Twist> m_earlier;          // By node: its velocity when the substep began.
    // By node: the bits of the greatest impulse with which a dynamic body leant on it. That is tiny if only something
    // else pushed it, 0 if nothing did, and infinite if it is deep in a dynamic body.
    std::vector<std::int32_t> m_leanings;
    std::vector<float> m_depths; // By node: px by which it is more than tolerance::deepOverlap in a dynamic body.
};

} // namespace carom::detail
