#include "impacts/impact_forecast.hpp"

#include "collide/rules.hpp"
#include "impacts/time_of_impact.hpp"

namespace carom::detail {
namespace {

/// px. Points of one impact are this level with each other.
constexpr float level = 0.01F;

/// Leaves only the points that touch.
Proximity touchingPoints(Proximity near) {
    const unsigned deepest = near.deepest();
    if (near.count > 1 && near.gaps[1 - deepest] > std::max(near.distance, 0.F) + level) {
        near.points[0] = near.points[deepest];
        near.gaps[0] = near.gaps[deepest];
        near.count = 1;
    }
    return near;
}

enum class Outcome : std::uint8_t { Miss, Impact, Unknown };

/// In closed form, for discs that are apart and fall alike.
Outcome forecastDiscs(const Core& core, const Body& a, const Body& b, float now, Forecast& result) {
    const Motion& motionA = core.motions[a.slot];
    const Motion& motionB = core.motionOf(b);
    if (motionA.acceleration != motionB.acceleration)
        return Outcome::Unknown;
    const Vec2 apart = (b.center - a.center) + (motionB.offsetAt(now) - motionA.offsetAt(now));
    const Vec2 velocity = motionB.velocityAt(now) - motionA.velocityAt(now);
    const float radii = reachOf(a) + reachOf(b);
    const double closing = -(double{apart.x} * velocity.x + double{apart.y} * velocity.y);
    const double outside = double{apart.x} * apart.x + double{apart.y} * apart.y - double{radii} * radii;
    const double squaredSpeed = double{velocity.x} * velocity.x + double{velocity.y} * velocity.y;
    // They part, or pass each other by, or are still apart and closing when the step ends. One branch serves all three.
    const double left = core.seconds - now;
    const double room = closing * closing - squaredSpeed * outside;
    const double stillClosing = closing - left * squaredSpeed;
    const double outsideAtEnd = outside - left * (closing + stillClosing);
    if (std::max({-closing, -room, std::min(outsideAtEnd, stillClosing)}) >= 0)
        return Outcome::Miss;
    if (outside <= 4 * tolerance::touch * radii)
        return Outcome::Unknown;
    const auto wait = static_cast<float>(outside / (closing + std::sqrt(room)));
    const Vec2 normal = unitOr(apart + velocity * wait, {1, 0});
    result.time = std::min(now + wait, core.seconds);
    result.near = {0, normal, {motionA.offsetAt(result.time) + normal * reachOf(a)}, {}, 1};
    result.partA = a.tree->leaves[0].part;
    result.partB = b.tree->leaves[0].part;
    return Outcome::Impact;
}

class Forecaster {
public:
    Forecaster(const Core& core, IdPair bodies, float now)
        : m_core(core), m_ids(bodies), m_a(core.state.bodies[bodies.a]), m_b(core.state.bodies[bodies.b]),
          m_motionA(core.motions[m_a.slot].from(now)), m_motionB(core.motionOf(m_b).from(now)), m_now(now),
          m_left(core.seconds - now) {
        m_motionB.offset += m_b.center - m_a.center;
    }

    bool searchLeaves(std::span<const LeafContact> lasting, Descent& descent, Forecast& result) {
        const Vec2 move = (m_motionA.offsetAt(m_core.seconds) - m_motionA.offset) -
                          (m_motionB.offsetAt(m_core.seconds) - m_motionB.offset);
        const float bulge = manhattan(m_motionA.acceleration - m_motionB.acceleration) * m_left * m_left / 8;
        const float apart = manhattan(m_motionB.offset - m_motionA.offset) + manhattan(move) + bulge;
        const float swing = swingOf(m_a, m_motionA.spin * m_left, m_b, m_motionB.spin * m_left, apart);
        m_precision = precisionOf(m_motionA, m_a.lever, m_motionB, m_b.lever, m_core.seconds);
        m_reach = length(move) + 4 * bulge + swing + 8 * m_precision;
        const PlacedTree treeA = m_a.placed(m_ids.a, m_motionA.offset, rotationAfter(m_a, m_motionA.turned));
        const PlacedTree treeB = m_b.placed(m_ids.b, m_motionB.offset, rotationAfter(m_b, m_motionB.turned));

        forEachLeafPair(treeA, treeB, {solidPairs, swing + bulge + level, move}, descent,
                        [&](const LeafRef& a, const LeafRef& b) {
                            const auto key = [](const LeafContact& one) { return std::pair{one.leafA, one.leafB}; };
                            if (std::ranges::binary_search(lasting, std::pair{a.id, b.id}, {}, key))
                                return;
                            ++descent.leafTests;
                            consider(a, b, proximity(treeA.shapeOf(a), treeB.shapeOf(b), m_reach));
                        });
        return takeEarliest(result);
    }

private:
    struct Candidate {
        Forecast forecast;
        std::uint64_t leafA = 0;
        std::uint64_t leafB = 0;

