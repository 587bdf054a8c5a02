// Laws of bodies that slide, roll and rest under gravity.
#include "laws.hpp"

#include <algorithm>
#include <cmath>

namespace carom::laws {
namespace {

World worldWithGravity(const Trial& trial) {
    return trial.world({.gravity = {0, gravity}});
}

/// At most half as high as it is wide, which no friction below 2 can tip.
Vec2 flatSize(Trial& trial) {
    const float width = trial.scaleBetween("width", 8, 100);
    return {width, trial.between("height", 4, width / 2)};
}

/// Lays a row of 16 px tiles along y = 0: as parts of one body, as a body each, or as a tile grid.
void layTiles(World& world, unsigned layout, int count) {
    const Hitbox tile = box({8, 8}, {16, 16});
    std::vector<Hitbox> parts;
    for (int column = 0; column < count; ++column) {
        const Vec2 corner{16 * static_cast<float>(column), 0};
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
                      .hitbox = tileGrid({.columns = count, .rows = 1, .tiles = {tile}, .cells = cells})});
    }
}

void seams(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const float speed = trial.speed(1200);
    const float way = trial.choice("leftward", 2) == 1 ? -1 : 1;
    World world = worldWithGravity(trial);
    layTiles(world, trial.choice("layout", 3), 100);
    const BodyId slider = world.create({.hitbox = box(size),
                                        .position = {800 - way * trial.between("start", 600, 616), -size.y / 2},
                                        .velocity = {way * speed, 0},
                                        .friction = 0});
    trial.run(world, 1, [&] {
        const Vec2 velocity = world.velocity(slider);
        trial.measureRelative("speed", std::copysign(length(velocity), velocity.x) - way * speed, speed, 0.1);
    });
}

void slideToRest(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const float speed = trial.speed(1200);
    const float friction = trial.friction();
    World world = worldWithGravity(trial);
    world.create(slab(friction));
    const BodyId slider =
        world.create({.hitbox = box(size), .position = {0, -size.y / 2}, .velocity = {speed, 0}, .friction = friction});
    trial.run(world, speed / (friction * gravity) + 0.5);
    const double expected = speed * speed / (2 * friction * gravity);
    trial.measureRelative("distance", world.position(slider).x - expected, expected, 1);
}

void slope(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const float friction = trial.friction();
    const Angle critical = radians(std::atan(friction));
    const auto release = [&](World& world, Angle tilt) {
        world.create(slab(friction, {{}, tilt}));
        return world.create(
            {.hitbox = box(size), .position = rotated({0, -size.y / 2}, tilt), .angle = tilt, .friction = friction});
    };

    World gentle = worldWithGravity(trial);
    const BodyId stayer = release(gentle, critical * trial.between("share of critical slope", 0.1F, 0.95F));
    const Vec2 start = gentle.position(stayer);
    trial.run(gentle, 5);
    trial.measure("creep", length(gentle.position(stayer) - start), pixels(0.25));

    World steep = worldWithGravity(trial);
    const Angle tilt = critical + degrees(trial.scaleBetween("degrees past critical", 1, 35));
    const BodyId slider = release(steep, tilt);
    const Vec2 downhill = direction(tilt);
    const double expected = gravity * (downhill.y - friction * downhill.x) * trial.run(steep, 2);
    trial.measureRelative("speed", dot(steep.velocity(slider), downhill) - expected, expected, 1);
}

void roll(Trial& trial) {
    const float radius = trial.radius();
    const float speed = trial.speed(1200);
    const float friction = trial.friction();
    World world = worldWithGravity(trial);
    world.create(slab(friction));
    const BodyId disc = world.create(
        {.hitbox = circle(radius), .position = {0, -radius}, .velocity = {speed, 0}, .friction = friction});
    trial.run(world, speed / (3 * friction * gravity) + 0.5);
    const double expected = speed * 2.0 / 3;
    trial.measureRelative("speed", world.velocity(disc).x - expected, expected, 1);
    trial.measureRelative("spin", world.spin(disc).asRadians() * radius - expected, expected, 1);
}

void staysPut(Trial& trial, World& world, BodyId body, double seconds) {
    const Vec2 start = world.position(body);
    trial.run(world, seconds, [&] { trial.measure("drift", length(world.position(body) - start), pixels(2)); });
}

