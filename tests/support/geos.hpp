// Independent answers about shapes, from GEOS, in double precision. Link carom_test_geos.
#pragma once

#include <carom/collision/geometry.hpp>

#include <memory>

struct GEOSGeom_t;

namespace carom::test {

/// Any set of points of the plane. Copies share it.
class Region {
public:
    /// Empty.
    Region();
    /// Round edges become chords that fall short of them by at most 0.01% of the radius.
    explicit Region(const Shape& shape, const Transform& transform = {});
    Region(const Shape& shape, Pose pose);

    /// The inside of a closed outline.
    [[nodiscard]] static Region inside(std::span<const Vec2> outline);
    [[nodiscard]] static Region unionOf(std::span<const Region> regions);

    [[nodiscard]] Region operator|(const Region& other) const;
    [[nodiscard]] Region operator&(const Region& other) const;
    [[nodiscard]] Region operator-(const Region& other) const;
    /// Shrunk, if `margin` is negative.
    [[nodiscard]] Region grown(double margin) const;
    [[nodiscard]] Region hull() const;
    [[nodiscard]] Region boundary() const;

    /// False for an outline that crosses itself.
    [[nodiscard]] bool isValid() const;
    [[nodiscard]] double area() const;
    [[nodiscard]] Vec2 centroid() const;
    /// 0 if they touch or overlap.
    [[nodiscard]] double distance(const Region& other) const;
    [[nodiscard]] double distance(Vec2 point) const;

private:
    explicit Region(GEOSGeom_t* owned);

    std::shared_ptr<GEOSGeom_t> m_geometry;
};

/// The gap between two shapes, or minus the least move that separates them. Round edges are exact.
/// With a `move`, the least such value that `a` meets along it; only its sign has meaning once they overlap.
[[nodiscard]] double signedGap(const Shape& a, Pose poseA, const Shape& b, Pose poseB, Vec2 move = {});

} // namespace carom::test
