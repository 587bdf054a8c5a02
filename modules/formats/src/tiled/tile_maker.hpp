// What a tile puts in a cell of a layer. A map asks for the tiles that it uses, and a game may ask for others later.
#pragma once

#include "tiled/layers.hpp"

namespace carom::formats::tiled {

/// A tile's shapes, and the body that they ask for.
struct TileCollider {
    Hitbox shape;
    BodyTraits body;
};

class TileMaker {
public:
    /// Images go into `draft`.
    TileMaker(const TileLayerSource& layer, const Layout& layout, LevelDraft& draft)
        : m_layer(layer.value), m_style(layer.style), m_layout(layout), m_draft(draft) {}

    [[nodiscard]] std::optional<TileCollider> collider(TileRef tile, Gid gid) const;
    /// All but its shape and kind.
    [[nodiscard]] TiledTile look(TileRef tile, Gid gid) const;
    /// A grid of no cells, with the map's steps.
    [[nodiscard]] TileGrid emptyGrid() const { return {0, 0, m_layout.lattice().xAxis, m_layout.lattice().yAxis}; }
    /// The layer's body for the tiles that ask for `traits`.
    [[nodiscard]] BodyDef body(const BodyTraits& traits, TileGrid grid, Vec2 position) const;

private:
    [[nodiscard]] Transform placement(TileRef tile, Gid gid) const;
    [[nodiscard]] BodyTraits asLayerBody(BodyTraits body) const;

    const Value& m_layer;
    const LayerStyle& m_style;
    const Layout& m_layout;
    LevelDraft& m_draft;
};

} // namespace carom::formats::tiled
