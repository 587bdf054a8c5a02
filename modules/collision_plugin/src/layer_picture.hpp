/// Draws one layer of a map.
#pragma once

#include "live_tiles.hpp"

namespace carom::priv {

/// The cells of a tile layer come from the LiveTiles of the same object.
class LayerPicture final : public Component {
public:
    using Component::Component;

    /// Takes on a layer of a map, or of the map's next version. `objects` has the object of each of the map's objects,
    /// if it has one, which its picture then follows.
    void load(std::shared_ptr<LoadedMap> map, std::size_t layer, const std::vector<Object>& objects);

private:
    /// Sprites in a row, which are skipped together when out of view, or one that follows an object.
    struct Run {
        std::size_t first = 0;
        std::size_t count = 0;
        Rect bounds;
        const TiledObject* source = nullptr;
        Object object;
    };
    struct Content {
        std::shared_ptr<LoadedMap> loaded;
        std::size_t layer = 0;
        std::vector<Run> runs;
    };
    struct State {
        std::shared_ptr<const Content> content;
        double seconds = 0; ///< For which its animations have run.
    };

    void update(float seconds) override { m_state.seconds += seconds; }
    void draw(Canvas& canvas) override;
    [[nodiscard]] std::any save() const override { return m_state; }
    void restore(const std::any& state) override { m_state = std::any_cast<const State&>(state); }

    [[nodiscard]] const TiledLayer& layer() const {
        return m_state.content->loaded->map.layers[m_state.content->layer];
    }
    void drawRun(Canvas& canvas, const Run& run, const Transform& placed, const Rect& view) const;
    void drawCells(Canvas& canvas, const LiveTiles& tiles, const Transform& placed, const Rect& view);
    void drawSprite(Canvas& canvas, const TiledSprite& sprite, const Transform& placed, bool isObject) const;

    State m_state;
    std::vector<TiledCell> m_cellsInView;
};

} // namespace carom::priv
