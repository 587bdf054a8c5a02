// What a game may rely on, whichever backend is in use.
#include "each_backend.hpp"

#include <algorithm>
#include <cmath>
#include <map>

using namespace carom;
using namespace carom::test;

namespace {

/// A backend of a user's own, which uses only what release 1.0 had: bodies fall, and each rests its origin on y = 0.
class Flatland final : public Backend {
public:
    [[nodiscard]] std::string name() const override { return "flatland"; }
    [[nodiscard]] BackendLimits limits() const override { return {.notes = {"Only the ground is solid."}}; }
    void clear() override { m_bodies.clear(); }

    void remove(std::span<const BodyId> bodies) override {
        for (const BodyId body : bodies)
            m_bodies.erase(body);
    }

    void define(std::span<const BackendBody> bodies) override {
        for (const BackendBody& body : bodies)
            m_bodies[body.motion.body] = body;
    }

    void place(std::span<const BodyMotion> motions) override {
        for (const BodyMotion& motion : motions)
            m_bodies.at(motion.body).motion = motion;
    }

    void step(const BackendInput& input, BackendOutput& output) override {
        for (auto& [id, body] : m_bodies) {
            if (body.type != BodyType::Dynamic)
                continue;
            BodyMotion& motion = body.motion;
            motion.velocity += input.gravity * input.seconds;
            motion.pose.position += motion.velocity * input.seconds;
            if (motion.pose.position.y > 0)
                motion.pose.position.y = motion.velocity.y = 0;
            output.motions.push_back(motion);
        }
    }

private:
    std::map<BodyId, BackendBody> m_bodies;
};

} // namespace

TEST_CASE("a user's own backend moves the bodies while the world keeps sensors and queries") {
    World world{WorldSettings{.gravity = down}};
    world.addBackend(std::make_unique<Flatland>());
    world.useBackend("flatland");
    const BodyId ball = world.create({.hitbox = circle(5), .position = {0, -200}, .velocity = {60, 0}});
    world.create({.type = BodyType::Static, .hitbox = box({0, -100}, {400, 2}).as(Role::Sensor)});
    std::size_t events = 0;
    for (int step = 0; step < 60; ++step) {
        world.step();
        events += world.bodyEvents().size();
    }
    CHECK(events == 2);
    CHECK(length(world.position(ball) - Vec2{60, 0}) < 0.01F);
    CHECK(world.overlap(Vec2{60, 0})->body == ball);
    CHECK_THROWS_WITH(world.useBackend("other"), mentions("carom") && mentions("flatland"));
}

TEST_CASE("a backend of release 1.0 refuses joints by name, and the world keeps locks and top speeds for it") {
    World world{WorldSettings{.gravity = down}};
    world.addBackend(std::make_unique<Flatland>());
    const BodyId ball = world.create(
        {.hitbox = circle(5), .position = {0, -900}, .velocity = {60, 0}, .lockedAxes = Axes::X, .topSpeed = 100});
    const JointId joint = world.join({}, ball, {.anchor = {0, -900}});
    CHECK_THROWS_WITH(world.useBackend("flatland"), mentions("flatland") && mentions("joints"));
    CHECK(world.backend() == "carom");
    world.destroyJoint(joint);
    world.useBackend("flatland");
    CHECK_THROWS_WITH(world.join({}, ball, {}), mentions("flatland") && mentions("joints"));
    run(world, 60);
    CHECK(world.position(ball).x == 0);
    CHECK(length(world.velocity(ball) - Vec2{0, 100}) < 0.001F);
}

