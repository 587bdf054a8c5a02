/// Hitboxes fitted to images, masks and other hitboxes. A fit encloses all of its source, keeps the source's
/// coordinates, and is the same on every run. All functions may run on several threads at once.
#pragma once

#include <carom/collision/hitbox.hpp>
#include <carom/fitting/pixel_mask.hpp>

#include <compare>

namespace carom {

/// The kind of hitbox that a fit makes.
enum class FitShape : std::uint8_t {
    Pieces,      ///< Convex polygons, which may overlap, with no point further than the tolerance from the source.
    Hull,        ///< The convex hull, split if it has more corners than one Polygon holds.
    Box,         ///< The smallest upright box.
    OrientedBox, ///< The box of least area at any angle, as a polygon.
    Circle,      ///< The smallest circle.
    Capsule      ///< A capsule of small area; never larger than the smallest circle.
};

/// Every FitShape, for a loop over them.
inline constexpr std::array allFitShapes{FitShape::Pieces,      FitShape::Hull,   FitShape::Box,
                                         FitShape::OrientedBox, FitShape::Circle, FitShape::Capsule};

/// "pieces", "hull", "box", "oriented-box", "circle" or "capsule".
[[nodiscard]] std::string_view nameOf(FitShape shape);
/// The reverse of nameOf(). Throws Error, listing the names, for any other.
[[nodiscard]] FitShape fitShapeNamed(std::string_view name);

/// The grid of a sprite sheet, whose frames are counted row by row.
struct SheetLayout {
    int frameWidth = 0;         ///< px. It must divide the image's width.
    int frameHeight = 0;        ///< px. It must divide the image's height.
    float frameDuration = 0.1F; ///< Seconds.

    /// Orders by each field in turn.
    auto operator<=>(const SheetLayout&) const = default;
};

/// Ordered, so that it can be part of a cache's key.
struct FitOptions {
    static constexpr float defaultTolerance = 2; ///< px, if there is neither a tolerance nor a budget.

    FitShape shape = FitShape::Pieces; ///< The kind of fit.
    /// px, for Pieces: 0 is pixel-perfect. With `maxPieces` it is where the search starts, and is 0 if unset.
    std::optional<float> tolerance{};
    /// For Pieces: raises the tolerance until no frame has more pieces than this. A Hull with more is an Error.
    std::optional<std::size_t> maxPieces{};
    /// For images: a pixel is solid if its alpha is at least this.
    int alpha = PixelMask::defaultAlpha;
    /// For images and masks: gives an animation, each frame in its own pixels. A clear frame is an empty group.
    std::optional<SheetLayout> sheet{};

    /// Orders by each field in turn. The type is named because libc++ 16 has no `<=>` for std::optional.
    std::partial_ordering operator<=>(const FitOptions&) const = default;
};

/// A fitted hitbox, with what it took.
struct Fit {
    Hitbox hitbox;                    ///< Unnamed and Solid. No node has an offset or an angle.
    std::size_t pieces = 0;           ///< Its convex leaves; in an animation, those of the frame with the most.
    std::optional<float> tolerance{}; ///< px: the one that holds. Set for Pieces only.
};

// Each throws Error for a bad option, for a source with nothing solid, and past limits::fitPieces.

/// If no pixel is solid, the Error names the image's highest alpha.
[[nodiscard]] Fit fit(const ImageView& image, const FitOptions& options = {});
/// Fits the solid pixels of a mask.
[[nodiscard]] Fit fit(const PixelMask& mask, const FitOptions& options = {});
/// A simpler hitbox around all parts of another, frame by frame. For an outline, pass polygon(points).
[[nodiscard]] Fit fit(const Hitbox& hitbox, const FitOptions& options = {});

} // namespace carom
