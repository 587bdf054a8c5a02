#include "enclose.hpp"

#include "precise.hpp"
#include "shuffler.hpp"

#include <algorithm>
#include <limits>

namespace carom::fitting {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

float roundedUp(double value) {
    const auto rounded = static_cast<float>(value);
    return rounded >= value ? rounded : std::nextafter(rounded, std::numeric_limits<float>::max());
}

struct Interval {
    double least = infinity;
    double greatest = -infinity;

    void add(double value) { *this = {std::min(least, value), std::max(greatest, value)}; }
    [[nodiscard]] double size() const { return greatest - least; }
    [[nodiscard]] double middle() const { return (least + greatest) / 2; }
};

Interval extentAlong(std::span<const Vec2> points, Precise axis) {
    Interval extent;
    for (const Vec2 point : points)
        extent.add(axis.dot(point));
    return extent;
}

/// The thinnest capsule on this line that holds the points.
Capsule capsuleOn(Vec2 from, Vec2 to, std::span<const Vec2> points) {
    const Precise along = Precise{to} - from;
    const double inverse = from == to ? 0 : 1 / along.dot(along);
    double furthest = 0;
    for (const Vec2 point : points) {
        const Precise offset = Precise{point} - from;
        const Precise gap = offset - along * std::clamp(offset.dot(along) * inverse, 0.0, 1.0);
        furthest = std::max(furthest, gap.dot(gap));
    }
    return {from, to, roundedUp(std::sqrt(furthest))};
}

double areaOf(const Capsule& capsule) {
    return capsule.radius * (std::numbers::pi * capsule.radius + 2 * (Precise{capsule.to} - capsule.from).length());
}

/// The shortest capsule along the middle of the points, with `widening` times the least radius that can hold them.
Capsule capsuleAlong(Precise axis, double widening, std::span<const Vec2> points) {
    const Interval across = extentAlong(points, axis.turned());
    const double radius = widening * across.size() / 2;
    Interval line;
    for (const Vec2 point : points) {
        const double aside = axis.turned().dot(point) - across.middle();
        const double slack = std::sqrt(std::max(radius * radius - aside * aside, 0.0));
        line = {std::min(line.least, axis.dot(point) + slack), std::max(line.greatest, axis.dot(point) - slack)};
    }
    const Precise middle = axis.turned() * across.middle();
    return capsuleOn((middle + axis * line.least).rounded(), (middle + axis * line.greatest).rounded(), points);
}

/// The unit direction of the edge on which the box of least area rests, by rotating calipers.
Precise bestBoxAxis(std::span<const Vec2> hull) {
    const auto corner = [&](std::size_t i) { return Precise{hull[i % hull.size()]}; };
    const auto furthestFrom = [&](std::size_t i, Precise axis) {
        while (axis.dot(corner(i + 1) - corner(i)) > 0)
            ++i;
        return i;
    };
    Precise best{1, 0};
    double leastArea = infinity;
    std::size_t ahead = 0;
    std::size_t across = 0;
    std::size_t behind = 0;
    for (std::size_t i = 0; i < hull.size(); ++i) {
        const Precise edge = corner(i + 1) - corner(i);
        ahead = furthestFrom(std::max(ahead, i), edge);
        across = furthestFrom(std::max(across, ahead), edge.turned());
        behind = furthestFrom(std::max(behind, across), edge * -1);
        const double area =
            edge.dot(corner(ahead) - corner(behind)) * edge.cross(corner(across) - corner(i)) / edge.dot(edge);
        if (area < leastArea) {
            leastArea = area;
            best = {edge.x / edge.length(), edge.y / edge.length()};
        }
    }
    return best;
}

bool holds(const std::array<Vec2, 4>& corners, std::span<const Vec2> points) {
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Precise edge = Precise{corners[(i + 1) % corners.size()]} - corners[i];
        const auto side = [&](Vec2 point) { return edge.cross(Precise{point} - corners[i]); };
        if (side(corners[(i + 2) % corners.size()]) <= 0 ||
            std::ranges::any_of(points, [&](Vec2 point) { return side(point) < 0; }))
            return false;
    }
    return true;
}

struct Disc {
    Precise center;
    double radius = 0;

    [[nodiscard]] bool lacks(Precise point) const { return (point - center).length() > radius * (1 + 1e-12); }
};

Disc discThrough(Precise a, Precise b) {
    return {(a + b) * 0.5, (b - a).length() / 2};
}

/// The corners of a hull are never in a line.
Disc discThrough(Precise a, Precise b, Precise c) {
    const Precise u = b - a;
    const Precise v = c - a;
    const Precise offset = (u * v.dot(v) - v * u.dot(u)).turned() * (0.5 / u.cross(v));
    return {a + offset, offset.length()};
}

