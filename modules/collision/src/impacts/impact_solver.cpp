#include "impacts/impact_solver.hpp"

#include "collide/rules.hpp"
#include "impacts/impulse.hpp"

#include <numeric>
#include <utility>

namespace carom::detail {
namespace {

/// Radians a step, past which a lasting contact no longer says where a body's corners went.
constexpr float wildTurn = 0.6F;

/// Active bodies from which the cache holds so little that surveys pay.
constexpr std::size_t largeWorld = 16'384;

/// Whether the bodies' paths are too short to close a gap.
bool staysClear(const Core& core, const Body& a, const Body& b, float now, float clearance) {
    const Motion& motionA = core.motions[a.slot];
    const Motion& motionB = core.motionOf(b);
    const float left = core.seconds - now;
    const float way = (length(motionA.velocityAt(now) - motionB.velocityAt(now)) +
                       manhattan(motionA.acceleration - motionB.acceleration) * left / 2) *
                      left;
    const float apart =
        manhattan(b.center - a.center) + manhattan(motionA.offsetAt(now)) + manhattan(motionB.offsetAt(now)) + way;
    return way + swingOf(a, motionA.spin * left, b, motionB.spin * left, apart) < clearance;
}

/// See tolerance::pileGive.
float giveOf(const Body& body) {
    const float width = body.tree->thinnest + 2 * body.extraRadius;
    return body.isDynamic() ? std::min(tolerance::pileGive * width, tolerance::mostPileGive) : 0;
}

float pileGive(const Body& a, const Body& b) {
    return (a.crowded || b.crowded) && restitutionOf(a, b) == 0 && !b.isAsleep() ? giveOf(a) + giveOf(b) : 0;
}

/// Whether one search around both bodies of an impact finds little more than one around each.
bool areAlike(const Body& a, const Body& b) {
    return b.isDynamic() && reachOf(a) < 4 * reachOf(b) && reachOf(b) < 4 * reachOf(a);
}

IdPair ordered(const State& state, std::uint32_t dynamic, std::uint32_t other) {
    const Body& body = state.bodies[other];
    return body.isDynamic() && !body.isAsleep() && other < dynamic ? IdPair{other, dynamic} : IdPair{dynamic, other};
}

} // namespace

void ImpactSolver::solve(Core& core, const Input& input) {
    State& state = core.state;
    m_near.start(input.finder);
    m_graph = &input.graph;
    refill(m_tracks, state.active.size());
    m_plans.clear();
    m_freePlans.clear();
    m_descent = core.descent();
    m_budget = tolerance::impactsPerStep + tolerance::impactsPerActiveBody * state.active.size();

    reviewPushed(core, input.pushed);
    m_disturbed = m_anyWild;
    forecastPairs(core, input);
    for (const std::uint32_t body : m_moved) {
        m_near.search(core, m_near.box(state.bodies[body].slot));
        for (const std::uint32_t other : m_near.neighboursOf(core, body)) {
            const IdPair pair = ordered(state, body, other);
            if (!std::ranges::binary_search(input.pairs, pair) && forecastPair(core, pair, 0, m_descent, m_forecast))
                enqueue(core, m_forecast);
        }
    }
    for (Plan impact; next(core, impact);) {
        resolve(core, impact.forecast);
        lookAfter(core, impact);
    }
    core.count(m_descent);
}

/// The resting solver may have spun a body wildly, or sent it where the broad phase did not look.
void ImpactSolver::reviewPushed(const Core& core, std::span<const std::uint32_t> pushed) {
    const auto bodyAt = [&](std::uint32_t slot) -> const Body& { return core.state.bodies[core.state.active[slot]]; };
    const auto isWild = [&](std::uint32_t slot) {
        return std::abs(core.motions[slot].spin) * core.seconds > wildTurn && bodyAt(slot).lever > 0;
    };
    const std::uint32_t shares = core.workers.share(pushed.size(), 1024, [&](Share share) {
        std::vector<std::uint32_t>& suspects = m_shares[share.index].suspects;
        suspects.clear();
        for (const std::uint32_t slot : pushed.subspan(share.of(pushed.size()).begin, share.of(pushed.size()).size())) {
            const Motion& motion = core.motions[slot];
            // Every box has the contact margin all round the body's start.
            const float way = (manhattan(motion.velocity) + std::abs(motion.spin) * bodyAt(slot).lever) * core.seconds;
            if (way > tolerance::contactMargin || isWild(slot) || isInFlight(bodyAt(slot)))
                suspects.push_back(slot);
        }
    });
    m_anyWild = false;
    m_moved.clear();
    for (const ShareData& data : std::span{m_shares}.first(shares)) {
        for (const std::uint32_t slot : data.suspects) {
            const Body& body = bodyAt(slot);
            m_tracks[slot].version = isWild(slot) ? 1 : 0;
            m_anyWild = m_anyWild || isWild(slot);
            if (m_near.update(core, slot) > (body.crowded && body.restitution == 0 ? giveOf(body) / 2 : 0) ||
                isInFlight(body))
                m_moved.push_back(core.state.active[slot]);
        }
    }
}

void ImpactSolver::forecastPairs(Core& core, const Input& input) {
    const std::uint32_t shares = core.workers.share(input.pairs.size(), 512, [&](Share share) {
        ShareData& data = m_shares[share.index];
        data.plans.assign(1, {});
        data.descent = core.descent(share);
        const Range range = share.of(input.pairs.size());
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            if (i + 8 < range.end && input.pairs.size() < core.motions.size())
                prefetchPair(core.state, core, input.pairs[i + 8], input.pairs[i + 4]);
            if (input.clearances[i] == infinity && !m_anyWild)
                continue;
            const IdPair pair = input.pairs[i];
            const Body& a = core.state.bodies[pair.a];
            const Body& b = core.state.bodies[pair.b];
            const bool wild = m_anyWild && versionOf(a) + versionOf(b) > 0;
            const bool quick = a.disc && b.disc && !a.crowded && input.clearances[i] < infinity;
            if (!a.isDynamic() ||
                (!wild && !quick && staysClear(core, a, b, 0, std::max(input.clearances[i], 0.F) + pileGive(a, b))))
                continue;
            Plan& plan = data.plans.back();
            if (!forecastPair(core, pair, 0, data.descent, plan.forecast))
                continue;
            if (core.motions.size() >= largeWorld)
                plan.survey = survey(core, plan.forecast, share, data.plans.size() - 1);
            data.plans.emplace_back();
        }
        data.plans.pop_back();
    });
    for (const ShareData& data : std::span{m_shares}.first(shares)) {
        core.count(data.descent);
        for (const Plan& plan : data.plans) {
            m_known.push_back(entryFor(core, plan.forecast, countOf(m_plans)));
            m_plans.push_back(plan);
        }
    }
    sortKnown(core.seconds);
}

