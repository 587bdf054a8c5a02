#include "impacts/impact_resolver.hpp"

#include "collide/materials.hpp"
#include "impacts/impulse.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Impacts. It changes only cost.
constexpr std::size_t fetchedAhead = 3;

/// Notes that a body's true velocity is that of `actual`, while it goes along `path`.
void setReaction(Reaction& reaction, const Motion& actual, const Motion& path) {
    reaction.velocity = actual.velocity - path.velocity;
    reaction.spin = actual.spin - path.spin;
}

} // namespace

void ImpactResolver::start(Chunk thread) {
    firstForecasts.clear();
    results.clear();
    traversal = m_runtime.traversal(thread);
    m_trial = nullptr;
}

void ImpactResolver::reserve(std::size_t impacts, std::size_t queued) {
    constexpr std::size_t neighbours = 256; // More than a body has outside a jam.
    m_queue.reserve(queued);
    m_near.reserve(neighbours);
    m_floors.reserve(neighbours / 16);
    reserveAmply(results.pushes, results.pushes.size() + impacts);
    reserveAmply(results.corners, m_state.seekers > 0 ? 2 * impacts : 0);
}

void ImpactResolver::resolveAll(std::span<const FirstForecast* const> forecasts, Clusters::Trial* trial) {
    m_trial = trial;
    m_queue.start(forecasts, m_paths.seconds);
    // No joint is awake in a trial, and none is woken.
    if (trial == nullptr)
        startFlights();
    while (const std::optional<ImpactQueue::Entry> entry = m_queue.pop()) {
        const bool fetchesAhead = m_queue.firstLeft() >= 3 * fetchedAhead &&
                                  m_queue.firstLeft() != std::exchange(m_prefetched, m_queue.firstLeft());
        if (fetchesAhead)
            prefetchBodies();
        if (entry->bodies.b == ImpactQueue::endOfChords) {
            endChords(*entry);
            continue;
        }
        if (entry->bodies.b == ImpactQueue::lookAgain) {
            lookAgain(*entry);
            continue;
        }
        if (entry->versions != versionsOf(entry->bodies))
            continue;
        const Forecast impact = m_queue.forecastOf(*entry);
        if (resolve(impact)) {
            if (fetchesAhead)
                prefetchSearches();
            lookAfter(impact);
        }
        if (trial != nullptr && trial->hasFailed())
            return;
    }
}

/// Impacts come in order of time, from all over the place, so little of what they need is in the cache.
void ImpactResolver::prefetchBodies() const {
    m_queue.prefetch(2 * fetchedAhead, 3 * fetchedAhead);
    const FirstForecast& next = m_queue.upcoming(fetchedAhead);
    for (const auto side : {&IdPair::a, &IdPair::b}) {
        fetch(m_state.bodies[next.forecast.bodies.*side]);
        fetch(m_tracks[next.slots.*side]);
        fetch(m_paths.motions[next.slots.*side]);
        m_boxes.prefetch(next.slots.*side);
        if (m_trial != nullptr) {
            fetch(m_paths.reactions[next.slots.*side]);
            m_trial->prefetch(next.slots.*side);
        }
    }
}

/// It is called apart from prefetchBodies(), so that fewer requests come at once.
void ImpactResolver::prefetchSearches() const {
    if (m_tracks.size() >= bodiesBeyondCache)
        m_boxes.finder().prefetchActive(m_queue.upcoming(1).pivots[0], m_queue.upcoming(fetchedAhead).pivots[0]);
}

