// What `fit` and `accuracy` share.
#pragma once

#include "command.hpp"

#include <carom/fitting/accuracy.hpp>
#include <carom/fitting/fit.hpp>
#include <carom/formats/options.hpp>

namespace carom::cli {

[[nodiscard]] inline ImageView viewOf(const Bitmap& image) {
    return {image.width, image.height, image.rgba};
}

/// `--tolerance` and `--alpha`, which point into `options`.
[[nodiscard]] std::vector<Option> pixelOptions(FitOptions& options);

/// Fits an image. An Error names the file.
[[nodiscard]] Fit fitImage(const std::filesystem::path& file, const Bitmap& image, const FitOptions& options);

/// Whether a fit covers every solid pixel and keeps within its tolerance.
[[nodiscard]] bool keepsPromises(const Fit& fitted, const AreaAccuracy& area);

/// The smallest rectangle around both.
[[nodiscard]] Rect around(const Rect& a, const Rect& b);

/// A number with this many decimals.
[[nodiscard]] std::string decimal(double value, int decimals);

} // namespace carom::cli
