#include "budget.hpp"

#include "convex.hpp"

#include <carom/core/limits.hpp>

namespace carom::fitting {
namespace {

constexpr int rungsPerDoubling = 32;
/// A tighter tolerance now and then takes fewer pieces, so the search goes on until this many in a row have failed.
constexpr std::size_t patience = 8;

std::vector<float> ladderFrom(float least) {
    std::vector<float> rungs{least};
    for (int steps = 1, stride = 1; steps <= unit * static_cast<int>(limits::coordinate); steps += stride) {
        if (const float tolerance = static_cast<float>(steps) / unit; tolerance > least)
            rungs.push_back(tolerance);
        if (steps == 2 * rungsPerDoubling * stride)
            stride *= 2;
    }
    return rungs;
}

} // namespace

std::optional<float> leastTolerance(float least, const std::function<bool(float)>& fits) {
    const std::vector<float> rungs = ladderFrom(least);
    if (fits(least))
        return least;
    std::size_t failed = 0;
    std::size_t best = rungs.size();
    while (best - failed > 1) {
        const std::size_t middle = (failed + best) / 2;
        (fits(rungs[middle]) ? best : failed) = middle;
    }
    if (best == rungs.size())
        return {};
    for (std::size_t rung = failed; rung > 1 && best - rung < patience;)
        if (fits(rungs[--rung]))
            best = rung;
    return rungs[best];
}

} // namespace carom::fitting
