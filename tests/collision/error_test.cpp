// Bad input, and random sequences of calls against a plain model.
#include "checks.hpp"

#include <carom/collision/mover.hpp>
#ifdef CAROM_HAS_BOX2D
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

#include <map>
#include <set>

using namespace carom;
using namespace carom::test;

namespace {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

/// What a game can know from its own calls and from the events.
struct Model {
    using Pair = std::tuple<BodyId, BodyId, TouchKind, std::string, std::string>;

    std::map<BodyId, std::uint64_t> alive;
    std::set<BodyId> dead;
    std::set<Pair> parts;
    std::set<Pair> bodies;

    static Pair pairOf(const Touch& touch, bool withParts) {
        return {touch.a, touch.b, touch.kind, std::string{withParts ? touch.partA.path() : ""},
                std::string{withParts ? touch.partB.path() : ""}};
    }

    static void note(std::span<const TouchEvent> events, std::set<Pair>& open, bool withParts) {
        REQUIRE(std::ranges::is_sorted(events, {}, &TouchEvent::time));
        for (const TouchEvent& event : events) {
            const Pair pair = pairOf(event, withParts);
            REQUIRE((event.phase == TouchPhase::Begin ? open.insert(pair).second : open.erase(pair) == 1));
        }
    }

    void follow(const World& world) {
        note(world.partEvents(), parts, true);
        note(world.bodyEvents(), bodies, false);
        std::set<Pair> listedParts;
        std::set<Pair> listedBodies;
        for (const Touch& touch : world.touches()) {
            listedParts.insert(pairOf(touch, true));
            listedBodies.insert(pairOf(touch, false));
        }
        REQUIRE((listedParts == parts && listedBodies == bodies));
        REQUIRE(world.bodyCount() == alive.size());
        REQUIRE(std::ranges::all_of(alive, [&](const auto& one) { return world.userData(one.first) == one.second; }));
        REQUIRE(std::ranges::none_of(dead, [&](BodyId body) { return world.contains(body); }));
    }
};

class Game {
public:
    explicit Game(std::uint64_t seed) : m_random(seed) {
#ifdef CAROM_HAS_BOX2D
        m_world.addBackend(box2dBackend());
#endif
        m_world.save(m_snapshot);
    }

    void turn() {
        const int action = m_random.between(0, 39);
        if (m_model.alive.size() < 12 || action == 0) {
            create();
        } else if (action == 1) {
            const std::vector<std::string> names = m_world.backends();
            m_world.useBackend(m_random.pick(names));
        } else if (action == 2) {
            m_world.save(m_snapshot);
            m_saved = m_model;
        } else if (action == 3) {
            m_world.restore(m_snapshot);
            m_model = m_saved;
        } else if (action < 25) {
            change(anyBody());
        } else {
            for (int steps = action == 25 ? 45 : 1; steps > 0; --steps)
                step();
        }
    }

    /// Returns how many events there were in all.
    std::size_t finish() {
        while (!m_model.alive.empty())
            destroy(anyBody());
        step();
        CHECK((m_model.parts.empty() && m_model.bodies.empty()));
        return m_events;
    }

private:
    BodyType anyType() { return static_cast<BodyType>(m_random.between(0, 2)); }
    Report anyReport() { return static_cast<Report>(m_random.between(0, 3)); }
    BodyId anyBody() { return m_world.bodies().at(m_random.below(m_world.bodyCount())); }
    Hitbox anyHitbox() {
        return m_random.chance(0.2F) ? fighter() : m_random.chance(0.3F) ? circle(9) : randomTree(m_random, 25);
    }

    void create() {
        const BodyDef def{.type = anyType(),
                          .hitbox = anyHitbox(),
                          .position = m_random.point(70),
                          .restitution = m_random.chance(0.3F) ? 0.8F : 0,
                          .report = anyReport(),
                          .userData = m_random.bits()};
        const BodyId body = m_world.create(def);
        REQUIRE((m_model.alive.emplace(body, def.userData).second && !m_model.dead.contains(body)));
    }

