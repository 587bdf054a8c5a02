// Chipmunk 7, in pixels, with 10 iterations.
#include "engines/peer.hpp"

#include <chipmunk/chipmunk.h>
#include <chipmunk/chipmunk_unsafe.h>

#include <cstdio>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace carom::bench {
namespace {

/// A build of Chipmunk with assertions greets on standard output, which is for results.
cpSpace* newSpace() {
#if __has_include(<unistd.h>)
    std::fflush(stdout);
    const int results = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    cpSpace* space = cpSpaceNew();
    std::fflush(stdout);
    dup2(results, STDOUT_FILENO);
    close(results);
    return space;
#else
    return cpSpaceNew();
#endif
}

cpVect toChipmunk(Vec2 v) {
    return {v.x, v.y};
}

Vec2 fromChipmunk(cpVect v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y)};
}

std::array<cpVect, 6> cornersOf(const Convex& piece) {
    std::array<cpVect, 6> corners{};
    std::ranges::transform(piece.points(), corners.begin(), toChipmunk);
    return corners;
}

cpShape* newShape(cpBody* body, const Convex& piece) {
    const auto corners = cornersOf(piece);
    if (piece.kind == Convex::Kind::Circle)
        return cpCircleShapeNew(body, piece.radius, corners[0]);
    if (piece.kind == Convex::Kind::Capsule)
        return cpSegmentShapeNew(body, corners[0], corners[1], piece.radius);
    return cpPolyShapeNewRaw(body, piece.count, corners.data(), 0);
}

void reshape(cpShape* shape, const Convex& piece) {
    auto corners = cornersOf(piece);
    if (piece.kind == Convex::Kind::Circle) {
        cpCircleShapeSetOffset(shape, corners[0]);
        cpCircleShapeSetRadius(shape, piece.radius);
    } else if (piece.kind == Convex::Kind::Capsule) {
        cpSegmentShapeSetEndpoints(shape, corners[0], corners[1]);
        cpSegmentShapeSetRadius(shape, piece.radius);
    } else {
        cpPolyShapeSetVertsRaw(shape, piece.count, corners.data());
    }
}

/// Owns a space with its bodies and shapes. The space is freed first, since it touches them.
class Space {
public:
    operator cpSpace*() const { return m_space.get(); }
    [[nodiscard]] cpBody* body(std::size_t index) const { return m_bodies[index].get(); }
    [[nodiscard]] cpShape* shape(std::size_t index) const { return m_shapes[index].get(); }

    /// Call it once the shapes are in.
    void useHash(float cellSize) const {
        cpSpaceUseSpatialHash(*this, cellSize, static_cast<int>(2 * m_shapes.size()));
    }

    /// Calls setUp(shape, its number in the body) before each shape enters the space.
    template <typename SetUp>
    void add(cpBody* body, Vec2 position, const Parts& parts, SetUp setUp) {
        cpBodySetPosition(body, toChipmunk(position));
        m_bodies.emplace_back(cpSpaceAddBody(*this, body), cpBodyFree);
        for (std::size_t p = 0; p < parts.size(); ++p) {
            cpShape* shape = m_shapes.emplace_back(newShape(body, parts[p]), cpShapeFree).get();
            setUp(shape, p);
            cpSpaceAddShape(*this, shape);
        }
    }

private:
    template <typename T>
    using Owned = std::unique_ptr<T, void (*)(T*)>;

    std::vector<Owned<cpBody>> m_bodies;
    std::vector<Owned<cpShape>> m_shapes;
    Owned<cpSpace> m_space{newSpace(), cpSpaceFree};
};

cpBody* newBody(Pile::Motion motion) {
    if (motion == Pile::Motion::Dynamic)
        return cpBodyNew(0, 0);
    return motion == Pile::Motion::Static ? cpBodyNewStatic() : cpBodyNewKinematic();
}

class PilePlayer : public Simulation {
public:
    explicit PilePlayer(Pile& pile) : m_pile(pile) {
        cpSpaceSetGravity(m_space, toChipmunk(pile.gravity));
        for (const Pile::Body& def : pile.bodies) {
            cpBody* body = newBody(def.motion);
            m_space.add(body, def.position, pile.shapes[def.shape], [&](cpShape* shape, std::size_t) {
                // A pair uses the product.
                cpShapeSetFriction(shape, std::sqrt(pile.surfaceOf(def).friction));
                cpShapeSetElasticity(shape, std::sqrt(pile.surfaceOf(def).restitution));
                cpShapeSetDensity(shape, 1);
            });
            cpBodySetVelocity(body, toChipmunk(def.velocity));
            cpBodySetAngularVelocity(body, def.spin);
        }
        m_space.useHash(pile.cellSize);
    }

