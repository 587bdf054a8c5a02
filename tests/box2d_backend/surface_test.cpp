// Materials, fields and filters, whichever backend is in use.
#include "each_backend.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

using namespace carom;
using namespace carom::test;

TEST_CASE("each part of a floor has its own friction, and its number comes back") {
    World world = worldOnEachBackend({.gravity = down});
    addFloor(world, group({box({-500, 10}, {1000, 20}).friction(0).materialId(1),
                           box({500, 10}, {1000, 20}).friction(0.125F).materialId(2)}));
    const auto slide = [&](float x) {
        return world.create({.hitbox = box({60, 10}).materialId(7),
                             .position = {x, -5},
                             .velocity = {300, 0},
                             .friction = 0.5F,
                             .report = Report::Contacts});
    };
    const BodyId onIce = slide(-900);
    const BodyId onSand = slide(100);
    world.step();
    REQUIRE(world.touches(onSand).size() == 1);
    CHECK(world.touches(onSand)[0].materialA == 7);
    CHECK(world.touches(onSand)[0].materialB == 2);
    const Contact contact = world.contacts().at(0);
    CHECK(std::max(contact.materialA, contact.materialB) == 7);
    run(world, 100);
    CHECK_THAT(world.velocity(onIce).x, WithinRel(300, 0.001F));
    CHECK_THAT(world.position(onSand).x - 100, WithinRel(300 * 300 / (2 * 0.25F * 980), 0.02F));
}

TEST_CASE("a belt brings a box up to its speed, mirrored or changed while running") {
    World world = worldOnEachBackend({.gravity = down});
    const float side = GENERATE(1.0F, -1.0F);
    const BodyId belt = addFloor(world, box({0, 10}, {4000, 20}).surfaceSpeed(200));
    world.setScale(belt, {side, 1});
    const BodyId crate = world.create({.hitbox = box({60, 10}), .position = {0, -5}, .friction = 0.125F});
    run(world, 30);
    CHECK_THAT(world.velocity(crate).x, WithinRel(side * 0.25F * 980 / 2, 0.02F));
    run(world, 60);
    CHECK_THAT(world.velocity(crate).x, WithinRel(side * 200, 0.001F));
    world.setMaterial(belt, "", {.surfaceSpeed = 50});
    run(world, 60);
    CHECK_THAT(std::abs(world.velocity(crate).x), WithinRel(50, 0.001F));
}

TEST_CASE("rolling resistance slows a ball by two thirds of its value times gravity") {
    World world = worldOnEachBackend({.gravity = down});
    addFloor(world);
    const BodyId ball = world.create({.hitbox = circle(20).rollingResistance(0.1F),
                                      .position = {-900, -20},
                                      .velocity = {200, 0},
                                      .spin = radians(10)});
    run(world, 60);
    CHECK_THAT(200 - world.velocity(ball).x, WithinRel(0.1F * 980 * 2 / 3, 0.03F));
    run(world, 180);
    CHECK_THAT(world.velocity(ball).x, WithinAbs(0, 0.5));
}

TEST_CASE("a bumper kicks, and the blow is reported with its closing speed and impulse") {
    World world = worldOnEachBackend();
    addFloor(world, box({0, 10}, {400, 20}).restitution(1.5F));
    const BodyId ball =
        world.create({.hitbox = circle(10), .position = {0, -52}, .velocity = {0, 300}, .mass = 2, .impactSpeed = 100});
    std::vector<ImpactEvent> blows;
    for (int step = 0; step < 20; ++step) {
        world.step();
        std::ranges::copy(world.impacts(), std::back_inserter(blows));
    }
    CHECK_THAT(world.velocity(ball).y, WithinRel(-450, 0.001F));
    REQUIRE(blows.size() == 1);
    CHECK(blows[0].a == ball);
    CHECK_THAT(blows[0].speed, WithinRel(300, 0.001F));
    CHECK_THAT(blows[0].impulse, WithinRel(2 * 750, 0.1F));
}

TEST_CASE("a ball between two bumpers stays between them, at a finite speed") {
    World world = worldOnEachBackend();
    addFloor(world, group({box({0, 60}, {400, 20}), box({0, -60}, {400, 20})}).restitution(2));
    const BodyId ball = world.create({.hitbox = circle(10), .velocity = {0, 300}});
    run(world, 120);
    CHECK(std::abs(world.position(ball).y) < 50);
    CHECK(std::isfinite(world.velocity(ball).y));
}

TEST_CASE("a resting body gives no blow until it is struck") {
    World world = worldOnEachBackend({.gravity = down});
    addFloor(world);
    const BodyId crate = world.create({.hitbox = box({20, 20}), .position = {0, -10}, .impactSpeed = 30});
    std::size_t blows = 0;
    for (int step = 0; step < 30; ++step) {
        world.step();
        blows += world.impacts().size();
    }
    CHECK(blows == 0);
    world.setVelocity(crate, {0, 200});
    world.step();
    REQUIRE(world.impacts().size() == 1);
    CHECK_THAT(world.impacts()[0].speed, WithinAbs(200, 980 / 60.0));
}

TEST_CASE("a rounded box meets a ball with its round corner") {
    World world = worldOnEachBackend();
    world.create({.type = BodyType::Static, .hitbox = roundedBox({200, 200}, 80)});
    // The corner's centre is at (20, -20), so the ball touches where the normal is 30 degrees from upright.
    const BodyId ball = world.create(
        {.hitbox = circle(20), .position = {70, -120}, .velocity = {0, 100}, .friction = 0, .restitution = 1});
    run(world, 30);
    CHECK_THAT(angleOf(world.velocity(ball)).asDegrees(), WithinAbs(-30, 2));
}

