/// The ship's shots, which ricochet, and the enemies' bolts, which don't.
#pragma once

#include "arcade/arena.hpp"

namespace game {

struct Shot {
    static constexpr float speed = 860; ///< px/s.
    static constexpr int mostBanks = 3;

    int banks = 0;
};

struct Bolt {};

Object fireShot(Arena& arena, Vec2 from, Angle aim);
Object fireBolt(Arena& arena, Vec2 from, Angle aim);

/// Where a shot would go if nothing moved.
struct ShotPath {
    std::vector<Vec2> points;        ///< Its start, each bank, and its end.
    float length = 0;                ///< px.
    std::optional<ObjectHit> target; ///< What it would strike.
};

[[nodiscard]] ShotPath traceShot(const Arena& arena, Vec2 from, Angle aim, float range);

} // namespace game
