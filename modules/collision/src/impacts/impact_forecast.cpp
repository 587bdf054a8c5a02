#include "impacts/impact_forecast.hpp"

#include "collide/materials.hpp"
#include "collide/one_way.hpp"
#include "impacts/disc_forecast.hpp"
#include "impacts/time_of_impact.hpp"

namespace carom::detail {
namespace {

/// Leaves only the points that touch.
Proximity touchingPoints(Proximity near) {
    const unsigned deepest = near.deepest();
    if (near.count > 1 && near.gaps[1 - deepest] > std::max(near.distance, 0.F) + tolerance::level) {
        near.points[0] = near.points[deepest];
        near.gaps[0] = near.gaps[deepest];
        near.count = 1;
    }
    return near;
}

Vec2 meanCorner(const Convex& shape) {
    Vec2 sum;
    for (unsigned i = 0; i < shape.count; ++i)
        sum += shape.corner(i);
    return sum / static_cast<float>(shape.count);
}

/// px/s at which two shapes close, at the point where they do so fastest.
float closingSpeed(const Encounter& pair, const Proximity& near) {
    return -std::min(dot(pair.relativeVelocity(near.points[0]), near.normal),
                     dot(pair.relativeVelocity(near.points[near.count - 1]), near.normal));
}

class Forecaster {
public:
    Forecaster(const Encounter& pair, const PairContext& around)
        : m_pair(pair), m_around(around), m_treeA(pair.treeA()), m_treeB(pair.treeB()), m_now(pair.motionA.time),
          m_end(pair.paths.seconds),
          m_precision(precisionOf(pair.motionA, pair.a.lever, pair.motionB, pair.b.lever, m_end)) {}

    bool searchLeaves(std::span<const LeafContact> lasting, Forecast& result) {
        const Vec2 move = m_pair.move();
        const float bulge = m_pair.bulge();
        const float swing = m_pair.swing();
        m_corridor = {move, 4 * bulge + swing + 8 * m_precision};
        const Approach approach{solidPairs, swing + bulge + tolerance::level, move,
                                m_around.veto.tilesFor(m_pair.a, m_pair.b)};
        forEachLeafPair(m_treeA, m_treeB, approach, m_around.traversal, [&](const LeafRef& a, const LeafRef& b) {
            const bool rests = contactOf(lasting, a.id, b.id) != nullptr;
            if (m_pair.stride() > 0) [[unlikely]]
                followPosed(a, b, rests);
            else
                follow(a, b, rests);
        });
        return takeEarliest(result);
    }

private:
    struct Candidate {
        Forecast forecast;
        std::uint64_t leafA = 0;
        std::uint64_t leafB = 0;

        [[nodiscard]] auto order() const { return std::tuple{forecast.time, leafA, leafB, forecast.ofCore}; }
    };

    /// The earliest few, in an order that does not depend on how the trees were descended. Most pairs have none or one.
    struct Candidates {
        std::optional<Candidate> first;
        std::optional<std::array<Candidate, 7>> others;
    };

    /// How the first body's leaves move against the second's in the rest of the step.
    struct Corridor {
        Vec2 move;
        float slack = 0; // px by which any of their points may leave that line.

        [[nodiscard]] float reach() const { return length(move) + slack; }
        /// For shapes that are within reach(). They cannot touch while a gap lasts along any axis.
        [[nodiscard]] bool mayClose(const std::array<Convex, 2>& shapes, Vec2 axis) const {
            return -(shapes[0].extent(axis) + shapes[1].extent(-axis)) <= std::max(dot(move, axis), 0.F) + slack;
        }
    };

    /// The first body in the frame of the second, now and when the step ends.
    struct Ends {
        std::array<Frame, 2> frames;
        float curve = 0; // px by which any of its corners may leave the straight line between.
    };

    /// Whether two leaves that block each other may get into each other before the impact that was found for them.
    enum class Overlap : std::uint8_t { None, Possible };

    /// How far a leaf is outside a face of a wall's leaf now, and the least that it will be in the rest of the step.
    struct Heights {
        float now = -infinity;
        float least = -infinity;
    };

