/// Bodies whose objects have a time scale or a hit-stop of their own.
///
/// A body whose time runs at the rate r moves, in the world's time, like one with r times its velocity and 1 / r² times
/// its mass. That keeps its energy in collisions, and at a rate of 0 nothing can move it. Each such body is changed in
/// this way for the length of the world's step, so the game only ever sees its values in its own time.
#include <carom/collision_plugin/collision_module.hpp>

#include <algorithm>
#include <limits>

namespace carom {
namespace {

struct RetimedBody {
    BodyId body;
    double rate = 1;
    BodyDef own; ///< As it was before the step.
};

float heldWithin(double value, double lowest, double highest) {
    return static_cast<float>(std::clamp(value, lowest, highest));
}

void setScaledMotion(World& world, BodyId body, Vec2 velocity, Angle spin, double factor) {
    const auto speed = [&](float value) { return heldWithin(value * factor, -limits::speed, limits::speed); };
    world.setVelocity(body, {speed(velocity.x), speed(velocity.y)});
    world.setSpin(body, std::clamp(spin * factor, degrees(-limits::spin), degrees(limits::spin)));
}

/// Sets all that is given per second. With a rate of 1, it sets what `own` has.
void setRates(World& world, BodyId body, const BodyDef& own, double rate) {
    const auto scaled = [&](std::optional<float> value, float highest) {
        return value ? std::optional{heldWithin(*value * rate, 0, highest)} : std::nullopt;
    };
    constexpr float anyDamping = std::numeric_limits<float>::max();
    world.setGravityScale(body,
                          heldWithin(own.gravityScale * rate * rate, -limits::gravityScale, limits::gravityScale));
    world.setDamping(body, *scaled(own.damping, anyDamping));
    world.setAngularDamping(body, scaled(own.angularDamping, anyDamping));
    world.setTopSpeed(body, scaled(own.topSpeed, limits::speed));
}

void enterWorldTime(World& world, const RetimedBody& retimed) {
    const auto& [body, rate, own] = retimed;
    setScaledMotion(world, body, own.velocity, own.spin, rate);
    if (own.type != BodyType::Dynamic)
        return;
    if (rate == 0) {
        world.setType(body, BodyType::Kinematic);
        return;
    }
    world.setMass(body, heldWithin(world.mass(body).mass / (rate * rate), limits::smallestMass, limits::largestMass));
    setRates(world, body, own, rate);
}

void leaveWorldTime(World& world, const RetimedBody& retimed) {
    const auto& [body, rate, own] = retimed;
    if (own.type != BodyType::Dynamic || rate == 0) {
        world.setType(body, own.type);
        setScaledMotion(world, body, own.velocity, own.spin, 1);
        return;
    }
    setRates(world, body, own, 1);
    world.setMass(body, own.mass);
    setScaledMotion(world, body, world.velocity(body), world.spin(body), 1 / rate);
}

} // namespace

void CollisionModule::stepWorld(float seconds) {
    std::vector<RetimedBody> retimed;
    for (const Object object : engine().scene().retimedObjects()) {
        const Collider* collider = object.find<Collider>();
        // A body that the game moves needs nothing, since the components that move it are given their own time.
        if (collider != nullptr && (collider->m_state.coasting || m_world.type(collider->body()) == BodyType::Dynamic))
            retimed.push_back({collider->body(), object.timeRate(), m_world.describe(collider->body())});
    }
    const auto leaveAll = [&] {
        for (const RetimedBody& body : retimed)
            leaveWorldTime(m_world, body);
    };
    try {
        for (const RetimedBody& body : retimed)
            enterWorldTime(m_world, body);
        m_world.step(seconds);
    } catch (...) {
        leaveAll();
        throw;
    }
    leaveAll();
}

} // namespace carom
