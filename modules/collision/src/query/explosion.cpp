/// An explosion is a fan of rays, swept once round its centre. Each ray stands for a thin wedge, and gives the first
/// surface that it meets on each body the wedge's width halfway through that body. For a circle those widths add up to
/// its diameter at any distance, and they do not shrink to nothing for a blast that is on the surface.
#include "query/explosion.hpp"

#include "geometry/check.hpp"
#include "model/tolerances.hpp"

#include <map>
#include <numbers>

namespace carom::detail {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

/// A leaf within reach. Coordinates are from the explosion's centre.
struct Exposed {
    std::uint32_t body = 0;
    LeafRef leaf;
    Convex shape;
    bool isTarget = false;
    bool isShield = false;
    Vec2 inward;            ///< Unit length: the way to its nearest point or, from inside it, away from that.
    bool surrounds = false; ///< The centre is in it.
    double span = fullTurn; ///< Radians that it takes up.
};

/// An angle at which the sweep has something to do.
struct SweepMark {
    enum class Kind : std::uint8_t { Open, Nearest, Close };

    double angle = 0; ///< From 0 to a full turn.
    Kind kind = Kind::Open;
    std::uint32_t leaf = 0;

    auto operator<=>(const SweepMark&) const = default;
};

/// Where one ray runs through one leaf, in px from the centre.
struct Chord {
    std::uint32_t body = 0;
    float entry = 0;
    std::uint32_t leaf = 0;
    float exit = 0;

    auto operator<=>(const Chord&) const = default;
};

class BlastSweep {
public:
    BlastSweep(const QueryView& world, const Explosion& explosion)
        : m_world(world), m_explosion(explosion), m_reach(explosion.radius + explosion.falloff) {}

    std::vector<ExplosionHit> run() {
        gather();
        for (std::uint32_t leaf = 0; leaf < m_leaves.size(); ++leaf)
            markLeaf(leaf);
        std::ranges::sort(m_marks);
        double angle = 0;
        for (const SweepMark& mark : m_marks) {
            sweep(std::exchange(angle, mark.angle), mark.angle);
            if (mark.kind == SweepMark::Kind::Open)
                m_open.push_back(mark.leaf);
            else if (mark.kind == SweepMark::Kind::Close)
                m_open.erase(std::ranges::find(m_open, mark.leaf));
            else
                castRay(m_leaves[mark.leaf].inward, 0);
        }
        sweep(angle, fullTurn);
        std::vector<ExplosionHit> hits;
        hits.reserve(m_hits.size());
        for (const auto& entry : m_hits)
            hits.push_back(entry.second);
        std::ranges::sort(hits, {}, [](const ExplosionHit& hit) { return std::pair{hit.distance, hit.body}; });
        return hits;
    }

private:
    void gather() {
        const Vec2 center = m_explosion.center;
        const Role roles = m_explosion.roles | Role::Solid;
        const Layers layers = m_explosion.layers | m_explosion.shields;
        GateProbe probe = probeFor({{}, {}, m_reach}, {}, 0);
        probe.roles = bitsOf(roles);
        probe.layers = layers.bits();
        Traversal traversal{m_world.kernels.testGates, m_world.gates};
        m_world.forEachBody(grown({center, center}, m_reach), roles, layers, [&](std::uint32_t body) {
            if (m_world.state.idOf(body) == m_explosion.ignore)
                return;
            const PlacedTree placed = m_world.state.bodies[body].placed(body, Point::at(center));
            forEachLeafNear(placed, probe, traversal,
                            [&](const LeafRef& leaf) { add(body, leaf, placed.shapeOf(leaf)); });
        });
        std::ranges::sort(m_leaves, {}, [](const Exposed& one) { return std::pair{one.body, one.leaf.id}; });
    }

    void add(std::uint32_t body, const LeafRef& leaf, const Convex& shape) {
        const bool isTarget = hasAny(leaf->role, m_explosion.roles) && (leaf->layer & m_explosion.layers.bits()) != 0;
        const bool isShield = hasAny(leaf->role, Role::Solid) && (leaf->layer & m_explosion.shields.bits()) != 0;
        const Proximity near = proximity(Convex::disc({}, 0), shape);
        if ((isTarget || isShield) && near.distance <= m_reach)
            m_leaves.push_back({body, leaf, shape, isTarget, isShield, near.normal, near.distance <= tolerance::flush});
    }

    void markLeaf(std::uint32_t index) {
        Exposed& leaf = m_leaves[index];
        const double middle = angleOf(leaf.inward).asPreciseRadians();
        const auto mark = [&](double fromMiddle, SweepMark::Kind kind) {
            const double angle = middle + fromMiddle;
            m_marks.push_back({angle < 0 ? angle + fullTurn : angle, kind, index});
            return m_marks.back().angle;
        };
        mark(0, SweepMark::Kind::Nearest);
        if (leaf.surrounds) {
            m_open.push_back(index);
            return;
        }
        double from = 0;
        double to = 0;
        const float radius = leaf.shape.radius;
        for (unsigned i = 0; i < leaf.shape.count; ++i) {
            const Vec2 corner = turnBack(leaf.inward, leaf.shape.corner(i));
            const float tangent = std::sqrt(std::max(dot(corner, corner) - radius * radius, 0.F));
            const double half = angleOf({tangent, radius}).asPreciseRadians();
            from = std::min(from, angleOf(corner).asPreciseRadians() - half);
            to = std::max(to, angleOf(corner).asPreciseRadians() + half);
        }
        leaf.span = to - from;
        const double opens = mark(from, SweepMark::Kind::Open);
        if (mark(to, SweepMark::Kind::Close) < opens)
            m_open.push_back(index);
    }

