/// Pictures. None of this needs a display.
#pragma once

#include <carom/core/vec2.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace carom {

namespace priv {
class Renderer;
} // namespace priv

class Assets;

/// Red, green, blue and alpha, 0 to 255, not premultiplied. The default is white.
struct Color {
    std::uint8_t r = 255; ///< Red.
    std::uint8_t g = 255; ///< Green.
    std::uint8_t b = 255; ///< Blue.
    std::uint8_t a = 255; ///< Alpha: 0 is clear.

    /// With its alpha multiplied by `opacity`, which is held between 0 and 1.
    [[nodiscard]] Color faded(float opacity) const;

    /// Compares every field.
    constexpr bool operator==(const Color&) const = default;
};

/// An opaque colour from 0xRRGGBB.
[[nodiscard]] constexpr Color rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
            static_cast<std::uint8_t>(hex)};
}

/// `from` at 0 or less and `to` at 1 or more.
[[nodiscard]] Color mix(Color from, Color to, float fraction);

/// Pixels in memory.
struct Image {
    int width = 0;                    ///< In pixels.
    int height = 0;                   ///< In pixels.
    std::vector<std::uint8_t> rgba{}; ///< Row by row from the top left, four bytes a pixel.

    /// Reads any format that SFML does. The path is UTF-8. Throws Error, naming the file, if it cannot.
    [[nodiscard]] static Image load(const std::string& path);
    /// The path's extension chooses the format. Throws Error if it cannot be written.
    void save(const std::string& path) const;
    /// The colour of one pixel. Throws Error outside the image.
    [[nodiscard]] Color pixel(int x, int y) const;
};

/// How a texture is enlarged and turned.
enum class Filter : std::uint8_t {
    Smooth,   ///< Neighbouring pixels are blended.
    Pixelated ///< For pixel art and tiles. It is also the quicker one without a graphics card.
};

/// An image to draw. Copies share it, and it goes to the graphics card when it is first drawn.
class Texture {
public:
    /// Takes over an image. Throws Error if the image is empty or its bytes do not match its size.
    explicit Texture(Image image, Filter filter = Filter::Smooth);

    /// Its pixels, which are valid while any copy of this texture lives.
    [[nodiscard]] const Image& image() const;
    /// Its width and height in px.
    [[nodiscard]] Vec2 size() const;

    /// True if one is a copy of the other.
    bool operator==(const Texture&) const = default;

private:
    friend class Assets;
    friend class priv::Renderer;
    struct Data;

    /// All copies of this texture then show them.
    void takePixelsOf(const Texture& other) const;

    std::shared_ptr<Data> m_data;
};

} // namespace carom
