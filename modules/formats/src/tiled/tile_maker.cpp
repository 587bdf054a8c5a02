#include "tiled/tile_maker.hpp"

#include "drawn.hpp"
#include "text.hpp"

#include <algorithm>

namespace carom {
namespace formats::tiled {

Transform TileMaker::placement(TileRef tile, Gid gid) const {
    const Vec2 size = tile.tileset->sizeInCell(tile.id, m_layout.tileSize());
    return Transform{.translation = m_layout.foot()} *
           tile.tileset->placement(tile.id, gid, size, m_layout.orientation());
}

std::optional<TileCollider> TileMaker::collider(TileRef tile, Gid gid) const {
    if (m_style.traits.isSwitchedOff())
        return std::nullopt;
    const Annotation annotation = tile.tileset->annotation(tile.id);
    const Traits traits = annotation.traits.over(m_style.traits);
    const bool hasShapes = tile.tileset->hasShapes(tile.id) && tile.tileset->hasSize(tile.id);
    const Transform placed = hasShapes ? placement(tile, gid) : flipsOf(gid, m_layout.orientation());
    TileShapes shapes = hasShapes ? tile.tileset->shapes(tile.id, placed, traits) : TileShapes{};
    if (!shapes.areDrawn && traits.asksToCollide())
        if (const auto cell = m_layout.cellShape(m_layer))
            shapes.parts.push_back(makePart(*cell, {}, m_layer));
    if (shapes.parts.empty())
        return std::nullopt;
    const bool isOneBody = m_style.traits.oneBody == true;
    const Traits own = isOneBody ? annotation.traits.withPartMaterials() : annotation.traits;
    return TileCollider{
        makePart(own.appliedTo(joined(std::move(shapes.parts)), m_style.traits, placed), annotation.type, m_layer),
        isOneBody ? m_style.traits.body : asLayerBody(shapes.body.over(traits.body))};
}

/// Leaves out the options that a tile has for when it is a dynamic object.
BodyTraits TileMaker::asLayerBody(BodyTraits body) const {
    const BodyTraits& layer = m_style.traits.body;
    body.type = layer.type;
    body.angularDamping = layer.angularDamping;
    body.gravityScale = layer.gravityScale;
    body.lockedAxes = layer.lockedAxes;
    body.topSpeed = layer.topSpeed;
    return body;
}

TiledTile TileMaker::look(TileRef tile, Gid gid) const {
    Annotation annotation = tile.tileset->annotation(tile.id);
    TiledTile result{std::move(annotation.type), std::move(annotation.properties)};
    if (const std::optional<Picture> picture = tile.tileset->picture(tile.id);
        picture && tile.tileset->hasSize(tile.id)) {
        result.sprite = tile.tileset->sprite(tile.id, *picture, m_draft);
        result.sprite->transform = placement(tile, gid);
    }
    return result;
}

BodyDef TileMaker::body(const BodyTraits& traits, TileGrid grid, Vec2 position) const {
    return traits.toBody(m_layer["name"].text(), makePart(m_style.traits.appliedTo({std::move(grid)}), {}, m_layer),
                         {position});
}

namespace {

/// Adds nothing to the map until all that can fail is done.
const TiledTile& addTile(TiledMap& map, std::size_t layer, TileRef tile, Gid gid) {
    const MapTiles& tiles = *map.source->tiles;
    TiledGrid& grid = *map.layers[layer].grid;
    LevelDraft draft(map);
    const TileMaker maker(tiles.tileLayers.at(layer), tiles.layout, draft);
    TiledTile result = maker.look(tile, gid);
    if (const std::optional<TileCollider> collider = maker.collider(tile, gid)) {
        const BodyDef kind = maker.body(collider->body, maker.emptyGrid(), grid.corners.translation);
        result.shape = collider->shape;
        result.kind = static_cast<std::size_t>(std::ranges::find(grid.kinds, kind) - grid.kinds.begin());
        if (result.kind == grid.kinds.size())
            grid.kinds.push_back(kind);
    }
    map.images = std::move(draft.map.images);
    map.transparentColors = std::move(draft.map.transparentColors);
    return grid.tiles.emplace(gid, std::move(result)).first->second;
}

} // namespace
} // namespace formats::tiled

const TiledTile& loadMapTile(TiledMap& map, std::size_t layer, TileGid tile, const LoadOptions& options) {
    if (layer >= map.layers.size() || !map.layers[layer].grid)
        throw Error("layer " + std::to_string(layer) + " of the map is no tile layer");
    const TiledGrid& grid = *map.layers[layer].grid;
    if (const auto known = grid.tiles.find(tile); known != grid.tiles.end())
        return known->second;
    if (TiledMap::Source* const source = map.source.get();
        source != nullptr && source->tiles->tileLayers.contains(layer)) {
        const std::scoped_lock lock(source->mutex);
        source->setFunctions(options); // Each call does this first, so none can use another's.
        if (const auto found = source->tiles->tilesets.lookUp(tile, source->tiles->root))
            return formats::tiled::addTile(map, layer, *found, tile);
    }
    throw Error("the map has no tile " + std::to_string(tile & ~tile_flip::all) + " for its layer " +
                formats::cited(map.layers[layer].name));
}

} // namespace carom
