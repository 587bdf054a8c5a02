#include "world/saved/hitbox_table.hpp"

#include "geometry/check.hpp"
#include "hitbox/hitbox_data.hpp"

namespace carom::detail::saved {
namespace {

/// Lists which alternative a variant holds. When reading, it becomes that one of `blanks`.
template <typename Variant>
void alternative(Archive& io, Label label, Variant& value,
                 const std::array<Variant, std::variant_size_v<Variant>>& blanks) {
    std::size_t index = value.index();
    io.whole(label, index, blanks.size() - 1);
    if (index != value.index())
        value = blanks[index];
}

void pointFields(Archive& io, std::vector<Vec2>& points, std::size_t most) {
    io.list(
        "points", points, [&](Vec2& point) { io.vector("point", point); }, most);
}

void polygonFields(Archive& io, Polygon& convex) {
    std::vector<Vec2> points(convex.points().begin(), convex.points().end());
    float radius = convex.radius();
    pointFields(io, points, limits::polygonPoints);
    io.real("radius", radius);
    convex = Polygon{points}.rounded(radius);
}

void shapeFields(Archive& io, Shape& shape) {
    expectFields<Circle, 2>();
    expectFields<Box, 3>();
    expectFields<Capsule, 3>();
    expectFields<Segment, 2>();
    static const std::array<Shape, 5> blanks{Circle{}, Box{}, Capsule{}, Segment{}, Polygon{{0, 0}, {1, 0}, {0, 1}}};
    alternative(io, "kind of shape", shape, blanks);
    if (auto* disc = std::get_if<Circle>(&shape)) {
        io.vector("center", disc->center);
        io.real("radius", disc->radius);
    } else if (auto* block = std::get_if<Box>(&shape)) {
        io.vector("center", block->center);
        io.vector("size", block->size);
        io.real("radius", block->radius);
    } else if (auto* pill = std::get_if<Capsule>(&shape)) {
        io.vector("first end", pill->from);
        io.vector("second end", pill->to);
        io.real("radius", pill->radius);
    } else if (auto* line = std::get_if<Segment>(&shape)) {
        io.vector("first end", line->from);
        io.vector("second end", line->to);
    } else {
        polygonFields(io, std::get<Polygon>(shape));
    }
}

void gridFields(Archive& io, TileGrid& grid, const NodeLinks& links) {
    expectFields<TileGrid, 6>();
    io.integer("columns", grid.columns);
    io.integer("rows", grid.rows);
    io.vector("column step", grid.columnStep);
    io.vector("row step", grid.rowStep);
    io.list("tiles", grid.tiles, links.child, limits::gridTiles);
    links.cells(grid);
}

void animationFields(Archive& io, Animation& animation, const NodeLinks& links) {
    expectFields<Animation, 2>();
    expectFields<HitboxFrame, 2>();
    expectFields<Clip, 5>();
    const auto frameFields = [&](HitboxFrame& frame) {
        links.child(frame.hitbox);
        io.real("frame's duration", frame.duration);
    };
    io.list("frames", animation.frames, frameFields, limits::hitboxNodes);
    io.list("clips", animation.clips, [&](Clip& clip) {
        io.text("clip's name", clip.name);
        io.whole("clip's first frame", clip.first, limits::hitboxNodes);
        io.whole("clip's last frame", clip.last, limits::hitboxNodes);
        io.choice("clip's direction", clip.direction, ClipDirection::PingPongReverse);
        io.whole("clip's repeats", clip.repeat);
    });
}

void contentFields(Archive& io, HitboxNode& node, const NodeLinks& links) {
    expectFields<Group, 2>();
    expectFields<Outline, 2>();
    alternative(io, "kind of node", node.content, {Group{}, Shape{}, Outline{}, TileGrid{}, Animation{}});
    if (auto* children = std::get_if<Group>(&node.content)) {
        io.list("children", children->children, links.child, limits::hitboxNodes);
        io.choice("gate", children->gate, Gate::Box);
    } else if (auto* shape = std::get_if<Shape>(&node.content)) {
        shapeFields(io, *shape);
    } else if (auto* outline = std::get_if<Outline>(&node.content)) {
        pointFields(io, outline->points, limits::outlinePoints);
        io.real("radius", outline->radius);
    } else if (auto* grid = std::get_if<TileGrid>(&node.content)) {
        gridFields(io, *grid, links);
    } else {
        animationFields(io, std::get<Animation>(node.content), links);
    }
}

/// As runs of equal cells.
void writeCells(ByteWriter& writer, const TileGrid& grid) {
    for (auto run = grid.cells.begin(); run != grid.cells.end();) {
        TileId tile = *run;
        const auto end = std::find_if(run, grid.cells.end(), [&](TileId other) { return other != tile; });
        auto repeats = static_cast<std::size_t>(end - run - 1);
        writer.whole("tile", tile);
        writer.whole("a tile's repeats", repeats);
        run = end;
    }
}

} // namespace

void materialFields(Archive& io, Material& material) {
    expectFields<Material, 6>();
    io.real("friction", material.friction);
    io.real("restitution", material.restitution);
    io.real("density", material.density);
    io.real("surface speed", material.surfaceSpeed);
    io.real("rolling resistance", material.rollingResistance);
    io.optional("material id", material.id, [&](MaterialId& id) { io.whole("material id", id); });
}

void forceFieldFields(Archive& io, std::optional<ForceField>& field) {
    expectFields<ForceField, 11>();
    io.optional("field", field, [&](ForceField& values) {
        io.real("field's density", values.density);
        io.real("field's drag", values.drag);
        io.vector("field's flow", values.flow);
        io.vector("field's gravity", values.gravity);
        io.vector("field's push", values.push);
        io.vector("field's center", values.center);
        io.real("field's point gravity", values.pointGravity);
        io.real("field's point push", values.pointPush);
        io.real("field's falloff radius", values.falloffRadius);
        io.real("field's world gravity", values.worldGravity);
        io.flag("field is attached", values.attached);
    });
}

void nodeFields(Archive& io, HitboxNode& node, const NodeLinks& links) {
    expectFields<HitboxNode, 12>();
    io.text("name", node.name);
    contentFields(io, node, links);
    io.pose("offset", node.pose);
    io.optional("role", node.role, [&](Role& role) { io.choice("role", role, Role::Any); });
    io.layers("layer", node.layer);
    io.layers("mask", node.mask);
    io.optional("priority", node.priority, [&](int& priority) { io.integer("priority", priority); });
    io.optional("sweep", node.sweep, [&](Sweep& sweep) { io.choice("sweep", sweep, Sweep::Poses); });
    io.optional("one-way", node.oneWay, [&](bool& oneWay) { io.flag("one-way", oneWay); });
    materialFields(io, node.material);
    forceFieldFields(io, node.field);
    io.optional("clash", node.clash, [&](ClashMode& mode) { io.choice("clash", mode, ClashMode::Stop); });
}

const TileGrid* gridIn(const Hitbox& hitbox) {
    if (!hitbox.data().hasGrid)
        return nullptr;
    if (const auto* children = std::get_if<Group>(&hitbox.node().content))
        return gridIn(*std::ranges::find_if(children->children, [](const Hitbox& one) { return one.data().hasGrid; }));
    return &std::get<TileGrid>(hitbox.node().content);
}

std::uint32_t HitboxTable::add(const Hitbox& hitbox) {
    if (const auto known = m_byAddress.find(&hitbox.data()); known != m_byAddress.end())
        return known->second;
    ByteWriter writer;
    std::uint64_t pathBytes = 0;
    const auto writeChild = [&](Hitbox& child) {
        std::uint32_t place = add(child);
        writer.whole("child", place);
        pathBytes += m_entries[place].pathBytes;
    };
    HitboxNode node = hitbox.node();
    nodeFields(writer, node, {writeChild, [&](TileGrid& grid) { writeCells(writer, grid); }});
    const auto [entry, isNew] = m_byBytes.emplace(writer.take(), countOf(m_entries));
    if (isNew) {
        if (const auto* grid = std::get_if<TileGrid>(&node.content))
            countCells(*grid);
        m_bytes.append(entry->first);
        append(hitbox, pathBytes);
    }
    return m_byAddress[&hitbox.data()] = entry->second;
}

void HitboxTable::write(ByteWriter& writer) const {
    writer.count("hitbox nodes", size(), limits::savedPieces);
    writer.append(m_bytes);
}

void HitboxTable::read(ByteReader& reader) {
    std::uint64_t pathBytes = 0;
    const auto readChild = [&](Hitbox& child) {
        std::uint32_t place = 0;
        reader.whole("child", place);
        require(place < size(), "a node comes before its child");
        child = m_entries[place].hitbox;
        require(!std::holds_alternative<Animation>(child.node().content), "an animation is inside another node");
        pathBytes += m_entries[place].pathBytes;
    };
    const NodeLinks links{readChild, [&](TileGrid& grid) { readCells(reader, grid); }};
    for (std::size_t left = reader.count("hitbox nodes", 0, limits::savedPieces); left > 0; --left) {
        HitboxNode node;
        pathBytes = 0;
        nodeFields(reader, node, links);
        append(Hitbox{std::move(node)}, pathBytes);
    }
}

std::uint64_t HitboxTable::piecesOf(std::uint32_t place) const {
    constexpr std::uint64_t bytesOfPiece = 256; // So very long names count for the memory that they take.
    return m_entries[place].hitbox.data().nodes + m_entries[place].pathBytes / bytesOfPiece;
}

void HitboxTable::append(const Hitbox& hitbox, std::uint64_t childrenPathBytes) {
    m_entries.push_back({hitbox, childrenPathBytes + std::uint64_t{hitbox.data().nodes} * hitbox.node().name.size()});
}

void HitboxTable::countCells(const TileGrid& grid) {
    checkRange("a grid's number of columns", grid.columns, 0, limits::gridCells);
    checkRange("a grid's number of rows", grid.rows, 0, limits::gridCells);
    const double cells = static_cast<double>(grid.columns) * grid.rows;
    checkRange("a grid's number of cells", cells, 0, limits::gridCells);
    m_cells += static_cast<std::uint64_t>(cells);
    checkRange("the number of cells in all grids", static_cast<double>(m_cells), 0, limits::fileCells);
}

void HitboxTable::readCells(ByteReader& reader, TileGrid& grid) {
    countCells(grid);
    const std::size_t cells = static_cast<std::size_t>(grid.columns) * static_cast<std::size_t>(grid.rows);
    while (grid.cells.size() < cells) {
        TileId tile = 0;
        std::size_t repeats = 0;
        reader.whole("tile", tile);
        reader.whole("a tile's repeats", repeats, cells - grid.cells.size() - 1);
        grid.cells.insert(grid.cells.end(), repeats + 1, tile);
    }
}

} // namespace carom::detail::saved
