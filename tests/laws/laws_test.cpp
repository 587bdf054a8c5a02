#include "laws.hpp"
#include "support/catch.hpp"

using namespace carom::laws;

TEST_CASE("Every law holds over random scenes at 60, 30 and 240 Hz") {
    for (const Law& law : allLaws()) {
        DYNAMIC_SECTION("Law " << law.number << ": " << law.title) {
            for (const int rate : law.atEveryRate ? std::vector{60, 30, 240} : std::vector{60}) {
                for (unsigned seed = 1; seed <= law.shareOf(rate == 60 ? 20 : 8); ++seed) {
                    const Trial trial = law.attempt({rate}, seed);
                    INFO("carom-laws --law " << law.number << " --rate " << rate << " --seed " << seed << " --seeds 1");
                    INFO(trial.summary());
                    CHECK(trial.holds());
                }
            }
        }
    }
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
