#include "level_source.hpp"

namespace carom {

Object Level::object(std::string_view name) const {
    std::string known;
    for (const Object child : root.children()) {
        if (child.name() == name)
            return child;
        if (!child.name().empty())
            known.append(known.empty() ? "; its objects are \"" : ", \"").append(child.name()).append("\"");
    }
    throw Error("level \"" + root.name() + "\" has no object \"" + std::string{name} + "\"" + known);
}

Object Level::objectOf(const TiledObject& placed) const {
    const std::vector<Object>& bodies = root.get<priv::LevelSource>().bodies();
    return placed.body && *placed.body < bodies.size() ? bodies[*placed.body] : Object{};
}

const TiledMap& Level::latestMap() const {
    return root.get<priv::LevelSource>().map();
}

Level spawnLevel(Engine& engine, std::string_view asset) {
    return spawnLevelWith(engine, asset, {});
}

Level spawnLevelWith(Engine& engine, std::string_view asset, const LevelOptions& options) {
    const Object root = engine.scene().spawn(std::string{asset});
    try {
        auto& source = root.add<priv::LevelSource>(asset, options);
        source.load();
        return {root, source.isSceneFile() ? TiledMap{} : source.map()};
    } catch (...) {
        root.destroy();
        throw;
    }
}

} // namespace carom
