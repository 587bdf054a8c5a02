#include "report/touch_changes.hpp"

namespace carom::detail {
namespace {

constexpr std::size_t touchesPerStretch = 48; // It changes only cost.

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

} // namespace

void TouchChanges::reserveScratch(std::size_t count) {
    // There is one more for the last key, and an entry that yields nothing writes past the end of the lists.
    if (count + 2 <= m_old.size())
        return;
    const auto resize = [size = count + count / 2 + 2](auto&... lists) { (lists.resize(size), ...); };
    resize(m_old, m_seen, m_runs, m_unrenewed, m_lasting, m_groups);
    // No touch or sighting accounts for more than two notices.
    m_notices.resize(2 * m_old.size());
    m_order.resize(2 * m_old.size());
}

void TouchChanges::clear() {
    touches.clear();
    partEvents.clear();
    bodyEvents.clear();
}

/// A stretch of touches that all last, with no sighting among them, is simply copied.
void TouchChanges::find(const State& state, std::span<const TouchRecord> before, const float* gaps,
                        std::span<Sighting> seen) {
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
        touches.insert(touches.end(), before.data() + first, before.data() + end);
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
    m_noticeCount = 0;
    enterOld(state, before, gaps);
    sortSightings(seen);
    enterSightings(seen);
    const std::span groups = merge(gaps);
    for (const TouchRecord* touch : std::span{m_lasting}.first(groups.back().total.touches()))
        touches.push_back(*touch);
    addEvents(groups);
}

/// Returns the place of the notice.
CAROM_INLINE std::uint32_t TouchChanges::noteEnd(const TouchRecord& touch, float time) {
    remake(m_notices[m_noticeCount], [&] {
        return Notice{&touch, {touch.point, touch.normal}, time, 0, TouchPhase::End};
    });
    return m_noticeCount++;
}

/// Makes an entry of each old touch, as if it had no sighting.
CAROM_NOINLINE void TouchChanges::enterOld(const State& state, std::span<const TouchRecord> before, const float* gaps) {
    const std::span entries = m_old;
    std::uint32_t* unrenewed = m_unrenewed.data();
    for (std::uint32_t i = 0; i < before.size(); ++i) {
        remake(entries[i].key, [&] { return TouchKey{before[i]}; });
        entries[i].touch = &before[i];
        entries[i].yield = Tally::of(1, 0);
        *unrenewed = i;
        unrenewed += bitIf(!(gaps[i] < infinity));
    }
    entries[before.size()].key = TouchKey::last();
    for (const std::uint32_t i : std::span{m_unrenewed.data(), unrenewed}) {
        const Fate fate = fateOf(state, before[i]);
        if (fate == Fate::Rests)
            continue;
        if (fate == Fate::Destroyed)
            entries[i].key.group -= TouchKey::existing;
        entries[i].yield = Tally::of(0, 1);
        entries[i].notice = noteEnd(before[i], fate == Fate::Parts ? 1.F : 0.F);
    }
}

/// Also gives each the key of an entry. Those of one pair of bodies mostly come in order, since gates are in the order
/// of their parts.
CAROM_NOINLINE void TouchChanges::sortSightings(std::span<Sighting> seen) {
    const std::span entries = m_seen;
    const auto fillKeys = [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i)
            remake(entries[i].key, [&] { return TouchKey{seen[i].touch}; });
    };
    fillKeys(0, seen.size());
    entries[seen.size()].key = TouchKey::last();
    for (std::size_t i = 1; i < seen.size(); ++i) {
        if (entries[i - 1].key < entries[i].key || !(seen[i] < seen[i - 1])) [[likely]]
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

/// Makes one entry of the sightings of each two parts, as if those had no old touch.
CAROM_NOINLINE void TouchChanges::enterSightings(std::span<const Sighting> seen) {
    const std::span entries = m_seen;
    std::size_t count = 0;
    for (std::size_t i = 0, end = 1; i < seen.size(); i = end++, ++count) {
        const Sighting& first = seen[i];
        const Sighting* nearest = &first;
        float impulse = first.impulse;
        for (; entries[end].key == entries[i].key; ++end) {
            impulse += seen[end].impulse;
            nearest = nearnessOf(seen[end].gap, seen[end].touch) < nearnessOf(nearest->gap, nearest->touch) ? &seen[end]
                                                                                                            : nearest;
        }
        m_runs[count] = {nearest, &seen[end - 1]};
        const unsigned begins = bitIf(first.time <= 1);
        const unsigned lasts = bitIf(nearest->gap < infinity);
        Entry& entry = entries[count];
        entry.key = entries[i].key;
        entry.touch = &nearest->touch;
        entry.yield = Tally::of(begins & lasts, begins * (2 - lasts));
        entry.notice = m_noticeCount;
        remake(m_notices[m_noticeCount++], [&] {
            const Frame contact = first.start.value_or(Frame{first.touch.point, first.touch.normal});
            return Notice{&first.touch, contact, first.time, impulse, TouchPhase::Begin};
        });
        if (lasts == 0)
            noteEnd(seen[end - 1].touch, 1);
    }
    entries[count].key = TouchKey::last();
}

/// Makes the entry of some sightings speak for their old touch too. A touch that ends keeps its last point, unless it
/// is a contact that was pushed since. Sweeps have no say in that, since not every lasting touch gets one.
CAROM_INLINE void TouchChanges::reconcile(const Entry& old, float gap, Entry& seen) {
    const auto [nearest, last] = m_runs[static_cast<std::size_t>(&seen - m_seen.data())];
    const TouchRecord& touch = *old.touch;
    seen.yield = Tally::of(1, 0);
    if (gap < infinity && nearnessOf(gap, touch) <= nearnessOf(nearest->gap, nearest->touch)) {
        seen.touch = &touch;
    } else if (!(nearest->gap < infinity)) {
        seen.yield = Tally::of(0, 1);
        seen.notice = noteEnd(touch.kind == TouchKind::Contact ? last->touch : touch, 1);
    }
}

/// Returns the start of each group, and then the end of the last.
CAROM_NOINLINE std::span<const TouchChanges::GroupStart> TouchChanges::merge(const float* gaps) {
    const std::span lasting = m_lasting;
    const std::span order = m_order;
    const Entry* old = m_old.data();
    Entry* seen = m_seen.data();
    GroupStart* groups = m_groups.data();
    std::uint64_t group = 0;
    const std::size_t earlier = partEvents.size();
    for (Tally total;;) {
        const std::size_t oldWaits = bitIf(seen->key < old->key);
        const std::size_t seenWaits = bitIf(old->key < seen->key);
        const Entry& entry = *selected<const Entry*>(seenWaits != 0, old, seen);
        groups->total = total;
        groups->old = old;
        groups += bitIf(std::exchange(group, entry.key.group) != entry.key.group);
        if (oldWaits == seenWaits) [[unlikely]] {
            if (group == TouchKey::last().group)
                return {m_groups.data(), groups};
            reconcile(*old, gaps[old - m_old.data()], *seen);
        }
        // The game's thread has read the last step's events where addEvents() will write these.
        claim(partEvents, earlier + total.events());
        // What the entry does not yield is overwritten.
        lasting[total.touches()] = entry.touch;
        order[total.events()] = entry.notice;
        order[total.events() + std::size_t{1}] = entry.notice + 1;
        total = total + entry.yield;
        old += 1 - oldWaits;
        seen += 1 - seenWaits;
    }
}

CAROM_NOINLINE void TouchChanges::addEvents(std::span<const GroupStart> groups) {
    const std::size_t earlier = partEvents.size();
    for (const std::uint32_t place : std::span{m_order}.first(groups.back().total.events())) {
        const Notice& notice = m_notices[place];
        TouchEvent& event = appendMade(partEvents, [&] {
            return TouchEvent{published(*notice.touch), notice.phase, notice.time, notice.impulse};
        });
        event.point = notice.contact.position;
        event.normal = notice.contact.rotation;
    }
    const std::span events = std::span{partEvents}.subspan(earlier);
    for (std::size_t i = 1; i < groups.size(); ++i) {
        const GroupStart& start = groups[i - 1];
        const GroupStart& end = groups[i];
        const bool touchedBefore = start.old != end.old;
        const bool touchesNow = start.total.touches() != end.total.touches();
        if ((bitIf(touchedBefore) & bitIf(touchesNow)) == 0)
            addBodyEvents(sliceOf(events, {start.total.events(), end.total.events()}), touchedBefore, touchesNow);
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
