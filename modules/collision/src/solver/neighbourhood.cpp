#include "solver/neighbourhood.hpp"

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

void Neighbourhood::start(PairFinder& finder) {
    m_finder = &finder;
    refill(m_strayed, finder.boxes.size());
    m_slack = 0;
    m_mostSlack = slackFor(finder.boxes);
    m_strays.clear();
}

void Neighbourhood::addWoken(const Body& body) {
    m_finder->boxes.push_back(body.bounds(body.tree->solid, body.center.rounded(), body.rotation));
    m_strays.insert(countOf(m_strayed), m_finder->boxes.back());
    m_strayed.push_back(infinity);
}

float Neighbourhood::update(const Core& core, std::uint32_t slot) {
    const Body& body = core.state.bodies[core.state.active[slot]];
    const Rect box = sweptBounds(body, body.tree->solid, body.lever, core.motions[slot], core.seconds);
    Rect& old = m_finder->boxes[slot];
    const Vec2 beyond = upper(old.min - box.min, box.max - old.max);
    const float strayed = std::max(beyond.x, beyond.y);
    if (strayed <= 0)
        return 0;
    old = box;
    m_strayed[slot] += strayed + padding(manhattan(box.min));
    if (m_strayed[slot] <= m_mostSlack)
        m_slack = std::max(m_slack, m_strayed[slot]);
    else
        m_strays.insert(slot, box);
    return strayed;
}

void Neighbourhood::search(const Core& core, const Rect& box) {
    m_found.clear();
    m_foundResting.clear();
    m_finder->findActive(grown(box, m_slack), m_found);
    if (m_strays.size() > 0) {
        Descent descent{core.kernels.testGates};
        m_strays.commit();
        m_strays.search(box, 1, 1, descent, [&](std::uint32_t other) { m_found.push_back(other); });
    }
    m_finder->findResting(core, box, m_foundResting);
}

std::span<const std::uint32_t> Neighbourhood::neighboursOf(const Core& core, std::uint32_t index) {
    const State& state = core.state;
    const Body& body = state.bodies[index];
    const Rect box = m_finder->boxes[body.slot];
    const Extent& solid = body.tree->solid;
    m_neighbours.resize(m_found.size() + m_foundResting.size());
    std::size_t count = 0;
    for (const std::uint32_t other : m_found) {
        m_neighbours[count] = state.active[other];
        count += static_cast<unsigned>(other != body.slot) & static_cast<unsigned>(meet(box, m_finder->boxes[other]));
    }
    for (const std::uint32_t other : m_foundResting) {
        m_neighbours[count] = other;
        count += state.bodies[other].slot == none ? 1U : 0U;
    }
    std::size_t kept = 0;
    for (const std::uint32_t other : std::span{m_neighbours}.first(count)) {
        const Extent& theirs = state.bodies[other].tree->solid;
        m_neighbours[kept] = other;
        kept += (solid.layers & theirs.masks) != 0 && (theirs.layers & solid.masks) != 0 ? 1U : 0U;
    }
    return std::span{m_neighbours}.first(kept);
}

void Neighbourhood::prefetch(const Core& core, const std::array<std::uint32_t, 4>& slots) {
    fetch(box(slots[0]));
    m_finder->prefetch(box(slots[1]), 0);
    m_finder->prefetch(box(slots[2]), 1);
    m_found.clear();
    m_finder->findActive(grown(box(slots[3]), m_slack), m_found);
    for (const std::uint32_t slot : m_found) {
        fetch(box(slot));
        fetch(m_strayed[slot]);
        fetch(core.motions[slot]);
        fetch(core.state.bodies[core.state.active[slot]]);
    }
}

} // namespace carom::detail
