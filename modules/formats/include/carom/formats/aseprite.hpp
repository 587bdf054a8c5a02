/// Reads Aseprite's own files, and the JSON that it writes beside a sprite sheet, in its hash or its array form.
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
    /// The sheet, ready to open. It may not exist. It is empty if the sheet is in `pixels`.
    std::filesystem::path image;
    std::vector<AsepriteFrame> frames; ///< Where each frame is in the image.
    std::vector<Clip> clips;           ///< From the tags.
    /// In canvas pixels: a named part for each slice and each painted layer or, if the file has neither, a fit to each
    /// frame's pixels. It is animated, except for an `.aseprite` file with one frame and no tags.
    Hitbox hitbox;
    /// The sheet, if the reader has put it together itself, as it does from the layers of an `.aseprite` file.
    Bitmap pixels{};
    /// On the canvas: the first pivot that a slice has, or that of an atlas's sprite.
    std::optional<Vec2> pivot{};
};

/// Reads an `.aseprite` or `.ase` file, an export, or all the frames of a texture atlas.
///
/// The role of a slice or layer comes from the words of its user data or else of its name: `solid`, `sensor`, `hit` and
/// `hurt`. A layer that has a role is fitted in each frame, and is not drawn.
/// Throws Error for a bad file, and if an export has no slices and its sheet cannot be had from LoadOptions::loadImage.
[[nodiscard]] AsepriteSheet loadAseprite(const std::filesystem::path& file, const LoadOptions& options = {});

} // namespace carom
