#include "sfml_versions.hpp"

#include <carom/sfml_bridge/fitter.hpp>

#include <algorithm>
#include <cstdlib>

namespace carom {
namespace {

std::string textOf(sf::Vector2i size) {
    return std::to_string(size.x) + "x" + std::to_string(size.y);
}

void checkLoaded(std::string_view what, sf::Vector2u size) {
    if (size.x == 0 || size.y == 0)
        throw Error("the " + std::string{what} + " has no pixels; was it loaded?");
}

/// The size of what a rectangle shows, whichever way it is mirrored.
sf::Vector2i shownSize(const sf::IntRect& rect) {
    const sf::Vector2i size = compat::sizeOf(rect);
    if (std::min(size.x, size.y) < -limits::imageSide || std::max(size.x, size.y) > limits::imageSide)
        throw Error("the picture is " + textOf(size) + " pixels; a side may be at most " +
                    std::to_string(limits::imageSide));
    return {std::abs(size.x), std::abs(size.y)};
}

void checkInside(const sf::IntRect& rect, sf::Vector2i whole) {
    const sf::Vector2i corner = compat::cornerOf(rect);
    const sf::Vector2i size = compat::sizeOf(rect);
    const auto inside = [](int start, int length, int side) {
        return start >= 0 && start <= side && start + length >= 0 && start + length <= side;
    };
    if (!inside(corner.x, size.x, whole.x) || !inside(corner.y, size.y, whole.y))
        throw Error("the " + textOf(size) + " rectangle at (" + std::to_string(corner.x) + ", " +
                    std::to_string(corner.y) + ") is not inside the " + textOf(whole) + " image");
}

/// The pixels that a rectangle shows, row by row. A negative size runs backwards from the corner.
std::vector<std::uint8_t> shownPixels(const sf::Image& image, const sf::IntRect& rect) {
    const sf::Vector2i corner = compat::cornerOf(rect);
    const sf::Vector2i size = compat::sizeOf(rect);
    const auto source = [](int start, int length, int place) {
        return static_cast<std::size_t>(length < 0 ? start - 1 - place : start + place);
    };
    std::vector<std::uint8_t> rgba(static_cast<std::size_t>(std::abs(size.x * size.y)) * 4);
    std::uint8_t* next = rgba.data();
    for (int y = 0; y < std::abs(size.y); ++y) {
        const std::uint8_t* row = image.getPixelsPtr() + source(corner.y, size.y, y) * image.getSize().x * 4;
        for (int x = 0; x < std::abs(size.x); ++x)
            next = std::copy_n(row + source(corner.x, size.x, x) * 4, 4, next);
    }
    return rgba;
}

std::vector<std::uint8_t> bitsOf(const PixelMask& mask) {
    std::vector<std::uint8_t> bits(static_cast<std::size_t>(mask.width() * mask.height() + 7) / 8);
    std::size_t place = 0;
    for (int y = 0; y < mask.height(); ++y)
        for (int x = 0; x < mask.width(); ++x, ++place)
            if (mask.isSolid(x, y))
                bits[place / 8] |= static_cast<std::uint8_t>(1U << place % 8);
    return bits;
}

/// As many empty frames as the options ask for. Fitting one pixel checks the options as any other fit would.
Hitbox emptyFit(PixelMask mask, const FitOptions& options) {
    if (mask.width() == 0 || mask.height() == 0)
        return {};
    mask.setSolid(0, 0);
    const Hitbox dot = fit(mask, options).hitbox;
    if (!options.sheet)
        return {};
    return animated(std::vector<HitboxFrame>(dot.frameCount(), {{}, options.sheet->frameDuration}));
}

} // namespace

Hitbox Fitter::fit(const sf::Image& image, const FitOptions& options) {
    return fitRect(image, {sf::Vector2i{}, sf::Vector2i{image.getSize()}}, options);
}

Hitbox Fitter::fit(const sf::Texture& texture, const FitOptions& options) {
    return fit(sf::Sprite{texture}, options);
}

Hitbox Fitter::fit(const sf::Sprite& sprite, const FitOptions& options) {
    const sf::Texture* texture = compat::textureOf(sprite);
    if (texture == nullptr)
        throw Error("the sprite has no texture");
    checkLoaded("texture", texture->getSize());
    const sf::Vector2u size{shownSize(sprite.getTextureRect())};
    if (size.x == 0 || size.y == 0)
        return {};
    if (!m_scratch || m_scratch->getSize() != size) {
        auto scratch = std::make_unique<sf::RenderTexture>();
        if (!compat::allocate(*scratch, size))
            throw Error("the graphics card cannot draw a picture of " + textOf(sf::Vector2i{size}) + " pixels");
        m_scratch = std::move(scratch);
    }
    m_scratch->clear(sf::Color::Transparent);
    m_scratch->draw(sf::Sprite{*texture, sprite.getTextureRect()}, sf::RenderStates{sf::BlendNone});
    m_scratch->display();
    return fit(m_scratch->getTexture().copyToImage(), options);
}

Hitbox Fitter::fitRect(const sf::Image& image, const sf::IntRect& rect, const FitOptions& options) {
    checkLoaded("image", image.getSize());
    const sf::Vector2i size = shownSize(rect);
    checkInside(rect, sf::Vector2i{image.getSize()});
    const std::vector<std::uint8_t> rgba = shownPixels(image, rect);
    return fitMask(PixelMask{ImageView{size.x, size.y, rgba}, options.alpha}, options);
}

Hitbox Fitter::fitMask(const PixelMask& mask, const FitOptions& options) {
    Key key{mask.width(), mask.height(), bitsOf(mask), options};
    // Options that hold not-a-number are in no order, so find() could take them for others.
    const auto known = m_fits.lower_bound(key);
    if (known != m_fits.end() && known->first == key)
        return known->second;
    Hitbox hitbox = mask.solidCount() > 0 ? carom::fit(mask, options).hitbox : emptyFit(mask, options);
    m_fits.emplace_hint(known, std::move(key), hitbox);
    return hitbox;
}

} // namespace carom
