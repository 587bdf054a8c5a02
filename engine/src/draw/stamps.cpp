#include "draw/stamps.hpp"

#include <algorithm>
#include <cmath>

namespace carom::priv {
namespace {

constexpr int widestLine = 16;
constexpr int linePitch = 5; // Texels from one line's stamp to the next.

template <typename Coverage>
void paint(Image& image, const Rect& area, const Coverage& coverageAt) {
    for (auto y = static_cast<int>(area.min.y); y < static_cast<int>(area.max.y); ++y)
        for (auto x = static_cast<int>(area.min.x); x < static_cast<int>(area.max.x); ++x)
            cover(image, x, y,
                  coverageAt(length(Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} - area.center())));
}

} // namespace

Image blankImage(int width, int height) {
    Image image{width, height,
                std::vector<std::uint8_t>(static_cast<std::size_t>(std::int64_t{width} * height * 4), 255)};
    for (std::size_t alpha = 3; alpha < image.rgba.size(); alpha += 4)
        image.rgba[alpha] = 0;
    return image;
}

void cover(Image& image, int x, int y, float coverage) {
    std::uint8_t& alpha = image.rgba[static_cast<std::size_t>((std::int64_t{y} * image.width + x) * 4 + 3)];
    alpha = std::max(alpha, Color{}.faded(coverage).a);
}

Rect discStamp(float radius) {
    // Each stamp is twice the size of the one on its left.
    Vec2 corner{68, 20};
    float size = 2;
    while (size * 1.4F < radius && size < largestDiscStamp) {
        corner.x += 2 * size + 3;
        size *= 2;
    }
    return {corner, corner + Vec2{2 * size + 2, 2 * size + 2}};
}

Rect lineStamp(float width) {
    const float texels = std::clamp(std::round(width), 1.0F, float{widestLine});
    return {{texels * linePitch, 0.5F}, {texels * linePitch, texels + 1.5F}};
}

Image drawStamps() {
    Image image = blankImage(256, 128);
    for (int width = 1; width <= widestLine; ++width) {
        const Rect cut = lineStamp(static_cast<float>(width));
        paint(image, {cut.min + Vec2{-2, 0.5F}, cut.max + Vec2{2, -0.5F}}, [](float) { return 1.0F; });
    }
    for (const float radius : {2.0F, 4.0F, 8.0F, 16.0F, largestDiscStamp})
        paint(image, discStamp(radius), [&](float distance) { return radius + 0.5F - distance; });
    paint(image, glowStamp, [](float distance) {
        const float nearness = std::max(1 - 2 * distance / glowStamp.size().x, 0.0F);
        return nearness * nearness;
    });
    return image;
}

} // namespace carom::priv
