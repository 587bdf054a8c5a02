/// What the fields around one dynamic body do to it in a step.
#pragma once

#include "broad_phase/box_index.hpp"
#include "geometry/area_meter.hpp"
#include "model/runtime.hpp"
#include "world/fixed_point.hpp"

namespace carom::detail {

/// A leaf with a field, near the body in hand.
struct FieldSource {
    std::uint32_t body = 0;
    LeafRef leaf;
    Frame frame; ///< Of its body halfway through the step, from the pivot of the body in hand.
    bool counted = false;
};

struct FieldScratch {
    std::vector<FieldSource> sources;
    std::vector<const Leaf*> leaves;
    AreaMeter meter;
};

/// Around a body's leaves in the step that is about to begin, if nothing stops it.
Rect comingBounds(const State& state, std::uint32_t index, float seconds);

/// What to add to gravity and the game's forces, or nothing if the body is in no field. `fields` hold every body that
/// has one.
std::optional<Rates> fieldRatesOf(const State& state, std::uint32_t index, std::span<const BoxIndex* const> fields,
                                  const Runtime& runtime, float seconds, FieldScratch& scratch);

} // namespace carom::detail
