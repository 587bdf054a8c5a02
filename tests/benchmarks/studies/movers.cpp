// A thousand characters on a tile map.
#include "studies/studies.hpp"

#include <carom/collision/mover.hpp>

namespace carom::bench {
namespace {

constexpr int storeys = 20;
constexpr int moversPerStorey = 50;
constexpr int storeyRows = 8;
constexpr int mapColumns = 400;

/// Storeys with level floors or, if `hilly`, with a hill of 45 degrees in every eight cells.
Hitbox storeyMap(bool hilly) {
    TileGrid grid{
        .columns = mapColumns,
        .rows = storeys * storeyRows,
        .tiles = {box({8, 8}, {16, 16}), polygon({{0, 16}, {16, 0}, {16, 16}}), polygon({{0, 0}, {16, 16}, {0, 16}})}};
    constexpr std::array<TileId, 8> hill{0, 0, 0, 0, 2, 1, 3, 0};
    for (int row = 0; row < grid.rows; ++row) {
        for (std::size_t column = 0; column < mapColumns; ++column) {
            const int above = storeyRows - 1 - row % storeyRows;
            grid.cells.push_back(above == 0 ? 1 : above == 1 && hilly ? hill.at(column % hill.size()) : 0);
        }
    }
    return tileGrid(std::move(grid));
}

struct Runner {
    BodyId body;
    Mover mover{{.stepHeight = 4}};
    float fall = 0;
};

/// They run to and fro in step, 128 px apart, and would collide with each other.
Row moversRow(const std::string& name, const Hitbox& figure, bool hilly, const WorldSettings& settings) {
    World world{settings};
    world.create({.type = BodyType::Static, .hitbox = storeyMap(hilly)});
    std::vector<Runner> runners;
    for (int i = 0; i < storeys * moversPerStorey; ++i) {
        const int storey = i / moversPerStorey;
        const Vec2 feet{static_cast<float>(10 + 128 * (i % moversPerStorey)),
                        static_cast<float>(16 * (storeyRows * storey + storeyRows - 1))};
        runners.push_back({world.create({.type = BodyType::Kinematic, .hitbox = figure, .position = feet})});
    }
    std::vector<double> moves;
    std::vector<double> steps;
    bool keptPace = true;
    for (int step = 0; step < 200; ++step) {
        const float speed = step % 100 < 50 ? 130 : -130;
        moves.push_back(millisecondsOf([&] {
            for (Runner& runner : runners) {
                const MoveResult result = runner.mover.move(world, runner.body, {speed, runner.fall + 980.F / 60});
                runner.fall = result.velocity.y;
                keptPace = keptPace && result.floor && std::abs(result.moved.x - speed / 60) < 0.1F;
            }
        }));
        steps.push_back(millisecondsOf([&] { world.step(); }));
    }
    return {{"1,000 movers", name},
            {"us_per_move", 1000 * median(moves) / static_cast<double>(runners.size())},
            {"step_ms", median(steps)},
            {"quality_met", keptPace}};
}

} // namespace

Table studyMovers(const Setup& setup) {
    const Hitbox boxFigure = box({0, -12}, {12, 24});
    const Hitbox roundFigure = capsule({0, -18}, {0, -6}, 6);
    return {moversRow("boxes on level ground", boxFigure, false, setup.settings),
            moversRow("capsules on level ground", roundFigure, false, setup.settings),
            moversRow("boxes on hills", boxFigure, true, setup.settings),
            moversRow("capsules on hills", roundFigure, true, setup.settings)};
}

} // namespace carom::bench
