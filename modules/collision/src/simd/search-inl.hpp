/// Gate tests and pair finding. kernels.cpp includes this once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, lanes>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr Words words;
constexpr auto width = static_cast<unsigned>(hn::MaxLanes(floats));

HWY_INLINE Vector all(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE Vector load(const Row& row, unsigned lane) {
    return hn::Load(floats, &row[lane]);
}

HWY_INLINE std::uint32_t bitsOf(hn::Mask<Floats> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(floats, mask, bytes.data());
    return bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U;
}

HWY_INLINE hn::Mask<Floats> sharesNoBit(const BitRow& row, unsigned lane, std::uint32_t bits) {
    const auto shared = hn::And(hn::Load(words, &row[lane]), hn::Set(words, bits));
    return hn::RebindMask(floats, hn::Eq(shared, hn::Zero(words)));
}

std::uint32_t testGates(const GateBlock& block, const GateProbe& probe) {
    const Vector moveX = all(probe.move.x);
    const Vector moveY = all(probe.move.y);
    const Vector halfMoveX = moveX * all(0.5F);
    const Vector halfMoveY = moveY * all(0.5F);
    std::uint32_t reached = 0;
    for (unsigned i = 0; i < block.count; i += width) {
        const Vector x = load(block.x, i) - all(probe.from.center.x);
        const Vector y = load(block.y, i) - all(probe.from.center.y);
        const Vector halfX = load(block.halfX, i) + all(probe.from.half.x);
        const Vector halfY = load(block.halfY, i) + all(probe.from.half.y);
        const Vector radius = load(block.radius, i) + all(probe.from.radius);
        const Vector gapX = hn::Max(hn::Abs(x - halfMoveX) - (halfX + hn::Abs(halfMoveX)), all(0));
        const Vector gapY = hn::Max(hn::Abs(y - halfMoveY) - (halfY + hn::Abs(halfMoveY)), all(0));
        const auto near = hn::Le(gapX * gapX + gapY * gapY, radius * radius);
        const Vector across = halfX * hn::Abs(moveY) + halfY * hn::Abs(moveX) + radius * all(probe.moveLength);
        const auto onLine = hn::Le(hn::Abs(moveX * y - moveY * x), across);
        const auto unwanted =
            hn::Or(sharesNoBit(block.roles, i, probe.roles), sharesNoBit(block.layers, i, probe.layers));
        reached |= bitsOf(hn::AndNot(unwanted, hn::And(near, onLine))) << i;
    }
    return reached;
}

/// Calls `visit` with the id of each box in the range that meets `box`.
template <typename Visit>
HWY_INLINE void forEachMeeting(const BoxColumns& boxes, Range range, const Rect& box, const Visit& visit) {
    for (std::uint32_t i = range.begin; i < range.end; i += width) {
        const auto inX = hn::And(hn::Le(hn::LoadU(floats, &boxes.minX[i]), all(box.max.x)),
                                 hn::Ge(hn::LoadU(floats, &boxes.maxX[i]), all(box.min.x)));
        const auto inY = hn::And(hn::Le(hn::LoadU(floats, &boxes.minY[i]), all(box.max.y)),
                                 hn::Ge(hn::LoadU(floats, &boxes.maxY[i]), all(box.min.y)));
        const std::uint32_t inRange = (1U << std::min(range.end - i, width)) - 1;
        for (std::uint32_t met = bitsOf(hn::And(inX, inY)) & inRange; met != 0; met &= met - 1)
            visit(boxes.ids[i + static_cast<unsigned>(std::countr_zero(met))]);
    }
}

void scanBoxes(const BoxColumns& boxes, Range range, const Rect& box, std::vector<std::uint32_t>& found) {
    forEachMeeting(boxes, range, box, [&](std::uint32_t id) { found.push_back(id); });
}

std::size_t pairNeighbours(const BoxColumns& boxes, const Buckets& buckets, Range range, std::vector<IdPair>& found) {
    const auto& starts = buckets.starts;
    const std::uint32_t count = countOf(starts) - 1;
    std::size_t compared = 0;
    for (std::uint32_t i = range.begin; i < range.end; ++i) {
        const Rect box = boxes.box(i);
        const auto add = [&](std::uint32_t other) { found.push_back({boxes.ids[i], other}); };
        const std::uint32_t key = buckets.keys[i];
        const std::uint32_t below = (key + buckets.rowStep - 1) & (count - 1);
        const Range beside{i + 1, starts[std::min(key + 2, count)]};
        const Range under{starts[below], starts[std::min(below + 3, count)]};
        forEachMeeting(boxes, beside, box, add);
        forEachMeeting(boxes, under, box, add);
        compared += beside.size() + under.size();
        if (const std::uint32_t last = std::max(key + 2, below + 3); HWY_UNLIKELY(last > count))
            forEachMeeting(boxes, {starts[0], starts[last - count]}, box, add);
    }
    return compared;
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
