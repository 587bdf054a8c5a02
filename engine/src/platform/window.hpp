#pragma once

#include "platform/sfml.hpp"

namespace carom::priv {

/// The game's window. It needs a display.
class Window {
public:
    /// `size` is that of screen space.
    Window(const std::string& title, Vec2 size);

    /// Passes on what has happened since the last call. False if the user asked to close the window.
    [[nodiscard]] bool poll(Input& input);
    [[nodiscard]] sf::RenderWindow& target() { return m_window; }

private:
    void pollSticks(Input& input);

    sf::RenderWindow m_window;
    Vec2 m_size;
    std::array<Vec2, 3> m_sticks{};
};

} // namespace carom::priv
