#pragma once

#include "dynamics/articulation.hpp"
#include "dynamics/pin_trees.hpp"
#include "dynamics/solver_bodies.hpp"

namespace carom::detail {

class ContactBatches;
class JointNet;

/// Solves the joints of the bodies that are awake, in step with the resting solver's substeps. Contacts and joints
/// take turns, and each starts from what the other did.
class JointSolver {
public:
    /// The resting solver's arrays, by node.
    struct Bodies {
        std::span<Twist> velocities;
        std::span<Twist> displacements; ///< Since the step began.
    };

    explicit JointSolver(const Runtime& runtime);
    JointSolver(const JointSolver&) = delete;
    JointSolver& operator=(const JointSolver&) = delete;
    ~JointSolver();

    /// Starts a step, and finds the groups of joints that are awake.
    void start(const State& state, float seconds, unsigned substeps);
    [[nodiscard]] bool isAwake() const { return !m_awake.empty() || !m_awakeNets.empty(); }

    /// Calls `visit(bodies, isTied)` with the dynamic bodies of each group that is awake, which must share an island,
    /// and whether the group has a joint to something fixed.
    template <typename Visit>
    void forEachGroup(const Visit& visit) const {
        const auto on = [&](const JointPlan::Group& group) {
            visit(bodiesOf(group).subspan(group.fixed), group.fixed > 0);
        };
        for (const std::uint32_t index : m_awake)
            on(m_plan.articulations[index]);
        for (const std::uint32_t index : m_awakeNets)
            on(m_plan.nets[index]);
    }

    /// Reads the bodies' motions, once the velocities have the first substep's gravity and the contacts' warm start.
    /// `nodeOf` gives the node of each slot that has a joint.
    void load(const State& state, const Paths& paths, std::span<const std::uint32_t> nodeOf, Bodies bodies);
    /// Finds the contacts in which more than a member's own mass presses it on another body. See joint_contacts.cpp.
    void findPressures(const State& state, std::span<const Constraint> constraints, const SolverBodies& bodies);
    /// Starts a substep. In all but the first, the velocities already have what the joints added in the one before.
    void beforeContacts(Bodies bodies);
    /// Once the contacts have been solved as springs, solves those of findPressures() again.
    void solvePressures(ContactBatches& batches, SolverBodies& bodies, unsigned substep);
    /// Once contacts have been solved and all bodies moved: solves the joints, and moves their bodies instead.
    void afterMove(Bodies bodies, unsigned substep);
    /// After the last substep: takes the `moves` of articulations' bodies into their displacements, closes open joints,
    /// and makes the velocities agree with them.
    void finish(const State& state, const Paths& paths, Bodies bodies, std::span<Twist> moves);
    /// Writes the loads into the joints, once the step's impacts are over. Keeps awake what is being driven.
    void store(State& state);
    /// Corrects what the contacts said of which bodies are in a pile, for the next step.
    void reviewSupports(const State& state, Paths& paths) const;

    // For the impact solver, which runs an articulation's substeps again from the moment at which it is struck.

    [[nodiscard]] const JointPlan& plan() const { return m_plan; }
    [[nodiscard]] std::span<const std::uint32_t> awake() const { return m_awake; }
    [[nodiscard]] std::span<const std::uint32_t> bodiesOf(const JointPlan::Group& group) const {
        return m_plan.bodiesOf(group);
    }
    [[nodiscard]] unsigned substeps() const { return m_substeps; }
    [[nodiscard]] double substepSeconds() const { return double{m_seconds} / m_substeps; }
    [[nodiscard]] Articulation& articulation(std::uint32_t index) { return m_articulations[index].view; }
    /// Whether straight paths through the step would be far from those that its bodies took.
    [[nodiscard]] bool isCurved(const State& state, std::uint32_t index) const;
    /// Puts an articulation back to the start of the step. One that was asleep then is held up by what held it last.
    void rewind(const State& state, std::uint32_t index);
    /// Adds to its members' free velocities a share of what gravity and contacts gave them before a substep or, for the
    /// number of substeps, after the last.
    void applyKicks(std::uint32_t index, unsigned substep, double share);

private:
    struct Entry {
        Articulation view;
        bool isCurved = false;
        bool isLoaded = false;
        bool isRelieved = false;
        float mass = 0;       // Of all its dynamic members.
        float heaviest = 0;   // The mass of the heaviest, or infinity if a motor may press it on something fixed.
        unsigned pressed = 0; // By so many contacts since it was last solved.
    };
    struct Pressure {
        std::uint32_t constraint = 0;
        float ratio = 0;                // Of the mass that presses to that of the member.
        std::array<IdPair, 2> places{}; // See JointPlan::placeOf().
    };
    /// A member's place in the resting solver's arrays.
    struct Exchange {
        std::uint32_t node = none;
        Twist start{};    // Its velocity as the step began.
        Twist written{};  // What its node had when it was last read or written.
        Twist reaction{}; // What its node gains from the joints' last substep, as a guess at the next.
        Twist midway{};   // Its displacement after half of the substeps.
    };

    void replan(const State& state);
    /// With `keepsLoads`, the links go on from the impulses that they have counted.
    void loadArticulation(const State& state, std::uint32_t index, bool keepsLoads);
    void holdUp(std::uint32_t index);
    void weigh(const State& state, std::uint32_t index);
    void relieve(std::uint32_t index, unsigned substep);
    void sharePiles(const State& state, Paths& paths) const;
    void unpileSupported(const State& state, Paths& paths) const;
    void takeOver(std::uint32_t index);
    [[nodiscard]] std::span<Twist> kicksOf(const JointPlan::Group& group, unsigned substep);
    /// Takes in what gravity and contacts have added to the nodes' velocities since they were last read or written.
    void readVelocities(std::uint32_t index, Bodies bodies, unsigned substep);
    /// Returns whether it changed any velocity.
    bool solvePressure(const Pressure& pressure, ContactBatches& batches, SolverBodies& bodies);
    void writeVelocities(std::uint32_t index, Bodies bodies);
    void writeDisplacements(std::uint32_t index, Bodies bodies);
    void moveArticulation(std::uint32_t index, Bodies bodies, unsigned substep);
    [[nodiscard]] bool findCurve(const State& state, std::uint32_t index) const;
    void keepParabola(const Paths& paths, const State& state, std::uint32_t index);
    void finishArticulation(std::uint32_t index, Bodies bodies, std::span<Twist> moves);
    template <typename Visit>
    void forEachArticulation(const Visit& visit);

    const Runtime& m_runtime;
    JointPlan m_plan;
    std::optional<std::uint64_t> m_layout; // For which the plan was made.
    std::vector<Entry> m_articulations;
    PinTrees m_trees;
    std::vector<JointNet> m_nets; // It never shrinks, so that each keeps its arrays.
    std::vector<std::uint32_t> m_awake;
    std::vector<std::uint32_t> m_awakeNets;
    std::vector<std::uint32_t> m_single; // The articulations that are awake and not in m_trees.
    std::vector<Pressure> m_pressures;
    std::size_t m_singleLinks = 0;
    unsigned m_substeps = 1;
    float m_seconds = 0;

    // By the plan's members, links and blocks.
    std::vector<Exchange> m_exchanges;
    std::vector<Member> m_members;
    std::vector<JointMatrix::Row> m_rows;
    std::vector<Link> m_links;
    std::vector<JointMatrix::Block> m_blocks;
    std::vector<Twist> m_kicks; // For each articulation, one run of its members for each substep and one more.
};

} // namespace carom::detail
