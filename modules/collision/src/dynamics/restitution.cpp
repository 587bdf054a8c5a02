/// The bodies part at the restitution times the speed at which they met (Newton's law), unless that would take more
/// than the restitution times the impulse that stopped them (Poisson's law).
#include "dynamics/restitution.hpp"

#include "collide/encounter.hpp"
#include "collide/response.hpp"

namespace carom::detail {
namespace {

Motion motionFrom(const Twist& velocity, Vec2 pivot) {
    return {.offset = pivot, .velocity = velocity.linear(), .spin = velocity.angle};
}

void addScaled(Twist& twist, const Motion& after, const Twist& before, float scale) {
    twist = {twist.x + (after.velocity.x - before.x) * scale, twist.y + (after.velocity.y - before.y) * scale,
             twist.angle + (after.spin - before.angle) * scale};
}

/// One of a contact's bodies as the step began.
struct Arriving {
    Arriving(const SolverBodies& bodies, std::uint32_t node)
        : body(bodies.masses[node]), velocity(bodies.starts[node]),
          acceleration(node < bodies.nodes ? bodies.accelerations[node].linear() : Vec2{}) {}

    [[nodiscard]] float speedAlong(Vec2 normal, Vec2 lever) const {
        return dot(velocity.linear(), normal) + velocity.angle * cross(lever, normal);
    }

