/// What a world keeps of each body.
#pragma once

#include "hitbox/form.hpp"
#include "hitbox/leaf_pairs.hpp"

#include <carom/collision/body.hpp>

namespace carom::detail {

/// What has happened to a body since the last step. Each value includes those before it.
enum class Change : std::uint8_t {
    None,
    Edited,   ///< Anything but a force or a torque.
    Replaced, ///< It was teleported or reshaped, so its earlier contacts mean nothing.
    Created
};

/// How far a kinematic body is with a call of moveTo(). In all but the first, its velocity only records that call.
enum class Drive : std::uint8_t {
    None,
    Pending,  ///< The call came since the last step. The body is at its goal, and its DriveEnd is where it was.
    Arriving, ///< Within a step: it is back where it came from, and its DriveEnd is its goal.
    Arrived
};

/// The other end of the way along which moveTo() drives a body. Such a body's pivot is its origin.
struct DriveEnd {
    Point origin;
    double angle = 0;
};

/// What lasting contacts did to a body in a step. Each value includes those before it.
enum class Support : std::uint8_t {
    Free,
    Held, ///< Some contact pushed it.
    Piled ///< Another dynamic body leant on it or was deep in it, or it had more impacts than one step can take.
};

/// The bits of Body::refusals: the reasons for which a body may pass through some other.
namespace refusal {

inline constexpr std::uint8_t owner = 1;
inline constexpr std::uint8_t group = 2;
inline constexpr std::uint8_t pairs = 4;     ///< It is in State::ignored.
inline constexpr std::uint8_t underfoot = 8; ///< Only while a solver runs. See Character::underfoot.
/// These hold its collision group modulo 16, which tells most groups apart without a look at Details.
inline constexpr std::uint8_t groupTag = 0xF0;

} // namespace refusal

/// What every step reads.
///
/// A body is either *active*, and every step looks at it, or *resting*, and only an index holds it.
/// Static, sleeping and idle kinematic bodies rest; any change makes a body active for at least one step.
/// A body that is switched off is neither, and no stage meets it.
struct alignas(64) Body {
    Point center; ///< The pivot: the centre of mass, or the origin of a body that nothing turns about another point.
    double angle = 0;
    Vec2 rotation{1, 0};
    Vec2 localCenter;
    const Tree* tree = nullptr; ///< Null if there is no body here.
    float extraRadius = 0;      ///< See FormCache::plainRadius.
    float lever = 0;            ///< How far from the pivot any solid corner can be.
    Vec2 velocity;
    float spin = 0;
    float inverseMass = 0;
    float inverseInertia = 0;
    float friction = 0;
    float restitution = 0;
    float damping = 0;
    float gravityScale = 1;
    float idleSeconds = 0;
    std::uint32_t generation = 0;
    std::uint32_t slot = none;   ///< In State::active.
    std::uint32_t island = none; ///< In State::islands, while asleep.
    std::uint16_t traits = 0;    ///< See namespace trait.

    BodyType type = BodyType::Static;
    Report report = Report::None;

    Change change = Change::Created;
    Drive drive = Drive::None;
    Support support = Support::Free; ///< In the last step in which it was awake.
    Axes locked = Axes::None;        ///< None unless it is dynamic.
    std::uint8_t refusals = 0;       ///< See namespace refusal, and State::mayMeet.
    // These four are no bools, since g++ then tests them one by one and not all at once.
    std::uint8_t forced : 1 = 0;            ///< Details::force or Details::torque was set since the last step.
    std::uint8_t inField : 1 = 0;           ///< Details::fieldAcceleration and the next hold what fields do to it.
    std::uint8_t hasAngularDamping : 1 = 0; ///< Details::angularDamping holds it.
    std::uint8_t hasTopSpeed : 1 = 0;       ///< Details::topSpeed holds it.

    bool disabled : 1 = false;        ///< See World::setEnabled.
    bool wantsImpacts : 1 = false;    ///< Details::impactSpeed holds the speed above which it does.
    bool filtersContacts : 1 = false; ///< Its contacts must be put to ContactVeto::accepts.

    bool disc : 1 = false;     ///< Its one solid is a circle about its pivot, which blocks from all sides.
    bool playing : 1 = false;  ///< A clip is running.
    bool dropping : 1 = false; ///< See World::dropThrough.
    bool redefined : 1 = true; ///< A backend's copy of more than its motion is out of date.
    bool posed : 1 = false;    ///< It is in State::earlierPoses.

    float stride = 0; ///< px: the furthest that posing moves any of its solids in this step. It is 0 between steps.
    /// Counts up whenever one of its weapons may have been armed again. It changes only cost; see TouchStamp.
    std::uint32_t armings = 0;

