#include "scenery.hpp"

#include <cmath>

namespace carom::laws {

BodyDef elasticBall(float radius, Vec2 position, Vec2 velocity) {
    return {.hitbox = circle(radius), .position = position, .velocity = velocity, .friction = 0, .restitution = 1};
}

BodyDef slab(float friction, Pose surface) {
    return {.type = BodyType::Static,
            .hitbox = box({0, 50}, {20'000, 100}),
            .position = surface.position,
            .angle = surface.angle,
            .friction = friction};
}

std::vector<Hitbox> ringOfSegments(float radius, int count) {
    const auto corner = [&](int index) { return direction(degrees(360.0 * (index % count) / count)) * radius; };
    std::vector<Hitbox> sides;
    sides.reserve(static_cast<std::size_t>(count));
    for (int side = 0; side < count; ++side)
        sides.push_back(segment(corner(side), corner(side + 1)));
    return sides;
}

Hitbox frameAround(const Rect& inside, float thickness) {
    const Vec2 center = inside.center();
    const Vec2 size = inside.size();
    const Vec2 sideways{(size.x + thickness) / 2, 0};
    const Vec2 down{0, (size.y + thickness) / 2};
    const Vec2 upright{thickness, size.y};
    const Vec2 level{size.x + 2 * thickness, thickness};
    return group({box(center - sideways, upright), box(center + sideways, upright), box(center - down, level),
                  box(center + down, level)});
}

Vec2 flatSize(Trial& trial) {
    const float width = trial.scaleBetween("width", 8, 100);
    return {width, trial.between("height", 4, width / 2)};
}

World worldWithGravity(const Trial& trial, float strength) {
    return trial.world({.gravity = {0, strength}});
}

World worldOnSlab(const Trial& trial, float friction, float strength, Vec2 place) {
    World world = trial.world({.gravity = {0, strength}}, place + Vec2{companyWidth - 10'000, 0});
    world.create(slab(friction, {place}));
    return world;
}

double kineticEnergy(const World& world, std::span<const BodyId> bodies) {
    double energy = 0;
    for (const BodyId body : bodies) {
        const MassProperties mass = world.mass(body);
        energy += mass.mass * std::pow(length(world.velocity(body)), 2) / 2 +
                  mass.inertia * std::pow(world.spin(body).asPreciseRadians(), 2) / 2;
    }
    return energy;
}

double peakHeight(const World& world, BodyId body) {
    return std::pow(world.velocity(body).y, 2) / (2 * world.settings().gravity.y) - world.position(body).y;
}

} // namespace carom::laws
