/// Posing. kernels.cpp includes this once for each instruction set, after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

/// Taylor series about the nearest quarter turn, at which they are exact.
HWY_INLINE Vectors directionsOf(hn::Vec<Words> phase) {
    constexpr hn::RebindToSigned<Floats> integers;
    const auto quarters = hn::And(phase + hn::Set(words, 1U << 29U), hn::Set(words, 3U << 30U));
    const Vector x =
        hn::ConvertTo(floats, hn::BitCast(integers, phase - quarters)) * all(std::numbers::pi_v<float> * 0x1p-31F);
    const Vector s = x * x;
    const Vector sine =
        x + x * s * (all(-1.F / 6) + s * (all(1.F / 120) + s * (all(-1.F / 5040) + s * all(1.F / 362880))));
    const Vector cosine =
        all(1) + s * (all(-0.5F) + s * (all(1.F / 24) + s * (all(-1.F / 720) + s * all(1.F / 40320))));
    const auto has = [&](std::uint32_t bit)
                         HWY_ATTR { return hn::RebindMask(floats, hn::TestBit(quarters, hn::Set(words, bit))); };
    const Vectors within = choose(has(1U << 30U), {all(0) - sine, cosine}, {cosine, sine});
    return choose(has(1U << 31U), {all(0) - within.x, all(0) - within.y}, within);
}

void turnBones(const BoneTurns& turns) {
    const std::span pivots = turns.pivots;
    BoneRows* rows = turns.rows;
    const bool hasOffsets = turns.hasOffsets;
    for (unsigned lane = 0; lane < turns.bodies; lane += width) {
        const auto phasesOf = [lane](BoneRows& bone) { return reinterpret_cast<std::uint32_t*>(&bone.turn[lane]); };
        std::size_t bone = turns.first;
        for (const BonePivot& pivot : pivots) {
            BoneRows& own = rows[bone + 1];
            BoneRows& outer = rows[pivot.outer];
            // Angles add up along a chain, so no bone's sine waits for its parent's.
            const auto phase = hn::Load(words, phasesOf(own)) + hn::Load(words, phasesOf(outer));
            hn::Store(phase, words, phasesOf(own));
            const Vectors rotation = directionsOf(phase);
            const Vectors carriedBy = loadVectors(outer.rotation, lane);
            const Vectors point{all(pivot.point.x), all(pivot.point.y)};
            const Vectors carried = turned(carriedBy, point);
            const Vectors swung = turned(rotation, point);
            Vectors position{carried.x - swung.x, carried.y - swung.y};
            if (hasOffsets) {
                const Vectors offset = turned(carriedBy, loadVectors(own.offset, lane));
                position = {position.x + offset.x, position.y + offset.y};
            }
            position = {position.x + load(outer.position[0], lane), position.y + load(outer.position[1], lane)};
            store(position.x, own.position[0], lane);
            store(position.y, own.position[1], lane);
            store(rotation.x, own.rotation[0], lane);
            store(rotation.y, own.rotation[1], lane);
            scatterFrames({position, rotation}, [&](std::size_t i) { return &turns.shifts[lane + i][bone]; });
            ++bone;
        }
    }
}

/// A Rect in each lane.
struct Rects {
    HWY_INLINE Rects() : min{all(infinity), all(infinity)}, max{all(-infinity), all(-infinity)} {}

    HWY_INLINE void addUnless(LaneMask skipped, const Vectors& center, const Vectors& half) {
        min = choose(skipped, min, {hn::Min(min.x, center.x - half.x), hn::Min(min.y, center.y - half.y)});
        max = choose(skipped, max, {hn::Max(max.x, center.x + half.x), hn::Max(max.y, center.y + half.y)});
    }
    [[nodiscard]] HWY_INLINE Rect merged() const {
        return {{leastOf(min.x), leastOf(min.y)}, {mostOf(max.x), mostOf(max.y)}};
    }

    Vectors min;
    Vectors max;
};

LeafBounds placeBoxes(const BoneBlock& block, const Frame* shifts, std::uint32_t solidRoles, GateBlock& gates) {
    Rects around;
    Rects aroundSolid;
    for (unsigned i = 0; i < lanes && block.leafLanes >> i != 0; i += width) {
        const Frames shift = gatherFrames(shifts, &block.bones[i]);
        const Vectors arm = turned(shift.rotation, loadVectors(block.center, i));
        const Vectors center{arm.x + shift.position.x, arm.y + shift.position.y};
        const Vectors axis = turned(shift.rotation, loadVectors(block.axis, i));
        const Vectors own = loadVectors(block.half, i);
        const Vectors half{hn::Abs(axis.x) * own.x + hn::Abs(axis.y) * own.y,
                           hn::Abs(axis.y) * own.x + hn::Abs(axis.x) * own.y};
        const Vector size = (hn::Abs(center.x) + hn::Abs(center.y)) + (half.x + half.y) + load(block.radius, i);
        const Vector radius = load(block.radius, i) + (all(leastPadding) + size * all(paddingPerPixel));
        store(center.x, gates.x, i);
        store(center.y, gates.y, i);
        store(half.x, gates.halfX, i);
        store(half.y, gates.halfY, i);
        store(radius, gates.radius, i);
        const Vectors reach{half.x + radius, half.y + radius};
        around.addUnless(sharesNoBit(block.roles, i, ~0U), center, reach);
        if (solidRoles != 0)
            aroundSolid.addUnless(sharesNoBit(block.roles, i, solidRoles), center, reach);
    }
    return {around.merged(), solidRoles != 0 ? aroundSolid.merged() : emptyRect};
}

} // namespace
} // namespace carom::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
