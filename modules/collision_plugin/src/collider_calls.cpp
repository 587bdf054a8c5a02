/// A collider's handlers, and the calls that it passes on to the World.
#include "handlers.hpp"

#include <carom/collision_plugin/collision_module.hpp>

#include <algorithm>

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
            if (list != &Handlers::impact)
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

Collider& Collider::onImpact(TouchHandler handler) {
    return onImpact(m_state.body ? world().impactSpeed(m_state.body).value_or(0) : 0, std::move(handler));
}

Collider& Collider::onImpact(float speed, TouchHandler handler) {
    return onImpact({}, speed, std::move(handler));
}

Collider& Collider::onImpact(std::string_view part, float speed, TouchHandler handler) {
    return apply([&](World& host, BodyId id) {
        if (!(speed >= 0 && speed <= limits::speed))
            throw Error("object \"" + object().name() + "\": an impact speed must be from 0 to 1e7 px/s");
        // The body reports all blows that any of its handlers wants, so each picks its own.
        if (handler)
            handler = [speed, inner = std::move(handler)](const CollisionEvent& impact) {
                if (impact.speed > speed)
                    inner(impact);
            };
        listen(&Handlers::impact, part.empty() ? std::nullopt : std::optional{part}, std::move(handler));
        host.setImpactSpeed(id, std::min(speed, host.impactSpeed(id).value_or(speed)));
    });
}

Collider& Collider::onBreak(BreakHandler handler) {
    return listen(&Handlers::broken, {}, std::move(handler));
}

Collider& Collider::filterContacts(TouchPredicate accepts) {
    return apply([&](World& host, BodyId id) {
        const auto handlers = std::make_shared<Handlers>(m_state.handlers ? *m_state.handlers : Handlers{});
        handlers->filter = accepts ? std::make_shared<TouchPredicate>(std::move(accepts)) : nullptr;
        host.setFiltersContacts(id, handlers->filter != nullptr);
        host.setContactPredicate([module = &m_module](const Touch& touch) { return module->accepts(touch); });
        m_state.handlers = handlers;
    });
}

Collider& Collider::ignore(Object other, bool ignored) {
    return apply([&](World& host, BodyId id) { host.setPairIgnored(id, other.get<Collider>().body(), ignored); });
}

Collider& Collider::onClash(ClashHandler handler) {
    return listen(&Handlers::clash, {}, std::move(handler));
}

Collider& Collider::onClash(std::string_view part, ClashHandler handler) {
    return listen(&Handlers::clash, part, std::move(handler));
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

Collider& Collider::applyTorque(float torque) {
    return apply([&](World& host, BodyId id) { host.applyTorque(id, torque); });
}

Collider& Collider::setAngularDamping(std::optional<float> damping) {
    return apply([&](World& host, BodyId id) { host.setAngularDamping(id, damping); });
}

Collider& Collider::setLockedAxes(Axes axes) {
    return apply([&](World& host, BodyId id) { host.setLockedAxes(id, axes); });
}

Collider& Collider::setTopSpeed(std::optional<float> speed) {
    return apply([&](World& host, BodyId id) { host.setTopSpeed(id, speed); });
}

Collider& Collider::setEnabled(bool enabled) {
    return apply([&](World& host, BodyId id) { host.setEnabled(id, enabled); });
}

Collider& Collider::setCollisionGroup(CollisionGroup group) {
    return apply([&](World& host, BodyId id) { host.setCollisionGroup(id, group); });
}

Collider& Collider::setMaterial(std::string_view part, const Material& material) {
    return apply([&](World& host, BodyId id) { host.setMaterial(id, part, material); });
}

Collider& Collider::setField(std::string_view part, const ForceField& field) {
    return apply([&](World& host, BodyId id) { host.setField(id, part, field); });
}

Collider& Collider::setLayers(std::string_view part, Layers layers) {
    return apply([&](World& host, BodyId id) { host.setLayers(id, part, layers); });
}

Collider& Collider::setMask(std::string_view part, Layers mask) {
    return apply([&](World& host, BodyId id) { host.setMask(id, part, mask); });
}

Collider& Collider::setPartEnabled(std::string_view part, bool enabled) {
    return apply([&](World& host, BodyId id) { host.setPartEnabled(id, part, enabled); });
}

Collider& Collider::setPartPose(std::string_view part, Pose pose) {
    return apply([&](World& host, BodyId id) { host.setPartPose(id, part, pose); });
}

Collider& Collider::poseParts(std::span<const Part> parts, std::span<const Pose> poses) {
    return apply([&](World& host, BodyId id) { host.poseParts(id, parts, poses); });
}

Collider& Collider::teleportPart(std::string_view part, Pose pose) {
    return apply([&](World& host, BodyId id) { host.teleportPart(id, part, pose); });
}

Collider& Collider::setPivot(std::optional<Vec2> pivot) {
    return apply([&](World& host, BodyId id) { host.setPivot(id, pivot); });
}

Part Collider::part(std::string_view name) const {
    return m_state.body ? world().part(m_state.body, name) : Part{};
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
