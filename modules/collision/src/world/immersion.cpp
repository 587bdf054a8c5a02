#include "world/immersion.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// The velocity and spin with which a body will start the step, also if moveTo() drives it.
Motion comingMotion(const State& state, std::uint32_t index, float seconds) {
    const Body& body = state.bodies[index];
    if (body.drive == Drive::None)
        return {.velocity = body.velocity, .spin = body.spin};
    if (body.drive != Drive::Pending)
        return {};
    const DriveEnd& from = state.driveEnds[index];
    const float turned = radians(body.angle - from.angle).wrapped().asRadians();
    const Vec2 move = body.center - from.origin;
    return {.offset = -move, .turned = -turned, .velocity = move / seconds, .spin = turned / seconds};
}

Vec2 withinAccelerationLimit(Vec2 acceleration) {
    const Vec2 most{limits::acceleration, limits::acceleration};
    return lower(upper(acceleration, -most), most);
}

/// The mean of exp(-t) for t from 0 to x.
float meanDecay(float x) {
    return x < 0.1F ? 1 - x / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5))) : (1 - decay(x)) / x;
}

/// The sum over all fields, for a body at one pose.
struct Effect {
    Rates rates;
    float drag = 0;
    Vec2 dragTimesFlow;
    float gravityChange = 0; ///< The sum of (worldGravity - 1) times the share inside.
    float gravityShare = 0;  ///< The sum of those shares.
    bool inside = false;
    bool isSpringy = false; ///< A small move may change it.
};

/// Works out what fields do to one dynamic body. Coordinates are from its pivot.
class Immersion {
public:
    Immersion(const State& state, std::uint32_t index, float seconds, FieldScratch& scratch)
        : m_state(state), m_index(index), m_body(state.bodies[index]), m_details(state.details[index]),
          m_seconds(seconds), m_scratch(scratch) {}

    /// Notes the leaves with a field that another body has within a rectangle of the world.
    void gather(std::uint32_t other, const Rect& region, Traversal& traversal) {
        if (other == m_index)
            return;
        const Body& body = m_state.bodies[other];
        const Motion halfway = comingMotion(m_state, other, m_seconds).from(m_seconds / 2);
        const PlacedTree placed =
            body.placed(other, (body.center - m_body.center) + halfway.offset, rotationAfter(body, halfway.turned));
        GateProbe probe = probeFor({Point::at(region.center()) - m_body.center, region.size() / 2}, {}, 0);
        probe.roles = bitsOf(Role::Sensor);
        probe.layers = m_body.tree->all.masks;
        forEachLeafNear(placed, probe, traversal, [&](const LeafRef& leaf) {
            // This is the exact test, so that gates decide only cost.
            if (leaf->field.values != nullptr && meet(placed.shapeOf(leaf).bounds(), around(region)))
                m_scratch.sources.push_back({other, leaf, placed.frame});
        });
    }

    /// What to add to gravity and the game's forces. Nothing if the body is in no field.
    ///
    /// Buoyancy is a spring. Taken where the step begins it would pump energy into the body, so it is taken where the
    /// answer itself puts the body halfway through the step: the implicit midpoint rule, which keeps energy. A body so
    /// light that it would bob within a few steps cannot be followed like that. The stiffer the spring, the more the
    /// rule therefore leans to backward Euler, which brings such a body to rest.
    std::optional<Rates> solve() {
        std::ranges::sort(m_scratch.sources, {}, [](const FieldSource& one) {
            return std::pair{one.body, one.leaf.id};
        });
        const float stiffness = std::min(mostStiffness(), 1e9F);
        const float lean = stiffness * stiffness / (1 + stiffness * stiffness);
        const float ahead = m_seconds * (1 + lean) / 2;
        const float aheadSquared = m_seconds * m_seconds * (1 + 3 * lean) / 4;
        Effect last;
        bool inside = false;
        const auto respond = [&](const Rates& rates) {
            last = effectAt(m_body.velocity * ahead + rates.linear * aheadSquared,
                            m_body.spin * ahead + rates.angular * aheadSquared);
            inside = inside || last.inside;
            return totalOf(last);
        };
        const Rates other = otherRates();
        const Rates guess =
            m_body.inField ? totalOf({{m_details.fieldAcceleration, m_details.fieldSpinRate}}) : totalOf({});
        Rates rates = respond(guess);
        if (last.isSpringy || (m_body.inField && !last.inside))
            rates = findFixedPoint(m_details.mass, guess, rates, respond);
        if (!inside)
            return std::nullopt;
        return rates - other;
    }

private:
    /// How the body lies in one field.
    struct Dip {
        Vec2 pivot;
        Vec2 centroid; ///< Of what is inside.
        float share = 0;
        double displaced = 0; ///< px².
    };

