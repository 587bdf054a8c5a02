#include <carom/fitting/pixel_mask.hpp>

#include <carom/core/error.hpp>
#include <carom/core/limits.hpp>

#include <algorithm>
#include <string>

namespace carom {
namespace {

std::string sizeText(int width, int height) {
    return std::to_string(width) + "x" + std::to_string(height);
}

} // namespace

PixelMask::PixelMask(int width, int height) : m_width(width), m_height(height) {
    if (std::min(width, height) < 0 || std::max(width, height) > limits::imageSide)
        throw Error("the image is " + sizeText(width, height) + " pixels; a side must be 0 to " +
                    std::to_string(limits::imageSide));
    m_solid.resize(index(0, height));
}

PixelMask::PixelMask(const ImageView& image, int alpha) : PixelMask(image.width, image.height) {
    if (alpha < 0 || alpha > 255)
        throw Error("the alpha threshold is " + std::to_string(alpha) + "; it must be 0 to 255");
    if (image.rgba.size() != 4 * m_solid.size())
        throw Error("an image of " + sizeText(m_width, m_height) + " pixels needs " +
                    std::to_string(4 * m_solid.size()) + " bytes, not " + std::to_string(image.rgba.size()));
    const std::span solid{m_solid};
    const std::span rgba = image.rgba;
    for (std::size_t i = 0; i < solid.size(); ++i)
        solid[i] = rgba[4 * i + 3] >= alpha ? 1 : 0;
}

void PixelMask::setSolid(int x, int y, bool solid) {
    if (!contains(x, y))
        throw Error("the pixel (" + std::to_string(x) + ", " + std::to_string(y) + ") is outside the " +
                    sizeText(m_width, m_height) + " mask");
    m_solid[index(x, y)] = solid ? 1 : 0;
}

std::size_t PixelMask::solidCount() const {
    return static_cast<std::size_t>(std::ranges::count(m_solid, 1));
}

PixelMask PixelMask::cropped(const PixelRect& region) const {
    if (std::min({region.x, region.y, region.width, region.height}) < 0 || region.width > m_width - region.x ||
        region.height > m_height - region.y)
        throw Error("the " + sizeText(region.width, region.height) + " region at (" + std::to_string(region.x) + ", " +
                    std::to_string(region.y) + ") is not inside the " + sizeText(m_width, m_height) + " image");
    PixelMask part{region.width, region.height};
    for (int y = 0; y < region.height; ++y)
        std::copy_n(m_solid.data() + index(region.x, region.y + y), region.width,
                    part.m_solid.data() + part.index(0, y));
    return part;
}

} // namespace carom
