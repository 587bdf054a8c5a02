// findDesync names what was done to one of two equal worlds.
#include "collision/checks.hpp"
#include "saved_worlds/showcase.hpp"

#include <carom/collision/desync.hpp>

using namespace carom;
using namespace carom::test;

namespace {

struct Twins : Showcase {
    /// Between the showcase as it was made and as it is now.
    [[nodiscard]] Desync found() const { return findDesync(original, world.toBytes()).value(); }

    Bytes original = world.toBytes();
};

} // namespace

TEST_CASE_METHOD(Twins, "Equal worlds have no desync, whatever was predicted and rolled back in one") {
    Snapshot snapshot;
    world.step();
    original = world.toBytes();
    world.save(snapshot);
    addKinematic(world, circle(2).named("mispredicted"));
    world.destroy(crate);
    run(world, 5);
    world.restore(snapshot);
    CHECK_FALSE(findDesync(original, world.toBytes()));
}

TEST_CASE_METHOD(Twins, "A desync names the first body that differs, the field and both values") {
    world.setFriction(wheel, 0.5F);
    CHECK(found().body == wheel);
    world.setVelocity(ball, {std::nextafter(-20.F, 0.F), 5});
    CHECK(found().body == ball);
    CHECK_FALSE(found().joint);
    CHECK_FALSE(found().part);
    CHECK(found().message == "body \"ball\" (" + std::to_string(ball.index) +
                                 "): velocity (x) is -20 in the first world and -19.999998 in the second");
    world.destroy(zone);
    CHECK(found().body == zone);
    CHECK_THAT(found().message, mentions("only in the first world"));
    CHECK_THAT(findDesync(world.toBytes(), original).value().message, mentions("only in the second world"));
}

TEST_CASE_METHOD(Twins, "A desync names the part that differs") {
    world.setPartEnabled(dummy, "head", true);
    CHECK(found().body == dummy);
    CHECK(found().part == "head");
    world.setPartPose(knight, "sword", {{}, degrees(1)});
    CHECK(found().body == knight);
    CHECK(found().part == "arm/sword");
    CHECK_THAT(found().message, mentions("part \"arm/sword\": pose"));
    world.setTile(level, {30, 1}, 0);
    CHECK(found().part == "ground");
    CHECK_THAT(found().message, mentions("cell (30, 1) is 1 in the first world and 0 in the second"));
}

TEST_CASE("A desync names the part whose shape differs, deep in a hitbox") {
    const auto withEye = [](float radius) {
        World world;
        addKinematic(world, group({box({9, 9}).named("hull"), group({circle(radius).named("eye")}).named("head")}));
        return world.toBytes();
    };
    const Desync found = findDesync(withEye(2), withEye(3)).value();
    CHECK(found.part == "head/eye");
    CHECK_THAT(found.message, mentions("radius is 2 in the first world and 3 in the second"));
}

TEST_CASE_METHOD(Twins, "A desync names the joint that differs, and not the bodies that it woke") {
    world.setAngularMotor(axle, AngularMotor{degrees(91), 1e6F});
    CHECK(found().joint == axle);
    CHECK_FALSE(found().body);
    CHECK_THAT(found().message, mentions("motor's speed"));
    world.destroyJoint(rope);
    CHECK(found().joint == rope);
    CHECK_THAT(found().message, mentions("joint \"rope\""));
}

TEST_CASE_METHOD(Twins, "A desync is found in what no pose shows yet") {
    SECTION("a swing") {
        world.rearm(knight, "sword");
        CHECK(found().body == knight);
        CHECK(found().part == "arm/sword");
    }
    SECTION("an ignored pair") {
        world.setPairIgnored(ball, bob, false);
        CHECK(found().body == bob);
        CHECK_THAT(found().message, mentions("\"ball\""));
    }
    SECTION("sleep") {
        world.wake(topCrate);
        CHECK(found().body == crate);
    }
    SECTION("a setting") {
        world.setSubsteps(5);
        CHECK_FALSE(found().body);
        CHECK(found().message == "the world: substeps is 6 in the first world and 5 in the second");
    }
    SECTION("the next handle") {
        world.destroy(world.create({}));
        CHECK_THAT(found().message, mentions("free slot"));
    }
}

TEST_CASE_METHOD(Twins, "A desync says if the worlds were saved at different times, and which bytes are bad") {
    world.step();
    CHECK_THAT(found().message, mentions("saved at different times"));
    CHECK_THROWS_WITH(findDesync(original, std::span{original}.first(100)),
                      mentions("second world") && mentions("cut short"));
}
