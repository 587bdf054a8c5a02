#pragma once

#include "dynamics/articulation.hpp"
#include "impacts/impulse.hpp"
#include "model/paths.hpp"

namespace carom::detail {

/// One side of an impact, if its body is a member of an articulation.
struct JointedSide {
    Articulation* articulation = nullptr;
    std::uint32_t member = 0;
    /// If set, the impact is worked out for this velocity in place of the member's own.
    std::optional<Triple> velocity{};
    Reaction posed{}; ///< What posing adds to the velocity of the leaf that is struck, with or without an articulation.
};

struct JointedBlow {
    float impulse = 0; ///< Along the normal.
    float closing = 0; ///< px/s, just before.
    float stopped = 0; ///< px/s by which the impulse changed that.
};

/// Like resolveImpact(), but the impulse goes through the joints to all the members, whose velocities it changes.
/// The motion of a jointed side is set to its true velocity. `bounceThreshold` is in px/s.
JointedBlow resolveJointedImpact(std::array<Striker, 2> strikers, std::array<JointedSide, 2> sides,
                                 const Proximity& near, const ContactMaterial& material, float bounceThreshold);

} // namespace carom::detail
