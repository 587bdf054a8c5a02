#include "platform/window.hpp"

#include "draw/renderer.hpp"

#include <carom/core/error.hpp>

#include <algorithm>
#include <utility>

namespace carom::priv {
namespace {

using Axis = sf::Joystick::Axis;

struct StickAxes {
    Stick stick;
    Axis x;
    Axis y;
    float down = 1; ///< The sign of `y` towards the player.
};

#ifdef _WIN32
constexpr std::array<StickAxes, 3> stickAxes{
    {{Stick::Left, Axis::X, Axis::Y}, {Stick::Right, Axis::U, Axis::R}, {Stick::DPad, Axis::PovX, Axis::PovY, -1}}};
#else
constexpr std::array<StickAxes, 3> stickAxes{
    {{Stick::Left, Axis::X, Axis::Y}, {Stick::Right, Axis::U, Axis::V}, {Stick::DPad, Axis::PovX, Axis::PovY}}};
#endif

float tilt(unsigned pad, Axis axis) {
    return std::clamp(sf::Joystick::getAxisPosition(pad, axis) / 100, -1.0F, 1.0F);
}

} // namespace

Window::Window(const std::string& title, Vec2 size) : m_size(size) {
    const SfmlLog log;
    openWindow(m_window, pixelsOf(size), title);
    if (!m_window.isOpen())
        throw Error("the window cannot be opened: " + log.text());
    m_window.setKeyRepeatEnabled(false);
}

bool Window::poll(Input& input) {
    bool open = true;
    for (const WindowEvent& event : pollEvents(m_window)) {
        if (const auto* change = std::get_if<ButtonChanged>(&event)) {
            change->down ? input.press(change->button) : input.release(change->button);
        } else if (const auto* move = std::get_if<MouseMoved>(&event)) {
            const Rect picture = letterbox(m_window, m_size);
            input.moveMouse((Vec2{sf::Vector2f{move->pixel}} - picture.min) * (m_size.x / picture.size().x));
        } else if (const auto* wheel = std::get_if<WheelTurned>(&event)) {
            input.turnWheel(wheel->notches);
        } else if (std::holds_alternative<FocusLost>(event)) {
            input.releaseAll();
        } else {
            open = false;
        }
    }
    pollSticks(input);
    return open;
}

void Window::pollSticks(Input& input) {
    for (const StickAxes& axes : stickAxes) {
        Vec2 furthest;
        for (unsigned pad = 0; pad < sf::Joystick::Count; ++pad)
            if (const Vec2 at{tilt(pad, axes.x), tilt(pad, axes.y) * axes.down}; length(at) > length(furthest))
                furthest = at;
        // Only a change is passed on, so that an idle pad does not overrule an automatic player.
        if (std::exchange(m_sticks[static_cast<std::size_t>(axes.stick)], furthest) != furthest)
            input.moveStick(axes.stick, furthest);
    }
}

} // namespace carom::priv
