#pragma once

#include "dynamics/joint_solver.hpp"

namespace carom::detail {

/// Follows articulations through the impact stage, where every path must be straight.
///
/// Most articulations keep the paths that the resting solver gave them. One that is struck, or whose bodies curve, is
/// *in flight*: its substeps are run again, with what gravity and lasting contacts did to it the first time, and its
/// bodies go along chords of the result. One that has used up its budget is *loose*: each of its bodies then takes
/// impacts by itself until the step ends.
class JointFlights {
public:
    JointFlights(const State& state, const Paths& paths, JointSolver& solver)
        : m_state(state), m_paths(paths), m_solver(solver) {}

    /// Starts a step.
    void start();

    /// The articulation of a dynamic body, and its member there; `none` twice if it has none or that is loose.
    [[nodiscard]] IdPair placeOf(std::uint32_t body) const {
        const IdPair place = m_solver.plan().placeOf(body);
        return place.a != none && m_flights[place.a].stage != Stage::Loose ? place : IdPair{none, none};
    }

    /// Brings an articulation to a moment of the step, with its bodies where their paths have them.
    void arriveAt(std::uint32_t index, float now);
    /// Whether it was last brought to this very moment.
    [[nodiscard]] bool isAt(std::uint32_t index, float now) const {
        return m_flights[index].stage == Stage::InFlight && m_flights[index].saved.time == now;
    }
    /// A member's mean velocity along its present chord, without the closing of open joints, which is no speed.
    [[nodiscard]] Triple chordVelocityOf(IdPair place) const { return legsOf(place.a)[place.b].velocity; }

    /// Plans the chords from the moment that it has been brought to. `work` is counted against its budget.
    void depart(std::uint32_t index, float work, bool isBrief = false);
    /// Whether the present chords are too short to differ much from the true velocities at `now`.
    [[nodiscard]] bool isBrief(std::uint32_t index, float now) const;
    /// Plans the next chords, when the present ones end.
    void continueOn(std::uint32_t index);
    /// Two members of one articulation whose joints keep an impact from parting them pass through each other until the
    /// step ends. Their lasting contact then takes over.
    void noteJam(IdPair bodies) { m_jams.push_back(bodies); }
    [[nodiscard]] bool isJammed(IdPair bodies) const { return std::ranges::count(m_jams, bodies) > 0; }
    /// When the present chords end.
    [[nodiscard]] float endOf(std::uint32_t index) const { return static_cast<float>(m_flights[index].until); }

    /// Calls `visit(body, path, velocity)` with each dynamic member's present chord and its true velocity.
    template <typename Visit>
    void forEachChord(std::uint32_t index, const Visit& visit) const {
        const JointPlan::Group& group = m_solver.plan().articulations[index];
        for (std::uint32_t i = group.fixed; i < group.members.size(); ++i)
            visit(m_solver.bodiesOf(group)[i], legsOf(index)[i].path, m_solver.articulation(index).members[i].velocity);
    }

private:
    enum class Stage : std::uint8_t { Resting, InFlight, Loose };

    struct Clock {
        double time = 0;
        double kicked = 0; // The time up to which the kicks have been applied.
        unsigned substep = 0;
    };
    struct Flight {
        Stage stage = Stage::Resting;
        float work = 0;
        Clock clock{}; // Of the articulation's own arrays, which run ahead of the chords.
        Clock saved{}; // Of the copies, which hold it as it left its last impact.
        double until = 0;
        double closing = 0; // Seconds' worth of Articulation::closeGaps() that its last chords take.
    };
    /// One member's chord.
    struct Leg {
        Triple from;
        Triple to;
        Triple velocity;
        Motion path;
    };

    [[nodiscard]] std::span<const Leg> legsOf(std::uint32_t index) const {
        const Range members = m_solver.plan().articulations[index].members;
        return std::span{m_legs}.subspan(members.begin, members.size());
    }
    /// Runs one substep, or less if `limit` comes first. Returns false if it is there already.
    bool runOnce(std::uint32_t index, double limit);
    [[nodiscard]] bool straysFrom(std::uint32_t index, std::span<const Leg> legs, double since) const;
    void planChords(std::uint32_t index, double now, float work, bool isBrief);

    const State& m_state;
    const Paths& m_paths;
    JointSolver& m_solver;
    std::vector<Flight> m_flights;
    std::vector<IdPair> m_jams;
    std::vector<Leg> m_legs; // These three are by the plan's members and links.
    std::vector<Member> m_savedMembers;
    std::vector<Link> m_savedLinks;
};

} // namespace carom::detail
