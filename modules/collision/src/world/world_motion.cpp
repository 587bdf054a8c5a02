/// World's calls that read and set where bodies are and how they move.
#include "query/explosion.hpp"
#include "world/world_data.hpp"

namespace carom {
namespace {

using namespace detail;

inline void putAt(Core& core, std::uint32_t index, Pose pose) {
    Body& body = change(core, index);
    if (const double angle = pose.angle.asPreciseRadians(); angle != body.angle) {
        body.angle = angle;
        body.rotation = rotationOf(angle);
    }
    body.center = Point::at(pose.position) + (body.pivotsOnOrigin() ? Vec2{} : turn(body.rotation, body.localCenter));
    core.queryIndex.noteChange(index);
}

CAROM_NOINLINE void jump(Core& core, std::uint32_t index, Pose pose) {
    noteTeleport(core.state, index);
    vacate(core, index);
    putAt(core, index, pose);
    core.rigs.stop(index);
    Body& body = core.state.bodies[index];
    body.mark(Change::Replaced);
    if (body.drive == Drive::Pending)
        body.drive = Drive::Arrived;
}

inline void drive(Core& core, std::uint32_t index, Pose pose) {
    Body& body = core.state.bodies[index];
    if (body.drive != Drive::Pending) {
        const bool idle = body.drive != Drive::None || (body.velocity == Vec2{} && body.spin == 0);
        if (idle && body.center == Point::at(pose.position) && body.angle == pose.angle.asPreciseRadians())
            return;
        if (index >= core.state.driveEnds.size()) [[unlikely]]
            core.state.driveEnds.resize(core.state.bodies.size());
        body.drive = Drive::Pending;
        if (!body.pivotsOnOrigin())
            updateMass(core, index);
        core.state.driveEnds[index] = {body.center, body.angle};
    }
    putAt(core, index, pose);
}

CAROM_NOINLINE void driveOrJump(Core& core, BodyId id, Vec2 position, const Angle* angle) {
    onOwnBody(core.state, id, [&](std::uint32_t index) {
        const Body& body = core.state.bodies[index];
        const Pose pose{position, angle != nullptr ? *angle : radians(body.angle)};
        checkPose(pose);
        if (body.type == BodyType::Kinematic && !body.disabled)
            drive(core, index, pose);
        else
            jump(core, index, pose);
    });
}

/// Does what drive() would for the commonest call, which shifts a body that moveTo() drove in the last step too. That
/// needs few checks. Returns false, having done nothing, for any other.
CAROM_INLINE bool driveOn(Core& core, BodyId id, Vec2 position, const Angle* angle) {
    State& state = core.state;
    if (!state.contains(id) || state.inPredicate || !(manhattan(position) <= limits::coordinate))
        return false;
    Body& body = state.bodies[id.index];
    const Point goal = Point::at(position) + Vec2{}; // The sum turns -0 into 0, as that in putAt() does.
    if (body.drive != Drive::Arrived || body.slot == none || !body.pivotsOnOrigin() || body.center == goal ||
        (angle != nullptr && angle->asPreciseRadians() != body.angle))
        return false;
    state.driveEnds[id.index] = {body.center, body.angle};
    body.drive = Drive::Pending;
    body.center = goal;
    body.mark(Change::Edited);
    core.queryIndex.noteChange(id.index);
    return true;
}

/// With no angle, the body keeps its own.
CAROM_INLINE void moveBodyTo(Core& core, BodyId id, Vec2 position, const Angle* angle) {
    // Other threads have read the bodies in the last step, and a game that moves many mostly does so in their order.
    if (const std::size_t later = std::size_t{id.index} + 16; core.workers.areInUse()) {
        claim(core.state.bodies, later);
        claim(core.state.driveEnds, later);
    }
    if (!driveOn(core, id, position, angle))
        driveOrJump(core, id, position, angle);
}

void setMotion(Core& core, BodyId id, std::optional<Vec2> velocity, std::optional<Angle> spin) {
    onBody(core.state, id, [&](std::uint32_t index) {
        Body& body = core.state.bodies[index];
        checkMotion(body.type, velocity.value_or(Vec2{}), spin.value_or(Angle{}));
        if (body.drive == Drive::Pending || body.type == BodyType::Static)
            return;
        const bool wasDriven = body.drive != Drive::None;
        const Vec2 newVelocity = body.alongFreeAxes(velocity.value_or(wasDriven ? Vec2{} : body.velocity));
        const float newSpin = spin ? spin->asRadians() : wasDriven ? 0 : body.spin;
        if (newVelocity == body.velocity && newSpin == body.spin && !wasDriven)
            return;
        change(core, index).velocity = newVelocity;
        body.spin = newSpin;
        body.drive = Drive::None;
        if (spin && !body.isDynamic())
            updateMass(core, index);
    });
}

/// Checks a force or an impulse. Returns its torque, or nothing if it can have no effect.
std::optional<float> torqueOf(const Body& body, std::string_view what, Vec2 push, std::optional<Vec2> point) {
    checkVector(what, push, limits::force);
    checkVector("point", point.value_or(Vec2{}));
    if (!body.isDynamic() || body.disabled || push == Vec2{})
        return std::nullopt;
    return point ? detail::cross(Point::at(*point) - body.center, push) : 0;
}

} // namespace

Pose World::pose(BodyId body) const {
    return m_data->bodyOf(body).pose();
}

Vec2 World::position(BodyId body) const {
    return m_data->bodyOf(body).origin().rounded();
}

Angle World::angle(BodyId body) const {
    return radians(m_data->bodyOf(body).angle);
}

void World::moveTo(BodyId body, Pose pose) {
    moveBodyTo(*m_data, body, pose.position, &pose.angle);
}

void World::moveTo(BodyId body, Vec2 position) {
    moveBodyTo(*m_data, body, position, nullptr);
}

void World::teleport(BodyId body, Pose pose) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        checkPose(pose);
        jump(*m_data, index, pose);
    });
}

