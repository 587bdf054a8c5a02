/// The cells of a tile layer while a game changes them.
#pragma once

#include "loaded_map.hpp"

namespace carom::priv {

/// Keeps what the game has changed, over the cells of the file, and keeps the layer's bodies the same.
class LiveTiles final : public Component {
public:
    using Component::Component;

    /// Takes on a layer of a map, or of the map's next version. The game's changes stay where the file has made none.
    /// `bodies` has the object of each of the map's bodies.
    void load(std::shared_ptr<LoadedMap> map, std::size_t layer, const std::vector<Object>& bodies);
    /// Destroys the bodies that set() has made.
    void destroyAddedBodies() const;

    [[nodiscard]] const TiledGrid& grid() const { return m_state->grid(); }
    /// For each of the grid's kinds, so far as they have one. The game may have destroyed some.
    [[nodiscard]] const std::vector<Object>& bodies() const { return m_state->bodies; }
    [[nodiscard]] bool isChanged(Cell cell) const { return m_state->changes.contains({cell.row, cell.column}); }
    /// Replaces `found` with the filled cells from one corner of a block to the other, in no set order.
    void collect(Cell least, Cell greatest, std::vector<TiledCell>& found) const;

    // These throw Error for a cell outside the grid.

    void check(Cell cell) const;
    [[nodiscard]] TileGid at(Cell cell) const;
    [[nodiscard]] const TiledTile& tileAt(Cell cell) const;
    void set(Cell cell, TileGid tile);

private:
    struct State {
        std::shared_ptr<LoadedMap> loaded;
        std::size_t layer = 0;
        std::vector<Object> bodies;
        std::map<std::pair<int, int>, TileGid> changes; ///< By row and column.

        [[nodiscard]] const TiledGrid& grid() const { return *loaded->map.layers[layer].grid; }
    };

    [[nodiscard]] std::any save() const override { return m_state; }
    void restore(const std::any& state) override { m_state = std::any_cast<std::shared_ptr<State>>(state); }

    /// A snapshot may share the state.
    State& ownState();
    Object bodyFor(std::size_t kind);
    void carryOver(const State& before);

    std::shared_ptr<State> m_state;
    TiledTile m_empty;
};

} // namespace carom::priv
