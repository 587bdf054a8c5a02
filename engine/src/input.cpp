#include "messages.hpp"

#include <carom/engine/input.hpp>

#include <algorithm>

namespace carom {

bool Input::isDown(Button button) const {
    return m_down[button.m_index] || m_pressed[button.m_index];
}

bool Input::wasPressed(Button button) const {
    return m_pressed[button.m_index];
}

bool Input::wasReleased(Button button) const {
    return m_released[button.m_index];
}

float Input::axis(Button negative, Button positive) const {
    return (isDown(positive) ? 1.0F : 0.0F) - (isDown(negative) ? 1.0F : 0.0F);
}

Vec2 Input::stick(Stick which) const {
    constexpr float deadZone = 0.2F; // A worn stick does not come back to the very middle.
    const Vec2 raw = m_sticks[static_cast<std::size_t>(which)];
    return normalized(raw) * std::clamp((length(raw) - deadZone) / (1 - deadZone), 0.0F, 1.0F);
}

void Input::press(Button button) {
    if (!m_down[button.m_index])
        m_pressed.set(button.m_index);
    m_down.set(button.m_index);
}

void Input::release(Button button) {
    if (m_down[button.m_index])
        m_released.set(button.m_index);
    m_down.reset(button.m_index);
}

void Input::releaseAll() {
    m_released |= m_down;
    m_down.reset();
    m_sticks = {};
}

void Input::moveStick(Stick which, Vec2 position) {
    priv::checkRange("a stick's x", position.x, -1, 1);
    priv::checkRange("a stick's y", position.y, -1, 1);
    m_sticks[static_cast<std::size_t>(which)] = position;
}

void Input::endStep() {
    m_pressed.reset();
    m_released.reset();
    m_wheel = 0;
}

} // namespace carom
