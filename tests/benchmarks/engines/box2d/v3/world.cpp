// Box2D 3, with 4 substeps. Sleep is off, and so are the events that a scene does not read.
#include "engines/box2d/v3/pieces.hpp"

namespace carom::bench::box2d {
namespace {

/// Owns a world.
class Space {
public:
    explicit Space(Vec2 gravity = {}, Tuning tuning = Tuning::Discrete) {
        b2WorldDef def = b2DefaultWorldDef();
        def.gravity = metres(gravity);
        def.enableSleep = false;
        if (tuning == Tuning::Discrete) {
            def.restitutionThreshold = 0;
            def.enableContinuous = false;
        }
        m_world = b2CreateWorld(&def);
    }
    Space(const Space&) = delete;
    Space& operator=(const Space&) = delete;
    ~Space() { b2DestroyWorld(m_world); }

    operator b2WorldId() const { return m_world; }

    [[nodiscard]] b2BodyId addBody(b2BodyType type, Vec2 position) const {
        b2BodyDef def = b2DefaultBodyDef();
        def.type = type;
        def.position = metres(position);
        return b2CreateBody(m_world, &def);
    }

private:
    b2WorldId m_world{};
};

b2ShapeId addShape(b2BodyId body, const b2ShapeDef& def, const Piece& piece) {
    const b2Circle circle = piece.circle();
    const b2Capsule capsule = piece.capsule();
    if (piece.proxy.count == 1)
        return b2CreateCircleShape(body, &def, &circle);
    if (piece.proxy.count == 2 && capsule.radius == 0) {
        const b2Segment segment{capsule.center1, capsule.center2};
        return b2CreateSegmentShape(body, &def, &segment);
    }
    if (piece.proxy.count == 2)
        return b2CreateCapsuleShape(body, &def, &capsule);
    return b2CreatePolygonShape(body, &def, &piece.polygon);
}

void reshape(b2ShapeId shape, const Piece& piece) {
    const b2Circle circle = piece.circle();
    const b2Capsule capsule = piece.capsule();
    if (piece.proxy.count == 1)
        b2Shape_SetCircle(shape, &circle);
    else if (piece.proxy.count == 2)
        b2Shape_SetCapsule(shape, &capsule);
    else
        b2Shape_SetPolygon(shape, &piece.polygon);
}

/// Adds a shape that is only there to be found by queries.
b2ShapeId addPart(b2BodyId body, const Piece& piece, std::size_t number) {
    b2ShapeDef def = b2DefaultShapeDef();
    def.userData = asUserData(number);
    return addShape(body, def, piece);
}

b2ShapeDef solidOf(const Pile& pile, const Pile::Body& body) {
    b2ShapeDef def = b2DefaultShapeDef();
    def.material.friction = pile.surfaceOf(body).friction;
    def.material.restitution = pile.surfaceOf(body).restitution;
    def.enableSensorEvents = def.enableContactEvents = pile.game.has_value();
    def.filter.groupIndex = -body.group;
    if (!pile.collides)
        def.filter.maskBits = 0;
    return def;
}

class PilePlayer : public Simulation {
public:
    PilePlayer(Pile& pile, Tuning tuning) : m_pile(pile), m_world(pile.gravity, tuning) {
        for (const Pile::Body& def : pile.bodies) {
            const b2BodyId body = m_bodies.emplace_back(m_world.addBody(typeOf(def.motion), def.position));
            for (const Convex& piece : pile.shapes[def.shape])
                addShape(body, solidOf(pile, def), Piece{piece});
            b2Body_SetLinearVelocity(body, metres(def.velocity));
            b2Body_SetAngularVelocity(body, def.spin);
        }
        for (const Pile::Hinge& hinge : pile.hinges)
            addHinge(hinge);
    }

    void step() override {
        if (m_pile.pusher) {
            const b2BodyId body = m_bodies[m_pile.pusher->body];
            b2Body_SetLinearVelocity(body, pusherVelocity(*m_pile.pusher, b2Body_GetPosition(body)));
        }
        b2World_Step(m_world, stepSeconds, 4);
    }

