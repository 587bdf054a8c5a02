// Joints, impacts, fields, explosions and filters between objects. It has samples of docs/joints.md and surfaces.md.
#include "engine/near.hpp"
#include "formats/scratch.hpp"
#include "support/catch.hpp"

#include <carom/collision_plugin/level.hpp>

using namespace carom;

namespace {

struct Yard {
    test::Scratch folder;
    Engine engine{{.assets = {(folder / "").string()}}};
    CollisionModule& collision = engine.add<CollisionModule>({.gravity = {0, 1000}});
    World& world = collision.world();

    /// Of radius 5 and mass 1, so it weighs 1000.
    Object addBall(Vec2 position) {
        return collision.spawn({.name = "ball", .hitbox = circle(5), .position = position, .mass = 1.0F});
    }

    /// Its top is at y = 0.
    Object addFloor() {
        const Hitbox halves = group({box({-100, 10}, {200, 20}).named("wood").materialId(1),
                                     box({100, 10}, {200, 20}).named("stone").materialId(2)});
        return collision.spawn({.name = "floor", .type = BodyType::Static, .hitbox = halves});
    }
};

} // namespace

TEST_CASE_METHOD(Yard, "Two objects are joined in one line, and a handler hears of the break") {
    const Object post = collision.spawn({.type = BodyType::Static, .hitbox = circle(2), .position = {100, 0}});
    const Object lamp = addBall({100, 50});
    std::vector<std::string> log;
    lamp.get<Collider>().onBreak([&](const BreakEvent& broken) { log.emplace_back(broken.name); });

    const Joint hook = collision.join(post, lamp, {.name = "hook", .anchor = {100, 0}, .breakForce = 5000.F});
    hook.onBreak([&](const BreakEvent& broken) { broken.objectB.setVisible(false); });

    engine.step(30);
    CHECK(lamp.position() == Near{{100, 50}, 0.05F});
    CHECK(hook.state().force == Near{{0, -1000}, 10});
    CHECK(post.get<Collider>().joints() == std::vector{hook});
    GameSnapshot whole;
    collision.save(whole);
    for (int round = 1; round <= 2; ++round, collision.restore(whole)) {
        REQUIRE(hook);
        lamp.setVisible(true).get<Collider>().applyImpulse({0, 200});
        engine.step(5);
        CHECK_FALSE(hook);
        CHECK_FALSE(lamp.isVisible());
        CHECK(log == std::vector<std::string>(static_cast<std::size_t>(round), "hook"));
    }
}

TEST_CASE_METHOD(Yard, "A joint's handle changes its options, and is harmless once the joint is gone") {
    const Object ball = addBall({0, 0});
    const auto defOf = [&](Joint joint) { return world.describeJoint(joint.id()); };
    const Joint hinge = collision.join({}, ball, {});
    hinge.setAngleLimits({{radians(-1), radians(2)}}).setAngularMotor({{radians(3), 4}}).setSpring({{5, 6}});
    hinge.setBreakForce(7.0F).setBreakTorque(8.0F);
    CHECK(defOf(hinge).angleLimits == AngleLimits{radians(-1), radians(2)});
    CHECK((defOf(hinge).angularMotor == AngularMotor{radians(3), 4} && defOf(hinge).spring == JointSpring{5, 6}));
    CHECK((defOf(hinge).breakForce == 7.0F && defOf(hinge).breakTorque == 8.0F));
    const Joint rod = collision.join({}, ball, {.type = JointType::Distance, .name = "rod"});
    rod.setLength(9).setLengthLimits({{1, 20}}).setLinearMotor({{2, 3}});
    CHECK((defOf(rod).length == 9.0F && defOf(rod).lengthLimits == LengthLimits{1, 20}));
    CHECK(defOf(rod).linearMotor == LinearMotor{2, 3});
    const Joint grip = collision.join({}, ball, {.type = JointType::Drag}).setTarget({4, 5}).setMaxForce(6.0F);
    CHECK((defOf(grip).target == Vec2{4, 5} && defOf(grip).maxForce == 6.0F));

    CHECK_THROWS_WITH(rod.setLengthLimits({{5, 1}}), mentions("rod"));
    CHECK_THROWS_WITH(collision.join(engine.scene().spawn("bare"), ball, {.name = "pin"}),
                      mentions("pin") && mentions("bare"));
    grip.destroy();
    grip.destroy();
    CHECK(world.jointCount() == 2);
    ball.destroy();
    CHECK(world.jointCount() == 0);
    CHECK(rod.setLength(3).name().empty());
}

