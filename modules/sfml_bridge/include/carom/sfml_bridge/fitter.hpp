/// Hitboxes fitted to SFML's pictures.
#pragma once

#include <carom/fitting/fit.hpp>

#include <SFML/Graphics/Image.hpp>
#include <SFML/Graphics/RenderTexture.hpp>
#include <SFML/Graphics/Sprite.hpp>

#include <map>
#include <tuple>

namespace carom {

/// Fits hitboxes as carom::fit does, and keeps them. A fit is in the local pixels of a sprite that shows the picture,
/// so it takes no account of position, origin or scale. Where no pixel is solid, it is the empty hitbox.
///
/// Fits are kept by their solid pixels and options, not by address, so a picture may change or be destroyed at any
/// time. Each call looks at the pixels again, which for a texture means fetching them from the graphics card.
/// Calls throw Error for a picture that was never loaded, for a bad option, and past limits::imageSide.
class Fitter {
public:
    /// Fits the solid pixels of an image.
    [[nodiscard]] Hitbox fit(const sf::Image& image, const FitOptions& options = {});
    /// Fits the solid pixels of a whole texture.
    [[nodiscard]] Hitbox fit(const sf::Texture& texture, const FitOptions& options = {});
    /// Fits what the sprite's texture rectangle shows: mirrored if its size is negative, and repeated if the texture
    /// is.
    [[nodiscard]] Hitbox fit(const sf::Sprite& sprite, const FitOptions& options = {});
    /// The same for a rectangle of an image, with no graphics card. An Error unless it lies inside the image.
    [[nodiscard]] Hitbox fitRect(const sf::Image& image, const sf::IntRect& rect, const FitOptions& options = {});

    /// How many different fits are kept.
    [[nodiscard]] std::size_t size() const { return m_fits.size(); }
    /// Hitboxes that were given out stay valid.
    void clear() { m_fits.clear(); }

private:
    /// The width and height, a bit for each pixel, and the options.
    using Key = std::tuple<int, int, std::vector<std::uint8_t>, FitOptions>;

    [[nodiscard]] Hitbox fitMask(const PixelMask& mask, const FitOptions& options);

    std::map<Key, Hitbox> m_fits;
    std::unique_ptr<sf::RenderTexture> m_scratch; ///< A sprite is drawn on it, so that only its pixels are fetched.
};

} // namespace carom
