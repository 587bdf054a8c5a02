#include "replay.hpp"

#include "checks.hpp"
#include "mirror.hpp"

#include <algorithm>
#include <cmath>

namespace carom::validation {
namespace {

// In magnified pixels.
constexpr float wantedSize = 1000; // Of the smaller piece.
constexpr float furthest = 50'000; // Of any corner from the contact: beyond it, floats are too coarse.
constexpr float overlap = 0.1F;
constexpr float approach = 0.25F; // Within the replay's one step.

// px/s.
constexpr float slowest = 100;
constexpr float fastest = 2000;

/// Sliding over closing speed, in the replay of friction. With this much, a disc slides throughout up to a friction
/// of 1.3.
constexpr float slideRatio = 4;

/// Of a bumper, so that it throws nothing past a backend's top speed.
constexpr float mostRestitution = 3;

enum class Aspect : std::uint8_t {
    Bounce,  ///< With no friction and no turning.
    Turning, ///< With no friction.
    Friction ///< With no bounce.
};

float sizeOf(const Shape& shape) {
    return length(bounds(shape).size());
}

float extentOf(const Shape& shape) {
    const Rect box = bounds(shape);
    return length(box.center()) + length(box.size()) / 2;
}

/// Two pieces that just overlap near the origin.
struct Stage {
    std::array<Shape, 2> shapes;
    std::array<Material, 2> materials;
    Manifold manifold;
    float zoom = 1;
    float seamTilt = 0; ///< See tiltAtSeam().
};

/// A backend may build a capsule of a rectangle and two circles. Near where they join, both are within its skin, and
/// their normals differ by up to this many radians. Anywhere else it is 0.
float tiltAtSeam(const Shape& shape, Vec2 point, float skin) {
    const auto* capsule = std::get_if<Capsule>(&shape);
    if (capsule == nullptr || skin == 0)
        return 0;
    const float width = std::sqrt(2 * capsule->radius * skin) + 2 * skin;
    const Vec2 axis = normalized(capsule->to - capsule->from);
    const float way = std::min(std::abs(dot(point - capsule->from, axis)), std::abs(dot(point - capsule->to, axis)));
    return way < width ? width / std::max(capsule->radius, width) : 0;
}

std::optional<Stage> stageOf(const PiecePair& pieces, float skin) {
    const Separation& apart = pieces.separation;
    Stage stage{{placed(pieces.a.shape, {-apart.pointA}), placed(pieces.b.shape, {-apart.pointB})},
                {pieces.a.material, pieces.b.material}};
    auto& [a, b] = stage.shapes;
    stage.zoom = std::min({wantedSize / std::min(sizeOf(a), sizeOf(b)), furthest / std::max(extentOf(a), extentOf(b)),
                           limits::largestScale});
    stage.zoom = std::max(stage.zoom, 1.0F);
    for (Shape& shape : stage.shapes)
        shape = Hitbox{shape}.pieces(0, {{stage.zoom, 0}, {0, stage.zoom}}).front().shape;
    b = placed(b, {apart.normal * (overlapAlong(a, b, apart.normal) - overlap)});
    const auto touch = manifold(a, {}, b, {}, 2 * skin + graze);
    if (!touch || touch->depth < overlap / 2 || std::max(extentOf(a), extentOf(b)) > 2 * furthest)
        return std::nullopt;
    // Where a corner meets a corner, either face may stop the pieces, so no single answer is right.
    const auto deeper = manifold(a, {}, b, {touch->normal * -graze});
    if (!deeper || angleBetween(deeper->normal, touch->normal) > degrees(1))
        return std::nullopt;
    stage.manifold = *touch;
    const Vec2 point = touch->points[0].point;
    if (touch->count == 1)
        stage.seamTilt = tiltAtSeam(a, point, skin) + tiltAtSeam(b, point, skin);
    return stage;
}

/// What a backend made of a replay.
struct Result {
    std::optional<Manifold> manifold;
    Vec2 parting;                     ///< The second body's velocity against the first's, at the contact.
    std::array<Vec2, 2> velocities{}; ///< Of each centre of mass.
};

class Replay {
public:
    Replay(const Step& step, const Contact& contact, const Stage& stage, Aspect aspect)
        : m_step(step), m_contact(contact), m_stage(stage), m_aspect(aspect),
          m_originals{&step.start[contact.a], &step.start[contact.b]}, m_normal(stage.manifold.normal),
          m_point(stage.manifold.points[0].point), m_bodies{bodyOf(0), bodyOf(1)} {
        launch();
    }

    /// False if the replay of the bounce covers it.
    [[nodiscard]] bool isNeeded() const {
        if (m_aspect == Aspect::Turning)
            return turns(0) || turns(1);
        return m_aspect == Aspect::Bounce || friction() > 0;
    }

