#include "pinball/player.hpp"

#include <algorithm>
#include <cmath>

namespace game {
namespace {

constexpr int pressSteps = 9;
constexpr int restSteps = 7;

/// Whether a ball is about to lie on the flipper, further out than `aim`.
bool isInReach(Object ball, const Flipper& flipper, float aim) {
    const Vec2 soon = middleOf(ball) + ball.get<Collider>().velocity() * 0.035F - flipper.hinge.state().anchorA;
    const float along = dot(soon, flipper.reach);
    return along > aim && along < 76 && std::abs(cross(soon, flipper.reach)) < 26;
}

} // namespace

Buttons PinballPlayer::choose(const Table& table, Random& random) {
    const std::vector<Object> balls = table.balls();
    Buttons buttons;
    m_fingers.resize(table.flippers().size());
    for (std::size_t i = 0; i < m_fingers.size(); ++i) {
        Finger& finger = m_fingers[i];
        const Flipper& flipper = table.flippers()[i];
        if (finger.steps > 0)
            --finger.steps;
        else if (std::ranges::any_of(balls, [&](Object ball) { return isInReach(ball, flipper, finger.aim); }))
            finger = {pressSteps + restSteps, random.between(26, 62)};
        buttons.*flipper.button = buttons.*flipper.button || finger.steps > restSteps;
    }
    if (m_pullSteps > 0)
        --m_pullSteps;
    else if (std::ranges::any_of(balls, [&](Object ball) { return table.isOnPlunger(ball); }))
        m_pullSteps = restSteps + 38 + static_cast<int>(random.below(16));
    buttons.plunger = m_pullSteps > restSteps;
    return buttons;
}

} // namespace game
