#include "checks.hpp"
#include "encounter.hpp"

#include <algorithm>
#include <cmath>

namespace carom::validation {
namespace {

/// A backend with a skin may keep a lasting contact while the bodies turn this far together, and move against each
/// other by so many skins. The replay of the contact starts afresh, and has no such excuse.
constexpr Angle keptNormal = degrees(12);
constexpr float keptWay = 2.5F;

/// The move that a backend gave a body.
Pose moveOf(const BodyState& start, const Outcome& outcome) {
    if (start.def.type == BodyType::Static)
        return {};
    const Angle turn = outcome[start.id].angle - start.def.angle;
    return {outcome[start.id].center - rotated(start.mass.center, turn), turn};
}

/// The deepest of the contacts that were there at the start of the step.
const Contact* deepestAtStart(std::span<const Contact> contacts) {
    const Contact* deepest = nullptr;
    for (const Contact& contact : contacts)
        if (contact.time == 0 && (deepest == nullptr || contact.manifold.depth > deepest->manifold.depth))
            deepest = &contact;
    return deepest;
}

float depthOf(const std::optional<PiecePair>& pieces) {
    return pieces ? -pieces->separation.distance : -limits::coordinate;
}

class PairCheck {
public:
    PairCheck(const Step& step, BodyPair pair, const Tolerances& tolerances, Ledger& ledger)
        : m_step(step), m_pair(pair), m_a(step.start[pair.first]), m_b(step.start[pair.second]),
          m_tolerances(tolerances), m_ledger(ledger),
          m_slack(tolerances.depth + step.skin() + roundingAt(m_a.mass.center) + roundingAt(m_b.mass.center)) {}

    void run() {
        const auto& [subject, reference] = m_step.outcomes;
        const Contact* ours = deepestAtStart(subject.between(m_pair));
        const Contact* theirs = deepestAtStart(reference.between(m_pair));
        if (ours != nullptr && theirs != nullptr)
            compareManifolds(*ours, *theirs);
        else if (reference.between(m_pair).empty())
            reportMissing(subject, reference);
        else if (subject.between(m_pair).empty())
            reportMissing(reference, subject);
    }

private:
    [[nodiscard]] Encounter encounter() const { return {m_step.start, m_pair, 2 * m_slack + graze}; }
    [[nodiscard]] bool isInWall() const { return m_step.start.isInWall(m_a.id) || m_step.start.isInWall(m_b.id); }

    void compareManifolds(const Contact& ours, const Contact& theirs) {
        const std::string& subject = m_step.outcomes[0].backend;
        const std::string& reference = m_step.outcomes[1].backend;
        const Angle angle = angleBetween(ours.manifold.normal, theirs.manifold.normal);
        if (angle > m_tolerances.normal) {
            const Cause cause = m_step.skin() > 0 && angle < keptNormal ? Cause::Skin : causeOfManifolds(ours, theirs);
            m_ledger.add(m_step, {Quantity::Normal, cause, ours, angle.asDegrees(), m_tolerances.normal.asDegrees()},
                         [&] {
                             return text("the normal is ", ours.manifold.normal, " on ", subject, " and ",
                                         theirs.manifold.normal, " on ", reference);
                         });
            return;
        }
        const float difference = std::abs(ours.manifold.depth - theirs.manifold.depth);
        if (difference <= m_tolerances.depth || isImpact(ours) || isImpact(theirs))
            return;
        const Cause cause = difference <= m_slack ? Cause::Skin : causeOfManifolds(ours, theirs);
        m_ledger.add(m_step, {Quantity::Depth, cause, ours, difference, m_tolerances.depth}, [&] {
            return text("the depth is ", ours.manifold.depth, " px on ", subject, " and ", theirs.manifold.depth,
                        " px on ", reference);
        });
    }

    /// An impact is reported where the surfaces meet, so it has no depth to compare.
    static bool isImpact(const Contact& contact) { return contact.manifold.depth == 0; }

