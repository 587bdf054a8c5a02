// Laws of boxes that carry other boxes.
#include "laws.hpp"

#include <algorithm>
#include <cmath>

namespace carom::laws {
namespace {

void staysAt(Trial& trial, World& world, BodyId body, Vec2 place, double seconds, double within) {
    trial.run(world, seconds, [&] { trial.measure("drift", length(world.position(body) - place), pixels(within)); });
}

/// Ten boxes, each up to 1 px off centre, with a row of `neighbors` more on the floor to their right.
void towerBeside(Trial& trial, int neighbors) {
    const float friction = trial.friction();
    const Hitbox crate = box({32, 32});
    World world = worldOnSlab(trial, friction);
    std::vector<BodyId> levels;
    for (int level = 0; level < 10; ++level) {
        const Vec2 position{trial.between("x " + std::to_string(level), -1, 1), -16 - 32 * static_cast<float>(level)};
        levels.push_back(world.create({.hitbox = crate, .position = position, .friction = friction}));
    }
    if (neighbors > 0)
        world.create(slab(friction, {{20'000, 0}}));
    const Vec2 foot = world.position(levels.front());
    for (int index = 1; index <= neighbors; ++index) {
        world.create(
            {.hitbox = crate, .position = foot + Vec2{32.2F * static_cast<float>(index), 0}, .friction = friction});
    }
    staysAt(trial, world, levels.back(), world.position(levels.back()), 20, 2);
}

void tower(Trial& trial) {
    towerBeside(trial, 0);
}

void towerBesideRow(Trial& trial) {
    towerBeside(trial, trial.count("row", 260, 600));
}

void restOnLighter(Trial& trial, float side, float friction, float ratio, double within) {
    World world = worldOnSlab(trial, friction);
    const Hitbox square = box({side, side});
    const Vec2 place{0, -1.5F * side};
    world.create({.hitbox = square, .position = {0, -0.5F * side}, .mass = 1, .friction = friction});
    const BodyId heavy = world.create({.hitbox = square, .position = place, .mass = ratio, .friction = friction});
    staysAt(trial, world, heavy, place, 5, within);
}

void heavyOnLight(Trial& trial) {
    const float side = trial.scaleBetween("side", 4, 100);
    restOnLighter(trial, side, trial.friction(), 100, 2);
}

void heavierOnLight(Trial& trial) {
    restOnLighter(trial, trial.scaleBetween("side", 4, 100), 0.3F, 1000, 4);
}

struct Pyramid {
    int rows = 0;
    float side = 32;
    float topWeight = 1; ///< In boxes.
    float topDrop = 0;   ///< px above its place.

    [[nodiscard]] Vec2 summit() const { return {0, side / 2 - side * static_cast<float>(rows)}; }

    /// Returns the top box.
    BodyId build(World& world) const {
        const Hitbox crate = box({side, side});
        for (int depth = rows - 1; depth > 0; --depth) {
            for (int index = 0; index <= depth; ++index) {
                const Vec2 cell{static_cast<float>(2 * index - depth) / 2, static_cast<float>(depth)};
                world.create({.hitbox = crate, .position = summit() + cell * side, .friction = 0.6F});
            }
        }
        return world.create({.hitbox = crate,
                             .position = summit() - Vec2{0, topDrop},
                             .mass = topWeight * side * side,
                             .friction = 0.6F});
    }
};

double sagOf(const Trial& trial, const Pyramid& pyramid) {
    World world = worldOnSlab(trial, 0.6F);
    const BodyId top = pyramid.build(world);
    trial.run(world, 4);
    return world.position(top).y - pyramid.summit().y;
}

/// Measures by how many percent a sag, less a quarter of a pixel, is above another.
void compareSag(Trial& trial, const std::string& quantity, double sag, double reference, double percent) {
    constexpr double smallest = 0.001;
    const double scale = std::max(reference, smallest);
    trial.measureRelative(quantity, std::max(sag - 0.25 - scale, 0.0), scale, percent);
}

/// Climbs from 8 to 50 rows in random strides, and compares each pyramid with every smaller one.
void pyramidSag(Trial& trial) {
    std::map<int, double> sags;
    const auto stride = [&](int rows) { return 1 + static_cast<int>(trial.fraction() * rows / 2); };
    for (int rows = 8; !sags.contains(50); rows = std::min(rows + stride(rows), 50)) {
        const double sag = sagOf(trial, {rows});
        trial.note("sag of " + std::to_string(rows), sag);
        for (const auto& [fewer, lesser] : sags)
            compareSag(trial, "sag past the cube", sag, lesser * std::pow(1.0 * rows / fewer, 3), 25);
        sags[rows] = sag;
    }
    const double plain = sags.contains(40) ? sags[40] : sagOf(trial, {40});
    const double loaded = sagOf(trial, {.rows = 40, .topWeight = trial.between("top weight", 2, 20)});
    trial.note("sag of 40", plain);
    trial.note("sag under the heavy top", loaded);
    compareSag(trial, "added by the top", loaded, plain, 50);
}

void bounceOnStack(Trial& trial) {
    const float side = trial.scaleBetween("side", 16, 100);
    const float radius = trial.radius();
    const float drop = trial.drop();
    const float restitution = trial.between("restitution", 0.2F, 1);
    World world = worldOnSlab(trial, 0.3F);
    BodyId top;
    for (const float level : {0.5F, 1.5F, 2.5F})
        top = world.create({.hitbox = box({side, side}), .position = {0, -level * side}, .mass = 1000});
    trial.run(world, trial.between("wait", 0.1F, 1));

    const float touching = world.position(top).y - side / 2 - radius;
    const BodyId ball = world.create(
        {.hitbox = circle(radius), .position = {0, touching - drop}, .mass = 1, .restitution = restitution});
    // Half way up, the ball is clear of the crates.
    trial.run(world, std::sqrt(2 * drop / gravity) * (1 + restitution / 2));
    const double expected = drop * restitution * restitution;
    trial.measureRelative("rebound", peakHeight(world, ball) + touching - expected, expected, 2);
}

void wallOfCrates(Trial& trial) {
    const int columns = trial.count("columns", 2, 30);
    const int rows = trial.count("rows", 2, 30);
    const Hitbox crate = box({32, 32});
    World world = worldOnSlab(trial, 0.3F);
    std::vector<std::pair<BodyId, Vec2>> crates;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Vec2 place{32 * static_cast<float>(column), -16 - 32 * static_cast<float>(row)};
            crates.emplace_back(world.create({.hitbox = crate, .position = place}), place);
        }
    }
    trial.run(world, 10, [&] {
        float furthest = 0;
        for (const auto& [body, place] : crates)
            furthest = std::max(furthest, length(world.position(body) - place));
        trial.measureRelative("drift", furthest, 32 * rows, 1);
    });
}

void heavyTopDrops(Trial& trial) {
    const Pyramid pyramid{trial.count("rows", 4, 10), 64, trial.between("top weight", 1, 300),
                          trial.between("drop", 32, 64)};
    World world = worldOnSlab(trial, 0.6F, 320);
    const BodyId top = pyramid.build(world);
    trial.run(world, 2);
    staysAt(trial, world, top, pyramid.summit(), 4, 8);
}

void landOnTwo(Trial& trial) {
    const float side = trial.between("side", 80, 100);
    const Vec2 place{0, -32 - side / 2};
    World world = worldOnSlab(trial, 0.3F);
    for (const float x : {-32.0F, 32.0F})
        world.create({.hitbox = box({32, 32}), .position = {x, -16}});
    const BodyId crate =
        world.create({.hitbox = box({side, side}), .position = place - Vec2{0, trial.between("drop", 100, 400)}});
    trial.run(world, 1.5);
    staysAt(trial, world, crate, place, 3, 1);
}

} // namespace

std::vector<Law> stackLaws() {
    return {{23, "A tower of ten boxes stands for 20 s", tower, 2, false},
            {24, "A box rests on one 100 times lighter", heavyOnLight, 1, false},
            {28, "The tower stands beside a row of up to 600 boxes", towerBesideRow, longScene, false},
            {29, "A pyramid's sag has no cliff from 8 to 50 rows", pyramidSag, 2 * longScene, false},
            {31, "A ball rebounds from a stack of heavy crates", bounceOnStack, 1, false},
            {37, "A wall of up to 30 by 30 crates stands for 10 s", wallOfCrates, longScene, false},
            {38, "A box rests on one 1,000 times lighter", heavierOnLight, 1, false},
            {39, "A top 300 times heavier drops onto a pyramid", heavyTopDrops, 4, false},
            {40, "A big crate lands on two small ones", landOnTwo, 1, false}};
}

} // namespace carom::laws
