// The readers of a map's layers, and what they share.
#pragma once

#include "tiled/layout.hpp"
#include "tiled/links.hpp"
#include "tiled/tileset.hpp"

#include <mutex>

namespace carom::formats::tiled {

/// What a layer has, with what the groups around it have worked in.
struct LayerStyle {
    Vec2 offset;
    Traits traits;
    float opacity = 1;
    bool visible = true;
    Rgba tint{};
    Vec2 parallax{1, 1};
};

struct TileLayerSource {
    Value value;
    LayerStyle style;
};

/// All that it takes to put a tile in a cell. It outlasts the reading of the map.
struct MapTiles {
    explicit MapTiles(const Value& mapRoot) : root(mapRoot), layout(root), tilesets(root) {}

    Value root;
    Layout layout;
    Tilesets tilesets;
    std::map<std::size_t, TileLayerSource> tileLayers; ///< By their places in TiledMap::layers.
};

/// A map while it is being read.
struct MapDraft : LevelDraft, MapTiles {
    MapDraft(const Value& mapRoot, Pictures wanted)
        : LevelDraft(wanted), MapTiles(mapRoot), isInfinite(root["infinite"].boolean(false)) {}

    bool isInfinite;
    std::vector<Link> links;
};

/// Returns the bounds of its cells, if it has any.
std::optional<Rect> readTileLayer(const Value& layer, const LayerStyle& style, MapDraft& draft);
void readObjectLayer(const Value& layer, const LayerStyle& style, MapDraft& draft);

} // namespace carom::formats::tiled

/// The files of a map, kept for the tiles that a game asks for later. Copies of the map share it.
struct carom::TiledMap::Source {
    explicit Source(LoadOptions given) : options(std::move(given)) {}

    /// The caller's functions may be used only during its call.
    void setFunctions(const LoadOptions& given) {
        options = {given.loadImage, given.warn, given.readFile, options.tiledProject};
    }

    std::mutex mutex;
    LoadOptions options;
    formats::Loader loader{options};
    std::optional<formats::tiled::MapTiles> tiles;
};
