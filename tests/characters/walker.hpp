// A character with the gravity of a platformer.
#pragma once

#include "collision/checks.hpp"

#include <carom/collision/mover.hpp>

namespace carom::test {

inline constexpr float fallPerStep = 980.F / 60;

inline Hitbox block(Vec2 min, Vec2 max) {
    return box((min + max) / 2, max - min);
}

/// With its origin at its feet.
inline Hitbox figure(bool round, float width = 16, float height = 32) {
    return round ? capsule({0, width / 2 - height}, {0, -width / 2}, width / 2)
                 : block({-width / 2, -height}, {width / 2, 0});
}

/// A grid of 16 px blocks from rows of text, in which '#' is a block.
inline Hitbox tileRows(const std::vector<std::string>& rows, const Hitbox& tile = box({8, 8}, {16, 16})) {
    TileGrid grid{.columns = static_cast<int>(rows[0].size()), .rows = static_cast<int>(rows.size()), .tiles = {tile}};
    for (const std::string& row : rows) {
        for (const char cell : row)
            grid.cells.push_back(cell == '#' ? 1 : 0);
    }
    return tileGrid(grid);
}

struct Walker {
    Walker(World& host, const Hitbox& hitbox, Vec2 start, const MoverSettings& settings = {})
        : world(host), body(addKinematic(host, hitbox, start)), mover(settings) {}

    MoveResult move(float speed) {
        const MoveResult result = mover.move(world, body, {speed, fall + fallPerStep});
        fall = result.velocity.y;
        return result;
    }

    /// Steps the world too. Returns in how many steps it ended off the floor.
    int walk(float speed, int steps) {
        int airborne = 0;
        for (int step = 0; step < steps; ++step) {
            airborne += move(speed).floor ? 0 : 1;
            world.step();
        }
        return airborne;
    }

    [[nodiscard]] Vec2 feet() const { return world.position(body); }

    World& world;
    BodyId body;
    Mover mover;
    float fall = 0;
};

} // namespace carom::test
