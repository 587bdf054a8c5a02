// Strikes, swings and swept sensors.
#include "checks.hpp"

#include <map>

using namespace carom;
using namespace carom::test;

namespace {

const Hitbox& target() {
    static const Hitbox hitbox = box({10, 40}).as(Role::Hurt);
    return hitbox;
}

BodyId addBullet(World& world, HitRules rules) {
    return world.create({.hitbox = circle(2).as(Role::Hit), .velocity = {30'000, 0}, .hitRules = rules});
}

/// The least gap between a weapon and a target's Hurt pieces, `time` of the way through a step.
struct Duel {
    std::array<BodyDef, 2> from;
    std::array<Pose, 2> to;
    std::vector<Piece> weapon = from[0].hitbox.pieces();
    std::vector<Piece> parts = from[1].hitbox.pieces(0, Transform::from({}, from[1].scale));

    [[nodiscard]] Pose poseAt(std::size_t side, float time) const {
        const BodyDef& start = from.at(side);
        return {lerp(start.position, to.at(side).position, time),
                start.angle + (to.at(side).angle - start.angle) * time};
    }

    [[nodiscard]] float gapAt(float time) const {
        float gap = 1e9F;
        for (const Piece& part : parts) {
            if (hasAny(part.role, Role::Hurt))
                gap = std::min(gap, distance(weapon[0].shape, poseAt(0, time), part.shape, poseAt(1, time)).distance);
        }
        return gap;
    }
};

Duel randomDuel(Random& random, float turn) {
    const Vec2 start = direction(random.angle()) * 120;
    const std::array from{BodyDef{.type = BodyType::Kinematic,
                                  .hitbox = Hitbox{random.shape(15)}.as(Role::Hit).layer(Layers::all()),
                                  .position = start,
                                  .angle = random.angle()},
                          BodyDef{.type = BodyType::Kinematic,
                                  .hitbox = randomTree(random, 40).as(Role::Hurt),
                                  .angle = random.angle(),
                                  .scale = {random.chance(0.5F) ? -1.F : 1.F, 1}}};
    return {from,
            {Pose{random.point(90) - start, from[0].angle + random.angle() * turn},
             Pose{random.point(40), from[1].angle + random.angle() * turn}}};
}

} // namespace

TEST_CASE("Swept hits agree with brute force, also between bodies that turn") {
    Random random{31};
    int strikes = 0;
    for (int sample = 0; sample < 300; ++sample) {
        CAPTURE(sample);
        const Duel duel = randomDuel(random, sample % 2 == 0 ? 0 : 0.95F);
        World world;
        for (std::size_t side = 0; side < 2; ++side)
            world.moveTo(world.create(duel.from.at(side)), duel.to.at(side));
        world.step();
        REQUIRE(world.hits().size() <= 1);
        const float time = world.hits().empty() ? 1 : world.hits()[0].time;
        for (int moment = 0; moment <= 100; ++moment)
            REQUIRE(duel.gapAt(time * static_cast<float>(moment) / 100) > -0.02F);
        for (const Hit& hit : world.hits()) {
            ++strikes;
            REQUIRE(duel.gapAt(time) < 0.02F);
            REQUIRE(distance(duel.weapon[0].shape, duel.poseAt(0, time), Circle{hit.point}, {}).distance < 0.05F);
            REQUIRE(distance(duel.weapon[0].shape, duel.poseAt(0, time), Circle{hit.point + hit.normal}, {}).distance >
                    0.9F);
        }
    }
    CHECK(strikes > 80);
}

TEST_CASE("A bullet pierces or stops at its first target, and spares its owner") {
    World world;
    const BodyId far = addStatic(world, target(), {300, 0});
    const BodyId near = addStatic(world, target(), {107, 0});
    const bool pierce = GENERATE(true, false);
    addBullet(world, {.pierce = pierce, .owner = addStatic(world, target())});
    addStatic(world, target(), {700, 0});
    const std::vector<Hit> hits = run(world, 3).hits;
    REQUIRE(hits.size() == (pierce ? 3 : 1));
    CHECK(hits[0].target == near);
    CHECK_THAT(hits[0].time, WithinAbs(0.2, 1e-4));
    CHECK(hits[0].point == Near{{102, 0}});
    CHECK(hits[0].normal == Near{{1, 0}});
    CHECK((!pierce || hits[1].target == far));
}

TEST_CASE("A hit follows a ricochet, not the line between its ends") {
    World world;
    addStatic(world, box({1000, 20}), {0, 112});
    addStatic(world, target(), {100, 0});
    const BodyId onPath = addStatic(world, circle(3).as(Role::Hurt), {150, 50});
    world.create({.hitbox = circle(2).as(Role::Solid | Role::Hit),
                  .velocity = {12'000, 12'000},
                  .friction = 0,
                  .restitution = 1});
    const std::vector<Hit> hits = run(world, 1).hits;
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].target == onPath);
}

TEST_CASE("Nothing is struck along a teleport, or by a part that asks for no sweep") {
    const Sweep sweep = GENERATE(Sweep::Motion, Sweep::None);
    const bool teleports = GENERATE(true, false);
    World world;
    addStatic(world, target(), {100, 0});
    const BodyId body = addKinematic(world, circle(2).as(Role::Hit | Role::Sensor).sweep(sweep));
    run(world, 1);
    teleports ? world.teleport(body, Vec2{200, 0}) : world.moveTo(body, Vec2{200, 0});
    const Diary diary = run(world, 2);
    const Steps expected = sweep == Sweep::Motion && !teleports ? Steps{1} : Steps{};
    CHECK(diary.strikes == expected);
    CHECK(diary.begins == expected);
    CHECK(diary.ends == expected);
}

TEST_CASE("A blade that is swept between its poses strikes what lies in its arc, and nothing else") {
    const Sweep sweep = GENERATE(Sweep::Poses, Sweep::Motion);
    const float mirror = GENERATE(1.F, -1.F);
    const bool byFrames = GENERATE(true, false);
    const Hitbox blade = box({50, 0}, {60, 2}).named("blade").as(Role::Hit).sweep(sweep);
    World world;
    const BodyId arm = world.create({.type = BodyType::Kinematic,
                                     .hitbox = animated({{blade}, {blade.at({}, degrees(120))}}),
                                     .scale = {mirror, 1},
                                     .frame = 0});
    const auto addDot = [&](float angle, float reach) {
        const Vec2 place = direction(degrees(angle)) * reach;
        return addStatic(world, circle(1).as(Role::Hurt), {place.x * mirror, place.y});
    };
    const std::array inArc{addDot(30, 78), addDot(90, 22)};
    for (const auto [angle, reach] : {Vec2{60, 83}, Vec2{60, 17}, Vec2{-10, 50}, Vec2{130, 50}})
        addDot(angle, reach);
    run(world, 30);
    byFrames ? world.setFrame(arm, 1) : world.setPartPose(arm, "blade", {{}, degrees(120)});
    const std::vector<Hit> hits = run(world, 3).hits;
    REQUIRE(hits.size() == (sweep == Sweep::Poses ? 2 : 0));
    for (std::size_t i = 0; i < hits.size(); ++i) {
        CHECK(hits[i].target == inArc.at(i));
        CHECK_THAT(hits[i].time, WithinAbs(i == 0 ? 0.24 : 0.71, 0.01));
    }
}

TEST_CASE("A weak spot takes the hit within the window, and is armoured beyond it") {
    const float window = GENERATE(4.F, 10.F);
    const float buried = window + GENERATE(-0.2F, 0.2F);
    const float speed = GENERATE(30.F, 1000.F, 100'000.F);
    World world{{.hitWindow = window}};
    addStatic(world, group({box({25, 0}, {50, 50}).named("hull"), circle({buried + 5, 0}, 5).named("core").priority(1)})
                         .as(Role::Hurt));
    addKinematic(world, circle(2).as(Role::Hit), {-20, 0}, {speed, 0});
    const std::vector<Hit> hits = run(world, 100).hits;
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].part.name() == (buried < window ? "core" : "hull"));
}

