#pragma once

#include "model/state.hpp"

namespace carom::detail {

/// The cell of the nearest tile of a part to a point of the world, at which a solver pushed on the body.
/// The body must have tiles.
[[nodiscard]] std::optional<Cell> nearestCell(const Body& body, std::uint64_t partKey, Vec2 point, float seconds);

/// Likewise for any body.
[[nodiscard]] inline std::optional<Cell> cellPushedAt(const Body& body, std::uint64_t partKey, Vec2 point,
                                                      float seconds) {
    return body.tree->grid ? nearestCell(body, partKey, point, seconds) : std::nullopt;
}

/// Gives a touch the materials and cells of two leaves, where the step ended. It must have its point.
void setSurfaces(TouchRecord& touch, const Body& a, const Body& b, const std::array<LeafRef, 2>& leaves);

} // namespace carom::detail
