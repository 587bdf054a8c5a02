/// The data on which the resting solver's kernels work.
#pragma once

#include "simd/rows.hpp"

namespace carom::detail {

/// 16 contacts that share no body. An "arm" is the cross product of a body's lever and a direction.
struct alignas(64) ContactBatch {
    struct Points {
        Row armA;
        Row armB;
        Row mass;     ///< 0 where a contact has no such point.
        Row coupling; ///< The impulse here that moves this point as much as a unit impulse at the other point does.
        Row startGap;
        Row gap;
        Row impulse; ///< Of one substep.
    };

    // The places of the bodies in an array of Twists, in bytes, which spares a shift for each use.
    BitRow a;
    BitRow b;
    Row normalX;
    Row normalY;
    Row inverseMassA;
    Row inverseMassB;
    Row inverseInertiaA;
    Row inverseInertiaB;
    Row friction;
    Row slideArmA;
    Row slideArmB;
    Row slideMass;
    Row slideImpulse;
    Row total; ///< Of both points, over all substeps.
    std::array<Points, 2> points;
    std::uint32_t count;  ///< Of the lanes that are in use. A vector of the others is skipped.
    std::uint32_t extras; ///< Its place in SolverPass::extras, or `none`.
};

/// What few contacts need. A lane that holds the defaults gives the same bits as one in a batch with no extras.
struct alignas(64) BatchExtras {
    static constexpr Row ones{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

    std::array<Row, 2> freeA{ones, ones}; ///< For x and y: 0 if the body is locked along that axis.
    std::array<Row, 2> freeB{ones, ones};
    Row beltSpeed{};
    std::array<Row, 2> posedSpeeds{}; ///< See LeafContact::posedSpeeds.
    Row rollingLever{};
    Row rollingImpulse{};
    Row effort{};          ///< The extra sweeps in which the contact takes part.
    Row compliance = ones; ///< Multiplies the softness of its spring.
};

/// What a pass over contact batches reads and writes besides them. See RestingSolver.
struct SolverPass {
    Twist* velocities = nullptr;
    Twist* displacements = nullptr;
    BatchExtras* extras = nullptr;
    float inverseSubstep = 0;
    float biasRate = 0;       ///< Per second. This and the next make a contact a damped spring.
    float softness = 0;       ///< The share of its impulse that a contact gives up in one pass.
    float give = 0;           ///< Seconds: a load justifies an overlap of this times impulse over mass.
    float mostSquash = 0;     ///< px of overlap at which a spring pushes hardest.
    float slop = 0;           ///< px of overlap that is left alone.
    float mostPush = 0;       ///< px in this step, unless the overlap is very deep.
    float perUrgentDepth = 0; ///< The inverse of tolerance::urgentDepth.
    float pushSoftness = 0;
    /// If above 0, this is an extra sweep, with so many left to go. It moves only contacts with that much effort.
    float sweep = 0;
    float overRelaxation = 1; ///< Of an extra sweep.
    bool posed = false;       ///< Some contact has posed speeds.
    float elapsed = 0;        ///< Seconds of the step that the displacements cover.
    float wallCompliance = 1; ///< Multiplies the softness of a contact with a body that is not dynamic.
    /// This pass's place among those of the step, and their number. A fraction of a sweep is made in that share of
    /// them, so that cost grows smoothly with effort.
    float turn = 0;
    float turns = 1;
};

} // namespace carom::detail
