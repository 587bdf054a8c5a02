// The adapter for Box2D 3.1 and later.
#include "constraint_v3.hpp"
#include "simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom::box2d {
namespace {

b2BodyType typeOf(BodyType type) {
    if (type == BodyType::Static)
        return b2_staticBody;
    return type == BodyType::Kinematic ? b2_kinematicBody : b2_dynamicBody;
}

void attach(b2BodyId body, const b2ShapeDef& def, const Convex& shape) {
    if (shape.count == 1) {
        const b2Circle circle{shape.points[0], shape.radius};
        b2CreateCircleShape(body, &def, &circle);
    } else if (shape.count == 2) {
        const b2Capsule capsule{shape.points[0], shape.points[1], shape.radius};
        b2CreateCapsuleShape(body, &def, &capsule);
    } else {
        b2Polygon polygon{.centroid = shape.center(), .radius = shape.radius, .count = static_cast<int>(shape.count)};
        std::ranges::copy(shape.points, polygon.vertices);
        std::ranges::copy(shape.normals, polygon.normals);
        b2CreatePolygonShape(body, &def, &polygon);
    }
}

PieceKey keyOf(b2ShapeId shape) {
    return static_cast<const Collider*>(b2Shape_GetUserData(shape))->key;
}

/// `center` is that of the first shape's body when the manifold was found.
Meeting meetingOf(b2ShapeId a, b2ShapeId b, const b2Manifold& found, Vec2 center) {
    Manifold manifold{.normal = found.normal,
                      .depth = -found.points[0].separation,
                      .count = static_cast<std::size_t>(found.pointCount)};
    for (std::size_t i = 0; i < manifold.count; ++i) {
        manifold.points[i] = {center + Vec2{found.points[i].anchorA}, -found.points[i].separation};
        manifold.depth = std::max(manifold.depth, manifold.points[i].depth);
    }
    return {keyOf(a), keyOf(b), manifold};
}

float impulseOf(const b2ContactData& contact) {
    float impulse = 0;
    for (const b2ManifoldPoint& point :
         std::span{contact.manifold.points}.first(static_cast<std::size_t>(contact.manifold.pointCount))) {
#if BOX2D_MINOR == 1
        // This version counts what stops the bodies twice, and what makes them rebound once.
        const bool bounces = point.normalVelocity < -1;
        const float restitution =
            bounces ? std::max(b2Shape_GetRestitution(contact.shapeIdA), b2Shape_GetRestitution(contact.shapeIdB)) : 0;
        impulse += point.totalNormalImpulse * (1 + restitution) / (2 + restitution);
#else
        impulse += point.totalNormalImpulse;
#endif
    }
    return std::max(impulse, 0.0F);
}

class SimulationV3 final : public Simulation {
public:
    explicit SimulationV3(Listener& listener) : m_listener(listener) { createWorld(); }
    SimulationV3(const SimulationV3&) = delete;
    SimulationV3& operator=(const SimulationV3&) = delete;
    ~SimulationV3() override { b2DestroyWorld(m_world); }

    void clear() override {
        b2DestroyWorld(m_world);
        createWorld();
        m_bodies.clear();
    }

    void add(Slot slot, const BodySpec& spec) override {
        b2BodyDef def = b2DefaultBodyDef();
        def.type = typeOf(spec.type);
        def.position = spec.state.center;
        def.rotation = rotationOf(spec.state.angle);
        def.linearVelocity = spec.state.velocity;
        def.angularVelocity = spec.state.spin;
        def.gravityScale = spec.gravityScale;
#if BOX2D_MINOR > 1
        def.enableContactRecycling = !spec.filtered; // Box2D does not ask about a contact that it recycles.
#endif
        const b2BodyId body = b2CreateBody(m_world, &def);
        b2ShapeDef shape = b2DefaultShapeDef();
        shape.density = 0;
        shape.updateBodyMass = false;
        shape.enablePreSolveEvents = true;
        for (Collider& collider : spec.colliders) {
            shape.userData = &collider;
            shape.material.friction = collider.friction;
            shape.material.restitution = collider.restitution;
            shape.material.tangentSpeed = collider.tangentSpeed;
            shape.material.rollingResistance = collider.rollingResistance;
            attach(body, shape, collider.shape);
        }
        b2Body_ApplyMassFromShapes(body); // Also measures the body, for continuous collision.
        if (spec.type == BodyType::Dynamic)
            b2Body_SetMassData(body, {spec.mass, {0, 0}, spec.inertia});
        m_bodies.resize(std::max<std::size_t>(m_bodies.size(), slot + 1));
        m_bodies[slot] = body;
    }

    void remove(Slot slot) override { b2DestroyBody(std::exchange(m_bodies[slot], {})); }

    [[nodiscard]] State state(Slot slot) const override {
        const b2BodyId body = m_bodies[slot];
        const b2Rot rotation = b2Body_GetRotation(body);
        return {b2Body_GetPosition(body), std::atan2(rotation.s, rotation.c), b2Body_GetLinearVelocity(body),
                b2Body_GetAngularVelocity(body)};
    }

    void setState(Slot slot, const State& state) override {
        b2Body_SetTransform(m_bodies[slot], state.center, rotationOf(state.angle));
        b2Body_SetLinearVelocity(m_bodies[slot], state.velocity);
        b2Body_SetAngularVelocity(m_bodies[slot], state.spin);
    }

