#include "geometry/area_meter.hpp"

#include <numbers>

namespace carom::detail {
namespace {

constexpr unsigned arcDirections = 256;

const std::array<Vec2, arcDirections>& arcTable() {
    static const auto table = [] {
        std::array<Vec2, arcDirections> directions;
        for (unsigned i = 0; i < arcDirections / 4; ++i)
            directions[i] = rotationOf(2 * std::numbers::pi * i / arcDirections);
        for (unsigned i = arcDirections / 4; i < arcDirections; ++i)
            directions[i] = perpendicular(directions[i - arcDirections / 4]);
        return directions;
    }();
    return table;
}

/// The place of a direction in the table, from 0 up to its size, with a fraction.
double arcPlaceOf(Vec2 direction) {
    const double turns = angleOf(direction).asPreciseRadians() / (2 * std::numbers::pi);
    return (turns < 0 ? turns + 1 : turns) * arcDirections;
}

bool shareArea(const Rect& a, const Rect& b) {
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

} // namespace

void AreaMeter::clear() {
    m_figureRings = 0;
    clearRegion();
}

void AreaMeter::addToFigure(const Convex& shape) {
    addRing(shape, 4);
    ++m_figureRings;
}

void AreaMeter::clearRegion() {
    m_rings.resize(m_figureRings);
    m_points.resize(m_rings.empty() ? 0 : m_rings.back().end);
}

void AreaMeter::addToRegion(const Convex& shape) {
    // A pond may be far larger than what floats in it.
    addRing(shape, 1);
}

void AreaMeter::append(Ring& ring, Point point) {
    m_points.push_back(point);
    ring.end = m_points.size();
    ring.bounds = merged(ring.bounds, {point.rounded(), point.rounded()});
}

void AreaMeter::addRing(const Convex& shape, unsigned stride) {
    Ring ring{m_points.size(), m_points.size()};
    const auto addArc = [&](Point corner, double from, double to) {
        for (auto place = static_cast<unsigned>(from / stride + 1) * stride; place < to; place += stride)
            append(ring, corner + arcTable()[place % arcDirections] * shape.radius);
    };
    for (unsigned i = 0; i < shape.count; ++i) {
        const Point corner = Point::at(shape.corner(i));
        if (shape.radius == 0) {
            append(ring, corner);
        } else if (shape.count == 1) {
            addArc(corner, 0, arcDirections + 0.5);
        } else {
            const Vec2 before = shape.normal((i + shape.count - 1) % shape.count);
            const double from = arcPlaceOf(before);
            const double turned = std::abs(angleOf(turnBack(before, shape.normal(i))).asPreciseRadians());
            append(ring, corner + before * shape.radius);
            // Half a place is left free at each end, since an edge of no length has no direction to clip along.
            addArc(corner, from + 0.5, from + turned / (2 * std::numbers::pi) * arcDirections - 0.5);
            if (turned * arcDirections > 1)
                append(ring, corner + shape.normal(i) * shape.radius);
        }
    }
    m_rings.push_back(ring);
}

std::pair<Point, Point> AreaMeter::edgeOf(const Ring& ring, std::size_t point) const {
    return {m_points[point], m_points[point + 1 < ring.end ? point + 1 : ring.begin]};
}

Area AreaMeter::areaOf(const Ring& ring) const {
    Area area;
    for (std::size_t i = ring.begin; !ring.empty() && i < ring.end; ++i) {
        const auto [from, to] = edgeOf(ring, i);
        const double triangle = (from.x * to.y - from.y * to.x) / 2;
        area += {triangle, triangle * (from.x + to.x) / 3, triangle * (from.y + to.y) / 3};
    }
    return area;
}

AreaMeter::Ring AreaMeter::clipped(const Ring& ring, Point from, Point to) {
    const auto sideOf = [&](Point point) {
        return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
    };
    const Rect& box = ring.bounds;
    if (sideOf({to.y > from.y ? box.max.x : box.min.x, to.x > from.x ? box.min.y : box.max.y}) >= 0)
        return ring;
    const std::span points = std::span{m_points}.subspan(ring.begin, ring.end - ring.begin);
    if (std::ranges::none_of(points, [&](Point point) { return sideOf(point) < 0; }))
        return ring;
    Ring result{m_points.size(), m_points.size()};
    for (std::size_t i = ring.begin; i < ring.end; ++i) {
        const auto [first, second] = edgeOf(ring, i);
        const double side = sideOf(first);
        const double nextSide = sideOf(second);
        if (side >= 0)
            append(result, first);
        if ((side > 0 && nextSide < 0) || (side < 0 && nextSide > 0)) {
            const double share = side / (side - nextSide);
            append(result, {first.x + (second.x - first.x) * share, first.y + (second.y - first.y) * share});
        }
    }
    return result;
}

void AreaMeter::noteCovers(const Ring& ring, std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
        if (!m_rings[i].empty() && shareArea(ring.bounds, m_rings[i].bounds))
            m_covers.push_back(i);
    }
}

void AreaMeter::addOutside(Ring ring, std::size_t cover, Area& sum) {
    while (cover < m_covers.size() && !shareArea(ring.bounds, m_rings[m_covers[cover]].bounds))
        ++cover;
    if (cover == m_covers.size()) {
        sum += areaOf(ring);
        return;
    }
    // Each edge of the cover cuts off a piece that is outside it. What is left in the end is inside.
    const std::size_t mark = m_points.size();
    const Ring& over = m_rings[m_covers[cover]];
    for (std::size_t i = over.begin; i < over.end && !ring.empty(); ++i) {
        const auto [from, to] = edgeOf(over, i);
        const Ring inside = clipped(ring, from, to);
        if (inside.begin == ring.begin)
            continue;
        if (const Ring outside = clipped(ring, to, from); !outside.empty())
            addOutside(outside, cover + 1, sum);
        ring = inside;
    }
    m_points.resize(mark);
}

Area AreaMeter::uncovered(std::size_t shape) {
    Area sum;
    m_covers.clear();
    noteCovers(m_rings[shape], 0, shape);
    addOutside(m_rings[shape], 0, sum);
    return sum;
}

Area AreaMeter::inRegion(std::size_t shape) {
    Area sum;
    const std::size_t mark = m_points.size();
    for (std::size_t place = m_figureRings; place < m_rings.size(); ++place) {
        const Ring& region = m_rings[place];
        Ring ring = m_rings[shape];
        if (region.empty() || !shareArea(ring.bounds, region.bounds))
            continue;
        for (std::size_t i = region.begin; i < region.end && !ring.empty(); ++i) {
            const auto [from, to] = edgeOf(region, i);
            ring = clipped(ring, from, to);
        }
        if (!ring.empty()) {
            m_covers.clear();
            noteCovers(ring, 0, shape);
            noteCovers(ring, m_figureRings, place);
            addOutside(ring, 0, sum);
        }
        m_points.resize(mark);
    }
    return sum;
}

} // namespace carom::detail
