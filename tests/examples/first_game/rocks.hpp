// The game of docs/first-game.md.
#pragma once

#include <carom/collision_plugin/collision_module.hpp>

namespace carom::example {

struct Rock {
    int points = 10;
};

inline void addRock(Engine& engine, Vec2 position, Vec2 velocity) {
    const Object rock = engine.scene().spawn("rock", position);
    rock.add<Rock>();
    rock.add<Sprite>("arcade/asteroid-2a.png").centerOrigin();
    const Hitbox shape = engine.get<CollisionModule>().fit("arcade/asteroid-2a.png");
    rock.add<Collider>(shape.as(Role::Solid | Role::Hurt), BodyType::Dynamic).setRestitution(1).setVelocity(velocity);
}

inline void fire(Object ship, int& score) {
    const Object shot = ship.engine().scene().spawn("shot", ship.position(), ship.angle());
    shot.add<Sprite>("arcade/shot.png").centerOrigin();
    shot.add<Collider>(circle({20, 10}, 4).as(Role::Hit))
        .setVelocity(direction(ship.angle()) * 1500)
        .onHit([&score](const HitEvent& hit) {
            score += hit.target.get<Rock>().points;
            hit.target.destroy();
            hit.attacker.destroy();
        });
    shot.onUpdate([](Object self, float) {
        if (!self.engine().bounds().contains(self.position()))
            self.destroy();
    });
}

inline void addShip(Engine& engine, int& score) {
    const Object ship = engine.scene().spawn("ship", engine.bounds().center());
    ship.add<Sprite>("arcade/ship.png").centerOrigin();
    ship.add<Collider>(engine.get<CollisionModule>().fit("arcade/ship.png"))
        .onBegin([&score](const CollisionEvent& touch) {
            if (touch.other.find<Rock>() != nullptr)
                score -= 5;
        });
    ship.onUpdate([&engine, &score](Object self, float seconds) {
        const Input& input = engine.input();
        self.move(Vec2{input.axis(Key::A, Key::D), input.axis(Key::W, Key::S)} * 300 * seconds);
        self.setAngle(angleOf(engine.mouseInWorld() - self.position()));
        if (input.wasPressed(Mouse::Left))
            fire(self, score);
    });
}

} // namespace carom::example