    void step() override { cpSpaceStep(m_space, stepSeconds); }

    void readBack() override {
        for (std::size_t i = 0; i < m_pile.bodies.size(); ++i) {
            m_pile.bodies[i].position = fromChipmunk(cpBodyGetPosition(m_space.body(i)));
            m_pile.bodies[i].angle = static_cast<float>(cpBodyGetAngle(m_space.body(i)));
            m_pile.bodies[i].velocity = fromChipmunk(cpBodyGetVelocity(m_space.body(i)));
        }
    }

protected:
    Pile& m_pile;
    Space m_space;
};

/// The character is a dynamic body that cannot turn, since Chipmunk has no mover.
class GamePlayer : public PilePlayer {
public:
    explicit GamePlayer(Pile& pile) : PilePlayer(pile), m_game(*pile.game) {
        m_space.add(m_character, m_game.start, {m_game.character}, [](cpShape*, std::size_t) {});
        for (const Convex& sensor : m_game.sensors)
            m_space.add(cpBodyNewStatic(), {}, {sensor},
                        [](cpShape* shape, std::size_t) { cpShapeSetSensor(shape, cpTrue); });
        cpCollisionHandler* handler = cpSpaceAddCollisionHandler(m_space, 0, 0);
        handler->userData = this;
        handler->beginFunc = [](cpArbiter* arbiter, cpSpace*, void* self) -> cpBool {
            static_cast<GamePlayer*>(self)->count(arbiter);
            return cpTrue;
        };
    }

    void step() override {
        cpBodySetVelocity(m_character, toChipmunk(m_game.steer(fromChipmunk(cpBodyGetVelocity(m_character)))));
        for (const auto& [body, velocity] : m_game.kicks)
            cpBodySetVelocity(m_space.body(body), toChipmunk(velocity));
        PilePlayer::step();
    }

private:
    void count(const cpArbiter* arbiter) {
        cpShape* a = nullptr;
        cpShape* b = nullptr;
        cpArbiterGetShapes(arbiter, &a, &b);
        const bool isSensed = cpShapeGetSensor(a) || cpShapeGetSensor(b);
        const bool ofCharacter = cpShapeGetBody(a) == m_character || cpShapeGetBody(b) == m_character;
        ++(!isSensed ? m_game.contactBegins : ofCharacter ? m_game.gateBegins : m_game.zoneBegins);
    }

    Pile::Game& m_game;
    cpBody* m_character = cpBodyNew(1, INFINITY); // The space owns it.
};

/// Makes a shape a sensor that meets the parts of the other kind on other fighters.
void makePart(cpShape* shape, std::size_t fighter, bool isHitPart) {
    constexpr cpBitmask hurt = 1;
    constexpr cpBitmask hit = 2;
    cpShapeSetSensor(shape, cpTrue);
    cpShapeSetFilter(shape, cpShapeFilterNew(fighter + 1, isHitPart ? hit : hurt, isHitPart ? hurt : hit));
}

void countBegins(cpSpace* space, std::size_t& begins) {
    cpCollisionHandler* handler = cpSpaceAddCollisionHandler(space, 0, 0);
    handler->userData = &begins;
    handler->beginFunc = [](cpArbiter*, cpSpace*, void* count) -> cpBool {
        ++*static_cast<std::size_t*>(count);
        return cpTrue;
    };
}

/// One body for each fighter, whose segments are given new ends.
class SkeletonPlayer : public Simulation {
public:
    explicit SkeletonPlayer(Skeletons& scene) : m_scene(scene) {
        for (std::size_t i = 0; i < scene.fighters.size(); ++i) {
            Parts bones;
            for (const Skeletons::Bone& bone : Skeletons::bonesOf(scene.fighters[i]))
                bones.push_back(bone.capsule());
            m_space.add(cpBodyNewKinematic(), scene.fighters[i].position, bones,
                        [&](cpShape* shape, std::size_t p) { makePart(shape, i, Skeletons::isHitPart(p)); });
        }
        m_space.useHash(48);
        countBegins(m_space, scene.begins);
    }

    void step() override {
        for (std::size_t i = 0; i < m_scene.fighters.size(); ++i) {
            cpBodySetPosition(m_space.body(i), toChipmunk(m_scene.fighters[i].position));
            const auto bones = Skeletons::bonesOf(m_scene.fighters[i]);
            for (std::size_t p = 0; p < bones.size(); ++p)
                cpSegmentShapeSetEndpoints(m_space.shape(i * bones.size() + p), toChipmunk(bones[p].start),
                                           toChipmunk(bones[p].end()));
        }
        cpSpaceStep(m_space, stepSeconds);
    }

private:
    Skeletons& m_scene;
    Space m_space;
};

