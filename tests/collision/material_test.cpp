// Materials on parts, rounded shapes, and changing parts while running.
#include "checks.hpp"

#include <numbers>

using namespace carom;
using namespace carom::test;

namespace {

constexpr float pi = std::numbers::pi_v<float>;

MassProperties massOfHitbox(const Hitbox& hitbox, Vec2 scale = {1, 1}) {
    World world;
    return world.mass(world.create({.hitbox = hitbox, .scale = scale}));
}

Hitbox wagon() {
    return group({box({-10, 0}, {20, 10}).named("bed").friction(0.9F).layer({2}),
                  group({circle({10, 0}, 4).named("tyre").restitution(1.5F).materialId(7),
                         circle({20, 0}, 4).named("lamp").as(Role::Sensor)})
                      .named("front")})
        .friction(0.1F)
        .materialId(3);
}

} // namespace

TEST_CASE("Parts and tiles inherit each value of a material on its own") {
    const std::vector<Piece> pieces = wagon().pieces();
    CHECK(pieces.at(0).material == Material{.friction = 0.9F, .id = 3});
    CHECK(pieces.at(1).material == Material{.friction = 0.1F, .restitution = 1.5F, .id = 7});

    const Hitbox level = tileGrid({.columns = 2,
                                   .rows = 1,
                                   .tiles = {box({16, 16}).friction(0), box({16, 16}).surfaceSpeed(40)},
                                   .cells = {1, 2}})
                             .materialId(9);
    CHECK(level.pieces().at(0).material == Material{.friction = 0, .id = 9});
    CHECK(level.pieces().at(1).material == Material{.surfaceSpeed = 40, .id = 9});
    CHECK(level.pieces(0, Transform::from({}, {-1, 1}, {})).at(1).material.surfaceSpeed == -40);
}

TEST_CASE("Density gives the mass, its centre and the inertia") {
    const Hitbox head = box({45, 0}, {10, 20}).density(9);
    const MassProperties hammer = massOfHitbox(group({box({80, 5}), head}));
    CHECK_THAT(hammer.mass, WithinRel(400.F + 1800));
    CHECK(hammer.center == Near{{45 * 1800.F / 2200, 0}});
    const float inertia = 400 * (80 * 80 + 25) / 12.F + 1800 * 500 / 12.F + 400 * 1800 / 2200.F * 45 * 45;
    CHECK_THAT(hammer.inertia, WithinRel(inertia, 1e-4F));

    SECTION("where parts overlap, the densest counts, in either order") {
        const Hitbox hull = box({100, 40}).density(0.5F);
        const Hitbox ballast = box({20, 0}, {10, 10}).density(8);
        for (const Hitbox& boat : {group({hull, ballast}), group({ballast, hull})})
            CHECK_THAT(massOfHitbox(boat).mass, WithinRel(3900 * 0.5F + 800, 0.002F));
    }
    SECTION("a free body spins about that centre, also with a given mass") {
        World world;
        const BodyId body = world.create({.hitbox = group({box({80, 5}), head}), .spin = degrees(200), .mass = 3});
        run(world, 50);
        CHECK(world.mass(body).center == Near{hammer.center});
        CHECK(world.mass(body).mass == 3);
    }
    SECTION("a body with no density at all still has a mass") {
        CHECK(massOfHitbox(box({10, 10}).density(0)).mass == 1);
    }
}

TEST_CASE("Rounded boxes and polygons have the right bounds, distance and mass") {
    const Box pill{{5, 0}, {40, 20}, 6};
    CHECK(bounds(pill) == Rect{{-15, -10}, {25, 10}});
    CHECK_THAT(distance(pill, {}, Circle{{19 + 30, 4 + 40}}, {}).distance, WithinAbs(50 - 6, 1e-3));
    CHECK_THAT(massProperties(pill).mass, WithinRel(800 - (4 - pi) * 36, 1e-5F));
    CHECK_THAT(massProperties(Box{{}, {12, 12}, 6}).inertia, WithinRel(pi * 36 * 18, 1e-5F));
    CHECK_THAT(massProperties(placed(pill, {{7, 7}, degrees(30)})).inertia,
               WithinRel(massProperties(pill).inertia, 1e-4F));

    // A scale that is a hair uneven covers the shape with plain polygons, whose mass is summed another way.
    const Hitbox wedge = roundedPolygon({{0, 0}, {300, 40}, {60, 200}}, 50);
    const MassProperties exact = massOfHitbox(wedge);
    const MassProperties covered = massOfHitbox(wedge, {1, 1.0001F});
    CHECK_THAT(exact.mass, WithinRel(covered.mass, 0.002F));
    CHECK_THAT(exact.inertia, WithinRel(covered.inertia, 0.003F));
    CHECK(exact.center == Near{covered.center, 0.05F});
    CHECK_THROWS_WITH(roundedBox({10, 4}, 3), mentions("box's radius is 3, past the limit of 2"));

    World world{{.gravity = {0, 980}, .walls = Walls{{{-200, -200}, {200, 0}}}}};
    const BodyId crate = world.create({.hitbox = roundedBox({40, 20}, 6), .position = {0, -50}, .angle = degrees(20)});
    run(world, 180);
    CHECK_THAT(world.position(crate).y, WithinAbs(-10, 0.25));
}

