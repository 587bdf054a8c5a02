/// How the parts of a posed body move.
#pragma once

#include "model/state.hpp"

namespace carom::detail {

/// Where a bone of a body that has a Posing was when a step began, and how it moved in that step. The step is the next
/// one or, if no pose was given since, the last.
[[nodiscard]] Skeleton::Journey journeyOf(const State& state, std::uint32_t body, std::uint32_t bone,
                                          std::uint64_t step);

/// How a bone moves on its body: by the poses given since the last step or, if there are none, by those of that step.
[[nodiscard]] PartMotion latestMotionOf(const State& state, std::uint32_t body, std::uint32_t bone);

/// px/s that a part's motion adds to its body's, at a point of the world.
inline Vec2 posedVelocityAt(const Body& body, const PartMotion& motion, Point point) {
    const Vec2 arm = turnBack(body.rotation, point - body.origin()) - motion.pivot;
    return turn(body.rotation, motion.velocity + perpendicular(arm) * motion.spin);
}

/// A leaf's body and motion. If posing moves the leaf, they are those of a body that carries the leaf alone, and whose
/// pivot is the part's. So whatever can follow a body can follow a posed part.
///
/// The tree has the part where the step ends, so its angle counts back from there.
struct Carrier {
    /// The body keeps `ofBody` from `start` to `end`, and the part's pivot goes straight between those times.
    Carrier(const Body& whole, const Motion& ofBody, const Leaf& leaf, float start, float end, float stepSeconds);

    Body body;
    Motion motion;
};

} // namespace carom::detail
