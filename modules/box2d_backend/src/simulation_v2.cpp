// The adapter for Box2D 2.4.
#include "constraint_v2.hpp"
#include "simulation.hpp"

#include <algorithm>
#include <numeric>

namespace carom::box2d {
namespace {

// The values that Box2D's manual suggests.
constexpr int velocityIterations = 8;
constexpr int positionIterations = 3;

b2BodyType typeOf(BodyType type) {
    if (type == BodyType::Static)
        return b2_staticBody;
    return type == BodyType::Kinematic ? b2_kinematicBody : b2_dynamicBody;
}

void attachCircle(b2Body& body, b2FixtureDef def, Vec2 center, float radius) {
    b2CircleShape shape;
    shape.m_p = center;
    shape.m_radius = radius;
    def.shape = &shape;
    body.CreateFixture(&def);
}

/// Box2D wraps polygons in a skin. Shrinking them under it keeps a pile the same height on every backend.
/// A thicker skin rounds a polygon.
void attachPolygon(b2Body& body, b2FixtureDef def, const Convex& outline) {
    const Convex polygon = underSkin(outline, std::max(b2_polygonRadius - outline.radius, 0.0F));
    b2PolygonShape shape;
    shape.m_radius = std::max(b2_polygonRadius, outline.radius);
    shape.m_count = static_cast<int>(polygon.count);
    shape.m_centroid = polygon.center();
    std::ranges::copy(polygon.points, shape.m_vertices);
    std::ranges::copy(polygon.normals, shape.m_normals);
    def.shape = &shape;
    body.CreateFixture(&def);
}

void attach(b2Body& body, const b2FixtureDef& def, const Convex& shape) {
    if (shape.count > 2)
        return attachPolygon(body, def, shape);
    if (shape.count == 2)
        attachPolygon(body, def, shaftOf(shape));
    // The skin of a thin shaft is round enough.
    if (shape.count == 1 || shape.radius > slop)
        for (const Vec2 center : std::span{shape.points.data(), shape.count})
            attachCircle(body, def, center, shape.radius);
}

const Collider& colliderOf(b2Fixture& fixture) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Box2D keeps its users' pointers as integers.
    return *reinterpret_cast<const Collider*>(fixture.GetUserData().pointer);
}

PieceKey keyOf(b2Fixture& fixture) {
    return colliderOf(fixture).key;
}

/// Box2D 2.4 has no rolling resistance, so this acts once a contact has been solved.
void resistRolling(b2Fixture& fixtureA, b2Fixture& fixtureB, float normalImpulse) {
    const Collider& first = colliderOf(fixtureA);
    const Collider& second = colliderOf(fixtureB);
    b2Body& a = *fixtureA.GetBody();
    b2Body& b = *fixtureB.GetBody();
    const float radius = std::max(a.GetMass() > 0 ? first.shape.radius : 0, b.GetMass() > 0 ? second.shape.radius : 0);
    const float most = std::max(first.rollingResistance, second.rollingResistance) * radius * normalImpulse;
    const auto mobilityOf = [](const b2Body& body) { return body.GetInertia() > 0 ? 1 / body.GetInertia() : 0; };
    const float mobility = mobilityOf(a) + mobilityOf(b);
    if (!(most > 0 && mobility > 0))
        return;
    const float impulse = std::clamp((a.GetAngularVelocity() - b.GetAngularVelocity()) / mobility, -most, most);
    a.ApplyAngularImpulse(-impulse, true);
    b.ApplyAngularImpulse(impulse, true);
}

Meeting meetingOf(b2Contact& contact) {
    b2WorldManifold found;
    contact.GetWorldManifold(&found);
    Manifold manifold{.normal = found.normal,
                      .depth = -found.separations[0],
                      .count = static_cast<std::size_t>(contact.GetManifold()->pointCount)};
    for (std::size_t i = 0; i < manifold.count; ++i) {
        manifold.points[i] = {found.points[i], -found.separations[i]};
        manifold.depth = std::max(manifold.depth, manifold.points[i].depth);
    }
    return {keyOf(*contact.GetFixtureA()), keyOf(*contact.GetFixtureB()), manifold};
}

class SimulationV2 final : public Simulation, private b2ContactListener {
public:
    explicit SimulationV2(Listener& listener) : m_listener(listener) { clear(); }

    void clear() override {
        m_world = std::make_unique<b2World>(b2Vec2{0, 0});
        m_world->SetAllowSleeping(false);
        m_world->SetContactListener(this);
        const b2BodyDef ground;
        m_ground = m_world->CreateBody(&ground);
    }