void tower(Trial& trial) {
    const float friction = trial.friction();
    World world = worldWithGravity(trial);
    world.create(slab(friction));
    BodyId top;
    for (int level = 0; level < 10; ++level) {
        const Vec2 position{trial.between("x " + std::to_string(level), -1, 1), -16 - 32 * static_cast<float>(level)};
        top = world.create({.hitbox = box({32, 32}), .position = position, .friction = friction});
    }
    staysPut(trial, world, top, 20);
}

void heavyOnLight(Trial& trial) {
    const float side = trial.scaleBetween("side", 4, 100);
    const float friction = trial.friction();
    World world = worldWithGravity(trial);
    world.create(slab(friction));
    const Hitbox square = box({side, side});
    world.create({.hitbox = square, .position = {0, -0.5F * side}, .mass = 1, .friction = friction});
    staysPut(trial, world,
             world.create({.hitbox = square, .position = {0, -1.5F * side}, .mass = 100, .friction = friction}), 5);
}

void cup(Trial& trial) {
    const float radius = trial.radius();
    const float room = trial.between("room", 2, 40);
    const float thickness = trial.between("thickness", 4, 20);
    const float side = radius + room + thickness / 2;
    const float depth = 2 * radius + 20;
    World world = worldWithGravity(trial);
    world.create({.type = BodyType::Static,
                  .hitbox = group({box({-side, -depth / 2}, {thickness, depth}).named("left"),
                                   box({side, -depth / 2}, {thickness, depth}).named("right"),
                                   box({0, thickness / 2}, {2 * side + thickness, thickness}).named("base")})});
    const float x = trial.between("x", 1 - room, room - 1);
    const BodyId ball = world.create(
        {.hitbox = circle(radius), .position = {x, -depth - radius - trial.drop()}, .report = Report::Contacts});
    int onBase = 0;
    int elsewhere = 0;
    trial.run(world, 3, [&] {
        for (const TouchEvent& event : world.partEvents())
            ++(event.partA.is("base") || event.partB.is("base") ? onBase : elsewhere);
    });
    trial.measure("position", length(world.position(ball) - Vec2{x, -radius}), pixels(0.25));
    trial.forbid("wrong events", elsewhere + std::abs(onBase - 1));
}

void farFromOrigin(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const std::vector<Vec2> corners{{0, 0}, {size.x, 0}, {size.x * trial.between("apex", 0, 1), -size.y}};
    const float drop = trial.drop();
    const float friction = trial.friction();
    const Angle tilt = degrees(trial.choice("tilted", 2) == 1 ? trial.between("tilt", -5, 5) : 0);
    const auto land = [&](Vec2 place) {
        World world = worldWithGravity(trial);
        world.create(slab(friction, {place}));
        const BodyId wedge = world.create(
            {.hitbox = polygon(corners), .position = place - Vec2{0, drop}, .angle = tilt, .friction = friction});
        trial.run(world, 4);
        return Transform::from({world.position(wedge) - place, world.angle(wedge)});
    };
    const Transform atOrigin = land({});
    const Transform farAway = land({100'000, 100'000});
    float lowest = -drop;
    for (const Vec2 corner : corners) {
        trial.measure("difference", length(farAway.apply(corner) - atOrigin.apply(corner)), pixels(0.25));
        lowest = std::max(lowest, farAway.apply(corner).y);
    }
    trial.measure("height at rest", lowest, pixels(0.25));
}

} // namespace

std::vector<Law> contactLaws() {
    return {{18, "A frictionless box slides over flush tiles", seams},
            {19, "A box slides to rest after v² / 2μg", slideToRest},
            {20, "A box on a slope stays or slides", slope},
            {21, "A sliding disc rolls on at 2/3 of its speed", roll},
            {23, "A tower of ten boxes stands for 20 s", tower, 2, false},
            {24, "A box rests on one 100 times lighter", heavyOnLight, 1, false},
            {25, "A ball drops into a cup of three parts", cup},
            {27, "A wedge lands at (100,000, 100,000)", farFromOrigin}};
}

} // namespace carom::laws
