#include "engine/near.hpp"
#include "support/catch.hpp"

#include <carom/collision_plugin/collision_module.hpp>

using namespace carom;

namespace {

struct Game {
    Engine engine;
    CollisionModule& collision = engine.add<CollisionModule>();
    World& world = collision.world();

    Collider& add(const std::string& name, Vec2 position, const Hitbox& hitbox, BodyType type = BodyType::Kinematic) {
        return engine.scene().spawn(name, position).add<Collider>(hitbox, type);
    }

    Collider& bullet(Vec2 position) { return add("bullet", position, circle(2).as(Role::Hit)).setVelocity({6000, 0}); }
};

SpriteSheet strip(int frames, std::vector<SpriteClip> clips = {}) {
    const Texture texture{{frames, 1, std::vector<std::uint8_t>(static_cast<std::size_t>(frames) * 4)}};
    return SpriteSheet::grid(texture, {1, 1}, 0.1F, std::move(clips));
}

} // namespace

TEST_CASE("A collider needs the module") {
    Engine engine;
    CHECK_THROWS_WITH(engine.scene().spawn().add<Collider>(circle(1)), mentions("CollisionModule"));
}

TEST_CASE_METHOD(Game, "A collider lies where its object's pixels do, whatever its origin, scale and parents") {
    const Vec2 parentScale = GENERATE(Vec2{1, 1}, Vec2{-1, 1}, Vec2{2, 0.5F}, Vec2{-3, -1});
    const bool placedFirst = GENERATE(false, true);
    const Object parent = engine.scene().spawn("parent");
    const Object child = engine.scene().spawn("child");
    const auto place = [&] {
        child.setParent(parent).setPosition({30, -10}).setAngle(degrees(35)).setScale({1.5F, -2}).setOrigin({8, 3});
        parent.setPosition({200, 100}).setScale(parentScale).setOrigin({5, 5}).setAngle(degrees(-50));
    };
    if (placedFirst)
        place();
    child.add<Collider>(group({box({10, 5}, {20, 10}).named("box"), circle({50, 5}, 10).named("disc")}));
    if (!placedFirst)
        place();

    const auto partAt = [&](Vec2 pixel) {
        const auto found = collision.overlap(child.transform().apply(pixel));
        return std::string{found && found->object == child ? found->part.name() : "nothing"};
    };
    for (int round = 0; round < 2; ++round, engine.step()) {
        for (const Vec2 corner : {Vec2{-10, -5}, Vec2{10, -5}, Vec2{10, 5}, Vec2{-10, 5}}) {
            CHECK(partAt(Vec2{10, 5} + corner * 0.99F) == "box");
            CHECK(partAt(Vec2{10, 5} + corner * 1.01F) == "nothing");
        }
        for (int angle = 0; angle < 360; angle += 25) {
            CHECK(partAt(Vec2{50, 5} + direction(degrees(angle)) * 9.99F) == "disc");
            CHECK(partAt(Vec2{50, 5} + direction(degrees(angle)) * 10.2F) == "nothing");
        }
    }
    CHECK(child.position() == Vec2{30, -10});
}

TEST_CASE_METHOD(Game, "A scale that no body can have is refused, and changes nothing") {
    const Object parent = engine.scene().spawn();
    const Collider& collider = add("ball", {}, circle(10));
    collider.object().setParent(parent);
    CHECK_THROWS_AS(parent.setScale({0, 1}), Error);
    CHECK(parent.scale() == Vec2{1, 1});
    CHECK(world.bounds(collider.body()).max == Near{{10, 10}});
    CHECK_THROWS_AS(collision.spawn({.hitbox = circle(1), .friction = -1}), Error);
    CHECK(engine.scene().size() == 2);
}

