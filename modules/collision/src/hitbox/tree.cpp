#include "hitbox/tree.hpp"

#include "geometry/check.hpp"
#include "hitbox/hitbox_data.hpp"
#include "hitbox/leaf_walk.hpp"
#include "hitbox/nodes.hpp"

#include <numbers>

#include <numeric>

namespace carom::detail {
namespace {

/// What a node passes on to its children.
struct Inherited {
    Transform map;
    Leaf traits;
    bool enabled = true;
    bool inTile = false;
    SwitchedOff switchedOff = SwitchedOff::LeftOut;
    // What edits have set, which the nodes below cannot change.
    bool fixedLayer = false;
    bool fixedMask = false;
    bool fixedField = false;
    Material fixedMaterial{};

    [[nodiscard]] bool isMirrored() const { return cross(map.xAxis, map.yAxis) < 0; }
    void setField(const ForceField& field) {
        traits.field = {&field, map.apply(field.center), unitOr(map.xAxis, {1, 0}), isMirrored(), inTile};
        traits.fieldLevel = 0;
    }
};

/// A leaf or a group, on its way into its parent's block.
struct Child {
    RoundBox gate;
    std::uint32_t roles = 0;
    std::uint32_t layers = 0;
    std::uint32_t target = 0;
    bool group = false;
    std::uint64_t part = 0; ///< The least key of its parts.

    [[nodiscard]] Vec2 center() const { return gate.center; }
    [[nodiscard]] std::uint32_t key() const { return 2 * target + (group ? 1 : 0); }
};

void applyEdit(std::span<const PartEdit> edits, Inherited& state) {
    const auto edit = std::ranges::find(edits, state.traits.part, &PartEdit::part);
    if (edit == edits.end())
        return;
    state.enabled = state.enabled && (edit->enabled || state.switchedOff == SwitchedOff::Kept);
    if (edit->pose != Pose{})
        state.map = state.map * Transform::from(edit->pose);
    state.traits.layer = edit->layer ? edit->layer->bits() : state.traits.layer;
    state.traits.mask = edit->mask ? edit->mask->bits() : state.traits.mask;
    if (edit->field)
        state.setField(*edit->field);
    state.fixedLayer = state.fixedLayer || edit->layer;
    state.fixedMask = state.fixedMask || edit->mask;
    state.fixedField = state.fixedField || edit->field;
    overlay(state.fixedMaterial, edit->material);
}

void checkFieldIsOnSensor(const HitboxNode& node, const Leaf& traits) {
    if (node.field && isShapeNode(node) && !hasAny(traits.role, Role::Sensor))
        throw Error((traits.part->path.empty() ? "the hitbox" : "part " + inQuotes(traits.part->path)) +
                    " has a field, but is not a sensor");
}

float widthOf(const Convex& shape) {
    float width = infinity;
    for (unsigned i = 0; i < shape.count; ++i)
        width = std::min(width, shape.extent(shape.normal(i)) + shape.extent(-shape.normal(i)));
    return width;
}

Extent extentOf(std::span<const Leaf> leaves, Role roles) {
    Extent extent;
    Rect box = emptyRect;
    for (const Leaf& leaf : leaves) {
        if (!hasAny(leaf.role, roles))
            continue;
        box = merged(box, leaf.shape.bounds());
        extent.roles |= bitsOf(leaf.role);
        extent.layers |= leaf.layer;
        extent.masks |= leaf.mask;
    }
    if (extent.empty())
        return extent;
    extent.center = leaves.size() == 1 ? leaves[0].center : box.center();
    extent.half = upper(box.max - extent.center, extent.center - box.min);
    for (const Leaf& leaf : leaves) {
        if (!hasAny(leaf.role, roles))
            continue;
        const float reach = leaf.shape.coreReach(extent.center);
        extent.coreRadius = std::max(extent.coreRadius, reach);
        extent.radius = std::max(extent.radius, reach + leaf.radius());
    }
    return extent;
}

/// Widens an extent by that of a tile, in every cell of the grid.
void addTile(Extent& extent, const Extent& tile, const Grid& grid) {
    if (tile.empty())
        return;
    const Rect cells = grid.fromCells.apply(
        Rect{{}, {static_cast<float>(std::max(grid.columns - 1, 0)), static_cast<float>(std::max(grid.rows - 1, 0))}});
    Rect box{cells.min + tile.center - tile.half, cells.max + tile.center + tile.half};
    if (!extent.empty())
        box = merged(box, {extent.center - extent.half, extent.center + extent.half});
    const float radius = length(box.size()) / 2;
    extent = {box.center(),
              box.size() / 2,
              radius,
              radius,
              extent.roles | tile.roles,
              extent.layers | tile.layers,
              extent.masks | tile.masks};
}

/// See Layout::Small. It changes only cost.
constexpr std::size_t mostLeavesOfSmallTree = std::size_t{3} * lanes;

class Builder {
public:
    Builder(std::size_t frame, std::span<const PartEdit> edits, PartTable& parts)
        : m_frame(frame), m_edits(edits), m_parts(parts) {}

