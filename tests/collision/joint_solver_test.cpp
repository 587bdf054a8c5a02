// Joints in loops, in contradiction, in nets and among contacts.
#include "jointed.hpp"

using namespace carom;
using namespace carom::test;

TEST_CASE("A chain of 2,000 links keeps its length, and its top carries them all") {
    World world{withGravity};
    const auto links = addChain(world, {}, {0, 20'000}, 2000);
    run(world, 10);
    CHECK(world.position(links.back()) == Near{{0, 19'995}, 0.1F});
    CHECK_THAT(world.jointState(world.joints()[0]).force.y, WithinRel(-2000 * 980.0, 0.001));
}

TEST_CASE("A chain holds a weight of any mass") {
    const float mass = GENERATE(1.F, 100.F, 10'000.F);
    CAPTURE(mass);
    World world{withGravity};
    const auto links = addChain(world, {}, {300, 0}, 15);
    const BodyId ball = world.create({.hitbox = circle(20), .position = {320, 0}, .mass = mass});
    world.join(links.back(), ball, {.anchor = {300, 0}});
    for (int step = 0; step < 240; ++step) {
        world.step();
        REQUIRE(widestGap(world) < 0.5F);
        // It never has more speed than its fall gave it, and that of the chain.
        const float speed = length(world.velocity(ball));
        REQUIRE(mass * speed * speed / 2 < 1.02F * 980 * (mass * (world.position(ball).y + 1) + 15 * 150));
    }
}

TEST_CASE("Jointed bodies sleep and wake as one") {
    World world{withGravity};
    const auto links = addChain(world, {}, {0, 200}, 10);
    run(world, 60);
    CHECK(std::ranges::all_of(links, [&](BodyId link) { return world.isAsleep(link); }));
    world.applyImpulse(links.back(), {20, 0});
    CHECK(std::ranges::none_of(links, [&](BodyId link) { return world.isAsleep(link); }));
}

TEST_CASE("A bridge that is pulled straight carries a crate, and comes to rest") {
    const float mass = GENERATE(1.F, 10.F, 50.F);
    CAPTURE(mass);
    World world{withGravity};
    const auto planks = addChain(world, {}, {400, 0}, 20);
    const JointId right = world.join({}, planks.back(), {.anchor = {400, 0}});
    const BodyId crate = world.create({.hitbox = box({30, 30}), .position = {200, -60}, .mass = mass});
    run(world, 600);
    CHECK(world.isAsleep(crate));
    CHECK(world.position(crate) == Near{{200, -15}, 5});
    CHECK(widestGap(world) < 0.1F);
    CHECK_THAT(world.jointState(right).force.y, WithinRel(double{-(20 + mass) * 980 / 2}, 0.05));
}

TEST_CASE("A four-bar linkage follows its geometry") {
    World world{withGravity};
    const auto bar = [&](Vec2 from, Vec2 to) {
        return world.create({.hitbox = capsule(from, to, 2), .collisionGroup = CollisionGroup{1}});
    };
    const BodyId crank = bar({}, {0, -30});
    const BodyId coupler = bar({0, -30}, {100, -80});
    const BodyId rocker = bar({100, -80}, {100, 0});
    const JointId drive = world.join({}, crank, {.angularMotor = {{degrees(360), 1e12F}}});
    world.join(crank, coupler, {.anchor = {0, -30}});
    const JointId knee = world.join(coupler, rocker, {.anchor = {100, -80}});
    world.join({}, rocker, {.anchor = {100, 0}});
    for (int step = 0; step < 300; ++step) {
        world.step();
        const Vec2 pin = rotated({0, -30}, world.jointState(drive).angle);
        const Vec2 joint = world.jointState(knee).anchorB;
        REQUIRE_THAT(length(joint - pin), WithinAbs(std::sqrt(12'500), 0.1));
        REQUIRE_THAT(length(joint - Vec2{100, 0}), WithinAbs(80, 0.1));
    }
    CHECK_THAT(world.jointState(drive).angle.asDegrees(), WithinAbs(1800, 1));
}

TEST_CASE("Redundant joints share the load, and swing as one would") {
    const auto swing = [](int copies) {
        World world{withGravity};
        const BodyId bob = addDynamic(world, circle(10), {60, 80});
        for (int copy = 0; copy < copies; ++copy)
            world.join({}, bob, {});
        run(world, 200);
        return std::pair{world.position(bob), world.jointState(world.joints()[0]).force * static_cast<float>(copies)};
    };
    const auto [position, force] = swing(1);
    CHECK(swing(3).first == Near{position, 0.1F});
    CHECK(swing(3).second == Near{force, length(force) / 100});
}

TEST_CASE("Joints that contradict each other settle between them") {
    World world{withGravity};
    SECTION("two welds") {
        const BodyId body = addDynamic(world, box({20, 20}));
        const JointId left = world.join({}, body, {.type = JointType::Weld, .anchor = {-50, 0}, .anchorB = Vec2{}});
        world.join({}, body, {.type = JointType::Weld, .anchor = {70, 0}, .anchorB = Vec2{}});
        CHECK(topSpeedOver(world, 240) < 20);
        CHECK(world.position(body) == Near{{10, 0}, 11}); // Between where it was and where they balance.
        world.destroyJoint(left);
        CHECK(topSpeedOver(world, 30) < 20);
        CHECK(world.position(body) == Near{{70, 0}, 0.5F});
    }
    SECTION("a chain that is too short") {
        const auto links = addChain(world, {}, {200, 0}, 10);
        world.join({}, links.back(), {.anchor = {300, 0}, .anchorB = Vec2{200, 0}});
        CHECK(topSpeedOver(world, 240) < 200);
    }
    SECTION("a motor against a weld") {
        const BodyId body = addDynamic(world, box({20, 20}));
        world.join({}, body, {.type = JointType::Weld});
        world.join({}, body, {.angularMotor = {{degrees(100), 1e6F}}});
        run(world, 240);
        CHECK(std::abs(world.angle(body).asDegrees()) < 0.5F);
    }
    CHECK(topSpeedOver(world, 60) < 1);
}

TEST_CASE("A joint that starts far apart closes, and keeps its bodies' centre and speed") {
    const JointType type = GENERATE(JointType::Hinge, JointType::Weld, JointType::Distance);
    World world;
    const BodyId a = world.create({.hitbox = box({20, 20}), .mass = 1.F});
    const BodyId b = world.create({.hitbox = box({20, 20}), .position = {2000, 1200}, .mass = 3.F});
    JointDef def{.type = type, .anchor = {10, 0}, .anchorB = Vec2{2010, 1210}};
    if (type == JointType::Distance)
        def.length = 30.F;
    world.join(a, b, def);
    CHECK(topSpeedOver(world, 60) < 0.1F);
    CHECK(widestGap(world) < 0.25F);
    CHECK(world.position(a) + world.position(b) * 3 == Near{{6000, 3600}, 0.5F});
}

TEST_CASE("A net of any size hangs calmly, with what hangs from it") {
    const JointType type = GENERATE(JointType::Hinge, JointType::Distance, JointType::Weld);
    const int side = GENERATE(4, 7, 10, 16);
    CAPTURE(jointTypeName(type), side);
    World world{withGravity};
    const auto beads = addNet(world, side, type);
    const Vec2 corner = world.position(beads.back());
    const BodyId lamp = world.create({.hitbox = circle(5), .position = corner + Vec2{0, 50}, .mass = 5.F});
    const JointId cord = world.join(beads.back(), lamp, {.anchor = corner});
    run(world, 120);
    CHECK(topSpeedOver(world, 30) < 5);
    CHECK(world.position(beads.back()) == Near{corner, 2});
    CHECK(widestGap(world) < 0.3F);
    CHECK_THAT(world.jointState(cord).force.y, WithinRel(-5 * 980.0, 0.02));
}

TEST_CASE("A spring on a hinge has its frequency about the hinge") {
    World world;
    const BodyId door = addDynamic(world, box({100, 6}), {50, 0});
    const JointId hinge = world.join({}, door, {.spring = {{2, 0}}, .angle = degrees(30)});
    run(world, 315);
    CHECK_THAT(world.jointState(hinge).angle.asDegrees(), WithinAbs(-30, 0.3));
}

TEST_CASE("A torque turns a hinged body about its hinge, and locked axes hold") {
    World world;
    const BodyId door = world.create({.hitbox = box({120, 6}), .position = {60, 0}, .mass = 1.F});
    world.join({}, door, {});
    world.applyTorque(door, 4803 * 60);
    world.step();
    CHECK_THAT(world.spin(door).asRadians(), WithinRel(1.0, 0.001));

    const BodyId cart = world.create({.hitbox = box({20, 20}), .position = {0, 500}, .lockedAxes = Axes::Y});
    const BodyId bob = addDynamic(world, box({20, 20}), {100, 500}, {0, 200});
    world.join(cart, bob, {.anchor = {0, 500}});
    run(world, 40);
    CHECK(world.position(cart).y == 500);
    CHECK_THAT(world.position(cart).x + world.position(bob).x, WithinAbs(100, 0.05));
    CHECK(world.position(cart).x > 10);
}

TEST_CASE("A ball bounces off a door that is held by its limit as off a wall") {
    const bool asleep = GENERATE(false, true);
    World world;
    const BodyId door = addDynamic(world, box({100, 6}), {50, 0});
    world.join({}, door, {.angleLimits = {{degrees(-90), degrees(0)}}});
    run(world, asleep ? 60 : 0);
    const BodyId ball = world.create(
        {.hitbox = circle(10), .position = {70, -100}, .velocity = {0, 900}, .friction = 0, .restitution = 1});
    run(world, 10);
    CHECK(world.velocity(ball) == Near{{0, -900}, 1});
    CHECK_THAT(world.angle(door).asDegrees(), WithinAbs(0, 0.1));
}

TEST_CASE("An impact on a free chain keeps momentum and energy") {
    Random random{GENERATE(range<std::uint64_t>(0, 6))};
    World world;
    const auto links = addChain(world, {}, {200, 0}, 5);
    world.destroyJoint(world.joints()[0]);
    const float speed = random.uniform(200, 1000);
    world.create({.hitbox = circle(6),
                  .position = {random.uniform(5, 195), -30},
                  .velocity = {0, speed},
                  .mass = 0.5F,
                  .friction = 0,
                  .restitution = 1});
    run(world, 12);
    Vec2 momentum;
    float energy = 0;
    for (const BodyId body : world.bodies()) {
        const MassProperties mass = world.mass(body);
        const float spin = world.spin(body).asRadians();
        momentum += world.velocity(body) * mass.mass;
        energy += (mass.mass * dot(world.velocity(body), world.velocity(body)) + mass.inertia * spin * spin) / 2;
    }
    CHECK(length(world.velocity(links[2])) > 0);
    CHECK(momentum == Near{{0, speed / 2}, speed / 1000});
    CHECK_THAT(energy, WithinRel(double{speed * speed / 4}, 0.02));
}

TEST_CASE("Joints between the lightest, heaviest and fastest bodies that are allowed stay finite") {
    Random random{GENERATE(range<std::uint64_t>(0, 40))};
    const auto magnitude = [&](float low, float high) { return std::pow(10.F, random.uniform(low, high)); };
    World world{{.gravity = random.point(magnitude(0, 6))}};
    const float size = magnitude(-1, 4);
    std::vector<BodyId> bodies;
    for (int i = 0; i < 4; ++i) {
        bodies.push_back(world.create({.hitbox = Hitbox{random.shape(size)},
                                       .position = random.point(size),
                                       .velocity = random.point(magnitude(0, 6)),
                                       .spin = degrees(magnitude(0, 5)),
                                       .mass = magnitude(-9, 15)}));
        if (i > 0 && random.chance(0.7F))
            world.join(bodies[0], bodies.back(), {.type = static_cast<JointType>(random.between(0, 4))});
    }
    run(world, 4);
    for (const BodyId body : bodies)
        CHECK(std::isfinite(length(world.position(body)) + length(world.velocity(body))));
}

TEST_CASE("Random tangles of joints stay finite and never gain speed from nothing") {
    Random random{GENERATE(range<std::uint64_t>(0, 30))};
    World world{{.gravity = {0, 980}, .walls = Walls{{{-300, -300}, {300, 300}}}}};
    std::vector<BodyId> bodies;
    bodies.reserve(10);
    for (int i = 0; i < 10; ++i)
        bodies.push_back(world.create({.hitbox = Hitbox{random.shape(15)},
                                       .position = random.point(200),
                                       .mass = random.uniform(0.1F, 3) * random.uniform(0.1F, 30),
                                       .fixedRotation = random.chance(0.1F)}));
    for (int left = random.between(5, 16); left > 0; --left) {
        const BodyId b = random.pick(bodies);
        const BodyId other = random.pick(bodies);
        JointDef def{.type = static_cast<JointType>(random.between(0, 4)),
                     .anchor = world.position(b) + random.point(40),
                     .axis = direction(random.angle())};
        if (def.type == JointType::Distance || random.chance(0.1F))
            def.anchorB = def.anchor + random.point(60);
        if (def.type == JointType::Hinge && random.chance(0.5F))
            def.angleLimits = {degrees(random.uniform(-60, 10)), degrees(random.uniform(10, 60))};
        else if (def.type != JointType::Hinge && def.type != JointType::Weld && random.chance(0.7F))
            def.lengthLimits = {0, random.uniform(0, 80)};
        if (random.chance(0.3F))
            def.spring = {random.uniform(0, 3), random.uniform(0, 1)};
        world.join(other != b ? other : BodyId{}, b, def);
    }
    // A fall through the whole room gives 1,100 px/s, and a heavy body may pass that on to a light one.
    CHECK(topSpeedOver(world, 200) < 8000);
    for (const BodyId body : bodies)
        CHECK(length(world.position(body)) < 500);
}
