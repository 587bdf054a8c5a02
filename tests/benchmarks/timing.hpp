// Plays scenes and times their steps.
#pragma once

#include "engines/contender.hpp"

#include <chrono>
#include <limits>

namespace carom::bench {

struct Options {
    bool quick = false;   ///< One round in place of three, and a shorter run of the largest scene.
    bool profile = false; ///< Also gather the engine's own stage times and counters.
    int mostSteps = std::numeric_limits<int>::max(); ///< A pile is judged after this many, if it has more.

    [[nodiscard]] int rounds() const { return quick ? 1 : 3; }
};

/// The first steps fill caches and buffers, and are left out of the times.
inline constexpr int warmUpSteps = 10;

template <typename Work>
double millisecondsOf(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

[[nodiscard]] double median(std::vector<double> values);

/// How one engine did on one scene.
struct Outcome {
    double meanMs = 0;
    double p99Ms = 0; ///< By nearest rank.
    double worstMs = 0;
    Figures quality{};
    Figures profile{};              ///< Means per step.
    std::vector<double> roundsMs{}; ///< The mean of each round, if this is the median of several.

    [[nodiscard]] bool qualityMet() const;
};

/// Plays a scene's steps, and judges the result.
template <typename Scene>
[[nodiscard]] Outcome play(Scene scene, const Starter<Scene>& start, int steps, const Options& options);
[[nodiscard]] Outcome play(Pile scene, const Starter<Pile>& start, int steps, const Options& options);

/// One round of a scene on one engine.
using Round = std::function<Outcome()>;

/// Runs each in turn, and all of them again for every further round, so that a busy spell of the machine falls on all
/// alike. Gives the medians of each; quality is met only if it was met in every round.
[[nodiscard]] std::vector<Outcome> interleave(const std::vector<Round>& entrants, const Options& options);

} // namespace carom::bench