/// Uses sensors, which in Chipmunk are faster than overlap queries.
class CrowdPlayer : public Simulation {
public:
    explicit CrowdPlayer(Crowd& crowd) : m_crowd(crowd) {
        for (std::size_t i = 0; i < crowd.fighters.size(); ++i) {
            const Crowd::Fighter& fighter = crowd.fighters[i];
            m_space.add(cpBodyNewKinematic(), fighter.position, crowd.poses[fighter.pose],
                        [&](cpShape* shape, std::size_t p) { makePart(shape, i, p >= Crowd::hurtParts); });
        }
        m_space.useHash(48);
        countBegins(m_space, crowd.begins);
    }

    void step() override {
        for (std::size_t i = 0; i < m_crowd.fighters.size(); ++i) {
            const Crowd::Fighter& fighter = m_crowd.fighters[i];
            cpBodySetPosition(m_space.body(i), toChipmunk(fighter.position));
            for (std::size_t p = 0; fighter.poseChanged && p < Crowd::parts; ++p)
                reshape(m_space.shape(i * Crowd::parts + p), m_crowd.poses[fighter.pose][p]);
        }
        cpSpaceStep(m_space, stepSeconds);
    }

private:
    Crowd& m_crowd;
    Space m_space;
};

class Ships {
public:
    /// With no cell size, the space keeps its tree.
    explicit Ships(const Fleet& fleet, std::optional<float> cellSize = {}) {
        for (const Fleet::Ship& ship : fleet.ships)
            m_space.add(cpBodyNewKinematic(), ship.position, fleet.hulls[ship.hull], [](cpShape* shape, std::size_t p) {
                cpShapeSetFilter(shape, cpShapeFilterNew(1, CP_ALL_CATEGORIES, CP_ALL_CATEGORIES));
                cpShapeSetUserData(shape, asUserData(p));
            });
        if (cellSize)
            m_space.useHash(*cellSize);
    }

    void place(const Fleet& fleet) {
        for (std::size_t i = 0; i < fleet.ships.size(); ++i) {
            cpBodySetAngle(m_space.body(i), fleet.ships[i].angle);
            cpBodySetPosition(m_space.body(i), toChipmunk(fleet.ships[i].position));
        }
        cpSpaceStep(m_space, stepSeconds);
    }

    /// Asks by rectangle: a segment query leaves the radius out when it searches the index, and so misses grazes.
    [[nodiscard]] std::optional<Strike> sweep(Vec2 from, Vec2 move) const {
        struct Search {
            cpVect from;
            cpVect to;
            std::optional<Strike> nearest{};
        } search{toChipmunk(from), toChipmunk(from + move)};
        const auto visit = [](cpShape* shape, void* data) {
            auto& state = *static_cast<Search*>(data);
            cpSegmentQueryInfo info;
            if (cpShapeSegmentQuery(shape, state.from, state.to, Bullets::radius, &info))
                keepNearest(state.nearest, strikeOf(info));
        };
        const auto [min, max] = sweptBounds(from, move, Bullets::radius);
        cpSpaceBBQuery(m_space, {min.x, min.y, max.x, max.y}, CP_SHAPE_FILTER_ALL, visit, &search);
        return search.nearest;
    }

    [[nodiscard]] std::optional<Strike> ray(Vec2 from, Vec2 move) const {
        cpSegmentQueryInfo info;
        if (!cpSpaceSegmentQueryFirst(m_space, toChipmunk(from), toChipmunk(from + move), 0, CP_SHAPE_FILTER_ALL,
                                      &info))
            return std::nullopt;
        return strikeOf(info);
    }

private:
    static Strike strikeOf(const cpSegmentQueryInfo& info) {
        return {fromUserData(cpShapeGetUserData(info.shape)), static_cast<float>(info.alpha)};
    }

    Space m_space;
};

} // namespace

Contender chipmunkContender() {
    const auto casts = starter<BulletQueries<Ships>>(48.0F);
    return {.name = std::string{"chipmunk-"} + cpVersionString,
            .pile = starter<PilePlayer>(),
            .game = starter<GamePlayer>(),
            .crowd = starter<CrowdPlayer>(),
            .sweptCrowd = starter<CrowdPlayer>(),
            .skeletons = starter<SkeletonPlayer>(),
            .bullets = casts,
            .bulletBodies = casts,
            .rays = starter<RayQueries<Ships>>()};
}

} // namespace carom::bench
