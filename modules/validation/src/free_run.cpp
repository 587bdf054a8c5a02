#include "free_run.hpp"

#include "checks.hpp"
#include "mirror.hpp"

#include <algorithm>
#include <cmath>

namespace carom::validation {
namespace {

constexpr std::size_t pathSegments = 2000;
/// px. Where little moves, energy is measured against a fall from this height, so that settling counts for nothing.
constexpr double leastFall = 50;

float share(double part, double whole) {
    return whole > 0 ? static_cast<float>(part / whole) : 0;
}

double preciseDot(Vec2 a, Vec2 b) {
    return double{a.x} * b.x + double{a.y} * b.y;
}

bool isBuried(const World& world, BodyId body) {
    return std::ranges::any_of(world.pieces(body), [&](const BodyPiece& piece) {
        const auto deepest = world.overlap(piece.shape, {.layers = piece.mask, .roles = Role::Solid, .ignore = body});
        return hasAny(piece.role, Role::Solid) && deepest && deepest->distance < -graze;
    });
}

bool moves(const BodyDef& def) {
    return def.type == BodyType::Dynamic && def.enabled;
}

bool canDoWork(const World& world, const BodyState& body) {
    const BodyDef& def = body.def;
    const bool isKinematic = def.type == BodyType::Kinematic;
    const auto drives = [](const BodyPiece& piece) {
        return piece.material.restitution.value_or(0) > 1 || piece.material.surfaceSpeed.value_or(0) != 0;
    };
    return def.hitbox.frameCount() > 1 || (isKinematic && def.velocity != Vec2{}) ||
           ((isKinematic || def.fixedRotation) && def.spin != Angle{}) ||
           std::ranges::any_of(world.pieces(body.id), drives);
}

/// Whether a joint lies in a way that it does not allow.
bool isStrained(const JointMoment& joint) {
    const auto& [state, def] = joint;
    const bool isRod = def.type == JointType::Distance && !def.linearMotor;
    const bool isPinned = def.type == JointType::Hinge || def.type == JointType::Weld;
    const float rest = def.length.value_or(0);
    const LengthLimits lengths = def.lengthLimits.value_or(
        isRod || isPinned ? LengthLimits{rest, rest} : LengthLimits{state.length, state.length});
    const bool keepsAngle = def.type == JointType::Weld || def.type == JointType::Slider;
    const AngleLimits angles =
        def.angleLimits.value_or(keepsAngle ? AngleLimits{} : AngleLimits{state.angle, state.angle});
    return state.length < lengths.min - graze || state.length > lengths.max + graze || state.angle < angles.min ||
           state.angle > angles.max || std::abs(cross(state.axis, state.anchorB - state.anchorA)) > graze;
}

} // namespace

void FreeRunner::Peak::offer(double candidate, std::size_t when) {
    if (measuring && candidate > value) {
        value = candidate;
        step = when;
    }
}

FreeRunner::FreeRunner(const SceneDef& scene, const BackendFactory& backend, const ValidationSettings& settings)
    : m_world(worldOn(backend, scene)), m_limits(m_world.backendLimits()), m_steps(settings.steps),
      m_seconds(settings.stepSeconds), m_drift(settings.tolerances.drift), m_run{m_world.backend()} {
    const Moment start{m_world, m_seconds};
    for (const BodyState& body : start.bodies()) {
        m_bodies[body.id] = {body.id, body.def, body.mass.center, canDoWork(m_world, body)};
        // Such bodies are moved out, which changes their height and, at a wall, their momentum.
        if (start.isInWall(body.id))
            m_momentum.excuse = m_energy.excuse = Cause::DeepOverlap;
        else if (body.isDynamic() && isBuried(m_world, body.id))
            m_energy.excuse = Cause::DeepOverlap;
    }
    for (const JointMoment& joint : start.joints())
        allowFor(joint);
    if (!m_limits.exactImpacts)
        m_energy.excuse = Cause::ImpactTiming;
    m_run.paths.resize(m_bodies.size());
    m_first = totals();
    watchBodies();
    watchTotals();
    tracePaths();
}

void FreeRunner::step() {
    m_world.step(m_seconds);
    ++m_step;
    watchContacts();
    watchBodies();
    watchTotals();
    if (m_step % ((m_steps + pathSegments - 1) / pathSegments) == 0 || m_step == m_steps)
        tracePaths();
}

FreeRunner::Totals FreeRunner::totals() const {
    Totals totals;
    const double elapsed = static_cast<double>(m_step) * m_seconds;
    for (const auto& [id, body] : m_bodies) {
        if (!moves(body.def))
            continue;
        const MassProperties mass = m_world.mass(id);
        const Vec2 velocity = m_world.velocity(id);
        const Vec2 gravity = m_world.settings().gravity * body.def.gravityScale;
        const double spin = m_world.spin(id).asPreciseRadians();
        totals.kinetic += (mass.mass * preciseDot(velocity, velocity) + mass.inertia * spin * spin) / 2;
        totals.potential -= mass.mass * preciseDot(gravity, mass.center - body.start);
        totals.weight += double{mass.mass} * length(gravity);
        if (!isFree(id))
            continue;
        totals.momentum[0] += mass.mass * (velocity.x - gravity.x * elapsed);
        totals.momentum[1] += mass.mass * (velocity.y - gravity.y * elapsed);
        totals.motion +=
            double{mass.mass} * length(velocity) + std::abs(spin) * std::sqrt(double{mass.mass} * mass.inertia);
    }
    return totals;
}

/// Whether nothing of its own but its weight changes a body's momentum.
bool FreeRunner::isFree(BodyId body) const {
    const auto found = m_bodies.find(body);
    if (found == m_bodies.end())
        return false;
    const BodyDef& def = found->second.def;
    return moves(def) && def.damping == 0 && def.lockedAxes == Axes::None && !def.topSpeed;
}

bool FreeRunner::doesWork(BodyId body) const {
    const auto found = m_bodies.find(body);
    return found != m_bodies.end() && found->second.works;
}

void FreeRunner::allowFor(const JointMoment& joint) {
    const auto& [state, def] = joint;
    if (isFree(state.a) != isFree(state.b))
        m_momentum.measuring = false;
    const bool drives =
        (def.angularMotor && def.angularMotor->speed != Angle{}) || (def.linearMotor && def.linearMotor->speed != 0);
    if (drives || def.spring || doesWork(state.a) || doesWork(state.b))
        m_energy.measuring = false;
    // Closing it changes the height of its bodies.
    if (isStrained(joint))
        m_energy.excuse = Cause::JointModel;
}

void FreeRunner::watchContacts() {
    for (const Contact& contact : m_world.contacts()) {
        m_run.deepestOverlap = std::max(m_run.deepestOverlap, contact.manifold.depth);
        if (isFree(contact.a) != isFree(contact.b))
            m_momentum.measuring = false;
        if (doesWork(contact.a) || doesWork(contact.b))
            m_energy.measuring = false;
    }
}

void FreeRunner::watchBodies() {
    const auto& walls = m_world.settings().walls;
    for (auto& [id, body] : m_bodies) {
        if (!moves(body.def))
            continue;
        const float range = length(m_world.velocity(id)) * m_seconds + length(m_world.bounds(id).size()) / 2;
        if ((m_momentum.measuring || m_energy.measuring) && !fieldsNear(m_world, id, range).empty())
            m_momentum.measuring = m_energy.measuring = false;
        const Vec2 fall = m_world.settings().gravity * (body.def.gravityScale * m_seconds);
        if (isCapped(m_limits, length(m_world.velocity(id) + fall), m_world.spin(id), m_seconds))
            m_momentum.excuse = Cause::SpeedCap;
        const Vec2 center = m_world.mass(id).center;
        const bool inside = walls && grown(walls->inside, m_limits.skin + graze).contains(center);
        const auto isHeldByWalls = [](const BodyPiece& piece) {
            return hasAny(piece.role, Role::Solid) && piece.mask != Layers{} && piece.layer != Layers{} &&
                   !piece.oneWay;
        };
        if (body.inside && !inside && !body.escaped && std::ranges::all_of(m_world.pieces(id), isHeldByWalls)) {
            body.escaped = true;
            m_momentum.measuring = false;
            if (++m_run.escapes == 1)
                m_firstEscape = {.step = m_step, .quantity = Quantity::Escape, .bodyA = body.def.name, .point = center};
        }
        body.inside = inside;
    }
}

void FreeRunner::watchTotals() {
    const Totals now = totals();
    m_momentumScale = std::max(m_momentumScale, now.motion);
    m_energyScale = std::max({m_energyScale, now.kinetic, now.weight * leastFall});
    m_momentum.offer(std::hypot(now.momentum[0] - m_first.momentum[0], now.momentum[1] - m_first.momentum[1]), m_step);
    m_energy.offer(now.kinetic + now.potential - m_first.kinetic, m_step);
}

void FreeRunner::tracePaths() {
    auto path = m_run.paths.begin();
    for (const auto& entry : m_bodies)
        (path++)->push_back(m_world.mass(entry.first).center);
}

FreeRun FreeRunner::result() const {
    FreeRun run = m_run;
    const Totals now = totals();
    run.momentumDrift = share(m_momentum.value, m_momentumScale);
    run.energyGain = share(m_energy.value, m_energyScale);
    run.energyChange = share(now.kinetic + now.potential - m_first.kinetic, m_energyScale);
    run.end = m_world.describe();
    return run;
}

std::vector<Difference> FreeRunner::breaches() const {
    std::vector<Difference> breaches;
    const auto check = [&](Quantity quantity, const Peak& peak, double scale, std::string_view change) {
        if (const float size = share(peak.value, scale); size > m_drift)
            breaches.push_back({.step = peak.step,
                                .quantity = quantity,
                                .cause = peak.excuse,
                                .size = size,
                                .tolerance = m_drift,
                                .message = text("left to run on ", m_run.backend, ", ", change, 100 * size, '%')});
    };
    check(Quantity::Momentum, m_momentum, m_momentumScale, "momentum drifts by ");
    check(Quantity::Energy, m_energy, m_energyScale, "energy rises by ");
    if (m_firstEscape) {
        Difference& escape = breaches.emplace_back(*m_firstEscape);
        // A body that is squeezed against a wall by a kinematic one, or starts buried beside it, has nowhere else to
        // go.
        const bool squeezed = !m_energy.measuring || m_energy.excuse == Cause::DeepOverlap;
        escape.cause = !m_limits.continuous ? Cause::MissedFastPair
                       : squeezed           ? Cause::DeepOverlap
                                            : Cause::Unexplained;
        escape.size = static_cast<float>(m_run.escapes);
        escape.message = text("left to run on ", m_run.backend, ", it gets outside the walls");
    }
    return breaches;
}

} // namespace carom::validation
