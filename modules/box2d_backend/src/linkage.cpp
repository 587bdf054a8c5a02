#include "linkage.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace carom::box2d {
namespace {

// Past these, Box2D's numbers overflow.
constexpr double largestStiffness = 1e30;
constexpr float highestHertz = 1e4F;

float inverseOf(double value) {
    return value > 0 ? static_cast<float>(std::min(1 / value, largestStiffness)) : 0;
}

bool slides(JointType type) {
    return type == JointType::Slider || type == JointType::Wheel;
}

JointMeasure measureOf(const BackendJoint& joint, const JointSpec& spec, const JointEnd& a, const JointEnd& b) {
    JointMeasure now{rotated(spec.anchorA, a.angle), rotated(spec.anchorB, b.angle), rotated(spec.axis, a.angle)};
    const Vec2 apart = b.state.center - a.state.center + now.armB - now.armA;
    if (slides(spec.type))
        now.armA += apart;
    else if (apart != Vec2{})
        now.direction = normalized(apart);
    const float leverA = cross(now.armA, now.direction);
    const float leverB = cross(now.armB, now.direction);
    now.travel = dot(apart, now.direction);
    now.rate = dot(b.state.velocity - a.state.velocity, now.direction) + b.state.spin * leverB - a.state.spin * leverA;
    now.angle = (b.angle - a.angle - joint.referenceAngle).asRadians();
    now.spin = b.state.spin - a.state.spin;
    now.mass = inverseOf(double{a.inverseMass} + b.inverseMass + double{a.inverseInertia} * leverA * leverA +
                         double{b.inverseInertia} * leverB * leverB);
    now.inertia = inverseOf(double{a.inverseInertia} + b.inverseInertia);
    return now;
}

/// The mass on which a linear spring has its frequency. A body that is locked in place moves its anchor by turning.
float sprungMass(const JointEnd& a, const JointEnd& b, const JointMeasure& now) {
    const auto mobility = [](const JointEnd& end, Vec2 arm) {
        return end.locked == Axes::Both ? double{end.inverseInertia} * dot(arm, arm) : end.inverseMass;
    };
    return inverseOf(mobility(a, now.armA) + mobility(b, now.armB));
}

/// The inertia that a torque meets in two bodies that are hinged together.
float sprungInertia(const JointEnd& a, const JointEnd& b, const JointMeasure& now) {
    double xx = 0; // How the anchors part for a force between them, along x and y.
    double yy = 0;
    double xy = 0;
    double x = 0; // And for a torque.
    double y = 0;
    for (const auto& [end, arm] : {std::pair{&a, now.armA}, std::pair{&b, now.armB}}) {
        const double turning = end->inverseInertia;
        xx += (hasAny(end->locked, Axes::X) ? 0 : end->inverseMass) + turning * arm.y * arm.y;
        yy += (hasAny(end->locked, Axes::Y) ? 0 : end->inverseMass) + turning * arm.x * arm.x;
        xy -= turning * arm.x * arm.y;
        x -= turning * arm.y;
        y += turning * arm.x;
    }
    const double determinant = xx * yy - xy * xy;
    const double held = determinant > 0 ? (x * x * yy - 2 * x * y * xy + y * y * xx) / determinant : 0;
    return inverseOf(double{a.inverseInertia} + b.inverseInertia - held);
}

std::optional<Stiffness> stiffnessOf(const JointSpring& spring, float mass) {
    const double rate = 2 * std::numbers::pi * std::min(spring.hertz, highestHertz);
    const Stiffness result{static_cast<float>(std::min(mass * rate * rate, largestStiffness)),
                           static_cast<float>(std::min(2 * rate * mass * spring.damping, largestStiffness))};
    return result.stiffness > 0 ? std::optional{result} : std::nullopt;
}

/// All but the spring, which depends on how the bodies lie.
JointSpec specOf(const BackendJoint& joint, const JointEnd& a, const JointEnd& b, float scale) {
    const JointDef& def = joint.def;
    const auto forceOf = [&](float force) { return std::min(force / scale, static_cast<float>(largestStiffness)); };
    JointSpec spec{.type = def.type,
                   .anchorA = (def.target.value_or(joint.localAnchorA) - a.center) / scale,
                   .anchorB = (joint.localAnchorB - b.center) / scale,
                   .axis = joint.localAxis,
                   .reference = joint.referenceAngle.wrapped().asRadians(),
                   .length = def.length.value_or(0) / scale};
    if (def.angleLimits)
        spec.limits = {def.angleLimits->min.asRadians(), def.angleLimits->max.asRadians()};
    if (def.lengthLimits)
        spec.limits = {def.lengthLimits->min / scale, def.lengthLimits->max / scale};
    if (def.angularMotor)
        spec.motor = {def.angularMotor->speed.asRadians(), forceOf(def.angularMotor->maxTorque / scale)};
    if (def.linearMotor)
        spec.motor = {def.linearMotor->speed / scale, forceOf(def.linearMotor->maxForce)};
    if (def.type == JointType::Drag)
        spec.motor = {0, forceOf(def.maxForce.value_or(limits::force))};
    if (def.breakForce)
        spec.breakForce = *def.breakForce / scale;
    if (def.breakTorque)
        spec.breakTorque = *def.breakTorque / (scale * scale);
    return spec;
}

/// Rewrites the joints that Box2D would misread as ones that do the same. `isSlack` says that it has a spring of 0 Hz.
void simplify(JointSpec& spec, bool isSlack) {
    if (spec.type == JointType::Weld && isSlack)
        spec.type = JointType::Hinge;
    if (spec.type != JointType::Distance)
        return;
    if (spec.limits && spec.limits->max <= std::max(spec.limits->min, slop)) {
        spec.length = spec.limits->max;
        spec.limits.reset();
        spec.motor.reset();
        spec.spring.reset();
    } else if (isSlack && !spec.motor) {
        spec.motor = JointMotor{};
    }
    if (!spec.limits && !spec.motor && !spec.spring && spec.length <= slop)
        spec.type = JointType::Hinge;
}

} // namespace

