#include "studies/plot.hpp"

#include "table.hpp"

#include <algorithm>
#include <sstream>

namespace carom::bench {
namespace {

constexpr int width = 720;
constexpr int height = 440;
constexpr int left = 76;
constexpr int right = 600;
constexpr int top = 20;
constexpr int bottom = 384;
constexpr std::array colours{"#000000", "#d55e00", "#0072b2", "#009e73", "#cc79a7"};

/// Maps whole decades onto a stretch of pixels.
struct Axis {
    Axis(const std::vector<Curve>& curves, double Curve::Point::*coordinate, int fromPixel, int toPixel)
        : from(fromPixel), to(toPixel) {
        for (const Curve& curve : curves) {
            for (const Curve::Point& point : curve.points) {
                first = std::min(first, static_cast<int>(std::floor(std::log10(point.*coordinate))));
                last = std::max(last, static_cast<int>(std::ceil(std::log10(point.*coordinate))));
            }
        }
    }

    long operator()(double value) const {
        return std::lround(from + (to - from) * (std::log10(value) - first) / (last - first));
    }

    int from;
    int to;
    int first = 99;
    int last = -99;
};

void line(std::ostream& svg, long x1, long y1, long x2, long y2, const char* colour, int thickness) {
    svg << "<path d='M" << x1 << ' ' << y1 << 'L' << x2 << ' ' << y2 << "' stroke='" << colour << "' stroke-width='"
        << thickness << "'/>\n";
}

void text(std::ostream& svg, long x, long y, const std::string& words, const char* anchor, int turn = 0) {
    svg << "<text transform='translate(" << x << ',' << y << ") rotate(" << turn << ")' text-anchor='" << anchor << "'>"
        << words << "</text>\n";
}

void grid(std::ostream& svg, const Axis& x, const Axis& y) {
    for (int decade = x.first; decade <= x.last; ++decade) {
        const double value = std::pow(10, decade);
        line(svg, x(value), top, x(value), bottom, "#dddddd", 1);
        text(svg, x(value), bottom + 20, formatted(value), "middle");
    }
    for (int decade = y.first; decade <= y.last; ++decade) {
        const double value = std::pow(10, decade);
        line(svg, left, y(value), right, y(value), "#dddddd", 1);
        text(svg, left - 8, y(value) + 5, formatted(value), "end");
    }
}

void trace(std::ostream& svg, const Curve& curve, const Axis& x, const Axis& y, const char* colour) {
    svg << "<polyline fill='none' stroke-width='2' stroke='" << colour << "' points='";
    for (const Curve::Point& point : curve.points)
        svg << x(point.x) << ',' << y(point.y) << ' ';
    svg << "'/>\n";
    for (const Curve::Point& point : curve.points)
        svg << "<circle r='3' cx='" << x(point.x) << "' cy='" << y(point.y) << "' fill='" << colour << "'/>\n";
}

} // namespace

std::string logLogPlot(const std::vector<Curve>& curves, const std::string& xLabel, const std::string& yLabel) {
    const Axis x{curves, &Curve::Point::x, left, right};
    const Axis y{curves, &Curve::Point::y, bottom, top};
    std::ostringstream svg;
    svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
        << "' font-family='sans-serif' font-size='14'>\n<rect width='100%' height='100%' fill='white'/>\n";
    grid(svg, x, y);
    text(svg, (left + right) / 2, height - 12, xLabel, "middle");
    text(svg, 20, (top + bottom) / 2, yLabel, "middle", -90);
    long legend = top;
    for (std::size_t i = 0; i < curves.size(); ++i) {
        trace(svg, curves[i], x, y, colours.at(i));
        legend += 24;
        line(svg, right + 16, legend, right + 40, legend, colours.at(i), 3);
        text(svg, right + 46, legend + 5, curves[i].name, "start");
    }
    svg << "</svg>\n";
    return svg.str();
}

} // namespace carom::bench
