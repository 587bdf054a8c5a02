#pragma once

#include "dynamics/solver_bodies.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// What a lasting contact has taken in a step in which it did not begin at rest.
struct Blow {
    float speed = 0; ///< px/s at which the bodies met; 0 if they were at rest on each other.
    float time = 0;  ///< Seconds into the step.
    bool bounced = false;
};

/// The substeps only stop an approach. This gives back the restitution's share of the speed, and moves the bodies as
/// far as they would have gone with it.
Blow applyRestitution(const State& state, float seconds, const BodyPair& pair, LeafContact& contact, IdPair nodes,
                      SolverBodies& bodies);

} // namespace carom::detail
