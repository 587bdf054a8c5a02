// Settings that change only cost, and rollback.
#include "checks.hpp"

#include <random>
#include <set>

using namespace carom;
using namespace carom::test;

namespace {

using Pairs = std::set<std::pair<BodyId, BodyId>>;

enum class Layout : std::uint8_t { Even, MixedSizes, Outlier, Line, OnePoint };

Circle randomDisc(Layout layout, int index, Random& random) {
    Circle disc{random.point(300), random.uniform(1, 25)};
    if (layout == Layout::MixedSizes) {
        disc.center *= random.chance(0.5F) ? 1 : 60;
        disc.radius = index % 10 == 0 ? random.uniform(100, 10'000) : disc.radius;
    } else if (layout == Layout::Outlier && index == 7) {
        disc.center = {9e6F, -9e6F};
    } else if (layout == Layout::Line) {
        disc.center = {0, disc.center.y * 10};
    } else if (layout == Layout::OnePoint && index < 40) {
        disc.center = {64, 64};
    }
    return disc;
}

Pairs touchingByBruteForce(const World& world) {
    std::vector<BodyPiece> pieces;
    for (const BodyId body : world.bodies())
        pieces.push_back(world.pieces(body).at(0));
    Pairs pairs;
    for (const BodyPiece& a : pieces) {
        for (const BodyPiece& b : pieces) {
            if (a.body < b.body && overlaps(a.shape, {}, b.shape, {}))
                pairs.emplace(a.body, b.body);
        }
    }
    return pairs;
}

} // namespace

TEST_CASE("Every broad phase finds the pairs that brute force finds") {
    const BroadPhase kind = GENERATE(from_range(everyBroadPhase));
    const Layout layout = GENERATE(Layout::Even, Layout::MixedSizes, Layout::Outlier, Layout::Line, Layout::OnePoint);
    // Pairs are sorted in one way up to 256 bodies, and in another beyond.
    const int count = layout == Layout::Even ? GENERATE(96, 256, 257, 450) : 150;
    CAPTURE(nameOf(kind), layout, count);
    Random random{5};
    World world{{.broadPhase = kind}};
    for (int i = 0; i < count; ++i) {
        const Circle disc = randomDisc(layout, i, random);
        world.create({.type = i % 3 == 0 ? BodyType::Static : BodyType::Kinematic,
                      .hitbox = circle(disc.radius).as(Role::Sensor),
                      .position = disc.center,
                      .velocity = i % 3 == 1 ? random.point(300) : Vec2{}});
    }
    for (const int steps : {1, 1, 20}) {
        run(world, steps);
        Pairs found;
        for (const Touch& touch : world.touches())
            CHECK(found.emplace(touch.a, touch.b).second);
        REQUIRE(found.size() > 20);
        REQUIRE(found == touchingByBruteForce(world));
    }
}

TEST_CASE("A rollback brings back the inside of a level whose bounds stayed the same") {
    const auto levelWithShelfAt = [](float x) {
        return group({box({-200, -200}, {10, 10}), box({200, 200}, {10, 10}), box({x, 0}, {40, 10})});
    };
    World world{{.gravity = {0, 980}}};
    const BodyId level = addStatic(world, levelWithShelfAt(0));
    const BodyId ball = addDynamic(world, circle(5), {0, -60});
    run(world, 3);
    Snapshot early;
    world.save(early);
    world.setHitbox(level, levelWithShelfAt(100));
    run(world, 40);
    REQUIRE(world.position(ball).y > 100);
    world.restore(early);
    run(world, 40);
    CHECK(world.position(ball) == Near{{0, -10}, 0.1F});
}

TEST_CASE("Pairwise compares each pair once, as Auto does among few bodies, and the others far fewer") {
    const BroadPhase kind = GENERATE(from_range(everyBroadPhase));
    const std::size_t count = GENERATE(100U, 400U);
    CAPTURE(nameOf(kind), count);
    World world{{.broadPhase = kind}};
    Random random{2};
    for (std::size_t i = 0; i < count; ++i)
        addDynamic(world, circle(4), {static_cast<float>(i) * 30, random.uniform(0, 3000)}, {10, 0});
    world.step();
    const std::size_t all = count * (count - 1) / 2;
    if (kind == BroadPhase::Pairwise || (kind == BroadPhase::Auto && count == 100))
        CHECK(world.counters().bodyPairs == all);
    else
        CHECK(world.counters().bodyPairs < all / 2);
}

TEST_CASE("Broad phases, gates and vector targets change no bit of the motion or the events") {
    const Scene scene = GENERATE(from_range(everyScene));
    CAPTURE(nameOf(scene));
    constexpr int steps = 70;
    const SceneDef def = makeScene(scene, 300);
    const auto expected = play(def, {.broadPhase = BroadPhase::Pairwise}, steps);
    for (const BroadPhase kind : {BroadPhase::Auto, BroadPhase::Hash, BroadPhase::Bsp, BroadPhase::Bvh}) {
        CAPTURE(nameOf(kind));
        CHECK(firstDifference(play(def, {.broadPhase = kind}, steps), expected) == -1);
    }
    for (const std::string& target : simdTargets()) {
        CAPTURE(target);
        CHECK(firstDifference(play(def, {.simd = target}, steps), expected) == -1);
    }
    CHECK(firstDifference(play(def, {.gates = false}, steps), expected) == -1);

    World world{def};
    for (int step = 0; step < steps; ++step) {
        CAPTURE(step);
        world.setBroadPhase(everyBroadPhase.at(static_cast<std::size_t>(step) % everyBroadPhase.size()));
        world.setGates(step % 3 != 0);
        world.traceGates(step % 2 == 0);
        CHECK(world.castAny(Ray{{1, 1}, {9000, 9000}}));
        REQUIRE(play(world, 1, step)[0] == expected.at(static_cast<std::size_t>(step)));
    }
}

TEST_CASE("A jam has the same impacts whether or not the broad phase lists a neighbour twice") {
    const unsigned seed = GENERATE(range(0U, 10U));
    CAPTURE(seed);
    const auto hashWith = [&](BroadPhase kind) {
        constexpr float spacing = 19;
        World world{{.gravity = {}, .walls = Walls{{{}, {12 * spacing, 12 * spacing}}}, .broadPhase = kind}};
        const Hitbox cross = group({box({18, 4}), box({4, 18})});
        std::mt19937 random{seed};
        const auto any = [&] { return static_cast<float>(random() % 2001) - 1000; };
        for (int row = 0; row < 12; ++row) {
            for (int column = 0; column < 12; ++column) {
                const Vec2 cell{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F};
                world.create({.hitbox = cross,
                              .position = cell * spacing,
                              .velocity = {2 * any(), 2 * any()},
                              .spin = radians(any() / 50),
                              .restitution = 0.5F});
            }
        }
        for (int step = 0; step < 4; ++step)
            world.step();
        return world.hash();
    };
    CHECK(hashWith(BroadPhase::Bsp) == hashWith(BroadPhase::Pairwise));
}

TEST_CASE("The shared scenes have events and hits, and their digest sees the least change") {
    SceneDef def = makeScene(Scene::Brawl, 100);
    World world{def};
    const Diary diary = run(world, 30);
    CHECK(diary.hits.size() > 20);
    CHECK(diary.ends.size() > 20);
    const auto before = play(def, {}, 1);
    def.bodies[0].position.x += 0.0001F;
    CHECK(firstDifference(play(def, {}, 1), before) == 0);
}

TEST_CASE("Balls settle in a bin alike, however often the world is rolled back") {
    Random random{3};
    SceneDef bin{{0, 980}, Walls{{{0, 0}, {120, 400}}}};
    for (int i = 0; i < 40; ++i) {
        bin.bodies.push_back({.hitbox = circle(random.uniform(6, 10)),
                              .position = random.point({{10, 10}, {110, 390}}),
                              .restitution = 0.3F,
                              .damping = 1,
                              .report = Report::Contacts});
    }
    World calm{bin};
    World disturbed{bin};
    Snapshot snapshot;
    for (int step = 0; step < 900; ++step) {
        if (step % 10 == 0) {
            disturbed.save(snapshot);
            run(disturbed, 7);
            disturbed.restore(snapshot);
        }
        calm.step();
        disturbed.step();
        CAPTURE(step);
        REQUIRE(digest(disturbed) == digest(calm));
    }
    CHECK(calm.counters().awakeBodies == 0);
}

TEST_CASE("A rollback across other creations and destructions repeats bits, events and handles") {
    const Scene scene = GENERATE(from_range(everyScene));
    CAPTURE(nameOf(scene));
    const SceneDef def = makeScene(scene, 60, GENERATE(2U, 3U));
    World calm{def};
    World disturbed{def};
    Snapshot snapshot;
    for (int step = 0; step < 240; step += 8) {
        CAPTURE(step);
        meddle(calm, 5000 + step);
        meddle(disturbed, 5000 + step);
        disturbed.save(snapshot);
        for (int again = 1; again <= 2; ++again) {
            CHECK(play(disturbed, 6, 1000 * again + step).back() != digest(calm));
            disturbed.restore(snapshot);
        }
        REQUIRE(disturbed.touches() == calm.touches());
        REQUIRE(firstDifference(play(disturbed, 8, step), play(calm, 8, step)) == -1);
        REQUIRE(disturbed.bodies() == calm.bodies());
    }
}

TEST_CASE("A snapshot brings back tiles, parts, frames, gravity and walls") {
    Random random{1};
    World world;
    const BodyId level = addStatic(world, randomGrid(random, 80));
    const BodyId hero = addKinematic(world, fighter(), {-5000, 0});
    world.setTile(level, {70, 70}, 1);
    run(world, 4);
    const SceneDef before = world.describe();
    Snapshot snapshot;
    world.save(snapshot);

    for (int again = 0; again < 2; ++again) {
        world.setTile(level, {70, 70}, 2);
        world.setTile(level, {0, 0}, 3);
        world.setPartEnabled(hero, "head", false);
        world.setFrame(hero, 3);
        world.setGravity({0, 100});
        world.setWalls(Walls{{{0, 0}, {100, 100}}});
        world.destroy(level);
        run(world, 2);
        world.restore(snapshot);
        CHECK(world.describe() == before);
        CHECK(world.frame(hero) == 1);
        CHECK(world.overlap(Vec2{-5000, -17}).value().part.is("head"));
        CHECK_FALSE(world.walls());
    }
}
