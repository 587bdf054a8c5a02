// What the custom properties of an object say about its mover.
#pragma once

#include "tiled/properties.hpp"

#include <carom/collision/mover_settings.hpp>

namespace carom::formats::tiled {

/// From `mover` and the keys that begin with it, in Annotation::settings. Nothing if there are none. A value that makes
/// no sense gets a warning, since a game may use the name for its own ends.
[[nodiscard]] std::optional<MoverSettings> readMover(const Properties& settings);

} // namespace carom::formats::tiled
