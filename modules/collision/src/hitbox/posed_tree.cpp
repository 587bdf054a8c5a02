#include "hitbox/posed_tree.hpp"

namespace carom::detail {
namespace {

/// Under an uneven scale a pose stretches a leaf. Such a leaf is always a polygon or a segment, with no radius.
Convex stretched(const Convex& shape, const Transform& shift) {
    std::array<Vec2, Convex::capacity> corners{};
    for (unsigned i = 0; i < shape.count; ++i)
        corners[i] = mapPoint(shift, shape.corner(i));
    return Convex::of(std::span{corners.data(), shape.count}, shape.radius);
}

void fitExtent(Extent& extent, const Extent& atRest, Rect box, bool hasTiles, float margin) {
    if (extent.empty())
        return;
    if (hasTiles)
        box = merged(box, {atRest.center - atRest.half, atRest.center + atRest.half});
    extent.center = box.center();
    extent.half = box.size() / 2 + Vec2{margin, margin};
    extent.radius = extent.coreRadius = length(box.size() / 2) + margin;
}

} // namespace

void PosedTree::show(const Skeleton& skeleton, std::span<const PartPose> poses, std::optional<std::uint64_t> step) {
    m_skeleton = &skeleton;
    m_tree = skeleton.rest;
    m_tree.rest = &skeleton.rest;
    m_tree.blocks = skeleton.blocks;
    m_tree.thinnest *= skeleton.squeeze;
    const std::size_t bones = skeleton.bones.size();
    m_shifts.resize(bones);
    m_outermost.reserve(bones);
    m_motions.assign(m_tree.solid.empty() ? 0 : bones, {});
    m_journeys.resize(m_motions.size());
    m_bounds.resize(skeleton.blocks.size());
    m_staleBlocks.reserve(skeleton.blocks.size());
    m_isStale.assign(skeleton.blocks.size(), false);
    placeAll(poses, step);
}

void PosedTree::placeAll(std::span<const PartPose> poses, std::optional<std::uint64_t> step) {
    placeBranch(0, poses, step);
    for (std::uint32_t block = 0; block < m_tree.blocks.size(); ++block)
        refitBlock(block);
    setExtents(0);
}

void PosedTree::place(std::span<const std::uint32_t> slots, std::span<const PartPose> poses) {
    findOutermost(slots);
    for (const std::uint32_t top : m_outermost) {
        placeBranch(top, poses, {});
        const Range leaves = m_skeleton->bones[top].leaves;
        for (std::uint32_t leaf = leaves.begin; leaf < leaves.end && !m_tree.blocks.empty(); ++leaf) {
            std::uint32_t block = m_skeleton->leafGates[leaf] / lanes;
            for (; block != none && !m_isStale[block]; block = m_skeleton->outerBlocks[block]) {
                m_isStale[block] = true;
                m_staleBlocks.push_back(block);
            }
        }
    }
    // A block comes after all those behind its gates.
    std::ranges::sort(m_staleBlocks);
    for (const std::uint32_t block : m_staleBlocks) {
        refitBlock(block);
        m_isStale[block] = false;
    }
    m_staleBlocks.clear();
    setExtents(0);
}

void PosedTree::findOutermost(std::span<const std::uint32_t> slots) {
    m_outermost.clear();
    for (const std::uint32_t slot : slots) {
        const std::span<const std::uint32_t> bones = m_skeleton->bonesOf(slot);
        m_outermost.insert(m_outermost.end(), bones.begin(), bones.end());
    }
    std::ranges::sort(m_outermost);
    std::size_t kept = 0;
    for (const std::uint32_t bone : m_outermost) {
        if (kept == 0 || bone >= m_skeleton->bones[m_outermost[kept - 1]].end)
            m_outermost[kept++] = bone;
    }
    m_outermost.resize(kept);
}

void PosedTree::placeBranch(std::uint32_t top, std::span<const PartPose> poses, std::optional<std::uint64_t> step) {
    const std::span<const Bone> bones = m_skeleton->bones;
    for (std::uint32_t i = top; i < bones[top].end; ++i) {
        const Bone& bone = bones[i];
        const PartPose& pose = poses[bone.slot];
        m_shifts[i] = m_skeleton->shiftOf(bone, step ? pose.before(*step) : pose.now,
                                          bone.parent != none ? m_shifts[bone.parent] : Transform{});
        m_tree.partFrames[i].second = chained(m_shifts[i], bone.frame);
    }
    for (std::uint32_t leaf = bones[top].leaves.begin; leaf < bones[top].leaves.end; ++leaf)
        placeLeaf(leaf);
}

void PosedTree::placeLeaf(std::uint32_t index) {
    const Leaf& atRest = m_skeleton->rest.leaves[index];
    Leaf& leaf = m_tree.leaves[index];
    const Transform& shift = m_shifts[atRest.bone];
    const Frame frame{shift.translation, shift.xAxis};
    if (!m_skeleton->rigid) [[unlikely]] {
        setShape(leaf, stretched(atRest.shape, shift));
    } else if (atRest.isBox) {
        leaf.shape = atRest.shape.placed(frame);
        leaf.center = frame.apply(atRest.center);
        leaf.axis = turn(frame.rotation, atRest.axis);
    } else {
        leaf.shape = atRest.shape.placed(frame);
        const Rect core = leaf.shape.coreBounds();
        leaf.center = core.center();
        leaf.half = core.size() / 2;
    }
    if (atRest.isOneWay()) {
        const Vec2 along =
            mapVector(m_shifts[m_skeleton->ancestorOf(atRest.bone, atRest.oneWayLevel)], perpendicular(atRest.oneWay));
        leaf.oneWay = -perpendicular(unitOr(along, {1, 0}));
    }
    if (atRest.field.values != nullptr) {
        const Transform& ofField = m_shifts[m_skeleton->ancestorOf(atRest.bone, atRest.fieldLevel)];
        leaf.field.center = mapPoint(ofField, atRest.field.center);
        leaf.field.xAxis = unitOr(mapVector(ofField, atRest.field.xAxis), {1, 0});
    }
    if (const std::uint32_t gate = m_skeleton->leafGates[index]; !m_tree.blocks.empty())
        m_tree.blocks[gate / lanes].setGate(gate % lanes, leaf.gate());
}

void PosedTree::refitBlock(std::uint32_t index) {
    GateBlock& block = m_tree.blocks[index];
    Bounds bounds;
    for (unsigned lane = 0; lane < block.count; ++lane) {
        if ((block.groups >> lane & 1U) != 0) {
            const Bounds& inner = m_bounds[block.target[lane]];
            block.setGate(lane, {inner.all.center(), inner.all.size() / 2});
            bounds = {merged(bounds.all, inner.all), merged(bounds.solid, inner.solid)};
            continue;
        }
        const RoundBox gate = block.gate(lane);
        const Rect box = grown({gate.center - gate.half, gate.center + gate.half}, gate.radius);
        bounds.all = merged(bounds.all, box);
        if ((block.roles[lane] & bitsOf(Role::Solid)) != 0)
            bounds.solid = merged(bounds.solid, box);
    }
    m_bounds[index] = bounds;
}

void PosedTree::setExtents(float margin) {
    Bounds bounds;
    if (!m_bounds.empty())
        bounds = m_bounds.back();
    else if (!m_tree.leaves.empty())
        bounds.all = bounds.solid = grown(m_tree.leaves[0].bounds(), padding(manhattan(m_tree.leaves[0].center)));
    const Tree& rest = m_skeleton->rest;
    fitExtent(m_tree.all, rest.all, bounds.all, rest.grid.has_value(), margin);
    fitExtent(m_tree.solid, rest.solid, bounds.solid, rest.grid.has_value(), margin);
    m_tree.gate = m_tree.all.gate(Gate::Box);
}

float PosedTree::startMotions(std::span<const std::uint32_t> slots, std::span<const PartPose> poses, std::uint64_t step,
                              float seconds) {
    if (m_motions.empty())
        return 0;
    findOutermost(slots);
    const std::span<const Bone> bones = m_skeleton->bones;
    float fastest = 0;
    for (const std::uint32_t top : m_outermost) {
        const Transform above = top > 0 ? m_shifts[bones[top].parent] : Transform{};
        const Skeleton::Journey still{above, above};
        for (std::uint32_t i = top; i < bones[top].end; ++i) {
            const Skeleton::Journey& outer = i == top ? still : m_journeys[bones[i].parent];
            m_journeys[i] = m_skeleton->journeyOf(bones[i], poses[bones[i].slot], outer, step, seconds);
            m_motions[i] = m_journeys[i].motion;
        }
        for (std::uint32_t i = bones[top].leaves.begin; i < bones[top].leaves.end; ++i) {
            const Leaf& leaf = m_tree.leaves[i];
            const PartMotion& motion = m_motions[leaf.bone];
            const float reach = leaf.shape.coreReach(motion.pivot) + leaf.shape.radius;
            if (hasAny(leaf.role, Role::Solid))
                fastest = std::max(fastest, length(motion.velocity) + std::abs(motion.spin) * reach);
        }
    }
    m_tree.motions = m_motions.data();
    setExtents(fastest * seconds);
    return fastest * seconds;
}

void PosedTree::endMotions() {
    if (m_tree.motions == nullptr)
        return;
    for (const std::uint32_t top : m_outermost)
        std::fill(m_motions.begin() + top, m_motions.begin() + m_skeleton->bones[top].end, PartMotion{});
    m_tree.motions = nullptr;
    setExtents(0);
}

} // namespace carom::detail
