/// Distance and contact points. The face of greatest separation gives the answer for an overlap, and for most gaps;
/// where it does not, the nearest pair of corner and edge does. simd/shapes-inl.hpp does the same in vectors, and must
/// change with this file.
#include "geometry/convex.hpp"

#include <bit>

namespace carom::detail {
namespace {

struct FaceGap {
    float gap;
    unsigned face;
};

/// Looks at so many faces of `a` and corners of `b`. Loops of a fixed length have no branch to mispredict.
template <unsigned Faces, unsigned Corners>
FaceGap widestOfFirst(const Convex& a, const Convex& b) {
    std::array<float, Faces> gaps;
    gaps.fill(infinity);
    for (unsigned j = 0; j < Corners; ++j) {
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
        for (unsigned i = 0; i < Faces; ++i) {
            const float gap = a.normalX[i] * (b.x[j] - a.x[i]) + a.normalY[i] * (b.y[j] - a.y[i]);
            gaps[i] = gaps[i] < gap ? gaps[i] : gap;
        }
    }
    float widest = gaps[0];
    for (unsigned i = 1; i < Faces; ++i)
        widest = std::max(widest, gaps[i]);
    unsigned faces = 1U << Faces;
    for (unsigned i = 0; i < Faces; ++i)
        faces |= static_cast<unsigned>(gaps[i] >= widest) << i;
    return {widest, static_cast<unsigned>(std::countr_zero(faces)) % Faces};
}

/// The face of `a` from which the corners of `b` stand furthest out.
FaceGap widestFace(const Convex& a, const Convex& b) {
    constexpr unsigned all = Convex::capacity;
    return std::max(a.count, b.count) <= 4 ? widestOfFirst<4, 4>(a, b) : widestOfFirst<all, all>(a, b);
}

FaceGap widestFaceToPoint(const Convex& a, const Convex& point) {
    return a.count <= 4 ? widestOfFirst<4, 1>(a, point) : widestOfFirst<Convex::capacity, 1>(a, point);
}

/// Two cores whose nearest points are `onA` and `gap` further along `normal`.
struct CoreGap {
    Vec2 onA;
    Vec2 normal;
    float gap;
    Face face;
};

/// With `isMirrored`, it does what mirror() would, without reading back what has just been written.
CAROM_INLINE Proximity atPoint(const CoreGap& cores, float radiusA, float radiusB, bool isMirrored = false) {
    const auto [onA, normal, gap, face] = cores;
    const float distance = gap - (radiusA + radiusB);
    return {distance,
            normal * (isMirrored ? -1.F : 1.F),
            {onA + normal * (radiusA + distance / 2)},
            {distance},
            1,
            isMirrored && face == Face::OfA ? Face::OfB : face};
}

CAROM_INLINE CoreGap betweenPoints(Vec2 a, Vec2 b, Vec2 fallback) {
    const float gap = length(b - a);
    return {a, gap > 1e-18F ? (b - a) / gap : fallback, gap, Face::Neither};
}

/// The nearest pair of a corner of `b` and a point on an edge of `a`.
struct Nearest {
    float squared = infinity;
    Vec2 onA;
    Vec2 onB;
};

Nearest nearestToCorners(const Convex& a, const Convex& b) {
    Nearest best;
    for (unsigned i = 0; i < (a.count > 2 ? a.count : 1); ++i) {
        const Vec2 from = a.corner(i);
        const Vec2 to = a.corner(a.next(i));
        const Vec2 along = perpendicular(a.normal(i));
        const float span = dot(to - from, along);
        for (unsigned j = 0; j < b.count; ++j) {
            const Vec2 corner = b.corner(j);
            const float way = dot(corner - from, along);
            const Vec2 onEdge = way <= 0      ? from
                                : way >= span ? to
                                              : corner - a.normal(i) * dot(corner - from, a.normal(i));
            const float squared = dot(corner - onEdge, corner - onEdge);
            if (squared < best.squared)
                best = {squared, onEdge, corner};
        }
    }
    return best;
}

Proximity beyondMargin(float leastDistance) {
    return {.gaps = {leastDistance}};
}

/// From the face of `a` that the disc stands furthest out of.
CAROM_INLINE CoreGap edgesAndDisc(const Convex& a, FaceGap widest, const Convex& b) {
    const auto [gap, face] = widest;
    const Vec2 center = b.corner(0);
    const Vec2 normal = a.normal(face);
    const Vec2 along = perpendicular(normal);
    const bool within = dot(center - a.corner(face), along) >= 0 && dot(center - a.corner(a.next(face)), along) <= 0;
    if (within || (gap < 0 && a.count > 2))
        return {center - normal * gap, normal, gap, Face::OfA};
    // The nearest point is an end of that face, unless the next face is in line with it.
    const bool isBefore = dot(center - a.corner(face), along) < 0;
    const Vec2 end = a.corner(isBefore ? face : a.next(face));
    const Vec2 beyond = perpendicular(a.normal(isBefore ? (face > 0 ? face : a.count) - 1 : a.next(face)));
    const bool isNearest = dot(center - end, beyond) * (isBefore ? 1.F : -1.F) >= 0;
    return betweenPoints(isNearest ? end : nearestToCorners(a, b).onA, center, normal);
}

/// Clips the edge of `b` that best faces a face of `a` to that face's width. No points if nothing is left.
Proximity clipToFace(const Convex& a, FaceGap face, const Convex& b) {
    const Vec2 normal = a.normal(face.face);
    const Vec2 along = perpendicular(normal);
    unsigned edge = 0;
    float facing = dot(normal, b.normal(0));
    for (unsigned j = 1; j < b.count; ++j) {
        const float value = dot(normal, b.normal(j));
        edge = value < facing ? j : edge;
        facing = std::min(facing, value);
    }
    const Vec2 start = a.corner(face.face);
    const Vec2 end = a.corner(a.next(face.face));
    const Vec2 first = b.corner(b.next(edge));
    const Vec2 last = b.corner(edge);
    const float before = -dot(first - start, along);
    const float beyond = dot(last - end, along);
    const float span = dot(last - first, along);

    Proximity result{face.gap - (a.radius + b.radius), normal};
    result.face = Face::OfA;
    if (dot(first - end, along) > 0 || dot(last - start, along) < 0)
        return result;
    const bool wide = span > 1e-12F;
    const std::array ends{before > 0 && wide ? first + (last - first) * (before / span) : first,
                          beyond > 0 && wide ? last - (last - first) * (beyond / span) : last};
    for (unsigned i = 0; i < 2; ++i) {
        const float gap = dot(ends[i] - start, normal) - (a.radius + b.radius);
        result.gaps[i] = gap;
        result.points[i] = ends[i] - normal * (b.radius + gap / 2);
    }
    result.count = ends[0] == ends[1] ? 1 : 2;
    return result;
}

/// clipToFace() for a face of either shape.
Proximity clipToFaceOf(Face owner, const Convex& a, FaceGap face, const Convex& b) {
    Proximity result = clipToFace(owner == Face::OfA ? a : b, face, owner == Face::OfA ? b : a);
    if (owner == Face::OfB)
        mirror(result);
    return result;
}

/// From the widest gap along any face.
Proximity acrossFace(Face owner, const Convex& a, FaceGap face, const Convex& b) {
    const float gap = face.gap;
    Proximity result = clipToFaceOf(owner, a, face, b);
    const float slack = 1e-4F + 2e-7F * manhattan(result.points[0]);
    if (result.count > 0 && (gap < 0 || result.gaps[result.deepest()] <= result.distance + slack))
        return result;

    Nearest nearest = nearestToCorners(a, b);
    if (const Nearest other = nearestToCorners(b, a); other.squared < nearest.squared)
        nearest = {other.squared, other.onB, other.onA};
    // Two segments on one line have no gap along either normal, however far apart they are.
    const bool overlap = gap < 0 && (a.count > 2 || b.count > 2 || gap < -slack);
    // Across a narrow gap, a face's normal is surer than the line between two points.
    if (!overlap && (gap > 1 || std::sqrt(nearest.squared) > std::max(gap, 0.F) + slack))
        result = atPoint(betweenPoints(nearest.onA, nearest.onB, result.normal), a.radius, b.radius);
    else if (result.count == 0)
        result = atPoint({nearest.onA, result.normal, gap, result.face}, a.radius, b.radius);
    return result;
}

Proximity edgesAndEdges(const Convex& a, const Convex& b, float margin, float favour) {
    const float radii = a.radius + b.radius;
    const FaceGap ofA = widestFace(a, b);
    if (ofA.gap - radii > margin)
        return beyondMargin(ofA.gap - radii);
    const FaceGap ofB = widestFace(b, a);
    if (ofB.gap - radii > margin)
        return beyondMargin(ofB.gap - radii);
    if (favour > 0 && ofB.gap > ofA.gap - favour && dot(a.normal(ofA.face), b.normal(ofB.face)) < -0.9995F) {
        Proximity level = clipToFaceOf(Face::OfB, a, ofB, b);
        level.distance = level.gaps[level.deepest()];
        if (level.count > 0)
            return level;
    }
    const bool isOfA = ofA.gap >= ofB.gap;
    return acrossFace(isOfA ? Face::OfA : Face::OfB, a, isOfA ? ofA : ofB, b);
}

/// For two shapes of which just one is a disc.
CAROM_NOINLINE Proximity withOneDisc(const Convex& a, const Convex& b, float margin) {
    const bool discFirst = a.count == 1;
    const Convex& edged = discFirst ? b : a;
    const Convex& disc = discFirst ? a : b;
    const FaceGap widest = widestFaceToPoint(edged, disc);
    if (const float least = widest.gap - (edged.radius + disc.radius); least > margin)
        return beyondMargin(least);
    return atPoint(edgesAndDisc(edged, widest, disc), edged.radius, disc.radius, discFirst);
}

} // namespace

void mirror(Proximity& near) {
    const unsigned last = near.count > 1 ? 1 : 0;
    const Vec2 firstPoint = near.points[0];
    const float firstGap = near.gaps[0];
    near.normal = -near.normal;
    near.points = {near.points[last], firstPoint};
    near.gaps = {near.gaps[last], firstGap};
    near.face = near.face == Face::Neither ? Face::Neither : near.face == Face::OfA ? Face::OfB : Face::OfA;
}

Proximity proximityToFace(const Convex& a, unsigned face, const Convex& b, float slack) {
    if (b.count > 1) {
        Proximity result = clipToFace(a, {0, face}, b);
        result.distance = result.gaps[result.deepest()];
        return result;
    }
    const Vec2 center = b.corner(0);
    const Vec2 normal = a.normal(face);
    const Vec2 along = perpendicular(normal);
    if (dot(center - a.corner(face), along) < -slack || dot(center - a.corner(a.next(face)), along) > slack)
        return {};
    const float gap = dot(center - a.corner(face), normal);
    return atPoint({center - normal * gap, normal, gap, Face::OfA}, a.radius, b.radius);
}

Proximity proximity(const Convex& a, const Convex& b, float margin, float favour) {
    if (a.count == 1 && b.count == 1)
        return atPoint(betweenPoints(a.corner(0), b.corner(0), {1, 0}), a.radius, b.radius);
    if (std::min(a.count, b.count) == 1)
        return withOneDisc(a, b, margin);
    return edgesAndEdges(a, b, margin, favour);
}

} // namespace carom::detail
