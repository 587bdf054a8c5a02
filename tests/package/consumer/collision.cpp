#include <carom/collision/world.hpp>

#include <cmath>

int main() {
    carom::World world;
    world.create({.type = carom::BodyType::Static, .hitbox = carom::box({200, 20}), .position = {0, 110}});
    const carom::BodyId ball = world.create({.hitbox = carom::circle(10), .velocity = {0, 300}});
    for (int i = 0; i < 60; ++i)
        world.step();
    // The floor's top is at 100.
    return std::abs(world.position(ball).y - 90) < 0.5F ? 0 : 1;
}
