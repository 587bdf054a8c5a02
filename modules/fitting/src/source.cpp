#include "source.hpp"

#include "cover.hpp"
#include "enclose.hpp"
#include "precise.hpp"

#include <limits>

namespace carom::fitting {
namespace {

/// Where a mask lies in the hitbox.
struct Grid {
    Precise origin{};
    double cell = 1;

    [[nodiscard]] std::vector<Vec2> cornersOf(const Convex& polygon) const {
        std::vector<Vec2> corners;
        for (const Point corner : polygon.corners())
            corners.push_back((origin + Precise(corner.x, corner.y) * (cell / unit)).rounded());
        return corners;
    }
};

std::optional<std::vector<Shape>> coverOn(const Grid& grid, const Silhouette& solid, double tolerance,
                                          std::size_t most) {
    const auto polygons = cover(solid, tolerance / grid.cell, most);
    if (!polygons)
        return {};
    std::vector<Shape> shapes;
    for (const Convex& polygon : *polygons)
        shapes.emplace_back(Polygon{grid.cornersOf(polygon)});
    return shapes;
}

class PixelSource final : public Source {
public:
    explicit PixelSource(const PixelMask& mask) : m_solid(mask) {}

    [[nodiscard]] bool isEmpty() const override { return m_solid.runs().empty(); }
    [[nodiscard]] std::vector<Vec2> hull(int /*roundSides*/) const override {
        return Grid{}.cornersOf(hullOf(m_solid.runs()));
    }
    [[nodiscard]] std::optional<std::vector<Shape>> pieces(float tolerance, std::size_t most) const override {
        return coverOn({}, m_solid, tolerance, most);
    }

private:
    Silhouette m_solid;
};

/// The corners of a convex polygon around a shape.
struct Corners {
    int roundSides;

    std::vector<Vec2> operator()(const Polygon& polygon) const {
        return {polygon.points().begin(), polygon.points().end()};
    }
    std::vector<Vec2> operator()(const Segment& segment) const { return {segment.from, segment.to}; }
    std::vector<Vec2> operator()(const Circle& circle) const {
        return (*this)(Capsule{circle.center, circle.center, circle.radius});
    }

    std::vector<Vec2> operator()(const Box& box) const {
        const Rect rect = bounds(box);
        return {rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}};
    }

    std::vector<Vec2> operator()(const Capsule& capsule) const {
        if (capsule.radius == 0)
            return {capsule.from, capsule.to};
        const Angle side = degrees(360) / roundSides;
        const float rounding = 0x1p-22F * (std::max(length(capsule.from), length(capsule.to)) + capsule.radius);
        const float reach = (capsule.radius + rounding) / direction(side / 2).x;
        std::vector<Vec2> corners;
        for (int i = 0; i < roundSides; ++i) {
            const Vec2 outward = direction(side * (i + 0.5)) * reach;
            corners.insert(corners.end(), {capsule.from + outward, capsule.to + outward});
        }
        return convexHull(corners);
    }
};

/// Makes solid every cell that a convex outline touches. The outline must lie inside the mask.
void paint(std::span<const Vec2> outline, const Grid& grid, PixelMask& mask) {
    const auto inCells = [&](Vec2 point) { return (Precise{point} - grid.origin) * (1 / grid.cell); };
    const auto [highest, lowest] = std::ranges::minmax(outline, {}, &Vec2::y);
    const auto top = static_cast<int>(inCells(highest).y);
    std::vector<Span> rows(static_cast<std::size_t>(static_cast<int>(inCells(lowest).y) - top) + 1, {mask.width(), 0});
    for (std::size_t i = 0; i < outline.size(); ++i) {
        Precise a = inCells(outline[i]);
        Precise b = inCells(outline[(i + 1) % outline.size()]);
        if (a.y > b.y)
            std::swap(a, b);
        const auto xAt = [&](double y) { return a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y); };
        for (auto y = static_cast<int>(a.y); y <= b.y; ++y) {
            Span& row = rows[static_cast<std::size_t>(y - top)];
            for (const double x : {y <= a.y ? a.x : xAt(y), y + 1 >= b.y ? b.x : xAt(y + 1)})
                row = {std::min(row.begin, static_cast<int>(x)), std::max(row.end, static_cast<int>(x) + 1)};
        }
    }
    for (int y = top; const Span row : rows) {
        for (int x = row.begin; x < row.end; ++x)
            mask.setSolid(x, y);
        ++y;
    }
}

/// Covers shapes by way of a mask whose cells are well below the tolerance.
class ShapeSource final : public Source {
public:
    explicit ShapeSource(std::vector<Shape> shapes) : m_shapes(std::move(shapes)) {}

    [[nodiscard]] bool isEmpty() const override { return m_shapes.empty(); }

    [[nodiscard]] std::vector<Vec2> hull(int roundSides) const override {
        std::vector<Vec2> points;
        std::size_t settled = 0;
        for (const Shape& shape : m_shapes) {
            std::ranges::copy(std::visit(Corners{roundSides}, shape), std::back_inserter(points));
            if (points.size() > 2 * settled + limits::polygonPoints) {
                points = convexHull(points);
                settled = points.size();
            }
        }
        return convexHull(points);
    }

    [[nodiscard]] std::optional<std::vector<Shape>> pieces(float tolerance, std::size_t most) const override {
        if (m_shapes.size() > 1)
            if (auto fewer = coverOfMask(tolerance, std::min(most, m_shapes.size() - 1)))
                return fewer;
        return m_shapes.size() <= most ? std::optional{m_shapes} : std::nullopt;
    }

private:
    /// In cells: a painted cell's diagonal, and what the sides of a round shape add.
    static constexpr double paintError = 1.75;
    static constexpr int paintedRoundSides = 256;
    static constexpr double mostCells = limits::imageSide / 2.0;
    /// Lattice points are exact floats up to this many cells from zero.
    static constexpr double exactCells = 0x1p19;

    [[nodiscard]] std::optional<std::vector<Shape>> coverOfMask(float tolerance, std::size_t most) const {
        const Box box = enclosingBox(hull(4));
        const double side = std::max(box.size.x, box.size.y);
        const double finest = std::max({side / mostCells, (length(box.center) + side) / exactCells, 0x1p-20});
        int exponent = 0;
        std::frexp(std::max(std::min(tolerance / 16.0, side / 256), finest), &exponent);
        const double cell = std::ldexp(1.0, exponent);
        if (paintError * cell > tolerance)
            return {};

        const Precise corner = (Precise{box.center} - Precise{box.size} * 0.5) * (1 / cell);
        const Grid grid{Precise{std::floor(corner.x) - 1, std::floor(corner.y) - 1} * cell, cell};
        PixelMask mask{static_cast<int>(box.size.x / cell) + 4, static_cast<int>(box.size.y / cell) + 4};
        for (const Shape& shape : m_shapes)
            paint(std::visit(Corners{paintedRoundSides}, shape), grid, mask);
        return coverOn(grid, Silhouette{mask}, tolerance - paintError * cell, most);
    }

    std::vector<Shape> m_shapes;
};

} // namespace

std::unique_ptr<Source> sourceOf(const PixelMask& mask) {
    return std::make_unique<PixelSource>(mask);
}

std::unique_ptr<Source> sourceOf(std::vector<Shape> shapes) {
    return std::make_unique<ShapeSource>(std::move(shapes));
}

} // namespace carom::fitting
