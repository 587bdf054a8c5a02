/// One frame of a hitbox as the library tests it: scaled, with its parts posed, in the body's frame.
#pragma once

#include "geometry/convex.hpp"
#include "hitbox/gate_walk.hpp"
#include "hitbox/material.hpp"
#include "hitbox/part_table.hpp"

namespace carom::detail {

inline constexpr std::uint32_t bitsOf(Role role) {
    return static_cast<std::uint32_t>(role);
}

/// What every test reads comes first, in one line of the cache. The rows of its shape fill the next two. Its box is
/// around the corners of that shape.
struct alignas(64) Leaf : TurnedBox {
    PartRef part = nullptr;
    std::uint32_t layer = 1;
    std::uint32_t mask = ~0U;
    std::uint32_t bone = 0; ///< Its place in Tree::partFrames; 0 in a tile.
    Role role = Role::Solid;
    Sweep sweep = Sweep::Motion;
    bool isBox = false;       ///< Its corners are those of the box: it is a circle, a capsule, a segment or a box.
    bool hasMaterial = false; ///< `material` is not the default, and so is worth fetching.
    Convex shape;             ///< Like the box, it is as before any shift: see LeafRef.
    Vec2 oneWay;              ///< Towards the side from which it blocks; zero if it blocks from all.
    LeafMaterial material;
    int priority = 0;
    ClashMode clash = ClashMode::None;
    // How many bones further out the nodes are that set these two. They turn with those nodes, and not with the leaf.
    std::uint8_t oneWayLevel = 0;
    std::uint8_t fieldLevel = 0;
    LeafField field; ///< Only a Sensor has one.

    [[nodiscard]] float radius() const { return rounding; }
    [[nodiscard]] bool meets(const Leaf& other) const { return (layer & other.mask) != 0 && (other.layer & mask) != 0; }
    [[nodiscard]] bool isOneWay() const { return oneWay != Vec2{}; }
    [[nodiscard]] MaterialId materialId() const { return hasMaterial ? material.id : 0; }
};

/// A leaf of a tree, or of one of its tiles, with what puts it in its place on the body.
struct LeafRef {
    /// Set in the id of a run of tiles, whose length is in the bits below it. See TileRuns.
    static constexpr std::uint64_t ofRun = 1U << 31U;

    const Leaf* leaf = nullptr;
    Vec2 offset;                   ///< Of the tile's cell.
    std::uint64_t id = 0;          ///< Unique within the tree.
    const Frame* shifts = nullptr; ///< See Tree::shifts. Null in a tile.

    const Leaf* operator->() const { return leaf; }
    [[nodiscard]] bool isOfTile() const { return id >> 32U != 0; }

    /// The centre and the axis of its box. This and the next four are in the frame of its body, or of its tile.
    [[nodiscard]] CAROM_INLINE Frame box() const {
        const Frame own{leaf->center, leaf->axis};
        return shifts != nullptr ? shifts[leaf->bone].apply(own) : own;
    }
    [[nodiscard]] RoundBox gate() const {
        const Frame own = box();
        return {own.position, turnedHalf(own.rotation, leaf->half), leaf->radius()};
    }
    [[nodiscard]] Convex shape() const {
        return shifts != nullptr ? leaf->shape.placed(shifts[leaf->bone]) : leaf->shape;
    }
    /// That of shape(), which it need not copy.
    [[nodiscard]] float extent(Vec2 along) const {
        return shifts != nullptr ? shape().extent(along) : leaf->shape.extent(along);
    }
    [[nodiscard]] Rect bounds() const {
        // The box of any other shape is no longer tight once a pose has turned it.
        if (shifts != nullptr && !leaf->isBox)
            return shape().bounds();
        const auto [center, half, radius] = gate();
        const Vec2 reach = half + Vec2{radius, radius};
        return {center - reach, center + reach};
    }

