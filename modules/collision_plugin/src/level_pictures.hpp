/// Draws the layers of a map.
#pragma once

#include <carom/engine/engine.hpp>
#include <carom/formats/tiled.hpp>

namespace carom::priv {

/// For each of the map's images, its texture, if a visible layer shows it. Throws Error for one that is missing.
[[nodiscard]] std::vector<std::optional<Texture>> loadTextures(Assets& assets, const TiledMap& map);

/// Makes a child of `root` for each layer that shows something. `bodies` has the object of each of the map's bodies.
std::vector<Object> spawnPictures(Object root, const TiledMap& map, const std::vector<std::optional<Texture>>& textures,
                                  const std::vector<Object>& bodies);

} // namespace carom::priv
