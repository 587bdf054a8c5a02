#pragma once

#include "model/paths.hpp"
#include "model/runtime.hpp"
#include "report/pose_sweep.hpp"

namespace carom::detail {

/// What the scan of a step reads.
struct ScanInput {
    const State& state;
    const Paths& paths;
    const Runtime& runtime;
    std::span<const PoseSweep> sweeps;
    float solidMargin;              ///< px: the gap at which solids stop touching.
    bool seeksLoneContacts = false; ///< LoneContacts is likely to have work. It changes only cost.
};

} // namespace carom::detail