    [[nodiscard]] bool isDynamic() const { return type == BodyType::Dynamic; }
    /// None of its solids moves in this step, and none ever does by itself.
    [[nodiscard]] bool isFixed() const { return type == BodyType::Static && stride == 0; }
    [[nodiscard]] bool isAsleep() const { return island != none; }
    [[nodiscard]] bool isChanged() const { return change >= Change::Edited; }
    [[nodiscard]] bool isFresh() const { return change >= Change::Replaced; }
    [[nodiscard]] bool isNewborn() const { return change == Change::Created; }
    void mark(Change what) { change = std::max(change, what); }
    /// A velocity, or any such vector, less its components along the locked axes.
    [[nodiscard]] Vec2 alongFreeAxes(Vec2 v) const {
        return {hasAny(locked, Axes::X) ? 0 : v.x, hasAny(locked, Axes::Y) ? 0 : v.y};
    }
    [[nodiscard]] bool pivotsOnOrigin() const { return isZero(localCenter); }
    /// Whether its pivot is in the middle of some leaves. It may overlook that, where a zero has another sign.
    [[nodiscard]] bool isCentredOn(const Extent& extent) const {
        return std::bit_cast<std::uint64_t>(extent.center) == std::bit_cast<std::uint64_t>(localCenter);
    }
    [[nodiscard]] Point origin() const { return center + -turn(rotation, localCenter); }
    [[nodiscard]] Pose pose() const { return {origin().rounded(), radians(angle)}; }

    /// Its tree, with the pivot at `pivot`.
    [[nodiscard]] PlacedTree placed(std::uint32_t index, Vec2 pivot, Vec2 turned) const {
        return {tree, {pivotsOnOrigin() ? pivot : pivot - turn(turned, localCenter), turned}, extraRadius, index};
    }
    /// Its tree, in coordinates whose zero is at `zero`.
    [[nodiscard]] PlacedTree placed(std::uint32_t index, Point zero) const {
        return placed(index, center - zero, rotation);
    }

    [[nodiscard]] float leverOf(const Extent& extent) const {
        return extent.coreRadius + (extent.center == localCenter ? 0 : length(extent.center - localCenter));
    }

    /// Around some of its leaves, padded, with the pivot at `pivot`.
    [[nodiscard]] Rect bounds(const Extent& extent, Vec2 pivot, Vec2 turned) const {
        const Vec2 middle = pivot + turn(turned, extent.center - localCenter);
        const Vec2 half = lower(turnedHalf(turned, extent.half), {extent.radius, extent.radius});
        return grown({middle - half, middle + half}, extraRadius + padding(manhattan(middle) + extent.radius));
    }
    /// No leaf is further from the pivot, at any angle. It is quicker to find than the bounds.
    [[nodiscard]] float roughReach() const {
        return 1.001F * (manhattan(tree->all.center - localCenter) + tree->all.radius + extraRadius);
    }
    [[nodiscard]] Rect bounds() const { return bounds(tree->all, center.rounded(), rotation); }
};

static_assert(sizeof(Body) == 128);

/// Where a clip has got to.
struct Playback {
    std::uint32_t clip = none; ///< None for all frames in a loop.
    std::uint32_t frame = 0;
    std::uint32_t passes = 0; ///< That are complete.
    bool backwards = false;
    double seconds = 0; ///< Spent on this frame.
};

/// What only some steps and calls read. All that a strike looks up, from `hitRules` to `stopped`, is in one line of the
/// cache.
struct alignas(64) Details {
    std::shared_ptr<Form> form{};
    std::shared_ptr<const std::string> name{};
    std::uint64_t userData = 0;
    Playback playback{};
    MassProperties mass{}; ///< In the body's frame. A mass of 0 is not yet worked out.
    float givenMass = 0;   ///< 0 if it comes from the area.
    Vec2 force{};
    float torque = 0;
    HitRules hitRules{};
    double rearmed = 0;       ///< On State::clock: strikes up to then belong to an earlier swing.
    bool partRearmed = false; ///< The StrikeLog may hold a later time for one of its parts.
    bool spent = false;       ///< It has struck in this swing.
    bool stopped = false;     ///< State::clashes may say that a clash has ended the swing of one of its parts.
    Axes lockedAxes = Axes::None;
    CollisionGroup group = CollisionGroup::None;
    std::uint32_t character = none; ///< In State::characters.
    float angularDamping = 0;
    float topSpeed = 0;
    float impactSpeed = 0;
    /// From fields, when the body was last awake. So one that wakes in the middle of a step still floats.
    Vec2 fieldAcceleration{};
    float fieldSpinRate = 0;          ///< Likewise, in radians/s².
    std::optional<Vec2> pivot{};      ///< See World::setPivot.
    std::uint64_t frameStep = 0;      ///< The step in which its frame must strike, even if another is shown by then.
    std::uint32_t posing = none;      ///< In State::posings.
    std::uint32_t earlierPose = none; ///< In State::earlierPoses, while Body::posed.
    std::uint32_t lastPassed = none;  ///< See State::lastPassedFrameOf.
    bool fixedRotation = false;
};

static_assert(sizeof(Details) <= 192);

/// As it was given. A plain circle is not kept, since its radius says it all.
inline Hitbox hitboxOf(const Body& body, const Details& details) {
    return body.extraRadius > 0 ? circle(body.extraRadius) : details.form->hitbox();
}

/// An active body's path through the rest of a step: a parabola with a steady spin, from `time` on.
struct Motion {
    Vec2 offset;      ///< At `time`, from where the step began.
    float turned = 0; ///< Likewise, in radians.
    float time = 0;   ///< Seconds into the step.
    Vec2 velocity;
    float spin = 0;
    Vec2 acceleration;

