/// Gate tests. kernels.cpp includes this once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, lanes>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Floats>;
using LaneMask = hn::Mask<Floats>;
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

HWY_INLINE std::uint32_t bitsOf(LaneMask mask) {
    return bitsOf(floats, mask);
}

HWY_INLINE LaneMask sharesNoBit(const BitRow& row, unsigned lane, std::uint32_t bits) {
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
    const Vector cosine = all(meeting.frame.rotation.x);
    const Vector sine = all(meeting.frame.rotation.y);
    for (unsigned i = 0; i < outer.count; i += width) {
        const Vector x = load(outer.x, i);
        const Vector y = load(outer.y, i);
        hn::Store(cosine * x - sine * y + all(meeting.frame.position.x), floats, &placed[0][i]);
        hn::Store(sine * x + cosine * y + all(meeting.frame.position.y), floats, &placed[1][i]);
        hn::Store(hn::Abs(cosine) * load(outer.halfX, i) + hn::Abs(sine) * load(outer.halfY, i), floats, &placed[2][i]);
        hn::Store(hn::Abs(sine) * load(outer.halfX, i) + hn::Abs(cosine) * load(outer.halfY, i), floats, &placed[3][i]);
    }
    std::uint32_t any = 0;
    for (; chosen != 0; chosen &= chosen - 1) {
        const auto lane = static_cast<unsigned>(std::countr_zero(chosen));
        const auto wanted = static_cast<std::uint32_t>(meeting.wanted >> (4 * outer.roles[lane]) & 15U);
        std::uint32_t met = 0;
        // With wide vectors, the empty lanes cost less than a loop would.
        for (unsigned i = 0; i < (2 * width >= lanes ? lanes : inner.count); i += width) {
            const Vector gapX = hn::Max(hn::Abs(load(inner.x, i) - all(placed[0][lane])) -
                                            (load(inner.halfX, i) + all(placed[2][lane])),
                                        all(0));
            const Vector gapY = hn::Max(hn::Abs(load(inner.y, i) - all(placed[1][lane])) -
                                            (load(inner.halfY, i) + all(placed[3][lane])),
                                        all(0));
            const Vector radius = load(inner.radius, i) + all(outer.radius[lane] + meeting.margin);
            met |= bitsOf(hn::AndNot(sharesNoBit(inner.roles, i, wanted),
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

/// See ClipTest::entry.
HWY_INLINE float entryInto(const Convex& shape, const GateProbe& probe) {
    constexpr hn::CappedTag<float, Convex::capacity> tag;
    constexpr auto edges = static_cast<unsigned>(hn::MaxLanes(tag));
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
    entry = hn::MaxOfLanes(tag, entry);
    // Arithmetic, since the processor cannot predict a miss.
    const auto missed = static_cast<std::int32_t>((bitsOf(tag, hn::Gt(entry, exit)) + 255) >> 8U);
    return hn::GetLane(entry) + static_cast<float>(2 * missed);
}

void clipRays(std::span<ClipTest> tests, const GateProbe* probes) {
    for (ClipTest& test : tests)
        test.entry = entryInto(*test.shape, probes[test.probe]);
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
