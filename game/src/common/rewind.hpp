#pragma once

#include "common/mode.hpp"

#include <algorithm>

namespace game {

/// Keeps the last ten seconds, and plays them backwards while R is held. Objects and their components go back with the
/// world, so whatever else should go back belongs in a component.
class Rewind {
public:
    /// Call it once a step. True if it went back instead of recording.
    bool update(Stage& stage) {
        m_active = !stage.autoplay && m_kept > 0 && stage.input().isDown(Key::R);
        if (m_active) {
            if (m_kept > 1) {
                m_newest = (m_newest + capacity - 1) % capacity;
                --m_kept;
            }
            stage.collision.restore(m_snapshots[m_newest]);
            stage.particles.clear();
        } else {
            m_newest = (m_newest + 1) % capacity;
            m_kept = std::min(m_kept + 1, capacity);
            stage.collision.save(m_snapshots[m_newest]);
        }
        return m_active;
    }

    [[nodiscard]] bool isActive() const { return m_active; }

    void draw(Canvas& canvas) const {
        if (!m_active)
            return;
        drawPanel(canvas, {{520, 70}, {760, 130}});
        canvas.text("<< REWIND", {640, 78}, {28, palette::gold, Align::Center});
        drawMeter(canvas, {{536, 112}, {744, 118}}, static_cast<float>(m_kept) / capacity, palette::gold);
    }

private:
    static constexpr std::size_t capacity = 600;

    std::vector<GameSnapshot> m_snapshots{capacity};
    std::size_t m_newest = 0;
    std::size_t m_kept = 0;
    bool m_active = false;
};

} // namespace game