    /// The leaves of the body that the meter has.
    struct Figure {
        Area whole;
        double displacing = 0; ///< px² that they displace for each that the meter finds, which makes up for its chords.
    };

    [[nodiscard]] Rect around(const Rect& region) const {
        return {Point::at(region.min) - m_body.center, Point::at(region.max) - m_body.center};
    }

    /// The square of the radians by which the body could bob in one step, if all its breadth were at the waterline.
    [[nodiscard]] float mostStiffness() const {
        float weight = 0; // Of a px² of the heaviest fluid.
        for (const FieldSource& source : m_scratch.sources) {
            const ForceField& field = *source.leaf->field.values;
            const float gravity = length(m_state.gravity) * std::abs(field.worldGravity) + length(field.gravity) +
                                  std::abs(field.pointGravity);
            weight = std::max(weight, field.density * gravity * std::abs(m_body.gravityScale));
        }
        return m_seconds * m_seconds * weight * m_body.inverseMass * 2 * reachOf(m_body);
    }

    /// From gravity and the game's forces.
    [[nodiscard]] Rates otherRates() const {
        return {m_state.gravity * m_body.gravityScale + withinAccelerationLimit(m_details.force * m_body.inverseMass),
                std::clamp(m_details.torque * m_body.inverseInertia, -limits::acceleration, limits::acceleration)};
    }

    /// The steady rates that end the step at the exact velocity and spin that all forces and drag give together.
    [[nodiscard]] Rates totalOf(const Effect& effect) const {
        const Rates other = otherRates();
        const Vec2 gravityChange =
            m_state.gravity * (m_body.gravityScale * effect.gravityChange / std::max(effect.gravityShare, 1.F));
        const Vec2 linear =
            other.linear + effect.rates.linear + gravityChange + effect.dragTimesFlow - m_body.velocity * effect.drag;
        const float angular = other.angular + effect.rates.angular - m_body.spin * effect.drag;
        const float share = meanDecay(effect.drag * m_seconds);
        return {m_body.alongFreeAxes(withinAccelerationLimit(linear * share)),
                m_body.inverseInertia > 0 ? std::clamp(angular * share, -limits::acceleration, limits::acceleration)
                                          : 0};
    }

    /// Fields act on the body's Solid leaves, or on all its leaves if it has none.
    [[nodiscard]] Role figureRoles() const { return m_body.tree->solid.empty() ? Role::Any : Role::Solid; }

    /// Gives the meter those leaves.
    Figure placeFigure(Vec2 offset, float turned) {
        const Tree& tree = *m_body.tree;
        const PlacedTree placed = m_body.placed(m_index, offset, rotationAfter(m_body, turned));
        m_scratch.meter.clear();
        m_scratch.leaves.clear();
        double exact = 0;
        double measured = 0;
        for (std::uint32_t i = 0; i < tree.leaves.size(); ++i) {
            const LeafRef leaf = tree.leaf(i);
            if (!hasAny(leaf->role, figureRoles()))
                continue;
            Convex shape = placed.shapeOf(leaf);
            const bool isThin = shape.radius == 0 && shape.count < 3;
            const bool isRound = shape.radius > 0;
            shape.radius = isThin ? tolerance::hairline : shape.radius;
            m_scratch.meter.addToFigure(shape);
            const double size = m_scratch.meter.sizeOf(m_scratch.leaves.size());
            exact += isThin ? 0 : isRound ? shape.mass().mass : size;
            measured += size;
            m_scratch.leaves.push_back(leaf.leaf);
        }
        Figure figure{.whole = {}, .displacing = tree.solid.empty() || measured <= 0 ? 0 : exact / measured};
        for (std::size_t i = 0; i < m_scratch.leaves.size(); ++i)
            figure.whole += m_scratch.meter.uncovered(i);
        return figure;
    }

