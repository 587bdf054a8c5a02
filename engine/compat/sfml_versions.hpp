/// All that differs between SFML 2 and 3. The engine and the SFML bridge both compile this header into themselves, so
/// it knows neither of them, and it is not installed.
#pragma once

#include <carom/core/angle.hpp>

#include <SFML/Graphics.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace carom::compat {

// The events that Carom acts on.

struct Closed {};
struct FocusLost {};
struct KeyChanged {
    sf::Keyboard::Key key;
    bool down = false;
};
struct TextEntered {
    char32_t character = 0;
};
struct MouseMoved {
    sf::Vector2i pixel;
};
struct MouseButtonChanged {
    sf::Mouse::Button button;
    sf::Vector2i pixel;
    bool down = false;
};
struct WheelTurned {
    bool vertical = true;
    float notches = 0;
};
struct PadPlugged {
    unsigned pad = 0;
    bool connected = false;
};
struct PadButtonChanged {
    unsigned pad = 0;
    unsigned button = 0;
    bool down = false;
};
struct PadMoved {
    unsigned pad = 0;
    sf::Joystick::Axis axis;
    float position = 0; ///< From -100 to 100.
};
/// std::monostate stands for all other events.
using Event = std::variant<std::monostate, Closed, FocusLost, KeyChanged, TextEntered, MouseMoved, MouseButtonChanged,
                           WheelTurned, PadPlugged, PadButtonChanged, PadMoved>;

// The functions for sound are templates, so that code without sound needs none of SFML's audio module.

#if SFML_VERSION_MAJOR >= 3

inline std::optional<sf::Event> pollEvent(sf::Window& window) {
    return window.pollEvent();
}

inline Event decode(const sf::Event& event) {
    using E = sf::Event;
    if (event.is<E::Closed>())
        return Closed{};
    if (event.is<E::FocusLost>())
        return FocusLost{};
    if (const auto* key = event.getIf<E::KeyPressed>())
        return KeyChanged{key->code, true};
    if (const auto* key = event.getIf<E::KeyReleased>())
        return KeyChanged{key->code, false};
    if (const auto* text = event.getIf<E::TextEntered>())
        return TextEntered{text->unicode};
    if (const auto* move = event.getIf<E::MouseMoved>())
        return MouseMoved{move->position};
    if (const auto* click = event.getIf<E::MouseButtonPressed>())
        return MouseButtonChanged{click->button, click->position, true};
    if (const auto* click = event.getIf<E::MouseButtonReleased>())
        return MouseButtonChanged{click->button, click->position, false};
    if (const auto* scroll = event.getIf<E::MouseWheelScrolled>())
        return WheelTurned{scroll->wheel == sf::Mouse::Wheel::Vertical, scroll->delta};
    if (const auto* pad = event.getIf<E::JoystickConnected>())
        return PadPlugged{pad->joystickId, true};
    if (const auto* pad = event.getIf<E::JoystickDisconnected>())
        return PadPlugged{pad->joystickId, false};
    if (const auto* pad = event.getIf<E::JoystickButtonPressed>())
        return PadButtonChanged{pad->joystickId, pad->button, true};
    if (const auto* pad = event.getIf<E::JoystickButtonReleased>())
        return PadButtonChanged{pad->joystickId, pad->button, false};
    if (const auto* pad = event.getIf<E::JoystickMoved>())
        return PadMoved{pad->joystickId, pad->axis, pad->position};
    return {};
}

inline void openWindow(sf::RenderWindow& window, sf::Vector2u size, const sf::String& title) {
    window.create(sf::VideoMode{size}, title);
}

inline void openFullscreen(sf::RenderWindow& window, const sf::String& title) {
    window.create(sf::VideoMode::getDesktopMode(), title, sf::State::Fullscreen);
}

inline sf::Image makeImage(sf::Vector2u size, const std::uint8_t* rgba) {
    return {size, rgba};
}

inline bool saveImage(const sf::Image& image, const std::filesystem::path& path) {
    return image.saveToFile(path);
}

inline bool allocate(sf::RenderTexture& texture, sf::Vector2u size) {
    return texture.resize(size);
}

inline const sf::Texture* textureOf(const sf::Sprite& sprite) {
    return &sprite.getTexture();
}

inline sf::Vector2i cornerOf(const sf::IntRect& rect) {
    return rect.position;
}

inline sf::Vector2i sizeOf(const sf::IntRect& rect) {
    return rect.size;
}

