#include "report/touches.hpp"

namespace carom::detail {
namespace {

/// Copying this is quicker than the `rep stos` with which g++ clears a new one.
const TouchEvent blankEvent{};

/// Zero if they have the same bodies and kind. This is cheaper than ordering them, and has no branch.
std::uint64_t groupDifference(const TouchRecord& first, const TouchRecord& second) {
    const auto bits = [](BodyId body) { return std::bit_cast<std::uint64_t>(body); };
    return (bits(first.a) ^ bits(second.a)) | (bits(first.b) ^ bits(second.b)) |
           (static_cast<std::uint64_t>(first.kind) ^ static_cast<std::uint64_t>(second.kind));
}

bool isSameTouch(const TouchRecord& first, const TouchRecord& second) {
    const auto bits = [](PartRef part) { return std::bit_cast<std::uintptr_t>(part); };
    return (groupDifference(first, second) | (bits(first.partA) ^ bits(second.partA)) |
            (bits(first.partB) ^ bits(second.partB))) == 0;
}

/// The same sign as compare(). Generations and kinds seldom decide, so it looks at them only if they do.
CAROM_INLINE int compareQuickly(const TouchRecord& first, const TouchRecord& second) {
    const std::uint64_t firstBodies = keyOf({first.a.index, first.b.index});
    const std::uint64_t secondBodies = keyOf({second.a.index, second.b.index});
    const bool mayDiffer = firstBodies == secondBodies;
    if ((groupDifference(first, second) & (0 - std::uint64_t{mayDiffer})) != 0) [[unlikely]]
        return compare(first, second);
    return 4 * signOf(firstBodies, secondBodies) + compareParts(first, second);
}

CAROM_INLINE const Sighting& nearestOf(std::span<const Sighting> sightings) {
    if (sightings.size() == 1)
        return sightings[0];
    return *std::ranges::min_element(sightings, {}, [](const Sighting& one) {
        const TouchRecord& touch = one.touch;
        return std::tuple{Ending{one.gap, touch.point, touch.normal}.order(), touch.materialA, touch.materialB};
    });
}

} // namespace

std::span<const TouchRecord> TouchFinder::find(const State& state, IdPair bodies) {
    const auto bodiesOf = [](const TouchRecord& touch) { return keyOf({touch.a.index, touch.b.index}); };
    const std::uint64_t key = keyOf(bodies);
    std::size_t first = m_next > 0 && bodiesOf(m_touches[m_next - 1]) >= key ? 0 : m_next;
    const std::size_t nearby = std::min(first + 8, m_touches.size());
    while (first < nearby && bodiesOf(m_touches[first]) < key)
        ++first;
    if (first == nearby) {
        const std::span rest = m_touches.subspan(first);
        first += static_cast<std::size_t>(std::ranges::lower_bound(rest, key, {}, bodiesOf) - rest.begin());
    }
    for (m_next = first; m_next < m_touches.size() && bodiesOf(m_touches[m_next]) == key;)
        ++m_next;
    // All touches of a step name the bodies of that step, which may have gone since.
    const bool areTheirs =
        m_next > first && m_touches[first].a == state.idOf(bodies.a) && m_touches[first].b == state.idOf(bodies.b);
    return m_touches.subspan(first, areTheirs ? m_next - first : 0);
}

void TouchChanges::clear() {
    touches.clear();
    partEvents.clear();
    bodyEvents.clear();
}

void TouchChanges::find(const State& state, std::span<const TouchRecord> before, const Ending* endings,
                        std::span<const Sighting> seen) {
    const TouchRecord* group = nullptr; // The first of the bodies and kind in hand.
    std::size_t firstEvent = 0;
    std::size_t firstTouch = 0;
    const TouchRecord* firstBefore = nullptr;
    const auto closeGroup = [&] {
        if (group != nullptr)
            noteBodies(firstEvent, before.data() != firstBefore, touches.size() > firstTouch);
    };
    while (!before.empty() || !seen.empty()) {
        const int order = seen.empty() ? -1 : before.empty() ? 1 : compareQuickly(before[0], seen[0].touch);
        const TouchRecord& next = order <= 0 ? before[0] : seen[0].touch;
        if (group == nullptr || groupDifference(*group, next) != 0) {
            closeGroup();
            group = &next;
            firstEvent = partEvents.size();
            firstTouch = touches.size();
            firstBefore = before.data();
        }
        if (order < 0 && endings->gap < infinity) {
            noteLasting(next, *endings);
        } else if (order < 0) {
            noteUnseen(state, next);
        } else {
            std::size_t count = 1;
            while (count < seen.size() && isSameTouch(seen[count].touch, next))
                ++count;
            if (order == 0)
                noteOld(next, *endings, seen.first(count));
            else
                noteNew(seen.first(count));
            seen = seen.subspan(count);
        }
        before = before.subspan(order <= 0 ? 1 : 0);
        endings += order <= 0 ? 1 : 0;
    }
    closeGroup();
}

/// A step does not look at two resting bodies, so their touch lasts.
void TouchChanges::noteUnseen(const State& state, const TouchRecord& touch) {
    const auto isThere = [&](BodyId body) { return state.contains(body) && !state.bodies[body.index].disabled; };
    const bool exist = isThere(touch.a) && isThere(touch.b);
    if (exist && state.bodies[touch.a.index].slot == none && state.bodies[touch.b.index].slot == none)
        touches.push_back(touch);
    else
        addEvent(touch, TouchPhase::End, exist ? 1.F : 0.F);
}

void TouchChanges::noteLasting(const TouchRecord& touch, const Ending& ending) {
    TouchRecord& lasting = touches.emplace_back(touch);
    lasting.point = ending.point;
    lasting.normal = ending.normal;
}

/// A touch that ends keeps its last point, unless it is a contact that was pushed since. Sweeps have no say in that,
/// since not every lasting touch gets one.
void TouchChanges::noteOld(const TouchRecord& touch, const Ending& ending, std::span<const Sighting> sightings) {
    const Sighting& nearest = nearestOf(sightings);
    if (ending.gap < infinity &&
        ending.order() <= Ending{nearest.gap, nearest.touch.point, nearest.touch.normal}.order())
        noteLasting(touch, ending);
    else if (nearest.gap < infinity)
        touches.push_back(nearest.touch);
    else
        addEvent(touch.kind == TouchKind::Contact ? sightings.back().touch : touch, TouchPhase::End, 1);
}

/// For one pair of parts. The earliest sighting comes first.
void TouchChanges::noteNew(std::span<const Sighting> sightings) {
    const Sighting& first = sightings[0];
    if (first.time > 1)
        return;
    TouchEvent& begin = addEvent(first.touch, TouchPhase::Begin, first.time);
    if (first.start) {
        begin.point = first.start->point;
        begin.normal = first.start->normal;
    }
    for (const Sighting& sighting : sightings)
        begin.impulse += sighting.impulse;
    if (const Sighting& nearest = nearestOf(sightings); nearest.gap < infinity)
        touches.push_back(nearest.touch);
    else
        addEvent(sightings.back().touch, TouchPhase::End, 1);
}

TouchEvent& TouchChanges::addEvent(const TouchRecord& touch, TouchPhase phase, float time) {
    TouchEvent& event = partEvents.emplace_back(blankEvent);
    publish(touch, event);
    event.phase = phase;
    event.time = time;
    return event;
}

/// For one pair of bodies and kind, whose part events are those from `firstEvent` on.
void TouchChanges::noteBodies(std::size_t firstEvent, bool touchedBefore, bool touchesNow) {
    if (touchedBefore && touchesNow)
        return;
    const TouchEvent* begin = nullptr;
    const TouchEvent* end = nullptr;
    float impulse = 0;
    for (const TouchEvent& event : std::span{partEvents}.subspan(firstEvent)) {
        impulse += event.impulse;
        if (event.phase == TouchPhase::End)
            end = &event;
        else if (begin == nullptr || event.time < begin->time)
            begin = &event;
    }
    if (!touchedBefore && begin != nullptr)
        bodyEvents.emplace_back(*begin).impulse = impulse;
    if (!touchesNow && end != nullptr)
        bodyEvents.push_back(*end);
}

} // namespace carom::detail
