#include "world/motion.hpp"

#include "dynamics/solver_bodies.hpp"
#include "model/tolerances.hpp"
#include "world/turns.hpp"

namespace carom::detail {
namespace {

/// Along one axis: how far to move something that spans `from` to `to`, so that it lies between two walls.
float wayInside(float from, float to, float least, float most) {
    if (to - from > most - least)
        return (least + most - from - to) / 2;
    return std::max(least - from, 0.F) - std::max(to - most, 0.F);
}

CAROM_NOINLINE void putInsideWalls(const State& state, Body& body) {
    const Rect& inside = state.walls->inside;
    const Vec2 pivot = body.center.rounded();
    const Rect box = exactBounds(body, Role::Solid);
    const Vec2 way{wayInside(box.min.x, box.max.x, inside.min.x - pivot.x, inside.max.x - pivot.x),
                   wayInside(box.min.y, box.max.y, inside.min.y - pivot.y, inside.max.y - pivot.y)};
    if (body.tree->solid.masks == 0 || (inside.contains(pivot) && manhattan(way) <= tolerance::contactMargin))
        return;
    const float restitution = std::max(body.restitution, state.bodies[state.wallsBody.index].restitution);
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
        if (body.velocity.*axis * way.*axis < 0)
            body.velocity.*axis *= -restitution;
    }
    body.center = body.center + way;
    body.mark(Change::Replaced);
}

void swapEnds(Body& body, DriveEnd& other) {
    std::swap(body.center, other.origin);
    if (body.angle != other.angle) {
        std::swap(body.angle, other.angle);
        body.rotation = rotationOf(body.angle);
    }
}

void startKinematic(Core& core, Body& body, DriveEnd& other) {
    if (body.drive == Drive::Pending) {
        swapEnds(body, other);
        body.velocity = (other.origin - body.center) / core.seconds;
        const Angle turn = radians(other.angle - body.angle);
        body.spin = turn == Angle{} ? 0 : turn.wrapped().asRadians() / core.seconds;
        body.drive = Drive::Arriving;
    } else if (body.drive == Drive::Arrived) {
        body.velocity = {};
        body.spin = 0;
        body.drive = Drive::None;
        body.mark(Change::Edited);
    }
}

enum class Half : std::uint8_t { First, Second };

/// The spin from a step's torque. Half is added before the move and half after it, unless joints must answer all of it.
float kickOf(const Core& core, const Body& body, std::uint32_t index, Half half) {
    if (!body.forced && !body.inField)
        return 0;
    const float early = earlyKickShare(core.state.joints.holds(index));
    const float share = half == Half::First ? early : 1 - early;
    return spinRateOf(body, core.state.details[index]) * core.seconds * share;
}

/// The factors by which half of a step's damping multiplies speed and spin.
struct HalfDamping {
    float speed = 1;
    float spin = 1;
};

/// Works those out, and remembers the last, since most bodies of a game have the same damping.
class Damper {
public:
    explicit Damper(const Core& core) : m_core(core) {}

    HalfDamping of(const Body& body, std::uint32_t index) {
        const float speed = factorOf(body.damping, m_speed);
        return {speed, body.hasAngularDamping ? factorOf(m_core.state.details[index].angularDamping, m_spin) : speed};
    }

private:
    struct Known {
        float damping = 0;
        float factor = 1;
    };

    float factorOf(float damping, Known& last) const {
        if (damping == 0)
            return 1;
        if (damping != last.damping)
            last = {damping, decay(double{damping} * m_core.seconds / 2)};
        return last.factor;
    }

