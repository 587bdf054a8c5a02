// Clashes, the normals of hits, and frames that a step passes through.
#include "collision/checks.hpp"

using namespace carom;
using namespace carom::test;

namespace {

Hitbox torso() {
    return box({20, 60}).named("torso").as(Role::Hurt);
}

BodyId addShot(World& world, Vec2 position, float speed, ClashMode mode, bool pierce = true) {
    return world.create({.hitbox = circle(2).named("shot").as(Role::Hit).clash(mode),
                         .position = position,
                         .velocity = {speed, 0},
                         .hitRules = {.pierce = pierce}});
}

/// Frames of 1 ms, each with the weapons that its letters name, and then one with none that lasts.
Hitbox flurry(const std::vector<std::string>& frames, Sweep sweep = Sweep::Motion) {
    std::vector<HitboxFrame> all{{torso(), 0.001F}};
    for (const std::string& letters : frames) {
        std::vector<Hitbox> parts{torso()};
        for (const char letter : letters)
            parts.push_back(box({30, 0}, {40, 4}).named({letter}).as(Role::Hit).sweep(sweep));
        all.push_back({group(parts), 0.001F});
    }
    all.push_back({torso(), 1});
    return animated(all, {{.name = "idle"}, {.name = "attack", .last = all.size() - 1, .repeat = 1}});
}

std::string weaponsOf(std::span<const Hit> hits) {
    std::string names;
    for (const Hit& hit : hits)
        names += hit.weapon.name();
    return names;
}

} // namespace

