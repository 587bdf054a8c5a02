/// The bodies and contacts of one step, as the parts of the resting solver share them.
#pragma once

#include "model/body.hpp"

namespace carom::detail {

/// Radians/s² from the torques and fields of this step.
inline float spinRateOf(const Body& body, const Details& details) {
    if (!body.forced && !body.inField)
        return 0;
    return details.torque * body.inverseInertia + (body.inField ? details.fieldSpinRate : 0);
}

/// A step's torque adds this share of its spin to a body before the move, and the rest after it. Contacts and joints
/// must meet a torque as it comes, so the resting solver takes both kicks out and works with the rate.
inline float earlyKickShare(bool jointed) {
    return jointed ? 1 : 0.5F;
}

struct SolverBody {
    float inverseMass = 0;
    float inverseInertia = 0; ///< Under a load it is less than the body's own; see Conditioning.
    float lateKick = 0;       ///< The spin that its torque will add after the move. See earlyKickShare().
    Axes locked = Axes::None;
    bool disc = false;
    bool wantsImpacts = false;
    bool grounded = false;  ///< Its island touches a body that is not dynamic.
    bool coldStart = false; ///< Its island has just lost the ground, so its impulses carry no weight any more.
    bool jointed = false;
    Support support = Support::Free; ///< In the last step.
};

/// The nodes of one group of the ContactGraph come first, in its order. After them, each contact with a body that is
/// not dynamic has a copy of that body, so that no two contacts of one colour write to the same entry.
struct SolverBodies {
    std::uint32_t nodes = 0;
    std::vector<SolverBody> masses;
    std::vector<Twist> velocities;
    std::vector<Twist> starts; ///< The velocities with which the step began. Set only if some contact may need them.
    std::vector<Twist> accelerations; ///< Of the nodes alone.
    std::vector<Twist> displacements; ///< Since the step began.
    std::vector<Twist> moves;         ///< Further displacements that are no velocity, such as a push out of an overlap.
};

struct Constraint {
    std::uint32_t contact = 0; ///< In State::contacts.
    std::uint32_t pair = 0;
    IdPair bodies{}; ///< In SolverBodies.
};

/// How far substeps have taken a body beyond its true path, given the `change` in its velocity over the step. They move
/// at the speed with which they end. Under a steady force the mean speed is the exact one, but a change that is much
/// larger than gravity's came from a blow.
inline Vec2 leadOfSubsteps(Vec2 change, Vec2 acceleration, float seconds, float substep) {
    const float steadyChange = 2 * manhattan(acceleration) * seconds;
    const float steady = steadyChange > 0 ? std::clamp(2 - manhattan(change) / steadyChange, 0.F, 1.F) : 0;
    return change * (steady * substep / 2);
}

} // namespace carom::detail