    /// Over the face that it stays furthest outside of. It looks at both ends of the way as the wall sees them, and
    /// allows for the curve between.
    [[nodiscard]] Heights heightsOverWall(const LeafRef& a, const LeafRef& b) {
        if (!m_ends) {
            const Encounter last = m_pair.at(m_end);
            const float turnB = std::abs(m_pair.motionB.spin) * m_pair.left();
            const float turnA = (m_pair.motionA.spin - m_pair.motionB.spin) * m_pair.left();
            const float way = manhattan(m_pair.move()) + 4 * m_pair.bulge();
            const float curve =
                turnB * (2 * way + turnB * (manhattan(m_pair.apart()) + way)) + turnA * turnA * m_pair.a.lever;
            m_ends = {{m_treeB.frame.undo(m_treeA.frame), last.treeB().frame.undo(last.treeA().frame)},
                      curve / 8 + m_pair.bulge() + padding(manhattan(m_treeB.frame.position))};
        }
        const Convex wall = b.shape();
        const Convex own = a.shape();
        const float radii = wall.radius + m_treeA.extraRadius + m_treeB.extraRadius;
        const auto heightOver = [&](unsigned face, const Frame& frame) {
            const Vec2 normal = wall.normal(face);
            const float origin = dot(frame.apply(a.offset) - b.offset - wall.corner(face), normal);
            return origin - own.extent(-turnBack(frame.rotation, normal)) - radii;
        };
        Heights best;
        for (unsigned face = 0; face < wall.edges(); ++face) {
            const float now = heightOver(face, m_ends->frames[0]);
            if (now <= best.least)
                continue;
            if (const float least = std::min(now, heightOver(face, m_ends->frames[1])) - m_ends->curve;
                least > best.least)
                best = {now, least};
        }
        return best;
    }

    void follow(const LeafRef& a, const LeafRef& b, bool rests) {
        if (m_pair.b.isDynamic()) {
            if (!rests)
                followLeaves(a, b);
            return;
        }
        const Heights heights = heightsOverWall(a, b);
        if (heights.least > tolerance::flush + 2 * m_precision)
            return;
        const float width = widthOf(m_pair.a);
        // In a pile, the next step's contact stops a leaf that sinks only a little further into a wall.
        const bool gives = m_pair.a.support == Support::Piled && !a->isOneWay() && !b->isOneWay() &&
                           !m_around.veto.concerns(m_pair.a, m_pair.b) && heights.now > -width / 2 &&
                           heights.least > std::min(heights.now, 0.F) - tolerance::pileSink * width;
        if (rests || gives ? heights.least < -tolerance::coreRoom * width : followLeaves(a, b) == Overlap::Possible)
            followCore(a, b);
    }

    void followPosed(const LeafRef& a, const LeafRef& b, bool rests) {
        const PosedEncounter posed{m_pair, *a.leaf, *b.leaf};
        Forecaster ofLeaves{posed.pair, m_around};
        ofLeaves.m_corridor = m_corridor;
        ofLeaves.m_candidates = m_candidates;
        ofLeaves.follow(a, b, rests);
        m_candidates = ofLeaves.m_candidates;
    }

    /// For leaves that touch: whether they collide at once, rather than sink a little.
    [[nodiscard]] static bool strikesAtOnce(const Encounter& pair, const LeafPair& leaves) {
        const float closing = closingSpeed(pair, touchingPoints(leaves.near));
        return closing * pair.left() > tolerance::sink ||
               (closing > 0 && materialOf(pair.a, *leaves.a.leaf, pair.b, *leaves.b.leaf).restitution > 0 &&
                closing > pair.bounceThreshold(leaves.near.normal));
    }

