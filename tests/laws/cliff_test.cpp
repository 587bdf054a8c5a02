// One more body, or one percent more mass, changes a scene only slightly. Each test hunts for a jump by bisection, so
// it finds a threshold wherever in the range it lies.
#include "laws.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <cmath>

using namespace carom;

namespace {

/// How a scene stands after a second.
struct Standing {
    double sag = 0;     ///< px: the furthest that a body has moved.
    double overlap = 0; ///< px: the deepest contact.
    double cost = 0;    ///< Contact solves in the whole second.
};

struct Quantity {
    const char* name;
    double Standing::*member;
    double negligible; ///< Added to both values before they are compared.
};

constexpr std::array standingQuantities{Quantity{"sag", &Standing::sag, 0.25},
                                        Quantity{"overlap", &Standing::overlap, 0.25},
                                        Quantity{"cost", &Standing::cost, 1}};

/// Fills a world with the scene of this number. Scenes with neighbouring numbers are nearly the same.
using Family = std::function<void(World&, int)>;

Standing standingOf(const Family& family, int number, int substeps = WorldSettings{}.substeps) {
    World world{WorldSettings{.gravity = {0, laws::gravity}, .sleep = false, .substeps = substeps}};
    world.create(laws::slab(0.6F));
    family(world, number);
    const SceneDef before = world.describe();
    Standing standing;
    for (int step = 0; step < 60; ++step) {
        world.step();
        standing.cost += static_cast<double>(world.counters().contactSolves);
    }
    const std::vector<BodyId> bodies = world.bodies();
    for (std::size_t i = 0; i < bodies.size(); ++i)
        standing.sag = std::max<double>(standing.sag, length(world.position(bodies[i]) - before.bodies[i].position));
    for (const Contact& contact : world.contacts())
        standing.overlap = std::max<double>(standing.overlap, contact.manifold.depth);
    return standing;
}

/// The ratio, 1 or more, between the values of two neighbouring numbers, and the lower of those numbers.
struct Jump {
    double ratio = 1;
    int after = 0;
};

/// Samples a range, and halves the stretch over which `valueAt` changes most until it is one number long.
Jump steepestJump(const std::function<double(int)>& valueAt, const std::vector<int>& samples) {
    const auto ratio = [&](int a, int b) { return std::max(valueAt(a) / valueAt(b), valueAt(b) / valueAt(a)); };
    int low = samples[0];
    int high = samples[1];
    for (std::size_t i = 2; i < samples.size(); ++i) {
        if (ratio(samples[i - 1], samples[i]) > ratio(low, high))
            std::tie(low, high) = std::pair{samples[i - 1], samples[i]};
    }
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        (ratio(low, middle) > ratio(middle, high) ? high : low) = middle;
    }
    return {ratio(low, high), low};
}

/// `workOf` says how the cost should grow with the number, which is taken out so that it cannot hide a jump.
void checkSmooth(const Family& family, const std::vector<int>& samples, double (*workOf)(int)) {
    std::map<int, Standing> known;
    for (const Quantity& quantity : standingQuantities) {
        const auto valueAt = [&](int number) {
            if (!known.contains(number)) {
                known[number] = standingOf(family, number);
                known[number].cost /= workOf(number);
            }
            return known[number].*quantity.member + quantity.negligible;
        };
        const Jump jump = steepestJump(valueAt, samples);
        INFO(quantity.name << " goes from " << valueAt(jump.after) - quantity.negligible << " in scene " << jump.after
                           << " to " << valueAt(jump.after + 1) - quantity.negligible << " in the next");
        CHECK(jump.ratio < 1.15);
    }
}

void addCrate(World& world, float column, int row, float weight = 1) {
    world.create({.hitbox = box({32, 32}),
                  .position = {32 * column, -16 - 32 * static_cast<float>(row)},
                  .mass = weight,
                  .friction = 0.6F});
}

void addPyramid(World& world, int rows, float topWeight, float baseWeight) {
    for (int row = 0; row < rows; ++row) {
        const float weight = row == 0 ? baseWeight : 1;
        for (int index = 0; index < rows - row; ++index)
            addCrate(world, static_cast<float>(2 * index + row) / 2, row, row == rows - 1 ? topWeight : weight);
    }
}

