/// Scenes whose outcome is known in closed form, drawn at random from the sizes and speeds of a game.
#pragma once

#include "scenery.hpp"

namespace carom::laws {

/// The cost of a law with hundreds of bodies.
inline constexpr unsigned longScene = 20;

struct Law {
    int number = 0;
    std::string_view title;
    void (*body)(Trial&) = nullptr;
    unsigned cost = 1;       ///< A long scene is tried on this many times fewer seeds.
    bool atEveryRate = true; ///< If false, it is promised at 60 Hz only.

    [[nodiscard]] Trial attempt(const Conditions& conditions, unsigned seed) const;
    [[nodiscard]] unsigned shareOf(unsigned seeds) const { return (seeds + cost - 1) / cost; }
};

/// By number.
[[nodiscard]] std::vector<Law> allLaws();

[[nodiscard]] std::vector<Law> impactLaws();
[[nodiscard]] std::vector<Law> flightLaws();
[[nodiscard]] std::vector<Law> contactLaws();
[[nodiscard]] std::vector<Law> stackLaws();
[[nodiscard]] std::vector<Law> crowdLaws();
[[nodiscard]] std::vector<Law> seamLaws();
[[nodiscard]] std::vector<Law> swingLaws();
[[nodiscard]] std::vector<Law> jointLaws();
[[nodiscard]] std::vector<Law> surfaceLaws();

} // namespace carom::laws
