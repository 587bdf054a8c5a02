#include "laws.hpp"

#include <algorithm>

namespace carom::laws {

Trial Law::attempt(const Conditions& conditions, unsigned seed) const {
    Trial trial{conditions, seed * 100 + static_cast<unsigned>(number)};
    body(trial);
    return trial;
}

std::vector<Law> allLaws() {
    std::vector<Law> laws;
    for (const auto& some : {impactLaws(), flightLaws(), contactLaws()})
        laws.insert(laws.end(), some.begin(), some.end());
    std::ranges::sort(laws, {}, &Law::number);
    return laws;
}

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

} // namespace carom::laws
