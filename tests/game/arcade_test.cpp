// The arcade's rules, each in an arena with nothing else in it.
#include "arcade/ship.hpp"
#include "arcade/shots.hpp"
#include "arcade/target.hpp"
#include "shell/game.hpp"
#include "support/catch.hpp"

#include <algorithm>

using namespace game;

namespace {

struct Range {
    Engine engine{engineConfig()};
    Particles& particles = engine.add<Particles>();
    CollisionModule& collision = engine.add<CollisionModule>({.walls = Rect{{0, 0}, {1280, 720}}});
    Stage stage{engine, collision, particles, Random{1}};
    Arena arena{.stage = stage, .prey = {100, 360}, .wave = 1}; // So enemies at y = 360 face left.

    /// Fires, and waits until the shot is gone.
    void shoot(Vec2 from, Angle aim) {
        const Object shot = fireShot(arena, from, aim);
        while (shot)
            engine.step();
    }

    /// From point-blank range.
    void shootAt(Vec2 point, Angle aim, float distance) { shoot(point - direction(aim) * distance, aim); }

    std::size_t count(std::string_view name) {
        return static_cast<std::size_t>(std::ranges::count(engine.scene().objects(), name, &Object::name));
    }

    bool isOn(Object object, std::string_view part) const {
        return collision.world().isPartEnabled(object.get<Collider>().body(), part);
    }
};

} // namespace

TEST_CASE_METHOD(Range, "A shot leaves a wall at the angle and speed at which it came") {
    const Object shot = fireShot(arena, {600, 60}, degrees(-30));
    engine.step(15);
    REQUIRE(shot.get<Shot>().banks == 1);
    CHECK_THAT(angleOf(shot.get<Collider>().velocity()).asDegrees(), WithinAbs(30, 0.01));
    CHECK_THAT(length(shot.get<Collider>().velocity()), WithinAbs(Shot::speed, 0.1));
}

TEST_CASE_METHOD(Range, "One bank doubles the points") {
    const bool banked = GENERATE(false, true);
    const Object dart = spawnDart(arena, {1200, 360});
    shoot({1250, 360}, degrees(banked ? 0 : 180));
    CHECK_FALSE(dart.alive());
    CHECK(arena.score == (banked ? 100 : 50));
}

TEST_CASE_METHOD(Range, "The sight line banks off a wall and ends on what the shot would strike") {
    const Object rock = spawnAsteroid(arena, 2, {900, 300}, {});
    const ShotPath path = traceShot(arena, {308, 300}, degrees(-45), 2000);
    REQUIRE(path.points.size() == 3);
    CHECK_THAT(path.points[1].x, WithinAbs(604, 0.1)); // The shot's radius is 4.
    REQUIRE(path.target);
    CHECK(path.target->object == rock);
}

TEST_CASE_METHOD(Range, "A warden's mirror turns a shot back, and its back is open") {
    const Object warden = spawnWarden(arena, {420, 360});
    const Object shot = fireShot(arena, {330, 360}, degrees(0));
    engine.step(8);
    CHECK(shot.get<Collider>().velocity().x < 0);
    CHECK(warden.get<Target>().healthLeft() == 1);
    shot.destroy();
    shootAt(warden.position(), degrees(180), 60);
    CHECK(warden.get<Target>().healthLeft() == 0.75F);
}

TEST_CASE_METHOD(Range, "A ram's armour takes hits until it falls off, and one hit on the engine is enough") {
    const Object ram = spawnRam(arena, {640, 360});
    for (int i = 0; i < 7; ++i) {
        CHECK(isOn(ram, "left"));
        shootAt(ram.position() + Vec2{0, 13}, degrees(0), 55);
    }
    CHECK_FALSE(isOn(ram, "left"));
    CHECK(isOn(ram, "right"));
    CHECK(ram.get<Target>().healthLeft() == 1);
    shootAt(ram.position(), degrees(180), 55);
    CHECK_FALSE(ram.alive());
}

