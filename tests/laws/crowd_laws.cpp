// Laws of many bodies that are stirred, struck or squeezed.
#include "laws.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace carom::laws {
namespace {

/// A capsule, a box or a circle, by turns, that fits in a square of this size.
Hitbox smallShape(std::size_t index, float size) {
    if (index % 3 == 0)
        return capsule({-size / 4, 0}, {size / 4, 0}, size / 4);
    return index % 3 == 1 ? box({size, size}) : circle(size / 2);
}

/// The middle of a cell in a square grid of unit cells that is centred on the origin.
Vec2 gridCell(int index, int columns) {
    const int row = index / columns;
    const float middle = static_cast<float>(columns - 1) / 2;
    return {static_cast<float>(index % columns) - middle, static_cast<float>(row) - middle};
}

/// Runs a world, and forbids that the origin of any of these bodies is ever at a place that `isOut`.
void keepIn(Trial& trial, World& world, const std::vector<BodyId>& bodies, double seconds,
            const std::function<bool(Vec2)>& isOut) {
    std::set<std::size_t> escaped;
    trial.run(world, seconds, [&] {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            if (isOut(world.position(bodies[index])))
                escaped.insert(index);
        }
    });
    trial.forbid("escapes", static_cast<double>(escaped.size()));
}

std::array<double, 2> centerOfMass(const World& world, const std::vector<BodyId>& bodies) {
    double total = 0;
    std::array<double, 2> moment{};
    for (const BodyId body : bodies) {
        const MassProperties mass = world.mass(body);
        total += mass.mass;
        moment[0] += double{mass.mass} * mass.center.x;
        moment[1] += double{mass.mass} * mass.center.y;
    }
    return {moment[0] / total, moment[1] / total};
}

void driftingVice(Trial& trial) {
    const Vec2 heading = trial.heading();
    const Vec2 drift = heading * trial.speed(900, "drift");
    const float size = trial.between("size", 4, 16);
    const float pitch = size * trial.between("pitch over size", 1.1F, 2);
    const float restitution = trial.between("restitution", 0.1F, 0.9F);
    World world = trial.world();
    std::vector<BodyId> bodies;
    for (const float side : {-1.0F, 1.0F}) {
        bodies.push_back(world.create({.hitbox = box({40, 30 * pitch}),
                                       .position = {side * (10 * pitch + 40), 0},
                                       .velocity = drift - Vec2{side * 500, 0},
                                       .mass = 2000}));
    }
    const unsigned shapes = trial.choice("circles, boxes or mixed", 3);
    for (int index = 0; index < 400; ++index) {
        const Vec2 jitter = Vec2{trial.any(-1, 1), trial.any(-1, 1)} * ((pitch - size) / 2);
        bodies.push_back(world.create({.hitbox = smallShape(shapes == 2 ? bodies.size() : 2 - shapes, size),
                                       .position = gridCell(index, 20) * pitch + jitter,
                                       .velocity = drift,
                                       .mass = 1,
                                       .restitution = restitution}));
    }
    const auto start = centerOfMass(world, bodies);
    double time = 0;
    trial.run(world, 1, [&] {
        time += trial.stepSeconds();
        const auto center = centerOfMass(world, bodies);
        trial.measure("centre of mass",
                      std::hypot(center[0] - start[0] - drift.x * time, center[1] - start[1] - drift.y * time),
                      pixels(0.5));
    });
}

void paddleInRing(Trial& trial) {
    const float size = trial.between("size", 8, 20);
    const float radius = 30 * size;
    const float clearance = trial.between("clearance", 0, 2 * size);
    const float way = trial.choice("anticlockwise", 2) == 1 ? -1 : 1;
    World world = worldWithGravity(trial, 320);
    world.create({.type = BodyType::Static, .hitbox = group(ringOfSegments(radius, 120)), .friction = 0.1F});
    world.create({.type = BodyType::Kinematic,
                  .hitbox = box({size, radius - 2 * clearance}),
                  .position = {0, radius / 2},
                  .spin = degrees(way * trial.between("spin", 60, 330)),
                  .friction = 0.1F});
    std::vector<BodyId> bodies;
    for (int index = 0; bodies.size() < 1000; ++index) {
        const Vec2 place = gridCell(index, 55) * (-1.1F * size);
        if (length(place) < radius - size && std::abs(place.x) > size) {
            bodies.push_back(world.create(
                {.hitbox = smallShape(bodies.size(), size), .position = place, .friction = 0.1F, .restitution = 0.1F}));
        }
    }
    keepIn(trial, world, bodies, 5, [&](Vec2 place) { return length(place) > radius; });
}