    void readBack() override {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            const b2Rot rotation = b2Body_GetRotation(m_bodies[i]);
            m_pile.bodies[i].position = pixels(b2Body_GetPosition(m_bodies[i]));
            m_pile.bodies[i].angle = std::atan2(rotation.s, rotation.c);
            m_pile.bodies[i].velocity = pixels(b2Body_GetLinearVelocity(m_bodies[i]));
        }
    }

protected:
    void addHinge(const Pile::Hinge& hinge) {
        b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
        attach(def, m_bodies[hinge.a], localAnchor(m_pile, hinge, hinge.a), m_bodies[hinge.b],
               localAnchor(m_pile, hinge, hinge.b));
        def.enableLimit = hinge.limit.has_value();
        def.upperAngle = hinge.limit.value_or(0);
        def.lowerAngle = -def.upperAngle;
        b2CreateRevoluteJoint(m_world, &def);
    }

    Pile& m_pile;
    Space m_world;
    std::vector<b2BodyId> m_bodies;
};

/// The character is a dynamic body that cannot turn, which costs less than a mover made of casts.
class GamePlayer : public PilePlayer {
public:
    explicit GamePlayer(Pile& pile) : PilePlayer(pile, Tuning::Discrete), m_game(*pile.game) {
        b2ShapeDef def = b2DefaultShapeDef();
        def.material.friction = 0;
        def.enableSensorEvents = true;
        m_character = m_world.addBody(b2_dynamicBody, m_game.start);
        m_shape = addShape(m_character, def, Piece{m_game.character});
        b2Body_SetMassData(m_character, {1, b2Vec2_zero, 0});
        def.isSensor = true;
        for (const Convex& sensor : m_game.sensors)
            addShape(m_world.addBody(b2_staticBody, {}), def, Piece{sensor});
    }

    void step() override {
        b2Body_SetLinearVelocity(m_character, metres(m_game.steer(pixels(b2Body_GetLinearVelocity(m_character)))));
        for (const auto& [body, velocity] : m_game.kicks)
            b2Body_SetLinearVelocity(m_bodies[body], metres(velocity));
        PilePlayer::step();
        const b2SensorEvents sensed = b2World_GetSensorEvents(m_world);
        for (const auto& event : std::span{sensed.beginEvents, static_cast<std::size_t>(sensed.beginCount)})
            ++(B2_ID_EQUALS(event.visitorShapeId, m_shape) ? m_game.gateBegins : m_game.zoneBegins);
        m_game.contactBegins += static_cast<std::size_t>(b2World_GetContactEvents(m_world).beginCount);
    }

private:
    Pile::Game& m_game;
    b2BodyId m_character{};
    b2ShapeId m_shape{};
};

/// Visits the number of each part that a weapon overlaps.
template <typename Visit>
void forEachTouched(b2WorldId world, const b2ShapeProxy& weapon, Visit visit) {
    const auto found = [](b2ShapeId part, void* context) {
        (*static_cast<Visit*>(context))(fromUserData(b2Shape_GetUserData(part)));
        return true;
    };
    askWorld(world, b2World_OverlapShape, &weapon, b2DefaultQueryFilter(), found, &visit);
}

/// Hurt parts are shapes and hit parts are queries, which is faster than sensors.
class Fighters {
public:
    explicit Fighters(const Crowd& crowd) : m_poses(convertAll<Piece>(crowd.poses)) {
        for (const Crowd::Fighter& fighter : crowd.fighters) {
            const b2BodyId body = m_world.addBody(b2_kinematicBody, fighter.position);
            for (std::size_t p = 0; p < Crowd::hurtParts; ++p)
                m_parts.push_back(addPart(body, m_poses[fighter.pose][p], m_bodies.size() * Crowd::parts + p));
            m_bodies.push_back(body);
        }
    }

    void place(const Crowd& crowd) {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            const Crowd::Fighter& fighter = crowd.fighters[i];
            b2Body_SetTransform(m_bodies[i], metres(fighter.position), b2Rot_identity);
            for (std::size_t p = 0; fighter.poseChanged && p < Crowd::hurtParts; ++p)
                reshape(m_parts[i * Crowd::hurtParts + p], m_poses[fighter.pose][p]);
        }
    }

    template <typename Visit>
    void forEachOverlap(const Crowd& crowd, Visit visit) const {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            for (std::size_t p = Crowd::hurtParts; p < Crowd::parts; ++p) {
                const b2ShapeProxy& local = m_poses[crowd.fighters[i].pose][p].proxy;
                const b2ShapeProxy weapon = b2MakeOffsetProxy(local.points, local.count, local.radius,
                                                              metres(crowd.fighters[i].position), b2Rot_identity);
                forEachTouched(m_world, weapon, [&](std::size_t part) { visit(i * Crowd::parts + p, part); });
            }
        }
    }