    /// Leaves that have one field between them count once where they overlap.
    static bool shareField(const FieldSource& a, const FieldSource& b) {
        return a.body == b.body && a.leaf->field.values == b.leaf->field.values &&
               a.leaf->field.center == b.leaf->field.center && a.leaf->layer == b.leaf->layer &&
               a.leaf->mask == b.leaf->mask && (!a.leaf->field.perCell || a.leaf.offset == b.leaf.offset);
    }

    /// The area of the body that is in the field of the first of these sources.
    Area measure(std::span<const FieldSource> sources) {
        AreaMeter& meter = m_scratch.meter;
        meter.clearRegion();
        for (const FieldSource& source : sources) {
            if (!source.counted && shareField(sources[0], source))
                meter.addToRegion(source.leaf.placed(source.frame, 0));
        }
        Area inside;
        for (std::size_t i = 0; i < m_scratch.leaves.size(); ++i) {
            if (m_scratch.leaves[i]->meets(*sources[0].leaf.leaf))
                inside += meter.inRegion(i);
        }
        return inside;
    }

    /// Whether all of the body is surely in one of the leaves that share the field of the first of these sources.
    [[nodiscard]] bool isWhollyIn(std::span<const FieldSource> sources, Vec2 pivot) const {
        const auto holds = [&](const FieldSource& source) {
            return shareField(sources[0], source) &&
                   proximity(source.leaf.placed(source.frame, 0), Convex::disc(pivot, 0)).distance <
                       -(m_body.roughReach() + tolerance::hairline);
        };
        const auto isLeftOut = [&](const Leaf& leaf) {
            return hasAny(leaf.role, figureRoles()) && !leaf.meets(*sources[0].leaf.leaf);
        };
        const std::span leaves = m_body.tree->leaves;
        return !leaves.empty() && std::ranges::any_of(sources, holds) && std::ranges::none_of(leaves, isLeftOut);
    }

    Effect effectAt(Vec2 offset, float turned) {
        const std::span sources{m_scratch.sources};
        for (FieldSource& source : sources)
            source.counted = false;
        Effect effect;
        std::optional<Figure> figure; // Measuring takes long, and most bodies deep in a field need none.
        for (std::size_t i = 0; i < sources.size(); ++i) {
            if (sources[i].counted)
                continue;
            const std::span left = sources.subspan(i);
            const bool isWhole = isWhollyIn(left, offset);
            std::optional<Dip> dip = isWhole ? plainDip(sources[i], offset, turned) : std::nullopt;
            if (!dip) {
                figure = figure ? figure : placeFigure(offset, turned);
                const Area inside = isWhole ? figure->whole : measure(left);
                if (inside.size > 0 && figure->whole.size > 0)
                    dip = Dip{offset, inside.centroid(),
                              static_cast<float>(std::min(inside.size / figure->whole.size, 1.)),
                              inside.size * figure->displacing};
            }
            for (FieldSource& source : left)
                source.counted = source.counted || shareField(sources[i], source);
            if (dip)
                addField(sources[i], *dip, effect);
        }
        return effect;
    }

    /// For a body that is wholly in a field: nothing if only the meter can tell what it displaces.
    [[nodiscard]] std::optional<Dip> plainDip(const FieldSource& source, Vec2 offset, float turned) const {
        const Tree& tree = *m_body.tree;
        if (source.leaf->field.values->density == 0 || tree.solid.empty())
            return Dip{offset, offset, 1};
        if (!tree.hasOneSolid())
            return std::nullopt;
        const PlacedTree placed = m_body.placed(m_index, offset, rotationAfter(m_body, turned));
        const MassProperties solid = placed.shapeOf(tree.solidLeaf()).mass();
        return Dip{offset, solid.center, 1, solid.mass};
    }