Survey ImpactSolver::survey(const Core& core, const Forecast& impact, Share share, std::size_t earlier) {
    const Body& a = core.state.bodies[impact.bodies.a];
    const Body& b = core.state.bodies[impact.bodies.b];
    const float way = length(core.motions[a.slot].velocity - core.motionOf(b).velocity) * (core.seconds - impact.time);
    const bool both = !b.isAsleep() && areAlike(a, b);
    return m_near.survey(share, merged(m_near.box(a.slot), m_near.box(both ? b.slot : a.slot)), way, earlier);
}

ImpactSolver::Entry ImpactSolver::entryFor(const Core& core, const Forecast& found, std::uint32_t plan) const {
    const auto& bodies = core.state.bodies;
    // Every version is 0 until something is disturbed, and saying so spares a look at both bodies.
    if (!m_disturbed)
        return {found.time, found.bodies, {}, plan};
    return {found.time, found.bodies, {versionOf(bodies[found.bodies.a]), versionOf(bodies[found.bodies.b])}, plan};
}

/// Times are spread evenly over the step, so a pass that deals them into buckets leaves little to sort.
void ImpactSolver::sortKnown(float seconds) {
    const std::size_t buckets = m_known.size();
    const auto bucketOf = [&](const Entry& entry) {
        return buckets - 1 -
               std::min(static_cast<std::size_t>(entry.time / seconds * static_cast<float>(buckets)), buckets - 1);
    };
    refill(m_bucketStarts, buckets + 1);
    for (const Entry& entry : m_known)
        ++m_bucketStarts[bucketOf(entry)];
    std::partial_sum(m_bucketStarts.begin(), m_bucketStarts.end(), m_bucketStarts.begin());
    m_queue.reserve(m_known.capacity());
    m_queue.assign(m_known.begin(), m_known.end());
    for (const Entry& entry : m_queue)
        m_known[--m_bucketStarts[bucketOf(entry)]] = entry;
    m_queue.clear();
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
        if (m_bucketStarts[bucket + 1] > m_bucketStarts[bucket] + 1)
            std::sort(m_known.begin() + m_bucketStarts[bucket], m_known.begin() + m_bucketStarts[bucket + 1]);
    }
}

