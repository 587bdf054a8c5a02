// Reads Carom's own hitbox files, and the nodes in scene files.
#include "native_reader.hpp"

#include "readers.hpp"

#include <algorithm>

namespace carom::formats {
namespace {

Layers readLayers(const Value& list) {
    std::uint32_t bits = 0;
    for (const Value& number : list.items())
        bits |= 1U << number.integer(0, 31);
    return Layers::fromBits(bits);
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

float readRounding(Fields& fields) {
    const Value radius = fields["radius"];
    return radius ? readLength(radius) : 0;
}

using Content = decltype(HitboxNode::content);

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
    const float radius = readRounding(fields);
    if (fields["convex"].boolean(false))
        return Shape(list.blame([&] { return Polygon(points).rounded(radius); }));
    return Outline{std::move(points), radius};
}

Content readLeaf(Fields& fields) {
    const Value shape = fields["shape"];
    if (shape.raw() == "circle")
        return Shape(Circle{fields["center"].pair({}), readLength(fields.at("radius"))});
    if (shape.raw() == "box")
        return Shape(Box{fields["center"].pair({}), readSize(fields.at("size")), readRounding(fields)});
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

Material readMaterial(Fields& fields) {
    Material material;
    for (const auto& [key, member] : materialNumbers)
        material.*member = fields.numberIfGiven(key);
    if (const Value id = fields["material_id"])
        material.id = static_cast<MaterialId>(id.integer(0, std::numeric_limits<MaterialId>::max()));
    return material;
}

ForceField readField(Fields fields) {
    ForceField field;
    for (const auto& [key, member] : fieldNumbers)
        field.*member = fields[key].number(field.*member);
    for (const auto& [key, member] : fieldVectors)
        field.*member = fields[key].pair(field.*member);
    field.attached = fields["attached"].boolean(field.attached);
    fields.warnOfUnread();
    return field;
}

} // namespace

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

Angle readAngle(const Value& inDegrees, const Value& inRadians) {
    const Angle angle = inDegrees ? degrees(inDegrees.preciseNumber()) : Angle{};
    if (!inRadians)
        return angle;
    const Angle exact = radians(inRadians.preciseNumber());
    const double difference = std::abs((exact - angle).asPreciseRadians());
    return !inDegrees || difference <= 1e-15 * std::abs(exact.asPreciseRadians()) ? exact : angle;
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
    if (const Value clash = fields["clash"])
        node.clash = readKeyword(clash, clashWords);
    if (const Value oneWay = fields["one_way"])
        node.oneWay = oneWay.boolean();
    node.material = readMaterial(fields);
    if (const Value field = fields["field"])
        node.field = readField(Fields(field));
    fields.warnOfUnread();
    return fields.object().blame([&] { return Hitbox(std::move(node)); });
}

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

} // namespace carom::formats
