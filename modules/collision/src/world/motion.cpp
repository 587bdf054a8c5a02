#include "world/motion.hpp"

#include "dynamics/solver_bodies.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// Along one axis: how far to move something that spans `from` to `to`, so that it lies between two walls.
float wayInside(float from, float to, float least, float most) {
    if (to - from > most - least)
        return (least + most - from - to) / 2;
    return std::max(least - from, 0.F) - std::max(to - most, 0.F);
}

void putInsideWalls(const State& state, Body& body) {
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

void swapWithFrom(Body& body, Details& details) {
    std::swap(body.center, details.from);
    if (body.angle != details.fromAngle) {
        std::swap(body.angle, details.fromAngle);
        body.rotation = rotationOf(body.angle);
    }
}

void startKinematic(Core& core, Body& body, Details& details) {
    if (body.drive == Drive::Pending) {
        swapWithFrom(body, details);
        body.velocity = (details.from - body.center) / core.seconds;
        const Angle turn = radians(details.fromAngle - body.angle);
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

HalfDamping dampingOfDamped(const Core& core, const Body& body, std::uint32_t index) {
    const auto factorOf = [&](float damping) { return damping > 0 ? decay(double{damping} * core.seconds / 2) : 1; };
    const float speed = factorOf(body.damping);
    return {speed, body.hasAngularDamping ? factorOf(core.state.details[index].angularDamping) : speed};
}

inline HalfDamping halfDamping(const Core& core, const Body& body, std::uint32_t index) {
    return body.damping > 0 || body.hasAngularDamping ? dampingOfDamped(core, body, index) : HalfDamping{};
}

/// Takes off as much of the acceleration along the velocity as would pass the top speed within the step. What acts
/// across the velocity stays, so a cart at its top speed still presses on the floor.
void holdToTopSpeed(Motion& motion, float top, float seconds) {
    const Vec2 heading = unitOr(motion.velocity, unitOr(motion.acceleration, {}));
    const float speed = std::min(length(motion.velocity), top);
    motion.velocity = withinSpeed(motion.velocity, top);
    motion.acceleration -= heading * std::max(0.F, dot(motion.acceleration, heading) - (top - speed) / seconds);
}

bool isIdle(const Core& core, std::uint32_t index, const Motion& ended) {
    const Body& body = core.state.bodies[index];
    if (!body.isDynamic())
        return !body.playing && body.velocity == Vec2{} && body.spin == 0 &&
               (body.type == BodyType::Static || !body.isChanged());
    const bool weighs = body.gravityScale != 0 && body.alongFreeAxes(core.state.gravity) != Vec2{};
    const bool floats = body.inField && body.support == Support::Free;
    const float limit = floats                   ? tolerance::floatSpeed
                        : weighs || body.inField ? tolerance::restSpeed
                                                 : tolerance::stillSpeed;
    const float reach = body.lever + body.tree->all.radius - body.tree->all.coreRadius + body.extraRadius;
    return manhattan(body.velocity) + std::abs(body.spin) * std::max(reach, 1.F) < limit &&
           (body.support != Support::Free || floats || !weighs || core.state.joints.holds(index)) &&
           manhattan(ended.offset) < limit * core.seconds && !body.forced && !body.playing && !body.isChanged();
}

void startMotion(Core& core, std::uint32_t slot) {
    State& state = core.state;
    const std::uint32_t index = state.active[slot];
    Body& body = state.bodies[index];
    Motion& motion = core.motions[slot];
    if (!body.isDynamic()) {
        startKinematic(core, body, state.details[index]);
        motion = {.velocity = body.velocity, .spin = body.spin};
        return;
    }
    if (state.walls && (body.isFresh() || !state.walls->inside.contains(body.center.rounded())) &&
        !body.tree->solid.empty())
        putInsideWalls(state, body);
    if (body.inField && state.fieldBodies == 0)
        body.inField = false;
    const HalfDamping damping = halfDamping(core, body, index);
    motion = {.velocity = body.velocity * damping.speed,
              .spin = body.spin * damping.spin + kickOf(core, body, index, Half::First),
              .acceleration = state.gravity * body.gravityScale};
    if (body.forced) {
        const Vec2 most{limits::acceleration, limits::acceleration};
        motion.acceleration += lower(upper(state.details[index].force * body.inverseMass, -most), most);
        limitSpeed(motion.velocity, motion.spin);
    }
    if (body.inField) {
        motion.acceleration += state.details[index].fieldAcceleration;
        limitSpeed(motion.velocity, motion.spin);
    }
    if (body.locked != Axes::None)
        motion.acceleration = body.alongFreeAxes(motion.acceleration);
    if (body.hasTopSpeed)
        holdToTopSpeed(motion, state.details[index].topSpeed, core.seconds);
}

bool finishMotion(Core& core, std::uint32_t slot, Forces forces) {
    const std::uint32_t index = core.state.active[slot];
    Body& body = core.state.bodies[index];
    const Motion motion = core.motions[slot].from(core.seconds);
    const Reaction& reaction = core.reactions[slot];
    body.support = reaction.support;
    core.motions[slot].offset = motion.offset;
    core.motions[slot].turned = motion.turned;
    if (body.drive == Drive::Arriving) {
        body.drive = Drive::Arrived;
        swapWithFrom(body, core.state.details[index]);
        limitSpeed(body.velocity, body.spin);
    } else if (body.type != BodyType::Static) {
        constexpr double edge = limits::coordinate;
        const Point center = body.center + motion.offset;
        body.center = center;
        if (std::max(std::abs(center.x), std::abs(center.y)) > edge) [[unlikely]]
            body.center = {std::clamp(center.x, -edge, edge), std::clamp(center.y, -edge, edge)};
        if (motion.turned != 0) {
            body.angle += motion.turned;
            body.rotation = rotationOf(body.angle);
        }
    }
    if (body.isDynamic() && forces == Forces::Ours) {
        const HalfDamping damping = halfDamping(core, body, index);
        body.velocity = (motion.velocity + reaction.velocity) * damping.speed;
        body.spin = (motion.spin + reaction.spin + kickOf(core, body, index, Half::Second)) * damping.spin;
        if (body.hasTopSpeed)
            body.velocity = withinSpeed(body.velocity, core.state.details[index].topSpeed);
        limitSpeed(body.velocity, body.spin);
    }
    // Two resting bodies are never looked at, so one that strikes at an interval must stay active.
    const auto strikesAgain = [&] {
        return (body.traits & bitsOf(Role::Hit)) != 0 && core.state.details[index].hitRules.interval > 0;
    };
    const bool mayRest = !body.isDynamic() || (core.settings.sleep && forces == Forces::Ours);
    body.idleSeconds = mayRest && isIdle(core, index, motion) && !strikesAgain() ? body.idleSeconds + core.seconds : 0;
    if (body.forced) {
        core.state.details[index].force = {};
        core.state.details[index].torque = 0;
    }
    body.change = Change::None;
    body.forced = false;
    const float delay = body.isDynamic()                ? tolerance::sleepDelay
                        : body.type == BodyType::Static ? 0
                                                        : tolerance::idleDelay;
    return body.idleSeconds > delay;
}

} // namespace

void orderActive(Core& core) {
    State& state = core.state;
    if (!state.activeSorted) {
        std::ranges::sort(state.active);
        for (std::uint32_t slot = 0; slot < state.active.size(); ++slot)
            state.bodies[state.active[slot]].slot = slot;
        state.activeSorted = true;
    }
    core.motions.resize(state.active.size());
    refill(core.reactions, state.active.size());
}

void startMotions(Core& core, Range slots) {
    for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot)
        startMotion(core, slot);
}

void finishMotions(Core& core, Range slots, Forces forces, std::vector<std::uint32_t>& sleepCandidates) {
    for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
        if (finishMotion(core, slot, forces))
            sleepCandidates.push_back(core.state.active[slot]);
    }
}

void abandonMotions(Core& core) {
    for (const std::uint32_t index : core.state.active) {
        Body& body = core.state.bodies[index];
        if (body.drive == Drive::Arriving) {
            swapWithFrom(body, core.state.details[index]);
            body.drive = Drive::Pending;
        }
    }
}

Rect exactBounds(const Body& body, Role roles) {
    const PlacedTree placed = body.placed(0, {}, body.rotation);
    const Tree& tree = *body.tree;
    Rect box = emptyRect;
    for (const Leaf& leaf : tree.leaves) {
        if (hasAny(leaf.role, roles))
            box = merged(box, placed.shapeOf({&leaf}).bounds());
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