TEST_CASE("A new swing or an interval re-arms a part, whatever the types of the bodies") {
    World world;
    const auto types = {BodyType::Static, BodyType::Kinematic, BodyType::Dynamic};
    world.create({.type = GENERATE_COPY(from_range(std::vector(types))), .hitbox = target()});
    const Hitbox spikes = group({circle(2).named("left"), circle(2).named("right")}).as(Role::Hit);
    const BodyId trap = world.create({.type = GENERATE_COPY(from_range(std::vector(types))), .hitbox = spikes});
    CHECK(run(world, 90).strikes == Steps{1, 1});
    world.rearm(trap, "left");
    CHECK(run(world, 90).strikes == Steps{1});
    world.rearm(trap);
    CHECK(run(world, 90).strikes == Steps{1, 1});
    world.setPartEnabled(trap, "right", false);
    world.setPartEnabled(trap, "right", true);
    CHECK(run(world, 90).strikes == Steps{1});
    world.setPartEnabled(trap, "right", false);
    world.setHitRules(trap, {.interval = 1});
    CHECK(run(world, 190).strikes == Steps{1, 61, 121, 181});
}

TEST_CASE("Sensors and overlaps are reported for every mix of bodies, and last while they rest") {
    const BodyType first = GENERATE(BodyType::Static, BodyType::Kinematic, BodyType::Dynamic);
    const BodyType second = GENERATE(BodyType::Static, BodyType::Kinematic, BodyType::Dynamic);
    const bool sensor = GENERATE(true, false);
    World world;
    world.create({.type = first, .hitbox = target(), .report = sensor ? Report::None : Report::Overlaps});
    run(world, 60);
    const BodyId other = world.create({.type = second, .hitbox = circle(2).as(sensor ? Role::Sensor : Role::Hit)});
    const Diary diary = run(world, 60);
    CHECK((diary.begins == Steps{1} && diary.ends.empty()));
    CHECK(world.touches().at(0).kind == (sensor ? TouchKind::Sensor : TouchKind::Overlap));
    world.teleport(other, Vec2{100, 0});
    CHECK(run(world, 60).ends == Steps{1});
}

