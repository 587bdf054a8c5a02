#pragma once

#include "model/paths.hpp"
#include "model/runtime.hpp"
#include "report/meetings.hpp"
#include "report/pose_sweep.hpp"
#include "report/touch_table.hpp"

namespace carom::detail {

/// A Hit leaf that touched a Hurt leaf.
struct Strike {
    StrikeLog::Key key;
    LeafRef weapon;
    LeafRef part;
    float time = 0; ///< From 0 to 1.
    Vec2 point;
    Vec2 normal;
    float depth = 0;     ///< px by which the two overlap; infinite if they did when the step began.
    bool logged = false; ///< The StrikeLog has it already.
};

/// What the scan of a step reads.
struct ScanInput {
    const State& state;
    const Paths& paths;
    const Runtime& runtime;
    std::span<const PoseSweep> sweeps;
    float solidMargin; ///< px: the gap at which solids stop touching.
};

struct Findings {
    std::vector<Sighting> sightings; ///< Sorted.
    std::vector<Strike> strikes;     ///< At most one for each armed Hit part and target.
    TouchTable earlier;              ///< Of the last scan.
    Traversal traversal;
    Meetings meetings;
};

/// Appends what the parts of each pair of bodies did to each other in the step that has just moved them.
/// The pairs are sorted, each with its lower index first. No time is looked for at which a touch in `before` began.
void scanPairs(const ScanInput& input, std::span<const IdPair> pairs, std::span<const TouchRecord> before,
               Findings& findings);

} // namespace carom::detail
