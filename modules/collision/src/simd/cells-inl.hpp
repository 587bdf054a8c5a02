/// Sorting boxes into cells and strips. kernels.cpp includes this once for each instruction set, after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

BoxCensus takeCensus(std::span<const Rect> boxes) {
    Vectors least{all(infinity), all(infinity)};
    Vectors most{all(-infinity), all(-infinity)};
    Vector longest = all(0);
    Vector shortest = all(infinity);
    for (; boxes.size() >= width; boxes = boxes.subspan(width)) {
        const auto [min, max] = loadFrames(boxes.data());
        const Vector side = hn::Max(max.x - min.x, max.y - min.y);
        least = {hn::Min(least.x, min.x), hn::Min(least.y, min.y)};
        most = {hn::Max(most.x, min.x), hn::Max(most.y, min.y)};
        longest = hn::Max(longest, side);
        shortest = hn::Min(shortest, side);
    }
    BoxCensus census{
        {{leastOf(least.x), leastOf(least.y)}, {mostOf(most.x), mostOf(most.y)}}, mostOf(longest), leastOf(shortest)};
    for (const Rect& box : boxes) {
        const float side = std::max(box.max.x - box.min.x, box.max.y - box.min.y);
        census = {merged(census.corners, {box.min, box.min}), std::max(census.side, side),
                  std::min(census.leastSide, side)};
    }
    return census;
}

void findKeys(std::span<const Rect> boxes, const CellLayout& cells, std::uint32_t* keys) {
    constexpr hn::RebindToSigned<Floats> integers;
    for (; boxes.size() >= width; boxes = boxes.subspan(width), keys += width) {
        const Vectors corner = loadFrames(boxes.data()).position;
        const auto cellOf = [&](Vector place, float Vec2::*axis) HWY_ATTR {
            return hn::BitCast(words,
                               hn::ConvertTo(integers, (place - all(cells.origin.*axis)) * all(cells.perPixel.*axis)));
        };
        const auto key = cellOf(corner.y, &Vec2::y) * hn::Set(words, cells.rowStep) + cellOf(corner.x, &Vec2::x);
        hn::StoreU(hn::And(key, hn::Set(words, cells.buckets - 1)), words, keys);
    }
    for (const Rect& box : boxes)
        *keys++ = cells.key(cells.column(box.min.x), cells.row(box.min.y));
}

void fillColumns(BoxColumns& columns, Range range, const Rect* boxes) {
    const std::array to{columns.minX.data(), columns.minY.data(), columns.maxX.data(), columns.maxY.data()};
    const std::uint32_t* ids = columns.ids.data();
    std::uint32_t i = range.begin;
    for (; i + width <= range.end; i += width) {
        const auto [min, max] = gatherFrames(boxes, ids + i);
        hn::StoreU(min.x, floats, to[0] + i);
        hn::StoreU(min.y, floats, to[1] + i);
        hn::StoreU(max.x, floats, to[2] + i);
        hn::StoreU(max.y, floats, to[3] + i);
    }
    for (; i < range.end; ++i)
        columns.set(i, boxes[ids[i]], ids[i]);
}

void findStrips(std::span<const Rect> boxes, const SieveScale& scale, SieveEdges* edges) {
    constexpr hn::RebindToSigned<Floats> integers;
    constexpr float last = SievePage::strips - 1;
    alignas(64) Row origin;
    alignas(64) Row perPixel;
    for (unsigned i = 0; i < lanes; ++i) {
        origin[i] = scale.origin[i % 4];
        perPixel[i] = scale.perPixel[i % 4];
    }
    const auto* places = reinterpret_cast<const float*>(boxes.data());
    auto* strips = reinterpret_cast<std::int32_t*>(edges);
    const std::size_t count = 4 * boxes.size();
    std::size_t i = 0;
    for (; i + width <= count; i += width) {
        const Vector strip = (hn::LoadU(floats, places + i) - load(origin, i % 4)) * load(perPixel, i % 4);
        const Vector fromFirst = hn::IfThenElseZero(hn::Gt(strip, all(0)), strip);
        hn::StoreU(hn::ConvertTo(integers, hn::Min(fromFirst, all(last))), integers, strips + i);
    }
    for (std::size_t left = count % width; left > 0; --left, ++i) {
        const float strip = (places[i] - origin[i % 4]) * perPixel[i % 4];
        strips[i] = static_cast<std::int32_t>(std::min(strip > 0 ? strip : 0, last));
    }
}

std::size_t sieveRegions(const SievePage& page, std::span<const SieveEdges> regions, std::uint32_t* places,
                         SievePage::Bits* near) {
    constexpr hn::CappedTag<std::uint64_t, SievePage::words> tag;
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < regions.size(); ++i) {
        auto any = hn::Zero(tag);
        for (std::size_t word = 0; word < SievePage::words; word += hn::MaxLanes(tag)) {
            const auto setOf = [&](std::size_t edge) HWY_ATTR {
                return hn::Load(tag, &page.sets[edge][static_cast<std::uint32_t>(regions[i][edge])][word]);
            };
            const auto bits = hn::And(hn::And(setOf(0), setOf(1)), hn::And(setOf(2), setOf(3)));
            hn::StoreU(bits, tag, &near[i][word]);
            any = hn::Or(any, bits);
        }
        places[count] = i;
        count += hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag))) ? 0U : 1U;
    }
    return count;
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
