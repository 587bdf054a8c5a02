#include "hitbox/skeleton.hpp"

#include <numeric>

namespace carom::detail {
namespace {

std::vector<Bone> bonesIn(const Tree& tree, const PartList& parts) {
    std::vector<Bone> bones;
    bones.reserve(tree.partFrames.size());
    for (const auto& [part, frame] : tree.partFrames) {
        std::uint32_t parent = countOf(bones) - 1;
        while (parent != none && tree.partFrames[parent].first != part->parent)
            parent = bones[parent].parent;
        bones.push_back({frame, parts.slotOf(part), parent, countOf(bones) + 1});
    }
    const auto widen = [](Range& range, Range by) {
        range = {std::min(range.begin, by.begin), std::max(range.end, by.end)};
    };
    for (std::uint32_t leaf = 0; leaf < tree.leaves.size(); ++leaf)
        widen(bones[tree.leaves[leaf].bone].leaves, {leaf, leaf + 1});
    for (std::size_t i = bones.size() - 1; i > 0; --i) {
        Bone& parent = bones[bones[i].parent];
        widen(parent.leaves, bones[i].leaves);
        parent.end = std::max(parent.end, bones[i].end);
    }
    return bones;
}

} // namespace

void setLane(BoneBlock& block, unsigned lane, const Leaf& leaf, std::uint32_t bone) {
    putLane(block.center, lane, leaf.center);
    putLane(block.axis, lane, leaf.axis);
    putLane(block.half, lane, leaf.half);
    block.radius[lane] = leaf.radius();
    block.bones[lane] = bone;
    block.roles[lane] = bitsOf(leaf.role);
    block.leafLanes |= 1U << lane;
}

Skeleton::Skeleton(const Tree& tree, const PartList& parts)
    : rest(tree), bones(bonesIn(tree, parts)), pivotX(bones.size() + lanes), pivotY(pivotX.size()),
      parents(bones.size()), bySlot(bones.size()), leafBlocks(tree.leaves.size()) {
    for (std::size_t i = 0; i < bones.size(); ++i) {
        parents[i] = i > 0 ? bones[i].parent : 0;
        pivotX[i] = bones[i].frame.translation.x;
        pivotY[i] = bones[i].frame.translation.y;
    }
    std::iota(bySlot.begin(), bySlot.end(), 0U);
    std::ranges::sort(bySlot, {}, [&](std::uint32_t bone) { return std::pair{bones[bone].slot, bone}; });

    blocks = tree.blocks.size() > 1 && tree.leaves.size() <= lanes ? gatesOfLeaves(tree.leaves) : tree.blocks;
    boxes.resize(tree.leaves.size() == 1 ? 1 : blocks.size());
    outerBlocks.assign(boxes.size(), none);
    if (tree.leaves.size() == 1)
        setLane(boxes[0], 0, tree.leaves[0], tree.leaves[0].bone);
    for (std::uint32_t block = 0; block < blocks.size(); ++block) {
        for (unsigned lane = 0; lane < blocks[block].count; ++lane) {
            const std::uint32_t target = blocks[block].target[lane];
            if ((blocks[block].groups >> lane & 1U) != 0) {
                outerBlocks[target] = block;
                continue;
            }
            setLane(boxes[block], lane, tree.leaves[target], tree.leaves[target].bone);
            leafBlocks[target] = block;
        }
    }

    const Vec2 u = bones[0].frame.xAxis;
    const Vec2 v = bones[0].frame.yAxis;
    const float conformal = length({u.x + v.y, u.y - v.x});
    const float anticonformal = length({u.x - v.y, u.y + v.x});
    rigid = std::min(conformal, anticonformal) <= 1e-6F * (conformal + anticonformal);
    handedness = conformal >= anticonformal ? 1 : -1;
    squeeze = rigid ? 1 : std::abs(conformal - anticonformal) / (conformal + anticonformal);
}

std::span<const std::uint32_t> Skeleton::bonesOf(std::uint32_t slot) const {
    return std::ranges::equal_range(bySlot, slot, {}, [&](std::uint32_t bone) { return bones[bone].slot; });
}

float Skeleton::turnOf(const Bone& bone, const PartPose& pose) const {
    if (rigid)
        return handedness * (pose.now.angle - pose.from.angle).wrapped().asRadians();
    const auto axisAt = [&](Angle angle) { return mapVector(bone.frame, direction(angle)); };
    return angleOf(turnBack(axisAt(pose.from.angle), axisAt(pose.now.angle))).asRadians();
}

Skeleton::Journey Skeleton::journeyOf(const Bone& bone, const PartPose& pose, const Journey& outer,
                                      float seconds) const {
    Journey journey{shiftOf(bone, pose.from, outer.start), shiftOf(bone, pose.now, outer.end), outer.motion};
    if (pose.from != pose.now) {
        const Vec2 pivot = mapPoint(journey.end, bone.frame.translation);
        journey.motion = {pivot, (pivot - mapPoint(journey.start, bone.frame.translation)) / seconds,
                          outer.motion.spin + turnOf(bone, pose) / seconds};
    }
    return journey;
}

} // namespace carom::detail
