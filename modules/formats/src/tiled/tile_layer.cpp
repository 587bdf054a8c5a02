#include "drawn.hpp"
#include "tiled/layers.hpp"
#include "tiled/object.hpp"

#include <algorithm>
#include <unordered_map>

namespace carom::formats::tiled {
namespace {

class TileLayerReader {
public:
    TileLayerReader(const Value& layer, const LayerStyle& style, MapDraft& draft)
        : m_layer(layer), m_style(style), m_draft(draft), m_layout(draft.layout), m_cells(layer, draft.isInfinite) {
        if (m_style.traits.body.type == BodyType::Dynamic) {
            layer.warn("a tile layer cannot be dynamic, so it is static");
            m_style.traits.body.type = BodyType::Static;
        }
        const Cell first = m_cells.first();
        const Cell last{first.column + m_cells.columns() - 1, first.row + m_cells.rows() - 1};
        m_gridFirst = {m_layout.onLattice({first.column, last.row}).column,
                       m_layout.onLattice({last.column, first.row}).row};
        m_gridColumns = m_layout.onLattice({last.column, first.row}).column - m_gridFirst.column + 1;
        m_gridRows = m_layout.onLattice({first.column, last.row}).row - m_gridFirst.row + 1;
    }

    std::optional<Rect> read() {
        m_cells.forEach([this](Cell cell, Gid gid) { place(cell, entryFor(gid)); });
        TiledLayer& layer = m_draft.map.layers.back();
        for (auto& [traits, grid] : m_grids) {
            const Hitbox hitbox = makePart(m_style.traits.appliedTo({std::move(grid)}), {}, m_layer);
            const Pose pose{m_layout.lattice().apply(toVec2(m_gridFirst.column, m_gridFirst.row)) + m_style.offset};
            const std::size_t body = m_draft.addBody(traits.toBody(layer.name, hitbox, pose), m_layer);
            layer.body = layer.body.value_or(body);
        }
        layer.sprites = spritesInDrawingOrder();
        if (m_entries.empty())
            return std::nullopt;
        return m_layout.boundsOf(m_least, m_greatest.column - m_least.column + 1, m_greatest.row - m_least.row + 1);
    }

private:
    /// What one GID puts in a cell whose corner is the origin.
    struct Entry {
        TileGrid* grid = nullptr;
        TileId tile = 0;
        std::optional<TiledSprite> sprite;
    };

    const Entry& entryFor(Gid gid) {
        const auto [known, isNew] = m_entries.try_emplace(gid);
        if (!isNew)
            return known->second;
        if (m_entries.size() > limits::gridTiles)
            m_layer.fail("the layer has more than the limit of " + std::to_string(limits::gridTiles) +
                         " different tiles");
        if (const std::optional<TileRef> tile = m_draft.tilesets.find(gid, m_draft.root, m_layer)) {
            addCollider(*tile, gid, known->second);
            addSprite(*tile, gid, known->second);
        }
        return known->second;
    }

    [[nodiscard]] Transform placement(TileRef tile, Gid gid) const {
        const Vec2 size = tile.tileset->sizeInCell(tile.id, m_layout.tileSize());
        return Transform{.translation = m_layout.foot()} *
               tile.tileset->placement(tile.id, gid, size, m_layout.orientation());
    }

    void addCollider(TileRef tile, Gid gid, Entry& entry) {
        if (m_style.traits.isSwitchedOff())
            return;
        const Annotation annotation = tile.tileset->annotation(tile.id);
        const Traits traits = annotation.traits.over(m_style.traits);
        const bool hasShapes = tile.tileset->hasShapes(tile.id) && tile.tileset->hasSize(tile.id);
        const Transform placed = hasShapes ? placement(tile, gid) : flipsOf(gid, m_layout.orientation());
        TileShapes shapes = hasShapes ? tile.tileset->shapes(tile.id, placed, traits) : TileShapes{};
        if (!shapes.areDrawn && traits.asksToCollide())
            if (const auto cell = m_layout.cellShape(m_layer))
                shapes.parts.push_back(makePart(*cell, {}, m_layer));
        if (shapes.parts.empty())
            return;
        const bool isOneBody = m_style.traits.oneBody == true;
        const Traits own = isOneBody ? annotation.traits.withPartMaterials() : annotation.traits;
        entry.grid = &gridFor(isOneBody ? m_style.traits.body : asLayerBody(shapes.body.over(traits.body)));
        entry.grid->tiles.push_back(
            makePart(own.appliedTo(joined(std::move(shapes.parts)), m_style.traits, placed), annotation.type, m_layer));
        entry.tile = static_cast<TileId>(entry.grid->tiles.size());
    }