void Linkage::prepare(Simulation& simulation, const JointEnd& a, const JointEnd& b, float pixelsPerMeter,
                      float seconds) {
    JointSpec spec = specOf(m_joint, a, b, pixelsPerMeter);
    const JointMeasure now = measureOf(m_joint, spec, a, b);
    if (m_joint.def.spring) {
        const bool turns = spec.type == JointType::Hinge || spec.type == JointType::Weld;
        spec.spring = stiffnessOf(*m_joint.def.spring, turns ? sprungInertia(a, b, now) : sprungMass(a, b, now));
    }
    simplify(spec, m_joint.def.spring && !spec.spring);
    const bool acts =
        a.inverseMass + b.inverseMass > 0 && (spec.type != JointType::Drag || (spec.spring && spec.motor->most > 0));
    if (!acts || spec.type != m_spec.type)
        m_constraint.reset();
    m_spec = spec;
    if (acts && !m_constraint)
        m_constraint = simulation.join(a.slot, b.slot.value());
    if (m_constraint)
        m_constraint->prepare(m_spec, now, seconds);
}

JointLoad Linkage::load(const JointEnd& a, const JointEnd& b, float pixelsPerMeter, float seconds) const {
    const Load load = m_constraint ? m_constraint->load(m_spec, measureOf(m_joint, m_spec, a, b), seconds) : Load{};
    const auto inPixels = [](double value) { return static_cast<float>(std::clamp(value, -1e37, 1e37)); };
    const double scale = pixelsPerMeter;
    return {m_joint.joint,
            {inPixels(load.force.x * scale), inPixels(load.force.y * scale)},
            inPixels(load.torque * scale * scale)};
}

BackendJoint lockOf(const BackendBody& body) {
    const Pose& pose = body.motion.pose;
    return {.b = body.motion.body,
            .def = {.type = body.lockedAxes == Axes::Both ? JointType::Hinge : JointType::Wheel},
            .localAnchorA = pose.position + rotated(body.mass.center, pose.angle),
            .localAnchorB = body.mass.center,
            .localAxis = body.lockedAxes == Axes::X ? Vec2{0, 1} : Vec2{1, 0}};
}

} // namespace carom::box2d
