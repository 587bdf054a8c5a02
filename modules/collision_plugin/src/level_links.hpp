#pragma once

#include <carom/collision_plugin/collision_module.hpp>

namespace carom::priv {

/// One version of a level's file, with an object for each of its bodies. The game may have destroyed some.
struct SpawnedScene {
    const SceneDef& scene;
    const std::vector<Object>& bodies;
};

/// Makes, changes and removes joints and ignored pairs where `after` differs from `before`, which at first is empty.
/// `joints` has one for each of those of `before`, and the result one for each of those of `after`.
std::vector<Joint> updateLinks(CollisionModule& collision, SpawnedScene before, const std::vector<Joint>& joints,
                               SpawnedScene after);

} // namespace carom::priv
