#pragma once

#include "collide/response.hpp"
#include "model/contacts.hpp"

namespace carom::detail {

/// resolveImpact() in rounds, which friction and a second point need.
float resolveInRounds(Striker a, Striker b, const Proximity& near, const ContactMaterial& material, Coupling* coupling);

/// Changes both velocities by an instant impact, and returns its impulse along the normal.
/// With a restitution of 1 and no friction it keeps energy exactly.
CAROM_INLINE float resolveImpact(Striker a, Striker b, const Proximity& near, const ContactMaterial& material,
                                 Coupling* coupling = nullptr) {
    if (material.friction != 0 || near.count != 1) {
        // It gets copies, so that the caller's own can stay in registers.
        std::array motions{a.motion, b.motion};
        const float impulse =
            resolveInRounds({a.body, motions[0]}, {b.body, motions[1]}, near, ContactMaterial{material}, coupling);
        a.motion = motions[0];
        b.motion = motions[1];
        return impulse;
    }
    Response response{a, b, coupling};
    const Axis axis = response.normalAxis(near.points[0], near.normal);
    const double change = std::max(-response.parting(axis), 0.F) * (1. + material.restitution);
    const auto impulse = static_cast<float>(response.impulseFor(axis, change));
    response.apply(axis, impulse);
    return impulse;
}

} // namespace carom::detail