    /// `skin` is that of the contact's backend.
    [[nodiscard]] bool fits(const Contact& contact, float skin, const PiecePair& pieces, bool hasSeams) const {
        const Manifold& manifold = contact.manifold;
        const float depth = -pieces.separation.distance;
        // Clipping one edge to another can cut the deepest corner off, which a circle does not have.
        const bool mayBeClipped = !pieces.has<Circle>();
        if (pieces.a.part != contact.partA || pieces.b.part != contact.partB)
            return false;
        // A backend may build a capsule of several shapes, whose inner faces show once something is within the skin.
        if (m_step.skin() > 0 && pieces.has<Capsule>())
            return true;
        // So that nothing catches on a seam, a backend may push along an outer face in place of a hidden one.
        if (hasSeams && (depth > m_slack || std::abs(overlapAlong(pieces.a.shape, pieces.b.shape, manifold.normal) -
                                                     manifold.depth) <= m_slack))
            return true;
        const Angle lag = angleOf(pieces.separation.normal) - angleOf(manifold.normal);
        const Angle turn = skin > 0 ? std::clamp(lag.wrapped(), -keptNormal, keptNormal) : Angle{};
        const float slack = m_slack + keptWay * skin;
        const auto couldBe = [&](Vec2 normal) {
            return couldBeNormal(pieces.a.shape, pieces.b.shape, normal, slack + std::abs(depth));
        };
        // Shapes may have a second right normal, far from the first. Turning that one would only spoil it.
        return (couldBe(manifold.normal) || couldBe(rotated(manifold.normal, turn))) &&
               (isImpact(contact) ||
                (manifold.depth <= depth + slack && (mayBeClipped || manifold.depth >= depth - slack)));
    }

    /// Whether one body touches a further body that is not dynamic, which may form one surface with the other.
    [[nodiscard]] bool isBetweenWalls() const {
        if (m_a.isDynamic() && m_b.isDynamic())
            return false;
        const BodyId mover = m_a.isDynamic() ? m_a.id : m_b.id;
        const auto isFurtherWall = [&](BodyId body) {
            return body != m_a.id && body != m_b.id && !m_step.start[body].isDynamic();
        };
        return std::ranges::any_of(m_step.outcomes, [&](const Outcome& outcome) {
            return std::ranges::any_of(outcome[mover].partners, isFurtherWall);
        });
    }

    /// Two manifolds that differ are both right if each fits some pair of the pieces that touch.
    [[nodiscard]] Cause causeOfManifolds(const Contact& ours, const Contact& theirs) const {
        const Encounter pair = encounter();
        const std::vector<PiecePair> touching = pair.touching();
        const bool hasSeams = pair.hasSeams() || isBetweenWalls();
        const auto fitsAny = [&](const Contact& contact, const Outcome& outcome) {
            // One that is open and does not push may be that of pieces further off, and changes nothing.
            if (contact.manifold.depth < 0 && contact.impulse == 0 && pair.hasSeams())
                return true;
            return std::ranges::any_of(touching, [&](const PiecePair& pieces) {
                return fits(contact, outcome.limits.skin, pieces, hasSeams);
            });
        };
        if (isInWall())
            return Cause::DeepOverlap;
        if (!fitsAny(ours, m_step.outcomes[0]) || !fitsAny(theirs, m_step.outcomes[1]))
            return touching.empty() ? Cause::ImpactTiming : Cause::Unexplained;
        if (std::ranges::any_of(touching, [&](const PiecePair& pieces) { return depthOf(pieces) > m_slack; }))
            return Cause::DeepOverlap;
        return touching.size() > 1 ? Cause::SharedLoad : Cause::Skin;
    }

    void reportMissing(const Outcome& found, const Outcome& missed) {
        const Contact* push = firstPush(found.between(m_pair));
        if (push == nullptr)
            return;
        m_ledger.add(m_step, {Quantity::Contact, causeOfMissing(*push, found, missed), *push, 1, 0}, [&] {
            return text("they push each other on ", found.backend, ", and have no contact on ", missed.backend);
        });
    }

    /// Whether nothing but the other body of the pair touched or steered either.
    [[nodiscard]] bool areAlone(const Outcome& outcome) const {
        const auto isAlone = [&](const BodyState& body, BodyId other) {
            return !body.isDynamic() ||
                   (!body.isSteered() &&
                    std::ranges::all_of(outcome[body.id].partners, [&](BodyId partner) { return partner == other; }));
        };
        return isAlone(m_a, m_b.id) && isAlone(m_b, m_a.id);
    }

    [[nodiscard]] bool isCappedOn(const Outcome& outcome) const {
        const float seconds = m_step.start.seconds();
        const auto capped = [&](const BodyState& body) {
            return isCapped(outcome.limits, length(body.def.velocity + body.acceleration * seconds), body.def.spin,
                            seconds);
        };
        return capped(m_a) || capped(m_b);
    }

    /// The deepest overlap that the bodies reach if nothing stops them.
    [[nodiscard]] float deepestInFlight(const Encounter& pair) const {
        constexpr int mostSamples = 256;
        const float seconds = m_step.start.seconds();
        const float travel = m_a.travel(seconds) + m_b.travel(seconds);
        float deepest = -limits::coordinate;
        for (float time = 0; time <= 1 && deepest <= m_slack + graze;) {
            const float depth = depthOf(pair.closestAfter(time * seconds));
            deepest = std::max(deepest, depth);
            time += std::max(1.0F / mostSamples, (m_slack + graze - depth) / std::max(travel, graze));
        }
        return deepest;
    }

