/// Taking rays through the gates of bodies. kernels.cpp includes this once for each instruction set, after
/// search-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

// Up to eight lanes. Wider vectors would need too large a table to close the gaps between lanes.
using Octet = hn::CappedTag<float, 8>;
constexpr Octet octet;
constexpr hn::RebindToUnsigned<Octet> octetWords;
constexpr auto octetWidth = static_cast<unsigned>(hn::MaxLanes(octet));

HWY_INLINE hn::Vec<Octet> each(float value) {
    return hn::Set(octet, value);
}

/// A bit for each gate from `lane` on that a ray may reach.
HWY_INLINE std::uint32_t crossedGates(const GateBlock& block, unsigned lane, const RayPassage& ray,
                                      hn::Vec<decltype(octetWords)> roles, hn::Vec<decltype(octetWords)> layers) {
    const auto rowOf = [&](const Row& row) HWY_ATTR { return hn::Load(octet, &row[lane]); };
    const auto lacks = [&](const BitRow& row, auto bits) HWY_ATTR {
        return hn::RebindMask(octet, hn::Eq(hn::And(hn::Load(octetWords, &row[lane]), bits), hn::Zero(octetWords)));
    };
    const auto halfMoveX = each(ray.move.x) * each(0.5F);
    const auto halfMoveY = each(ray.move.y) * each(0.5F);
    const auto x = rowOf(block.x) - (each(ray.origin.x) + halfMoveX);
    const auto y = rowOf(block.y) - (each(ray.origin.y) + halfMoveY);
    const auto radius = rowOf(block.radius) + each(ray.radius);
    const auto halfX = rowOf(block.halfX) + radius;
    const auto halfY = rowOf(block.halfY) + radius;
    const auto near =
        hn::And(hn::Le(hn::Abs(x), halfX + hn::Abs(halfMoveX)), hn::Le(hn::Abs(y), halfY + hn::Abs(halfMoveY)));
    const auto onLine =
        hn::Le(hn::Abs(halfMoveX * y - halfMoveY * x), halfX * hn::Abs(halfMoveY) + halfY * hn::Abs(halfMoveX));
    return bitsOf(octet,
                  hn::AndNot(hn::Or(lacks(block.roles, roles), lacks(block.layers, layers)), hn::And(near, onLine)));
}

/// Which gates of some blocks are crossed by the ray that was tested against each. They are listed only afterwards: a
/// store whose address waits for a test would hold up the next test.
struct CrossedBlocks {
    static constexpr std::size_t most = 64;

    std::span<const std::uint32_t> passages;
    std::array<const GateBlock*, most> blocks;
    std::array<std::uint32_t, most> crossed;

    /// Appends the gates of one kind, with no branch on which they are. `used` has a bit for every lane that has one.
    HWY_INLINE void list(std::uint32_t used, bool groups, Crossings& to) const {
        if (used == 0)
            return;
        to.makeRoom(to.count + passages.size() * lanes);
        std::uint32_t* targets = to.targets.data();
        std::uint32_t* places = to.passages.data();
        std::size_t count = to.count;
        for (std::size_t i = 0, end = passages.size(); i < end; ++i) {
            const GateBlock& block = *blocks[i];
            const std::uint32_t gates = crossed[i] & (groups ? block.groups : ~block.groups);
            const auto passage = hn::Set(octetWords, passages[i]);
            for (unsigned lane = 0; lane < lanes && used >> lane != 0; lane += octetWidth) {
                const std::uint32_t chosen = gates >> lane & ((1U << octetWidth) - 1);
                const auto order = placesOf(octetWords, chosen);
                hn::StoreU(hn::TableLookupLanes(hn::Load(octetWords, &block.target[lane]),
                                                hn::IndicesFromVec(octetWords, order)),
                           octetWords, targets + count);
                hn::StoreU(passage, octetWords, places + count);
                count += static_cast<std::size_t>(std::popcount(chosen));
            }
        }
        to.count = count;
    }
};

