#pragma once

#include "world/core.hpp"

namespace carom::detail {

/// The next impact of two bodies, if both keep their motions.
struct Forecast {
    IdPair bodies{};
    float time = infinity; ///< Seconds into the step.
    Proximity near{};      ///< From where the first body's pivot began the step. With no points: look again then.
    PartRef partA = nullptr;
    PartRef partB = nullptr;

    /// Takes in a later forecast if it is the same meeting with the same surface, so that a floor in pieces acts as
    /// one. `speed` is that of the approach, or more.
    bool absorb(const Forecast& other, float speed);
};

/// Looks from `now` to the end of the step. The first body is dynamic. Leaves with one of `lasting` are left out.
/// Returns false if there is no impact.
[[nodiscard]] bool forecast(const Core& core, IdPair bodies, float now, std::span<const LeafContact> lasting,
                            Descent& descent, Forecast& result);

/// A body's motion from `now`, with its true velocity. Its path's may hold a push out of an overlap, which is no speed.
inline Motion ownMotion(const Core& core, const Body& body, float now) {
    Motion motion = core.motionOf(body).from(now);
    if (body.finalVelocity) {
        motion.velocity = body.velocity;
        motion.spin = body.spin;
    }
    return motion;
}

/// px/s: the least closing speed at which these bodies bounce.
[[nodiscard]] float bounceThreshold(const Core& core, IdPair bodies, Vec2 normal);

} // namespace carom::detail
