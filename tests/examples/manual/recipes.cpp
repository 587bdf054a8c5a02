// The recipes of docs/recipes.md, each followed by a test of what the page says that it does.
#include "collision/checks.hpp"

#include <carom/collision/mover.hpp>

#include <cmath>

namespace recipes {
namespace {

using namespace carom;
using test::addDynamic;
using test::addKinematic;
using test::addStatic;
using test::Near;

void knockBack(World& world, float speed) {
    for (const Hit& hit : world.hits()) {
        if (world.contains(hit.target))
            world.applyImpulse(hit.target, hit.normal * speed * world.mass(hit.target).mass);
    }
}

TEST_CASE("Recipe: knockback throws light and heavy bodies alike") {
    World world;
    const float radius = GENERATE(5.F, 50.F);
    const BodyId target = addDynamic(world, circle(radius).as(Role::Solid | Role::Hurt));
    addKinematic(world, circle(2).as(Role::Hit), {0, 100}, {0, -6000});
    world.step();
    knockBack(world, 300);
    CHECK(world.velocity(target) == Near{{0, -300}});
}

struct Health {
    int points = 10;
    int safeSteps = 0;

    void afterStep(World& world, BodyId hero) {
        for (const Hit& hit : world.hits()) {
            if (hit.target == hero) {
                --points;
                safeSteps = 60;
                world.setPartEnabled(hero, "hurtbox", false);
                return;
            }
        }
        if (safeSteps > 0 && --safeSteps == 0)
            world.setPartEnabled(hero, "hurtbox", true);
    }
};

TEST_CASE("Recipe: an invulnerable hero loses one point a second, and still stands on the floor") {
    World world{{.gravity = {0, 980}, .walls = Rect{{-100, -100}, {100, 10}}}};
    const BodyId hero = addDynamic(world, group({box({10, 20}), box({8, 16}).named("hurtbox").as(Role::Hurt)}));
    for (const float x : {-2.F, 2.F})
        world.setHitRules(addStatic(world, circle(5).as(Role::Hit), {x, 5}), {.interval = 0.1F});
    Health health;
    for (int step = 0; step < 150; ++step) {
        world.step();
        health.afterStep(world, hero);
    }
    CHECK(health.points == 7);
    CHECK(world.position(hero) == Near{{0, 0}, 0.25F});
}

TEST_CASE("Recipe: a moving platform carries a character") {
    World world;
    const BodyId platform = world.create({.type = BodyType::Kinematic, .hitbox = box({80, 10}).oneWay()});
    const BodyId hero = world.create({.type = BodyType::Kinematic, .hitbox = box({10, 20}), .position = {0, -15}});
    Mover mover;
    Vec2 velocity;
    const auto update = [&](float time) {
        world.moveTo(platform, Vec2{100, -40} * std::sin(time)); // First the platform, then those who ride it.
        velocity.y += 980.F / 60;
        velocity = mover.move(world, hero, velocity).velocity;
        world.step();
    };
    for (int step = 0; step < 300; ++step) {
        update(static_cast<float>(step) / 60);
        REQUIRE(mover.onFloor());
        REQUIRE(world.position(hero) - world.position(platform) == Near{{0, -15}, 0.25F});
    }
    CHECK(world.position(hero).x < -90);
}

bool canSee(const World& world, BodyId guard, BodyId target, float range) {
    const Vec2 eye = world.position(guard);
    const Vec2 toTarget = world.position(target) - eye;
    const QueryFilter obstacles{.roles = Role::Solid, .ignore = guard, .ignoreAlso = {target}};
    return length(toTarget) <= range && !world.castAny(Ray{.origin = eye, .move = toTarget}, obstacles);
}

TEST_CASE("Recipe: walls and distance hide a target, and sensors do not") {
    World world;
    const BodyId guard = addKinematic(world, circle(10));
    const BodyId thief = addKinematic(world, circle(10), {200, 0});
    addStatic(world, box({10, 100}).as(Role::Sensor), {50, 0});
    CHECK(canSee(world, guard, thief, 300));
    CHECK_FALSE(canSee(world, guard, thief, 150));
    addStatic(world, box({1, 100}), {100, 0});
    CHECK_FALSE(canSee(world, guard, thief, 300));
}

std::optional<JointId> throwHook(World& world, BodyId hero, Vec2 reach) {
    const Vec2 hand = world.position(hero);
    const auto caught = world.cast(Ray{.origin = hand, .move = reach}, {.roles = Role::Solid, .ignore = hero});
    if (!caught)
        return std::nullopt;
    return world.join(caught->body, hero,
                      {.type = JointType::Distance,
                       .anchor = caught->point,
                       .anchorB = hand,
                       .lengthLimits = LengthLimits{0, caught->distance},
                       .collide = true});
}

void reelIn(World& world, JointId rope, float pixels) {
    const float longest = world.describeJoint(rope).lengthLimits->max;
    world.setLengthLimits(rope, LengthLimits{0, std::max(longest - pixels, 20.F)});
}

TEST_CASE("Recipe: a hero swings on a grappling hook, and reels it in") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, box({1000, 20}), {0, -10});
    const BodyId hero = addDynamic(world, circle(8), {-120, 160});
    CHECK_FALSE(throwHook(world, hero, {0, -100}));
    const JointId rope = throwHook(world, hero, {300, -400}).value();
    float furthest = 0;
    for (int step = 0; step < 120; ++step) {
        world.step();
        REQUIRE(length(world.position(hero)) < 200.5F);
        furthest = std::max(furthest, world.position(hero).x);
    }
    CHECK_THAT(furthest, WithinAbs(120, 2));
    for (int step = 0; step < 50; ++step) {
        reelIn(world, rope, 1);
        world.step();
    }
    CHECK(length(world.position(hero)) < 155);
}

