#pragma once

#include "common/look.hpp"
#include "common/random.hpp"

namespace game {

struct Sparks {
    Color color{};
    int count = 8;
    float speed = 240; ///< px/s: the most that each flies off with, in any direction.
    Vec2 drift{};      ///< px/s, added to all.
    float seconds = 0.45F;
};

/// An engine module for what is only seen: sparks, shock waves, rising text and screen shake. It has random numbers of
/// its own, so effects never change how a game goes.
class Particles final : public Module {
public:
    using Module::Module;

    void sparks(Vec2 at, const Sparks& style);
    /// Sparks, a flash, a shock wave and a shake, in proportion to `radius`.
    void explosion(Vec2 at, float radius, Color color);
    void ring(Vec2 at, float radius, Color color);
    void label(Vec2 at, std::string text, Color color);
    void shake(float pixels);
    void clear();

    [[nodiscard]] std::size_t count() const { return m_sparks.size() + m_rings.size() + m_labels.size(); }

private:
    struct Particle {
        Vec2 position;
        Vec2 velocity;
        Color color;
        float seconds = 1;
        float life = 1; ///< Falls to 0 over `seconds`.
    };
    struct Ring : Particle {
        float radius = 0;
    };
    struct Label : Particle {
        std::string text;
    };

    void update(float seconds) override;
    void draw(Canvas& canvas) override;

    Random m_random{1};
    std::vector<Particle> m_sparks;
    std::vector<Ring> m_rings;
    std::vector<Label> m_labels;
    float m_shake = 0;
};

} // namespace game
