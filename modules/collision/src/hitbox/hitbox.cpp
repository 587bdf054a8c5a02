/// Building and checking hitboxes.
#include "geometry/check.hpp"
#include "geometry/convex.hpp"
#include "hitbox/hitbox_data.hpp"
#include "hitbox/material.hpp"

#include <set>

namespace carom {
namespace {

using namespace detail;

void addNodes(Hitbox::Data& data, std::size_t count) {
    if (data.nodes + count > limits::hitboxNodes)
        throw Error("the hitbox has more nodes and pieces than the limit of " + std::to_string(limits::hitboxNodes));
    data.nodes += static_cast<std::uint32_t>(count);
}

void adopt(Hitbox::Data& data, const Hitbox& child) {
    const Hitbox::Data& inner = child.data();
    if (std::holds_alternative<Animation>(inner.node.content))
        throw Error("a frame or a tile cannot be an animation");
    if (inner.depth >= limits::hitboxDepth)
        throw Error("groups are nested deeper than the limit of " + std::to_string(limits::hitboxDepth));
    if (inner.hasGrid && std::holds_alternative<Animation>(data.node.content))
        throw Error("an animation cannot hold a tile grid");
    if (inner.hasGrid && data.hasGrid)
        throw Error("a hitbox can hold only one tile grid");
    addNodes(data, inner.nodes);
    data.depth = std::max(data.depth, static_cast<std::uint8_t>(inner.depth + 1));
    data.hasGrid = data.hasGrid || inner.hasGrid;
    data.hasNames = data.hasNames || inner.hasNames;
    data.reach = std::max(data.reach, inner.reach);
}

void checkGrid(const TileGrid& grid) {
    checkRange("the grid's number of columns", grid.columns, 0, limits::gridCells);
    checkRange("the grid's number of rows", grid.rows, 0, limits::gridCells);
    const double cells = static_cast<double>(grid.columns) * grid.rows;
    checkRange("the grid's number of cells", cells, 0, limits::gridCells);
    checkRange("the grid's number of tiles", static_cast<double>(grid.tiles.size()), 0, limits::gridTiles);
    if (cells != static_cast<double>(grid.cells.size()))
        throw Error("a grid of " + std::to_string(grid.columns) + " by " + std::to_string(grid.rows) + " needs " +
                    text(cells) + " cells, not " + std::to_string(grid.cells.size()));
    checkVector("the grid's column step", grid.columnStep);
    checkVector("the grid's row step", grid.rowStep);
    checkVector("the grid's width", grid.columnStep * static_cast<float>(grid.columns));
    checkVector("the grid's height", grid.rowStep * static_cast<float>(grid.rows));
    const float longer = std::max(detail::length(grid.columnStep), detail::length(grid.rowStep));
    if (std::abs(detail::cross(grid.columnStep, grid.rowStep)) < std::max(1e-6F, 1e-4F * longer * longer))
        throw Error("the grid's cells have no area: its column and row steps must not be zero or parallel");
    const auto unknown = std::ranges::find_if(grid.cells, [&](TileId tile) { return tile > grid.tiles.size(); });
    if (unknown != grid.cells.end())
        throw Error("cell " + std::to_string(unknown - grid.cells.begin()) + " holds tile " + std::to_string(*unknown) +
                    ", but the grid has " + std::to_string(grid.tiles.size()) + " tiles");
}

void checkAnimation(const Animation& animation) {
    if (animation.frames.empty())
        throw Error("an animation needs at least one frame");
    for (const HitboxFrame& frame : animation.frames) {
        checkRange("a frame's duration", frame.duration, 0, std::numeric_limits<float>::max());
        if (frame.duration == 0)
            throw Error("a frame's duration must be above 0");
    }
    std::set<std::string_view> names;
    for (const Clip& clip : animation.clips) {
        if (clip.name.empty())
            throw Error("a clip needs a name");
        if (!names.insert(clip.name).second)
            throw Error("two clips are named " + inQuotes(clip.name));
        if (clip.first > clip.last || clip.last >= animation.frames.size())
            throw Error("clip " + inQuotes(clip.name) + " runs from frame " + std::to_string(clip.first) + " to " +
                        std::to_string(clip.last) + ", but the frames are 0 to " +
                        std::to_string(animation.frames.size() - 1));
    }
}

/// The frame of an animated child, in a node that sets what the child does.
Hitbox frameOfChild(const Hitbox& child, std::size_t frame, HitboxNode settings) {
    settings.content = Group{{std::get<Animation>(child.node().content).frames[frame].hitbox}};
    return Hitbox{std::move(settings)};
}

/// Turns a group that has animated children into an animation of groups.
void liftAnimations(HitboxNode& node) {
    const auto* children = std::get_if<Group>(&node.content);
    std::optional<Animation> lifted;
    std::vector<Group> groups;
    for (std::size_t i = 0; children != nullptr && i < children->children.size(); ++i) {
        const Hitbox& child = children->children[i];
        const auto* animation = std::get_if<Animation>(&child.node().content);
        if (animation == nullptr)
            continue;
        if (!lifted) {
            checkRange("the group's number of children in all frames",
                       static_cast<double>(animation->frames.size() * children->children.size()), 0,
                       limits::hitboxNodes);
            lifted = *animation;
            groups.assign(animation->frames.size(), *children);
        }
        if (animation->frames.size() != groups.size())
            throw Error("the animations of one group need as many frames as each other, but one has " +
                        std::to_string(groups.size()) + " and another " + std::to_string(animation->frames.size()));
        for (const Clip& clip : animation->clips) {
            if (std::ranges::count(lifted->clips, clip) == 0)
                lifted->clips.push_back(clip);
        }
        HitboxNode settings = child.node();
        settings.content = Group{};
        for (std::size_t frame = 0; frame < groups.size(); ++frame)
            groups[frame].children[i] = frameOfChild(child, frame, settings);
    }
    if (!lifted)
        return;
    for (std::size_t frame = 0; frame < groups.size(); ++frame)
        lifted->frames[frame].hitbox = Hitbox{HitboxNode{std::move(groups[frame])}};
    node.content = std::move(*lifted);
}

void examine(Hitbox::Data& data) {
    liftAnimations(data.node);
    const HitboxNode& node = data.node;
    if (node.name.find('/') != std::string::npos)
        throw Error("a name may not contain \"/\"");
    checkPose(node.pose, "offset");
    checkMaterial(node.material);
    if (node.field)
        checkField(*node.field);
    if (const auto* shape = std::get_if<Shape>(&node.content)) {
        checkShape(*shape);
        const Convex convex = Convex::of(*shape);
        data.reach = convex.coreReach({}) + convex.radius;
    } else if (const auto* outline = std::get_if<Outline>(&node.content)) {
        checkSize("outline's radius", outline->radius);
        data.split = splitOutline(outline->points);
        addNodes(data, data.split.size() - 1);
        for (const Vec2 point : outline->points)
            data.reach = std::max(data.reach, manhattan(point) + outline->radius);
    } else if (const auto* children = std::get_if<Group>(&node.content)) {
        for (const Hitbox& child : children->children)
            adopt(data, child);
    } else if (const auto* grid = std::get_if<TileGrid>(&node.content)) {
        checkGrid(*grid);
        data.hasGrid = true;
        for (const Hitbox& tile : grid->tiles)
            adopt(data, tile);
    } else {
        const auto& animation = std::get<Animation>(node.content);
        checkAnimation(animation);
        for (const HitboxFrame& frame : animation.frames)
            adopt(data, frame.hitbox);
    }
    data.reach += manhattan(node.pose.position);
    data.hasNames = data.hasNames || !node.name.empty();
}

template <typename Change>
Hitbox changed(const Hitbox& hitbox, Change change) {
    HitboxNode node = hitbox.node();
    change(node);
    return Hitbox{std::move(node)};
}

} // namespace

Layers::Layers(std::initializer_list<int> numbers) {
    for (const int number : numbers) {
        if (number < 0 || number > 31)
            throw Error("layer " + std::to_string(number) + " does not exist: the layers are 0 to 31");
        m_bits |= 1U << static_cast<unsigned>(number);
    }
}

Hitbox::Hitbox() : Hitbox(HitboxNode{}) {}

Hitbox::Hitbox(const Shape& shape) : Hitbox(HitboxNode{shape}) {}

Hitbox::Hitbox(HitboxNode node) {
    auto data = std::make_shared<Data>();
    data->node = std::move(node);
    try {
        examine(*data);
    } catch (const Error& error) {
        if (data->node.name.empty())
            throw;
        throw Error("part " + inQuotes(data->node.name) + ": " + error.what());
    }
    m_data = std::move(data);
}

Hitbox Hitbox::named(std::string name) const {
    return changed(*this, [&](HitboxNode& node) { node.name = std::move(name); });
}

Hitbox Hitbox::at(Vec2 offset, Angle angle) const {
    return changed(*this, [&](HitboxNode& node) { node.pose = {offset, angle}; });
}

Hitbox Hitbox::as(Role role) const {
    return changed(*this, [&](HitboxNode& node) { node.role = role; });
}

Hitbox Hitbox::layer(Layers layers) const {
    return changed(*this, [&](HitboxNode& node) { node.layer = layers; });
}

Hitbox Hitbox::mask(Layers layers) const {
    return changed(*this, [&](HitboxNode& node) { node.mask = layers; });
}

Hitbox Hitbox::priority(int value) const {
    return changed(*this, [&](HitboxNode& node) { node.priority = value; });
}

Hitbox Hitbox::sweep(Sweep mode) const {
    return changed(*this, [&](HitboxNode& node) { node.sweep = mode; });
}

Hitbox Hitbox::clash(ClashMode mode) const {
    return changed(*this, [&](HitboxNode& node) { node.clash = mode; });
}

Hitbox Hitbox::oneWay(bool enabled) const {
    return changed(*this, [&](HitboxNode& node) { node.oneWay = enabled; });
}

Hitbox Hitbox::material(const Material& values) const {
    return changed(*this, [&](HitboxNode& node) { overlay(node.material, values); });
}

Hitbox Hitbox::friction(float value) const {
    return material({.friction = value});
}

Hitbox Hitbox::restitution(float value) const {
    return material({.restitution = value});
}

Hitbox Hitbox::density(float value) const {
    return material({.density = value});
}

Hitbox Hitbox::surfaceSpeed(float speed) const {
    return material({.surfaceSpeed = speed});
}

Hitbox Hitbox::rollingResistance(float value) const {
    return material({.rollingResistance = value});
}

Hitbox Hitbox::materialId(MaterialId id) const {
    return material({.id = id});
}

Hitbox Hitbox::field(const ForceField& values) const {
    return changed(*this, [&](HitboxNode& node) {
        node.field = values;
        node.role = node.role.value_or(Role::Sensor);
    });
}

Hitbox Hitbox::gate(Gate kind) const {
    if (!std::holds_alternative<Group>(node().content))
        return Hitbox{HitboxNode{Group{{*this}, kind}}};
    return changed(*this, [&](HitboxNode& node) { std::get<Group>(node.content).gate = kind; });
}

const HitboxNode& Hitbox::node() const {
    return m_data->node;
}

std::size_t Hitbox::frameCount() const {
    const auto* animation = std::get_if<Animation>(&node().content);
    return animation != nullptr ? animation->frames.size() : 1;
}

bool Hitbox::operator==(const Hitbox& other) const {
    return m_data == other.m_data || node() == other.node();
}

Hitbox circle(float radius) {
    return circle({}, radius);
}

Hitbox circle(Vec2 center, float radius) {
    return Shape{Circle{center, radius}};
}

Hitbox box(Vec2 size) {
    return box({}, size);
}

Hitbox box(Vec2 center, Vec2 size) {
    return Shape{Box{center, size}};
}

Hitbox capsule(Vec2 from, Vec2 to, float radius) {
    return Shape{Capsule{from, to, radius}};
}

Hitbox segment(Vec2 from, Vec2 to) {
    return Shape{Segment{from, to}};
}

Hitbox polygon(std::vector<Vec2> points) {
    return Hitbox{HitboxNode{Outline{std::move(points)}}};
}

Hitbox roundedBox(Vec2 size, float radius) {
    return roundedBox({}, size, radius);
}

Hitbox roundedBox(Vec2 center, Vec2 size, float radius) {
    return Shape{Box{center, size, radius}};
}

Hitbox roundedPolygon(std::vector<Vec2> points, float radius) {
    return Hitbox{HitboxNode{Outline{std::move(points), radius}}};
}

Hitbox group(std::vector<Hitbox> children) {
    return Hitbox{HitboxNode{Group{std::move(children)}}};
}

Hitbox tileGrid(TileGrid grid) {
    return Hitbox{HitboxNode{std::move(grid)}};
}

Hitbox animated(std::vector<HitboxFrame> frames, std::vector<Clip> clips) {
    return Hitbox{HitboxNode{Animation{std::move(frames), std::move(clips)}}};
}

} // namespace carom
