/// Posing. kernels.cpp includes this once for each instruction set, after frames-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace carom::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE hn::Vec<Words> loadPhases(const Phase* phases) {
    return hn::LoadU(words, reinterpret_cast<const std::uint32_t*>(phases));
}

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

/// How far a bone's shift moves zero beyond where its parent's does, so that both take its pivot to one place.
HWY_INLINE Vectors swingOf(const Vectors& pivot, const Vectors& outerRotation, const Vectors& rotation) {
    const Vectors carried = turned(outerRotation, pivot);
    const Vectors swung = turned(rotation, pivot);
    return {carried.x - swung.x, carried.y - swung.y};
}

void turnBones(const BoneTurns& turns) {
    const BoneTurns bones = turns;
    for (unsigned i = 0; i < bones.count; i += width) {
        const Vectors pivot{hn::LoadU(floats, bones.pivotX + i), hn::LoadU(floats, bones.pivotY + i)};
        const Vectors rotation = directionsOf(loadPhases(&bones.own[i]));
        storeFrames({swingOf(pivot, directionsOf(loadPhases(&bones.outer[i])), rotation), rotation}, &bones.shifts[i]);
    }
}

void turnSkeletons(const SkeletonTurns& turns) {
    static constexpr BoneRows unposed = [] {
        BoneRows rows;
        rows.rotation[0].fill(1);
        return rows;
    }();
    const std::span parents = turns.parents;
    BoneRows* rows = turns.rows;
    for (unsigned lane = 0; lane < turns.bodies; lane += width) {
        for (std::size_t bone = 0; bone < parents.size(); ++bone) {
            BoneRows& own = rows[bone];
            const BoneRows& outer = bone > 0 ? rows[parents[bone]] : unposed;
            const auto phase = loadPhases(&own.turn[lane]) + loadPhases(&outer.turn[lane]);
            hn::Store(phase, words, reinterpret_cast<std::uint32_t*>(&own.turn[lane]));
            const Vectors rotation = directionsOf(phase);
            const Vectors outerRotation = loadVectors(outer.rotation, lane);
            Vectors position = swingOf({all(turns.pivotX[bone]), all(turns.pivotY[bone])}, outerRotation, rotation);
            if (turns.hasOffsets) {
                const Vectors offset = turned(outerRotation, loadVectors(own.offset, lane));
                position = {position.x + offset.x, position.y + offset.y};
            }
            position = {position.x + load(outer.position[0], lane), position.y + load(outer.position[1], lane)};
            store(position.x, own.position[0], lane);
            store(position.y, own.position[1], lane);
            store(rotation.x, own.rotation[0], lane);
            store(rotation.y, own.rotation[1], lane);
            scatterFrames({position, rotation}, [&](std::size_t i) { return &turns.shifts[lane + i][bone]; });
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