TEST_CASE("A material's number comes back in queries, touches and hits") {
    World world;
    addStatic(world, group({box({20, 20}).materialId(1), box({20, 0}, {20, 20}).materialId(2)}).as(Role::Hurt));
    CHECK(world.cast(Ray{{0, -50}, {0, 100}})->material == 1);
    CHECK(world.overlap(Vec2{25, 0})->material == 2);
    addKinematic(world, circle(2).as(Role::Hit | Role::Sensor).materialId(8), {20, -20}, {0, 600});
    world.step();
    REQUIRE(world.hits().size() == 1);
    CHECK(world.hits()[0].weaponMaterial == 8);
    CHECK(world.hits()[0].partMaterial == 2);
    REQUIRE(world.partEvents().size() == 1);
    CHECK(world.partEvents()[0].materialA == 2);
    CHECK(world.touches(world.bodies()[1]).at(0).materialA == 8);
}

TEST_CASE("A material's number comes back in the contacts of a body that lies still") {
    World world{{.gravity = {0, 980}}};
    world.create({.hitbox = box({10, 10}).materialId(1), .position = {0, -10}, .report = Report::Contacts});
    addStatic(world, box({100, 10}).materialId(2));
    world.step();
    REQUIRE(world.partEvents().size() == 1);
    CHECK(world.partEvents()[0].materialA == 1);
    CHECK(world.partEvents()[0].materialB == 2);
    CHECK(world.contacts().at(0).materialB == 2);
}

TEST_CASE("A crate that sleeps on a belt is carried off when the belt starts") {
    World world{{.gravity = {0, 980}}};
    const BodyId belt = addStatic(world, box({2000, 10}));
    const BodyId crate = world.create({.hitbox = box({20, 10}), .position = {0, -10}});
    run(world, 60);
    REQUIRE(world.isAsleep(crate));
    const float speed = GENERATE(0.5F, -80.F);
    world.setMaterial(belt, "", {.surfaceSpeed = speed});
    run(world, 120);
    CHECK_THAT(world.velocity(crate).x, WithinRel(speed, 0.01F));
}

TEST_CASE("Rolling resistance slows a disc at two thirds of its coefficient times gravity") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, box({9000, 10}).friction(1).rollingResistance(0.1F));
    const BodyId wheel =
        world.create({.hitbox = circle(10), .position = {0, -15}, .velocity = {300, 0}, .spin = radians(30)});
    run(world, 60);
    CHECK_THAT(world.velocity(wheel).x, WithinRel(300 - 98 * 2 / 3.F, 0.01F));
}

TEST_CASE("A setter overrides all inside its part, and the latest call wins") {
    World world;
    const BodyId body = world.create({.hitbox = wagon(), .restitution = 0.25F});
    const BodyId twin = world.create({.hitbox = world.hitbox(body), .position = {0, 100}});
    CHECK(world.layers(body) == Layers{0, 2});
    CHECK(world.material(body, "bed") == Material{0.9F, 0.25F, 1, 0, 0, 3});

    world.setLayers(body, "tyre", {4});
    world.setLayers(body, "", {5});
    world.setLayers(body, "lamp", {6});
    world.setMask(body, "front", {1});
    world.setMaterial(body, "tyre", {.friction = 2, .rollingResistance = 0.5F});
    world.setMaterial(body, "", {.friction = 0.5F});
    world.setField(body, "front", {.drag = 2});
    world.setPartEnabled(body, "lamp", false);
    CHECK(world.layers(body, "lamp") == Layers{6});
    world.setPartEnabled(body, "lamp", true);

    const auto check = [&](BodyId id) {
        CHECK(world.layers(id, "bed") == Layers{5});
        CHECK(world.layers(id, "front") == Layers{5, 6});
        CHECK(world.mask(id, "tyre") == Layers{1});
        CHECK(world.mask(id, "bed") == Layers::all());
        CHECK(world.material(id, "bed").friction == 0.5F);
        CHECK(world.material(id, "tyre") == Material{0.5F, 1.5F, 1, 0, 0.5F, 7});
        CHECK(world.field(id, "lamp") == ForceField{.drag = 2});
        CHECK_FALSE(world.field(id, "tyre"));
    };
    check(body);
    check(world.create(world.describe(body)));
    CHECK(world.layers(twin) == Layers{0, 2});
}

TEST_CASE("A new density changes the mass, and a snapshot takes it back") {
    World world;
    const BodyId ball = world.create({.hitbox = circle(10)});
    Snapshot before;
    world.save(before);
    world.setMaterial(ball, "", {.density = 3});
    CHECK_THAT(world.mass(ball).mass, WithinRel(300 * pi, 1e-5F));
    world.restore(before);
    CHECK_THAT(world.mass(ball).mass, WithinRel(100 * pi, 1e-5F));
    CHECK(world.material(ball).density == 1);
}

TEST_CASE("A bad material is refused, and the message names the part") {
    CHECK_THROWS_WITH(circle(1).named("bumper").restitution(-1), mentions("\"bumper\": restitution is negative"));
    World world;
    const BodyId body = world.create({.name = "wagon", .hitbox = wagon()});
    CHECK_THROWS_WITH(world.setMaterial(body, "tyre", {.friction = 1, .density = -2}),
                      mentions("body \"wagon\": part \"front/tyre\": density is negative"));
    CHECK(world.describe(body).hitbox == wagon());
}

TEST_CASE("A touch that ends after a further bounce on the same part names the surface of that bounce") {
    World world;
    addStatic(world, group({box({-15, 0}, {10, 100}).materialId(1), box({35, 0}, {10, 100}).materialId(2)}));
    const BodyId ball =
        world.create({.hitbox = circle(5), .position = {-5, 0}, .restitution = 1, .report = Report::Contacts});
    world.step();
    world.setVelocity(ball, {2400, 0});
    world.step();
    REQUIRE(world.partEvents().size() == 1);
    const TouchEvent& end = world.partEvents()[0];
    CHECK((end.phase == TouchPhase::End && end.materialA == 2));
    CHECK(end.point == Near{{30, 0}, 0.01F});
}
