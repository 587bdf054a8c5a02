/// Casts in closed form. Two shapes that start apart first meet where a corner of one reaches the other.
#include "geometry/convex.hpp"

#include <bit>

#include <utility>

namespace carom::detail {
namespace {

struct Entry {
    float fraction;
    Vec2 normal;
    bool found = false;
};

/// A bit for each edge whose front a moving disc is heading for, and for each corner that it may be.
struct Ahead {
    unsigned edges;
    unsigned corners;
};

/// Looks at so many corners, of which the unused ones repeat the first.
template <unsigned Corners>
Ahead findAhead(Vec2 origin, Vec2 move, const Convex& shape, float radius) {
    static constexpr std::array<unsigned, Convex::capacity> bits{1, 2, 4, 8, 16, 32, 64, 128};
    std::array<float, Corners> nextX;
    std::array<float, Corners> nextY;
    for (unsigned i = 0; i < Corners; ++i) {
        nextX[i] = shape.x[(i + 1) % Corners];
        nextY[i] = shape.y[(i + 1) % Corners];
    }
    const float width = 1.001F * radius * length(move) + 1e-18F;
    unsigned found = 0;
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
    for (unsigned i = 0; i < Corners; ++i) {
        // Neighbouring edges get the same side for their shared corner, so nothing slips between them.
        const Vec2 from = shape.corner(i) + shape.normal(i) * radius - origin;
        const Vec2 to = Vec2{nextX[i], nextY[i]} + shape.normal(i) * radius - origin;
        const unsigned edge = static_cast<unsigned>(dot(shape.normal(i), move) < 0) &
                              static_cast<unsigned>(cross(move, from) >= 0) &
                              static_cast<unsigned>(cross(move, to) <= 0);
        const Vec2 toCorner = shape.corner(i) - origin;
        const unsigned corner = static_cast<unsigned>(dot(move, toCorner) > 0) &
                                static_cast<unsigned>(std::abs(cross(move, toCorner)) <= width);
        found |= (bits[i] & (0U - edge)) | (bits[i] & (0U - corner)) << Convex::capacity;
    }
    return {found, found >> Convex::capacity};
}

/// Lowers `entry` to where a point that starts outside comes within `radius` of the core of `shape`.
bool enter(Vec2 origin, Vec2 move, const Convex& shape, float radius, Entry& entry) {
    bool lowered = false;
    const auto offer = [&](float fraction, Vec2 normal) {
        if (fraction < entry.fraction || (fraction == entry.fraction && !entry.found)) {
            entry = {fraction, normal, true};
            lowered = true;
        }
    };
    // Most edges and corners are off the line. One pass with no branch finds the few that are not.
    const Ahead onLine = shape.count <= 4 ? findAhead<4>(origin, move, shape, radius)
                                          : findAhead<Convex::capacity>(origin, move, shape, radius);
    for (unsigned left = onLine.edges & ((1U << shape.edges()) - 1); left != 0; left &= left - 1) {
        const auto i = static_cast<unsigned>(std::countr_zero(left));
        const Vec2 normal = shape.normal(i);
        const Vec2 from = shape.corner(i) + normal * radius - origin;
        const float gap = -dot(normal, from);
        if (gap >= -1e-6F * manhattan(from))
            offer(std::max(gap, 0.F) / -dot(normal, move), normal);
    }
    if (lowered || (radius == 0 && shape.count > 2))
        return lowered;
    const float squared = dot(move, move);
    for (unsigned left = onLine.corners & ((1U << shape.count) - 1); left != 0; left &= left - 1) {
        const Vec2 toCorner = shape.corner(static_cast<unsigned>(std::countr_zero(left))) - origin;
        const double side = cross(move, toCorner);
        const double room = double{radius} * radius * squared - side * side;
        const float ahead = dot(move, toCorner);
        if (room < 0)
            continue;
        const float fraction = std::max(0.F, static_cast<float>((ahead - std::sqrt(room)) / squared));
        const Vec2 back = -unitOr(move, {1, 0});
        offer(fraction, radius > 0 ? unitOr(move * fraction - toCorner, back) : back);
    }
    return lowered;
}

/// The stretch of a line that lies within `radius` of the line through each edge of a polygon.
struct Crossing {
    float entry;
    float exit;
    unsigned face; ///< Through which it enters.
};

Crossing clip(Vec2 origin, Vec2 move, const Convex& shape, float radius) {
    Convex::Row entries;
    Convex::Row exits;
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
    for (unsigned i = 0; i < Convex::capacity; ++i) {
        const float gap =
            shape.normalX[i] * (origin.x - shape.x[i]) + shape.normalY[i] * (origin.y - shape.y[i]) - radius;
        const float closing = 1e-20F - (shape.normalX[i] * move.x + shape.normalY[i] * move.y);
        const float fraction = gap / closing;
        entries[i] = closing > 0 ? fraction : -infinity;
        exits[i] = closing > 0 ? infinity : fraction;
    }
    // Halves and then quarters, which is vector code and a short chain.
    const auto fold = [](const Convex::Row& row, auto pick) {
        static_assert(Convex::capacity == 8);
        std::array<float, 4> half;
        for (unsigned i = 0; i < half.size(); ++i)
            half[i] = pick(row[i], row[i + 4]);
        return pick(pick(half[0], half[2]), pick(half[1], half[3]));
    };
    Crossing crossing{fold(entries, [](float a, float b) { return std::max(a, b); }),
                      fold(exits, [](float a, float b) { return std::min(a, b); }), 0};
    static constexpr std::array<unsigned, Convex::capacity> bits{1, 2, 4, 8, 16, 32, 64, 128};
    unsigned faces = 1U << Convex::capacity;
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
    for (unsigned i = 0; i < Convex::capacity; ++i)
        faces |= bits[i] & (0U - static_cast<unsigned>(entries[i] == crossing.entry));
    crossing.face = static_cast<unsigned>(std::countr_zero(faces)) % Convex::capacity;
    return crossing;
}

CastResult atStart(const Proximity& near, Vec2 pointInA) {
    return {0, pointInA, -near.normal};
}

} // namespace

std::optional<CastResult> castDisc(Vec2 center, float radius, Vec2 move, const Convex& b, float most) {
    const float radii = radius + b.radius;
    bool clear = false;
    if (b.count > 2) {
        // Clipping against slightly wider planes settles clear misses and clear hits on a face without a branch for
        // each.
        const float pad = padding(manhattan(center) + manhattan(move));
        const auto [entry, exit, face] = clip(center, move, b, radii + pad);
        if (std::max(entry, 0.F) > std::min(exit, most))
            return std::nullopt;
        clear = entry > 0;
        const Vec2 normal = b.normal(face);
        const float fraction = clear ? (dot(normal, center - b.corner(face)) - radii) / -dot(normal, move) : -1;
        const Vec2 at = center + move * fraction;
        const float inside = std::min(cross(normal, at - b.corner(face)), cross(normal, b.corner(b.next(face)) - at));
        if (clear && inside > pad)
            return fraction <= most ? std::optional{CastResult{fraction, at - normal * radius, normal}} : std::nullopt;
    }
    if (!clear) {
        const Proximity near = proximity(Convex::disc(center, radius), b, 0);
        if (near.distance <= 0)
            return atStart(near, center + near.normal * std::max(0.F, radius + near.distance));
    }
    Entry entry{most};
    if (!enter(center, move, b, radii, entry))
        return std::nullopt;
    return CastResult{entry.fraction, center + move * entry.fraction - entry.normal * radius, entry.normal};
}

std::optional<CastResult> castConvex(const Convex& a, Vec2 move, const Convex& b, float most) {
    if (a.count == 1)
        return castDisc(a.corner(0), a.radius, move, b, most);
    if (b.count == 1) {
        // As the first shape sees it, the disc comes the other way.
        const std::optional<CastResult> back = castDisc(b.corner(0), b.radius, -move, a, most);
        if (!back)
            return std::nullopt;
        if (back->fraction > 0)
            return CastResult{back->fraction, back->point + move * back->fraction, -back->normal};
    }
    const Proximity start = proximity(a, b, 0);
    if (start.distance <= 0)
        return atStart(start, start.middle());
    const float radii = a.radius + b.radius;
    Entry entry{most};
    for (unsigned i = 0; i < a.count; ++i)
        enter(a.corner(i), move, b, radii, entry);
    for (unsigned i = 0; i < b.count; ++i) {
        if (enter(b.corner(i), -move, a, radii, entry))
            entry.normal = -entry.normal;
    }
    if (!entry.found)
        return std::nullopt;
    const Convex moved = a.placed({move * entry.fraction});
    const Proximity near = proximity(moved, b);
    // Where two corners meet, the face that was entered need not be one that separates the shapes.
    const float depth = moved.extent(-entry.normal) + b.extent(entry.normal);
    const bool separates = depth <= padding(manhattan(near.middle()) + manhattan(move));
    return CastResult{entry.fraction, near.middle(), separates ? entry.normal : -near.normal};
}

Vec2 sharedPoint(Convex a, Convex b) {
    const float radiusA = std::exchange(a.radius, 0.F);
    const float radiusB = std::exchange(b.radius, 0.F);
    const Proximity cores = proximity(a, b);
    if (cores.distance >= 0) {
        const float half = cores.distance / 2;
        return cores.points[cores.deepest()] + cores.normal * std::min(std::max(0.F, half - radiusB), radiusA - half);
    }
    // Either an edge of the first core meets the second, or the second lies inside the first.
    for (unsigned i = 0; i < a.count; ++i) {
        if (const auto met = castDisc(a.corner(i), 0, a.corner(a.next(i)) - a.corner(i), b))
            return met->point;
    }
    return b.corner(0);
}

} // namespace carom::detail
