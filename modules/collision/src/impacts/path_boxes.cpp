#include "impacts/path_boxes.hpp"

namespace carom::detail {
namespace {

/// Three quarters of the smallest of a sample of boxes.
float slackFor(std::span<const Rect> boxes) {
    float side = infinity;
    for (std::size_t i = 0; i < boxes.size(); i += boxes.size() / 16 + 1)
        side = std::min(side, std::abs(std::max(boxes[i].size().x, boxes[i].size().y)));
    return side < infinity ? 0.75F * side : 0;
}

} // namespace

void PathBoxes::start() {
    refill(m_strayed, m_finder.boxes.size());
    m_slack = 0;
    m_mostSlack = slackFor(m_finder.boxes);
    m_strays.clear();
    for (const std::uint32_t slot : m_straySlots)
        m_strayOf[slot] = none;
    m_straySlots.clear();
}

void PathBoxes::file(std::uint32_t slot, const Rect& box) {
    if (m_strayOf.size() <= slot)
        m_strayOf.resize(m_finder.boxes.size(), none);
    if (m_strayOf[slot] == none) {
        m_strayOf[slot] = countOf(m_straySlots);
        m_straySlots.push_back(slot);
    }
    m_strays.insert(m_strayOf[slot], box);
    m_uncommitted = true;
}

void PathBoxes::addWoken(const Body& body) {
    m_finder.boxes.push_back(body.bounds(body.tree->solid, body.center.rounded(), body.rotation));
    m_finder.flights.push_back({0, 0, infinity});
    file(countOf(m_strayed), m_finder.boxes.back());
    m_strayed.push_back(infinity);
}

float PathBoxes::follow(const Body& body) {
    const std::uint32_t slot = body.slot;
    const Rect box = sweptBounds(body, body.tree->solid, body.lever, m_paths.motions[slot], m_paths.seconds);
    m_finder.flights[slot].angle = infinity;
    Rect& old = m_finder.boxes[slot];
    const Vec2 beyond = upper(old.min - box.min, box.max - old.max);
    // No branch, since the processor cannot predict which bodies stay in their boxes.
    const float strayed = positivePart(std::max(beyond.x, beyond.y));
    const auto leaves = static_cast<unsigned>(strayed > 0);
    old = *selected(leaves != 0, &box, &old);
    m_strayed[slot] += strayed + padding(manhattan(box.min)) * static_cast<float>(leaves);
    return strayed;
}

void PathBoxes::share() {
    m_slack = m_mostSlack;
    m_strays.commit();
    m_uncommitted = false;
}

void PathBoxes::findActive(const Rect& box, std::vector<std::uint32_t>& slots) {
    m_finder.findActive(grown(box, m_slack), slots);
    if (m_strays.size() == 0)
        return;
    if (m_uncommitted) {
        m_strays.commit();
        m_uncommitted = false;
    }
    Traversal traversal{m_kernels.testGates};
    m_strays.search(box, 1, 1, traversal, [&](std::uint32_t stray) { slots.push_back(m_straySlots[stray]); });
}

} // namespace carom::detail
