// A concave boss with a weak spot, a sword that has a hitbox per frame, and bullets that vanish when they hit.
// This file has all of the example's collision code.
#pragma once

#include <carom/collision_plugin/collision_module.hpp>

namespace carom::example {

/// `health` must last as long as the engine steps.
inline void startFight(Engine& engine, int& health) {
    auto& collision = engine.add<CollisionModule>({.walls = engine.bounds()});
    const Object boss = engine.scene().spawn("boss", {400, 360});
    boss.add<Sprite>("arcade/boss-hull.png").centerOrigin();
    const Hitbox hull = collision.fit("arcade/boss-hull.png").named("hull").as(Role::Solid | Role::Hurt);
    const Hitbox core = circle({140, 103}, 22).named("core").as(Role::Hurt).priority(1);
    boss.add<Collider>(group({hull, core})).onHurt([&](const HitEvent& hit) {
        health -= hit.part.is("core") ? 10 : 1;
    });
    const Object knight = engine.scene().spawn("knight", {900, 360}).setScale({-1, 1});
    knight.add<Sprite>("duel/fighter.json").centerOrigin().play("idle");
    knight.add<Collider>(collision.load("duel/fighter.json")); // Its slices, frame by frame: one is the blade.
}

inline void shoot(Object knight) {
    const Object bullet = knight.engine().scene().spawn("bullet", knight.position(), degrees(180));
    bullet.add<Sprite>("arcade/shot.png").centerOrigin();
    auto& collider = bullet.add<Collider>(circle({20, 10}, 3).as(Role::Hit | Role::Sensor)).setOwner(knight);
    collider.setVelocity({-3000, 0}).onHit([](const HitEvent& hit) { hit.attacker.destroy(); });
    collider.onBegin([](const CollisionEvent& touch) {
        if (touch.wall)
            touch.self.destroy();
    });
}

} // namespace carom::example