    [[nodiscard]] Result runOn(World& world) const {
        const std::array ids{world.create(m_bodies[0]), world.create(m_bodies[1])};
        const std::array centers{world.mass(ids[0]).center, world.mass(ids[1]).center};
        world.step(approach / m_closing);
        Result result;
        if (const std::vector<Contact> contacts = world.contacts(); !contacts.empty()) {
            const Contact strongest = std::ranges::max(contacts, {}, &Contact::impulse);
            result.manifold = strongest.manifold;
            result.manifold->normal *= strongest.a == ids[0] ? 1.0F : -1.0F;
        }
        for (std::size_t i = 0; i < 2; ++i) {
            result.velocities[i] = world.velocity(ids[i]);
            const Vec2 turning = perpendicular(m_point - centers[i]) * world.spin(ids[i]).asRadians();
            result.parting += (result.velocities[i] + turning) * (i == 0 ? -1.0F : 1.0F);
            world.destroy(ids[i]);
        }
        return result;
    }

    /// Returns false if the backends differ in what they found.
    bool compareContacts(const std::array<Result, 2>& results, const Tolerances& tolerances, Ledger& ledger) const {
        for (std::size_t side = 0; side < 2; ++side) {
            if (results[side].manifold)
                continue;
            ledger.add(m_step, {Quantity::Contact, Cause::Unexplained, m_contact, 1, 0},
                       [&] { return text(conditions(), "they overlap and have no contact on ", backend(side)); });
            return false;
        }
        const Vec2 ours = results[0].manifold->normal;
        const Vec2 theirs = results[1].manifold->normal;
        const Angle angle = angleBetween(ours, theirs);
        if (angle <= tolerances.normal)
            return true;
        const auto fits = [&](Vec2 normal) {
            return couldBeNormal(m_stage.shapes[0], m_stage.shapes[1], normal, m_step.skin() + tolerances.depth);
        };
        const Cause cause = fits(ours) && fits(theirs) ? Cause::Skin : Cause::Unexplained;
        ledger.add(m_step, {Quantity::Normal, cause, m_contact, angle.asDegrees(), tolerances.normal.asDegrees()}, [&] {
            return text(conditions(), "the normal is ", ours, " on ", backend(0), " and ", theirs, " on ", backend(1));
        });
        return false;
    }

    void compareVelocities(const std::array<Result, 2>& results, const Tolerances& tolerances, Ledger& ledger) const {
        const auto& [ours, theirs] = results;
        const float difference =
            std::max({length(ours.parting - theirs.parting), length(ours.velocities[0] - theirs.velocities[0]),
                      length(ours.velocities[1] - theirs.velocities[1])});
        const float change = length(ours.parting + m_velocity);
        const float tilt = angleBetween(ours.manifold->normal, theirs.manifold->normal).asRadians() + m_stage.seamTilt;
        const float tolerance = tolerances.speed + (tolerances.impulse + leverError()) * change +
                                2 * tilt * (change + length(m_velocity)) * (1 + friction());
        if (difference <= tolerance)
            return;
        ledger.add(m_step, {Quantity::Velocity, Cause::Unexplained, m_contact, difference, tolerance}, [&] {
            return text(conditions(), "they part at ", describe(ours), " on ", backend(0), ", and at ",
                        describe(theirs), " on ", backend(1));
        });
    }

private:
    /// A body may turn only where that leaves one answer: with a single point of contact and, if there is friction,
    /// a normal through its centre.
    [[nodiscard]] bool mayTurn(std::size_t side) const {
        const Shape& shape = m_stage.shapes[side];
        return !m_originals[side]->def.fixedRotation && m_stage.manifold.count == 1 && m_stage.seamTilt == 0 &&
               gyrationOf(side) > 0 &&
               (m_aspect == Aspect::Turning || (m_aspect == Aspect::Friction && std::holds_alternative<Circle>(shape)));
    }

    [[nodiscard]] float gyrationOf(std::size_t side) const {
        const MassProperties mass = massProperties(m_stage.shapes[side]);
        return mass.mass > 0 ? std::sqrt(mass.inertia / mass.mass) : 0;
    }

    [[nodiscard]] BodyDef bodyOf(std::size_t side) const {
        const BodyState& original = *m_originals[side];
        const Material& own = m_stage.materials[side];
        Material material;
        if (m_aspect == Aspect::Friction)
            material.friction = own.friction;
        else if (own.restitution)
            material.restitution = std::min(*own.restitution, mostRestitution);
        return {.name = original.def.name,
                .type = original.def.type,
                .hitbox = Hitbox{m_stage.shapes[side]}.material(material),
                .mass = std::clamp(original.mass.mass, limits::smallestMass, limits::largestMass),
                .friction = m_aspect == Aspect::Friction ? original.def.friction : 0,
                .restitution = m_aspect == Aspect::Friction ? 0 : original.def.restitution,
                .fixedRotation = !mayTurn(side)};
    }

