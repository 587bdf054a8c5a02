#include "timing.hpp"

#include <algorithm>
#include <fstream>
#include <numeric>

#ifdef __GLIBC__
#include <malloc.h>
#include <unistd.h>
#endif

namespace carom::bench {
namespace {

/// The memory that the process occupies, with free blocks given back first. Nothing on systems that cannot say.
std::optional<double> residentMiB() {
#ifdef __GLIBC__
    // Left alone, glibc raises this threshold as it runs, and the figure would depend on which scenes came before.
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);
    malloc_trim(0);
    double mappedPages = 0;
    double residentPages = 0;
    if (std::ifstream{"/proc/self/statm"} >> mappedPages >> residentPages)
        return residentPages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1024 * 1024);
#endif
    return std::nullopt;
}

void addShare(Figures& means, const Figures& sample, double share) {
    means.resize(sample.size());
    for (std::size_t i = 0; i < sample.size(); ++i)
        means[i] = {sample[i].name, means[i].value + sample[i].value * share};
}

template <typename Scene>
Outcome timeSteps(Scene& scene, Simulation& simulation, int steps, const Options& options) {
    Outcome outcome;
    std::vector<double> times;
    for (int step = 1; step <= steps; ++step) {
        if constexpr (requires { scene.prepare(); })
            scene.prepare();
        const double ms = millisecondsOf([&] {
            if constexpr (requires { scene.advance(); })
                scene.advance();
            simulation.step();
        });
        if (step <= warmUpSteps)
            continue;
        times.push_back(ms);
        if (options.profile)
            addShare(outcome.profile, simulation.profile(), 1.0 / (steps - warmUpSteps));
    }
    std::ranges::sort(times);
    outcome.meanMs = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
    outcome.p99Ms = times[(times.size() * 99 + 99) / 100 - 1];
    outcome.worstMs = times.back();
    return outcome;
}

template <typename Pick>
double medianOf(const std::vector<Outcome>& rounds, Pick pick) {
    std::vector<double> values(rounds.size());
    std::ranges::transform(rounds, values.begin(), pick);
    return median(std::move(values));
}

Figures medianFigures(const std::vector<Outcome>& rounds, Figures Outcome::*list) {
    Figures figures = rounds.front().*list;
    for (std::size_t i = 0; i < figures.size(); ++i) {
        figures[i].value = medianOf(rounds, [&](const Outcome& round) { return (round.*list)[i].value; });
        figures[i].met = std::ranges::all_of(rounds, [&](const Outcome& round) { return (round.*list)[i].met; });
    }
    return figures;
}

} // namespace

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

bool Outcome::qualityMet() const {
    return std::ranges::all_of(quality, &Figure::met);
}

template <typename Scene>
Outcome play(Scene scene, const Starter<Scene>& start, int steps, const Options& options) {
    Outcome outcome = timeSteps(scene, *start(scene), steps, options);
    outcome.quality = scene.judge();
    return outcome;
}

Outcome play(Pile scene, const Starter<Pile>& start, int steps, const Options& options) {
    const std::vector<Pile::Body> before = scene.bodies;
    const std::optional<double> emptyMiB = residentMiB();
    const std::unique_ptr<Simulation> simulation = start(scene);
    Outcome outcome = timeSteps(scene, *simulation, std::min(steps, options.mostSteps), options);
    const std::optional<double> fullMiB = residentMiB();
    simulation->readBack();
    outcome.quality = scene.judge(scene, before);
    if (scene.memoryLimit && emptyMiB && fullMiB)
        outcome.quality.push_back({"memory_mib", *fullMiB - *emptyMiB, *fullMiB - *emptyMiB <= *scene.memoryLimit});
    return outcome;
}

template Outcome play(Crowd, const Starter<Crowd>&, int, const Options&);
template Outcome play(Skeletons, const Starter<Skeletons>&, int, const Options&);
template Outcome play(Bullets, const Starter<Bullets>&, int, const Options&);
template Outcome play(Rays, const Starter<Rays>&, int, const Options&);

std::vector<Outcome> interleave(const std::vector<Round>& entrants, const Options& options) {
    std::vector<std::vector<Outcome>> rounds(entrants.size());
    for (int round = 0; round < options.rounds(); ++round)
        for (std::size_t i = 0; i < entrants.size(); ++i)
            rounds[i].push_back(entrants[i]());

    std::vector<Outcome> medians(entrants.size());
    std::ranges::transform(rounds, medians.begin(), [](const std::vector<Outcome>& all) {
        Outcome outcome{medianOf(all, &Outcome::meanMs), medianOf(all, &Outcome::p99Ms),
                        medianOf(all, &Outcome::worstMs), medianFigures(all, &Outcome::quality),
                        medianFigures(all, &Outcome::profile)};
        outcome.roundsMs.resize(all.size());
        std::ranges::transform(all, outcome.roundsMs.begin(), &Outcome::meanMs);
        return outcome;
    });
    return medians;
}

} // namespace carom::bench
