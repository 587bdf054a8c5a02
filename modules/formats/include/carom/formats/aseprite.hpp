/// Reads the JSON that Aseprite writes beside a sprite sheet, in its hash or its array form.
#pragma once

#include <carom/collision/hitbox.hpp>
#include <carom/formats/options.hpp>

namespace carom {

/// One frame's picture. The canvas is the untrimmed frame, in pixels from its top left.
struct AsepriteFrame {
    Rect source;        ///< The pixels of the sheet to draw.
    Vec2 offset;        ///< Where the top left of `source` goes on the canvas.
    Vec2 canvasSize;    ///< px.
    float duration = 0; ///< Seconds; above 0.
};

/// All that drawing and colliding with a sprite need. Frames and clips are numbered as in `hitbox`.
struct AsepriteSheet {
    std::filesystem::path image; ///< The sheet, ready to open. It may not exist.
    std::vector<AsepriteFrame> frames;
    std::vector<Clip> clips; ///< From the tags.
    /// Animated, in canvas pixels: a named box per slice or, if the file has no slices, a fit to each frame's pixels.
    Hitbox hitbox;
};

/// A slice's role comes from the words of its user data or else of its name: `solid`, `sensor`, `hit` and `hurt`.
/// Throws Error for a bad file, and if it has no slices and its sheet cannot be had from LoadOptions::loadImage.
[[nodiscard]] AsepriteSheet loadAseprite(const std::filesystem::path& file, const LoadOptions& options = {});

} // namespace carom
