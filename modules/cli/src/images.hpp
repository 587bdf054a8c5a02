// Image files, through SFML, with no display.
#pragma once

#include <carom/formats/options.hpp>

namespace carom::cli {

/// Throws Error, naming the file, if it is missing or no image, or if its header promises more than carom::limits.
[[nodiscard]] Bitmap loadImage(const std::filesystem::path& file);

/// The bytes of a PNG file.
[[nodiscard]] std::string encodePng(const Bitmap& image);

/// On failure it throws Error, and an existing file is left as it was.
void savePng(const std::filesystem::path& file, const Bitmap& image);

/// Options for the file readers, with loadImage() and warn().
[[nodiscard]] LoadOptions loadOptions();

} // namespace carom::cli