    /// Where Leaf::shape lies, if its body or its tile is at `frame`.
    [[nodiscard]] Frame frameIn(const Frame& frame) const {
        return shifts != nullptr ? frame.apply(shifts[leaf->bone]) : frame;
    }
    /// Likewise its shape.
    [[nodiscard]] Convex placedIn(const Frame& frame, float extraRadius) const {
        return leaf->shape.placed(frameIn(frame), extraRadius);
    }
    /// Where Leaf::shape lies, if the body's origin is at `frame`.
    [[nodiscard]] CAROM_INLINE Frame frameOnBody(const Frame& frame) const {
        return isOfTile() ? Frame{frame.apply(offset), frame.rotation} : frameIn(frame);
    }
    /// Likewise its shape.
    [[nodiscard]] Convex placed(const Frame& frame, float extraRadius) const {
        return placedIn({frame.apply(offset), frame.rotation}, extraRadius);
    }
    /// Likewise its field.
    [[nodiscard]] std::optional<ForceField> field(const Frame& frame) const {
        return leaf->field.values != nullptr ? std::optional{leaf->field.placed(frame, offset)} : std::nullopt;
    }
};

/// A box and a circle with one centre, each around the same leaves.
struct Extent {
    Vec2 center;
    Vec2 half;
    float radius = 0;
    float coreRadius = 0; ///< Around the leaves' corners alone, which is all that turning moves.
    std::uint32_t roles = 0;
    std::uint32_t layers = 0;
    std::uint32_t masks = 0;

    [[nodiscard]] bool empty() const { return roles == 0; }
    [[nodiscard]] RoundBox gate(Gate kind) const;
    [[nodiscard]] Rect paddedBox() const {
        return grown({center - half, center + half}, padding(4 * radius + manhattan(center)));
    }
};

/// The cells of a grid: those of the hitbox, under the runs of them that one body has changed.
class Cells {
public:
    explicit Cells(std::span<const TileId> original) : m_original(original) {}

    [[nodiscard]] TileId at(std::size_t cell) const {
        const bool changed = !m_changed.empty() && m_changed[cell / run];
        return changed ? (*m_changed[cell / run])[cell % run] : m_original[cell];
    }
    /// Copies of these cells, such as a snapshot's, keep the old value.
    void set(std::size_t cell, TileId tile);
    [[nodiscard]] bool changed() const { return !m_changed.empty(); }

private:
    static constexpr std::size_t run = 4096;

    std::span<const TileId> m_original;
    std::vector<std::shared_ptr<std::array<TileId, run>>> m_changed;
};

struct Tree;
class TileRuns;

struct Grid {
    int columns = 0;
    int rows = 0;
    Transform fromCells; ///< From (column, row) to the body's frame.
    Transform toCells;
    Rect overhang = emptyRect; ///< In cells: around every tile, if it is put in cell (0, 0).
    std::shared_ptr<const std::vector<Tree>> tiles;
    std::shared_ptr<const TileRuns> runs;
    Cells cells;

    /// For a leaf of a tile, or of a run of them.
    [[nodiscard]] Cell firstCellOf(const LeafRef& leaf) const {
        const auto place = static_cast<int>(leaf.id >> 32U) - 1;
        return {place % columns, place / columns};
    }
    /// Likewise, its cell that is nearest to a point in the body's frame.
    [[nodiscard]] Cell cellNearest(const LeafRef& leaf, Vec2 point) const {
        Cell cell = firstCellOf(leaf);
        if ((leaf.id & LeafRef::ofRun) != 0) {
            const auto count = static_cast<float>(static_cast<int>(leaf.id % LeafRef::ofRun));
            const float along = mapVector(toCells, point - leaf.offset - leaf->center).x + count / 2;
            cell.column += static_cast<int>(std::clamp(along, 0.F, count - 1));
        }
        return cell;
    }
};

/// How a posed part moves on its body throughout a step: its pivot goes straight, and it turns steadily about that.
struct PartMotion {
    Vec2 pivot; ///< When the step ends, in the body's frame.
    Vec2 velocity;
    float spin = 0;