    void destroy(BodyId body) {
        m_world.destroy(body);
        m_model.alive.erase(body);
        m_model.dead.insert(body);
    }

    void change(BodyId body) {
        const Pose pose = m_random.pose(70);
        const std::vector<BodyPiece> pieces = m_world.pieces(body);
        const std::string_view part = pieces.empty() ? "" : m_random.pick(pieces).part.path();
        const std::array<std::function<void()>, 11> changes{
            [&] { destroy(body); },
            [&] { m_world.moveTo(body, pose); },
            [&] { m_world.teleport(body, pose); },
            [&] { m_world.applyImpulse(body, pose.position * 5 * m_world.mass(body).mass); },
            [&] { m_world.setHitbox(body, anyHitbox()); },
            [&] {
                m_world.setScale(body, {m_random.chance(0.5F) ? 1.F : -1.F, 1});
            },
            [&] { m_world.setType(body, anyType()); },
            [&] { m_world.setReport(body, anyReport()); },
            [&] { m_world.setPartEnabled(body, part, pieces.empty()); },
            [&] {
                m_world.setPartPose(body, part, {pose.position / 10, pose.angle});
            },
            [&] { m_world.setHitRules(body, {.pierce = m_random.chance(0.5F), .owner = anyBody()}); }};
        m_random.pick(changes)();
    }

    void step() {
        m_world.step();
        m_model.follow(m_world);
        m_events += m_world.partEvents().size();
        const Probe probe{Circle{m_random.point(70), 10}};
        bool expected = false;
        for (const BodyId body : m_world.bodies()) {
            for (const BodyPiece& piece : m_world.pieces(body))
                expected = expected || overlaps(probe.shape, {}, piece.shape, {});
        }
        REQUIRE(m_world.overlapAny(probe) == expected);
        // As a handler would, while the events are being read.
        for (const Hit& hit : m_world.hits()) {
            REQUIRE((m_model.alive.contains(hit.target) || m_model.dead.contains(hit.target)));
            if (m_world.contains(hit.attacker) && m_random.chance(0.1F)) {
                destroy(hit.attacker);
                create();
            }
        }
    }

    Random m_random;
    World m_world{{.gravity = {0, 500}, .walls = Walls{{{-100, -100}, {100, 100}}}}};
    Model m_model;
    Snapshot m_snapshot;
    Model m_saved;
    std::size_t m_events = 0;
};

} // namespace

TEST_CASE("Through random calls, every begin has one end and no handle goes wrong") {
    const std::uint64_t seed = GENERATE(range(1U, 5U));
    Game game{seed};
    for (int turn = 0; turn < 300; ++turn) {
        CAPTURE(seed, turn);
        game.turn();
    }
    CHECK(game.finish() > 100);
}

