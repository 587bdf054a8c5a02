#include "live_tiles.hpp"

#include "asset_files.hpp"

#include <carom/collision_plugin/collision_module.hpp>

#include <utility>

namespace carom::priv {
namespace {

/// The number of a shape in a body's grid, which gains it if need be.
TileId tileIdIn(World& world, BodyId body, const Hitbox& shape) {
    const Hitbox hitbox = world.hitbox(body);
    if (const auto* grid = std::get_if<TileGrid>(&hitbox.node().content)) {
        if (const auto found = std::ranges::find(grid->tiles, shape); found != grid->tiles.end())
            return static_cast<TileId>(found - grid->tiles.begin() + 1);
    }
    return world.addTile(body, shape);
}

} // namespace

void LiveTiles::load(std::shared_ptr<LoadedMap> map, std::size_t layer, const std::vector<Object>& bodies) {
    std::vector<Object> own;
    for (const std::size_t body : map->map.layers[layer].bodies)
        own.push_back(bodies[body]);
    if (m_state)
        destroyAddedBodies();
    const auto next = std::make_shared<State>(State{std::move(map), layer, std::move(own), {}});
    if (const std::shared_ptr<const State> before = std::exchange(m_state, next))
        carryOver(*before);
}

void LiveTiles::destroyAddedBodies() const {
    for (std::size_t kind = m_state->loaded->map.layers[m_state->layer].bodies.size(); kind < bodies().size(); ++kind)
        bodies()[kind].destroy();
}

void LiveTiles::carryOver(const State& before) {
    for (const auto& [place, changed] : before.changes) {
        const Cell old{place.second, place.first};
        const Cell cell = grid().fromEditor(before.grid().toEditor(old));
        if (!grid().contains(cell))
            continue;
        const TileGid inFile = grid().at(cell);
        try {
            set(cell, inFile == before.grid().at(old) ? changed : inFile);
        } catch (const Error&) {
            set(cell, inFile); // The map no longer has the tile that the game put there.
        }
    }
}

void LiveTiles::collect(Cell least, Cell greatest, std::vector<TiledCell>& found) const {
    found.clear();
    const auto& changes = m_state->changes;
    for (int row = least.row; row <= greatest.row; ++row) {
        for (const TiledCell& cell : grid().run({least.column, row}, greatest.column)) {
            if (!isChanged(cell.cell))
                found.push_back(cell);
        }
        for (auto change = changes.lower_bound({row, least.column});
             change != changes.end() && change->first <= std::pair{row, greatest.column}; ++change) {
            if (change->second != 0)
                found.push_back({{change->first.second, row}, change->second});
        }
    }
}

void LiveTiles::check(Cell cell) const {
    if (!grid().contains(cell))
        throw Error("tile layer \"" + object().name() + "\": cell (" + std::to_string(cell.column) + ", " +
                    std::to_string(cell.row) + ") is outside its grid of " + std::to_string(grid().columns) + " by " +
                    std::to_string(grid().rows));
}

TileGid LiveTiles::at(Cell cell) const {
    check(cell);
    const auto change = m_state->changes.find({cell.row, cell.column});
    return change != m_state->changes.end() ? change->second : grid().at(cell);
}

const TiledTile& LiveTiles::tileAt(Cell cell) const {
    const auto found = grid().tiles.find(at(cell));
    return found != grid().tiles.end() ? found->second : m_empty;
}

void LiveTiles::set(Cell cell, TileGid tile) {
    check(cell);
    Assets& assets = object().engine().assets();
    LoadedMap& loaded = *m_state->loaded;
    const TiledTile& wanted = tile != 0 ? loadMapTile(loaded.map, m_state->layer, tile, loadOptions(assets)) : m_empty;
    if (wanted.sprite && object().isVisible())
        loaded.loadTextures(assets, *wanted.sprite);

    World& world = object().engine().get<CollisionModule>().world();
    const Object owner = wanted.kind ? bodyFor(*wanted.kind) : Object{};
    const TileId shape = owner ? tileIdIn(world, owner.get<Collider>().body(), wanted.shape) : 0;
    for (const Object body : bodies()) {
        if (const Collider* collider = body.alive() ? body.find<Collider>() : nullptr)
            world.setTile(collider->body(), cell, body == owner ? shape : 0);
    }
    if (tile == grid().at(cell))
        ownState().changes.erase({cell.row, cell.column});
    else
        ownState().changes[{cell.row, cell.column}] = tile;
}

LiveTiles::State& LiveTiles::ownState() {
    if (m_state.use_count() > 1)
        m_state = std::make_shared<State>(*m_state);
    return *m_state;
}

/// Makes the body if the layer has had no tile of this kind. One that the game has destroyed stays gone.
Object LiveTiles::bodyFor(std::size_t kind) {
    if (kind < bodies().size() && bodies()[kind] != Object{})
        return bodies()[kind].alive() && bodies()[kind].find<Collider>() != nullptr ? bodies()[kind] : Object{};
    const std::int64_t count = std::int64_t{grid().columns} * grid().rows;
    if (std::cmp_greater(count, limits::gridCells))
        throw Error("tile layer \"" + object().name() + "\": to collide, it may have at most " +
                    std::to_string(limits::gridCells) + " cells");
    BodyDef def = grid().kinds[kind];
    HitboxNode node = def.hitbox.node();
    auto& cells = std::get<TileGrid>(node.content);
    cells.columns = grid().columns;
    cells.rows = grid().rows;
    cells.cells.resize(static_cast<std::size_t>(count));
    def.hitbox = Hitbox{std::move(node)};

    const Object body = object().engine().get<CollisionModule>().spawn(def).setParent(object().parent());
    std::vector<Object>& own = ownState().bodies;
    own.resize(std::max(own.size(), kind + 1));
    return own[kind] = body;
}

} // namespace carom::priv
