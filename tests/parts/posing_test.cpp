// Where posed parts are, their handles and names, and the pivot of a spinning body.
#include "collision/checks.hpp"

#include <cmath>
#include <numbers>

using namespace carom;
using namespace carom::test;

namespace {

/// Each bone is named by its number, and hangs from the end of the one before.
Hitbox chain(int bones, Role role = Role::Hurt) {
    Hitbox inner;
    for (int bone = bones - 1; bone >= 0; --bone)
        inner = group({capsule({}, {10, 0}, 2), inner}).named(std::to_string(bone)).at({bone > 0 ? 10.F : 0.F, 0});
    return inner.as(role);
}

/// Named groups within each other, some wide, with every kind of leaf.
Hitbox randomRig(Random& random, int depth) {
    std::vector<Hitbox> children{randomTree(random, 15)};
    for (int i = depth > 0 ? random.between(1, 4) : 0; i > 0; --i) {
        const Pose pose = random.pose(30);
        children.push_back(randomRig(random, depth - 1).named("n" + std::to_string(i)).at(pose.position, pose.angle));
    }
    return group(children);
}

} // namespace

TEST_CASE("A posed body answers queries as one that was built in that pose") {
    Random random{61};
    int found = 0;
    for (int trial = 0; trial < 40; ++trial) {
        CAPTURE(trial);
        const Hitbox hitbox = randomRig(random, 1 + trial % 3);
        const std::vector<std::string> paths = hitbox.partPaths();
        World world;
        const BodyId body = world.create({.type = BodyType::Kinematic,
                                          .hitbox = hitbox,
                                          .angle = random.angle(),
                                          .scale = randomScale(random),
                                          .origin = random.point(10)});
        for (int round = 0; round < 3; ++round) {
            for (int i = round == 1 ? 40 : 2; i > 0; --i)
                world.setPartPose(body, paths.at(random.below(paths.size())), random.pose(20));
            if (round == 2)
                world.step();
            World built;
            built.create(world.describe(body));
            for (int probe = 0; probe < 30; ++probe) {
                const Vec2 point = random.point(120);
                const auto expected = built.nearest(point, 40);
                const auto actual = world.nearest(point, 41);
                if (!expected)
                    continue;
                ++found;
                // The polygons around a stretched circle stand out by up to 0.1 px.
                REQUIRE_THAT(actual.value().distance, WithinAbs(expected->distance, 0.12));
            }
        }
    }
    CHECK(found > 1000);
}

TEST_CASE("Handles, names and batches pose alike, on any body that has the parts") {
    World world;
    const std::array bodies{addKinematic(world, chain(8)), addKinematic(world, chain(8)),
                            addKinematic(world, chain(8))};
    std::vector<Part> parts;
    std::vector<Pose> poses;
    for (int bone = 0; bone < 8; ++bone) {
        parts.push_back(world.part(bodies[0], std::to_string(bone)));
        poses.push_back({.angle = degrees(45)});
        world.setPartPose(bodies[0], std::to_string(bone), poses.back());
        world.posePart(bodies[1], parts.back(), poses.back());
    }
    world.poseParts(bodies[2], parts, poses);
    for (const BodyId body : bodies) {
        // Eight sides of an octagon lead back to the start.
        CHECK(world.partTransform(body, "7").apply(Vec2{10, 0}) == Near{});
        CHECK(world.partTransform(body, "2").translation == Near{{7.071F, 17.071F}});
        CHECK(world.partPose(body, "3") == poses[3]);
        CHECK(world.hitbox(body) == chain(8));
    }

    const BodyId shorter = addKinematic(world, chain(4));
    CHECK_THROWS_WITH(world.poseParts(shorter, parts, poses), mentions("there is no part"));
    CHECK_THROWS_WITH(world.poseParts(bodies[0], parts, std::span{poses}.first(3)), mentions("3 poses"));
    poses[3].position.x = std::numeric_limits<float>::infinity();
    CHECK_THROWS_AS(world.teleportParts(shorter, std::span{parts}.first(4), std::span{poses}.first(4)), Error);
    CHECK(world.partPose(shorter, "0") == Pose{});
}

