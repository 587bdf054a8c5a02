/// All that differs between SFML 2 and 3.
#pragma once

#include <carom/engine/input.hpp>
#include <carom/engine/texture.hpp>

#include <SFML/Graphics.hpp>

#include <optional>
#include <span>
#include <sstream>
#include <variant>

namespace sf {
class InputSoundFile;
class Sound;
class SoundBuffer;
} // namespace sf

namespace carom::priv {

/// While one lives, it takes what SFML would print.
class SfmlLog {
public:
    SfmlLog() : m_before(sf::err().rdbuf(&m_text)) {}
    SfmlLog(const SfmlLog&) = delete;
    SfmlLog& operator=(const SfmlLog&) = delete;
    ~SfmlLog() { sf::err().rdbuf(m_before); }

    [[nodiscard]] std::string text() const { return m_text.str(); }

private:
    std::stringbuf m_text;
    std::streambuf* m_before;
};

struct Closed {};
struct FocusLost {};
struct ButtonChanged {
    Button button;
    bool down = false;
};
struct MouseMoved {
    sf::Vector2i pixel;
};
struct WheelTurned {
    float notches = 0;
};
using WindowEvent = std::variant<Closed, FocusLost, ButtonChanged, MouseMoved, WheelTurned>;

/// What has happened since the last call, in order.
[[nodiscard]] std::vector<WindowEvent> pollEvents(sf::Window& window);
void openWindow(sf::RenderWindow& window, sf::Vector2u size, const std::string& title);

[[nodiscard]] sf::Image toSfml(const Image& image);
[[nodiscard]] bool saveImage(const sf::Image& image, const std::string& path);
[[nodiscard]] bool allocate(sf::RenderTexture& texture, sf::Vector2u size);
void turn(sf::View& view, Angle angle);

[[nodiscard]] bool fill(sf::SoundBuffer& buffer, std::span<const std::int16_t> samples, unsigned channels,
                        unsigned samplesPerSecond);
void setLooping(sf::Sound& sound, bool loop);

} // namespace carom::priv
