/// From the strikes and clashes that a step has found to those that count.
#pragma once

#include "report/observations.hpp"
#include "report/time_order.hpp"

namespace carom::detail {

/// Goes through both by time, with a clash before a strike at the same time, and applies the rules of swings. It notes
/// in the state, and appends to `hits` and `events`, those that count. `order` is room to work in.
void deliverBlows(State& state, const Paths& paths, std::span<const Strike> strikes, std::span<Strike> clashes,
                  TimeOrder& order, std::vector<Hit>& hits, std::vector<Clash>& events);

} // namespace carom::detail
