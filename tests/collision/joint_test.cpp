// Making, reading and changing joints, and what happens to them when their bodies change.
#include "checks.hpp"

#include <limits>

using namespace carom;
using namespace carom::test;

namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

/// The message of the Error that `action` throws, or nothing.
template <typename Action>
std::string jointErrorOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

bool says(std::string_view message, std::string_view part) {
    return message.find(part) != std::string_view::npos;
}

/// A ball of mass 2 that hangs 100 px below the origin.
struct Hanging {
    World world{{.gravity = {0, 980}}};
    BodyId ball = world.create({.hitbox = circle(8), .position = {0, 100}, .mass = 2.F});
    JointId joint;

    explicit Hanging(const JointDef& def = {}) : joint(world.join({}, ball, def)) {}
};

/// Two bars in line, hinged at (50, 0), with no gravity.
struct Elbow {
    World world;
    BodyId upper = addDynamic(world, box({50, 8}), {25, 0});
    BodyId lower = addDynamic(world, box({50, 8}), {75, 0});
    JointId joint;

    explicit Elbow(const JointDef& def = {.anchor = {50, 0}}) : joint(world.join(upper, lower, def)) {}
};

/// A backend that moves nothing, and notes what it hears of joints.
class Listener final : public Backend {
public:
    explicit Listener(bool knowsJoints) : m_knowsJoints(knowsJoints) {}

    [[nodiscard]] std::string name() const override { return "listener"; }
    [[nodiscard]] BackendLimits limits() const override { return {.joints = m_knowsJoints}; }
    void clear() override {}
    void remove(std::span<const BodyId>) override {}
    void define(std::span<const BackendBody> bodies) override { bodiesDefined += bodies.size(); }
    void place(std::span<const BodyMotion>) override {}
    void removeJoints(std::span<const JointId> joints) override { removed.assign(joints.begin(), joints.end()); }
    void defineJoints(std::span<const BackendJoint> joints) override { defined.assign(joints.begin(), joints.end()); }
    void step(const BackendInput&, BackendOutput& output) override { output.jointLoads = loads; }

    std::size_t bodiesDefined = 0;
    std::vector<JointId> removed;
    std::vector<BackendJoint> defined;
    std::vector<JointLoad> loads;

private:
    bool m_knowsJoints;
};

Listener& useListener(World& world, bool knowsJoints) {
    auto listener = std::make_unique<Listener>(knowsJoints);
    Listener& result = *listener;
    world.addBackend(std::move(listener));
    world.useBackend("listener");
    return result;
}

} // namespace

TEST_CASE("Joints are listed, and go with either of their bodies") {
    Elbow scene;
    World& world = scene.world;
    const JointId shoulder = world.join({}, scene.upper, {});
    CHECK(world.joints() == std::vector{scene.joint, shoulder});
    CHECK(world.jointsOf(scene.upper) == std::vector{scene.joint, shoulder});
    CHECK(world.jointsOf(scene.lower) == std::vector{scene.joint});
    CHECK_FALSE(world.jointState(shoulder).a);

    world.destroy(scene.lower);
    CHECK_FALSE(world.containsJoint(scene.joint));
    CHECK(world.jointsOf(scene.upper) == std::vector{shoulder});
    const JointId newcomer = world.join({}, scene.upper, {.type = JointType::Drag});
    CHECK(newcomer.index == scene.joint.index);
    CHECK(says(jointErrorOf([&] { world.destroyJoint(scene.joint); }), "stale"));
    world.destroyJoint(shoulder);
    CHECK(world.jointCount() == 1);
    world.step();
    CHECK(world.jointBreaks().empty());
}

