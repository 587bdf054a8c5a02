/// The part of ImpactResolver that deals with jointed bodies. See JointFlights.
#include "collide/materials.hpp"
#include "impacts/impact_resolver.hpp"
#include "impacts/joint_impulse.hpp"

namespace carom::detail {

void ImpactResolver::startFlights() {
    m_flights.start();
    for (const std::uint32_t index : m_joints.awake()) {
        if (!m_joints.isCurved(m_state, index))
            continue;
        m_flights.arriveAt(index, 0);
        m_flights.depart(index, 1);
        takeChords(index);
        lookAlongChords(index, 0);
    }
}

void ImpactResolver::takeChords(std::uint32_t index) {
    std::uint32_t last = none;
    m_flights.forEachChord(index, [&](std::uint32_t member, const Motion& path, const Triple& velocity) {
        const Body& body = m_state.bodies[last = member];
        Reaction& reaction = m_paths.reactions[body.slot];
        reaction.velocity = velocity.linear().rounded() - path.velocity;
        reaction.spin = static_cast<float>(velocity.angle) - path.spin;
        m_tracks[body.slot].reacted = true;
        redirect(body, path);
    });
    if (const float end = m_flights.endOf(index); end < m_paths.seconds)
        m_queue.push({{last, ImpactQueue::endOfChords}, end}, versionsOf({last, last}));
}

void ImpactResolver::lookAlongChords(std::uint32_t index, float now) {
    m_flights.forEachChord(index, [&](std::uint32_t member, const Motion&, const Triple&) { lookAlong(member, now); });
}

/// The last member's version stands for the articulation's, since all their paths change together.
void ImpactResolver::endChords(const ImpactQueue::Entry& entry) {
    const std::uint32_t body = entry.bodies.a;
    if (entry.versions != versionsOf({body, body}))
        return;
    const std::uint32_t index = m_flights.placeOf(body).a;
    m_flights.continueOn(index);
    takeChords(index);
    lookAlongChords(index, entry.time);
}

/// The impulse acts on the true velocities. If the chords that follow from those still close, the same impact comes
/// again at once, and brief chords are tried. If even those close, because a motor or gravity presses on, it is worked
/// out `again` for the chords.
bool ImpactResolver::exchangeImpulse(const Encounter& pair, const Forecast& impact, const std::array<IdPair, 2>& places,
                                     bool again, std::array<Motion, 2>& motions) {
    const std::array<Striker, 2> strikers{{{pair.a, motions[0]}, {pair.b, motions[1]}}};
    std::array<JointedSide, 2> sides{};
    for (std::size_t side = 0; side < 2; ++side) {
        if (places[side].a != none)
            sides[side] = {&m_joints.articulation(places[side].a), places[side].b};
    }
    if (pair.stride() > 0) {
        const std::array posed = posedVelocities(pair, *impact.leafA, *impact.leafB);
        sides[0].posed = posed[0];
        sides[1].posed = posed[1];
    }
    const Proximity& near = impact.near;
    const ContactMaterial material = materialOf(pair.a, *impact.leafA, pair.b, *impact.leafB);
    JointedBlow blow = resolveJointedImpact(strikers, sides, near, material, pair.bounceThreshold(near.normal));
    if (again && blow.stopped * pair.left() < tolerance::sink / 2) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (places[side].a != none)
                sides[side].velocity = m_flights.chordVelocityOf(places[side]);
        }
        const JointedBlow more = resolveJointedImpact(strikers, sides, near, material, infinity);
        blow.impulse += more.impulse;
        blow.stopped += more.stopped;
    }
    notePush(impact, blow.impulse, blow.closing, material);
    for (std::size_t side = 0; side < 2; ++side) {
        // The budget of an articulation that is tied to something fixed is bound enough, as a wall's would be.
        if (places[side].a == none && strikers[side].body.isDynamic() &&
            m_joints.plan().articulations[places[1 - side].a].fixed == 0)
            charge(strikers[side].body, strikers[1 - side].body, material.restitution);
    }
    return !again || blow.stopped * pair.left() > tolerance::touch;
}

