// The machines that games build from joints, with loads on them.
#include "jointed.hpp"

using namespace carom;
using namespace carom::test;

namespace {

/// Planks of mass 1 and 20 px, on a parabola from (0, 0) to (400, 0) that hangs `sag` px.
std::vector<BodyId> addBridge(World& world, float sag) {
    const auto at = [&](int i) {
        const auto x = static_cast<float>(20 * i);
        return Vec2{x, sag * x * (400 - x) / 40'000};
    };
    std::vector<BodyId> planks;
    for (int i = 0; i < 20; ++i) {
        planks.push_back(world.create({.hitbox = capsule(at(i), at(i + 1), 2), .mass = 1.F, .friction = 0.8F}));
        world.join(i > 0 ? planks[planks.size() - 2] : BodyId{}, planks.back(), {.anchor = at(i)});
    }
    world.join({}, planks.back(), {.anchor = at(20)});
    return planks;
}

/// The chassis of a car whose wheels, of mass 1 and radius 12, stand on y = 0.
BodyId addCar(World& world, float x, float mass, float speed, JointType axle) {
    const BodyId chassis = world.create({.hitbox = box({80, 12}), .position = {x, -28}, .mass = mass, .friction = 1});
    for (const Vec2 hub : {Vec2{x - 35, -12}, Vec2{x + 35, -12}}) {
        const BodyId wheel = world.create({.hitbox = circle(12), .position = hub, .mass = 1.F, .friction = 1});
        JointDef def{.type = axle, .anchor = hub, .axis = {0, 1}};
        def.angularMotor = {radians(speed / 12), (mass + 2) * 980 * 4};
        if (axle == JointType::Wheel) {
            def.lengthLimits = {-8, 8};
            def.spring = {3 * std::sqrt(mass), 0.7F};
        }
        world.join(chassis, wheel, def);
    }
    return chassis;
}

} // namespace

TEST_CASE("A light or heavy crate lands on a lift that a motor holds, and rides on it") {
    const float mass = GENERATE(0.01F, 1.F, 30.F, 300.F);
    const float drop = GENERATE(0.F, 20.F, 300.F);
    CAPTURE(mass, drop);
    World world{withGravity};
    const BodyId lift = world.create({.hitbox = box({80, 4}), .position = {0, 2}, .mass = 1.F});
    const JointId rail =
        world.join({}, lift, {.type = JointType::Slider, .axis = {0, -1}, .linearMotor = {{0, 1e10F}}});
    const BodyId crate = world.create({.hitbox = box({30, 30}), .position = {10, -15 - drop}, .mass = mass});
    float deepest = 0;
    for (int step = 0; step < 180; ++step) {
        if (step == 90)
            world.setLinearMotor(rail, {{100, 1e10F}});
        world.step();
        deepest = std::max(deepest, world.position(crate).y + 17 - world.position(lift).y);
    }
    CHECK(deepest < 0.5F);
    CHECK(world.position(crate) == Near{{10, -165}, 0.5F});
    CHECK_THAT(world.jointState(rail).force.y, WithinRel(-980.0 * (mass + 1), 0.01));
}

TEST_CASE("A slack bridge catches a crate that is heavier than itself, and gains no energy from it") {
    const float mass = GENERATE(1.F, 20.F, 50.F);
    const float drop = GENERATE(10.F, 300.F);
    CAPTURE(mass, drop);
    World world{withGravity};
    addBridge(world, 30);
    const BodyId crate = world.create({.hitbox = box({30, 30}), .position = {170, 10 - drop}, .mass = mass});
    const double energy = energyOf(world);
    double gained = 0;
    float widest = 0;
    for (int step = 0; step < 400; ++step) {
        world.step();
        gained = std::max(gained, energyOf(world) - energy);
        widest = std::max(widest, widestGap(world));
    }
    CHECK(gained < 980 * (mass + 20));
    CHECK(widest < 1);
    CHECK(world.position(crate).y < 30);
}

TEST_CASE("A light seesaw balances two heavy crates by the law of the lever") {
    const float mass = GENERATE(1.F, 100.F);
    CAPTURE(mass);
    World world{withGravity};
    const BodyId plank = world.create({.hitbox = box({240, 4}), .mass = 1.F});
    const JointId pivot = world.join({}, plank, {.angularMotor = {{{}, 980 * mass * 2}}});
    world.create({.hitbox = box({20, 20}), .position = {-50, -12}, .mass = 2 * mass});
    const BodyId far = world.create({.hitbox = box({20, 20}), .position = {100, -12}, .mass = mass});
    run(world, 120);
    CHECK(world.position(far) == Near{{100, -12}, 1});
    CHECK_THAT(world.jointState(pivot).force.y, WithinRel(-980.0 * (3 * mass + 1), 0.01));
    CHECK(world.isAsleep(far));
}

TEST_CASE("A light or heavy car drives over a bridge") {
    const float mass = GENERATE(4.F, 40.F);
    const JointType axle = GENERATE(JointType::Wheel, JointType::Hinge);
    CAPTURE(mass, jointTypeName(axle));
    World world{withGravity};
    for (const float x : {-502.F, 902.F})
        world.create({.type = BodyType::Static, .hitbox = box({1000, 40}), .position = {x, 18}, .friction = 1});
    addBridge(world, 10);
    const BodyId car = addCar(world, -200, mass, 200, axle);
    float widest = 0;
    for (int step = 0; step < 330; ++step) {
        world.step();
        widest = std::max(widest, world.jointState(world.joints()[10]).length);
    }
    CHECK(widest < 0.5F);
    CHECK(world.position(car).x > 600);
    CHECK_THAT(world.velocity(car).x, WithinRel(200.0, 0.02));
}

TEST_CASE("A heavy cart on light wheels lands on them, and does not sink") {
    const float mass = GENERATE(4.F, 30.F);
    const JointType axle = GENERATE(JointType::Wheel, JointType::Hinge);
    CAPTURE(mass, jointTypeName(axle));
    World world{withGravity};
    addStatic(world, box({1000, 40}), {0, 120});
    const BodyId car = addCar(world, 0, mass, 0, axle);
    const BodyId wheel = world.jointState(world.jointsOf(car)[0]).b;
    float lowest = 0;
    for (int step = 0; step < 180; ++step) {
        world.step();
        lowest = std::max(lowest, world.position(wheel).y);
    }
    CHECK(lowest < 89);
    CHECK_THAT(world.position(wheel).y, WithinAbs(88, 0.25));
    CHECK(world.isAsleep(car));
}

TEST_CASE("A flipper throws a ball that lies on it as it does one that has just arrived") {
    const float spin = GENERATE(400.F, 1500.F);
    const float density = GENERATE(0.2F, 5.F);
    CAPTURE(spin, density);
    World world{{.gravity = {0, 200}}};
    const BodyId bat = world.create({.hitbox = box({50, 0}, {100, 4}), .friction = 0});
    const JointId pivot = world.join({}, bat, {.angleLimits = {{degrees(-30), {}}}});
    const BodyId ball =
        world.create({.hitbox = circle(8), .position = {50, -10}, .mass = 200 * density, .friction = 0});
    run(world, GENERATE(5, 60));
    world.setAngularMotor(pivot, {{degrees(-spin), 1e13F}});
    run(world, static_cast<int>(30 * 60 / spin) + 1);
    // A bead on a turning rod, as in law 56.
    const float turn = degrees(30).asRadians();
    const Vec2 leaving{50 * std::sinh(turn) + 10 * (std::cosh(turn) - 1), 50 * std::cosh(turn) + 10 * std::sinh(turn)};
    CHECK_THAT(length(world.velocity(ball)), WithinRel(length(leaving) * degrees(spin).asRadians(), 0.1F));
}

TEST_CASE("A track of hinged links runs round two wheels") {
    World world{withGravity};
    constexpr int count = 24;
    const float radius = 30;
    const float pitch = (200 + degrees(360).asRadians() * (radius + 2.6F)) / count;
    const auto along = [&](float way) {
        const float half = pitch * count / 2;
        const float side = way < half ? 1 : -1;
        const float rest = std::fmod(way, half) - 100;
        return (rest < 0 ? Vec2{rest + 50, -radius - 2.6F}
                         : Vec2{50, 0} + rotated({0, -radius - 2.6F}, radians(rest / (radius + 2.6F)))) *
               side;
    };
    std::vector<BodyId> links;
    for (int i = 0; i < count; ++i) {
        const Vec2 from = along(pitch * static_cast<float>(i));
        const Vec2 to = along(pitch * static_cast<float>((i + 1) % count));
        links.push_back(world.create({.hitbox = capsule(from, to, 2), .friction = 1}));
        if (i > 0)
            world.join(links[links.size() - 2], links.back(), {.anchor = from});
    }
    world.join(links.back(), links.front(), {.anchor = along(0)});
    const BodyId driver = world.create({.hitbox = circle(radius), .position = {-50, 0}, .friction = 1});
    const BodyId idler = world.create({.hitbox = circle(radius), .position = {50, 0}, .friction = 1});
    world.join({}, driver, {.anchor = {-50, 0}, .angularMotor = {{degrees(180), 1e11F}}});
    world.join({}, idler, {.anchor = {50, 0}});
    CHECK(topSpeedOver(world, 300) < 300);
    CHECK(widestGap(world) < 0.3F);
    CHECK_THAT(world.angle(idler).asDegrees(), WithinRel(900.0, 0.15));
}

TEST_CASE("A net catches what is thrown into it") {
    const float mass = GENERATE(1.F, 30.F);
    const int side = GENERATE(5, 12);
    CAPTURE(mass, side);
    World world{withGravity};
    addNet(world, side, GENERATE(JointType::Hinge, JointType::Distance));
    world.create({.hitbox = circle(25), .position = {-60, 60}, .velocity = {1500, 0}, .mass = mass});
    const double energy = energyOf(world);
    double gained = 0;
    for (int step = 0; step < 120; ++step) {
        world.step();
        gained = std::max(gained, energyOf(world) - energy);
    }
    CHECK(gained < 0.01 * mass * 1500 * 1500 / 2);
    CHECK(widestGap(world) < 0.5F);
}

TEST_CASE("A drag joint presses a crate against a wall, and neither trembles nor goes through") {
    const bool isLimited = GENERATE(true, false);
    CAPTURE(isLimited);
    World world{withGravity};
    addStatic(world, box({4, 1000}), {102, 0});
    const BodyId crate = world.create({.hitbox = box({32, 32}), .mass = 1.F});
    world.join({}, crate,
               {.type = JointType::Drag,
                .target = Vec2{400, 0},
                .maxForce = isLimited ? std::optional{980 * 50.F} : std::nullopt});
    run(world, 90);
    CHECK(topSpeedOver(world, 30) < 2);
    CHECK_THAT(world.position(crate).x, WithinAbs(84, isLimited ? 1 : 4));
}
