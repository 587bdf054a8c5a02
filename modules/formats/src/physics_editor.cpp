// Each of PhysicsEditor's exporters has its own spelling, axis and origin for the same bodies, fixtures and pieces.
#include "drawn.hpp"
#include "readers.hpp"
#include "text.hpp"

#include <algorithm>

namespace carom {
namespace formats {
namespace {

struct Body {
    std::string name;
    Value value;
};

bool isMatterBody(const Value& value) {
    return value["type"].raw() == "fromPhysicsEditor";
}

bool isP2Body(const Value& value) {
    const std::vector<Value> fixtures = value.members();
    return value.is(Kind::List) && !fixtures.empty() &&
           (fixtures.front()["shape"].is(Kind::List) || fixtures.front().anyOf({"polygons", "circle", "radius"}));
}

/// Only this exporter writes a fixture's values as attributes, and its corners as elements.
bool isAndEngineBody(const Value& body) {
    return !body["anchorpoint"] && (body["numFixtures"] || body["fixture"]["polygon"]["vertex"]);
}

std::vector<Body> bodiesOf(const Value& root) {
    std::vector<Body> bodies;
    if (root.key() == "bodydef") {
        for (const Value& body : (root["bodies"] ? root["bodies"] : root).members("body"))
            bodies.push_back({body.at("name").text(), body});
    } else {
        for (const Value& body : (root.isXml() ? root["bodies"] : root).members())
            if (body.is(Kind::Object) || body.is(Kind::List))
                bodies.push_back({std::string(body.key()), body});
    }
    return bodies;
}

Value chooseBody(const Value& root, const std::string& name) {
    const std::vector<Body> bodies = bodiesOf(root);
    if (bodies.empty())
        root.fail("the export has no bodies");
    if (name.empty() && bodies.size() == 1)
        return bodies.front().value;
    if (const auto found = std::ranges::find(bodies, name, &Body::name); found != bodies.end())
        return found->value;
    std::vector<std::string> all(bodies.size());
    std::ranges::transform(bodies, all.begin(), &Body::name);
    const std::string names = listed(all);
    root.fail(name.empty() ? "the export has several bodies; choose one (carom's --body) of " + names
                           : "the export has no body " + cited(name) + "; it has " + names);
}

Vec2 onePoint(const Value& value) {
    if (value.is(Kind::List))
        return value.pair();
    const std::vector<Vec2> points = pointsInText(value);
    if (points.size() != 1)
        value.mustBe("two numbers");
    return points.front();
}

/// From the export's coordinates to the image's or, with no size, to y down about the export's origin.
Transform toImage(const Value& root, const Value& body, std::optional<Vec2> imageSize) {
    if (!root.isXml())
        return {};
    const Vec2 size = imageSize.value_or(Vec2{});
    if (isAndEngineBody(body))
        return {.translation = size / 2};
    Vec2 origin; // As a fraction of the image, from its bottom left. So it stays for libGDX.
    if (root.key() == "plist" && body["is_dynamic"] && !root["metadata"]["ptm_ratio"])
        origin = {0.5F, 0.5F};
    else if (root["bodies"] && body["anchorpoint"])
        origin = onePoint(body["anchorpoint"]);
    return {{1, 0}, {0, -1}, {origin.x * size.x, (1 - origin.y) * size.y}};
}

/// From a text, from `vertex` elements, or from a list of numbers, of texts or of objects.
std::vector<Vec2> readPoints(const Value& piece) {
    std::vector<Vec2> points;
    if (piece["vertex"]) {
        for (const Value& vertex : piece.members("vertex"))
            points.emplace_back(vertex.at("x").number(), vertex.at("y").number());
        return points;
    }
    if (!piece.is(Kind::List)) {
        if (!piece.isXml() ||
            (trimmed(piece.raw()).empty() && piece.members().size() > piece.members("numVertexes").size()))
            piece.mustBe("a list of points");
        return pointsInText(piece);
    }
    const std::vector<Value> items = piece.items();
    if (!items.empty() && items.front().is(Kind::Object))
        return pointsInList(piece);
    if (piece.isXml()) {
        std::ranges::transform(items, std::back_inserter(points), onePoint);
        return points;
    }
    if (items.size() % 2 != 0)
        piece.mustBe("pairs of numbers");
    for (std::size_t i = 0; i < items.size(); i += 2)
        points.emplace_back(items[i].number(), items[i + 1].number());
    return points;
}

std::vector<Value> piecesOf(const Value& fixture) {
    if (const Value shape = fixture["shape"])
        return {shape};
    if (const Value pieces = fixture.anyOf({"polygons", "vertices"}))
        return !pieces.is(Kind::List) && pieces.isXml() ? pieces.members("polygon") : pieces.items();
    return fixture.members("polygon");
}

std::vector<Hitbox> readShapes(const Value& fixture, const Transform& transform) {
    if (!fixture.is(Kind::Object))
        fixture.mustBe("a fixture");
    std::vector<Hitbox> shapes;
    if (const Value disc = fixture["radius"] ? fixture : fixture["circle"]) {
        const Vec2 center = disc["position"] ? onePoint(disc["position"]) : disc.vector();
        const float radius = disc.at(disc["r"] ? "r" : "radius").number();
        if (radius != 0)
            shapes.push_back(disc.blame([&] { return circle(transform.apply(center), radius); }));
    }
    for (const Value& piece : piecesOf(fixture)) {
        std::vector<Vec2> points = readPoints(piece);
        for (Vec2& point : points)
            point = transform.apply(point);
        if (std::optional<HitboxNode> filled = filledOutline(points, piece))
            shapes.push_back(makePart(std::move(*filled), {}, piece));
    }
    if (shapes.empty())
        fixture.warn("the fixture has no circle and no polygon");
    return shapes;
}

std::optional<Layers> readBits(const Value& value) {
    if (!value)
        return std::nullopt;
    return Layers::fromBits(static_cast<std::uint32_t>(value.integer(-0x80000000LL, 0xFFFFFFFFLL)));
}

void readFilter(const Value& filter, HitboxNode& node) {
    node.layer = readBits(
        filter.anyOf({"category", "categoryBits", "filter_categoryBits", "filter_category_bits", "category_mask"}));
    node.mask = readBits(filter.anyOf({"mask", "maskBits", "filter_maskBits", "filter_mask_bits", "collision_mask"}));
    if (node.layer == Layers::fromBits(1))
        node.layer.reset();
    if (node.mask == Layers::fromBits(0xFFFF) || node.mask == Layers::all()) // Box2D has only 16 bits.
        node.mask.reset();
}

/// Matter keeps the material on the body, and the other exporters on each fixture.
Material readFixtureMaterial(const Value& owner) {
    const auto read = [&](std::initializer_list<std::string_view> keys, float greatest) {
        const Value value = owner.anyOf(keys);
        return owner.orElse(std::optional<float>{}, [&] {
            if (value && (value.number() < 0 || value.number() > greatest))
                value.mustBe("a number from 0 to " + std::to_string(static_cast<long long>(greatest)));
            return value ? std::optional(value.number()) : std::nullopt;
        });
    };
    return {read({"friction"}, limits::friction), read({"restitution", "bounce", "elasticity"}, limits::restitution),
            read({"density"}, limits::density)};
}

Hitbox readFixture(const Value& fixture, const Transform& transform, const PhysicsEditorChoice& choice) {
    HitboxNode node = joined(readShapes(fixture, transform));
    if (choice.materials)
        node.material = readFixtureMaterial(fixture);
    readFilter(fixture["filter"] ? fixture["filter"] : fixture, node);
    const Value sensor = fixture.anyOf({"isSensor", "is_sensor"});
    if (sensor && (sensor.raw().empty() || sensor.boolean())) // In XML, an empty element says yes.
        node.role = Role::Sensor;
    return makePart(std::move(node), fixture.anyOf({"label", "id", "fixtureKey"}).raw(), fixture);
}

std::vector<Value> fixturesOf(const Value& body) {
    if (body.is(Kind::List))
        return body.items();
    return body.isXml() && !body["fixtures"] ? body.members("fixture") : body.at("fixtures").members();
}

} // namespace

bool isPhysicsEditor(const Value& root) {
    if (root.isXml())
        return root.key() == "bodydef" || (root.key() == "plist" && root["bodies"]);
    return root.is(Kind::Object) && !root["format"].is(Kind::Text) &&
           std::ranges::any_of(root.members(), [](const Value& body) { return isMatterBody(body) || isP2Body(body); });
}

Hitbox readPhysicsEditor(const Value& root, const PhysicsEditorChoice& choice) {
    const Value body = chooseBody(root, choice.body);
    const Transform transform = toImage(root, body, choice.imageSize);
    Group fixtures;
    for (const Value& fixture : fixturesOf(body))
        fixtures.children.push_back(readFixture(fixture, transform, choice));
    if (fixtures.children.empty())
        body.warn("the body has no fixtures");
    HitboxNode node{std::move(fixtures)};
    readFilter(body["collisionFilter"], node);
    if (choice.materials)
        node.material = readFixtureMaterial(body);
    return makePart(std::move(node), {}, body);
}

} // namespace formats

std::vector<std::string> physicsEditorBodies(const std::filesystem::path& file, const LoadOptions& options) {
    formats::Loader loader(options);
    std::vector<std::string> names;
    for (formats::Body& body : formats::bodiesOf(formats::openAs(FileFormat::PhysicsEditor, file, loader)))
        names.push_back(std::move(body.name));
    return names;
}

Hitbox loadPhysicsEditor(const std::filesystem::path& file, const PhysicsEditorChoice& choice,
                         const LoadOptions& options) {
    formats::Loader loader(options);
    return formats::readPhysicsEditor(formats::openAs(FileFormat::PhysicsEditor, file, loader), choice);
}

} // namespace carom
