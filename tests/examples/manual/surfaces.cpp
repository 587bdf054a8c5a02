// The samples of docs/surfaces.md.
#include "support/catch.hpp"

#include <carom/collision/world.hpp>

using namespace carom;

namespace {

void stepFor(World& world, int steps) {
    for (int step = 0; step < steps; ++step)
        world.step();
}

} // namespace

TEST_CASE("surfaces.md: materials, impact events and the predicate") {
    constexpr MaterialId ice = 1;
    World world{{.gravity = {0, 980}}};
    const Hitbox level = group({
        box({100, 10}, {200, 20}).named("ice").friction(0).materialId(ice),
        box({300, 10}, {200, 20}).named("belt").friction(1).surfaceSpeed(120),
        circle({450, -10}, 20).named("bumper").restitution(1.5F),
    });
    const BodyId ground = world.create({.type = BodyType::Static, .hitbox = level});
    const BodyId crate = world.create({.hitbox = box({20, 10}), .position = {280, -5}});
    stepFor(world, 30);
    CHECK_THAT(world.velocity(crate).x, WithinRel(120.F, 0.01F));

    world.setMaterial(ground, "belt", {.surfaceSpeed = -120});
    world.setMask(ground, "bumper", {}); // Nothing meets it any more.
    stepFor(world, 40);
    CHECK_THAT(world.velocity(crate).x, WithinRel(-120.F, 0.01F));

    const BodyId ball = world.create({.hitbox = circle(5), .position = {50, -6}, .velocity = {0, 300}});
    std::vector<MaterialId> sounds;
    const auto playSound = [&](MaterialId material, float) { sounds.push_back(material); };
    world.setImpactSpeed(ball, 40);
    world.step();
    for (const ImpactEvent& impact : world.impacts())
        playSound(impact.materialB, impact.speed);
    CHECK(sounds == std::vector{ice});

    const BodyId ghost = ball;
    world.setFiltersContacts(ghost, true);
    world.setContactPredicate([&](const Touch& touch) { return touch.materialA != ice && touch.materialB != ice; });
    stepFor(world, 30);
    CHECK(world.position(ghost).y > 100);
}

TEST_CASE("surfaces.md: a pond and an explosion") {
    World world{{.gravity = {0, 980}}};
    const Hitbox pond = box({0, 100}, {800, 200}).field({.density = 1, .drag = 3}); // Its surface is at y = 0.
    world.create({.type = BodyType::Static, .hitbox = pond});
    const BodyId raft = world.create({.hitbox = box({80, 20}).density(0.25F), .position = {0, -50}});
    stepFor(world, 1500);
    CHECK_THAT(world.position(raft).y, WithinAbs(-5, 0.1));

    float damage = 0;
    const Explosion blast{.center = {0, 0}, .radius = 60, .falloff = 120, .impulsePerWidth = 4000, .shields = {1}};
    for (const ExplosionHit& hit : world.explode(blast))
        damage += 50 * hit.strength;
    CHECK(damage == 50);
    CHECK(world.velocity(raft).y < 0);
}
