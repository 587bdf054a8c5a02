#pragma once

#include "model/body.hpp"

namespace carom::detail {

/// One side of an impact. The motion starts at the impact, with its offset in the coordinates of the contact points.
struct Striker {
    const Body& body;
    Motion& motion;
};

/// Changes both velocities by an instant impact, and returns its impulse along the normal.
/// With a restitution of 1 and no friction it keeps energy exactly.
float resolveImpact(Striker a, Striker b, const Proximity& near, float restitution, float friction);

} // namespace carom::detail