void breakBricks(World& world) {
    for (const Hit& hit : world.hits()) {
        if (hit.part.is("brick") && hit.partCell)
            world.setTile(hit.target, *hit.partCell, 0);
    }
}

TEST_CASE("Recipe: each shot breaks the first brick in its way, and steel stops it") {
    World world;
    const Hitbox block = box({8, 8}, {16, 16}).as(Role::Solid | Role::Hurt);
    const TileGrid wall{
        .columns = 4, .rows = 1, .tiles = {block.named("brick"), block.named("steel")}, .cells = {1, 1, 2, 1}};
    const BodyId level = world.create({.type = BodyType::Static, .hitbox = tileGrid(wall)});
    for (int shots = 1; shots <= 4; ++shots) {
        world.create({.hitbox = circle(2).as(Role::Hit),
                      .position = {-20, 8},
                      .velocity = {9000, 0},
                      .hitRules = {.pierce = false}});
        world.step();
        breakBricks(world);
        CHECK(world.tile(level, {0, 0}) == 0);
        CHECK(world.tile(level, {1, 0}) == (shots > 1 ? 0 : 1));
    }
    CHECK(world.tile(level, {2, 0}) == 2);
    CHECK(world.tile(level, {3, 0}) == 1);
}

int collectCoins(World& world, BodyId hero) {
    int coins = 0;
    for (const TouchEvent& event : world.partEvents()) {
        const BodyId other = event.a == hero ? event.b : event.a;
        const Part otherPart = event.a == hero ? event.partB : event.partA;
        const bool begins = event.phase == TouchPhase::Begin && (event.a == hero || event.b == hero);
        if (begins && otherPart.is("coin") && world.contains(other)) {
            world.destroy(other);
            ++coins;
        }
    }
    return coins;
}

