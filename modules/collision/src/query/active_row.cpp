#include "query/active_row.hpp"

namespace carom::detail {
namespace {

CAROM_INLINE void putInRow(std::span<GateBlock> blocks, std::uint32_t slot, const Body& body) {
    GateBlock& block = blocks[slot / lanes];
    const unsigned lane = slot % lanes;
    const Vec2 pivot = body.center.rounded();
    block.x[lane] = pivot.x;
    block.y[lane] = pivot.y;
    block.halfX[lane] = block.halfY[lane] = body.roughReach() + 4 * padding(manhattan(pivot));
    block.roles[lane] = body.tree->all.roles;
    block.layers[lane] = body.tree->all.layers;
}

} // namespace

void ActiveRow::resize(std::size_t bodies) {
    static constexpr GateBlock blank{.count = lanes};
    m_blocks.resize(bodies / lanes + 1, blank);
    BitRow& roles = m_blocks.back().roles;
    for (unsigned lane = 0; lane < lanes; ++lane)
        roles[lane] &= 0U - bitIf(lane < bodies % lanes);
}

void ActiveRow::fill(const State& state) {
    resize(state.active.size());
    const std::span blocks = m_blocks;
    const std::span bodies = state.bodies;
    const std::span active = state.active;
    for (std::uint32_t slot = 0; slot < active.size(); ++slot)
        putInRow(blocks, slot, bodies[active[slot]]);
}

void ActiveRow::update(const State& state, std::span<const std::uint32_t> changed) {
    resize(state.active.size());
    for (const std::uint32_t index : changed) {
        if (const Body& body = state.bodies[index]; body.slot != none)
            putInRow(m_blocks, body.slot, body);
    }
}

} // namespace carom::detail
