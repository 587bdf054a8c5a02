/// Keyboard, mouse and gamepads, as they were when the step began.
#pragma once

#include <carom/core/vec2.hpp>

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace carom {

// clang-format off
/// The keys of the keyboard, named as in SFML.
enum class Key : std::uint8_t {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Num0, Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Left, Right, Up, Down, Space, Enter, Escape, Tab, Backspace, Insert, Delete, Home, End, PageUp, PageDown,
    LShift, RShift, LControl, RControl, LAlt, RAlt,
    Hyphen, Equal, Comma, Period, Slash, Backslash, Semicolon, LBracket, RBracket, Add, Subtract
};
// clang-format on

/// The buttons of the mouse.
enum class Mouse : std::uint8_t { Left, Right, Middle };

/// The buttons of an Xbox-style gamepad. To Input all gamepads act as one; Input::pad tells them apart.
enum class Pad : std::uint8_t { A, B, X, Y, LeftBumper, RightBumper, Back, Start };

/// The two sticks of a gamepad, and its direction pad.
enum class Stick : std::uint8_t { Left, Right, DPad };

/// A gamepad keeps its number for as long as it stays plugged in.
enum class Gamepad : std::uint8_t { One, Two, Three, Four, Five, Six, Seven, Eight };

/// Every Gamepad, for a loop over them.
inline constexpr std::array allGamepads{Gamepad::One,  Gamepad::Two, Gamepad::Three, Gamepad::Four,
                                        Gamepad::Five, Gamepad::Six, Gamepad::Seven, Gamepad::Eight};

/// A key, mouse button or gamepad button.
class Button {
public:
    /// A key of the keyboard.
    constexpr Button(Key key) : m_index(static_cast<std::size_t>(key)) {}
    /// A button of the mouse.
    constexpr Button(Mouse button) : m_index(firstMouse + static_cast<std::size_t>(button)) {}
    /// A button of any gamepad.
    constexpr Button(Pad button) : m_index(firstPad + static_cast<std::size_t>(button)) {}

    /// True for the same button.
    constexpr bool operator==(const Button&) const = default;

private:
    friend class Input;
    static constexpr std::size_t firstMouse = static_cast<std::size_t>(Key::Subtract) + 1;
    static constexpr std::size_t firstPad = firstMouse + static_cast<std::size_t>(Mouse::Middle) + 1;

    [[nodiscard]] constexpr bool isPad() const { return m_index >= firstPad; }
    [[nodiscard]] constexpr Pad pad() const { return static_cast<Pad>(m_index - firstPad); }

    std::size_t m_index;
};

namespace priv {

/// Which of some buttons are held, and which went down or up since the last step.
template <std::size_t Count>
struct ButtonBits {
    std::bitset<Count> held;
    std::bitset<Count> pressed;
    std::bitset<Count> released;

    [[nodiscard]] bool isDown(std::size_t button) const { return held.test(button) || pressed.test(button); }
    void set(std::size_t button, bool down) {
        if (held.test(button) != down)
            (down ? pressed : released).set(button);
        held.set(button, down);
    }
    void releaseAll() {
        released |= held;
        held.reset();
    }
    void endStep() { pressed = released = {}; }

    bool operator==(const ButtonBits&) const = default;
};

} // namespace priv

/// One gamepad. Its calls mean what those of Input do.
class GamepadInput {
public:
    /// True while it is plugged in.
    [[nodiscard]] bool isConnected() const { return m_connected; }
    /// True if the button is held now, or was tapped since the last step.
    [[nodiscard]] bool isDown(Pad button) const;
    /// True if the button went down since the last step.
    [[nodiscard]] bool wasPressed(Pad button) const;
    /// True if the button came up since the last step.
    [[nodiscard]] bool wasReleased(Pad button) const;
    /// Where a stick is: at most 1 long, with y down, and zero near the middle.
    [[nodiscard]] Vec2 stick(Stick which) const;

    // The window calls these. So can a test, an automatic player or the code that hears from a remote one.

    /// Marks it as plugged in.
    void connect() { m_connected = true; }
    /// Releases its buttons and centres its sticks.
    void disconnect();
    /// Pressing a button or moving a stick connects the gamepad.
    void press(Pad button);
    /// Lets go of a button.
    void release(Pad button);
    /// Puts a stick somewhere, with each axis from -1 to 1.
    void moveStick(Stick which, Vec2 position);

    /// True if both give the same answer to every call.
    bool operator==(const GamepadInput&) const = default;

private:
    friend class Input;
    void releaseAll();

    priv::ButtonBits<static_cast<std::size_t>(Pad::Start) + 1> m_buttons;
    std::array<Vec2, 3> m_sticks{};
    bool m_connected = false;
};

/// Each press and release is seen by exactly one step, however short it was and whatever the frame rate.
///
/// It is a plain value, which no snapshot holds. Copy it to save what a step sees, assign to Engine::input() to restore
/// it, and give it to Engine::stepWith to feed it to one step.
class Input {
public:
    /// Held now, or tapped since the last step.
    [[nodiscard]] bool isDown(Button button) const;
    /// True if the button went down since the last step.
    [[nodiscard]] bool wasPressed(Button button) const;
    /// True if the button came up since the last step.
    [[nodiscard]] bool wasReleased(Button button) const;
    /// -1, 0 or 1.
    [[nodiscard]] float axis(Button negative, Button positive) const;
    /// In screen space. For the world, see Engine::mouseInWorld().
    [[nodiscard]] Vec2 mouse() const { return m_mouse; }
    /// Notches turned away from the user since the last step.
    [[nodiscard]] float wheel() const { return m_wheel; }
    /// At most 1 long, with y down; zero near the middle. Of all gamepads, that whose stick is furthest out.
    [[nodiscard]] Vec2 stick(Stick which) const;

    /// One gamepad by itself, for a game with several players.
    [[nodiscard]] const GamepadInput& pad(Gamepad which) const;
    /// The same, for a test or an automatic player that holds this gamepad.
    [[nodiscard]] GamepadInput& pad(Gamepad which);

    /// The characters that were typed since the last step, as UTF-8, in the user's keyboard layout.
    [[nodiscard]] std::string text() const;
    /// Applies that typing to a line of UTF-8: it adds the characters, and each Backspace takes one off.
    void edit(std::string& line) const;

    /// Returns what a step would see now, and then forgets the presses, releases, wheel and typing as a step does.
    Input take();

    // The window calls these. So can a test or an automatic player, who holds Gamepad::One.

    /// Holds a button down until it is released.
    void press(Button button);
    /// A gamepad's button is released on all of them.
    void release(Button button);
    /// Lets go of every button, as when the window loses the focus.
    void releaseAll();
    /// Puts the mouse at a point of screen space.
    void moveMouse(Vec2 position) { m_mouse = position; }
    /// Turns the mouse's wheel. Positive is away from the user.
    void turnWheel(float notches) { m_wheel += notches; }
    /// Each axis from -1 to 1.
    void moveStick(Stick which, Vec2 position);
    /// UTF-8, with the character 8 for Backspace. Other control characters are dropped.
    void type(std::string_view characters);

    /// True if both give the same answer to every call.
    bool operator==(const Input&) const = default;

private:
    friend class Engine;
    void endStep();
    [[nodiscard]] bool onAnyPad(bool (GamepadInput::*ask)(Pad) const, Button button) const;

    priv::ButtonBits<Button::firstPad> m_buttons;
    std::array<GamepadInput, allGamepads.size()> m_pads{};
    std::string m_typed; ///< With the backspaces.
    Vec2 m_mouse;
    float m_wheel = 0;
};

} // namespace carom
