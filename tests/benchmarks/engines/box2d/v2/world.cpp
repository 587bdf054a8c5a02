// Box2D 2.4, with 8 velocity and 3 position iterations. Sleep and continuous collision are off.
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

void addSolid(b2Body& body, b2FixtureDef def, const Convex& piece) {
    const auto corners = cornersOf(piece);
    const auto add = [&](const b2Shape& shape) {
        def.shape = &shape;
        body.CreateFixture(&def);
    };
    b2PolygonShape polygon;
    b2CircleShape circle;
    circle.m_radius = piece.radius * metresPerPixel;
    if (piece.kind == Convex::Kind::Circle) {
        add(circle);
    } else if (piece.kind == Convex::Kind::Segment) {
        b2EdgeShape edge;
        edge.SetTwoSided(corners[0], corners[1]);
        add(edge);
    } else if (piece.kind == Convex::Kind::Capsule) {
        // This version has no capsule, so it is a box and two circles, half of each of which lies in the box.
        const b2Vec2 half = 0.5F * (corners[1] - corners[0]);
        polygon.SetAsBox(half.Length(), circle.m_radius, corners[0] + half, std::atan2(half.y, half.x));
        add(polygon);
        def.density /= 2;
        for (const b2Vec2 end : {corners[0], corners[1]}) {
            circle.m_p = end;
            add(circle);
        }
    } else {
        polygon.Set(corners.data(), piece.count);
        add(polygon);
    }
}

b2FixtureDef solidOf(const Pile& pile, const Pile::Body& body, Tuning tuning) {
    b2FixtureDef def;
    def.density = 1;
    def.friction = pile.surfaceOf(body).friction;
    def.restitution = pile.surfaceOf(body).restitution;
    def.filter.groupIndex = static_cast<int16>(-body.group);
    if (!pile.collides)
        def.filter.maskBits = 0;
    if (tuning == Tuning::Discrete)
        def.restitutionThreshold = 0;
    return def;
}

class PilePlayer : public Simulation {
public:
    PilePlayer(Pile& pile, Tuning tuning) : m_pile(pile), m_world(metres(pile.gravity)) {
        m_world.SetAllowSleeping(false);
        // This version searches all contacts again after each impact, which takes seconds a step on the large scenes.
        m_world.SetContinuousPhysics(false);
        for (const Pile::Body& def : pile.bodies) {
            b2Body& body = *m_bodies.emplace_back(addBody(m_world, typeOf(def.motion), def.position));
            for (const Convex& piece : pile.shapes[def.shape])
                addSolid(body, solidOf(pile, def, tuning), piece);
            body.SetLinearVelocity(metres(def.velocity));
            body.SetAngularVelocity(def.spin);
        }
        for (const Pile::Hinge& hinge : pile.hinges)
            addHinge(hinge);
    }

    void step() override {
        if (m_pile.pusher) {
            b2Body& body = *m_bodies[m_pile.pusher->body];
            body.SetLinearVelocity(pusherVelocity(*m_pile.pusher, body.GetPosition()));
        }
        m_world.Step(stepSeconds, 8, 3);
    }

    void readBack() override {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            m_pile.bodies[i].position = pixels(m_bodies[i]->GetPosition());
            m_pile.bodies[i].angle = m_bodies[i]->GetAngle();
            m_pile.bodies[i].velocity = pixels(m_bodies[i]->GetLinearVelocity());
        }
    }

protected:
    void addHinge(const Pile::Hinge& hinge) {
        b2RevoluteJointDef def;
        def.bodyA = m_bodies[hinge.a];
        def.bodyB = m_bodies[hinge.b];
        def.localAnchorA = localAnchor(m_pile, hinge, hinge.a);
        def.localAnchorB = localAnchor(m_pile, hinge, hinge.b);
        def.enableLimit = hinge.limit.has_value();
        def.upperAngle = hinge.limit.value_or(0);
        def.lowerAngle = -def.upperAngle;
        m_world.CreateJoint(&def);
    }

    Pile& m_pile;
    b2World m_world;
    std::vector<b2Body*> m_bodies;
};

/// The character is a dynamic body that cannot turn, since this version has no mover.
class GamePlayer : public PilePlayer, private b2ContactListener {
public:
    explicit GamePlayer(Pile& pile)
        : PilePlayer(pile, Tuning::Discrete), m_game(*pile.game),
          m_character(*addBody(m_world, b2_dynamicBody, m_game.start)) {
        b2FixtureDef def;
        def.friction = 0;
        def.density = 1;
        m_character.SetFixedRotation(true);
        addSolid(m_character, def, m_game.character);
        def.isSensor = true;
        for (const Convex& sensor : m_game.sensors)
            addSolid(*addBody(m_world, b2_staticBody, {}), def, sensor);
        m_world.SetContactListener(this);
    }

