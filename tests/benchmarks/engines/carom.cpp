// Carom, through its public interface.
#include "engines/carom.hpp"

#include "engines/contender.hpp"

#include <carom/collision/mover.hpp>

#include <algorithm>

namespace carom::bench {
namespace {

Hitbox hitboxOf(const Convex& piece) {
    const std::span<const Vec2> points = piece.points();
    switch (piece.kind) {
    case Convex::Kind::Circle:
        return circle(points[0], piece.radius);
    case Convex::Kind::Capsule:
        return capsule(points[0], points[1], piece.radius);
    case Convex::Kind::Segment:
        return segment(points[0], points[1]);
    case Convex::Kind::Box:
        return box((points[0] + points[2]) / 2, points[2] - points[0]);
    default:
        return polygon({points.begin(), points.end()});
    }
}

Hitbox solidOf(const Parts& pieces) {
    if (pieces.size() == 1)
        return hitboxOf(pieces.front());
    std::vector<Hitbox> children;
    for (const Convex& piece : pieces)
        children.push_back(hitboxOf(piece));
    return group(std::move(children));
}

/// Boxes whose sides lie on the lines of a grid, as its tiles.
Hitbox tilesOf(const Parts& boxes, int size) {
    const auto side = static_cast<float>(size);
    Rect all{boxes[0].corners[0], boxes[0].corners[2]};
    for (const Convex& one : boxes)
        all = {{std::min(all.min.x, one.corners[0].x), std::min(all.min.y, one.corners[0].y)},
               {std::max(all.max.x, one.corners[2].x), std::max(all.max.y, one.corners[2].y)}};
    TileGrid grid{static_cast<int>(all.size().x / side),
                  static_cast<int>(all.size().y / side),
                  {side, 0},
                  {0, side},
                  {box({side, side})}};
    const Vec2 first = all.min + Vec2{side, side} / 2;
    for (int cell = 0; cell < grid.columns * grid.rows; ++cell) {
        const Vec2 middle = first + whole(cell % grid.columns, cell / grid.columns) * side;
        const auto covers = [&](const Convex& one) { return Rect{one.corners[0], one.corners[2]}.contains(middle); };
        grid.cells.push_back(std::ranges::any_of(boxes, covers) ? 1 : 0);
    }
    return tileGrid(std::move(grid)).at(first);
}

/// Parts named by their numbers: Hurt up to `hurtParts`, Hit from there on.
Hitbox numberedParts(const Parts& parts, std::size_t hurtParts) {
    std::vector<Hitbox> children;
    for (std::size_t p = 0; p < parts.size(); ++p)
        children.push_back(hitboxOf(parts[p]).named(std::to_string(p)).as(p < hurtParts ? Role::Hurt : Role::Hit));
    return group(std::move(children));
}

BodyType typeOf(Pile::Motion motion) {
    if (motion == Pile::Motion::Dynamic)
        return BodyType::Dynamic;
    return motion == Pile::Motion::Static ? BodyType::Static : BodyType::Kinematic;
}

class WorldPlayer : public Simulation {
public:
    explicit WorldPlayer(const WorldSettings& settings) : world(settings) {}

    [[nodiscard]] Figures profile() const override {
        const StageTimes& times = world.stageTimes();
        const Counters& work = world.counters();
        const Counters queries = queryWork();
        const auto count = [](const char* name, std::size_t n) { return Figure{name, static_cast<double>(n)}; };
        return {{"sweep_ms", times.sweep},
                {"pairs_ms", times.pairs},
                {"contacts_ms", times.contacts},
                {"solve_ms", times.solve},
                {"impacts_ms", times.impacts},
                {"report_ms", times.report},
                count("awake_bodies", work.awakeBodies),
                count("body_pairs", work.bodyPairs),
                count("gate_tests", work.gateTests + queries.gateTests),
                count("leaf_tests", work.leafTests + queries.leafTests),
                count("contacts", work.contacts),
                count("impacts", work.impacts),
                count("held_bodies", work.heldBodies)};
    }

protected:
    /// Of the last step's queries, found by asking them again, so that counting costs the timed ones nothing.
    [[nodiscard]] virtual Counters queryWork() const { return {}; }

