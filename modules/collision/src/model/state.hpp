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

/// Names what two leaves that touch are to each other, if they have been found to have no strike left. While it stays
/// the same, the touch only lasts, and the StrikeLog need not be asked again. It changes only cost.
enum class TouchStamp : std::uint32_t {
    None = 0,
    /// A bit that is set if either leaf may have a material or a cell to report. LoneContacts leaves it set alone.
    Surfaces = 16
};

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
    TouchStamp stamp = TouchStamp::None;

    [[nodiscard]] TouchRecord reversed() const {
        return {b, a, partB, partA, point, -normal, kind, materialB, materialA, cellB, cellA};
    }
};

/// What a body with Sweep::Poses showed when the last step ended. Its parts' poses then are in its Posing.
struct EarlierPose {
    std::uint32_t body = 0;
    std::shared_ptr<Form> form;
    std::uint32_t frame = 0;
};

/// A frame that a body's animation reached and left again since the last step. It still strikes in the next.
struct PassedFrame {
    BodyId body;
    std::shared_ptr<Form> form;
    std::uint32_t frame = 0;
    EarlierPose earlier{};  ///< From which its parts are swept. It has no form if they are not.
    bool endsSwing = false; ///< The whole body was re-armed after it.
};

/// The poses of one body's parts. Body::tree is then a PosedTree's, which is worked out from these: see Rigs.
struct Posing : PartPoses {
    std::uint32_t body = 0;
};

struct State {
    std::vector<Body> bodies;
    std::vector<Details> details;
    std::vector<DriveEnd> driveEnds; ///< By body, at least as far as the last that has a Drive.
    std::vector<std::uint32_t> freeBodies;
    std::vector<std::uint32_t> active;
    bool activeSorted = true;
    std::size_t bodyCount = 0; ///< The walls included.
    std::size_t seekers = 0;   ///< Bodies that look for touches or hits.
    std::size_t dynamicBodies = 0;
    bool impactsWanted = false;  ///< Some body has, or has had, an impact speed.
    std::size_t clashers = 0;    ///< Bodies that have a part that asks for clashes.
    std::size_t fieldBodies = 0; ///< Bodies that have a field.

    Vec2 gravity;
    std::optional<Walls> walls;
    BodyId wallsBody;
    double clock = 0;
    std::uint64_t steps = 0;          ///< That are complete.
    float lastStep = 1.0F / 60;       ///< Seconds.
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
    /// When each Hit part last clashed with each body. Under the null target: when a clash last stopped it.
    StrikeLog clashes;
    std::vector<Posing> posings;
    std::vector<EarlierPose> earlierPoses;
    std::vector<PassedFrame> passedFrames; ///< In the order in which they were passed.
    /// The parts that bodies have lost since the last step. Touches may still name them, also in a snapshot.
    std::vector<std::shared_ptr<const PartList>> departed;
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
    [[nodiscard]] std::uint64_t nextStep() const { return steps + 1; }
    /// Null if none of the body's parts was ever posed.
    [[nodiscard]] const Posing* posingOf(std::uint32_t body) const {
        return details[body].posing != none ? &posings[details[body].posing] : nullptr;
    }
    /// A place in `passedFrames`, or `none`.
    [[nodiscard]] std::uint32_t lastPassedFrameOf(std::uint32_t body) const {
        if (passedFrames.empty())
            return none;
        const std::uint32_t place = details[body].lastPassed;
        return place < passedFrames.size() && passedFrames[place].body == idOf(body) ? place : none;
    }
    [[nodiscard]] bool hasSleepers() const { return !islands.empty(); }

    /// False if either body owns the other, or they share a group, or are an ignored pair.
    [[nodiscard]] CAROM_INLINE bool mayMeet(std::uint32_t a, std::uint32_t b) const {
        const unsigned ofA = bodies[a].refusals;
        const unsigned ofB = bodies[b].refusals;
        if ((ofA | ofB) == 0)
            return true;
        const bool mayShareGroup = (ofA & ofB & refusal::group) != 0 && ((ofA ^ ofB) & refusal::groupTag) == 0;
        const bool mayRefuse =
            mayShareGroup || ((ofA | ofB) & (refusal::owner | refusal::underfoot)) != 0 || ignored.mayHave(a, b);
        return !mayRefuse || !refuseEachOther(a, b);
    }

private:
    [[nodiscard]] CAROM_NOINLINE bool refuseEachOther(std::uint32_t a, std::uint32_t b) const {
        const auto owns = [&](std::uint32_t owner, std::uint32_t body) {
            return (bodies[body].refusals & refusal::owner) != 0 && details[body].hitRules.owner == idOf(owner);
        };
        const auto standsOn = [&](std::uint32_t body, std::uint32_t floor) {
            return (bodies[body].refusals & refusal::underfoot) != 0 && characterOf(body)->hasUnderfoot(idOf(floor));
        };
        const unsigned shared = bodies[a].refusals & bodies[b].refusals;
        return ((shared & refusal::group) != 0 && details[a].group == details[b].group) ||
               (ignored.mayHave(a, b) && ignored.find(idOf(a), idOf(b)).isIgnored()) || owns(a, b) || owns(b, a) ||
               standsOn(a, b) || standsOn(b, a);
    }
};

/// The bits by which bodies are paired: the four roles, and then these.
namespace trait {

inline constexpr unsigned wantShift = 4; ///< The roles of other bodies that it reports or strikes.
inline constexpr std::uint32_t wants = 15U << wantShift;
inline constexpr std::uint32_t dynamic = 1U << 8U;
inline constexpr std::uint32_t field = 1U << 9U;
inline constexpr std::uint32_t clashes = 1U << 10U;
/// Only for the solver's pairs: it is not dynamic, and its solids are tiles, or behind gates, that keep still on it.
inline constexpr std::uint32_t level = 1U << 11U;
inline constexpr std::uint32_t plain = 1U << 12U; ///< See Tree::isPlain().
inline constexpr std::uint32_t bare = 1U << 13U;  ///< See Tree::isBare().

} // namespace trait

/// The roles that a body's parts look for when events are reported.
inline Role wantedRoles(const Body& body) {
    const auto roles = static_cast<Role>(body.tree->all.roles);
    const bool overlaps = hasAny(body.report, Report::Overlaps) && hasAny(roles, Role::Hurt);
    const bool contacts = hasAny(body.report, Report::Contacts) && hasAny(roles, Role::Solid);
    return (hasAny(roles, Role::Sensor) ? Role::Any : Role::None) |
           (hasAny(roles, Role::Hit) ? Role::Hurt : Role::None) |
           (overlaps || body.tree->clashes ? Role::Hit : Role::None) | (contacts ? Role::Solid : Role::None);
}

inline std::uint16_t traitsOf(const Body& body) {
    return static_cast<std::uint16_t>(
        body.tree->all.roles | bitsOf(wantedRoles(body)) << trait::wantShift | (body.isDynamic() ? trait::dynamic : 0) |
        (body.tree->hasFields ? trait::field : 0) | (body.tree->clashes ? trait::clashes : 0) |
        (body.tree->isPlain() ? trait::plain : 0) | (body.tree->isBare() ? trait::bare : 0));
}

} // namespace carom::detail
