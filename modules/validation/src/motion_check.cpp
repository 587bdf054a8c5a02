#include "checks.hpp"
#include "encounter.hpp"

#include <algorithm>
#include <cmath>

namespace carom::validation {
namespace {

class BodyCheck {
public:
    BodyCheck(const Step& step, const BodyState& body, const Tolerances& tolerances, Ledger& ledger)
        : m_step(step), m_body(body), m_ours(step.outcomes[0][body.id]), m_theirs(step.outcomes[1][body.id]),
          m_seconds(step.start.seconds()), m_tolerances(tolerances), m_ledger(ledger) {}

    void run() {
        if (compareVelocities() && m_ours.partners.empty() && m_theirs.partners.empty())
            comparePositions();
    }

private:
    /// px/s: the largest difference at any point of the body.
    [[nodiscard]] float differenceOf(const Outcome::Body& a, Vec2 velocity, Angle spin) const {
        return length(a.velocity - velocity) + std::abs((a.spin - spin).asRadians()) * m_body.reach;
    }

    /// The share of a step's gravity and speed that depends on when in the step damping is applied.
    [[nodiscard]] float dampedShare() const {
        return std::min(std::max(m_body.def.damping, m_body.angularDamping()) * m_seconds, 1.0F);
    }

    /// px/s by which a backend's result differs from what gravity and damping alone would give.
    [[nodiscard]] float departureFromFlight(const Outcome::Body& end) const {
        const Vec2 velocity = m_body.def.velocity + m_body.acceleration * m_seconds;
        return differenceOf(end, velocity * std::exp(-m_body.def.damping * m_seconds),
                            m_body.def.spin * std::exp(-m_body.angularDamping() * m_seconds));
    }

    /// px/s that gravity, fields and a top speed add to the body in the step.
    [[nodiscard]] float gain() const {
        return length(m_body.acceleration) * m_seconds + (m_body.isSteered() ? departureFromFlight(m_ours) : 0);
    }

    [[nodiscard]] float speedTolerance() const {
        return m_tolerances.speed + dampedShare() * gain() + 10 * roundingAt(m_body.def.velocity);
    }

    bool compareVelocities() {
        // A field's force depends a little on the body's last step, which is not the same on both backends.
        const float share = m_body.fields.empty() ? m_tolerances.impulse : m_tolerances.motion;
        const float tolerance = speedTolerance() + share * departureFromFlight(m_ours);
        const float difference = differenceOf(m_ours, m_theirs.velocity, m_theirs.spin);
        if (difference <= tolerance)
            return true;
        m_ledger.add(m_step, {Quantity::Velocity, cause(), where(), difference, tolerance}, [&] {
            return text("the velocity of ", m_body.def.name.empty() ? "the body" : m_body.def.name, " becomes ",
                        describe(0), " and ", describe(1));
        });
        return false;
    }

    /// A backend may add a step's gravity and damping before its move, after it, or in between.
    void comparePositions() {
        const float tolerance = m_tolerances.depth + gain() * m_seconds + dampedShare() * m_body.travel(m_seconds) +
                                roundingAt(m_body.mass.center) +
                                0.05F * std::abs(m_body.def.spin.asRadians()) * m_seconds * m_body.reach;
        const float difference = length(m_ours.center - m_theirs.center) +
                                 std::abs((m_ours.angle - m_theirs.angle).asRadians()) * m_body.reach;
        if (difference <= tolerance)
            return;
        const Cause why = cause() == Cause::Unexplained && waitsAtSomething() ? Cause::ImpactTiming : cause();
        m_ledger.add(m_step, {Quantity::Position, why, where(), difference, tolerance}, [&] {
            return text("touching nothing, it gets to ", m_ours.center, " at ", m_ours.angle.asDegrees(),
                        " degrees on ", m_step.outcomes[0].backend, " and to ", m_theirs.center, " at ",
                        m_theirs.angle.asDegrees(), " degrees on ", m_step.outcomes[1].backend);
        });
    }

    /// A backend may stop a body where it expects an impact, and make the contact in the next step.
    [[nodiscard]] bool waitsAtSomething() const {
        const Circle range{m_body.mass.center,
                           std::min(m_body.reach + m_body.travel(m_seconds) + m_step.skin(), limits::coordinate)};
        return !(m_step.outcomes[0].limits.exactImpacts && m_step.outcomes[1].limits.exactImpacts) &&
               m_step.start.world().overlapAny(Shape{range}, {.roles = Role::Solid, .ignore = m_body.id});
    }

    [[nodiscard]] std::string describe(std::size_t side) const {
        const Outcome& outcome = m_step.outcomes[side];
        return text(outcome[m_body.id].velocity, " px/s with ", outcome[m_body.id].spin.asDegrees(), " degrees/s on ",
                    outcome.backend);
    }

    /// Of this body, on either backend.
    [[nodiscard]] std::vector<Contact> contacts() const {
        std::vector<Contact> contacts;
        for (const Outcome& outcome : m_step.outcomes)
            for (const BodyId partner : outcome[m_body.id].partners)
                std::ranges::copy(outcome.between(std::minmax(m_body.id, partner)), std::back_inserter(contacts));
        return contacts;
    }