    [[nodiscard]] bool isStill() const { return velocity == Vec2{} && spin == 0; }
    [[nodiscard]] bool movesLike(const PartMotion& other) const {
        return velocity == other.velocity && spin == other.spin && (spin == 0 || pivot == other.pivot);
    }
};

/// The middle of what holds a body's weapons: its Hurt leaves or, with none, its Solid ones. Hit leaves never count.
struct Trunk {
    Vec2 center;
    Role role = Role::None; ///< Of the leaves that gave the centre.
};

[[nodiscard]] Trunk trunkOf(const Tree& tree);

/// The roles of a body itself, and those of what it holds out. Leaves of the two mostly lie in different places.
inline constexpr std::array roleClasses{Role::Solid | Role::Hurt, Role::Hit | Role::Sensor};

/// The kinds of tree that have a quick way to their leaves.
enum class Layout : std::uint8_t {
    Any,
    Lone, ///< One leaf, and no tiles.
    Flat, ///< One block of gates, so at most `lanes` leaves, and no tiles.
    Small ///< Several blocks, but so few leaves that their gates are in Tree::sharedLeafGates too. It has no tiles.
};

/// What every pair of bodies reads comes first, in three lines of the cache.
struct alignas(64) Tree {
    std::span<const Leaf> leaves; ///< Those in `sharedLeaves`, unless a PosedTree has had to copy them.
    /// By bone, if this is a PosedTree's whose poses change no shape: the maps that take the leaves to their poses.
    const Frame* shifts = nullptr;
    std::vector<GateBlock> blocks; ///< The root's children come last. Empty if there is at most one leaf.
    Layout layout = Layout::Any;   ///< See updateLayout().
    bool oneWay = false;           ///< Some leaf is.
    bool sweepsMotion = false;     ///< Some Sensor or Hit leaf does.
    bool sweepsPoses = false;
    bool ranked = false;       ///< Some Hurt leaf has a priority.
    bool hasMaterials = false; ///< Some Solid leaf, or tile, has a material that is not the default.
    bool hasBelts = false;     ///< Some Solid leaf has a surface speed.
    bool hasFields = false;
    bool clashes = false; ///< Some Hit leaf asks for that.
    /// The place of its Solid leaf, if it has just one and no tiles. The solver then needs none of its gates.
    std::uint32_t onlySolid = none;
    float mostRestitution = 0; ///< Of the Solid leaves that have their own. The others have the body's.
    Extent all;
    /// If it is flat or small: padded boxes that hold the leaves of each of roleClasses.
    std::array<Rect, 2> aroundRoles{};
    Extent solid;
    float thinnest = infinity;           ///< The least width of any Solid leaf.
    const Tree* rest = nullptr;          ///< If this is a PosedTree's: the shared tree that it poses.
    const PartMotion* motions = nullptr; ///< By bone. Set only within a step in which some Solid leaf moves.
    RoundBox gate;                       ///< The root's.
    Trunk trunk;                         ///< Before any pose.
    /// Of the root and each named node, switched on or not. See frameOf().
    std::vector<std::pair<PartRef, Transform>> partFrames;
    std::vector<PartRef> weapons; ///< The parts with a Hit leaf.
    std::optional<Grid> grid;
    std::shared_ptr<const std::vector<Leaf>> sharedLeaves;
    /// Only if it is small: the result of gatesOfLeaves(). Against a tree like it, testing all is quicker than
    /// descending.
    std::shared_ptr<const std::vector<GateBlock>> sharedLeafGates;

    [[nodiscard]] LeafRef leaf(std::uint32_t index) const { return {&leaves[index], {}, index, shifts}; }
    /// For one of `leaves`.
    [[nodiscard]] LeafRef refTo(const Leaf& own) const {
        return leaf(static_cast<std::uint32_t>(&own - leaves.data()));
    }

    /// Asks the cache for what every step reads.
    void prefetch() const {
        fetch(leaves);
        fetch(aroundRoles[0]);
        fetch(thinnest);
    }

