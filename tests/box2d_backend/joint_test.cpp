// Each kind of joint on Box2D, against closed forms. The laws hold our own solver to tighter ones.
#include "each_backend.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

using namespace carom;
using namespace carom::test;

namespace {

constexpr float fullTurn = 2 * std::numbers::pi_v<float>;

World worldOnBox2d(Vec2 gravity = {}) {
    World world{WorldSettings{.gravity = gravity}};
    world.addBackend(box2dBackend());
    world.useBackend("box2d");
    return world;
}

/// A disc of mass 2 and inertia 400 with its centre here. Its origin is elsewhere, and it has turned several times.
BodyId addDisc(World& world, Vec2 center, Vec2 velocity = {}, Angle spin = {}) {
    const Angle angle = degrees(1000);
    return world.create({.hitbox = circle({30, 10}, 20),
                         .position = center - rotated({30, 10}, angle),
                         .angle = angle,
                         .velocity = velocity,
                         .spin = spin,
                         .mass = 2});
}

/// The seconds until a value that starts above zero has crossed it for the third time, less those until the first.
template <typename Value>
float periodOf(World& world, const Value& value) {
    std::vector<float> crossings;
    for (int step = 0; step < 600 && crossings.size() < 3; ++step) {
        const float before = value();
        world.step();
        if (const float after = value(); (before > 0) != (after > 0))
            crossings.push_back((static_cast<float>(step) + before / (before - after)) / 60);
    }
    return crossings.size() == 3 ? crossings[2] - crossings[0] : 0;
}

} // namespace

TEST_CASE("a pendulum on Box2D has its period, on a hinge, a rod or a rope") {
    World world = worldOnBox2d(down);
    const Vec2 pivot{300, -100};
    const Vec2 center = pivot + direction(degrees(80)) * 100;
    const BodyId bob = addDisc(world, center);
    const JointDef def = GENERATE_COPY(
        JointDef{.anchor = pivot}, JointDef{.type = JointType::Distance, .anchor = pivot, .anchorB = center},
        JointDef{.type = JointType::Distance, .anchor = pivot, .anchorB = center, .lengthLimits = {{0, 100}}});
    world.join({}, bob, def);
    const float reach = def.type == JointType::Hinge ? 100 + 200.0F / 100 : 100;
    CHECK_THAT(periodOf(world, [&] { return world.mass(bob).center.x - pivot.x; }),
               WithinRel(fullTurn * std::sqrt(reach / 980) * 1.0019F, 0.003F));
    CHECK_THAT(length(world.mass(bob).center - pivot), WithinAbs(100, 0.3));
}

TEST_CASE("each spring on Box2D has its frequency, between two bodies and off their centres") {
    World world = worldOnBox2d();
    const JointType type =
        GENERATE(JointType::Hinge, JointType::Weld, JointType::Slider, JointType::Wheel, JointType::Distance);
    CAPTURE(type);
    const bool turns = type == JointType::Hinge || type == JointType::Weld;
    const BodyId a = addDisc(world, {0, 0});
    const BodyId b = addDisc(world, {60, 0});
    world.setMass(b, 6);
    JointDef def{.type = type, .anchor = {20, 0}, .spring = {{1, 0}}};
    if (turns)
        def.angle = degrees(5);
    else
        def.anchorB = {50, 0};
    if (type == JointType::Distance)
        def.length = 20;
    const JointId joint = world.join(a, b, def);
    const auto stretch = [&] {
        const JointState state = world.jointState(joint);
        return turns ? state.angle.asRadians() : state.length - def.length.value_or(0);
    };
    CHECK_THAT(periodOf(world, stretch), WithinRel(1, 0.01F));
}

