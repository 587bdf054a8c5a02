// Sets of pixels as level runs, so that work on them grows with their outline and not with their area.
#pragma once

#include "convex.hpp"

#include <carom/fitting/pixel_mask.hpp>

namespace carom::fitting {

/// The pixels of row `y` from `begin` up to `end`.
struct Run {
    int y = 0;
    int begin = 0;
    int end = 0;
};

/// Runs that do not touch within a row, from the top left to the bottom right.
using Region = std::vector<Run>;

/// The solid pixels of a mask, with quick access to each row.
class Silhouette {
public:
    explicit Silhouette(const PixelMask& mask);

    [[nodiscard]] const Region& runs() const { return m_runs; }
    /// In square lattice steps.
    [[nodiscard]] std::int64_t area() const { return m_area; }
    /// Empty outside the mask.
    [[nodiscard]] std::span<const Run> row(int y) const;
    /// About the area of the polygon that is not solid, in square lattice steps.
    [[nodiscard]] std::int64_t wasteOf(const Convex& polygon) const;
    /// The solid ones among these pixels.
    [[nodiscard]] Region within(const InnerPixels& pixels) const;

private:
    Region m_runs;
    std::vector<std::size_t> m_rowStarts;
    std::int64_t m_area = 0;
};

[[nodiscard]] Region without(const Region& region, const InnerPixels& pixels);

/// The pixels (x, y) for which `x * direction.x + y * direction.y` is above `level`.
[[nodiscard]] Region beyond(const Region& region, Point direction, int level);
/// The least and the greatest level of a pixel, as beyond() counts them. The region may not be empty.
[[nodiscard]] std::array<int, 2> levelsOf(const Region& region, Point direction);

// These need a region that is not empty, and answer in lattice steps.

[[nodiscard]] Bounds boundsOf(const Region& region);
[[nodiscard]] Convex hullOf(const Region& region);

/// Parts the islands if that gives two fair shares, and cuts across the middle of the longer side otherwise. It needs
/// at least two pixels, and gives two parts that are not empty.
[[nodiscard]] std::array<Region, 2> islandsOrHalves(const Region& region);

} // namespace carom::fitting
