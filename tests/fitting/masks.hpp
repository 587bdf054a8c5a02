// Masks to fit, and what GEOS makes of them.
#pragma once

#include "support/geos.hpp"
#include "support/random.hpp"

#include <carom/collision/hitbox.hpp>
#include <carom/fitting/pixel_mask.hpp>

#include <functional>

namespace carom::test {

[[nodiscard]] PixelMask maskWhere(int width, int height, const std::function<bool(int, int)>& isSolid);
/// A row for each text; `#` is solid.
[[nodiscard]] PixelMask drawnMask(const std::vector<std::string_view>& rows);
/// Blobs with holes, antennae one pixel thick, islands and specks. Never empty.
[[nodiscard]] PixelMask randomMask(Random& random, int largestSide = 40);

/// Rectangles that make up the solid area.
[[nodiscard]] std::vector<Box> solidBoxes(const PixelMask& mask);
[[nodiscard]] Region regionOf(const PixelMask& mask);
[[nodiscard]] Region regionOf(const Hitbox& hitbox, std::size_t frame = 0);
/// The area of `fitted` that is further than `reach` from `source`, with room for GEOS's chords.
[[nodiscard]] double areaBeyond(const Region& fitted, const Region& source, double reach);

} // namespace carom::test
