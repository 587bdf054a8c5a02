#pragma once

#include "dynamics/joint_plan.hpp"
#include "model/paths.hpp"
#include "model/runtime.hpp"

namespace carom::detail {

struct BoneBatch;
struct BoneHistory;
struct PinTreeBatch;
struct PinTreePass;

/// Solves in vector code the articulations that games have by the hundred, such as ragdolls: small trees of hinges and
/// welds that are tied to nothing. Trees of the same shape share a batch, and each has a lane of it.
///
/// The solution is as direct as an Articulation's, but in single precision and with no shorter substeps. A tree that
/// needs those, or is struck, is handed over to its Articulation, which runs the step again from history().
class PinTrees {
public:
    explicit PinTrees(const JointPlan& plan, const Runtime& runtime);
    PinTrees(const PinTrees&) = delete;
    PinTrees& operator=(const PinTrees&) = delete;
    ~PinTrees();

    /// Call when the plan has changed.
    void arrange(const State& state);
    /// Starts a step: takes each tree that is awake, has no locked axis, and whose masses are near enough each other.
    void choose(const State& state, float seconds, unsigned substeps);
    [[nodiscard]] bool has(std::uint32_t articulation) const { return m_places[articulation] != none; }

    // The stages of JointSolver. The arrays are the resting solver's, and `nodeOf` gives each slot's place in them.

    void begin(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf, Twist* velocities);
    void move(unsigned substep, Twist* velocities, Twist* displacements);
    void finish(Twist* velocities, Twist* displacements, Twist* moves);
    /// Writes the loads into the joints of the trees that it still has.
    void store(State& state);

    /// Whether straight paths through the step would be far from those that a tree's bodies should take.
    [[nodiscard]] bool isCurved(std::uint32_t articulation) const;
    /// See PinTreeBatch::history.
    [[nodiscard]] Twist history(std::uint32_t articulation, std::size_t run, std::uint32_t member) const;
    /// Gives up a tree for the rest of the step.
    void release(std::uint32_t articulation) { m_places[articulation] = none; }

private:
    /// What joins a member to its parent.
    struct Pin {
        std::uint32_t joint = 0;
        float sign = 1; // -1 if the member is the joint's body `a`.
    };
    /// What a tree's lane is reckoned from.
    struct Lane {
        std::uint32_t articulation = 0;
        float unitMass = 0;
        float mass = 0; // Of the whole tree, in that unit.
        Vec2 velocity{};
        Vec2 acceleration{}; // Both are those of its centre of mass, as the step began.
    };

    [[nodiscard]] std::span<const std::uint32_t> parentsOf(std::uint32_t articulation) const;
    [[nodiscard]] bool isFit(const State& state, std::uint32_t articulation) const;
    void loadTree(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf, std::uint32_t batch,
                  unsigned lane);
    void keepParabola(std::uint32_t batch, const Twist* velocities, Twist* moves) const;
    void storeTree(State& state, std::uint32_t batch, unsigned lane) const;
    [[nodiscard]] PinTreePass passOver(Twist* velocities, Twist* displacements) const;
    template <typename Visit>
    void forEachBatch(const Visit& visit);

    const JointPlan& m_plan;
    const Runtime& m_runtime;
    std::vector<Pin> m_pins;             // By the plan's members.
    std::vector<IdPair> m_candidates;    // A shape and an articulation that has it, sorted.
    std::vector<std::uint32_t> m_places; // By articulation: its batch times 16 plus its lane, or `none`.
    std::vector<Lane> m_lanes;           // By place.
    std::vector<PinTreeBatch> m_batches;
    std::vector<BoneBatch> m_bones;
    std::vector<BoneHistory> m_history;
    float m_seconds = 0;
    unsigned m_substeps = 1;
};

} // namespace carom::detail
