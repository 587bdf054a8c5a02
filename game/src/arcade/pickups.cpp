#include "arcade/pickups.hpp"

#include "arcade/ship.hpp"

namespace game {
namespace {

std::string nameOf(Power power) {
    constexpr std::array names{"spread", "rapid", "shield", "life"};
    return names.at(static_cast<std::size_t>(power));
}

} // namespace

std::string pictureOf(Power power) {
    return "arcade/pickup-" + nameOf(power) + ".png";
}

Object spawnPickup(Arena& arena, Vec2 position, Power power) {
    const Object pickup = arena.stage.spawn("pickup", pictureOf(power), clamped(position, grown(playfield, -30)));
    pickup.add<Pickup>(power);
    pickup.add<Collider>(circle(pickup.origin(), 22).as(Role::Sensor).layer(layer::pickup).mask(layer::ship))
        .onBegin([&stage = arena.stage, power](const CollisionEvent& touch) {
            if (auto* ship = touch.other.find<Ship>()) {
                ship->give(power);
                stage.particles.ring(touch.self.position(), 50, palette::cyan);
                stage.particles.label(touch.self.position(), nameOf(power), palette::cyan);
                stage.play("pickup");
                touch.self.destroy();
            }
        });
    return pickup.onUpdate([left = 12.0F](Object self, float seconds) mutable {
        left -= seconds;
        self.setVisible(left > 3 || static_cast<int>(left * 8) % 2 == 0);
        if (left <= 0)
            self.destroy();
    });
}

void dropPickup(Arena& arena, Vec2 position, float chance) {
    Random& random = arena.stage.random;
    if (random.chance(chance))
        spawnPickup(arena, position, random.chance(0.1F) ? Power::Life : static_cast<Power>(random.below(3)));
}

} // namespace game