TEST_CASE("Two fast shots clash once, and cancel if either says so") {
    const ClashMode first = GENERATE(ClashMode::None, ClashMode::Report, ClashMode::Stop);
    const ClashMode second = GENERATE(ClashMode::None, ClashMode::Report);
    const bool pierce = GENERATE(true, false);
    World world;
    const BodyId a = addShot(world, {0, 0}, 12'000, first, pierce);
    const BodyId b = addShot(world, {104, 0}, -12'000, second, pierce);
    addStatic(world, torso(), {150, 0});
    addStatic(world, torso(), {-250, 0});
    world.step();
    REQUIRE(world.clashes().size() == (std::max(first, second) == ClashMode::None ? 0 : 1));
    for (const Clash& clash : world.clashes()) {
        CHECK((clash.a == a && clash.b == b && clash.partA.is("shot") && clash.partB.is("shot")));
        CHECK(clash.point == Near{{52, 0}, 0.05F});
        CHECK(clash.normal == Near{{1, 0}});
        CHECK_THAT(clash.time, WithinAbs(0.25, 0.001));
        CHECK(clash.stopped == (first == ClashMode::Stop));
    }
    const std::size_t atOnce = world.hits().size();
    CHECK(atOnce + run(world, 3).hits.size() == (first == ClashMode::Stop ? 0 : 2));
}

TEST_CASE("A strike that comes before the clash still counts") {
    World world;
    addShot(world, {0, 0}, 12'000, ClashMode::Stop);
    addShot(world, {100, 0}, 0, ClashMode::None);
    const BodyId near = addStatic(world, torso(), {50, 0});
    addStatic(world, torso(), {150, 0});
    const std::vector<Hit> hits = run(world, 1).hits;
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].target == near);
    CHECK(world.clashes().size() == 1);
}

TEST_CASE("Blades that swing past each other clash once a swing, heeding owners, layers and rollback") {
    const Hitbox blade = box({0, -30}, {2, 60}).named("blade").as(Role::Hit).sweep(Sweep::Poses).clash();
    World world;
    const std::array fighters{addKinematic(world, blade, {-40, 0}), addKinematic(world, blade, {40, 0})};
    const auto swing = [&](float angle) {
        world.setPartPose(fighters[0], "blade", {.angle = degrees(angle)});
        world.setPartPose(fighters[1], "blade", {.angle = degrees(-angle)});
        world.step();
        return world.clashes().size();
    };
    swing(0);
    Snapshot snapshot;
    world.save(snapshot);
    REQUIRE(swing(170) == 1);
    CHECK_THAT(world.clashes()[0].time * 170, WithinAbs(40.85, 0.2)); // 60 sin(a) + cos(a) = 40.
    CHECK(swing(90) + swing(90) + swing(0) == 0);
    world.rearm(fighters[1], "blade");
    CHECK(swing(170) == 1);

    world.restore(snapshot);
    CHECK(swing(170) == 1);
    world.restore(snapshot);
    world.setHitRules(fighters[0], {.owner = fighters[1]});
    CHECK(swing(170) == 0);
    world.restore(snapshot);
    world.setMask(fighters[0], "blade", {3});
    CHECK(swing(170) == 0);
}

TEST_CASE("A parried sword strikes again in its next swing") {
    World world;
    const BodyId knight = addKinematic(world, box({40, 4}).named("sword").as(Role::Hit));
    const BodyId guard = addStatic(world, group({torso(), box({4, 60}).named("shield").as(Role::Hit).clash()}));
    CHECK(run(world, 5).hits.empty());
    world.setPartEnabled(guard, "shield", false);
    CHECK(run(world, 5).hits.empty());
    world.rearm(knight);
    CHECK(run(world, 5).hits.size() == 1);
}

TEST_CASE("A sword that appears deep in its target knocks it the way of the blow") {
    const float facing = GENERATE(1.F, -1.F);
    const Sweep sweep = GENERATE(Sweep::Motion, Sweep::None, Sweep::Poses);
    const bool hasTorso = GENERATE(true, false);
    const float walk = GENERATE(0.F, -120.F);
    const Hitbox body = hasTorso ? torso() : Hitbox{};
    const Hitbox sword = box({45, -8}, {70, 6}).as(Role::Hit).sweep(sweep);
    for (const Hitbox& victim : {box({24, 40}), circle(16), capsule({0, -20}, {0, 20}, 10)}) {
        for (float distance = 25; distance < 85; distance += 5) {
            CAPTURE(facing, sweep, hasTorso, walk, distance);
            World world;
            const BodyId knight = world.create({.type = BodyType::Kinematic,
                                                .hitbox = animated({{body}, {group({body, sword})}}),
                                                .scale = {facing, 1},
                                                .velocity = {walk * facing, 0},
                                                .frame = 0});
            addKinematic(world, victim.as(Role::Hurt), {distance * facing, 0});
            world.setFrame(knight, 1);
            REQUIRE(run(world, 1).hits.at(0).normal.x * facing > 0.75F);
        }
    }
}

TEST_CASE("A shot found deep in its target points along its flight, and spikes point out of themselves") {
    World world;
    addStatic(world, torso());
    world.create({.hitbox = circle(2).as(Role::Hit).sweep(Sweep::None), .position = {-52, 10}, .velocity = {3600, 0}});
    CHECK(run(world, 1).hits.at(0).normal == Near{{1, 0}});

    addStatic(world, box({400, 10}).as(Role::Hit), {150, 32});
    CHECK(run(world, 1).hits.at(0).normal == Near{{0, -1}});
}

TEST_CASE("Every frame that a step passes through strikes, in order and once a swing") {
    const Sweep sweep = GENERATE(Sweep::Motion, Sweep::None, Sweep::Poses);
    const bool byClip = GENERATE(true, false);
    World world;
    const Hitbox frames = flurry({"c", "c", "a", "ab", "", "c"}, sweep);
    const BodyId fighter = world.create({.type = BodyType::Kinematic, .hitbox = frames, .clip = "idle"});
    addStatic(world, torso(), {50, 0});
    run(world, 30);
    if (byClip)
        world.play(fighter, "attack");
    for (std::size_t frame = 1; !byClip && frame < frames.frameCount(); ++frame)
        world.advanceToFrame(fighter, frame);
    const std::vector<Hit> hits = run(world, 5).hits;
    CHECK(weaponsOf(hits) == "cabc");
    CHECK(std::ranges::adjacent_find(hits, std::greater_equal{}, &Hit::time) == hits.end());
}

TEST_CASE("A swing that goes on in a passed frame does not strike twice, even if a new clip follows") {
    World world;
    const BodyId fighter =
        world.create({.type = BodyType::Kinematic, .hitbox = flurry({"a", "a", "ab", "b"}), .frame = 0});
    addStatic(world, torso(), {50, 0});
    world.advanceToFrame(fighter, 1);
    CHECK(weaponsOf(run(world, 1).hits) == "a");
    world.advanceToFrame(fighter, 2);
    world.advanceToFrame(fighter, 3);
    const bool restarts = GENERATE(true, false);
    restarts ? world.play(fighter, "idle") : world.advanceToFrame(fighter, 4);
    CHECK(weaponsOf(run(world, 3).hits) == "b");
}

TEST_CASE("A frame that was only set does not strike, and one that was passed also senses and parries") {
    const bool advances = GENERATE(true, false);
    World world;
    const Hitbox parry = box({30, 0}, {4, 60}).as(Role::Hit | Role::Sensor).clash();
    const BodyId fighter =
        world.create({.type = BodyType::Kinematic, .hitbox = animated({{}, {parry}, {}}), .frame = 0});
    addShot(world, {30, 0}, 0, ClashMode::None);
    advances ? world.advanceToFrame(fighter, 1) : world.setFrame(fighter, 1);
    world.setFrame(fighter, 2);
    const Diary diary = run(world, 1);
    CHECK(world.clashes().size() == (advances ? 1 : 0));
    CHECK(diary.begins.size() == (advances ? 1 : 0));
    CHECK(diary.ends == diary.begins);
}

TEST_CASE("Swept blades that are destroyed in any order leave the others their sweeps") {
    World world;
    const Hitbox blade = box({10, 0}, {20, 1}).named("blade").as(Role::Hit).sweep(Sweep::Poses);
    std::vector<BodyId> blades;
    for (float x = 0; x < 3000; x += 100) {
        blades.push_back(addKinematic(world, blade, {x, 0}));
        addStatic(world, circle(1).as(Role::Hurt), {x + 10, 10});
    }
    world.step();
    for (const BodyId body : blades)
        world.setPartPose(body, "blade", {.angle = degrees(90)});
    for (std::size_t i = 0; i < 20; ++i)
        world.destroy(blades[i * 7 % blades.size()]);
    CHECK(run(world, 1).hits.size() == 10);
}

TEST_CASE("A deep hit on a posed polygon has the normal that it has on one that was built in that pose") {
    const auto normalOn = [](World& world, Vec2 from) {
        addKinematic(world, group({circle(5).as(Role::Hurt), box({30, 0}, {50, 30}).as(Role::Hit)}), from);
        world.step();
        return world.hits().empty() ? Vec2{} : world.hits()[0].normal;
    };
    Random random{8};
    int hits = 0;
    for (int trial = 0; trial < 100; ++trial) {
        CAPTURE(trial);
        World posed;
        const BodyId body =
            addKinematic(posed, group({polygon({{0, 0}, {60, 0}, {0, 60}}).as(Role::Hurt).named("fin")}));
        posed.teleportPart(body, "fin", {.angle = random.angle()});
        World built;
        built.create(posed.describe(body));
        const Vec2 from = random.point(40) - Vec2{30, 0};
        const Vec2 expected = normalOn(built, from);
        hits += expected != Vec2{} ? 1 : 0;
        CHECK(normalOn(posed, from) == Near{expected, 1e-3F});
    }
    CHECK(hits > 30);
}
