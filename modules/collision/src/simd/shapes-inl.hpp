/// proximity() in vectors. Each function does the arithmetic of its namesake in proximity.cpp, in the same order, and
/// chooses by masks where that one branches. kernels.cpp includes this once for each instruction set, after
/// frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

struct Sizes {
    Vector radius;
    Vector count; ///< Of corners.
};

/// A Convex of up to `Most` corners in each lane. Unused corners repeat the first, so that one follows the last in use.
template <std::size_t Most>
struct Shapes : Sizes {
    std::array<Vectors, Most> corners;
    std::array<Vectors, Most> normals;
};

HWY_INLINE Sizes sizesOf(const ShapeBatch::Side& side, unsigned lane) {
    static_assert(offsetof(Convex, count) == offsetof(Convex, radius) + 4);
    const auto [radius, count] = gatherFields(&side.shapes[lane], &Convex::radius).position;
    return {radius + load(side.extraRadius, lane),
            hn::ConvertTo(floats, hn::BitCast(hn::RebindToSigned<Floats>{}, count))};
}

template <std::size_t Most>
HWY_INLINE Shapes<Most> placedShapes(const ShapeBatch::Side& side, unsigned lane, const Sizes& sizes) {
    const Convex* const* each = &side.shapes[lane];
    const auto [position, rotation] = loadFrames(&side.frames[lane]);
    Shapes<Most> shapes;
    shapes.radius = sizes.radius;
    shapes.count = sizes.count;
    for (unsigned first = 0; first < Most; first += 4) {
        const auto fourOf = [&](Convex::Row Convex::*row) HWY_ATTR {
            const auto [low, high] = gatherFrames([=](std::size_t i) { return &(each[i]->*row)[first]; });
            return std::array{low.x, low.y, high.x, high.y};
        };
        const std::array x = fourOf(&Convex::x);
        const std::array y = fourOf(&Convex::y);
        for (unsigned i = 0; i < 4; ++i)
            shapes.corners[first + i] = plus(turned(rotation, {x[i], y[i]}), position);
        const std::array normalX = fourOf(&Convex::normalX);
        const std::array normalY = fourOf(&Convex::normalY);
        for (unsigned i = 0; i < 4; ++i)
            shapes.normals[first + i] = turned(rotation, {normalX[i], normalY[i]});
    }
    return shapes;
}

template <std::size_t Most>
HWY_INLINE Shapes<Most> chooseShapes(LaneMask condition, const Shapes<Most>& yes, const Shapes<Most>& no) {
    Shapes<Most> chosen;
    chosen.radius = hn::IfThenElse(condition, yes.radius, no.radius);
    chosen.count = hn::IfThenElse(condition, yes.count, no.count);
    for (unsigned i = 0; i < Most; ++i) {
        chosen.corners[i] = choose(condition, yes.corners[i], no.corners[i]);
        chosen.normals[i] = choose(condition, yes.normals[i], no.normals[i]);
    }
    return chosen;
}

/// Of some values, the one whose place each lane has.
template <std::size_t Most>
HWY_INLINE Vectors pick(const std::array<Vectors, Most>& values, Vector place, unsigned shift = 0) {
    Vectors picked{values[shift].x, values[shift].y};
    for (unsigned i = 1; i < Most; ++i)
        picked = choose(hn::Eq(place, all(static_cast<float>(i))), values[(i + shift) % Most], picked);
    return picked;
}

/// A Proximity in each lane.
struct Proximities {
    Vector distance;
    Vectors normal;
    std::array<Vectors, 2> points;
    std::array<Vector, 2> gaps;
    Vector count;
    Vector face;
};

HWY_INLINE Vector all(Face face) {
    return all(static_cast<float>(face));
}

HWY_INLINE Proximities chooseResults(LaneMask condition, const Proximities& yes, const Proximities& no) {
    return {hn::IfThenElse(condition, yes.distance, no.distance),
            choose(condition, yes.normal, no.normal),
            {choose(condition, yes.points[0], no.points[0]), choose(condition, yes.points[1], no.points[1])},
            {hn::IfThenElse(condition, yes.gaps[0], no.gaps[0]), hn::IfThenElse(condition, yes.gaps[1], no.gaps[1])},
            hn::IfThenElse(condition, yes.count, no.count),
            hn::IfThenElse(condition, yes.face, no.face)};
}

struct FaceGaps {
    Vector gap;
    Vector face;
};

