#include "world/joint_edits.hpp"

namespace carom::detail {
namespace {

constexpr JointSpring defaultDragSpring{5, 0.7F};

/// From the world to a body's frame.
Vec2 anchorOn(const Body& body, Vec2 point) {
    return turnBack(body.rotation, Point::at(point) - body.center) + body.localCenter;
}

Joint jointFrom(const State& state, std::uint32_t indexA, std::uint32_t indexB, const JointDef& def) {
    const Body& a = jointedBody(state.bodies, indexA);
    const Body& b = state.bodies[indexB];
    const Vec2 anchorB = def.anchorB.value_or(def.anchor);
    Joint joint{.a = indexA,
                .b = indexB,
                .anchorA = anchorOn(a, def.anchor),
                .anchorB = anchorOn(b, anchorB),
                .axis = turnBack(a.rotation, def.axis == Vec2{} ? Vec2{1, 0} : normalized(def.axis)),
                .reference = b.angle - a.angle - def.angle.asPreciseRadians(),
                .length = length(anchorB - def.anchor),
                .type = def.type};
    setOptions(joint, def);
    return joint;
}

void checkJointBodies(const State& state, BodyId a, BodyId b, const JointDef& def) {
    checkChangeable(state);
    if (a)
        static_cast<void>(indexOf(state, a));
    const std::uint32_t indexB = indexOf(state, b);
    if (a == b)
        throw Error("it would join " + labelOf(state, indexB) + " to itself");
    if (b == state.wallsBody)
        throw Error("the walls can be only its body a");
    if (a && def.type == JointType::Drag)
        throw Error("a drag joint pulls one body towards a point of the world, so it takes no body a");
    if (state.joints.size() >= limits::joints)
        throw Error("the world is at its limit of " + std::to_string(limits::joints) + " joints");
}

} // namespace

std::uint32_t indexOf(const State& state, JointId id) {
    if (state.joints.contains(id))
        return id.index;
    if (!id)
        throw Error("the joint handle is null");
    const auto& details = state.joints.details;
    const bool known = id.index < details.size() && id.generation <= details[id.index].generation;
    throw Error("the handle of joint " + std::to_string(id.index) +
                (known ? " is stale: the joint broke, or it or a body of it was destroyed"
                       : " is stale, or from another world"));
}

std::string jointLabelOf(const State& state, std::uint32_t joint) {
    const auto& name = state.joints.details[joint].name;
    return "joint " + (name ? inQuotes(*name) : std::to_string(joint));
}

void checkNewJoint(const State& state, BodyId a, BodyId b, const JointDef& def) {
    checkJoint(def);
    onNewJoint(def, [&] { checkJointBodies(state, a, b, def); });
}

JointId createJoint(Core& core, BodyId a, BodyId b, const JointDef& def) {
    State& state = core.state;
    const std::uint32_t indexA = a ? a.index : none;
    const std::uint32_t indexB = b.index;
    JointDetails details{.userData = def.userData, .collide = def.collide};
    if (!def.name.empty())
        details.name = std::make_shared<const std::string>(def.name);
    const std::uint32_t index = state.joints.add(jointFrom(state, indexA, indexB, def), std::move(details));
    if (a && !def.collide)
        holdIgnoredPair(core, indexA, indexB);
    changeJoint(core, index);
    return state.joints.idOf(index);
}

void createJoints(Core& core, std::span<const SceneJoint> joints, std::span<const BodyId> bodies) {
    for (const SceneJoint& joint : joints) {
        onNewJoint(joint.def, [&] {
            if (const std::size_t last = std::max(joint.a.value_or(0), joint.b); last >= bodies.size())
                throw Error("there is no body " + std::to_string(last) + " in a scene of " +
                            std::to_string(bodies.size()));
        });
        const BodyId a = joint.a ? bodies[*joint.a] : BodyId{};
        checkNewJoint(core.state, a, bodies[joint.b], joint.def);
        createJoint(core, a, bodies[joint.b], joint.def);
    }
}

std::vector<SceneJoint> sceneJointsOf(const State& state, std::span<const BodyId> bodies) {
    const auto placeOf = [&](std::uint32_t body) -> std::optional<std::size_t> {
        if (body == none || state.idOf(body) == state.wallsBody)
            return std::nullopt;
        return static_cast<std::size_t>(std::ranges::lower_bound(bodies, state.idOf(body)) - bodies.begin());
    };
    std::vector<SceneJoint> joints;
    for (std::uint32_t index = 0; index < state.joints.all.size(); ++index) {
        if (const Joint& joint = state.joints.all[index]; joint.exists()) {
            joints.push_back({placeOf(joint.a), placeOf(joint.b).value(), jointDefOf(state, index)});
            if (const auto& name = state.joints.details[index].name)
                joints.back().def.name = *name;
        }
    }
    return joints;
}

void removeJoint(Core& core, std::uint32_t joint) {
    changeJoint(core, joint);
    const Joint& gone = core.state.joints.all[joint];
    if (gone.a != none && !core.state.joints.details[joint].collide)
        releaseIgnoredPair(core, gone.a, gone.b);
    core.state.joints.remove(joint);
}

JointDef optionsOf(const Joint& joint) {
    JointDef def{.type = joint.type};
    if (joint.limited && joint.type == JointType::Hinge)
        def.angleLimits = {radians(joint.limits.min), radians(joint.limits.max)};
    else if (joint.limited)
        def.lengthLimits = {joint.limits.min, joint.limits.max};
    if (joint.motorized && (joint.type == JointType::Hinge || joint.type == JointType::Wheel))
        def.angularMotor = {radians(joint.motorSpeed), joint.motorForce};
    else if (joint.motorized)
        def.linearMotor = {joint.motorSpeed, joint.motorForce};
    if (joint.sprung)
        def.spring = joint.spring;
    const auto ifFinite = [](float value) { return value < infinity ? std::optional{value} : std::nullopt; };
    if (joint.type == JointType::Drag) {
        def.target = joint.anchorA;
        def.maxForce = ifFinite(joint.motorForce);
    }
    if (joint.type == JointType::Distance)
        def.length = joint.length;
    def.breakForce = ifFinite(joint.breakForce);
    def.breakTorque = ifFinite(joint.breakTorque);
    return def;
}

void setOptions(Joint& joint, const JointDef& def) {
    joint.limited = def.angleLimits || def.lengthLimits;
    joint.limits = def.angleLimits    ? JointRange{def.angleLimits->min.asRadians(), def.angleLimits->max.asRadians()}
                   : def.lengthLimits ? JointRange{def.lengthLimits->min, def.lengthLimits->max}
                                      : JointRange{};
    joint.motorized = def.angularMotor || def.linearMotor;
    const LinearMotor motor = def.angularMotor
                                  ? LinearMotor{def.angularMotor->speed.asRadians(), def.angularMotor->maxTorque}
                                  : def.linearMotor.value_or(LinearMotor{});
    const bool drags = def.type == JointType::Drag;
    joint.motorSpeed = motor.speed;
    joint.motorForce = drags ? def.maxForce.value_or(infinity) : motor.maxForce;
    joint.sprung = def.spring || drags;
    joint.spring = def.spring.value_or(drags ? defaultDragSpring : JointSpring{});
    joint.anchorA = def.target.value_or(joint.anchorA);
    joint.length = def.length.value_or(joint.length);
    joint.breakForce = def.breakForce.value_or(infinity);
    joint.breakTorque = def.breakTorque.value_or(infinity);
}

void changeJoint(Core& core, std::uint32_t index) {
    Joint& joint = core.state.joints.all[index];
    joint.change = std::max(joint.change, JointChange::Options);
    core.state.joints.mayBreak |= joint.breakForce < infinity || joint.breakTorque < infinity;
    for (const std::uint32_t body : {joint.a, joint.b}) {
        if (body != none && core.state.bodies[body].isDynamic())
            change(core, body).idleSeconds = 0;
    }
}

void restartJoints(Core& core, std::uint32_t body) {
    JointSet& joints = core.state.joints;
    joints.forEachOf(body, [&](std::uint32_t index) {
        joints.all[index].force = {};
        joints.all[index].torque = 0;
        joints.all[index].carried = {};
        ++joints.layout;
        changeJoint(core, index);
    });
}

JointDef jointDefOf(const State& state, std::uint32_t index) {
    const Joint& joint = state.joints.all[index];
    const JointState now = jointStateOf(state, index);
    JointDef def = optionsOf(joint);
    def.collide = state.joints.details[index].collide;
    def.userData = state.joints.details[index].userData;
    def.anchor = joint.type == JointType::Drag ? now.anchorB : now.anchorA;
    if (now.anchorB != def.anchor)
        def.anchorB = now.anchorB;
    if (joint.type == JointType::Slider || joint.type == JointType::Wheel)
        def.axis = now.axis;
    if (joint.type != JointType::Distance && joint.type != JointType::Drag)
        def.angle = now.angle;
    return def;
}

JointState jointStateOf(const State& state, std::uint32_t index) {
    const Joint& joint = state.joints.all[index];
    const Body& a = jointedBody(state.bodies, joint.a);
    const Body& b = state.bodies[joint.b];
    const Vec2 armA = armOf(a, joint.anchorA);
    const Vec2 armB = armOf(b, joint.anchorB);
    const Vec2 apart = (b.center + armB) - (a.center + armA);
    const bool slides = joint.type == JointType::Slider || joint.type == JointType::Wheel;
    const Vec2 fixedAxis = turn(a.rotation, joint.axis);
    const Vec2 axis = slides ? fixedAxis : unitOr(apart, fixedAxis);
    const Vec2 velocity = b.velocity + perpendicular(armB) * b.spin - a.velocity - perpendicular(armA + apart) * a.spin;
    return {.joint = state.joints.idOf(index),
            .type = joint.type,
            .a = joint.a != none ? state.idOf(joint.a) : BodyId{},
            .b = state.idOf(joint.b),
            .anchorA = (a.center + armA).rounded(),
            .anchorB = (b.center + armB).rounded(),
            .axis = axis,
            .angle = radians(b.angle - a.angle - joint.reference),
            .spin = radians(b.spin - a.spin),
            .length = slides ? dot(apart, axis) : length(apart),
            .speed = dot(velocity, axis),
            .force = joint.force,
            .torque = joint.torque};
}

} // namespace carom::detail