TEST_CASE("A bad joint is refused with its name, and changes nothing") {
    Elbow scene;
    World& world = scene.world;
    const BodyId gone = addDynamic(world, circle(1));
    world.destroy(gone);
    const SceneDef before = world.describe();
    const auto refuses = [&](BodyId a, BodyId b, JointDef def, std::string_view cause) {
        def.name = "hip";
        const std::string message = jointErrorOf([&] { world.join(a, b, def); });
        CAPTURE(message, cause);
        CHECK((says(message, "\"hip\"") && says(message, cause)));
    };
    refuses(gone, scene.lower, {}, "stale");
    refuses(scene.upper, gone, {}, "stale");
    refuses(scene.upper, {}, {}, "null");
    refuses(scene.upper, scene.upper, {}, "itself");
    refuses(scene.upper, scene.lower, {.type = JointType::Drag}, "drag");
    refuses({}, scene.lower, {.angleLimits = {{degrees(10), degrees(-10)}}}, "wrong way round");
    refuses({}, scene.lower, {.type = JointType::Distance, .lengthLimits = {{-1, 5}}}, "lower limit");
    refuses({}, scene.lower, {.type = JointType::Slider, .axis = {}}, "axis");
    refuses({}, scene.lower, {.anchor = {notANumber, 0}}, "anchor");
    refuses({}, scene.lower, {.spring = {{-1, 0}}}, "frequency");
    refuses({}, scene.lower, {.angularMotor = {{degrees(1), notANumber}}}, "torque");
    refuses({}, scene.lower, {.type = JointType::Weld, .linearMotor = {{1, 1}}}, "takes no linear motor");
    refuses({}, scene.lower, {.breakForce = -1.F}, "breaking force");
    CHECK(says(jointErrorOf([&] { world.setTarget(scene.joint, {}); }), "joint 0: a hinge joint takes no target"));
    CHECK(says(jointErrorOf([&] { world.setSpring(scene.joint, {{notANumber, 0}}); }), "joint 0"));
    CHECK(world.describe() == before);

    SceneDef file = before;
    file.joints.push_back({.b = 2, .def = {.name = "knee"}});
    CHECK(says(jointErrorOf([&] { const World loaded{file}; }), "\"knee\": there is no body 2"));
}

TEST_CASE("A joint reads the weight that it carries, and its torque") {
    const JointType type = GENERATE(JointType::Weld, JointType::Slider);
    World world{{.gravity = {0, 980}}};
    const BodyId arm = world.create({.hitbox = box({40, 8}), .position = {30, 0}, .mass = 2.F});
    const JointId joint = world.join({}, arm, {.type = type});
    run(world, 60);
    CHECK(world.isAsleep(arm));
    CHECK(world.jointState(joint).force == Near{{0, -1960}, 1});
    CHECK_THAT(world.jointState(joint).torque, WithinRel(-1960 * 30.0, 0.001));
}

TEST_CASE("A joint reads its angle, length and speeds") {
    Elbow hinge{{.anchor = {50, 0}, .angularMotor = {{degrees(300), 1e12F}}, .angle = degrees(20)}};
    run(hinge.world, 120);
    CHECK_THAT(hinge.world.jointState(hinge.joint).angle.asDegrees(), WithinRel(620.0, 1e-4));
    CHECK_THAT(hinge.world.jointState(hinge.joint).spin.asDegrees(), WithinRel(300.0, 1e-4));

    const JointType type = GENERATE(JointType::Slider, JointType::Distance);
    Elbow ram{{.type = type, .anchor = {40, 0}, .anchorB = Vec2{50, 0}, .linearMotor = {{30, 1e9F}}}};
    run(ram.world, 60);
    CHECK_THAT(ram.world.jointState(ram.joint).length, WithinRel(40.0, 1e-4));
    CHECK_THAT(ram.world.jointState(ram.joint).speed, WithinRel(30.0, 1e-4));
    CHECK(ram.world.position(ram.upper) == Near{{10, 0}});
}

TEST_CASE("Changing a joint wakes its bodies, and setting what it already has does not") {
    Hanging scene{{.type = JointType::Distance, .anchorB = Vec2{0, 100}, .lengthLimits = {{0, 100}}}};
    World& world = scene.world;
    run(world, 60);
    world.setLengthLimits(scene.joint, {{0, 100}});
    CHECK(world.isAsleep(scene.ball));
    world.setLengthLimits(scene.joint, {{0, 150}});
    CHECK_FALSE(world.isAsleep(scene.ball));
    run(world, 90);
    CHECK(world.position(scene.ball) == Near{{0, 150}, 0.05F});
    REQUIRE(world.isAsleep(scene.ball));

    world.setLengthLimits(scene.joint, std::nullopt);
    world.setSpring(scene.joint, {{1, 1}});
    run(world, 240);
    CHECK(world.position(scene.ball) == Near{{0, 100 + 980 / (6.2832F * 6.2832F)}, 0.1F});
    world.destroyJoint(scene.joint);
    run(world, 6);
    CHECK(world.velocity(scene.ball) == Near{{0, 98}, 1});
}

