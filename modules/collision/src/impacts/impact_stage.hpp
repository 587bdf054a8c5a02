/// What all parts of the impact solver share within a step.
#pragma once

#include "impacts/impact_queue.hpp"
#include "impacts/joint_flights.hpp"
#include "impacts/path_boxes.hpp"

#include <functional>

namespace carom::detail {

/// What impacts have done to an active body. It has no initialisers, so that a list of them can be cleared as bytes.
struct Track {
    std::uint16_t version;  // Counts up whenever its forecasts are to be dropped, as after a change of path.
    std::uint16_t work;     // On dynamic bodies, against tolerance::impactBudget.
    std::uint16_t wallWork; // Likewise.
    std::uint8_t rides;
    bool reacted; // Its Reaction may not be zero.

    [[nodiscard]] bool ignoresDynamic() const { return work >= tolerance::impactBudget || rides > 0; }
};

/// What some impacts leave for the later stages.
struct ImpactResults {
    std::vector<ContactImpulse> pushes;
    std::vector<Corner> corners;
    std::uint32_t heldBodies = 0; ///< That have used up a budget.

    void clear() {
        pushes.clear();
        corners.clear();
        heldBodies = 0;
    }
};

struct ImpactStage {
    const State& state;
    Paths& paths;
    Runtime& runtime;
    JointSolver& joints;
    std::function<void(std::uint32_t)> wake; ///< Makes a sleeping body and its island active.
    JointFlights flights;
    PathBoxes boxes;
    std::vector<Track> tracks{}; ///< By slot.
    /// By slot: the wall that a body moves with, or `none`. It is set only for those that have had a ride.
    std::vector<std::uint32_t> ridden{};
};

} // namespace carom::detail