    Tree build(const Hitbox& hitbox, const Inherited& inherited) && {
        m_tree.partFrames.emplace_back(inherited.traits.part, inherited.map);
        const std::optional<Child> root = add(hitbox, inherited);
        m_tree.sharedLeaves = std::make_shared<const std::vector<Leaf>>(std::move(m_leaves));
        m_tree.leaves = *m_tree.sharedLeaves;
        m_tree.trunk = trunkOf(m_tree);
        m_tree.all = extentOf(m_tree.leaves, Role::Any);
        m_tree.solid = extentOf(m_tree.leaves, Role::Solid);
        m_tree.gate = root ? root->gate : RoundBox{};
        if (!m_tree.grid && m_tree.blocks.size() > 1 && m_tree.leaves.size() <= mostLeavesOfSmallTree)
            m_tree.sharedLeafGates = std::make_shared<const std::vector<GateBlock>>(gatesOfLeaves(m_tree.leaves));
        m_tree.updateLayout();
        const auto isSolid = [](const Leaf& leaf) { return hasAny(leaf.role, Role::Solid); };
        if (!m_tree.grid && std::ranges::count_if(m_tree.leaves, isSolid) == 1)
            m_tree.onlySolid =
                static_cast<std::uint32_t>(std::ranges::find_if(m_tree.leaves, isSolid) - m_tree.leaves.begin());
        for (std::size_t i = 0; m_tree.isFlatOrSmall() && i < roleClasses.size(); ++i)
            m_tree.aroundRoles[i] = extentOf(m_tree.leaves, roleClasses[i]).paddedBox();
        if (m_tree.grid)
            addTileExtents(*m_tree.grid);
        std::ranges::sort(m_tree.weapons, {}, &Part::Data::key);
        m_tree.weapons.erase(std::unique(m_tree.weapons.begin(), m_tree.weapons.end()), m_tree.weapons.end());
        return std::move(m_tree);
    }

private:
    Inherited enter(const HitboxNode& node, const Inherited& inherited) {
        Inherited state = inherited;
        Leaf& traits = state.traits;
        traits.part = m_parts.child(traits.part, node.name);
        traits.role = node.role.value_or(traits.role);
        traits.layer = node.layer && !state.fixedLayer ? node.layer->bits() : traits.layer;
        traits.mask = node.mask && !state.fixedMask ? node.mask->bits() : traits.mask;
        traits.priority = node.priority.value_or(traits.priority);
        traits.sweep = node.sweep.value_or(traits.sweep);
        traits.clash = node.clash.value_or(traits.clash);
        traits.material.apply(node.material);
        if (node.pose != Pose{})
            state.map = state.map * Transform::from(node.pose);
        if (!node.name.empty()) {
            ++traits.oneWayLevel;
            ++traits.fieldLevel;
            applyEdit(m_edits, state);
            traits.bone = state.inTile ? 0 : countOf(m_tree.partFrames);
            m_tree.partFrames.emplace_back(traits.part, state.map);
        }
        if (node.field && !state.fixedField)
            state.setField(*node.field);
        if (node.oneWay) {
            traits.oneWayLevel = 0;
            const Vec2 along = unitOr(state.map.xAxis, {1, 0});
            traits.oneWay = *node.oneWay ? perpendicular(cross(along, state.map.yAxis) > 0 ? -along : along) : Vec2{};
        }
        return state;
    }

