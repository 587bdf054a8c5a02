// Reads Carom's own hitbox and scene files.
#include "keywords.hpp"
#include "readers.hpp"

#include <carom/collision/world.hpp>

#include <algorithm>
#include <unordered_map>

namespace carom::formats {
namespace {

/// An object that notes which keys were asked for, so that it can warn of the rest.
class Fields {
public:
    explicit Fields(const Value& object) : m_object(object), m_unread(object.members()) {
        if (!object.is(Kind::Object))
            object.mustBe("an object in { }");
    }

    Value operator[](std::string_view key) {
        const Value member = m_object[key];
        if (member && std::erase_if(m_unread, [key](const Value& other) { return other.key() == key; }) > 1)
            m_object.members(key).back().fail("the key appears twice");
        return member;
    }

    /// A key that is missing is often there misspelt, so the message names what has not been read.
    Value at(std::string_view key) {
        if (const Value member = (*this)[key])
            return member;
        const auto alike = std::ranges::find_if(
            m_unread, [key](const Value& other) { return other.key().substr(0, 2) == key.substr(0, 2); });
        m_object.fail(cited(key) + " is missing" +
                      (alike == m_unread.end() ? "" : ", but there is " + cited(alike->key())));
    }

    [[nodiscard]] const Value& object() const { return m_object; }