    const Core& m_core;
    Known m_speed;
    Known m_spin;
};

/// Takes off as much of the acceleration along the velocity as would pass the top speed within the step. What acts
/// across the velocity stays, so a cart at its top speed still presses on the floor.
void holdToTopSpeed(Motion& motion, float top, float seconds) {
    const Vec2 heading = unitOr(motion.velocity, unitOr(motion.acceleration, {}));
    const float speed = std::min(length(motion.velocity), top);
    motion.velocity = withinSpeed(motion.velocity, top);
    motion.acceleration -= heading * std::max(0.F, dot(motion.acceleration, heading) - (top - speed) / seconds);
}

/// For a dynamic body that may sleep, a static one, or a kinematic one that the game has not changed.
bool isIdle(const Core& core, std::uint32_t index, Vec2 moved) {
    const Body& body = core.state.bodies[index];
    if (!body.isDynamic())
        return !body.playing && body.velocity == Vec2{} && body.spin == 0;
    if (manhattan(body.velocity) >= tolerance::restSpeed)
        return false;
    const bool weighs = body.gravityScale != 0 && body.alongFreeAxes(core.state.gravity) != Vec2{};
    const bool floats = body.inField && body.support == Support::Free;
    const float limit = floats                                               ? tolerance::floatSpeed
                        : weighs || body.inField                             ? tolerance::restSpeed
                        : body.support == Support::Free && body.damping == 0 ? tolerance::coastSpeed
                                                                             : tolerance::stillSpeed;
    const float reach = body.lever + body.tree->all.radius - body.tree->all.coreRadius + body.extraRadius;
    return manhattan(body.velocity) + std::abs(body.spin) * std::max(reach, 1.F) < limit &&
           (body.support != Support::Free || floats || !weighs || core.state.joints.holds(index)) &&
           manhattan(moved) < limit * core.seconds && !body.forced && !body.playing && !body.isChanged();
}

/// Whether anything but gravity and contacts acts on a dynamic body. One test then spares most bodies all the others.
bool isInfluenced(const Body& body) {
    return body.forced || body.inField || body.hasAngularDamping || body.hasTopSpeed || body.damping > 0;
}

CAROM_NOINLINE void startInfluences(Core& core, std::uint32_t index, Damper& damper, Motion& motion) {
    State& state = core.state;
    Body& body = state.bodies[index];
    if (body.inField && state.fieldBodies == 0)
        body.inField = false;
    const HalfDamping damping = damper.of(body, index);
    motion.velocity *= damping.speed;
    motion.spin = motion.spin * damping.spin + kickOf(core, body, index, Half::First);
    if (body.forced) {
        const Vec2 most{limits::acceleration, limits::acceleration};
        motion.acceleration += lower(upper(state.details[index].force * body.inverseMass, -most), most);
        limitSpeed(motion.velocity, motion.spin);
    }
    if (body.inField) {
        motion.acceleration += state.details[index].fieldAcceleration;
        limitSpeed(motion.velocity, motion.spin);
    }
    motion.acceleration = body.alongFreeAxes(motion.acceleration);
    if (body.hasTopSpeed)
        holdToTopSpeed(motion, state.details[index].topSpeed, core.seconds);
}

CAROM_NOINLINE void finishInfluences(Core& core, std::uint32_t index, Damper& damper) {
    Body& body = core.state.bodies[index];
    const HalfDamping damping = damper.of(body, index);
    body.velocity *= damping.speed;
    body.spin = (body.spin + kickOf(core, body, index, Half::Second)) * damping.spin;
    if (body.hasTopSpeed)
        body.velocity = withinSpeed(body.velocity, core.state.details[index].topSpeed);
}

CAROM_NOINLINE void keepWithinLimits(Point& point) {
    constexpr double edge = limits::coordinate;
    point = {std::clamp(point.x, -edge, edge), std::clamp(point.y, -edge, edge)};
}

inline void moveBy(Body& body, Vec2 offset, float turned, Turns& turns) {
    const Point center = body.center + offset;
    body.center = center;
    if (std::abs(center.x) + std::abs(center.y) > limits::coordinate) [[unlikely]]
        keepWithinLimits(body.center);
    if (turned != 0)
        turns.add(body, turned);
}

/// Adds the step to the time for which a body has been idle. Returns whether it is ready to rest.
bool countIdleTime(Core& core, std::uint32_t index, Vec2 moved) {
    Body& body = core.state.bodies[index];
    // Two resting bodies are never looked at, so one that strikes at an interval must stay active.
    const bool idle = isIdle(core, index, moved) &&
                      !((body.traits & bitsOf(Role::Hit)) != 0 && core.state.details[index].hitRules.interval > 0);
    body.idleSeconds = idle ? body.idleSeconds + core.seconds : 0;
    const float delay = body.isDynamic()                ? tolerance::sleepDelay
                        : body.type == BodyType::Static ? 0
                                                        : tolerance::idleDelay;
    return body.idleSeconds > delay;
}

/// Claims the bodies and motions that a loop over the slots will soon write, if the world is large or other threads
/// have read them. The processor's own guesses stop at the end of each page.
class Lookahead {
public:
    explicit Lookahead(const Core& core) : m_core(core) {
        const std::uint32_t slots = countOf(core.state.active);
        const bool shared = core.workers.areInUse() && core.workers.chunksFor(slots, bodiesWorthAThread) > 1;
        if (shared || slots >= bodiesBeyondCache)
            m_end = slots - ahead;
    }

    void from(std::uint32_t slot) const {
        if (slot >= m_end) [[likely]]
            return;
        claim(m_core.state.bodies, m_core.state.active[slot + ahead]);
        claim(m_core.motions, slot + ahead);
    }

private:
    static constexpr std::uint32_t ahead = 64;

    const Core& m_core;
    std::uint32_t m_end = 0;
};

} // namespace

