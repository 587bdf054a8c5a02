#include "report/meetings.hpp"

namespace carom::detail {

void Meetings::addShapes(const NearPair& pair, const LeafRef& a, const LeafRef& b, float limit) {
    const Proximity near = proximity(pair.treeA().shapeOf(a), pair.treeB().shapeOf(b), limit);
    BoxPair& results = append(pair, a, b).measured;
    results = {.distance = near.distance, .contact = {near.middle(), near.normal}};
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
}

} // namespace carom::detail
