// Measurements of Carom against itself. Each answers one question with a table.
#pragma once

#include "table.hpp"
#include "timing.hpp"

#include <carom/collision/world.hpp>

namespace carom::bench {

struct Setup {
    WorldSettings settings;
    Options options;
    std::string plot; ///< Where the scaling study draws its plot; nowhere if empty.
};

struct Study {
    std::string name;
    std::string question;
    Table (*run)(const Setup&) = nullptr;
};

/// Those that this build has.
[[nodiscard]] std::vector<Study> studies();

[[nodiscard]] Table studyVectors(const Setup& setup);
[[nodiscard]] Table studyThreads(const Setup& setup);
[[nodiscard]] Table studyGates(const Setup& setup);
[[nodiscard]] Table studyScaling(const Setup& setup);
[[nodiscard]] Table studyLayouts(const Setup& setup);
[[nodiscard]] Table studyChains(const Setup& setup);
[[nodiscard]] Table studyIdleBodies(const Setup& setup);
[[nodiscard]] Table studyExtras(const Setup& setup);
[[nodiscard]] Table studyTiles(const Setup& setup);
[[nodiscard]] Table studyMovers(const Setup& setup);
[[nodiscard]] Table studyFrames(const Setup& setup);
[[nodiscard]] Table studyRollback(const Setup& setup);
[[nodiscard]] Table studyFit(const Setup& setup);
[[nodiscard]] Table studyCrowdObjects(const Setup& setup);

} // namespace carom::bench
