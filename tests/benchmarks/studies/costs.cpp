// Studies of things that should cost next to nothing.
#include "engines/carom.hpp"
#include "studies/studies.hpp"

#include <algorithm>

namespace carom::bench {
namespace {

constexpr int repeats = 300;

/// The median time of `work`, in microseconds.
template <typename Work>
double microsecondsOf(Work work) {
    std::vector<double> times(repeats);
    std::ranges::generate(times, [&] { return 1000 * millisecondsOf(work); });
    return median(std::move(times));
}

double stepMicroseconds(World& world) {
    return microsecondsOf([&] { world.step(); });
}

void settle(World& world) {
    for (int step = 0; step < 120; ++step)
        world.step();
}

Row idleRow(const std::string& name, WorldSettings settings, std::optional<BodyType> idle) {
    settings.sleep = true;
    World world{settings};
    populate(world, makeBalls(10, 10));
    const Hitbox hitbox = circle(8);
    for (int i = 0; idle && i < 100'000; ++i)
        world.create({.type = *idle, .hitbox = hitbox, .position = whole(320 + 24 * (i % 400), 24 * (i / 400))});
    settle(world);
    return {{"beside 100 balls", name},
            {"step_us", stepMicroseconds(world)},
            {"awake_bodies", static_cast<double>(world.counters().awakeBodies)}};
}

/// A map of rooms that are all alike, 25 tiles each way with pillars, and 100 balls in the first.
Row tilesRow(int side, const WorldSettings& settings) {
    TileGrid grid{.columns = side, .rows = side, .tiles = {box({8, 8}, {16, 16})}};
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            grid.cells.push_back(row % 24 == 0 || column % 24 == 0 || (row % 4 == 0 && column % 4 == 0) ? 1 : 0);
    World world{settings};
    world.create({.type = BodyType::Static, .hitbox = tileGrid(std::move(grid)), .friction = 0});
    Random random{1};
    for (int i = 0; i < 100; ++i)
        world.create({.hitbox = circle(5),
                      .position = whole(24 + 32 * (i % 10), 24 + 32 * (i / 10)),
                      .velocity = random.polar(0, 200),
                      .restitution = 1});
    settle(world);
    return {{"map", std::to_string(side) + " x " + std::to_string(side)}, {"step_us", stepMicroseconds(world)}};
}

Row rollbackRow(const std::string& scene, const Pile& pile, const WorldSettings& settings) {
    World world{settings};
    populate(world, pile);
    settle(world);
    const double step = stepMicroseconds(world);

    // Each save and each restore follows a step, as in a game.
    Snapshot snapshot;
    std::vector<double> saves;
    std::vector<double> restores;
    for (int i = 0; i < repeats; ++i) {
        world.step();
        saves.push_back(1000 * millisecondsOf([&] { world.save(snapshot); }));
        world.step();
        restores.push_back(1000 * millisecondsOf([&] { world.restore(snapshot); }));
    }
    return {{"scene", scene},
            {"step_us", step},
            {"save_us", median(saves)},
            {"restore_us", median(restores)},
            {"save_per_step", median(saves) / step},
            {"restore_per_step", median(restores) / step}};
}

} // namespace

Table studyIdleBodies(const Setup& setup) {
    return {idleRow("nothing", setup.settings, std::nullopt),
            idleRow("100,000 static bodies", setup.settings, BodyType::Static),
            idleRow("100,000 sleeping bodies", setup.settings, BodyType::Dynamic)};
}

Table studyTiles(const Setup& setup) {
    return {tilesRow(25, setup.settings), tilesRow(1000, setup.settings)};
}

Table studyFrames(const Setup& setup) {
    const Crowd crowd;
    World world{setup.settings};
    const std::vector<BodyId> bodies = populate(world, crowd);
    std::size_t round = 0;
    const auto row = [&](const std::string& call, auto change) {
        const auto changeAll = [&] {
            ++round;
            for (const BodyId body : bodies)
                change(body, (round + body.index) % crowd.poses.size());
        };
        const double callsUs = microsecondsOf(changeAll);
        return Row{{"call on 2,000 fighters", call},
                   {"ns_per_call", 1000 * callsUs / static_cast<double>(bodies.size())}};
    };
    return {row("setUserData", [&](BodyId body, std::size_t value) { world.setUserData(body, value); }),
            row("setFrame", [&](BodyId body, std::size_t frame) { world.setFrame(body, frame); })};
}

Table studyRollback(const Setup& setup) {
    return {rollbackRow("balls-1k", makeBalls(40, 25), setup.settings),
            rollbackRow("rubble", makeRubble(), setup.settings)};
}

} // namespace carom::bench
