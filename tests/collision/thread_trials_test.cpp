// Whether a world uses its own threads. The steps' times are made up, so nothing here depends on the machine.
#include "simd/thread_trials.hpp"
#include "support/catch.hpp"

using carom::detail::ThreadTrials;

namespace {

/// The seconds that a step takes each way.
struct Machine {
    double alone = 0;
    double spread = 0;
};

/// Returns how many of the steps stayed on one thread.
int stepsAlone(ThreadTrials& trials, Machine machine, int steps) {
    int count = 0;
    for (bool wasAlone = trials.staysAlone(); steps > 0; --steps) {
        const bool alone = trials.staysAlone();
        // The first step after a change has to fetch the scene from another cache.
        trials.noteStep((alone ? machine.alone : machine.spread) * (alone != wasAlone ? 2 : 1), 2);
        wasAlone = alone;
        count += alone ? 1 : 0;
    }
    return count;
}

} // namespace

TEST_CASE("A world keeps to the quicker way in all but a few steps, and follows the machine when that changes") {
    constexpr Machine gains{.alone = 0.002, .spread = 0.0013};
    constexpr Machine loses{.alone = 0.001, .spread = 0.0013};
    ThreadTrials trials;
    CHECK(stepsAlone(trials, gains, 3000) < 30);
    stepsAlone(trials, loses, 600);
    CHECK(stepsAlone(trials, loses, 3000) > 2970);
    stepsAlone(trials, gains, 600);
    CHECK(stepsAlone(trials, gains, 3000) < 30);
}

TEST_CASE("A world does not wait for its next trial once its steps have changed by more than its threads gained") {
    for (const Machine loses :
         {Machine{.alone = 0.0011, .spread = 0.0015}, Machine{.alone = 0.0004, .spread = 0.0006}}) {
        for (const int steps : {800, 1000, 1100}) {
            ThreadTrials trials;
            stepsAlone(trials, {.alone = 0.0011, .spread = 0.001}, steps);
            CHECK(stepsAlone(trials, loses, 100) > 70);
        }
    }
}

TEST_CASE("A world whose threads gain much is soon done with trying to do without them") {
    ThreadTrials trials;
    CHECK(stepsAlone(trials, {.alone = 0.002, .spread = 0.0012}, 500) == 3);
}

TEST_CASE("Threads that gain next to nothing stay idle") {
    const double spread = GENERATE(0.00099, 0.00093);
    ThreadTrials trials;
    CHECK(stepsAlone(trials, {.alone = 0.001, .spread = spread}, 3000) > 2900);
}

TEST_CASE("Where both ways are level, trials are as rare as the cost of changing ways asks") {
    ThreadTrials trials;
    // The first trial leaves the threads idle, and the second confirms that. Its two changes cost two steps' time.
    stepsAlone(trials, {.alone = 0.001, .spread = 0.001}, 40);
    CHECK(stepsAlone(trials, {.alone = 0.001, .spread = 0.001}, 400) == 400);
}

TEST_CASE("A step that could miss a frame on one thread is never tried there") {
    constexpr Machine busy{.alone = 0.02, .spread = 0.011};
    ThreadTrials trials;
    CHECK(stepsAlone(trials, busy, 3000) == 0);

    stepsAlone(trials, {.alone = 0.001, .spread = 0.002}, 1000);
    REQUIRE(trials.staysAlone());
    CHECK(stepsAlone(trials, busy, 3000) < 10);
}
