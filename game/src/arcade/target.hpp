#pragma once

#include "arcade/arena.hpp"

namespace game {

struct Toughness {
    int health = 1;
    int points = 0;    ///< For destroying it with a straight shot. Each bank adds as many again.
    float radius = 20; ///< px, of its explosion.
    Color color = palette::red;
};

/// The health of an object with a Sprite: a whole enemy, or the picture of one part that can be shot off.
class Target final : public Component {
public:
    /// `onDestroyed` runs just before the object is destroyed.
    Target(Object object, Arena& arena, const Toughness& toughness, std::function<void()> onDestroyed = {});

    /// Takes a hit from a shot, which does one more damage for each bank, all times `factor`.
    void damage(const HitEvent& hit, int factor = 1);
    /// From 1 down to 0.
    [[nodiscard]] float healthLeft() const {
        return static_cast<float>(m_health) / static_cast<float>(m_toughness.health);
    }

private:
    void update(float seconds) override;
    void explode(int banks);

    Arena& m_arena;
    Toughness m_toughness;
    std::function<void()> m_onDestroyed;
    int m_health;
    float m_flash = 0;
};

/// Lets a named part of `owner` be shot off, and takes `picture` with it. `breakOff`, if given, takes the part off,
/// which otherwise just vanishes.
void makeBreakable(Arena& arena, Object owner, const std::string& part, Object picture, const Toughness& toughness,
                   std::function<void()> breakOff = {});

} // namespace game
