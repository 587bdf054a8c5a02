#pragma once

#include "world/state.hpp"

namespace carom::detail {

/// A coarse picture of where bodies are, drawn for one large batch of short rays. Most such rays cross only empty
/// space, and this tells so from four numbers.
class Occupancy {
public:
    /// Draws nothing where that would cost more than it saves.
    Occupancy(const Core& core, const BoxIndex& active, std::span<const Ray> rays, const QueryFilter& filter);

    /// False only if the ray, one of the batch, meets no body.
    [[nodiscard]] bool mayMeet(const Ray& ray) const {
        if (m_sums.empty())
            return true;
        const Rect box = boxOf(ray);
        const auto [left, top] = cellOf(box.min);
        const auto [right, bottom] = cellOf(box.max);
        return sum(right + 1, bottom + 1) + sum(left, top) != sum(left, bottom + 1) + sum(right + 1, top);
    }

private:
    static Rect boxOf(const Ray& ray) {
        const Vec2 end = ray.origin + ray.move;
        return grown({lower(ray.origin, end), upper(ray.origin, end)}, ray.radius);
    }
    [[nodiscard]] std::array<int, 2> cellOf(Vec2 point) const {
        const Vec2 cell = (point - m_area.min) * m_perCell;
        return {static_cast<int>(cell.x), static_cast<int>(cell.y)};
    }
    [[nodiscard]] std::size_t placeOf(int column, int row) const {
        return static_cast<std::size_t>(row * m_stride + column);
    }
    [[nodiscard]] int sum(int column, int row) const { return m_sums[placeOf(column, row)]; }
    void draw(const Frame& frame, const RoundBox& gate);

    Rect m_area = emptyRect;
    float m_perCell = 0;
    int m_stride = 0;
    std::ptrdiff_t m_budget = 0;       // Cells that may still be looked at.
    std::vector<std::uint16_t> m_sums; // How many occupied cells lie above and to the left of each corner.
};

} // namespace carom::detail
