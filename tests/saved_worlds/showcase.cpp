#include "saved_worlds/showcase.hpp"

namespace carom::test {

Showcase::Showcase() {
    addScenery();
    addFighters();
    for (int step = 0; step < 120; ++step) {
        mover.move(world, walker, {30, 100});
        world.step();
    }
    addLatecomers();
}

/// The level's top is at y = 100.
void Showcase::addScenery() {
    TileGrid grid{40, 2, {20, 0}, {0, 20}};
    grid.tiles = {box({10, 10}, {20, 20}).named("rock").materialId(4), segment({0, 0}, {20, 0}).oneWay()};
    grid.cells.assign(80, 1);
    level = world.create(
        {.name = "level", .type = BodyType::Static, .hitbox = tileGrid(grid).named("ground"), .position = {0, 100}});
    world.setTile(level, {39, 1}, 2);
    crate = world.create({.name = "crate", .hitbox = box({20, 20}), .position = {50, 90}, .report = Report::Contacts});
    topCrate = world.create({.hitbox = box({20, 20}), .position = {50, 70}, .userData = 0xFEDC'BA98'7654'3210});
    zone = world.create({.type = BodyType::Static, .hitbox = circle(4).as(Role::Sensor), .position = {50, 90}});
    walker = world.create({.type = BodyType::Kinematic, .hitbox = capsule({0, -5}, {0, 5}, 5), .position = {200, 89}});
    lift = world.create({.type = BodyType::Kinematic,
                         .hitbox = roundedBox({40, 8}, 2).surfaceSpeed(10).rollingResistance(0.1F),
                         .position = {900, 0},
                         .pivot = Vec2{-20, 0}});
}

void Showcase::addFighters() {
    const Hitbox torso = capsule({0, -6}, {0, 8}, 6).named("torso").as(Role::Hurt);
    const Hitbox head = circle({0, -14}, 5).named("head").as(Role::Hurt).priority(-2);
    const Hitbox sword = box({20, 0}, {30, 2}).named("sword").as(Role::Hit).sweep(Sweep::Poses).clash();
    const Hitbox figure = group({torso, head, group({sword}).named("arm")}).gate(Gate::Circle);
    const Hitbox knightly = animated({{group({torso, head}), 0.5F}, {figure, 10}, {figure.at({1, 0}), 1}},
                                     {{"slash", 0, 2, ClipDirection::PingPong, 3}});
    knight = world.create(
        {.name = "knight", .type = BodyType::Kinematic, .hitbox = knightly, .position = {400, 0}, .clip = "slash"});
    dummy = world.create({.name = "dummy",
                          .type = BodyType::Kinematic,
                          .hitbox = knightly,
                          .position = {430, 0},
                          .scale = {-1, 1},
                          .frame = 0});
}

void Showcase::addLatecomers() {
    gone = world.create({.hitbox = circle(1)});
    bob = world.create({.name = "bob",
                        .hitbox = Hitbox{Shape{Polygon{{-5, -5}, {5, -5}, {0, 5}}.rounded(1)}},
                        .position = {650, -300},
                        .mass = 7,
                        .angularDamping = 2,
                        .collisionGroup = CollisionGroup{9}});
    ball = world.create({.name = "ball",
                         .hitbox = circle(6),
                         .position = {1000, -300},
                         .velocity = {-20, 5},
                         .spin = degrees(40),
                         .friction = 0.1F,
                         .restitution = 0.6F,
                         .damping = 0.25F,
                         .gravityScale = 0.5F,
                         .hitRules = {false, 0.5F, knight},
                         .topSpeed = 700,
                         .impactSpeed = 10,
                         .filtersContacts = true});
    ghost = world.create({.hitbox = box({30, 30}).field({.density = 1, .drag = 2, .flow = {3, 4}, .attached = true}),
                          .position = {1000, 300},
                          .enabled = false});
    cart = world.create({.hitbox = roundedPolygon({{0, 0}, {20, 0}, {20, 10}, {10, 4}, {0, 10}}, 0.5F).density(2),
                         .position = {700, -100},
                         .origin = {10, 5},
                         .fixedRotation = true,
                         .lockedAxes = Axes::Y});
    wheel = world.create({.hitbox = circle(5).layer({1}).mask({0, 1}), .position = {700, -80}, .scale = {2, 2}});
    const JointId cut = world.join(cart, bob, {.type = JointType::Weld, .anchor = {680, -200}});
    rope = world.join({}, bob,
                      {.type = JointType::Distance,
                       .name = "rope",
                       .anchor = {600, -300},
                       .anchorB = Vec2{650, -300},
                       .lengthLimits = LengthLimits{0, 50},
                       .breakForce = 1e9F,
                       .userData = 5});
    axle = world.join(cart, wheel,
                      {.type = JointType::Wheel,
                       .anchor = {700, -80},
                       .axis = {0, 1},
                       .angularMotor = AngularMotor{degrees(90), 1e6F},
                       .spring = JointSpring{4, 0.5F}});
    world.destroyJoint(cut);
    world.destroy(gone);
    world.setPairIgnored(ball, bob);
    world.setPartPose(knight, "arm", {{0, 1}, degrees(5)});
    world.setPartEnabled(dummy, "head", false);
    world.setLayers(dummy, "torso", {0, 3});
    world.setMaterial(lift, "", {.friction = 0.9F, .id = 8});
    world.setField(zone, "", {.worldGravity = 1, .attached = true});
    world.moveTo(lift, Vec2{905, 0});
    world.teleport(cart, Vec2{720, -100});
    world.applyForce(ball, {6000, 0});
    world.dropThrough(bob);
}

} // namespace carom::test
