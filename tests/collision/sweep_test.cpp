// Sensor and Hit parts that move in straight lines, against the tests between shapes.
#include "checks.hpp"

#include <cmath>
#include <map>

using namespace carom;
using namespace carom::test;

namespace {

constexpr float grazeGap = 0.02F; // px. Within this of touching, either answer is right.

/// The least gap between two shapes while the first moves. The gap is convex in time.
float leastGapAlong(const Shape& a, Vec2 move, const Shape& b) {
    const auto gapAt = [&](float time) { return distance(a, {move * time}, b, {}).distance; };
    float early = 0;
    float late = 1;
    for (int round = 0; round < 24; ++round) {
        const float third = (late - early) / 3;
        if (gapAt(early + third) < gapAt(late - third))
            late -= third;
        else
            early += third;
    }
    return gapAt(early);
}

Hitbox namedShapes(Random& random, Role role) {
    std::vector<Hitbox> parts(random.chance(0.2F) ? 1 : 4);
    for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i] = Hitbox{random.shape(12)}.at(random.point(20), random.angle()).named(std::to_string(i));
    return group(parts).as(role);
}

/// Holds one pair of parts against the step's events. Returns whether they touched.
bool checkSweep(const World& world, const BodyPiece& a, Vec2 moveA, const BodyPiece& b, Vec2 moveB) {
    const Vec2 move = moveA - moveB;
    const float least = leastGapAlong(a.shape, move, b.shape);
    if (std::abs(least) < grazeGap)
        return false;
    std::map<TouchPhase, TouchEvent> events;
    for (const TouchEvent& event : world.partEvents())
        if (event.partA == a.part && event.partB == b.part)
            REQUIRE(events.emplace(event.phase, event).second);
    REQUIRE(events.contains(TouchPhase::Begin) == (least < 0));
    if (least > 0)
        return false;
    const TouchEvent& begin = events[TouchPhase::Begin];
    const float time = cast(a.shape, {}, move, b.shape, {}).value().fraction;
    CHECK_THAT(begin.time * length(move), WithinAbs(time * length(move), 0.1));
    const Separation then = distance(a.shape, {moveA * time}, b.shape, {moveB * time});
    CHECK(distance(Circle{begin.point, 0}, {}, b.shape, {moveB * time}).distance < 0.1F - then.distance);
    if (const float last = distance(a.shape, {move}, b.shape, {}).distance; std::abs(last) > grazeGap)
        CHECK(events.contains(TouchPhase::End) == (last > 0));
    return true;
}

} // namespace

TEST_CASE("A straight sweep of any length begins and ends the touches that the shapes' own functions give") {
    Random random{11};
    const float reach = GENERATE(2.0F, 15.0F, 120.0F);
    int touches = 0;
    for (int trial = 0; trial < 150; ++trial) {
        CAPTURE(reach, trial);
        World world;
        const std::array moves{random.point(reach), random.point(reach)};
        const std::array roles{trial % 2 == 0 ? Role::Hit : Role::Sensor, Role::Hurt};
        std::array<std::vector<BodyPiece>, 2> pieces;
        for (std::size_t side = 0; side < 2; ++side)
            pieces[side] = world.pieces(world.create({.type = BodyType::Kinematic,
                                                      .hitbox = namedShapes(random, roles[side]),
                                                      .position = random.point(15) - moves[side] / 2,
                                                      .angle = random.angle(),
                                                      .velocity = moves[side] * 60,
                                                      .report = Report::Overlaps}));
        world.step();
        for (const BodyPiece& a : pieces[0])
            for (const BodyPiece& b : pieces[1])
                touches += checkSweep(world, a, moves[0], b, moves[1]) ? 1 : 0;
    }
    CHECK(touches > 150);
}

TEST_CASE("A swept circle meets a corner where Pythagoras says, however closely it grazes it") {
    const float aside = GENERATE(0.0F, 3.0F, 4.9F, 4.999F, 5.001F);
    const float move = GENERATE(20.0F, 400.0F);
    CAPTURE(aside, move);
    World world;
    addStatic(world, box({20, 20}, {40, 40}).as(Role::Sensor));
    addKinematic(world, circle(5), {-move / 2, -aside}, {60 * move, 0});
    world.step();
    REQUIRE(world.partEvents().empty() == (aside > 5));
    if (aside > 5)
        return;
    const float before = std::sqrt(25 - aside * aside);
    const TouchEvent& begin = world.partEvents().front();
    CHECK_THAT(begin.time * move, WithinAbs(move / 2 - before, 0.002));
    CHECK(begin.point == Near{{0, 0}, 0.002F});
    CHECK(begin.normal == Near{Vec2{-before, -aside} / 5, 0.001F});
}

