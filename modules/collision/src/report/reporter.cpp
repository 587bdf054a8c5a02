#include "report/reporter.hpp"

#include "model/tolerances.hpp"
#include "report/path.hpp"

#include <functional>

namespace carom::detail {

void Reporter::clear() {
    partEvents.clear();
    bodyEvents.clear();
    hits.clear();
}

void Reporter::report(Core& core, PairFinder& finder, float skin) {
    State& state = core.state;
    const float solidMargin = tolerance::contactMargin + skin;
    makeRoom(state);
    m_pairs.clear();
    m_pushes.clear();
    if (state.seekers > 0) {
        std::ranges::sort(core.corners, {}, [](const Corner& corner) {
            return std::tuple{corner.slot, corner.time, corner.offset.x, corner.offset.y, corner.turned};
        });
        collectPoseSweeps(state, m_sweeps);
        findPairs(core, finder, solidMargin);
        collectPushes(core);
    }
    const std::uint32_t shares =
        core.workers.share(m_pairs.size(), 128, [&](Share share) { scanShare(core, share, solidMargin); });

    ShareData& all = m_shares[0];
    const auto join = [](auto& whole, const auto& more) { whole.insert(whole.end(), more.begin(), more.end()); };
    core.count(all.findings.descent);
    for (const ShareData& more : std::span{m_shares}.subspan(1, shares - 1)) {
        join(all.findings.strikes, more.findings.strikes);
        join(all.changes.touches, more.changes.touches);
        join(all.changes.partEvents, more.changes.partEvents);
        join(all.changes.bodyEvents, more.changes.bodyEvents);
        core.count(more.findings.descent);
    }
    std::swap(state.touches, all.changes.touches);
    std::swap(partEvents, all.changes.partEvents);
    std::swap(bodyEvents, all.changes.bodyEvents);
    sortByTime(partEvents);
    sortByTime(bodyEvents);
    deliverStrikes(state);
}

/// Leaves room for a step that is much busier than those so far, so that it need not allocate.
void Reporter::makeRoom(State& state) {
    const std::size_t room = state.seekers > 0 ? std::bit_ceil(std::min<std::size_t>(state.seekers, 16'000) + 64) : 0;
    const auto reserve = [room](auto&... arrays) { (arrays.reserve(room), ...); };
    reserve(partEvents, bodyEvents, hits, state.touches, m_pairs, m_pushes, m_order, m_sorted);
    for (ShareData& data : m_shares) {
        reserve(data.findings.sightings, data.findings.strikes, data.merged);
        reserve(data.changes.touches, data.changes.partEvents, data.changes.bodyEvents);
    }
}

void Reporter::measurePaths(const Core& core, PairFinder& finder, float solidMargin) const {
    const State& state = core.state;
    finder.boxes.resize(state.active.size());
    finder.interests.resize(state.active.size());
    core.workers.forEach(state.active.size(), 512, [&](std::uint32_t slot) {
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

void Reporter::findPairs(Core& core, PairFinder& finder, float solidMargin) {
    measurePaths(core, finder, solidMargin);
    std::uint32_t traits = 0;
    for (const Interest& interest : finder.interests)
        traits |= interest.has;
    for (const IdPair pair : finder.findSparse(core, trait::wants, (traits & trait::wants) >> trait::wantShift))
        append(m_pairs, std::min(pair.a, pair.b), std::max(pair.a, pair.b));
    if (!std::ranges::is_sorted(m_pairs))
        std::ranges::sort(m_pairs, {}, [](IdPair pair) { return std::uint64_t{pair.a} << 32U | pair.b; });
}

/// A share has a run of the pairs, and the pushes and earlier touches from its first pair up to the next share's.
void Reporter::scanShare(Core& core, Share share, float solidMargin) {
    const Range range = share.of(m_pairs.size());
    const auto ownOf = [&](const auto& sorted, auto touchOf) {
        const auto bodiesOf = [&](const auto& item) {
            return IdPair{std::invoke(touchOf, item).a.index, std::invoke(touchOf, item).b.index};
        };
        const auto from = [&](std::uint32_t pair) {
            return std::ranges::lower_bound(sorted, m_pairs[pair], {}, bodiesOf);
        };
        return std::span{range.begin > 0 ? from(range.begin) : sorted.begin(),
                         range.end < m_pairs.size() ? from(range.end) : sorted.end()};
    };
    auto& [findings, merged, changes] = static_cast<ShareData&>(m_shares[share.index]);
    findings.sightings.clear();
    findings.strikes.clear();
    findings.descent = core.descent(share);
    scanPairs(core, m_sweeps, solidMargin, std::span{m_pairs}.subspan(range.begin, range.size()), findings);

    const auto pushes = ownOf(m_pushes, &Sighting::touch);
    merged.clear();
    if (!pushes.empty())
        std::merge(findings.sightings.begin(), findings.sightings.end(), pushes.begin(), pushes.end(),
                   std::back_inserter(merged));
    changes.find(core.state, ownOf(core.state.touches, std::identity{}), pushes.empty() ? findings.sightings : merged);
}

void Reporter::collectPushes(const Core& core) {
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
        m_pushes.push_back({touch, push.time, infinity, push.impulse});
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
    std::sort(m_pushes.begin(), m_pushes.end());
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
    const std::vector<Strike>& strikes = m_shares[0].findings.strikes;
    m_order.clear();
    for (std::uint32_t i = 0; i < strikes.size(); ++i)
        m_order.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(strikes[i].time + 0.F)} << 32U | i);
    std::ranges::sort(m_order);
    for (const std::uint64_t order : m_order) {
        const Strike& strike = strikes[order & 0xFFFFFFFFU];
        const StrikeLog::Key& key = strike.key;
        Details& attacker = state.details[key.attacker.index];
        if (attacker.spent && !attacker.hitRules.pierce)
            continue;
        attacker.spent = true;

        if (attacker.hitRules.pierce)
            state.strikes.note(state, key);
        hits.push_back({key.attacker, key.target, Part{key.weapon}, Part{strike.part->part}, strike.point,
                        strike.normal, strike.time});
    }
}

} // namespace carom::detail