TEST_CASE("a hinge on Box2D unwinds its spring, and stops at its limits, over several turns") {
    World world = worldOnBox2d();
    const BodyId wound = addDisc(world, {});
    const JointId spring = world.join({}, wound, {.spring = {{0.5F, 0}}, .angle = degrees(500)});
    const BodyId driven = addDisc(world, {100, 0});
    const JointId motor = world.join(
        {}, driven,
        {.anchor = {100, 0}, .angleLimits = {{degrees(-400), degrees(800)}}, .angularMotor = {{degrees(720), 1e5F}}});
    run(world, 60);
    CHECK_THAT(world.jointState(spring).angle.asDegrees(), WithinRel(-500, 0.1F));
    CHECK_THAT(world.jointState(spring).torque,
               WithinRel(400 * fullTurn * fullTurn / 4 * -world.jointState(spring).angle.asRadians(), 0.02F));
    run(world, 30);
    CHECK_THAT(world.jointState(motor).angle.asDegrees(), WithinAbs(800, 2.5));
    world.setAngularMotor(motor, AngularMotor{degrees(-720), 1e5F});
    world.teleport(driven, world.pose(driven));
    run(world, 150);
    CHECK_THAT(world.jointState(motor).angle.asDegrees(), WithinAbs(-400, 2.5));
    world.setAngleLimits(motor, std::nullopt);
    run(world, 10);
    CHECK_THAT(world.jointState(motor).spin.asDegrees(), WithinRel(-720, 0.001F));
}

TEST_CASE("an angular motor on Box2D ramps up by its torque, and then holds its speed") {
    World world = worldOnBox2d();
    const BodyId disc = addDisc(world, {});
    const JointId joint = world.join(
        {}, disc, {.type = GENERATE(JointType::Hinge, JointType::Wheel), .angularMotor = {{radians(10), 4000}}});
    run(world, 30);
    CHECK_THAT(world.spin(disc).asRadians(), WithinRel(5, 0.001F));
    CHECK_THAT(world.jointState(joint).torque, WithinRel(4000, 0.001F));
    run(world, 60);
    CHECK_THAT(world.spin(disc).asRadians(), WithinRel(10, 0.001F));
}

TEST_CASE("a linear motor on Box2D lifts a weight at its speed, up to the limit, and a weak one gives way") {
    World world = worldOnBox2d(down);
    const BodyId weight = addDisc(world, {0, 200});
    const JointId joint = world.join({}, weight,
                                     {.type = GENERATE(JointType::Slider, JointType::Distance),
                                      .anchorB = {{0, 200}},
                                      .axis = {0, 1},
                                      .lengthLimits = {{50, 900}},
                                      .linearMotor = {{-100, 6000}}});
    run(world, 30);
    CHECK_THAT(world.velocity(weight).y, WithinRel(-100, 0.001F));
    CHECK(length(world.jointState(joint).force - Vec2{0, -2 * 980}) < 2);
    run(world, 90);
    CHECK_THAT(world.jointState(joint).length, WithinAbs(50, 0.5));
    world.setLinearMotor(joint, LinearMotor{-100, 980});
    run(world, 30);
    CHECK_THAT(world.velocity(weight).y, WithinRel(490 / 2.0F, 0.01F));
}

TEST_CASE("a slider and a wheel on Box2D run down a tilted axis that is fixed to a turned body") {
    World world = worldOnBox2d(down);
    const JointType type = GENERATE(JointType::Slider, JointType::Wheel);
    const BodyId rail = world.create({.type = BodyType::Static, .position = {40, 9}, .angle = degrees(-200)});
    const BodyId disc = addDisc(world, {}, {}, radians(type == JointType::Wheel ? 3 : 0));
    const Vec2 axis = direction(degrees(30));
    const Vec2 anchor = type == JointType::Slider ? Vec2{5, -15} : Vec2{};
    const JointId joint =
        world.join(rail, disc, {.type = type, .anchor = anchor, .axis = axis, .lengthLimits = {{-10, 150}}});
    run(world, 30);
    CHECK(length(world.velocity(disc) - axis * 245) < 0.5F);
    run(world, 90);
    CHECK(length(world.mass(disc).center - axis * 150) < 0.5F);
    CHECK_THAT(world.jointState(joint).angle.asRadians(), WithinAbs(type == JointType::Wheel ? 6 : 0, 0.01));
}

