// World::explain, and the samples of docs/why-no-collision.md.
#include "collision/checks.hpp"

#include <sstream>

using namespace carom;
using namespace carom::test;

namespace {

/// A sword that lies across a shield, so that the two collide and the sword strikes.
struct Duellists {
    World world;
    BodyId knight = world.create({.name = "knight", .hitbox = box({20, 4}).named("sword").as(Role::Solid | Role::Hit)});
    BodyId guard = world.create(
        {.name = "guard", .hitbox = box({4, 20}).named("shield").as(Role::Solid | Role::Hurt), .position = {11, 0}});

    void expect(MissReason reason, const std::string& words) {
        const PairExplanation why = world.explain(knight, guard);
        CHECK(why.contact.reason == reason);
        CHECK(why.aStrikesB.reason == reason);
        CHECK_THAT(why.aStrikesB.text, mentions(words));
        CHECK(world.explain(guard, knight).bStrikesA.reason == reason);
        world.step();
        CHECK(world.hits().empty() == (reason != MissReason::None));
        CHECK(world.contacts().empty() == (reason != MissReason::None));
    }
};

} // namespace

TEST_CASE_METHOD(Duellists, "explain() names each rule that keeps two bodies apart, and the step agrees") {
    SECTION("nothing") {
        expect(MissReason::None, R"(part "sword" of body "knight" meets part "shield" of body "guard")");
    }
    SECTION("a body that is switched off") {
        world.setEnabled(guard, false);
        expect(MissReason::BodySwitchedOff, R"(body "guard" is switched off)");
    }
    SECTION("roles") {
        world.setHitbox(guard, box({4, 20}).as(Role::Hit));
        expect(MissReason::Roles, R"(body "guard" has no Hurt part)");
    }
    SECTION("an owner") {
        world.setHitRules(guard, {.owner = knight});
        expect(MissReason::Owner, R"(body "knight" is the owner of body "guard")");
    }
    SECTION("a group") {
        world.setCollisionGroup(knight, CollisionGroup{7});
        world.setCollisionGroup(guard, CollisionGroup{7});
        expect(MissReason::Group, "group 7");
    }
    SECTION("an ignored pair") {
        world.setPairIgnored(guard, knight);
        expect(MissReason::IgnoredPair, "setPairIgnored");
    }
    SECTION("a joint") {
        world.join(knight, guard, {.type = JointType::Weld});
        expect(MissReason::Joint, "joint");
    }
    SECTION("a part that is switched off") {
        world.setPartEnabled(guard, "shield", false);
        expect(MissReason::PartSwitchedOff, R"(part "shield" of body "guard" is switched off)");
    }
    SECTION("layers") {
        world.setLayers(knight, "", {3, 5});
        world.setMask(guard, "", {4});
        expect(MissReason::Layers, R"(the mask of part "shield" of body "guard" has none of the layers {3, 5})");
    }
    SECTION("a part on no layer") {
        world.setLayers(guard, "", {});
        expect(MissReason::Layers, "none of the layers {}");
    }
    SECTION("distance") {
        world.teleport(guard, Vec2{12 + 3000, 12 + 4000});
        CHECK_THAT(world.explain(knight, guard).contact.gap, WithinAbs(5000, 0.01));
        expect(MissReason::Distance, "5000 px");
    }
}

TEST_CASE("explain() knows a swing that has struck, and one that may strike again") {
    World world;
    const BodyId fire = addKinematic(world, circle(5).as(Role::Hit));
    const BodyId hero = addKinematic(world, circle(5).as(Role::Hurt));
    world.setHitRules(fire, {.pierce = GENERATE(false, true)});
    world.step();
    CHECK(world.explain(fire, hero).aStrikesB.reason == MissReason::Swing);
    world.rearm(fire);
    CHECK(world.explain(fire, hero).aStrikesB.reason == MissReason::None);
}

