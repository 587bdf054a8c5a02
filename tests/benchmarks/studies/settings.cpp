// Studies that play the ordinary scenes under settings that change cost, never an answer.
#include "contests.hpp"
#include "studies/studies.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

namespace carom::bench {
namespace {

/// Each plays the scene under one of the settings.
std::vector<Round> roundsUnder(const std::string& scene, const std::vector<WorldSettings>& variants,
                               const Options& options) {
    std::vector<Round> entrants(variants.size());
    std::ranges::transform(variants, entrants.begin(), [&](const WorldSettings& settings) {
        return contestNamed(scene).roundFor(caromContender(settings), options);
    });
    return entrants;
}

std::vector<Outcome> compare(const std::string& scene, const std::vector<WorldSettings>& variants,
                             const Options& options) {
    return interleave(roundsUnder(scene, variants, options), options);
}

/// Arithmetic on private data, in small pieces that any idle thread takes. Its gain from more threads is all that the
/// machine has to give at the moment.
Outcome plainParallelLoop(std::size_t threads) {
    constexpr std::uint64_t pieces = 2000;
    std::atomic<std::uint64_t> next = 0;
    std::atomic<std::uint64_t> sum = 0;
    const auto work = [&] {
        for (std::uint64_t piece = next++; piece < pieces; piece = next++) {
            Random random{piece};
            std::uint64_t own = 0;
            for (int i = 0; i < 50'000; ++i)
                own += random.next();
            sum += own;
        }
    };
    return {millisecondsOf([&] {
        // The caller only waits. Its own inlined copy of the loop could run at another speed, and skew the gain.
        std::vector<std::thread> workers(threads);
        for (std::thread& worker : workers)
            worker = std::thread{work};
        for (std::thread& worker : workers)
            worker.join();
    })};
}

Field qualityOf(const std::vector<Outcome>& outcomes) {
    return {"quality_met", std::ranges::all_of(outcomes, &Outcome::qualityMet)};
}

double leafTests(const Outcome& outcome) {
    return std::round(std::ranges::find(outcome.profile, "leaf_tests", &Figure::name)->value);
}

} // namespace

Table studyVectors(const Setup& setup) {
    std::vector<WorldSettings> variants;
    for (const std::string& target : simdTargets())
        variants.emplace(variants.begin(), setup.settings)->simd = target;

    Table table;
    for (const std::string scene : {"balls", "crowd", "bullets", "rays", "rubble", "pyramid", "tumbler"}) {
        const std::vector<Outcome> outcomes = compare(scene, variants, setup.options);
        Row& row = table.emplace_back(Row{{"scene", scene}, {"scalar_ms", outcomes[0].meanMs}});
        for (std::size_t i = 1; i < variants.size(); ++i)
            row.push_back({variants[i].simd + "_gain", outcomes[0].meanMs / outcomes[i].meanMs});
        row.push_back(qualityOf(outcomes));
    }
    return table;
}

Table studyThreads(const Setup& setup) {
    std::vector<WorldSettings> variants(2, setup.settings);
    variants[0].threads = 1;
    if (variants[1].threads == 1)
        variants[1].threads = std::max(2U, std::thread::hardware_concurrency());

    Table table;
    for (const Contest& contest : contests()) {
        std::vector<Round> entrants = roundsUnder(contest.name, variants, setup.options);
        for (const WorldSettings& variant : variants)
            entrants.emplace_back([&] { return plainParallelLoop(variant.threads); });
        const std::vector<Outcome> outcomes = interleave(entrants, setup.options);
        const double gain = outcomes[0].meanMs / outcomes[1].meanMs;
        const double plainGain = outcomes[2].meanMs / outcomes[3].meanMs;
        table.push_back({{"scene", contest.name},
                         {"threads", static_cast<double>(variants[1].threads)},
                         {"one_thread_ms", outcomes[0].meanMs},
                         {"ms_per_step", outcomes[1].meanMs},
                         {"gain", gain},
                         {"plain_loop_gain", plainGain},
                         {"share_of_plain_gain", gain / plainGain},
                         qualityOf(outcomes)});
    }
    return table;
}

Table studyGates(const Setup& setup) {
    std::vector<WorldSettings> variants(2, setup.settings);
    variants[0].gates = true;
    variants[1].gates = false;

    Table table;
    for (const std::string scene : {"crowd-swept", "crowd", "bullets", "rays", "rubble"}) {
        const std::vector<Outcome> outcomes = compare(scene, variants, {.quick = setup.options.quick, .profile = true});
        table.push_back({{"scene", scene},
                         {"ms_per_step", outcomes[0].meanMs},
                         {"ungated_ms", outcomes[1].meanMs},
                         {"gain", outcomes[1].meanMs / outcomes[0].meanMs},
                         {"leaf_tests", leafTests(outcomes[0])},
                         {"ungated_leaf_tests", leafTests(outcomes[1])},
                         qualityOf(outcomes)});
    }
    return table;
}

} // namespace carom::bench