    /// The direction and strength of a field's pull at a point. Within the body's own reach of the centre it fades to
    /// nothing, as the pull on the body's two sides cancels, so the body can come to rest there.
    [[nodiscard]] Vec2 pullAt(const ForceField& field, Vec2 point) const {
        const Vec2 way = field.center - point;
        const float distance =
            std::max({length(way), m_body.tree->all.radius + m_body.extraRadius, tolerance::hairline});
        const float fall = field.falloffRadius > 0 ? std::min(field.falloffRadius / distance, 1.F) : 1;
        return way * (fall * fall / distance);
    }

    void addField(const FieldSource& source, const Dip& dip, Effect& effect) const {
        const ForceField field = source.leaf->field.placed(source.frame, source.leaf.offset);
        if (field == ForceField{.center = field.center})
            return;
        const Vec2 pull = pullAt(field, dip.pivot);
        const Vec2 gravity = (field.gravity + pull * field.pointGravity) * m_body.gravityScale;
        const Vec2 push = withinAccelerationLimit((field.push + pull * field.pointPush) * m_body.inverseMass);
        const Vec2 fluidGravity =
            m_state.gravity * field.worldGravity + field.gravity + pullAt(field, dip.centroid) * field.pointGravity;
        const auto lift =
            static_cast<float>(std::min<double>(field.density * dip.displaced * m_body.inverseMass, limits::density));
        const Vec2 buoyancy = withinAccelerationLimit(fluidGravity * (-lift * m_body.gravityScale));
        effect.rates.linear += (gravity + push) * dip.share + buoyancy;
        effect.rates.angular +=
            cross(dip.centroid - dip.pivot, buoyancy) * (m_details.mass.mass * m_body.inverseInertia);

        Vec2 flow = field.flow;
        if (field.attached) {
            const Motion carrier = comingMotion(m_state, source.body, m_seconds);
            const Vec2 arm = dip.pivot - source.frame.apply(m_state.bodies[source.body].localCenter);
            flow += carrier.velocity + perpendicular(arm) * carrier.spin;
        }
        effect.drag += field.drag * dip.share;
        effect.dragTimesFlow += flow * (field.drag * dip.share);
        effect.gravityChange += (field.worldGravity - 1) * dip.share;
        effect.gravityShare += field.worldGravity != 1 ? dip.share : 0;
        effect.inside = true;
        effect.isSpringy =
            effect.isSpringy || dip.share < 1 || field.density > 0 || field.pointGravity != 0 || field.pointPush != 0;
    }

    const State& m_state;
    std::uint32_t m_index;
    const Body& m_body;
    const Details& m_details;
    float m_seconds;
    FieldScratch& m_scratch;
};

} // namespace

Rect comingBounds(const State& state, std::uint32_t index, float seconds) {
    const Body& body = state.bodies[index];
    return sweptBounds(body, body.tree->all, body.leverOf(body.tree->all), comingMotion(state, index, seconds),
                       seconds);
}

std::optional<Rates> fieldRatesOf(const State& state, std::uint32_t index, std::span<const BoxIndex* const> fields,
                                  const Runtime& runtime, float seconds, FieldScratch& scratch) {
    const Body& body = state.bodies[index];
    if (!body.isDynamic() || body.tree->all.empty())
        return std::nullopt;
    Immersion immersion{state, index, seconds, scratch};
    const Rect region = grown(comingBounds(state, index, seconds), tolerance::contactMargin);
    Traversal traversal{runtime.kernels.testGates, runtime.settings.gates};
    scratch.sources.clear();
    for (const BoxIndex* bodies : fields)
        bodies->search(region, trait::field, body.tree->all.masks, traversal,
                       [&](std::uint32_t other) { immersion.gather(other, region, traversal); });
    return scratch.sources.empty() ? std::nullopt : immersion.solve();
}

} // namespace carom::detail