TEST_CASE("every kind of shape comes to rest on a floor") {
    World world = worldOnEachBackend({.gravity = down});
    addFloor(world);
    std::vector<Vec2> manySided(40);
    for (std::size_t i = 0; i < manySided.size(); ++i)
        manySided[i] = direction(degrees(9.0 * static_cast<double>(i))) * 30;
    float x = -1400;
    for (const Hitbox& hitbox :
         {circle(10), circle(0.2F), box({30, 20}), box({0.1F, 0.1F}), box({80, 0.01F}), capsule({-15, 0}, {15, 0}, 6),
          capsule({}, {}, 6), segment({-20, 0}, {20, 0}), polygon(manySided), circle({-1800, -20}, 8),
          roundedBox({30, 20}, 6), roundedBox({30, 20}, 10), roundedBox({20, 20}, 0.1F),
          roundedPolygon({{0, 0}, {30, 0}, {10, 20}}, 5),
          polygon({{0, 0}, {10, 0}, {10, 20}, {40, 20}, {40, 30}, {0, 30}})})
        world.create({.hitbox = hitbox, .position = {x += 150, -60}, .damping = 0.5F});
    run(world, 180);
    for (const BodyId body : world.bodies())
        if (world.type(body) == BodyType::Dynamic)
            CHECK_THAT(world.bounds(body).max.y, WithinAbs(0, skin));
}

TEST_CASE("elastic balls part at the speeds that their masses give") {
    World world = worldOnEachBackend();
    const BodyId light = world.create({.hitbox = circle(10), .velocity = {200, 0}, .mass = 1, .restitution = 1});
    const BodyId heavy = world.create({.hitbox = circle(10), .position = {61, 0}, .mass = 3});
    run(world, 30);
    CHECK_THAT(world.velocity(light).x, WithinAbs(-100, 0.5));
    CHECK_THAT(world.velocity(heavy).x, WithinAbs(100, 0.5));
}

TEST_CASE("a box slides to rest under the geometric mean of two frictions") {
    World world = worldOnEachBackend({.gravity = down});
    addFloor(world);
    const BodyId crate =
        world.create({.hitbox = box({60, 10}), .position = {0, -5}, .velocity = {400, 0}, .friction = 0.125F});
    run(world, 150);
    CHECK_THAT(world.position(crate).x, WithinRel(400 * 400 / (2 * 0.25F * 980), 0.02F));
}

TEST_CASE("forces, torques, damping and gravity scale act on the centre of mass") {
    World world = worldOnEachBackend({.gravity = down});
    const BodyId pushed = world.create({.hitbox = circle({50, 0}, 10), .mass = 2, .gravityScale = 0});
    const BodyId damped = world.create(
        {.hitbox = circle(1), .position = {0, 500}, .velocity = {100, 0}, .damping = 2, .gravityScale = 0.5F});
    for (int step = 0; step < 60; ++step) {
        world.applyForce(pushed, {200, 0});
        world.applyTorque(pushed, 800); // The inertia is 100.
        world.step();
    }
    CHECK(length(world.velocity(pushed) - Vec2{100, 0}) < 0.01F);
    CHECK_THAT(world.spin(pushed).asRadians(), WithinAbs(8, 0.001));
    CHECK_THAT(world.angle(pushed).asRadians(), WithinAbs(4, 0.1));
    CHECK_THAT(world.mass(pushed).center.y, WithinAbs(0, 0.01));
    CHECK_THAT(world.velocity(damped).x, WithinRel(100 * std::exp(-2.0F), 0.001F));
    CHECK_THAT(world.velocity(damped).y, WithinRel(245 * (1 - std::exp(-2.0F)), 0.02F));
}

TEST_CASE("a driven platform carries its load, and stops when it is no longer driven") {
    World world = worldOnEachBackend({.gravity = down});
    const BodyId lift = world.create({.type = BodyType::Kinematic, .hitbox = box({0, 5}, {100, 10})});
    const BodyId load = world.create({.hitbox = box({20, 20}), .position = {0, -10}});
    for (int step = 1; step <= 60; ++step) {
        world.moveTo(lift, Vec2{0, -static_cast<float>(step)});
        world.step();
    }
    run(world, 60);
    CHECK(world.position(lift) == Vec2{0, -60});
    CHECK_THAT(world.position(load).y, WithinAbs(-70, skin));
}

TEST_CASE("a one-way part lets a body up, holds it, and lets it drop") {
    World world = worldOnEachBackend({.gravity = down});
    addFloor(world, box({0, 5}, {200, 10}).oneWay());
    const BodyId jumper = world.create({.hitbox = box({20, 20}), .position = {0, 40}, .velocity = {0, -450}});
    run(world, 90);
    CHECK_THAT(world.position(jumper).y, WithinAbs(-10, skin));
    world.dropThrough(jumper);
    run(world, 30);
    CHECK(world.position(jumper).y > 50);
}

