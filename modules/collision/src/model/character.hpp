/// What a world keeps of a body that a Mover is moving.
#pragma once

#include <carom/collision/body.hpp>

#include <algorithm>
#include <array>

namespace carom::detail {

struct Character {
    BodyId body;
    BodyId floor; ///< Null in the air.
    /// The dynamic bodies under its feet; unused entries are null. The character follows them and presses on them
    /// with its own weight. The solver lets them pass, or they would meet a kinematic body's infinite mass.
    std::array<BodyId, 6> underfoot{};
    /// The part of its move that the solver takes as already made, since it ends at a body that it must not strike.
    Vec2 unseenMove;
    float secondsLeft = 0; ///< Of the time that its last move covers. It is forgotten a step after that.

    [[nodiscard]] bool hasUnderfoot(BodyId other) const {
        return std::ranges::find(underfoot, other) != underfoot.end();
    }
};

} // namespace carom::detail
