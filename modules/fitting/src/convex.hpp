// Convex polygons on a lattice finer than the pixels. Integers make every test on them exact, and each lattice point
// is a float with a short decimal form, so nothing is rounded on the way to a Polygon or a file.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace carom::fitting {

/// Lattice steps to a pixel.
inline constexpr int unit = 16;

struct Point {
    int x = 0;
    int y = 0;

    bool operator==(const Point&) const = default;
    Point operator-(Point other) const { return {x - other.x, y - other.y}; }
};

/// Positive when `b` points clockwise of `a` on screen.
[[nodiscard]] inline std::int64_t cross(Point a, Point b) {
    return std::int64_t{a.x} * b.y - std::int64_t{a.y} * b.x;
}

/// `divisor` must be positive.
template <typename Integer>
[[nodiscard]] Integer floorDivide(Integer value, Integer divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// A closed rectangle.
struct Bounds {
    Point min;
    Point max;

    [[nodiscard]] Point center() const { return {(min.x + max.x) / 2, (min.y + max.y) / 2}; }
    [[nodiscard]] int longerSide() const { return std::max(max.x - min.x, max.y - min.y); }

    /// The wider of the gaps along the two axes; negative if the rectangles share some area.
    [[nodiscard]] int gapTo(const Bounds& other) const {
        return std::max({min.x - other.max.x, other.min.x - max.x, min.y - other.max.y, other.min.y - max.y});
    }

    [[nodiscard]] Bounds joined(const Bounds& other) const {
        return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
                {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
    }
};

/// A stretch of a row, from `begin` to `end`; empty unless `begin < end`.
struct Span {
    int begin = 0;
    int end = 0;
};

/// The left side of a convex polygon, from top to bottom. A right side is held mirrored, so one code serves both.
class Side {
public:
    Side() { m_points.reserve(16); }

    /// Takes in a point that is not above any earlier one.
    void add(Point point) {
        if (!m_points.empty() && m_points.back().y == point.y) {
            if (m_points.back().x <= point.x)
                return;
            m_points.pop_back();
        }
        while (m_points.size() >= 2 && cross(m_points.back() - point, m_points.end()[-2] - point) <= 0)
            m_points.pop_back();
        m_points.push_back(point);
    }

    [[nodiscard]] std::span<const Point> points() const { return m_points; }
    bool operator==(const Side&) const = default;

private:
    std::vector<Point> m_points;
};

/// A convex polygon with some area.
class Convex {
public:
    Convex() = default;
    /// The hull of the points, which are sorted in place.
    explicit Convex(std::span<Point> points);
    /// The hull of both.
    Convex(const Convex& a, const Convex& b);

    /// Takes in a level stretch that is not above any earlier one.
    void add(int y, Span span) {
        m_left.add({span.begin, y});
        m_mirroredRight.add({-span.end, y});
    }

    [[nodiscard]] std::span<const Point> left() const { return m_left.points(); }
    [[nodiscard]] std::span<const Point> mirroredRight() const { return m_mirroredRight.points(); }
    [[nodiscard]] int top() const { return left().front().y; }
    [[nodiscard]] int bottom() const { return left().back().y; }
    [[nodiscard]] Bounds bounds() const;
    /// In square lattice steps.
    [[nodiscard]] std::int64_t doubledArea() const;
    /// Clockwise on screen; no three in a line.
    [[nodiscard]] std::vector<Point> corners() const;
    /// False only if the two share no area.
    [[nodiscard]] bool mayOverlap(const Convex& other) const;

    bool operator==(const Convex&) const = default;

private:
    Side m_left;
    Side m_mirroredRight;
};

/// The pixels that lie wholly inside a convex polygon.
class InnerPixels {
public:
    InnerPixels() = default;
    explicit InnerPixels(const Convex& polygon);

    [[nodiscard]] int firstRow() const { return m_firstRow; }
    [[nodiscard]] int endRow() const { return m_firstRow + static_cast<int>(m_rows.size()); }
    [[nodiscard]] Span row(int y) const {
        return y >= firstRow() && y < endRow() ? m_rows[static_cast<std::size_t>(y - m_firstRow)] : Span{};
    }

private:
    int m_firstRow = 0;
    std::vector<Span> m_rows;
};

/// Walks down a side, and tells how far left it reaches in each stretch. It may err, by one step, to the left.
class SideWalker {
public:
    explicit SideWalker(std::span<const Point> side) : m_side(side), m_x(side.front().x) { aim(); }

    /// The least x from the last call's `y`, or the top, down to this `y`, which must not be below the side.
    [[nodiscard]] int leastDownTo(int y) {
        int least = m_x;
        while (y > m_side[1].y) {
            m_side = m_side.subspan(1);
            least = std::min(least, m_side[0].x);
            aim();
        }
        m_x = m_side[0].x + static_cast<int>((m_slope * (y - m_side[0].y)) >> fractionBits);
        return std::min(least, m_x);
    }

    [[nodiscard]] int at(int y) {
        static_cast<void>(leastDownTo(y));
        return m_x;
    }

private:
    static constexpr int fractionBits = 32;

    void aim() {
        const Point edge = m_side[1] - m_side[0];
        m_slope = floorDivide(std::int64_t{edge.x} << fractionBits, std::int64_t{edge.y});
    }

    std::span<const Point> m_side;
    std::int64_t m_slope = 0;
    int m_x;
};

} // namespace carom::fitting
