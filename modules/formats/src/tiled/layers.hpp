// The readers of a map's layers, and what they share.
#pragma once

#include "tiled/layout.hpp"
#include "tiled/links.hpp"
#include "tiled/tileset.hpp"

namespace carom::formats::tiled {

/// A map while it is being read.
struct MapDraft : LevelDraft {
    MapDraft(const Value& mapRoot, Pictures wanted);

    Value root;
    bool isInfinite;
    Layout layout;
    Tilesets tilesets;
    std::vector<Link> links;
};

/// What a layer has, with what the groups around it have worked in.
struct LayerStyle {
    Vec2 offset;
    Traits traits;
    float opacity = 1;
    bool visible = true;
    Rgba tint{};
};

/// Returns the bounds of its cells, if it has any.
std::optional<Rect> readTileLayer(const Value& layer, const LayerStyle& style, MapDraft& draft);
void readObjectLayer(const Value& layer, const LayerStyle& style, MapDraft& draft);

} // namespace carom::formats::tiled
