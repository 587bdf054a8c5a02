#include "broad_phase/resting_list.hpp"

#include "broad_phase/resting_boxes.hpp"

namespace carom::detail {

void RestingList::update(const State& state, const BoxIndex& resting, const Kernels& kernels, std::uint32_t traits,
                         std::size_t most) {
    if (m_revision == resting.revision() && m_traits == traits && m_complete == (m_cost <= most))
        return;
    m_revision = resting.revision();
    m_traits = traits;
    m_cost = 0;
    m_size = 0;
    m_hasTiles = false;
    // Bodies that fall asleep are listed too, and then there is room for them already.
    const auto makeRoom = [&] {
        if (const std::size_t room = m_size + RestingBoxes::most + (most - m_cost); m_boxes.ids.size() < room + lanes)
            m_boxes.resize(room + std::min<std::size_t>(room, 1024));
    };
    makeRoom();
    Traversal traversal{kernels.testGates};
    GateProbe everywhere{{{}, {}, 1e18F}, {}, 0, traits};
    resting.search(everywhere, traversal, [&](std::uint32_t index) {
        if (m_cost > most) {
            everywhere.roles = 0;
            return;
        }
        makeRoom();
        const std::uint32_t first = m_size;
        RestingBoxes{state.bodies[index], resting.box(index)}.forEach(
            [&](const Rect& box) { m_boxes.set(m_size++, box, index); });
        m_hasTiles = m_hasTiles || state.bodies[index].tree->grid;
        m_cost += 1 + (m_size - first) / 8;
    });
    m_complete = m_cost <= most;
    m_size = m_complete ? m_size : 0;
}

} // namespace carom::detail
