/// Convex polygons from lists of points.
#include "geometry/check.hpp"
#include "geometry/math.hpp"
#include "geometry/triangulate.hpp"

#include <map>
#include <numeric>

namespace carom {
namespace {

using detail::orientation;
using Ring = std::vector<Vec2>;

void checkOutline(std::span<const Vec2> points) {
    if (points.size() > limits::outlinePoints)
        throw Error("the outline has " + std::to_string(points.size()) + " points, past the limit of " +
                    std::to_string(limits::outlinePoints));
    for (const Vec2 point : points)
        detail::checkVector("a point of the outline", point);
}

/// Leaves out repeated points and points along a straight edge.
Ring cornersOf(std::span<const Vec2> points) {
    Ring distinct(points.begin(), points.end());
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    if (distinct.size() > 1 && distinct.front() == distinct.back())
        distinct.pop_back();
    Ring corners;
    for (std::size_t i = 0; i < distinct.size(); ++i) {
        const Vec2 before = distinct[(i + distinct.size() - 1) % distinct.size()];
        const Vec2 after = distinct[(i + 1) % distinct.size()];
        if (orientation(before, distinct[i], after) != 0 || dot(distinct[i] - before, after - distinct[i]) < 0)
            corners.push_back(distinct[i]);
    }
    return corners;
}

/// True if the corners turn clockwise throughout, and go round once.
bool isClockwiseConvex(const Ring& corners) {
    const std::size_t count = corners.size();
    std::size_t leftmost = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 a = corners[i];
        const Vec2 b = corners[(i + 1) % count];
        const Vec2 c = corners[(i + 2) % count];
        if (orientation(a, b, c) <= 0)
            return false;
        leftmost += detail::SweepOrder{}(b, a) && detail::SweepOrder{}(b, c) ? 1U : 0U;
    }
    return leftmost == 1;
}

/// Empty unless the points make a convex outline.
Ring convexCorners(std::span<const Vec2> points) {
    Ring corners = cornersOf(points);
    if (isClockwiseConvex(corners))
        return corners;
    std::ranges::reverse(corners);
    return isClockwiseConvex(corners) ? corners : Ring{};
}

/// Joins two rings along the edge that runs from `from` to `to` in the first. Empty if that makes no Polygon.
Ring joined(Ring first, Ring second, Vec2 from, Vec2 to) {
    std::ranges::rotate(first, std::ranges::find(first, to));
    std::ranges::rotate(second, std::ranges::find(second, from));
    if (first.back() != from || second.back() != to)
        return {};
    first.insert(first.end(), second.begin() + 1, second.end() - 1);
    const Ring corners = cornersOf(first);
    const bool fits = corners.size() <= limits::polygonPoints && first.size() <= 4 * limits::polygonPoints;
    return fits && isClockwiseConvex(corners) ? first : Ring{};
}

/// Hertel and Mehlhorn's method: removes each diagonal that is not needed, the longest first.
std::vector<Ring> mergeTriangles(const std::vector<std::array<Vec2, 3>>& triangles) {
    struct Diagonal {
        Vec2 from;
        Vec2 to;
        std::size_t first;
        std::size_t second;
    };
    std::vector<Ring> rings;
    std::vector<Diagonal> diagonals;
    std::map<std::array<float, 4>, std::size_t> owners;
    for (const auto& triangle : triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec2 a = triangle[i];
            const Vec2 b = triangle[(i + 1) % 3];
            if (const auto twin = owners.find({b.x, b.y, a.x, a.y}); twin != owners.end())
                diagonals.push_back({a, b, rings.size(), twin->second});
            else
                owners.emplace(std::array{a.x, a.y, b.x, b.y}, rings.size());
        }
        rings.emplace_back(triangle.begin(), triangle.end());
    }
    std::ranges::stable_sort(diagonals, std::greater{}, [](const Diagonal& d) { return length(d.to - d.from); });

    std::vector<std::size_t> mergedInto(rings.size());
    std::iota(mergedInto.begin(), mergedInto.end(), std::size_t{0});
    const auto current = [&](std::size_t ring) {
        while (mergedInto[ring] != ring)
            ring = mergedInto[ring];
        return ring;
    };
    for (const Diagonal& diagonal : diagonals) {
        const std::size_t first = current(diagonal.first);
        const std::size_t second = current(diagonal.second);
        Ring both = joined(rings[first], rings[second], diagonal.from, diagonal.to);
        if (both.empty())
            continue;
        rings[first] = std::move(both);
        rings[second].clear();
        mergedInto[second] = first;
    }
    std::erase_if(rings, [](const Ring& ring) { return ring.empty(); });
    return rings;
}

constexpr const char* noArea = "the outline has no area: it needs three points that are not on one line";

} // namespace

Polygon::Polygon(std::initializer_list<Vec2> points) : Polygon(std::span{points.begin(), points.size()}) {}

Polygon Polygon::rounded(float radius) const {
    detail::checkSize("polygon's radius", radius);
    Polygon result = *this;
    result.m_radius = radius;
    return result;
}

Polygon::Polygon(std::span<const Vec2> points) {
    checkOutline(points);
    const Ring corners = convexCorners(points);
    if (corners.empty())
        throw Error(detail::triangulate(points).empty()
                        ? noArea
                        : "the outline is concave: use polygon() or splitOutline(), which split it");
    if (corners.size() > limits::polygonPoints)
        throw Error("a Polygon has at most " + std::to_string(limits::polygonPoints) + " corners, not " +
                    std::to_string(corners.size()) + ": use polygon() or splitOutline(), which split it");
    std::ranges::copy(corners, m_points.begin());
    m_count = corners.size();
}

std::vector<Polygon> splitOutline(std::span<const Vec2> points) {
    checkOutline(points);
    if (const Ring corners = convexCorners(points); !corners.empty() && corners.size() <= limits::polygonPoints)
        return {Polygon{corners}};
    std::vector<Polygon> pieces;
    for (const Ring& ring : mergeTriangles(detail::triangulate(points))) {
        // A sliver between points of very different magnitude can be flat to within rounding.
        if (const Ring corners = convexCorners(ring); !corners.empty())
            pieces.emplace_back(corners);
    }
    if (pieces.empty())
        throw Error(noArea);
    return pieces;
}

std::vector<Vec2> convexHull(std::span<const Vec2> points) {
    for (const Vec2 point : points)
        detail::checkVector("point", point);
    Ring sorted(points.begin(), points.end());
    std::ranges::sort(sorted, detail::SweepOrder{});
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    if (sorted.size() < 3)
        return sorted;
    // Andrew's monotone chain: the top from left to right, then the bottom back.
    Ring hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t kept = hull.size();
        for (const Vec2 point : sorted) {
            while (hull.size() >= kept + 2 && orientation(hull[hull.size() - 2], hull.back(), point) <= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(sorted);
    }
    return hull;
}

} // namespace carom
