#include "tiled/tileset.hpp"

#include "drawn.hpp"
#include "keywords.hpp"
#include "tiled/object.hpp"

#include <algorithm>

namespace carom::formats::tiled {
namespace {

std::optional<Vec2> readAnchor(const Value& alignment) {
    constexpr Keywords<Vec2, 9> anchors{{{"topleft", {0, 0}},
                                         {"top", {0.5F, 0}},
                                         {"topright", {1, 0}},
                                         {"left", {0, 0.5F}},
                                         {"center", {0.5F, 0.5F}},
                                         {"right", {1, 0.5F}},
                                         {"bottomleft", {0, 1}},
                                         {"bottom", {0.5F, 1}},
                                         {"bottomright", {1, 1}}}};
    if (!alignment || alignment.raw() == "unspecified")
        return std::nullopt;
    return alignment.orElse(std::optional<Vec2>{}, [&] { return std::optional(readKeyword(alignment, anchors)); });
}

/// Such a file is part of the editor, like the tiles for automapping rules.
bool isBuiltIn(const Value& path) {
    return path.raw().starts_with(":/") || path.raw().starts_with("qrc:");
}

/// Before Tiled 1.2, JSON kept a tile's id as its key.
Gid idOf(const Value& tile) {
    const std::optional<Gid> key = parseNumber<Gid>(tile.key());
    return key ? *key : readGid(tile.at("id"));
}

std::vector<Value> objectsOn(const Value& tile) {
    return childrenOf(tile["objectgroup"], "object", "objects");
}

} // namespace

Vec2 readTileSize(const Value& owner, std::string_view width, std::string_view height) {
    constexpr auto largest = static_cast<std::int64_t>(limits::coordinate);
    return {static_cast<float>(owner.at(width).integer(1, largest)),
            static_cast<float>(owner.at(height).integer(1, largest))};
}

ImageReference::ImageReference(const Value& owner) : path(owner["image"]) {
    if (path && path.isXml()) {
        statedSize = path.vector("width", "height");
        transparentColor = readColor(path["trans"]);
        path = path["source"];
    } else {
        statedSize = owner.vector("imagewidth", "imageheight");
        transparentColor = readColor(owner["transparentcolor"]);
    }
    if (path.raw().empty() || isBuiltIn(path))
        path = {};
}

Vec2 ImageReference::size() const {
    if (!path || (statedSize.x > 0 && statedSize.y > 0))
        return statedSize;
    const Bitmap image = path.loader().image(path.path(), path);
    return {static_cast<float>(image.width), static_cast<float>(image.height)};
}

Tileset::Tileset(const Value& root)
    : m_root(root), m_sheet(root), m_offset(root["tileoffset"].vector()), m_margin(root.vector("margin", "margin")),
      m_spacing(root.vector("spacing", "spacing")), m_columns(root["columns"].count(0)),
      m_count(root["tilecount"].count(0)), m_fitsCell(root["tilerendersize"].raw() == "grid"),
      m_keepsAspect(root["fillmode"].raw() == "preserve-aspect-fit"), m_anchor(readAnchor(root["objectalignment"])),
      m_traits(readAnnotation(root, root["class"]).traits) {
    m_tileSize = m_sheet.path ? readTileSize(root) : root.vector("tilewidth", "tileheight");
    if (const Value grid = root["grid"]; grid["orientation"].raw() == "isometric")
        m_isometricGrid = readTileSize(grid, "width", "height");
    for (const Value& entry : root.isXml() ? root.members("tile") : root["tiles"].members())
        m_tiles.insert_or_assign(idOf(entry), entry);
    for (const Value& entry : root["tileproperties"].members())
        m_oldProperties.insert_or_assign(idOf(entry), entry);
}

Value Tileset::tile(Gid id) const {
    const auto found = m_tiles.find(id);
    return found == m_tiles.end() ? Value{} : found->second;
}

bool Tileset::has(Gid id) const {
    return m_tiles.contains(id) || id < static_cast<Gid>(m_count) || (m_count == 0 && m_root["image"]);
}

Annotation Tileset::annotation(Gid id, std::string_view objectClass) const {
    const Value entry = tile(id);
    const auto old = m_oldProperties.find(id);
    const Value holder = old != m_oldProperties.end() ? old->second : entry["properties"];
    m_root.loader().claimValues((entry ? entry.weight() : 0) + (holder ? holder.weight() : 0), m_root);
    const Annotation own = readOwnAnnotation(holder, entry.anyOf({"type", "class"}));
    return own.over(annotationOfClass(objectClass.empty() ? own.type : objectClass, m_root.loader()))
        .over({.traits = m_traits});
}

bool Tileset::hasSize(Gid id) {
    const Vec2 own = size(id);
    if (own.x <= 0 || own.y <= 0)
        m_root.warn("tile " + std::to_string(id) + " has no size, and is left out");
    return own.x > 0 && own.y > 0;
}

bool Tileset::hasShapes(Gid id) const {
    return !objectsOn(tile(id)).empty();
}

Vec2 Tileset::size(Gid id) {
    const Value entry = tile(id);
    if (!entry["image"])
        return m_tileSize;
    if (const Vec2 part = entry.vector("width", "height"); part.x > 0 && part.y > 0)
        return part;
    if (!m_sizes.contains(id))
        m_sizes.emplace(id, ImageReference(entry).size());
    return m_sizes.at(id);
}

Vec2 Tileset::cornerInSheet(Gid id) {
    const Vec2 step = m_tileSize + m_spacing;
    if (m_columns == 0) {
        m_columns = 1; // So it stays if the image cannot be had.
        const float fitting = (m_sheet.size().x - m_margin.x + m_spacing.x) / step.x;
        m_columns = fitting >= 1 && fitting < limits::coordinate ? static_cast<int>(fitting) : 1;
    }
    const Gid row = id / static_cast<Gid>(m_columns);
    const Gid column = id % static_cast<Gid>(m_columns);
    return m_margin + Vec2{static_cast<float>(column) * step.x, static_cast<float>(row) * step.y};
}

std::optional<Picture> Tileset::picture(Gid id) {
    const Value entry = tile(id);
    const ImageReference image = entry["image"] ? ImageReference(entry) : m_sheet;
    if (!image.path)
        return std::nullopt;
    try {
        const Vec2 corner = entry["image"] ? entry.vector() : cornerInSheet(id);
        return Picture{image.path.path(), {corner, corner + size(id)}, image.transparentColor};
    } catch (const Error& error) {
        m_root.loader().warn(error.what());
        return std::nullopt;
    }
}

TiledSprite Tileset::sprite(Gid id, const Picture& still, LevelDraft& draft) {
    TiledSprite result = draft.spriteOf(still);
    const Value animation = tile(id)["animation"];
    std::vector<TiledFrame> frames;
    for (const Value& frame : animation.members()) {
        const auto [shown, milliseconds] = frame.orElse(std::pair{id, 0}, [&] {
            return std::pair{readGid(frame.at("tileid")), frame.at("duration").count()};
        });
        const std::optional<Picture> own = has(shown) && milliseconds > 0 ? picture(shown) : std::nullopt;
        if (own && hasSize(shown))
            frames.push_back({draft.spriteOf(*own).image, own->source, static_cast<float>(milliseconds) / 1000});
    }
    if (!frames.empty())
        result.frames = std::make_shared<const std::vector<TiledFrame>>(std::move(frames));
    return result;
}

Vec2 Tileset::anchor(bool isIsometricMap) const {
    return m_anchor.value_or(Vec2{isIsometricMap ? 0.5F : 0, 1});
}

Transform flipsOf(Gid gid, Orientation orientation) {
    Transform diagonal;
    Angle turn;
    if (orientation == Orientation::Hexagonal)
        turn = degrees(((gid & tile_flip::diagonal) != 0 ? 60.0 : 0.0) +
                       ((gid & tile_flip::thirdOfTurn) != 0 ? 120.0 : 0.0));
    else if ((gid & tile_flip::diagonal) != 0)
        diagonal = {{0, 1}, {1, 0}};
    const Vec2 mirror{(gid & tile_flip::across) != 0 ? -1.0F : 1.0F, (gid & tile_flip::down) != 0 ? -1.0F : 1.0F};
    return Transform::from({{}, turn}, mirror) * diagonal;
}

Transform Tileset::placement(Gid id, Gid gid, Vec2 drawnSize, Orientation orientation) {
    const Vec2 own = size(id);
    Vec2 scale{drawnSize.x / own.x, drawnSize.y / own.y};
    if (m_keepsAspect)
        scale.x = scale.y = std::min(scale.x, scale.y);

    if (orientation != Orientation::Hexagonal && (gid & tile_flip::diagonal) != 0)
        std::swap(drawnSize.x, drawnSize.y);
    const Vec2 center{drawnSize.x / 2 + m_offset.x * scale.x, m_offset.y * scale.y - drawnSize.y / 2};
    return Transform{.translation = center} * flipsOf(gid, orientation) * Transform::from({}, scale, own / 2);
}

TileShapes Tileset::shapes(Gid id, const Transform& placement, const Traits& outer) {
    Transform projection;
    if (m_isometricGrid) {
        projection = isometricProjection(*m_isometricGrid, 1);
        projection.translation.y += size(id).y - m_isometricGrid->y;
    }
    const Value group = tile(id)["objectgroup"];
    const Traits ofGroup = readAnnotation(group, group["class"]).traits;
    TileShapes shapes;
    for (const Value& entry : objectsOn(tile(id))) {
        const Object object(entry);
        if (!object.isUsable())
            continue;
        const Annotation own = object.annotation();
        Traits traits = own.traits.over(annotationOfClass(own.type, m_root.loader()).traits).over(ofGroup);
        if (outer.oneBody == true)
            traits = traits.withPartMaterials();
        std::optional<HitboxNode> node = object.shape(placement * Transform::from(object.pose(projection)) *
                                                      Transform{projection.xAxis, projection.yAxis});
        shapes.areDrawn = shapes.areDrawn || node;
        if (!node || traits.over(outer).isSwitchedOff())
            continue;
        shapes.parts.push_back(
            makePart(traits.appliedTo(std::move(*node), outer, placement), object["name"].raw(), entry));
        shapes.body = shapes.body.over(traits.body);
    }
    return shapes;
}

Tilesets::Tilesets(const Value& map) {
    numberingOf(map);
}

Tileset* Tilesets::open(const Value& entry) {
    const Value reference = entry["source"];
    if (!reference)
        return &m_embedded.emplace_back(entry);
    if (isBuiltIn(reference))
        return nullptr;
    if (const auto known = m_external.find(reference.path()); known != m_external.end())
        return &known->second;
    const Value root = followTo("tileset", reference);
    if (const Value further = root["source"]) {
        root.loader().follow(further);
        further.fail("a tileset cannot include another tileset");
    }
    return &m_external.try_emplace(reference.path(), root).first->second;
}

const Tilesets::Numbering& Tilesets::numberingOf(const Value& owner) {
    const auto [known, isNew] = m_numberings.try_emplace(owner.file());
    if (isNew)
        for (const Value& entry : owner["tilesets"] ? owner["tilesets"].items() : owner.members("tileset"))
            known->second.insert_or_assign(readGid(entry.at("firstgid")), open(entry));
    return known->second;
}

std::optional<TileRef> Tilesets::lookUp(Gid gid, const Value& owner) {
    const Gid number = gid & ~tile_flip::all;
    const Numbering& numbering = numberingOf(owner);
    const auto after = numbering.upper_bound(number);
    if (number == 0 || after == numbering.begin())
        return std::nullopt;
    const auto& [first, tileset] = *std::prev(after);
    return tileset != nullptr && tileset->has(number - first) ? std::optional(TileRef{tileset, number - first})
                                                              : std::nullopt;
}

std::optional<TileRef> Tilesets::find(Gid gid, const Value& owner, const Value& wantedBy) {
    const Gid number = gid & ~tile_flip::all;
    if (number == 0)
        return std::nullopt;
    if (const std::optional<TileRef> tile = lookUp(gid, owner))
        return tile;
    const Numbering& numbering = numberingOf(owner);
    if (const auto after = numbering.upper_bound(number);
        after == numbering.begin() || std::prev(after)->second != nullptr)
        wantedBy.warn("tile " + std::to_string(number) + " is in no tileset, and is left out");
    return std::nullopt;
}

std::vector<TiledTileset> Tilesets::listOf(const Value& owner) {
    std::vector<TiledTileset> list;
    for (const auto& [first, tileset] : numberingOf(owner))
        if (tileset != nullptr)
            list.push_back({std::string(tileset->name()), first});
    return list;
}

} // namespace carom::formats::tiled
