#pragma once

#include "common/look.hpp"

#include <deque>

namespace game {

/// The last five seconds of two figures, on a logarithmic scale.
class Plot {
public:
    /// The scale runs between these powers of ten.
    Plot(std::string title, std::array<std::string, 2> names, int lowest, int highest)
        : m_title(std::move(title)), m_names(std::move(names)), m_lowest(lowest), m_highest(highest) {}

    /// Once a step.
    void add(std::array<float, 2> values);
    void draw(Canvas& canvas, const Rect& area) const;

private:
    [[nodiscard]] float heightOf(float power, const Rect& graph) const;
    void drawSeries(Canvas& canvas, std::size_t series, const Rect& graph) const;

    std::string m_title;
    std::array<std::string, 2> m_names;
    int m_lowest;
    int m_highest;
    std::deque<std::array<float, 2>> m_samples;
};

} // namespace game
