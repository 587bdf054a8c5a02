// Laws of materials on parts, and of fields.
#include "laws.hpp"

#include <algorithm>
#include <cmath>

namespace carom::laws {
namespace {

/// A world whose floor is one body of two parts, which meet at `seam`. The company rests on the left one.
World worldOnTwoParts(const Trial& trial, float seam, const Material& left, const Material& right) {
    World world = trial.world({.gravity = {0, gravity}}, Vec2{seam - 1000, 0});
    world.create({.type = BodyType::Static,
                  .hitbox = group({box({-5000, 50}, {10'000, 100}).named("left").material(left),
                                   box({5000, 50}, {10'000, 100}).named("right").material(right)}),
                  .position = {seam, 0}});
    return world;
}

void iceThenSand(Trial& trial) {
    const float speed = trial.speed(1200);
    const float friction = trial.friction();
    const float runUp = trial.between("run-up", 10, 200);
    World world = worldOnTwoParts(trial, 0, {.friction = 0}, {.friction = friction});
    const BodyId slider =
        world.create({.hitbox = box({8, 2}), .position = {-runUp, -1}, .velocity = {speed, 0}, .friction = friction});
    trial.run(world, runUp / speed + speed / (friction * gravity) + 0.5);
    trial.measure("distance", world.position(slider).x - speed * speed / (2 * friction * gravity), pixels(8));
}

void belt(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const float speed = trial.speed(600);
    const float way = trial.choice("leftward", 2) == 1 ? -1 : 1;
    const float friction = trial.friction();
    World world = worldOnTwoParts(trial, -5000, {}, {.friction = friction, .surfaceSpeed = way * speed});
    const BodyId parcel = world.create({.hitbox = box(size), .position = {0, -size.y / 2}, .friction = friction});
    // The box takes a few steps to put its whole weight on the belt.
    double time = trial.run(world, 0.1);
    trial.run(world, speed / (friction * gravity) + 1, [&] {
        time += trial.stepSeconds();
        const double expected = std::min<double>(friction * gravity * time, speed);
        trial.measureRelative("speed", way * world.velocity(parcel).x - expected, expected, 1);
    });
}

void kickingBumper(Trial& trial) {
    const float radius = trial.radius();
    const float speed = trial.speed(3000);
    const float restitution = trial.between("restitution", 1.1F, 2);
    const float delay = trial.between("delay", 0.005F, 0.1F);
    const Vec2 axis = trial.heading();
    const Hitbox bumper = trial.choice("round", 2) == 1 ? circle({20, 0}, 20) : box({20, 0}, {40, 40});
    World world = trial.world();
    world.create({.type = BodyType::Static,
                  .hitbox = group({bumper.named("bumper").restitution(restitution), box({60, 0}, {40, 200})}),
                  .angle = angleOf(axis)});
    const BodyId ball = world.create(
        {.hitbox = circle(radius), .position = axis * (-radius - speed * delay), .velocity = axis * speed});
    trial.run(world, delay + 0.1);
    const Vec2 expected = axis * (-restitution * speed);
    trial.measureRelative("velocity", length(world.velocity(ball) - expected), length(expected), 0.1);
}

void hammerSpins(Trial& trial) {
    const Vec2 handle{trial.between("handle length", 20, 100), trial.between("handle width", 4, 10)};
    const Vec2 head{trial.between("head length", 4, 30), trial.between("head width", 4, 30)};
    const float density = trial.scaleBetween("density", 2, 50);
    const Vec2 headCenter{(handle.x + head.x) / 2, trial.between("head offset", -2, 2)};
    const float headMass = density * head.x * head.y;
    const Vec2 center = headCenter * (headMass / (headMass + handle.x * handle.y));
    World world = trial.world();
    const BodyId hammer =
        world.create({.hitbox = group({box(handle), box(headCenter, head).named("head").density(density)}),
                      .spin = degrees(trial.between("spin", 180, 1800))});
    trial.run(world, 2, [&] {
        trial.measure("centre", length(Transform::from(world.pose(hammer)).apply(center) - center), pixels(0.25));
    });
}

void floatingPlank(Trial& trial) {
    const float width = trial.between("width", 40, 100);
    const float height = trial.between("height", 4, width / 4);
    const float density = trial.between("density", 0.2F, 0.8F);
    World world = worldWithGravity(trial);
    world.create({.type = BodyType::Static,
                  .hitbox = box({0, 1000}, {4000, 2000}).field({.density = 1, .drag = trial.between("drag", 3, 6)})});
    const BodyId plank = world.create({.hitbox = box({width, height}).density(density),
                                       .position = {0, -trial.between("drop", 100, 300)},
                                       .angle = degrees(trial.between("tilt", 5, 60))});
    trial.run(world, 25);
    trial.run(world, 1, [&] {
        trial.measure("draught", world.position(plank).y + height / 2 - density * height, pixels(0.5));
        trial.measure("tilt", std::remainder(world.angle(plank).asDegrees(), 180), {0.5, "°"});
    });
}

void wind(Trial& trial) {
    const Vec2 heading = trial.heading();
    const Vec2 flow = heading * trial.speed(1200);
    const float drag = trial.scaleBetween("drag", 0.2F, 10);
    const float radius = trial.radius();
    World world = trial.world();
    world.create({.type = BodyType::Static, .hitbox = box({10'000, 10'000}).field({.drag = drag, .flow = flow})});
    const BodyId leaf =
        world.create({.hitbox = trial.choice("round", 2) == 1 ? circle(radius) : box({2 * radius, radius})});
    float time = 0;
    trial.run(world, 2, [&] {
        time += trial.stepSeconds();
        const Vec2 expected = flow * (1 - std::exp(-drag * time));
        trial.measureRelative("velocity", length(world.velocity(leaf) - expected), length(expected), 2);
    });
}

} // namespace

std::vector<Law> surfaceLaws() {
    return {{60, "A box slides from ice onto a rough part", iceThenSand, 1, false},
            {61, "A belt brings a box up to its speed", belt, 1, false},
            {62, "A bumper with a restitution above 1 kicks", kickingBumper, 1, false},
            {63, "A body with a dense part spins about its centre of mass", hammerSpins, 1, false},
            {64, "A plank floats level at the right depth", floatingPlank, 2, false},
            {65, "A wind takes a body up to its speed", wind, 1, false}};
}

} // namespace carom::laws
