// Laws of bodies that slide, roll and rest under gravity.
#include "laws.hpp"

#include <algorithm>
#include <cmath>

namespace carom::laws {
namespace {

void slideToRest(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const float speed = trial.speed(1200);
    const float friction = trial.friction();
    World world = worldOnSlab(trial, friction);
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
    World world = worldOnSlab(trial, friction);
    const BodyId disc = world.create(
        {.hitbox = circle(radius), .position = {0, -radius}, .velocity = {speed, 0}, .friction = friction});
    trial.run(world, speed / (3 * friction * gravity) + 0.5);
    const double expected = speed * 2.0 / 3;
    trial.measureRelative("speed", world.velocity(disc).x - expected, expected, 1);
    trial.measureRelative("spin", world.spin(disc).asRadians() * radius - expected, expected, 1);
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
        World world = worldOnSlab(trial, friction, gravity, place);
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

void cart(Trial& trial) {
    const float width = trial.between("width", 50, 100);
    const float height = trial.between("height", 8, width / 3);
    const Vec2 velocity{trial.speed(1200), 0};
    const float restitution = trial.between("restitution", 0.1F, 1);
    const float delay = trial.between("delay", 0.1F, 1);
    World world = worldOnSlab(trial, 0.3F);
    world.create({.type = BodyType::Static,
                  .hitbox = box({20, -50}, {40, 100}),
                  .position = {width / 2 + velocity.x * delay, 0},
                  .restitution = restitution});
    const BodyId carrier = world.create(
        {.hitbox = box({width, height}), .position = {0, -height / 2}, .velocity = velocity, .friction = 0});
    const float riderMass = width * height * trial.scaleBetween("rider's share of the mass", 0.001F, 0.05F);
    const int riders = trial.count("riders", 1, 4);
    for (int rider = 0; rider < riders; ++rider) {
        const float side = trial.any(4, 8);
        world.create({.hitbox = trial.fraction() < 0.5 ? box({side, side}) : circle(side / 2),
                      .position = {10 * static_cast<float>(rider) - 18, -height - side / 2},
                      .velocity = velocity,
                      .mass = riderMass});
    }
    trial.run(world, delay + 3 * trial.stepSeconds());
    const double expected = restitution * velocity.x;
    trial.measureRelative("speed", world.velocity(carrier).x + expected, expected, 1);
}

} // namespace

std::vector<Law> contactLaws() {
    return {{19, "A box slides to rest after v² / 2μg", slideToRest},
            {20, "A box on a slope stays or slides", slope},
            {21, "A sliding disc rolls on at 2/3 of its speed", roll},
            {25, "A ball drops into a cup of three parts", cup},
            {27, "A wedge lands at (100,000, 100,000)", farFromOrigin},
            {30, "A cart with loose riders rebounds from a bumper", cart, 1, false}};
}

} // namespace carom::laws