bool ImpactSolver::forecastPair(const Core& core, IdPair bodies, float now, Descent& descent, Forecast& result) const {
    const Body& a = core.state.bodies[bodies.a];
    const Body& b = core.state.bodies[bodies.b];
    const auto isStuck = [&](const Body& body) {
        return !body.isDynamic() || body.isAsleep() || m_tracks[body.slot].held;
    };
    if ((isStuck(a) && isStuck(b)) || !core.state.mayMeet(bodies.a, bodies.b))
        return false;
    if (const float give = b.isDynamic() ? pileGive(a, b) : 0; give > 0 && staysClear(core, a, b, now, give))
        return false;
    // Lasting contacts hold only while both bodies follow the resting solver's paths.
    const bool undisturbed = now == 0 && versionOf(a) + versionOf(b) == 0;
    const BodyPair* pair = undisturbed && m_graph->nodeOf(a.slot) != none ? core.state.contacts.find(bodies) : nullptr;
    return forecast(core, bodies, now, pair != nullptr ? core.state.contacts.of(*pair) : std::span<const LeafContact>{},
                    descent, result);
}

void ImpactSolver::enqueue(const Core& core, const Forecast& found) {
    if (m_freePlans.empty()) {
        m_freePlans.push_back(countOf(m_plans));
        m_plans.emplace_back();
    }
    const std::uint32_t index = m_freePlans.back();
    m_freePlans.pop_back();
    m_plans[index] = {found, {}};
    m_queue.push_back(entryFor(core, found, index));
    std::push_heap(m_queue.begin(), m_queue.end());
}

const ImpactSolver::Entry* ImpactSolver::peek() const {
    if (m_queue.empty())
        return m_known.empty() ? nullptr : &m_known.back();
    return m_known.empty() || m_known.back() < m_queue.front() ? &m_queue.front() : &m_known.back();
}

void ImpactSolver::pop(const Entry* entry) {
    m_freePlans.push_back(entry->plan);
    if (entry != m_queue.data()) {
        m_known.pop_back();
        return;
    }
    std::pop_heap(m_queue.begin(), m_queue.end());
    m_queue.pop_back();
}

/// Impacts come in order of time, from all over the world, so little of what they need is in the cache.
void ImpactSolver::prefetch(const Core& core) {
    constexpr std::size_t stages = 6;
    if (m_known.size() < stages || m_known.size() == std::exchange(m_prefetched, m_known.size()))
        return;
    const auto upcoming = [&](std::size_t ahead) -> const Plan& {
        return m_plans[m_known[m_known.size() - ahead].plan];
    };
    fetch(upcoming(stages));
    m_near.prefetchSlots(upcoming(4).survey);
    m_near.prefetchBodies(core, upcoming(2).survey);
    fetch(core.state.bodies[upcoming(2).forecast.bodies.a]);
    fetch(core.state.bodies[upcoming(2).forecast.bodies.b]);
}

bool ImpactSolver::next(const Core& core, Plan& result) {
    const auto& bodies = core.state.bodies;
    const auto isValid = [&](const Entry& entry) {
        return entry.versions[0] == versionOf(bodies[entry.bodies.a]) &&
               entry.versions[1] == versionOf(bodies[entry.bodies.b]);
    };
    const auto isStatic = [&](std::uint32_t body) { return bodies[body].type == BodyType::Static; };
    bool found = false;
    for (const Entry* entry = peek(); entry != nullptr && (!found || isStatic(result.forecast.bodies.b));
         entry = peek()) {
        const Plan& plan = m_plans[entry->plan];
        if (isValid(*entry) && !std::exchange(found, true)) {
            result = plan;
        } else if (isValid(*entry)) {
            // Static bodies side by side act as one floor.
            const float speed = manhattan(core.motions[bodies[entry->bodies.a].slot].velocity);
            if (entry->bodies.a != result.forecast.bodies.a || !isStatic(entry->bodies.b) ||
                !result.forecast.absorb(plan.forecast, speed))
                break;
        }
        pop(entry);
    }
    prefetch(core);
    return found;
}

