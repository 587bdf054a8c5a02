#include "random_scenes.hpp"

#include "support/random.hpp"

#include <cmath>
#include <utility>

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

JointDef randomJoint(Random& random, Vec2 from, Vec2 to) {
    JointDef def{.type = static_cast<JointType>(random.below(6)), .anchor = to + random.point(20)};
    const bool slides = def.type == JointType::Slider || def.type == JointType::Wheel;
    if (slides)
        def.axis = direction(random.angle());
    if (def.type == JointType::Distance)
        def.anchorB = std::exchange(def.anchor, from);
    const float travel = def.anchorB ? length(*def.anchorB - def.anchor) : 0;
    if (def.type == JointType::Hinge && random.chance(0.5F))
        def.angleLimits = {degrees(-random.uniform(0, 400)), degrees(random.uniform(0, 90))};
    if ((slides || def.anchorB) && random.chance(0.5F))
        def.lengthLimits = {slides ? -random.uniform(0, 80) : travel * random.uniform(0, 1),
                            travel + random.uniform(0, 80)};
    if ((def.type == JointType::Hinge || def.type == JointType::Wheel) && random.chance(0.4F))
        def.angularMotor = {random.angle(), scaleBetween(random, 1e4F, 1e8F)};
    if ((def.type == JointType::Slider || def.anchorB) && random.chance(0.4F))
        def.linearMotor = {random.uniform(-100, 100), scaleBetween(random, 1e3F, 1e7F)};
    if (random.chance(0.4F))
        def.spring = {random.uniform(0.5F, 5), random.uniform(0, 1)};
    if (def.type == JointType::Drag && random.chance(0.5F))
        def.maxForce = scaleBetween(random, 1e3F, 1e7F);
    if (random.chance(0.2F))
        def.breakForce = scaleBetween(random, 1e4F, 1e7F);
    def.collide = random.chance(0.2F);
    return def;
}

void addOptions(Random& random, BodyDef& body) {
    const auto maybe = [&](float low, float high) {
        return random.chance(0.25F) ? std::optional{random.uniform(low, high)} : std::nullopt;
    };
    if (body.hitbox.frameCount() == 1)
        body.hitbox =
            body.hitbox.material({maybe(0, 1), maybe(0, 1.3F), maybe(0.2F, 5), maybe(-200, 200), maybe(0, 0.3F)});
    body.angularDamping = maybe(0, 3);
    body.topSpeed = maybe(100, 1000);
    body.lockedAxes = random.chance(0.1F) ? static_cast<Axes>(random.below(4)) : Axes::None;
    body.enabled = random.chance(0.95F);
    body.collisionGroup = CollisionGroup{random.chance(0.2F) ? 1U : 0U};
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

SceneDef randomMachine(std::uint64_t seed) {
    SceneDef scene = randomScene(seed);
    Random random{~seed};
    for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
        addOptions(random, scene.bodies[b]);
        if (b == 0 || scene.bodies[b].type != BodyType::Dynamic)
            continue;
        if (random.chance(0.1F))
            scene.ignoredPairs.push_back({b - 1, b});
        const std::size_t a = random.below(b);
        const JointDef def = randomJoint(random, scene.bodies[a].position, scene.bodies[b].position);
        const bool toWorld = def.type == JointType::Drag || random.chance(0.3F);
        if (random.chance(0.4F))
            scene.joints.push_back({toWorld ? std::nullopt : std::optional{a}, b, def});
    }
    const ForceField field{.density = random.uniform(0, 2),
                           .drag = random.uniform(0, 4),
                           .flow = random.point(100),
                           .pointGravity = random.uniform(-500, 500)};
    scene.bodies.push_back({.name = "pool",
                            .type = BodyType::Static,
                            .hitbox = box({300, 200}).field(field),
                            .position = scene.bodies.back().position});
    return scene;
}

} // namespace carom::test
