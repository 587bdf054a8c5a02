// The small calls of the library, each held to the effect that it must have.
#include "collision/checks.hpp"

#include <carom/collision/debug_lines.hpp>
#include <carom/fitting/pixel_mask.hpp>

#include <cmath>

using namespace carom;
using namespace carom::test;

TEST_CASE("overlapBatch answers each probe, in their order") {
    World world;
    const BodyId left = addStatic(world, circle(10));
    const BodyId right = addStatic(world, circle(10), {15, 0});
    const std::array<Probe, 3> probes{Vec2{9, 0}, Vec2{100, 0}, Probe{Circle{{}, 3}, {{-12, 0}}}};
    std::vector<QueryHit> found(7);
    world.overlapBatch(probes, found);
    REQUIRE(found.size() == 3);
    CHECK((found[0].query == 0 && found[0].body == right));
    CHECK((found[1].query == 0 && found[1].body == left));
    CHECK((found[2].query == 2 && found[2].body == left));
    CHECK_THAT(found[2].distance, WithinAbs(-1, 1e-4));

    world.overlapBatch(probes, found, Pick::Closest, {.ignore = left});
    REQUIRE(found.size() == 1);
    CHECK(found[0].body == right);
}

TEST_CASE("Damping, gravity scale and fixed rotation take effect when they are set on a living body") {
    World world{{.gravity = {0, 100}}};
    const BodyId body = addDynamic(world, box({10, 10}), {}, {200, 0});
    SECTION("damping") {
        world.setDamping(body, 2);
        run(world, 30);
        CHECK_THAT(world.velocity(body).x, WithinRel(200 * std::exp(-1.F), 1e-3F));
    }
    SECTION("gravity scale") {
        world.setGravityScale(body, -3);
        run(world, 30);
        CHECK_THAT(world.velocity(body).y, WithinRel(-150.F, 1e-4F));
    }
    SECTION("fixed rotation") {
        world.setFixedRotation(body, true);
        world.applyImpulse(body, {0, 1000}, Vec2{5, 0});
        CHECK(world.spin(body) == Angle{});
        world.setFixedRotation(body, false);
        world.applyImpulse(body, {0, 1000}, Vec2{5, 0});
        // A square of side 10 and mass 100 has an inertia of 10,000 / 6.
        CHECK_THAT(world.spin(body).asRadians(), WithinRel(3.F, 1e-4F));
        CHECK(world.velocityAt(body, {0, 2}) == Near{{200 - 6, 20}});
    }
}

TEST_CASE("wake() wakes a sleeping stack, and nothing else") {
    World world{{.gravity = {0, 980}, .walls = Rect{{0, 0}, {400, 100}}}};
    const BodyId lower = addDynamic(world, box({20, 20}), {50, 90});
    const BodyId upper = addDynamic(world, box({20, 20}), {50, 70});
    const BodyId apart = addDynamic(world, box({20, 20}), {300, 90});
    run(world, 120);
    REQUIRE(world.isAsleep(lower));
    world.wake(lower);
    CHECK_FALSE(world.isAsleep(lower));
    CHECK_FALSE(world.isAsleep(upper));
    CHECK(world.isAsleep(apart));
}

TEST_CASE("A body's settings can be read back") {
    World world;
    const Hitbox frames = animated({{circle(1)}, {circle(2)}}, {{.name = "grow", .last = 1}});
    const BodyId body = world.create({.hitbox = frames,
                                      .report = Report::Overlaps,
                                      .hitRules = {.interval = 2},
                                      .clip = "grow",
                                      .impactSpeed = 30.F,
                                      .filtersContacts = true});
    world.setUserData(body, 1ULL << 40U);
    CHECK(world.userData(body) == 1ULL << 40U);
    CHECK(world.report(body) == Report::Overlaps);
    CHECK(world.hitRules(body).interval == 2);
    CHECK(world.clip(body) == "grow");
    CHECK(world.impactSpeed(body).value_or(0) == 30);
    CHECK(world.filtersContacts(body));
    CHECK_FALSE(world.isTracingGates());
    world.traceGates(true);
    CHECK(world.isTracingGates());
}

TEST_CASE("A hitbox transform shears a body") {
    World world;
    const BodyId body = addStatic(world, box({20, 20}));
    world.setHitboxTransform(body, {.yAxis = {2, 1}});
    CHECK(world.bounds(body).max == Near{{30, 10}});
    CHECK_FALSE(world.overlapAny(Vec2{0, 9}));
}