TEST_CASE("layers, owners, parts switched off and destroyed bodies stop holding") {
    World world = worldOnEachBackend({.gravity = down});
    const BodyId floor = addFloor(world, group({box({-100, 10}, {100, 20}).named("trap"), box({100, 10}, {300, 20})}));
    const BodyId masked = world.create({.hitbox = circle(5).mask({1}), .position = {50, -5}});
    const BodyId owned = world.create({.hitbox = circle(5), .position = {100, -5}, .hitRules = {.owner = floor}});
    const BodyId trapped = world.create({.hitbox = circle(5), .position = {-100, -5}});
    const BodyId last = world.create({.hitbox = circle(5), .position = {200, -5}});
    const auto hasFallen = [&](BodyId body) { return world.position(body).y > 50; };
    run(world, 40);
    CHECK((hasFallen(masked) && hasFallen(owned) && !hasFallen(trapped)));
    world.setPartEnabled(floor, "trap", false);
    run(world, 40);
    CHECK((hasFallen(trapped) && !hasFallen(last)));
    world.destroy(floor);
    run(world, 40);
    CHECK(hasFallen(last));
}

TEST_CASE("a contact names its part, and begins and ends once") {
    World world = worldOnEachBackend({.gravity = down});
    addFloor(world, group({box({0, 10}, {100, 20}).named("base"), box({60, -20}, {20, 80}).named("side")}));
    const BodyId ball = world.create({.hitbox = circle(8), .position = {0, -80}, .report = Report::Contacts});
    std::vector<TouchEvent> events;
    for (int step = 0; step < 120; ++step) {
        if (step == 100)
            world.setVelocity(ball, {0, -600});
        world.step();
        std::ranges::copy(world.partEvents(), std::back_inserter(events));
    }
    REQUIRE(events.size() == 2);
    CHECK(events[0].partA.is("base"));
    CHECK(length(events[0].normal - Vec2{0, -1}) < 0.001F);
    CHECK(events[1].phase == TouchPhase::End);
}

TEST_CASE("a fast bullet strikes a thin target once") {
    World world = worldOnEachBackend();
    world.create({.type = BodyType::Static, .hitbox = box({310, 0}, {2, 100}).named("skin").as(Role::Hurt)});
    world.create({.hitbox = circle(1).as(Role::Hit), .velocity = {3000, 0}});
    std::vector<Hit> hits;
    for (int step = 0; step < 12; ++step) {
        world.step();
        std::ranges::copy(world.hits(), std::back_inserter(hits));
    }
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].part.is("skin"));
    CHECK_THAT(hits[0].point.x, WithinAbs(309, 0.1));
}

TEST_CASE("a restored snapshot puts the bodies back") {
    World world = worldOnEachBackend({.gravity = down});
    const BodyId ball = world.create({.hitbox = circle(5), .velocity = {60, 0}});
    Snapshot snapshot;
    world.save(snapshot);
    run(world, 20);
    const Vec2 first = world.position(ball);
    world.restore(snapshot);
    run(world, 20);
    CHECK(world.position(ball) == first);
}

TEST_CASE("extreme but lawful input leaves finite numbers") {
    World world = worldOnEachBackend({.gravity = down, .walls = Walls{{{-500, -500}, {500, 500}}}});
    const BodyId body = world.create({.hitbox = box({20, 10}), .mass = limits::smallestMass, .friction = 1e6F});
    world.create({.hitbox = circle(0), .position = {0, 5}, .mass = limits::largestMass, .damping = 1e6F});
    world.create({.hitbox = segment({}, {}), .velocity = {9e6F, 0}, .spin = degrees(9e5)});
    world.create({.hitbox = polygon({{0, 0}, {300, 0}, {0, 0.01F}}), .scale = {-1, 1}});
    world.create({});
    for (const float seconds : {1e-9F, 1.0F, 1e-6F, 1.0F / 60, 0.0F, 0.5F}) {
        world.applyForce(body, {limits::force, 0});
        world.step(seconds);
    }
    for (const BodyId each : world.bodies())
        CHECK(std::isfinite(length(world.position(each)) + length(world.velocity(each))));
}