TEST_CASE("A contact is reported only on request, with its impulse") {
    const Report report = GENERATE(Report::None, Report::Contacts);
    World world;
    addStatic(world, box({20, 100}), {20, 0});
    world.create({.hitbox = circle(5), .velocity = {600, 0}, .mass = 2, .restitution = 1, .report = report});
    world.step();
    REQUIRE(world.bodyEvents().size() == (report == Report::None ? 0 : 2));
    if (report == Report::Contacts) {
        CHECK_THAT(world.bodyEvents()[0].impulse, WithinRel(2400, 1e-3));
        CHECK_THAT(world.bodyEvents()[0].time, WithinAbs(0.5, 1e-3));
        CHECK(world.bodyEvents()[1].phase == TouchPhase::End);
    }
}

TEST_CASE("A touch has the point and normal that the shapes' own functions give") {
    Random random{41};
    int touching = 0;
    for (int trial = 0; trial < 6000; ++trial) {
        CAPTURE(trial);
        const auto angle = [&] { return trial % 2 == 0 ? random.angle() : degrees(90 * random.between(0, 3)); };
        const std::array shapes{random.shape(20), random.shape(20)};
        const std::array poses{Pose{{}, angle()}, Pose{random.point(25), angle()}};
        World world;
        for (std::size_t i = 0; i < 2; ++i)
            world.create({.type = BodyType::Kinematic,
                          .hitbox = Hitbox{shapes.at(i)}.as(Role::Sensor).sweep(Sweep::None),
                          .position = poses.at(i).position,
                          .angle = poses.at(i).angle});
        world.step();
        const float gap = distance(shapes[0], poses[0], shapes[1], poses[1]).distance;
        if (std::abs(gap) < 0.002F)
            continue;
        REQUIRE(world.touches().size() == (gap < 0 ? 1U : 0U));
        if (gap > 0)
            continue;
        ++touching;

        // The least move along the normal parts the shapes, and they then meet half of it from the point.
        const Touch touch = world.touches()[0];
        const Pose parted{poses[1].position - touch.normal * gap, poses[1].angle};
        REQUIRE(distance(shapes[0], poses[0], shapes[1], parted).distance > -0.002F);
        const Circle meeting{touch.point - touch.normal * (gap / 2), 0};
        REQUIRE(std::abs(distance(meeting, {}, shapes[0], poses[0]).distance) < 0.02F);
        REQUIRE(std::abs(distance(meeting, {}, shapes[1], parted).distance) < 0.02F);
    }
    CHECK(touching > 2000);
}

TEST_CASE("A touch on a long side is in the middle of the stretch that the shapes share") {
    for (const Angle tilt : {degrees(0), degrees(90), degrees(31)}) {
        World world;
        world.create({.type = BodyType::Static, .hitbox = box({0, 10}, {20'000, 20}).as(Role::Sensor), .angle = tilt});
        for (const Hitbox& hitbox : {box({500, -4}, {30, 10}), capsule({485, -4}, {515, -4}, 5)})
            world.create({.type = BodyType::Kinematic, .hitbox = hitbox, .angle = tilt});
        world.step();
        REQUIRE(world.touches().size() == 2);
        for (const Touch& touch : world.touches()) {
            CHECK(touch.point == Near{rotated({500, 0.5F}, tilt)});
            CHECK(touch.normal == Near{rotated({0, -1}, tilt), 1e-4F});
        }
    }
}
