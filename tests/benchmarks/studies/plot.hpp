#pragma once

#include <string>
#include <vector>

namespace carom::bench {

struct Curve {
    struct Point {
        double x = 0;
        double y = 0;
    };

    std::string name;
    std::vector<Point> points{}; ///< At least one, all above 0.
};

/// An SVG picture of up to five curves, with both axes logarithmic. The texts are written as they are.
[[nodiscard]] std::string logLogPlot(const std::vector<Curve>& curves, const std::string& xLabel,
                                     const std::string& yLabel);

} // namespace carom::bench
