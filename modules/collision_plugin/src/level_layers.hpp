/// The objects of a map that only show something: its layers, and its tile objects that do not collide.
#pragma once

#include "loaded_map.hpp"

namespace carom::priv {

/// The objects that stand for one version of a map. The game may have destroyed some.
struct MapObjects {
    std::vector<Object> layers;  ///< For each layer, unless it has neither cells nor pictures.
    std::vector<Object> objects; ///< For each object, unless it has neither a body nor a tile.
};

/// Makes children of `root` for the map `after`. Those of the map `before`, which at first is empty, are kept where it
/// still has them. `bodies` has the object of each of the bodies of `after`.
[[nodiscard]] MapObjects updateLayers(Object root, const TiledMap& before, const MapObjects& known,
                                      const std::shared_ptr<LoadedMap>& after, const std::vector<Object>& bodies);

} // namespace carom::priv