TEST_CASE("A name is a whole path, or an end that only one part has") {
    const auto hand = [](const char* side) { return group({circle(1).named("hand")}).named(side); };
    World world;
    const BodyId body =
        addStatic(world, group({hand("left"), hand("cleft"), hand("a-left"), circle(1).named("and"),
                                group({circle(1).named("and"), circle(1).named("toe")}).named("foot")}));
    CHECK(world.part(body, "left/hand").path() == "left/hand");
    CHECK(world.part(body, "and").path() == "and");
    CHECK(world.part(body, "toe").path() == "foot/toe");
    CHECK_THROWS_WITH(world.part(body, "hand"), mentions("could be any"));
    CHECK_THROWS_WITH(world.part(body, "oe"), mentions("there is no part"));
}

TEST_CASE("Poses last through frames, scales and switches, and turn one-way sides with their own nodes") {
    const Hitbox arm = box({20, 0}, {40, 2}).named("arm");
    World world;
    const BodyId body =
        world.create({.type = BodyType::Kinematic,
                      .hitbox = animated({{arm}, {group({arm.at({0, 5}), circle(1).named("eye")})}}).oneWay(),
                      .frame = 0});
    world.setPartPose(body, "arm", {.angle = degrees(90)});
    world.setFrame(body, 1);
    world.setScale(body, {-2, 2});
    world.setPartEnabled(body, "eye", false);
    CHECK(world.bounds(body).max == Near{{2, 90}});
    CHECK(world.pieces(body).at(0).oneWay.value() == Near{{0, -1}});
    world.setHitbox(body, arm.oneWay());
    CHECK(world.partPose(body, "arm") == Pose{});
    world.setPartPose(body, "arm", {.angle = degrees(90)});
    CHECK(world.pieces(body).at(0).oneWay.value() == Near{{-1, 0}});
}

TEST_CASE("A door beside a tile grid is posed, and so is the grid") {
    World world;
    const Hitbox grid = tileGrid({.columns = 2, .rows = 1, .tiles = {box({8, 8}, {16, 16})}, .cells = {1, 0}});
    const BodyId level =
        addStatic(world, group({grid.named("floor"), box({10, 0}, {20, 2}).named("door").at({100, 0})}));
    world.setPartPose(level, "door", {.angle = degrees(90)});
    world.setPartPose(level, "floor", {{0, 50}});
    Snapshot snapshot;
    world.save(snapshot);
    world.setTile(level, {1, 0}, 1);
    world.addTile(level, circle(1).named("a pebble"));
    CHECK(world.overlapAny(Vec2{24, 58}));
    CHECK(world.overlap(Vec2{100, 18}).value().part.is("door"));
    world.restore(snapshot);
    CHECK_FALSE(world.overlapAny(Vec2{24, 58}));
    CHECK(world.overlapAny(Vec2{100, 18}));
}

TEST_CASE("Posing repeats bit for bit after a rollback, whether or not anything looked in between") {
    World world{{.gravity = {0, 980}, .walls = Walls{{{-100, -100}, {100, 30}}}}};
    const BodyId snake = addKinematic(world, chain(20, Role::Solid | Role::Hit).sweep(Sweep::Poses));
    for (int i = 0; i < 30; ++i)
        addDynamic(world, circle(5).as(Role::Solid | Role::Hurt), {6.F * static_cast<float>(i) - 90, -50});
    const auto pose = [&](int step) {
        for (int bone = step % 3; bone < 20; bone += 1 + step % 5)
            world.setPartPose(snake, std::to_string(bone),
                              {.angle = degrees(20 * direction(degrees(9 * step + bone)).y)});
    };
    const auto runFrom = [&](bool looks) {
        std::vector<std::uint64_t> digests;
        for (int step = 31; step < 80; ++step) {
            world.step();
            digests.push_back(digest(world));
            pose(step);
            CHECK((!looks || world.overlapAny(Vec2{})));
        }
        return digests;
    };
    for (int step = 0; step <= 30; ++step) {
        world.step();
        pose(step);
    }
    Snapshot snapshot;
    world.save(snapshot);
    const std::vector<std::uint64_t> first = runFrom(false);
    world.destroy(snake);
    world.restore(snapshot);
    CHECK(firstDifference(first, runFrom(true)) == -1);
}

