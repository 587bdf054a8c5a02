/// Shapes, and tests between any two of them that need no world. All lengths are in pixels.
/// Every function throws Error for a number that is not finite or is past carom::limits, and for a negative size.
#pragma once

#include <carom/core/error.hpp>
#include <carom/core/limits.hpp>
#include <carom/core/transform.hpp>

#include <array>
#include <initializer_list>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace carom {

/// With radius 0, a point.
struct Circle {
    Vec2 center{};    ///< In the shape's own frame.
    float radius = 0; ///< 0 or more.

    /// Compares every field.
    bool operator==(const Circle&) const = default;
};

/// Upright in its own frame.
struct Box {
    Vec2 center{};    ///< In the shape's own frame.
    Vec2 size{};      ///< The full width and height.
    float radius = 0; ///< Rounds the corners off, within `size`. At most half of the shorter side.

    /// Compares every field.
    bool operator==(const Box&) const = default;
};

/// Everything within `radius` of the line between two points.
struct Capsule {
    Vec2 from{};      ///< The centre of one round end.
    Vec2 to{};        ///< The centre of the other.
    float radius = 0; ///< 0 or more.

    /// Compares every field.
    bool operator==(const Capsule&) const = default;
};

/// A line with no thickness, solid from both sides.
struct Segment {
    Vec2 from{}; ///< One end.
    Vec2 to{};   ///< The other end.

    /// Compares every field.
    bool operator==(const Segment&) const = default;
};

/// A convex polygon of 3 to limits::polygonPoints corners. For any other outline, see splitOutline().
class Polygon {
public:
    /// Takes either winding; repeated points and points along a straight edge are left out. Throws Error if the
    /// outline is concave, crosses itself, has no area or has too many corners.
    explicit Polygon(std::span<const Vec2> points);
    /// The same for points in braces.
    explicit Polygon(std::initializer_list<Vec2> points);

    /// The corners, clockwise on screen. Valid while this polygon lives.
    [[nodiscard]] std::span<const Vec2> points() const { return {m_points.data(), m_count}; }
    /// Everything within `radius` of the polygon that points() gives, so it is larger and has round corners.
    [[nodiscard]] Polygon rounded(float radius) const;
    /// How far it reaches beyond points(): 0 unless it is rounded.
    [[nodiscard]] float radius() const { return m_radius; }

    /// Compares the corners and the radius.
    bool operator==(const Polygon&) const = default;

private:
    std::array<Vec2, limits::polygonPoints> m_points{};
    std::size_t m_count = 0;
    float m_radius = 0;
};

/// Any one convex shape.
using Shape = std::variant<Circle, Box, Capsule, Segment, Polygon>;

/// How two shapes lie to each other.
struct Separation {
    float distance = 0; ///< The gap; in an overlap, minus the least move that separates them.
    Vec2 normal;        ///< Unit length, from the first shape towards the second.
    Vec2 pointA;        ///< The first shape's nearest (or deepest) point.
    Vec2 pointB;        ///< The second shape's.
};

/// One point of a Manifold.
struct ManifoldPoint {
    Vec2 point;      ///< Midway between the two surfaces.
    float depth = 0; ///< 0 where they just touch; negative for a gap.
};

/// Where two shapes touch: one point, or the two ends of a shared stretch of edge.
struct Manifold {
    Vec2 normal;                           ///< Unit length, from the first shape towards the second.
    float depth = 0;                       ///< The least move along `normal` that separates them.
    std::array<ManifoldPoint, 2> points{}; ///< The first `count` are in use.
    std::size_t count = 0;                 ///< How many of `points` are in use.
};

/// The first touch of a moving shape.
struct CastResult {
    float fraction = 0; ///< Of the move, 0 to 1; 0 if the shapes touch at the start.
    Vec2 point;         ///< In both shapes.
    Vec2 normal;        ///< Of the surface that was struck: unit length, towards the moving shape.
};

/// How much mass something has, and how that is spread.
struct MassProperties {
    float mass = 0;    ///< At a density of 1, the area in px².
    Vec2 center;       ///< The centre of mass.
    float inertia = 0; ///< About `center`, in mass times px².
};

/// True if two shapes overlap. Shapes that exactly touch count.
[[nodiscard]] bool overlaps(const Shape& a, Pose poseA, const Shape& b, Pose poseB);
/// True if two rectangles overlap. Rectangles that exactly touch count.
[[nodiscard]] bool overlaps(const Rect& a, const Rect& b);
/// True only if the rectangles share some area: a common edge or corner is no overlap.
[[nodiscard]] bool overlapsStrictly(const Rect& a, const Rect& b);

/// How far apart two shapes are, or how deeply they overlap, and where.
[[nodiscard]] Separation distance(const Shape& a, Pose poseA, const Shape& b, Pose poseB);

/// Where two shapes touch. Nothing if the gap between the shapes is wider than `margin`.
[[nodiscard]] std::optional<Manifold> manifold(const Shape& a, Pose poseA, const Shape& b, Pose poseB,
                                               float margin = 0);

/// Moves `a` by `move`, without turning, against `b`. Nothing if they never touch.
[[nodiscard]] std::optional<CastResult> cast(const Shape& a, Pose poseA, Vec2 move, const Shape& b, Pose poseB);

/// The smallest upright rectangle around the shape.
[[nodiscard]] Rect bounds(const Shape& shape, Pose pose = {});

/// At a density of 1, so the mass is the area.
[[nodiscard]] MassProperties massProperties(const Shape& shape);

/// The shape as it lies at `pose`. A box that is turned becomes a polygon.
[[nodiscard]] Shape placed(const Shape& shape, Pose pose);

/// Convex pieces that cover exactly the inside of an outline of either winding. The outline may touch itself at a
/// point. Throws Error, naming the edges, if it crosses itself, and if it has no area.
[[nodiscard]] std::vector<Polygon> splitOutline(std::span<const Vec2> points);

/// The corners of the points' convex hull, clockwise on screen; fewer than three if the points lie on a line.
[[nodiscard]] std::vector<Vec2> convexHull(std::span<const Vec2> points);

/// One side of bounce().
struct MovingMass {
    Vec2 velocity{}; ///< px/s.
    float mass = 1;  ///< Above 0; infinity for something that nothing moves.
};

/// The velocities of `a` and `b` after a frictionless impact along `normal`, which points from `a` to `b`.
/// Bodies that are already parting keep their velocities.
[[nodiscard]] std::array<Vec2, 2> bounce(MovingMass a, MovingMass b, Vec2 normal, float restitution = 1);

} // namespace carom
