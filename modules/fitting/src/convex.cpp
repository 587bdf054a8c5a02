#include "convex.hpp"

#include <iterator>

namespace carom::fitting {
namespace {

void addBoth(Side& side, std::span<const Point> a, std::span<const Point> b) {
    while (!a.empty() || !b.empty()) {
        auto& higher = b.empty() || (!a.empty() && a.front().y <= b.front().y) ? a : b;
        side.add(higher.front());
        higher = higher.subspan(1);
    }
}

int leastX(std::span<const Point> side) {
    return std::ranges::min(side, {}, &Point::x).x;
}

/// Twice the integral of x down the side.
std::int64_t doubledIntegral(std::span<const Point> side) {
    std::int64_t sum = 0;
    for (std::size_t i = 1; i < side.size(); ++i)
        sum += std::int64_t{side[i].x + side[i - 1].x} * (side[i].y - side[i - 1].y);
    return sum;
}

/// The first pixel boundary that is not left of the side at `y`. Drops the edges above `y` from `side`.
int firstColumnAt(std::span<const Point>& side, int y) {
    while (y > side[1].y)
        side = side.subspan(1);
    const Point edge = side[1] - side[0];
    const std::int64_t scaledX = std::int64_t{side[0].x} * edge.y + std::int64_t{edge.x} * (y - side[0].y);
    return -static_cast<int>(floorDivide(-scaledX, std::int64_t{edge.y} * unit));
}

/// True if an edge of a side has all of the opposite side of another polygon beyond it.
bool shutsOut(std::span<const Point> side, std::span<const Point> opposite) {
    const auto separates = [&](Point from, Point to) {
        return std::ranges::all_of(opposite, [&](Point point) {
            return cross(to - from, Point{-point.x, point.y} - from) >= 0;
        });
    };
    return std::ranges::adjacent_find(side, separates) != side.end();
}

} // namespace

Convex::Convex(std::span<Point> points) {
    std::ranges::sort(points, {}, &Point::y);
    for (const Point point : points)
        add(point.y, {point.x, point.x});
}

Convex::Convex(const Convex& a, const Convex& b) {
    addBoth(m_left, a.left(), b.left());
    addBoth(m_mirroredRight, a.mirroredRight(), b.mirroredRight());
}

Bounds Convex::bounds() const {
    return {{leastX(left()), top()}, {-leastX(mirroredRight()), bottom()}};
}

std::int64_t Convex::doubledArea() const {
    return -doubledIntegral(mirroredRight()) - doubledIntegral(left());
}

std::vector<Point> Convex::corners() const {
    std::vector<Point> corners;
    corners.reserve(left().size() + mirroredRight().size());
    for (const Point point : mirroredRight())
        corners.push_back({-point.x, point.y});
    std::copy_if(left().rbegin(), left().rend(), std::back_inserter(corners),
                 [&](Point point) { return point != corners.back() && point != corners.front(); });
    return corners;
}

bool Convex::mayOverlap(const Convex& other) const {
    return !shutsOut(left(), other.mirroredRight()) && !shutsOut(mirroredRight(), other.left()) &&
           !shutsOut(other.left(), mirroredRight()) && !shutsOut(other.mirroredRight(), left());
}

InnerPixels::InnerPixels(const Convex& polygon) : m_firstRow(-floorDivide(-polygon.top(), unit)) {
    auto left = polygon.left();
    auto right = polygon.mirroredRight();
    const auto spanAt = [&](int y) { return Span{firstColumnAt(left, y), -firstColumnAt(right, y)}; };
    if ((m_firstRow + 1) * unit > polygon.bottom())
        return;
    m_rows.resize(static_cast<std::size_t>(polygon.bottom() - m_firstRow * unit) / unit);
    int y = m_firstRow * unit;
    Span above = spanAt(y);
    for (Span& row : m_rows) {
        const Span below = spanAt(y += unit);
        row = {std::max(above.begin, below.begin), std::min(above.end, below.end)};
        above = below;
    }
}

} // namespace carom::fitting
