#pragma once

#include <functional>
#include <optional>

namespace carom::fitting {

/// Searches the tolerances from `least` px up, in steps of 1/16 px or 3%, whichever is more, for the least that `fits`.
/// Nothing if none does. The last call of `fits` that returns true is for the answer.
[[nodiscard]] std::optional<float> leastTolerance(float least, const std::function<bool(float)>& fits);

} // namespace carom::fitting
