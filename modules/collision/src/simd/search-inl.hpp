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
#if HWY_TARGET == HWY_AVX3 && defined(__GNUC__) && !defined(__clang__)
    // g++ 12 may merge a comparison with the widening of its mask, spill only the mask's own bytes, and read four back.
    // This keeps the two apart.
    asm("" : "+k"(mask.raw));
#endif
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, mask, bytes.data());
    if constexpr (hn::MaxLanes(Tag{}) > 8 && std::endian::native == std::endian::little)
        return std::bit_cast<std::array<std::uint16_t, 4>>(bytes)[0];
    else
        return bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U;
}

HWY_INLINE std::uint32_t bitsOf(LaneMask mask) {
    return bitsOf(floats, mask);
}

/// For each set of eight lanes, its members in order.
constexpr auto membersOf = [] {
    std::array<std::array<std::uint8_t, 8>, 256> members{};
    for (unsigned set = 0; set < members.size(); ++set) {
        for (unsigned left = set, i = 0; left != 0; left &= left - 1)
            members[set][i++] = static_cast<std::uint8_t>(std::countr_zero(left));
    }
    return members;
}();

/// Those members as the first lanes of a vector of up to eight words. Highway's Compress() would copy its own table on
/// every call.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> placesOf(Tag tag, std::uint32_t bits) {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<std::uint8_t, Tag>{}, membersOf[bits].data()));
}

HWY_INLINE LaneMask sharesNoBit(const BitRow& row, unsigned lane, std::uint32_t bits) {
    const auto shared = hn::And(hn::Load(words, &row[lane]), hn::Set(words, bits));
    return hn::RebindMask(floats, hn::Eq(shared, hn::Zero(words)));
}

