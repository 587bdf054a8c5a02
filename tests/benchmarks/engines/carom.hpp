// The scenes in Carom's terms.
#pragma once

#include "scenes/scenes.hpp"

#include <carom/collision/world.hpp>

namespace carom::bench {

/// Creates a pile's bodies, in order, and sets its gravity.
std::vector<BodyId> populate(World& world, const Pile& pile);
std::vector<BodyId> populate(World& world, const Crowd& crowd);

/// A frame for each of the crowd's poses.
[[nodiscard]] Hitbox fighterHitbox(const Crowd& crowd);
[[nodiscard]] BodyDef fighterDef(const Hitbox& hitbox, const Crowd::Fighter& fighter);
/// How many pairs of parts began to touch in the last step.
[[nodiscard]] std::size_t beginsIn(const World& world);

} // namespace carom::bench
