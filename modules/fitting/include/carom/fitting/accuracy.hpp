/// How well a hitbox matches the pixels of a mask. The truth comes from the pixel squares themselves, by code that
/// shares nothing with the fits. Both functions throw Error if no pixel is solid, if the hitbox is animated (pass one
/// frame), or if it reaches further than limits::imageSide outside the mask.
#pragma once

#include <carom/collision/hitbox.hpp>
#include <carom/fitting/pixel_mask.hpp>

namespace carom {

/// Exact for straight edges. A round edge is measured as a polygon that stands out by under 0.0005% of its radius.
struct AreaAccuracy {
    double coverage = 0; ///< The share of the solid area that the hitbox covers, 0 to 1.
    double iou = 0;      ///< Intersection over union of the hitbox and the solid area, 0 to 1.
    /// px: the furthest that a point of the hitbox is from a solid pixel. It may be up to 0.001 px too small.
    double largestGap = 0;
};

/// Compares the area that a hitbox covers with that of the solid pixels.
[[nodiscard]] AreaAccuracy measureArea(const PixelMask& mask, const Hitbox& hitbox);

/// The settings of measureQueries().
struct QueryTrial {
    std::size_t poses = 2000; ///< At least 1.
    std::uint64_t seed = 1;   ///< The same mask and seed give the same poses, whatever the hitbox.
};

/// What measureQueries() found.
struct QueryAccuracy {
    std::size_t trueHits = 0;     ///< Poses in which the probe overlaps a solid pixel.
    std::size_t missedHits = 0;   ///< Those of them in which the hitbox reports nothing.
    std::size_t falseHits = 0;    ///< Poses in which it reports an overlap that the pixels do not have.
    double testsWithGates = 0;    ///< Gate and leaf tests, per query.
    double testsWithoutGates = 0; ///< Leaf tests per query, with gates off.
    double microseconds = 0;      ///< Per query, with gates. The only figure that differs between runs.
};

/// Turns the hitbox to random angles in a World, and asks whether small, turned boxes overlap it. Each box is within
/// a few pixels of touching the solid area; none is within 0.01 px of it, where rounding would decide.
[[nodiscard]] QueryAccuracy measureQueries(const PixelMask& mask, const Hitbox& hitbox, const QueryTrial& trial = {});

} // namespace carom
