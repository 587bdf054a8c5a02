#pragma once

#include "hitbox/skeleton.hpp"

namespace carom::detail {

/// What posed trees work with. Those that share one must take turns.
struct PosingTools {
    explicit PosingTools(const Kernels& given) : kernels(given) {}

    const Kernels& kernels;
    // By bone. See BoneTurns.
    std::vector<Phase> own;
    std::vector<Phase> outer;
    std::vector<Frame> turned;
    // By bone. See SkeletonTurns.
    std::vector<BoneRows> rows;
    BoneBlock stretched;  ///< For leaves that are in place already.
    GateBlock ofLoneLeaf; ///< For a tree that has no gates.
};

/// A shared tree as one body's poses have changed it. It has gates of its own, and a shift for each bone, which a leaf
/// follows only when a test needs it. Posing refits the gates of the leaves inside the posed parts, 16 at a time, and
/// those above them. The result depends on the poses alone, never on those that came before.
///
/// Each call takes the poses by slot. Only show() allocates, and only if the tree needs more room than any before.
class PosedTree {
public:
    explicit PosedTree(PosingTools& tools) : m_tools(tools) {}
    PosedTree(const PosedTree&) = delete;
    PosedTree& operator=(const PosedTree&) = delete;

    [[nodiscard]] PosingTools& tools() const { return m_tools; }
    [[nodiscard]] const Tree& tree() const { return m_tree; }
    [[nodiscard]] const Skeleton& skeleton() const { return *m_skeleton; }

    /// Becomes a skeleton's tree, with these poses.
    void show(const Skeleton& skeleton, std::span<const Pose> poses);
    /// Moves the parts in these slots to their poses.
    void place(std::span<const std::uint32_t> slots, std::span<const Pose> poses);
    void placeAll(std::span<const Pose> poses);

    struct WithPoses {
        PosedTree* tree = nullptr;
        std::span<const Pose> poses;
    };
    /// placeAll() for up to 16 trees that have one skeleton. It gives the same bits, and is quicker.
    static void placeTogether(std::span<const WithPoses> trees);

    /// Asks the cache for what prefetch() reads.
    void prefetchSelf() const {
        fetch(m_shifts);
        m_tree.prefetch();
    }
    /// Asks the cache for what placeAll() writes first.
    void prefetch() const;

    /// Works out how the parts in these slots move in a step, and widens the extents to hold the way. Returns the
    /// furthest that any point of a Solid leaf goes, in px.
    float startMotions(std::span<const std::uint32_t> slots, const PartPoses& poses, float seconds);
    void endMotions();

private:
    /// Sets m_outermost to the bones of these slots that are inside no other of them.
    void findOutermost(std::span<const std::uint32_t> slots);
    void placeBranch(std::uint32_t top, std::span<const Pose> poses);
    /// These two find the shifts of a branch's bones, under an even scale and under an uneven one.
    void shiftRigidly(Range bones, std::span<const Pose> poses);
    void stretch(Range bones, std::span<const Pose> poses);
    /// shiftRigidly() for all bones of several trees.
    static void shiftTogether(std::span<const WithPoses> trees);
    [[nodiscard]] Transform shiftOf(std::uint32_t bone) const;
    /// Turns a leaf's one-way side and its field.
    void turnDirections(std::uint32_t index);
    void placeBlock(std::uint32_t index);
    void placeBlocks();
    void setExtents(float margin);

    PosingTools& m_tools;
    const Skeleton* m_skeleton = nullptr;
    std::vector<Frame> m_shifts;      // By bone, under an even scale.
    std::vector<LeafBounds> m_bounds; // By block.
    Tree m_tree;
    std::vector<Transform> m_stretches; // By bone, under an uneven scale.
    std::vector<Leaf> m_leaves;         // Empty unless poses do more to them than a shift says.
    // The next two are by bone, and empty if the tree has no Solid leaf.
    std::vector<PartMotion> m_motions; // All still, except within a step.
    std::vector<Skeleton::Journey> m_journeys;
    std::vector<std::uint32_t> m_outermost;
    std::vector<std::uint32_t> m_staleBlocks;
    std::vector<bool> m_isStale; // By block.
};

} // namespace carom::detail
