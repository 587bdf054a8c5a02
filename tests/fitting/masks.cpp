#include "fitting/masks.hpp"

namespace carom::test {
namespace {

Vec2 pointAt(int x, int y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

} // namespace

PixelMask maskWhere(int width, int height, const std::function<bool(int, int)>& isSolid) {
    PixelMask mask{width, height};
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            mask.setSolid(x, y, isSolid(x, y));
    return mask;
}

PixelMask drawnMask(const std::vector<std::string_view>& rows) {
    return maskWhere(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), [&](int x, int y) {
        return rows[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)] == '#';
    });
}

PixelMask randomMask(Random& random, int largestSide) {
    const int width = random.between(1, largestSide);
    const int height = random.between(1, largestSide);
    const Rect area{{}, pointAt(width, height)};
    PixelMask mask{width, height};
    for (int strokes = random.between(1, 8); strokes > 0; --strokes) {
        const Vec2 from = random.point(area);
        const Vec2 to = random.chance(0.5F) ? from : random.point(area);
        const float radius = random.chance(0.3F) ? 0.5F : random.uniform(1, length(area.size()) / 5);
        const bool solid = random.chance(0.75F);
        mask = maskWhere(width, height, [&](int x, int y) {
            return overlaps(Capsule{from, to, radius}, {}, Circle{pointAt(x, y)}, {}) ? solid : mask.isSolid(x, y);
        });
    }
    const float specks = random.chance(0.3F) ? random.uniform(0, 0.3F) : 0;
    mask = maskWhere(width, height, [&](int x, int y) { return mask.isSolid(x, y) != random.chance(specks); });
    const int x = random.between(0, width - 1);
    mask.setSolid(x, random.between(0, height - 1));
    return mask;
}

std::vector<Box> solidBoxes(const PixelMask& mask) {
    std::vector<Box> boxes;
    for (int y = 0; y < mask.height(); ++y) {
        for (int x = 0; x < mask.width(); ++x) {
            const int left = x;
            while (mask.isSolid(x, y))
                ++x;
            if (x > left)
                boxes.push_back({pointAt(left + x, 2 * y + 1) / 2, pointAt(x - left, 1)});
        }
    }
    return boxes;
}

Region regionOf(const PixelMask& mask) {
    const std::vector<Box> boxes = solidBoxes(mask);
    return Region::unionOf(std::vector<Region>(boxes.begin(), boxes.end()));
}

Region regionOf(const Hitbox& hitbox, std::size_t frame) {
    std::vector<Region> regions;
    for (const Piece& piece : hitbox.pieces(frame))
        regions.emplace_back(piece.shape);
    return Region::unionOf(regions);
}

double areaBeyond(const Region& fitted, const Region& source, double reach) {
    return (fitted - source.grown(reach * 1.002)).area();
}

} // namespace carom::test
