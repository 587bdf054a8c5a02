/// Reads texture atlases in TexturePacker's JSON: as a hash, as an array, or with several sheets.
#pragma once

#include <carom/formats/aseprite.hpp>

namespace carom {

/// Where one sprite lies on its sheet.
struct AtlasSprite {
    std::string name;            ///< As the file has it, which is usually that of the picture that was packed.
    std::filesystem::path image; ///< Its sheet, ready to open. It may not exist.
    Rect source;                 ///< Its trimmed pixels, as they lie on the sheet.
    bool rotated = false;        ///< The sheet has it a quarter turn clockwise.
    Vec2 offset;                 ///< Where the trimmed pixels start in the untrimmed picture.
    Vec2 size;                   ///< Of the untrimmed picture.
    std::optional<Vec2> pivot;   ///< In the untrimmed picture's pixels.
};

/// Every sprite, in the file's order, and then those of the files that it lists as further sheets. One of those that
/// cannot be read gives a warning. It opens no image.
[[nodiscard]] std::vector<AtlasSprite> atlasSprites(const std::filesystem::path& file, const LoadOptions& options = {});

/// One upright sprite, with a hitbox that is fitted in its untrimmed pixels and is not animated. An ending such as
/// `.png` may be left off the name. With no name, all the file's sprites are the frames of one animation.
/// Throws Error for a bad file, for a sheet that LoadOptions::loadImage cannot give, and for an unknown name.
[[nodiscard]] AsepriteSheet loadAtlasSprite(const std::filesystem::path& file, std::string_view name,
                                            const LoadOptions& options = {});

} // namespace carom
