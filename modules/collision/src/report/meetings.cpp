#include "report/meetings.hpp"

namespace carom::detail {

void Meetings::addShapes(const NearPair& pair, const LeafRef& a, const LeafRef& b, float limit) {
    const Proximity near = proximity(pair.treeA.shapeOf(a), pair.treeB.shapeOf(b), limit);
    BoxPair& results = append(pair, a, b);
    results.distance = near.distance;
    results.contact = {near.middle(), near.normal};
}

void Meetings::grow() {
    m_room *= 2;
    m_meetings.resize(m_room);
    m_tiled.resize(m_room);
    m_boxes.resize(m_room);
    m_waiting.resize(m_room + lanes);
}

void Meetings::measure(const Kernels& kernels) {
    if (m_waitingCount == 0)
        return;
    const std::uint32_t last = m_waiting[m_waitingCount - 1];
    std::fill_n(&m_waiting[m_waitingCount], lanes, last);
    kernels.measureBoxes(m_boxes.data(), std::span{m_waiting}.first(m_waitingCount));
    m_waitingCount = 0;
}

} // namespace carom::detail
