#pragma once

#include "arcade/pickups.hpp"

namespace game {

/// What the player, or the autopilot, asks of the ship.
struct Helm {
    Vec2 thrust{}; ///< At most 1 long.
    Angle aim{};
    bool fire = false;
};

class Ship final : public Component {
public:
    static constexpr float powerSeconds = 12;

    /// Adds the Collider.
    Ship(Object object, Arena& arena);

    [[nodiscard]] const Helm& helm() const { return m_helm; }
    void setHelm(const Helm& helm) { m_helm = helm; }
    void give(Power power);

    [[nodiscard]] int lives() const { return m_lives; }
    [[nodiscard]] bool hasShield() const { return m_shield; }
    /// Of Spread or Rapid; 0 if it has run out.
    [[nodiscard]] float secondsLeft(Power power) const { return power == Power::Spread ? m_spread : m_rapid; }

private:
    void update(float seconds) override;
    void draw(Canvas& canvas) override;
    void fire();
    void hurt();

    Arena& m_arena;
    Helm m_helm;
    int m_lives = 3;
    bool m_shield = true;
    // Seconds left.
    float m_spread = 0;
    float m_rapid = 0;
    float m_safe = 0;
    float m_reload = 0;
};

Object spawnShip(Arena& arena, Vec2 position);

} // namespace game
