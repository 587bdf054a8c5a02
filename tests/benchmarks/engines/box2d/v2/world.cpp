// Box2D 2.4, with 8 velocity and 3 position iterations; sleep and continuous collision are off.
#include "engines/box2d/v2/pieces.hpp"

namespace carom::bench::box2d {
namespace {

b2Body* addBody(b2World& world, b2BodyType type, Vec2 position) {
    b2BodyDef def;
    def.type = type;
    def.position = metres(position);
    return world.CreateBody(&def);
}

/// Adds a fixture that is only there to be found by queries.
b2Fixture* addPart(b2Body& body, const Piece& piece, std::size_t number) {
    b2FixtureDef def;
    def.shape = &piece.shape;
    def.userData.pointer = number;
    return body.CreateFixture(&def);
}

/// Calls visit(fixture) for the fixtures whose padded bounds meet `bounds`.
template <typename Visit>
void query(const b2World& world, const b2AABB& bounds, Visit visit) {
    struct Callback : b2QueryCallback {
        explicit Callback(Visit& function) : visit(function) {}
        bool ReportFixture(b2Fixture* fixture) override {
            visit(*fixture);
            return true;
        }
        Visit& visit;
    } callback{visit};
    world.QueryAABB(&callback, bounds);
}

class PilePlayer : public Simulation {
public:
    explicit PilePlayer(Pile& pile) : m_pile(pile), m_world(metres(pile.gravity)) {
        m_world.SetAllowSleeping(false);
        m_world.SetContinuousPhysics(false);
        for (const Pile::Body& def : pile.bodies) {
            b2Body& body = *m_bodies.emplace_back(addBody(m_world, typeOf(def.motion), def.position));
            for (const Convex& piece : pile.shapes[def.shape])
                addSolid(body, piece);
            body.SetLinearVelocity(metres(def.velocity));
            body.SetAngularVelocity(def.spin);
        }
    }

    void step() override { m_world.Step(stepSeconds, 8, 3); }

    void readBack() override {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            m_pile.bodies[i].position = pixels(m_bodies[i]->GetPosition());
            m_pile.bodies[i].angle = m_bodies[i]->GetAngle();
            m_pile.bodies[i].velocity = pixels(m_bodies[i]->GetLinearVelocity());
        }
    }

private:
    void addSolid(b2Body& body, const Convex& piece) const {
        b2CircleShape circle;
        b2PolygonShape polygon;
        b2FixtureDef def;
        if (piece.kind == Convex::Kind::Circle) {
            circle.m_radius = piece.radius * metresPerPixel;
            def.shape = &circle;
        } else {
            polygon.Set(cornersOf(piece).data(), piece.count);
            def.shape = &polygon;
        }
        def.density = 1;
        def.friction = m_pile.friction;
        def.restitution = m_pile.restitution;
        def.restitutionThreshold = 0;
        body.CreateFixture(&def);
    }

    Pile& m_pile;
    b2World m_world;
    std::vector<b2Body*> m_bodies;
};

/// Hurt parts are fixtures and hit parts are queries, which is faster than sensors.
class Fighters {
public:
    explicit Fighters(const Crowd& crowd) : m_poses(convertAll<Piece>(crowd.poses)) {
        for (const Crowd::Fighter& fighter : crowd.fighters) {
            b2Body* body = addBody(m_world, b2_kinematicBody, fighter.position);
            for (std::size_t p = 0; p < Crowd::hurtParts; ++p)
                addPart(*body, m_poses[fighter.pose][p], m_bodies.size() * Crowd::parts + p);
            m_bodies.push_back(body);
        }
    }

    void place(const Crowd& crowd) {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            const Crowd::Fighter& fighter = crowd.fighters[i];
            for (b2Fixture* part = m_bodies[i]->GetFixtureList(); part && fighter.poseChanged; part = part->GetNext())
                *static_cast<b2PolygonShape*>(part->GetShape()) =
                    m_poses[fighter.pose][part->GetUserData().pointer % Crowd::parts].shape;
            m_bodies[i]->SetTransform(metres(fighter.position), 0);
        }
    }

    template <typename Visit>
    void forEachOverlap(const Crowd& crowd, Visit visit) const {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            const b2Transform& pose = m_bodies[i]->GetTransform();
            for (std::size_t p = Crowd::hurtParts; p < Crowd::parts; ++p) {
                const b2PolygonShape& weapon = m_poses[crowd.fighters[i].pose][p].shape;
                b2AABB bounds;
                weapon.ComputeAABB(&bounds, pose, 0);
                query(m_world, bounds, [&](b2Fixture& part) {
                    if (part.GetBody() != m_bodies[i] &&
                        b2TestOverlap(&weapon, 0, part.GetShape(), 0, pose, part.GetBody()->GetTransform()))
                        visit(i * Crowd::parts + p, part.GetUserData().pointer);
                });
            }
        }
    }

private:
    std::vector<std::vector<Piece>> m_poses;
    b2World m_world{{0, 0}};
    std::vector<b2Body*> m_bodies;
};

class Ships {
public:
    explicit Ships(const Fleet& fleet) {
        for (const Fleet::Ship& ship : fleet.ships) {
            b2Body& body = *m_bodies.emplace_back(addBody(m_world, b2_kinematicBody, ship.position));
            for (std::size_t p = 0; p < Fleet::parts; ++p)
                addPart(body, Piece{fleet.hulls[ship.hull][p]}, p);
        }
    }

    void place(const Fleet& fleet) {
        for (std::size_t i = 0; i < m_bodies.size(); ++i)
            m_bodies[i]->SetTransform(metres(fleet.ships[i].position), fleet.ships[i].angle);
    }

    [[nodiscard]] std::optional<Strike> sweep(Vec2 from, Vec2 move) const {
        std::optional<Strike> nearest;
        query(m_world, metres(sweptBounds(from, move, Bullets::radius)), [&](b2Fixture& part) {
            if (const auto fraction = sweepBullet(*part.GetShape(), part.GetBody()->GetTransform(), from, move))
                keepNearest(nearest, {part.GetUserData().pointer, *fraction});
        });
        return nearest;
    }

    [[nodiscard]] std::optional<Strike> ray(Vec2 from, Vec2 move) const {
        struct Callback : b2RayCastCallback {
            float ReportFixture(b2Fixture* part, const b2Vec2&, const b2Vec2&, float fraction) override {
                nearest = {part->GetUserData().pointer, fraction};
                return fraction;
            }
            std::optional<Strike> nearest;
        } callback;
        m_world.RayCast(&callback, metres(from), metres(from + move));
        return callback.nearest;
    }

private:
    b2World m_world{{0, 0}};
    std::vector<b2Body*> m_bodies;
};

} // namespace
} // namespace carom::bench::box2d

carom::bench::Contender carom::bench::box2dContender() {
    return box2d::worldContender<box2d::PilePlayer, box2d::Fighters, box2d::Ships>();
}
