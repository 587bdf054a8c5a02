#include "report/meetings.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {

void Meetings::measureAtOnce(const PlacedTree& treeA, const PlacedTree& treeB, Meeting& meeting) {
    const Proximity near = proximity(treeA.shapeOf(meeting.leaves[0]), treeB.shapeOf(meeting.leaves[1]),
                                     std::max(meeting.margin, meeting.stray));
    meeting.distance = near.distance;
    meeting.normal = near.normal;
    meeting.point = near.middle();
}

void Meetings::grow() {
    m_all.resize(2 * m_all.size());
    m_near.resize(m_all.size());
    m_lasting.resize(m_all.size());
    m_still.resize(m_all.size());
    m_moving.resize(m_all.size());
}

std::span<const std::uint32_t> Meetings::measure(const Kernels& kernels) {
    measureLasting(kernels);
    measureEnds(kernels, m_still);
    measureEnds(kernels, m_moving);
    measureStarts(kernels);
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < m_size; ++i) {
        Meeting& meeting = m_all[i];
        meeting.course = meeting.distance <= meeting.stray ? Course::Unknown : meeting.course;
        m_near[count] = i;
        count += static_cast<std::size_t>(meeting.distance <= meeting.margin) |
                 static_cast<std::size_t>(meeting.course != Course::Clear);
    }
    return std::span{m_near}.first(count);
}

void Meetings::measureLasting(const Kernels& kernels) {
    kernels.measureBoxes(m_lasting.batches.data(), m_lasting.count);
    for (std::size_t place = 0; place < m_lasting.count; ++place) {
        const BoxPairBatch& batch = m_lasting.batches[place / lanes];
        const auto [zero, known, margin] = m_lasting.owners[place];
        const float distance = batch.distance[place % lanes];
        const Frame& contact = batch.contacts[place % lanes];
        const Ending ending{distance <= margin ? distance : infinity, (*zero + contact.position).rounded(),
                            contact.rotation};
        if (known->gap == infinity || ending.order() < known->order())
            *known = ending;
    }
}

void Meetings::measureEnds(const Kernels& kernels, Boxes<BoxLane>& boxes) {
    kernels.measureBoxes(boxes.batches.data(), boxes.count);
    for (std::size_t place = 0; place < boxes.count; ++place) {
        const BoxPairBatch& batch = boxes.batches[place / lanes];
        Meeting& meeting = m_all[boxes.owners[place].meeting];
        meeting.distance = batch.distance[place % lanes];
        meeting.normal = batch.contacts[place % lanes].rotation;
        meeting.point = batch.contacts[place % lanes].position;
    }
}

/// Two convex shapes cannot touch while a line separates them. If the line across the gap at either end of the move
/// does so throughout, that one test clears the whole sweep.
void Meetings::measureStarts(const Kernels& kernels) {
    auto& [owners, batches, count] = m_moving;
    for (std::size_t place = 0; place < count; ++place)
        batches[place / lanes].a.frames[place % lanes].position -= owners[place].move;
    kernels.measureBoxes(batches.data(), count);
    for (std::size_t place = 0; place < count; ++place) {
        const BoxPairBatch& batch = batches[place / lanes];
        const auto [index, move] = owners[place];
        Meeting& meeting = m_all[index];
        const float distance = batch.distance[place % lanes];
        meeting.startNormal = batch.contacts[place % lanes].rotation;
        meeting.startPoint = batch.contacts[place % lanes].position;
        const float leastGap = std::max(std::min(distance, distance - dot(meeting.startNormal, move)),
                                        std::min(meeting.distance, meeting.distance + dot(meeting.normal, move)));
        const float doubt = tolerance::sweepDoubt * (1 + manhattan(move)) + padding(manhattan(meeting.point));
        const auto mayTouch = static_cast<unsigned>(leastGap <= doubt);
        constexpr std::array courses{Course::Clear, Course::FromStart, Course::Unknown};
        meeting.course = courses[mayTouch << static_cast<unsigned>(distance > 0)];
    }
}

} // namespace carom::detail