TEST_CASE("A bad call names its cause and leaves the world as it was") {
    SceneDef def = makeScene(Scene::Brawl, 20);
    def.bodies.push_back({.name = "rock", .hitbox = circle(3), .position = {30, 10}});
    def.bodies.push_back({.name = "hero", .type = BodyType::Kinematic, .hitbox = fighter(), .position = {60, 10}});
    def.bodies.emplace_back();
    World world{def};
    World untouched{def};
    const std::vector<BodyId> ids = world.bodies();
    const auto [level, rock, hero, gone] = std::array{ids[20], ids[21], ids[22], ids[23]};
    for (World* each : {&world, &untouched}) {
        run(*each, 5);
        each->destroy(ids[23]);
    }

    CHECK_THROWS_WITH(world.destroy(gone), mentions("stale"));
    CHECK_THROWS_WITH(world.position({}), mentions("null"));
    CHECK_THROWS_WITH(world.setVelocity({9999, 1}, {}), mentions("another world"));
    CHECK_THROWS_WITH(world.create({.name = "x", .position = {notANumber, 0}}), "body \"x\": position is not a number");
    CHECK_THROWS_WITH(world.create({.scale = {0, 1}}), mentions("scale"));
    CHECK_THROWS_WITH(world.create({.mass = 0}), mentions("mass"));
    CHECK_THROWS_WITH(world.create({.restitution = 2}), mentions("restitution"));
    CHECK_THROWS_WITH(world.create({.hitbox = fighter(), .frame = 4}), mentions("frame"));
    CHECK_THROWS_WITH(world.create({.hitbox = animated({{}}, {{"idle"}}), .clip = "run"}), mentions("\"idle\""));
    CHECK_THROWS_WITH(world.moveTo(hero, Vec2{2 * limits::coordinate, 0}), mentions("past the limit"));
    CHECK_THROWS_WITH(world.teleport(rock, Pose{{}, degrees(notANumber)}), mentions("\"rock\": angle"));
    CHECK_THROWS_WITH(world.setVelocity(rock, {0, 2 * limits::speed}), mentions("velocity"));
    CHECK_THROWS_WITH(world.setVelocity(level, {1, 0}), mentions("static"));
    CHECK_THROWS_WITH(world.applyImpulse(rock, {1e20F, 0}), mentions("velocity"));
    CHECK_THROWS_WITH(world.applyForce(rock, {1, 0}, Vec2{notANumber, 0}), mentions("point"));
    CHECK_THROWS_WITH(world.setFriction(rock, -1), mentions("negative"));
    CHECK_THROWS_WITH(world.setScale(hero, {1, 0}), mentions("scale"));
    CHECK_THROWS_WITH(world.setHitbox(rock, world.hitbox(level)), mentions("tile grid"));
    CHECK_THROWS_WITH(world.setType(level, BodyType::Dynamic), mentions("tile grid"));
    CHECK_THROWS_WITH(world.setPartEnabled(hero, "tail", false), mentions("\"head\", \"sword\", \"torso\""));
    CHECK_THROWS_WITH(world.setPartPose(hero, "head", {{notANumber, 0}}), mentions("not a number"));
    CHECK_THROWS_WITH(world.play(hero, "dance"), mentions("no clip \"dance\""));
    CHECK_THROWS_WITH(world.setFrame(hero, 9), mentions("frame"));
    CHECK_THROWS_WITH(world.setTile(level, {8, 0}, 1), mentions("outside"));
    CHECK_THROWS_WITH(world.setTile(level, {0, 0}, 4), mentions("tile"));
    CHECK_THROWS_WITH(world.destroy(world.walls()), mentions("setWalls"));
    CHECK_THROWS_WITH(world.setWalls(Walls{{{0, 0}, {-1, 5}}}), mentions("negative"));
    CHECK_THROWS_WITH(world.setGravity({0, notANumber}), mentions("gravity"));
    CHECK_THROWS_WITH(world.useBackend("other"), mentions("\"carom\""));
    CHECK_THROWS_WITH(world.restore({}), mentions("empty"));
    Snapshot foreign;
    untouched.save(foreign);
    CHECK_THROWS_WITH(world.restore(foreign), mentions("another world"));
    CHECK_THROWS_WITH(world.cast(Ray{{}, {notANumber, 0}}), mentions("move"));
    CHECK_THROWS_WITH(world.nearest(Vec2{}, -1), mentions("range"));
    CHECK_THROWS_WITH(Mover{}.move(world, rock, {}), mentions("kinematic"));
    CHECK_THROWS_WITH(Mover{}.move(world, hero, {}), mentions("Solid"));
    CHECK_THROWS_WITH(Mover{}.move(world, hero, {notANumber, 0}), mentions("velocity"));

    CHECK(world.describe() == untouched.describe());
    CHECK(firstDifference(play(world, 20), play(untouched, 20)) == -1);
}

