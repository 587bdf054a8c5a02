#include "impacts/impact_solver.hpp"

#include "collide/materials.hpp"
#include "impacts/impulse.hpp"

#include <utility>

namespace carom::detail {
namespace {

/// Notes that a body's true velocity is that of `actual`, while it goes along `path`.
void setReaction(Reaction& reaction, const Motion& actual, const Motion& path) {
    reaction.velocity = actual.velocity - path.velocity;
    reaction.spin = actual.spin - path.spin;
}

} // namespace

void ImpactSolver::solve(const Input& input) {
    m_near.start();
    m_graph = &input.graph;
    refill(m_tracks, m_state.active.size());
    m_queue.clear();
    m_traversal = m_runtime.traversal();

    reviewMoved(input.moved);
    forecastFirst(input);
    forecastStrays();
    startFlights();
    while (const std::optional<ImpactQueue::Entry> entry = m_queue.pop()) {
        prefetch();
        if (entry->bodies.b == none) {
            endChords(*entry);
            continue;
        }
        if (entry->versions != versionsOf(entry->bodies))
            continue;
        const Plan impact = m_queue.planOf(*entry);
        if (resolve(impact.forecast))
            lookAfter(impact);
    }
    m_runtime.count(m_traversal);
}

/// Impacts come in order of time, from all over the world, so little of what they need is in the cache.
void ImpactSolver::prefetch() {
    constexpr std::size_t stages = 8;
    if (m_queue.firstLeft() < stages || m_queue.firstLeft() == std::exchange(m_prefetched, m_queue.firstLeft()))
        return;
    fetch(m_queue.upcoming(stages));
    m_near.prefetchSlots(m_queue.upcoming(6).survey);
    m_near.prefetchBoxes(m_queue.upcoming(4).survey);
    const IdPair later = m_queue.upcoming(4).forecast.bodies;
    const Plan& sooner = m_queue.upcoming(2);
    for (const auto side : {&IdPair::a, &IdPair::b}) {
        fetch(m_state.bodies[later.*side]);
        if (const std::uint32_t slot = m_state.bodies[sooner.forecast.bodies.*side].slot; slot != none) {
            fetch(m_tracks[slot]);
            fetch(m_paths.motions[slot]);
            m_near.prefetch(slot);
        }
    }
}

bool ImpactSolver::resolve(const Forecast& impact) {
    const Body& a = m_state.bodies[impact.bodies.a];
    const Body& b = m_state.bodies[impact.bodies.b];
    if (b.isAsleep())
        wake(impact.bodies.b);
    if (b.isDynamic() && (m_tracks[a.slot].ignoresDynamic() || m_tracks[b.slot].ignoresDynamic()))
        return false;
    if (const std::array places{m_flights.placeOf(impact.bodies.a), m_flights.placeOf(impact.bodies.b)};
        places[0].a != none || places[1].a != none) {
        strikeJointed(impact, places);
        return false;
    }
    if (!b.isDynamic() && m_tracks[a.slot].wallWork >= tolerance::impactBudget)
        ride(impact);
    else
        strike(impact);
    return true;
}

/// The impulse acts on the true velocities. Where the paths differ from those, they get a second one that only keeps
/// them from closing, so that being pushed out of an overlap never turns into speed.
void ImpactSolver::strike(const Forecast& impact) {
    Encounter pair = Encounter{m_state, m_paths, impact.bodies}.at(impact.time);
    const bool isPosed = pair.stride() > 0 && impact.near.count > 0;
    std::array<Reaction, 2> posed;
    if (isPosed) [[unlikely]] {
        posed = posedVelocities(pair, *impact.leafA, *impact.leafB);
        pair.motionA = withReaction(pair.motionA, posed[0]);
        pair.motionB = withReaction(pair.motionB, posed[1]);
    }
    const Body& a = pair.a;
    const Body& b = pair.b;
    const Proximity& near = impact.near;
    const bool reacted = m_tracks[a.slot].reacted || (b.isDynamic() && m_tracks[b.slot].reacted) || impact.ofCore;
    const std::array reactions =
        reacted ? std::array{m_paths.reactionOf(a), m_paths.reactionOf(b)} : std::array<Reaction, 2>{};
    Motion motionA = withReaction(pair.motionA, reactions[0]);
    Motion motionB = withReaction(pair.motionB, reactions[1]);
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
        notePush(pair, impact, impulse, closing, material);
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
    motionA.offset -= a.alongFreeAxes(near.normal) * impact.coreLift;
    redirect(a, motionA);
    charge(a, b, material.restitution);
    if (b.isDynamic()) {
        motionB.offset = m_paths.motions[b.slot].offsetAt(impact.time);
        redirect(b, motionB);
        charge(b, a, material.restitution);
    }
}

void ImpactSolver::notePush(const Encounter& pair, const Forecast& impact, float impulse, float closing,
                            const ContactMaterial& material) {
    m_paths.pushes.push_back({pair.ids, impact.leafA->part, impact.leafB->part,
                              (pair.a.center + impact.near.middle()).rounded(), impact.near.normal,
                              impact.time / m_paths.seconds, impulse, closing, material.idA, material.idB});
    ++m_runtime.counters.impacts;
}

/// Impacts that lose energy come ever faster, so they cost more. A heavy body pays little for a light one.
void ImpactSolver::charge(const Body& body, const Body& other, float restitution) {
    const float work = 1 + (tolerance::deadImpactWork - 1) * std::max(1 - restitution, 0.F);
    if (other.isDynamic()) {
        const float share = 2 * body.inverseMass / (body.inverseMass + other.inverseMass);
        addWork(body, work * share * (body.support == Support::Piled ? tolerance::piledWork : 1));
        return;
    }
    Track& track = m_tracks[body.slot];
    track.wallWork = static_cast<std::uint16_t>(static_cast<float>(track.wallWork) + work);
}

void ImpactSolver::addWork(const Body& body, float work) {
    Track& track = m_tracks[body.slot];
    if (track.ignoresDynamic())
        return;
    track.work = static_cast<std::uint16_t>(
        std::min<float>(static_cast<float>(track.work) + std::ceil(work), tolerance::impactBudget));
    if (track.ignoresDynamic()) {
        m_paths.reactions[body.slot].support = Support::Piled;
        ++m_runtime.counters.heldBodies;
    }
}

/// The body keeps its true velocity, and ends the step where it is now, as the wall sees it.
void ImpactSolver::ride(const Forecast& impact) {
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
    m_runtime.counters.heldBodies += track.ignoresDynamic() ? 0U : 1U;
    ++track.rides;
    // A posed part may carry the body into the other parts of the same wall, which must still stop it.
    m_ridden.resize(std::max(m_ridden.size(), m_tracks.size()));
    m_ridden[pair.a.slot] = isPosed && track.rides < tolerance::mostRides ? none : impact.bodies.b;
    track.reacted = true;
    redirect(pair.a, path);
}

/// Its island has no contacts until the next step, so it floats until then.
void ImpactSolver::wake(std::uint32_t body) {
    m_wake(body);
    for (auto slot = countOf(m_tracks); slot < m_state.active.size(); ++slot) {
        const Body& woken = m_state.bodies[m_state.active[slot]];
        m_paths.motions.emplace_back();
        m_paths.reactions.push_back({.support = woken.support});
        m_tracks.emplace_back();
        m_near.addWoken(woken);
    }
}

void ImpactSolver::redirect(const Body& body, const Motion& motion) {
    Motion& path = m_paths.motions[body.slot] = motion;
    limitSpeed(path.velocity, path.spin);
    ++m_tracks[body.slot].version;
    if (m_state.seekers > 0)
        m_paths.corners.push_back({body.slot, motion.time, motion.offset, motion.turned});
    if (!body.tree->solid.empty())
        m_near.update(body.slot);
}

} // namespace carom::detail
