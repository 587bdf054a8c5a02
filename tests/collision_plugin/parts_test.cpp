// Posing, clashes, fast clips and parts that come off, through colliders.
#include "support/catch.hpp"

#include <carom/collision_plugin/collision_module.hpp>

using namespace carom;

namespace {

struct Workshop {
    Engine engine;
    CollisionModule& collision = engine.add<CollisionModule>();
    World& world = collision.world();

    Collider& add(const std::string& name, Vec2 position, const Hitbox& hitbox) {
        return engine.scene().spawn(name, position).add<Collider>(hitbox);
    }
};

Hitbox crane() {
    return group(
        {box({20, 20}).named("cab"),
         group({box({20, 0}, {40, 4}), box({5, 0}, {10, 4}).named("hook").at({40, 0})}).named("jib").at({10, 0})});
}

} // namespace

TEST_CASE_METHOD(Workshop, "A sprite's clip strikes with each of its frames, in order, at any speed") {
    const float speed = GENERATE(1.F, 6.F, 25.F, 1000.F);
    const Texture texture{{6, 1, std::vector<std::uint8_t>(24)}};
    const auto weapon = [](const char* name) { return HitboxFrame{circle(5).named(name).as(Role::Hit)}; };
    const Object fighter = engine.scene().spawn();
    auto& sprite =
        fighter.add<Sprite>(SpriteSheet::grid(texture, {1, 1}, 0.05F, {{"combo", {0, 1, 2, 3, 4, 5}, false}}));
    std::string struck;
    fighter.add<Collider>(animated({{}, weapon("c"), weapon("a"), {}, weapon("c"), {}}))
        .onHit([&](const HitEvent& hit) { struck += hit.weapon.name(); });
    add("dummy", {}, circle(5).as(Role::Hurt));
    sprite.setSpeed(speed).play("combo");
    engine.step(30);
    CHECK(struck == "cac");
}

TEST_CASE_METHOD(Workshop, "Both sides hear of a clash, even if the first destroys the other") {
    const Hitbox shot = circle(2).named("tip").as(Role::Hit).clash();
    std::vector<std::string> heard;
    const auto cancel = [&](const ClashEvent& clash) {
        heard.push_back(clash.self.name() + (clash.normal.x > 0 ? " > " : " < ") + clash.other.name());
        CHECK((clash.stopped && clash.part.is("tip") && clash.otherPart.is("tip")));
        clash.other.destroy();
    };
    add("left", {}, shot).setVelocity({6000, 0}).onClash(cancel);
    add("right", {50, 0}, shot).onClash("tip", cancel);
    engine.step(2);
    CHECK(heard == std::vector<std::string>{"left > right", "right < left"});
}

TEST_CASE_METHOD(Workshop, "A part comes off as an object at its pivot, and a rollback takes that away") {
    Collider& collider = add("crane", {100, 100}, crane());
    collider.object().setScale({-2, 2});
    collider.teleportPart("jib", {.angle = degrees(84)});
    engine.step();
    collider.poseParts(std::array{collider.part("jib")}, std::array{Pose{{}, degrees(90)}});
    GameSnapshot snapshot;
    collision.save(snapshot);

    const Object hook = collider.detach("hook");
    CHECK(hook.name() == "crane/jib/hook");
    CHECK(length(hook.transform().apply(Vec2{10, 0}) - Vec2{80, 200}) < 0.01F);
    CHECK(collision.overlap(Vec2{80, 198}).value().object == hook);
    engine.step();
    CHECK(hook.position().x > 87);

    collision.restore(snapshot);
    CHECK_FALSE(hook.alive());
    const std::vector<LimbObject> limbs = collider.makeRagdoll();
    REQUIRE(limbs.size() == 3);
    CHECK((limbs[0].object == collider.object() && limbs[2].part.is("hook")));
    CHECK(limbs[2].hinge.state().a == limbs[1].object.get<Collider>().body());
    engine.step(10);
    CHECK(collider.object().position() != Vec2{100, 100});
    limbs[1].object.destroy();
    engine.step();
    CHECK(world.jointCount() == 0);
}

TEST_CASE_METHOD(Workshop, "A door swings about its object's origin") {
    Collider& door = add("door", {}, box({50, 0}, {100, 4})).setPivot(Vec2{}).setSpin(degrees(90));
    engine.step(60);
    CHECK(length(door.object().position()) < 0.01F);
}
