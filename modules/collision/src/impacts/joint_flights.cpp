#include "impacts/joint_flights.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// The share of a substep below which a span of time is only rounding.
constexpr double instant = 1e-4;

} // namespace

void JointFlights::start() {
    const JointPlan& plan = m_solver.plan();
    refill(m_flights, plan.articulations.size());
    if (plan.articulations.empty())
        return;
    m_jams.clear();
    m_jams.reserve(plan.bodies.size());
    m_legs.resize(plan.bodies.size());
    m_savedMembers.resize(plan.bodies.size());
    m_savedLinks.resize(plan.links.size());
}

bool JointFlights::runOnce(std::uint32_t index, double limit) {
    Clock& clock = m_flights[index].clock;
    const double substep = m_solver.substepSeconds();
    if (limit - clock.time < instant * substep)
        return false;
    if (clock.kicked - clock.time < instant * substep) {
        if (clock.kicked > (clock.substep + 1 - instant) * substep)
            ++clock.substep;
        const double end = std::min(limit, (clock.substep + 1) * substep);
        m_solver.applyKicks(index, std::min(clock.substep, m_solver.substeps() - 1), (end - clock.kicked) / substep);
        clock.kicked = end;
    }
    clock.time += m_solver.articulation(index).advanceOnce(std::min(limit, clock.kicked) - clock.time);
    return true;
}

void JointFlights::arriveAt(std::uint32_t index, float now) {
    Flight& flight = m_flights[index];
    const JointPlan::Group& group = m_solver.plan().articulations[index];
    Articulation& articulation = m_solver.articulation(index);
    if (std::exchange(flight.stage, Stage::InFlight) == Stage::Resting) {
        m_solver.rewind(m_state, index);
    } else {
        std::copy_n(&m_savedMembers[group.members.begin], group.members.size(), articulation.members.begin());
        std::copy_n(&m_savedLinks[group.links.begin], group.links.size(), articulation.links.begin());
        articulation.start(m_solver.substepSeconds(), tolerance::jointGap);
    }
    flight.clock = flight.saved;
    while (runOnce(index, now)) {
    }
    flight.clock.time = now;
    flight.clock.kicked = std::max<double>(flight.clock.kicked, now);
    double furthest = 0;
    for (std::uint32_t i = 0; i < group.members.size(); ++i) {
        const Body& body = jointedBody(m_state.bodies, m_solver.bodiesOf(group)[i]);
        const Motion path = m_paths.motionOf(body).from(now);
        Member& member = articulation.members[i];
        const Triple off = Triple{path.offset.x, path.offset.y, path.turned} - member.moved;
        furthest = std::max(furthest, sweepOf(off, body));
        member.shift(off);
    }
    // Straight paths cut corners, which opens the joints. That must be made good by the end of the step.
    flight.closing = std::max<double>(flight.closing, m_paths.seconds) + 2 * furthest / tolerance::pushSpeed;
    articulation.measure();
    articulation.start(m_solver.substepSeconds(), tolerance::jointGap);
}

void JointFlights::depart(std::uint32_t index, float work, bool isBrief) {
    Flight& flight = m_flights[index];
    const JointPlan::Group& group = m_solver.plan().articulations[index];
    const Articulation& articulation = m_solver.articulation(index);
    std::ranges::copy(articulation.members, &m_savedMembers[group.members.begin]);
    std::ranges::copy(articulation.links, &m_savedLinks[group.links.begin]);
    flight.saved = flight.clock;
    for (std::uint32_t i = 0; i < group.members.size(); ++i)
        m_legs[group.members.begin + i].to = articulation.members[i].moved;
    planChords(index, flight.clock.time, work, isBrief);
}

bool JointFlights::isBrief(std::uint32_t index, float now) const {
    return m_flights[index].until - now < 2 * tolerance::briefChord * m_solver.substepSeconds();
}

void JointFlights::continueOn(std::uint32_t index) {
    planChords(index, m_flights[index].until, 1, false);
}

bool JointFlights::straysFrom(std::uint32_t index, std::span<const Leg> legs, double since) const {
    const JointPlan::Group& group = m_solver.plan().articulations[index];
    for (std::uint32_t i = group.fixed; i < legs.size(); ++i) {
        const Triple off = m_solver.articulation(index).members[i].moved - (legs[i].from + legs[i].velocity * since);
        if (sweepOf(off, m_state.bodies[m_solver.bodiesOf(group)[i]]) > 2 * tolerance::jointChord)
            return true;
    }
    return false;
}

/// A chord lasts for as long as the bodies keep close to the directions in which they set out on it.
void JointFlights::planChords(std::uint32_t index, double now, float work, bool isBrief) {
    Flight& flight = m_flights[index];
    Articulation& articulation = m_solver.articulation(index);
    const std::span<const Member> members = articulation.members;
    const auto legs = std::span{m_legs}.subspan(m_solver.plan().articulations[index].members.begin, members.size());
    const auto size = static_cast<float>(members.size());
    flight.work += work * size;
    if (flight.work > tolerance::flightBudget + tolerance::leastFlights * size)
        flight.stage = Stage::Loose;

    const double end = m_paths.seconds;
    const auto meanVelocityOf = [&](std::size_t i) {
        return flight.until > now ? (legs[i].to - legs[i].from) * (1 / (flight.until - now)) : members[i].velocity;
    };
    const auto reach = [&] {
        flight.until = flight.clock.time;
        for (std::size_t i = 0; i < legs.size(); ++i)
            legs[i].to = members[i].moved;
    };
    for (Leg& leg : legs)
        leg.from = leg.to;
    if (flight.clock.time <= now)
        runOnce(index, isBrief ? std::min(now + tolerance::briefChord * m_solver.substepSeconds(), end) : end);
    reach();
    for (std::size_t i = 0; i < legs.size(); ++i)
        legs[i].velocity = meanVelocityOf(i);
    while (runOnce(index, end) &&
           (flight.stage == Stage::Loose || (!isBrief && !straysFrom(index, legs, flight.clock.time - now))))
        reach();
    for (std::size_t i = 0; i < legs.size(); ++i)
        legs[i].velocity = meanVelocityOf(i);
    const bool isLast = flight.until == flight.clock.time;
    if (isLast) {
        m_solver.applyKicks(index, m_solver.substeps(), 1);
        articulation.closeGaps(flight.closing);
        articulation.project();
        reach();
    }
    for (std::size_t i = 0; i < legs.size(); ++i) {
        const Triple velocity = meanVelocityOf(i);
        legs[i].path = {legs[i].from.linear().rounded(), static_cast<float>(legs[i].from.angle),
                        static_cast<float>(now), velocity.linear().rounded(), static_cast<float>(velocity.angle)};
    }
    flight.until = isLast ? end : flight.until;
}

} // namespace carom::detail