    void addSprite(TileRef tile, Gid gid, Entry& entry) {
        if (m_draft.pictures == Pictures::Skip)
            return;
        if (const std::optional<Picture> picture = tile.tileset->picture(tile.id);
            picture && tile.tileset->hasSize(tile.id)) {
            entry.sprite = m_draft.spriteOf(*picture);
            entry.sprite->transform = placement(tile, gid);
        }
    }

    /// Leaves out the options that a tile has for when it is a dynamic object.
    [[nodiscard]] BodyTraits asLayerBody(BodyTraits body) const {
        const BodyTraits& layer = m_style.traits.body;
        body.type = layer.type;
        body.angularDamping = layer.angularDamping;
        body.gravityScale = layer.gravityScale;
        body.lockedAxes = layer.lockedAxes;
        body.topSpeed = layer.topSpeed;
        return body;
    }

    /// Tiles that ask for different bodies need a grid each.
    TileGrid& gridFor(const BodyTraits& traits) {
        const auto [known, isNew] = m_grids.try_emplace(traits);
        TileGrid& grid = known->second;
        if (isNew) {
            if (m_grids.size() > 1 || m_cells.hasChunks() || m_layout.orientation() >= Orientation::Staggered)
                m_layer.loader().claimCells(m_gridColumns, m_gridRows, m_layer);
            grid = {m_gridColumns, m_gridRows, m_layout.lattice().xAxis, m_layout.lattice().yAxis};
            grid.cells.resize(static_cast<std::size_t>(grid.columns) * static_cast<std::size_t>(grid.rows));
        }
        return grid;
    }

    void place(Cell cell, const Entry& entry) {
        m_least = {std::min(m_least.column, cell.column), std::min(m_least.row, cell.row)};
        m_greatest = {std::max(m_greatest.column, cell.column), std::max(m_greatest.row, cell.row)};
        if (entry.grid != nullptr) {
            const auto [column, row] = m_layout.onLattice(cell);
            const int index = (row - m_gridFirst.row) * m_gridColumns + column - m_gridFirst.column;
            entry.grid->cells[static_cast<std::size_t>(index)] = entry.tile;
        }
        if (entry.sprite) {
            m_draft.claimSprite(m_layer);
            m_sprites.emplace_back(cell, *entry.sprite);
            m_sprites.back().second.transform.translation += m_layout.cornerOf(cell) + m_style.offset;
        }
    }

    std::vector<TiledSprite> spritesInDrawingOrder() {
        std::ranges::stable_sort(m_sprites, {}, [&](const auto& placed) { return m_layout.depthOf(placed.first); });
        std::vector<TiledSprite> sprites(m_sprites.size());
        std::ranges::transform(m_sprites, sprites.begin(), &std::pair<Cell, TiledSprite>::second);
        return sprites;
    }

    Value m_layer;
    LayerStyle m_style;
    MapDraft& m_draft;
    const Layout& m_layout;
    LayerCells m_cells;
    Cell m_gridFirst; ///< With the two that follow, the block of the lattice that holds all cells.
    int m_gridColumns = 0;
    int m_gridRows = 0;
    std::unordered_map<Gid, Entry> m_entries;
    std::map<BodyTraits, TileGrid> m_grids;
    std::vector<std::pair<Cell, TiledSprite>> m_sprites;
    Cell m_least{std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
    Cell m_greatest{std::numeric_limits<int>::min(), std::numeric_limits<int>::min()};
};

} // namespace

std::optional<Rect> readTileLayer(const Value& layer, const LayerStyle& style, MapDraft& draft) {
    return TileLayerReader(layer, style, draft).read();
}

} // namespace carom::formats::tiled
