#pragma once

#include "region.hpp"

#include <optional>

namespace carom::fitting {

/// Few convex polygons, each of at most limits::polygonPoints corners, that cover every solid pixel and have no point
/// further than `tolerance` pixels from one. Nothing if the search finds no cover of at most `mostPieces`.
[[nodiscard]] std::optional<std::vector<Convex>> cover(const Silhouette& solid, double tolerance,
                                                       std::size_t mostPieces);

} // namespace carom::fitting