    std::optional<Child> add(const Hitbox& hitbox, const Inherited& inherited) {
        const HitboxNode& node = hitbox.node();
        const Inherited state = enter(node, inherited);
        if (const auto* animation = std::get_if<Animation>(&node.content))
            return add(animation->frames[m_frame].hitbox, state);
        checkFieldIsOnSensor(node, state.traits);
        const std::size_t firstLeaf = m_leaves.size();
        const std::size_t firstChild = m_children.size();
        const auto* children = std::get_if<Group>(&node.content);
        if (children != nullptr) {
            for (const Hitbox& child : children->children) {
                if (const auto added = add(child, state))
                    m_children.push_back(*added);
            }
        } else if (const auto* grid = std::get_if<TileGrid>(&node.content)) {
            addGrid(*grid, state);
        } else if (const auto* shape = std::get_if<Shape>(&node.content)) {
            addLeaves(Convex::of(*shape), state);
        }
        for (const Polygon& piece : hitbox.data().split)
            addLeaves(Convex::of(piece.points(), std::get<Outline>(node.content).radius), state);
        if (m_children.size() == firstChild)
            return std::nullopt;

        Child result = gather(std::span{m_children}.subspan(firstChild));
        const Gate kind = children != nullptr ? children->gate : Gate::Tighter;
        if (m_children.size() > firstChild + 1 || kind != Gate::Tighter)
            result.gate = extentOf(std::span{m_leaves}.subspan(firstLeaf), Role::Any).gate(kind);
        m_children.resize(firstChild);
        return result;
    }

    void addLeaves(const Convex& shape, const Inherited& state) {
        const Leaf& traits = state.traits;
        if (!state.enabled || traits.role == Role::None)
            return;
        m_pieces.clear();
        appendMapped(shape, state.map, m_pieces);
        for (const Convex& piece : m_pieces) {
            const Rect core = piece.coreBounds();
            checkVector("a point of the scaled hitbox", core.min - Vec2{piece.radius, piece.radius}, reachLimit);
            checkVector("a point of the scaled hitbox", core.max + Vec2{piece.radius, piece.radius}, reachLimit);
            Leaf& leaf = m_leaves.emplace_back(traits);
            setShape(leaf, piece);
            setMaterial(leaf, state);
            if (hasAny(leaf.role, Role::Solid))
                m_tree.thinnest = std::min(m_tree.thinnest, widthOf(piece));
            m_children.push_back(
                {LeafRef{&leaf}.gate(), bitsOf(leaf.role), leaf.layer, countOf(m_leaves) - 1, false, leaf.part->key});
        }
        const bool seeks = hasAny(traits.role, Role::Sensor | Role::Hit);
        m_tree.oneWay = m_tree.oneWay || traits.isOneWay();
        m_tree.sweepsMotion = m_tree.sweepsMotion || (seeks && traits.sweep != Sweep::None);
        m_tree.sweepsPoses = m_tree.sweepsPoses || (seeks && traits.sweep == Sweep::Poses);
        m_tree.ranked = m_tree.ranked || (hasAny(traits.role, Role::Hurt) && traits.priority != 0);
        m_tree.clashes = m_tree.clashes || (hasAny(traits.role, Role::Hit) && traits.clash != ClashMode::None);
        if (hasAny(traits.role, Role::Hit))
            m_tree.weapons.push_back(traits.part);
    }

    void setMaterial(Leaf& leaf, const Inherited& state) {
        LeafMaterial& material = leaf.material;
        material.apply(state.fixedMaterial);
        if (state.isMirrored())
            material.surfaceSpeed = 0 - material.surfaceSpeed;
        leaf.hasMaterial = material != LeafMaterial{};
        if (!hasAny(leaf.role, Role::Sensor))
            leaf.field = {};
        m_tree.hasFields = m_tree.hasFields || leaf.field.values != nullptr;
        if (!hasAny(leaf.role, Role::Solid))
            return;
        m_tree.hasMaterials = m_tree.hasMaterials || leaf.hasMaterial;
        m_tree.hasBelts = m_tree.hasBelts || material.surfaceSpeed != 0;
        m_tree.mostRestitution = std::max(m_tree.mostRestitution, material.restitution);
    }

