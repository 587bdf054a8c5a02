/// The data on which the kernel works that tells which pairs of bodies need a test of their leaves.
#pragma once

#include "simd/kernels.hpp"

namespace carom::detail {

/// What every pair that a body is in needs to know of it, in one line of the cache.
struct alignas(64) BodySummary {
    // The bits of `facts`.
    static constexpr unsigned dynamic = 1;
    static constexpr unsigned held = 2; ///< Its Support is not Free.
    static constexpr unsigned piled = 4;
    static constexpr unsigned bouncy = 8;
    static constexpr unsigned changed = 16; ///< The game has edited or posed it.
    static constexpr unsigned oneWay = 32;
    static constexpr unsigned special = 64;    ///< It is asleep, or may refuse some pairs or contacts.
    static constexpr unsigned lone = 128;      ///< It has one Solid leaf, which has not jumped and is not being posed.
    static constexpr unsigned plainDisc = 256; ///< It is a disc with the body's own material.

    [[nodiscard]] bool is(unsigned any) const { return (facts & any) != 0; }

    Point center;
    Vec2 rotation;
    Vec2 velocity;
    float spin = 0;         ///< Never negative.
    float acceleration = 0; ///< At least the length of the Motion's.
    float lever = 0;
    float reach = 0;  ///< See reachOf().
    float radius = 0; ///< Of a circle around its solids.
    std::uint32_t facts = 0;
    std::uint32_t slot = none;
    std::uint32_t stamp = 0; ///< Tells the step that it was made for.
};

/// Two solid bodies that are near each other. The first is dynamic; if both are, it has the lower index.
struct alignas(16) BodyPair {
    IdPair bodies;
    Range contacts;
    float clearance = 0;   ///< Until the bodies have moved this far against each other, they can have no impact.
    float margin = 0;      ///< Within which leaves were looked for; 0 if they must be tested again.
    float substep = 0;     ///< Seconds, to which the contacts' impulses belong.
    bool grounded = false; ///< Its island touched a body that is not dynamic in the last step.
    bool posed = false;    ///< Posing moves some solid of either body in this step.
    /// The parts of each of its contacts are known to be in State::touches. It changes only cost.
    bool reported = false;

    Vec2 pivot; ///< The first body's, when the step began.

    // How the bodies lay when the leaves were last tested, and how far they have strayed since.
    Vec2 offset;
    Vec2 rotationA;
    Vec2 rotationB;
    Vec2 drift;
    float turnedA = 0;
    float turnedB = 0;
};

/// The last fields of a BodyPair.
struct Straying {
    Vec2 drift;
    float turnedA = 0;
    float turnedB = 0;
};

/// Up to 16 pairs of bodies. The lanes that are not in use must point to something too.
struct alignas(64) PairBatch {
    /// Stands in for the record of a pair that has none. Its margin is too small to serve again.
    static constexpr BodyPair unknown{.bodies = {none, none}, .contacts = {}, .margin = -infinity};

    std::array<const BodySummary*, lanes> a;
    std::array<const BodySummary*, lanes> b;
    std::array<const BodyPair*, lanes> earlier; ///< Of the last step.
    std::array<Row, 2> apart;                   ///< From the first pivot to the second.

    // The results.
    Row margin;                           ///< px within which the leaves are given a verdict at the start of the step.
    Row gap;                              ///< px between the circles around the bodies.
    Row clearance;                        ///< Of a pair that is kept.
    std::array<Straying, lanes> straying; ///< Likewise.
    // These have a bit for each lane.
    /// The verdict on the leaves stays the same for as long as the bodies lie as they do, unless the game is asked.
    std::uint32_t lasting;
    std::uint32_t kept;    ///< What was found of the pair still holds.
    std::uint32_t turned;  ///< It is kept only if it is turned as far as the second body has.
    std::uint32_t clear;   ///< It can have no lasting contact, so its gap says all there is to say.
    std::uint32_t special; ///< The first body is not dynamic, or either is BodySummary::special.
    /// Both are dynamic and have one leaf, neither is changed or one-way, and their pivots differ.
    std::uint32_t lone;
};

/// The length of the step, and the tolerances of the same names.
struct PairLimits {
    float seconds = 0;
    float contactMargin = 0;
    float speculativeReach = 0;
    float slowestBounce = 0;
    float reuse = 0;
    float pileReuse = 0;
    float mostReuse = 0;
    float reuseFacing = 0;
};

} // namespace carom::detail
