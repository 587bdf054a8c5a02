#include "accuracy_results.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

namespace carom::cli {
namespace {

constexpr std::string_view pageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Carom: accuracy of fitted hitboxes</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2129; background: #fff; max-width: 1200px; margin: 2em auto; padding: 0 1em }
h3 { margin-top: 2em; overflow-wrap: anywhere }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 2px 10px; text-align: right; border-bottom: 1px solid #dde }
th:first-child { text-align: left }
figure { display: inline-block; margin: 0 6px 8px 0; text-align: center }
figure svg { display: block; width: 160px; height: 160px; background: #464a58; image-rendering: pixelated }
.failed { color: #b00020; font-weight: bold }
</style></head><body>
<h1>Accuracy of fitted hitboxes</h1>
)";

constexpr std::array kindColors{"#0072b2", "#009e73", "#999999", "#56b4e9", "#e69f00", "#cc79a7", "#d55e00"};

std::string escaped(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        if (std::string_view{"&<>\"'"}.find(letter) == std::string_view::npos)
            html += letter;
        else
            html.append("&#").append(std::to_string(int{letter})).append(";");
    }
    return html;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t first = 0; first < bytes.size(); first += 3) {
        const std::string_view three = bytes.substr(first, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < three.size(); ++i)
            bits |= std::uint32_t{static_cast<unsigned char>(three[i])} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i)
            text += i <= three.size() ? digits[bits >> (18 - 6 * i) & 63U] : '=';
    }
    return text;
}

std::ostream& operator<<(std::ostream& out, Vec2 point) {
    return out << point.x << ',' << point.y;
}

/// Writes a shape as a part of an SVG path.
struct PathWriter {
    std::ostream& out;

    void through(std::span<const Vec2> points) const {
        for (char command = 'M'; const Vec2 point : points)
            out << std::exchange(command, ' ') << point;
        out << 'Z';
    }

    void operator()(const Polygon& shape) const { through(shape.points()); }
    void operator()(const Segment& shape) const { through(std::array{shape.from, shape.to}); }
    void operator()(const Circle& shape) const { (*this)(Capsule{shape.center, shape.center, shape.radius}); }

    void operator()(const Box& shape) const {
        const auto [min, max] = bounds(shape);
        through(std::array{min, Vec2{max.x, min.y}, max, Vec2{min.x, max.y}});
    }

    void operator()(const Capsule& shape) const {
        const Vec2 side = perpendicular(direction(angleOf(shape.to - shape.from))) * shape.radius;
        const Vec2 radii{shape.radius, shape.radius};
        out << 'M' << shape.from - side << 'L' << shape.to - side << 'A' << radii << " 0 0 1 " << shape.to + side << 'L'
            << shape.from + side << 'A' << radii << " 0 0 1 " << shape.from - side << 'Z';
    }
};

void writeTable(std::ostream& out, const std::vector<Row>& rows) {
    out << "<table><tr><th>fit</th>";
    for (const Column& column : columns())
        out << "<th>" << column.heading << "</th>";
    for (const Row& row : rows) {
        out << "</tr>\n<tr><th>" << row.kind << "</th>";
        for (const Column& column : columns())
            out << "<td>" << decimal(row[column.key], column.decimals) << "</td>";
    }
    out << "</tr></table>\n";
}

/// Intersection over union against tests per query, which are on a scale of doublings.
class Plot {
public:
    Plot(std::ostream& out, double mostTests)
        : m_out(out), m_doublings(static_cast<int>(std::log2(std::max(mostTests, 1.0))) + 1) {}

    void axes() const {
        for (int tenths = 0; tenths <= 10; tenths += 2) {
            const Vec2 start = at(0, tenths / 10.0);
            line(start, {left + width, start.y});
            label(start + Vec2{-8, 4}, "end", decimal(tenths / 10.0, 1));
        }
        for (int doubling = 0; doubling <= m_doublings; ++doubling) {
            const Vec2 foot = at(1 << doubling, 0);
            line(foot, {foot.x, top});
            label(foot + Vec2{0, 18}, "middle", std::to_string(1 << doubling));
        }
        label({left + width / 2, top + height + 40}, "middle", "Cost: gate and leaf tests per query");
        label({left, top - 14}, "start", "Accuracy: intersection over union");
    }

    void mark(const Row& row, std::size_t kind, bool isMedian) const {
        dot(at(row["tests_with_gates"], row["iou"]), kind, isMedian);
    }

    void legend(const Row& row, std::size_t kind) const {
        const Vec2 place{left + width + 30, top + 10 + 24 * static_cast<float>(kind)};
        dot(place, kind, true);
        label(place + Vec2{14, 4}, "start", row.kind);
    }

private:
    static constexpr float left = 50;
    static constexpr float top = 34;
    static constexpr float width = 600;
    static constexpr float height = 320;