    /// Whether the bodies start in each other, and a backend with no contact between them left them there.
    [[nodiscard]] bool staysSunk(const Encounter& pair, float depth, const Outcome& missed) const {
        const float depthAfter = depthOf(pair.closest(moveOf(m_a, missed), moveOf(m_b, missed)));
        return depth > graze && depthAfter >= depth - m_tolerances.depth && !isCrowded(missed);
    }

    /// Whether a backend left the bodies in each other, and had no contact between them in a further step either.
    [[nodiscard]] bool neverFinds(const Encounter& pair, const Outcome& missed) const {
        const auto& walls = m_step.start.world().settings().walls;
        const auto isPutBack = [&](const BodyState& body) {
            return walls && body.isDynamic() && !walls->inside.contains(missed[body.id].center);
        };
        return missed.pairsLater && !std::ranges::binary_search(*missed.pairsLater, m_pair) && !isPutBack(m_a) &&
               !isPutBack(m_b) &&
               depthOf(pair.closest(moveOf(m_a, missed), moveOf(m_b, missed))) > 2 * (m_slack - m_step.skin());
    }

    /// Whether a backend has another contact of either body, as deep, that may stand in for this one.
    [[nodiscard]] bool isCrowded(const Outcome& outcome) const {
        for (const BodyState* body : {&m_a, &m_b})
            for (const BodyId partner : body->isDynamic() ? std::span{outcome[body->id].partners} : std::span<BodyId>{})
                for (const Contact& contact : outcome.between(std::minmax(body->id, partner)))
                    if (contact.manifold.depth > graze || isImpact(contact))
                        return true;
        return false;
    }

    [[nodiscard]] Cause causeOfMissing(const Contact& push, const Outcome& found, const Outcome& missed) const {
        if (!m_step.start.world().mayCollide(m_a.id, m_b.id))
            return Cause::Unexplained;
        if (isCappedOn(found) || isCappedOn(missed))
            return Cause::SpeedCap;
        const Encounter pair = encounter();
        const float depth = depthOf(pair.closest());
        const float seconds = m_step.start.seconds();
        if (isInWall())
            return Cause::DeepOverlap;
        if (missed.held)
            return Cause::WorkLimit;
        if (pair.hasOneWay())
            return depth > 0 ? Cause::DeepOverlap : Cause::ImpactTiming;
        const bool outOfReach = -depth > m_slack + m_a.travel(seconds) + m_b.travel(seconds);
        const bool passesThrough = missed.limits.exactImpacts && missed.limits.continuous && areAlone(missed) &&
                                   depth <= graze && m_a.def.damping + m_b.def.damping == 0 &&
                                   deepestInFlight(pair) > m_slack + graze;
        if ((outOfReach && areAlone(found)) || passesThrough || neverFinds(pair, missed) ||
            (closingSpeed(m_step.start, push) >= 0 && staysSunk(pair, depth, missed)))
            return Cause::Unexplained;
        if (depth > m_slack)
            return Cause::DeepOverlap;
        if (push.time == 0 && depth >= -m_slack)
            return Cause::Skin;
        if ((m_a.jointed && m_a.isDynamic()) || (m_b.jointed && m_b.isDynamic()))
            return Cause::JointModel;
        if (!areAlone(found) || !areAlone(missed))
            return Cause::SharedLoad;
        return causeOfLateness(m_step.start, push, missed.limits);
    }

    const Step& m_step;
    BodyPair m_pair;
    const BodyState& m_a;
    const BodyState& m_b;
    const Tolerances& m_tolerances;
    Ledger& m_ledger;
    float m_slack; // px by which the backends' idea of a surface may differ.
};

} // namespace

void checkContacts(const Step& step, BodyPair pair, const Tolerances& tolerances, Ledger& ledger) {
    PairCheck{step, pair, tolerances, ledger}.run();
}

float closingSpeed(const Moment& start, const Contact& contact) {
    const Vec2 point = contact.manifold.points[0].point;
    return dot(start[contact.a].velocityAt(point) - start[contact.b].velocityAt(point), contact.manifold.normal);
}

Cause causeOfLateness(const Moment& start, const Contact& contact, const BackendLimits& limits) {
    const float way = closingSpeed(start, contact) * start.seconds() * (1 - contact.time);
    const bool passes = !limits.continuous && way > std::min(start[contact.a].reach, start[contact.b].reach) &&
                        start[contact.a].def.type != BodyType::Static && start[contact.b].def.type != BodyType::Static;
    return passes ? Cause::MissedFastPair : Cause::ImpactTiming;
}

const Contact* firstPush(std::span<const Contact> contacts) {
    const Contact* first = nullptr;
    for (const Contact& contact : contacts)
        if (contact.impulse > 0 && (first == nullptr || contact.time < first->time))
            first = &contact;
    return first;
}

} // namespace carom::validation