TEST_CASE("explain() knows the solids that touch and still pass") {
    World world;
    const BodyId ledge = addStatic(world, box({100, 10}).oneWay());
    const BodyId crate = addDynamic(world, box({10, 10}), {0, -10});
    CHECK(world.explain(ledge, crate).contact.reason == MissReason::None);

    world.setFiltersContacts(crate, true);
    world.setContactPredicate([](const Touch& touch) { return touch.normal.y > 0; });
    CHECK(world.explain(crate, ledge).contact.reason == MissReason::Predicate);
    world.setContactPredicate({});

    world.teleport(crate, Vec2{0, 9});
    CHECK(world.explain(ledge, crate).contact.reason == MissReason::OneWay);
    CHECK(world.explain(crate, ledge).contact.reason == MissReason::OneWay);
    world.setType(crate, BodyType::Kinematic);
    CHECK(world.explain(ledge, crate).contact.reason == MissReason::BodyTypes);
    CHECK_THROWS_WITH(world.explain(crate, crate), mentions("two bodies"));
}

TEST_CASE("explain() speaks of the part that is touched, and otherwise of the nearest that could be") {
    World world;
    const Hitbox wings = group({circle({0, -50}, 5).named("left"), circle({0, 80}, 5).named("right")});
    const BodyId boss = addKinematic(world, group({wings, circle(5).named("core").mask({9})}).as(Role::Hurt));
    const BodyId shot = addKinematic(world, circle(1).as(Role::Hit));
    PairFinding finding = world.explain(boss, shot).bStrikesA;
    CHECK(finding.reason == MissReason::Layers);
    CHECK(finding.partA.is("core"));

    world.teleport(shot, Vec2{0, 20});
    finding = world.explain(boss, shot).bStrikesA;
    CHECK(finding.reason == MissReason::Distance);
    CHECK(finding.partA.is("right"));
    CHECK_THAT(finding.gap, WithinAbs(54, 0.01));
}

TEST_CASE("explain() sees the tiles of a large level as they are now") {
    World world;
    TileGrid grid{.columns = 1000, .rows = 1000, .tiles = {box({8, 8}, {16, 16})}};
    grid.cells.assign(1'000'000, 0);
    const BodyId level = addStatic(world, tileGrid(grid));
    const BodyId ball = addDynamic(world, circle(4), {168, 100});
    world.setTile(level, {10, 10}, 1);
    CHECK_THAT(world.explain(ball, level).contact.gap, WithinAbs(56, 0.01));
}

TEST_CASE("explain() agrees with the step on random trees") {
    Random random{21};
    int strikes = 0;
    int sensings = 0;
    for (int trial = 0; trial < 200; ++trial) {
        World world;
        const BodyId a = addKinematic(world, randomTree(random, 30));
        const Hitbox other = randomTree(random, 30);
        const BodyId b = addKinematic(world, other, random.point(20));
        const PairExplanation why = world.explain(a, b);
        world.step();
        const bool struck = std::ranges::count(world.hits(), a, &Hit::attacker) > 0;
        INFO(why.text);
        REQUIRE((why.aStrikesB.reason == MissReason::None) == struck);
        REQUIRE((why.sensor.reason == MissReason::None) == !world.touches().empty());
        strikes += struck ? 1 : 0;
        sensings += world.touches().empty() ? 0 : 1;
    }
    CAPTURE(strikes, sensings);
    CHECK((strikes > 10 && strikes < 190));
    CHECK((sensings > 10 && sensings < 190));
}

TEST_CASE("The manual's shot is on a layer that the boss leaves out") {
    std::ostringstream log;
    World world;
    const BodyId boss = world.create({.name = "boss", .hitbox = circle(40).named("hull").as(Role::Hurt).mask({1})});
    const BodyId shot = world.create({.name = "shot", .hitbox = circle(2).as(Role::Hit).layer({2})});
    const PairExplanation why = world.explain(shot, boss);
    log << why.text;
    CHECK(why.aStrikesB.reason == MissReason::Layers);
    CHECK(why.aStrikesB.partB.is("hull"));
    CHECK(log.str() ==
          "contact: no, body \"shot\" has no Solid part.\n"
          "sensor: no, neither has a Sensor part.\n"
          "body \"shot\" strikes: no, the mask of part \"hull\" of body \"boss\" has none of the layers {2} "
          "of body \"shot\".\n"
          "body \"boss\" strikes: no, body \"boss\" has no Hit part.\n");
}
