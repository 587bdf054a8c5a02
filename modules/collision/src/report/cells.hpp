#pragma once

#include "model/body.hpp"

namespace carom::detail {

/// The cell of the nearest tile of a part to a point of the world, at which a solver pushed on the body.
[[nodiscard]] std::optional<Cell> cellPushedAt(const Body& body, std::uint64_t partKey, Vec2 point, float seconds);

} // namespace carom::detail
