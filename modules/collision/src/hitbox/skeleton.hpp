#pragma once

#include "hitbox/part_list.hpp"
#include "hitbox/tree.hpp"

namespace carom::detail {

/// The poses between which a step takes a part.
struct PartPose {
    Pose now{};
    Pose from{};
};

/// What a body has done to the poses of its parts, by slot.
struct PartPoses {
    [[nodiscard]] static PartPoses atRest(std::size_t parts) {
        return {std::vector<Pose>(parts), std::vector<Pose>(parts)};
    }

    std::vector<Pose> now;
    std::vector<Pose> from; ///< Where the step numbered `step` finds the parts. That step takes them to `now`.
    std::uint64_t step = 0; ///< Steps are numbered from 1, so 0 is none.

    /// When a step begins that is numbered `step` or higher.
    [[nodiscard]] std::span<const Pose> before(std::uint64_t later) const { return step == later ? from : now; }
    /// Throughout such a step.
    [[nodiscard]] PartPose in(std::uint64_t later, std::uint32_t slot) const {
        return {now[slot], before(later)[slot]};
    }
};

/// The root of a tree, or one named node. Bones are in the order of Tree::partFrames, so each is followed by all those
/// inside it.
struct Bone {
    Transform frame; ///< Before any pose, in the body's frame.
    std::uint32_t slot = 0;
    std::uint32_t parent = none;
    std::uint32_t end = 0; ///< Of the bones inside it.
    Range leaves{none, 0}; ///< Its own, and those of the bones inside it.
};

/// The cache is asked for the poses and shifts of up to so many of a body's bones. It changes only cost.
inline constexpr std::size_t bonesFetched = 32;

/// Fills one lane from a leaf, which goes with `bone`.
void setLane(BoneBlock& block, unsigned lane, const Leaf& leaf, std::uint32_t bone);

/// What it takes to pose a tree, worked out once for all the bodies that share the tree.
///
/// A bone's *shift* is the map that takes its leaves from where the tree has them to where the poses put them.
struct Skeleton {
    Skeleton(const Tree& tree, const PartList& parts);

    /// The bones of a part. There are several if siblings share a name, and none if this frame lacks the part.
    [[nodiscard]] std::span<const std::uint32_t> bonesOf(std::uint32_t slot) const;
    /// The bone that is so many levels further out.
    [[nodiscard]] std::uint32_t ancestorOf(std::uint32_t bone, unsigned levels) const {
        return levels == 0 ? bone : ancestorOf(bones[bone].parent, levels - 1);
    }
    /// The shift of a bone with this pose, if that of its parent is `outer`.
    [[nodiscard]] Transform shiftOf(const Bone& bone, const Pose& pose, const Transform& outer) const;
    /// Radians by which a bone turns on its parent, from one pose to another, the short way round.
    [[nodiscard]] float turnOf(const Bone& bone, const PartPose& pose) const;
    /// Where a bone was when a step began, and how it moved on its body in that step.
    struct Journey {
        Transform start{}; ///< Its shift.
        Transform end{};
        PartMotion motion{};
    };
    /// That of a bone, from that of its parent.
    [[nodiscard]] Journey journeyOf(const Bone& bone, const PartPose& pose, const Journey& outer, float seconds) const;

    const Tree& rest;
    std::vector<Bone> bones;
    // Their pivots, followed by `lanes` spare entries that a vector may read.
    std::vector<float> pivotX;
    std::vector<float> pivotY;
    std::vector<std::uint32_t> parents; ///< By bone, with the root as its own.
    std::vector<std::uint32_t> bySlot;  ///< The bones, sorted.
    /// Those of the tree, except that leaves that fit one block get no inner gates, which would only cost time to
    /// refit.
    std::vector<GateBlock> blocks;
    std::vector<BoneBlock> boxes;           ///< For each block. A lone leaf has one too.
    std::vector<std::uint32_t> leafBlocks;  ///< For each leaf: its place in `boxes`.
    std::vector<std::uint32_t> outerBlocks; ///< For each of `boxes`: the block that holds its gate, or `none`.
    bool rigid = true;                      ///< The body's scale is even, so a pose changes no shape.
    float handedness = 1;                   ///< -1 if the body is mirrored.
    float squeeze = 1;                      ///< A pose can make a leaf thinner by this factor.
};

/// An inline `outer * inner`.
inline Transform chained(const Transform& outer, const Transform& inner) {
    return {mapVector(outer, inner.xAxis), mapVector(outer, inner.yAxis), mapPoint(outer, inner.translation)};
}

inline Transform Skeleton::shiftOf(const Bone& bone, const Pose& pose, const Transform& outer) const {
    if (pose == Pose{})
        return outer;
    const Transform& frame = bone.frame;
    const Vec2 rotation = direction(pose.angle);
    Transform own{{rotation.x, handedness * rotation.y}, {-handedness * rotation.y, rotation.x}};
    if (!rigid) [[unlikely]] {
        const Transform scale{frame.xAxis, frame.yAxis};
        own = chained(chained(scale, {rotation, perpendicular(rotation)}), scale.inverse());
    }
    own.translation = (frame.translation - mapVector(own, frame.translation)) + mapVector(frame, pose.position);
    return chained(outer, own);
}

} // namespace carom::detail
