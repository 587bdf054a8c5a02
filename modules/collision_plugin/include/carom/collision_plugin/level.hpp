/// Whole levels from files, in one call. The engine must have a CollisionModule.
#pragma once

#include <carom/collision_plugin/collision_module.hpp>
#include <carom/formats/tiled.hpp>

namespace carom {

struct Level {
    Object root;  ///< The parent of all the rest: destroy it to unload the level.
    TiledMap map; ///< For spawn points, paths and properties. Empty for a scene file.

    /// The first of its objects with this name. Throws Error, listing the names, if there is none.
    [[nodiscard]] Object object(std::string_view name) const;
};

/// Makes an object with a Collider for each body of a Tiled map or a scene file. A scene file also sets the gravity and
/// the walls. A map's visible layers are drawn in order, the last at z = -1, and a tile object's picture follows its
/// body. Throws Error, and leaves the game as it was, for a missing or bad file or image.
Level spawnLevel(Engine& engine, std::string_view asset);

} // namespace carom