    /// Where a bone is, in the body's frame.
    [[nodiscard]] Transform frameOf(std::uint32_t bone) const {
        const Transform& frame = partFrames[bone].second;
        if (shifts == nullptr)
            return frame;
        const Frame& shift = shifts[bone];
        return {turn(shift.rotation, frame.xAxis), turn(shift.rotation, frame.yAxis), shift.apply(frame.translation)};
    }

    /// Null unless the leaf is Solid, and moves on its body in this step.
    [[nodiscard]] const PartMotion* motionOf(const Leaf& leaf) const {
        const bool moves = motions != nullptr && hasAny(leaf.role, Role::Solid) && !motions[leaf.bone].isStill();
        return moves ? &motions[leaf.bone] : nullptr;
    }

    /// Nothing unless the leaf is a tile's.
    [[nodiscard]] std::optional<Cell> cellOf(const LeafRef& leaf) const {
        return leaf.isOfTile() ? std::optional{grid->firstCellOf(leaf)} : std::nullopt;
    }
    [[nodiscard]] bool isFlat() const { return layout == Layout::Flat; }
    [[nodiscard]] bool isFlatOrSmall() const { return layout >= Layout::Flat; }
    /// For such a tree. See gatesOfLeaves().
    [[nodiscard]] std::span<const GateBlock> leafGates() const { return isFlat() ? blocks : *sharedLeafGates; }
    [[nodiscard]] bool isLone() const { return layout == Layout::Lone; }
    [[nodiscard]] bool hasOneSolid() const { return onlySolid != none; }
    /// Only if it hasOneSolid().
    [[nodiscard]] LeafRef solidLeaf() const { return leaf(onlySolid); }
    /// Whether it has solids, and neither senses nor strikes.
    [[nodiscard]] bool isPlain() const { return (all.roles & ~bitsOf(Role::Hurt)) == bitsOf(Role::Solid); }
    /// Whether its solids block from all sides, and have no material or tile to report.
    [[nodiscard]] bool isBare() const { return !oneWay && !hasMaterials && !grid; }
    /// Call it whenever the number of leaves or blocks has changed.
    void updateLayout() {
        layout = grid                 ? Layout::Any
                 : leaves.size() == 1 ? Layout::Lone
                 : blocks.size() == 1 ? Layout::Flat
                 : sharedLeafGates    ? Layout::Small
                                      : Layout::Any;
    }
};

/// What a body has done to one of its parts.
struct PartEdit {
    PartRef part = nullptr;
    bool enabled = true;
    Pose pose{}; ///< Only for a part that has tiles. Other poses are in a PosedTree.
    // These override what the part, and all inside it, set.
    std::optional<Layers> layer{};
    std::optional<Layers> mask{};
    Material material{};
    std::optional<ForceField> field{};

    bool operator==(const PartEdit&) const = default;
};

/// What becomes of the parts that an edit has switched off.
enum class SwitchedOff : std::uint8_t { LeftOut, Kept };

/// px: how far from its body's origin a shape may be. A centre, a size and an offset may each be at the limit.
inline constexpr float reachLimit = 4 * limits::coordinate;

/// A block for each `lanes` leaves, whose targets count from the first of those.
std::vector<GateBlock> gatesOfLeaves(std::span<const Leaf> leaves);

/// Sets a leaf's shape, and the box around it.
void setShape(Leaf& leaf, const Convex& shape);

/// `map` takes the hitbox's pixels to the body's frame. The tree points into the hitbox and the edits.
Tree buildTree(const Hitbox& hitbox, std::size_t frame, const Transform& map, std::span<const PartEdit> edits,
               PartTable& parts, SwitchedOff switchedOff = SwitchedOff::LeftOut);

/// Of the Solid leaves. Where they overlap, only the densest counts.
MassProperties massOf(const Tree& tree, const Kernels& kernels);

} // namespace carom::detail
