#include "hitbox/posed_tree.hpp"

namespace carom::detail {
namespace {

/// Fewer trees leave so many lanes empty that each is placed sooner by itself. It changes only cost.
constexpr std::size_t leastTogether = 4;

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

void PosedTree::show(const Skeleton& skeleton, std::span<const Pose> poses) {
    m_skeleton = &skeleton;
    m_tree = skeleton.rest;
    m_tree.rest = &skeleton.rest;
    m_tree.blocks = skeleton.blocks;
    m_tree.sharedLeafGates = nullptr;
    m_tree.updateLayout();
    m_tree.thinnest *= skeleton.squeeze;
    const std::size_t bones = skeleton.bones.size();
    m_tools.own.resize(std::max(m_tools.own.size(), bones + lanes));
    m_tools.outer.resize(m_tools.own.size());
    m_tools.turned.resize(m_tools.own.size());
    m_tools.rows.resize(std::max(m_tools.rows.size(), bones));
    m_shifts.resize(skeleton.rigid ? bones : 0);
    m_stretches.resize(skeleton.rigid ? 0 : bones);
    m_tree.shifts = skeleton.rigid ? m_shifts.data() : nullptr;
    m_leaves.clear();
    if (!skeleton.rigid || m_tree.oneWay || m_tree.hasFields) {
        m_leaves.assign(m_tree.leaves.begin(), m_tree.leaves.end());
        m_tree.leaves = m_leaves;
    }
    m_outermost.reserve(2 * bones);
    m_motions.assign(m_tree.solid.empty() ? 0 : bones, {});
    m_journeys.resize(m_motions.size());
    m_bounds.resize(skeleton.boxes.size());
    m_staleBlocks.reserve(skeleton.boxes.size());
    m_isStale.assign(skeleton.boxes.size(), false);
    placeAll(poses);
}

void PosedTree::placeAll(std::span<const Pose> poses) {
    placeBranch(0, poses);
    placeBlocks();
    setExtents(0);
}

void PosedTree::placeTogether(std::span<const WithPoses> trees) {
    // Leaves of its own need more than shifts.
    if (trees.size() < leastTogether || !trees[0].tree->m_leaves.empty() || !trees[0].tree->m_skeleton->rigid) {
        for (const WithPoses& each : trees)
            each.tree->placeAll(each.poses);
        return;
    }
    shiftTogether(trees);
    for (const WithPoses& each : trees)
        each.tree->placeBlocks();
    for (const WithPoses& each : trees)
        each.tree->setExtents(0);
}

void PosedTree::placeBlocks() {
    for (std::uint32_t block = 0; block < m_bounds.size(); ++block)
        placeBlock(block);
}

void PosedTree::prefetch() const {
    fetchFirst(std::span{m_shifts}, bonesFetched);
    if (m_tree.blocks.empty())
        return;
    const GateBlock& gates = m_tree.blocks[0];
    for (const Row* row : {&gates.x, &gates.y, &gates.halfX, &gates.halfY, &gates.radius})
        fetch(*row);
    fetch(gates.groups);
    fetch(m_bounds[0]);
}

void PosedTree::place(std::span<const std::uint32_t> slots, std::span<const Pose> poses) {
    findOutermost(slots);
    for (const std::uint32_t top : m_outermost) {
        placeBranch(top, poses);
        const Range leaves = m_skeleton->bones[top].leaves;
        for (std::uint32_t leaf = leaves.begin; leaf < leaves.end; ++leaf) {
            std::uint32_t block = m_skeleton->leafBlocks[leaf];
            for (; block != none && !m_isStale[block]; block = m_skeleton->outerBlocks[block]) {
                m_isStale[block] = true;
                m_staleBlocks.push_back(block);
            }
        }
    }
    // A block comes after all those behind its gates.
    std::ranges::sort(m_staleBlocks);
    for (const std::uint32_t block : m_staleBlocks) {
        placeBlock(block);
        m_isStale[block] = false;
    }
    m_staleBlocks.clear();
    setExtents(0);
}

void PosedTree::findOutermost(std::span<const std::uint32_t> slots) {
    const auto dropInner = [this] {
        std::ranges::sort(m_outermost);
        std::size_t kept = 0;
        for (const std::uint32_t bone : m_outermost) {
            if (kept == 0 || bone >= m_skeleton->bones[m_outermost[kept - 1]].end)
                m_outermost[kept++] = bone;
        }
        m_outermost.resize(kept);
    };
    m_outermost.clear();
    for (const std::uint32_t slot : slots) {
        // A slot may come many times, and must not outgrow the room.
        if (m_outermost.size() > m_skeleton->bones.size())
            dropInner();
        const std::span<const std::uint32_t> bones = m_skeleton->bonesOf(slot);
        m_outermost.insert(m_outermost.end(), bones.begin(), bones.end());
    }
    dropInner();
}

void PosedTree::placeBranch(std::uint32_t top, std::span<const Pose> poses) {
    const Bone& bone = m_skeleton->bones[top];
    if (m_skeleton->rigid) [[likely]]
        shiftRigidly({top, bone.end}, poses);
    else
        stretch({top, bone.end}, poses);
    for (std::uint32_t leaf = bone.leaves.begin; leaf < bone.leaves.end && (m_tree.oneWay || m_tree.hasFields); ++leaf)
        turnDirections(leaf);
}

/// Angles add up along a chain, so no bone's sine waits for its parent's.
void PosedTree::shiftRigidly(Range bones, std::span<const Pose> poses) {
    const Bone* all = m_skeleton->bones.data();
    const std::uint32_t* parents = m_skeleton->parents.data();
    const double handedness = m_skeleton->handedness;
    Phase* own = m_tools.own.data();
    Phase* outer = m_tools.outer.data();
    Frame* turned = m_tools.turned.data();
    Frame* shifts = m_shifts.data();
    Phase above{};
    for (std::uint32_t bone = all[bones.begin].parent; bone != none; bone = all[bone].parent)
        above = above + phaseOf(poses[all[bone].slot].angle, handedness);
    own[parents[bones.begin]] = above;
    if (bones.begin == 0) {
        shifts[0] = {};
        // The root is rarely posed, and skipping it leaves whole vectors for the usual numbers of parts.
        bones.begin = poses[0] == Pose{} ? 1 : 0;
    }
    const std::size_t first = bones.begin;
    const std::size_t end = bones.end;
    std::uint64_t offsetBits = 0;
    for (std::size_t i = first; i < end; ++i) {
        const Pose& pose = poses[all[i].slot];
        const Phase parent = outer[i] = own[parents[i]];
        own[i] = parent + phaseOf(pose.angle, handedness);
        offsetBits |= std::bit_cast<std::uint64_t>(pose.position);
    }
    m_tools.kernels.turnBones({&m_skeleton->pivotX[first], &m_skeleton->pivotY[first], own + first, outer + first,
                               turned + first, bones.size()});
    for (std::size_t i = first; i < end && offsetBits != 0; ++i) {
        const std::uint32_t parent = parents[i];
        const Vec2 rotation = (i == 0 || parent < first ? shifts : turned)[parent].rotation;
        turned[i].position += turn(rotation, mapVector(all[i].frame, poses[all[i].slot].position));
    }
    std::copy(turned + first, turned + end, shifts + first);
    // Adding zero turns a negative zero into the plain one that shiftTogether() gives.
    if (first == 0)
        shifts[0].position += Vec2{};
    for (std::size_t i = std::max<std::size_t>(first, 1); i < end; ++i)
        shifts[i].position += shifts[parents[i]].position;
}

void PosedTree::shiftTogether(std::span<const WithPoses> trees) {
    PosingTools& tools = trees[0].tree->m_tools;
    const Skeleton& skeleton = *trees[0].tree->m_skeleton;
    const std::span bones = skeleton.bones;
    const double handedness = skeleton.handedness;
    BoneRows* rows = tools.rows.data();
    SkeletonTurns turns{skeleton.pivotX.data(), skeleton.pivotY.data(), skeleton.parents, rows, countOf(trees)};
    turns.shifts.fill(tools.turned.data());
    std::uint64_t offsetBits = 0;
    for (std::size_t lane = 0; lane < trees.size(); ++lane) {
        const auto [tree, poses] = trees[lane];
        turns.shifts[lane] = tree->m_shifts.data();
        for (std::size_t i = 0; i < bones.size(); ++i) {
            const Pose& pose = poses[bones[i].slot];
            rows[i].turn[lane] = phaseOf(pose.angle, handedness);
            offsetBits |= std::bit_cast<std::uint64_t>(pose.position);
        }
    }
    turns.hasOffsets = offsetBits != 0;
    for (std::size_t lane = 0; lane < trees.size() && turns.hasOffsets; ++lane) {
        for (std::size_t i = 0; i < bones.size(); ++i)
            putLane(rows[i].offset, lane, mapVector(bones[i].frame, trees[lane].poses[bones[i].slot].position));
    }
    tools.kernels.turnSkeletons(turns);
}

void PosedTree::stretch(Range bones, std::span<const Pose> poses) {
    const Skeleton& skeleton = *m_skeleton;
    for (std::uint32_t i = bones.begin; i < bones.end; ++i) {
        const Bone& bone = skeleton.bones[i];
        m_stretches[i] = skeleton.shiftOf(bone, poses[bone.slot], i > 0 ? m_stretches[bone.parent] : Transform{});
        m_tree.partFrames[i].second = chained(m_stretches[i], bone.frame);
    }
    const Range leaves = skeleton.bones[bones.begin].leaves;
    for (std::uint32_t i = leaves.begin; i < leaves.end; ++i) {
        const Leaf& atRest = skeleton.rest.leaves[i];
        setShape(m_leaves[i], stretched(atRest.shape, m_stretches[atRest.bone]));
    }
}

Transform PosedTree::shiftOf(std::uint32_t bone) const {
    if (!m_skeleton->rigid)
        return m_stretches[bone];
    const Frame& shift = m_shifts[bone];
    return {shift.rotation, perpendicular(shift.rotation), shift.position};
}

void PosedTree::turnDirections(std::uint32_t index) {
    const Leaf& atRest = m_skeleton->rest.leaves[index];
    Leaf& leaf = m_leaves[index];
    if (atRest.isOneWay()) {
        const Transform shift = shiftOf(m_skeleton->ancestorOf(atRest.bone, atRest.oneWayLevel));
        leaf.oneWay = -perpendicular(unitOr(mapVector(shift, perpendicular(atRest.oneWay)), {1, 0}));
    }
    if (atRest.field.values != nullptr) {
        const Transform shift = shiftOf(m_skeleton->ancestorOf(atRest.bone, atRest.fieldLevel));
        leaf.field.center = mapPoint(shift, atRest.field.center);
        leaf.field.xAxis = unitOr(mapVector(shift, atRest.field.xAxis), {1, 0});
    }
}

void PosedTree::placeBlock(std::uint32_t index) {
    const BoneBlock& boxes = m_skeleton->boxes[index];
    const std::uint32_t solidRoles = m_tree.solid.empty() ? 0 : bitsOf(Role::Solid);
    GateBlock& block = m_tree.blocks.empty() ? m_tools.ofLoneLeaf : m_tree.blocks[index];
    LeafBounds& bounds = m_bounds[index];
    if (m_skeleton->rigid) [[likely]] {
        bounds = m_tools.kernels.placeBoxes(boxes, m_shifts.data(), solidRoles, block);
    } else {
        BoneBlock& current = m_tools.stretched = {};
        for (std::uint32_t left = boxes.leafLanes; left != 0;) {
            const unsigned lane = takeLowestBit(left);
            setLane(current, lane, m_leaves[block.target[lane]], 0);
        }
        const Frame noShift;
        bounds = m_tools.kernels.placeBoxes(current, &noShift, solidRoles, block);
    }
    for (std::uint32_t left = block.groups; left != 0;) {
        const unsigned lane = takeLowestBit(left);
        const LeafBounds& inner = m_bounds[block.target[lane]];
        block.setGate(lane, {inner.all.center(), inner.all.size() / 2});
        bounds = {merged(bounds.all, inner.all), merged(bounds.solid, inner.solid)};
    }
}

void PosedTree::setExtents(float margin) {
    static constexpr LeafBounds nothing;
    const LeafBounds& bounds = m_bounds.empty() ? nothing : m_bounds.back();
    const Tree& rest = m_skeleton->rest;
    fitExtent(m_tree.all, rest.all, bounds.all, rest.grid.has_value(), margin);
    fitExtent(m_tree.solid, rest.solid, bounds.solid, rest.grid.has_value(), margin);
    m_tree.gate = {m_tree.all.center, m_tree.all.half};
    m_tree.aroundRoles.fill(m_tree.all.paddedBox());
}

float PosedTree::startMotions(std::span<const std::uint32_t> slots, const PartPoses& poses, float seconds) {
    if (m_motions.empty())
        return 0;
    findOutermost(slots);
    const std::span<const Bone> bones = m_skeleton->bones;
    float fastest = 0;
    for (const std::uint32_t top : m_outermost) {
        const Transform above = top > 0 ? shiftOf(bones[top].parent) : Transform{};
        const Skeleton::Journey still{above, above};
        for (std::uint32_t i = top; i < bones[top].end; ++i) {
            const Skeleton::Journey& outer = i == top ? still : m_journeys[bones[i].parent];
            m_journeys[i] = m_skeleton->journeyOf(bones[i], poses.in(poses.step, bones[i].slot), outer, seconds);
            m_motions[i] = m_journeys[i].motion;
        }
        for (std::uint32_t i = bones[top].leaves.begin; i < bones[top].leaves.end; ++i) {
            const Leaf& leaf = m_tree.leaves[i];
            const PartMotion& motion = m_motions[leaf.bone];
            if (!hasAny(leaf.role, Role::Solid))
                continue;
            const float reach = m_tree.leaf(i).shape().coreReach(motion.pivot) + leaf.radius();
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
