/// The names of the kinds of joint, and the checks on a JointDef.
#include "world/joint_edits.hpp"

namespace carom {
namespace {

using namespace detail;

constexpr std::array<std::string_view, 6> jointTypeNames{"hinge", "slider", "distance", "weld", "wheel", "drag"};

/// Refuses each option that the joint's type does not take.
void checkJointOptions(const JointDef& def) {
    using enum JointType;
    const auto onlyFor = [&](bool given, std::string_view option, std::initializer_list<JointType> types) {
        if (given && std::ranges::count(types, def.type) == 0)
            throw Error("a " + std::string{jointTypeName(def.type)} + " joint takes no " + std::string{option});
    };
    onlyFor(def.anchorB.has_value(), "second anchor", {Hinge, Slider, Distance, Weld, Wheel});
    onlyFor(def.angleLimits.has_value(), "limits on its angle", {Hinge});
    onlyFor(def.lengthLimits.has_value(), "limits on its length", {Slider, Distance, Wheel});
    onlyFor(def.angularMotor.has_value(), "angular motor", {Hinge, Wheel});
    onlyFor(def.linearMotor.has_value(), "linear motor", {Slider, Distance});
    onlyFor(def.length.has_value(), "length", {Distance});
    onlyFor(def.target.has_value(), "target", {Drag});
    onlyFor(def.maxForce.has_value(), "maximum force", {Drag});
    if ((def.type == Slider || def.type == Wheel) && def.axis == Vec2{})
        throw Error("its axis is zero, so it has no direction");
}

void checkJointLimits(float min, float max, float least, float most) {
    checkRange("the lower limit", min, least, most);
    checkRange("the upper limit", max, least, most);
    if (min > max)
        throw Error("its limits are the wrong way round: " + text(min) + " is above " + text(max));
}

void checkJointNumbers(const JointDef& def) {
    constexpr float most = std::numeric_limits<float>::max();
    checkVector("anchor", def.anchor);
    checkVector("the second anchor", def.anchorB.value_or(Vec2{}));
    checkVector("axis", def.axis);
    checkVector("target", def.target.value_or(Vec2{}));
    checkRange("angle", def.angle.asDegrees(), -limits::angle, limits::angle);
    checkSize("length", def.length.value_or(0));
    if (const auto& range = def.angleLimits)
        checkJointLimits(range->min.asDegrees(), range->max.asDegrees(), -limits::angle, limits::angle);
    if (const auto& range = def.lengthLimits)
        checkJointLimits(range->min, range->max, def.type == JointType::Distance ? 0 : -limits::coordinate,
                         limits::coordinate);
    if (const auto& motor = def.angularMotor) {
        checkRange("the motor's speed", motor->speed.asDegrees(), -limits::spin * 1.000001, limits::spin * 1.000001);
        checkRange("the motor's torque", motor->maxTorque, 0, most);
    }
    if (const auto& motor = def.linearMotor) {
        checkRange("the motor's speed", motor->speed, -limits::speed, limits::speed);
        checkRange("the motor's force", motor->maxForce, 0, most);
    }
    if (const auto& spring = def.spring) {
        checkRange("the spring's frequency", spring->hertz, 0, limits::springHertz);
        checkRange("the spring's damping", spring->damping, 0, limits::springDamping);
    }
    checkRange("the maximum force", def.maxForce.value_or(0), 0, most);
    checkRange("the breaking force", def.breakForce.value_or(0), 0, most);
    checkRange("the breaking torque", def.breakTorque.value_or(0), 0, most);
}

} // namespace

std::string_view jointTypeName(JointType type) {
    checkRange("the type of joint", static_cast<int>(type), 0, jointTypeNames.size() - 1);
    return jointTypeNames[static_cast<std::size_t>(type)];
}

JointType jointTypeNamed(std::string_view name) {
    const auto found = std::ranges::find(jointTypeNames, name);
    if (found == jointTypeNames.end())
        throw Error("there is no type of joint " + inQuotes(name) + "; there are " +
                    listed(std::vector<std::string>(jointTypeNames.begin(), jointTypeNames.end())));
    return static_cast<JointType>(found - jointTypeNames.begin());
}

void detail::checkJointDef(const JointDef& def) {
    static_cast<void>(jointTypeName(def.type));
    checkJointOptions(def);
    checkJointNumbers(def);
}

void checkJoint(const JointDef& def) {
    onNewJoint(def, [&] { checkJointDef(def); });
}

} // namespace carom