        [[nodiscard]] auto order() const { return std::tuple{forecast.time, leafA, leafB}; }
    };

    /// The velocity of the second body against the first, at the point where they close fastest.
    [[nodiscard]] Vec2 fastestApproach(const Proximity& near, float time) const {
        const Motion a = m_motionA.from(time);
        const Motion b = m_motionB.from(time);
        const auto at = [&](Vec2 point) { return relativeVelocity(a, point - a.offset, b, point - b.offset); };
        const Vec2 first = at(near.points[0]);
        const Vec2 last = at(near.points[near.count - 1]);
        return dot(first, near.normal) <= dot(last, near.normal) ? first : last;
    }

    [[nodiscard]] bool isBlocked(const LeafRef& a, const LeafRef& b, const Proximity& near) const {
        return blocks(m_a, a->oneWay, m_b, b->oneWay, near.normal, -near.distance, false);
    }

    /// For leaves that already touch: whether they collide at once, rather than sink a little.
    [[nodiscard]] bool strikesAtOnce(const Proximity& near) const {
        const float closing = -dot(fastestApproach(touchingPoints(near), m_now), near.normal);
        return closing * m_left > tolerance::sink ||
               (restitutionOf(m_a, m_b) > 0 && closing > bounceThreshold(m_core, m_ids, near.normal));
    }

    /// Being pushed apart must not count as closing on a third body, nor may a jam go on bouncing: either would use up
    /// the bodies' impacts and hold them where they are.
    [[nodiscard]] bool bouncesBuried(const Proximity& near) const {
        if (restitutionOf(m_a, m_b) == 0 || m_a.jammed || m_b.jammed)
            return false;
        const Vec2 point = near.middle();
        const Vec2 velocity = relativeVelocity(ownMotion(m_core, m_a, m_now), point - m_motionA.offset,
                                               ownMotion(m_core, m_b, m_now), point - m_motionB.offset);
        return -dot(velocity, near.normal) > bounceThreshold(m_core, m_ids, near.normal);
    }

    void consider(const LeafRef& a, const LeafRef& b, const Proximity& start) {
        if (start.distance > m_reach)
            return;
        const bool touching = start.distance <= 2 * m_precision;
        if (touching && !isBlocked(a, b, start))
            return;
        // Bodies that are deep in each other are the resting solver's business, unless they bounce.
        const bool buried = m_b.isDynamic() && start.distance < -2 * tolerance::contactMargin;
        const bool atOnce = buried ? bouncesBuried(start) : touching && strikesAtOnce(start);
        if (buried && !atOnce)
            return;
        // Each impact allows more sinking, which must not add up to a way through a wall.
        const bool sunk = !m_b.isDynamic() && start.distance < -3 * tolerance::sink;
        const float target = touching ? start.distance - (sunk ? tolerance::sink / 20 : tolerance::sink) : 0;
        const MovingLeaf leafA = movingLeaf(m_a, m_motionA, a);
        const MovingLeaf leafB = movingLeaf(m_b, m_motionB, b);
        const Arrival outset{m_now, start};
        const std::optional<Arrival> arrival =
            atOnce ? outset : timeOfImpact(leafA, leafB, outset, m_core.seconds, target, m_precision);
        if (!arrival)
            return;
        Forecast found{m_ids, arrival->time, arrival->reached ? touchingPoints(arrival->near) : Proximity{}, a->part,
                       b->part};
        if (arrival->reached && (!isBlocked(a, b, found.near) || isGraze(leafA, leafB, found)))
            return;
        keep({found, a.id, b.id});
    }