TEST_CASE("A motor reverses between its limits, and a slow one stays awake") {
    Hanging scene{{.angleLimits = {{degrees(-30), degrees(50)}}, .angularMotor = {{degrees(900), 1e12F}}}};
    World& world = scene.world;
    for (const double limit : {50, -30, 50}) {
        world.setAngularMotor(scene.joint, {{degrees(limit > 0 ? 900 : -900), 1e12F}});
        run(world, 50);
        CHECK_THAT(world.jointState(scene.joint).angle.asDegrees(), WithinAbs(limit, 0.01));
        CHECK(world.isAsleep(scene.ball));
    }
    world.setAngularMotor(scene.joint, {{degrees(-0.1), 1e12F}});
    run(world, 120);
    CHECK_THAT(world.jointState(scene.joint).angle.asDegrees(), WithinAbs(49.8, 0.01));
}

TEST_CASE("A drag joint brings a point to its target, with no more than its force") {
    Hanging scene{{.type = JointType::Drag, .anchor = {0, 100}}};
    World& world = scene.world;
    run(world, 60);
    world.setTarget(scene.joint, {300, -50});
    run(world, 60);
    CHECK(world.position(scene.ball) == Near{{300, -50 + 980 / (31.416F * 31.416F)}, 0.05F});

    world.setMaxForce(scene.joint, 3 * 1960.F);
    world.setTarget(scene.joint, {300, -5000});
    run(world, 30);
    CHECK(world.velocity(scene.ball) == Near{{0, -980}, 2});
    CHECK(world.jointState(scene.joint).force == Near{{0, -3 * 1960}, 2});
}

TEST_CASE("An overloaded joint breaks with one event, which outlives it") {
    Hanging scene{{.name = "a rope with a name too long for a small string", .breakForce = 2000.F, .userData = 7}};
    World& world = scene.world;
    run(world, 60);
    REQUIRE(world.containsJoint(scene.joint));
    Snapshot whole;
    world.save(whole);
    for (int attempt = 0; attempt < 2; ++attempt) {
        world.applyForce(scene.ball, {0, 100});
        world.step();
        world.destroy(scene.ball);
        REQUIRE(world.jointBreaks().size() == 1);
        const JointBreak& event = world.jointBreaks()[0];
        CHECK((event.joint == scene.joint && event.b == scene.ball && event.userData == 7));
        CHECK(event.name == "a rope with a name too long for a small string");
        CHECK(event.force == Near{{0, -2060}, 1});
        world.step();
        CHECK(world.jointBreaks().empty());
        world.restore(whole);
    }

    const BodyId shelf = world.create({.hitbox = box({40, 8}), .position = {530, 0}, .mass = 1.F});
    const JointId strong = world.join({}, shelf, {.type = JointType::Weld, .anchor = {500, 0}, .breakTorque = 3e4F});
    run(world, 60);
    REQUIRE(world.containsJoint(strong));
    world.setBreakTorque(strong, 2.9e4F);
    world.step();
    CHECK_FALSE(world.containsJoint(strong));
    CHECK_FALSE(world.isAsleep(shelf));
}

TEST_CASE("Jointed bodies pass through each other unless they ask to collide") {
    const bool collide = GENERATE(false, true);
    World world;
    const BodyId post = addStatic(world, box({20, 20}));
    const BodyId bead = addDynamic(world, circle(5), {-50, 0}, {100, 0});
    const JointId rail = world.join(post, bead, {.type = JointType::Slider, .anchor = {-50, 0}, .collide = collide});
    run(world, 60);
    CHECK(world.position(bead) == Near{{collide ? -15.F : 50.F, 0}, 0.25F});
    world.destroyJoint(rail);
    CHECK(world.mayCollide(post, bead));
}

