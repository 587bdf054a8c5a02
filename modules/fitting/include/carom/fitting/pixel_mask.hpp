/// Which pixels of an image are solid. Pixel (x, y) is the square from (x, y) to (x + 1, y + 1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace carom {

/// Borrowed pixels, laid out as sf::Image::getPixelsPtr() has them: row by row from the top, four bytes each.
struct ImageView {
    int width = 0;                        ///< In pixels.
    int height = 0;                       ///< In pixels.
    std::span<const std::uint8_t> rgba{}; ///< Red, green, blue and alpha.
};

/// A rectangle of whole pixels.
struct PixelRect {
    int x = 0;      ///< The leftmost column.
    int y = 0;      ///< The top row.
    int width = 0;  ///< In pixels.
    int height = 0; ///< In pixels.
};

/// An image reduced to one fact for each pixel: whether it is solid.
class PixelMask {
public:
    static constexpr int defaultAlpha = 128; ///< The least alpha of a solid pixel, unless another is given.

    /// All clear. Throws Error for a side below 0 or above limits::imageSide.
    PixelMask(int width, int height);
    /// A pixel is solid if its alpha is at least `alpha`. Also throws Error if `alpha` is outside 0 to 255, or if the
    /// bytes do not match the size. The image need not outlive the mask.
    explicit PixelMask(const ImageView& image, int alpha = defaultAlpha);

    /// The number of columns.
    [[nodiscard]] int width() const { return m_width; }
    /// The number of rows.
    [[nodiscard]] int height() const { return m_height; }

    /// Whether a pixel is solid. None outside the mask is.
    [[nodiscard]] bool isSolid(int x, int y) const { return contains(x, y) && m_solid[index(x, y)] != 0; }
    /// Makes a pixel solid or clear. Throws Error outside the mask.
    void setSolid(int x, int y, bool solid = true);
    /// The number of solid pixels.
    [[nodiscard]] std::size_t solidCount() const;

    /// A copy of a region, with its top left corner at (0, 0). Throws Error unless the region lies inside the mask.
    [[nodiscard]] PixelMask cropped(const PixelRect& region) const;

    /// True if both have the same size and the same solid pixels.
    bool operator==(const PixelMask&) const = default;

private:
    [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < m_width && y < m_height; }
    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(m_width) + static_cast<std::size_t>(x);
    }

    int m_width = 0;
    int m_height = 0;
    std::vector<std::uint8_t> m_solid;
};

} // namespace carom