    const SolverBody& body;
    const Twist& velocity;
    Vec2 acceleration;
};

/// Of one point that closes at some px/s: when and how fast it arrived, if the bodies fell together at `pull` px/s².
Blow arrivalAt(const BodyPair& pair, const LeafContact& contact, unsigned point, float closing, float pull,
               float threshold) {
    if (closing <= threshold)
        return {};
    const float gap = std::max(gapOf(pair, contact.normal, contact.points[point]), 0.F);
    const float speed = std::sqrt(std::max(closing * closing + 2 * pull * gap, 0.F));
    return {speed, 2 * gap / (closing + speed)};
}

/// Whether the load of a pile holds two of its bodies together, so that what closes between them is only a rattle. As
/// with gravity in bounceThresholdOf(), that is what presses them together in two steps.
bool isPressedInPile(const Arriving& a, const Arriving& b, const LeafContact& contact, float speed, float seconds) {
    const float falling = 2 * seconds * manhattan(a.acceleration);
    const float pressing = contact.total * std::min(a.body.inverseMass, b.body.inverseMass) - speed;
    return std::min(a.body.support, b.body.support) == Support::Piled && speed < falling + 2 * std::max(pressing, 0.F);
}

/// The rest of applyRestitution(), for the few contacts whose points close at more than the threshold.
CAROM_NOINLINE Blow bounce(const State& state, float seconds, const BodyPair& pair, LeafContact& contact, IdPair nodes,
                           SolverBodies& bodies, std::array<float, 2> closing, float threshold) {
    const Arriving startA{bodies, nodes.a};
    const Arriving startB{bodies, nodes.b};
    const float alongA = dot(startA.acceleration, contact.normal);
    const float alongB = dot(startB.acceleration, contact.normal);
    const bool fallsA = startA.body.support == Support::Free;
    const bool fallsB = startB.body.support == Support::Free;
    const float pull = (fallsA ? alongA : 0) - (fallsB ? alongB : 0);
    const std::array arrivals{arrivalAt(pair, contact, 0, closing[0], pull, threshold),
                              arrivalAt(pair, contact, contact.count - 1, closing[1], pull, threshold)};
    const auto order = [](const Blow& blow) { return blow.speed > 0 ? blow.time : infinity; };
    Blow first = order(arrivals[0]) <= order(arrivals[1]) ? arrivals[0] : arrivals[1];
    // One end of a face may be at rest while the other is still on its way, as when a post topples.
    const unsigned moving = arrivals[0].speed > 0 ? 0 : 1;
    if (arrivals[1 - moving].speed == 0 && first.time > seconds && contact.points[moving].impulse == 0)
        return {};
    first.time = std::min(first.time, seconds);
    const float restitution = contact.material.restitution;
    if (first.speed == 0 || restitution == 0 || isPressedInPile(startA, startB, contact, first.speed, seconds))
        return first;

    // A point that is still on its way when the step ends takes no part.
    const auto pointOf = [&](unsigned i) {
        const bool arrives = order(arrivals[i]) <= std::max(seconds, std::min(order(arrivals[0]), order(arrivals[1])));
        return arrives ? i : 1 - i;
    };
    const float left = seconds - first.time;
    // The upper of two bodies in a pile leaves its support when it bounces, and must pay for the height that it gains.
    const bool inPile = !fallsA && !fallsB && std::max(startA.body.support, startB.body.support) == Support::Piled;
    const float pullBack = inPile ? std::max(std::abs(alongA), std::abs(alongB)) : pull;
    const std::array before{bodies.velocities[nodes.a], bodies.velocities[nodes.b]};
    Motion a = motionFrom(before[0], {});
    Motion b = motionFrom(before[1], pair.offset);
    Response response{{state.bodies[pair.bodies.a], a}, {state.bodies[pair.bodies.b], b}};
    std::array<Axis, 2> axes;
    std::array<float, 2> targets{};
    std::array<float, 2> halting{}; // The speeds at which the bodies part if the leaves do not.
    for (unsigned i = 0; i < 2; ++i) {
        const unsigned point = std::min(pointOf(i), contact.count - 1);
        axes[i] = response.normalAxis(contact.points[point].anchor, contact.normal);
        halting[i] = 0 - contact.posedSpeeds[point];
        targets[i] = std::max(restitution * arrivals[pointOf(i)].speed - pullBack * left, 0.F);
    }
    const std::array stopping = response.impulsesFor(axes, {}, halting);
    const std::array wanted = response.impulsesFor(axes, {}, {targets[0] + halting[0], targets[1] + halting[1]});
    const float stopped = stopping[0] + stopping[1];
    const float sum = wanted[0] + wanted[1];
    if (sum <= 0)
        return first;
    const float share = std::min((stopped + restitution * (contact.total + stopped)) / sum, 1.F);
    response.apply(axes[0], share * wanted[0]);
    response.apply(axes[1], share * wanted[1]);

    // They left faster than they end, by what has pulled them together since.
    const float way =
        left * (1 + (pull > 0 ? pull * left / 2 / (std::max(targets[0], targets[1]) + pull * left / 4) : 0));
    addScaled(bodies.moves[nodes.a], a, before[0], way);
    addScaled(bodies.moves[nodes.b], b, before[1], way);
    addScaled(bodies.velocities[nodes.a], a, before[0], 1);
    addScaled(bodies.velocities[nodes.b], b, before[1], 1);
    contact.total += share * sum;
    contact.points[0].impulse = contact.points[1].impulse = contact.slideImpulse = 0;
    first.outcome = Blow::Outcome::Bounced;
    return first;
}

} // namespace

Blow applyRestitution(const State& state, float seconds, const BodyPair& pair, LeafContact& contact, IdPair nodes,
                      SolverBodies& bodies) {
    const Arriving startA{bodies, nodes.a};
    const Arriving startB{bodies, nodes.b};
    const auto closingAt = [&](unsigned point) {
        const Vec2 anchor = contact.points[point].anchor;
        return startA.speedAlong(contact.normal, anchor) -
               startB.speedAlong(contact.normal, anchor - (pair.offset + pair.drift)) - contact.posedSpeeds[point];
    };
    const float atFirst = closingAt(0);
    const float atLast = contact.count > 1 ? closingAt(1) : atFirst;
    const float threshold =
        bounceThresholdOf(dot(startA.acceleration, contact.normal), dot(startB.acceleration, contact.normal),
                          std::max(startA.body.support, startB.body.support) == Support::Free, seconds);
    // Most contacts end here, and nobody hears of a rattle unless a body asks.
    if (const float fastest = std::max(atFirst, atLast);
        fastest <= threshold || (!startA.body.wantsImpacts && !startB.body.wantsImpacts &&
                                 isPressedInPile(startA, startB, contact, fastest, seconds)))
        return {};
    return bounce(state, seconds, pair, contact, nodes, bodies, {atFirst, atLast}, threshold);
}

} // namespace carom::detail
