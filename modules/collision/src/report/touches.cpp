#include "report/touches.hpp"

namespace carom::detail {
namespace {

/// The bodies and the kind that some touches share.
class TouchGroup {
public:
    explicit TouchGroup(const TouchRecord& touch) : m_a(bits(touch.a)), m_b(bits(touch.b)), m_kind(touch.kind) {}

    [[nodiscard]] bool holds(const TouchRecord& touch) const {
        return ((bits(touch.a) ^ m_a) | (bits(touch.b) ^ m_b)) == 0 && touch.kind == m_kind;
    }

private:
    static std::uint64_t bits(BodyId body) { return std::bit_cast<std::uint64_t>(body); }

    std::uint64_t m_a;
    std::uint64_t m_b;
    TouchKind m_kind;
};

bool haveSameParts(const TouchRecord& first, const TouchRecord& second) {
    const auto bits = [](PartRef part) { return std::bit_cast<std::uintptr_t>(part); };
    return ((bits(first.partA) ^ bits(second.partA)) | (bits(first.partB) ^ bits(second.partB))) == 0;
}

CAROM_INLINE const Sighting& nearestOf(std::span<const Sighting> sightings) {
    if (sightings.size() == 1)
        return sightings[0];
    return *std::ranges::min_element(sightings, {}, [](const Sighting& one) {
        const TouchRecord& touch = one.touch;
        return std::tuple{Ending{one.gap, touch.point, touch.normal}.order(), touch.materialA, touch.materialB};
    });
}

/// How many of the first touches make whole groups that were all renewed, and whose bodies come before those of the
/// next sighting, if any.
CAROM_INLINE std::size_t countQuiet(std::span<const TouchRecord> touches, const float* gaps, const TouchRecord* next) {
    const auto bodiesOf = [](const TouchRecord& touch) { return keyOf({touch.a.index, touch.b.index}); };
    const std::uint64_t limit = next != nullptr ? bodiesOf(*next) : ~std::uint64_t{0};
    std::size_t count = 0;
    while (count < touches.size() && gaps[count] < infinity && bodiesOf(touches[count]) < limit)
        ++count;
    while (count > 0 && count < touches.size() && TouchGroup{touches[count]}.holds(touches[count - 1]))
        --count;
    return count;
}

} // namespace

void TouchFinder::seek(std::uint64_t key) {
    const TouchRecord* first = key <= m_key ? m_begin : m_next;
    const TouchRecord* nearby = first + std::min<std::ptrdiff_t>(16, m_end - first);
    if (nearby != m_end && indicesOf(*nearby) < key)
        first = std::ranges::lower_bound(nearby, m_end, key, {}, indicesOf);
    while (first != m_end && indicesOf(*first) < key)
        ++first;
    m_next = first;
}

void TouchChanges::clear() {
    touches.clear();
    partEvents.clear();
    bodyEvents.clear();
}

void TouchChanges::find(const State& state, std::span<const TouchRecord> before, const float* gaps,
                        std::span<const Sighting> seen) {
    auto old = before.begin();
    auto next = seen.begin();
    for (;;) {
        const std::size_t quiet = countQuiet({old, before.end()}, gaps, next != seen.end() ? &next->touch : nullptr);
        const auto quietEnd = old + static_cast<std::ptrdiff_t>(quiet);
        touches.insert(touches.end(), std::exchange(old, quietEnd), quietEnd);
        gaps += quiet;
        if (old == before.end() && next == seen.end())
            return;
        const bool isOld = next == seen.end() || (old != before.end() && groupOf(*old) <= groupOf(next->touch));
        const TouchGroup group{isOld ? *old : next->touch};
        auto oldEnd = isOld ? old + 1 : old;
        while (isOld && oldEnd != before.end() && group.holds(*oldEnd))
            ++oldEnd;
        const std::size_t firstEvent = partEvents.size();
        const std::size_t firstTouch = touches.size();
        while (next != seen.end() && group.holds(next->touch)) {
            const auto first = next++;
            while (next != seen.end() && haveSameParts(next->touch, first->touch) && group.holds(next->touch))
                ++next;
            for (; old != oldEnd && partsPrecede(*old, first->touch); ++old)
                noteUnseen(state, *old, *gaps++);
            if (old != oldEnd && haveSameParts(*old, first->touch))
                noteOld(*old++, *gaps++, {first, next});
            else
                noteNew({first, next});
        }
        for (; old != oldEnd; ++old)
            noteUnseen(state, *old, *gaps++);
        if (!isOld || touches.size() == firstTouch)
            noteBodies(firstEvent, isOld, touches.size() > firstTouch);
    }
}

/// For a touch with no sighting. It lasts if it was renewed, or if both bodies rest, since a step does not look at
/// those.
CAROM_INLINE void TouchChanges::noteUnseen(const State& state, const TouchRecord& touch, float gap) {
    if (gap < infinity)
        return touches.push_back(touch);
    const auto isThere = [&](BodyId body) { return state.contains(body) && !state.bodies[body.index].disabled; };
    const bool exist = isThere(touch.a) && isThere(touch.b);
    if (exist && state.bodies[touch.a.index].slot == none && state.bodies[touch.b.index].slot == none)
        touches.push_back(touch);
    else
        addEvent(touch, TouchPhase::End, exist ? 1.F : 0.F);
}

/// A touch that ends keeps its last point, unless it is a contact that was pushed since. Sweeps have no say in that,
/// since not every lasting touch gets one.
void TouchChanges::noteOld(const TouchRecord& touch, float gap, std::span<const Sighting> sightings) {
    const Sighting& nearest = nearestOf(sightings);
    if (gap < infinity && Ending{gap, touch.point, touch.normal}.order() <=
                              Ending{nearest.gap, nearest.touch.point, nearest.touch.normal}.order())
        touches.push_back(touch);
    else if (nearest.gap < infinity)
        touches.push_back(nearest.touch);
    else
        addEvent(touch.kind == TouchKind::Contact ? sightings.back().touch : touch, TouchPhase::End, 1);
}

/// For one pair of parts. The earliest sighting comes first.
CAROM_INLINE void TouchChanges::noteNew(std::span<const Sighting> sightings) {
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

CAROM_INLINE TouchEvent& TouchChanges::addEvent(const TouchRecord& touch, TouchPhase phase, float time) {
    return appendMade(partEvents, [&] { return TouchEvent{published(touch), phase, time, 0}; });
}

/// For one pair of bodies and kind, whose part events are those from `firstEvent` on.
void TouchChanges::noteBodies(std::size_t firstEvent, bool touchedBefore, bool touchesNow) {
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