TEST_CASE("Recipe: a fast hero of two parts collects each coin on its way once") {
    World world;
    const Hitbox coin = circle(6).named("coin").as(Role::Sensor);
    addStatic(world, coin, {30, 0});
    const BodyId hero = addDynamic(world, group({circle(4).named("head"), circle(5).named("torso")}), {}, {6000, 0});
    addStatic(world, coin, {60, 0});
    addStatic(world, coin, {60, 40});
    addDynamic(world, circle(4), {60, 40});
    world.step();
    CHECK(collectCoins(world, hero) == 2);
    CHECK(world.bodyCount() == 3);
}

TEST_CASE("Recipe: a shot passes its own team") {
    constexpr int players = 1;
    constexpr int enemies = 2;
    const Hitbox player = circle(10).as(Role::Solid | Role::Hurt).layer({players});
    const Hitbox enemy = circle(10).as(Role::Solid | Role::Hurt).layer({enemies});
    const Hitbox playerShot = circle(2).as(Role::Hit).mask({enemies});

    World world;
    addKinematic(world, player, {30, 0});
    const BodyId target = addKinematic(world, enemy, {60, 0});
    addKinematic(world, playerShot, {}, {6000, 0});
    world.step();
    REQUIRE(world.hits().size() == 1);
    CHECK(world.hits()[0].target == target);
}

TEST_CASE("Recipe: a grenade hurts by distance, and not behind a wall") {
    World world;
    const Hitbox soldier = circle(10).as(Role::Solid | Role::Hurt);
    const BodyId close = addDynamic(world, soldier, {30, 0});
    const BodyId distant = addDynamic(world, soldier, {0, 110});
    const BodyId sheltered = addDynamic(world, soldier, {-60, 0});
    constexpr int scenery = 3;
    addStatic(world, box({4, 60}).layer({scenery}), {-30, 0});
    std::vector<float> health(8, 100);
    const Vec2 grenade;

    const Explosion blast{
        .center = grenade, .radius = 50, .falloff = 100, .impulsePerWidth = 4000, .shields = {scenery}};
    for (const ExplosionHit& hit : world.explode(blast))
        health[hit.body.index] -= 80 * hit.strength;

    CHECK_THAT(health[close.index], WithinAbs(20, 0.5));
    CHECK_THAT(health[distant.index], WithinAbs(60, 0.5));
    CHECK(health[sheltered.index] == 100);
    CHECK(world.velocity(close).x > 100);
}

std::optional<JointId> grab(World& world, Vec2 mouse) {
    const auto isDynamic = [&](BodyId body, Part) { return world.type(body) == BodyType::Dynamic; };
    const auto under = world.overlap(mouse, {.roles = Role::Solid, .accept = isDynamic});
    if (!under)
        return std::nullopt;
    return world.join({}, under->body, {.type = JointType::Drag, .anchor = mouse});
}

TEST_CASE("Recipe: the mouse drags a crate, and not the ground") {
    World world;
    addStatic(world, box({100, 20}), {0, 100});
    const BodyId crate = addDynamic(world, box({20, 20}));
    CHECK_FALSE(grab(world, {0, 100}));
    world.setTarget(grab(world, {0, 0}).value(), {80, -40});
    test::run(world, 90);
    CHECK(world.position(crate) == Near{{80, -40}, 0.5F});
}

bool standUp(World& world, BodyId hero, const Hitbox& standing) {
    if (!world.fitsWith(hero, standing))
        return false;
    world.setHitbox(hero, standing);
    return true;
}

TEST_CASE("Recipe: a crouching hero stands up only where there is room") {
    World world;
    addStatic(world, box({40, 10}), {0, -25});
    const Hitbox standing = box({0, -15}, {10, 30});
    const BodyId hero = addKinematic(world, box({0, -8}, {10, 16}));
    CHECK_FALSE(standUp(world, hero, standing));
    world.teleport(hero, Vec2{30, 0});
    CHECK(standUp(world, hero, standing));
    CHECK_THAT(world.bounds(hero).min.y, WithinAbs(-30, 0.01));
}

} // namespace
} // namespace recipes