    [[nodiscard]] Contact where() const {
        const std::vector<Contact> all = contacts();
        if (const Contact* push = firstPush(all))
            return *push;
        return {.a = m_body.id, .manifold = {.points = {ManifoldPoint{m_body.mass.center}}}};
    }

    [[nodiscard]] bool reachesCap(const BodyState& body) const {
        const float speed = length(body.def.velocity + body.acceleration * m_seconds);
        return std::ranges::any_of(m_step.outcomes, [&](const Outcome& outcome) {
            const float fastest = std::max(length(body.def.velocity), length(outcome[body.id].velocity));
            return isCapped({.maxSpeed = body.def.topSpeed}, std::max(speed, fastest), {}, m_seconds) ||
                   isCapped(outcome.limits, speed, body.def.spin, m_seconds) ||
                   isCapped(outcome.limits, length(outcome[body.id].velocity), outcome[body.id].spin, m_seconds);
        });
    }

    /// Whether this is the only contact of its bodies, on both backends.
    [[nodiscard]] bool isOnly(const Contact& contact) const {
        const BodyPair pair{contact.a, contact.b};
        return std::ranges::all_of(m_step.outcomes, [&](const Outcome& outcome) {
            const std::size_t count = outcome.between(pair).size();
            const auto hasNoOther = [&](BodyId body) {
                return !m_step.start[body].isDynamic() || outcome[body].partners.size() == count;
            };
            return count <= 1 && hasNoOther(contact.a) && hasNoOther(contact.b);
        });
    }

    /// A backend that reports no contact of a body must leave it in free flight, whatever the other does.
    [[nodiscard]] bool strays(const Outcome::Body& end) const {
        return end.partners.empty() && !m_body.isSteered() && departureFromFlight(end) > speedTolerance();
    }

    [[nodiscard]] Cause cause() const {
        if (reachesCap(m_body))
            return Cause::SpeedCap;
        if (m_step.start.isInWall(m_body.id))
            return Cause::DeepOverlap;
        if (std::ranges::any_of(m_step.outcomes, &Outcome::held))
            return Cause::WorkLimit;
        if (m_body.jointed)
            return Cause::JointModel;
        const std::vector<Contact> all = contacts();
        if (all.empty() || strays(m_ours) || strays(m_theirs))
            return Cause::Unexplained;
        if (std::ranges::any_of(all, [&](const Contact& one) { return one.manifold.depth > m_step.skin() + graze; }))
            return Cause::DeepOverlap;
        if (!isOnly(all.front()))
            return Cause::SharedLoad;
        const Contact* push = firstPush(all);
        return causeOfOnly(push != nullptr ? *push : all.front(), all);
    }

    [[nodiscard]] bool isBouncy(const Contact& contact) const {
        const auto bounces = [&](const BodyPiece& piece) {
            return piece.material.restitution.value_or(m_step.start[piece.body].def.restitution) > 0;
        };
        const auto pieces = Encounter{m_step.start, {contact.a, contact.b}, m_step.skin() + graze}.closest();
        return pieces && (bounces(pieces->a) || bounces(pieces->b));
    }

    [[nodiscard]] Cause causeOfOnly(const Contact& contact, std::span<const Contact> all) const {
        const BodyState& a = m_step.start[contact.a];
        const BodyState& b = m_step.start[contact.b];
        if (reachesCap(a) || reachesCap(b))
            return Cause::SpeedCap;
        if ((a.jointed && a.isDynamic()) || (b.jointed && b.isDynamic()))
            return Cause::JointModel;
        const auto& [subject, reference] = m_step.outcomes;
        const float slow = std::max(subject.limits.bounceThreshold, reference.limits.bounceThreshold) +
                           2 * m_seconds * std::max(length(a.acceleration), length(b.acceleration));
        if (all.size() == 1 && contact.time > 0)
            return causeOfLateness(m_step.start, contact, (m_ours.partners.empty() ? subject : reference).limits);
        if (closingSpeed(m_step.start, contact) <= slow && isBouncy(contact))
            return Cause::BounceThreshold;
        if (std::ranges::any_of(all, [](const Contact& one) { return one.time > 0; }))
            return Cause::ImpactTiming;
        const bool touching = all.size() == 2 && all[0].manifold.depth >= 0 && all[1].manifold.depth >= 0;
        return touching ? Cause::ImpactModel : Cause::Skin;
    }

    const Step& m_step;
    const BodyState& m_body;
    const Outcome::Body& m_ours;
    const Outcome::Body& m_theirs;
    float m_seconds;
    const Tolerances& m_tolerances;
    Ledger& m_ledger;
};

} // namespace

void checkMotions(const Step& step, const Tolerances& tolerances, Ledger& ledger) {
    for (const BodyState& body : step.start.bodies())
        if (body.isDynamic())
            BodyCheck{step, body, tolerances, ledger}.run();
}

} // namespace carom::validation
