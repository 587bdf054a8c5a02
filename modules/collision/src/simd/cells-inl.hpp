/// Sorting boxes into cells and strips. kernels.cpp includes this once for each instruction set, after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

BoxCensus takeCensus(const Rect* boxes, Range run, float most, std::vector<std::uint32_t>& larger) {
    Vectors first{all(infinity), all(infinity)};
    Vectors last{all(-infinity), all(-infinity)};
    Vector longest = all(0);
    std::uint32_t count = 0;
    for (; run.size() >= width; run.begin += width) {
        const auto [min, max] = loadFrames(boxes + run.begin);
        const Vector side = hn::Max(max.x - min.x, max.y - min.y);
        const LaneMask isLarger = hn::Gt(side, all(most));
        const LaneMask counts = hn::AndNot(isLarger, hn::Ge(side, all(0)));
        first = choose(counts, Vectors{hn::Min(first.x, min.x), hn::Min(first.y, min.y)}, first);
        last = choose(counts, Vectors{hn::Max(last.x, min.x), hn::Max(last.y, min.y)}, last);
        longest = hn::Max(longest, hn::IfThenElseZero(counts, side));
        count += static_cast<std::uint32_t>(std::popcount(bitsOf(counts)));
        for (std::uint32_t left = bitsOf(isLarger); left != 0;)
            larger.push_back(run.begin + takeLowestBit(left));
    }
    BoxCensus census{count, mostOf(longest), {{leastOf(first.x), leastOf(first.y)}, {mostOf(last.x), mostOf(last.y)}}};
    for (std::uint32_t i = run.begin; i < run.end; ++i) {
        if (const float side = sideOf(boxes[i]); side > most)
            larger.push_back(i);
        else if (side >= 0)
            census.add({1, side, {boxes[i].min, boxes[i].min}});
    }
    return census;
}

void findKeys(std::span<const Rect> boxes, float most, const CellLayout& cells, std::uint32_t spare,
              std::uint32_t* keys) {
    constexpr hn::RebindToSigned<Floats> integers;
    for (; boxes.size() >= width; boxes = boxes.subspan(width), keys += width) {
        const auto [min, max] = loadFrames(boxes.data());
        const Vector side = hn::Max(max.x - min.x, max.y - min.y);
        const LaneMask counts = hn::And(hn::Ge(side, all(0)), hn::Le(side, all(most)));
        const auto cellOf = [&](Vector place, float Vec2::*axis) HWY_ATTR {
            const Vector cell = (place - all(cells.origin.*axis)) * all(cells.perPixel.*axis);
            return hn::BitCast(words, hn::ConvertTo(integers, hn::IfThenElseZero(counts, cell)));
        };
        const auto cell = cellOf(min.y, &Vec2::y) * hn::Set(words, cells.rowStep) + cellOf(min.x, &Vec2::x);
        const auto key = hn::And(cell, hn::Set(words, cells.buckets - 1));
        hn::StoreU(hn::IfThenElse(hn::RebindMask(words, counts), key, hn::Set(words, spare)), words, keys);
    }
    for (const Rect& box : boxes) {
        const float side = sideOf(box);
        *keys++ = side >= 0 && side <= most ? cells.key(cells.column(box.min.x), cells.row(box.min.y)) : spare;
    }
}

PickedKeys pickKeys(const std::uint32_t* keys, Range run, Range wanted, std::uint32_t* places) {
    // Keys are below 2³¹, and not every instruction set compares unsigned numbers.
    constexpr hn::RebindToSigned<Floats> integers;
    const auto below = [&](std::uint32_t first, std::uint32_t limit) HWY_ATTR {
        std::uint32_t bits = 0;
        for (unsigned i = 0; i < lanes; i += width) {
            const auto some = hn::BitCast(integers, hn::LoadU(words, keys + first + i));
            bits |= bitsOf(integers, hn::Lt(some, hn::BitCast(integers, hn::Set(words, limit)))) << i;
        }
        return bits;
    };
    PickedKeys picked;
    for (; run.size() >= lanes; run.begin += lanes) {
        const std::uint32_t earlier = below(run.begin, wanted.begin);
        picked.below += static_cast<std::uint32_t>(std::popcount(earlier));
        picked.within += listLanes(below(run.begin, wanted.end) & ~earlier, inOrder, run.begin, places + picked.within);
    }
    for (; run.size() > 0; ++run.begin) {
        picked.below += bitIf(keys[run.begin] < wanted.begin);
        places[picked.within] = run.begin;
        picked.within += bitIf(wanted.contains(keys[run.begin]));
    }
    return picked;
}