TEST_CASE_METHOD(Game, "A move is swept, also through a parent, and a teleport is not") {
    int hits = 0;
    add("post", {100, 0}, circle(5).as(Role::Hurt)).onHurt([&](const HitEvent&) { ++hits; });
    const Object arm = engine.scene().spawn("arm");
    add("blade", {}, circle(2).as(Role::Hit)).object().setParent(arm);
    engine.step();
    arm.teleport(Vec2{200, 0});
    engine.step();
    CHECK(hits == 0);
    arm.setPosition({});
    engine.step();
    CHECK(hits == 1);
}

TEST_CASE_METHOD(Game, "The game's own angle survives a sweep that turns the short way round") {
    const Object wheel = add("wheel", {}, box({10, 10})).object();
    engine.step();
    wheel.setAngle(degrees(350));
    engine.step(2);
    CHECK(wheel.angle() == degrees(350));
}

TEST_CASE_METHOD(Game, "A body with a velocity moves its object, and its parent does not") {
    const BodyType type = GENERATE(BodyType::Dynamic, BodyType::Kinematic);
    const Object parent = engine.scene().spawn("parent", {100, 0}, degrees(90)).setScale({2, 2});
    Collider& collider = add("ball", {}, circle(5), type);
    const Object ball = collider.object().setParent(parent);
    engine.step();
    ball.setPosition({10, 0});
    collider.setVelocity({60, 0}).setSpin(degrees(60));
    engine.step(30);
    parent.move({500, 500});
    engine.step(30);
    CHECK(ball.worldPosition() == Near{{160, 20}, 0.01F});
    CHECK_THAT(ball.angle().asDegrees(), WithinAbs(60, 0.01));
    ball.setWorldPose({});
    engine.step();
    CHECK(ball.worldPosition() == Near{{1, 0}, 0.01F});
}

TEST_CASE_METHOD(Game, "An object follows a body that is moved through the world, as far as the limit") {
    const Collider& collider = add("ball", {}, circle(5));
    world.setVelocity(collider.body(), {limits::speed, 0});
    engine.step(30);
    CHECK(collider.object().position() == Near{{5e6F, 0}, 10});
    engine.step(60);
    CHECK(collider.object().position().x == limits::coordinate);
}

TEST_CASE_METHOD(Game, "Each side hears of a touch in its own terms, and of its end when the other is destroyed") {
    std::vector<std::string> log;
    const auto note = [&](const std::string& what) {
        return [&log, what](const CollisionEvent& event) {
            log.push_back(what + " " + std::string{event.part.path()} + (event.normal.x > 0 ? " right" : " left"));
        };
    };
    Collider& door = add("door", {50, 0}, group({box({10, 40}).named("leaf"), box({0, 90}, {10, 10}).named("bell")}));
    Collider& ball = add("ball", {}, circle(5).named("skin"), BodyType::Dynamic).setVelocity({300, 0});
    const Object ballObject = ball.object();
    door.onBegin("leaf", note("leaf")).onBegin("bell", note("bell")).onEnd([&](const CollisionEvent& event) {
        log.emplace_back(event.other == ballObject ? "ball gone" : "a stranger");
    });
    ball.onBegin(note("ball")).onEnd(note("too late")).onBegin([](const CollisionEvent& event) {
        event.self.destroy();
    });
    engine.step(30);
    CHECK(log == std::vector<std::string>{"leaf leaf left", "ball skin right", "ball gone"});
    CHECK_THROWS_WITH(door.onBegin("knob", note("")), mentions("bell"));
}

TEST_CASE_METHOD(Game, "Handlers may destroy and create; a destroyed bullet strikes no second target") {
    std::vector<std::string> log;
    const auto hurt = [&](const HitEvent& hit) {
        log.push_back(hit.target.name());
        hit.target.destroy();
        for (int i = 0; i < 100; ++i)
            add("shard", {0, 500}, circle(1));
    };
    add("far", {80, 0}, circle(5).as(Role::Hurt)).onHurt(hurt);
    add("near", {40, 0}, circle(5).as(Role::Hurt)).onHurt(hurt);
    Collider& shot = bullet({});
    shot.onHit([&](const HitEvent& hit) {
        log.emplace_back("strike");
        hit.attacker.destroy();
        CHECK(shot.setVelocity({1, 1}).velocity() == Vec2{});
    });
    engine.step(2);
    CHECK(log == std::vector<std::string>{"strike", "near"});
    CHECK(world.bodyCount() == 101);
}

