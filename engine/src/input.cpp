#include "messages.hpp"

#include <carom/engine/input.hpp>

#include <algorithm>

namespace carom {

bool GamepadInput::isDown(Pad button) const {
    return m_buttons.isDown(static_cast<std::size_t>(button));
}

bool GamepadInput::wasPressed(Pad button) const {
    return m_buttons.pressed.test(static_cast<std::size_t>(button));
}

bool GamepadInput::wasReleased(Pad button) const {
    return m_buttons.released.test(static_cast<std::size_t>(button));
}

Vec2 GamepadInput::stick(Stick which) const {
    constexpr float deadZone = 0.2F; // A worn stick does not come back to the very middle.
    const Vec2 raw = m_sticks[static_cast<std::size_t>(which)];
    return normalized(raw) * std::clamp((length(raw) - deadZone) / (1 - deadZone), 0.0F, 1.0F);
}

void GamepadInput::disconnect() {
    releaseAll();
    m_connected = false;
}

void GamepadInput::press(Pad button) {
    m_buttons.set(static_cast<std::size_t>(button), true);
    connect();
}

void GamepadInput::release(Pad button) {
    m_buttons.set(static_cast<std::size_t>(button), false);
}

void GamepadInput::moveStick(Stick which, Vec2 position) {
    priv::checkRange("a stick's x", position.x, -1, 1);
    priv::checkRange("a stick's y", position.y, -1, 1);
    m_sticks[static_cast<std::size_t>(which)] = position;
    connect();
}

void GamepadInput::releaseAll() {
    m_buttons.releaseAll();
    m_sticks = {};
}

bool Input::onAnyPad(bool (GamepadInput::*ask)(Pad) const, Button button) const {
    return std::ranges::any_of(m_pads, [&](const GamepadInput& gamepad) { return (gamepad.*ask)(button.pad()); });
}

bool Input::isDown(Button button) const {
    return button.isPad() ? onAnyPad(&GamepadInput::isDown, button) : m_buttons.isDown(button.m_index);
}

bool Input::wasPressed(Button button) const {
    return button.isPad() ? onAnyPad(&GamepadInput::wasPressed, button) : m_buttons.pressed[button.m_index];
}

bool Input::wasReleased(Button button) const {
    return button.isPad() ? onAnyPad(&GamepadInput::wasReleased, button) : m_buttons.released[button.m_index];
}

float Input::axis(Button negative, Button positive) const {
    return (isDown(positive) ? 1.0F : 0.0F) - (isDown(negative) ? 1.0F : 0.0F);
}

Vec2 Input::stick(Stick which) const {
    Vec2 furthest;
    for (const GamepadInput& gamepad : m_pads)
        if (const Vec2 tilt = gamepad.stick(which); length(tilt) > length(furthest))
            furthest = tilt;
    return furthest;
}

const GamepadInput& Input::pad(Gamepad which) const {
    priv::checkRange("a gamepad's index", static_cast<int>(which), 0, allGamepads.size() - 1);
    return m_pads[static_cast<std::size_t>(which)];
}

GamepadInput& Input::pad(Gamepad which) {
    priv::checkRange("a gamepad's index", static_cast<int>(which), 0, allGamepads.size() - 1);
    return m_pads[static_cast<std::size_t>(which)];
}

std::string Input::text() const {
    std::string characters = m_typed;
    std::erase(characters, '\b');
    return characters;
}

void Input::edit(std::string& line) const {
    const auto isTrailByte = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; };
    for (const char byte : m_typed) {
        if (byte != '\b') {
            line.push_back(byte);
            continue;
        }
        while (!line.empty() && isTrailByte(line.back()))
            line.pop_back();
        if (!line.empty())
            line.pop_back();
    }
}

Input Input::take() {
    Input seen = *this;
    endStep();
    return seen;
}

void Input::press(Button button) {
    if (button.isPad())
        pad(Gamepad::One).press(button.pad());
    else
        m_buttons.set(button.m_index, true);
}

void Input::release(Button button) {
    if (!button.isPad()) {
        m_buttons.set(button.m_index, false);
        return;
    }
    for (GamepadInput& gamepad : m_pads)
        gamepad.release(button.pad());
}

void Input::releaseAll() {
    m_buttons.releaseAll();
    for (GamepadInput& gamepad : m_pads)
        gamepad.releaseAll();
}

void Input::moveStick(Stick which, Vec2 position) {
    pad(Gamepad::One).moveStick(which, position);
}

void Input::type(std::string_view characters) {
    constexpr unsigned char deleteCode = 127;
    for (const char byte : characters)
        if (const auto code = static_cast<unsigned char>(byte); code == '\b' || (code >= ' ' && code != deleteCode))
            m_typed.push_back(byte);
}

void Input::endStep() {
    m_buttons.endStep();
    for (GamepadInput& gamepad : m_pads)
        gamepad.m_buttons.endStep();
    m_typed.clear();
    m_wheel = 0;
}

} // namespace carom
