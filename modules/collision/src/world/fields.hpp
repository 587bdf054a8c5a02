/// What the fields of sensors do to dynamic bodies. Each body gets one steady acceleration for the whole step, which
/// any backend can apply as a force.
#pragma once

#include "broad_phase/resting_list.hpp"
#include "world/immersion.hpp"

namespace carom::detail {

/// Adds to State::wakeRegions wherever a field is new, has changed or will move in this step.
void noteChangedFields(State& state, float seconds);

class FieldStage {
public:
    explicit FieldStage(const Runtime& runtime) : m_scratch(runtime.workers.mostChunks()) {}

    /// Sets Body::inField of each active body, and with it the field's acceleration in Details.
    void apply(State& state, BoxIndex& resting, const Runtime& runtime, float seconds);

private:
    /// Fills m_active and m_isNear.
    void findNearFields(const State& state, const BoxIndex& resting, const Runtime& runtime, float seconds);

    BoxIndex m_active;        // The active bodies that have a field.
    BoxColumns m_activeBoxes; // Theirs, as far as it has room.
    RestingList m_resting;    // The other bodies that have one.
    BoxColumns m_squares;     // Around the ways of the dynamic bodies that were in no field. Their ids are slots.
    std::vector<IdPair> m_met;
    std::vector<std::uint8_t> m_isNear; // By slot: whether it may be in a field, or was.
    std::vector<Apart<FieldScratch>> m_scratch;
};

} // namespace carom::detail
