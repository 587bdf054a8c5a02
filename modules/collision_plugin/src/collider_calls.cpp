/// A collider's handlers, and the calls that it passes on to the World.
#include "handlers.hpp"

namespace carom {
namespace {

template <typename Value>
void setRule(World& world, BodyId body, Value HitRules::*rule, Value value) {
    HitRules rules = world.hitRules(body);
    rules.*rule = value;
    world.setHitRules(body, rules);
}

} // namespace

template <typename Call>
Collider& Collider::apply(const Call& call) {
    if (m_state.body)
        call(world(), m_state.body);
    return *this;
}

template <typename List, typename Handler>
Collider& Collider::listen(List Handlers::*list, std::optional<std::string_view> part, Handler handler) {
    return apply([&](World& host, BodyId id) {
        if (!handler)
            throw Error("object \"" + object().name() + "\": the handler is empty");
        const auto handlers = std::make_shared<Handlers>(m_state.handlers ? *m_state.handlers : Handlers{});
        ((*handlers).*list)
            .push_back(
                {std::string{part ? host.part(id, *part).path() : ""}, std::make_shared<Handler>(std::move(handler))});
        if constexpr (std::same_as<Handler, TouchHandler>)
            host.setReport(id, host.report(id) | Report::Contacts);
        m_state.handlers = handlers;
    });
}

Collider& Collider::onBegin(TouchHandler handler) {
    return listen(&Handlers::begin, {}, std::move(handler));
}

Collider& Collider::onBegin(std::string_view part, TouchHandler handler) {
    return listen(&Handlers::partBegin, part, std::move(handler));
}

Collider& Collider::onEnd(TouchHandler handler) {
    return listen(&Handlers::end, {}, std::move(handler));
}

Collider& Collider::onEnd(std::string_view part, TouchHandler handler) {
    return listen(&Handlers::partEnd, part, std::move(handler));
}

Collider& Collider::onHit(HitHandler handler) {
    return listen(&Handlers::hit, {}, std::move(handler));
}

Collider& Collider::onHit(std::string_view part, HitHandler handler) {
    return listen(&Handlers::hit, part, std::move(handler));
}

Collider& Collider::onHurt(HitHandler handler) {
    return listen(&Handlers::hurt, {}, std::move(handler));
}

Collider& Collider::onHurt(std::string_view part, HitHandler handler) {
    return listen(&Handlers::hurt, part, std::move(handler));
}

Vec2 Collider::velocity() const {
    return m_state.body ? world().velocity(m_state.body) : Vec2{};
}

Angle Collider::spin() const {
    return m_state.body ? world().spin(m_state.body) : Angle{};
}

Collider& Collider::setVelocity(Vec2 velocity) {
    setMotion(velocity, {});
    return *this;
}

Collider& Collider::setSpin(Angle spin) {
    setMotion({}, spin);
    return *this;
}

Collider& Collider::applyForce(Vec2 force, std::optional<Vec2> point) {
    return apply([&](World& host, BodyId id) { host.applyForce(id, force, point); });
}

Collider& Collider::applyImpulse(Vec2 impulse, std::optional<Vec2> point) {
    return apply([&](World& host, BodyId id) { host.applyImpulse(id, impulse, point); });
}

Collider& Collider::setMass(float mass) {
    return apply([&](World& host, BodyId id) { host.setMass(id, mass); });
}

Collider& Collider::setFriction(float friction) {
    return apply([&](World& host, BodyId id) { host.setFriction(id, friction); });
}

Collider& Collider::setRestitution(float restitution) {
    return apply([&](World& host, BodyId id) { host.setRestitution(id, restitution); });
}

Collider& Collider::setDamping(float damping) {
    return apply([&](World& host, BodyId id) { host.setDamping(id, damping); });
}

Collider& Collider::setGravityScale(float scale) {
    return apply([&](World& host, BodyId id) { host.setGravityScale(id, scale); });
}

Collider& Collider::setFixedRotation(bool fixed) {
    return apply([&](World& host, BodyId id) { host.setFixedRotation(id, fixed); });
}

Collider& Collider::setPartEnabled(std::string_view part, bool enabled) {
    return apply([&](World& host, BodyId id) { host.setPartEnabled(id, part, enabled); });
}

Collider& Collider::setPartPose(std::string_view part, Pose pose) {
    return apply([&](World& host, BodyId id) { host.setPartPose(id, part, pose); });
}

Collider& Collider::rearm(std::string_view part) {
    return apply([&](World& host, BodyId id) { host.rearm(id, part); });
}

Collider& Collider::dropThrough() {
    return apply([&](World& host, BodyId id) { host.dropThrough(id); });
}

Collider& Collider::setOwner(Object owner) {
    return apply([&](World& host, BodyId id) { setRule(host, id, &HitRules::owner, owner.get<Collider>().body()); });
}

Collider& Collider::setPierce(bool pierce) {
    return apply([&](World& host, BodyId id) { setRule(host, id, &HitRules::pierce, pierce); });
}

Collider& Collider::setHitInterval(float seconds) {
    return apply([&](World& host, BodyId id) { setRule(host, id, &HitRules::interval, seconds); });
}

} // namespace carom
