// The words that stand for enumerators and members in files.
#pragma once

#include "document.hpp"
#include "text.hpp"

#include <carom/collision/body.hpp>

namespace carom::formats {

inline constexpr int formatVersion = 1;

template <typename Enum>
struct Keyword {
    std::string_view word;
    Enum value;
};

template <typename Enum, std::size_t Count>
using Keywords = std::array<Keyword<Enum>, Count>;

inline constexpr Keywords<Role, 4> roleWords{
    {{"solid", Role::Solid}, {"sensor", Role::Sensor}, {"hit", Role::Hit}, {"hurt", Role::Hurt}}};
inline constexpr Keywords<Gate, 2> gateWords{{{"circle", Gate::Circle}, {"box", Gate::Box}}};
inline constexpr Keywords<ClashMode, 3> clashWords{
    {{"none", ClashMode::None}, {"report", ClashMode::Report}, {"stop", ClashMode::Stop}}};
inline constexpr Keywords<Sweep, 3> sweepWords{
    {{"motion", Sweep::Motion}, {"none", Sweep::None}, {"poses", Sweep::Poses}}};
inline constexpr Keywords<ClipDirection, 4> directionWords{{{"forward", ClipDirection::Forward},
                                                            {"reverse", ClipDirection::Reverse},
                                                            {"pingpong", ClipDirection::PingPong},
                                                            {"pingpong_reverse", ClipDirection::PingPongReverse}}};
inline constexpr Keywords<BodyType, 3> bodyTypeWords{
    {{"static", BodyType::Static}, {"kinematic", BodyType::Kinematic}, {"dynamic", BodyType::Dynamic}}};
inline constexpr Keywords<Report, 2> reportWords{{{"contacts", Report::Contacts}, {"overlaps", Report::Overlaps}}};
inline constexpr Keywords<Axes, 2> axisWords{{{"x", Axes::X}, {"y", Axes::Y}}};
inline constexpr Keywords<JointType, 6> jointWords{{{"hinge", JointType::Hinge},
                                                    {"slider", JointType::Slider},
                                                    {"distance", JointType::Distance},
                                                    {"weld", JointType::Weld},
                                                    {"wheel", JointType::Wheel},
                                                    {"drag", JointType::Drag}}};

inline constexpr Keywords<std::optional<float> Material::*, 5> materialNumbers{
    {{"friction", &Material::friction},
     {"restitution", &Material::restitution},
     {"density", &Material::density},
     {"surface_speed", &Material::surfaceSpeed},
     {"rolling_resistance", &Material::rollingResistance}}};
inline constexpr Keywords<float ForceField::*, 6> fieldNumbers{{{"density", &ForceField::density},
                                                                {"drag", &ForceField::drag},
                                                                {"point_gravity", &ForceField::pointGravity},
                                                                {"point_push", &ForceField::pointPush},
                                                                {"falloff_radius", &ForceField::falloffRadius},
                                                                {"world_gravity", &ForceField::worldGravity}}};
inline constexpr Keywords<Vec2 ForceField::*, 4> fieldVectors{{{"flow", &ForceField::flow},
                                                               {"gravity", &ForceField::gravity},
                                                               {"push", &ForceField::push},
                                                               {"center", &ForceField::center}}};
inline constexpr Keywords<float MoverSettings::*, 4> moverNumbers{
    {{"step_height", &MoverSettings::stepHeight},
     {"snap_distance", &MoverSettings::snapDistance},
     {"mass", &MoverSettings::mass},
     {"corner_correction", &MoverSettings::cornerCorrection}}};
inline constexpr Keywords<std::optional<float> JointDef::*, 3> jointStrengths{
    {{"max_force", &JointDef::maxForce},
     {"break_force", &JointDef::breakForce},
     {"break_torque", &JointDef::breakTorque}}};

/// Whether a joint's "motor" is in degrees and a torque, and not in px and a force.
[[nodiscard]] constexpr bool hasAngularMotor(JointType type) {
    return type == JointType::Hinge || type == JointType::Wheel;
}

[[nodiscard]] constexpr bool hasAxis(JointType type) {
    return type == JointType::Slider || type == JointType::Wheel;
}

/// True for a distance joint that only its anchors give a length.
[[nodiscard]] inline bool needsSecondAnchor(const JointDef& joint) {
    return joint.type == JointType::Distance && !joint.length && !joint.lengthLimits;
}

template <typename Enum, std::size_t Count>
[[nodiscard]] std::optional<Enum> findKeyword(std::string_view word, const Keywords<Enum, Count>& keywords) {
    for (const Keyword<Enum>& keyword : keywords)
        if (keyword.word == word)
            return keyword.value;
    return std::nullopt;
}

template <typename Enum, std::size_t Count>
[[nodiscard]] Enum readKeyword(const Value& value, const Keywords<Enum, Count>& keywords) {
    if (const std::optional<Enum> found = findKeyword(value.raw(), keywords))
        return *found;
    std::string choices;
    for (const Keyword<Enum>& keyword : keywords)
        choices += (choices.empty() ? "" : &keyword == &keywords.back() ? " or " : ", ") + cited(keyword.word);
    value.mustBe(choices);
}

} // namespace carom::formats
