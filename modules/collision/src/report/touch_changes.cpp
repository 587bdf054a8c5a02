#include "report/touch_changes.hpp"

namespace carom::detail {
namespace {

// These change only cost.
constexpr std::size_t claimedAhead = 16; // Touches, and events.
constexpr std::size_t touchesPerStretch = 48;
constexpr std::size_t mostSightingsPerStretch = 4; // With more on average, hardly any stretch is without one.

/// What becomes of a touch that was neither renewed nor seen.
enum class Fate : std::uint8_t {
    Rests,       ///< It lasts, since both bodies rest and a step does not look at those.
    Parts,       ///< It ends with the step.
    SwitchedOff, ///< It ends at the start of the step, as does the next.
    Destroyed
};

CAROM_INLINE Fate fateOf(const State& state, const TouchRecord& touch) {
    if (!state.contains(touch.a) || !state.contains(touch.b))
        return Fate::Destroyed;
    const Body& a = state.bodies[touch.a.index];
    const Body& b = state.bodies[touch.b.index];
    if (a.disabled || b.disabled)
        return Fate::SwitchedOff;
    return a.slot == none && b.slot == none ? Fate::Rests : Fate::Parts;
}

CAROM_INLINE void writeEvent(const TouchRecord& touch, TouchPhase phase, float time, float impulse, TouchEvent& event) {
    publish(touch, event);
    event.phase = phase;
    event.time = time;
    event.impulse = impulse;
}

CAROM_INLINE void writeEnd(const TouchRecord& touch, float time, TouchEvent& event) {
    writeEvent(touch, TouchPhase::End, time, 0, event);
}

/// The sightings of two parts.
struct Run {
    explicit Run(const Sighting& one) : first(&one), nearest(&one), last(&one), impulse(one.impulse) {}

    void add(const Sighting& one) {
        impulse += one.impulse;
        nearest = nearnessOf(one.gap, one.touch) < nearnessOf(nearest->gap, nearest->touch) ? &one : nearest;
        last = &one;
    }
    [[nodiscard]] bool endsNear() const { return nearest->gap < infinity; }

    const Sighting* first;
    const Sighting* nearest;
    const Sighting* last;
    float impulse;
};

/// For parts that had no touch.
CAROM_INLINE void addNew(const Run& run, TouchRecord*& touch, TouchEvent*& event) {
    const Sighting& first = *run.first;
    if (!(first.time <= 1))
        return;
    writeEvent(first.touch, TouchPhase::Begin, first.time, run.impulse, *event);
    event->point = first.start.position;
    event->normal = first.start.rotation;
    ++event;
    if (run.endsNear())
        *touch++ = run.nearest->touch;
    else
        writeEnd(run.last->touch, 1, *event++);
}

/// For parts that had one, which was renewed with `gap`. A touch that ends keeps its last point, unless it is a contact
/// that was pushed since. Sweeps have no say in that, since not every lasting touch gets one.
CAROM_INLINE void addKnown(const Run& run, const TouchRecord& old, float gap, TouchRecord*& touch, TouchEvent*& event) {
    if (gap < infinity && nearnessOf(gap, old) <= nearnessOf(run.nearest->gap, run.nearest->touch))
        *touch++ = old;
    else if (run.endsNear())
        *touch++ = run.nearest->touch;
    else
        writeEnd(old.kind == TouchKind::Contact ? run.last->touch : old, 1, *event++);
}

} // namespace

void TouchChanges::reserveScratch(std::size_t count) {
    // There is one more for the last key, and for the end of the last group.
    if (count + 1 <= m_outcomes.size())
        return;
    const auto resize = [size = count + count / 2 + 1](auto&... lists) { (lists.resize(size), ...); };
    resize(m_outcomes, m_partings, m_keys, m_groups);
}

void TouchChanges::start(const Workers& workers) {
    m_isShared = workers.areInUse();
    touches.clear();
    partEvents.clear();
    bodyEvents.clear();
}

/// A stretch of touches that all last, with no sighting among them, is simply copied.
void TouchChanges::find(const State& state, std::span<const TouchRecord> before, const float* gaps,
                        std::span<Sighting> seen) {
    if (seen.size() * touchesPerStretch > mostSightingsPerStretch * before.size())
        return findByMerging(state, before, gaps, seen);
    std::size_t done = 0;
    for (std::size_t first = 0, end = 0; first < before.size(); first = end) {
        end = std::min(first + touchesPerStretch, before.size());
        while (end < before.size() && bodiesOf(before[end]) == bodiesOf(before[end - 1]))
            ++end;
        std::size_t calm = first;
        while (calm < end && (gaps[calm] < infinity || fateOf(state, before[calm]) == Fate::Rests))
            ++calm;
        if (calm < end)
            continue;
        const auto next = std::ranges::lower_bound(seen, bodiesOf(before[first]), {}, bodiesSeen);
        if (next != seen.end() && bodiesSeen(*next) <= bodiesOf(before[end - 1]))
            continue;
        findByMerging(state, before.subspan(done, first - done), gaps + done, {seen.begin(), next});
        touches.close(std::copy(before.data() + first, before.data() + end, touches.open(end - first)));
        seen = {next, seen.end()};
        done = end;
    }
    findByMerging(state, before.subspan(done), gaps + done, seen);
}

void TouchChanges::findByMerging(const State& state, std::span<const TouchRecord> before, const float* gaps,
                                 std::span<Sighting> seen) {
    if (before.empty() && seen.empty())
        return;
    reserveScratch(before.size() + seen.size());
    const std::span partings = judgeOld(state, before, gaps);
    sortSightings(seen);
    const std::size_t spare = m_isShared ? claimedAhead + 1 : 0;
    const Progress start{before.data(), touches.open(before.size() + seen.size() + spare),
                         partEvents.open(partings.size() + 2 * seen.size() + spare)};
    const std::span groups = merge(before, gaps, seen, start);
    for (const auto [touch, time] : partings)
        writeEnd(before[touch], time, *m_outcomes[touch].event);
    touches.close(groups.back().touch);
    partEvents.close(groups.back().event);
    addBodyEvents(groups);
}

/// Gives each old touch the outcome that it has with no sighting.
CAROM_NOINLINE std::span<const TouchChanges::Parting>
TouchChanges::judgeOld(const State& state, std::span<const TouchRecord> before, const float* gaps) {
    const std::span outcomes = m_outcomes;
    Parting* unrenewed = m_partings.data();
    for (std::uint32_t i = 0; i < before.size(); ++i) {
        outcomes[i].lasts = 1;
        outcomes[i].lost = 0;
        unrenewed->touch = i;
        unrenewed += bitIf(!(gaps[i] < infinity));
    }
    Parting* parting = m_partings.data();
    for (const Parting& one : std::span{m_partings.data(), unrenewed}) {
        const std::uint32_t i = one.touch;
        const Fate fate = fateOf(state, before[i]);
        if (fate == Fate::Rests)
            continue;
        outcomes[i].lasts = 0;
        outcomes[i].lost = fate == Fate::Destroyed ? TouchKey::existing : 0;
        *parting++ = {i, fate == Fate::Parts ? 1.F : 0.F};
    }
    return {m_partings.data(), parting};
}

/// Also gives each its key. Those of one pair of bodies mostly come in order, since gates are in the order
/// of their parts.
CAROM_NOINLINE void TouchChanges::sortSightings(std::span<Sighting> seen) {
    const std::span keys = m_keys;
    const auto fillKeys = [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i)
            remake(keys[i], [&] { return TouchKey{seen[i].touch}; });
    };
    fillKeys(0, seen.size());
    keys[seen.size()] = TouchKey::last();
    for (std::size_t i = 1; i < seen.size(); ++i) {
        if (keys[i - 1] < keys[i] || !(seen[i] < seen[i - 1])) [[likely]]
            continue;
        const auto isOfPair = [&](std::size_t other) { return bodiesSeen(seen[other]) == bodiesSeen(seen[i]); };
        std::size_t first = i;
        std::size_t end = i;
        while (first > 0 && isOfPair(first - 1))
            --first;
        while (end < seen.size() && isOfPair(end))
            ++end;
        std::sort(seen.data() + first, seen.data() + end);
        fillKeys(first, end);
        i = end - 1;
    }
}