void accumulateCounts(std::span<std::uint32_t> counts, std::uint32_t first) {
    const auto places = hn::LoadU(words, inOrder.data());
    auto before = hn::Set(words, first);
    for (; counts.size() >= width; counts = counts.subspan(width)) {
        auto sums = hn::LoadU(words, counts.data());
        for (unsigned back = 1; back < width; back *= 2) {
            const auto earlier =
                hn::IndicesFromVec(words, hn::And(places - hn::Set(words, back), hn::Set(words, width - 1)));
            sums = sums + hn::IfThenZeroElse(hn::FirstN(words, back), hn::TableLookupLanes(sums, earlier));
        }
        hn::StoreU(sums + before, words, counts.data());
        before = before + hn::TableLookupLanes(sums, hn::IndicesFromVec(words, hn::Set(words, width - 1)));
    }
    first = hn::GetLane(before);
    for (std::uint32_t& count : counts)
        count = first += count;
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
    constexpr float last = SievePage::strips - 1;
    // Adding this rounds a float to a whole number, and leaves that in its lowest bits.
    constexpr float rounder = 0x1p23F;
    constexpr std::uint32_t stripBits = SievePage::strips - 1;
    static_assert(std::has_single_bit(SievePage::strips));
    alignas(64) Row origin;
    alignas(64) Row perPixel;
    for (unsigned i = 0; i < lanes; ++i) {
        origin[i] = scale.origin[i % 4];
        perPixel[i] = scale.perPixel[i % 4];
    }
    const auto* places = reinterpret_cast<const float*>(boxes.data());
    auto* strips = reinterpret_cast<std::uint32_t*>(edges);
    const std::size_t count = 4 * boxes.size();
    std::size_t i = 0;
    for (; i + width <= count; i += width) {
        const Vector strip = (hn::LoadU(floats, places + i) - load(origin, i % 4)) * load(perPixel, i % 4);
        const Vector rounded = smaller(larger(strip, all(0)), all(last)) + all(rounder);
        hn::StoreU(hn::And(hn::BitCast(words, rounded), hn::Set(words, stripBits)), words, strips + i);
    }
    for (std::size_t left = count % width; left > 0; --left, ++i) {
        const float strip = (places[i] - origin[i % 4]) * perPixel[i % 4];
        strips[i] = std::bit_cast<std::uint32_t>(std::min(strip > 0 ? strip : 0, last) + rounder) & stripBits;
    }
}

void sieveRegions(const SievePage& page, std::span<const SieveEdges> regions, std::uint32_t firstBox,
                  std::vector<IdPair>& pairs) {
    constexpr hn::CappedTag<std::uint64_t, SievePage::words> tag;
    constexpr std::size_t step = hn::MaxLanes(tag);
    constexpr std::uint32_t allWords = (1U << SievePage::words) - 1;
    constexpr std::size_t run = 64;
    alignas(64) std::array<SievePage::Bits, run> near;
    std::array<std::uint32_t, run> emptyWords;
    for (std::size_t first = 0; first < regions.size(); first += run) {
        std::uint64_t live = 0; // A bit for each region that has boxes left.
        for (std::size_t i = std::min(run, regions.size() - first); i-- > 0;) {
            std::uint32_t empty = 0;
            for (std::size_t word = 0; word < SievePage::words; word += step) {
                const auto setOf = [&](std::size_t edge) HWY_ATTR {
                    return hn::Load(tag, &page.sets[edge][regions[first + i][edge]][word]);
                };
                const auto bits = hn::And(hn::And(setOf(0), setOf(1)), hn::And(setOf(2), setOf(3)));
                hn::Store(bits, tag, &near[i][word]);
                empty |= bitsOf(tag, hn::Eq(bits, hn::Zero(tag))) << word;
            }
            emptyWords[i] = empty;
            live = 2 * live + (empty < allWords ? 1U : 0U);
        }
        // Each round takes one box of every region, so that the processor has few ends of loops to predict.
        while (live != 0) {
            std::array<IdPair, run> found;
            std::size_t count = 0;
            for (std::uint64_t round = std::exchange(live, 0); round != 0; round &= round - 1) {
                const auto i = static_cast<unsigned>(std::countr_zero(round));
                const auto word = static_cast<unsigned>(std::countr_one(emptyWords[i])) % SievePage::words;
                std::uint64_t& bits = near[i][word];
                found[count++] = {
                    static_cast<std::uint32_t>(first + i),
                    static_cast<std::uint32_t>(firstBox + 64 * word + static_cast<unsigned>(std::countr_zero(bits)))};
                bits &= bits - 1;
                emptyWords[i] |= (bits == 0 ? 1U : 0U) << word;
                live |= std::uint64_t{emptyWords[i] < allWords} << i;
            }
            pairs.insert(pairs.end(), found.data(), found.data() + count);
        }
    }
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