TEST_CASE("a weld on Box2D carries a weight and its torque, and a slack one carries no torque") {
    World world = worldOnBox2d(down);
    const BodyId disc = addDisc(world, {30, 0});
    const JointId joint = world.join({}, disc, {.type = JointType::Weld});
    run(world, 60);
    CHECK(length(world.mass(disc).center - Vec2{30, 0}) < 0.3F);
    CHECK(length(world.jointState(joint).force - Vec2{0, -2 * 980}) < 2);
    CHECK_THAT(world.jointState(joint).torque, WithinRel(-30 * 2 * 980, 0.001F));
    world.setSpring(joint, JointSpring{});
    run(world, 15);
    CHECK(world.jointState(joint).angle > degrees(30));
}

TEST_CASE("a drag joint on Box2D follows its target, with no more than its force") {
    World world = worldOnBox2d();
    const BodyId disc = addDisc(world, {50, 50});
    const JointId joint = world.join({}, disc, {.type = JointType::Drag, .anchor = {50, 50}, .maxForce = 200});
    world.step();
    world.setTarget(joint, {50, 950});
    run(world, 60);
    CHECK(length(world.velocity(disc) - Vec2{0, 100}) < 0.1F);
    world.setMaxForce(joint, std::nullopt);
    world.setTarget(joint, {-20, 10});
    run(world, 60);
    CHECK(length(world.mass(disc).center - Vec2{-20, 10}) < 0.1F);
}

TEST_CASE("each kind of joint on Box2D breaks under more than its force, once, and holds under less") {
    World world = worldOnBox2d(down);
    JointDef def = GENERATE(JointDef{}, JointDef{.type = JointType::Weld}, JointDef{.type = JointType::Slider},
                            JointDef{.type = JointType::Wheel}, JointDef{.type = JointType::Distance},
                            JointDef{.type = JointType::Distance, .anchor = {0, -50}, .anchorB = Vec2{}},
                            JointDef{.type = JointType::Slider, .axis = {0, 1}, .spring = {{2, 2}}},
                            JointDef{.type = JointType::Drag, .spring = {{2, 2}}});
    CAPTURE(def.type);
    const float share = GENERATE(0.9F, 1.1F);
    def.breakForce = share * 2 * 980;
    const JointId joint = world.join({}, addDisc(world, {}), def);
    std::size_t breaks = 0;
    for (int step = 0; step < 60; ++step) {
        world.step();
        breaks += world.jointBreaks().size();
    }
    CHECK(breaks == (share < 1 ? 1 : 0));
    CHECK(world.containsJoint(joint) == (share > 1));
}

