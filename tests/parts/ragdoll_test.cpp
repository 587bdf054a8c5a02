// Parts that come off.
#include "collision/checks.hpp"

using namespace carom;
using namespace carom::test;

namespace {

/// A hull of 1,600 px², with an arm and a hand of 200 each that reach out to the right.
Hitbox robot(float overlap = 0) {
    const Hitbox hand = box({10, 0}, {20, 10}).named("hand").at({20 - overlap, 0}).as(Role::Solid | Role::Hurt);
    return group(
               {box({40, 40}).named("hull"), group({box({10, 0}, {20, 10}), hand}).named("arm").at({20 - overlap, 0})})
        .layer({4});
}

struct Totals {
    float mass = 0;
    Vec2 momentum;
    float angularMomentum = 0; ///< About the common centre of mass.
};

Totals totalsOf(const World& world) {
    Totals totals;
    Vec2 moment;
    for (const BodyId body : world.bodies()) {
        const MassProperties mass = world.mass(body);
        totals.mass += mass.mass;
        moment += mass.center * mass.mass;
        totals.momentum += world.velocity(body) * mass.mass;
        totals.angularMomentum +=
            mass.inertia * world.spin(body).asRadians() + cross(mass.center, world.velocity(body)) * mass.mass;
    }
    totals.angularMomentum -= cross(moment / totals.mass, totals.momentum);
    return totals;
}

} // namespace

TEST_CASE("A detached part stays in place, and keeps its path and all that it inherits") {
    const Vec2 scale = GENERATE(Vec2{1, 1}, Vec2{-2, 2}, Vec2{1, 3});
    World world;
    const BodyId body = world.create({.name = "robot",
                                      .type = BodyType::Kinematic,
                                      .hitbox = animated({{}, {robot()}}),
                                      .position = {100, 50},
                                      .angle = degrees(20),
                                      .scale = scale,
                                      .origin = {3, 4},
                                      .friction = 0.9F,
                                      .frame = 1});
    world.teleportPart(body, "arm", {{1, 2}, degrees(30)});
    world.teleportPart(body, "hand", {.angle = degrees(40)});
    const Transform arm = world.partTransform(body, "arm");
    const Transform hand = world.partTransform(body, "hand");
    const BodyId piece = world.detach(body, "arm");

    CHECK(
        (world.type(piece) == BodyType::Dynamic && world.name(piece) == "robot/arm" && world.friction(piece) == 0.9F));
    CHECK(world.position(piece) == Near{arm.translation});
    CHECK(world.partTransform(piece, "hand").apply(Vec2{20, 5}) == Near{hand.apply(Vec2{20, 5})});
    const std::vector<QueryHit> found = world.overlapAll(hand.apply(Vec2{18, 0}));
    REQUIRE(found.size() == 1);
    CHECK((found[0].body == piece && found[0].part.path() == "arm/hand"));
    CHECK(world.layers(piece) == Layers{4});
    CHECK_FALSE(world.isPartEnabled(body, "arm"));
    CHECK_FALSE(world.mayCollide(body, piece));
    CHECK(world.velocity(piece) == Vec2{});
}

TEST_CASE("Coming apart keeps mass and momentum") {
    const float overlap = GENERATE(0.F, 6.F);
    const int how = GENERATE(0, 1, 2, 3);
    CAPTURE(overlap, how);
    World world;
    const BodyId body = world.create(
        {.hitbox = robot(overlap), .angle = degrees(10), .velocity = {30, -70}, .spin = degrees(200), .mass = 10});
    const Totals before = totalsOf(world);
    if (how < 2)
        world.detach(body, how == 0 ? "arm" : "hull");
    else
        world.makeRagdoll(body, {.root = how == 2 ? "arm" : ""});
    for (int pass = 0; pass < 2; ++pass) {
        const Totals after = totalsOf(world);
        CHECK_THAT(after.mass, WithinRel(10, 1e-5));
        CHECK(after.momentum == Near{before.momentum, 0.1F});
        CHECK_THAT(after.angularMomentum, WithinRel(before.angularMomentum, 0.005F));
        run(world, 10);
    }
    if (overlap == 0)
        CHECK_THAT(world.mass(body).mass, WithinRel(how == 1 ? 2 : 8, 1e-4));
}