    World world;
    std::vector<BodyId> bodies;
};

class PilePlayer : public WorldPlayer {
public:
    PilePlayer(Pile& pile, const WorldSettings& settings) : WorldPlayer(settings), m_pile(pile) {
        bodies = populate(world, pile);
    }

    void step() override {
        if (m_pile.pusher)
            world.moveTo(bodies[m_pile.pusher->body], m_pile.pusher->target());
        world.step();
    }

    void readBack() override {
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            m_pile.bodies[i].position = world.position(bodies[i]);
            m_pile.bodies[i].angle = world.angle(bodies[i]).asRadians();
            m_pile.bodies[i].velocity = world.velocity(bodies[i]);
        }
    }

private:
    Pile& m_pile;
};

class GamePlayer : public PilePlayer {
public:
    GamePlayer(Pile& pile, const WorldSettings& settings) : PilePlayer(pile, settings), m_game(*pile.game) {
        for (const BodyId body : bodies)
            world.setReport(body, Report::Contacts);
        m_character =
            world.create({.type = BodyType::Kinematic, .hitbox = hitboxOf(m_game.character), .position = m_game.start});
        for (const Convex& sensor : m_game.sensors)
            world.create({.type = BodyType::Static, .hitbox = hitboxOf(sensor).as(Role::Sensor)});
    }

    void step() override {
        m_mover.move(world, m_character,
                     m_game.steer(m_mover.last().velocity) + world.settings().gravity * stepSeconds);
        for (const auto& [body, velocity] : m_game.kicks)
            world.setVelocity(bodies[body], velocity);
        world.step();
        for (const TouchEvent& event : world.bodyEvents()) {
            const bool ofCharacter = event.a == m_character || event.b == m_character;
            if (event.phase == TouchPhase::Begin)
                ++(event.kind == TouchKind::Contact ? m_game.contactBegins
                   : ofCharacter                    ? m_game.gateBegins
                                                    : m_game.zoneBegins);
        }
    }

private:
    Pile::Game& m_game;
    BodyId m_character;
    Mover m_mover;
};

class CrowdPlayer : public WorldPlayer {
public:
    CrowdPlayer(Crowd& crowd, const WorldSettings& settings, Sweep sweep) : WorldPlayer(settings), m_crowd(crowd) {
        crowd.swept = sweep != Sweep::None;
        bodies = populate(world, crowd);
    }

    void step() override {
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            const Crowd::Fighter& fighter = m_crowd.fighters[i];
            world.moveTo(bodies[i], fighter.position);
            if (fighter.poseChanged)
                world.setFrame(bodies[i], fighter.pose);
        }
        world.step();
        m_crowd.begins += beginsIn(world);
    }

private:
    Crowd& m_crowd;
};

class SkeletonPlayer : public WorldPlayer {
public:
    SkeletonPlayer(Skeletons& scene, const WorldSettings& settings) : WorldPlayer(settings), m_scene(scene) {
        std::vector<Hitbox> limbs;
        for (std::size_t first = 0; first < Skeletons::parts; first += Skeletons::limbBones)
            limbs.push_back(boneAndAllBeyond(first).at({}, radians(Skeletons::angleOfLimb(limbs.size()))));
        const Hitbox hitbox = group(limbs).sweep(Sweep::None);
        for (const Skeletons::Fighter& fighter : scene.fighters)
            bodies.push_back(world.create({.type = BodyType::Kinematic,
                                           .hitbox = hitbox,
                                           .position = fighter.position,
                                           .report = Report::Overlaps}));
        for (std::size_t p = 0; p < Skeletons::parts; ++p)
            m_parts[p] = world.part(bodies[0], std::to_string(p));
    }

    void step() override {
        std::array<Pose, Skeletons::parts> poses{};
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            const Skeletons::Fighter& fighter = m_scene.fighters[i];
            for (std::size_t p = 0; p < poses.size(); ++p)
                poses[p].angle = radians(fighter.bends[p]);
            world.moveTo(bodies[i], fighter.position);
            world.poseParts(bodies[i], m_parts, poses);
        }
        world.step();
        m_scene.begins += beginsIn(world);
    }

