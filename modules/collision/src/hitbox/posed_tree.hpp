#pragma once

#include "hitbox/skeleton.hpp"

namespace carom::detail {

/// What posed trees work with. Those that share one must take turns.
struct PosingTools {
    explicit PosingTools(const Kernels& given) : kernels(given) {}

    const Kernels& kernels;
    BoneTurns turns;
    PlacedBoxes placed;
    BoneBlock stretched;  ///< For leaves that are in place already.
    GateBlock ofLoneLeaf; ///< For a tree that has no gates.
};

/// One body's copy of a shared tree, with the leaves where its poses put them. Posing moves the boxes of the leaves
/// inside the posed parts, 16 at a time, and refits the gates above those. A shape follows its box only when a test
/// needs it. The result depends on the poses alone, never on those that came before.
///
/// Each call takes the poses by slot. Only show() allocates, and only for a larger tree than any before.
class PosedTree {
public:
    explicit PosedTree(PosingTools& tools) : m_tools(tools) {}

    [[nodiscard]] PosingTools& tools() const { return m_tools; }
    [[nodiscard]] const Tree& tree() const { return m_tree; }
    [[nodiscard]] const Skeleton& skeleton() const { return *m_skeleton; }

    /// Becomes a copy of a skeleton's tree. If `step` is given, the parts are where that step finds them.
    void show(const Skeleton& skeleton, std::span<const PartPose> poses, std::optional<std::uint64_t> step = {});
    /// Moves the parts in these slots to their poses.
    void place(std::span<const std::uint32_t> slots, std::span<const PartPose> poses);
    void placeAll(std::span<const PartPose> poses, std::optional<std::uint64_t> step = {});
    /// Asks the cache for what placeAll() writes first.
    void prefetch() const;

    /// Works out how the parts in these slots move in a step, and widens the extents to hold the way. Returns the
    /// furthest that any point of a Solid leaf goes, in px.
    float startMotions(std::span<const std::uint32_t> slots, std::span<const PartPose> poses, std::uint64_t step,
                       float seconds);
    void endMotions();

private:
    /// Around the leaves behind some gates.
    struct Bounds {
        Rect all = emptyRect;
        Rect solid = emptyRect;
    };

    /// Sets m_outermost to the bones of these slots that are inside no other of them.
    void findOutermost(std::span<const std::uint32_t> slots);
    void placeBranch(std::uint32_t top, std::span<const PartPose> poses, std::optional<std::uint64_t> step);
    /// These two find the shifts of a branch's bones, under an even scale and under an uneven one. A step numbered
    /// `undone` is taken back.
    void shiftRigidly(Range bones, std::span<const PartPose> poses, std::uint64_t undone);
    void stretch(Range bones, std::span<const PartPose> poses, std::uint64_t undone);
    [[nodiscard]] Transform shiftOf(std::uint32_t bone) const;
    /// Turns a leaf's one-way side and its field.
    void turnDirections(std::uint32_t index);
    void placeBlock(std::uint32_t index);
    void setExtents(float margin);

    PosingTools& m_tools;
    const Skeleton* m_skeleton = nullptr;
    // By bone. An even scale uses the first two, and an uneven one the third.
    std::vector<Phase> m_phases;
    std::vector<Frame> m_shifts;
    std::vector<Transform> m_stretches;
    std::vector<Bounds> m_bounds; // By block.
    Tree m_tree;
    // The next two are by bone, and empty if the tree has no Solid leaf.
    std::vector<PartMotion> m_motions; // All still, except within a step.
    std::vector<Skeleton::Journey> m_journeys;
    std::vector<std::uint32_t> m_outermost;
    std::vector<std::uint32_t> m_staleBlocks;
    std::vector<bool> m_isStale; // By block.
};

} // namespace carom::detail