/// Takes every ray one level down: from `trace.groups` to the groups behind them, and to more `trace.leaves`.
HWY_NOINLINE void descend(const RayPassage* passages, RayTrace& trace) {
    Crossings& outer = trace.outerGroups;
    std::swap(trace.groups, outer);
    trace.groups.count = 0;
    const auto roles = hn::Set(octetWords, trace.roles);
    const auto layers = hn::Set(octetWords, trace.layers);
    for (std::size_t first = 0; first < outer.count; first += CrossedBlocks::most) {
        CrossedBlocks some;
        some.passages = std::span{outer.passages}.subspan(first, std::min(CrossedBlocks::most, outer.count - first));
        std::uint32_t groups = 0;
        std::uint32_t leaves = 0;
        std::size_t tested = 0;
        for (std::size_t i = 0; i < some.passages.size(); ++i) {
            const RayPassage& ray = passages[some.passages[i]];
            const GateBlock& block = ray.blocks[outer.targets[first + i]];
            std::uint32_t crossed = crossedGates(block, 0, ray, roles, layers);
            for (unsigned lane = octetWidth; lane < block.count; lane += octetWidth)
                crossed |= crossedGates(block, lane, ray, roles, layers) << lane;
            tested += block.count;
            groups |= crossed & block.groups;
            leaves |= crossed & ~block.groups;
            some.blocks[i] = &block;
            some.crossed[i] = crossed;
        }
        trace.gateTests += tested;
        some.list(groups, true, trace.groups);
        some.list(leaves, false, trace.leaves);
    }
}

/// Holds the line of a ray, with its radius, against the lines through the edges of a shape. See Prospect::entry.
HWY_INLINE float entryInto(const Convex& shape, const RayPassage& ray) {
    static_assert(Convex::capacity == 8);
    auto entry = hn::Zero(octet);
    auto exit = each(1);
    for (unsigned i = 0; i < Convex::capacity; i += octetWidth) {
        const auto normalX = hn::LoadU(octet, &shape.normalX[i]);
        const auto normalY = hn::LoadU(octet, &shape.normalY[i]);
        const auto gap = normalX * (each(ray.origin.x) - hn::LoadU(octet, &shape.x[i])) +
                         normalY * (each(ray.origin.y) - hn::LoadU(octet, &shape.y[i])) -
                         (each(ray.radius) + each(shape.radius));
        const auto closing = each(1e-20F) - (normalX * each(ray.move.x) + normalY * each(ray.move.y));
        const auto fraction = gap / closing;
        const auto enters = hn::Gt(closing, hn::Zero(octet));
        entry = hn::Max(entry, hn::IfThenElseZero(enters, fraction));
        exit = hn::Min(exit, hn::IfThenElse(enters, exit, fraction));
    }
    entry = hn::MaxOfLanes(octet, entry);
    // Arithmetic, since the processor cannot predict a miss.
    const auto missed = static_cast<std::int32_t>((bitsOf(octet, hn::Gt(entry, exit)) + 255) >> 8U);
    return hn::GetLane(entry) + static_cast<float>(2 * missed);
}

void traceRays(const RayPassage* passages, RayTrace& trace) {
    trace.leaves.count = 0;
    // Two levels at a time, so that the same level always has the same list, which has grown to fit it.
    while (trace.groups.count > 0) {
        descend(passages, trace);
        descend(passages, trace);
    }
    const std::size_t count = trace.leaves.count;
    const std::uint32_t* leaves = trace.leaves.targets.data();
    const std::uint32_t* places = trace.leaves.passages.data();
    const std::size_t leafBytes = trace.leafBytes;
    Prospect* added = trace.nextProspects(count);
    for (std::size_t i = 0; i < count; ++i) {
        const RayPassage& ray = passages[places[i]];
        const char* shape = reinterpret_cast<const char*>(ray.shapes) + leaves[i] * leafBytes;
        added[i].pair = ray.pair;
        added[i].leaf = leaves[i];
        added[i].entry = entryInto(*reinterpret_cast<const Convex*>(shape), ray);
    }
    trace.prospectCount += static_cast<std::uint32_t>(count);
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
