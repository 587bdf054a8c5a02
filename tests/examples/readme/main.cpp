#include <carom/collision_plugin/collision_module.hpp>
using namespace carom;

int main() {
    Engine engine{{.title = "Demo", .size = {1280, 720}}};
    auto& collision = engine.add<CollisionModule>();
    int health = 40;

    auto boss = engine.scene().spawn("boss", {400, 360});
    boss.add<Sprite>("arcade/boss-hull.png").centerOrigin();
    auto hull = collision.fit("arcade/boss-hull.png").named("hull"); // Concave, from the picture's pixels.
    auto core = circle({140, 103}, 22).named("core").priority(1);
    boss.add<Collider>(group({hull, core}).as(Role::Hurt)).setSpin(degrees(120)).onHurt([&](const HitEvent& hit) {
        health -= hit.part.is("core") ? 10 : 1;
        hit.attacker.destroy();
        if (health <= 0)
            engine.quit();
    });

    engine.onUpdate([&](float) {
        if (engine.steps() % 10 == 0) {
            auto shot = engine.scene().spawn("shot", {1280, 360}, degrees(180));
            shot.add<Sprite>("arcade/shot.png").centerOrigin();
            shot.add<Collider>(circle({20, 10}, 4).as(Role::Hit)).setVelocity({-2000, 0});
        }
    });
    engine.run(); // F1 shows the hitboxes.
}