TEST_CASE("A part moves only in the step for which it was posed, however many others were posed with it") {
    const int others = GENERATE(0, 2, 9);
    World world;
    const BodyId arm = addKinematic(world, group({chain(10), box({40, 4}).named("flag")}));
    world.step();
    world.setPartPose(arm, "flag", {.position = {0, 3}});
    for (int bone = 0; bone < others; ++bone)
        world.setPartPose(arm, std::to_string(bone), {.angle = degrees(5)});
    world.step();
    CHECK(world.partVelocityAt(arm, "flag", {}) == Near{{0, 180}});

    world.setPartPose(arm, "9", {.angle = degrees(20)});
    CHECK(world.partVelocityAt(arm, "flag", {}) == Vec2{});
    world.setPartPose(arm, "flag", {.position = {0, 4}});
    world.step();
    CHECK(world.partVelocityAt(arm, "flag", {}) == Near{{0, 60}});
    CHECK(world.partVelocityAt(arm, "0", {5, 0}) == Vec2{});
}

TEST_CASE("A tweened scale shows every frame at that scale, and one past the limits is refused at once") {
    World world;
    const BodyId body = addKinematic(world, animated({{circle(1), 0.02F}, {circle({1e6F, 0}, 2), 0.02F}}));
    for (int step = 1; step <= 10; ++step) {
        const auto scale = static_cast<float>(step);
        world.setScale(body, {scale, scale});
        world.step();
        CHECK_THAT(world.bounds(body).size().y, WithinAbs(2 * scale * static_cast<float>(world.frame(body) + 1), 0.01));
    }
    world.setFrame(body, 0);
    CHECK_THROWS_AS(world.setScale(body, {100, 100}), Error);
    CHECK(world.scale(body) == Vec2{10, 10});
}

TEST_CASE("Names are freed once no body, touch, event or snapshot has them") {
    World world;
    addStatic(world, circle(50).named("zone").as(Role::Sensor));
    const auto visit = [&](const std::string& name) {
        const BodyId body = addKinematic(world, group({circle(1).named(name)}).named("guest"));
        world.step();
        const Part part = world.part(body, name);
        world.destroy(body);
        return part;
    };
    const Part first = visit("first");
    Snapshot snapshot;
    world.save(snapshot);
    CHECK(world.releasePartNames() == 0);
    run(world, 2);
    CHECK(world.releasePartNames() == 0);
    world.restore(snapshot);
    snapshot = {};
    world.step();
    CHECK(world.releasePartNames() == 0);
    CHECK(world.partEvents()[0].partB.path() == "guest/first");
    CHECK(first.path() == "guest/first");
    world.step();
    CHECK(world.releasePartNames() == 2);

    for (int i = 0; i < 300; ++i) {
        const Part part = visit(std::to_string(i));
        REQUIRE(part.name() == std::to_string(i));
        REQUIRE(part.index() < 8);
        world.releasePartNames();
    }
}

