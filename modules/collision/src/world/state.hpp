/// Everything that a snapshot holds, and the world around it.
#pragma once

#include "broad_phase/box_index.hpp"
#include "contact/records.hpp"
#include "query/query_index.hpp"
#include "report/strike_log.hpp"
#include "world/body.hpp"
#include "world/islands.hpp"
#include "world/workers.hpp"

#include <carom/collision/world.hpp>

namespace carom::detail {

/// Two parts that touch, or did at some time in the step.
struct TouchRecord {
    BodyId a; ///< Has the lower index.
    BodyId b;
    PartRef partA = nullptr;
    PartRef partB = nullptr;
    Vec2 point;
    Vec2 normal;
    TouchKind kind = TouchKind::Contact;
};

/// The tree that a body with Sweep::Poses had when the last step ended.
struct EarlierPose {
    std::uint32_t body = 0;
    std::shared_ptr<Form> form;
    const Tree* tree = nullptr;
};

struct State {
    std::vector<Body> bodies;
    std::vector<Details> details;
    std::vector<std::uint32_t> freeBodies;
    std::vector<std::uint32_t> active;
    bool activeSorted = true;
    std::size_t bodyCount = 0; ///< The walls included.
    std::size_t seekers = 0;   ///< Bodies that look for touches or hits.

    Vec2 gravity;
    std::optional<Walls> walls;
    BodyId wallsBody;
    double clock = 0;

    ContactSet contacts;
    ContactSet woken; ///< Of the islands that woke since contacts were last updated, in no order.
    Islands islands;
    std::vector<Rect> wakeRegions; ///< Where solids have gone from since the last step.

    std::vector<TouchRecord> touches; ///< Sorted.
    StrikeLog strikes;
    std::vector<EarlierPose> earlierPoses;
    std::vector<std::uint32_t> jammed; ///< The bodies with Body::jammed set.
    std::vector<BodyId> droppers;      ///< See World::dropThrough.
    std::size_t playing = 0;           ///< Bodies whose clip is running.

    [[nodiscard]] BodyId idOf(std::uint32_t body) const { return {body, bodies[body].generation}; }
    [[nodiscard]] bool contains(BodyId id) const {
        return id.index < bodies.size() && bodies[id.index].generation == id.generation && bodies[id.index].tree;
    }
    [[nodiscard]] bool hasSleepers() const { return !islands.empty(); }
};

/// The bits by which bodies are paired: the four roles, and then these.
namespace trait {

inline constexpr unsigned wantShift = 4; ///< The roles of other bodies that it reports or strikes.
inline constexpr std::uint32_t wants = 15U << wantShift;
inline constexpr std::uint32_t dynamic = 1U << 8U;

} // namespace trait

/// A corner in an active body's path.
struct Corner {
    std::uint32_t slot = 0;
    float time = 0; ///< Seconds into the step.
    Vec2 offset;
    float turned = 0;
};

/// A push between two solid parts that is not a lasting contact of our solver: an impact, or a backend's contact.
struct Push {
    IdPair bodies;
    PartRef partA = nullptr;
    PartRef partB = nullptr;
    Vec2 point;
    Vec2 normal;
    float time = 0; ///< Within the step, 0 to 1.
    float impulse = 0;
};

/// The state with what the stages of a step share. Stages never see World itself.
struct Core {
    explicit Core(const WorldSettings& worldSettings);

    WorldSettings settings;
    Kernels kernels;
    Workers workers;
    FormCache forms;
    State state;
    mutable BoxIndex resting; ///< Mutable only for QueryIndex::ready.
    QueryIndex queryIndex;

    float seconds = 0;           ///< Of this step.
    std::vector<Motion> motions; ///< By slot.
    std::vector<Corner> corners; ///< Only while State::seekers is above 0.
    std::vector<Push> pushes;
    Counters counters;
    StageTimes times;
    bool tracing = false;
    std::vector<Apart<std::vector<IdPair>>> opened; ///< For each share, while tracing.

    [[nodiscard]] Descent descent(Share share = {}) {
        return {kernels.testGates,
                settings.gates,
                0,
                0,
                tracing ? &opened[share.index] : nullptr,
                settings.gates && !tracing ? kernels.testGatePairs : nullptr};
    }
    void count(const Descent& done) {
        counters.gateTests += done.gateTests;
        counters.leafTests += done.leafTests;
    }
    [[nodiscard]] const Motion& motionOf(const Body& body) const {
        static constexpr Motion still;
        return body.slot != none ? motions[body.slot] : still;
    }

    /// Makes a body active, with the whole of its island if it is asleep.
    void activate(std::uint32_t body);
    void wakeAll();
    /// Takes a body off the active list. The last on the list takes its slot.
    void deactivate(std::uint32_t body);
    /// Files a body that is no longer active in `resting`.
    void file(std::uint32_t body);

    /// False if either body owns the other.
    [[nodiscard]] bool mayMeet(std::uint32_t a, std::uint32_t b) const {
        const auto owns = [&](std::uint32_t owner, std::uint32_t body) {
            return state.bodies[body].owned && state.details[body].hitRules.owner == state.idOf(owner);
        };
        return !owns(a, b) && !owns(b, a);
    }
};

/// Where pairs are few among many bodies, each is a miss in the cache. The motions' places are known only later.
inline void prefetchPair(const Core& core, IdPair forBodies, IdPair forMotions) {
    for (const auto side : {&IdPair::a, &IdPair::b}) {
        fetch(core.state.bodies[forBodies.*side]);
        fetch(core.motionOf(core.state.bodies[forMotions.*side]));
    }
}

} // namespace carom::detail