TEST_CASE_METHOD(Yard, "A break handler may destroy both objects") {
    const Object upper = addBall({0, 0});
    const Object lower = addBall({0, 20});
    collision.join({}, upper, {});
    int calls = 0;
    lower.get<Collider>().onBreak([&](const BreakEvent&) { ++calls; });
    collision.join(upper, lower, {.breakForce = 10.0F}).onBreak([](const BreakEvent& broken) {
        broken.objectA.destroy();
        broken.objectB.destroy();
    });
    engine.step(2);
    CHECK(world.bodyCount() == 0);
    CHECK(calls == 0);
}

TEST_CASE_METHOD(Yard, "A level brings its joints and ignored pairs") {
    folder.write("swing.json", R"({"format": "carom-scene", "version": 1, "gravity": [0, 900], "bodies": [
        {"name": "seat", "position": [60, 0], "hitbox": {"shape": "circle", "radius": 9}},
        {"name": "bush", "type": "static", "position": [0, 60], "hitbox": {"shape": "circle", "radius": 30}}],
        "joints": [{"type": "hinge", "name": "chain", "b": "seat", "anchor": [0, 0]}],
        "ignored_pairs": [["seat", "bush"]]})");
    const Level level = spawnLevel(engine, "swing.json");
    engine.step(55);
    CHECK(level.object("seat").position().x < -40);
    CHECK_THAT(length(level.object("seat").position()), WithinAbs(60, 0.1));
    CHECK(level.joints() == std::vector{level.joint("chain")});
    CHECK_THROWS_WITH(level.joint("rope"), mentions("rope") && mentions("\"chain\""));
    level.root.destroy();
    CHECK(world.jointCount() == 0);
}

// A fall of 45 px ends at 300 px/s.
TEST_CASE_METHOD(Yard, "Each impact handler hears the blows above its own speed, from its own side") {
    std::vector<std::pair<MaterialId, float>> sounds;
    const auto playSound = [&](MaterialId material, float speed) { sounds.emplace_back(material, speed); };
    Collider& floor = addFloor().get<Collider>();
    const Object ball = addBall({50, -50});

    ball.get<Collider>().onImpact(40, [&](const CollisionEvent& blow) { playSound(blow.otherMaterial, blow.speed); });

    std::vector<std::string> log;
    ball.get<Collider>().onImpact(400, [&](const CollisionEvent&) { log.emplace_back("hard"); });
    floor.onImpact("wood", 0, [&](const CollisionEvent&) { log.emplace_back("wood"); });
    floor.onImpact([&](const CollisionEvent& blow) {
        log.emplace_back(blow.part.name());
        CHECK((blow.other == ball && blow.material == 2));
        CHECK(blow.normal == Near{{0, -1}});
        CHECK_THAT(blow.impulse, WithinRel(300.0F, 0.06F));
    });
    engine.step(120);
    REQUIRE(sounds.size() == 1);
    CHECK(sounds.front().first == 2);
    CHECK_THAT(sounds.front().second, WithinRel(300.0F, 0.03F));
    CHECK(log == std::vector<std::string>{"stone"});
    CHECK_THROWS_WITH(floor.onImpact(-1, [](const CollisionEvent&) {}), mentions("floor"));
}

TEST_CASE_METHOD(Yard, "An object passes through what it ignores or its filter refuses") {
    constexpr MaterialId wood = 1;
    const Object floor = addFloor();
    const Object ghost = addBall({-50, -10});
    const Object shy = addBall({100, -10});
    const Object overStone = addBall({50, -10});
    const Object plain = addBall({-100, -10});

    ghost.get<Collider>().filterContacts([&](const CollisionEvent& touch) { return touch.otherMaterial != wood; });

    overStone.get<Collider>().filterContacts([&](const CollisionEvent& touch) { return touch.otherMaterial != wood; });
    shy.get<Collider>().ignore(floor);
    engine.step(30);
    CHECK((ghost.position().y > 50 && shy.position().y > 50));
    CHECK((overStone.position().y < 0 && plain.position().y < 0));
}

TEST_CASE_METHOD(Yard, "An explosion names the objects that it reaches") {
    const Object crate = addBall({30, 0});
    const Object far = addBall({300, 0});

    for (const ObjectExplosionHit& hit : collision.explode({.center = {0, 0}, .radius = 60, .impulsePerWidth = 40}))
        hit.object.setVisible(false);

    CHECK((!crate.isVisible() && far.isVisible()));
    CHECK(crate.get<Collider>().velocity() == Near{{400, 0}, 10});
}