    [[nodiscard]] Vec2 at(double tests, double iou) const {
        const double across = (std::log2(std::max(tests, 0.5)) + 1) / (m_doublings + 1);
        return {left + width * static_cast<float>(across), top + height * static_cast<float>(1 - iou)};
    }

    void line(Vec2 from, Vec2 to) const { m_out << "<path stroke='#dde' d='M" << from << ' ' << to << "'/>"; }

    void label(Vec2 place, std::string_view anchor, std::string_view text) const {
        m_out << "<text x='" << place.x << "' y='" << place.y << "' text-anchor='" << anchor << "'>" << text
              << "</text>";
    }

    void dot(Vec2 place, std::size_t kind, bool large) const {
        m_out << "<circle cx='" << place.x << "' cy='" << place.y << "' fill='" << kindColors.at(kind)
              << (large ? "' r='7' stroke='#000'/>" : "' r='2.5' fill-opacity='0.5'/>");
    }

    std::ostream& m_out;
    int m_doublings;
};

void writePlot(std::ostream& out, const AccuracyResults& results) {
    double mostTests = 0;
    for (const ImageResult& image : results.images)
        for (const FitResult& result : image.fits)
            mostTests = std::max(mostTests, result.queries.testsWithGates);
    out << "<h2>Accuracy against cost</h2><p>A small dot for each image and fit; a large one for each fit's "
           "medians.</p>\n"
           "<svg viewBox='0 0 800 400' style='max-width:800px' font-size='13' role='img' aria-label='Accuracy against "
           "cost'>";
    const Plot plot{out, mostTests};
    plot.axes();
    for (const ImageResult& image : results.images)
        for (std::size_t kind = 0; const Row& row : rowsOf(image))
            plot.mark(row, kind++, false);
    for (std::size_t kind = 0; const Row& row : summaryOf(results)) {
        plot.mark(row, kind, true);
        plot.legend(row, kind++);
    }
    out << "</svg>\n";
}

void writeFigure(std::ostream& out, const ImageResult& image, std::size_t id, const FitResult& result) {
    const std::vector<Piece> pieces = result.fit.hitbox.pieces();
    Rect area = bounds(pieces.front().shape);
    for (const Piece& piece : pieces)
        area = around(area, bounds(piece.shape));
    const float side = 1.08F * std::max(area.size().x, area.size().y);
    out << "<figure><svg viewBox='" << area.center() - Vec2{side, side} / 2 << ' ' << Vec2{side, side} << "'>";
    if (&result == &image.fits.front())
        out << "<image id='sprite" << id << "' width='" << image.size.width << "' height='" << image.size.height
            << "' href='data:image/png;base64," << base64(image.png) << "'/>";
    else
        out << "<use href='#sprite" << id << "'/>";
    out << "<path fill='#50ff8c' fill-opacity='0.2' stroke='#50ff8c' stroke-width='" << side / 200 << "' d='";
    for (const Piece& piece : pieces)
        std::visit(PathWriter{out}, piece.shape);
    out << "'/></svg><figcaption" << (result.passed() ? ">" : " class='failed'>failed: ") << result.kind
        << "</figcaption></figure>\n";
}

} // namespace

std::string asPage(const AccuracyResults& results) {
    std::ostringstream out;
    out << pageHead
        << (results.passed() ? "<p>Every fit covers every solid pixel, keeps its tolerance and misses no hit."
                             : "<p class='failed'>A fit failed its checks; it is marked below.")
        << "</p>\n<p>Images: " << results.images.size() << ". Each fit meets " << results.trial.poses
        << " turned boxes near its sprite's edge (seed " << results.trial.seed
        << "). IoU is intersection over union; the gap is the furthest that the hitbox reaches from a solid pixel; "
           "tests are per query, with gates and without. The first table gives "
        << summaryRule << ".</p>\n";
    writeTable(out, summaryOf(results));
    for (const std::string& error : results.errors)
        out << "<p class='failed'>Not measured: " << escaped(error) << "</p>\n";
    writePlot(out, results);
    out << "<h2>Images</h2>\n";
    for (std::size_t id = 0; id < results.images.size(); ++id) {
        const ImageResult& image = results.images[id];
        out << "<h3>" << escaped(image.file) << " (" << image.size.width << 'x' << image.size.height << ")</h3>\n";
        for (const FitResult& result : image.fits)
            writeFigure(out, image, id, result);
        writeTable(out, rowsOf(image));
    }
    out << "</body></html>\n";
    return out.str();
}

} // namespace carom::cli
