#include "platform/sfml.hpp"

#include "platform/system.hpp"

#include <SFML/Audio.hpp>

#include <algorithm>

namespace carom::priv {
namespace {

using Events = std::vector<WindowEvent>;

void addKey(Events& events, sf::Keyboard::Key code, bool down) {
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
    if (const auto found = std::ranges::find(codes, code); found != codes.end())
        events.emplace_back(ButtonChanged{static_cast<Key>(found - codes.begin()), down});
}

void addClick(Events& events, sf::Mouse::Button button, sf::Vector2i pixel, bool down) {
    events.emplace_back(MouseMoved{pixel});
    if (button <= sf::Mouse::Button::Middle)
        events.emplace_back(ButtonChanged{static_cast<Mouse>(button), down});
}

void addPadButton(Events& events, unsigned button, bool down) {
    if (button <= static_cast<unsigned>(Pad::Start))
        events.emplace_back(ButtonChanged{static_cast<Pad>(button), down});
}

void addWheel(Events& events, sf::Mouse::Wheel wheel, float notches) {
    if (static_cast<int>(wheel) == 0) // The vertical one, whose name differs.
        events.emplace_back(WheelTurned{notches});
}

} // namespace

#if SFML_VERSION_MAJOR >= 3

Events pollEvents(sf::Window& window) {
    using Event = sf::Event;
    Events events;
    window.handleEvents(
        [&](const Event::Closed&) { events.emplace_back(Closed{}); },
        [&](const Event::FocusLost&) { events.emplace_back(FocusLost{}); },
        [&](const Event::KeyPressed& key) { addKey(events, key.code, true); },
        [&](const Event::KeyReleased& key) { addKey(events, key.code, false); },
        [&](const Event::MouseButtonPressed& click) { addClick(events, click.button, click.position, true); },
        [&](const Event::MouseButtonReleased& click) { addClick(events, click.button, click.position, false); },
        [&](const Event::MouseMoved& move) { events.emplace_back(MouseMoved{move.position}); },
        [&](const Event::MouseWheelScrolled& scroll) { addWheel(events, scroll.wheel, scroll.delta); },
        [&](const Event::JoystickButtonPressed& pad) { addPadButton(events, pad.button, true); },
        [&](const Event::JoystickButtonReleased& pad) { addPadButton(events, pad.button, false); });
    return events;
}

void openWindow(sf::RenderWindow& window, sf::Vector2u size, const std::string& title) {
    window.create(sf::VideoMode{size}, sf::String::fromUtf8(title.begin(), title.end()));
}

sf::Image toSfml(const Image& image) {
    return {sf::Vector2u{sf::Vector2i{image.width, image.height}}, image.rgba.data()};
}

bool saveImage(const sf::Image& image, const std::string& path) {
    return image.saveToFile(toPath(path));
}

bool allocate(sf::RenderTexture& texture, sf::Vector2u size) {
    return texture.resize(size);
}

void turn(sf::View& view, Angle angle) {
    view.setRotation(sf::degrees(angle.wrapped().asDegrees()));
}

bool fill(sf::SoundBuffer& buffer, std::span<const std::int16_t> samples, unsigned channels,
          unsigned samplesPerSecond) {
    using enum sf::SoundChannel;
    return buffer.loadFromSamples(samples.data(), samples.size(), channels, samplesPerSecond,
                                  channels == 1 ? std::vector{Mono} : std::vector{FrontLeft, FrontRight});
}

void setLooping(sf::Sound& sound, bool loop) {
    sound.setLooping(loop);
}

#else

Events pollEvents(sf::Window& window) {
    using Event = sf::Event;
    Events events;
    for (Event event{}; window.pollEvent(event);) {
        const Event::EventType type = event.type;
        if (type == Event::Closed)
            events.emplace_back(Closed{});
        else if (type == Event::LostFocus)
            events.emplace_back(FocusLost{});
        else if (type == Event::KeyPressed || type == Event::KeyReleased)
            addKey(events, event.key.code, type == Event::KeyPressed);
        else if (type == Event::MouseButtonPressed || type == Event::MouseButtonReleased)
            addClick(events, event.mouseButton.button, {event.mouseButton.x, event.mouseButton.y},
                     type == Event::MouseButtonPressed);
        else if (type == Event::MouseMoved)
            events.emplace_back(MouseMoved{{event.mouseMove.x, event.mouseMove.y}});
        else if (type == Event::MouseWheelScrolled)
            addWheel(events, event.mouseWheelScroll.wheel, event.mouseWheelScroll.delta);
        else if (type == Event::JoystickButtonPressed || type == Event::JoystickButtonReleased)
            addPadButton(events, event.joystickButton.button, type == Event::JoystickButtonPressed);
    }
    return events;
}

void openWindow(sf::RenderWindow& window, sf::Vector2u size, const std::string& title) {
    window.create(sf::VideoMode{size.x, size.y}, sf::String::fromUtf8(title.begin(), title.end()));
}

sf::Image toSfml(const Image& image) {
    sf::Image result;
    result.create(static_cast<unsigned>(image.width), static_cast<unsigned>(image.height), image.rgba.data());
    return result;
}

bool saveImage(const sf::Image& image, const std::string& path) {
    return image.saveToFile(toPath(path).string());
}

bool allocate(sf::RenderTexture& texture, sf::Vector2u size) {
    return texture.create(size.x, size.y);
}

void turn(sf::View& view, Angle angle) {
    view.setRotation(angle.wrapped().asDegrees());
}

bool fill(sf::SoundBuffer& buffer, std::span<const std::int16_t> samples, unsigned channels,
          unsigned samplesPerSecond) {
    return buffer.loadFromSamples(samples.data(), samples.size(), channels, samplesPerSecond);
}

void setLooping(sf::Sound& sound, bool loop) {
    sound.setLoop(loop);
}

#endif

} // namespace carom::priv