    void warnOfUnread() const {
        for (const Value& member : m_unread)
            member.warn("unknown key " + cited(member.key()) + " is ignored");
    }

private:
    Value m_object;
    std::vector<Value> m_unread;
};

Fields readHeader(const Value& root) {
    Fields fields(root);
    fields["$schema"];
    fields["format"];
    const Value version = fields.at("version");
    if (version.preciseNumber() > formatVersion)
        version.fail("version " + std::string(version.raw()) + " is newer than this Carom, which reads version 1");
    if (version.preciseNumber() != formatVersion)
        version.mustBe("1");
    return fields;
}

/// One word, or a list of them.
template <typename Enum, std::size_t Count>
Enum readFlags(const Value& value, const Keywords<Enum, Count>& keywords) {
    Enum flags{};
    for (const Value& word : value.is(Kind::List) ? value.items() : std::vector{value})
        flags = flags | readKeyword(word, keywords);
    return flags;
}

Layers readLayers(const Value& list) {
    std::uint32_t bits = 0;
    for (const Value& number : list.items())
        bits |= 1U << number.integer(0, 31);
    return Layers::fromBits(bits);
}

/// Some angles have no exact double in degrees. They come with radians, which count until the degrees are edited.
Angle readAngle(const Value& inDegrees, const Value& inRadians) {
    const Angle angle = inDegrees ? degrees(inDegrees.preciseNumber()) : Angle{};
    if (!inRadians)
        return angle;
    const Angle exact = radians(inRadians.preciseNumber());
    const double difference = std::abs((exact - angle).asPreciseRadians());
    return !inDegrees || difference <= 1e-15 * std::abs(exact.asPreciseRadians()) ? exact : angle;
}

float readLength(const Value& value) {
    if (value.number() < 0)
        value.mustBe("0 or more");
    return value.number();
}

Vec2 readSize(const Value& value) {
    static_cast<void>(value.pair());
    return {readLength(value.items().front()), readLength(value.items().back())};
}

using Content = decltype(HitboxNode::content);

Hitbox readNode(Fields fields);

std::vector<Hitbox> readNodes(const Value& list) {
    const std::vector<Value> items = list.items();
    if (items.size() > limits::hitboxNodes)
        list.fail("a hitbox has more than the limit of " + std::to_string(limits::hitboxNodes) + " nodes");
    std::vector<Hitbox> nodes;
    nodes.reserve(items.size());
    for (const Value& item : items)
        nodes.push_back(readNode(Fields(item)));
    return nodes;
}

Content readPolygon(Fields& fields) {
    const Value list = fields.at("points");
    std::vector<Vec2> points;
    for (const Value& point : list.items())
        points.push_back(point.pair());
    if (fields["convex"].boolean(false))
        return Shape(list.blame([&] { return Polygon(points); }));
    return Outline{std::move(points)};
}

Content readLeaf(Fields& fields) {
    const Value shape = fields["shape"];
    if (shape.raw() == "circle")
        return Shape(Circle{fields["center"].pair({}), readLength(fields.at("radius"))});
    if (shape.raw() == "box")
        return Shape(Box{fields["center"].pair({}), readSize(fields.at("size"))});
    if (shape.raw() == "capsule")
        return Shape(Capsule{fields.at("from").pair(), fields.at("to").pair(), readLength(fields.at("radius"))});
    if (shape.raw() == "segment")
        return Shape(Segment{fields.at("from").pair(), fields.at("to").pair()});
    if (shape.raw() == "polygon")
        return readPolygon(fields);
    shape.mustBe(R"("circle", "box", "capsule", "segment" or "polygon")");
}

Group readGroup(Fields& fields) {
    const Value gate = fields["gate"];
    return {readNodes(fields["children"]), gate ? readKeyword(gate, gateWords) : Gate::Tighter};
}

/// A row is like "0 0 2 1*12", where 1*12 is twelve cells of tile 1.
void readRow(const Value& row, TileGrid& grid) {
    const std::size_t end = grid.cells.size() + static_cast<std::size_t>(grid.columns);
    const std::string text = row.text();
    for (const std::string_view run : split(text, " ")) {
        const std::size_t star = run.find('*');
        const std::optional<TileId> tile = parseNumber<TileId>(run.substr(0, star));
        const auto count = star == std::string_view::npos ? 1 : parseNumber<std::size_t>(run.substr(star + 1));
        if (!tile || !count || *tile > grid.tiles.size())
            row.fail(cited(run) + " is not a tile from 0 to " + std::to_string(grid.tiles.size()) +
                     " or a run like 1*12");
        if (*count > end - grid.cells.size())
            row.fail("the row has more cells than the " + std::to_string(grid.columns) + " columns");
        grid.cells.insert(grid.cells.end(), *count, *tile);
    }
    if (grid.cells.size() != end)
        row.fail("the row has fewer cells than the " + std::to_string(grid.columns) + " columns");
}

TileGrid readGrid(Fields& fields) {
    const std::vector<Value> rows = fields.at("rows").items();
    TileGrid grid{.columns = fields.at("columns").count(), .rows = static_cast<int>(rows.size())};
    fields.object().loader().claimCells(grid.columns, grid.rows, fields.object());
    grid.columnStep = fields["column_step"].pair(grid.columnStep);
    grid.rowStep = fields["row_step"].pair(grid.rowStep);
    grid.tiles = readNodes(fields["tiles"]);
    for (const Value& row : rows)
        readRow(row, grid);
    return grid;
}

HitboxFrame readFrame(Fields fields) {
    HitboxFrame frame{readNode(Fields(fields.at("hitbox")))};
    const Value duration = fields["duration"];
    frame.duration = duration.number(frame.duration);
    if (frame.duration <= 0)
        duration.mustBe("above 0");
    fields.warnOfUnread();
    return frame;
}

Clip readClip(Fields fields) {
    Clip clip{fields.at("name").text(), static_cast<std::size_t>(fields.at("first").count()),
              static_cast<std::size_t>(fields.at("last").count())};
    if (const Value direction = fields["direction"])
        clip.direction = readKeyword(direction, directionWords);
    if (const Value repeat = fields["repeat"])
        clip.repeat = static_cast<unsigned>(repeat.integer(0, std::numeric_limits<unsigned>::max()));
    fields.warnOfUnread();
    return clip;
}

Animation readAnimation(Fields& fields) {
    Animation animation;
    for (const Value& frame : fields["frames"].items())
        animation.frames.push_back(readFrame(Fields(frame)));
    for (const Value& clip : fields["clips"].items())
        animation.clips.push_back(readClip(Fields(clip)));
    return animation;
}

Content readContent(Fields& fields) {
    const Value& node = fields.object();
    constexpr std::array kinds{"shape", "children", "tiles", "frames"};
    if (std::ranges::count_if(kinds, [&](const char* key) { return static_cast<bool>(node[key]); }) != 1)
        node.fail(R"(a node must have exactly one of "shape", "children", "tiles" and "frames")");
    if (node["shape"])
        return readLeaf(fields);
    if (node["children"])
        return readGroup(fields);
    if (node["tiles"])
        return readGrid(fields);
    return readAnimation(fields);
}

Hitbox readNode(Fields fields) {
    HitboxNode node{readContent(fields), fields["name"].text()};
    node.pose = {fields["offset"].pair({}), readAngle(fields["angle"], fields["angle_radians"])};
    if (const Value role = fields["role"])
        node.role = readFlags(role, roleWords);
    if (const Value layer = fields["layer"])
        node.layer = readLayers(layer);
    if (const Value mask = fields["mask"])
        node.mask = readLayers(mask);
    if (const Value priority = fields["priority"])
        node.priority =
            static_cast<int>(priority.integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max()));
    if (const Value sweep = fields["sweep"])
        node.sweep = readKeyword(sweep, sweepWords);
    if (const Value oneWay = fields["one_way"])
        node.oneWay = oneWay.boolean();
    fields.warnOfUnread();
    return fields.object().blame([&] { return Hitbox(std::move(node)); });
}

/// Gives one shared Hitbox to all the bodies that name the same file or spell out the same node.
class SharedHitboxes {
public:
    Hitbox read(const Value& value) {
        const auto [known, isNew] = m_hitboxes.try_emplace(value.fingerprint());
        if (isNew)
            known->second =
                value.is(Kind::Text) ? readAnyHitbox(value.loader().follow(value)) : readNode(Fields(value));
        return known->second;
    }

private:
    std::unordered_map<std::string, Hitbox> m_hitboxes;
};

void readMotion(Fields& fields, BodyDef& body) {
    body.position = fields["position"].pair({});
    body.angle = readAngle(fields["angle"], fields["angle_radians"]);
    body.scale = fields["scale"].pair(body.scale);
    body.origin = fields["origin"].pair({});
    body.velocity = fields["velocity"].pair({});
    body.spin = readAngle(fields["spin"], fields["spin_radians"]);
}

void readMaterial(Fields& fields, BodyDef& body) {
    if (const Value mass = fields["mass"])
        body.mass = mass.number();
    body.friction = fields["friction"].number(body.friction);
    body.restitution = fields["restitution"].number(body.restitution);
    body.damping = fields["damping"].number(body.damping);
    body.gravityScale = fields["gravity_scale"].number(body.gravityScale);
    body.fixedRotation = fields["fixed_rotation"].boolean(body.fixedRotation);
}

void readGameplay(Fields& fields, BodyDef& body) {
    if (const Value report = fields["report"])
        body.report = readFlags(report, reportWords);
    body.hitRules.pierce = fields["pierce"].boolean(body.hitRules.pierce);
    body.hitRules.interval = fields["hit_interval"].number(body.hitRules.interval);
    body.clip = fields["clip"].text();
    if (const Value frame = fields["frame"])
        body.frame = static_cast<std::size_t>(frame.count());
    if (const Value userData = fields["user_data"]) {
        const std::optional<std::uint64_t> number = parseNumber<std::uint64_t>(userData.raw());
        if (!number)
            userData.mustBe("a whole number of up to 64 bits");
        body.userData = *number;
    }
}

BodyDef readBody(Fields fields, SharedHitboxes& hitboxes) {
    BodyDef body{.name = fields["name"].text(), .hitbox = hitboxes.read(fields.at("hitbox"))};
    if (const Value type = fields["type"])
        body.type = readKeyword(type, bodyTypeWords);
    readMotion(fields, body);
    readMaterial(fields, body);
    readGameplay(fields, body);
    fields.warnOfUnread();
    return body;
}

Walls readWalls(Fields fields) {
    Walls walls(Rect{fields.at("min").pair(), fields.at("max").pair()});
    walls.friction = fields["friction"].number(walls.friction);
    walls.restitution = fields["restitution"].number(walls.restitution);
    fields.warnOfUnread();
    return walls;
}

} // namespace

Hitbox readHitboxFile(const Value& root) {
    Fields fields = readHeader(root);
    if (root["frames"] && root["hitbox"])
        root.fail(R"(a hitbox file has "hitbox" or "frames", not both)");
    if (root["frames"])
        return readNode(std::move(fields));
    const Value node = fields.at("hitbox");
    fields.warnOfUnread();
    return readNode(Fields(node));
}

SceneDef readSceneFile(const Value& root) {
    Fields fields = readHeader(root);
    SceneDef scene;
    World trial; // It knows what a scene may hold; trying each part here gives its complaint a place in the file.
    if (const Value gravity = fields["gravity"]) {
        scene.gravity = gravity.pair();
        gravity.blame([&] { trial.setGravity(scene.gravity); });
    }
    if (const Value walls = fields["walls"]) {
        scene.walls = readWalls(Fields(walls));
        walls.blame([&] { trial.setWalls(scene.walls); });
    }
    SharedHitboxes hitboxes;
    for (const Value& body : fields.at("bodies").items()) {
        scene.bodies.push_back(readBody(Fields(body), hitboxes));
        body.blame([&] { trial.create(scene.bodies.back()); });
    }
    fields.warnOfUnread();
    return scene;
}

} // namespace carom::formats
