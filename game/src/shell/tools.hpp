#pragma once

#include "common/mode.hpp"

namespace game {

/// The keys that work in every mode, and the footer that lists them. F1 belongs to the CollisionModule itself.
class Tools {
public:
    /// Adds the Box2D backend, if it was built.
    Tools(Engine& engine, CollisionModule& collision);

    /// For the help screen.
    [[nodiscard]] static std::vector<Control> controls();

    /// `mode` goes into the name of a saved scene.
    void handleInput(std::string_view mode);
    /// Shows a line above the footer for a few seconds.
    void notify(std::string message);
    void draw(Canvas& canvas, const std::vector<Control>& modeControls) const;

private:
    void nextBackend();
    void nextBroadPhase();
    void toggleGhosts();
    void saveMoment(std::string_view mode);

    Engine& m_engine;
    CollisionModule& m_collision;
    std::string m_notice;
    float m_noticeSeconds = 0;
};

} // namespace game
