#include "tiled/links.hpp"

#include "keywords.hpp"
#include "name_index.hpp"

namespace carom::formats::tiled {
namespace {

/// The first of several spellings that has a value, or null.
const Property* findSetting(const Properties& settings, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys)
        if (const auto found = settings.find(squeezed(key));
            found != settings.end() && !trimmed(found->second.text).empty())
            return &found->second;
    return nullptr;
}

/// Finds a body by the id of its object, or by its name.
class MapBodies {
public:
    explicit MapBodies(const TiledMap& map) : m_names(map.scene.bodies) {
        for (const TiledObject& object : map.objects)
            m_objects.try_emplace(object.id, object.body);
    }

    /// Nothing for a reference that is not set. `text` is the property's, or one item of it.
    [[nodiscard]] std::optional<std::size_t> find(const Property& property, std::string_view text) const {
        const std::optional<int> id = parseNumber<int>(text);
        const auto [first, count] = m_names.find(m_names.find(text).count > 0 ? text : trimmed(text));
        if (id && (count == 0 || property.refersToObjects()))
            return *id == 0 ? std::nullopt : std::optional(bodyOfObject(*id, property.source));
        if (count == 0)
            property.source.fail("no body is named " + cited(text));
        if (count > 1)
            property.source.fail("several bodies are named " + cited(text) +
                                 "; use a property of the type object or, for a tile layer, give it one_body = true");
        return first;
    }

private:
    [[nodiscard]] std::size_t bodyOfObject(int id, const Value& source) const {
        const auto found = m_objects.find(id);
        if (found == m_objects.end())
            source.fail("the map has no object " + std::to_string(id));
        if (!found->second)
            source.fail("object " + std::to_string(id) + " does not collide, so it has no body");
        return *found->second;
    }

    NameIndex m_names;
    std::unordered_map<int, std::optional<std::size_t>> m_objects;
};

/// The member of a class cannot be left unset, so an option of 0 is one that is left out.
class JointObjectReader {
public:
    JointObjectReader(const Link& link, const TiledObject& object)
        : m_link(link), m_object(object),
          m_joint{*link.joint, object.name.empty() ? "object " + std::to_string(object.id) : object.name} {}

    SceneJoint read(const MapBodies& bodies) && {
        const auto bodyAt = [&](std::string_view key, std::string_view longer) {
            const Property* property = findSetting(m_link.settings, {longer, key});
            return property != nullptr ? bodies.find(*property, property->text) : std::nullopt;
        };
        const std::optional<std::size_t> a = bodyAt("a", "body_a");
        const std::optional<std::size_t> b = bodyAt("b", "body_b");
        if (!b)
            m_link.source.fail(R"(the joint's property "b" refers to no object)");
        readLimits();
        readDrive();
        for (const auto& [key, member] : jointStrengths)
            m_joint.*member = number(key);
        m_joint.length = number("length");
        m_joint.angle = degrees(number("angle").value_or(0));
        m_joint.collide = parsed("collide", parseBool, "true or false").value_or(false);
        readPoints();
        return {a, *b, std::move(m_joint)};
    }

private:
    template <typename T>
    [[nodiscard]] std::optional<T> parsed(std::string_view key, std::optional<T> (*parse)(std::string_view),
                                          const char* wanted) const {
        const Property* property = findSetting(m_link.settings, {key});
        if (property == nullptr)
            return std::nullopt;
        const std::optional<T> value = parse(property->text);
        if (!value)
            property->source.fail("joint " + cited(m_joint.name) + ": " + cited(property->text) + " is not " + wanted);
        return *value != T{} ? value : std::nullopt;
    }

    [[nodiscard]] std::optional<float> number(std::string_view key) const {
        return parsed(key, parseNumber<float>, "a number, such as 2.5");
    }

    /// From one property with two numbers, or from one for each.
    [[nodiscard]] std::optional<Vec2> pair(std::string_view key, std::string_view first,
                                           std::string_view second) const {
        const Vec2 apart{number(first).value_or(0), number(second).value_or(0)};
        return apart != Vec2{} ? apart : parsed(key, parsePair, "two numbers, such as -30, 45");
    }

    void readLimits() {
        const std::optional<Vec2> range = pair("limits", "limits_min", "limits_max");
        if (range && m_joint.type == JointType::Hinge)
            m_joint.angleLimits = {degrees(range->x), degrees(range->y)};
        else if (range)
            m_joint.lengthLimits = {range->x, range->y};
    }

    void readDrive() {
        const float speed = number("motor_speed").value_or(0);
        const std::optional<float> most = number("motor_max");
        if (speed != 0 && !most)
            m_link.source.fail(R"(the joint has a "motor_speed", but no "motor_max" to reach it with)");
        if (most && hasAngularMotor(m_joint.type))
            m_joint.angularMotor = {degrees(speed), *most};
        else if (most)
            m_joint.linearMotor = {speed, *most};
        if (const std::optional<float> hertz = number("spring_hertz"))
            m_joint.spring = {*hertz, number("spring_damping").value_or(0)};
    }

    void readPoints() {
        const std::vector<Vec2>& line = m_object.points;
        m_joint.anchor = line.empty() ? m_object.pose.position : line.front();
        const std::optional<Vec2> end = line.size() > 1 ? std::optional(line.back()) : std::nullopt;
        if (m_joint.type == JointType::Drag)
            m_joint.target = end;
        if (m_joint.type == JointType::Distance)
            m_joint.anchorB = end;
        if (!end && needsSecondAnchor(m_joint))
            m_link.source.fail("a distance joint has two ends, so draw it as a polyline");
        if (!hasAxis(m_joint.type))
            return;
        const std::optional<Vec2> axis = pair("axis", "axis_x", "axis_y");
        if (!axis && !end)
            m_link.source.fail(R"(the joint needs an axis: draw it as a polyline, or give it the property "axis")");
        m_joint.axis = axis ? *axis : *end - m_joint.anchor;
    }

    const Link& m_link;
    const TiledObject& m_object;
    JointDef m_joint;
};

} // namespace

std::optional<JointType> jointTypeOf(const Properties& settings, bool isPointOrLine) {
    const Property* property = findSetting(settings, {"joint", "joint_type"});
    if (property == nullptr)
        return std::nullopt;
    const std::optional<JointType> type = findKeyword(squeezed(property->text), jointWords);
    const std::string fault = !type ? cited(property->text) + " is not hinge, slider, distance, weld, wheel or drag"
                              : !isPointOrLine ? "it is neither a point nor a polyline"
                              : findSetting(settings, {"body_b", "b"}) == nullptr ? R"(it has no property "b")"
                                                                                  : "";
    if (fault.empty())
        return type;
    property->source.warn("the object is no joint, since " + fault);
    return std::nullopt;
}

void addLinks(std::span<const Link> links, LevelDraft& draft) {
    if (links.empty())
        return;
    const MapBodies bodies(draft.map);
    for (const Link& link : links) {
        TiledObject& object = draft.map.objects[link.object];
        if (link.joint) {
            object.joint = draft.addJoint(JointObjectReader(link, object).read(bodies), link.source);
            continue;
        }
        const Property& ignored = link.settings.at(ignoredBodiesKey);
        for (const std::string_view item : split(trimmed(ignored.text), ",;"))
            if (const std::optional<std::size_t> other = bodies.find(ignored, item))
                draft.addIgnoredPair({*object.body, *other}, ignored.source);
    }
}

} // namespace carom::formats::tiled
