#pragma once

#include "dynamics/joint_link.hpp"
#include "model/paths.hpp"
#include "model/runtime.hpp"
#include "simd/joint_batch.hpp"

namespace carom::detail {

/// Solves joints whose loops are too dense to factor. Each is a stiff, damped spring that is warm-started, solved and
/// relaxed once in a substep, as in Erin Catto's soft step. Plain hinges, of which nets mostly consist, are coloured so
/// that those of one colour share no body, and solved in vector code.
class JointNet {
public:
    explicit JointNet(const Runtime& runtime) : m_runtime(&runtime) {}

    /// Call when the plan has changed.
    void arrange(const State& state, const JointPlan& plan, const JointPlan::Group& group);

    // The stages of JointSolver. The arrays are the resting solver's, and `nodeOf` gives each slot's place in them.

    void load(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf, float substep);
    /// Changes the velocities, before the bodies move through a substep.
    void solve(std::span<Twist> velocities);
    /// Takes out the speed that the springs gave, `elapsed` seconds into the step.
    void relax(std::span<Twist> velocities, std::span<const Twist> displacements, float elapsed);
    void store(State& state, float seconds) const;

private:
    struct Node {
        std::uint32_t place = none; // In the resting solver's arrays.
        Twist reaction{};           // What the net has added to its velocity in this substep.
    };

    void colour(const State& state, std::span<const JointPlan::Link> links);
    void loadPins(const State& state, PinBatch& batch) const;
    void run(NetPass::Stage stage);
    /// Hands the velocities back to the resting solver.
    void give(std::span<Twist> velocities);
    void applyImpulse(std::uint32_t member, const Triple& impulse);
    void solveLink(Link& link, const NetPass& springs);
    template <typename Visit>
    void forEachDynamic(const Visit& visit);

    const Runtime* m_runtime;
    std::span<const std::uint32_t> m_bodies;
    std::uint32_t m_fixed = 0;

    // By member, and then one for the spare lanes.
    std::vector<Node> m_nodes;
    std::vector<Twist> m_velocities;
    std::vector<Twist> m_displacements;

    std::vector<PinBatch> m_batches;
    std::vector<Range> m_colours;           // Of batches.
    std::vector<JointPlan::Link> m_planned; // The joints that are not in a batch.
    std::vector<Link> m_links;
    std::vector<Member> m_members;         // Empty if there are no links.
    std::vector<std::uint32_t> m_taken;    // By member: a bit for each colour of its pins.
    std::vector<std::uint32_t> m_colourOf; // By the plan's link.
    Substep m_substep;
    NetPass m_springs;
};

} // namespace carom::detail
