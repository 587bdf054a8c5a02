/// What the fields of sensors do to dynamic bodies. Each body gets one steady acceleration for the whole step, which
/// any backend can apply as a force.
#pragma once

#include "broad_phase/box_index.hpp"
#include "geometry/area_meter.hpp"
#include "model/runtime.hpp"

namespace carom::detail {

/// Adds to State::wakeRegions wherever a field is new, has changed or will move in this step.
void noteChangedFields(State& state, float seconds);

class FieldStage {
public:
    explicit FieldStage(const Runtime& runtime) : m_scratch(runtime.workers.mostChunks()) {}

    /// Sets Body::inField of each active body, and with it the field's acceleration in Details.
    void apply(State& state, BoxIndex& resting, const Runtime& runtime, float seconds);

    /// A leaf with a field, near the body in hand.
    struct Source {
        std::uint32_t body = 0;
        LeafRef leaf;
        Frame frame; ///< Of its body halfway through the step, from the pivot of the body in hand.
        bool counted = false;
    };

    struct Scratch {
        std::vector<Source> sources;
        std::vector<const Leaf*> leaves;
        AreaMeter meter;
    };

private:
    BoxIndex m_active; // The active bodies that have a field.
    std::vector<Apart<Scratch>> m_scratch;
};

} // namespace carom::detail
