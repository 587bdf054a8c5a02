/// Keyboard, mouse and gamepad, as they were when the step began.
#pragma once

#include <carom/core/vec2.hpp>

#include <array>
#include <bitset>
#include <cstdint>

namespace carom {

// clang-format off
enum class Key : std::uint8_t {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Num0, Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Left, Right, Up, Down, Space, Enter, Escape, Tab, Backspace, Insert, Delete, Home, End, PageUp, PageDown,
    LShift, RShift, LControl, RControl, LAlt, RAlt,
    Hyphen, Equal, Comma, Period, Slash, Backslash, Semicolon, LBracket, RBracket, Add, Subtract
};
// clang-format on

enum class Mouse : std::uint8_t { Left, Right, Middle };

/// The buttons of an Xbox-style gamepad. All connected gamepads act as one.
enum class Pad : std::uint8_t { A, B, X, Y, LeftBumper, RightBumper, Back, Start };

enum class Stick : std::uint8_t { Left, Right, DPad };

/// A key, mouse button or gamepad button.
class Button {
public:
    constexpr Button(Key key) : m_index(static_cast<std::size_t>(key)) {}
    constexpr Button(Mouse button) : m_index(firstMouse + static_cast<std::size_t>(button)) {}
    constexpr Button(Pad button) : m_index(firstPad + static_cast<std::size_t>(button)) {}

    constexpr bool operator==(const Button&) const = default;

private:
    friend class Input;
    static constexpr std::size_t firstMouse = static_cast<std::size_t>(Key::Subtract) + 1;
    static constexpr std::size_t firstPad = firstMouse + static_cast<std::size_t>(Mouse::Middle) + 1;
    static constexpr std::size_t count = firstPad + static_cast<std::size_t>(Pad::Start) + 1;

    std::size_t m_index;
};

/// Each press and release is seen by exactly one step, however short it was and whatever the frame rate.
class Input {
public:
    /// Held now, or tapped since the last step.
    [[nodiscard]] bool isDown(Button button) const;
    [[nodiscard]] bool wasPressed(Button button) const;
    [[nodiscard]] bool wasReleased(Button button) const;
    /// -1, 0 or 1.
    [[nodiscard]] float axis(Button negative, Button positive) const;
    /// In screen space. For the world, see Engine::mouseInWorld().
    [[nodiscard]] Vec2 mouse() const { return m_mouse; }
    /// Notches turned away from the user since the last step.
    [[nodiscard]] float wheel() const { return m_wheel; }
    /// At most 1 long, with y down; zero near the middle.
    [[nodiscard]] Vec2 stick(Stick which) const;

    // The window calls these. So can a test or an automatic player.

    void press(Button button);
    void release(Button button);
    /// As when the window loses the focus.
    void releaseAll();
    void moveMouse(Vec2 position) { m_mouse = position; }
    void turnWheel(float notches) { m_wheel += notches; }
    /// Each axis from -1 to 1.
    void moveStick(Stick which, Vec2 position);

private:
    friend class Engine;
    void endStep();

    std::bitset<Button::count> m_down;
    std::bitset<Button::count> m_pressed;
    std::bitset<Button::count> m_released;
    std::array<Vec2, 3> m_sticks{};
    Vec2 m_mouse;
    float m_wheel = 0;
};

} // namespace carom
