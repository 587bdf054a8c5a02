// Bodies under time scales and hit-stops, and the count of steps in a rollback.
#include "engine/near.hpp"
#include "support/catch.hpp"

#include <carom/collision_plugin/collision_module.hpp>

using namespace carom;

namespace {

struct TimedStage {
    Engine engine;
    CollisionModule& collision = engine.add<CollisionModule>();

    Object ball(Vec2 position, Vec2 velocity) {
        return collision.spawn(
            {.hitbox = circle(10), .position = position, .velocity = velocity, .friction = 0, .restitution = 1});
    }
};

} // namespace

TEST_CASE_METHOD(TimedStage, "A thrown body follows one parabola at any time scale, its own or the game's") {
    const float scale = GENERATE(0.25F, 1.0F, 3.0F);
    const bool own = GENERATE(true, false);
    collision.world().setGravity({0, 1000});
    const Object thrown = ball({}, {100, -400});
    const Object other = ball({5000, 0}, {100, 0});
    const float mass = collision.world().mass(thrown.get<Collider>().body()).mass;
    own ? static_cast<void>(thrown.setTimeScale(scale)) : engine.setTimeScale(scale);
    engine.step(static_cast<std::size_t>(60 / scale));
    CHECK(thrown.position() == Near{{100, 100}, 0.05F});
    CHECK(thrown.get<Collider>().velocity() == Near{{100, 600}, 0.05F});
    CHECK(collision.world().mass(thrown.get<Collider>().body()).mass == mass);
    CHECK_THAT(other.position().x, WithinAbs(5000 + (own ? 100 / scale : 100), 0.05));
}

TEST_CASE_METHOD(TimedStage, "A body in a hit-stop hangs still, cannot be pushed, and then goes on as it was") {
    const Object frozen = ball({100, 0}, {0, 60}).hitStop(30);
    const Object striker = ball({50, 0}, {300, 0});
    engine.step(30);
    CHECK(frozen.position() == Near{{100, 0}});
    CHECK(striker.get<Collider>().velocity() == Near{{-300, 0}, 0.01F});
    engine.step(60);
    CHECK(frozen.position() == Near{{100, 60}, 0.01F});
}

TEST_CASE_METHOD(TimedStage, "A collision between two rates of time keeps the energy") {
    const Object slow = ball({100, 0}, {}).setTimeScale(0.5F);
    const Object striker = ball({50, 0}, {300, 0});
    engine.step(30);
    // In the world's time the slow ball has four times the mass, so it leaves at 2/5 of the speed.
    CHECK(striker.get<Collider>().velocity() == Near{{-180, 0}, 0.05F});
    CHECK(slow.get<Collider>().velocity() == Near{{240, 0}, 0.05F});
}

TEST_CASE_METHOD(TimedStage, "A slowed body rests on a floor, and a slowed shot still strikes") {
    collision.world().setGravity({0, 980});
    collision.spawn({.type = BodyType::Static, .hitbox = box({400, 20}), .position = {0, 110}});
    const Object crate = collision.spawn({.hitbox = box({20, 20}), .position = {0, 60}}).setTimeScale(0.5F);
    int begins = 0;
    crate.get<Collider>().onBegin([&](const CollisionEvent&) { ++begins; });
    int hits = 0;
    collision.spawn({.type = BodyType::Static, .hitbox = box({2, 50}).as(Role::Hurt), .position = {1000, -500}});
    const Object shot = engine.scene().spawn("shot", {10, -500}).setTimeScale(0.5F);
    shot.add<Collider>(circle(1).as(Role::Hit)).setVelocity({6000, 0}).onHit([&](const HitEvent&) { ++hits; });
    engine.step(120);
    crate.hitStop(5);
    engine.step(60);
    CHECK(crate.position() == Near{{0, 90}, 0.5F});
    CHECK(begins == 1);
    CHECK(hits == 1);
    CHECK(shot.position() == Near{{9010, -500}, 0.1F});
}

TEST_CASE_METHOD(TimedStage, "A character moves by its own time, and keeps its floor through a hit-stop") {
    collision.spawn({.type = BodyType::Static, .hitbox = box({4000, 20}), .position = {0, 20}});
    const Object hero = engine.scene().spawn().setTimeScale(0.5F);
    auto& collider = hero.add<Collider>(box({10, 20}));
    hero.onUpdate([&](Object, float) { collider.moveAndSlide({120, 50}); });
    engine.step(60);
    engine.hitStop(10);
    engine.step(10);
    CHECK(hero.position() == Near{{60, 0}, 0.1F});
    CHECK(collider.mover().onFloor());
}

TEST_CASE_METHOD(TimedStage, "An end that is due before a hit-stop comes after it, and names its object") {
    const Object zone = collision.spawn({.type = BodyType::Static, .hitbox = circle(50).as(Role::Sensor)});
    const Object visitor = ball({}, {});
    std::vector<Object> left;
    zone.get<Collider>().onEnd([&](const CollisionEvent& touch) { left.push_back(touch.other); });
    engine.step();
    visitor.destroy();
    engine.hitStop(5);
    engine.step(5);
    CHECK(left.empty());
    engine.step();
    CHECK(left == std::vector{visitor});
}

TEST_CASE_METHOD(TimedStage, "A game that fires by steps() and stops on hits repeats exactly after a rollback") {
    const Object boss = collision.spawn({.hitbox = circle(30).as(Role::Solid | Role::Hurt), .velocity = {0, 7}});
    boss.get<Collider>().onHurt([&](const HitEvent& hit) {
        hit.attacker.destroy();
        hit.target.hitStop(4).setTimeScale(0.7F);
        engine.hitStop(2);
    });
    engine.onUpdate([&](float) {
        if (engine.steps() % 10 == 0)
            engine.scene().spawn("shot", {300, 0}).add<Collider>(circle(4).as(Role::Hit)).setVelocity({-900, 0});
    });
    engine.step(23);
    GameSnapshot snapshot;
    collision.save(snapshot);
    engine.step(54);
    const std::uint64_t hash = collision.world().hash();
    engine.input().press(Key::R);
    collision.restore(snapshot);
    CHECK(engine.steps() == 23);
    CHECK(engine.input().isDown(Key::R));
    engine.step(54);
    CHECK(boss.timeScale() == 0.7F);
    CHECK(collision.world().hash() == hash);
}
