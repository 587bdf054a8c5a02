#include "accuracy/truth.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace carom::accuracy {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The part of a ring where `height` is not negative. `settle` may take the rounding out of each new corner.
template <typename Height, typename Settle>
Ring partAbove(const Ring& ring, Height height, Settle settle) {
    Ring part;
    part.reserve(std::min<std::size_t>(ring.size(), 16) + 1);
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Spot a = ring[i];
        const Spot b = ring[i + 1 < ring.size() ? i + 1 : 0];
        const double heightA = height(a);
        const double heightB = height(b);
        if (heightA >= 0)
            part.push_back(a);
        if (heightA * heightB < 0) {
            const double share = heightA / (heightA - heightB);
            settle(part.emplace_back(Spot{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share}));
        }
    }
    return part;
}

} // namespace

Ring clipped(const Ring& ring, Spot from, Spot to) {
    const auto height = [&](Spot spot) {
        return (to.x - from.x) * (spot.y - from.y) - (to.y - from.y) * (spot.x - from.x);
    };
    return partAbove(ring, height, [](Spot& /*corner*/) {});
}

Ring sliced(const Ring& ring, double Spot::*axis, Extent extent) {
    const auto cut = [axis](const Ring& whole, double level, double sign) {
        return partAbove(
            whole, [&](Spot spot) { return sign * (spot.*axis - level); }, [&](Spot& corner) { corner.*axis = level; });
    };
    return cut(cut(ring, extent.least, 1), extent.greatest, -1);
}

double areaOf(const Ring& ring) {
    double doubled = 0;
    for (std::size_t i = 2; i < ring.size(); ++i)
        doubled += (ring[i - 1].x - ring[0].x) * (ring[i].y - ring[0].y) -
                   (ring[i - 1].y - ring[0].y) * (ring[i].x - ring[0].x);
    return doubled / 2;
}

Extent extentOf(const Ring& ring, double Spot::*axis) {
    Extent extent{infinity, -infinity};
    for (const Spot& spot : ring)
        extent = {std::min(extent.least, spot.*axis), std::max(extent.greatest, spot.*axis)};
    return extent;
}

double Bar::distanceTo(Spot spot) const {
    const double across = std::max({left - spot.x, spot.x - right, 0.0});
    const double down = std::max({row - spot.y, spot.y - (row + 1), 0.0});
    return std::sqrt(across * across + down * down);
}

Truth::Truth(const PixelMask& mask) {
    if (mask.solidCount() == 0)
        throw Error("no pixel is solid, so there is nothing to measure against");
    for (int y = 0; y < mask.height(); ++y) {
        std::vector<Bar>& bars = m_rows.emplace_back();
        for (int x = 0; x < mask.width(); ++x) {
            if (!mask.isSolid(x, y))
                continue;
            if (bars.empty() || bars.back().right != x)
                bars.push_back({y, x, x});
            ++bars.back().right;
        }
    }
}

std::span<const Bar> Truth::row(int y) const {
    if (y < 0 || y >= std::ssize(m_rows))
        return {};
    return m_rows[static_cast<std::size_t>(y)];
}

std::span<const Bar> Truth::rowFrom(int y, double x) const {
    const auto bars = row(y);
    return {std::ranges::partition_point(bars, [x](const Bar& bar) { return bar.right < x; }), bars.end()};
}

Bar Truth::nearest(Spot spot) const {
    Bar best;
    double least = infinity;
    const auto start = static_cast<int>(std::floor(spot.y));
    for (int away = 0; away - 1 < least; ++away) {
        for (const int y : {start - away, start + away}) {
            const auto bars = row(y);
            const std::size_t next = bars.size() - rowFrom(y, spot.x).size();
            for (std::size_t i = next > 0 ? next - 1 : 0; i <= next && i < bars.size(); ++i) {
                if (const double gap = bars[i].distanceTo(spot); gap < least) {
                    least = gap;
                    best = bars[i];
                }
            }
        }
    }
    return best;
}

bool Truth::touches(const Ring& ring) const {
    const Extent rows = extentOf(ring, &Spot::y);
    for (auto y = static_cast<int>(std::floor(rows.least)); y <= rows.greatest; ++y) {
        const Extent columns = extentOf(sliced(ring, &Spot::y, {y + 0.0, y + 1.0}), &Spot::x);
        if (const auto bars = rowFrom(y, columns.least); !bars.empty() && bars.front().left <= columns.greatest)
            return true;
    }
    return false;
}

void checkMeasurable(const Hitbox& hitbox, const PixelMask& mask) {
    if (hitbox.frameCount() > 1)
        throw Error("the hitbox is animated; measure one frame at a time");
    const Vec2 margin{limits::imageSide, limits::imageSide};
    const Rect allowed{-margin, Vec2{static_cast<float>(mask.width()), static_cast<float>(mask.height())} + margin};
    for (const Piece& piece : hitbox.pieces())
        if (const Rect rect = bounds(piece.shape); !allowed.contains(rect.min) || !allowed.contains(rect.max))
            throw Error("the hitbox reaches more than " + std::to_string(limits::imageSide) + " px outside the image");
}

} // namespace carom::accuracy