    /// Puts children behind one gate, with inner gates if one block cannot hold them.
    Child gather(std::span<Child> children) {
        if (children.size() == 1)
            return children[0];
        GateBlock block;
        Child parent{.group = true, .part = ~std::uint64_t{0}};
        Rect box = emptyRect;
        const auto adopt = [&](const Child& child) {
            const RoundBox& gate = child.gate;
            block.add(gate, child.roles, child.layers, child.target, child.group);
            box = merged(box, grown({gate.center - gate.half, gate.center + gate.half}, gate.radius));
            parent.roles |= child.roles;
            parent.layers |= child.layers;
            parent.part = std::min(parent.part, child.part);
        };
        // Leaves then come out of a traversal in the order in which events list them.
        std::ranges::sort(children, {}, [](const Child& child) { return std::pair{child.part, child.key()}; });
        if (children.size() <= lanes)
            std::ranges::for_each(children, adopt);
        else
            forEachCluster(children, clustersFor(children.size()), [&](std::span<Child> run) { adopt(gather(run)); });
        parent.gate = {box.center(), box.size() / 2};
        parent.target = countOf(m_tree.blocks);
        m_tree.blocks.push_back(block);
        return parent;
    }

    void addGrid(const TileGrid& grid, const Inherited& inherited) {
        Inherited state = inherited;
        const Transform fromCells = state.map * Transform{grid.columnStep, grid.rowStep};
        state.map.translation = {};
        state.inTile = true;
        state.traits.bone = 0;
        auto tiles = std::make_shared<std::vector<Tree>>();
        for (const Hitbox& tile : grid.tiles)
            tiles->push_back(Builder{0, m_edits, m_parts}.build(tile, state));
        const auto runs = std::make_shared<const TileRuns>(*tiles, fromCells);
        m_tree.grid =
            Grid{grid.columns, grid.rows, fromCells, fromCells.inverse(), emptyRect, tiles, runs, Cells{grid.cells}};
    }

    void addTileExtents(Grid& grid) {
        const Transform toCellSteps{grid.toCells.xAxis, grid.toCells.yAxis};
        for (const Tree& tile : *grid.tiles) {
            for (const Leaf& leaf : tile.leaves)
                grid.overhang = merged(grid.overhang, toCellSteps.apply(leaf.shape.bounds()));
            addTile(m_tree.all, tile.all, grid);
            addTile(m_tree.solid, tile.solid, grid);
            m_tree.weapons.insert(m_tree.weapons.end(), tile.weapons.begin(), tile.weapons.end());
            m_tree.thinnest = std::min(m_tree.thinnest, tile.thinnest);
            m_tree.oneWay = m_tree.oneWay || tile.oneWay;
            m_tree.sweepsMotion = m_tree.sweepsMotion || tile.sweepsMotion;
            m_tree.ranked = m_tree.ranked || tile.ranked;
            m_tree.clashes = m_tree.clashes || tile.clashes;
            m_tree.hasMaterials = m_tree.hasMaterials || tile.hasMaterials;
            m_tree.hasBelts = m_tree.hasBelts || tile.hasBelts;
            m_tree.hasFields = m_tree.hasFields || tile.hasFields;
            m_tree.mostRestitution = std::max(m_tree.mostRestitution, tile.mostRestitution);
        }
        m_tree.gate = m_tree.all.gate(Gate::Box);
    }

