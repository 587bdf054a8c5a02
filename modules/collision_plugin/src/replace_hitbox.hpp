#pragma once

#include <carom/collision_plugin/collision_module.hpp>

namespace carom::priv {

/// Sets a body's hitbox, and keeps what World::setHitbox would reset: its clip, and which parts are off or posed.
void replaceHitbox(CollisionModule& collision, BodyId body, const Hitbox& hitbox);

} // namespace carom::priv
