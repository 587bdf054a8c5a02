#pragma once

#include "hitbox/posed_tree.hpp"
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
    float reach = 0;  ///< It stays this close to the body's pivot.
    float spread = 0; ///< And this close to the point halfway between its middles.
    float way = 0;    ///< No point of it goes further, on the body.

    /// About the body's pivot, `fraction` of the way through.
    [[nodiscard]] Convex at(float fraction) const;
    /// On a body that has this motion, and is turned by `rotation` where the motion's `turned` is 0.
    [[nodiscard]] Convex at(const Motion& carrier, Vec2 rotation, float time, float stepSeconds) const {
        return at(time / stepSeconds)
            .placed({carrier.offsetAt(time), turn(rotation, rotationOf(carrier.turnedAt(time)))});
    }
    /// px/s: no point of it goes faster against the body's pivot.
    [[nodiscard]] float speed(const Motion& carrier, float stepSeconds) const {
        return way / stepSeconds + std::abs(carrier.spin) * reach;
    }
};

/// Appends the sweeps from what a body showed earlier to `tree`, by leaf. It may pose `scratch` as the body was.
void addPoseSweeps(const State& state, const EarlierPose& earlier, const Tree& tree, PosedTree& scratch,
                   std::vector<PoseSweep>& sweeps);
/// Replaces `sweeps` with those of this step, sorted by body and leaf.
void collectPoseSweeps(const State& state, PosedTree& scratch, std::vector<PoseSweep>& sweeps);

/// The first touch of two shapes between two times, by conservative advancement. `shapesAt(time)` places both, and no
/// points of them close faster than `speed`. They may change their outlines halfway through the step.
template <typename ShapesAt>
std::optional<Arrival> advanceToTouch(const ShapesAt& shapesAt, float speed, float start, float end,
                                      float stepSeconds) {
    const float leastStep = std::max(tolerance::sink / 2 / speed, stepSeconds / tolerance::poseSamples);
    const float halfway = stepSeconds / 2;
    for (float time = start;;) {
        const auto [first, second] = shapesAt(time);
        const Proximity near = proximity(first, second);
        if (near.distance <= tolerance::touch)
            return Arrival{time, near};
        if (time >= end)
            return std::nullopt;
        time = std::min({time + std::max(near.distance / speed, leastStep), time < halfway ? halfway : end, end});
    }
}

/// The first touch of `other` up to the time `end`. `carrier` is the motion of the sweep's body, turned by `rotation`
/// where its `turned` is 0. The normal points from the sweep to `other`.
std::optional<Arrival> firstTouch(const PoseSweep& sweep, const Motion& carrier, Vec2 rotation, const MovingLeaf& other,
                                  float end, float stepSeconds);

} // namespace carom::detail