void hammerOnSegment(Trial& trial) {
    constexpr float reach = 10'000;
    const float size = trial.between("size", 4, 16);
    const float side = trial.between("heavy side", 40, 100);
    const int layers = trial.count("layers", 1, 3);
    World world = trial.world({.gravity = {0, gravity}}, Vec2{companyWidth - reach, 0});
    world.create({.type = BodyType::Static, .hitbox = segment({-reach, 0}, {reach, 0})});
    const unsigned shapes = trial.choice("circles, boxes or mixed", 3);
    std::vector<BodyId> bodies;
    for (int layer = 0; layer < layers; ++layer) {
        for (int column = -5; column <= 5; ++column) {
            const Vec2 cell{1.1F * static_cast<float>(column), -0.5F - static_cast<float>(layer)};
            bodies.push_back(world.create({.hitbox = smallShape(shapes == 2 ? bodies.size() : 2 - shapes, size),
                                           .position = cell * size,
                                           .mass = 1}));
        }
    }
    bodies.push_back(world.create({.hitbox = box({side, side}),
                                   .position = {trial.between("x", -size, size), -side - trial.between("y", 60, 160)},
                                   .angle = degrees(trial.choice("tilted", 2) == 1 ? trial.between("tilt", 0, 90) : 0),
                                   .velocity = {0, 2000},
                                   .mass = trial.scaleBetween("mass ratio", 10, 10'000)}));
    // A body that is squirted off the end of the floor has not gone through it.
    keepIn(trial, world, bodies, 2, [&](Vec2 place) { return place.y > 0 && std::abs(place.x) < reach; });
}

void turningDrum(Trial& trial) {
    const float size = trial.between("size", 8, 20);
    const float half = size * trial.between("half width over size", 8, 15);
    const std::array shapes{capsule({-size / 3, 0}, {size / 3, 0}, size / 6), box({size, size / 2}),
                            group({box({size, size / 4}), box({size / 4, size})})};
    World world = worldWithGravity(trial);
    const BodyId drum = world.create({.type = BodyType::Kinematic,
                                      .hitbox = frameAround({{-half, -half}, {half, half}}, 10),
                                      .spin = degrees(trial.between("spin", 30, 300))});
    std::vector<BodyId> bodies;
    bodies.reserve(100);
    for (int index = 0; index < 100; ++index) {
        bodies.push_back(world.create({.hitbox = shapes.at(bodies.size() % 3),
                                       .position = gridCell(index, 10) * (1.5F * size),
                                       .angle = degrees(trial.any(0, 360))}));
    }
    keepIn(trial, world, bodies, 10, [&](Vec2 place) {
        const Vec2 local = rotated(place, -world.angle(drum));
        return std::max(std::abs(local.x), std::abs(local.y)) > half + 10;
    });
}

void risingLift(Trial& trial) {
    constexpr float reach = 4000;
    const float largest = trial.between("largest side", 8, 48);
    const float drop = trial.between("drop", 100, 600);
    World world = worldWithGravity(trial);
    const BodyId lift =
        world.create({.type = BodyType::Kinematic, .hitbox = box({2 * reach, 8}), .velocity = {0, -trial.speed(600)}});
    std::vector<BodyId> crates;
    crates.reserve(30);
    for (int index = 0; index < 30; ++index) {
        const float side = trial.any(largest / 2, largest);
        crates.push_back(world.create({.hitbox = box({side, side}),
                                       .position = (gridCell(index, 5) - Vec2{0, 4}) * (1.5F * largest) - Vec2{0, drop},
                                       .angle = degrees(trial.any(0, 90)),
                                       .spin = degrees(trial.any(-720, 720))}));
    }
    keepIn(trial, world, crates, 3,
           [&](Vec2 place) { return place.y > world.position(lift).y + 4 && std::abs(place.x) < reach; });
}

void overfullBox(Trial& trial) {
    const int columns = trial.count("columns", 2, 14);
    const float radius = trial.radius();
    const float pitch = 2 * radius * trial.between("share of the width", 0.75F, 0.85F);
    const float half = pitch * static_cast<float>(columns) / 2;
    const Rect inside{{-half, -half}, {half, half}};
    const float jitter = trial.choice("jittered", 2) == 1 ? radius / 10 : 0;
    // The company would not fit within the world's own walls.
    const bool ownWalls = trial.choice("the world's walls", 2) == 1 && !trial.inCompany();
    World world = trial.world();
    if (ownWalls)
        world.setWalls(Walls{inside});
    else
        world.create({.type = BodyType::Static, .hitbox = frameAround(inside, 100)});
    std::vector<std::pair<BodyId, Vec2>> balls;
    for (int index = 0; index < columns * columns; ++index) {
        const Vec2 place = gridCell(index, columns) * pitch + Vec2{trial.any(-1, 1), trial.any(-1, 1)} * jitter;
        balls.emplace_back(world.create({.hitbox = circle(radius), .position = place}), place);
    }
    trial.run(world, 10);
    for (auto& [ball, place] : balls)
        place = world.position(ball);
    trial.run(world, 0.5, [&] {
        for (auto& [ball, place] : balls) {
            trial.measure("move in a step", length(world.position(ball) - place), pixels(0.1));
            place = world.position(ball);
        }
    });
}

} // namespace

std::vector<Law> crowdLaws() {
    return {{32, "A drifting vice keeps its momentum", driftingVice, 10, false},
            {33, "A paddle stirs 1,000 bodies in a ring of segments", paddleInRing, longScene, false},
            {34, "A heavy box drives no small body through a segment", hammerOnSegment, 2, false},
            {35, "100 small bodies stay in a turning drum", turningDrum, 10, false},
            {36, "30 crates land on a thin, rising lift", risingLift, 4, false},
            {41, "Balls in too small a box come to rest", overfullBox, 10, false}};
}

} // namespace carom::laws