TEST_CASE("A swinging part flies off with the velocity of its swing") {
    const bool afterStep = GENERATE(true, false);
    World world;
    const BodyId body = addKinematic(world, robot(), {}, {0, 100});
    world.teleportPart(body, "arm", {.angle = degrees(-6)});
    world.step();
    world.setPartPose(body, "arm", {});
    if (afterStep)
        world.step();
    const BodyId hand = world.detach(body, "hand", {.role = Role::Solid | Role::Hit, .collide = true});
    CHECK(world.velocity(hand) == Near{{0, 100 + 30 * degrees(360).asRadians()}, 0.05F});
    CHECK_THAT(world.spin(hand).asDegrees(), WithinAbs(360, 0.1));
    CHECK(world.pieces(hand).at(0).role == (Role::Solid | Role::Hit));
    CHECK(world.mayCollide(body, hand));
}

TEST_CASE("A spinning kinematic body keeps its pivot when it loses a part") {
    World world;
    const BodyId body = world.create({.type = BodyType::Kinematic, .hitbox = robot(), .spin = degrees(180)});
    world.detach(body, "arm");
    run(world, 60);
    CHECK(world.position(body) == Near{{16, 0}});
}

TEST_CASE("A ragdoll is hinged at its pivots, within limits that count from the unposed tree") {
    const float mirror = GENERATE(1.F, -1.F);
    World world{{.gravity = {0, 980}}};
    const BodyId body = world.create({.type = BodyType::Kinematic, .hitbox = robot(), .scale = {mirror, 1}});
    world.teleportPart(body, "arm", {.angle = degrees(-90)});
    const std::vector<Limb> limbs =
        world.makeRagdoll(body, {.parts = {{"hand"}, {"arm", {{degrees(-10), degrees(60)}}}}});
    REQUIRE(limbs.size() == 3);
    CHECK((limbs[0].body == body && !limbs[0].hinge && limbs[1].part.path() == "arm" && limbs[2].part.is("hand")));
    CHECK(world.jointState(limbs[1].hinge).anchorA == Near{{20 * mirror, 0}});
    CHECK(world.jointState(limbs[2].hinge).anchorB == Near{{20 * mirror, -20}});
    CHECK(world.jointState(limbs[2].hinge).a == limbs[1].body);

    world.setType(body, BodyType::Static);
    world.setSpin(limbs[1].body, degrees(200 * mirror));
    world.setDamping(limbs[2].body, 5);
    run(world, 400);
    CHECK_THAT(world.angle(limbs[1].body).asDegrees() * mirror, WithinAbs(60, 0.5));
    CHECK_THAT(world.angle(limbs[2].body).asDegrees() * mirror, WithinAbs(90, 1));
}

TEST_CASE("A rollback undoes a ragdoll, and making it again gives the same bits") {
    World world{{.gravity = {0, 980}, .walls = Walls{{{-200, -200}, {200, 60}}}}};
    const BodyId body = addKinematic(world, robot().overrideRole(Role::Hurt));
    world.setPartPose(body, "hand", {.angle = degrees(5)});
    Snapshot snapshot;
    world.save(snapshot);
    const auto fall = [&] {
        const BodyId hand = world.makeRagdoll(body).at(2).body;
        run(world, 120);
        CHECK(world.position(hand).y > 30);
        CHECK(world.bounds(body).max.y < 61);
        return world.hash();
    };
    const std::uint64_t first = fall();
    world.restore(snapshot);
    CHECK((world.bodyCount() == 1 && world.jointCount() == 0 && world.type(body) == BodyType::Kinematic));
    CHECK(world.pieces(body).size() == 3);
    CHECK(fall() == first);
}

TEST_CASE("What cannot come off is refused, and nothing changes") {
    World world;
    const Hitbox grid = tileGrid({.columns = 1, .rows = 1, .tiles = {circle(1)}, .cells = {1}});
    const BodyId body = addStatic(world, group({robot(), grid.named("floor")}));
    world.setPartEnabled(body, "hand", false);
    CHECK_THROWS_WITH(world.detach(body, "hand"), mentions("no shape"));
    CHECK_THROWS_WITH(world.detach(body, ""), mentions("with a name"));
    CHECK_THROWS_WITH(world.detach(body, "floor"), mentions("tile"));
    CHECK_THROWS_WITH(world.makeRagdoll(body), mentions("tile"));
    CHECK_THROWS_WITH(world.makeRagdoll(body, {.root = "arm", .parts = {{"hull"}}}), mentions("not inside"));
    CHECK_THROWS_AS(world.makeRagdoll(body, {.root = "arm", .limits = {{degrees(1), degrees(-1)}}}), Error);
    CHECK(world.bodyCount() == 1);
    CHECK(world.makeRagdoll(body, {.root = "arm"}).size() == 1);
}
