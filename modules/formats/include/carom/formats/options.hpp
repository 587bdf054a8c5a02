/// What every file reader takes from its caller.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace carom {

/// A colour, not premultiplied. The default is white, which as a tint changes nothing.
struct Rgba {
    std::uint8_t r = 255; ///< Red.
    std::uint8_t g = 255; ///< Green.
    std::uint8_t b = 255; ///< Blue.
    std::uint8_t a = 255; ///< Alpha: 0 is clear.

    /// Orders by each field in turn.
    auto operator<=>(const Rgba&) const = default;
};

/// A decoded image.
struct Bitmap {
    int width = 0;                    ///< In pixels.
    int height = 0;                   ///< In pixels.
    std::vector<std::uint8_t> rgba{}; ///< Row by row from the top left, four bytes a pixel, not premultiplied.
};

/// The functions are called only during the call that is given them, on its thread.
struct LoadOptions {
    /// Decodes an image, or throws Error. It is called only where pixels or a size are needed: for an atlas, for an
    /// Aseprite export without slices, and for a Tiled tile whose image size the tileset does not give.
    std::function<Bitmap(const std::filesystem::path&)> loadImage{};
    /// Gets each warning, such as an unknown key, with its file and place. By default they go to standard error.
    std::function<void(const std::string&)> warn{};
    /// Returns a file's bytes, or throws Error: for files kept in an archive. By default they come from disk.
    std::function<std::string(const std::filesystem::path&)> readFile{};
    /// A `.tiled-project` file, or a file of exported types. Its classes give defaults to the properties of a map.
    std::filesystem::path tiledProject{};
};

} // namespace carom