    void step() override {
        m_character.SetLinearVelocity(metres(m_game.steer(pixels(m_character.GetLinearVelocity()))));
        for (const auto& [body, velocity] : m_game.kicks)
            m_bodies[body]->SetLinearVelocity(metres(velocity));
        PilePlayer::step();
    }

private:
    void BeginContact(b2Contact* contact) override {
        const b2Fixture& a = *contact->GetFixtureA();
        const b2Fixture& b = *contact->GetFixtureB();
        const bool ofCharacter = a.GetBody() == &m_character || b.GetBody() == &m_character;
        ++(!a.IsSensor() && !b.IsSensor() ? m_game.contactBegins : ofCharacter ? m_game.gateBegins : m_game.zoneBegins);
    }

    Pile::Game& m_game;
    b2Body& m_character;
};

/// Visits the number of each part of another body that a weapon of `owner` overlaps.
template <typename Visit>
void forEachTouched(const b2World& world, const b2Body& owner, const b2PolygonShape& weapon, Visit visit) {
    b2AABB bounds;
    weapon.ComputeAABB(&bounds, owner.GetTransform(), 0);
    query(world, bounds, [&](b2Fixture& part) {
        if (part.GetBody() != &owner &&
            b2TestOverlap(&weapon, 0, part.GetShape(), 0, owner.GetTransform(), part.GetBody()->GetTransform()))
            visit(part.GetUserData().pointer);
    });
}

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
            for (std::size_t p = Crowd::hurtParts; p < Crowd::parts; ++p)
                forEachTouched(m_world, *m_bodies[i], m_poses[crowd.fighters[i].pose][p].shape,
                               [&](std::size_t part) { visit(i * Crowd::parts + p, part); });
        }
    }

private:
    std::vector<std::vector<Piece>> m_poses;
    b2World m_world{{0, 0}};
    std::vector<b2Body*> m_bodies;
};

/// Likewise. Writing the bones into one body's fixtures is faster than moving a body for each.
class Bones {
public:
    explicit Bones(const Skeletons& scene)
        : m_weapons(scene.fighters.size() * Skeletons::parts / Skeletons::limbBones) {
        for (const Skeletons::Fighter& fighter : scene.fighters) {
            b2Body* body = addBody(m_world, b2_kinematicBody, fighter.position);
            const auto bones = Skeletons::bonesOf(fighter);
            for (std::size_t p = 0; p < bones.size(); ++p)
                if (!Skeletons::isHitPart(p))
                    addPart(*body, Piece{bones[p].capsule()}, m_bodies.size() * Skeletons::parts + p);
            m_bodies.push_back(body);
        }
    }

    void place(const Skeletons& scene) {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            const auto bones = Skeletons::bonesOf(scene.fighters[i]);
            for (b2Fixture* part = m_bodies[i]->GetFixtureList(); part; part = part->GetNext())
                lay(*static_cast<b2PolygonShape*>(part->GetShape()), bones[part->GetUserData().pointer % bones.size()]);
            for (std::size_t p = Skeletons::limbBones - 1; p < bones.size(); p += Skeletons::limbBones)
                lay(m_weapons[(i * bones.size() + p) / Skeletons::limbBones], bones[p]);
            m_bodies[i]->SetTransform(metres(scene.fighters[i].position), 0);
        }
    }

    template <typename Visit>
    void forEachOverlap(const Skeletons&, Visit visit) const {
        for (std::size_t i = 0; i < m_weapons.size(); ++i) {
            const std::size_t number = (i + 1) * Skeletons::limbBones - 1;
            forEachTouched(m_world, *m_bodies[number / Skeletons::parts], m_weapons[i],
                           [&](std::size_t part) { visit(number, part); });
        }
    }

private:
    static void lay(b2PolygonShape& shape, const Skeletons::Bone& bone) {
        shape.m_count = 2;
        shape.m_radius = Skeletons::boneRadius * metresPerPixel;
        shape.m_vertices[0] = metres(bone.start);
        shape.m_vertices[1] = metres(bone.end());
    }

    b2World m_world{{0, 0}};
    std::vector<b2Body*> m_bodies;
    std::vector<b2PolygonShape> m_weapons;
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
    return box2d::worldContender<box2d::PilePlayer, box2d::GamePlayer, box2d::Fighters, box2d::Bones, box2d::Ships>();
}
