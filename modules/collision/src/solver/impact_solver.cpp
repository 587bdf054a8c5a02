#include "solver/impact_solver.hpp"

#include "contact/rules.hpp"
#include "solver/impulse.hpp"

namespace carom::detail {
namespace {

/// Radians a step, past which a lasting contact no longer says where a body's corners went.
constexpr float wildTurn = 0.6F;

/// Three quarters of the smallest of a sample of boxes.
float slackFor(std::span<const Rect> boxes) {
    float side = infinity;
    for (std::size_t i = 0; i < boxes.size(); i += boxes.size() / 16 + 1)
        side = std::min(side, std::abs(std::max(boxes[i].size().x, boxes[i].size().y)));
    return side < infinity ? 0.75F * side : 0;
}

/// Whether the bodies' paths are too short to close a gap.
bool staysClear(const Core& core, IdPair bodies, float clearance) {
    if (clearance == infinity)
        return true;
    const Body& a = core.state.bodies[bodies.a];
    const Body& b = core.state.bodies[bodies.b];
    const Motion& motionA = core.motions[a.slot];
    const Motion motionB = core.motionOf(b);
    const float seconds = core.seconds;
    const float way = (length(motionA.velocity - motionB.velocity) +
                       manhattan(motionA.acceleration - motionB.acceleration) * seconds / 2) *
                      seconds;
    return way < clearance &&
           way + swingOf(a, motionA.spin * seconds, b, motionB.spin * seconds, manhattan(b.center - a.center) + way) <
               clearance;
}

IdPair ordered(const State& state, std::uint32_t dynamic, std::uint32_t other) {
    const Body& body = state.bodies[other];
    return body.isDynamic() && !body.isAsleep() && other < dynamic ? IdPair{other, dynamic} : IdPair{dynamic, other};
}

} // namespace

void ImpactSolver::solve(Core& core, const Input& input) {
    State& state = core.state;
    m_finder = &input.finder;
    m_graph = &input.graph;
    m_tracks.assign(state.active.size(), {});
    m_forecasts.clear();
    m_freeForecasts.clear();
    m_descent = core.descent();
    m_budget = tolerance::impactsPerStep + tolerance::impactsPerActiveBody * state.active.size();
    m_slack = 0;
    m_mostSlack = slackFor(m_finder->boxes);
    m_strays.clear();

    for (const std::uint32_t slot : input.pushed) {
        const bool wild =
            std::abs(core.motions[slot].spin) * core.seconds > wildTurn && state.bodies[state.active[slot]].lever > 0;
        m_tracks[slot].version = wild ? 1 : 0;
    }
    forecastPairs(core, input);
    // The resting solver may have sent a body where the broad phase did not look.
    m_moved.clear();
    for (const std::uint32_t slot : input.pushed) {
        if (updateBox(core, slot))
            m_moved.push_back(state.active[slot]);
    }
    for (const std::uint32_t body : m_moved) {
        forEachNeighbour(core, body, [&](IdPair pair) {
            if (std::ranges::binary_search(input.pairs, pair))
                return;
            if (const auto found = forecastPair(core, pair, 0, m_descent))
                enqueue(core, *found);
        });
    }
    while (const auto impact = next(core))
        resolve(core, *impact);
    core.count(m_descent);
}

void ImpactSolver::forecastPairs(Core& core, const Input& input) {
    const std::uint32_t shares = core.workers.share(input.pairs.size(), 512, [&](Share share) {
        ShareData& data = m_shares[share.index];
        data.forecasts.clear();
        data.descent = core.descent(share);
        const Range range = share.of(input.pairs.size());
        for (std::uint32_t i = range.begin; i < range.end; ++i) {
            const IdPair pair = input.pairs[i];
            const Body& a = core.state.bodies[pair.a];
            const bool wild = versionOf(a) + versionOf(core.state.bodies[pair.b]) > 0;
            if (wild ? !a.isDynamic() : staysClear(core, pair, input.clearances[i]))
                continue;
            if (const auto found = forecastPair(core, pair, 0, data.descent))
                data.forecasts.push_back(*found);
        }
    });
    for (const ShareData& data : std::span{m_shares}.first(shares)) {
        core.count(data.descent);
        for (const Forecast& found : data.forecasts)
            enqueue(core, found);
    }
}

std::optional<Forecast> ImpactSolver::forecastPair(const Core& core, IdPair bodies, float now, Descent& descent) const {
    const Body& a = core.state.bodies[bodies.a];
    const Body& b = core.state.bodies[bodies.b];
    const auto isStuck = [&](const Body& body) {
        return !body.isDynamic() || body.isAsleep() || m_tracks[body.slot].held;
    };
    if ((isStuck(a) && isStuck(b)) || !core.mayMeet(bodies.a, bodies.b))
        return std::nullopt;
    // Lasting contacts hold only while both bodies follow the resting solver's paths.
    const bool undisturbed = versionOf(a) + versionOf(b) == 0;
    const BodyPair* pair = undisturbed && m_graph->nodeOf(a.slot) != none ? core.state.contacts.find(bodies) : nullptr;
    return forecast(core, bodies, now, pair != nullptr ? core.state.contacts.of(*pair) : std::span<const LeafContact>{},
                    descent);
}

void ImpactSolver::enqueue(const Core& core, const Forecast& found) {
    if (m_freeForecasts.empty()) {
        m_freeForecasts.push_back(countOf(m_forecasts));
        m_forecasts.emplace_back();
    }
    const std::uint32_t index = m_freeForecasts.back();
    m_freeForecasts.pop_back();
    m_forecasts[index] = found;
    const auto& bodies = core.state.bodies;
    m_queue.push_back(
        {found.time, found.bodies, {versionOf(bodies[found.bodies.a]), versionOf(bodies[found.bodies.b])}, index});
    std::push_heap(m_queue.begin(), m_queue.end());
}

std::optional<Forecast> ImpactSolver::next(const Core& core) {
    const auto& bodies = core.state.bodies;
    const auto isFixed = [&](std::uint32_t body) { return bodies[body].type == BodyType::Static; };
    std::optional<Forecast> result;
    while (!m_queue.empty()) {
        const Entry entry = m_queue.front();
        const Forecast& found = m_forecasts[entry.forecast];
        const bool valid =
            entry.versions == std::array{versionOf(bodies[entry.bodies.a]), versionOf(bodies[entry.bodies.b])};
        if (valid && !result) {
            result = found;
        } else if (valid) {
            // Static bodies side by side act as one floor.
            const float speed = manhattan(core.motions[bodies[entry.bodies.a].slot].velocity);
            if (entry.bodies.a != result->bodies.a || !isFixed(entry.bodies.b) ||
                !result->isLevelWith(found.time, found.near, speed))
                break;
            result->widen(found.near);
        }
        m_freeForecasts.push_back(entry.forecast);
        std::pop_heap(m_queue.begin(), m_queue.end());
        m_queue.pop_back();
        if (result && !isFixed(result->bodies.b))
            break;
    }
    return result;
}

void ImpactSolver::resolve(Core& core, const Forecast& impact) {
    const IdPair ids = impact.bodies;
    const Body& a = core.state.bodies[ids.a];
    const Body& b = core.state.bodies[ids.b];
    const float now = impact.time;
    if (b.isAsleep())
        wake(core, ids.b);
    const auto isSpent = [&](const Body& body) {
        return body.isDynamic() && m_tracks[body.slot].work >= tolerance::impactsPerBody;
    };
    const auto ownMotion = [&](const Body& body) {
        Motion motion = core.motionOf(body).from(now);
        if (body.finalVelocity) {
            motion.velocity = body.velocity;
            motion.spin = body.spin;
        }
        return motion;
    };
    if (m_budget == 0 || isSpent(a) || isSpent(b)) {
        for (const std::uint32_t body : {ids.a, ids.b})
            hold(core, body, now);
    } else {
        Motion motionA = ownMotion(a);
        Motion motionB = ownMotion(b);
        const Vec2 offsetB = motionB.offset;
        motionB.offset += b.center - a.center;
        const Proximity& near = impact.near;
        const Vec2 point = near.middle();
        const float closing =
            -dot(relativeVelocity(motionA, point - motionA.offset, motionB, point - motionB.offset), near.normal);
        const bool bounces = restitutionOf(a, b) > 0 && std::abs(closing) > bounceThreshold(core, ids, near.normal);
        if (near.count > 0) {
            const float impulse =
                resolveImpact({a, motionA}, {b, motionB}, near, bounces ? restitutionOf(a, b) : 0, frictionOf(a, b));
            core.pushes.push_back({ids, impact.partA, impact.partB, (a.center + point).rounded(), near.normal,
                                   now / core.seconds, impulse});
            ++core.counters.impacts;
        }
        --m_budget;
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
    lookAround(core, ids.a, now, none);
    if (b.isDynamic())
        lookAround(core, ids.b, now, ids.a);
}

/// Its island has no contacts until the next step, so it floats until then.
void ImpactSolver::wake(Core& core, std::uint32_t body) {
    core.activate(body);
    for (auto slot = countOf(m_tracks); slot < core.state.active.size(); ++slot) {
        const Body& woken = core.state.bodies[core.state.active[slot]];
        const Extent& solid = woken.tree->solid;
        core.motions.emplace_back();
        m_tracks.push_back({.strayed = infinity});
        m_finder->boxes.push_back(woken.bounds(solid, woken.center.rounded(), woken.rotation));
        m_finder->interests.push_back({0, 0, solid.layers, solid.masks});
        m_strays.insert(slot, m_finder->boxes.back());
    }
}

void ImpactSolver::hold(Core& core, std::uint32_t index, float now) {
    Body& body = core.state.bodies[index];
    if (!body.isDynamic())
        return;
    Track& track = m_tracks[body.slot];
    core.counters.heldBodies += track.held ? 0 : 1;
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
    if (core.state.seekers > 0)
        core.corners.push_back({slot, motion.time, motion.offset, motion.turned});
    updateBox(core, slot);
}

bool ImpactSolver::updateBox(const Core& core, std::uint32_t slot) {
    const Body& body = core.state.bodies[core.state.active[slot]];
    const Rect box = sweptBounds(body, body.tree->solid, body.lever, core.motions[slot], core.seconds);
    Rect& old = m_finder->boxes[slot];
    const Vec2 beyond = upper(old.min - box.min, box.max - old.max);
    const float strayed = std::max(beyond.x, beyond.y);
    if (strayed <= 0)
        return false;
    old = box;
    Track& track = m_tracks[slot];
    track.strayed += strayed + padding(manhattan(box.min));
    if (track.strayed <= m_mostSlack)
        m_slack = std::max(m_slack, track.strayed);
    else
        m_strays.insert(slot, box);
    return true;
}

template <typename Visit>
void ImpactSolver::forEachNeighbour(const Core& core, std::uint32_t body, const Visit& visit) {
    const State& state = core.state;
    const std::uint32_t slot = state.bodies[body].slot;
    const Rect box = m_finder->boxes[slot];
    const Interest& mine = m_finder->interests[slot];
    Descent search{core.kernels.testGates};
    m_found.clear();
    m_finder->findActive(grown(box, m_slack), m_found);
    m_strays.commit();
    m_strays.search(box, 1, 1, search, [&](std::uint32_t other) { m_found.push_back(other); });
    for (const std::uint32_t other : m_found) {
        if (other == slot || !meet(box, m_finder->boxes[other]))
            continue;
        const Interest& theirs = m_finder->interests[other];
        if ((mine.layers & theirs.masks) != 0 && (theirs.layers & mine.masks) != 0)
            visit(ordered(state, body, state.active[other]));
    }
    core.resting.search(box, bitsOf(Role::Solid), mine.masks, search, [&](std::uint32_t other) {
        if ((state.bodies[other].tree->solid.masks & mine.layers) != 0 &&
            (state.bodies[other].tree->solid.layers & mine.masks) != 0)
            visit(IdPair{body, other});
    });
}

void ImpactSolver::lookAround(const Core& core, std::uint32_t body, float now, std::uint32_t except) {
    forEachNeighbour(core, body, [&](IdPair pair) {
        if (pair.a == except || pair.b == except)
            return;
        if (const auto found = forecastPair(core, pair, now, m_descent))
            enqueue(core, *found);
    });
}

} // namespace carom::detail