void orderActive(Core& core) {
    State& state = core.state;
    // It has room before it is needed, since a body that falls asleep must not make a step allocate.
    std::vector<std::uint64_t>& isActive = core.orderScratch;
    isActive.resize(std::max(isActive.size(), state.bodies.size() / 64 + 1));
    if (!state.activeSorted) {
        for (const std::uint32_t index : state.active)
            isActive[index / 64] |= std::uint64_t{1} << index % 64;
        for (std::uint32_t word = 0, slot = 0; slot < state.active.size(); ++word) {
            for (; isActive[word] != 0; ++slot) {
                const std::uint32_t index = 64 * word + takeLowestBit(isActive[word]);
                if (std::exchange(state.active[slot], index) != index)
                    state.bodies[index].slot = slot;
            }
        }
        state.activeSorted = true;
        core.queryIndex.invalidate();
    }
    core.motions.resize(state.active.size());
    core.reactions.resize(state.active.size());
}

void startMotions(Core& core, Range slots) {
    State& state = core.state;
    const std::span bodies = state.bodies;
    const std::span active = state.active;
    const std::span motions = core.motions;
    const Vec2 gravity = state.gravity;
    const Lookahead lookahead{core};
    Damper damper{core};
    const bool walled = state.walls.has_value();
    const std::span reactions = core.reactions;
    for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
        lookahead.from(slot);
        const std::uint32_t index = active[slot];
        Body& body = bodies[index];
        Motion& motion = motions[slot];
        reactions[slot] = {};
        if (!body.isDynamic()) {
            if (body.drive != Drive::None)
                startKinematic(core, body, state.driveEnds[index]);
            motion = {.velocity = body.velocity, .spin = body.spin};
            continue;
        }
        if (walled && (body.isFresh() || !state.walls->inside.contains(body.center.rounded())) &&
            !body.tree->solid.empty())
            putInsideWalls(state, body);
        motion = {.velocity = body.velocity, .spin = body.spin, .acceleration = gravity * body.gravityScale};
        if (isInfluenced(body) || body.locked != Axes::None)
            startInfluences(core, index, damper, motion);
    }
}

void finishMotions(Core& core, Range slots, Forces forces, std::vector<std::uint32_t>& sleepCandidates) {
    State& state = core.state;
    const std::span bodies = state.bodies;
    const std::span active = state.active;
    const std::span motions = core.motions;
    const std::span reactions = core.reactions;
    const float seconds = core.seconds;
    const Lookahead lookahead{core};
    Damper damper{core};
    const bool sleeps = core.settings.sleep && forces == Forces::Ours;
    Turns turns{core.kernels};
    for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
        lookahead.from(slot);
        const std::uint32_t index = active[slot];
        Body& body = bodies[index];
        const Motion motion = motions[slot].from(seconds);
        const Reaction reaction = reactions[slot];
        motions[slot].offset = motion.offset;
        motions[slot].turned = motion.turned;
        body.support = reaction.support;
        if (body.isDynamic()) [[likely]] {
            moveBy(body, motion.offset, motion.turned, turns);
            if (forces == Forces::Ours) {
                body.velocity = motion.velocity + reaction.velocity;
                body.spin = motion.spin + reaction.spin;
                if (isInfluenced(body)) [[unlikely]]
                    finishInfluences(core, index, damper);
                limitSpeed(body.velocity, body.spin);
            }
        } else if (body.drive == Drive::Arriving) {
            body.drive = Drive::Arrived;
            swapEnds(body, state.driveEnds[index]);
            limitSpeed(body.velocity, body.spin);
        } else if (body.type != BodyType::Static) {
            moveBy(body, motion.offset, motion.turned, turns);
        }
        if (body.isDynamic() ? !sleeps : body.isChanged() && body.type != BodyType::Static)
            body.idleSeconds = 0;
        else if (countIdleTime(core, index, motion.offset))
            sleepCandidates.push_back(index);
        if (body.forced) [[unlikely]] {
            state.details[index].force = {};
            state.details[index].torque = 0;
            body.forced = false;
        }
        body.change = Change::None;
    }
    turns.finish();
}

void abandonMotions(Core& core) {
    for (const std::uint32_t index : core.state.active) {
        Body& body = core.state.bodies[index];
        if (body.drive == Drive::Arriving) {
            swapEnds(body, core.state.driveEnds[index]);
            body.drive = Drive::Pending;
        }
    }
}

Rect exactBounds(const Body& body, Role roles) {
    const PlacedTree placed = body.placed(0, {}, body.rotation);
    const Tree& tree = *body.tree;
    Rect box = emptyRect;
    for (std::uint32_t i = 0; i < tree.leaves.size(); ++i) {
        if (hasAny(tree.leaves[i].role, roles))
            box = merged(box, placed.shapeOf(tree.leaf(i)).bounds());
    }
    if (tree.grid) {
        const Transform toWorld{body.rotation, perpendicular(body.rotation), placed.frame.position};
        const Rect cells{{}, {static_cast<float>(tree.grid->columns), static_cast<float>(tree.grid->rows)}};
        box = merged(box, (toWorld * tree.grid->fromCells).apply(cells));
        if (!tree.all.empty())
            box = merged(box, toWorld.apply(Rect{tree.all.center - tree.all.half, tree.all.center + tree.all.half}));
    }
    return box;
}

} // namespace carom::detail