TEST_CASE_METHOD(Yard, "A collider changes its materials, fields, layers and options") {
    Collider& floor = addFloor().get<Collider>();
    floor.setMaterial({.friction = 1.0F}).setMaterial("stone", {.surfaceSpeed = 50.0F});
    floor.setLayers({1}).setLayers("wood", {2}).setMask({0, 3}).setMask("wood", {4});
    CHECK((floor.layers() == Layers{1, 2} && floor.mask() == Layers{0, 3, 4} && floor.mask("wood") == Layers{4}));
    const Object crate = collision.spawn({.hitbox = box({10, 10}), .position = {50, -5}});
    Collider& pond = engine.scene().spawn("pond", {1000, 100}).add<Collider>(box({200, 200}).as(Role::Sensor));
    pond.setField({.density = 2, .drag = 5});
    const Object raft = collision.spawn({.hitbox = box({60, 10}), .position = {1000, 3}});
    engine.step(120);
    CHECK(crate.get<Collider>().velocity() == Near{{50, 0}, 0.5F});
    engine.step(240);
    CHECK(raft.position() == Near{{1000, 0}, 0.2F});

    Collider& ball = addBall({-900, 0}).get<Collider>();
    ball.setAngularDamping(2.0F).setLockedAxes(Axes::X).setTopSpeed(30.0F).setCollisionGroup(CollisionGroup{5});
    ball.applyTorque(100).applyImpulse({50, 0});
    engine.step(10);
    CHECK(ball.velocity() == Near{{0, 30}});
    CHECK(ball.spin() > Angle{});
    CHECK((ball.angularDamping() == 2 && ball.collisionGroup() == CollisionGroup{5}));
    ball.setEnabled(false);
    CHECK_FALSE(collision.overlap(ball.object().position()));
}

TEST_CASE_METHOD(Yard, "A collider gives back what was set, and zero once its object is destroyed") {
    const Hitbox hitbox = group({circle(5).named("hull"), circle(9).named("aura").field({.drag = 2})});
    Collider& ship = engine.scene().spawn().add<Collider>(hitbox).setType(BodyType::Dynamic).setMass(3);
    ship.setFriction(0.5F).setRestitution(0.25F).setDamping(4).setGravityScale(-2).setFixedRotation(true);
    ship.setLockedAxes(Axes::Y).setTopSpeed(70.0F).setPierce(false).setMaterial("hull", {.id = 8});
    CHECK((ship.type() == BodyType::Dynamic && ship.mass() == 3 && ship.hitbox() == hitbox && ship.isEnabled()));
    CHECK((ship.friction() == 0.5F && ship.restitution() == 0.25F && ship.damping() == 4));
    CHECK((ship.gravityScale() == -2 && ship.hasFixedRotation() && ship.lockedAxes() == Axes::Y));
    CHECK((ship.topSpeed() == 70.0F && !ship.hitRules().pierce));
    CHECK((ship.material("hull").id == 8U && ship.field("aura") == ForceField{.drag = 2}));
    ship.setPartPose("hull", {{1, 2}}).setPartEnabled("aura", false);
    CHECK((ship.partPose("hull") == Pose{{1, 2}} && ship.isPartEnabled("hull") && !ship.isPartEnabled("aura")));
    ship.object().destroy();
    CHECK((ship.mass() == 0 && ship.friction() == 0 && !ship.isEnabled()));
}

TEST_CASE_METHOD(Yard, "A snapshot takes back fields, filters and switches, so the same steps follow") {
    const Object floor = addFloor();
    Collider& wind = engine.scene().spawn().add<Collider>(box({900, 900}).field({.drag = 1, .flow = {30, 0}}));
    const std::array balls{addBall({-50, -9}), addBall({0, -9}), addBall({50, -9}), addBall({100, -9})};
    const auto hashAfterSteps = [&] {
        engine.step(20);
        return world.hash();
    };
    GameSnapshot before;
    collision.save(before);
    const std::uint64_t expected = hashAfterSteps();
    const std::vector<std::function<void()>> changes{
        [&] {
            wind.setField({.push = {-900, 0}});
        },
        [&] { balls[0].get<Collider>().ignore(floor); },
        [&] { balls[1].get<Collider>().filterContacts([](const CollisionEvent&) { return false; }); },
        [&] { balls[2].get<Collider>().setEnabled(false); }, [&] { balls[3].get<Collider>().setMask(Layers{7}); }};
    for (const std::function<void()>& change : changes) {
        collision.restore(before);
        change();
        CHECK(hashAfterSteps() != expected);
        collision.restore(before);
        CHECK(hashAfterSteps() == expected);
    }
}