private:
    static Hitbox boneAndAllBeyond(std::size_t part) {
        constexpr Vec2 end{Skeletons::boneLength, 0};
        const Hitbox bone = capsule({}, end, Skeletons::boneRadius);
        const Hitbox node = Skeletons::isHitPart(part)
                                ? bone.as(Role::Hit)
                                : group({bone.as(Role::Hurt), boneAndAllBeyond(part + 1).at(end)});
        return node.named(std::to_string(part));
    }

    Skeletons& m_scene;
    std::array<Part, Skeletons::parts> m_parts{};
};

class FleetPlayer : public WorldPlayer {
public:
    FleetPlayer(const Fleet& fleet, const WorldSettings& settings) : WorldPlayer(settings), m_fleet(fleet) {
        std::vector<Hitbox> hulls;
        hulls.reserve(fleet.hulls.size());
        for (const Parts& hull : fleet.hulls)
            hulls.push_back(numberedParts(hull, Fleet::parts));
        for (const Fleet::Ship& ship : fleet.ships)
            bodies.push_back(world.create({.type = BodyType::Kinematic,
                                           .hitbox = hulls[ship.hull],
                                           .position = ship.position,
                                           .angle = radians(ship.angle)}));
        for (std::size_t p = 0; p < Fleet::parts; ++p) {
            const std::size_t index = world.part(bodies.front(), std::to_string(p)).index();
            m_partNumbers.resize(std::max(m_partNumbers.size(), index + 1));
            m_partNumbers[index] = p;
        }
    }

protected:
    /// The scenes hold the ships at their new poses, so they are not swept there.
    void stepWithShipsHeld() {
        for (std::size_t i = 0; i < bodies.size(); ++i)
            world.teleport(bodies[i], {m_fleet.ships[i].position, radians(m_fleet.ships[i].angle)});
        world.step();
    }

    [[nodiscard]] Strike strikeOn(Part part, float fraction) const { return {m_partNumbers[part.index()], fraction}; }

    [[nodiscard]] Counters queryWork() const override {
        Counters counters;
        std::vector<QueryHit> unused;
        world.castBatch(rays, unused, Pick::Closest, {.counters = &counters});
        return counters;
    }

    std::vector<Ray> rays;
    std::vector<QueryHit> results;

private:
    const Fleet& m_fleet;
    std::vector<std::size_t> m_partNumbers; ///< By Part::index().
};

class BulletCaster : public FleetPlayer {
public:
    BulletCaster(Bullets& scene, const WorldSettings& settings) : FleetPlayer(scene.fleet, settings), m_scene(scene) {
        rays.resize(scene.bullets.size());
    }

    void step() override {
        stepWithShipsHeld();
        std::ranges::transform(m_scene.bullets, rays.begin(), [](const Bullets::Bullet& bullet) {
            return Ray{bullet.position, bullet.move, Bullets::radius};
        });
        world.castBatch(rays, results);
        auto hit = results.begin();
        for (std::size_t i = 0; i < rays.size(); ++i) {
            if (hit != results.end() && hit->query == i) {
                m_scene.settle(m_scene.bullets[i], strikeOn(hit->part, hit->fraction));
                ++hit;
            } else {
                m_scene.settle(m_scene.bullets[i], std::nullopt);
            }
        }
    }

private:
    Bullets& m_scene;
};

class BulletBodies : public FleetPlayer {
public:
    BulletBodies(Bullets& scene, const WorldSettings& settings)
        : FleetPlayer(scene.fleet, settings), m_scene(scene), m_strikes(scene.bullets.size()) {
        const Hitbox hitbox = circle(Bullets::radius).as(Role::Hit);
        for (const Bullets::Bullet& bullet : scene.bullets)
            m_bullets.push_back(world.create({.type = BodyType::Kinematic,
                                              .hitbox = hitbox,
                                              .position = bullet.position,
                                              .velocity = bullet.move / stepSeconds,
                                              .hitRules = {.pierce = false},
                                              .userData = m_bullets.size()}));
    }

    void step() override {
        stepWithShipsHeld();
        for (const Hit& hit : world.hits()) {
            m_strikes[world.userData(hit.attacker)] = strikeOn(hit.part, hit.time);
            world.rearm(hit.attacker);
        }
        for (std::size_t i = 0; i < m_bullets.size(); ++i) {
            Bullets::Bullet& bullet = m_scene.bullets[i];
            if (m_scene.settle(bullet, m_strikes[i])) {
                m_strikes[i].reset();
                world.teleport(m_bullets[i], bullet.position);
                world.setVelocity(m_bullets[i], bullet.move / stepSeconds);
            }
        }
    }

private:
    Bullets& m_scene;
    std::vector<BodyId> m_bullets;
    std::vector<std::optional<Strike>> m_strikes;
};

