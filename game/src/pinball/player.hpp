#pragma once

#include "pinball/table.hpp"

namespace game {

/// Plays a table with its buttons alone. It never nudges, so the table has to bring every ball down by itself.
class PinballPlayer {
public:
    /// Call it once a step.
    Buttons choose(const Table& table, Random& random);

private:
    struct Finger {
        int steps = 0;  ///< It counts down through a press and the rest after it.
        float aim = 35; ///< px along the flipper at which it lets the next shot go.
    };

    std::vector<Finger> m_fingers; ///< One for each flipper.
    int m_pullSteps = 0;
};

} // namespace game
