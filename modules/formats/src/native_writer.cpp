// Writes Carom's own hitbox and scene files: a line for each leaf, and nothing that has its default value.
#include "keywords.hpp"
#include "name_index.hpp"

#include <carom/formats/files.hpp>

#include <algorithm>

namespace carom {
namespace formats {
namespace {

/// The shortest digits that give the same bits again.
template <typename Number>
    requires std::is_arithmetic_v<Number>
std::string json(Number value) {
    if (!std::isfinite(value))
        throw Error("a number that is not finite cannot be saved");
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string json(bool value) {
    return value ? "true" : "false";
}

std::string json(const std::string& text) {
    return jsonString(text);
}

std::string json(Vec2 pair) {
    return "[" + json(pair.x) + ", " + json(pair.y) + "]";
}

std::string onOneLine(const std::vector<std::string>& items) {
    std::string text = "[";
    for (const std::string& item : items)
        text.append(text.size() > 1 ? ", " : "").append(item);
    return text + "]";
}

std::string json(Layers layers) {
    std::vector<std::string> numbers;
    for (int layer = 0; layer < 32; ++layer)
        if ((layers.bits() >> layer & 1U) != 0)
            numbers.push_back(json(layer));
    return onOneLine(numbers);
}

std::string json(std::span<const Vec2> points) {
    std::vector<std::string> pairs;
    for (const Vec2 point : points)
        pairs.push_back(json(point));
    return onOneLine(pairs);
}

template <typename Enum, std::size_t Count>
std::string word(Enum value, const Keywords<Enum, Count>& keywords) {
    const auto found = std::ranges::find(keywords, value, &Keyword<Enum>::value);
    if (found == keywords.end())
        throw Error("an enumerator that has no name cannot be saved");
    return jsonString(found->word);
}

template <typename Enum, std::size_t Count>
std::string flagWords(Enum flags, const Keywords<Enum, Count>& keywords) {
    std::vector<std::string> words;
    for (const Keyword<Enum>& keyword : keywords)
        if (hasAny(flags, keyword.value))
            words.push_back(jsonString(keyword.word));
    return words.size() == 1 ? words.front() : onOneLine(words);
}

double nearestDegrees(Angle angle) {
    return angle.asPreciseRadians() / degrees(1).asPreciseRadians();
}

/// The shortest number of degrees that gives exactly this angle, if there is one.
std::optional<double> exactDegrees(Angle angle) {
    const double estimate = nearestDegrees(angle);
    const double infinity = std::numeric_limits<double>::infinity();
    std::optional<double> best;
    for (const double candidate : {estimate, std::nextafter(estimate, -infinity), std::nextafter(estimate, infinity)})
        if (degrees(candidate) == angle && (!best || json(candidate).size() < json(*best).size()))
            best = candidate;
    return best;
}

/// Appends one JSON object to a text, and closes it with finish().
class ObjectWriter {
public:
    ObjectWriter(std::string& text, std::size_t depth) : m_text(text), m_depth(depth) { m_text += '{'; }

    void finish() {
        m_text += '}';
        if (m_text.size() >= limits::fileBytes)
            throw Error("the file would be larger than the limit of " + std::to_string(limits::fileBytes) + " bytes");
    }

    void addJson(std::string_view key, std::string_view value) {
        m_text.append(m_text.back() == '{' ? "\"" : ", \"").append(key).append("\": ").append(value);
    }

    template <typename T>
    void add(std::string_view key, const T& value) {
        addJson(key, json(value));
    }

    template <typename T>
    void add(std::string_view key, const std::optional<T>& value) {
        if (value)
            add(key, *value);
    }

    template <typename T>
    void add(std::string_view key, const T& value, const T& usual) {
        if (json(value) != json(usual)) // As text, so that -0 is not taken for 0.
            add(key, value);
    }

    void addAngle(const std::string& key, Angle angle) {
        if (const std::optional<double> exact = exactDegrees(angle))
            return add(key, *exact, 0.0);
        add(key, nearestDegrees(angle));
        add(key + "_radians", angle.asPreciseRadians());
    }

    template <typename T>
    void addObject(std::string_view key, const T& value, void (*write)(ObjectWriter&, const T&)) {
        addJson(key, {});
        nest(value, write, m_depth);
    }

    template <typename T>
    void addObjects(std::string_view key, const std::vector<T>& values, void (*write)(ObjectWriter&, const T&)) {
        addLines(key, values.size(), [&](std::size_t index) { nest(values[index], write, m_depth + 1); });
    }

    /// A list with each item on a line of its own; `write` appends an item to text().
    template <typename Write>
    void addLines(std::string_view key, std::size_t count, const Write& write) {
        addJson(key, "[");
        for (std::size_t index = 0; index < count; ++index) {
            m_text.append(index == 0 ? "\n" : ",\n").append(2 * (m_depth + 1), ' ');
            write(index);
        }
        if (count > 0)
            m_text.append("\n").append(2 * m_depth, ' ');
        m_text += ']';
    }

    [[nodiscard]] std::string& text() const { return m_text; }

private:
    template <typename T>
    void nest(const T& value, void (*write)(ObjectWriter&, const T&), std::size_t depth) {
        ObjectWriter inner(m_text, depth);
        write(inner, value);
        inner.finish();
    }

    std::string& m_text;
    std::size_t m_depth;
};

void writeNode(ObjectWriter& out, const Hitbox& hitbox);

void writeContent(ObjectWriter& out, const Circle& circle) {
    out.addJson("shape", R"("circle")");
    out.add("center", circle.center, {});
    out.add("radius", circle.radius);
}

void writeContent(ObjectWriter& out, const Box& box) {
    out.addJson("shape", R"("box")");
    out.add("center", box.center, {});
    out.add("size", box.size);
    out.add("radius", box.radius, 0.0F);
}

void writeContent(ObjectWriter& out, const Capsule& capsule) {
    out.addJson("shape", R"("capsule")");
    out.add("from", capsule.from);
    out.add("to", capsule.to);
    out.add("radius", capsule.radius);
}

void writeContent(ObjectWriter& out, const Segment& segment) {
    out.addJson("shape", R"("segment")");
    out.add("from", segment.from);
    out.add("to", segment.to);
}

void writeContent(ObjectWriter& out, const Polygon& polygon) {
    out.addJson("shape", R"("polygon")");
    out.add("convex", true);
    out.add("radius", polygon.radius(), 0.0F);
    out.add("points", polygon.points());
}

void writeContent(ObjectWriter& out, const Outline& outline) {
    out.addJson("shape", R"("polygon")");
    out.add("radius", outline.radius, 0.0F);
    out.add("points", std::span(outline.points));
}

void writeContent(ObjectWriter& out, const Shape& shape) {
    std::visit([&](const auto& some) { writeContent(out, some); }, shape);
}

void writeContent(ObjectWriter& out, const Group& group) {
    if (group.gate != Gate::Tighter)
        out.addJson("gate", word(group.gate, gateWords));
    out.addObjects("children", group.children, writeNode);
}

std::string rowText(std::span<const TileId> row) {
    std::string text;
    for (auto run = row.begin(); run != row.end();) {
        const auto end = std::find_if(run, row.end(), [&](TileId tile) { return tile != *run; });
        text += (text.empty() ? "" : " ") + json(*run) + (end - run > 1 ? "*" + json(end - run) : "");
        run = end;
    }
    return '"' + text + '"';
}

void writeContent(ObjectWriter& out, const TileGrid& grid) {
    const auto columns = static_cast<std::size_t>(grid.columns);
    out.add("columns", grid.columns);
    out.add("column_step", grid.columnStep);
    out.add("row_step", grid.rowStep);
    out.addObjects("tiles", grid.tiles, writeNode);
    out.addLines("rows", static_cast<std::size_t>(grid.rows), [&](std::size_t row) {
        out.text() += rowText(std::span(grid.cells).subspan(row * columns, columns));
    });
}

void writeFrame(ObjectWriter& out, const HitboxFrame& frame) {
    out.add("duration", frame.duration);
    out.addObject("hitbox", frame.hitbox, writeNode);
}

void writeClip(ObjectWriter& out, const Clip& clip) {
    out.add("name", clip.name);
    out.add("first", clip.first);
    out.add("last", clip.last);
    out.addJson("direction", word(clip.direction, directionWords));
    out.add("repeat", clip.repeat, 0U);
}

void writeContent(ObjectWriter& out, const Animation& animation) {
    out.addObjects("frames", animation.frames, writeFrame);
    if (!animation.clips.empty())
        out.addObjects("clips", animation.clips, writeClip);
}

void writeField(ObjectWriter& out, const ForceField& field) {
    const ForceField usual;
    for (const auto& [key, member] : fieldNumbers)
        out.add(key, field.*member, usual.*member);
    for (const auto& [key, member] : fieldVectors)
        out.add(key, field.*member, usual.*member);
    out.add("attached", field.attached, usual.attached);
}

void writeNode(ObjectWriter& out, const Hitbox& hitbox) {
    const HitboxNode& node = hitbox.node();
    out.add("name", node.name, {});
    out.add("offset", node.pose.position, {});
    out.addAngle("angle", node.pose.angle);
    if (node.role)
        out.addJson("role", flagWords(*node.role, roleWords));
    out.add("layer", node.layer);
    out.add("mask", node.mask);
    out.add("priority", node.priority);
    if (node.sweep)
        out.addJson("sweep", word(*node.sweep, sweepWords));
    if (node.clash)
        out.addJson("clash", word(*node.clash, clashWords));
    out.add("one_way", node.oneWay);
    for (const auto& [key, member] : materialNumbers)
        out.add(key, node.material.*member);
    out.add("material_id", node.material.id);
    if (node.field)
        out.addObject("field", *node.field, writeField);
    std::visit([&](const auto& content) { writeContent(out, content); }, node.content);
}

void writeMover(ObjectWriter& out, const MoverSettings& mover) {
    const MoverSettings usual;
    out.add("up", mover.up);
    if (mover.maxSlope == Angle{})
        out.add("max_slope", 0.0F);
    out.addAngle("max_slope", mover.maxSlope);
    for (const auto& [key, member] : moverNumbers)
        out.add(key, mover.*member, usual.*member);
    out.add("pushes", mover.pushes, usual.pushes);
    out.add("strength", mover.strength);
}

void writeBody(ObjectWriter& out, const BodyDef& body) {
    const BodyDef usual;
    out.add("name", body.name);
    out.addJson("type", word(body.type, bodyTypeWords));
    out.add("position", body.position);
    out.addAngle("angle", body.angle);
    out.add("scale", body.scale, usual.scale);
    out.add("origin", body.origin, usual.origin);
    out.add("velocity", body.velocity, usual.velocity);
    out.addAngle("spin", body.spin);
    out.add("mass", body.mass);
    out.add("friction", body.friction, usual.friction);
    out.add("restitution", body.restitution, usual.restitution);
    out.add("damping", body.damping, usual.damping);
    out.add("gravity_scale", body.gravityScale, usual.gravityScale);
    out.add("fixed_rotation", body.fixedRotation, usual.fixedRotation);
    out.add("angular_damping", body.angularDamping);
    if (body.lockedAxes != usual.lockedAxes)
        out.addJson("locked_axes", flagWords(body.lockedAxes, axisWords));
    out.add("top_speed", body.topSpeed);
    out.add("pivot", body.pivot);
    out.add("enabled", body.enabled, usual.enabled);
    out.add("collision_group", static_cast<std::uint32_t>(body.collisionGroup), 0U);
    out.add("filters_contacts", body.filtersContacts, usual.filtersContacts);
    out.add("impact_speed", body.impactSpeed);
    if (body.report != usual.report)
        out.addJson("report", flagWords(body.report, reportWords));
    out.add("pierce", body.hitRules.pierce, usual.hitRules.pierce);
    out.add("hit_interval", body.hitRules.interval, usual.hitRules.interval);
    out.add("clip", body.clip, usual.clip);
    out.add("frame", body.frame);
    out.add("user_data", body.userData, usual.userData);
    if (body.mover)
        out.addObject("mover", *body.mover, writeMover);
    out.addObject("hitbox", body.hitbox, writeNode);
}

void writeWalls(ObjectWriter& out, const Walls& walls) {
    out.add("min", walls.inside.min);
    out.add("max", walls.inside.max);
    out.add("friction", walls.friction, Walls().friction);
    out.add("restitution", walls.restitution, Walls().restitution);
}

void writeMotor(ObjectWriter& out, const AngularMotor& motor) {
    out.addAngle("speed", motor.speed);
    out.add("max", motor.maxTorque);
}

void writeMotor(ObjectWriter& out, const LinearMotor& motor) {
    out.add("speed", motor.speed, 0.0F);
    out.add("max", motor.maxForce);
}

void writeSpring(ObjectWriter& out, const JointSpring& spring) {
    out.add("hertz", spring.hertz);
    out.add("damping", spring.damping, 0.0F);
}

void writeAngleLimits(ObjectWriter& out, const AngleLimits& range) {
    const std::optional<double> min = exactDegrees(range.min);
    const std::optional<double> max = exactDegrees(range.max);
    out.addJson("limits", onOneLine({json(min.value_or(nearestDegrees(range.min))),
                                     json(max.value_or(nearestDegrees(range.max)))}));
    if (!min || !max)
        out.addJson("limits_radians",
                    onOneLine({json(range.min.asPreciseRadians()), json(range.max.asPreciseRadians())}));
}

void writeJointOptions(ObjectWriter& out, const JointDef& joint) {
    const JointDef usual;
    out.add("anchor", joint.anchor);
    if (joint.anchorB || needsSecondAnchor(joint))
        out.add("anchor_b", joint.anchorB.value_or(joint.anchor));
    if (hasAxis(joint.type) || joint.axis != usual.axis)
        out.add("axis", joint.axis);
    out.addAngle("angle", joint.angle);
    out.add("length", joint.length);
    out.add("target", joint.target);
    if (joint.angleLimits)
        writeAngleLimits(out, *joint.angleLimits);
    if (joint.lengthLimits)
        out.add("limits", Vec2{joint.lengthLimits->min, joint.lengthLimits->max});
    if (joint.angularMotor)
        out.addObject("motor", *joint.angularMotor, writeMotor);
    if (joint.linearMotor)
        out.addObject("motor", *joint.linearMotor, writeMotor);
    if (joint.spring)
        out.addObject("spring", *joint.spring, writeSpring);
    for (const auto& [key, member] : jointStrengths)
        out.add(key, joint.*member);
    out.add("collide", joint.collide, usual.collide);
    out.add("user_data", joint.userData, usual.userData);
}

/// Writes what refers to a scene's bodies: by name where that is enough, and otherwise by place.
class LinkWriter {
public:
    explicit LinkWriter(const SceneDef& scene) : m_scene(scene), m_names(scene.bodies) {}

    void write(ObjectWriter& out) const {
        if (const auto& pairs = m_scene.ignoredPairs; !pairs.empty())
            out.addLines("ignored_pairs", pairs.size(), [&](std::size_t index) {
                out.text() += onOneLine({referenceTo(pairs[index].a), referenceTo(pairs[index].b)});
            });
        if (const auto& joints = m_scene.joints; !joints.empty())
            out.addLines("joints", joints.size(), [&](std::size_t index) { writeJoint(out.text(), joints[index]); });
    }

private:
    [[nodiscard]] std::string referenceTo(std::size_t body) const {
        if (body >= m_scene.bodies.size())
            throw Error("a joint or an ignored pair refers to body " + std::to_string(body) + ", but the scene has " +
                        std::to_string(m_scene.bodies.size()) + " bodies");
        const std::string& name = m_scene.bodies[body].name;
        return m_names.find(name).count == 1 ? json(name) : json(body);
    }

    void writeJoint(std::string& text, const SceneJoint& joint) const {
        checkJoint(joint.def); // An option that its type does not take would be read as another.
        ObjectWriter out(text, 1);
        out.addJson("type", word(joint.def.type, jointWords));
        out.add("name", joint.def.name, {});
        if (joint.a)
            out.addJson("a", referenceTo(*joint.a));
        out.addJson("b", referenceTo(joint.b));
        writeJointOptions(out, joint.def);
        out.finish();
    }

    const SceneDef& m_scene;
    NameIndex m_names;
};

ObjectWriter startFile(std::string& text, const std::string& format) {
    ObjectWriter out(text, 0);
    out.add("format", format);
    out.add("version", formatVersion);
    return out;
}

} // namespace
} // namespace formats

std::string toJson(const Hitbox& hitbox) {
    std::string text;
    formats::ObjectWriter out = formats::startFile(text, "carom-hitbox");
    if (std::holds_alternative<Animation>(hitbox.node().content))
        formats::writeNode(out, hitbox);
    else
        out.addObject("hitbox", hitbox, formats::writeNode);
    out.finish();
    return text + '\n';
}

std::string toJson(const SceneDef& scene) {
    std::string text;
    formats::ObjectWriter out = formats::startFile(text, "carom-scene");
    out.add("gravity", scene.gravity, {});
    if (scene.walls)
        out.addObject("walls", *scene.walls, formats::writeWalls);
    out.addObjects("bodies", scene.bodies, formats::writeBody);
    formats::LinkWriter(scene).write(out);
    out.finish();
    return text + '\n';
}

} // namespace carom
