// What happens in one cluster of bodies changes no bit in a cluster far away.
#include "laws.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

using namespace carom;

namespace {

enum class Cluster : std::uint8_t { Heap, Gas, Jam, HeavyLanding, Drum, Chain };

constexpr std::array allClusters{Cluster::Heap,         Cluster::Gas,  Cluster::Jam,
                                 Cluster::HeavyLanding, Cluster::Drum, Cluster::Chain};

/// A body of the cluster, at `place`, which is one of a grid with cells of 20 px.
BodyDef memberOf(Cluster kind, test::Random& random, Vec2 place) {
    if (kind == Cluster::Gas || kind == Cluster::Jam)
        return laws::elasticBall(kind == Cluster::Jam ? 11 : 5, place, random.point(1500));
    if (kind == Cluster::HeavyLanding)
        return {.hitbox = box({20, 20}), .position = place};
    return {.hitbox = random.shape(7),
            .position = place,
            .velocity = random.point(200),
            .restitution = random.chance(0.5F) ? 0.6F : 0};
}

/// Adds `columns` squared bodies in a box that stands on y = 0, and returns those that move.
std::vector<BodyId> addCluster(World& world, Cluster kind, float x, int columns) {
    test::Random random{static_cast<std::uint64_t>(columns)};
    const float half = 10 * static_cast<float>(columns);
    const bool drum = kind == Cluster::Drum;
    world.create(
        {.type = drum ? BodyType::Kinematic : BodyType::Static,
         .hitbox = laws::frameAround({{-half, kind == Cluster::HeavyLanding ? -3 * half : -half}, {half, half}}, 10),
         .position = {x, drum ? -2 * half : -half},
         .spin = degrees(drum ? 200 : 0)});
    std::vector<BodyId> bodies;
    for (int row = 0; row < columns; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Vec2 place{x - half + 10 + 20 * static_cast<float>(column),
                             -10 - 20 * static_cast<float>(row) - (drum ? half : 0)};
            bodies.push_back(world.create(memberOf(kind, random, place)));
            if (kind == Cluster::Chain && column > 0)
                world.join(bodies[bodies.size() - 2], bodies.back(), {.anchor = place - Vec2{10, 0}});
        }
    }
    if (kind == Cluster::HeavyLanding)
        bodies.push_back(
            world.create({.hitbox = box({40, 20}), .position = {x, -3 * half}, .velocity = {0, 1500}, .mass = 1e6F}));
    return bodies;
}

/// Every number of some bodies' motion, step by step.
std::vector<double> historyOf(World& world, const std::vector<BodyId>& bodies) {
    std::vector<double> history;
    for (int step = 0; step < 45; ++step) {
        world.step();
        for (const BodyId body : bodies) {
            const Vec2 position = world.position(body);
            const Vec2 velocity = world.velocity(body);
            history.insert(history.end(), {position.x, position.y, world.angle(body).asPreciseRadians(), velocity.x,
                                           velocity.y, world.spin(body).asPreciseRadians()});
        }
    }
    return history;
}

World worldWithFloor() {
    World world{WorldSettings{.gravity = {0, laws::gravity}}};
    world.create(laws::slab(0.3F));
    return world;
}

} // namespace

TEST_CASE("A cluster far away changes no bit, whether it was made earlier or later") {
    const Cluster watched = GENERATE(from_range(allClusters));
    World alone = worldWithFloor();
    const std::vector<double> expected = historyOf(alone, addCluster(alone, watched, 0, 5));

    for (const Cluster other : allClusters) {
        for (const bool earlier : {false, true}) {
            World world = worldWithFloor();
            if (earlier)
                addCluster(world, other, -5000, 9);
            const std::vector<BodyId> bodies = addCluster(world, watched, 0, 5);
            if (!earlier)
                addCluster(world, other, 5000, 9);
            const std::vector<double> history = historyOf(world, bodies);
            const auto same = static_cast<std::size_t>(std::ranges::mismatch(history, expected).in1 - history.begin());
            const std::size_t stepsAlike = same / (6 * bodies.size());
            CAPTURE(watched, other, earlier, stepsAlike);
            CHECK(same == expected.size());
        }
    }
}