inline Angle rotationOf(const sf::Transformable& thing) {
    return degrees(thing.getRotation().asDegrees());
}

/// For an sf::Transformable or an sf::View.
template <typename Thing>
void setRotation(Thing& thing, Angle angle) {
    thing.setRotation(sf::degrees(angle.wrapped().asDegrees()));
}

template <typename SoundBuffer>
bool loadSamples(SoundBuffer& buffer, std::span<const std::int16_t> samples, unsigned channels, unsigned perSecond) {
    using Map = std::remove_cvref_t<decltype(buffer.getChannelMap())>;
    using Channel = typename Map::value_type;
    return buffer.loadFromSamples(samples.data(), samples.size(), channels, perSecond,
                                  channels == 1 ? Map{Channel::Mono} : Map{Channel::FrontLeft, Channel::FrontRight});
}

template <typename Sound>
void setLooping(Sound& sound, bool loop) {
    sound.setLooping(loop);
}

#else

inline std::optional<sf::Event> pollEvent(sf::Window& window) {
    sf::Event event{};
    return window.pollEvent(event) ? std::optional{event} : std::nullopt;
}

inline Event decode(const sf::Event& event) {
    using E = sf::Event;
    switch (event.type) {
    case E::Closed:
        return Closed{};
    case E::LostFocus:
        return FocusLost{};
    case E::KeyPressed:
    case E::KeyReleased:
        return KeyChanged{event.key.code, event.type == E::KeyPressed};
    case E::TextEntered:
        return TextEntered{event.text.unicode};
    case E::MouseMoved:
        return MouseMoved{{event.mouseMove.x, event.mouseMove.y}};
    case E::MouseButtonPressed:
    case E::MouseButtonReleased:
        return MouseButtonChanged{
            event.mouseButton.button, {event.mouseButton.x, event.mouseButton.y}, event.type == E::MouseButtonPressed};
    case E::MouseWheelScrolled:
        return WheelTurned{event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel, event.mouseWheelScroll.delta};
    case E::JoystickConnected:
    case E::JoystickDisconnected:
        return PadPlugged{event.joystickConnect.joystickId, event.type == E::JoystickConnected};
    case E::JoystickButtonPressed:
    case E::JoystickButtonReleased:
        return PadButtonChanged{event.joystickButton.joystickId, event.joystickButton.button,
                                event.type == E::JoystickButtonPressed};
    case E::JoystickMoved:
        return PadMoved{event.joystickMove.joystickId, event.joystickMove.axis, event.joystickMove.position};
    default:
        return {};
    }
}

inline void openWindow(sf::RenderWindow& window, sf::Vector2u size, const sf::String& title) {
    window.create(sf::VideoMode{size.x, size.y}, title);
}

inline void openFullscreen(sf::RenderWindow& window, const sf::String& title) {
    window.create(sf::VideoMode::getDesktopMode(), title, sf::Style::Fullscreen);
}

inline sf::Image makeImage(sf::Vector2u size, const std::uint8_t* rgba) {
    sf::Image image;
    image.create(size.x, size.y, rgba);
    return image;
}

inline bool saveImage(const sf::Image& image, const std::filesystem::path& path) {
    return image.saveToFile(path.string());
}

inline bool allocate(sf::RenderTexture& texture, sf::Vector2u size) {
    return texture.create(size.x, size.y);
}

inline const sf::Texture* textureOf(const sf::Sprite& sprite) {
    return sprite.getTexture();
}

inline sf::Vector2i cornerOf(const sf::IntRect& rect) {
    return {rect.left, rect.top};
}

inline sf::Vector2i sizeOf(const sf::IntRect& rect) {
    return {rect.width, rect.height};
}

inline Angle rotationOf(const sf::Transformable& thing) {
    return degrees(thing.getRotation());
}

/// For an sf::Transformable or an sf::View.
template <typename Thing>
void setRotation(Thing& thing, Angle angle) {
    thing.setRotation(angle.wrapped().asDegrees());
}

template <typename SoundBuffer>
bool loadSamples(SoundBuffer& buffer, std::span<const std::int16_t> samples, unsigned channels, unsigned perSecond) {
    return buffer.loadFromSamples(samples.data(), samples.size(), channels, perSecond);
}

template <typename Sound>
void setLooping(Sound& sound, bool loop) {
    sound.setLoop(loop);
}

#endif

} // namespace carom::compat
