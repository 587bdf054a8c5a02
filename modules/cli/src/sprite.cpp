#include "sprite.hpp"

#include <iomanip>
#include <sstream>

namespace carom::cli {

std::vector<Option> pixelOptions(FitOptions& options) {
    return {{"--tolerance", "How far pieces may reach from a solid pixel, in px; 0 is pixel-perfect (default 2)",
             &options.tolerance, false, Range{0, limits::coordinate}},
            {"--alpha", "A pixel is solid if its alpha is at least this", &options.alpha, false, Range{0, 255}}};
}

Fit fitImage(const std::filesystem::path& file, const Bitmap& image, const FitOptions& options) try {
    return fit(viewOf(image), options);
} catch (const Error& error) {
    throw Error(toUtf8(file) + ": " + error.what());
}

bool keepsPromises(const Fit& fitted, const AreaAccuracy& area) {
    constexpr double rounding = 1e-9;
    return area.coverage >= 1 - rounding && (!fitted.tolerance || area.largestGap <= *fitted.tolerance + rounding);
}

Rect around(const Rect& a, const Rect& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

std::string decimal(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

} // namespace carom::cli