    std::size_t m_frame;
    std::span<const PartEdit> m_edits;
    PartTable& m_parts;
    Tree m_tree;
    std::vector<Leaf> m_leaves;
    std::vector<Child> m_children; // Of every group that is still open.
    std::vector<Convex> m_pieces;
};

} // namespace

std::vector<GateBlock> gatesOfLeaves(std::span<const Leaf> leaves) {
    std::vector<std::uint32_t> order(leaves.size());
    std::iota(order.begin(), order.end(), 0U);
    // Leaves then come out of a block in the order in which events list them.
    std::ranges::sort(order, {}, [&](std::uint32_t leaf) { return std::pair{leaves[leaf].part->key, leaf}; });
    std::vector<GateBlock> blocks((leaves.size() + lanes - 1) / lanes);
    for (const std::uint32_t leaf : order)
        blocks[leaf / lanes].add(LeafRef{&leaves[leaf]}.gate(), bitsOf(leaves[leaf].role), leaves[leaf].layer,
                                 leaf % lanes, false);
    return blocks;
}

void setShape(Leaf& leaf, const Convex& shape) {
    const Rect core = shape.coreBounds();
    const Vec2 axis = shape.count > 1 ? perpendicular(shape.normal(0)) : Vec2{1, 0};
    const auto halfAt = [&](unsigned corner) { return absolute(turnBack(axis, shape.corner(corner) - core.center())); };
    const Vec2 half{halfAt(0).x, shape.count > 2 ? halfAt(0).y : 0};
    const float rounding = 4e-7F * (manhattan(core.center()) + manhattan(half));
    const auto fits = [&](unsigned corner) { return manhattan(halfAt(corner) - half) <= rounding; };
    leaf.shape = shape;
    leaf.isBox = shape.count <= 2 || (shape.count == 4 && fits(1) && fits(2) && fits(3));
    leaf.center = core.center();
    leaf.axis = leaf.isBox ? axis : Vec2{1, 0};
    leaf.half = leaf.isBox ? half : core.size() / 2;
    leaf.rounding = shape.radius;
}

Trunk trunkOf(const Tree& tree) {
    for (const Role role : {Role::Hurt, Role::Solid}) {
        Rect box = emptyRect;
        for (std::uint32_t i = 0; i < tree.leaves.size(); ++i) {
            if (const LeafRef leaf = tree.leaf(i); hasAny(leaf->role, role) && !hasAny(leaf->role, Role::Hit))
                box = merged(box, leaf.bounds());
        }
        if (box.min.x <= box.max.x)
            return {box.center(), role};
    }
    return {};
}

RoundBox Extent::gate(Gate kind) const {
    const bool circleIsSmaller = std::numbers::pi_v<float> * radius * radius < 4 * half.x * half.y;
    if (kind == Gate::Circle || (kind == Gate::Tighter && circleIsSmaller))
        return {center, {}, radius};
    return {center, half, 0};
}

void Cells::set(std::size_t cell, TileId tile) {
    m_changed.resize((m_original.size() + run - 1) / run);
    auto& changed = m_changed[cell / run];
    if (!changed) {
        changed = std::make_shared<std::array<TileId, run>>();
        const auto original = m_original.subspan(cell - cell % run);
        std::ranges::copy(original.first(std::min(run, original.size())), changed->begin());
    } else if (changed.use_count() > 1) {
        changed = std::make_shared<std::array<TileId, run>>(*changed);
    }
    (*changed)[cell % run] = tile;
}

Tree buildTree(const Hitbox& hitbox, std::size_t frame, const Transform& map, std::span<const PartEdit> edits,
               PartTable& parts, SwitchedOff switchedOff) {
    Inherited root{.map = map, .traits = {.part = parts.root()}, .switchedOff = switchedOff};
    applyEdit(edits, root);
    return Builder{frame, edits, parts}.build(hitbox, root);
}

} // namespace carom::detail

std::vector<carom::Piece> carom::Hitbox::pieces(std::size_t frame, const Transform& transform) const {
    using namespace detail;
    checkFrame(frame, frameCount());
    checkTransform(transform);
    PartTable parts;
    std::vector<Piece> pieces;
    forEveryLeaf(buildTree(*this, frame, transform, {}, parts), [&](const LeafRef& leaf) {
        pieces.push_back({leaf.placed({}, 0).shape(), leaf->part->path, leaf->role, Layers::fromBits(leaf->layer),
                          Layers::fromBits(leaf->mask), leaf->priority,
                          leaf->isOneWay() ? std::optional{leaf->oneWay} : std::nullopt, leaf->material.published(),
                          leaf.field({}), leaf->clash});
    });
    return pieces;
}
