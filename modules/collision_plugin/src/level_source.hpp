/// What the root of a level knows of its file.
#pragma once

#include "level_layers.hpp"

#include <carom/collision_plugin/level.hpp>

namespace carom::priv {

/// Makes the level's objects, and brings them up to date when its files change.
class LevelSource final : public Component {
public:
    LevelSource(Object root, std::string_view asset, LevelOptions options);

    /// Throws Error for a missing or bad file or image, before it has changed any object.
    void load();
    /// Loads again if a file has changed, and returns true if that went well.
    bool reload();

    [[nodiscard]] const TiledMap& map() const { return m_state->loaded->map; }
    /// For each of the map's objects.
    [[nodiscard]] const std::vector<Object>& objects() const { return m_state->shown.objects; }
    [[nodiscard]] const std::vector<Object>& bodies() const { return m_state->bodies; }
    [[nodiscard]] bool isSceneFile() const { return m_state->isSceneFile; }
    /// Why the last reload failed; empty if it did not.
    [[nodiscard]] const std::string& error() const { return m_error; }

private:
    struct State {
        std::shared_ptr<LoadedMap> loaded = std::make_shared<LoadedMap>();
        bool isSceneFile = false;
        std::vector<Object> bodies; ///< For each of the scene's. The game may have destroyed some.
        std::vector<Joint> joints;  ///< Likewise.
        MapObjects shown;
    };

    [[nodiscard]] std::any save() const override { return m_state; }
    void restore(const std::any& state) override { m_state = std::any_cast<std::shared_ptr<const State>>(state); }

    [[nodiscard]] State read();
    [[nodiscard]] std::vector<Object> updateBodies(const TiledMap& map) const;

    std::string m_asset;
    LevelOptions m_options;
    std::shared_ptr<const State> m_state = std::make_shared<State>();
    FileWatch m_files;
    std::string m_error;
};

} // namespace carom::priv
