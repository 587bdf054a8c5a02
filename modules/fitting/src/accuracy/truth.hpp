// The plain geometry that the measures rest on: convex outlines in double precision, and solid pixels as squares.
#pragma once

#include <carom/collision/hitbox.hpp>
#include <carom/fitting/pixel_mask.hpp>

namespace carom::accuracy {

struct Spot {
    double x = 0;
    double y = 0;
};

/// Convex, clockwise on screen. It may be as flat as a line or a point.
using Ring = std::vector<Spot>;

struct Extent {
    double least = 0;
    double greatest = 0;
};

/// The part of a ring that is on the line from `from` to `to` or clockwise of it.
[[nodiscard]] Ring clipped(const Ring& ring, Spot from, Spot to);
/// The part of a ring whose coordinate on `axis` is within an extent.
[[nodiscard]] Ring sliced(const Ring& ring, double Spot::*axis, Extent extent);
[[nodiscard]] double areaOf(const Ring& ring);
/// For an empty ring, `least` is above `greatest`.
[[nodiscard]] Extent extentOf(const Ring& ring, double Spot::*axis);

/// Solid pixels side by side.
struct Bar {
    int row = 0;
    int left = 0;
    int right = 0; ///< Just past the last pixel.

    [[nodiscard]] double distanceTo(Spot spot) const;
};

class Truth {
public:
    /// Throws Error if no pixel is solid.
    explicit Truth(const PixelMask& mask);

    /// From left to right; empty outside the mask.
    [[nodiscard]] std::span<const Bar> row(int y) const;
    /// Those bars of a row that end at or after `x`.
    [[nodiscard]] std::span<const Bar> rowFrom(int y, double x) const;
    [[nodiscard]] Bar nearest(Spot spot) const;
    [[nodiscard]] bool touches(const Ring& ring) const;

private:
    std::vector<std::vector<Bar>> m_rows;
};

/// Throws Error if the hitbox is animated or reaches too far outside the mask.
void checkMeasurable(const Hitbox& hitbox, const PixelMask& mask);

} // namespace carom::accuracy
