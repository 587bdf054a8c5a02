#pragma once

#include "dynamics/contact_graph.hpp"
#include "impacts/impact_queue.hpp"
#include "impacts/joint_flights.hpp"

#include <functional>

namespace carom::detail {

/// A path with the body's true velocity in place of its own.
inline Motion withReaction(Motion motion, const Reaction& reaction) {
    motion.velocity += reaction.velocity;
    motion.spin += reaction.spin;
    return motion;
}

inline Motion withoutReaction(const Motion& motion, const Reaction& reaction) {
    return withReaction(motion, {-reaction.velocity, -reaction.spin});
}

inline void limitToTopSpeed(const State& state, std::uint32_t body, Vec2& velocity) {
    if (state.bodies[body].hasTopSpeed)
        velocity = withinSpeed(velocity, state.details[body].topSpeed);
}

/// Resolves the collisions that are not lasting contacts one at a time, in order of time. After each, both bodies
/// carry on along new paths, and what lies on those is looked for again. It reads State, and writes Paths.
///
/// Each body has budgets of its own, so that a jam in one place changes nothing in another. One that has used up its
/// impacts with dynamic bodies ignores them until the step ends, and is then in a pile. One that has used up its
/// impacts with walls rides along with the wall that it meets, and a static wall has the last word.
class ImpactSolver {
public:
    /// `wake` makes a sleeping body and its island active.
    ImpactSolver(const State& state, Paths& paths, Runtime& runtime, PairFinder& finder, JointSolver& joints,
                 std::function<void(std::uint32_t)> wake)
        : m_state(state), m_paths(paths), m_runtime(runtime), m_joints(joints), m_wake(std::move(wake)),
          m_flights(state, paths, joints), m_near(state, paths, runtime, finder),
          m_chunks(runtime.workers.mostChunks()) {}

    struct Input {
        const ContactGraph& graph;
        std::span<const IdPair> pairs;
        std::span<const std::span<const NearMiss>> nearMisses;
        std::span<const std::uint8_t> moved; ///< For each node of the graph: whether the resting solver moved it.
    };

    void solve(const Input& input);

private:
    using Plan = ImpactQueue::Plan;

    /// What has happened to an active body in this stage.
    struct Track {
        std::uint16_t version = 0;  // Counts its changes of path, so that older forecasts are dropped.
        std::uint16_t work = 0;     // On dynamic bodies, against tolerance::impactBudget.
        std::uint16_t wallWork = 0; // Likewise.
        std::uint8_t rides = 0;
        bool reacted = false; // Its Reaction may not be zero.

        [[nodiscard]] bool ignoresDynamic() const { return work >= tolerance::impactBudget || rides > 0; }
    };

    struct ChunkData {
        std::vector<std::uint32_t> suspects;
        std::vector<Plan> plans;      // The first chunk has none, since it fills the queue itself.
        std::vector<Forecast> floors; // The forecasts of the body in hand with static bodies.
        Traversal traversal;
    };

    // impact_search.cpp finds the impacts.
    void reviewMoved(std::span<const std::uint8_t> moved);
    void forecastFirst(const Input& input);
    void prefetchMiss(const NearMiss& miss, IdPair pair) const;
    void forecastChunk(const Input& input, Chunk chunk);
    [[nodiscard]] bool mayCollide(const NearMiss& miss, IdPair pair) const;
    void forecastStrays();
    /// `lasting` has those of the bodies' contacts in State::contacts that still hold.
    bool forecastPair(IdPair bodies, float now, Range lasting, std::span<const IdPair> around, Traversal& traversal,
                      Forecast& result) const;
    Survey survey(const Forecast& impact, Chunk chunk, std::size_t earlier);
    void lookAfter(const Plan& impact);
    void lookAlong(std::uint32_t body, float now);
    template <typename Skip>
    void lookAround(std::uint32_t body, float now, std::uint32_t parted, const Skip& skip);
    [[nodiscard]] ImpactQueue::Versions versionsOf(IdPair bodies) const {
        const auto of = [&](const Body& body) {
            return body.slot != none ? m_tracks[body.slot].version : std::uint16_t{};
        };
        return {of(m_state.bodies[bodies.a]), of(m_state.bodies[bodies.b])};
    }
    /// Whether the step began with this pair, and both bodies still follow the resting solver's paths. Only then do
    /// their lasting contacts and their first forecast hold.
    [[nodiscard]] bool isAsPaired(IdPair bodies) const {
        return versionsOf(bodies) == ImpactQueue::Versions{} && m_near.wasPaired(bodies);
    }

    // impact_solver.cpp resolves them.
    void prefetch();
    /// Returns false if it leaves no new path to be looked along.
    bool resolve(const Forecast& impact);
    void strike(const Forecast& impact);
    void notePush(const Encounter& pair, const Forecast& impact, float impulse, float closing,
                  const ContactMaterial& material);
    void charge(const Body& body, const Body& other, float restitution);
    void addWork(const Body& body, float work);
    void ride(const Forecast& impact);
    void wake(std::uint32_t body);
    void redirect(const Body& body, const Motion& motion);

    // joint_impacts.cpp follows articulations. An entry of the queue with no second body is the end of their chords.
    void startFlights();
    void takeChords(std::uint32_t articulation);
    void lookAlongChords(std::uint32_t articulation, float now);
    void endChords(const ImpactQueue::Entry& entry);
    void strikeJointed(const Forecast& impact, const std::array<IdPair, 2>& places);
    /// Returns false if the joints leave the impact no way to change the paths.
    bool exchangeImpulse(const Encounter& pair, const Forecast& impact, const std::array<IdPair, 2>& places, bool again,
                         std::array<Motion, 2>& motions);

    const State& m_state;
    Paths& m_paths;
    Runtime& m_runtime;
    JointSolver& m_joints;
    std::function<void(std::uint32_t)> m_wake;
    JointFlights m_flights;
    Neighbourhood m_near;
    const ContactGraph* m_graph = nullptr;
    std::vector<Apart<ChunkData>> m_chunks;
    std::vector<Track> m_tracks; // By slot.
    // By slot: the wall that a body moves with, or `none`. It is set only for those that have had a ride.
    std::vector<std::uint32_t> m_ridden;
    ImpactQueue m_queue;
    std::size_t m_prefetched = 0; // ImpactQueue::firstLeft() when memory was last fetched.
    Traversal m_traversal;
    std::vector<std::uint32_t> m_strays; // Bodies that the resting solver sent out of their boxes, or spun wildly.
};

} // namespace carom::detail
