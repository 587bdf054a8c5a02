#pragma once

#include "arcade/arena.hpp"

namespace game {

/// Sends the enemies of each wave in, a few at a time, and starts the next wave when all are gone.
class Waves {
public:
    /// Starts the stage's first wave.
    explicit Waves(Arena& arena);

    void update(float seconds);
    /// Announces a wave during its first seconds.
    void drawBanner(Canvas& canvas) const;

private:
    using Spawner = Object (*)(Arena&, Vec2);

    void start(int wave);
    void placeBumpers();
    void sendNext();
    /// Marks a spot for a moment, so that nothing appears without warning, then spawns there.
    void warpIn(Spawner spawn, Vec2 position, float radius);

    Arena& m_arena;
    std::vector<Spawner> m_waiting; ///< The last comes first.
    float m_age = 0;                ///< Seconds since the wave began.
    float m_nextAt = 0;
};

} // namespace game