template <std::size_t Corners, std::size_t Most>
HWY_INLINE FaceGaps widestFace(const Shapes<Most>& a, const Shapes<Most>& b) {
    FaceGaps widest{all(-infinity), all(0)};
    for (unsigned i = 0; i < Most; ++i) {
        Vector gap = dotOf(a.normals[i], minus(b.corners[0], a.corners[i]));
        for (unsigned j = 1; j < Corners; ++j)
            gap = smaller(gap, dotOf(a.normals[i], minus(b.corners[j], a.corners[i])));
        widest.face = hn::IfThenElse(hn::Gt(gap, widest.gap), all(static_cast<float>(i)), widest.face);
        widest.gap = larger(gap, widest.gap);
    }
    return widest;
}

HWY_INLINE Proximities atPoint(const Vectors& onA, const Vectors& normal, Vector gap, const Sizes& a, const Sizes& b,
                               Vector face) {
    const Vector distance = gap - (a.radius + b.radius);
    return {distance,
            {normal.x, normal.y},
            {plus(onA, times(normal, a.radius + distance * all(0.5F))), Vectors{all(0), all(0)}},
            {distance, all(0)},
            all(1),
            face};
}

HWY_INLINE Proximities betweenPoints(const Vectors& onA, const Vectors& onB, const Sizes& a, const Sizes& b,
                                     const Vectors& fallback) {
    const Vectors way = minus(onB, onA);
    const Vector gap = lengthOf(way);
    const Vector divisor = larger(gap, all(1e-18F));
    const Vectors normal = choose(hn::Gt(gap, all(1e-18F)), {way.x / divisor, way.y / divisor}, fallback);
    return atPoint(onA, normal, gap, a, b, all(Face::Neither));
}

HWY_INLINE Proximities beyondMargin(Vector leastDistance) {
    const Vector zero = all(0);
    return {all(infinity), {zero, zero}, {Vectors{zero, zero}, Vectors{zero, zero}}, {leastDistance, zero}, zero, zero};
}

struct Nearest {
    Vector squared;
    Vectors onA;
    Vectors onB;
};

template <std::size_t Corners, std::size_t Most>
HWY_NOINLINE void findNearestToCorners(const Shapes<Most>& a, const Shapes<Most>& b, Nearest& result) {
    Nearest best{all(infinity), {all(0), all(0)}, {all(0), all(0)}};
    for (unsigned i = 0; i < Most; ++i) {
        const LaneMask isEdge = hn::Gt(a.count, all(static_cast<float>(i > 0 ? std::max(i, 2U) : 0)));
        const Vectors& from = a.corners[i];
        const Vectors& to = a.corners[(i + 1) % Most];
        const Vectors along = perpendicularTo(a.normals[i]);
        const Vector span = dotOf(minus(to, from), along);
        for (unsigned j = 0; j < Corners; ++j) {
            const Vectors& corner = b.corners[j];
            const Vector way = dotOf(minus(corner, from), along);
            const Vectors across = minus(corner, times(a.normals[i], dotOf(minus(corner, from), a.normals[i])));
            const Vectors onEdge = choose(hn::Le(way, all(0)), from, choose(hn::Ge(way, span), to, across));
            const Vector squared = dotOf(minus(corner, onEdge), minus(corner, onEdge));
            const LaneMask nearer = hn::And(isEdge, hn::Lt(squared, best.squared));
            best = {hn::IfThenElse(nearer, squared, best.squared), choose(nearer, onEdge, best.onA),
                    choose(nearer, corner, best.onB)};
        }
    }
    result = {best.squared, {best.onA.x, best.onA.y}, {best.onB.x, best.onB.y}};
}

/// withOneDisc(), and also two discs. Only the lanes that are `wanted` need be right.
template <std::size_t Most>
HWY_INLINE Proximities withDisc(const Shapes<Most>& first, const Shapes<Most>& second, Vector margin, LaneMask wanted) {
    const LaneMask discFirst = hn::Gt(second.count, all(1));
    const Shapes<Most> a = chooseShapes(discFirst, second, first);
    const Shapes<Most> b = chooseShapes(discFirst, first, second);
    const LaneMask hasEdges = hn::Gt(a.count, all(1));
    const auto [gap, face] = widestFace<1>(a, b);
    const Vector least = gap - (a.radius + b.radius);
    const LaneMask isFar = hn::And(hasEdges, hn::Gt(least, margin));
    const Vectors& center = b.corners[0];
    const Vectors normal = pick(a.normals, face);
    const Vectors along = perpendicularTo(normal);
    const Vectors start = pick(a.corners, face);
    const Vectors next = pick(a.corners, face, 1);
    const LaneMask isBefore = hn::Lt(dotOf(minus(center, start), along), all(0));
    const LaneMask within = hn::AndNot(isBefore, hn::Le(dotOf(minus(center, next), along), all(0)));
    const LaneMask atFace = hn::And(hasEdges, hn::Or(within, hn::And(hn::Lt(gap, all(0)), hn::Gt(a.count, all(2)))));
    Vectors end = choose(isBefore, start, next);
    const Vector earlier = hn::IfThenElse(hn::Gt(face, all(0)), face, a.count) - all(1);
    const Vectors beyond = perpendicularTo(pick(a.normals, hn::IfThenElse(isBefore, earlier, face + all(1))));
    const LaneMask isNearest =
        hn::Ge(dotOf(minus(center, end), beyond) * hn::IfThenElse(isBefore, all(1), all(-1)), all(0));
    if (const LaneMask open = hn::AndNot(hn::Or(hn::Or(isFar, atFace), isNearest), hn::And(hasEdges, wanted));
        !hn::AllFalse(floats, open)) {
        Nearest nearest;
        findNearestToCorners<1>(a, b, nearest);
        end = choose(open, nearest.onA, end);
    }
    const Vector owner = hn::IfThenElse(discFirst, all(Face::OfB), all(Face::OfA));
    Proximities near = chooseResults(atFace, atPoint(minus(center, times(normal, gap)), normal, gap, a, b, owner),
                                     betweenPoints(end, center, a, b, choose(hasEdges, normal, {all(1), all(0)})));
    near.normal = times(near.normal, hn::IfThenElse(discFirst, all(-1), all(1)));
    return chooseResults(isFar, beyondMargin(least), near);
}

