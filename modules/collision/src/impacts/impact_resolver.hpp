#pragma once

#include "collide/findings.hpp"
#include "impacts/clusters.hpp"
#include "impacts/neighbourhood.hpp"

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

/// Works through a queue of impacts in order of time. After each, both bodies carry on along new paths, and what lies
/// on those is looked for again. Each thread has its own.
///
/// Each body has budgets of its own, so that a jam in one place changes nothing in another. One that has used up its
/// impacts with dynamic bodies ignores them until the step ends, and is then in a pile. One that has used up its
/// impacts with walls rides along with the wall that it meets, and a static wall has the last word.
class ImpactResolver {
public:
    explicit ImpactResolver(ImpactStage& stage)
        : m_state(stage.state), m_paths(stage.paths), m_runtime(stage.runtime), m_joints(stage.joints),
          m_flights(stage.flights), m_boxes(stage.boxes), m_tracks(stage.tracks), m_stage(stage),
          m_near(stage.state, stage.paths, stage.boxes) {}

    /// Forgets the last step.
    void start(Chunk thread);
    /// After this, so many impacts allocate nothing, if only so many are in the queue at a time.
    void reserve(std::size_t impacts, std::size_t queued);

    /// Adds the forecasts of one chunk of the step's near misses to `firstForecasts`.
    void forecastMisses(std::span<const NearMiss> misses, std::span<const IdPair> pairs);
    /// Likewise those of bodies that have left their boxes, with whatever they were not paired with.
    void forecastStrays(std::span<const std::uint32_t> bodies);
    /// Resolves some first forecasts and all that follows from them. `trial` is null if they are all that there are.
    void resolveAll(std::span<const FirstForecast* const> forecasts, Clusters::Trial* trial);

    std::vector<FirstForecast> firstForecasts;
    ImpactResults results;
    Traversal traversal;

private:
    // impact_search.cpp finds the impacts.
    void keepFirst(const Forecast& found);
    void prefetchMiss(const NearMiss& miss, IdPair pair) const;
    [[nodiscard]] bool mayCollide(const NearMiss& miss, IdPair pair) const;
    /// `lasting` has those of the bodies' contacts in State::contacts that still hold. `pairs` and `place` are for
    /// surfacesAround().
    bool forecastPair(IdPair bodies, float now, Range lasting, std::span<const IdPair> pairs, std::size_t place,
                      Forecast& result);
    void searchAround(std::uint32_t slot, std::uint32_t otherSlot);
    void lookAfter(const Forecast& impact);
    void lookAlong(std::uint32_t body, float now);
    void lookAgain(const ImpactQueue::Entry& entry);
    template <typename Skip>
    bool lookAround(std::uint32_t body, float now, std::uint32_t struck, std::uint32_t parted, const Skip& skip);
    [[nodiscard]] Versions versionsOf(IdPair bodies) const {
        const auto of = [&](const Body& body) {
            return body.slot != none ? m_tracks[body.slot].version : std::uint16_t{};
        };
        return {of(m_state.bodies[bodies.a]), of(m_state.bodies[bodies.b])};
    }
    /// Whether the step began with this pair, and both bodies still follow the resting solver's paths. Only then do
    /// their lasting contacts and their first forecast hold.
    [[nodiscard]] bool isAsPaired(IdPair bodies) const {
        return versionsOf(bodies) == Versions{} && m_boxes.finder().hasFound(bodies);
    }

    // impact_resolver.cpp resolves them.
    void prefetchBodies() const;
    void prefetchSearches() const;
    /// Returns false if it leaves no new path to be looked along.
    bool resolve(const Forecast& impact);
    void strike(const Forecast& impact);
    CAROM_INLINE void notePush(const Forecast& impact, float impulse, float closing, const ContactMaterial& material) {
        const Vec2 point = (m_state.bodies[impact.bodies.a].center + impact.near.middle()).rounded();
        const float time = impact.time / m_paths.seconds;
        appendMade(results.pushes, [&] {
            return ContactImpulse{
                impact.bodies, impact.leafA->part, impact.leafB->part, point, impact.near.normal, time, impulse,
                closing,       material.idA,       material.idB};
        });
    }
    void charge(const Body& body, const Body& other, float restitution);
    void addWork(const Body& body, float work);
    void ride(const Forecast& impact);
    void wake(std::uint32_t body);
    CAROM_INLINE void redirect(const Body& body, const Motion& motion) {
        m_paths.motions[body.slot] = motion;
        followNewPath(body);
    }
    /// Keeps a changed path within the speed limits, and brings up to date all that depends on it.
    void followNewPath(const Body& body);

    // joint_impacts.cpp follows articulations.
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
    JointFlights& m_flights;
    PathBoxes& m_boxes;
    std::vector<Track>& m_tracks;
    ImpactStage& m_stage;
    Clusters::Trial* m_trial = nullptr;
    Neighbourhood m_near;
    ImpactQueue m_queue;
    std::size_t m_prefetched = 0;   // ImpactQueue::firstLeft() when memory was last fetched.
    std::vector<Forecast> m_floors; // The forecasts of the body in hand with static bodies.
};

} // namespace carom::detail