void World::teleport(BodyId body, Vec2 position) {
    teleport(body, {position, angle(body)});
}

Vec2 World::velocity(BodyId body) const {
    return m_data->bodyOf(body).velocity;
}

Angle World::spin(BodyId body) const {
    return radians(m_data->bodyOf(body).spin);
}

Vec2 World::velocityAt(BodyId id, Vec2 point) const {
    const Body& body = m_data->bodyOf(id);
    checkVector("point", point);
    return body.velocity + detail::perpendicular(Point::at(point) - body.center) * body.spin;
}

void World::setVelocity(BodyId body, Vec2 velocity) {
    setMotion(*m_data, body, velocity, {});
}

void World::setSpin(BodyId body, Angle spin) {
    setMotion(*m_data, body, {}, spin);
}

std::optional<Vec2> World::pivot(BodyId body) const {
    return m_data->detailsOf(body).pivot;
}

void World::setPivot(BodyId body, std::optional<Vec2> pivot) {
    onOwnBody(m_data->state, body, [&](std::uint32_t index) {
        checkPivot(pivot);
        change(*m_data, index);
        m_data->state.details[index].pivot = pivot;
        updateMass(*m_data, index);
    });
}

void World::applyForce(BodyId body, Vec2 force, std::optional<Vec2> point) {
    onBody(m_data->state, body, [&](std::uint32_t index) {
        if (const auto torque = torqueOf(m_data->state.bodies[index], "force", force, point)) {
            rouse(*m_data, index).forced = true;
            m_data->state.details[index].force += force;
            m_data->state.details[index].torque += *torque;
        }
    });
}

void World::applyTorque(BodyId body, float torque) {
    onBody(m_data->state, body, [&](std::uint32_t index) {
        checkRange("torque", torque, -limits::force, limits::force);
        if (m_data->state.bodies[index].isDynamic() && isEnabled(body) && torque != 0) {
            rouse(*m_data, index).forced = true;
            m_data->state.details[index].torque += torque;
        }
    });
}

void World::applyImpulse(BodyId id, Vec2 impulse, std::optional<Vec2> point) {
    onBody(m_data->state, id, [&](std::uint32_t index) {
        const Body& body = m_data->state.bodies[index];
        if (const auto torque = torqueOf(body, "impulse", impulse, point)) {
            const Vec2 velocity = body.velocity + body.alongFreeAxes(impulse) * body.inverseMass;
            const float spin = body.spin + *torque * body.inverseInertia;
            checkMotion(body.type, velocity, radians(spin));
            change(*m_data, index).velocity = velocity;
            m_data->state.bodies[index].spin = spin;
        }
    });
}

std::vector<ExplosionHit> World::explode(const Explosion& explosion) {
    checkChangeable(m_data->state);
    std::vector<ExplosionHit> hits = traceExplosion(m_data->queryView(), explosion);
    for (const ExplosionHit& hit : hits) {
        if (!m_data->state.bodies[hit.body.index].isDynamic() || hit.impulse == Vec2{})
            continue;
        // Each bit of the impulse acts along a line through the centre, and so does their sum.
        Body& body = change(*m_data, hit.body.index);
        body.velocity += body.alongFreeAxes(hit.impulse) * body.inverseMass;
        body.spin += detail::cross(Point::at(explosion.center) - body.center, hit.impulse) * body.inverseInertia;
        limitSpeed(body.velocity, body.spin);
    }
    return hits;
}

} // namespace carom
