// Impacts that are resolved region by region. One thread uses a single queue, which is the reference.
#include "backwards_jobs.hpp"
#include "checks.hpp"

using namespace carom;
using namespace carom::test;

namespace {

enum class Gas : std::uint8_t {
    Elastic,  ///< Equal balls that lose nothing.
    Mixed,    ///< Discs, boxes and capsules of many sizes, with friction, under gravity.
    Bullets,  ///< Some are so fast that they cross a region in one step.
    Stirred,  ///< Paddles turn in it, among static pegs.
    Sleepers, ///< Some are asleep, and impacts wake them.
    Clumps    ///< Some are packed so tightly that they run out of impacts.
};

BodyDef moleculeOf(Gas gas, Vec2 position, Random& random) {
    BodyDef body{.hitbox = circle(6),
                 .position = position,
                 .velocity = random.point(200),
                 .friction = 0,
                 .restitution = 1,
                 .report = Report::Contacts};
    body.impactSpeed = 100;
    if (gas == Gas::Mixed) {
        const std::array shapes{circle(random.uniform(2, 8)), box({8, 11}), capsule({-3, 0}, {3, 0}, 4)};
        body.hitbox = random.pick(shapes);
        body.spin = degrees(random.uniform(-400, 400));
        body.friction = 0.3F;
        body.restitution = random.uniform(0.6F, 1);
    } else if (gas == Gas::Bullets && random.chance(0.003F)) {
        body.hitbox = circle(2);
        body.velocity *= 100;
    } else if (gas == Gas::Stirred && random.chance(0.02F)) {
        body = {.type = BodyType::Static, .hitbox = box({8, 8}), .position = position};
    }
    return body;
}

SceneDef makeGas(Gas gas, int side, std::uint64_t seed) {
    Random random{seed};
    const float width = 24 * static_cast<float>(side);
    SceneDef def{{0, gas == Gas::Mixed ? 300.F : 0}, Walls{{{0, 0}, {width, width}}, 0, 1}};
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const Vec2 cell{24 * static_cast<float>(column) + 12, 24 * static_cast<float>(row) + 12};
            def.bodies.push_back(moleculeOf(gas, cell + random.point(4), random));
        }
    }
    for (int i = 0; i < 3; ++i) {
        const Vec2 place = random.point({{100, 100}, {width - 100, width - 100}});
        if (gas == Gas::Stirred) {
            def.bodies.push_back({.type = BodyType::Kinematic,
                                  .hitbox = group({box({150, 6}), box({6, 150})}),
                                  .position = place,
                                  .spin = degrees(120)});
        }
        for (int j = 0; gas == Gas::Clumps && j < 40; ++j)
            def.bodies.push_back(moleculeOf(gas, place + random.point(30), random));
    }
    // The order of the bodies must have nothing to do with their places.
    for (std::size_t i = def.bodies.size(); i > 1; --i)
        std::swap(def.bodies[i - 1], def.bodies[random.below(i)]);
    return def;
}

/// Stops all bodies until they sleep, and then sets most of them going again.
void leaveSomeAsleep(World& world, const SceneDef& def) {
    const std::vector<BodyId> bodies = world.bodies();
    for (const BodyId body : bodies)
        world.setVelocity(body, {});
    for (int i = 0; i < 6; ++i)
        world.step(0.2F);
    REQUIRE(world.counters().awakeBodies == 0);
    for (std::size_t i = 0; i < def.bodies.size(); ++i) {
        if (i % 40 != 0)
            world.setVelocity(bodies[i], def.bodies[i].velocity);
    }
}

auto impactsIn(const World& world) {
    std::vector<std::tuple<BodyId, BodyId, float, float>> impacts;
    for (const Contact& contact : world.contacts())
        impacts.emplace_back(contact.a, contact.b, contact.time, contact.impulse);
    return std::tuple{impacts, world.counters().impacts, world.counters().heldBodies};
}

} // namespace

TEST_CASE("Impacts resolved by regions give the bits of one queue") {
    const Gas gas = GENERATE(Gas::Elastic, Gas::Mixed, Gas::Bullets, Gas::Stirred, Gas::Sleepers, Gas::Clumps);
    CAPTURE(gas);
    const SceneDef def = makeGas(gas, 64, 1);
    BackwardsJobs backwards;
    std::array worlds{World{def}, World{def, {.threads = 2}}, World{def, {.jobs = &backwards}}};
    for (World& world : worlds) {
        if (gas == Gas::Sleepers)
            leaveSomeAsleep(world, def);
    }
    int stepsWithDoubts = 0;
    for (int step = 0; step < 10; ++step) {
        CAPTURE(step);
        for (World& world : worlds)
            world.step();
        for (const World& world : std::span{worlds}.subspan(1)) {
            REQUIRE(digest(world) == digest(worlds[0]));
            REQUIRE(impactsIn(world) == impactsIn(worlds[0]));
        }
        // Only impacts that were undone and tried again can make more tests.
        stepsWithDoubts += worlds[1].counters().leafTests > worlds[0].counters().leafTests ? 1 : 0;
    }
    CHECK(stepsWithDoubts > 0);
}

TEST_CASE("Balls bounce alike whether or not their world is so large that the solver fetches memory ahead") {
    const SceneDef def = makeGas(Gas::Elastic, 104, 2);
    const auto ends = [&](int bystanders) {
        World world{def};
        const std::vector<BodyId> balls = world.bodies();
        for (int i = 0; i < bystanders; ++i)
            addKinematic(world, circle(5), {50'000 + 20 * static_cast<float>(i), 0});
        run(world, 8);
        CHECK(world.counters().impacts > 768);
        std::vector<Vec2> positions(balls.size());
        std::ranges::transform(balls, positions.begin(), [&](BodyId ball) { return world.position(ball); });
        return positions;
    };
    CHECK(ends(23'000) == ends(0));
}
