// Laws of bodies that pass from one piece of a surface to the next.
#include "laws.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace carom::laws {
namespace {

/// A world with gravity and a row of tiles along y = 0, from x = 0 to 1,600 or, for the company, from further left.
/// The tiles are a body each, parts of one body, or a tile grid.
World worldOnTiles(Trial& trial, float side) {
    World world = trial.world({.gravity = {0, gravity}}, Vec2{});
    const int before = trial.inCompany() ? static_cast<int>(companyWidth / side) : 0;
    const int count = before + static_cast<int>(std::ceil(1600 / side));
    const Vec2 start{-side * static_cast<float>(before), 0};
    const Hitbox tile = box({side / 2, side / 2}, {side, side});
    const unsigned layout = trial.choice("layout", 3);
    std::vector<Hitbox> parts;
    for (int column = 0; column < count; ++column) {
        const Vec2 corner = start + Vec2{side * static_cast<float>(column), 0};
        if (layout == 0)
            parts.push_back(tile.at(corner));
        else if (layout == 1)
            world.create({.type = BodyType::Static, .hitbox = tile, .position = corner});
    }
    if (layout == 0)
        world.create({.type = BodyType::Static, .hitbox = group(parts)});
    if (layout == 2) {
        const std::vector<TileId> cells(static_cast<std::size_t>(count), 1);
        world.create({.type = BodyType::Static,
                      .hitbox = tileGrid({count, 1, {side, 0}, {0, side}, {tile}, cells}),
                      .position = start});
    }
    return world;
}

/// Where a run over the tiles starts, and which way it goes: 1 or -1.
struct Approach {
    float way;
    float x;

    explicit Approach(Trial& trial)
        : way(trial.choice("leftward", 2) == 1 ? -1 : 1), x(800 - way * trial.between("start", 600, 616)) {}
};

void seams(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const float speed = trial.speed(1200);
    World world = worldOnTiles(trial, 16);
    const Approach approach{trial};
    const BodyId slider = world.create({.hitbox = box(size),
                                        .position = {approach.x, -size.y / 2},
                                        .velocity = {approach.way * speed, 0},
                                        .friction = 0});
    trial.run(world, 1, [&] {
        const Vec2 velocity = world.velocity(slider);
        trial.measureRelative("speed", std::copysign(length(velocity), velocity.x) - approach.way * speed, speed, 0.1);
    });
}

void landAcrossTiles(Trial& trial) {
    constexpr float speed = 300;
    const float width = trial.scaleBetween("width", 8, 100);
    const float height = trial.between("height", 4, width);
    const Vec2 end{(width - height) / 2, 0};
    World world = worldOnTiles(trial, static_cast<float>(trial.count("tile", 8, 24)));
    const Approach approach{trial};
    const BodyId lander =
        world.create({.hitbox = trial.choice("capsule", 2) == 1 ? capsule(-end, end, height / 2) : box({width, height}),
                      .position = {approach.x, -width - trial.between("drop", 100, 400)},
                      .angle = degrees(trial.between("angle", 0, 180)),
                      .velocity = {approach.way * speed, 0},
                      .friction = 0});
    trial.run(world, 3,
              [&] { trial.measureRelative("speed", world.velocity(lander).x - approach.way * speed, speed, 0.1); });
}

void rollOverTiles(Trial& trial) {
    const float radius = trial.between("radius", 4, 12);
    const float speed = trial.speed(700);
    World world = worldOnTiles(trial, 16);
    const Approach approach{trial};
    const BodyId ball =
        world.create({.hitbox = circle(radius),
                      .position = {approach.x, -radius},
                      .velocity = {approach.way * speed, 0},
                      .spin = radians(approach.way * speed / radius),
                      .restitution = trial.choice("bouncy", 2) == 1 ? trial.between("restitution", 0.1F, 1) : 0});
    trial.run(world, 1.8, [&] {
        trial.measureRelative("speed", world.velocity(ball).x - approach.way * speed, speed, 0.1);
        trial.measure("hop", std::max(-radius - world.position(ball).y, 0.0F), pixels(0.05));
    });
}

void insidePolygon(Trial& trial) {
    const int sides = trial.count("sides", 32, 128);
    const float size = trial.between("polygon radius", 150, 600);
    const float radius = trial.radius();
    const float speed = trial.speed(1000);
    const double turn = 2 * std::numbers::pi / sides;
    World world = trial.world();
    const std::vector<Hitbox> ring = ringOfSegments(size, sides);
    for (const Hitbox& hitbox : trial.choice("one body", 2) == 1 ? std::vector{group(ring)} : ring)
        world.create({.type = BodyType::Static, .hitbox = hitbox});
    Angle travelled = radians(turn / 2);
    const Vec2 outward = direction(travelled);
    const BodyId ball = world.create({.hitbox = circle(radius),
                                      .position = outward * (size * direction(travelled).x - radius),
                                      .velocity = perpendicular(outward) * speed,
                                      .friction = 0});
    trial.run(world, std::min(2 * std::numbers::pi * size / speed, 10.0), [&] {
        travelled += (angleOf(world.position(ball)) - travelled).wrapped();
        // Very near a corner, the ball may be counted on either side of it.
        const auto errorAt = [&](double shift) {
            const double corners = std::floor(travelled.asPreciseRadians() / turn + shift);
            return std::abs(length(world.velocity(ball)) / (speed * std::pow(std::cos(turn), corners)) - 1);
        };
        trial.measureRelative("speed", std::min(errorAt(-0.1), errorAt(0.1)), 1, 2);
    });
}

} // namespace

std::vector<Law> seamLaws() {
    return {{18, "A frictionless box slides over flush tiles", seams},
            {42, "A ball runs round the inside of a polygon", insidePolygon, 1, false},
            {43, "A box or capsule lands across flush tiles", landAcrossTiles, 1, false},
            {44, "A ball rolls over flush tiles without a hop", rollOverTiles, 1, false}};
}

} // namespace carom::laws
