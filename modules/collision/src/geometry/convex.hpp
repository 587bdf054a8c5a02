/// The one form in which the library holds every shape, and the tests between two of them.
#pragma once

#include "geometry/math.hpp"

#include <carom/collision/geometry.hpp>

namespace carom::detail {

/// Everything within `radius` of a point, a segment or a convex polygon. Unused corners repeat the first, so that
/// loops over all eight run as vector code.
struct Convex {
    static constexpr unsigned capacity = limits::polygonPoints;
    using Row = std::array<float, capacity>;

    float radius = 0;
    unsigned count = 1;
    Row x{};
    Row y{};
    Row normalX{}; ///< Outward, of the edge that starts at each corner.
    Row normalY{};

    /// `corners` run clockwise on screen. Repeated ones are left out.
    [[nodiscard]] static Convex of(std::span<const Vec2> corners, float radius = 0);
    [[nodiscard]] static Convex of(const Shape& shape);
    [[nodiscard]] static Convex disc(Vec2 center, float radius) {
        Convex result;
        result.x.fill(center.x);
        result.y.fill(center.y);
        result.radius = radius;
        return result;
    }

    [[nodiscard]] Vec2 corner(unsigned i) const { return {x[i], y[i]}; }
    [[nodiscard]] Vec2 normal(unsigned i) const { return {normalX[i], normalY[i]}; }
    [[nodiscard]] unsigned next(unsigned i) const { return i + 1 < count ? i + 1 : 0; }
    [[nodiscard]] unsigned edges() const { return count > 1 ? count : 0; }

    /// Moved into `frame`, and `extraRadius` fatter.
    [[nodiscard]] Convex placed(const Frame& frame, float extraRadius = 0) const {
        const float c = frame.rotation.x;
        const float s = frame.rotation.y;
        // Rows of their own are not cleared first.
        std::array<Row, 4> rows;
        for (unsigned i = 0; i < capacity; ++i) {
            rows[0][i] = c * x[i] - s * y[i] + frame.position.x;
            rows[1][i] = s * x[i] + c * y[i] + frame.position.y;
            rows[2][i] = c * normalX[i] - s * normalY[i];
            rows[3][i] = s * normalX[i] + c * normalY[i];
        }
        return {radius + extraRadius, count, rows[0], rows[1], rows[2], rows[3]};
    }

    /// How far the shape reaches along a unit vector.
    [[nodiscard]] float extent(Vec2 axis) const {
        return greatest([&](unsigned i) { return dot(axis, corner(i)); }) + radius;
    }

    /// Of the corners alone.
    [[nodiscard]] Rect coreBounds() const {
        Rect rect{corner(0), corner(0)};
        for (unsigned i = 1; i < count; ++i)
            rect = {lower(rect.min, corner(i)), upper(rect.max, corner(i))};
        return rect;
    }

    /// The distance from `point` to the furthest corner.
    [[nodiscard]] float coreReach(Vec2 point) const {
        return std::sqrt(greatest([&](unsigned i) { return dot(corner(i) - point, corner(i) - point); }));
    }

    [[nodiscard]] Rect bounds() const { return grown(coreBounds(), radius); }
    /// The simplest public shape that is the same.
    [[nodiscard]] Shape shape() const;
    /// At a density of 1.
    [[nodiscard]] MassProperties mass() const;

    bool operator==(const Convex&) const = default;

private:
    /// Of `valueAt(i)` for all corners. It takes four at a time, since the processor cannot predict their number.
    template <typename ValueAt>
    [[nodiscard]] CAROM_INLINE float greatest(const ValueAt& valueAt) const {
        const auto ofFour = [&](unsigned first) CAROM_INLINE_LAMBDA {
            std::array<float, 4> values;
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
            for (unsigned i = 0; i < 4; ++i)
                values[i] = valueAt(first + i);
            return std::max(std::max(values[0], values[1]), std::max(values[2], values[3]));
        };
        return count <= 4 ? ofFour(0) : std::max(ofFour(0), ofFour(4));
    }
};

/// Whose face a normal belongs to.
enum class Face : std::uint8_t { Neither, OfA, OfB };

/// How two shapes lie to each other.
struct Proximity {
    float distance = infinity;    ///< Negative in an overlap.
    Vec2 normal;                  ///< From the first towards the second.
    std::array<Vec2, 2> points{}; ///< Midway between the surfaces, in order along perpendicular(normal).
    std::array<float, 2> gaps{};
    unsigned count = 0;
    Face face = Face::Neither;

    [[nodiscard]] unsigned deepest() const { return bitIf(count > 1) & bitIf(gaps[1] < gaps[0]); }
    /// The middle of a level stretch of contact, or else the deepest point.
    [[nodiscard]] Vec2 middle() const {
        return count > 1 && std::abs(gaps[0] - gaps[1]) < 0.01F ? (points[0] + points[1]) * 0.5F : points[deepest()];
    }
};

/// Exact for shapes within `margin` of each other. Beyond it the result may have no points and an infinite distance;
/// its first gap is then no more than the true distance.
/// Of two faces that are level with each other to within `favour` px, that of `b` gives the normal.
[[nodiscard]] Proximity proximity(const Convex& a, const Convex& b, float margin = infinity, float favour = 0);

/// How `b` lies to one face of `a`, within that face's width. It has no points if no part of `b` is there. The centre
/// of a disc may be `slack` px beyond either end.
[[nodiscard]] Proximity proximityToFace(const Convex& a, unsigned face, const Convex& b, float slack);

/// Makes it the result for the two shapes swapped.
void mirror(Proximity& near);

[[nodiscard]] inline Proximity mirrored(Proximity near) {
    mirror(near);
    return near;
}

/// The first touch of `a` moving by `move`, up to the fraction `most`.
[[nodiscard]] std::optional<CastResult> castConvex(const Convex& a, Vec2 move, const Convex& b, float most = 1);
/// The same for a disc.
[[nodiscard]] std::optional<CastResult> castDisc(Vec2 center, float radius, Vec2 move, const Convex& b, float most = 1);

/// A point that lies in both of two shapes that touch, however deep their overlap.
[[nodiscard]] Vec2 sharedPoint(Convex a, Convex b);

/// The image of a shape under an affine map: one piece or, for a round shape that is stretched, covering polygons.
void appendMapped(const Convex& shape, const Transform& map, std::vector<Convex>& pieces);

/// Splits a clockwise convex outline of any number of corners into pieces that fit a Convex.
void appendConvexPieces(std::span<const Vec2> corners, std::vector<Convex>& pieces);

} // namespace carom::detail
