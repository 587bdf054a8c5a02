/// Holding straight paths against boxes and against each other. kernels.cpp includes this once for each instruction
/// set, after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// Keeps, at the front, the pairs whose bits `test` gives for each vector's worth of them. Returns how many.
template <typename Test>
HWY_INLINE std::size_t keepPairs(std::span<IdPair> pairs, const Test& test) {
    std::size_t kept = 0;
    for (std::size_t first = 0; first < pairs.size(); first += 64) {
        const std::span run = pairs.subspan(first, std::min<std::size_t>(64, pairs.size() - first));
        const std::size_t whole = run.size() / width * width;
        std::uint64_t passed = 0;
        for (std::size_t i = 0; i < whole; i += width)
            passed |= std::uint64_t{test(&run[i]) & ((1U << width) - 1)} << i;
        if (whole < run.size()) {
            std::array<IdPair, width> rest;
            for (std::size_t i = 0; i < width; ++i)
                rest[i] = run[std::min(whole + i, run.size() - 1)];
            passed |= std::uint64_t{test(rest.data()) & ((1U << (run.size() - whole)) - 1)} << whole;
        }
        for (; passed != 0; passed &= passed - 1)
            pairs[kept++] = run[static_cast<std::size_t>(std::countr_zero(passed))];
    }
    return kept;
}

/// A Ray in each lane.
struct Rays {
    template <typename RayOf>
    HWY_INLINE explicit Rays(const RayOf& rayOf)
        : line(gatherFrames([&](std::size_t lane) { return &rayOf(lane).origin; })),
          radius(gatherFrames([&](std::size_t lane) { return &rayOf(lane).origin.y; }).rotation.y) {
        static_assert(offsetof(Ray, move) == offsetof(Ray, origin) + 8 &&
                      offsetof(Ray, radius) == offsetof(Ray, move) + 8);
    }

    Frames line; ///< The origin and the move.
    Vector radius;
};

void boundRays(std::span<const Ray> rays, Rect* boxes) {
    const auto bound = [&](const auto& placeOf) HWY_ATTR {
        const auto [line, radius] = Rays{[&](std::size_t lane) -> const Ray& { return rays[placeOf(lane)]; }};
        const auto& [origin, move] = line;
        const Vectors end{origin.x + move.x, origin.y + move.y};
        scatterFrames({{smaller(origin.x, end.x) - radius, smaller(origin.y, end.y) - radius},
                       {larger(origin.x, end.x) + radius, larger(origin.y, end.y) + radius}},
                      [&](std::size_t lane) { return &boxes[placeOf(lane)]; });
    };
    std::size_t first = 0;
    for (; first + width <= rays.size(); first += width)
        bound([first](std::size_t lane) { return first + lane; });
    if (first < rays.size())
        bound([&](std::size_t lane) { return std::min(first + lane, rays.size() - 1); });
}

std::size_t keepCrossing(std::span<IdPair> pairs, const Ray* rays, const Rect* boxes) {
    return keepPairs(pairs, [=](const IdPair* some) HWY_ATTR {
        const auto [line, radius] = Rays{[=](std::size_t lane) -> const Ray& { return rays[some[lane].a]; }};
        const auto& [origin, move] = line;
        const auto [min, max] = gatherFrames([=](std::size_t lane) { return &boxes[some[lane].b]; });
        // All of these are twice their size.
        const Vectors middle{(min.x - origin.x) + (max.x - origin.x), (min.y - origin.y) + (max.y - origin.y)};
        const Vector size = hn::Abs(middle.x) + hn::Abs(middle.y) + (max.x - min.x) + (max.y - min.y) +
                            hn::Abs(move.x) + hn::Abs(move.y);
        const Vector room = all(2) * (radius + all(leastPadding) + size * all(paddingPerPixel));
        const Vector across = (max.x - min.x + room) * hn::Abs(move.y) + (max.y - min.y + room) * hn::Abs(move.x);
        const Vector beyond = larger(hn::Abs(middle.x - move.x) - (hn::Abs(move.x) + (max.x - min.x)),
                                     hn::Abs(middle.y - move.y) - (hn::Abs(move.y) + (max.y - min.y)));
        return bitsOf(hn::And(hn::Le(beyond, room), hn::Le(hn::Abs(move.x * middle.y - move.y * middle.x), across)));
    });
}

std::size_t keepMeetingDiscs(std::span<IdPair> pairs, const Flight* flights, const Rect* boxes, float margin) {
    return keepPairs(pairs, [=](const IdPair* some) HWY_ATTR {
        const auto of = [=](const auto* items, std::uint32_t IdPair::*side) {
            return [=](std::size_t lane) { return &items[some[lane].*side]; };
        };
        const Twists discA = gather(of(flights, &IdPair::a));
        const Twists discB = gather(of(flights, &IdPair::b));
        const Vector reach = discA.angle + discB.angle;
        if (hn::AllFalse(floats, hn::Lt(reach, all(infinity))))
            return ~0U;
        const auto [minA, maxA] = gatherFrames(of(boxes, &IdPair::a));
        const auto [minB, maxB] = gatherFrames(of(boxes, &IdPair::b));
        const Vector x = discB.x - discA.x;
        const Vector y = discB.y - discA.y;
        const Vector moveX = ((minA.x + maxA.x) - (minB.x + maxB.x)) + (x + x);
        const Vector moveY = ((minA.y + maxA.y) - (minB.y + maxB.y)) + (y + y);
        const Vector along = (x * moveX + y * moveY) / (moveX * moveX + moveY * moveY + all(1e-20F));
        const Vector nearest = smaller(larger(along, all(0)), all(1));
        const Vector gapX = x - moveX * nearest;
        const Vector gapY = y - moveY * nearest;
        const Vector near = reach + all(margin);
        const Vector furthest = larger(x * x + y * y, (x - moveX) * (x - moveX) + (y - moveY) * (y - moveY));
        return bitsOf(hn::Or(hn::Le(gapX * gapX + gapY * gapY, reach * reach), hn::Le(furthest, near * near)));
    });
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
