#include "tiled/object.hpp"

#include "disk.hpp"
#include "drawn.hpp"

#include <algorithm>
#include <cmath>

namespace carom::formats::tiled {
namespace {

Value formOf(const Value& object) {
    for (const std::string_view key : {"ellipse", "capsule", "polygon", "polyline", "point", "text"})
        if (const Value form = object[key]; form && (form.isXml() || form.raw() != "false"))
            return form;
    return {};
}

bool isNonFinite(const Value& value) {
    return value.is(Kind::Null) || std::ranges::any_of(std::array{"nan", "NaN", "inf", "Inf"}, [&](const char* word) {
               return value.raw().find(word) != std::string_view::npos;
           });
}

std::vector<Vec2> mapped(std::vector<Vec2> points, const Transform& transform) {
    for (Vec2& point : points)
        point = transform.apply(point);
    return points;
}

bool keepsCircles(const Transform& transform) {
    return transform.yAxis == perpendicular(transform.xAxis) || transform.yAxis == -perpendicular(transform.xAxis);
}

/// Four quarters of an ellipse with these radii, in the corners of the rectangle from (0, 0) to `size`.
std::optional<HitboxNode> rounded(Vec2 size, Vec2 radii, const Transform& transform, const Value& source) {
    if (radii.x == 0 || radii.y == 0)
        return rectangle(size, transform, source);
    const float reach = std::max(length(transform.xAxis) * radii.x, length(transform.yAxis) * radii.y);
    if (radii.x == radii.y && keepsCircles(transform)) {
        const Vec2 from = transform.apply(radii);
        const Vec2 to = transform.apply(size - radii);
        return HitboxNode{size.x == size.y ? Shape(Circle{from, reach}) : Shape(Capsule{from, to, reach})};
    }
    // A quarter of n sides strays by about 0.31 r / n², so these keep within 0.1 px, up to a radius of 20,000 px.
    const int sides = reach < 20'000 ? std::max(4, static_cast<int>(std::ceil(std::sqrt(3.1F * reach)))) : 250;
    const std::array centers{size - radii, Vec2{radii.x, size.y - radii.y}, radii, Vec2{size.x - radii.x, radii.y}};
    std::vector<Vec2> points;
    int firstSide = 0;
    for (const Vec2 center : centers) {
        for (int side = firstSide; side <= firstSide + sides; ++side) {
            const Vec2 unit = direction(degrees(90.0 * side / sides));
            points.push_back(transform.apply(center + Vec2{unit.x * radii.x, unit.y * radii.y}));
        }
        firstSide += sides;
    }
    source.loader().claimValues(points.size(), source);
    return filledOutline(source.blame([&] { return convexHull(points); }), source);
}

} // namespace

Value followTo(std::string_view type, const Value& reference) {
    const Value root = reference.loader().follow(reference);
    const std::string_view found = root.isXml() ? root.key() : root["type"].raw();
    if (!root.is(Kind::Object) || (found != type && !(found.empty() && root["tilewidth"] && type == "tileset")))
        reference.fail(display(root.file()) + " is not a Tiled " + std::string(type));
    return root;
}

Transform isometricProjection(Vec2 tileSize, int mapRows) {
    const float across = tileSize.x / tileSize.y / 2;
    return {{across, 0.5F}, {-across, 0.5F}, {static_cast<float>(mapRows) * tileSize.x / 2, 0}};
}

std::optional<HitboxNode> rectangle(Vec2 size, const Transform& transform, const Value& source) {
    const bool isUpright =
        (transform.xAxis.y == 0 && transform.yAxis.x == 0) || (transform.xAxis.x == 0 && transform.yAxis.y == 0);
    if (isUpright && size.x != 0 && size.y != 0) {
        const Vec2 diagonal = transform.applyToVector(size);
        return HitboxNode{Shape(Box{transform.apply(size / 2), {std::abs(diagonal.x), std::abs(diagonal.y)}})};
    }
    return filledOutline(mapped({{}, {size.x, 0}, size, {0, size.y}}, transform), source);
}

std::optional<HitboxNode> ellipse(Vec2 size, const Transform& transform, const Value& source) {
    return rounded(size, size / 2, transform, source);
}

Object::Object(const Value& instance) : m_instance(instance), m_form(formOf(instance)) {
    if (!instance.is(Kind::Object))
        instance.mustBe("an object");
    if (const Value reference = instance["template"]) {
        m_template = followTo("template", reference);
        m_defaults = m_template.at("object");
        if (const Value further = m_defaults["template"]) {
            instance.loader().follow(further);
            further.fail("a template cannot include another template");
        }
        instance.loader().claimValues(m_template.weight(), instance);
        if (!m_form)
            m_form = formOf(m_defaults);
    }
}

Value Object::operator[](std::string_view key) const {
    const Value own = m_instance[key];
    return own ? own : m_defaults[key];
}

bool Object::isUsable() const {
    std::vector<Value> numbers{m_instance["x"],   m_instance["y"],     (*this)["width"],
                               (*this)["height"], (*this)["rotation"], m_form["points"]};
    if (m_form.is(Kind::List))
        for (const Value& point : m_form.items())
            numbers.insert(numbers.end(), {point["x"], point["y"]});
    const auto odd = std::ranges::find_if(numbers, isNonFinite);
    if (odd != numbers.end())
        odd->warn("this is not a finite number, so the object is left out");
    return odd == numbers.end();
}

Annotation Object::annotation() const {
    const auto read = [](const Value& object) {
        return readOwnAnnotation(object["properties"], object["type"].raw().empty() ? object["class"] : object["type"]);
    };
    return read(m_instance).over(read(m_defaults));
}

bool Object::isPointOrLine() const {
    return m_form ? m_form.key() == "point" || m_form.key() == "polyline" : size() == Vec2{};
}

Vec2 Object::size() const {
    return {(*this)["width"].number(0), (*this)["height"].number(0)};
}

Pose Object::pose(const Transform& projection) const {
    const Value rotation = (*this)["rotation"];
    if (std::abs(rotation.number(0)) > limits::angle)
        rotation.mustBe("an angle within the limit of 1e15 degrees");
    return {projection.apply(m_instance.vector()), degrees(rotation.number(0))};
}

std::vector<Vec2> Object::points() const {
    if (!m_form || !m_form.key().starts_with("poly"))
        return {};
    return m_form.isXml() ? pointsInText(m_form["points"]) : pointsInList(m_form);
}

std::optional<HitboxNode> Object::shape(const Transform& transform) const {
    std::optional<HitboxNode> node = drawnShape(transform);
    // Before Tiled had points, a rectangle of no size served as one.
    if (!node && m_form && m_form.key() != "point" && m_form.key() != "text")
        m_instance.warn("the " + std::string(m_form.key()) + " has no size, so it does not collide");
    return node;
}

std::optional<HitboxNode> Object::drawnShape(Transform transform) const {
    const Vec2 extent{std::abs(size().x), std::abs(size().y)};
    if (!m_form || !m_form.key().starts_with("poly"))
        transform.translation = transform.apply((size() - extent) / 2);
    if (!m_form)
        return rectangle(extent, transform, m_instance);
    const float radius = std::min(extent.x, extent.y) / 2;
    if (m_form.key() == "ellipse")
        return ellipse(extent, transform, m_instance);
    if (m_form.key() == "capsule")
        return rounded(extent, {radius, radius}, transform, m_instance);
    if (m_form.key() == "polygon")
        return filledOutline(mapped(points(), transform), m_form);
    if (m_form.key() == "polyline")
        return polyline(mapped(points(), transform), m_form);
    return std::nullopt;
}

} // namespace carom::formats::tiled
