#pragma once

#include <carom/formats/options.hpp>
#include <carom/validation/validation.hpp>

namespace carom::cli {

/// The scene as it starts in grey, with the paths and final poses of the subject in blue and the reference in orange.
/// A red ring marks the first disagreement.
[[nodiscard]] Bitmap drawValidation(const SceneDef& scene, const ValidationReport& report);

} // namespace carom::cli