    [[nodiscard]] Vec2 offsetAt(float when) const {
        const float elapsed = when - time;
        return offset + (velocity + acceleration * (elapsed / 2)) * elapsed;
    }
    [[nodiscard]] float turnedAt(float when) const { return turned + spin * (when - time); }
    [[nodiscard]] Vec2 velocityAt(float when) const { return velocity + acceleration * (when - time); }
    [[nodiscard]] Motion from(float when) const {
        return {offsetAt(when), turnedAt(when), when, velocityAt(when), spin, acceleration};
    }
};

inline Vec2 withinSpeed(Vec2 velocity, float top) {
    const float speed = length(velocity);
    return speed > top ? velocity * (top / speed) : velocity;
}

inline constexpr float mostSpin = degrees(limits::spin).asRadians();

CAROM_NOINLINE inline void limitHighSpeed(Vec2& velocity, float& spin) {
    if (const float most = std::max(std::abs(velocity.x), std::abs(velocity.y)); most > limits::speed) [[unlikely]]
        velocity *= 0.999999F * limits::speed / most;
    if (std::abs(spin) > mostSpin) [[unlikely]]
        spin = std::copysign(mostSpin, spin);
}

inline void limitSpeed(Vec2& velocity, float& spin) {
    if (!(manhattan(velocity) + std::abs(spin) <= std::min(limits::speed, mostSpin))) [[unlikely]]
        limitHighSpeed(velocity, spin);
}

/// How far from its pivot a body's solids can reach. For a disc, exactly its radius.
inline float reachOf(const Body& body) {
    return (body.lever - body.tree->solid.coreRadius) + body.tree->solid.radius + body.extraRadius;
}

/// The least width of any of a body's solid leaves.
inline float widthOf(const Body& body) {
    return body.tree->thinnest + 2 * body.extraRadius;
}

/// A disc that nothing held in the last step. Two of them are paired only if their straight paths come close.
inline bool isInFlight(const Body& body) {
    return (bitIf(body.disc) & bitIf(body.support == Support::Free)) != 0;
}

inline Vec2 rotationAfter(const Body& body, float turned) {
    return turned == 0 ? body.rotation : rotationOf(body.angle + turned);
}

/// Around a body's leaves all along its motion, up to `end` seconds. `lever` is at least Body::leverOf(extent).
inline Rect sweptBounds(const Body& body, const Extent& extent, float lever, const Motion& motion, float end) {
    const float left = end - motion.time;
    Vec2 middle = (body.center + motion.offset).rounded();
    Vec2 half{extent.radius, extent.radius};
    if (lever > 0) {
        const Vec2 rotation = rotationAfter(body, motion.turned);
        const float swing = std::abs(motion.spin) * left * lever;
        const float reach = lever - extent.coreRadius + extent.radius;
        half = lower(turnedHalf(rotation, extent.half), half) + Vec2{swing, swing};
        if (body.isCentredOn(extent)) {
            half = lower(half, {reach, reach});
        } else {
            const Vec2 toMiddle = turn(rotation, extent.center - body.localCenter);
            const Rect box{upper(toMiddle - half, {-reach, -reach}), lower(toMiddle + half, {reach, reach})};
            middle += box.center();
            half = box.size() / 2;
        }
    }
    // A parabola stays within an eighth of acceleration times time squared of its chord.
    const Vec2 halfMove = (motion.velocity + motion.acceleration * (left / 2)) * (left / 2);
    middle += halfMove;
    half += absolute(halfMove) + absolute(motion.acceleration) * (left * left / 8);
    return grown({middle - half, middle + half}, body.extraRadius + padding(manhattan(middle) + half.x + half.y));
}

} // namespace carom::detail