    void sweep(double from, double to) {
        if (m_open.empty() || to <= from)
            return;
        double gap = tolerance::widestRayGap;
        for (const std::uint32_t leaf : m_open)
            gap = std::min(gap, m_leaves[leaf].span / tolerance::raysPerShape);
        const auto rays = static_cast<int>(std::ceil((to - from) / std::max(gap, (to - from) * 1e-3)));
        const double wedge = (to - from) / rays;
        for (int ray = 0; ray < rays; ++ray)
            castRay(rotationOf(from + wedge * (ray + 0.5)), static_cast<float>(wedge));
    }

    void castRay(Vec2 heading, float wedge) {
        m_chords.clear();
        float shielded = m_reach;
        for (const std::uint32_t index : m_open) {
            const Exposed& leaf = m_leaves[index];
            const float far = std::min(leaf.shape.extent(heading), 2 * m_reach) + 1;
            const auto in = leaf.surrounds ? std::optional{CastResult{}} : castDisc({}, 0, heading * far, leaf.shape);
            if (!in)
                continue;
            // A blast on a wall, or a little inside it, is not shielded on its way out.
            if (leaf.isShield && !(leaf.surrounds && dot(heading, leaf.inward) <= 0))
                shielded = std::min(shielded, in->fraction * far + tolerance::flush);
            if (leaf.isTarget) {
                const auto out = castDisc(heading * far, 0, heading * -far, leaf.shape);
                m_chords.push_back(
                    {leaf.body, in->fraction * far, index, (out ? 1 - out->fraction : in->fraction) * far});
            }
        }
        std::ranges::sort(m_chords);
        for (std::span<const Chord> left = m_chords; !left.empty();) {
            const std::span ofBody{left.begin(), std::ranges::upper_bound(left, left[0].body, {}, &Chord::body)};
            if (ofBody[0].entry <= shielded)
                expose(ofBody, heading, wedge, shielded);
            left = left.subspan(ofBody.size());
        }
    }

    /// The first unbroken stretch of a body's leaves with these roles.
    [[nodiscard]] std::optional<Chord> firstStretch(std::span<const Chord> chords, Role roles) const {
        std::optional<Chord> stretch;
        for (const Chord& chord : chords) {
            if (!hasAny(m_leaves[chord.leaf].leaf->role, roles))
                continue;
            if (!stretch)
                stretch = chord;
            else if (chord.entry <= stretch->exit + tolerance::flush)
                stretch->exit = std::max(stretch->exit, chord.exit);
        }
        return stretch;
    }

    [[nodiscard]] float strengthAt(float distance) const {
        return distance <= m_explosion.radius ? 1 : (m_reach - distance) / m_explosion.falloff;
    }

    void expose(std::span<const Chord> chords, Vec2 heading, float wedge, float shielded) {
        const auto widthOf = [&](const Chord& chord) {
            return wedge * std::min((chord.entry + chord.exit) / 2, m_reach);
        };
        const Chord first = *firstStretch(chords, Role::Any);
        const auto [place, isNew] = m_hits.try_emplace(first.body);
        ExplosionHit& hit = place->second;
        if (isNew || first.entry < hit.distance) {
            const LeafRef& leaf = m_leaves[first.leaf].leaf;
            hit = {m_world.state.idOf(first.body),
                   Part{leaf->part},
                   m_explosion.center + heading * first.entry,
                   first.entry,
                   strengthAt(first.entry),
                   hit.width,
                   hit.impulse,
                   leaf->materialId()};
        }
        hit.width += widthOf(first);
        if (const auto solid = firstStretch(chords, Role::Solid); solid && solid->entry <= shielded)
            hit.impulse += heading * (m_explosion.impulsePerWidth * strengthAt(solid->entry) * widthOf(*solid));
    }

    const QueryView& m_world;
    const Explosion& m_explosion;
    float m_reach;
    std::vector<Exposed> m_leaves;
    std::vector<SweepMark> m_marks;
    std::vector<std::uint32_t> m_open; // The leaves that lie across the present angle.
    std::vector<Chord> m_chords;
    std::map<std::uint32_t, ExplosionHit> m_hits; // By body.
};

} // namespace

std::vector<ExplosionHit> traceExplosion(const QueryView& world, const Explosion& explosion) {
    checkVector("the explosion's center", explosion.center);
    checkSize("the explosion's radius", explosion.radius);
    checkSize("the explosion's falloff", explosion.falloff);
    checkRange("the explosion's impulse per width", explosion.impulsePerWidth, -limits::largestMass,
               limits::largestMass);
    return BlastSweep{world, explosion}.run();
}

} // namespace carom::detail
