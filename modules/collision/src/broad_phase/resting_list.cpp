#include "broad_phase/resting_list.hpp"

#include "broad_phase/resting_boxes.hpp"

namespace carom::detail {

void RestingList::update(const State& state, const BoxIndex& resting, const Kernels& kernels, std::uint32_t traits,
                         std::size_t most) {
    most = std::min(most, mostBodies);
    if (m_revision == resting.revision() && m_traits == traits && m_complete == (m_bodies <= most))
        return;
    m_revision = resting.revision();
    m_traits = traits;
    std::array<std::uint32_t, mostBodies + 1> listed;
    m_bodies = 0;
    Traversal traversal{kernels.testGates};
    GateProbe everywhere{{{}, {}, 1e18F}, {}, 0, m_traits};
    resting.search(everywhere, traversal, [&](std::uint32_t index) {
        if (m_bodies <= most)
            listed[m_bodies++] = index;
        else
            everywhere.roles = 0;
    });
    m_complete = m_bodies <= most;
    m_size = 0;
    for (const std::uint32_t index : std::span{listed}.first(m_complete ? m_bodies : 0)) {
        // Bodies that fall asleep are listed too, and then there is room for them already.
        if (const std::size_t room = m_size + RestingBoxes::most + most; m_boxes.ids.size() < room + lanes)
            m_boxes.resize(2 * room);
        RestingBoxes{state.bodies[index], resting.box(index)}.forEach(
            [&](const Rect& box) { m_boxes.set(m_size++, box, index); });
    }
}

} // namespace carom::detail
