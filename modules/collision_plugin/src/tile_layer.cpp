/// TileLayer's calls, and Level's that find one.
#include "live_tiles.hpp"

#include <carom/collision_plugin/level.hpp>

namespace carom {
namespace {

priv::LiveTiles& tilesOf(Object object) {
    auto* const tiles = object.find<priv::LiveTiles>();
    if (tiles == nullptr)
        throw Error("the tile layer is gone, or the handle is the default one");
    return *tiles;
}

} // namespace

std::vector<Object> TileLayer::objects() const {
    std::vector<Object> found = tilesOf(m_object).bodies();
    std::erase_if(found, [](Object body) { return !body.alive(); });
    return found;
}

bool TileLayer::owns(BodyId body) const {
    return std::ranges::any_of(tilesOf(m_object).bodies(), [body](Object one) {
        const Collider* collider = one.find<Collider>();
        return body && collider != nullptr && collider->body() == body;
    });
}

int TileLayer::columns() const {
    return tilesOf(m_object).grid().columns;
}

int TileLayer::rows() const {
    return tilesOf(m_object).grid().rows;
}

bool TileLayer::contains(Cell cell) const {
    return tilesOf(m_object).grid().contains(cell);
}

std::optional<Cell> TileLayer::cellAt(Vec2 point) const {
    const TiledGrid& grid = tilesOf(m_object).grid();
    return grid.cellAt(m_object.transform().inverse().apply(point));
}

Vec2 TileLayer::cellCenter(Cell cell) const {
    const priv::LiveTiles& tiles = tilesOf(m_object);
    tiles.check(cell);
    return m_object.transform().apply(tiles.grid().centerOf(cell));
}

Cell TileLayer::toEditor(Cell cell) const {
    return tilesOf(m_object).grid().toEditor(cell);
}

Cell TileLayer::fromEditor(Cell cell) const {
    return tilesOf(m_object).grid().fromEditor(cell);
}

TileGid TileLayer::tile(Cell cell) const {
    return tilesOf(m_object).at(cell);
}

void TileLayer::setTile(Cell cell, TileGid tile) const {
    tilesOf(m_object).set(cell, tile);
}

std::string TileLayer::type(Cell cell) const {
    return tilesOf(m_object).tileAt(cell).type;
}

TiledProperties TileLayer::properties(Cell cell) const {
    return tilesOf(m_object).tileAt(cell).properties;
}

std::string TileLayer::property(Cell cell, std::string_view name) const {
    const TiledProperties& all = tilesOf(m_object).tileAt(cell).properties;
    const auto found = all.find(name);
    return found != all.end() ? found->second : std::string{};
}

TileLayer Level::layer(std::string_view name) const {
    std::string known;
    for (const Object child : root.children()) {
        if (child.find<priv::LiveTiles>() == nullptr)
            continue;
        if (child.name() == name)
            return TileLayer{child};
        known.append(known.empty() ? "; its tile layers are \"" : ", \"").append(child.name()).append("\"");
    }
    throw Error("level \"" + root.name() + "\" has no tile layer \"" + std::string{name} + "\"" + known);
}

std::optional<TileLayer> Level::layerOf(BodyId body) const {
    for (const Object child : root.children()) {
        if (child.find<priv::LiveTiles>() != nullptr && TileLayer{child}.owns(body))
            return TileLayer{child};
    }
    return std::nullopt;
}

} // namespace carom
