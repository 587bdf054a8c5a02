#pragma once

#include "model/body.hpp"

namespace carom::detail {

/// Tells which boxes of the world the tiles of a body may reach into.
class TileCover {
public:
    explicit TileCover(const Body& body) : m_grid(*body.tree->grid) {
        const Frame frame{body.origin().rounded(), body.rotation};
        m_origin = frame.apply(m_grid.fromCells.translation);
        m_perX = mapVector(m_grid.toCells, turnBack(frame.rotation, {1, 0}));
        m_perY = mapVector(m_grid.toCells, turnBack(frame.rotation, {0, 1}));
        m_size = {static_cast<float>(m_grid.columns), static_cast<float>(m_grid.rows)};
        const float extent =
            manhattan(m_grid.fromCells.xAxis) * m_size.x + manhattan(m_grid.fromCells.yAxis) * m_size.y;
        const float pad = 4 * padding(manhattan(frame.position) + manhattan(m_origin) + extent);
        m_overhang = grown(m_grid.overhang, pad * (manhattan(m_perX) + manhattan(m_perY)) + padding(manhattan(m_size)));
    }

    /// It gives up, and says true, for a box of very many cells.
    [[nodiscard]] bool meets(const Rect& box) const {
        constexpr float mostCells = 256;
        const Vec2 middle = box.center() - m_origin;
        const Vec2 half = box.size() / 2;
        // It counts from the cell before the first, so that cutting off a fraction rounds down.
        const Vec2 center = m_perX * middle.x + m_perY * middle.y + Vec2{1, 1};
        const Vec2 reach = (absolute(m_perX) * half.x + absolute(m_perY) * half.y) * 1.001F;
        const Vec2 from = lower(upper(center - reach - m_overhang.max, {}), m_size);
        const Vec2 to = lower(upper(center + reach - m_overhang.min, {}), m_size);
        if ((to.x - from.x + 1) * (to.y - from.y + 1) > mostCells)
            return true;
        for (auto row = static_cast<int>(from.y); row < static_cast<int>(to.y); ++row) {
            for (auto column = static_cast<int>(from.x); column < static_cast<int>(to.x); ++column) {
                if (m_grid.cells.at(static_cast<std::size_t>(std::int64_t{row} * m_grid.columns + column)) != 0)
                    return true;
            }
        }
        return false;
    }

private:
    const Grid& m_grid;
    Vec2 m_origin; // Of the first cell.
    Vec2 m_perX;   // Cells for each px along the world's axes.
    Vec2 m_perY;
    Vec2 m_size;
    Rect m_overhang; // That of the grid, with room for rounding.
};

} // namespace carom::detail