    void add(Slot slot, const BodySpec& spec) override {
        b2BodyDef def;
        def.type = typeOf(spec.type);
        def.position = spec.state.center;
        def.angle = spec.state.angle;
        def.linearVelocity = spec.state.velocity;
        def.angularVelocity = spec.state.spin;
        def.gravityScale = spec.gravityScale;
        b2Body* body = m_world->CreateBody(&def);
        b2FixtureDef fixture;
        for (const Collider& collider : spec.colliders) {
            fixture.friction = collider.friction;
            fixture.restitution = collider.restitution;
            fixture.userData.pointer = reinterpret_cast<std::uintptr_t>(&collider);
            attach(*body, fixture, collider.shape);
        }
        const b2MassData mass{spec.mass, {0, 0}, spec.inertia};
        body->SetMassData(&mass);
        m_bodies.resize(std::max<std::size_t>(m_bodies.size(), slot + 1));
        m_bodies[slot] = body;
    }

    void remove(Slot slot) override { m_world->DestroyBody(m_bodies[slot]); }

    [[nodiscard]] State state(Slot slot) const override {
        const b2Body& body = *m_bodies[slot];
        return {body.GetPosition(), body.GetAngle(), body.GetLinearVelocity(), body.GetAngularVelocity()};
    }

    void setState(Slot slot, const State& state) override {
        m_bodies[slot]->SetTransform(state.center, state.angle);
        m_bodies[slot]->SetLinearVelocity(state.velocity);
        m_bodies[slot]->SetAngularVelocity(state.spin);
    }

    void setDamping(Slot slot, float linear, float angular, float seconds) override {
        m_bodies[slot]->SetLinearDamping(dampingRate(linear, seconds));
        m_bodies[slot]->SetAngularDamping(dampingRate(angular, seconds));
    }

    [[nodiscard]] std::unique_ptr<Constraint> join(std::optional<Slot> a, Slot b) override {
        return makeConstraint(a ? *m_bodies[*a] : *m_ground, *m_bodies[b]);
    }

    void push(Slot slot, Vec2 force, float torque) override {
        m_bodies[slot]->ApplyForceToCenter(force, true);
        m_bodies[slot]->ApplyTorque(torque, true);
    }

    void step(float seconds, Vec2 gravity) override {
        // Box2D scales the last step's impulses by the ratio of the steps, which blows up after a very short one.
        m_world->SetWarmStarting(seconds < 4 * m_lastSeconds);
        m_lastSeconds = seconds;
        m_world->SetGravity(gravity);
        m_world->Step(seconds, velocityIterations, positionIterations);
    }

private:
    void PreSolve(b2Contact* contact, const b2Manifold* /*old*/) override {
        const Meeting meeting = meetingOf(*contact);
        contact->SetEnabled(m_listener.blocks(meeting));
        contact->SetTangentSpeed(colliderOf(*contact->GetFixtureA()).tangentSpeed +
                                 colliderOf(*contact->GetFixtureB()).tangentSpeed);
        if (contact->IsEnabled())
            m_listener.met(meeting);
    }

    void PostSolve(b2Contact* contact, const b2ContactImpulse* impulse) override {
        const float total = std::accumulate(impulse->normalImpulses, impulse->normalImpulses + impulse->count, 0.0F);
        m_listener.pushed(keyOf(*contact->GetFixtureA()), keyOf(*contact->GetFixtureB()), total);
        resistRolling(*contact->GetFixtureA(), *contact->GetFixtureB(), total);
    }

    Listener& m_listener;
    std::unique_ptr<b2World> m_world;
    b2Body* m_ground = nullptr;    // Stands for the world in joints.
    std::vector<b2Body*> m_bodies; // By slot.
    float m_lastSeconds = 0;
};

} // namespace

std::unique_ptr<Simulation> makeSimulation(Listener& listener) {
    return std::make_unique<SimulationV2>(listener);
}

void addVersionLimits(BackendLimits& limits, float pixelsPerMeter) {
    limits.maxMove = b2_maxTranslation * pixelsPerMeter;
    limits.maxTurn = radians(b2_maxRotation);
    limits.notes.insert(limits.notes.end(),
                        {"A capsule is a rectangle and two circles.",
                         "A rounded corner is square to the corner of another polygon.",
                         "Rolling resistance acts after each step, so a ball creeps down a slope that should hold it.",
                         "The motor of a distance joint answers a change of load one step late.",
                         "A drag joint takes 2% of its body's spin in each step."});
}

} // namespace carom::box2d
