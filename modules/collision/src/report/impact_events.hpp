#pragma once

#include "model/paths.hpp"

namespace carom::detail {

/// Replaces `events` with the step's blows to the bodies that ask for them, by time.
void collectImpactEvents(const State& state, const Paths& paths, std::vector<ImpactEvent>& events);

} // namespace carom::detail
