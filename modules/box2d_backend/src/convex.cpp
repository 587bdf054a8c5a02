#include "convex.hpp"

#include <algorithm>
#include <numeric>

namespace carom::box2d {
namespace {

Convex polygonThrough(std::span<const Vec2> points, float radius) {
    Convex polygon{.count = points.size(), .radius = radius};
    for (std::size_t i = 0; i < points.size(); ++i) {
        polygon.points[i] = points[i];
        polygon.normals[i] = -perpendicular(normalized(points[(i + 1) % points.size()] - points[i]));
    }
    return polygon;
}

Convex inPixels(const Circle& circle) {
    return {.points = {circle.center}, .count = 1, .radius = circle.radius};
}

Convex inPixels(const Capsule& capsule) {
    return {.points = {capsule.from, capsule.to}, .count = 2, .radius = capsule.radius};
}

Convex inPixels(const Segment& segment) {
    return inPixels(Capsule{segment.from, segment.to});
}

Convex inPixels(const Polygon& polygon) {
    return polygonThrough(polygon.points(), polygon.radius());
}

Convex inPixels(const Box& box) {
    const Vec2 half = box.size / 2 - Vec2{box.radius, box.radius};
    const Vec2 min = box.center - half;
    const Vec2 max = box.center + half;
    if (min.x >= max.x || min.y >= max.y)
        return inPixels(Capsule{min, max, box.radius});
    return polygonThrough(std::array{min, Vec2{max.x, min.y}, max, Vec2{min.x, max.y}}, box.radius);
}

} // namespace

Vec2 Convex::center() const {
    return std::accumulate(points.data(), points.data() + count, Vec2{}) / static_cast<float>(count);
}

Convex toConvex(const Shape& shape, Vec2 origin, float pixelsPerMeter) {
    Convex convex = std::visit([](const auto& kind) { return inPixels(kind); }, shape);
    for (Vec2& point : std::span{convex.points.data(), convex.count})
        point = (point - origin) / pixelsPerMeter;
    convex.radius /= pixelsPerMeter;
    if (convex.count > 2)
        return convex;
    convex.radius = std::max(convex.radius, smallestRadius);
    if (convex.count == 2 && length(convex.points[1] - convex.points[0]) < 1.1F * slop)
        return {.points = {convex.center()}, .count = 1, .radius = convex.radius};
    return convex;
}

Convex shaftOf(const Convex& capsule) {
    const Vec2 from = capsule.points[0];
    const Vec2 to = capsule.points[1];
    const Vec2 along = normalized(to - from);
    const Vec2 across = perpendicular(along);
    const Vec2 side = across * capsule.radius;
    return {.points = {from - side, to - side, to + side, from + side},
            .normals = {-across, along, across, -along},
            .count = 4};
}

Convex underSkin(const Convex& polygon, float skin) {
    std::array<Vec2, limits::polygonPoints> miters{}; // How far each corner moves when the edges move by 1.
    float inset = skin;
    for (std::size_t i = 0; i < polygon.count; ++i) {
        const std::size_t before = (i + polygon.count - 1) % polygon.count;
        const Vec2 outward = polygon.normals[before] + polygon.normals[i];
        if (dot(outward, outward) < 1e-6F)
            return polygon;
        miters[i] = outward * (2 / dot(outward, outward));
        const float shorterEdge = std::min(length(polygon.points[i] - polygon.points[before]),
                                           length(polygon.points[i] - polygon.points[(i + 1) % polygon.count]));
        inset = std::min(inset, std::min(skin, 0.4F * shorterEdge) / length(miters[i]));
    }
    Convex inner = polygon;
    for (std::size_t i = 0; i < polygon.count; ++i)
        inner.points[i] -= miters[i] * inset;
    return inner;
}

} // namespace carom::box2d