    void setDamping(Slot slot, float linear, float angular, float seconds) override {
        b2Body_SetLinearDamping(m_bodies[slot], dampingRate(linear, seconds / subSteps));
        b2Body_SetAngularDamping(m_bodies[slot], dampingRate(angular, seconds / subSteps));
    }

    [[nodiscard]] std::unique_ptr<Constraint> join(std::optional<Slot> a, Slot b) override {
        return makeConstraint(m_world, a ? m_bodies[*a] : m_ground, m_bodies[b]);
    }

    void push(Slot slot, Vec2 force, float torque) override {
        b2Body_ApplyForceToCenter(m_bodies[slot], force, true);
        b2Body_ApplyTorque(m_bodies[slot], torque, true);
    }

    void step(float seconds, Vec2 gravity) override {
        m_starts.clear();
        for (const b2BodyId body : m_bodies)
            m_starts.push_back(B2_IS_NULL(body) ? Vec2{} : Vec2{b2Body_GetPosition(body)});
        b2World_SetGravity(m_world, gravity);
        b2World_Step(m_world, seconds, subSteps);
        noteJerks(m_world);
        for (Slot slot = 0; slot < m_bodies.size(); ++slot)
            if (B2_IS_NON_NULL(m_bodies[slot]))
                reportContacts(slot);
    }

private:
    void createWorld() {
        b2WorldDef def = b2DefaultWorldDef();
        def.enableSleep = false;
        m_world = b2CreateWorld(&def);
        if (B2_IS_NULL(m_world))
            throw Error{"box2d: Box2D has no room for another world"};
        const b2BodyDef ground = b2DefaultBodyDef();
        m_ground = b2CreateBody(m_world, &ground);
#if BOX2D_MINOR == 1
        b2World_SetPreSolveCallback(m_world, blocks, this);
#else
        const auto atStart = [](b2ShapeId a, b2ShapeId b, b2Manifold* manifold, void* self) {
            if (!blocks(a, b, manifold, self))
                manifold->pointCount = 0;
        };
        const auto atImpact = [](b2ShapeId a, b2ShapeId b, b2Pos /*point*/, b2Vec2 normal, void* self) {
            b2Manifold manifold{.normal = normal};
            return blocks(a, b, &manifold, self);
        };
        b2World_SetPreSolveCallback(m_world, atStart, atImpact, this);
#endif
    }

    static bool blocks(b2ShapeId a, b2ShapeId b, b2Manifold* manifold, void* self) {
        return static_cast<SimulationV3*>(self)->m_listener.blocks(meetingOf(a, b, *manifold, {}));
    }

    /// Of the contacts in which this body comes first. They were all found at the start of the step.
    void reportContacts(Slot slot) {
        const int capacity = b2Body_GetContactCapacity(m_bodies[slot]);
        m_contacts.resize(static_cast<std::size_t>(capacity));
        m_contacts.resize(static_cast<std::size_t>(b2Body_GetContactData(m_bodies[slot], m_contacts.data(), capacity)));
        for (const b2ContactData& contact : m_contacts) {
            if (keyOf(contact.shapeIdA).slot != slot || contact.manifold.pointCount == 0)
                continue;
            const Meeting meeting = meetingOf(contact.shapeIdA, contact.shapeIdB, contact.manifold, m_starts[slot]);
            m_listener.metAtStart(meeting);
            m_listener.pushed(meeting.a, meeting.b, impulseOf(contact));
        }
    }

    Listener& m_listener;
    b2WorldId m_world{};
    b2BodyId m_ground{};            // Stands for the world in joints.
    std::vector<b2BodyId> m_bodies; // By slot.
    std::vector<Vec2> m_starts;     // By slot: the centres at the start of the step.
    std::vector<b2ContactData> m_contacts;
};

} // namespace

std::unique_ptr<Simulation> makeSimulation(Listener& listener) {
    return std::make_unique<SimulationV3>(listener);
}

void addVersionLimits(BackendLimits& limits, float pixelsPerMeter) {
    limits.maxSpeed = b2DefaultWorldDef().maximumLinearSpeed * pixelsPerMeter;
    limits.maxTurn = degrees(45);
    limits.notes.insert(limits.notes.end(),
                        {"A fast body waits at a static one for the rest of the step, and bounces in the next.",
                         "Contacts are soft: a heavy load presses bodies into each other by more than the skin.",
                         "The impulse of a contact is an estimate.",
                         "A build of Box2D with assertions allows no shape more than 100 km from the origin.",
                         "Rolling resistance takes the larger radius of the two shapes, even that of a fixed one.",
                         "A locked axis is a soft joint, so a blow along it rebounds a little.",
                         "A drag joint that holds a body off its centre of mass is softer than it should be."});
#if BOX2D_MINOR == 1
    limits.notes.insert(limits.notes.end(),
                        {"A joint's load is that of the last quarter of a step, so a brief jerk may not break it.",
                         "A drag joint slows its body's spin."});
#else
    limits.notes.emplace_back("A joint's load is that of the last quarter of a step. A brief jerk still breaks it, and "
                              "is reported as its breaking load.");
#endif
}

} // namespace carom::box2d
