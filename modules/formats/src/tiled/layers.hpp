// The readers of a map's layers, and what they share.
#pragma once

#include "tiled/layout.hpp"
#include "tiled/tileset.hpp"

#include <carom/collision/world.hpp>

namespace carom::formats::tiled {

/// Whether the map's pictures are listed as well as its bodies.
enum class Pictures : std::uint8_t { Skip, List };

/// A map while it is being read. Its last layer is the one at hand.
class MapDraft {
public:
    MapDraft(const Value& mapRoot, Pictures wanted);

    /// Its index in the scene. Throws Error, at `source`, for a body that no world would take.
    std::size_t addBody(BodyDef body, const Value& source);
    /// A sprite that is not yet placed.
    [[nodiscard]] TiledSprite spriteOf(const Picture& picture);
    void claimSprite(const Value& wantedBy);

    Value root;
    Pictures pictures;
    bool isInfinite;
    Layout layout;
    Tilesets tilesets;
    TiledMap map;

private:
    World m_trial;
    std::map<std::pair<std::filesystem::path, std::optional<Rgba>>, std::size_t> m_images;
    std::size_t m_sprites = 0;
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
