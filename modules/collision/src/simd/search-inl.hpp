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

template <typename Tag>
HWY_INLINE std::uint32_t bitsOf(Tag tag, hn::Mask<Tag> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, mask, bytes.data());
    return bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U;
}

HWY_INLINE std::uint32_t bitsOf(hn::Mask<Floats> mask) {
    return bitsOf(floats, mask);
}

HWY_INLINE hn::Mask<Floats> sharesNoBit(const BitRow& row, unsigned lane, std::uint32_t bits) {
    const auto shared = hn::And(hn::Load(words, &row[lane]), hn::Set(words, bits));
    return hn::RebindMask(floats, hn::Eq(shared, hn::Zero(words)));
}

HWY_INLINE std::uint32_t reachedGates(const GateBlock& block, const GateProbe& probe) {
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

std::uint32_t testGates(const GateBlock& block, const GateProbe& probe) {
    return reachedGates(block, probe);
}

std::uint32_t testGatePairs(const GateBlock& outer, std::uint32_t chosen, const GateBlock& inner,
                            const BlockMeeting& meeting, BitRow& reached) {
    alignas(64) std::array<Row, 4> placed;
    alignas(64) BitRow wanted;
    const Vector cosine = all(meeting.frame.rotation.x);
    const Vector sine = all(meeting.frame.rotation.y);
    for (unsigned i = 0; i < outer.count; i += width) {
        const Vector x = load(outer.x, i);
        const Vector y = load(outer.y, i);
        hn::Store(cosine * x - sine * y + all(meeting.frame.position.x), floats, &placed[0][i]);
        hn::Store(sine * x + cosine * y + all(meeting.frame.position.y), floats, &placed[1][i]);
        hn::Store(hn::Abs(cosine) * load(outer.halfX, i) + hn::Abs(sine) * load(outer.halfY, i), floats, &placed[2][i]);
        hn::Store(hn::Abs(sine) * load(outer.halfX, i) + hn::Abs(cosine) * load(outer.halfY, i), floats, &placed[3][i]);
        auto roles = hn::Zero(words);
        for (unsigned role = 0; role < 4; ++role) {
            const auto has = hn::TestBit(hn::Load(words, &outer.roles[i]), hn::Set(words, 1U << role));
            roles = hn::Or(roles, hn::IfThenElseZero(has, hn::Set(words, meeting.wanted[role])));
        }
        hn::Store(roles, words, &wanted[i]);
    }
    std::uint32_t any = 0;
    for (; chosen != 0; chosen &= chosen - 1) {
        const auto lane = static_cast<unsigned>(std::countr_zero(chosen));
        std::uint32_t met = 0;
        for (unsigned i = 0; i < inner.count; i += width) {
            const Vector gapX = hn::Max(hn::Abs(load(inner.x, i) - all(placed[0][lane])) -
                                            (load(inner.halfX, i) + all(placed[2][lane])),
                                        all(0));
            const Vector gapY = hn::Max(hn::Abs(load(inner.y, i) - all(placed[1][lane])) -
                                            (load(inner.halfY, i) + all(placed[3][lane])),
                                        all(0));
            const Vector radius = load(inner.radius, i) + all(outer.radius[lane] + meeting.margin);
            met |= bitsOf(hn::AndNot(sharesNoBit(inner.roles, i, wanted[lane]),
                                     hn::Le(gapX * gapX + gapY * gapY, radius * radius)))
                   << i;
        }
        reached[lane] = met;
        any |= (met != 0 ? 1U : 0U) << lane;
    }
    return any;
}

void testManyGates(std::span<GateTest> tests, const GateProbe* probes) {
    for (GateTest& test : tests)
        test.reached = reachedGates(*test.block, probes[test.probe]);
}

void clipRays(std::span<ClipTest> tests, const GateProbe* probes) {
    constexpr hn::CappedTag<float, Convex::capacity> tag;
    constexpr auto edges = static_cast<unsigned>(hn::MaxLanes(tag));
    for (ClipTest& test : tests) {
        const Convex& shape = *test.shape;
        const GateProbe& probe = probes[test.probe];
        auto entry = hn::Zero(tag);
        auto exit = hn::Set(tag, 1);
        for (unsigned i = 0; i < Convex::capacity; i += edges) {
            const auto normalX = hn::LoadU(tag, &shape.normalX[i]);
            const auto normalY = hn::LoadU(tag, &shape.normalY[i]);
            const auto gap = normalX * (hn::Set(tag, probe.from.center.x) - hn::LoadU(tag, &shape.x[i])) +
                             normalY * (hn::Set(tag, probe.from.center.y) - hn::LoadU(tag, &shape.y[i])) -
                             hn::Set(tag, probe.from.radius + shape.radius);
            const auto closing =
                hn::Set(tag, 1e-20F) - (normalX * hn::Set(tag, probe.move.x) + normalY * hn::Set(tag, probe.move.y));
            const auto fraction = gap / closing;
            const auto enters = hn::Gt(closing, hn::Zero(tag));
            entry = hn::Max(entry, hn::IfThenElseZero(enters, fraction));
            exit = hn::Min(exit, hn::IfThenElse(enters, exit, fraction));
        }
        test.entry = hn::GetLane(hn::MaxOfLanes(tag, entry));
        test.exit = hn::GetLane(hn::MinOfLanes(tag, exit));
    }
}

/// Columns of boxes, held where the compiler knows that nothing overwrites them.
struct Scanner {
    // Runs are a few boxes long, and a wider load would cross a line of the cache every time.
    static constexpr hn::CappedTag<float, 8> tag{};
    static constexpr auto span = static_cast<unsigned>(hn::MaxLanes(tag));

    HWY_INLINE explicit Scanner(const BoxColumns& boxes)
        : minX(boxes.minX.data()), minY(boxes.minY.data()), maxX(boxes.maxX.data()), maxY(boxes.maxY.data()),
          ids(boxes.ids.data()) {}

    [[nodiscard]] HWY_INLINE Rect box(std::uint32_t i) const { return {{minX[i], minY[i]}, {maxX[i], maxY[i]}}; }

    /// A bit for each of the first boxes of the range, up to a vector's worth, that meets `box`.
    [[nodiscard]] HWY_INLINE std::uint32_t meeting(Range range, const Rect& box) const {
        const std::size_t i = range.begin;
        const auto inX = hn::And(hn::Le(hn::LoadU(tag, minX + i), hn::Set(tag, box.max.x)),
                                 hn::Ge(hn::LoadU(tag, maxX + i), hn::Set(tag, box.min.x)));
        const auto inY = hn::And(hn::Le(hn::LoadU(tag, minY + i), hn::Set(tag, box.max.y)),
                                 hn::Ge(hn::LoadU(tag, maxY + i), hn::Set(tag, box.min.y)));
        return bitsOf(tag, hn::And(inX, inY)) & ((1U << std::min(range.size(), Scanner::span)) - 1);
    }

    /// Calls `visit` with the id of each box in the range that meets `box`.
    template <typename Visit>
    HWY_INLINE void forEachMeeting(Range range, const Rect& box, const Visit& visit) const {
        for (; range.begin < range.end; range.begin += Scanner::span) {
            for (std::uint32_t met = meeting(range, box); met != 0; met &= met - 1)
                visit(ids[range.begin + static_cast<unsigned>(std::countr_zero(met))]);
        }
    }

    const float* minX;
    const float* minY;
    const float* maxX;
    const float* maxY;
    const std::uint32_t* ids;
};

void scanBoxes(const BoxColumns& boxes, std::span<const Range> runs, const Rect& box,
               std::vector<std::uint32_t>& found) {
    const Scanner scanner{boxes};
    const auto add = [&](std::uint32_t id) { found.push_back(id); };
    // Four runs share one loop over their bits, whose end is what the processor fails to predict.
    for (std::size_t first = 0; first < runs.size(); first += 4) {
        std::uint64_t met = 0;
        for (std::size_t i = 0; i < std::min<std::size_t>(4, runs.size() - first); ++i) {
            const Range run = runs[first + i];
            met |= std::uint64_t{scanner.meeting(run, box)} << (lanes * i);
            if (run.size() > Scanner::span)
                scanner.forEachMeeting({run.begin + Scanner::span, run.end}, box, add);
        }
        for (; met != 0; met &= met - 1) {
            const auto bit = static_cast<unsigned>(std::countr_zero(met));
            add(scanner.ids[runs[first + bit / lanes].begin + bit % lanes]);
        }
    }
}

/// First notes which boxes of each run meet, with no branch on the outcome, and then lists those.
std::size_t pairNeighbours(const BoxColumns& boxes, const Buckets& buckets, Range range, std::vector<IdPair>& found) {
    constexpr std::uint32_t chunk = 128;
    constexpr std::size_t runs = std::size_t{2} * chunk;
    // For each box: the run of the later boxes in its row, and then that of the row below.
    std::array<std::uint32_t, runs> begins;
    std::array<std::uint32_t, runs> ends;
    std::array<std::uint64_t, runs + 1> notes; // A run's place, and a bit for each of its first boxes that meets.
    const Scanner scanner{boxes};
    const std::uint32_t* starts = buckets.starts.data();
    const std::uint32_t* keys = buckets.keys.data();
    const std::uint32_t count = countOf(buckets.starts) - 1;
    const std::uint32_t firstKey = buckets.firstKey;
    const std::uint32_t toBelow = buckets.rowStep - 1;
    const auto pairUp = [&](std::uint32_t i, Range run) HWY_ATTR {
        scanner.forEachMeeting(run, scanner.box(i), [&](std::uint32_t other) { append(found, scanner.ids[i], other); });
    };
    std::size_t compared = 0;
    for (std::uint32_t first = range.begin; first < range.end; first += chunk) {
        const std::uint32_t size = std::min(chunk, range.end - first);
        for (std::uint32_t i = 0; i < size; ++i) {
            const std::uint32_t key = keys[first + i] - firstKey;
            const std::uint32_t below = (key + toBelow) & (count - 1);
            std::array last{key + 2, below + 3};
            if (HWY_UNLIKELY((last[0] | last[1]) >= count)) {
                pairUp(first + i, {starts[0], starts[std::max({last[0], last[1], count}) - count]});
                last = {std::min(last[0], count), std::min(last[1], count)};
            }
            begins[i] = first + i + 1;
            ends[i] = starts[last[0]];
            begins[chunk + i] = starts[below];
            ends[chunk + i] = starts[last[1]];
        }
        std::uint32_t total = 0;
        std::uint32_t longest = 0;
        for (std::uint32_t i = 0; i < size; ++i) {
            total += (ends[i] - begins[i]) + (ends[chunk + i] - begins[chunk + i]);
            longest = std::max({longest, ends[i] - begins[i], ends[chunk + i] - begins[chunk + i]});
        }
        compared += total;
        std::size_t noted = 0;
        for (std::uint32_t i = 0; i < size; ++i) {
            const Rect box = scanner.box(first + i);
            const auto note = [&](std::uint32_t run) HWY_ATTR {
                const std::uint32_t met = scanner.meeting({begins[run], ends[run]}, box);
                notes[noted] = std::uint64_t{run} << 32U | met;
                noted += met != 0 ? 1 : 0;
            };
            note(i);
            note(chunk + i);
        }
        for (const std::uint64_t note : std::span{notes}.first(noted)) {
            const std::uint32_t own = scanner.ids[first + (note >> 32U) % chunk];
            const std::uint32_t* others = &scanner.ids[begins[note >> 32U]];
            for (auto met = static_cast<std::uint32_t>(note); met != 0; met &= met - 1)
                append(found, own, others[std::countr_zero(met)]);
        }
        for (std::uint32_t i = 0; i < size && longest > Scanner::span; ++i) {
            pairUp(first + i, {begins[i] + Scanner::span, ends[i]});
            pairUp(first + i, {begins[chunk + i] + Scanner::span, ends[chunk + i]});
        }
    }
    return compared;
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
