#include "comparison.hpp"
#include "free_run.hpp"

namespace carom {

using namespace validation;

std::string_view nameOf(Quantity quantity) {
    constexpr std::array names{"contact",  "normal", "depth",  "velocity", "position",
                               "momentum", "energy", "escape", "joint",    "load"};
    return names.at(static_cast<std::size_t>(quantity));
}

std::string_view nameOf(Cause cause) {
    constexpr std::array names{"unexplained",      "skin",          "bounce-threshold", "speed-cap",
                               "missed-fast-pair", "impact-timing", "deep-overlap",     "shared-load",
                               "impact-model",     "work-limit",    "joint-model"};
    return names.at(static_cast<std::size_t>(cause));
}

ValidationReport validate(const SceneDef& scene, const ValidationSettings& settings) {
    if (!(settings.stepSeconds > 0 && settings.stepSeconds <= limits::stepSeconds))
        throw Error{text("validation: stepSeconds must be above 0 and at most ", limits::stepSeconds, ", not ",
                         settings.stepSeconds)};
    Comparison comparison{settings};
    FreeRunner subject{scene, settings.subject, settings};
    FreeRunner reference{scene, settings.reference, settings};
    for (std::size_t step = 1; step <= settings.steps; ++step) {
        comparison.compare({subject.world(), settings.stepSeconds}, step);
        subject.step();
        reference.step();
    }
    for (const FreeRunner* runner : {&subject, &reference})
        for (const Difference& breach : runner->breaches())
            comparison.ledger().add(breach, scene);
    return {comparison.ledger().findings(), subject.result(), reference.result()};
}

} // namespace carom
