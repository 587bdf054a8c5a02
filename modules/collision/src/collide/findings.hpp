/// What the contact finder tells the later stages of a step. Both records are small and made while the contacts are in
/// the cache, so that those stages need not read the contacts again.
#pragma once

#include "model/contacts.hpp"

namespace carom::detail {

/// There is one for each of State::contacts' contacts, in the same order.
struct ContactEdge {
    std::uint32_t a = 0;    ///< The first body's slot.
    std::uint32_t b = none; ///< The second's, if it is dynamic.
    std::uint32_t pair = 0;
    Vec2 flatLoad; ///< The last substep's impulse, as far as a flat face carried it.

    /// The solver compares all of these at once with the usual ones.
    struct Needs {
        bool wasGrounded = false;
        bool deep = false; ///< Both bodies are dynamic, and deep in each other.
        bool bouncy = false;
        bool extended = false; ///< It needs BatchExtras.
    };
    Needs needs;
};

/// A pair that the impact solver has to look at if its bodies move far enough.
struct NearMiss {
    std::uint32_t pair = 0; ///< In the broad phase's list.
    std::uint32_t a = 0;    ///< The first body's slot.
    std::uint32_t b = none; ///< The second's, if it is active.
    Range lasting;          ///< Its contacts in State::contacts.
    float room = 0;         ///< px that they may move against each other with no impact.
    float leverA = 0;
    float leverB = 0;
};

} // namespace carom::detail
