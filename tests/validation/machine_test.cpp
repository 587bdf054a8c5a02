// Validation of joints, materials, fields and filters against Box2D.
#include "faulty_backend.hpp"
#include "random_scenes.hpp"
#include "support/catch.hpp"

#include <carom/validation/live_check.hpp>

using namespace carom;
using namespace carom::test;

namespace {

/// An arm on a base, joined by one joint that has every option of its type, and a body that is out of the way.
SceneDef machineOf(JointType type, BodyType base) {
    JointDef def{.type = type, .name = "elbow", .anchor = {330, 200}, .spring = {{1, 0.2F}}};
    if (type == JointType::Hinge)
        def.angleLimits = {degrees(-30), degrees(50)};
    if (type == JointType::Slider || type == JointType::Wheel) {
        def.axis = {3, 1};
        def.lengthLimits = {-20, 40};
    }
    if (type == JointType::Distance) {
        def.anchorB = {370, 200};
        def.lengthLimits = {0, 60};
    }
    if (type == JointType::Hinge || type == JointType::Wheel)
        def.angularMotor = {degrees(-90), 1e6F};
    if (type == JointType::Slider || type == JointType::Distance)
        def.linearMotor = {30, 1e5F};
    return {
        .gravity = {0, 980},
        .bodies = {{.name = "base", .type = base, .hitbox = circle(20), .position = {300, 200}, .angle = degrees(70)},
                   {.name = "arm", .hitbox = box({30, 5}, {80, 10}), .position = {340, 190}, .angle = degrees(10)},
                   {.name = "bystander", .hitbox = circle(5), .position = {0, -900}}},
        .joints = {{type == JointType::Drag ? std::nullopt : std::optional<std::size_t>{0}, 1, def}}};
}

/// Requires that sound Box2D agrees and the faulty one does not, also on the small scene that the report gives.
ValidationReport catchFault(const SceneDef& scene, Fault fault, std::size_t steps) {
    const bool asSubject = GENERATE(false, true);
    ValidationSettings settings{.steps = steps};
    (asSubject ? settings.subject : settings.reference) = box2d();
    const ValidationReport sound = validate(scene, settings);
    INFO(sound.first.value_or(Difference{}).message);
    CHECK(sound.agree());

    (asSubject ? settings.subject : settings.reference) = box2dWith(fault);
    ValidationReport report = validate(scene, settings);
    REQUIRE_FALSE(report.agree());
    CHECK(report.reproduction->bodies.size() < scene.bodies.size());
    const ValidationReport again = validate(*report.reproduction, settings);
    REQUIRE_FALSE(again.agree());
    CHECK(again.first->step == 1);
    return report;
}

} // namespace

TEST_CASE("100 random scenes with joints, materials and fields validate") {
    std::size_t replays = 0;
    for (std::uint64_t seed = 1; seed <= 100; ++seed) {
        const ValidationReport report = validate(randomMachine(seed), {.reference = box2d(), .steps = 40});
        const Difference first = report.first.value_or(Difference{});
        INFO("seed " << seed << ", step " << first.step << ", " << first.bodyA << ": " << first.message);
        CHECK(report.agree());
        replays += report.jointReplays;
    }
    CHECK(replays > 150);
}

