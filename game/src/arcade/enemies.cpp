/// Each enemy is a picture, a hitbox whose parts say where it can be hurt, and a way of flying.
#include "arcade/pickups.hpp"
#include "arcade/shots.hpp"
#include "arcade/steering.hpp"
#include "arcade/target.hpp"

namespace game {
namespace {

/// Shots at the part "hull" do plain damage.
Object spawnEnemy(Arena& arena, const std::string& name, Vec2 position, std::vector<Hitbox> parts,
                  const Toughness& toughness) {
    const std::string picture = "arcade/" + name + ".png";
    const Object enemy = arena.stage.spawn(name, picture, position, angleOf(arena.prey - position)).setZ(1);
    parts.push_back(arena.flesh(picture).named("hull"));
    enemy.add<Hostile>();
    enemy.add<Target>(arena, toughness, [&arena, enemy, chance = toughness.health > 1 ? 0.4F : 0.08F] {
        dropPickup(arena, enemy.position(), chance);
    });
    enemy.add<Collider>(BodyDef{.hitbox = group(std::move(parts)), .friction = 0, .restitution = 0.6F})
        .onHurt("hull", [](const HitEvent& hit) { hit.target.get<Target>().damage(hit); });
    return enemy;
}

/// A picture of the same size as the enemy's, laid over it.
Object overlay(Arena& arena, Object enemy, std::string_view picture) {
    return arena.stage.spawn("overlay", picture, enemy.origin()).setParent(enemy);
}

Vec2 towardsPrey(const Arena& arena, Object enemy) {
    return normalized(arena.prey - enemy.position());
}

} // namespace

/// It has no defence, and comes in numbers.
Object spawnDart(Arena& arena, Vec2 position) {
    const Object dart = spawnEnemy(arena, "dart", position, {}, {.health = 1, .points = 50, .radius = 20});
    return dart.onUpdate([&arena](Object self, float) {
        face(self, arena.prey, degrees(130));
        steer(self, direction(self.angle()) * 135 * arena.pace(), 2.5F);
    });
}

/// It keeps a mirror between itself and the ship, so it has to be hit off a wall.
Object spawnWarden(Arena& arena, Vec2 position) {
    const Object warden =
        spawnEnemy(arena, "warden", position, {arena.mirror("arcade/warden-shield.png").named("shield")},
                   {.health = 4, .points = 200, .radius = 36});
    overlay(arena, warden, "arcade/warden-shield.png");
    return warden.onUpdate([&arena, gun = Timer{2}](Object self, float seconds) mutable {
        const float tooFar = length(arena.prey - self.position()) - 320;
        face(self, arena.prey, degrees(75));
        steer(self, towardsPrey(arena, self) * std::clamp(tooFar, -30.0F, 55.0F), 2);
        if (gun.due(seconds * arena.pace(), 2.6F)) {
            fireBolt(arena, self.position(), self.angle());
            arena.stage.play("bolt", 0.4F);
        }
    });
}

/// It charges behind two plates of armour, which can be shot off. One hit on the engine in its tail destroys it.
Object spawnRam(Arena& arena, Vec2 position) {
    const Object ram = spawnEnemy(arena, "ram", position,
                                  {arena.flesh("arcade/ram-left.png").named("left").priority(1),
                                   arena.flesh("arcade/ram-right.png").named("right").priority(1),
                                   circle({18, 40}, 11).named("engine").as(Role::Hurt).layer(layer::foe).priority(2)},
                                  {.health = 6, .points = 250, .radius = 40});
    ram.get<Collider>().onHurt("engine", [](const HitEvent& hit) { hit.target.get<Target>().damage(hit, 6); });
    for (const std::string side : {"left", "right"}) {
        makeBreakable(arena, ram, side, overlay(arena, ram, "arcade/ram-" + side + ".png"),
                      {.health = 7, .points = 40, .radius = 16, .color = palette::steel});
    }
    return ram.onUpdate([&arena, cycle = Timer{4}](Object self, float seconds) mutable {
        cycle.due(seconds * arena.pace(), 4);
        const bool charging = cycle.left < 1.6F;
        const Vec2 ahead = direction(self.angle());
        face(self, arena.prey, degrees(charging ? 0 : 110));
        steer(self, ahead * (charging ? 400.0F : 15.0F), 2.5F);
        if (cycle.left < 2.2F) { // The engine flares, as a warning, before it goes.
            arena.stage.particles.sparks(self.position() - ahead * 30,
                                         {.color = palette::gold, .count = 1, .speed = 60, .drift = ahead * -220});
        }
    });
}

/// It spins inside three mirrors, and fires through the gaps, which is also the way in.
Object spawnSentry(Arena& arena, Vec2 position) {
    const Object sentry = spawnEnemy(arena, "sentry", position, {arena.mirror("arcade/sentry-ring.png").named("ring")},
                                     {.health = 7, .points = 300, .radius = 44});
    overlay(arena, sentry, "arcade/sentry-ring.png");
    return sentry.onUpdate([&arena, gun = Timer{2}](Object self, float seconds) mutable {
        self.get<Collider>().setSpin(degrees(65));
        steer(self, towardsPrey(arena, self) * 12, 2);
        if (gun.due(seconds * arena.pace(), 1.5F)) {
            for (const int gap : {89, 209, 329})
                fireBolt(arena, self.position(), self.angle() + degrees(gap));
            arena.stage.play("bolt", 0.4F, 0.8F);
        }
    });
}

} // namespace game
