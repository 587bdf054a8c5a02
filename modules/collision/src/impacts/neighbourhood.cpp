#include "impacts/neighbourhood.hpp"

#include "model/tolerances.hpp"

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

void Neighbourhood::start() {
    refill(m_strayed, m_finder.boxes.size());
    m_slack = 0;
    m_mostSlack = slackFor(m_finder.boxes);
    m_strays.clear();
    for (const std::uint32_t slot : m_straySlots)
        m_strayOf[slot] = none;
    m_straySlots.clear();
    for (auto& slots : m_surveyed)
        slots.clear();
}

void Neighbourhood::fileStray(std::uint32_t slot) {
    if (m_strayOf.size() <= slot)
        m_strayOf.resize(m_finder.boxes.size(), none);
    if (m_strayOf[slot] == none) {
        m_strayOf[slot] = countOf(m_straySlots);
        m_straySlots.push_back(slot);
    }
    m_strays.insert(m_strayOf[slot], m_finder.boxes[slot]);
}

void Neighbourhood::addWoken(const Body& body) {
    m_finder.boxes.push_back(body.bounds(body.tree->solid, body.center.rounded(), body.rotation));
    m_finder.flights.push_back({0, 0, infinity});
    fileStray(countOf(m_strayed));
    m_strayed.push_back(infinity);
}

float Neighbourhood::update(std::uint32_t slot) {
    const Body& body = m_state.bodies[m_state.active[slot]];
    const Rect box = sweptBounds(body, body.tree->solid, body.lever, m_paths.motions[slot], m_paths.seconds);
    m_finder.flights[slot].angle = infinity;
    Rect& old = m_finder.boxes[slot];
    const Vec2 beyond = upper(old.min - box.min, box.max - old.max);
    const float strayed = std::max(beyond.x, beyond.y);
    if (strayed <= 0)
        return 0;
    old = box;
    m_strayed[slot] += strayed + padding(manhattan(box.min));
    if (m_strayed[slot] <= m_mostSlack)
        m_slack = std::max(m_slack, m_strayed[slot]);
    else
        fileStray(slot);
    return strayed;
}

Survey Neighbourhood::survey(Chunk chunk, const Rect& box, float way, std::size_t earlier) {
    std::vector<std::uint32_t>& slots = m_surveyed[chunk.index];
    const std::uint32_t first = countOf(slots);
    if (first > 24 * earlier)
        return {};
    const Rect wide = grown(box, way + m_mostSlack);
    m_finder.findActive(wide, slots);
    const Rect tight = grown(box, way / 2);
    std::uint32_t close = first;
    for (std::uint32_t i = first; i < slots.size(); ++i) {
        const bool meets = meet(tight, m_finder.boxes[slots[i]]);
        std::swap(slots[i], slots[close]);
        close += meets ? 1U : 0U;
    }
    return {wide, chunk.index, {first, countOf(slots)}, close - first};
}

void Neighbourhood::search(const Rect& box, const Survey& survey) {
    m_found.clear();
    m_foundResting.clear();
    if (const Rect wide = grown(box, m_slack); merged(wide, survey.box) == survey.box)
        m_found.insert(m_found.end(), slotsOf(survey).begin(), slotsOf(survey).end());
    else
        m_finder.findActive(wide, m_found);
    if (m_strays.size() > 0) {
        Traversal traversal{m_kernels.testGates};
        m_strays.commit();
        m_strays.search(box, 1, 1, traversal, [&](std::uint32_t stray) { m_found.push_back(m_straySlots[stray]); });
    }
    m_finder.findResting(grown(box, 2 * tolerance::flush), m_foundResting);
}

/// Drops from some slots the one that is `parted`, and the discs whose flights pass the body by. It reads little of
/// those, and nothing of their bodies. Returns how many are left.
std::size_t Neighbourhood::sift(std::span<IdPair> slots, const Body& body, float now, std::uint32_t parted) const {
    const Motion& motion = m_paths.motions[body.slot];
    const float left = m_paths.seconds - now;
    const float done = now / m_paths.seconds;
    const Vec2 from = (body.center + motion.offsetAt(now)).rounded();
    const Vec2 ownMove = motion.velocityAt(now) * left;
    const float ownReach = reachOf(body) + body.stride + tolerance::contactMargin / 2 +
                           manhattan(motion.acceleration) * left * left + padding(manhattan(from) + manhattan(ownMove));
    std::size_t kept = 0;
    for (const IdPair slot : slots) {
        const Flight& flight = m_finder.flights[slot.b];
        const Rect& way = m_finder.boxes[slot.b];
        const Vec2 itsMove = (way.min - flight.linear()) + (way.max - flight.linear());
        const Vec2 apart = (flight.linear() - from) + itsMove * done;
        const Vec2 move = ownMove - itsMove * (1 - done);
        const Vec2 gap = apart - move * std::clamp(dot(apart, move) / (dot(move, move) + 1e-20F), 0.F, 1.F);
        const float reach = ownReach + flight.angle;
        slots[kept] = slot;
        kept += static_cast<unsigned>(slot.b != parted) & static_cast<unsigned>(!(dot(gap, gap) > reach * reach));
    }
    return kept;
}

std::span<const IdPair> Neighbourhood::neighboursOf(std::uint32_t index, float now, std::uint32_t parted) {
    const State& state = m_state;
    const Body& body = state.bodies[index];
    const Rect box = m_finder.boxes[body.slot];
    const Extent& solid = body.tree->solid;
    if (const std::size_t most = m_found.size() + m_foundResting.size(); m_neighbours.size() < most)
        m_neighbours.resize(2 * most);
    const std::span neighbours = m_neighbours;
    const std::span boxes = m_finder.boxes;
    const std::uint32_t own = body.slot;
    std::size_t count = 0;
    for (const std::uint32_t other : m_found) {
        neighbours[count].b = other;
        count += static_cast<unsigned>(other != own) & static_cast<unsigned>(meet(box, boxes[other]));
    }
    if (m_foundResting.empty() && count == (parted != none ? 1 : 0) && (count == 0 || neighbours[0].b == parted))
        return {};
    // A crowd is handed on whole, since the body pays for its size.
    if (count + m_foundResting.size() <= tolerance::freeNeighbours)
        count = sift(neighbours.first(count), body, now, parted);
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
    std::ranges::sort(result, {}, &IdPair::b);
    return {result.begin(), std::unique(result.begin(), result.end())};
}

void Neighbourhood::prefetchSlots(const Survey& survey) const {
    if (const auto slots = slotsOf(survey); !slots.empty()) {
        fetch(slots.front());
        fetch(slots.back());
    }
}

void Neighbourhood::prefetchBoxes(const Survey& survey) const {
    for (const std::uint32_t slot : slotsOf(survey))
        fetch(box(slot));
    for (const std::uint32_t slot : slotsOf(survey).first(survey.close)) {
        fetch(m_finder.flights[slot]);
    }
}

} // namespace carom::detail
