#pragma once

#include "platform/sfml.hpp"

#include <carom/engine/sfml.hpp>

#include <deque>

namespace carom::priv {

/// The game's window, and the way from its events to Input. It needs a display only to be opened.
class Window {
public:
    explicit Window(const EngineConfig& config)
        : m_title(config.title), m_size(config.size), m_wantsFullscreen(config.fullscreen) {}

    /// Throws Error if the system refuses.
    void open(Input& input);
    void close();
    /// True from open() until close(), even if the game has closed SFML's window itself.
    [[nodiscard]] bool isOpen() const { return m_open; }
    /// Null until it is first opened. From then on it is always the same object.
    [[nodiscard]] sf::RenderWindow* target() { return m_window ? &*m_window : nullptr; }
    void enableVerticalSync();

    [[nodiscard]] bool isFullscreen() const { return m_wantsFullscreen; }
    /// The next poll() makes the change, since a picture may be half drawn now.
    void setFullscreen(bool fullscreen) { m_wantsFullscreen = fullscreen; }

    /// Passes on what has happened since the last call. False if the window is to be closed.
    [[nodiscard]] bool poll(Input& input);
    /// Gives an event to the game's handlers and then, unless one consumed it, to `input`.
    void dispatch(const sf::Event& event, Input& input);
    void addHandler(SfmlEventHandler handler) { m_handlers.push_back(std::move(handler)); }

private:
    void apply(const compat::Event& event, Input& input);
    void applyToPad(const compat::Event& event, Input& input);
    void moveMouse(sf::Vector2i pixel, Input& input) const;
    void moveAxis(const compat::PadMoved& move, Input& input);
    void readPads(Input& input);

    std::string m_title;
    Vec2 m_size; ///< Of screen space.
    std::optional<sf::RenderWindow> m_window;
    std::deque<SfmlEventHandler> m_handlers; ///< They stay in place while one of them adds another.
    /// For each gamepad, where its sticks are. An event names only one axis.
    std::array<std::array<Vec2, 3>, allGamepads.size()> m_sticks{};
    bool m_wantsFullscreen = false;
    bool m_fullscreen = false;
    bool m_verticalSync = false;
    bool m_open = false;
    bool m_closing = false;
};

} // namespace carom::priv
