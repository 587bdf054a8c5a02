#include "moment.hpp"

#include <algorithm>
#include <cmath>

namespace carom::validation {

Vec2 BodyState::velocityAt(Vec2 point) const {
    return def.velocity + perpendicular(point - mass.center) * def.spin.asRadians();
}

float BodyState::travel(float seconds) const {
    const float turn = std::min(std::abs(def.spin.asRadians()) * seconds, 2.0F);
    return (length(def.velocity) + length(acceleration) * seconds) * seconds + turn * reach;
}

Pose BodyState::flight(float seconds) const {
    const Angle turn = def.spin * seconds;
    const Vec2 move = (def.velocity + acceleration * (seconds / 2)) * seconds;
    return {mass.center - rotated(mass.center, turn) + move, turn};
}

JointDef optionsOf(const JointDef& def) {
    return {.type = def.type,
            .angleLimits = def.angleLimits,
            .lengthLimits = def.lengthLimits,
            .angularMotor = def.angularMotor,
            .linearMotor = def.linearMotor,
            .spring = def.spring,
            .length = def.length,
            .target = def.target,
            .maxForce = def.maxForce};
}

std::vector<BodyId> fieldsNear(const World& world, BodyId body, float range) {
    std::vector<BodyId> fields;
    for (const BodyPiece& piece : world.pieces(withinLimits(grown(world.bounds(body), range)), {.roles = Role::Sensor}))
        if (piece.field && piece.body != body && (fields.empty() || fields.back() != piece.body))
            fields.push_back(piece.body);
    return fields;
}

Moment::Moment(const World& world, float seconds) : m_world(world), m_seconds(seconds) {
    SceneDef scene = world.describe();
    const std::vector<BodyId> bodies = world.bodies();
    for (std::size_t i = 0; i < bodies.size(); ++i)
        add(bodies[i], std::move(scene.bodies[i]));
    if (world.walls())
        add(world.walls(), world.describe(world.walls()));
    const std::vector<JointId> joints = world.joints();
    for (std::size_t i = 0; i < joints.size(); ++i)
        add(joints[i], std::move(scene.joints[i].def));
    for (const IgnoredPair& pair : scene.ignoredPairs)
        m_ignoredPairs.emplace_back(std::minmax(bodies[pair.a], bodies[pair.b]));
    std::ranges::sort(m_ignoredPairs);
    findFields();
}

/// A field acts along a body's way through the step, and may itself be moving.
void Moment::findFields() {
    float furthest = 0;
    for (const BodyState& state : m_states)
        furthest = std::max(furthest, state.travel(m_seconds));
    for (BodyState& state : m_states)
        if (state.isDynamic())
            state.fields = fieldsNear(m_world, state.id, state.travel(m_seconds) + furthest + 1);
}

void Moment::add(JointId joint, JointDef def) {
    JointState state = m_world.jointState(joint);
    if (state.a == m_world.walls())
        state.a = {};
    for (const BodyId body : {state.a, state.b})
        if (body)
            m_states[m_places[body.index]].jointed = true;
    m_joints.push_back({state, std::move(def)});
}

void Moment::add(BodyId body, BodyDef def) {
    BodyState state{body, std::move(def), m_world.mass(body), m_world.bounds(body)};
    state.def.hitRules = m_world.hitRules(body);
    if (state.def.hitbox.frameCount() > 1) {
        state.def.clip.clear();
        state.def.frame = m_world.frame(body);
    }
    if (state.isDynamic()) {
        const Vec2 gravity = m_world.settings().gravity * state.def.gravityScale;
        state.acceleration = {hasAny(state.def.lockedAxes, Axes::X) ? 0 : gravity.x,
                              hasAny(state.def.lockedAxes, Axes::Y) ? 0 : gravity.y};
    }
    state.reach = length(state.bounds.center() - state.mass.center) + length(state.bounds.size()) / 2;
    m_places.resize(std::max<std::size_t>(m_places.size(), body.index + 1));
    m_places[body.index] = m_states.size();
    m_states.push_back(std::move(state));
}

std::span<const BodyState> Moment::bodies() const {
    return std::span{m_states}.first(m_world.bodyCount());
}

bool Moment::isInWall(BodyId body) const {
    constexpr float allowed = 0.4F; // px. A little less than the World allows.
    const auto& walls = m_world.settings().walls;
    const BodyState& state = (*this)[body];
    if (!walls || !state.isDynamic())
        return false;
    const Rect inside = grown(walls->inside, allowed);
    if (inside.contains(state.bounds.min) && inside.contains(state.bounds.max))
        return false;
    return std::ranges::any_of(m_world.pieces(body), [&](const BodyPiece& piece) {
        const Rect box = bounds(piece.shape);
        return hasAny(piece.role, Role::Solid) && !(inside.contains(box.min) && inside.contains(box.max));
    });
}

std::span<const Contact> Outcome::between(BodyPair pair) const {
    const auto found = contacts.find(pair);
    return found != contacts.end() ? std::span{found->second} : std::span<const Contact>{};
}

std::vector<BodyPair> Step::pairs() const {
    std::vector<BodyPair> pairs;
    for (const Outcome& outcome : outcomes)
        for (const auto& entry : outcome.contacts)
            pairs.push_back(entry.first);
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return pairs;
}

bool isCapped(const BackendLimits& limits, float speed, Angle spin, float seconds) {
    constexpr float near = 0.999F; // A body that was slowed is left at the cap, give or take rounding.
    return (limits.maxMove && speed * seconds > near * *limits.maxMove) ||
           (limits.maxSpeed && speed > near * *limits.maxSpeed) ||
           (limits.maxTurn && std::max(spin, -spin) * seconds > near * *limits.maxTurn);
}

Rect grown(const Rect& rect, float margin) {
    return {rect.min - Vec2{margin, margin}, rect.max + Vec2{margin, margin}};
}

Rect withinLimits(const Rect& rect) {
    const auto limited = [](Vec2 point) {
        return Vec2{std::clamp(point.x, -limits::coordinate, limits::coordinate),
                    std::clamp(point.y, -limits::coordinate, limits::coordinate)};
    };
    return {limited(rect.min), limited(rect.max)};
}

float roundingAt(Vec2 point) {
    return 1e-6F * length(point);
}

} // namespace carom::validation
