#include "report/meetings.hpp"

namespace carom::detail {

void Meetings::addShapes(const PlacedTree& treeA, const LeafRef& a, const PlacedTree& treeB, const LeafRef& b,
                         float limit) {
    const Proximity near = proximity(treeA.shapeOf(a), treeB.shapeOf(b), limit);
    BoxPair& results = append(a, b);
    results.distance = near.distance;
    results.contact = {near.middle(), near.normal};
}

void Meetings::grow() {
    m_room *= 2;
    m_leaves.resize(m_room);
    m_boxes.resize(m_room);
    m_waiting.resize(m_room + lanes);
}

bool Meetings::measure(const Kernels& kernels) {
    if (m_waitingCount == 0)
        return false;
    const std::uint32_t last = m_waiting[m_waitingCount - 1];
    std::fill_n(&m_waiting[m_waitingCount], lanes, last);
    kernels.measureBoxes(m_boxes.data(), std::span{m_waiting}.first(m_waitingCount));
    m_waitingCount = 0;
    return true;
}

} // namespace carom::detail
