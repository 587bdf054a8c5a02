// How the time to fit a mask grows with its size.
#include "scenes/random.hpp"
#include "studies/studies.hpp"

#include <carom/fitting/fit.hpp>

#include <cmath>

namespace carom::bench {
namespace {

struct Pattern {
    std::string name;
    /// From the offset to the image's centre, in image widths, and a number that is drawn for each pixel from 0 to 1.
    bool (*isSolid)(Vec2 offset, float draw);
    float tolerance = FitOptions::defaultTolerance;
};

/// Nine lobes around a hole.
bool inGear(Vec2 offset, float /*draw*/) {
    const float reach = length(offset);
    return reach > 0.1F && reach < 0.47F && (reach < 0.23F || reach < 0.35F + 0.12F * direction(9 * angleOf(offset)).y);
}

bool inSpeck(Vec2 /*offset*/, float draw) {
    return draw < 0.02F;
}

bool inStatic(Vec2 /*offset*/, float draw) {
    return draw < 0.5F;
}

PixelMask maskOf(const Pattern& pattern, int side) {
    Random random{1};
    PixelMask mask{side, side};
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            mask.setSolid(
                x, y,
                pattern.isSolid(whole(x - side / 2, y - side / 2) / static_cast<float>(side), random.between(0, 1)));
    return mask;
}

Row fitRow(const Pattern& pattern, int side, const Options& options) {
    const PixelMask mask = maskOf(pattern, side);
    Field pieces{"pieces", {}};
    std::vector<double> times(static_cast<std::size_t>(options.rounds()));
    for (double& time : times) {
        time = millisecondsOf([&] {
            try {
                pieces.value = static_cast<double>(fit(mask, {.tolerance = pattern.tolerance}).pieces);
            } catch (const Error&) {
                pieces.value = std::string{"refused"};
            }
        });
    }
    const double time = median(std::move(times));
    return {
        {"mask", pattern.name}, {"tolerance", double{pattern.tolerance}},  {"side", static_cast<double>(side)}, pieces,
        {"fit_ms", time},       {"ns_per_pixel", 1e6 * time / side / side}};
}

} // namespace

Table studyFit(const Setup& setup) {
    Table table;
    for (const Pattern& pattern : {Pattern{"gear", inGear}, Pattern{"gear", inGear, 0}, Pattern{"2% noise", inSpeck},
                                   Pattern{"50% noise", inStatic, 0}})
        for (const int side : {256, 1024, limits::imageSide})
            table.push_back(fitRow(pattern, side, setup.options));
    return table;
}

} // namespace carom::bench
