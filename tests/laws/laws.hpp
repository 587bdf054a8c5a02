/// Scenes whose outcome is known in closed form, drawn at random from the sizes and speeds of a game.
#pragma once

#include "trial.hpp"

namespace carom::laws {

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

// What the scenes share.

[[nodiscard]] constexpr Tolerance pixels(double amount) {
    return {amount, " px"};
}

/// Restitution 1 and no friction.
[[nodiscard]] BodyDef elasticBall(float radius, Vec2 position, Vec2 velocity = {});
/// A static slab, 20,000 px long, whose top runs through `surface`.
[[nodiscard]] BodyDef slab(float friction, Pose surface = {});

} // namespace carom::laws
