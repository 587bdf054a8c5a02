#include "common/plot.hpp"

#include <algorithm>
#include <cmath>

namespace game {
namespace {

constexpr std::size_t mostSamples = 300;

std::string format(double value, int digits) {
    return digits > 0 ? decimal(value, digits) : grouped(static_cast<std::uint64_t>(std::llround(value)));
}

} // namespace

void Plot::add(std::array<float, 2> values) {
    m_samples.push_back(values);
    if (m_samples.size() > mostSamples)
        m_samples.pop_front();
}

float Plot::heightOf(float power, const Rect& graph) const {
    const float fraction = (power - static_cast<float>(m_lowest)) / static_cast<float>(m_highest - m_lowest);
    return graph.max.y - graph.size().y * std::clamp(fraction, 0.0F, 1.0F);
}

void Plot::draw(Canvas& canvas, const Rect& area) const {
    const Rect graph{area.min + Vec2{112, 72}, area.max - Vec2{16, 18}};
    drawPanel(canvas, area);
    canvas.text(m_title, area.min + Vec2{16, 12}, {20, palette::white});
    for (int power = m_lowest; power <= m_highest; ++power) {
        const float y = heightOf(static_cast<float>(power), graph);
        canvas.line({graph.min.x, y}, {graph.max.x, y}, palette::iron.faded(0.5F));
        canvas.text(format(std::pow(10, power), -power), {graph.min.x - 8, y - 7}, {14, palette::steel, Align::Right});
    }
    for (std::size_t series = 0; series < m_names.size() && !m_samples.empty(); ++series)
        drawSeries(canvas, series, graph);
}

void Plot::drawSeries(Canvas& canvas, std::size_t series, const Rect& graph) const {
    const Color color = series == 0 ? palette::orange : palette::mint;
    std::vector<Vec2> points;
    for (const auto& sample : m_samples) {
        const float x = graph.min.x + graph.size().x * static_cast<float>(points.size()) / (mostSamples - 1);
        points.emplace_back(x, heightOf(std::log10(sample.at(series)), graph));
    }
    canvas.path(points, color, 2);
    drawRow(canvas, {graph.max.x - 230, graph.min.y - 60 + 22 * static_cast<float>(series)}, 230, m_names.at(series),
            format(m_samples.back().at(series), -m_lowest), color);
}

} // namespace game