void ImpactSolver::resolve(Core& core, const Forecast& impact) {
    const IdPair ids = impact.bodies;
    const Body& a = core.state.bodies[ids.a];
    const Body& b = core.state.bodies[ids.b];
    const float now = impact.time;
    if (b.isAsleep())
        wake(core, ids.b);
    const auto isSpent = [&](const Body& body) {
        return body.isDynamic() &&
               m_tracks[body.slot].work >= (m_budget > 0 ? tolerance::impactsPerBody : tolerance::reservedImpacts);
    };

    if (isSpent(a) || isSpent(b)) {
        for (const std::uint32_t body : {ids.a, ids.b})
            hold(core, body, now);
    } else {
        Motion motionA = ownMotion(core, a, now);
        Motion motionB = ownMotion(core, b, now);
        const Vec2 offsetB = motionB.offset;
        motionB.offset += b.center - a.center;
        const Proximity& near = impact.near;
        const Vec2 point = near.middle();
        const float closing =
            -dot(relativeVelocity(motionA, point - motionA.offset, motionB, point - motionB.offset), near.normal);
        const bool bounces = restitutionOf(a, b) > 0 && std::abs(closing) > bounceThreshold(core, ids, near.normal);
        if (near.count > 0) {
            const float impulse = resolveImpact({a, motionA}, {b, motionB}, near, bounces ? restitutionOf(a, b) : 0,
                                                frictionOf(a.friction, b.friction));
            core.pushes.push_back({ids, impact.partA, impact.partB, (a.center + point).rounded(), near.normal,
                                   now / core.seconds, impulse, closing});
            ++core.counters.impacts;
        }
        m_budget -= m_budget > 0 ? 1 : 0;
        motionB.offset = offsetB;
        for (const auto& [body, motion] : {std::pair{ids.a, motionA}, std::pair{ids.b, motionB}}) {
            if (!core.state.bodies[body].isDynamic())
                continue;
            redirect(core, body, motion);
            Track& track = m_tracks[core.state.bodies[body].slot];
            track.work = static_cast<std::uint16_t>(track.work + (bounces ? 1 : tolerance::deadImpact));
            core.state.bodies[body].finalVelocity = false;
        }
    }
}

/// Looks for what lies on the new paths of both bodies.
void ImpactSolver::lookAfter(const Core& core, const Plan& impact) {
    const IdPair ids = impact.forecast.bodies;
    const Body& a = core.state.bodies[ids.a];
    const Body& b = core.state.bodies[ids.b];
    const float now = impact.forecast.time;
    const bool alike = areAlike(a, b);
    m_near.search(core, merged(m_near.box(a.slot), m_near.box(alike ? b.slot : a.slot)), impact.survey);
    lookAround(core, ids.a, now, none);
    if (b.isDynamic() && !alike)
        m_near.search(core, m_near.box(b.slot));
    if (b.isDynamic())
        lookAround(core, ids.b, now, ids.a);
}

/// Its island has no contacts until the next step, so it floats until then.
void ImpactSolver::wake(Core& core, std::uint32_t body) {
    core.activate(body);
    for (auto slot = countOf(m_tracks); slot < core.state.active.size(); ++slot) {
        core.motions.emplace_back();
        m_tracks.emplace_back();
        m_near.addWoken(core.state.bodies[core.state.active[slot]]);
    }
}

void ImpactSolver::hold(Core& core, std::uint32_t index, float now) {
    Body& body = core.state.bodies[index];
    if (!body.isDynamic())
        return;
    Track& track = m_tracks[body.slot];
    if (!track.held)
        core.state.jammed.push_back(index);
    const Motion motion = core.motions[body.slot].from(now);
    if (!body.finalVelocity) {
        body.velocity = motion.velocity;
        body.spin = motion.spin;
    }
    track.work = tolerance::impactsPerBody;
    body.finalVelocity = track.held = true;
    redirect(core, index, {motion.offset, motion.turned, now});
}

void ImpactSolver::redirect(Core& core, std::uint32_t body, const Motion& motion) {
    const std::uint32_t slot = core.state.bodies[body].slot;
    core.motions[slot] = motion;
    limitSpeed(core.motions[slot].velocity, core.motions[slot].spin);
    ++m_tracks[slot].version;
    m_disturbed = true;
    if (core.state.seekers > 0)
        core.corners.push_back({slot, motion.time, motion.offset, motion.turned});
    m_near.update(core, slot);
}

void ImpactSolver::lookAround(const Core& core, std::uint32_t body, float now, std::uint32_t except) {
    for (const std::uint32_t other : m_near.neighboursOf(core, body)) {
        if (other != except && forecastPair(core, ordered(core.state, body, other), now, m_descent, m_forecast))
            enqueue(core, m_forecast);
    }
}

} // namespace carom::detail
