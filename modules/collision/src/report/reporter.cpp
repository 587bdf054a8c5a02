#include "report/reporter.hpp"

#include "report/path.hpp"
#include "world/tolerances.hpp"

namespace carom::detail {
namespace {

auto bodiesAndKind(const TouchRecord& touch) {
    return std::tuple{touch.a, touch.b, touch.kind};
}

} // namespace

void Reporter::clear() {
    partEvents.clear();
    bodyEvents.clear();
    hits.clear();
}

void Reporter::report(Core& core, PairFinder& finder, float skin) {
    m_findings[0].sightings.clear();
    m_findings[0].strikes.clear();
    makeRoom(core.state);
    if (core.state.seekers > 0) {
        std::ranges::sort(core.corners, {}, [](const Corner& corner) {
            return std::tuple{corner.slot, corner.time, corner.offset.x, corner.offset.y, corner.turned};
        });
        collectPoseSweeps(core.state, m_sweeps);
        scanPairs(core, finder, tolerance::contactMargin + skin);
        addPushes(core);
        if (std::vector<Sighting>& sightings = m_findings[0].sightings;
            !std::is_sorted(sightings.begin(), sightings.end()))
            std::sort(sightings.begin(), sightings.end());
    }
    updateTouches(core.state);
    sortByTime(partEvents);
    sortByTime(bodyEvents);
    deliverStrikes(core.state);
}

/// Leaves room for a step that is much busier than those so far, so that it need not allocate.
void Reporter::makeRoom(State& state) {
    const std::size_t room = state.seekers > 0 ? std::bit_ceil(std::min<std::size_t>(state.seekers, 16'000) + 64) : 0;
    const auto reserve = [room](auto&... arrays) { (arrays.reserve(room), ...); };
    reserve(partEvents, bodyEvents, hits, state.touches, m_touches, m_order, m_sorted);
    for (Findings& findings : m_findings)
        reserve(findings.sightings, findings.strikes);
}

void Reporter::measurePaths(const Core& core, PairFinder& finder, float solidMargin) const {
    const State& state = core.state;
    finder.boxes.resize(state.active.size());
    finder.interests.resize(state.active.size());
    core.workers.forEach(state.active.size(), 1024, [&](std::uint32_t slot) {
        const Body& body = state.bodies[state.active[slot]];
        const Extent& all = body.tree->all;
        const auto seeks = (body.traits & trait::wants) >> trait::wantShift | all.roles << trait::wantShift;
        finder.interests[slot] = {body.traits, static_cast<std::uint16_t>(seeks), all.layers, all.masks};
        if (const Motion& ended = core.motions[slot];
            ended.turned == 0 && core.corners.empty() && !body.posed && !all.empty()) {
            const Vec2 halfMove = ended.offset / 2;
            const Rect end = body.bounds(all, body.center.rounded() - halfMove, body.rotation);
            finder.boxes[slot] = grown({end.min - absolute(halfMove), end.max + absolute(halfMove)},
                                       body.tree->solid.empty() ? 0 : solidMargin);
            return;
        }
        Rect box = emptyRect;
        const Path path{core, body};
        const float lever = all.coreRadius + manhattan(all.center - body.localCenter);
        for (float time = 0; time < core.seconds && !all.empty();) {
            const float end = path.nextCorner(time);
            const Motion stretch = path.from(time);
            box = merged(box, sweptBounds(body, all, lever, stretch, end));
            if (body.posed) {
                const Vec2 pivot = (body.center + stretch.offset).rounded();
                for (const PoseSweep& sweep :
                     std::ranges::equal_range(m_sweeps, state.active[slot], {}, &PoseSweep::body))
                    box = merged(box, swept(grown({pivot, pivot}, sweep.reach), stretch.velocity * (end - time)));
            }
            time = end;
        }
        finder.boxes[slot] = body.tree->solid.empty() ? box : grown(box, solidMargin);
    });
}

void Reporter::scanPairs(Core& core, PairFinder& finder, float solidMargin) {
    measurePaths(core, finder, solidMargin);
    std::uint32_t traits = 0;
    for (const Interest& interest : finder.interests)
        traits |= interest.has;
    const auto pairs = finder.findSparse(core, trait::wants, (traits & trait::wants) >> trait::wantShift);
    const std::uint32_t shares = core.workers.share(pairs.size(), 128, [&](Share share) {
        Findings& findings = m_findings[share.index];
        findings.sightings.clear();
        findings.strikes.clear();
        findings.descent = core.descent(share);
        const Range range = share.of(pairs.size());
        for (const IdPair pair : pairs.subspan(range.begin, range.size()))
            scanPair(core, m_sweeps, solidMargin, pair, findings);
        chooseStrikes(core, m_sweeps, findings);
    });
    Findings& all = m_findings[0];
    core.count(all.descent);
    for (const Findings& more : std::span{m_findings}.subspan(1, shares - 1)) {
        all.sightings.insert(all.sightings.end(), more.sightings.begin(), more.sightings.end());
        all.strikes.insert(all.strikes.end(), more.strikes.begin(), more.strikes.end());
        core.count(more.descent);
    }
}

void Reporter::addPushes(const Core& core) {
    const State& state = core.state;
    const auto isReported = [&](IdPair bodies) {
        return hasAny(state.bodies[bodies.a].report | state.bodies[bodies.b].report, Report::Contacts);
    };
    const auto add = [&](const Push& push) {
        const BodyId a = state.idOf(push.bodies.a);
        const BodyId b = state.idOf(push.bodies.b);
        const TouchRecord touch = a.index < b.index
                                      ? TouchRecord{a, b, push.partA, push.partB, push.point, push.normal}
                                      : TouchRecord{b, a, push.partB, push.partA, push.point, -push.normal};
        m_findings[0].sightings.push_back({touch, push.time, infinity, push.impulse});
    };
    for (const Push& push : core.pushes) {
        if (push.impulse > 0 && isReported(push.bodies))
            add(push);
    }
    for (const BodyPair& pair : state.contacts.pairs) {
        if (!isReported(pair.bodies))
            continue;
        for (const LeafContact& contact : state.contacts.of(pair)) {
            if (contact.total > 0)
                add({pair.bodies, contact.partA, contact.partB, pair.pivot + contact.middle(), contact.normal, 0,
                     contact.total});
        }
    }
}

/// Merges the sorted touches of the last step with the sorted sightings of this one.
void Reporter::updateTouches(State& state) {
    std::span<const TouchRecord> before = state.touches;
    std::span<const Sighting> seen = m_findings[0].sightings;
    m_touches.clear();
    const auto upcoming = [&]() -> const TouchRecord& {
        return seen.empty() || (!before.empty() && std::is_lteq(compare(before[0], seen[0].touch))) ? before[0]
                                                                                                    : seen[0].touch;
    };
    const TouchRecord* next = before.empty() && seen.empty() ? nullptr : &upcoming();
    while (next != nullptr) {
        const auto group = bodiesAndKind(*next);
        const std::size_t firstEvent = partEvents.size();
        const std::size_t firstTouch = m_touches.size();
        const bool touchedBefore = !before.empty() && bodiesAndKind(before[0]) == group;
        while (next != nullptr && bodiesAndKind(*next) == group) {
            const bool known = !before.empty() && next == before.data();
            std::size_t count = 0;
            while (count < seen.size() && seen[count].touch.partA == next->partA &&
                   seen[count].touch.partB == next->partB && bodiesAndKind(seen[count].touch) == group)
                ++count;
            noteTouch(state, known ? next : nullptr, seen.first(count));
            before = before.subspan(known ? 1 : 0);
            seen = seen.subspan(count);
            next = before.empty() && seen.empty() ? nullptr : &upcoming();
        }
        noteBodies(firstEvent, touchedBefore, m_touches.size() > firstTouch);
    }
    std::swap(state.touches, m_touches);
}

/// For one pair of parts. The earliest sighting comes first.
void Reporter::noteTouch(const State& state, const TouchRecord* before, std::span<const Sighting> sightings) {
    if (sightings.empty()) {
        const bool exist = state.contains(before->a) && state.contains(before->b);
        if (exist && state.bodies[before->a.index].slot == none && state.bodies[before->b.index].slot == none)
            m_touches.push_back(*before);
        else
            partEvents.push_back({publicTouch(*before), TouchPhase::End, exist ? 1.F : 0.F});
        return;
    }
    const Sighting& first = sightings[0];
    if (before == nullptr) {
        if (first.time > 1)
            return;
        float impulse = 0;
        for (const Sighting& sighting : sightings)
            impulse += sighting.impulse;
        partEvents.push_back({publicTouch(first.touch), TouchPhase::Begin, first.time, impulse});
    }
    const Sighting& nearest = *std::ranges::min_element(sightings, {}, &Sighting::gap);
    if (nearest.gap < infinity)
        m_touches.push_back(nearest.touch);
    else
        partEvents.push_back({publicTouch(sightings.back().touch), TouchPhase::End, 1});
}

/// For one pair of bodies and kind, whose part events are those from `firstEvent` on.
void Reporter::noteBodies(std::size_t firstEvent, bool touchedBefore, bool touchesNow) {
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

/// Stable, without std::stable_sort's allocation.
void Reporter::sortByTime(std::vector<TouchEvent>& events) {
    if (std::ranges::is_sorted(events, {}, &TouchEvent::time))
        return;
    m_order.clear();
    for (std::uint32_t i = 0; i < events.size(); ++i)
        m_order.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(events[i].time + 0.F)} << 32U | i);
    std::ranges::sort(m_order);
    m_sorted.reserve(events.capacity());
    m_sorted.assign(events.begin(), events.end());
    for (std::size_t i = 0; i < events.size(); ++i)
        events[i] = m_sorted[m_order[i] & 0xFFFFFFFFU];
}

void Reporter::deliverStrikes(State& state) {
    const std::vector<Strike>& strikes = m_findings[0].strikes;
    m_order.clear();
    for (std::uint32_t i = 0; i < strikes.size(); ++i)
        m_order.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(strikes[i].time + 0.F)} << 32U | i);
    std::ranges::sort(m_order);
    for (const std::uint64_t order : m_order) {
        const Strike& strike = strikes[order & 0xFFFFFFFFU];
        Details& attacker = state.details[strike.attacker];
        if (attacker.spent && !attacker.hitRules.pierce)
            continue;
        attacker.spent = true;
        const StrikeLog::Key key{state.idOf(strike.attacker), state.idOf(strike.target), strike.weapon->part};
        if (attacker.hitRules.pierce)
            state.strikes.note(state, key);
        hits.push_back({key.attacker, key.target, Part{key.weapon}, Part{strike.part->part}, strike.point,
                        strike.normal, strike.time});
    }
}

} // namespace carom::detail
