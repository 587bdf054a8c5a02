/// Whole levels from files, in one call. The engine must have a CollisionModule.
#pragma once

#include <carom/collision_plugin/collision_module.hpp>
#include <carom/collision_plugin/tile_layer.hpp>
#include <carom/formats/ldtk.hpp>

namespace carom {

/// The objects that were made from a map or a scene file.
struct Level {
    Object root;  ///< The parent of all the rest: destroy it to unload the level.
    TiledMap map; ///< For spawn points, paths and properties. Empty for a scene file.

    /// The first of its objects with this name. Throws Error, listing the names, if there is none.
    [[nodiscard]] Object object(std::string_view name) const;
    /// The object that was made for one of latestMap()'s, or the default handle if that neither collides nor is a tile
    /// object.
    [[nodiscard]] Object objectOf(const TiledObject& placed) const;
    /// The first of its tile layers with this name. Throws Error, listing the names, if there is none.
    [[nodiscard]] TileLayer layer(std::string_view name) const;
    /// The tile layer that a body of an event or a query belongs to, if it belongs to one of this level's.
    [[nodiscard]] std::optional<TileLayer> layerOf(BodyId body) const;
    /// `map`, as HotReload last read it. It is valid until the next reload, or until the level is destroyed.
    [[nodiscard]] const TiledMap& latestMap() const;
    /// The joints that its objects have now.
    [[nodiscard]] std::vector<Joint> joints() const;
    /// One of those by name. Throws Error, listing the names, if there is none; so keep the handle of one that may
    /// break.
    [[nodiscard]] Joint joint(std::string_view name) const;
};

/// What spawnLevelWith() passes on to the readers.
struct LevelOptions {
    LdtkChoice ldtk{};          ///< Its level counts unless the asset's name has one.
    std::string tiledProject{}; ///< An asset: see LoadOptions::tiledProject.
};

/// Makes an object with a Collider for each body of a Tiled map, a scene file, or a level of an LDtk project, which is
/// named as in "world.ldtk#Cave". A scene file also sets the gravity and the walls. A map's visible layers are drawn in
/// order, the last at z = -1, with their parallax and animated tiles. Each tile object gets an object, which its
/// picture follows. Throws Error, and leaves the game as it was, for a missing or bad file or image.
Level spawnLevel(Engine& engine, std::string_view asset);
/// As spawnLevel(), with options.
Level spawnLevelWith(Engine& engine, std::string_view asset, const LevelOptions& options);

} // namespace carom