TEST_CASE_METHOD(Range, "An asteroid splits in two") {
    const Object rock = spawnAsteroid(arena, 1, {640, 360}, {});
    for (int i = 0; i < 3; ++i) {
        CHECK(count("asteroid") == 1);
        shootAt(rock.position(), degrees(0), 60);
    }
    CHECK_FALSE(rock.alive());
    CHECK(count("asteroid") == 2);
}

TEST_CASE_METHOD(Range, "The boss's parts stay under their pictures") {
    const Object boss = spawnBoss(arena, playfield.center());
    engine.step(100);
    for (const char* part : {"left arm", "right forearm", "left claw", "right turret"}) {
        const Vec2 joint = collision.world().partTransform(boss.get<Collider>().body(), part).translation;
        CHECK_THAT(length(joint - engine.scene().find(part).worldPosition()), WithinAbs(0, 0.01));
    }
}

TEST_CASE_METHOD(Range, "The boss's arm bats an asteroid, and comes off as jointed wreckage that fades") {
    const Object boss = spawnBoss(arena, playfield.center());
    World& world = collision.world();
    const BodyId body = boss.get<Collider>().body();
    engine.step(2);
    const Vec2 tip = world.partTransform(body, "left claw").translation;
    const Vec2 swing = world.partVelocityAt(body, "left claw", tip) - world.velocityAt(body, tip);
    const Object rock = spawnAsteroid(arena, 0, tip + normalized(swing) * 55, world.velocityAt(body, tip));
    const Vec2 drift = rock.get<Collider>().velocity();
    engine.step(40);
    CHECK(dot(rock.get<Collider>().velocity() - drift, swing) > dot(swing, swing) / 2);
    rock.destroy();

    const Object arm = engine.scene().find("left arm");
    for (int i = 0; i < 40 && arm; ++i)
        shoot(arm.transform().apply(Vec2{110, 24}), boss.angle());
    CHECK(count("wreck") == 3);
    CHECK(world.jointCount() == 2);
    engine.step(450);
    CHECK(count("wreck") + world.jointCount() == 0);
}

TEST_CASE_METHOD(Range, "The boss's visor falls with the last of its claws and turrets") {
    const Object boss = spawnBoss(arena, playfield.center());
    for (const char* part : {"left claw", "right claw", "left turret", "right turret"}) {
        CHECK(isOn(boss, "visor"));
        const Object picture = engine.scene().find(part);
        for (int i = 0; i < 30 && picture; ++i)
            shoot(picture.worldPosition(), boss.angle());
        CHECK_FALSE(isOn(boss, part));
    }
    engine.step();
    CHECK_FALSE(isOn(boss, "visor"));
    CHECK(boss.get<Target>().healthLeft() == 1);
    shootAt(boss.position(), boss.angle() + degrees(180), 100);
    CHECK(boss.get<Target>().healthLeft() < 1);
}

TEST_CASE_METHOD(Range, "A bolt takes the shield, then a life, but not while the ship is blinking") {
    const Ship& ship = spawnShip(arena, {640, 360}).get<Ship>();
    const auto strike = [&](std::size_t wait) {
        fireBolt(arena, {610, 360}, degrees(0));
        engine.step(wait);
    };
    strike(20);
    CHECK_FALSE(ship.hasShield());
    strike(150);
    CHECK(ship.lives() == 3);
    strike(20);
    CHECK(ship.lives() == 2);
}

TEST_CASE_METHOD(Range, "A pick-up is taken once, and a spread fires three shots") {
    Ship& ship = spawnShip(arena, {640, 360}).get<Ship>();
    spawnPickup(arena, {650, 360}, Power::Life);
    spawnPickup(arena, {630, 360}, Power::Spread);
    engine.step(5);
    CHECK(ship.lives() == 4);
    CHECK(count("pickup") == 0);
    ship.setHelm({.fire = true});
    engine.step();
    CHECK(count("shot") == 3);
}
