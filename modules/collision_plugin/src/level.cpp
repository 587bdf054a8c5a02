#include "level_source.hpp"

#include <algorithm>
#include <tuple>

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
    const auto& source = root.get<priv::LevelSource>();
    if (placed.body)
        return *placed.body < source.bodies().size() ? source.bodies()[*placed.body] : Object{};
    const std::vector<TiledObject>& all = source.map().objects;
    const auto found = std::ranges::find_if(all, [&](const TiledObject& one) {
        return std::tie(one.id, one.layer, one.sprite) == std::tie(placed.id, placed.layer, placed.sprite);
    });
    return found != all.end() ? source.objects()[static_cast<std::size_t>(found - all.begin())] : Object{};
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