TEST_CASE_METHOD(Game, "A handler that throws costs the others nothing") {
    int hits = 0;
    add("near", {40, 0}, circle(5).as(Role::Hurt)).onHurt([](const HitEvent&) { throw std::logic_error("oops"); });
    add("far", {80, 0}, circle(5).as(Role::Hurt)).onHurt([&](const HitEvent&) { ++hits; });
    bullet({});
    CHECK_THROWS_WITH(engine.step(), "oops");
    engine.step();
    CHECK(hits == 1);
}

TEST_CASE_METHOD(Game, "A hitbox shows its sprite's frame, and each clip is a new swing") {
    const Hitbox blade = circle(10).as(Role::Hit);
    int hits = 0;
    add("dummy", {}, circle(5).as(Role::Hurt)).onHurt([&](const HitEvent&) { ++hits; });
    const Collider& sword = add("sword", {}, animated({{Hitbox{}, 9}, {blade, 9}, {blade, 9}}));
    CHECK_THROWS_WITH(sword.object().add<Sprite>(strip(2)), mentions("3 frames") && mentions("has 2"));
    auto& sprite = sword.object().add<Sprite>(strip(3, {{"cut", {1, 2}, false}}));
    engine.step(5);
    CHECK(hits == 0);
    engine.step(8);
    CHECK(world.frame(sword.body()) == 2);
    CHECK(hits == 1);
    sprite.restart("cut");
    engine.step(30);
    CHECK(hits == 2);
}

TEST_CASE_METHOD(Game, "A character slides along the floor, and its object with it") {
    add("floor", {0, 60}, box({1000, 20}), BodyType::Static);
    Collider& hero = add("hero", {0, 30}, box({20, 40}));
    hero.object().onUpdate([&](Object, float) { hero.moveAndSlide({120, 100}); });
    engine.step(60);
    CHECK(hero.mover().onFloor());
    CHECK(hero.object().position() == Near{{120, 30}, 0.2F});
}

TEST_CASE_METHOD(Game, "A restored game repeats itself, across creation and destruction") {
    std::vector<ObjectId> victims;
    for (const float x : {150.0F, 350.0F, 550.0F})
        add("target", {x, 0}, circle(5).as(Role::Hurt)).onHurt([&](const HitEvent& hit) {
            victims.push_back(hit.target.id());
            hit.target.destroy();
            victims.push_back(
                add("debris", hit.point, box({8, 8}), BodyType::Dynamic).setVelocity({9, 50}).object().id());
        });
    bullet({});
    engine.step(2);
    GameSnapshot snapshot;
    CHECK_THROWS_AS(collision.restore(snapshot), Error);
    collision.save(snapshot);
    const auto play = [&] {
        victims.clear();
        engine.step(20);
        return std::pair{world.hash(), victims};
    };
    const auto first = play();
    CHECK(victims.size() == 4);
    collision.restore(snapshot);
    CHECK(play() == first);
}

TEST_CASE_METHOD(Game, "A handler may restore the game") {
    GameSnapshot snapshot;
    int hits = 0;
    for (const float x : {40.0F, 80.0F})
        add("target", {x, 0}, circle(5).as(Role::Hurt)).onHurt([&](const HitEvent&) {
            ++hits;
            collision.restore(snapshot);
        });
    collision.save(snapshot);
    const Object shot = bullet({}).object();
    engine.step(3);
    CHECK(hits == 1);
    CHECK_FALSE(shot.alive());
    CHECK(world.bodyCount() == 2);
}

TEST_CASE("A snapshot may outlive its engine") {
    GameSnapshot snapshot;
    {
        Game game;
        game.bullet({});
        game.collision.save(snapshot);
    }
    CHECK_THROWS_AS(Game{}.collision.restore(snapshot), Error);
}
