#include "laws.hpp"
#include "support/catch.hpp"

using namespace carom::laws;

namespace {

void checkLaw(const Law& law, const Conditions& conditions, unsigned seed) {
    const Trial trial = law.attempt(conditions, seed);
    INFO("carom-laws --law " << law.number << " --rate " << conditions.rate << " --seed " << seed << " --seeds 1"
                             << (conditions.sleep ? "" : " --no-sleep") << (conditions.company ? " --company" : ""));
    INFO(trial.summary());
    CHECK(trial.holds());
}

} // namespace

TEST_CASE("Every law holds over random scenes at 60, 30 and 240 Hz, with and without sleep") {
    for (const Law& law : allLaws()) {
        DYNAMIC_SECTION("Law " << law.number << ": " << law.title) {
            for (const int rate : law.atEveryRate ? std::vector{60, 30, 240} : std::vector{60}) {
                for (unsigned seed = 1; seed <= law.shareOf(rate == 60 ? 20 : 8); ++seed)
                    checkLaw(law, {.rate = rate, .sleep = seed % 2 == 0}, seed);
            }
        }
    }
}

TEST_CASE("Large balls that are squeezed deep into each other come to rest too") {
    const std::vector<Law>& laws = allLaws();
    for (const unsigned seed : {79U, 109U, 566U, 10'371U, 10'460U})
        checkLaw(*std::ranges::find(laws, 41, &Law::number), {}, seed);
}

TEST_CASE("Every short law holds in company") {
    for (const Law& law : allLaws()) {
        if (law.cost < longScene)
            checkLaw(law, {.company = true}, 21);
    }
}

TEST_CASE("The company is a thousand bodies that stay where they are put") {
    Trial trial{{.company = true}, 1};
    std::vector<carom::World> worlds;
    worlds.push_back(worldWithGravity(trial));
    worlds.push_back(worldOnSlab(trial, 0.1F));
    worlds.push_back(trial.world({.walls = carom::Walls{{{0, 0}, {300, 300}}}}));
    for (carom::World& world : worlds) {
        const carom::SceneDef before = world.describe();
        trial.run(world, 0.5);
        const carom::SceneDef after = world.describe();
        std::size_t still = 0;
        for (std::size_t i = 0; i < before.bodies.size(); ++i) {
            const bool dynamic = before.bodies[i].type == carom::BodyType::Dynamic;
            still += dynamic && length(after.bodies[i].position - before.bodies[i].position) < 1 ? 1U : 0U;
        }
        CHECK(still == 1000);
    }
}

TEST_CASE("A law that ends in an Error is not met, and says why") {
    const Law law{1, "", [](Trial& trial) {
                      trial.forbid("faults", 0);
                      throw carom::Error{"no joints here"};
                  }};
    const Trial trial = law.attempt({}, 1);
    CHECK_FALSE(trial.holds());
    CHECK(trial.summary().find("no joints here") != std::string::npos);
}

TEST_CASE("A trial fails on an error past its tolerance, on no number, and on no measure at all") {
    Trial trial{{}, 1};
    CHECK_FALSE(trial.holds());
    trial.measure("position", -0.25, pixels(0.25));
    CHECK(trial.holds());
    trial.measure("position", GENERATE(-0.26, 0.26, std::numeric_limits<double>::quiet_NaN()), pixels(0.25));
    trial.measure("position", 0, pixels(0.25));
    CHECK_FALSE(trial.holds());
}