TEST_CASE("A kinematic body spins about its centre of mass, or about the pivot that it is given") {
    const float mirror = GENERATE(1.F, -1.F);
    const std::optional<Vec2> pivot = GENERATE(std::optional<Vec2>{}, Vec2{}, Vec2{100, 0});
    World world;
    const BodyId door =
        world.create({.type = BodyType::Kinematic, .hitbox = box({50, 0}, {100, 4}), .scale = {mirror, 1}});
    world.setSpin(door, degrees(180));
    world.setPivot(door, pivot);
    const BodyId copy = world.create(world.describe(door));
    run(world, 60);
    CHECK(world.pivot(door) == pivot);
    for (const BodyId body : {door, copy})
        CHECK(world.position(body) == Near{{2 * mirror * pivot.value_or(Vec2{50, 0}).x, 0}});
}

TEST_CASE("The end of a long chain is where the sum of its bones puts it, at any angles and on every vector target") {
    constexpr int bones = 50;
    const float mirror = GENERATE(1.F, -1.F);
    const double turns = GENERATE(0., 1e3, 1e7);
    std::optional<Transform> first;
    for (const std::string& simd : simdTargets()) {
        CAPTURE(mirror, turns, simd);
        Random random{5};
        World world{{.simd = simd}};
        const BodyId body = world.create({.type = BodyType::Kinematic, .hitbox = chain(bones), .scale = {1, mirror}});
        double heading = 0;
        std::array<double, 2> tip{};
        for (int bone = 0; bone < bones; ++bone) {
            const double angle = random.uniform(-3, 3);
            world.setPartPose(body, std::to_string(bone), {.angle = radians(angle + 2 * std::numbers::pi * turns)});
            heading += angle;
            tip = {tip[0] + 10 * std::cos(heading), tip[1] + 10 * mirror * std::sin(heading)};
            // Looking in between places the later bones by themselves.
            if (bone % 7 == 3)
                (void)world.overlapAny(Vec2{});
        }
        const Vec2 expected{static_cast<float>(tip[0]), static_cast<float>(tip[1])};
        const Transform last = world.partTransform(body, std::to_string(bones - 1));
        CHECK(last.apply(Vec2{10, 0}) == Near{expected, 0.002F});
        CHECK(world.nearest(expected, 1).value().distance < -1.99F);
        CHECK(last == first.value_or(last));
        first = last;
    }
}

TEST_CASE("Each of many chains that are posed in a row ends where its own bones put it, with the bits it has alone") {
    Random random{67};
    const std::array hitboxes{chain(5), chain(9)};
    for (const std::string& target : simdTargets()) {
        CAPTURE(target);
        World crowd{{.simd = target}};
        std::vector<std::tuple<BodyId, std::string, Vec2>> ends;
        for (int i = 0; i < 70; ++i) {
            const bool isLong = i > 30 && i % 3 == 0;
            World alone;
            const BodyId twin = addKinematic(alone, hitboxes[isLong ? 1 : 0]);
            const BodyId body = addKinematic(crowd, hitboxes[isLong ? 1 : 0]);
            std::vector<Part> parts;
            std::vector<Pose> poses;
            Vec2 end;
            Angle heading;
            for (int bone = 0; bone < (isLong ? 9 : 5); ++bone) {
                parts.push_back(crowd.part(body, std::to_string(bone)));
                const Pose& pose = poses.emplace_back(i % 7 == 3 ? random.pose(4) : Pose{.angle = random.angle()});
                end += rotated(pose.position, heading);
                heading += pose.angle;
                end += direction(heading) * 10.F;
            }
            crowd.poseParts(body, parts, poses);
            alone.poseParts(twin, parts, poses);
            const std::string last{parts.back().name()};
            const Vec2 endAlone = alone.partTransform(twin, last).apply(Vec2{10, 0});
            CHECK(endAlone == Near{end});
            if (i % 11 == 5)
                crowd.destroy(body);
            else
                ends.emplace_back(body, last, endAlone);
        }
        for (const auto& [body, last, end] : ends) {
            CHECK(crowd.partTransform(body, last).apply(Vec2{10, 0}) == end);
            CHECK(std::ranges::count(crowd.overlapAll(end), body, &QueryHit::body) > 0);
        }
    }
}