    [[nodiscard]] bool turns(std::size_t side) const { return m_originals[side]->isDynamic() && mayTurn(side); }
    [[nodiscard]] float friction() const {
        const auto frictionOf = [](const BodyDef& body) {
            return body.hitbox.node().material.friction.value_or(body.friction);
        };
        return std::min(std::sqrt(frictionOf(m_bodies[0]) * frictionOf(m_bodies[1])), slideRatio);
    }

    /// The share of a change of speed that comes of where within the skin a backend puts the point of contact.
    [[nodiscard]] float leverError() const {
        float error = 0;
        for (std::size_t side = 0; side < 2; ++side)
            if (turns(side))
                error += 2 * (m_step.skin() + approach) / gyrationOf(side);
        return error;
    }

    /// Keeps the speeds of the scene as far as the backends' limits allow.
    void launch() {
        const Vec2 point = m_contact.manifold.points[0].point;
        const Vec2 seen = m_originals[0]->velocityAt(point) - m_originals[1]->velocityAt(point);
        m_closing = std::clamp(dot(seen, m_normal), slowest, fastest);
        for (const Outcome& outcome : m_step.outcomes) {
            m_closing = std::max(m_closing, 2 * outcome.limits.bounceThreshold);
            m_closing = std::min(m_closing, outcome.limits.maxSpeed.value_or(limits::speed) / (3 * slideRatio));
        }
        const float sliding = cross(m_normal, seen);
        m_velocity =
            m_normal * m_closing + perpendicular(m_normal) * (m_aspect == Aspect::Friction
                                                                  ? std::copysign(slideRatio * m_closing, sliding)
                                                                  : std::clamp(sliding, -m_closing, m_closing));
        const std::size_t mover = m_originals[0]->isDynamic() ? 0 : 1;
        m_bodies[mover].velocity = mover == 0 ? m_velocity : -m_velocity;
        for (std::size_t side = 0; side < 2; ++side)
            if (turns(side))
                addSpin(side);
    }

    /// Turns a body about the point of contact, which leaves the velocity there as it is.
    void addSpin(std::size_t side) {
        const Shape& shape = m_stage.shapes[side];
        const float most = m_closing / sizeOf(shape);
        const float spin = std::clamp(m_originals[side]->def.spin.asRadians() / m_stage.zoom, -most, most);
        m_bodies[side].spin = radians(spin);
        m_bodies[side].velocity += perpendicular(massProperties(shape).center - m_point) * spin;
    }

    [[nodiscard]] const std::string& backend(std::size_t side) const { return m_step.outcomes[side].backend; }

    [[nodiscard]] std::string conditions() const {
        return text("replayed alone with no ", m_aspect == Aspect::Friction ? "bounce" : "friction",
                    turns(0) || turns(1) ? "" : " or turning", ", closing at ", m_closing, " px/s and sliding at ",
                    cross(m_normal, m_velocity), " px/s, ");
    }

    [[nodiscard]] std::string describe(const Result& result) const {
        return text(dot(result.parting, m_normal), " px/s and slide at ", -cross(m_normal, result.parting), " px/s");
    }

    const Step& m_step;
    const Contact& m_contact;
    const Stage& m_stage;
    Aspect m_aspect;
    std::array<const BodyState*, 2> m_originals;
    Vec2 m_normal;
    Vec2 m_point;
    std::array<BodyDef, 2> m_bodies;
    float m_closing = 0;
    Vec2 m_velocity; // Of the first body against the second, at the contact.
};

} // namespace

Replayer::Replayer(const BackendFactory& subject, const BackendFactory& reference, const Tolerances& tolerances)
    : m_worlds{worldOn(subject), worldOn(reference)}, m_tolerances(tolerances) {}

void Replayer::replay(const Step& step, const Contact& contact, Ledger& ledger) {
    const Encounter encounter{step.start, {contact.a, contact.b}, step.skin() + graze};
    const auto pieces = encounter.closestAfter(contact.time * step.start.seconds());
    const auto stage = pieces ? stageOf(*pieces, step.skin()) : std::nullopt;
    if (!stage)
        return;
    ledger.countReplay();
    Contact where = contact;
    where.partA = pieces->a.part;
    where.partB = pieces->b.part;

    replaySurfaces(step, *pieces, where, ledger);
    for (const Aspect aspect : {Aspect::Bounce, Aspect::Turning, Aspect::Friction}) {
        const Replay replay{step, where, *stage, aspect};
        if (!replay.isNeeded())
            continue;
        const std::array results{replay.runOn(m_worlds[0]), replay.runOn(m_worlds[1])};
        if (!replay.compareContacts(results, m_tolerances, ledger))
            return;
        replay.compareVelocities(results, m_tolerances, ledger);
    }
}

} // namespace carom::validation
