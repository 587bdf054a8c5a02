#include "report/meetings.hpp"

namespace carom::detail {

void Meetings::addShapes(const Kernels& kernels, const NearPair& pair, const LeafRef& a, const LeafRef& b,
                         float limit) {
    const auto meeting = static_cast<std::uint32_t>(placeOf(append(pair, a, b)));
    m_waitingShapes[m_shapeCount] = {meeting, m_shapes.add(pair.treeA(), a, pair.treeB(), b, limit)};
    if (++m_shapeCount == m_waitingShapes.size())
        measureShapes(kernels);
}

void Meetings::measureShapes(const Kernels& kernels) {
    m_shapes.measure(kernels);
    for (const auto [meeting, result] : std::span{m_waitingShapes}.first(std::exchange(m_shapeCount, 0))) {
        const Proximity near = m_shapes.resultAt(result);
        m_meetings[meeting].measured = {.distance = near.distance, .contact = {near.middle(), near.normal}};
    }
    m_shapes.clear();
}

/// Copies the full lists to longer ones, and points the waiting pairs and their boxes at the copies. Nothing has been
/// shifted yet, so those wait in the order of their meetings.
void Meetings::grow() {
    std::vector<Meeting> meetings = m_meetings;
    std::vector<Extras> extras = m_extras;
    meetings.resize(2 * room());
    extras.resize(meetings.size());
    std::vector<BoxPair*> waiting(meetings.size() + lanes);
    BoxPair** next = m_waiting.data();
    BoxPair** copy = waiting.data();
    for (std::size_t i = 0; i < room() && next != m_waitingEnd; ++i) {
        if (*next != &m_meetings[i].measured)
            continue;
        ++next;
        BoxPair& boxes = *(*copy++ = &meetings[i].measured);
        boxes.a = boxes.a == &m_extras[i].boxA ? &extras[i].boxA : boxes.a;
        boxes.b = boxes.b == &m_extras[i].boxB ? &extras[i].boxB : boxes.b;
    }
    m_end = &meetings[room()];
    m_waitingEnd = copy;
    m_meetings.swap(meetings);
    m_extras.swap(extras);
    m_waiting.swap(waiting);
}

void Meetings::measure(const Kernels& kernels) {
    kernels.measureBoxes({m_waiting.data(), m_waitingEnd});
    m_waitingEnd = m_waiting.data();
    if (m_shapeCount > 0)
        measureShapes(kernels);
}

} // namespace carom::detail
