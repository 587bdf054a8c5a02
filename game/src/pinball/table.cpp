#include "pinball/table.hpp"

#include "pinball/drawing.hpp"

#include <algorithm>
#include <charconv>

namespace game {
namespace {

constexpr std::string_view tableAsset = "pinball/table.tmx";
constexpr float flashSeconds = 0.3F;

[[noreturn]] void refuseTable(const std::string& cause) {
    throw Error(std::string{tableAsset} + ": " + cause);
}

std::string_view textIn(const TiledProperties& properties, std::string_view name) {
    const auto found = properties.find(name);
    return found != properties.end() ? std::string_view{found->second} : std::string_view{};
}

/// 0 if the property is not there. In base 16 it is a colour, as in "#ff3a96ff".
std::uint32_t numberIn(const TiledProperties& properties, std::string_view name, int base = 10) {
    std::string_view text = textIn(properties, name);
    text.remove_prefix(text.starts_with('#') ? 1 : 0);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    if (!text.empty() && (error != std::errc{} || end != text.data() + text.size()))
        refuseTable("the property \"" + std::string{name} + "\" is \"" + std::string{text} + "\", and not " +
                    (base == 10 ? "a whole number of 0 or more" : "a colour"));
    return number;
}

} // namespace

Vec2 middleOf(Object fixture) {
    return fixture.transform().apply(fixture.get<Fixture>().middle);
}

bool isOn(Object fixture) {
    return fixture.get<Collider>().isEnabled();
}

Table::Table(Stage& stage)
    : m_stage(stage), m_level(spawnLevel(stage.engine, tableAsset)), m_plunger(m_level.joint("plunger")),
      m_plungerDef(stage.world().describeJoint(m_plunger.id())) {
    stage.world().setGravity({0, static_cast<float>(numberIn(m_level.map.properties, "gravity"))});
    for (const TiledObject& placed : m_level.map.objects)
        if (placed.body)
            addFixture(placed);
    for (const Joint joint : m_level.joints())
        if (joint.name() == "left" || joint.name() == "right")
            addFlipper(joint);
    if (!m_plungerDef.linearMotor || !m_plungerDef.lengthLimits)
        refuseTable("the joint \"plunger\" needs limits and a motor");
    if (all("ball").empty() || spots("serve").empty())
        refuseTable(R"(a table needs a body of the class "ball" and a point of the class "serve")");
    m_serve = spots("serve").front();
    work({}, 0);
}

void Table::addFixture(const TiledObject& placed) const {
    TiledProperties properties = placed.properties;
    const TiledProperties& ofLayer = m_level.map.layers[placed.layer].properties;
    properties.insert(ofLayer.begin(), ofLayer.end());
    const Object object = m_level.objectOf(placed);
    const bool hasColor = !textIn(properties, "color").empty();
    const Transform toLocal = object.transform().inverse();
    std::vector<Vec2> outline;
    if (!properties.contains("corner_radius"))
        for (const Vec2 corner : placed.points)
            outline.push_back(toLocal.apply(corner));
    object.add<Fixture>(
        Fixture{.kind = placed.type,
                .color = hasColor ? std::optional{rgb(numberIn(properties, "color", 16))} : std::nullopt,
                .sound = std::string{textIn(properties, "sound")},
                .points = numberIn(properties, "points"),
                .kick = static_cast<float>(numberIn(properties, "kick")),
                .pieces = object.get<Collider>().hitbox().pieces(),
                .outline = std::move(outline),
                .middle = toLocal.apply(placed.bounds.center())});
    showFixture(object, placed.sprite.has_value());
}

void Table::addFlipper(Joint hinge) {
    const JointDef def = m_stage.world().describeJoint(hinge.id());
    if (!def.angularMotor)
        refuseTable("the joint \"" + def.name + "\" needs a motor");
    const Vec2 reach = normalized(m_stage.world().mass(hinge.state().b).center - def.anchor);
    m_flippers.push_back({hinge, *def.angularMotor, reach, def.name == "left" ? &Buttons::left : &Buttons::right});
}

void Table::work(const Buttons& buttons, float seconds) {
    for (const Flipper& flipper : m_flippers) {
        const bool up = buttons.*flipper.button;
        flipper.hinge.setAngularMotor({{flipper.stroke.speed * (up ? 1 : -0.6), flipper.stroke.maxTorque}});
        if (up && !(m_held.*flipper.button))
            m_stage.play("flipper", 0.7F);
    }
    // Without the motor, the joint's spring throws the plunger against its limit.
    m_plunger.setLinearMotor(buttons.plunger ? m_plungerDef.linearMotor : std::nullopt);
    if (m_held.plunger && !buttons.plunger)
        m_stage.play("plunger", pull());
    m_held = buttons;
    for (const Object object : m_stage.engine.scene().objectsWith<Fixture>())
        object.get<Fixture>().flash = std::max(0.0F, object.get<Fixture>().flash - seconds / flashSeconds);
}

std::vector<Object> Table::all(std::string_view kind) const {
    std::vector<Object> found = m_stage.engine.scene().objectsWith<Fixture>();
    std::erase_if(found, [&](Object object) { return object.get<Fixture>().kind != kind; });
    return found;
}

std::vector<Vec2> Table::spots(std::string_view kind) const {
    std::vector<Vec2> found;
    for (const TiledObject& placed : m_level.map.objects)
        if (placed.type == kind)
            found.push_back(placed.pose.position);
    return found;
}

float Table::pull() const {
    return std::clamp(m_plunger.state().length / std::max(1.0F, m_plungerDef.lengthLimits->max), 0.0F, 1.0F);
}

std::vector<Object> Table::balls() const {
    std::vector<Object> found = all("ball");
    std::erase_if(found, [](Object ball) { return !isOn(ball); });
    return found;
}

bool Table::isOnPlunger(Object ball) const {
    return length(middleOf(ball) - (m_serve + m_plunger.state().axis * m_plunger.state().length)) < 10;
}

bool Table::addBall(Vec2 spot) const {
    for (const Object ball : all("ball")) {
        auto& collider = ball.get<Collider>();
        const Pose pose{spot - ball.get<Fixture>().middle};
        if (isOn(ball) || !m_stage.world().fitsAt(collider.body(), pose))
            continue;
        ball.teleport(pose);
        collider.setVelocity({}).setSpin({}).setEnabled(true);
        return true;
    }
    return false;
}

} // namespace game
