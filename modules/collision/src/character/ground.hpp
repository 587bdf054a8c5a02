/// The lie of the ground around a character: what is a floor, and how high a step is.
#pragma once

#include "character/surroundings.hpp"

#include <carom/collision/mover.hpp>

namespace carom::detail {

inline Vec2 alongSurface(Vec2 v, Vec2 normal) {
    return v - normal * dot(v, normal);
}

/// Which way is up for a character, and which surfaces it can walk on.
struct Slopes {
    explicit Slopes(const MoverSettings& settings);

    Vec2 up;       ///< Unit length, or zero in a game seen from above.
    Vec2 steepest; ///< The cosine and sine of the steepest floor.

    [[nodiscard]] bool hasUp() const { return up != Vec2{}; }
    [[nodiscard]] bool isWalkable(Vec2 normal) const { return dot(normal, up) >= steepest.x; }
    /// True for a surface that bears a character rather than stands in its way, even if it is too steep to walk on.
    [[nodiscard]] bool isBeneath(Vec2 normal) const {
        return dot(normal, up) >= std::min(steepest.x, tolerance::oneWayFacing);
    }
    [[nodiscard]] float heightOf(Vec2 v) const { return dot(v, up); }
    [[nodiscard]] Vec2 level(Vec2 v) const { return alongSurface(v, up); }
    /// The move along a surface that advances as far as `levelMove`.
    [[nodiscard]] Vec2 over(Vec2 levelMove, Vec2 normal) const {
        return levelMove - up * (dot(levelMove, normal) / dot(up, normal));
    }
    /// Rise over run.
    [[nodiscard]] float steepestGrade() const { return steepest.y / steepest.x; }
    [[nodiscard]] float gradeOf(Vec2 normal) const {
        return isWalkable(normal) ? length(level(normal)) / dot(normal, up) : steepestGrade();
    }
    /// For sweeps that see floors alone.
    [[nodiscard]] Sight floors() const { return {.facing = up / steepest.x}; }
};

/// True if the ground that rises too steeply from a block's point levels out at a height of `highest` or below.
[[nodiscard]] bool levelsOutBy(Surroundings& around, const Slopes& slopes, const Block& block, float highest);

/// The height of the first surface within `reach` px below a point, if it is a floor.
[[nodiscard]] std::optional<float> floorBelow(Surroundings& around, const Slopes& slopes, Vec2 point, float reach);

/// True if a point is in a piece that blocks from all sides and that the solver will not move away.
[[nodiscard]] bool isBuried(Surroundings& around, Vec2 point);

/// True if such a piece is in the way of a line.
[[nodiscard]] bool isWalledOff(Surroundings& around, Vec2 from, Vec2 move);

} // namespace carom::detail