/// A flush wall, eight crates high, that grows by columns.
void longWall(World& world, int crates) {
    for (int index = 0; index < crates; ++index) {
        const int column = index / 8;
        addCrate(world, static_cast<float>(column), index % 8);
    }
}

/// A pyramid with a base of 32 that grows by rows.
void risingPyramid(World& world, int crates) {
    for (int row = 0; crates > 0; ++row)
        for (int index = 0; index < 32 - row && crates > 0; ++index, --crates)
            addCrate(world, static_cast<float>(2 * index + row) / 2, row);
}

/// Pyramids of four rows that do not touch each other.
void smallPiles(World& world, int crates) {
    for (int pile = 0; crates > 0; ++pile)
        for (int row = 0; row < 4; ++row)
            for (int index = 0; index < 4 - row && crates > 0; ++index, --crates)
                addCrate(world, static_cast<float>(10 * pile + 2 * index + row) / 2, row);
}

float onePercentSteps(int steps) {
    return std::pow(1.01F, static_cast<float>(steps));
}

void heavyTop(World& world, int steps) {
    addPyramid(world, 6, onePercentSteps(steps), 1);
}

void lightBase(World& world, int steps) {
    addPyramid(world, 6, 1, 10 / onePercentSteps(steps));
}

void heavyOnTower(World& world, int steps) {
    addCrate(world, 0, 0);
    addCrate(world, 0, 1, onePercentSteps(steps));
}

} // namespace

TEST_CASE("The hunt for a jump finds one anywhere, and none in a smooth curve") {
    const int edge = GENERATE(64, 100, 256, 511);
    const std::vector samples{64, 128, 256, 512};
    const Jump jump = steepestJump([&](int n) { return std::sqrt(n) * (n > edge ? 1.3 : 1); }, samples);
    CHECK(jump.after == edge);
    CHECK(jump.ratio > 1.3);
    CHECK(steepestJump([](int n) { return std::sqrt(n); }, samples).ratio < 1.01);
}

TEST_CASE("One more body changes sag, overlap and cost only slightly") {
    const auto [name, family] = GENERATE(table<std::string, Family>(
        {{"a long wall", longWall}, {"a rising pyramid", risingPyramid}, {"small piles", smallPiles}}));
    INFO(name);
    checkSmooth(family, {40, 60, 90, 135, 200, 300, 400, 520}, [](int crates) { return 1.0 * crates; });
}

TEST_CASE("One percent more mass changes sag, overlap and cost only slightly, from a ratio of 1 to 300") {
    const auto [name, family] = GENERATE(table<std::string, Family>(
        {{"a heavy top", heavyTop}, {"a light base", lightBase}, {"one crate on another", heavyOnTower}}));
    INFO(name);
    std::vector<int> samples;
    for (int steps = 0; steps <= 576; steps += 16)
        samples.push_back(steps);
    checkSmooth(family, samples, [](int) { return 1.0; });
}

TEST_CASE("More substeps cost more, and make a pile stiffer") {
    Standing last = standingOf(risingPyramid, 400, 2);
    for (const int substeps : {4, 8, 16}) {
        const Standing standing = standingOf(risingPyramid, 400, substeps);
        CAPTURE(substeps);
        CHECK(standing.cost > 1.5 * last.cost);
        CHECK(standing.sag < last.sag);
        last = standing;
    }
}

TEST_CASE("Substeps can be set on a running world, and a number below 1 is refused") {
    const int substeps = GENERATE(1, 7);
    World given{WorldSettings{.gravity = {0, laws::gravity}, .substeps = substeps}};
    World changed{WorldSettings{.gravity = {0, laws::gravity}}};
    changed.setSubsteps(substeps);
    for (const int bad : {0, -1}) {
        CHECK_THROWS_AS(changed.setSubsteps(bad), Error);
        CHECK_THROWS_AS(World{WorldSettings{.substeps = bad}}, Error);
    }
    CHECK(changed.settings().substeps == substeps);
    for (World* world : {&given, &changed}) {
        world->create(laws::slab(0.6F));
        addPyramid(*world, 4, 1, 1);
        for (int step = 0; step < 30; ++step) {
            if (step == 15)
                world->setSubsteps(2 * substeps);
            world->step();
        }
    }
    CHECK(changed.hash() == given.hash());
    CHECK(std::abs(changed.position(changed.bodies().back()).y + 112) < 2);
}