/// The square of the gap between two upright boxes, from how far apart their centres are and their summed half sizes.
HWY_INLINE Vector squaredGap(Vector x, Vector y, Vector halfX, Vector halfY) {
    const Vector gapX = hn::Max(hn::Abs(x) - halfX, all(0));
    const Vector gapY = hn::Max(hn::Abs(y) - halfY, all(0));
    return gapX * gapX + gapY * gapY;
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
        const Vector gap =
            squaredGap(x - halfMoveX, y - halfMoveY, halfX + hn::Abs(halfMoveX), halfY + hn::Abs(halfMoveY));
        const auto near = hn::Le(gap, radius * radius);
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

/// With wide vectors, the empty lanes cost less than a loop would.
HWY_INLINE unsigned lanesToTest(const GateBlock& block) {
    return 2 * width >= lanes ? lanes : block.count;
}

constexpr BitRow inOrder{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/// Writes `first` plus the value of each lane whose bit is set, and returns how many those are. It may spoil 16 places
/// in all.
HWY_INLINE unsigned listLanes(std::uint32_t bits, const BitRow& values, std::uint32_t first, std::uint32_t* list) {
#if HWY_TARGET == HWY_AVX3
    const std::uint64_t bytes = bits;
    const auto mask = hn::LoadMaskBits(words, reinterpret_cast<const std::uint8_t*>(&bytes));
    hn::StoreU(hn::Compress(hn::LoadU(words, values.data()) + hn::Set(words, first), mask), words, list);
#else
    constexpr hn::CappedTag<std::uint32_t, 8> tag;
    constexpr auto span = static_cast<unsigned>(hn::MaxLanes(tag));
    for (unsigned lane = 0; lane < lanes; lane += span) {
        const std::uint32_t some = bits >> lane & ((1U << span) - 1);
        const auto sums = hn::LoadU(tag, &values[lane]) + hn::Set(tag, first);
        hn::StoreU(hn::TableLookupLanes(sums, hn::IndicesFromVec(tag, placesOf(tag, some))), tag, list);
        list += std::popcount(some);
    }
#endif
    return static_cast<unsigned>(std::popcount(bits));
}

/// The gates of the outer blocks of some BlockMeetings, in the frames of the inner ones. Each column has `lanes`
/// entries for each meeting.
struct alignas(64) PlacedGates {
    using Column = std::array<float, BlockMeeting::most * lanes>;

    Column x;
    Column y;
    Column halfX;
    Column halfY;
    Column radius;
    std::array<std::uint32_t, BlockMeeting::most * lanes> pair; ///< The GatePair::bits but for the inner leaf.
};

/// Fills the columns from `first` on. Returns a bit for each gate that may reach something of the inner block.
HWY_INLINE std::uint32_t placeGates(const BlockMeeting& meeting, PlacedGates& placed, unsigned first) {
    const GateBlock& outer = *meeting.outer;
    const Vector cosine = all(meeting.frame.rotation.x);
    const Vector sine = all(meeting.frame.rotation.y);
    std::uint32_t left = 0;
    for (unsigned i = 0; i < lanesToTest(outer); i += width) {
        const Vector x = cosine * load(outer.x, i) - sine * load(outer.y, i) + all(meeting.frame.position.x);
        const Vector y = sine * load(outer.x, i) + cosine * load(outer.y, i) + all(meeting.frame.position.y);
        const Vector halfX = hn::Abs(cosine) * load(outer.halfX, i) + hn::Abs(sine) * load(outer.halfY, i);
        const Vector halfY = hn::Abs(sine) * load(outer.halfX, i) + hn::Abs(cosine) * load(outer.halfY, i);
        const Vector radius = load(outer.radius, i) + all(meeting.margin);
        hn::Store(x, floats, &placed.x[first + i]);
        hn::Store(y, floats, &placed.y[first + i]);
        hn::Store(halfX, floats, &placed.halfX[first + i]);
        hn::Store(halfY, floats, &placed.halfY[first + i]);
        hn::Store(radius, floats, &placed.radius[first + i]);
        static_assert(lanes == 1U << 4U);
        hn::Store(hn::ShiftLeft<4>(hn::Load(words, &outer.target[i]) + hn::Set(words, first)), words,
                  &placed.pair[first + i]);
        const Vector reachX = halfX + radius;
        const Vector reachY = halfY + radius;
        const auto reaches = [&](std::size_t which) HWY_ATTR {
            const Rect& box = (*meeting.around)[which];
            const Vector room = hn::Min(hn::Min(x + reachX - all(box.min.x), all(box.max.x) - (x - reachX)),
                                        hn::Min(y + reachY - all(box.min.y), all(box.max.y) - (y - reachY)));
            return hn::AndNot(sharesNoBit(outer.roles, i, meeting.roles[which]), hn::Ge(room, all(0)));
        };
        left |= bitsOf(hn::AndNot(sharesNoBit(outer.layers, i, meeting.layers), hn::Or(reaches(0), reaches(1)))) << i;
    }
    return left;
}

/// A bit for each gate of a meeting's inner block that a placed gate reaches.
HWY_INLINE std::uint32_t reachedBy(const BlockMeeting& meeting, const PlacedGates& placed, std::uint32_t gate) {
    const GateBlock& inner = *meeting.inner;
    const auto wanted = static_cast<std::uint32_t>(meeting.wanted >> (4 * meeting.outer->roles[gate % lanes]));
    std::uint32_t reached = 0;
    for (unsigned i = 0; i < lanesToTest(inner); i += width) {
        const Vector gap =
            squaredGap(load(inner.x, i) - all(placed.x[gate]), load(inner.y, i) - all(placed.y[gate]),
                       load(inner.halfX, i) + all(placed.halfX[gate]), load(inner.halfY, i) + all(placed.halfY[gate]));
        const Vector reach = load(inner.radius, i) + all(placed.radius[gate]);
        reached |= bitsOf(hn::AndNot(sharesNoBit(inner.roles, i, wanted), hn::Le(gap, reach * reach))) << i;
    }
    return reached;
}

/// Each loop covers all the meetings, so the processor has few ends to predict. Testing and listing have loops of their
/// own, since together they are too long a chain for it to overlap one gate with the next.
MetGates testGatePairs(std::span<const BlockMeeting> meetings, std::uint32_t* met) {
    PlacedGates placed;
    std::array<std::uint32_t, BlockMeeting::most> nearLanes;
    std::array<std::uint32_t, BlockMeeting::most * lanes> near;
    std::array<std::uint32_t, BlockMeeting::most * lanes> reached;
    for (unsigned i = 0; i < meetings.size(); ++i)
        nearLanes[i] = placeGates(meetings[i], placed, i * lanes);
    MetGates gates;
    unsigned count = 0;
    for (unsigned i = 0; i < meetings.size(); ++i) {
        const unsigned found = listLanes(nearLanes[i], inOrder, i * lanes, &near[count]);
        gates.tests += meetings[i].outer->count + found * meetings[i].inner->count;
        count += found;
    }
    for (std::size_t i = 0; i < count; ++i)
        reached[i] = reachedBy(meetings[near[i] / lanes], placed, near[i]);
    for (std::size_t i = 0; i < count; ++i)
        gates.pairs +=
            listLanes(reached[i], meetings[near[i] / lanes].inner->target, placed.pair[near[i]], met + gates.pairs);
    return gates;
}

void testManyGates(std::span<GateTest> tests, const GateProbe* probes) {
    for (GateTest& test : tests)
        test.reached = reachedGates(*test.block, probes[test.probe]);
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