void ImpactResolver::strikeJointed(const Forecast& impact, const std::array<IdPair, 2>& places) {
    const bool isWithinOne = places[0].a == places[1].a;
    if (isWithinOne && m_flights.isJammed(impact.bodies))
        return;
    const Encounter pair = Encounter{m_state, m_paths, impact.bodies}.at(impact.time);
    const bool twoInFlight = places[0].a != none && places[1].a != none && !isWithinOne;
    const std::array indices{std::min(places[0].a, places[1].a), std::max(places[0].a, places[1].a)};
    const auto articulations = std::span{indices}.first(twoInFlight ? 2 : 1);
    const bool again =
        std::ranges::all_of(articulations, [&](std::uint32_t index) { return m_flights.isAt(index, impact.time); });
    // What is free to give way answers an impulse at once, and needs no brief chords.
    const auto isBound = [&](std::uint32_t index) {
        return m_joints.plan().articulations[index].fixed > 0 || m_joints.articulation(index).hasLoop();
    };
    const bool wereBrief = std::ranges::all_of(
        articulations, [&](std::uint32_t index) { return !isBound(index) || m_flights.isBrief(index, impact.time); });
    for (const std::uint32_t index : articulations)
        m_flights.arriveAt(index, impact.time);
    std::array motions{withReaction(pair.motionA, m_paths.reactionOf(pair.a)),
                       withReaction(pair.motionB, m_paths.reactionOf(pair.b))};
    const bool isStuck = impact.near.count > 0 && !exchangeImpulse(pair, impact, places, again && wereBrief, motions);
    if (isStuck && isWithinOne)
        m_flights.noteJam(impact.bodies);

    const bool piled = pair.a.support == Support::Piled || pair.b.support == Support::Piled;
    for (const std::uint32_t index : articulations) {
        const bool isInHeap =
            piled && pair.b.isDynamic() && !isWithinOne && m_joints.plan().articulations[index].fixed == 0;
        m_flights.depart(index,
                         isStuck && !isWithinOne ? infinity
                         : isInHeap              ? tolerance::piledFlightWork
                                                 : 1,
                         again && isBound(index));
        takeChords(index);
    }
    const std::size_t other = places[0].a == none ? 0 : 1;
    if (const Body& body = other == 0 ? pair.a : pair.b; places[other].a == none && body.isDynamic()) {
        const std::uint32_t index = other == 0 ? impact.bodies.a : impact.bodies.b;
        m_paths.reactions[body.slot] = {.support = m_paths.reactions[body.slot].support};
        motions[other].offset = m_paths.motions[body.slot].offsetAt(impact.time);
        limitToTopSpeed(m_state, index, motions[other].velocity);
        redirect(body, motions[other]);
        // Left to themselves, the bodies of a bridge would go along with a load that is too heavy for them.
        const std::uint32_t member = other == 0 ? impact.bodies.b : impact.bodies.a;
        if (m_flights.placeOf(member).a == none && m_joints.plan().tiesOf(member) > 0 &&
            body.inverseMass < m_state.bodies[member].inverseMass) {
            const auto halt = [&](std::uint32_t stopped, const auto&...) {
                const Body& one = m_state.bodies[stopped];
                const Motion path = m_paths.motions[one.slot].from(impact.time);
                m_paths.reactions[one.slot].velocity += path.velocity;
                m_paths.reactions[one.slot].spin += path.spin;
                m_tracks[one.slot].reacted = true;
                redirect(one, {path.offset, path.turned, impact.time});
            };
            m_flights.forEachChord(articulations[0], halt);
            halt(index);
        }
        lookAlong(index, impact.time);
    }
    for (const std::uint32_t index : articulations)
        lookAlongChords(index, impact.time);
}

} // namespace carom::detail
