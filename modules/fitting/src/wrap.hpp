#pragma once

#include "allowance.hpp"

#include <optional>

namespace carom::fitting {

/// An admitted polygon of at most limits::polygonPoints corners around `hull`, if a quick search finds one.
[[nodiscard]] std::optional<Convex> wrap(const Convex& hull, const Allowance& allowance);

} // namespace carom::fitting
