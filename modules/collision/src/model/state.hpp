/// Everything that a snapshot holds.
#pragma once

#include "model/body.hpp"
#include "model/character.hpp"
#include "model/contacts.hpp"
#include "model/ignored_pairs.hpp"
#include "model/islands.hpp"
#include "model/joint.hpp"
#include "model/strike_log.hpp"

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
    MaterialId materialA = 0;
    MaterialId materialB = 0;
    std::optional<Cell> cellA{};
    std::optional<Cell> cellB{};

    [[nodiscard]] TouchRecord reversed() const {
        return {b, a, partB, partA, point, -normal, kind, materialB, materialA, cellB, cellA};
    }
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
    std::size_t bodyCount = 0;   ///< The walls included.
    std::size_t seekers = 0;     ///< Bodies that look for touches or hits.
    bool impactsWanted = false;  ///< Some body has, or has had, an impact speed.
    std::size_t fieldBodies = 0; ///< Bodies that have a field.

    Vec2 gravity;
    std::optional<Walls> walls;
    BodyId wallsBody;
    double clock = 0;
    mutable bool inPredicate = false; ///< The game's contact predicate is running, so nothing may be changed.

    ContactSet contacts;
    ContactSet woken; ///< Of the islands that woke since contacts were last updated, in no order.
    JointSet joints;
    Islands islands;
    std::vector<Rect> wakeRegions; ///< Where solids or fields have gone from since the last step.
    IgnoredPairs ignored;
    std::vector<Character> characters;

    std::vector<TouchRecord> touches; ///< Sorted.
    StrikeLog strikes;
    std::vector<EarlierPose> earlierPoses;
    std::vector<BodyId> droppers; ///< See World::dropThrough.
    std::size_t playing = 0;      ///< Bodies whose clip is running.

    [[nodiscard]] BodyId idOf(std::uint32_t body) const { return {body, bodies[body].generation}; }
    [[nodiscard]] bool contains(BodyId id) const {
        return id.index < bodies.size() && bodies[id.index].generation == id.generation && bodies[id.index].tree;
    }
    /// Null unless a Mover is moving the body.
    [[nodiscard]] const Character* characterOf(std::uint32_t body) const {
        return details[body].character != none ? &characters[details[body].character] : nullptr;
    }
    [[nodiscard]] bool hasSleepers() const { return !islands.empty(); }

    /// False if either body owns the other, or they share a group, or are an ignored pair.
    [[nodiscard]] bool mayMeet(std::uint32_t a, std::uint32_t b) const {
        return (bodies[a].refusals | bodies[b].refusals) == 0 || !refuseEachOther(a, b);
    }

private:
    [[nodiscard]] bool refuseEachOther(std::uint32_t a, std::uint32_t b) const {
        const auto owns = [&](std::uint32_t owner, std::uint32_t body) {
            return (bodies[body].refusals & refusal::owner) != 0 && details[body].hitRules.owner == idOf(owner);
        };
        const auto standsOn = [&](std::uint32_t body, std::uint32_t floor) {
            return (bodies[body].refusals & refusal::underfoot) != 0 && characterOf(body)->hasUnderfoot(idOf(floor));
        };
        const unsigned shared = bodies[a].refusals & bodies[b].refusals;
        return ((shared & refusal::group) != 0 && details[a].group == details[b].group) ||
               ((shared & refusal::pairs) != 0 && ignored.find(idOf(a), idOf(b)).isIgnored()) || owns(a, b) ||
               owns(b, a) || standsOn(a, b) || standsOn(b, a);
    }
};

/// The bits by which bodies are paired: the four roles, and then these.
namespace trait {

inline constexpr unsigned wantShift = 4; ///< The roles of other bodies that it reports or strikes.
inline constexpr std::uint32_t wants = 15U << wantShift;
inline constexpr std::uint32_t dynamic = 1U << 8U;
inline constexpr std::uint32_t field = 1U << 9U;

} // namespace trait

} // namespace carom::detail
