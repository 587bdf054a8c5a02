// The samples of hitboxes.md and events.md that pose, edit, detach and clash.
#include "support/catch.hpp"

#include <carom/collision/world.hpp>

using namespace carom;

TEST_CASE("The manual's skeleton waves, and then falls as a ragdoll") {
    const auto bone = [](const char* name, Vec2 pivot, Vec2 end, std::vector<Hitbox> inner = {}) {
        inner.push_back(capsule({}, end, 4));
        return group(inner).named(name).at(pivot);
    };
    const Hitbox skeleton = bone("spine", {}, {0, -30},
                                 {bone("head", {0, -30}, {0, -12}), bone("leg", {}, {6, 36}),
                                  bone("arm", {0, -26}, {16, 0}, {bone("hand", {16, 0}, {16, 0})})});
    World world{{.gravity = {0, 980}, .walls = Walls{{{-300, -300}, {300, 40}}}}};
    const BodyId hero = world.create({.type = BodyType::Kinematic, .hitbox = skeleton.as(Role::Hurt), .mass = 70});
    const std::array parts{world.part(hero, "arm"), world.part(hero, "hand")}; // Look them up once.
    for (int step = 1; step <= 10; ++step) {
        world.poseParts(hero, parts, std::array{Pose{{}, degrees(-4 * step)}, Pose{{}, degrees(-2 * step)}});
        world.step();
    }
    const std::vector<Limb> ragdoll = world.makeRagdoll(hero); // Five bodies and four hinges.

    CHECK((ragdoll.size() == 5 && world.jointCount() == 4));
    for (int step = 0; step < 300; ++step)
        world.step();
    for (const Limb& limb : ragdoll)
        CHECK((world.bounds(limb.body).max.y < 41 && world.bounds(limb.body).min.y > -30));
}

TEST_CASE("The manual's knight is edited, parries an arrow and drops his sword") {
    const Hitbox loaded = group({capsule({0, -10}, {0, 10}, 8).named("torso").as(Role::Hurt),
                                 box({0, -15}, {3, 60}).named("sword").at({20, 0}).as(Role::Hit)});

    const Hitbox duellist = loaded.changePart("sword", [](const Hitbox& sword) { return sword.clash(); });
    const Hitbox unarmed = loaded.removePart("sword");
    const Hitbox clubbed = loaded.replacePart("sword", capsule({}, {0, -30}, 5));
    const Hitbox crowned = loaded.addToPart("torso", circle({0, -22}, 4).named("crown"));
    const Hitbox statue = loaded.overrideRole(Role::Solid);
    CHECK((unarmed.pieces().size() == 1 && clubbed.pieces()[1].role == Role::Hit && crowned.pieces().size() == 3));
    CHECK(statue.pieces()[1].role == Role::Solid);

    World world;
    const BodyId knight = world.create({.type = BodyType::Kinematic, .hitbox = duellist});
    const BodyId arrow = world.create({.hitbox = circle(2).as(Role::Hit), .position = {90, 0}, .velocity = {-6000, 0}});
    world.step();
    for (const Clash& clash : world.clashes()) {
        if (clash.a == arrow || clash.b == arrow)
            world.destroy(arrow);
    }
    CHECK((world.hits().empty() && !world.contains(arrow)));

    const BodyId sword = world.detach(knight, "sword");
    world.applyImpulse(sword, Vec2{0, -200} * world.mass(sword).mass);
    CHECK_THAT(world.velocity(sword).y, WithinAbs(-200, 0.01));
}