TEST_CASE("A teleported body brings along what is joined to it") {
    Elbow scene{{.anchor = {50, 0}, .angleLimits = {{degrees(-10), degrees(10)}}}};
    World& world = scene.world;
    SECTION("when it is moved alone") {
        world.teleport(scene.upper, {{1000, 500}, degrees(90)});
    }
    SECTION("unless the game has moved that too, by whatever number of turns") {
        world.teleport(scene.upper, {{1000, 500}, degrees(90)});
        world.teleport(scene.lower, {world.position(scene.lower) + Vec2{925, 550}, degrees(90 - 720)});
    }
    world.step();
    CHECK(world.position(scene.upper) == Near{{1000, 500}});
    CHECK(world.position(scene.lower) == Near{{1000, 550}});
    CHECK(world.velocity(scene.lower) == Near{{}});
    CHECK_THAT(world.jointState(scene.joint).angle.asDegrees(), WithinAbs(0, 0.01));
}

TEST_CASE("A joint that is made after a teleport takes no part in it") {
    Elbow scene;
    World& world = scene.world;
    world.teleport(scene.upper, {{1000, 500}, degrees(270)});
    const BodyId hat = addDynamic(world, circle(5), {1020, 500});
    const JointId strap = world.join(scene.upper, hat, {.type = JointType::Weld, .anchor = {1010, 500}});
    run(world, 5);
    CHECK(world.position(hat) == Near{{1020, 500}});
    CHECK(world.position(scene.lower) == Near{{1000, 450}});
    CHECK_THAT(world.jointState(strap).angle.asDegrees(), WithinAbs(0, 0.01));
}

TEST_CASE("A body that is teleported away from a fixed joint is drawn back, and not thrown") {
    Elbow scene;
    World& world = scene.world;
    world.join({}, scene.upper, {});
    world.teleport(scene.lower, Vec2{600, 300});
    for (int step = 0; step < 60; ++step) {
        world.step();
        REQUIRE(length(world.velocity(scene.lower)) < 1);
    }
    CHECK(world.jointState(scene.joint).length < 0.25F);
    CHECK(length(world.position(scene.lower)) < 75.5F);
}

TEST_CASE("Anchors follow a body's scale, and mirroring both bodies reverses a joint's angles") {
    Elbow scene{{.anchor = {50, 0},
                 .angleLimits = {{degrees(-10), degrees(80)}},
                 .angularMotor = {{degrees(200), 1e12F}},
                 .angle = degrees(30)}};
    World& world = scene.world;
    world.setScale(scene.upper, {2, 1});
    CHECK(world.jointState(scene.joint).anchorA == Near{{75, 0}});
    world.setScale(scene.upper, {-1, 1});
    world.setScale(scene.lower, {-1, 1});
    world.teleport(scene.lower, Vec2{-25, 0});
    CHECK_THAT(world.jointState(scene.joint).length, WithinAbs(0, 0.001));
    CHECK_THAT(world.jointState(scene.joint).angle.asDegrees(), WithinAbs(-30, 0.001));
    world.teleport(scene.upper, Vec2{25, 0});
    run(world, 60);
    CHECK_THAT((world.angle(scene.lower) - world.angle(scene.upper)).asDegrees(), WithinAbs(-50, 0.1));
}

TEST_CASE("A joint outlasts a change of type, and rests while a body is switched off") {
    World world{{.gravity = {0, 980}}};
    const BodyId hook = addStatic(world, {});
    const BodyId ball = addDynamic(world, circle(8), {0, 100});
    const JointId joint = world.join(hook, ball, {});
    run(world, 60);
    REQUIRE(world.isAsleep(ball));

    SECTION("A kinematic body wakes and carries what hangs from it") {
        world.setType(hook, BodyType::Kinematic);
        run(world, 60);
        world.setVelocity(hook, {0, -0.5F});
        run(world, 120);
        CHECK(world.position(ball) == Near{{0, 99}});
    }
    SECTION("Both fall once the hook is dynamic") {
        world.setType(hook, BodyType::Dynamic);
        run(world, 60);
        CHECK(world.position(ball) == Near{{0, 590}, 0.1F});
        CHECK(world.position(hook) == Near{{0, 490}, 0.1F});
    }
    SECTION("Between two static bodies it carries nothing") {
        world.setType(ball, BodyType::Static);
        world.step();
        CHECK(world.jointState(joint).force == Vec2{});
    }
    SECTION("The ball falls while the hook is off") {
        world.setEnabled(hook, false);
        run(world, 30);
        CHECK(world.position(ball) == Near{{0, 222.5F}, 0.1F});
        world.setEnabled(hook, true);
        run(world, 60);
        CHECK(world.position(ball) == Near{{0, 100}, 0.3F});
    }
}

