#pragma once

#include "dynamics/solver_bodies.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// What a lasting contact has taken in a step in which it did not begin at rest.
struct Blow {
    /// As wide as the other fields, since a processor stalls on a returned record that was written in uneven pieces.
    enum class Outcome : std::uint32_t { Stopped, Bounced }; // NOLINT(performance-enum-size)

    float speed = 0; ///< px/s at which the bodies met; 0 if they were at rest on each other.
    float time = 0;  ///< Seconds into the step.
    Outcome outcome = Outcome::Stopped;
};

/// The substeps only stop an approach. This gives back the restitution's share of the speed, and moves the bodies as
/// far as they would have gone with it.
Blow applyRestitution(const State& state, float seconds, const BodyPair& pair, LeafContact& contact, IdPair nodes,
                      SolverBodies& bodies);

} // namespace carom::detail