    /// Goes from touch to touch, over any seams, to the first impact.
    Overlap followLeaves(const LeafRef& a, const LeafRef& b) {
        ++m_around.traversal.leafTests;
        const std::array shapes{m_treeA.shapeOf(a), m_treeB.shapeOf(b)};
        const Arrival start{m_now, proximity(shapes[0], shapes[1], m_corridor.reach())};
        // Dynamic bodies that are deep in each other are the resting solver's business.
        if (start.near.distance > m_corridor.reach() ||
            (m_pair.b.isDynamic() && start.near.distance < -tolerance::buried) ||
            !m_corridor.mayClose(shapes, start.near.normal))
            return Overlap::None;
        const MovingLeaf leafA = movingLeaf(m_pair.a, m_pair.motionA, a);
        const MovingLeaf leafB = movingLeaf(m_pair.b, m_pair.motionB, b);
        Pursuit pursuit{leafA, leafB, shapes, start};
        const Arrival& now = pursuit.now();
        Overlap overlap = Overlap::None;
        float stride = tolerance::seamStride;
        for (bool arrived = false; stride <= tolerance::longestSeamStride;) {
            float target = 0;
            if (arrived || now.near.distance <= 2 * m_precision) {
                const Encounter pair = m_pair.at(now.time);
                LeafPair leaves{a, b, pursuit.shapes()[0], pursuit.shapes()[1], now.near};
                const Verdict verdict = verdictOn(pair, leaves, Moment::Touch, m_around);
                if (verdict == Verdict::Passes)
                    return Overlap::None;
                const bool skims = verdict == Verdict::Skims || leaves.atSeam;
                overlap = arrived && !skims ? overlap : Overlap::Possible;
                if (verdict == Verdict::Strikes && leaves.near.distance <= tolerance::flush + 2 * m_precision &&
                    ((arrived && !skims) || strikesAtOnce(pair, leaves))) {
                    keep({m_pair.ids, now.time, touchingPoints(leaves.near), a.leaf, b.leaf}, a, b);
                    break;
                }
                if (skims) {
                    const float speed = length(pair.relativeVelocity(now.near.middle()));
                    const float later = now.time + stride / std::max(speed, tolerance::stillSpeed);
                    if (later >= m_end)
                        break;
                    pursuit.skipTo(later);
                    stride *= 2;
                    arrived = false;
                    continue;
                }
                target = now.near.distance - tolerance::sink;
            }
            const Pursuit::Result result = pursuit.advance(m_end, target, m_precision);
            if (result == Pursuit::Result::Unfinished)
                keep({m_pair.ids, now.time}, a, b);
            if (result != Pursuit::Result::Reached)
                break;
            arrived = true;
        }
        return overlap;
    }

    /// A core that is already in the wall may lose only a share of the room that its centre has left, and is sent back.
    void followCore(const LeafRef& a, const LeafRef& b) {
        const float radius = std::max(tolerance::coreShare * widthOf(m_pair.a), tolerance::leastCore);
        MovingLeaf core = movingLeaf(m_pair.a, m_pair.motionA, a);
        core.shape = Convex::disc(m_pair.a.disc ? Vec2{} : meanCorner(core.shape), radius);
        const MovingLeaf wall = movingLeaf(m_pair.b, m_pair.motionB, b);
        ++m_around.traversal.leafTests;
        Pursuit pursuit{core, wall, m_now, m_corridor.reach()};
        const auto& [time, near] = pursuit.now();
        const float distance = near.distance;
        const float room = distance + radius;
        if (distance > m_corridor.reach() || room <= 0)
            return;
        const auto partingAt = [&](float depth) { return std::max(depth, 0.F) / (2 * m_end); };
        const bool touching = distance <= 2 * m_precision;
        const float closing = closingSpeed(m_pair, near);
        const float give = tolerance::coreGive * room;
        Pursuit::Result result = Pursuit::Result::Reached;
        if (!touching ||
            (closing * m_pair.left() <= give && (2 * room > radius || closing < -partingAt(-distance) / 2)))
            result = pursuit.advance(m_end, touching ? std::min(distance, 0.F) - give : 0, m_precision);
        if (result == Pursuit::Result::Missed)
            return;
        const float roomLeft = std::max(near.distance + radius, 0.F);
        const float lift = std::clamp(radius / 2 - roomLeft, 0.F, tolerance::coreLift * roomLeft);
        if (result == Pursuit::Result::Unfinished)
            keep({m_pair.ids, time}, a, b);
        else if (blocks(m_pair.a, a->oneWay, m_pair.b, b->oneWay, near.normal, 0, true))
            keep({m_pair.ids, time, near, a.leaf, b.leaf, true, partingAt(-near.distance), lift}, a, b);
    }