TEST_CASE("A world that is described in the middle of a swing loads with its joints as they were") {
    const JointDef def = GENERATE(
        JointDef{.name = "elbow", .anchor = {50, 0}, .angleLimits = {{degrees(-70), degrees(20)}}, .spring = {{1, 0}}},
        JointDef{.type = JointType::Slider, .anchor = {50, 0}, .axis = {3, 1}, .lengthLimits = {{-5, 30}}},
        JointDef{.type = JointType::Distance, .anchor = {30, 2}, .anchorB = Vec2{70, 0}, .spring = {{2, 0.1F}}},
        JointDef{.type = JointType::Weld, .anchor = {50, 0}, .spring = {{2, 0}}, .breakForce = 1e9F},
        JointDef{
            .type = JointType::Wheel, .anchor = {75, 0}, .angularMotor = {{degrees(90), 1e5F}}, .spring = {{3, 0}}});
    CAPTURE(jointTypeName(def.type));
    Elbow scene{def};
    World& world = scene.world;
    world.join({}, scene.upper, {.type = JointType::Drag, .anchor = {5, 0}, .target = Vec2{0, 30}, .maxForce = 4e4F});
    world.setVelocity(scene.lower, {40, -90});
    run(world, 10);
    World copy{world.describe()};
    CHECK(copy.describeJoint(copy.joints()[0]).name == def.name);
    run(world, 30);
    run(copy, 30);
    CHECK(copy.position(copy.bodies()[1]) == Near{world.position(scene.lower), 0.05F});
    if (def.type != JointType::Distance)
        CHECK_THAT(copy.jointState(copy.joints()[0]).angle.asDegrees(),
                   WithinAbs(world.jointState(scene.joint).angle.asDegrees(), 0.1));
}

TEST_CASE("A backend that knows nothing of joints is refused them by name") {
    Elbow scene;
    World& world = scene.world;
    Snapshot jointed;
    world.save(jointed);
    CHECK(says(jointErrorOf([&] { useListener(world, false); }), "\"listener\" does not simulate joints"));
    CHECK(world.backend() == "carom");
    world.destroyJoint(scene.joint);
    world.useBackend("listener");
    CHECK(says(jointErrorOf([&] { world.join({}, scene.upper, {}); }), "\"listener\""));
    CHECK(says(jointErrorOf([&] { world.restore(jointed); }), "\"listener\""));
    CHECK(world.jointCount() == 0);
}

TEST_CASE("A backend hears of each change to a joint once, and its loads break joints") {
    Elbow scene{{.anchor = {50, 0}, .breakForce = 10.F}};
    World& world = scene.world;
    const BodyId bare = addStatic(world, {});
    Listener& backend = useListener(world, true);
    world.step();
    REQUIRE(backend.defined.size() == 1);
    CHECK(backend.defined[0].localAnchorB == Vec2{-25, 0});
    world.step();
    CHECK(backend.defined.empty());

    world.setSpring(scene.joint, {{2, 0}});
    world.step();
    CHECK((backend.removed.empty() && backend.defined.at(0).def.spring == JointSpring{2, 0}));
    world.setFriction(scene.lower, 1);
    world.step();
    CHECK((backend.removed.size() == 1 && backend.defined.size() == 1));

    backend.bodiesDefined = 0;
    world.join(bare, scene.upper, {.collide = true});
    backend.loads = {{scene.joint, {0, 11}}};
    world.step();
    CHECK(backend.bodiesDefined >= 1);
    CHECK(world.jointBreaks().size() == 1);
    backend.loads.clear();
    world.step();
    CHECK(std::ranges::count(backend.removed, scene.joint) == 1);
}