TEST_CASE("a faulty joint is caught and named, with what is wrong about it") {
    using enum JointType;
    const auto [fault, aspect, types] = GENERATE(table<Fault, std::string, std::vector<JointType>>({
        {Fault::WrongAnchor, "anchors", {Hinge, Slider, Distance, Weld, Wheel, Drag}},
        {Fault::WrongPivot, "anchors", {Hinge, Wheel}},
        {Fault::TiltedAxis, "anchors", {Slider, Wheel}},
        {Fault::IgnoredLowerLimit, "lower limit", {Hinge, Slider, Wheel}},
        {Fault::IgnoredUpperLimit, "upper limit", {Hinge, Slider, Distance, Wheel}},
        {Fault::ReversedMotor, "motor", {Hinge, Slider, Distance, Wheel}},
        {Fault::WeakMotor, "motor", {Hinge, Slider, Distance, Wheel}},
        {Fault::StiffSpring, "spring", {Hinge, Slider, Distance, Weld, Wheel, Drag}},
        {Fault::HalvedLoad, "force", {Hinge, Slider, Distance, Weld, Wheel}},
    }));
    const JointType type = GENERATE_REF(from_range(types));
    const BodyType base = GENERATE(BodyType::Static, BodyType::Dynamic);
    CAPTURE(fault, type, base);
    const ValidationReport report = catchFault(machineOf(type, base), fault, 2);
    CHECK(report.first->joint == "elbow");
    CHECK_THAT(report.first->message, mentions(aspect));
    CHECK(report.first->quantity == (fault == Fault::HalvedLoad ? Quantity::Load : Quantity::Joint));
}

TEST_CASE("a backend that mistakes a material, a field or a filter is caught") {
    SceneDef scene{.gravity = {0, 980},
                   .bodies = {{.name = "floor", .type = BodyType::Static, .hitbox = box({0, 20}, {2000, 40})},
                              {.name = "ball", .hitbox = circle(12), .position = {0, -20}, .velocity = {100, 0}},
                              {.name = "bystander", .hitbox = circle(5), .position = {0, -900}}}};
    const auto [fault, material] = GENERATE(table<Fault, Material>({
        {Fault::IgnoredPartFriction, {.friction = 0.05F}},
        {Fault::IgnoredPartBounce, {.restitution = 1.4F}},
        {Fault::ReversedBelt, {.surfaceSpeed = 80}},
        {Fault::IgnoredRollingResistance, {.rollingResistance = 0.02F}},
        {Fault::IgnoredForces, {}},
        {Fault::IgnoredAngularDamping, {}},
        {Fault::IgnoredFilter, {}},
    }));
    const std::size_t side = GENERATE(0U, 1U);
    CAPTURE(fault, side);
    scene.bodies[side].hitbox = scene.bodies[side].hitbox.material(material);
    if (fault == Fault::IgnoredForces)
        scene.bodies.push_back({.type = BodyType::Static, .hitbox = circle(100).field({.density = 0.3F})});
    if (fault == Fault::IgnoredAngularDamping) {
        scene.bodies[1].spin = radians(10);
        scene.bodies[1].angularDamping = 1;
    }
    if (fault == Fault::IgnoredFilter)
        scene.ignoredPairs = {{0, 1}};
    const ValidationReport report = catchFault(scene, fault, 15);
    CHECK((report.first->bodyA == "ball" || report.first->bodyB == "ball"));
}

TEST_CASE("ghosts hang on their joints, and the live check follows joints that change and go") {
    World world{WorldSettings{.gravity = {0, 980}}};
    const BodyId wheel = world.create({.hitbox = circle(20), .position = {100, 50}});
    const JointId axle = world.join({}, wheel, {.anchor = {100, 50}});
    LiveCheck check{{.reference = box2dWith(Fault::ReversedMotor), .ghostSteps = 1000}};
    const auto play = [&](int steps) {
        for (; steps > 0; --steps) {
            world.step();
            check.update(world);
        }
        return bounds(check.ghosts()[0].shape).center().y;
    };
    CHECK_THAT(play(40), WithinAbs(50, 0.5));
    CHECK(check.findings().agree());
    world.setAngularMotor(axle, AngularMotor{degrees(90), 1e6F});
    play(1);
    REQUIRE_FALSE(check.findings().agree());
    CHECK(check.findings().first->joint == "#0");
    CHECK(check.findings().jointReplays == 2);
    world.destroyJoint(axle);
    CHECK_THAT(play(31), WithinAbs(50 + 980 / 8.0, 5));
}