    [[nodiscard]] bool isGraze(const MovingLeaf& a, const MovingLeaf& b, const Forecast& found) const {
        const float drift = 2 * m_core.seconds * manhattan(m_motionA.acceleration - m_motionB.acceleration);
        return grazes(a.at(found.time), b.at(found.time), m_b.isDynamic(), found.near,
                      fastestApproach(found.near, found.time), drift);
    }

    /// Keeps the earliest few in an order that does not depend on how the trees were descended.
    void keep(Candidate candidate) {
        if (!m_candidates)
            m_candidates = std::array<Candidate, 8>{};
        for (Candidate& kept : *m_candidates) {
            if (candidate.order() < kept.order())
                std::swap(candidate, kept);
            if (candidate.forecast.time == infinity)
                return;
        }
    }

    bool takeEarliest(Forecast& result) const {
        if (!m_candidates)
            return false;
        result = (*m_candidates)[0].forecast;
        for (const Candidate& other : std::span{*m_candidates}.subspan(1))
            result.absorb(other.forecast, manhattan(m_motionA.velocity - m_motionB.velocity));
        return true;
    }

    const Core& m_core;
    IdPair m_ids;
    const Body& m_a;
    const Body& m_b;
    Motion m_motionA;
    Motion m_motionB;
    float m_now;
    float m_left;
    float m_precision = 0;
    float m_reach = 0;
    std::optional<std::array<Candidate, 8>> m_candidates;
};

} // namespace

bool Forecast::absorb(const Forecast& other, float speed) {
    if (near.count == 0 || other.near.count == 0 || (other.time - time) * speed > level)
        return false;
    // At a seam, a ball meets the next piece's corner at the same moment as the face that it is over.
    const float agreement = dot(near.normal, other.near.normal);
    if (agreement > 0.99F && (near.face == Face::Neither) != (other.near.face == Face::Neither)) {
        if (near.face == Face::Neither)
            *this = {other.bodies, time, other.near, other.partA, other.partB};
        return true;
    }
    if (agreement < 0.99999F)
        return false;
    const auto along = [&](Vec2 point) { return cross(near.normal, point); };
    const auto [first, last] = std::ranges::minmax(
        {near.points[0], near.points[near.count - 1], other.near.points[0], other.near.points[other.near.count - 1]},
        {}, along);
    if (along(last) - along(first) > level) {
        near.points = {first, last};
        near.gaps = {near.distance, near.distance};
        near.count = 2;
    }
    return true;
}

bool forecast(const Core& core, IdPair bodies, float now, std::span<const LeafContact> lasting, Descent& descent,
              Forecast& result) {
    const Body& a = core.state.bodies[bodies.a];
    const Body& b = core.state.bodies[bodies.b];
    result.bodies = bodies;
    const Outcome outcome =
        a.disc && b.disc && lasting.empty() ? forecastDiscs(core, a, b, now, result) : Outcome::Unknown;
    if (outcome == Outcome::Unknown)
        return Forecaster{core, bodies, now}.searchLeaves(lasting, descent, result);
    ++descent.leafTests;
    return outcome == Outcome::Impact;
}

float bounceThreshold(const Core& core, IdPair bodies, Vec2 normal) {
    const Body& a = core.state.bodies[bodies.a];
    const Body& b = core.state.bodies[bodies.b];
    // A body that the resting solver moved has a straight path, but gravity still presses it.
    const auto pressing = [&](const Body& body) {
        return body.pressed ? core.state.gravity * body.gravityScale : core.motionOf(body).acceleration;
    };
    return bounceThreshold(a, pressing(a), b, pressing(b), normal, core.seconds);
}

} // namespace carom::detail
