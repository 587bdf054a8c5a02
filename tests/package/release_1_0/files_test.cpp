// Release 1.0 wrote the files in written/ from the values below, which set every field that it had.
#include "support/catch.hpp"

#include <carom/formats/files.hpp>

namespace stored {
namespace {

using namespace carom;

Hitbox ship() {
    const Hitbox hull = polygon({{-60, -40}, {60, -40}, {60, 40}, {0, 10.25F}, {-60, 40}});
    const Hitbox claw = circle({44, 0}, 6).named("claw").as(Role::Hit | Role::Sensor).sweep(Sweep::Poses);
    return group({
        hull.named("hull").as(Role::Solid | Role::Hurt).layer({1, 31}).mask({0, 2}),
        capsule({0, -4}, {0.1F, 4}, 8).named("c\xC5\x93ur \"1\"").as(Role::Hurt).priority(-3).sweep(Sweep::None),
        group({box({20, 0}, {40, 8}), claw}).named("arm").at({60, 0}, degrees(33.3)).gate(Gate::Circle),
        group({segment({-30, -50}, {30, -50}).oneWay(), Shape{Polygon{{0, 0}, {9, 1}, {3, 7}}}}).gate(Gate::Box),
    });
}

Hitbox fighter() {
    const Hitbox torso = capsule({0, -10}, {0, 10}, 8).named("torso").as(Role::Hurt);
    const Hitbox sword = box({25, 0}, {30, 3}).named("sword").as(Role::Hit);
    return animated({{torso, 0.2F}, {group({torso, sword}), 0.05F}, {Hitbox{}, 1}},
                    {{.name = "idle"},
                     {.name = "slash", .first = 1, .last = 2, .direction = ClipDirection::PingPong, .repeat = 2},
                     {.name = "back", .first = 0, .last = 2, .direction = ClipDirection::Reverse}});
}

Hitbox level() {
    return tileGrid({.columns = 3,
                     .rows = 2,
                     .columnStep = {16, 8},
                     .rowStep = {-16, 8},
                     .tiles = {box({8, 8}, {16, 16}).named("rock"), box({8, 2}, {16, 4}).named("ledge").oneWay()},
                     .cells = {0, 1, 2, 2, 0, 1}});
}

SceneDef scene() {
    const BodyDef everything{.name = "ship",
                             .hitbox = ship(),
                             .position = {100.1F, -0.001F},
                             .angle = degrees(725.5),
                             .scale = {-1, 2.5F},
                             .origin = {3, 4},
                             .velocity = {1e5F, -7},
                             .spin = degrees(-90),
                             .mass = 12.5F,
                             .friction = 1.5F,
                             .restitution = 0.7F,
                             .damping = 0.25F,
                             .gravityScale = -2,
                             .fixedRotation = true,
                             .report = Report::Contacts | Report::Overlaps,
                             .hitRules = {.pierce = false, .interval = 0.5F},
                             .userData = 0xFFFF'FFFF'FFFF'FFFF};
    return {.gravity = {1, 980},
            .walls = Walls{{{-500, -400}, {800, 600}}, 0.1F, 0.9F},
            .bodies = {everything,
                       {.name = "level", .type = BodyType::Static, .hitbox = level()},
                       {.type = BodyType::Kinematic, .hitbox = fighter(), .clip = "slash"},
                       {.type = BodyType::Kinematic, .hitbox = fighter(), .frame = 1},
                       {.hitbox = circle(4)}}};
}

} // namespace

TEST_CASE("The files that release 1.0 wrote open with all that it put in them") {
    CHECK((loadHitbox(WRITTEN "/ship.hitbox.json") == ship()));
    CHECK((loadHitbox(WRITTEN "/fighter.hitbox.json") == fighter()));
    CHECK((loadHitbox(WRITTEN "/level.hitbox.json") == level()));
    CHECK((loadScene(WRITTEN "/everything.scene.json") == scene()));
}

// Catch2 runs this only when it is named. Never run it with a later release.
TEST_CASE("Release 1.0 writes the files", "[.write]") {
    CHECK_NOTHROW(saveHitbox(WRITTEN "/ship.hitbox.json", ship()));
    CHECK_NOTHROW(saveHitbox(WRITTEN "/fighter.hitbox.json", fighter()));
    CHECK_NOTHROW(saveHitbox(WRITTEN "/level.hitbox.json", level()));
    CHECK_NOTHROW(saveScene(WRITTEN "/everything.scene.json", scene()));
}

} // namespace stored
