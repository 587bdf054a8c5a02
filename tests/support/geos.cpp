#include "support/geos.hpp"

#define GEOS_USE_ONLY_R_API
#include <cmath>
#include <geos_c.h>

namespace carom::test {
namespace {

constexpr int chordsPerQuarter = 64;

GEOSContextHandle_t context() {
    static const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> handle{GEOS_init_r(),
                                                                                             GEOS_finish_r};
    return handle.get();
}

std::shared_ptr<GEOSGeometry> own(GEOSGeometry* geometry) {
    if (geometry == nullptr) {
        throw std::runtime_error("GEOS failed");
    }
    return {geometry, [](GEOSGeometry* owned) { GEOSGeom_destroy_r(context(), owned); }};
}

using Point = std::array<double, 2>;

// Everything within `radius` of the points' hull.
struct Rounded {
    std::vector<Point> points;
    double radius = 0;

    Rounded(std::span<const Vec2> corners, double rounding) : radius(rounding) {
        for (const Vec2 corner : corners) {
            points.push_back({corner.x, corner.y});
        }
    }
};

Rounded roundedOf(const Shape& shape) {
    if (const auto* circle = std::get_if<Circle>(&shape)) {
        return {std::array{circle->center}, circle->radius};
    }
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        return {std::array{capsule->from, capsule->to}, capsule->radius};
    }
    if (const auto* line = std::get_if<Segment>(&shape)) {
        return {std::array{line->from, line->to}, 0};
    }
    if (const auto* box = std::get_if<Box>(&shape)) {
        const Vec2 low = box->center - box->size / 2;
        const Vec2 high = box->center + box->size / 2;
        return {std::array{low, Vec2{high.x, low.y}, high, Vec2{low.x, high.y}}, 0};
    }
    return {std::get<Polygon>(shape).points(), 0};
}

Rounded roundedAt(const Shape& shape, Pose pose) {
    const double cos = std::cos(pose.angle.asPreciseRadians());
    const double sin = std::sin(pose.angle.asPreciseRadians());
    Rounded rounded = roundedOf(shape);
    for (Point& p : rounded.points) {
        p = {pose.position.x + cos * p[0] - sin * p[1], pose.position.y + sin * p[0] + cos * p[1]};
    }
    return rounded;
}

std::shared_ptr<GEOSGeometry> cloudOf(const std::vector<Point>& points) {
    std::vector<GEOSGeometry*> members;
    members.reserve(points.size());
    for (const Point& point : points) {
        members.push_back(GEOSGeom_createPointFromXY_r(context(), point[0], point[1]));
    }
    return own(
        GEOSGeom_createCollection_r(context(), GEOS_MULTIPOINT, members.data(), static_cast<unsigned>(members.size())));
}

GEOSGeometry* hullOf(const std::vector<Point>& points) {
    return GEOSConvexHull_r(context(), cloudOf(points).get());
}

GEOSGeometry* geometryOf(const Rounded& rounded, const Transform& map) {
    const int spokes = rounded.radius > 0 ? 4 * chordsPerQuarter : 1;
    std::vector<Point> rim;
    for (const Point& point : rounded.points) {
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const double turn = 2 * std::numbers::pi * spoke / spokes;
            const double x = point[0] + rounded.radius * std::cos(turn);
            const double y = point[1] + rounded.radius * std::sin(turn);
            rim.push_back({map.translation.x + map.xAxis.x * x + map.yAxis.x * y,
                           map.translation.y + map.xAxis.y * x + map.yAxis.y * y});
        }
    }
    return hullOf(rim);
}

double distanceBetween(const GEOSGeometry* a, const GEOSGeometry* b) {
    double result = NAN;
    GEOSDistance_r(context(), a, b, &result);
    return result;
}

} // namespace

