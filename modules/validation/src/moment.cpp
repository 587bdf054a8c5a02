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

Moment::Moment(const World& world, float seconds) : m_world(world), m_seconds(seconds) {
    for (const BodyId body : world.bodies())
        add(body);
    if (world.walls())
        add(world.walls());
}

void Moment::add(BodyId body) {
    BodyState state{body, m_world.describe(body), m_world.mass(body), m_world.bounds(body)};
    if (state.def.hitbox.frameCount() > 1) {
        state.def.clip.clear();
        state.def.frame = m_world.frame(body);
    }
    if (state.isDynamic())
        state.acceleration = m_world.settings().gravity * state.def.gravityScale;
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

float roundingAt(Vec2 point) {
    return 1e-6F * length(point);
}

} // namespace carom::validation
