// The samples of docs/engine.md.
#include "support/catch.hpp"

#include <carom/collision_plugin/collision_module.hpp>

using namespace carom;

namespace {

class Fuse final : public Component {
public:
    Fuse(Object object, float seconds) : Component(object), m_left(seconds) {}

private:
    void update(float seconds) override {
        m_left -= seconds;
        if (m_left <= 0)
            object().destroy();
    }

    float m_left;
};

class Stopwatch final : public Module {
public:
    using Module::Module;
    float elapsed = 0;

private:
    void update(float seconds) override { elapsed += seconds; }
    void draw(Canvas& canvas) override { canvas.text(std::to_string(elapsed), {8, 8}); }
};

} // namespace

TEST_CASE("engine.md: objects, components and modules") {
    Engine engine;
    const Object tank = engine.scene().spawn("tank", {100, 200}, degrees(90));
    const Object turret = engine.scene().spawn("turret", {10, 0}).setParent(tank);
    const Vec2 muzzle = turret.transform().apply(Vec2{30, 0}); // (100, 240)
    CHECK(muzzle == Vec2{100, 240});

    tank.add<Fuse>(0.49F);
    engine.add<Stopwatch>();
    engine.step(29);
    CHECK(turret.alive());
    engine.step();
    CHECK_FALSE(turret.alive());
    CHECK_THAT(engine.get<Stopwatch>().elapsed, WithinAbs(0.5, 1e-5));
}

TEST_CASE("engine.md: colliders and rollback") {
    Engine engine;
    auto& collision = engine.add<CollisionModule>({.gravity = {0, 980}, .walls = engine.bounds()});
    const Object crate = engine.scene().spawn("crate", {640, 100});
    crate.add<Collider>(box({40, 40}), BodyType::Dynamic).onBegin([](const CollisionEvent& touch) {
        if (touch.wall)
            touch.self.destroy();
    });

    GameSnapshot snapshot;
    collision.save(snapshot);
    engine.step(120);
    CHECK_FALSE(crate.alive());
    collision.restore(snapshot); // The crate is back, under the same handle.
    CHECK(crate.position() == Vec2{640, 100});
}

TEST_CASE("engine.md: input that is made from nothing") {
    Engine engine;
    int jumps = 0;
    engine.onUpdate([&](float) { jumps += engine.input().pad(Gamepad::Two).wasPressed(Pad::A) ? 1 : 0; });
    Input seen;
    seen.pad(Gamepad::Two).press(Pad::A);
    engine.stepWith(seen);
    engine.step();
    CHECK(jumps == 1);
}