TEST_CASE("a jerk breaks a rope on Box2D, unless its limits say that it may not") {
    World world = worldOnBox2d();
    const BodyId disc = addDisc(world, {0, 99.9F}, {0, 600});
    const JointId rope = world.join(
        {}, disc,
        {.type = JointType::Distance, .anchorB = {{0, 99.9F}}, .lengthLimits = {{0, 100}}, .breakForce = 30'000});
    run(world, 3);
    const auto admits = [](const std::string& note) { return note.find("may not break") != std::string::npos; };
    CHECK(world.containsJoint(rope) == std::ranges::any_of(world.backendLimits().notes, admits));
}

TEST_CASE("joints on Box2D outlive changes to their bodies, and rest while one is switched off") {
    World world = worldOnBox2d(down);
    const BodyId hook = world.create({.type = BodyType::Kinematic, .hitbox = circle(30), .velocity = {10, 0}});
    const BodyId disc = addDisc(world, {0, 20});
    const JointId joint = world.join(hook, disc, {});
    Snapshot snapshot;
    world.save(snapshot);
    const std::array<std::function<void()>, 7> changes{[&] { world.setFriction(disc, 1); },
                                                       [&] {
                                                           world.setScale(disc, {2, 2});
                                                       },
                                                       [&] { world.setEnabled(disc, false); },
                                                       [&] { world.setEnabled(disc, true); },
                                                       [&] { world.restore(snapshot); },
                                                       [&] { world.setType(disc, BodyType::Kinematic); },
                                                       [&] { world.setType(disc, BodyType::Dynamic); }};
    for (const auto& change : changes) {
        change();
        run(world, 20);
        if (world.isEnabled(disc) && world.type(disc) == BodyType::Dynamic)
            CHECK(world.jointState(joint).length < 0.5F);
    }
    world.destroy(hook);
    run(world, 60);
    CHECK(world.velocity(disc).y > 800);
}

TEST_CASE("extreme but lawful joints leave finite numbers on Box2D") {
    Random random{5};
    const std::array sizes{0.0F, 1e-6F, 1.0F, 1e3F, 1e6F};
    const std::array forces{0.0F, 1.0F, 1e9F, std::numeric_limits<float>::max()};
    const std::array masses{1e-3F, 1.0F, 1e9F};
    for (int trial = 0; trial < 300; ++trial) {
        World world = worldOnBox2d(down);
        const auto addBody = [&] {
            return world.create({.hitbox = circle(10),
                                 .position = random.point(100),
                                 .mass = random.pick(masses),
                                 .fixedRotation = random.chance(0.3F),
                                 .lockedAxes = static_cast<Axes>(random.below(4))});
        };
        const std::array bodies{addBody(), addBody()};
        JointDef def{.type = static_cast<JointType>(trial % 6), .anchor = random.point(100)};
        const auto offer = [&](auto option, const auto& value) {
            JointDef tried = def;
            tried.*option = value;
            try {
                checkJoint(tried);
            } catch (const Error&) {
                return;
            }
            def = random.chance(0.5F) ? tried : def;
        };
        offer(&JointDef::anchorB, random.point(100));
        offer(&JointDef::spring, JointSpring{random.pick(sizes), random.pick(sizes)});
        offer(&JointDef::angleLimits, AngleLimits{degrees(-random.pick(sizes)), degrees(random.pick(sizes))});
        offer(&JointDef::lengthLimits, LengthLimits{0, random.pick(sizes)});
        offer(&JointDef::angularMotor, AngularMotor{degrees(random.pick(sizes)), random.pick(forces)});
        offer(&JointDef::linearMotor, LinearMotor{random.pick(sizes), random.pick(forces)});
        offer(&JointDef::maxForce, random.pick(forces));
        world.join(def.type == JointType::Drag ? BodyId{} : bodies[0], bodies[1], def);
        CAPTURE(trial);
        // The world refuses a result that is not finite.
        for (const float seconds : {1.0F / 60, 1e-6F, 1.0F / 60, 1.0F, 1.0F / 60})
            REQUIRE_NOTHROW(world.step(seconds));
    }
}

TEST_CASE("a swinging chain keeps its energy and its joints through swaps") {
    World world = worldOnBox2d(down);
    const BodyId upper = addDisc(world, {30, 40});
    const BodyId lower = addDisc(world, {60, 80});
    const std::array joints{world.join({}, upper, {}),
                            world.join(upper, lower, {.type = JointType::Weld, .anchor = {45, 60}})};
    const int period = GENERATE(1, 7, 25);
    float lowest = 0;
    float furthest = 0;
    for (int step = 0; step < 60; ++step) {
        if (step % period == 0) {
            const std::uint64_t before = world.hash();
            world.useBackend(world.backend() == "carom" ? "box2d" : "carom");
            REQUIRE(world.hash() == before);
        }
        world.step();
        lowest = std::max(lowest, world.mass(lower).center.y);
        furthest = std::min(furthest, world.mass(lower).center.x);
        for (const JointId joint : joints)
            CHECK(world.jointState(joint).length < 0.5F);
    }
    CHECK_THAT(lowest, WithinAbs(100, 1));
    CHECK_THAT(furthest, WithinRel(-60, 0.05F));
}
