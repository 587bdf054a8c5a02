#pragma once

#include "impacts/time_of_impact.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// A Sweep::Poses leaf on its way from one place on its body to another. It turns steadily about the one point that
/// takes it there, as a blade does about its hilt, and takes its new shape halfway.
struct PoseSweep {
    std::uint32_t body = 0;
    std::uint32_t leaf = 0;
    std::array<Convex, 2> shapes; ///< The old and the new, each about its own middle.
    Vec2 from;                    ///< The old middle, from the body's pivot.
    Vec2 to;
    float angle = 0;
    float reach = 0; ///< It stays this close to the body's pivot.
    float way = 0;   ///< No point of it goes further, on the body.

    /// About the body's pivot, `fraction` of the way through.
    [[nodiscard]] Convex at(float fraction) const;
};

/// Replaces `sweeps` with those of this step, sorted by body and leaf.
void collectPoseSweeps(const State& state, std::vector<PoseSweep>& sweeps);

/// The first touch of `other` up to the time `end`. `carrier` is the motion of the sweep's body, turned by `rotation`
/// where its `turned` is 0. The normal points from the sweep to `other`.
std::optional<Arrival> firstTouch(const PoseSweep& sweep, const Motion& carrier, Vec2 rotation, const MovingLeaf& other,
                                  float end, float stepSeconds);

} // namespace carom::detail
