#include "arcade/pickups.hpp"
#include "arcade/target.hpp"

namespace game {
namespace {

constexpr std::array<Toughness, 3> sizes{{{.health = 1, .points = 30, .radius = 16, .color = palette::rock},
                                          {.health = 3, .points = 20, .radius = 28, .color = palette::rock},
                                          {.health = 9, .points = 10, .radius = 52, .color = palette::rock}}};

void split(Arena& arena, Object asteroid, int size) {
    if (size == 0)
        return dropPickup(arena, asteroid.position(), 0.06F);
    const Vec2 apart = direction(arena.stage.random.angle());
    const Vec2 offset = apart * 1.1F * sizes.at(static_cast<std::size_t>(size - 1)).radius;
    for (const float side : {-1.0F, 1.0F}) {
        const Vec2 position = clamped(asteroid.position() + offset * side, grown(playfield, -length(offset)));
        spawnAsteroid(arena, size - 1, position, asteroid.get<Collider>().velocity() + apart * 60 * side);
    }
}

} // namespace

Object spawnAsteroid(Arena& arena, int size, Vec2 position, Vec2 velocity) {
    Stage& stage = arena.stage;
    const std::string picture = "arcade/asteroid-" + std::to_string(size) + "abc"[stage.random.below(3)] + ".png";
    const Object asteroid = stage.spawn("asteroid", picture, position, stage.random.angle());
    asteroid.add<Hostile>();
    asteroid.add<Target>(arena, sizes.at(static_cast<std::size_t>(size)),
                         [&arena, asteroid, size] { split(arena, asteroid, size); });
    asteroid
        .add<Collider>(BodyDef{.hitbox = stage.collision.fit(picture).as(Role::Solid | Role::Hurt).layer(layer::rock),
                               .velocity = velocity,
                               .spin = stage.random.angle() / 3,
                               .friction = 0.1F,
                               .restitution = 0.95F,
                               .topSpeed = 420}) // The boss bats them again and again.
        .onHurt([](const HitEvent& hit) {
            hit.target.get<Collider>().applyImpulse(hit.normal * 25'000, hit.point);
            hit.target.get<Target>().damage(hit);
        })
        .onBegin([&stage](const CollisionEvent& touch) {
            stage.particles.sparks(touch.point, {.color = palette::rock, .count = 3, .speed = 90});
        });
    return asteroid;
}

} // namespace game
