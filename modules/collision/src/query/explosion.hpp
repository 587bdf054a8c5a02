#pragma once

#include "query/query_view.hpp"

namespace carom::detail {

/// What an explosion reaches, nearest first. It checks the explosion, and moves nothing.
std::vector<ExplosionHit> traceExplosion(const QueryView& world, const Explosion& explosion);

} // namespace carom::detail