    void keep(const Forecast& found, const LeafRef& a, const LeafRef& b) {
        Candidate candidate{found, a.id, b.id};
        auto& [first, others] = m_candidates;
        if (!first) {
            first = candidate;
            return;
        }
        if (candidate.order() < first->order())
            std::swap(candidate, *first);
        if (!others)
            others = std::array<Candidate, 7>{};
        for (Candidate& kept : *others) {
            if (candidate.order() < kept.order())
                std::swap(candidate, kept);
            if (candidate.forecast.time == infinity)
                return;
        }
    }

    bool takeEarliest(Forecast& result) const {
        const auto& [first, others] = m_candidates;
        if (!first)
            return false;
        result = first->forecast;
        if (!others)
            return true;
        for (const Candidate& other : *others)
            result.absorb(other.forecast,
                          manhattan(m_pair.motionA.velocity - m_pair.motionB.velocity) + m_pair.stride() / m_end);
        return true;
    }

    const Encounter& m_pair;
    const PairContext& m_around;
    PlacedTree m_treeA;
    PlacedTree m_treeB;
    float m_now;
    float m_end;
    float m_precision;
    Corridor m_corridor;
    std::optional<Ends> m_ends;
    Candidates m_candidates;
};

/// It is kept apart from its caller, whose quick way would otherwise pay for this one's large frame.
CAROM_NOINLINE bool forecastLeaves(const State& state, const Paths& paths, float now,
                                   std::span<const LeafContact> lasting, const PairContext& around, Forecast& result) {
    if (lasting.empty() && passEachOtherBy(paths, state.bodies[result.bodies.a], state.bodies[result.bodies.b], now))
        return false;
    return Forecaster{Encounter{state, paths, result.bodies}.at(now), around}.searchLeaves(lasting, result);
}

} // namespace

void Forecast::absorb(const Forecast& other, float speed) {
    if (near.count == 0 || other.near.count == 0 || ofCore || other.ofCore ||
        (other.time - time) * speed > tolerance::level || dot(near.normal, other.near.normal) < tolerance::sameNormal)
        return;
    const auto along = [&](Vec2 point) { return cross(near.normal, point); };
    const auto [first, last] = std::ranges::minmax(
        {near.points[0], near.points[near.count - 1], other.near.points[0], other.near.points[other.near.count - 1]},
        {}, along);
    if (along(last) - along(first) > tolerance::level) {
        near.points = {first, last};
        near.gaps = {near.distance, near.distance};
        near.count = 2;
    }
}

bool partForGood(const Paths& paths, const Body& a, const Body& b, Vec2 normal, const ContactVeto& veto) {
    return arePlainDiscs(a, b, veto) && fallAlike(paths, a, b) &&
           dot(paths.motions[b.slot].velocity - paths.motions[a.slot].velocity, normal) > 0;
}

bool forecast(const State& state, const Paths& paths, IdPair bodies, float now, std::span<const LeafContact> lasting,
              const PairContext& around, Forecast& result) {
    const Body& a = state.bodies[bodies.a];
    const Body& b = state.bodies[bodies.b];
    result.bodies = bodies;
    DiscOutcome outcome = DiscOutcome::Unknown;
    if (lasting.empty() && arePlainDiscs(a, b, around.veto)) {
        if (fallAlike(paths, a, b)) [[likely]]
            outcome = forecastDiscs(paths, a, b, now, result);
        else if (b.isDynamic())
            outcome = forecastCurvedDiscs(paths, a, b, now, result);
    }
    if (outcome == DiscOutcome::Unknown)
        return forecastLeaves(state, paths, now, lasting, around, result);
    ++around.traversal.leafTests;
    return outcome == DiscOutcome::Impact;
}

} // namespace carom::detail