TEST_CASE("A rod takes a new length, and a new force at which it breaks") {
    World world{{.gravity = {0, 1000}}};
    const BodyId bob = world.create({.hitbox = circle(4), .position = {0, 50}, .mass = 2.F});
    const JointId rod = world.join({}, bob, {.type = JointType::Distance, .anchorB = Vec2{0, 50}});
    world.setLength(rod, 60);
    run(world, 120);
    CHECK(world.position(bob) == Near{{0, 60}, 0.1F});
    world.setBreakForce(rod, 2100.F);
    run(world, 2);
    CHECK(world.containsJoint(rod));
    world.setBreakForce(rod, 1900.F);
    run(world, 2);
    CHECK_FALSE(world.containsJoint(rod));
}

TEST_CASE("A step says where its time went") {
    World world{makeScene(Scene::Pile, 100)};
    run(world, 5);
    const StageTimes times = world.stageTimes();
    CHECK(times.sweep + times.pairs + times.contacts + times.solve + times.impacts + times.report > 0);
}

TEST_CASE("Names lead back to what they name") {
    for (const BroadPhase kind : everyBroadPhase)
        CHECK(broadPhaseNamed(nameOf(kind)) == kind);
    CHECK_THROWS_WITH(broadPhaseNamed("quadtree"), mentions("pairwise"));
    CHECK(jointTypeNamed("wheel") == JointType::Wheel);
    CHECK_THROWS_WITH(jointTypeNamed("pulley"), mentions("hinge"));
}

TEST_CASE("A filter knows which bodies it ignores") {
    const QueryFilter filter{.ignore = {1, 1}, .ignoreAlso = {{2, 1}}};
    CHECK((filter.ignores({1, 1}) && filter.ignores({2, 1})));
    CHECK_FALSE(filter.ignores({2, 2}));
}

TEST_CASE("Hit parts are drawn red, and Hurt parts green") {
    CHECK(debugColor(DebugKind::Hit).r > debugColor(DebugKind::Hit).g);
    CHECK(debugColor(DebugKind::Hurt).g > debugColor(DebugKind::Hurt).r);
}

TEST_CASE("Transforms map directions and can be undone, and vectors project") {
    const Transform map = Transform::from({{10, 20}, degrees(90)}, {2, 3});
    CHECK(map.applyToVector({1, 1}) == Near{{-3, 2}});
    CHECK(map.inverse().apply(Vec2{7, 22}) == Near{{1, 1}});
    CHECK_THROWS_AS(Transform{.xAxis = {}}.inverse(), Error);
    CHECK(project({3, 1}, {5, 5}) == Near{{2, 2}});
    CHECK(project({3, 1}, {}) == Vec2{});
}

TEST_CASE("A cropped mask has the pixels of its region") {
    std::vector<std::uint8_t> rgba(std::size_t{4} * 3 * 2);
    rgba.back() = 255;
    const std::vector<std::uint8_t> corner{0, 0, 0, 0, 0, 0, 0, 255};
    const PixelMask mask{ImageView{3, 2, rgba}};
    CHECK((mask.cropped({1, 1, 2, 1}) == PixelMask{ImageView{2, 1, corner}}));
    CHECK_THROWS_AS(mask.cropped({2, 1, 2, 1}), Error);
}

TEST_CASE("A batch of shape casts gives the way that each shape has to go") {
    World world;
    addStatic(world, roundedBox({100, 0}, {40, 40}, 10));
    const std::array casts{ShapeCast{Circle{{}, 5}, {}, {200, 0}}, ShapeCast{Circle{{}, 5}, {}, {-200, 0}},
                           ShapeCast{Circle{{}, 5}, {{0, -100}}, {200, 200}}};
    std::vector<QueryHit> found;
    world.castBatch(casts, found);
    REQUIRE(found.size() == 2);
    CHECK_THAT(found[0].distance, WithinAbs(75, 1e-3));
    // The third goes straight at the middle of a rounded corner, which is at (90, -10).
    CHECK(found[1].query == 2);
    CHECK_THAT(found[1].distance, WithinAbs(90 * std::sqrt(2.) - 15, 1e-3));
}

TEST_CASE("A restitution that is set later decides the next bounce") {
    World world;
    addStatic(world, box({10, 100}), {50, 0});
    const BodyId ball = world.create({.hitbox = circle(5), .velocity = {600, 0}});
    world.setRestitution(ball, 0.5F);
    run(world, 10);
    CHECK(world.velocity(ball) == Near{{-300, 0}, 0.01F});
}

TEST_CASE("The gates in a region are those of the bodies there") {
    World world;
    const Hitbox dumbbell = group({circle({-20, 0}, 5), circle({20, 0}, 5)});
    const BodyId near = addStatic(world, dumbbell);
    addStatic(world, dumbbell, {500, 0});
    const std::vector<BodyGate> gates = world.gates({{-1, -1}, {1, 1}});
    REQUIRE_FALSE(gates.empty());
    for (const BodyGate& gate : gates) {
        CHECK(gate.body == near);
        if (gate.depth == 0)
            CHECK(distance(gate.shape, {}, Circle{{24, 0}, 0}, {}).distance <= 0);
    }
}