private:
    std::vector<std::vector<Piece>> m_poses;
    Space m_world;
    std::vector<b2BodyId> m_bodies;
    std::vector<b2ShapeId> m_parts;
};

/// Likewise. Each hurt bone is a body, since changing a shape takes it out of the tree and puts it back.
class Bones {
public:
    explicit Bones(const Skeletons& scene) : m_bodies(scene.fighters.size() * Skeletons::parts) {
        const Piece bone{Skeletons::Bone{{}, {1, 0}}.capsule()};
        for (std::size_t number = 0; number < m_bodies.size(); ++number) {
            if (Skeletons::isHitPart(number))
                continue;
            m_bodies[number] = m_world.addBody(b2_kinematicBody, scene.fighters[number / Skeletons::parts].position);
            addPart(m_bodies[number], bone, number);
        }
    }

    void place(const Skeletons& scene) {
        m_weapons.clear();
        std::size_t number = 0;
        for (const Skeletons::Fighter& fighter : scene.fighters) {
            for (Skeletons::Bone bone : Skeletons::bonesOf(fighter)) {
                bone.start += fighter.position;
                if (Skeletons::isHitPart(number))
                    m_weapons.push_back(
                        {{metres(bone.start), metres(bone.end())}, 2, Skeletons::boneRadius * metresPerPixel});
                else
                    b2Body_SetTransform(m_bodies[number], metres(bone.start), {bone.facing.x, bone.facing.y});
                ++number;
            }
        }
    }

    template <typename Visit>
    void forEachOverlap(const Skeletons&, Visit visit) const {
        for (std::size_t i = 0; i < m_weapons.size(); ++i)
            forEachTouched(m_world, m_weapons[i],
                           [&](std::size_t part) { visit((i + 1) * Skeletons::limbBones - 1, part); });
    }

private:
    Space m_world;
    std::vector<b2BodyId> m_bodies; // By the numbers of their parts.
    std::vector<b2ShapeProxy> m_weapons;
};

class Ships {
public:
    explicit Ships(const Fleet& fleet) {
        for (const Fleet::Ship& ship : fleet.ships) {
            const b2BodyId body = m_bodies.emplace_back(m_world.addBody(b2_kinematicBody, ship.position));
            for (std::size_t p = 0; p < Fleet::parts; ++p)
                addPart(body, Piece{fleet.hulls[ship.hull][p]}, p);
        }
    }

    void place(const Fleet& fleet) {
        for (std::size_t i = 0; i < m_bodies.size(); ++i) {
            const Vec2 facing = heading(fleet.ships[i].angle);
            b2Body_SetTransform(m_bodies[i], metres(fleet.ships[i].position), {facing.x, facing.y});
        }
        b2World_Step(m_world, stepSeconds, 1); // Rebalances the tree.
    }

    [[nodiscard]] std::optional<Strike> sweep(Vec2 from, Vec2 move) const {
        const b2ShapeProxy bullet = bulletAt(from);
        std::optional<Strike> nearest;
        askWorld(m_world, b2World_CastShape, &bullet, metres(move), m_filter, keep, &nearest);
        return nearest;
    }

    [[nodiscard]] std::optional<Strike> ray(Vec2 from, Vec2 move) const {
        std::optional<Strike> nearest;
        b2World_CastRay(m_world, metres(from), metres(move), m_filter, keep, &nearest);
        return nearest;
    }

private:
    static float keep(b2ShapeId part, b2Vec2 /*point*/, b2Vec2 /*normal*/, float fraction, void* nearest) {
        *static_cast<std::optional<Strike>*>(nearest) = {fromUserData(b2Shape_GetUserData(part)), fraction};
        return fraction;
    }

    Space m_world;
    b2QueryFilter m_filter = b2DefaultQueryFilter();
    std::vector<b2BodyId> m_bodies;
};

} // namespace
} // namespace carom::bench::box2d

carom::bench::Contender carom::bench::box2dContender() {
    return box2d::worldContender<box2d::PilePlayer, box2d::GamePlayer, box2d::Fighters, box2d::Bones, box2d::Ships>();
}
