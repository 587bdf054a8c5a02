#pragma once

#include <carom/collision_plugin/collision_module.hpp>

namespace carom::priv {

/// Makes a scene's joints and ignored pairs. `bodies` has an object for each of its bodies.
void spawnLinks(CollisionModule& collision, const SceneDef& scene, const std::vector<Object>& bodies);

} // namespace carom::priv
