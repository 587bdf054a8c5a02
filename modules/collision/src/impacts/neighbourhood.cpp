#include "impacts/neighbourhood.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {

void Neighbourhood::search(const Rect& box, const Rect& wider) {
    m_found.clear();
    m_foundResting.clear();
    m_boxes.findActive(wider, m_found);
    for (const std::uint32_t slot :
         std::span{m_found}.first(m_state.active.size() >= bodiesBeyondCache ? m_found.size() : 0)) {
        fetch(m_finder.boxes[slot]);
        fetch(m_finder.flights[slot]);
        fetch(m_state.active[slot]);
    }
    m_finder.findResting(grown(box, 2 * tolerance::flush), m_foundResting);
}

/// Drops from some slots the discs whose flights pass the body by. It reads little of those, and nothing of their
/// bodies. Returns how many are left.
std::size_t Neighbourhood::sift(std::span<IdPair> slots, const Body& body, float now) const {
    const Motion& motion = m_paths.motions[body.slot];
    const float left = m_paths.seconds - now;
    const float done = now / m_paths.seconds;
    const Vec2 from = (body.center + motion.offsetAt(now)).rounded();
    const Vec2 ownMove = motion.velocityAt(now) * left;
    const float ownReach = reachOf(body) + body.stride + tolerance::flush +
                           manhattan(motion.acceleration) * left * left + padding(manhattan(from) + manhattan(ownMove));
    std::size_t kept = 0;
    for (const IdPair slot : slots) {
        const Flight& flight = m_finder.flights[slot.b];
        const Rect& way = m_finder.boxes[slot.b];
        const Vec2 itsMove = (way.min - flight.linear()) + (way.max - flight.linear());
        const Vec2 apart = (flight.linear() - from) + itsMove * done;
        const Vec2 move = ownMove - itsMove * (1 - done);
        const float reach = ownReach + flight.angle;
        slots[kept] = slot;
        kept += squaredMiss(apart, move) > reach * reach ? 0U : 1U;
    }
    return kept;
}

std::span<const IdPair> Neighbourhood::neighboursOf(std::uint32_t index, float now, std::uint32_t parted) {
    const State& state = m_state;
    const Body& body = state.bodies[index];
    const Rect box = m_finder.boxes[body.slot];
    const Extent& solid = body.tree->solid;
    if (const std::size_t most = m_found.size() + m_foundResting.size() + 1; m_neighbours.size() < most)
        m_neighbours.resize(2 * most);
    const std::span neighbours = m_neighbours;
    const std::span boxes = m_finder.boxes;
    const std::uint32_t own = body.slot;
    std::size_t count = 0;
    for (const std::uint32_t other : m_found) {
        neighbours[count].b = other;
        count += static_cast<unsigned>(other != own) & static_cast<unsigned>(other != parted) &
                 static_cast<unsigned>(meet(box, boxes[other]));
    }
    if (count + m_foundResting.size() == 0)
        return {};
    // A crowd is handed on whole, since the body pays for its size.
    if (count + m_foundResting.size() + (parted != none ? 1 : 0) <= tolerance::freeNeighbours)
        count = sift(neighbours.first(count), body, now);
    else if (parted != none)
        neighbours[count++].b = parted;
    if (count + m_foundResting.size() == 0)
        return {};
    for (IdPair& neighbour : neighbours.first(count))
        neighbour = {index, state.active[neighbour.b]};
    for (const std::uint32_t other : m_foundResting) {
        m_neighbours[count] = {index, other};
        count += state.bodies[other].slot == none ? 1U : 0U;
    }
    std::size_t kept = 0;
    for (const IdPair other : std::span{m_neighbours}.first(count)) {
        const Extent& theirs = state.bodies[other.b].tree->solid;
        m_neighbours[kept] = other;
        kept += (solid.layers & theirs.masks) != 0 && (theirs.layers & solid.masks) != 0 ? 1U : 0U;
    }
    const std::span result = neighbours.first(kept);
    if (kept < 2)
        return result;
    std::ranges::sort(result, {}, keyOf);
    return {result.begin(), std::unique(result.begin(), result.end())};
}

} // namespace carom::detail