bool ImpactResolver::resolve(const Forecast& impact) {
    const Body& a = m_state.bodies[impact.bodies.a];
    const Body& b = m_state.bodies[impact.bodies.b];
    const bool rides = !b.isDynamic() && m_tracks[a.slot].wallWork >= tolerance::impactBudget;
    // These two are rare, and change what all threads share.
    if (m_trial != nullptr && (b.isAsleep() || rides)) {
        m_trial->fail();
        return false;
    }
    if (b.isAsleep())
        wake(impact.bodies.b);
    if (b.isDynamic() && (m_tracks[a.slot].ignoresDynamic() || m_tracks[b.slot].ignoresDynamic()))
        return false;
    if (m_trial != nullptr && !m_trial->enrol(a, b, results))
        return false;
    if (const std::array places{m_flights.placeOf(impact.bodies.a), m_flights.placeOf(impact.bodies.b)};
        places[0].a != none || places[1].a != none) {
        strikeJointed(impact, places);
        return false;
    }
    if (rides)
        ride(impact);
    else
        strike(impact);
    return true;
}

/// The impulse acts on the true velocities. Where the paths differ from those, they get a second one that only keeps
/// them from closing, so that being pushed out of an overlap never turns into speed.
void ImpactResolver::strike(const Forecast& impact) {
    Encounter pair = Encounter{m_state, m_paths, impact.bodies}.at(impact.time);
    const bool isPosed = pair.stride() > 0 && impact.near.count > 0;
    std::array<Reaction, 2> posed;
    if (isPosed) [[unlikely]] {
        // It gets an Encounter of its own, so that `pair` can stay in registers.
        posed =
            posedVelocities(Encounter{m_state, m_paths, impact.bodies}.at(impact.time), *impact.leafA, *impact.leafB);
        pair.motionA = withReaction(pair.motionA, posed[0]);
        pair.motionB = withReaction(pair.motionB, posed[1]);
    }
    const Body& a = pair.a;
    const Body& b = pair.b;
    const Proximity& near = impact.near;
    const bool reacted = m_tracks[a.slot].reacted || (b.isDynamic() && m_tracks[b.slot].reacted) || impact.ofCore;
    std::array<Reaction, 2> reactions;
    Motion motionA = pair.motionA;
    Motion motionB = pair.motionB;
    if (reacted) {
        reactions = {m_paths.reactionOf(a), m_paths.reactionOf(b)};
        motionA = withReaction(motionA, reactions[0]);
        motionB = withReaction(motionB, reactions[1]);
    }
    ContactMaterial material;
    if (near.count > 0) {
        const Vec2 point = near.middle();
        const float closing = -dot(relativeVelocity(motionA, motionB, point), near.normal);
        material = materialOf(a, *impact.leafA, b, *impact.leafB);
        if (material.restitution > 0 && std::abs(closing) <= pair.bounceThreshold(near.normal))
            material.restitution = 0;
        const float impulse = resolveImpact({a, motionA}, {b, motionB}, near, material);
        if (material.restitution > 1) {
            limitToTopSpeed(m_state, pair.ids.a, motionA.velocity);
            limitToTopSpeed(m_state, pair.ids.b, motionB.velocity);
        }
        notePush(impact, impulse, closing, material);
    }
    if (reacted) {
        const std::array actual{motionA, motionB};
        motionA = withoutReaction(motionA, reactions[0]);
        motionB = withoutReaction(motionB, reactions[1]);
        motionB.velocity -= near.normal * impact.coreParting;
        if (near.count > 0)
            resolveImpact({a, motionA}, {b, motionB}, near, {});
        setReaction(m_paths.reactions[a.slot], actual[0], motionA);
        m_tracks[a.slot].reacted = true;
        if (b.isDynamic()) {
            setReaction(m_paths.reactions[b.slot], actual[1], motionB);
            m_tracks[b.slot].reacted = true;
        }
    }
    if (isPosed) [[unlikely]] {
        motionA = withoutReaction(motionA, posed[0]);
        motionB = withoutReaction(motionB, posed[1]);
    }
    if (impact.ofCore)
        motionA.offset -= a.alongFreeAxes(near.normal) * impact.coreLift;
    redirect(a, motionA);
    charge(a, b, material.restitution);
    if (b.isDynamic()) {
        motionB.offset = m_paths.motions[b.slot].offsetAt(impact.time);
        redirect(b, motionB);
        charge(b, a, material.restitution);
    }
}

