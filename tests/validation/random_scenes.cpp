#include "random_scenes.hpp"

#include "support/random.hpp"

#include <cmath>

namespace carom::test {
namespace {

float scaleBetween(Random& random, float low, float high) {
    return low * std::pow(high / low, random.uniform(0, 1));
}

Hitbox star(Random& random, float size) {
    std::vector<Vec2> points(2 * static_cast<std::size_t>(random.between(3, 6)));
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = direction(degrees(360.0 * static_cast<double>(i) / static_cast<double>(points.size()))) *
                    (i % 2 == 0 ? size : size * random.uniform(0.3F, 0.6F));
    return polygon(points);
}

Hitbox randomHitbox(Random& random, float size) {
    switch (random.below(8)) {
    case 0:
    case 1:
        return circle(size);
    case 2:
        return box({2 * size, size * random.uniform(0.2F, 2)});
    case 3:
        return star(random, size);
    case 4:
        return group({Hitbox{random.shape(size)}.named("left").at({-size / 2, 0}),
                      Hitbox{random.shape(size)}.named("right").at({size / 2, 0}),
                      circle(2 * size).named("eye").as(Role::Sensor)});
    case 5:
        return random.chance(0.3F) ? animated({{box({size, size})}, {box({1.5F * size, size})}})
                                   : capsule({-size, 0}, {size, 0}, size / 2);
    default:
        return random.shape(size);
    }
}

BodyDef obstacle(Random& random, const Rect& area) {
    BodyDef body{.type = BodyType::Static, .position = random.point(area), .friction = random.uniform(0, 1)};
    switch (random.below(5)) {
    case 0:
        body.hitbox = box({300, 10}).oneWay();
        break;
    case 1:
        body.hitbox =
            tileGrid({.columns = 12, .rows = 1, .tiles = {box({16, 16})}, .cells = std::vector<TileId>(12, 1)});
        break;
    case 2:
        body.type = BodyType::Kinematic;
        body.hitbox = box({120, 16});
        body.velocity = random.point(60);
        body.spin = random.angle();
        break;
    default:
        body.hitbox = randomHitbox(random, random.uniform(20, 120));
        body.angle = random.angle();
    }
    return body;
}

} // namespace

SceneDef randomScene(std::uint64_t seed) {
    Random random{seed};
    const Vec2 corner = random.chance(0.1F) ? random.point(20'000) : Vec2{};
    const Rect area{corner, corner + Vec2{random.uniform(300, 800), random.uniform(250, 600)}};
    const float speed = scaleBetween(random, 20, random.chance(0.15F) ? 12'000 : 1200);
    const float bounciness = random.chance(0.3F) ? 0 : random.uniform(0.3F, 1.5F);
    const float roughness = random.chance(0.25F) ? 0 : 1;
    SceneDef scene{.gravity = {0, random.chance(0.6F) ? random.uniform(200, 2000) : 0}};
    if (random.chance(0.85F))
        scene.walls =
            Walls{area, roughness * random.uniform(0, 1), random.chance(0.3F) ? std::min(bounciness, 1.0F) : 0};
    for (int count = random.between(0, 3); count > 0; --count)
        scene.bodies.push_back(obstacle(random, area));
    for (int count = random.between(2, 12); count > 0; --count) {
        const float size = scaleBetween(random, 3, 50);
        scene.bodies.push_back({.hitbox = randomHitbox(random, size),
                                .position = random.point({area.min + Vec2{size, size}, area.max - Vec2{size, size}}),
                                .angle = random.chance(0.5F) ? random.angle() : Angle{},
                                .scale = random.chance(0.1F) ? Vec2{-1, random.uniform(0.5F, 1.5F)} : Vec2{1, 1},
                                .velocity = random.point(speed),
                                .spin = random.chance(0.4F) ? random.angle() * 4 : Angle{},
                                .friction = roughness * random.uniform(0, 1),
                                .restitution = std::min(bounciness * random.uniform(0.5F, 1), 1.0F),
                                .damping = random.chance(0.15F) ? random.uniform(0, 3) : 0,
                                .fixedRotation = random.chance(0.1F)});
        if (random.chance(0.2F))
            scene.bodies.back().mass = scaleBetween(random, 1, 10'000);
    }
    for (std::size_t i = 0; i < scene.bodies.size(); ++i)
        scene.bodies[i].name = "body" + std::to_string(i);
    return scene;
}

} // namespace carom::test
