/// The distance between turned boxes. kernels.cpp includes this once for each instruction set, after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// How another box lies to the core of an upright one about zero. Directions point at the other.
struct Outlook {
    Vector faceGap; ///< The greater of the gaps along the two axes.
    Vectors faceNormal;
    Vector squaredGap; ///< To the other's nearest corner.
    Vectors toCorner;
    Vectors corner;
};

HWY_INLINE Outlook outlookFrom(const Vectors& half, const Vectors& center, const Vectors& axis,
                               const Vectors& otherHalf) {
    const Vectors along{axis.x * otherHalf.x, axis.y * otherHalf.x};
    const Vectors across{hn::Neg(axis.y) * otherHalf.y, axis.x * otherHalf.y};
    const Vector gapX = hn::Abs(center.x) - (half.x + (hn::Abs(along.x) + hn::Abs(across.x)));
    const Vector gapY = hn::Abs(center.y) - (half.y + (hn::Abs(along.y) + hn::Abs(across.y)));
    const auto signOf = [](Vector value) HWY_ATTR { return hn::IfThenElse(hn::Lt(value, all(0)), all(-1), all(1)); };
    // With AVX2, g++ copies a whole Vectors in halves, and the processor stalls on reading those back.
    Outlook result{larger(gapX, gapY),
                   choose(hn::Ge(gapX, gapY), {signOf(center.x), all(0)}, {all(0), signOf(center.y)}),
                   all(infinity),
                   {center.x, center.y},
                   {center.x, center.y}};
    for (const Vec2 side : {Vec2{1, 1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{-1, -1}}) {
        const Vectors corner{center.x + (along.x * all(side.x) + across.x * all(side.y)),
                             center.y + (along.y * all(side.x) + across.y * all(side.y))};
        const Vectors out{corner.x - larger(hn::Neg(half.x), smaller(half.x, corner.x)),
                          corner.y - larger(hn::Neg(half.y), smaller(half.y, corner.y))};
        const Vector squared = out.x * out.x + out.y * out.y;
        const auto nearer = hn::Lt(squared, result.squaredGap);
        result.squaredGap = hn::IfThenElse(nearer, squared, result.squaredGap);
        result.toCorner = choose(nearer, out, result.toCorner);
        result.corner = choose(nearer, corner, result.corner);
    }
    return result;
}

/// The corner or side of an upright box that is furthest along a normal, measured along perpendicular(normal).
struct Front {
    Vector middle;
    Vector half; ///< 0 for a corner.
};

HWY_INLINE Front frontOf(const Vectors& half, const Vectors& normal) {
    const auto along = [](Vector extent, Vector component, Vector sideways) HWY_ATTR {
        // A side is level if its ends are within 0.01 px, or within what rounding leaves of a long one.
        const auto level = hn::Lt(hn::Abs(component) * extent, all(0.005F) + extent * all(4e-6F));
        return Front{hn::IfThenZeroElse(level, hn::CopySign(extent, component) * sideways),
                     hn::IfThenElseZero(level, extent * hn::Abs(sideways))};
    };
    const Front x = along(half.x, normal.x, hn::Neg(normal.y));
    const Front y = along(half.y, normal.y, normal.x);
    return {x.middle + y.middle, x.half + y.half};
}

/// Works in the frame of the first box. The face of greatest separation gives the answer where the cores overlap or
/// all but touch, and the nearest corner does where they are apart.
HWY_INLINE void measureLanes(BoxPair* const* own) {
    const auto gathered = [&](auto record, auto field) HWY_ATTR {
        return gatherFrames([&](std::size_t lane) { return &(own[lane]->*record->*field); });
    };
    const auto placed = [&](Frame BodyFrames::*frame, const TurnedBox* BoxPair::*side) HWY_ATTR {
        const Frames body = gathered(&BoxPair::bodies, frame);
        const Frames box = gathered(side, &TurnedBox::center);
        const Vectors arm = turned(body.rotation, box.position);
        return Frames{{arm.x + body.position.x, arm.y + body.position.y}, turned(body.rotation, box.rotation)};
    };
    const auto [centerA, axisA] = placed(&BodyFrames::a, &BoxPair::a);
    const auto [centerB, axisB] = placed(&BodyFrames::b, &BoxPair::b);
    const auto [halfA, roundingA] = gathered(&BoxPair::a, &TurnedBox::half);
    const auto [halfB, roundingB] = gathered(&BoxPair::b, &TurnedBox::half);
    const Vectors extra = gathered(&BoxPair::bodies, &BodyFrames::extraRadii).position;
    const Vectors center = turnedBack(axisA, {centerB.x - centerA.x, centerB.y - centerA.y});
    const Vectors axis = turnedBack(axisA, axisB);
    const Vectors back{hn::Neg(axis.x), hn::Neg(axis.y)};

    // A box is the same when turned half round, and B's outlook is taken so. Its directions then point from A to B.
    const Outlook fromA = outlookFrom(halfA, center, axis, halfB);
    const Outlook fromB = outlookFrom(halfB, turnedBack(axis, center), {axis.x, back.y}, halfA);
    const Vectors fromBsCenter = turned(back, fromB.corner);

    const Vector faceGap = larger(fromA.faceGap, fromB.faceGap);
    const auto apart = hn::Gt(faceGap, all(0.001F));
    const auto cornerOfB = hn::Le(fromA.squaredGap, fromB.squaredGap);
    const Vector way = hn::IfThenElse(apart, hn::Sqrt(smaller(fromA.squaredGap, fromB.squaredGap)), all(1));
    const Vectors toCorner = choose(cornerOfB, fromA.toCorner, turned(axis, fromB.toCorner));
    const Vectors normal =
        choose(apart, {toCorner.x / way, toCorner.y / way},
               choose(hn::Ge(fromA.faceGap, fromB.faceGap), fromA.faceNormal, turned(axis, fromB.faceNormal)));
    const Vector radiusA = roundingA.x + extra.x;
    const Vector distance = hn::IfThenElse(apart, way, faceGap) - (radiusA + (roundingB.x + extra.y));

    const Front frontA = frontOf(halfA, normal);
    const Front frontB = frontOf(halfB, turnedBack(axis, normal));
    const Vector middleB = turnedBack(normal, center).y - frontB.middle;
    const Vector shared = (larger(frontA.middle - frontA.half, middleB - frontB.half) +
                           smaller(frontA.middle + frontA.half, middleB + frontB.half)) *
                          all(0.5F);
    const Vectors corner = choose(cornerOfB, fromA.corner, {center.x + fromBsCenter.x, center.y + fromBsCenter.y});
    const auto atCorner = hn::And(apart, hn::Eq(frontA.half * frontB.half, all(0)));
    const Vector surface = hn::Abs(normal.x) * halfA.x + hn::Abs(normal.y) * halfA.y + radiusA;
    const Vectors outer = turned(axisA, normal);
    const Vectors point =
        turned(outer, {surface + distance * all(0.5F), hn::IfThenElse(atCorner, turnedBack(normal, corner).y, shared)});

    scatterFrames({{centerA.x + point.x, centerA.y + point.y}, outer},
                  [&](std::size_t lane) { return &own[lane]->contact; });
    alignas(64) Row distances;
    store(distance, distances, 0);
    for (unsigned lane = 0; lane < width; ++lane)
        own[lane]->distance = distances[lane];
}

void measureBoxes(std::span<BoxPair*> pairs) {
    if (pairs.empty())
        return;
    std::fill_n(pairs.data() + pairs.size(), width, pairs.back());
    for (std::size_t i = 0; i < pairs.size(); i += width)
        measureLanes(&pairs[i]);
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