template <std::size_t Most>
HWY_INLINE Proximities clipToFace(const Shapes<Most>& a, const FaceGaps& face, const Shapes<Most>& b) {
    const Vectors normal = pick(a.normals, face.face);
    const Vectors along = perpendicularTo(normal);
    Vector edge = all(0);
    Vector facing = dotOf(normal, b.normals[0]);
    for (unsigned j = 1; j < Most; ++j) {
        const Vector value = dotOf(normal, b.normals[j]);
        edge = hn::IfThenElse(hn::Lt(value, facing), all(static_cast<float>(j)), edge);
        facing = smaller(value, facing);
    }
    const Vectors start = pick(a.corners, face.face);
    const Vectors end = pick(a.corners, face.face, 1);
    const Vectors first = pick(b.corners, edge, 1);
    const Vectors last = pick(b.corners, edge);
    const Vector before = hn::Neg(dotOf(minus(first, start), along));
    const Vector beyond = dotOf(minus(last, end), along);
    const Vectors side = minus(last, first);
    const Vector span = dotOf(side, along);
    const LaneMask misses =
        hn::Or(hn::Gt(dotOf(minus(first, end), along), all(0)), hn::Lt(dotOf(minus(last, start), along), all(0)));
    const LaneMask wide = hn::Gt(span, all(1e-12F));
    const Vector divisor = hn::IfThenElse(wide, span, all(1));
    const std::array ends{
        choose(hn::And(wide, hn::Gt(before, all(0))), plus(first, times(side, before / divisor)), first),
        choose(hn::And(wide, hn::Gt(beyond, all(0))), minus(last, times(side, beyond / divisor)), last)};
    const Vector radii = a.radius + b.radius;
    Proximities result;
    result.distance = face.gap - radii;
    result.normal = {normal.x, normal.y};
    for (unsigned i = 0; i < 2; ++i) {
        const Vector gap = dotOf(minus(ends[i], start), normal) - radii;
        result.gaps[i] = hn::IfThenZeroElse(misses, gap);
        result.points[i] = choose(misses, {all(0), all(0)}, minus(ends[i], times(normal, b.radius + gap * all(0.5F))));
    }
    const LaneMask single = hn::And(hn::Eq(ends[0].x, ends[1].x), hn::Eq(ends[0].y, ends[1].y));
    result.count = hn::IfThenZeroElse(misses, hn::IfThenElse(single, all(1), all(2)));
    result.face = all(Face::OfA);
    return result;
}