/// The smallest disc around the points that has `rim` on its edge.
Disc discTouching(Vec2 rim, std::span<const Vec2> points) {
    Disc disc{rim};
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!disc.lacks(points[i]))
            continue;
        disc = discThrough(rim, points[i]);
        for (const Vec2 earlier : points.first(i))
            if (disc.lacks(earlier))
                disc = discThrough(rim, points[i], earlier);
    }
    return disc;
}

} // namespace

Box enclosingBox(std::span<const Vec2> hull) {
    const Interval x = extentAlong(hull, {1, 0});
    const Interval y = extentAlong(hull, {0, 1});
    const Vec2 center = Precise{x.middle(), y.middle()}.rounded();
    return {center,
            {2 * roundedUp(std::max(x.greatest - center.x, center.x - x.least)),
             2 * roundedUp(std::max(y.greatest - center.y, center.y - y.least))}};
}

// Welzl's method, which takes linear time on points in a shuffled order.
Circle enclosingCircle(std::span<const Vec2> hull) {
    std::vector<Vec2> points(hull.begin(), hull.end());
    Shuffler{}.shuffle(points);
    Disc disc{points[0]};
    for (std::size_t i = 1; i < points.size(); ++i)
        if (disc.lacks(points[i]))
            disc = discTouching(points[i], std::span{points}.first(i));
    const Vec2 center = disc.center.rounded();
    return {center, capsuleOn(center, center, hull).radius};
}

// The best of a fan of directions and radii, whose ends are then nudged for as long as that helps.
Capsule enclosingCapsule(std::span<const Vec2> hull) {
    if (hull.size() < 3)
        return {hull.front(), hull.back(), 0};
    const Circle circle = enclosingCircle(hull);
    Capsule best{circle.center, circle.center, circle.radius};
    const auto consider = [&](const Capsule& capsule) {
        if (areaOf(capsule) < areaOf(best))
            best = capsule;
    };
    const Precise boxAxis = bestBoxAxis(hull);
    for (int turn = 0; turn < 180; turn += 5) {
        const Precise turned = direction(degrees(turn));
        for (const double widening : {1.0, 1.03, 1.08, 1.15, 1.3})
            consider(capsuleAlong(boxAxis * turned.x + boxAxis.turned() * turned.y, widening, hull));
    }
    float step = best.radius / 8;
    for (int round = 0; round < 32; ++round, step *= 0.85F) {
        for (int turn = 0; turn < 8; ++turn) {
            const Vec2 move = direction(degrees(45 * turn + 17 * round)) * step;
            consider(capsuleOn(best.from + move, best.to, hull));
            consider(capsuleOn(best.from, best.to + move, hull));
            consider(capsuleOn(best.from + move, best.to + move, hull));
        }
    }
    return best;
}

Shape enclosingOrientedBox(std::span<const Vec2> hull) {
    if (hull.size() < 3)
        return Segment{hull.front(), hull.back()};
    const Precise axis = bestBoxAxis(hull);
    const Interval along = extentAlong(hull, axis);
    const Interval across = extentAlong(hull, axis.turned());
    const double leastPad = 1e-8 * (std::abs(along.middle()) + std::abs(across.middle()) + along.size());
    for (double pad = 0;; pad = std::max(2 * pad, leastPad)) {
        const auto at = [&](double u, double v) { return (axis * u + axis.turned() * v).rounded(); };
        const std::array corners{
            at(along.least - pad, across.least - pad), at(along.greatest + pad, across.least - pad),
            at(along.greatest + pad, across.greatest + pad), at(along.least - pad, across.greatest + pad)};
        if (holds(corners, hull))
            return Polygon{corners};
    }
}

// Cuts caps off all round, so that the last piece is a large core and no piece is a long sliver through the middle.
std::vector<Shape> hullPieces(std::span<const Vec2> hull) {
    if (hull.size() < 3)
        return {Segment{hull.front(), hull.back()}};
    std::vector<Shape> pieces;
    std::vector<Vec2> ring(hull.begin(), hull.end());
    std::size_t first = 0;
    while (ring.size() - first > limits::polygonPoints) {
        pieces.emplace_back(Polygon{std::span{ring}.subspan(first, limits::polygonPoints)});
        ring.push_back(ring[first]);
        first += limits::polygonPoints - 1;
    }
    pieces.emplace_back(Polygon{std::span{ring}.subspan(first)});
    return pieces;
}

} // namespace carom::fitting
