// What the readers of sprites share: slices, clips, fitting, and putting a sheet together.
#pragma once

#include "document.hpp"

#include <carom/fitting/pixel_mask.hpp>
#include <carom/formats/aseprite.hpp>

namespace carom::formats {

/// From `x`, `y`, `w` and `h`.
[[nodiscard]] PixelRect readPixelRect(const Value& value);
[[nodiscard]] Rect toRect(const PixelRect& rect);
[[nodiscard]] std::size_t areaOf(const PixelRect& rect);
/// The image that a JSON file names or, if it names none, the PNG file beside it.
[[nodiscard]] std::filesystem::path sheetNamedBy(const Value& image, const Value& root);

/// Where a pixel's four bytes start.
[[nodiscard]] inline std::size_t byteOf(const Bitmap& image, int x, int y) {
    return 4 * (static_cast<std::size_t>(y) * static_cast<std::size_t>(image.width) + static_cast<std::size_t>(x));
}

/// Transparent.
[[nodiscard]] Bitmap blankBitmap(int width, int height);
/// Throws Error unless `region` lies inside `sheet`. A region that is `turned` clockwise comes out upright.
[[nodiscard]] Bitmap cutOut(const Bitmap& sheet, const Rect& region, bool turned = false);
/// Gives each frame a place on a new, transparent sheet, for a picture of the size that its `source` has.
/// Throws Error past limits::imagePixels.
[[nodiscard]] Bitmap layOutSheet(std::vector<AsepriteFrame>& frames);
void paste(const Bitmap& picture, Vec2 corner, Bitmap& sheet);

/// A fit to the pixels that have at least this alpha, with the picture's top left at `corner`. Nothing if there are
/// none.
[[nodiscard]] std::optional<Hitbox> fitPixels(const Bitmap& picture, Vec2 corner, int alpha = PixelMask::defaultAlpha);

struct Slice {
    std::string name;
    std::string userData;
    std::map<int, PixelRect> keys; ///< By frame of the source sprite. Each holds until the next.
};

/// Collects the parts of each frame of a hitbox, and refuses too many as they come.
class FrameParts {
public:
    FrameParts(std::size_t frameCount, const Value& source) : m_frames(frameCount), m_source(source) {}

    void add(std::size_t frame, const Hitbox& part);
    /// `sourceFrames` has the source sprite's number for each frame.
    void addSlice(const Slice& slice, std::span<const int> sourceFrames);
    [[nodiscard]] bool isEmpty() const { return m_pieces == 0; }

    [[nodiscard]] Hitbox frame(std::size_t index) const;
    /// With the durations and clips of `sheet`.
    [[nodiscard]] Hitbox animation(const AsepriteSheet& sheet) const;

private:
    std::vector<std::vector<Hitbox>> m_frames;
    Value m_source;
    std::size_t m_pieces = 0;
};

/// Numbers the clips that have no name, or that of an earlier one, with a warning.
void nameClipsApart(std::vector<Clip>& clips, const Value& source);

} // namespace carom::formats