Region::Region(GEOSGeom_t* owned) : m_geometry(own(owned)) {}
Region::Region() : Region(GEOSGeom_createEmptyPolygon_r(context())) {}
Region::Region(const Shape& shape, const Transform& transform) : Region(geometryOf(roundedOf(shape), transform)) {}
Region::Region(const Shape& shape, Pose pose) : Region(geometryOf(roundedAt(shape, pose), {})) {}

Region Region::inside(std::span<const Vec2> outline) {
    const auto count = static_cast<unsigned>(outline.size());
    GEOSCoordSequence* ring = GEOSCoordSeq_create_r(context(), count + 1, 2);
    for (unsigned i = 0; i <= count; ++i) {
        GEOSCoordSeq_setXY_r(context(), ring, i, outline[i % count].x, outline[i % count].y);
    }
    return Region{GEOSGeom_createPolygon_r(context(), GEOSGeom_createLinearRing_r(context(), ring), nullptr, 0)};
}

Region Region::unionOf(std::span<const Region> regions) {
    std::vector<GEOSGeometry*> members;
    for (const Region& region : regions) {
        members.push_back(GEOSGeom_clone_r(context(), region.m_geometry.get()));
    }
    const auto all = own(GEOSGeom_createCollection_r(context(), GEOS_GEOMETRYCOLLECTION, members.data(),
                                                     static_cast<unsigned>(members.size())));
    return Region{GEOSUnaryUnion_r(context(), all.get())};
}

Region Region::operator|(const Region& other) const {
    return Region{GEOSUnion_r(context(), m_geometry.get(), other.m_geometry.get())};
}

Region Region::operator&(const Region& other) const {
    return Region{GEOSIntersection_r(context(), m_geometry.get(), other.m_geometry.get())};
}

Region Region::operator-(const Region& other) const {
    return Region{GEOSDifference_r(context(), m_geometry.get(), other.m_geometry.get())};
}

Region Region::grown(double margin) const {
    return Region{GEOSBuffer_r(context(), m_geometry.get(), margin, chordsPerQuarter)};
}

Region Region::hull() const {
    return Region{GEOSConvexHull_r(context(), m_geometry.get())};
}

Region Region::boundary() const {
    return Region{GEOSBoundary_r(context(), m_geometry.get())};
}

bool Region::isValid() const {
    return GEOSisValid_r(context(), m_geometry.get()) == 1;
}

double Region::area() const {
    double result = NAN;
    GEOSArea_r(context(), m_geometry.get(), &result);
    return result;
}

Vec2 Region::centroid() const {
    const auto point = own(GEOSGetCentroid_r(context(), m_geometry.get()));
    double x = NAN;
    double y = NAN;
    GEOSGeomGetX_r(context(), point.get(), &x);
    GEOSGeomGetY_r(context(), point.get(), &y);
    return {static_cast<float>(x), static_cast<float>(y)};
}

double Region::distance(const Region& other) const {
    return distanceBetween(m_geometry.get(), other.m_geometry.get());
}

double Region::distance(Vec2 point) const {
    return distance(Region{Circle{point, 0}});
}

// The shapes meet where their Minkowski difference holds the origin, and its edge is as far as they are deep.
double signedGap(const Shape& a, Pose poseA, const Shape& b, Pose poseB, Vec2 move) {
    const Rounded first = roundedAt(a, poseA);
    const Rounded second = roundedAt(b, poseB);
    std::vector<Point> differences;
    for (const Point& p : first.points) {
        for (const Point& q : second.points) {
            differences.push_back({q[0] - p[0], q[1] - p[1]});
            differences.push_back({q[0] - p[0] - move.x, q[1] - p[1] - move.y});
        }
    }
    const auto difference = own(hullOf(differences));
    const auto origin = cloudOf({Point{0, 0}});
    double gap = distanceBetween(difference.get(), origin.get());
    if (gap == 0 && GEOSGeom_getDimensions_r(context(), difference.get()) == 2) {
        gap = -distanceBetween(own(GEOSBoundary_r(context(), difference.get())).get(), origin.get());
    }
    return gap - first.radius - second.radius;
}

} // namespace carom::test