/// Returns the start of each group, and then the end of the last.
CAROM_NOINLINE std::span<const TouchChanges::Progress> TouchChanges::merge(std::span<const TouchRecord> before,
                                                                           const float* gaps,
                                                                           std::span<const Sighting> seen,
                                                                           Progress at) {
    const TouchRecord* const end = before.data() + before.size();
    const TouchKey* key = m_keys.data();
    Outcome* outcome = m_outcomes.data();
    Progress* groups = m_groups.data();
    const bool claims = m_isShared;
    std::uint64_t group = 0;
    const auto enter = [&](std::uint64_t next) {
        if (claims) {
            claim(std::as_bytes(std::span{at.touch + claimedAhead, 1}));
            claim(std::as_bytes(std::span{at.event + claimedAhead, 1}));
        }
        *groups = {at.old, at.touch, at.event};
        groups += bitIf(std::exchange(group, next) != next);
    };
    for (const Sighting* next = seen.data();;) {
        const TouchKey limit = *key;
        bool isKnown = false;
        for (; at.old != end; ++at.old, ++outcome) {
            TouchKey old{*at.old};
            old.group -= outcome->lost;
            if (!(old < limit)) {
                isKnown = old == limit;
                break;
            }
            enter(old.group);
            const std::size_t lasts = outcome->lasts;
            *at.touch = *at.old;
            outcome->event = at.event;
            at.touch += lasts;
            at.event += 1 - lasts;
        }
        enter(limit.group);
        if (limit.group == TouchKey::last().group)
            return {m_groups.data(), groups};
        Run run{*next++};
        while (*++key == limit)
            run.add(*next++);
        if (isKnown) {
            addKnown(run, *at.old, gaps[at.old - before.data()], at.touch, at.event);
            ++at.old;
            outcome++->event = &m_unused;
        } else {
            addNew(run, at.touch, at.event);
        }
    }
}

CAROM_NOINLINE void TouchChanges::addBodyEvents(std::span<const Progress> groups) {
    for (std::size_t i = 1; i < groups.size(); ++i) {
        const Progress& start = groups[i - 1];
        const Progress& end = groups[i];
        const bool touchedBefore = start.old != end.old;
        const bool touchesNow = start.touch != end.touch;
        if ((bitIf(touchedBefore) & bitIf(touchesNow)) == 0)
            addBodyEvents({start.event, end.event}, touchedBefore, touchesNow);
    }
}

/// From the part events of one group.
void TouchChanges::addBodyEvents(std::span<const TouchEvent> events, bool touchedBefore, bool touchesNow) {
    const TouchEvent* begin = nullptr;
    const TouchEvent* end = nullptr;
    float impulse = 0;
    for (const TouchEvent& event : events) {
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
