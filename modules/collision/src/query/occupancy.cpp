#include "query/occupancy.hpp"

namespace carom::detail {

Occupancy::Occupancy(const QueryView& world, std::span<const Ray> rays, const QueryFilter& filter,
                     std::vector<std::uint16_t>& memory) {
    constexpr std::size_t leastRays = 1024;
    constexpr std::size_t mostCells = 240; // Along a side, so that the sums fit.
    if (rays.size() < std::max(leastRays, 16 * (world.active.size() + world.resting.size())))
        return;
    Rect area = emptyRect;
    float way = 0;
    constexpr std::size_t samples = 256;
    for (std::size_t i = 0; i < samples; ++i) {
        const Ray& ray = rays[i * rays.size() / samples];
        area = merged(area, boxOf(ray));
        way += manhattan(ray.move);
    }
    area = grown(area, 1 + manhattan(area.size()) / 100);
    m_perCell =
        std::min<float>(std::sqrt(static_cast<float>(rays.size())), mostCells) / std::max(area.size().x, area.size().y);
    const bool inLimits = manhattan(area.min) + manhattan(area.max) < limits::coordinate;
    if (!inLimits || !(std::min(area.size().x, area.size().y) > 0 && way / samples * m_perCell < 6))
        return;
    m_area = area;
    const auto [lastColumn, lastRow] = cellOf(area.max);
    m_stride = lastColumn + 2;
    refill(memory, placeOf(0, lastRow + 2));
    m_sums = memory;
    m_budget = std::ssize(rays);

    const auto drawBody = [&](std::uint32_t index) {
        const Body& body = world.state.bodies[index];
        const Tree& tree = *body.tree;
        const Frame frame = body.placed(index, {}).frame;
        if (tree.blocks.empty() || tree.grid)
            draw(frame, {tree.all.center, tree.all.half, body.extraRadius});
        for (unsigned lane = 0; !tree.blocks.empty() && lane < tree.blocks.back().count; ++lane)
            draw(frame, tree.blocks.back().gate(lane));
    };
    world.forEachBody(grown(area, 1), filter.roles, filter.layers, drawBody);
    if (m_budget < 0)
        m_area = emptyRect;
    for (int row = 1; m_budget >= 0 && row <= lastRow + 1; ++row) {
        int inRow = 0;
        for (int column = 1; column < m_stride; ++column) {
            inRow += sum(column, row);
            m_sums[placeOf(column, row)] = static_cast<std::uint16_t>(inRow + sum(column, row - 1));
        }
    }
}

void Occupancy::draw(const Frame& frame, const RoundBox& gate) {
    const RoundBox around = probeFor(gate, frame, padding(manhattan(m_area.min) + manhattan(m_area.max))).from;
    const Rect box = grown({around.center - around.half, around.center + around.half}, around.radius);
    if (!meet(box, m_area))
        return;
    const auto [left, top] = cellOf(upper(box.min, m_area.min));
    const auto [right, bottom] = cellOf(lower(box.max, m_area.max));
    m_budget -= std::ptrdiff_t{right - left + 1} * (bottom - top + 1);
    const float cell = 1 / m_perCell;
    const Vec2 reach =
        gate.half + turnedHalf(frame.rotation, {cell * 0.501F, cell * 0.501F}) + Vec2{around.radius, around.radius};
    for (int row = top; m_budget >= 0 && row <= bottom; ++row) {
        for (int column = left; column <= right; ++column) {
            const Vec2 middle =
                m_area.min + Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * cell;
            const Vec2 room = reach - absolute(turnBack(frame.rotation, middle - around.center));
            m_sums[placeOf(column + 1, row + 1)] |= static_cast<std::uint16_t>(std::min(room.x, room.y) >= 0);
        }
    }
}

} // namespace carom::detail
