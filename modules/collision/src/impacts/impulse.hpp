#pragma once

#include "collide/response.hpp"
#include "model/contacts.hpp"

namespace carom::detail {

/// What an impact has made of two motions.
struct Rebound {
    Motion a;
    Motion b;
    float impulse = 0;
};

/// resolveImpact() in rounds, which friction and a second point need. It takes copies, so that its caller can keep the
/// motions in registers.
Rebound resolveInRounds(const Body& a, Motion motionA, const Body& b, Motion motionB, const Proximity& near,
                        ContactMaterial material, Coupling* coupling);

/// Changes both velocities by an instant impact, and returns its impulse along the normal.
/// With a restitution of 1 and no friction it keeps energy exactly.
CAROM_INLINE float resolveImpact(Striker a, Striker b, const Proximity& near, const ContactMaterial& material,
                                 Coupling* coupling = nullptr) {
    if (material.friction != 0 || near.count != 1) {
        const Rebound rebound = resolveInRounds(a.body, a.motion, b.body, b.motion, near, material, coupling);
        a.motion = rebound.a;
        b.motion = rebound.b;
        return rebound.impulse;
    }
    Response response{a, b, coupling};
    const Axis axis = response.normalAxis(near.points[0], near.normal);
    const double change = std::max(-response.parting(axis), 0.F) * (1. + material.restitution);
    const auto impulse = static_cast<float>(response.impulseFor(axis, change));
    response.apply(axis, impulse);
    return impulse;
}

} // namespace carom::detail