TEST_CASE("Thousands of shots among a few hundred targets strike what every broad phase finds") {
    const auto hitsWith = [](BroadPhase kind) {
        Random random{12};
        World world{{.broadPhase = kind}};
        for (int i = 0; i < 300; ++i) {
            const Hitbox target = box({20, 30}).as(Role::Hurt);
            addKinematic(world, target, random.point(i == 0 ? 3000 : 1000), {5, 0});
        }
        for (int i = 0; i < 2600; ++i) {
            const Vec2 position = random.point(1200);
            addKinematic(world, circle(2).as(Role::Hit), position, random.point(2000));
        }
        world.step();
        // A Part does not outlive its world, so the hits are compared without them.
        std::vector<std::tuple<BodyId, BodyId, Vec2, Vec2, float>> found;
        for (const Hit& hit : world.hits())
            found.emplace_back(hit.attacker, hit.target, hit.point, hit.normal, hit.time);
        return found;
    };
    const auto hits = hitsWith(BroadPhase::Auto);
    CHECK(hits.size() > 100);
    CHECK(hits == hitsWith(BroadPhase::Bvh));
}

TEST_CASE("A corner that swings through a sensor within one short turn is reported, and one that falls short is not") {
    // The corner is 50 px from the pivot, and passes the top in the middle of the step. At either end it is 1 px lower.
    const float depth = GENERATE(-0.3F, 0.3F);
    const Angle top = degrees(-90) - angleOf({40, 30});
    World world;
    world.create({.type = BodyType::Static, .hitbox = box({0, depth - 100}, {200, 100}).as(Role::Sensor)});
    world.create(
        {.type = BodyType::Kinematic, .hitbox = box({80, 60}), .angle = top - radians(0.2), .spin = radians(0.4 * 60)});
    world.step();
    REQUIRE(world.bodyEvents().size() == (depth > 0 ? 2 : 0));
    if (depth > 0)
        CHECK_THAT(world.bodyEvents()[0].time, WithinAbs(0.5 - std::acos(1 - depth / 50) / 0.4, 0.01));
}

TEST_CASE("Parts of bodies that move and turn a little begin a touch if they touch at any time in the step") {
    Random random{13};
    int passing = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        CAPTURE(trial);
        World world;
        std::array<BodyDef, 2> defs;
        std::array<std::vector<Piece>, 2> pieces;
        for (std::size_t side = 0; side < 2; ++side) {
            defs[side] = {.type = BodyType::Kinematic,
                          .hitbox = namedShapes(random, side == 0 ? Role::Sensor : Role::Hurt),
                          .position = random.point(25),
                          .angle = random.angle(),
                          .velocity = random.point(400),
                          .spin = radians(random.uniform(-6, 6))};
            pieces[side] = defs[side].hitbox.pieces();
            world.create(defs[side]);
        }
        world.step();
        const auto poseAt = [&](std::size_t side, float share) {
            const BodyDef& def = defs[side];
            return Pose{def.position + def.velocity * (share / 60), def.angle + def.spin * (share / 60)};
        };
        for (const Piece& a : pieces[0]) {
            for (const Piece& b : pieces[1]) {
                std::array<float, 21> gaps{};
                for (std::size_t i = 0; i < gaps.size(); ++i) {
                    const float share = static_cast<float>(i) / 20;
                    gaps[i] = distance(a.shape, poseAt(0, share), b.shape, poseAt(1, share)).distance;
                }
                const bool begins = std::ranges::any_of(world.partEvents(), [&](const TouchEvent& event) {
                    return event.partA.path() == a.path && event.partB.path() == b.path;
                });
                // Between two samples, the gap can be less than at either by up to 0.7 px.
                const float least = std::ranges::min(gaps);
                REQUIRE((begins ? least < 0.7F : least > -grazeGap));
                passing += begins && gaps.back() > 0 ? 1 : 0;
            }
        }
    }
    CHECK(passing > 300);
}
