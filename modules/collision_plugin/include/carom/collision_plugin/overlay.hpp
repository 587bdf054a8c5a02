/// Seeing what the collision library sees.
#pragma once

#include <carom/collision/debug_lines.hpp>
#include <carom/engine/canvas.hpp>

namespace carom {

class Engine;
class LiveCheck;
struct LiveCheckSettings;

/// Outlines a shape, which is in the canvas's current space.
void strokeShape(Canvas& canvas, const Shape& shape, Color color, float width = 1);
/// Fills a shape, which is in the canvas's current space.
void fillShape(Canvas& canvas, const Shape& shape, Color color);

/// Draws over the game: the library's debugLines(), the name of the part under the mouse, the counters and the time of
/// each stage. F1 shows and hides it.
class Overlay {
public:
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay();

    /// True while it is shown.
    [[nodiscard]] bool isVisible() const { return m_visible; }
    /// Shows or hides it, as F1 does.
    void setVisible(bool visible);
    /// Chooses which of the lines are drawn. By default all are.
    void setOptions(const DebugOptions& options) { m_options = options; }
    /// In screen space: the top left of the panel of counters.
    void setPanelPosition(Vec2 position) { m_panelPosition = position; }

    /// Validates every step from now on against another backend, whose bodies are drawn as ghosts, also while the rest
    /// is hidden. The settings are in <carom/validation/live_check.hpp>. Throws Error as LiveCheck does.
    void showGhosts(const LiveCheckSettings& settings);
    /// Ends what showGhosts() began.
    void hideGhosts();
    /// The comparison behind the ghosts. Null unless ghosts are shown; valid until they are next shown or hidden.
    [[nodiscard]] const LiveCheck* liveCheck() const { return m_check.get(); }

private:
    friend class CollisionModule;

    Overlay(Engine& engine, World& world);
    void update(float seconds);
    void draw(Canvas& canvas) const;

    Engine& m_engine;
    World& m_world;
    std::unique_ptr<LiveCheck> m_check;
    StageTimes m_times; ///< Smoothed, so that they can be read.
    DebugOptions m_options;
    Vec2 m_panelPosition{8, 8};
    bool m_visible = false;
};

} // namespace carom
