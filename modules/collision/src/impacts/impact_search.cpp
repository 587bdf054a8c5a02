/// The half of ImpactResolver that fills the queue.
#include "collide/pair_updater.hpp"
#include "impacts/impact_resolver.hpp"
#include "simd/picking.hpp"

namespace carom::detail {
namespace {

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

/// A quicker test of the same. It reads nothing but the motions, and clears most pairs.
CAROM_INLINE bool isTooSlow(const NearMiss& miss, const Motion* motions, float seconds) {
    static constexpr Motion still;
    const Motion& a = motions[miss.a];
    const Motion& b = *selected(miss.b != none, motions + selected(miss.b != none, miss.b, 0), &still);
    const float speed = length(a.velocity - b.velocity) + manhattan(a.acceleration - b.acceleration) * seconds / 2;
    return (speed + std::abs(a.spin) * miss.leverA + std::abs(b.spin) * miss.leverB) * seconds < miss.room;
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

/// For a pair that isTooSlow() has not cleared.
bool ImpactResolver::mayCollide(const NearMiss& miss, IdPair pair) const {
    if (m_tracks[miss.a].version != 0 || (miss.b != none && m_tracks[miss.b].version != 0))
        return false; // It is wild, and forecastStrays() looks at all its pairs.
    if (miss.leverB <= miss.leverA || miss.b == none || m_paths.motions[miss.b].spin == 0)
        return true;
    const Body& first = m_state.bodies[pair.a];
    const Body& second = m_state.bodies[pair.b];
    return !staysClear(m_paths, first, second, 0, miss.room + first.stride + second.stride);
}

void ImpactResolver::prefetchMiss(const NearMiss& miss, IdPair pair) const {
    fetch(m_state.bodies[pair.a]);
    fetch(m_state.bodies[pair.b]);
    for (const std::uint32_t slot : {miss.a, miss.b != none ? miss.b : miss.a}) {
        fetch(m_paths.motions[slot]);
        fetch(m_tracks[slot]);
    }
}

void ImpactResolver::keepFirst(const Forecast& found) {
    const Body& a = m_state.bodies[found.bodies.a];
    const Body& other = m_state.bodies[found.bodies.b];
    const Body& b = other.isDynamic() && !other.isAsleep() ? other : a;
    claim(firstForecasts, firstForecasts.size() + 4);
    firstForecasts.push_back(
        {found, versionsOf(found.bodies), {a.slot, b.slot}, {a.center.rounded(), b.center.rounded()}});
}

void ImpactResolver::forecastMisses(std::span<const NearMiss> misses, std::span<const IdPair> pairs) {
    const bool sparse = pairs.size() < m_paths.motions.size();
    // Where pairs are few, most come to an impact.
    reserveAmply(firstForecasts, sparse ? misses.size() * 7 / 8 : 0);
    Forecast found;
    const Motion* motions = m_paths.motions.data();
    const float seconds = m_paths.seconds;
    // Where pairs are few, even the quick test has to wait for its motions to be fetched.
    const auto isFast = [&](std::size_t i) { return bitIf(sparse || !isTooSlow(misses[i], motions, seconds)); };
    forEachPicked(misses.size(), isFast, [&](std::size_t i) {
        if (sparse && i + 8 < misses.size())
            prefetchMiss(misses[i + 8], pairs[misses[i + 8].pair]);
        if (sparse && isTooSlow(misses[i], motions, seconds))
            return;
        const IdPair pair = pairs[misses[i].pair];
        if (!mayCollide(misses[i], pair))
            return;
        if (!forecastPair(pair, 0, misses[i].lasting, pairs, misses[i].pair, found))
            return;
        if (!m_floors.empty() && m_floors.front().bodies.a != pair.a)
            keepFirst(takeFloor(m_state, m_paths, m_floors));
        if (m_state.bodies[pair.b].isFixed())
            m_floors.push_back(found);
        else
            keepFirst(found);
    });
    if (!m_floors.empty())
        keepFirst(takeFloor(m_state, m_paths, m_floors));
}

bool ImpactResolver::forecastPair(IdPair bodies, float now, Range lasting, std::span<const IdPair> pairs,
                                  std::size_t place, Forecast& result) {
    const Body& a = m_state.bodies[bodies.a];
    const Body& b = m_state.bodies[bodies.b];
    const Track& track = m_tracks[a.slot];
    if (b.isDynamic()) {
        if (track.ignoresDynamic() || (b.slot != none && m_tracks[b.slot].ignoresDynamic()))
            return false;
        if (const float give = giveBetween(a, b); give > 0 && staysClear(m_paths, a, b, now, give))
            return false;
    } else if (const std::uint32_t ridden = track.rides > 0 ? m_stage.ridden[a.slot] : none;
               ridden != none && (ridden == bodies.b || m_state.bodies[ridden].isFixed() ||
                                  (track.rides >= tolerance::mostRides && !b.isFixed()))) {
        return false;
    }
    if (!m_state.mayMeet(bodies.a, bodies.b))
        return false;
    const std::span around = b.isDynamic() ? pairs.first(0) : surfacesAround(m_state, pairs, place);
    return forecast(m_state, m_paths, bodies, now, m_state.contacts.of(lasting), {around, m_runtime.veto, traversal},
                    result);
}

/// Forecasts a body's impacts with what the last search of the Neighbourhood found. `struck` is the other body of the
/// impact that it has just had, or `none`.
///
/// A body that is squeezed has one impact after another at the same moment, and each makes all its forecasts useless.
/// So a look after an impact *breaks off* once it has found the next such one, and returns true. The queue gets a note
/// to look again, in case that impact does not come about.
template <typename Skip>
bool ImpactResolver::lookAround(std::uint32_t body, float now, std::uint32_t struck, std::uint32_t parted,
                                const Skip& skip) {
    const std::span<const IdPair> around = m_near.neighboursOf(body, now, parted);
    if (around.empty())
        return false;
    Forecast found;
    bool breaksOff = false;
    bool wantsFloors = true; // They act as one, so it takes all or none.
    const auto lookAt = [&](std::size_t place) {
        const std::uint32_t other = around[place].b;
        const IdPair pair = ordered(m_state, {body, other});
        const bool isFloor = m_state.bodies[other].isFixed();
        if ((isFloor ? !wantsFloors : breaksOff) || skip(pair))
            return;
        const BodyPair* lasting = now == 0 && isAsPaired(pair) ? m_state.contacts.find(pair) : nullptr;
        if (!forecastPair(pair, now, lasting != nullptr ? lasting->contacts : Range{}, around, place, found))
            return;
        if (isFloor)
            m_floors.push_back(found);
        else
            m_queue.push(found, versionsOf(pair));
        if (struck != none && found.time == now && found.near.count > 0) {
            breaksOff = true;
            wantsFloors = isFloor;
        }
    };
    // The body that it has just left takes longest to forecast, and is the least likely to be next.
    std::optional<std::size_t> placeOfStruck;
    for (std::size_t place = 0; place < around.size(); ++place) {
        if (around[place].b == struck)
            placeOfStruck = place;
        else
            lookAt(place);
    }
    if (placeOfStruck)
        lookAt(*placeOfStruck);
    if (wantsFloors && !m_floors.empty()) {
        found = takeFloor(m_state, m_paths, m_floors);
        m_queue.push(found, versionsOf(found.bodies));
    }
    m_floors.clear();
    if (breaksOff)
        m_queue.push({{body, ImpactQueue::lookAgain}, now}, versionsOf({body, body}));
    if (around.size() > tolerance::freeNeighbours) {
        const auto crowd = std::ranges::count_if(around, [&](IdPair one) { return m_state.bodies[one.b].isDynamic(); });
        addWork(m_state.bodies[body],
                std::max(static_cast<float>(crowd) - tolerance::freeNeighbours, 0.F) * tolerance::neighbourWork);
    }
    return breaksOff;
}

/// Around the paths of two bodies, which may be the same.
void ImpactResolver::searchAround(std::uint32_t slot, std::uint32_t otherSlot) {
    const Rect box = merged(m_boxes[slot], m_boxes[otherSlot]);
    if (m_trial == nullptr)
        return m_near.search(box, box);
    const Rect covered = merged(m_trial->coveredBy(slot), m_trial->coveredBy(otherSlot));
    m_near.search(box, covered);
    m_trial->screen(covered, {slot, otherSlot}, m_near.found());
}

void ImpactResolver::forecastStrays(std::span<const std::uint32_t> bodies) {
    m_queue.start({}, m_paths.seconds);
    for (const std::uint32_t body : bodies) {
        searchAround(m_state.bodies[body].slot, m_state.bodies[body].slot);
        lookAround(body, 0, none, none, [&](IdPair pair) { return isAsPaired(pair); });
    }
    while (const std::optional<ImpactQueue::Entry> entry = m_queue.pop())
        keepFirst(m_queue.forecastOf(*entry));
}

void ImpactResolver::lookAlong(std::uint32_t body, float now) {
    if (m_state.bodies[body].tree->solid.empty())
        return;
    searchAround(m_state.bodies[body].slot, m_state.bodies[body].slot);
    lookAround(body, now, none, none, [](IdPair) { return false; });
}

/// Looks for what lies on the new paths of both bodies.
void ImpactResolver::lookAfter(const Forecast& impact) {
    const IdPair ids = impact.bodies;
    const Body& a = m_state.bodies[ids.a];
    const Body& b = m_state.bodies[ids.b];
    const float now = impact.time;
    const bool alike = areAlike(a, b);
    bool brokeOff = false;
    if (b.isDynamic()) {
        searchAround(b.slot, alike ? a.slot : b.slot);
        brokeOff =
            lookAround(ids.b, now, ids.a, a.slot, [&](IdPair pair) { return pair.a == ids.a || pair.b == ids.a; });
    }
    if (!alike)
        searchAround(a.slot, a.slot);
    // If the look of the second body broke off, it will look again, and that covers this pair.
    const bool part = brokeOff || (b.isDynamic() && partForGood(m_paths, a, b, impact.near.normal, m_runtime.veto));
    lookAround(ids.a, now, ids.b, part ? b.slot : none,
               [&](IdPair pair) { return brokeOff && (pair.a == ids.b || pair.b == ids.b); });
}

/// Makes up for a look that broke off, unless the body has changed its path since.
void ImpactResolver::lookAgain(const ImpactQueue::Entry& entry) {
    const Body& body = m_state.bodies[entry.bodies.a];
    Track& track = m_tracks[body.slot];
    if (track.version != entry.versions[0] || (m_trial != nullptr && !m_trial->enrol(body, body, results)))
        return;
    // This drops what that look had found, so that no forecast is in the queue twice.
    ++track.version;
    lookAlong(entry.bodies.a, entry.time);
}

} // namespace carom::detail
