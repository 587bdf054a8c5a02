#include "draw/renderer.hpp"
#include "platform/system.hpp"

#include <carom/core/limits.hpp>

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

std::uint8_t between(std::uint8_t from, std::uint8_t to, float fraction) {
    const float held = fraction > 0 ? std::min(fraction, 1.0F) : 0;
    return static_cast<std::uint8_t>(std::lround(static_cast<float>(from) + static_cast<float>(to - from) * held));
}

void checkBytes(const Image& image) {
    if (image.width <= 0 || image.height <= 0)
        throw Error("the image is empty");
    if (image.rgba.size() != static_cast<std::size_t>(image.width) * static_cast<std::size_t>(image.height) * 4)
        throw Error("an image of " + std::to_string(image.width) + " by " + std::to_string(image.height) +
                    " pixels cannot have " + std::to_string(image.rgba.size()) + " bytes");
}

void checkPixelCount(const std::string& path, std::uint64_t width, std::uint64_t height) {
    if (width * height > limits::imagePixels)
        throw Error(path + ": the image has more than the limit of " + std::to_string(limits::imagePixels) + " pixels");
}

/// A small PNG file can unpack to gigabytes, so its size is read from its header first.
void checkPngSize(const std::string& path, std::string_view bytes) {
    const auto number = [&](std::size_t place) {
        std::uint64_t value = 0;
        for (const char byte : bytes.substr(place, 4))
            value = value << 8U | static_cast<unsigned char>(byte);
        return value;
    };
    if (bytes.size() >= 24 && bytes.starts_with("\x89PNG"))
        checkPixelCount(path, number(16), number(20));
}

} // namespace

Color Color::faded(float opacity) const {
    return {r, g, b, between(0, a, opacity)};
}

Color mix(Color from, Color to, float fraction) {
    return {between(from.r, to.r, fraction), between(from.g, to.g, fraction), between(from.b, to.b, fraction),
            between(from.a, to.a, fraction)};
}

Image Image::load(const std::string& path) {
    const std::string bytes = priv::fileBytes(path);
    checkPngSize(path, bytes);
    const priv::SfmlLog log;
    sf::Image image;
    if (!image.loadFromMemory(bytes.data(), bytes.size()))
        throw Error(path + ": this is not an image that SFML can read, or it is damaged");
    checkPixelCount(path, image.getSize().x, image.getSize().y);
    return priv::fromSfml(image);
}

void Image::save(const std::string& path) const {
    checkBytes(*this);
    const priv::SfmlLog log;
    if (!compat::saveImage(priv::toSfml(*this), priv::toPath(path)))
        throw Error(path + ": the image cannot be written; the folder must exist, and the name end in .png, .bmp, "
                           ".tga or .jpg");
}

Color Image::pixel(int x, int y) const {
    checkBytes(*this);
    if (x < 0 || y < 0 || x >= width || y >= height)
        throw Error("pixel (" + std::to_string(x) + ", " + std::to_string(y) + ") is outside the image");
    const auto place = static_cast<std::size_t>((std::int64_t{y} * width + x) * 4);
    return {rgba[place], rgba[place + 1], rgba[place + 2], rgba[place + 3]};
}

Texture::Texture(Image image, Filter filter) {
    checkBytes(image);
    m_data = std::make_shared<Data>(Data{std::move(image), filter});
}

void Texture::takePixelsOf(const Texture& other) const {
    const priv::SfmlLog log;
    if (m_data->uploaded && !m_data->uploaded->loadFromImage(priv::toSfml(other.image())))
        throw Error("the graphics card cannot take a texture: " + log.text());
    m_data->image = other.image();
}

const Image& Texture::image() const {
    return m_data->image;
}

Vec2 Texture::size() const {
    return {static_cast<float>(m_data->image.width), static_cast<float>(m_data->image.height)};
}

} // namespace carom
