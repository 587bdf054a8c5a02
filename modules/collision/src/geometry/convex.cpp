#include "geometry/convex.hpp"

#include <numbers>

namespace carom::detail {
namespace {

/// How far, at most, the polygons around an ellipse stand out from it, less a share for rounding.
float coverTolerance(float largerRadius) {
    return 0.9F * std::max(0.1F, 0.001F * largerRadius);
}

/// A polygon around a circle or capsule. Its corners stand out by at most `share` of the radius.
std::vector<Vec2> coverRound(const Convex& shape, float share) {
    // A half turn in n sides stands out by sec(pi / 2n) - 1 of the radius.
    unsigned sides = 4;
    while (1 / rotationOf(std::numbers::pi / (2 * sides)).x - 1 > share)
        sides += 2;
    const double step = std::numbers::pi / sides;
    const float outer = shape.radius / rotationOf(step / 2).x;
    const Vec2 start = shape.count > 1 ? shape.normal(0) : Vec2{0, -1};
    std::vector<Vec2> corners;
    for (unsigned i = 0; i < 2 * sides; ++i) {
        const Vec2 end = shape.corner(i < sides ? shape.count - 1 : 0);
        corners.push_back(end + turn(rotationOf(step * (i + 0.5)), start) * outer);
    }
    return corners;
}

/// The angle, from 0 to a half turn, by which the outline turns at a corner.
double turnAt(const Convex& shape, unsigned corner) {
    const Vec2 before = shape.normal((corner + shape.count - 1) % shape.count);
    return std::abs(angleOf(turnBack(before, shape.normal(corner))).asPreciseRadians());
}

/// Like coverRound(), for a polygon with a radius.
std::vector<Vec2> coverRoundedPolygon(const Convex& shape, float share) {
    std::vector<Vec2> corners;
    for (unsigned i = 0; i < shape.count; ++i) {
        const double angle = turnAt(shape, i);
        unsigned sides = 1;
        while (rotationOf(angle / (2 * sides)).x * (1 + share) < 1)
            ++sides;
        const double step = angle / sides;
        const float outer = shape.radius / rotationOf(step / 2).x;
        for (unsigned side = sides; side > 0; --side)
            corners.push_back(shape.corner(i) + turn(rotationOf(-step * (side - 0.5)), shape.normal(i)) * outer);
    }
    return corners;
}

/// Adds to a polygon's mass that of its rounding: a rectangle on each edge, and a sector at each corner.
MassProperties withRounding(const Convex& shape, const MassProperties& core) {
    const double r = shape.radius;
    double area = core.mass;
    double second = core.inertia;
    Point moment;
    // Adds a figure whose first and second moments are known about the point `at`.
    const auto add = [&](double itsArea, Vec2 at, Vec2 itsMoment, double itsSecond) {
        area += itsArea;
        moment = {moment.x + itsArea * at.x + itsMoment.x, moment.y + itsArea * at.y + itsMoment.y};
        second += itsSecond + 2 * double{dot(at, itsMoment)} + itsArea * dot(at, at);
    };
    for (unsigned i = 0; i < shape.count; ++i) {
        const Vec2 from = shape.corner(i) - core.center;
        const Vec2 to = shape.corner(shape.next(i)) - core.center;
        const double l = length(to - from);
        add(l * r, (from + to + shape.normal(i) * shape.radius) / 2, {}, l * r * (l * l + r * r) / 12);
        const double angle = turnAt(shape, i);
        const Vec2 chord = shape.normal(i) - shape.normal((i + shape.count - 1) % shape.count);
        add(angle * r * r / 2, from, -perpendicular(chord) * static_cast<float>(r * r * r / 3),
            angle * r * r * r * r / 4);
    }
    return {static_cast<float>(area), core.center + Point{moment.x / area, moment.y / area}.rounded(),
            static_cast<float>(second - (moment.x * moment.x + moment.y * moment.y) / area)};
}

MassProperties roundMass(const Convex& shape) {
    constexpr double pi = std::numbers::pi;
    const Vec2 from = shape.corner(0);
    const Vec2 to = shape.corner(shape.count - 1);
    const double r = shape.radius;
    const double l = length(to - from);
    const double disc = pi * r * r;
    const double bar = 2 * r * l;
    const double inertia = disc * (r * r / 2 + l * l / 4 + 4 * r * l / (3 * pi)) + bar * (4 * r * r + l * l) / 12;
    return {static_cast<float>(disc + bar), (from + to) * 0.5F, static_cast<float>(inertia)};
}

} // namespace

Convex Convex::of(std::span<const Vec2> corners, float radius) {
    Convex result = disc(corners[0], radius);
    for (const Vec2 corner : corners.subspan(1)) {
        if (manhattan(corner - result.corner(result.count - 1)) < 1e-15F || manhattan(corner - corners[0]) < 1e-15F)
            continue;
        result.x[result.count] = corner.x;
        result.y[result.count] = corner.y;
        ++result.count;
    }
    for (unsigned i = 0; i < capacity; ++i) {
        const Vec2 normal = i == 0 || i < result.count
                                ? -perpendicular(unitOr(result.corner(result.next(i)) - result.corner(i), {0, 1}))
                                : result.normal(0);
        result.normalX[i] = normal.x;
        result.normalY[i] = normal.y;
    }
    return result;
}

Convex Convex::of(const Shape& shape) {
    if (const auto* circle = std::get_if<Circle>(&shape))
        return disc(circle->center, circle->radius);
    if (const auto* capsule = std::get_if<Capsule>(&shape))
        return of(std::array{capsule->from, capsule->to}, capsule->radius);
    if (const auto* segment = std::get_if<Segment>(&shape))
        return of(std::array{segment->from, segment->to});
    if (const auto* box = std::get_if<Box>(&shape)) {
        const Vec2 half = box->size * 0.5F - Vec2{box->radius, box->radius};
        const Vec2 min = box->center - half;
        const Vec2 max = box->center + half;
        return of(std::array{min, Vec2{max.x, min.y}, max, Vec2{min.x, max.y}}, box->radius);
    }
    return of(std::get<Polygon>(shape).points(), std::get<Polygon>(shape).radius());
}

Shape Convex::shape() const {
    if (count == 1)
        return Circle{corner(0), radius};
    if (count == 2 && radius > 0)
        return Capsule{corner(0), corner(1), radius};
    std::array<Vec2, capacity> corners{};
    bool upright = count == 4;
    for (unsigned i = 0; i < count; ++i) {
        corners[i] = corner(i);
        upright = upright && (x[i] == x[next(i)] || y[i] == y[next(i)]);
    }
    if (upright)
        return Box{coreBounds().center(), coreBounds().size() + Vec2{2 * radius, 2 * radius}, radius};
    if (count == 2)
        return Segment{corner(0), corner(1)};
    // Rounding can dent or flatten a sliver that lies far from the origin.
    std::vector<Vec2> hull = convexHull(std::span{corners.data(), count});
    if (hull.size() < 3)
        return radius > 0 ? Shape{Capsule{hull.front(), hull.back(), radius}} : Segment{hull.front(), hull.back()};
    std::ranges::rotate(hull, std::ranges::find(hull, corner(0)));
    return Polygon{hull}.rounded(radius);
}

MassProperties Convex::mass() const {
    if (count < 3)
        return roundMass(*this);
    // Summed about the first corner, so that distance from the origin costs no precision.
    double area = 0;
    double momentX = 0;
    double momentY = 0;
    double second = 0;
    for (unsigned i = 1; i + 1 < count; ++i) {
        const double ax = double{x[i]} - x[0];
        const double ay = double{y[i]} - y[0];
        const double bx = double{x[i + 1]} - x[0];
        const double by = double{y[i + 1]} - y[0];
        const double triangle = (ax * by - ay * bx) / 2;
        area += triangle;
        momentX += triangle * (ax + bx) / 3;
        momentY += triangle * (ay + by) / 3;
        second += triangle * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 6;
    }
    MassProperties core{0, coreBounds().center(), 0};
    if (area > 0)
        core = {static_cast<float>(area), Point{x[0] + momentX / area, y[0] + momentY / area}.rounded(),
                static_cast<float>(second - (momentX * momentX + momentY * momentY) / area)};
    return radius > 0 ? withRounding(*this, core) : core;
}

void appendConvexPieces(std::span<const Vec2> corners, std::vector<Convex>& pieces) {
    // Cuts off runs of corners; what is left is again convex, and a seventh of the size.
    std::vector<Vec2> ring(corners.begin(), corners.end());
    while (ring.size() > Convex::capacity) {
        std::vector<Vec2> inner;
        std::size_t first = 0;
        for (; ring.size() - first + inner.size() > Convex::capacity && first + Convex::capacity <= ring.size();
             first += Convex::capacity - 1) {
            pieces.push_back(Convex::of(std::span{ring}.subspan(first, Convex::capacity)));
            inner.push_back(ring[first]);
        }
        inner.insert(inner.end(), ring.begin() + static_cast<std::ptrdiff_t>(first), ring.end());
        ring = std::move(inner);
    }
    pieces.push_back(Convex::of(ring));
}

void appendMapped(const Convex& shape, const Transform& map, std::vector<Convex>& pieces) {
    const Vec2 u = map.xAxis;
    const Vec2 v = map.yAxis;
    const auto apply = [&](Vec2 point) { return u * point.x + v * point.y + map.translation; };
    const bool mirrors = cross(u, v) < 0;
    const float conformal = length({u.x + v.y, u.y - v.x}) / 2;
    const float anticonformal = length({u.x - v.y, u.y + v.x}) / 2;
    const float most = conformal + anticonformal;
    if (shape.radius == 0 || std::min(conformal, anticonformal) <= 1e-6F * most) {
        std::array<Vec2, Convex::capacity> corners{};
        for (unsigned i = 0; i < shape.count; ++i)
            corners[mirrors && shape.count > 2 ? shape.count - 1 - i : i] = apply(shape.corner(i));
        const float scale = std::abs(most - 1) < 1e-6F ? 1 : most;
        pieces.push_back(Convex::of(std::span{corners.data(), shape.count}, shape.radius * scale));
        return;
    }
    const float share = coverTolerance(most * shape.radius) / (most * shape.radius);
    std::vector<Vec2> corners = shape.count > 2 ? coverRoundedPolygon(shape, share) : coverRound(shape, share);
    std::ranges::transform(corners, corners.begin(), apply);
    if (mirrors)
        std::ranges::reverse(corners);
    appendConvexPieces(corners, pieces);
}

} // namespace carom::detail
