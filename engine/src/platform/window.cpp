#include "platform/window.hpp"

#include "draw/renderer.hpp"

#include <carom/core/error.hpp>

#include <algorithm>
#include <iterator>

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

std::optional<Key> keyOf(sf::Keyboard::Key code) {
    using enum sf::Keyboard::Key;
    // In the order of carom::Key.
    // clang-format off
    static constexpr std::array codes{
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Num0, Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
        Left, Right, Up, Down, Space, Enter, Escape, Tab, Backspace, Insert, Delete, Home, End, PageUp, PageDown,
        LShift, RShift, LControl, RControl, LAlt, RAlt,
        Hyphen, Equal, Comma, Period, Slash, Backslash, Semicolon, LBracket, RBracket, Add, Subtract};
    // clang-format on
    static_assert(codes.size() == static_cast<std::size_t>(Key::Subtract) + 1);
    const auto found = std::ranges::find(codes, code);
    return found != codes.end() ? std::optional{static_cast<Key>(found - codes.begin())} : std::nullopt;
}

std::string utf8Of(char32_t character) {
    std::string text;
    sf::Utf8::encode(character, std::back_inserter(text));
    return text;
}

/// Whether Input must hear of an event even if the game has consumed it, so that no button stays down.
bool letsGo(const compat::Event& event) {
    return std::visit(
        []<typename Kind>(const Kind& happened) {
            if constexpr (requires { happened.down; })
                return !happened.down;
            else
                return std::same_as<Kind, compat::FocusLost> || std::same_as<Kind, compat::PadPlugged> ||
                       std::same_as<Kind, compat::PadMoved>;
        },
        event);
}

} // namespace

void Window::open(Input& input) {
    const SfmlLog log;
    if (!m_window)
        m_window.emplace();
    const sf::String title = sf::String::fromUtf8(m_title.begin(), m_title.end());
    m_fullscreen = m_wantsFullscreen;
    if (m_fullscreen)
        compat::openFullscreen(*m_window, title);
    else
        compat::openWindow(*m_window, pixelsOf(m_size), title);
    if (!m_window->isOpen())
        throw Error("the window cannot be opened: " + log.text());
    m_open = true;
    m_window->setKeyRepeatEnabled(false);
    if (m_verticalSync)
        enableVerticalSync();
    readPads(input);
}

void Window::close() {
    m_window->close();
    m_open = m_closing = m_verticalSync = false;
}

void Window::enableVerticalSync() {
    const SfmlLog unsupported;
    m_verticalSync = true;
    m_window->setVerticalSyncEnabled(true);
}

bool Window::poll(Input& input) {
    while (const std::optional<sf::Event> event = compat::pollEvent(*m_window))
        dispatch(*event, input);
    if (m_closing || !m_window->isOpen())
        return false;
    if (m_fullscreen != m_wantsFullscreen) {
        // The new window would never hear of a key that was let go between the two.
        input.releaseAll();
        open(input);
    }
    return true;
}

void Window::dispatch(const sf::Event& event, Input& input) {
    bool consumed = false;
    for (std::size_t i = 0, count = m_handlers.size(); i < count && !consumed; ++i)
        consumed = m_handlers[i](event) == SfmlEventUse::Consumed;
    if (const compat::Event decoded = compat::decode(event); !consumed || letsGo(decoded))
        apply(decoded, input);
}

void Window::apply(const compat::Event& event, Input& input) {
    const auto set = [&](Button button, bool down) { down ? input.press(button) : input.release(button); };
    if (const auto* change = std::get_if<compat::KeyChanged>(&event)) {
        if (const std::optional<Key> key = keyOf(change->key))
            set(*key, change->down);
    } else if (const auto* text = std::get_if<compat::TextEntered>(&event)) {
        input.type(utf8Of(text->character));
    } else if (const auto* move = std::get_if<compat::MouseMoved>(&event)) {
        moveMouse(move->pixel, input);
    } else if (const auto* click = std::get_if<compat::MouseButtonChanged>(&event)) {
        moveMouse(click->pixel, input);
        if (click->button <= sf::Mouse::Button::Middle)
            set(static_cast<Mouse>(click->button), click->down);
    } else if (const auto* wheel = std::get_if<compat::WheelTurned>(&event)) {
        input.turnWheel(wheel->vertical ? wheel->notches : 0);
    } else if (std::holds_alternative<compat::FocusLost>(event)) {
        input.releaseAll();
    } else if (std::holds_alternative<compat::Closed>(event)) {
        m_closing = m_open;
    } else {
        applyToPad(event, input);
    }
}

void Window::applyToPad(const compat::Event& event, Input& input) {
    static_assert(sf::Joystick::Count == allGamepads.size());
    const auto known = [](const auto* happened) { return happened != nullptr && happened->pad < allGamepads.size(); };
    if (const auto* plug = std::get_if<compat::PadPlugged>(&event); known(plug)) {
        GamepadInput& pad = input.pad(allGamepads[plug->pad]);
        plug->connected ? pad.connect() : pad.disconnect();
        m_sticks[plug->pad] = {};
    } else if (const auto* change = std::get_if<compat::PadButtonChanged>(&event); known(change)) {
        GamepadInput& pad = input.pad(allGamepads[change->pad]);
        if (const auto button = static_cast<Pad>(change->button); change->button <= static_cast<unsigned>(Pad::Start))
            change->down ? pad.press(button) : pad.release(button);
    } else if (const auto* move = std::get_if<compat::PadMoved>(&event); known(move)) {
        moveAxis(*move, input);
    }
}

void Window::moveMouse(sf::Vector2i pixel, Input& input) const {
    const Rect picture = m_open ? letterbox(*m_window, m_size) : Rect{{}, m_size};
    input.moveMouse((Vec2{sf::Vector2f{pixel}} - picture.min) * (m_size.x / picture.size().x));
}

void Window::moveAxis(const compat::PadMoved& move, Input& input) {
    const float tilt = std::clamp(move.position / 100, -1.0F, 1.0F);
    for (const StickAxes& axes : stickAxes) {
        Vec2& known = m_sticks[move.pad][static_cast<std::size_t>(axes.stick)];
        const Vec2 now{move.axis == axes.x ? tilt : known.x, move.axis == axes.y ? tilt * axes.down : known.y};
        // Only a change is passed on, so that an idle pad does not overrule an automatic player.
        if (now != known)
            input.pad(allGamepads[move.pad]).moveStick(axes.stick, now);
        known = now;
    }
}

/// No event tells of the gamepads that were plugged in before the window opened.
void Window::readPads(Input& input) {
    for (unsigned pad = 0; pad < allGamepads.size(); ++pad) {
        if (!sf::Joystick::isConnected(pad))
            continue;
        applyToPad(compat::PadPlugged{pad, true}, input);
        for (const StickAxes& axes : stickAxes)
            for (const Axis axis : {axes.x, axes.y})
                moveAxis({pad, axis, sf::Joystick::getAxisPosition(pad, axis)}, input);
    }
}

} // namespace carom::priv
