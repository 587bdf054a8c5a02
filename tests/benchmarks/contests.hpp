// The scenes in which Carom meets its peers, with the target of each.
#pragma once

#include "table.hpp"
#include "timing.hpp"

namespace carom::bench {

struct Contest {
    std::string name;
    std::optional<double> target; ///< The fastest peer's time over Carom's.
    /// Empty for an engine that does not play the scene.
    std::function<Round(const Contender&, const Options&)> roundFor;
    std::optional<double> gatedTarget{}; ///< The time of Box2D with gates written by hand, over Carom's.
};

[[nodiscard]] std::vector<Contest> contests();
/// It must be the name of one.
[[nodiscard]] Contest contestNamed(const std::string& name);
/// Carom, then the peers that this build has.
[[nodiscard]] std::vector<Contender> contenders(const WorldSettings& settings);

struct Standing {
    Contender contender;
    Outcome outcome{};
};

/// Plays a contest on those of the engines that can.
[[nodiscard]] std::vector<Standing> hold(const Contest& contest, const std::vector<Contender>& engines,
                                         const Options& options);

/// A row for each engine, with all its figures.
[[nodiscard]] Table details(const Contest& contest, const std::vector<Standing>& standings);
/// The engines' times side by side, and Carom's lead.
[[nodiscard]] Row summary(const Contest& contest, const std::vector<Standing>& standings);

} // namespace carom::bench
