#pragma once

#include "collide/response.hpp"
#include "model/contacts.hpp"

namespace carom::detail {

/// Changes both velocities by an instant impact, and returns its impulse along the normal.
/// With a restitution of 1 and no friction it keeps energy exactly.
float resolveImpact(Striker a, Striker b, const Proximity& near, const ContactMaterial& material,
                    Coupling* coupling = nullptr);

} // namespace carom::detail