TEST_CASE("spin has its own damping, and speed its top") {
    World world = worldOnEachBackend({.gravity = down});
    const BodyId body = world.create(
        {.hitbox = circle(10), .velocity = {100, 0}, .spin = radians(10), .gravityScale = 0, .angularDamping = 2});
    const BodyId falling = world.create({.hitbox = circle(10), .position = {0, 100}, .topSpeed = 200});
    run(world, 60);
    CHECK_THAT(world.velocity(body).x, WithinRel(100, 0.0001F));
    CHECK_THAT(world.spin(body).asRadians(), WithinRel(10 * std::exp(-2.0F), 0.001F));
    CHECK_THAT(world.velocity(falling).y, WithinRel(200, 0.0001F));
}

TEST_CASE("a locked axis takes a blow as a wall does, also after a teleport") {
    World world = worldOnEachBackend();
    const Axes axes = GENERATE(Axes::X, Axes::Both);
    const BodyId post = world.create({.hitbox = circle(10), .position = {500, 7}, .lockedAxes = axes});
    world.step();
    world.teleport(post, Vec2{100, 0});
    const BodyId ball = world.create({.hitbox = circle(10), .velocity = {200, 0}});
    run(world, 90);
    CHECK(length(world.position(post) - Vec2{100, 0}) < 0.001F);
    const auto admits = [](const std::string& note) { return note.find("rebounds a little") != std::string::npos; };
    const float rebound = std::ranges::any_of(world.backendLimits().notes, admits) ? 0.15F * 200 : 0;
    CHECK_THAT(world.velocity(ball).x, WithinAbs(-rebound / 2, rebound / 2 + 3));
    CHECK_THAT(world.position(ball).x - world.velocity(ball).x * 1.1F, WithinAbs(80, 3));
    world.setVelocity(post, {0, 60});
    run(world, 60);
    CHECK_THAT(world.position(post).y, WithinAbs(axes == Axes::X ? 60 : 0, 0.1));
}

TEST_CASE("every filter lets a resting body fall") {
    World world = worldOnEachBackend({.gravity = down, .sleep = false});
    const BodyId floor = addFloor(world);
    const BodyId crate = world.create({.hitbox = box({20, 20}), .position = {0, -10}});
    const BodyId other = world.create({.hitbox = box({20, 20}), .position = {100, -10}});
    bool refuses = false;
    bool onOtherThread = false;
    world.setContactPredicate([&, stepping = std::this_thread::get_id()](const Touch&) {
        onOtherThread = onOtherThread || std::this_thread::get_id() != stepping;
        return !refuses;
    });
    const int filter = GENERATE(range(0, 5));
    CAPTURE(filter);
    world.setFiltersContacts(crate, filter == 0);
    run(world, 30);
    REQUIRE_THAT(world.position(crate).y, WithinAbs(-10, skin));
    refuses = true;
    if (filter == 1)
        world.setPairIgnored(crate, floor);
    if (filter == 2)
        for (const BodyId body : {crate, floor})
            world.setCollisionGroup(body, CollisionGroup{3});
    if (filter == 3)
        world.setMask(crate, "", {5});
    if (filter == 4)
        world.setHitRules(crate, {.owner = floor});
    run(world, 30);
    CHECK(world.position(crate).y > 50);
    CHECK_THAT(world.position(other).y, WithinAbs(-10, skin));
    CHECK_FALSE(onOtherThread);
}

TEST_CASE("a body that is switched off neither moves nor holds, and then goes on") {
    World world = worldOnEachBackend();
    const BodyId shield = world.create({.hitbox = circle(10), .position = {50, 0}, .velocity = {0, 60}});
    const BodyId ball = world.create({.hitbox = circle(10), .velocity = {120, 0}});
    world.step();
    world.setEnabled(shield, false);
    run(world, 59);
    CHECK(length(world.position(ball) - Vec2{120, 0}) < 0.01F);
    world.setEnabled(shield, true);
    run(world, 59);
    CHECK(length(world.position(shield) - Vec2{50, 60}) < 0.01F);
}

TEST_CASE("a plank floats, a wind carries and a blast throws") {
    World world = worldOnEachBackend({.gravity = down});
    world.create({.type = BodyType::Static, .hitbox = box({0, 200}, {600, 400}).field({.density = 1, .drag = 4})});
    world.create(
        {.type = BodyType::Static, .hitbox = box({0, -900}, {4000, 100}).field({.drag = 2, .flow = {100, 0}})});
    const BodyId plank =
        world.create({.hitbox = box({100, 20}).density(0.25F), .position = {0, -20}, .angle = degrees(15)});
    const BodyId leaf = world.create({.hitbox = circle(5), .position = {0, -900}, .gravityScale = 0});
    const BodyId debris = world.create({.hitbox = box({10, 10}), .position = {50, -400}, .gravityScale = 0});
    world.step();
    const std::vector<ExplosionHit> hits = world.explode({.center = {0, -400}, .radius = 80, .impulsePerWidth = 600});
    REQUIRE(hits.size() == 1);
    run(world, 59);
    CHECK_THAT(world.velocity(leaf).x, WithinRel(100 * (1 - std::exp(-2.0F)), 0.02F));
    CHECK_THAT(world.position(debris).x, WithinRel(50 + hits[0].impulse.x / 100 * 59 / 60, 0.001F));
    run(world, 600);
    CHECK_THAT(world.position(plank).y, WithinAbs(-5, 0.5));
    CHECK_THAT(world.angle(plank).asDegrees(), WithinAbs(0, 0.5));
}