/// With acrossFace(). Only the lanes that are `wanted` need be right.
template <std::size_t Most>
HWY_INLINE Proximities edgesAndEdges(const Shapes<Most>& a, const Shapes<Most>& b, Vector margin, LaneMask wanted) {
    const Vector radii = a.radius + b.radius;
    const FaceGaps ofA = widestFace<Most>(a, b);
    const FaceGaps ofB = widestFace<Most>(b, a);
    const Vector least = hn::IfThenElse(hn::Gt(ofA.gap - radii, margin), ofA.gap, ofB.gap) - radii;
    const LaneMask isFar = hn::Gt(least, margin);
    const LaneMask isOfB = hn::Lt(ofA.gap, ofB.gap);
    const Vector gap = hn::IfThenElse(isOfB, ofB.gap, ofA.gap);
    Proximities near = clipToFace(chooseShapes(isOfB, b, a), {gap, hn::IfThenElse(isOfB, ofB.face, ofA.face)},
                                  chooseShapes(isOfB, a, b));
    near = chooseResults(isOfB,
                         {near.distance,
                          {hn::Neg(near.normal.x), hn::Neg(near.normal.y)},
                          {Vectors{near.points[1].x, near.points[1].y}, Vectors{near.points[0].x, near.points[0].y}},
                          {near.gaps[1], near.gaps[0]},
                          near.count,
                          all(Face::OfB)},
                         near);
    const Vector slack = all(1e-4F) + all(2e-7F) * manhattanOf(near.points[0]);
    const LaneMask hasPoints = hn::Gt(near.count, all(0));
    const LaneMask isExact = hn::And(
        hasPoints, hn::Or(hn::Lt(gap, all(0)), hn::Le(smaller(near.gaps[1], near.gaps[0]), near.distance + slack)));
    if (const LaneMask open = hn::AndNot(hn::Or(isFar, isExact), wanted); !hn::AllFalse(floats, open)) {
        Nearest own;
        Nearest other;
        findNearestToCorners<Most>(a, b, own);
        findNearestToCorners<Most>(b, a, other);
        const LaneMask isOther = hn::Lt(other.squared, own.squared);
        const Vectors onA = choose(isOther, other.onB, own.onA);
        const Vectors onB = choose(isOther, other.onA, own.onB);
        const LaneMask overlap =
            hn::And(hn::Lt(gap, all(0)), hn::Or(hn::Gt(larger(a.count, b.count), all(2)), hn::Lt(gap, hn::Neg(slack))));
        const Vector between = hn::Sqrt(smaller(other.squared, own.squared));
        const LaneMask apart =
            hn::AndNot(overlap, hn::Or(hn::Gt(gap, all(1)), hn::Gt(between, larger(gap, all(0)) + slack)));
        near = chooseResults(hn::And(open, apart), betweenPoints(onA, onB, a, b, near.normal),
                             chooseResults(hasPoints, near, atPoint(onA, near.normal, gap, a, b, near.face)));
    }
    return chooseResults(isFar, beyondMargin(least), near);
}

HWY_INLINE void storeResults(const Proximities& near, LaneMask wanted, ShapeBatch& batch, unsigned lane) {
    const auto put = [&](Vector value, Row& row)
                         HWY_ATTR { store(hn::IfThenElse(wanted, value, load(row, lane)), row, lane); };
    const auto putWhole = [&](Vector value, BitRow& row) HWY_ATTR {
        const auto whole = hn::BitCast(words, hn::ConvertTo(hn::RebindToSigned<Floats>{}, value));
        hn::Store(hn::IfThenElse(hn::RebindMask(words, wanted), whole, hn::Load(words, &row[lane])), words, &row[lane]);
    };
    put(near.distance, batch.distance);
    put(near.normal.x, batch.normal[0]);
    put(near.normal.y, batch.normal[1]);
    for (unsigned i = 0; i < 2; ++i) {
        put(near.points[i].x, batch.points[i][0]);
        put(near.points[i].y, batch.points[i][1]);
        put(near.gaps[i], batch.gaps[i]);
    }
    putWhole(near.count, batch.count);
    putWhole(near.face, batch.face);
}

template <std::size_t Most>
HWY_NOINLINE void measureShapeLanes(ShapeBatch& batch, unsigned lane, std::uint32_t count,
                                    const std::array<Sizes, 2>& sizes) {
    const Shapes<Most> a = placedShapes<Most>(batch.sides[0], lane, sizes[0]);
    const Shapes<Most> b = placedShapes<Most>(batch.sides[1], lane, sizes[1]);
    const Vector margin = load(batch.margin, lane);
    const LaneMask used = hn::FirstN(floats, count - lane);
    const LaneMask hasDisc = hn::Eq(smaller(a.count, b.count), all(1));
    if (const LaneMask wanted = hn::And(hasDisc, used); !hn::AllFalse(floats, wanted))
        storeResults(withDisc(a, b, margin, wanted), wanted, batch, lane);
    if (const LaneMask wanted = hn::AndNot(hasDisc, used); !hn::AllFalse(floats, wanted))
        storeResults(edgesAndEdges(a, b, margin, wanted), wanted, batch, lane);
}

void measureShapes(ShapeBatch& batch, std::uint32_t count) {
    for (unsigned lane = 0; lane < count; lane += width) {
        const std::array sizes{sizesOf(batch.sides[0], lane), sizesOf(batch.sides[1], lane)};
        if (hn::AllTrue(floats, hn::Le(larger(sizes[0].count, sizes[1].count), all(4))))
            measureShapeLanes<4>(batch, lane, count, sizes);
        else
            measureShapeLanes<Convex::capacity>(batch, lane, count, sizes);
    }
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