TEST_CASE("A bad shape, hitbox or setting names its cause") {
    CHECK_THROWS_WITH(circle(notANumber), mentions("radius is not a number"));
    CHECK_THROWS_WITH(box({4, -1}), mentions("size is negative"));
    CHECK_THROWS_WITH(polygon({{0, 0}, {9, 9}, {9, 0}, {0, 9}}), mentions("crosses itself"));
    CHECK_THROWS_WITH(polygon({{0, 0}, {1, 1}, {2, 2}}), mentions("no area"));
    CHECK_THROWS_WITH(polygon({}), mentions("no area"));
    CHECK_THROWS_WITH(Polygon({{0, 0}, {9, 0}, {2, 2}, {0, 9}}), mentions("concave"));
    CHECK_THROWS_WITH(overlaps(Circle{{}, -1}, {}, Box{}, {}), mentions("negative"));
    CHECK_THROWS_WITH(circle(1).named("a/b"), mentions("\"/\""));
    CHECK_THROWS_WITH(circle(1).layer({32}), mentions("0 to 31"));
    CHECK_THROWS_WITH(animated({{fighter()}}), mentions("cannot be an animation"));
    CHECK_THROWS_WITH(animated({{}}, {{"run", 0, 1}}), mentions("\"run\""));
    CHECK_THROWS_WITH(tileGrid({2, 2}), mentions("needs 4 cells"));
    CHECK_THROWS_WITH(World{{.simd = "mmx"}}, mentions("\"scalar\""));
    CHECK_THROWS_WITH(Mover{{.maxSlope = degrees(90)}}, mentions("maxSlope"));
}

TEST_CASE("Input past a limit is refused before it costs anything") {
    Hitbox deep = circle(1);
    for (std::size_t depth = 0; depth < limits::hitboxDepth; ++depth)
        deep = group({deep, circle({static_cast<float>(depth) + 5, 0}, 1)});
    CHECK_THROWS_WITH(group({deep}), mentions("limit of 64"));
    World world;
    addStatic(world, deep);
    CHECK(world.overlapAny(Vec2{}));

    const auto doubled = [] {
        Hitbox shared = circle(1);
        for (int level = 0; level < 60; ++level)
            shared = group({shared, shared});
    };
    CHECK_THROWS_WITH(doubled(), mentions("limit of 262144"));
    CHECK_THROWS_WITH(polygon(std::vector<Vec2>(limits::outlinePoints + 1)), mentions("limit of 65536"));
    CHECK_THROWS_WITH(tileGrid({1'000'000, 1'000'000}), mentions("limit"));
    CHECK_THROWS_WITH(World{{.threads = 100'000}}, mentions("limit of 256"));
    CHECK_THROWS_WITH(world.create({.hitbox = circle(1e6F), .scale = {1e4F, 1}}), mentions("limit"));
}

TEST_CASE("A body works at a million pixels and a million pixels a second") {
    World world;
    addStatic(world, box({1, 100}), {1e6F, 1e6F});
    const BodyId ball =
        world.create({.hitbox = circle(4), .position = {0, 1e6F}, .velocity = {1e6F, 0}, .restitution = 1});
    run(world, 90);
    CHECK(world.position(ball) == Near{{499'991, 1e6F}, 1});
}

TEST_CASE("A body that is moved in every step is still refused a bad place, and keeps its own") {
    World world;
    const BodyId body = world.create({.type = BodyType::Kinematic, .hitbox = circle(5)});
    for (const float x : {1.F, 2.F, 3.F}) {
        world.moveTo(body, Vec2{x, 0});
        world.step();
    }
    CHECK_THROWS_WITH(world.moveTo(body, Vec2{std::nanf(""), 0}), mentions("position"));
    CHECK_THROWS_WITH(world.moveTo(body, Vec2{0, 2 * limits::coordinate}), mentions("position"));
    CHECK(world.position(body) == Vec2{3, 0});
    world.moveTo(body, Pose{{4, 0}, degrees(30)});
    CHECK_THAT(world.angle(body).asDegrees(), WithinRel(30.F, 1e-5F));
}
