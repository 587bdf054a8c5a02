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

/// Like Convex::placed(), but straight into `to`, which has the radius and the count already.
void placeInto(Convex& to, const Convex& from, Frame frame) {
    const float c = frame.rotation.x;
    const float s = frame.rotation.y;
    if (from.count <= 2) {
        // A circle or a capsule. All corners but the second repeat the first.
        const auto fill = [](Convex::Row& x, Convex::Row& y, Vec2 first, Vec2 second) {
            x.fill(first.x);
            y.fill(first.y);
            x[1] = second.x;
            y[1] = second.y;
        };
        fill(to.x, to.y, frame.apply(from.corner(0)), frame.apply(from.corner(1)));
        fill(to.normalX, to.normalY, turn(frame.rotation, from.normal(0)), turn(frame.rotation, from.normal(1)));
        return;
    }
    const auto turnRows = [&](Convex::Row& toX, Convex::Row& toY, const Convex::Row x, const Convex::Row y, Vec2 move) {
        for (unsigned i = 0; i < Convex::capacity; ++i)
            toX[i] = c * x[i] - s * y[i] + move.x;
        for (unsigned i = 0; i < Convex::capacity; ++i)
            toY[i] = s * x[i] + c * y[i] + move.y;
    };
    turnRows(to.x, to.y, from.x, from.y, frame.position);
    turnRows(to.normalX, to.normalY, from.normalX, from.normalY, {});
}

constexpr Transform noShift{};

/// Skeleton::shiftOf() in half the arithmetic, for an even scale. `shift` comes with the direction of the pose's angle
/// as its first axis, and `posed` becomes the bone's frame.
void shiftRigidly(const Transform& frame, Vec2 offset, float handedness, const Transform& outer, Transform& shift,
                  Transform& posed) {
    const Vec2 rotation = turn(outer.xAxis, {shift.xAxis.x, handedness * shift.xAxis.y});
    const Vec2 pivot = turn(outer.xAxis, frame.translation + mapVector(frame, offset)) + outer.translation;
    const Vec2 translation = pivot - turn(rotation, frame.translation);
    const Vec2 xAxis = turn(rotation, frame.xAxis);
    const Vec2 yAxis = turn(rotation, frame.yAxis);
    shift = {rotation, perpendicular(rotation), translation};
    posed = {xAxis, yAxis, pivot};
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
    const Skeleton& skeleton = *m_skeleton;
    const Range leaves = skeleton.bones[top].leaves;
    const Range bones{top, skeleton.bones[top].end};
    const std::uint64_t undone = step.value_or(~std::uint64_t{0}); // No step has that number.
    const auto poseOf = [&](std::uint32_t bone) -> const Pose& {
        return poses[skeleton.bones[bone].slot].before(undone);
    };
    // The sines come first, since none waits for another. Meanwhile the leaves are fetched, which among many bodies are
    // all misses in the cache.
    for (std::uint32_t i = bones.begin; i < bones.end; ++i) {
        if (leaves.begin + (i - top) < leaves.end && leaves.begin != none)
            fetch(m_tree.leaves[leaves.begin + (i - top)]);
        fetch(m_tree.partFrames[i]);
        m_shifts[i].xAxis = direction(poseOf(i).angle);
    }
    for (std::uint32_t i = bones.begin; i < bones.end; ++i) {
        const Bone& bone = skeleton.bones[i];
        const Transform& outer = i > 0 ? m_shifts[bone.parent] : noShift;
        Transform& frame = m_tree.partFrames[i].second;
        if (skeleton.rigid) [[likely]] {
            shiftRigidly(bone.frame, poseOf(i).position, skeleton.handedness, outer, m_shifts[i], frame);
        } else {
            m_shifts[i] = skeleton.shiftOf(bone, poseOf(i), outer);
            frame = chained(m_shifts[i], bone.frame);
        }
    }
    for (std::uint32_t leaf = leaves.begin; leaf < leaves.end; ++leaf)
        placeLeaf(leaf);
    for (std::uint32_t leaf = leaves.begin; leaf < leaves.end && (m_tree.oneWay || m_tree.hasFields); ++leaf)
        turnDirections(leaf);
}

void PosedTree::placeLeaf(std::uint32_t index) {
    const Leaf& atRest = m_skeleton->rest.leaves[index];
    Leaf& leaf = m_tree.leaves[index];
    const Transform& shift = m_shifts[atRest.bone];
    RoundBox gate{{}, {}, atRest.shape.radius};
    if (m_skeleton->rigid && atRest.isBox) [[likely]] {
        const Frame frame{shift.translation, shift.xAxis};
        const Vec2 axis = turn(frame.rotation, atRest.axis);
        gate.center = frame.apply(atRest.center);
        gate.half = turnedHalf(axis, atRest.half);
        leaf.center = gate.center;
        leaf.axis = axis;
        placeInto(leaf.shape, atRest.shape, frame);
    } else if (m_skeleton->rigid) {
        placeInto(leaf.shape, atRest.shape, {shift.translation, shift.xAxis});
        const Rect core = leaf.shape.coreBounds();
        leaf.center = gate.center = core.center();
        leaf.half = gate.half = core.size() / 2;
    } else {
        setShape(leaf, stretched(atRest.shape, shift));
        gate = leaf.gate();
    }
    if (const std::uint32_t place = m_skeleton->leafGates[index]; !m_tree.blocks.empty())
        m_tree.blocks[place / lanes].setGate(place % lanes, gate);
}

void PosedTree::turnDirections(std::uint32_t index) {
    const Leaf& atRest = m_skeleton->rest.leaves[index];
    Leaf& leaf = m_tree.leaves[index];
    if (atRest.isOneWay()) {
        const Transform& shift = m_shifts[m_skeleton->ancestorOf(atRest.bone, atRest.oneWayLevel)];
        leaf.oneWay = -perpendicular(unitOr(mapVector(shift, perpendicular(atRest.oneWay)), {1, 0}));
    }
    if (atRest.field.values != nullptr) {
        const Transform& shift = m_shifts[m_skeleton->ancestorOf(atRest.bone, atRest.fieldLevel)];
        leaf.field.center = mapPoint(shift, atRest.field.center);
        leaf.field.xAxis = unitOr(mapVector(shift, atRest.field.xAxis), {1, 0});
    }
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
