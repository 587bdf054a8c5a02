/// The half of ImpactSolver that fills the queue.
#include "collide/contact_finder.hpp"
#include "impacts/impact_solver.hpp"

namespace carom::detail {
namespace {

/// Active bodies from which the cache holds so little that surveys pay.
constexpr std::size_t largeWorld = 16'384;

/// Whether the bodies' paths are too short to close a gap.
bool staysClear(const Paths& paths, const Body& a, const Body& b, float now, float clearance) {
    const Motion& motionA = paths.motions[a.slot];
    const Motion& motionB = paths.motionOf(b);
    const float left = paths.seconds - now;
    const float way = (length(motionA.velocityAt(now) - motionB.velocityAt(now)) +
                       manhattan(motionA.acceleration - motionB.acceleration) * left / 2) *
                      left;
    const float apart =
        manhattan(b.center - a.center) + manhattan(motionA.offsetAt(now)) + manhattan(motionB.offsetAt(now)) + way;
    return way + swingOf(a, motionA.spin * left, b, motionB.spin * left, apart) + a.stride + b.stride < clearance;
}

/// px. See tolerance::pileGive.
float giveBetween(const Body& a, const Body& b) {
    const bool gives =
        givesInPile(std::max(a.support, b.support) == Support::Piled, std::min(a.support, b.support) != Support::Free,
                    mostRestitutionOf(a) + mostRestitutionOf(b) > 0);
    return gives && b.isDynamic() && !b.isAsleep() ? giveInPile(reachOf(a), reachOf(b)) : 0;
}

/// Whether one search around both bodies of an impact finds little more than one around each.
bool areAlike(const Body& a, const Body& b) {
    return b.isDynamic() && reachOf(a) < 4 * reachOf(b) && reachOf(b) < 4 * reachOf(a);
}

IdPair ordered(const State& state, IdPair pair) {
    const Body& other = state.bodies[pair.b];
    return other.isDynamic() && !other.isAsleep() && pair.b < pair.a ? IdPair{pair.b, pair.a} : pair;
}

/// Static bodies side by side act as one floor. Returns the earliest of one body's forecasts with them, and clears all.
Forecast takeFloor(const State& state, const Paths& paths, std::vector<Forecast>& floors) {
    std::ranges::sort(floors, {}, [](const Forecast& one) { return std::pair{one.time, one.bodies.b}; });
    Forecast first = floors.front();
    const float speed = manhattan(paths.motions[state.bodies[first.bodies.a].slot].velocity);
    for (const Forecast& other : std::span{floors}.subspan(1))
        first.absorb(other, speed);
    floors.clear();
    return first;
}

} // namespace

/// The resting solver may have sent a body where the broad phase did not look, or spun it so wildly that its lasting
/// contacts do not hold. A wild body starts at version 1, as if it had had an impact.
void ImpactSolver::reviewMoved(std::span<const std::uint8_t> moved) {
    const auto bodyAt = [&](std::uint32_t slot) -> const Body& { return m_state.bodies[m_state.active[slot]]; };
    const auto isWild = [&](std::uint32_t slot) {
        return std::abs(m_paths.motions[slot].spin) * m_paths.seconds > tolerance::wildTurn && bodyAt(slot).lever > 0 &&
               bodyAt(slot).support != Support::Piled;
    };
    const std::uint32_t chunks = m_runtime.workers.split(moved.size(), 2048, [&](Chunk chunk) {
        std::vector<std::uint32_t>& suspects = m_chunks[chunk.index].suspects;
        suspects.clear();
        const Range range = chunk.of(moved.size());
        for (std::uint32_t node = range.begin; node < range.end; ++node) {
            if (moved[node] == 0)
                continue;
            const std::uint32_t slot = m_graph->nodes()[node].slot;
            const Motion& motion = m_paths.motions[slot];
            m_tracks[slot].reacted = true;
            if (bodyAt(slot).tree->solid.empty() || bodyAt(slot).tree->solid.masks == 0)
                continue;
            // Every box has the contact margin all round the body's start.
            const float way =
                (manhattan(motion.velocity) + std::abs(motion.spin) * bodyAt(slot).lever) * m_paths.seconds;
            if (way > tolerance::contactMargin || isWild(slot) || isInFlight(bodyAt(slot)))
                suspects.push_back(slot);
        }
    });
    m_strays.clear();
    for (const ChunkData& data : std::span{m_chunks}.first(chunks)) {
        for (const std::uint32_t slot : data.suspects) {
            const Body& body = bodyAt(slot);
            m_tracks[slot].version = isWild(slot) ? 1 : 0;
            const float allowed = body.support == Support::Piled ? tolerance::coreRoom * widthOf(body) : 0;
            if (m_near.update(slot) > allowed || isInFlight(body) || isWild(slot))
                m_strays.push_back(m_state.active[slot]);
        }
    }
    std::ranges::sort(m_strays);
}

void ImpactSolver::forecastFirst(const Input& input) {
    const std::uint32_t chunks = countOf(input.nearMisses);
    m_runtime.workers.forEach(chunks, 1, [&](std::uint32_t chunk) { forecastChunk(input, {chunk, chunks}); });
    for (const ChunkData& data : std::span{m_chunks}.first(chunks)) {
        m_runtime.count(data.traversal);
        for (const Plan& plan : data.plans)
            m_queue.addFirst(plan, {});
    }
    m_queue.sortFirst(m_paths.seconds);
}

/// The first test reads nothing but the motions, and clears most pairs.
bool ImpactSolver::mayCollide(const NearMiss& miss, IdPair pair) const {
    static constexpr Motion still;
    const Motion& a = m_paths.motions[miss.a];
    const Motion& b = miss.b != none ? m_paths.motions[miss.b] : still;
    const float seconds = m_paths.seconds;
    const float speed = length(a.velocity - b.velocity) + manhattan(a.acceleration - b.acceleration) * seconds / 2;
    if ((speed + std::abs(a.spin) * miss.leverA + std::abs(b.spin) * miss.leverB) * seconds < miss.room)
        return false;
    if (m_tracks[miss.a].version != 0 || (miss.b != none && m_tracks[miss.b].version != 0))
        return false; // It is wild, and forecastStrays() looks at all its pairs.
    if (miss.leverB <= miss.leverA || b.spin == 0)
        return true;
    const Body& first = m_state.bodies[pair.a];
    const Body& second = m_state.bodies[pair.b];
    return !staysClear(m_paths, first, second, 0, miss.room + first.stride + second.stride);
}

void ImpactSolver::prefetchMiss(const NearMiss& miss, IdPair pair) const {
    fetch(m_state.bodies[pair.a]);
    fetch(m_state.bodies[pair.b]);
    for (const std::uint32_t slot : {miss.a, miss.b != none ? miss.b : miss.a}) {
        fetch(m_paths.motions[slot]);
        fetch(m_tracks[slot]);
        fetch(m_near.box(slot));
    }
}

void ImpactSolver::forecastChunk(const Input& input, Chunk chunk) {
    ChunkData& data = m_chunks[chunk.index];
    data.plans.clear();
    data.traversal = m_runtime.traversal(chunk);
    std::size_t kept = 0;
    const auto keep = [&](const Forecast& found) {
        const Plan plan{found, m_paths.motions.size() >= largeWorld ? survey(found, chunk, kept++) : Survey{}};
        if (chunk.index == 0)
            m_queue.addFirst(plan, {});
        else
            data.plans.push_back(plan);
    };
    const std::span<const NearMiss> misses = input.nearMisses[chunk.index];
    const bool sparse = input.pairs.size() < m_paths.motions.size();
    Forecast found;
    for (std::size_t i = 0; i < misses.size(); ++i) {
        if (sparse && i + 8 < misses.size())
            prefetchMiss(misses[i + 8], input.pairs[misses[i + 8].pair]);
        const IdPair pair = input.pairs[misses[i].pair];
        if (!mayCollide(misses[i], pair) ||
            !forecastPair(pair, 0, misses[i].lasting, pairsOfOneBody(input.pairs, misses[i].pair), data.traversal,
                          found))
            continue;
        if (!data.floors.empty() && data.floors.front().bodies.a != pair.a)
            keep(takeFloor(m_state, m_paths, data.floors));
        if (m_state.bodies[pair.b].isFixed())
            data.floors.push_back(found);
        else
            keep(found);
    }
    if (!data.floors.empty())
        keep(takeFloor(m_state, m_paths, data.floors));
}

Survey ImpactSolver::survey(const Forecast& impact, Chunk chunk, std::size_t earlier) {
    const Body& a = m_state.bodies[impact.bodies.a];
    const Body& b = m_state.bodies[impact.bodies.b];
    const float way =
        length(m_paths.motions[a.slot].velocity - m_paths.motionOf(b).velocity) * (m_paths.seconds - impact.time);
    const bool both = !b.isAsleep() && areAlike(a, b);
    return m_near.survey(chunk, merged(m_near.box(a.slot), m_near.box(both ? b.slot : a.slot)), way, earlier);
}

bool ImpactSolver::forecastPair(IdPair bodies, float now, Range lasting, std::span<const IdPair> around,
                                Traversal& traversal, Forecast& result) const {
    const Body& a = m_state.bodies[bodies.a];
    const Body& b = m_state.bodies[bodies.b];
    const Track& track = m_tracks[a.slot];
    if (b.isDynamic()) {
        if (track.ignoresDynamic() || (b.slot != none && m_tracks[b.slot].ignoresDynamic()))
            return false;
        if (const float give = giveBetween(a, b); give > 0 && staysClear(m_paths, a, b, now, give))
            return false;
    } else if (const std::uint32_t ridden = track.rides > 0 ? m_ridden[a.slot] : none;
               ridden != none && (ridden == bodies.b || m_state.bodies[ridden].isFixed() ||
                                  (track.rides >= tolerance::mostRides && !b.isFixed()))) {
        return false;
    }
    if (!m_state.mayMeet(bodies.a, bodies.b))
        return false;
    return forecast(m_state, m_paths, bodies, now, m_state.contacts.of(lasting), {around, m_runtime.veto, traversal},
                    result);
}

/// Forecasts a body's impacts with what the last search of the Neighbourhood found.
template <typename Skip>
void ImpactSolver::lookAround(std::uint32_t body, float now, std::uint32_t parted, const Skip& skip) {
    std::vector<Forecast>& floors = m_chunks[0].floors;
    const std::span<const IdPair> around = m_near.neighboursOf(body, now, parted);
    if (around.empty())
        return;
    Forecast found;
    for (const IdPair neighbour : around) {
        const IdPair pair = ordered(m_state, neighbour);
        if (skip(pair))
            continue;
        const BodyPair* lasting = now == 0 && isAsPaired(pair) ? m_state.contacts.find(pair) : nullptr;
        if (!forecastPair(pair, now, lasting != nullptr ? lasting->contacts : Range{}, around, m_traversal, found))
            continue;
        if (m_state.bodies[pair.b].isFixed())
            floors.push_back(found);
        else
            m_queue.push(found, versionsOf(pair));
    }
    if (!floors.empty()) {
        found = takeFloor(m_state, m_paths, floors);
        m_queue.push(found, versionsOf(found.bodies));
    }
    if (around.size() > tolerance::freeNeighbours) {
        const auto crowd = std::ranges::count_if(around, [&](IdPair one) { return m_state.bodies[one.b].isDynamic(); });
        addWork(m_state.bodies[body],
                std::max(static_cast<float>(crowd) - tolerance::freeNeighbours, 0.F) * tolerance::neighbourWork);
    }
}

void ImpactSolver::forecastStrays() {
    for (const std::uint32_t body : m_strays) {
        m_near.search(m_near.box(m_state.bodies[body].slot));
        lookAround(body, 0, none, [&](IdPair pair) { return isAsPaired(pair); });
    }
}

void ImpactSolver::lookAlong(std::uint32_t body, float now) {
    if (m_state.bodies[body].tree->solid.empty())
        return;
    m_near.search(m_near.box(m_state.bodies[body].slot));
    lookAround(body, now, none, [](IdPair) { return false; });
}

/// Looks for what lies on the new paths of both bodies.
void ImpactSolver::lookAfter(const Plan& impact) {
    const IdPair ids = impact.forecast.bodies;
    const Body& a = m_state.bodies[ids.a];
    const Body& b = m_state.bodies[ids.b];
    const float now = impact.forecast.time;
    const bool alike = areAlike(a, b);
    m_near.search(merged(m_near.box(a.slot), m_near.box(alike ? b.slot : a.slot)), impact.survey);
    const bool part = b.isDynamic() && partForGood(m_paths, a, b, now, m_runtime.veto);
    lookAround(ids.a, now, part ? b.slot : none, [](IdPair) { return false; });
    if (b.isDynamic() && !alike)
        m_near.search(m_near.box(b.slot));
    if (b.isDynamic())
        lookAround(ids.b, now, a.slot, [&](IdPair pair) { return pair.a == ids.a || pair.b == ids.a; });
}

} // namespace carom::detail
