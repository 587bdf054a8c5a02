#include "arcade/ship.hpp"

#include "arcade/shots.hpp"
#include "arcade/steering.hpp"

namespace game {
namespace {

constexpr float topSpeed = 310;
constexpr int mostLives = 5;

} // namespace

Ship::Ship(Object object, Arena& arena) : Component(object), m_arena(arena) {
    // Smaller than the picture, so that a near miss is a miss.
    const Hitbox hull = circle(object.origin(), 14).named("hull");
    const Hitbox cockpit = circle(object.origin(), 9).named("cockpit").as(Role::Hurt);
    object.add<Collider>(BodyDef{.hitbox = group({hull, cockpit}).layer(layer::ship), .friction = 0})
        .onHurt([this](const HitEvent&) { hurt(); })
        .onBegin([this](const CollisionEvent& touch) {
            if (touch.other.find<Hostile>() != nullptr) {
                touch.self.get<Collider>().setVelocity(touch.normal * -500);
                hurt();
            }
        });
}

void Ship::give(Power power) {
    switch (power) {
    case Power::Spread:
        m_spread = powerSeconds;
        break;
    case Power::Rapid:
        m_rapid = powerSeconds;
        break;
    case Power::Shield:
        m_shield = true;
        break;
    case Power::Life:
        m_lives = std::min(m_lives + 1, mostLives);
        break;
    }
}

void Ship::update(float seconds) {
    for (float* timer : {&m_spread, &m_rapid, &m_safe, &m_reload})
        *timer = std::max(0.0F, *timer - seconds);
    m_arena.prey = object().position();
    steer(object(), m_helm.thrust * topSpeed, 8);
    face(object(), m_arena.prey + direction(m_helm.aim), degrees(3000));
    object().get<Sprite>().setColor(Color{}.faded(static_cast<int>(m_safe * 12) % 2 == 0 ? 1 : 0.3F));
    if (length(m_helm.thrust) > 0.3F) {
        m_arena.stage.particles.sparks(
            m_arena.prey - direction(object().angle()) * 17,
            {.color = palette::blue, .count = 1, .speed = 40, .drift = m_helm.thrust * -130});
    }
    if (m_helm.fire && m_reload == 0)
        fire();
}

void Ship::fire() {
    m_reload = m_rapid > 0 ? 0.09F : 0.17F;
    // From inside the hull, which is never inside a wall or a mirror.
    const Vec2 muzzle = object().position() + direction(m_helm.aim) * 8;
    fireShot(m_arena, muzzle, m_helm.aim);
    if (m_spread > 0) {
        fireShot(m_arena, muzzle, m_helm.aim - degrees(10));
        fireShot(m_arena, muzzle, m_helm.aim + degrees(10));
    }
    m_arena.stage.play("shoot", 0.3F);
}

void Ship::hurt() {
    if (m_safe > 0)
        return;
    Stage& stage = m_arena.stage;
    m_safe = 2.2F;
    if (std::exchange(m_shield, false)) {
        stage.particles.explosion(object().position(), 36, palette::cyan);
        return stage.play("burst", 1, 1.5F);
    }
    stage.particles.explosion(object().position(), 100, palette::blue);
    for (const Object bolt : stage.engine.scene().objectsWith<Bolt>())
        bolt.destroy();
    --m_lives;
    stage.play(m_lives > 0 ? "blast" : "over");
    if (m_lives == 0)
        object().destroy();
}

void Ship::draw(Canvas& canvas) {
    const Vec2 at = object().transform(canvas).apply(object().origin());
    const ShotPath sight = traceShot(m_arena, at, m_helm.aim, 900);
    canvas.path(sight.points, palette::cyan.faded(0.2F), 1.5F);
    if (sight.target)
        canvas.strokeCircle(sight.points.back(), 6, palette::gold.faded(0.8F), 1.5F);
    if (m_shield) {
        canvas.fillCircle(at, 28, palette::cyan.faded(0.1F));
        canvas.strokeCircle(at, 28, palette::cyan.faded(0.6F), 1.5F);
    }
}

Object spawnShip(Arena& arena, Vec2 position) {
    arena.prey = position;
    arena.ship = arena.stage.spawn("ship", "arcade/ship.png", position).setZ(4);
    arena.ship.add<Ship>(arena);
    return arena.ship;
}

} // namespace game
