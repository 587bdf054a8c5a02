#pragma once

#include "query/query_view.hpp"

namespace carom::detail {

/// A coarse picture of where bodies are, drawn for one large batch of short rays. Most such rays cross only empty
/// space, and this tells so from four numbers.
class Occupancy {
public:
    /// Draws nothing where that would cost more than it saves.
    Occupancy(const QueryView& world, std::span<const Ray> rays, const QueryFilter& filter,
              std::vector<std::uint16_t>& memory);

    /// False only if the ray is valid and meets no body.
    [[nodiscard]] bool mayMeet(const Ray& ray) const {
        const Rect box = boxOf(ray);
        if (!(box.min.x >= m_area.min.x && box.min.y >= m_area.min.y && box.max.x <= m_area.max.x &&
              box.max.y <= m_area.max.y && ray.radius >= 0))
            return true;
        const auto [left, top] = cellOf(box.min);
        const auto [right, bottom] = cellOf(box.max);
        return sum(right + 1, bottom + 1) + sum(left, top) != sum(left, bottom + 1) + sum(right + 1, top);
    }

private:
    static Rect boxOf(const Ray& ray) {
        const Vec2 middle = ray.origin + ray.move / 2;
        const Vec2 half = absolute(ray.move / 2) + Vec2{ray.radius, ray.radius};
        return {middle - half, middle + half};
    }
    [[nodiscard]] std::array<int, 2> cellOf(Vec2 point) const {
        const Vec2 cell = (point - m_area.min) * m_perCell;
        return {static_cast<int>(cell.x), static_cast<int>(cell.y)};
    }
    [[nodiscard]] std::size_t placeOf(int column, int row) const {
        return static_cast<std::size_t>(std::ptrdiff_t{row} * m_stride + column);
    }
    [[nodiscard]] int sum(int column, int row) const { return m_sums[placeOf(column, row)]; }
    void draw(const Frame& frame, const RoundBox& gate);

    Rect m_area = emptyRect; // Empty if nothing is drawn.
    float m_perCell = 0;
    int m_stride = 0;
    std::ptrdiff_t m_budget = 0;     // Cells that may still be looked at.
    std::span<std::uint16_t> m_sums; // How many occupied cells lie above and to the left of each corner.
};

} // namespace carom::detail
