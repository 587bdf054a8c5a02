#include "drawn.hpp"
#include "tiled/tile_maker.hpp"

#include <algorithm>
#include <unordered_map>

namespace carom::formats::tiled {
namespace {

class TileLayerReader {
public:
    TileLayerReader(const TileLayerSource& source, MapDraft& draft)
        : m_layer(source.value), m_offset(source.style.offset), m_draft(draft), m_layout(draft.layout),
          m_maker(source, draft.layout, draft), m_cells(source.value, draft.isInfinite) {
        const Cell first = m_cells.first();
        const Cell last{first.column + m_cells.columns() - 1, first.row + m_cells.rows() - 1};
        m_gridFirst = {m_layout.onLattice({first.column, last.row}).column,
                       m_layout.onLattice({last.column, first.row}).row};
        m_gridColumns = m_layout.onLattice({last.column, first.row}).column - m_gridFirst.column + 1;
        m_gridRows = m_layout.onLattice({first.column, last.row}).row - m_gridFirst.row + 1;
    }

    std::optional<Rect> read() {
        m_cells.forEach([this](Cell cell, Gid gid) { place(cell, gid); });
        TiledLayer& layer = m_draft.map.layers.back();
        const Vec2 corner = m_layout.lattice().apply(toVec2(m_gridFirst.column, m_gridFirst.row)) + m_offset;
        if (m_draft.pictures == Pictures::List)
            layer.grid = describeGrid(corner);
        for (auto& [traits, kind] : m_kinds)
            layer.bodies.push_back(m_draft.addBody(m_maker.body(traits, std::move(kind.grid), corner), m_layer));
        if (!layer.bodies.empty())
            layer.body = layer.bodies.front();
        layer.sprites = spritesInDrawingOrder();
        if (m_entries.empty())
            return std::nullopt;
        return m_layout.boundsOf(m_least, m_greatest.column - m_least.column + 1, m_greatest.row - m_least.row + 1);
    }

private:
    /// The tiles that ask for one body.
    struct BodyKind {
        TileGrid grid;
        std::size_t index = 0; ///< In TiledGrid::kinds.
    };

    /// What one GID puts in a cell whose corner is the origin.
    struct Entry {
        BodyKind* kind = nullptr;
        TileId tile = 0;
        TiledTile look;
    };

    const Entry& entryFor(Gid gid) {
        const auto [known, isNew] = m_entries.try_emplace(gid);
        if (!isNew)
            return known->second;
        if (m_entries.size() > limits::gridTiles)
            m_layer.fail("the layer has more than the limit of " + std::to_string(limits::gridTiles) +
                         " different tiles");
        Entry& entry = known->second;
        const std::optional<TileRef> tile = m_draft.tilesets.find(gid, m_draft.root, m_layer);
        if (const std::optional<TileCollider> collider = tile ? m_maker.collider(*tile, gid) : std::nullopt) {
            entry.kind = &kindFor(collider->body);
            entry.kind->grid.tiles.push_back(collider->shape);
            entry.tile = static_cast<TileId>(entry.kind->grid.tiles.size());
        }
        if (tile && m_draft.pictures == Pictures::List)
            entry.look = m_maker.look(*tile, gid);
        return entry;
    }

    BodyKind& kindFor(const BodyTraits& traits) {
        const auto [known, isNew] = m_kinds.try_emplace(traits);
        TileGrid& grid = known->second.grid;
        if (isNew) {
            if (m_kinds.size() > 1 || m_cells.hasChunks() || m_layout.orientation() >= Orientation::Staggered)
                m_layer.loader().claimCells(m_gridColumns, m_gridRows, m_layer);
            grid = {m_gridColumns, m_gridRows, m_layout.lattice().xAxis, m_layout.lattice().yAxis};
            grid.cells.resize(static_cast<std::size_t>(grid.columns) * static_cast<std::size_t>(grid.rows));
        }
        return known->second;
    }

    void place(Cell cell, Gid gid) {
        const Entry& entry = entryFor(gid);
        m_least = {std::min(m_least.column, cell.column), std::min(m_least.row, cell.row)};
        m_greatest = {std::max(m_greatest.column, cell.column), std::max(m_greatest.row, cell.row)};
        const Cell onLattice = m_layout.onLattice(cell);
        const Cell inGrid{onLattice.column - m_gridFirst.column, onLattice.row - m_gridFirst.row};
        if (entry.kind != nullptr)
            entry.kind->grid.cells[static_cast<std::size_t>(std::int64_t{inGrid.row} * m_gridColumns + inGrid.column)] =
                entry.tile;
        if (m_draft.pictures == Pictures::List)
            m_filled.push_back({inGrid, gid});
        if (entry.look.sprite) {
            m_draft.claimSprite(m_layer);
            m_sprites.emplace_back(inGrid, *entry.look.sprite);
            m_sprites.back().second.transform.translation += m_layout.cornerOf(cell) + m_offset;
        }
    }

    TiledGrid describeGrid(Vec2 corner) {
        TiledGrid grid{m_gridColumns,      m_gridRows,           m_layout.lattice(),
                       m_layout.outline(), m_layout.numbering(), m_gridFirst};
        grid.corners.translation = corner;
        grid.cells = std::move(m_filled);
        std::ranges::stable_sort(grid.cells, {}, [](const TiledCell& one) {
            return std::pair{one.cell.row, one.cell.column};
        });
        for (auto& [traits, kind] : m_kinds) {
            kind.index = grid.kinds.size();
            grid.kinds.push_back(m_maker.body(traits, m_maker.emptyGrid(), corner));
        }
        for (const auto& [gid, entry] : m_entries) {
            TiledTile& tile = grid.tiles[gid] = entry.look;
            if (entry.kind != nullptr) {
                tile.kind = entry.kind->index;
                tile.shape = entry.kind->grid.tiles[entry.tile - 1U];
            }
        }
        return grid;
    }

    std::vector<TiledSprite> spritesInDrawingOrder() {
        std::ranges::stable_sort(m_sprites, {},
                                 [&](const auto& placed) { return m_layout.numbering().depthOf(placed.first); });
        std::vector<TiledSprite> sprites(m_sprites.size());
        std::ranges::transform(m_sprites, sprites.begin(), &std::pair<Cell, TiledSprite>::second);
        return sprites;
    }

    Value m_layer;
    Vec2 m_offset;
    MapDraft& m_draft;
    const Layout& m_layout;
    TileMaker m_maker;
    LayerCells m_cells;
    Cell m_gridFirst; ///< With the two that follow, the block of the lattice that holds all cells.
    int m_gridColumns = 0;
    int m_gridRows = 0;
    std::unordered_map<Gid, Entry> m_entries;
    std::map<BodyTraits, BodyKind> m_kinds;
    std::vector<TiledCell> m_filled;
    std::vector<std::pair<Cell, TiledSprite>> m_sprites;
    Cell m_least{std::numeric_limits<int>::max(), std::numeric_limits<int>::max()};
    Cell m_greatest{std::numeric_limits<int>::min(), std::numeric_limits<int>::min()};
};

} // namespace

std::optional<Rect> readTileLayer(const Value& layer, const LayerStyle& style, MapDraft& draft) {
    TileLayerSource& source = draft.tileLayers[draft.map.layers.size() - 1] = {layer, style};
    if (style.traits.body.type == BodyType::Dynamic) {
        layer.warn("a tile layer cannot be dynamic, so it is static");
        source.style.traits.body.type = BodyType::Static;
    }
    return TileLayerReader(source, draft).read();
}

} // namespace carom::formats::tiled