/// Impacts that lose energy come ever faster, so they cost more. A heavy body pays little for a light one.
void ImpactResolver::charge(const Body& body, const Body& other, float restitution) {
    const float work = 1 + (tolerance::deadImpactWork - 1) * std::max(1 - restitution, 0.F);
    if (other.isDynamic()) {
        const float share = 2 * body.inverseMass / (body.inverseMass + other.inverseMass);
        addWork(body, work * share * (body.support == Support::Piled ? tolerance::piledWork : 1));
        return;
    }
    Track& track = m_tracks[body.slot];
    track.wallWork = static_cast<std::uint16_t>(static_cast<float>(track.wallWork) + work);
}

void ImpactResolver::addWork(const Body& body, float work) {
    Track& track = m_tracks[body.slot];
    if (track.ignoresDynamic())
        return;
    // It is rounded up by hand, since std::ceil() is slow on a processor that may lack SSE4.
    const int whole = static_cast<int>(std::min<float>(work, tolerance::impactBudget));
    const int used = track.work + whole + (static_cast<float>(whole) < work ? 1 : 0);
    track.work = static_cast<std::uint16_t>(std::min<int>(used, tolerance::impactBudget));
    if (track.ignoresDynamic()) {
        m_paths.reactions[body.slot].support = Support::Piled;
        ++results.heldBodies;
    }
}

/// The body keeps its true velocity, and ends the step where it is now, as the wall sees it.
void ImpactResolver::ride(const Forecast& impact) {
    const Encounter pair = Encounter{m_state, m_paths, impact.bodies}.at(impact.time);
    const bool isPosed = impact.near.count > 0 && pair.b.tree->motionOf(*impact.leafB) != nullptr;
    const Motion wall = isPosed ? PosedEncounter{pair, *impact.leafA, *impact.leafB}.pair.motionB : pair.motionB;
    const float left = pair.left();
    const Vec2 lever = pair.motionA.offset - wall.offset;
    const Vec2 swing = left > 0 ? (turn(rotationOf(wall.spin * left), lever) - lever) / left : Vec2{};
    const Motion path{pair.motionA.offset, pair.motionA.turned, impact.time,
                      pair.a.alongFreeAxes(wall.velocity + swing), pair.a.inverseInertia > 0 ? wall.spin : 0};
    Reaction& reaction = m_paths.reactions[pair.a.slot];
    setReaction(reaction, withReaction(pair.motionA, reaction), path);
    Track& track = m_tracks[pair.a.slot];
    results.heldBodies += track.ignoresDynamic() ? 0U : 1U;
    ++track.rides;
    // A posed part may carry the body into the other parts of the same wall, which must still stop it.
    m_stage.ridden.resize(m_tracks.size());
    m_stage.ridden[pair.a.slot] = isPosed && track.rides < tolerance::mostRides ? none : impact.bodies.b;
    track.reacted = true;
    redirect(pair.a, path);
}

/// Its island has no contacts until the next step, so it floats until then.
void ImpactResolver::wake(std::uint32_t body) {
    m_stage.wake(body);
    for (auto slot = countOf(m_tracks); slot < m_state.active.size(); ++slot) {
        const Body& woken = m_state.bodies[m_state.active[slot]];
        m_paths.motions.emplace_back();
        m_paths.reactions.push_back({.support = woken.support});
        m_tracks.emplace_back();
        m_boxes.addWoken(woken);
    }
}

void ImpactResolver::followNewPath(const Body& body) {
    Motion& path = m_paths.motions[body.slot];
    limitSpeed(path.velocity, path.spin);
    ++m_tracks[body.slot].version;
    if (m_state.seekers > 0)
        results.corners.push_back({body.slot, path.time, path.offset, path.turned});
    if (body.tree->solid.empty())
        return;
    const float strayed = m_boxes.follow(body);
    m_boxes.widenSlack(body.slot);
    if (m_trial != nullptr && strayed > 0)
        m_trial->cover(body.slot);
    else if (m_boxes.hasStrayedFar(body.slot) && strayed > 0)
        m_boxes.file(body.slot, m_boxes[body.slot]);
}

} // namespace carom::detail