class RayCaster : public FleetPlayer {
public:
    RayCaster(Rays& scene, const WorldSettings& settings) : FleetPlayer(scene.fleet, settings), m_scene(scene) {
        rays.resize(scene.lines.size());
    }

    void step() override {
        stepWithShipsHeld();
        std::ranges::transform(m_scene.lines, rays.begin(), [](Rays::Line line) {
            return Ray{line.origin, line.move};
        });
        world.castBatch(rays, results);
        for (const QueryHit& hit : results)
            m_scene.record(strikeOn(hit.part, hit.fraction));
    }

private:
    Rays& m_scene;
};

} // namespace

std::vector<BodyId> populate(World& world, const Pile& pile) {
    world.setGravity(pile.gravity);
    std::vector<BodyId> bodies;
    std::vector<Hitbox> hitboxes;
    hitboxes.reserve(pile.shapes.size());
    for (const Parts& parts : pile.shapes)
        hitboxes.push_back(pile.collides ? solidOf(parts) : solidOf(parts).mask({}));
    if (pile.tileSize)
        hitboxes[0] = tilesOf(pile.shapes[0], *pile.tileSize);
    bodies.reserve(pile.bodies.size());
    for (const Pile::Body& body : pile.bodies) {
        bodies.push_back(world.create({.type = typeOf(body.motion),
                                       .hitbox = hitboxes[body.shape],
                                       .position = body.position,
                                       .velocity = body.velocity,
                                       .spin = radians(body.spin),
                                       .friction = pile.surfaceOf(body).friction,
                                       .restitution = pile.surfaceOf(body).restitution,
                                       .collisionGroup = static_cast<CollisionGroup>(body.group)}));
    }
    for (const Pile::Hinge& hinge : pile.hinges) {
        JointDef def{.anchor = hinge.anchor};
        if (hinge.limit)
            def.angleLimits = {radians(-*hinge.limit), radians(*hinge.limit)};
        world.join(bodies[hinge.a], bodies[hinge.b], def);
    }
    return bodies;
}

std::vector<BodyId> populate(World& world, const Crowd& crowd) {
    const Hitbox hitbox = fighterHitbox(crowd);
    std::vector<BodyId> bodies(crowd.fighters.size());
    std::ranges::transform(crowd.fighters, bodies.begin(),
                           [&](const Crowd::Fighter& fighter) { return world.create(fighterDef(hitbox, fighter)); });
    return bodies;
}

Hitbox fighterHitbox(const Crowd& crowd) {
    std::vector<HitboxFrame> frames;
    frames.reserve(crowd.poses.size());
    for (const Parts& pose : crowd.poses)
        frames.push_back({numberedParts(pose, Crowd::hurtParts).sweep(crowd.swept ? Sweep::Motion : Sweep::None)});
    return animated(std::move(frames));
}

BodyDef fighterDef(const Hitbox& hitbox, const Crowd::Fighter& fighter) {
    return {.type = BodyType::Kinematic,
            .hitbox = hitbox,
            .position = fighter.position,
            .report = Report::Overlaps,
            .frame = fighter.pose};
}

std::size_t beginsIn(const World& world) {
    return static_cast<std::size_t>(std::ranges::count(world.partEvents(), TouchPhase::Begin, &TouchEvent::phase));
}

Contender caromContender(const WorldSettings& settings) {
    return {.name = "carom",
            .kind = Contender::Kind::Carom,
            .threads = settings.threads,
            .pile = starter<PilePlayer>(settings),
            .sweptPile = starter<PilePlayer>(settings),
            .game = starter<GamePlayer>(settings),
            .crowd = starter<CrowdPlayer>(settings, Sweep::None),
            .sweptCrowd = starter<CrowdPlayer>(settings, Sweep::Motion),
            .skeletons = starter<SkeletonPlayer>(settings),
            .bullets = starter<BulletCaster>(settings),
            .bulletBodies = starter<BulletBodies>(settings),
            .rays = starter<RayCaster>(settings)};
}

} // namespace carom::bench
