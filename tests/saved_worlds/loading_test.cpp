// A world that was loaded from bytes goes on as the one that was saved.
#include "collision/checks.hpp"
#include "saved_worlds/showcase.hpp"

#include <carom/collision/desync.hpp>

#if __has_include(<carom/box2d_backend/box2d_backend.hpp>)
#include <carom/box2d_backend/box2d_backend.hpp>
#endif

using namespace carom;
using namespace carom::test;

namespace {

constexpr const char* same = "they are the same";

std::string desyncOf(const World& a, const World& b) {
    return findDesync(a.toBytes(), b.toBytes()).value_or(Desync{.message = same}).message;
}

World loadedFrom(const World& original, const WorldSettings& settings = {}) {
    World world{settings};
    world.loadBytes(original.toBytes());
    return world;
}

/// One call of each kind that meddle() does not make. Many are refused, as for a part that the body lacks.
std::vector<std::function<void()>> rareCalls(World& world, BodyId body, BodyId other, Random& random) {
    const std::string_view part = std::array{"", "head", "sword", "arm", "ball", "rock"}.at(random.below(6));
    const bool on = random.chance(0.7F);
    const float share = random.uniform(0.1F, 1);
    const Vec2 nudge = random.point(10);
    const auto pick = static_cast<int>(random.below(3));
    const auto joint = [&world, body] { return world.jointsOf(body).empty() ? JointId{} : world.jointsOf(body)[0]; };
    return {[=, &world] { world.setType(body, static_cast<BodyType>(pick)); },
            [=, &world] { world.setEnabled(body, on); },
            [=, &world] {
                world.setScale(body, {on ? 1.F : -1.F, 0.5F + share});
            },
            [=, &world] { world.setHitbox(body, on ? fighter() : circle(8 * share)); },
            [=, &world] { world.setMass(body, 100 * share); },
            [=, &world] { world.setSpin(body, degrees(90 * share)); },
            [=, &world] { world.setLockedAxes(body, static_cast<Axes>(pick)); },
            [=, &world] { world.setTopSpeed(body, 300 * share); },
            [=, &world] { world.setImpactSpeed(body, on ? std::optional{share} : std::nullopt); },
            [=, &world] { world.setReport(body, static_cast<Report>(pick)); },
            [=, &world] {
                world.setHitRules(body, {on, share / 4, other});
            },
            [=, &world] { world.setPairIgnored(body, other, on); },
            [=, &world] { world.applyForce(body, nudge * 1e4F, world.position(other)); },
            [=, &world] {
                world.teleport(body, {world.position(body) + nudge, degrees(500 * share)});
            },
            [=, &world] { world.dropThrough(body); },
            [=, &world] { world.setFrame(body, static_cast<std::size_t>(pick)); },
            [=, &world] { world.play(body, ""); },
            [=, &world] {
                world.advanceToFrame(body, 1);
                world.advanceToFrame(body, 2);
                world.advanceToFrame(body, 3);
            },
            [=, &world] { world.setPivot(body, nudge); },
            [=, &world] { world.setHitbox(body, fighter().clash(on ? ClashMode::Stop : ClashMode::Report)); },
            [=, &world] { world.setPartEnabled(body, part, on); },
            [=, &world] {
                world.setPartPose(body, part, {nudge / 4, degrees(40 * share)});
            },
            [=, &world] { world.setMask(body, part, on ? Layers::all() : Layers{5}); },
            [=, &world] { world.setMaterial(body, part, {.restitution = share, .density = share}); },
            [=, &world] { world.rearm(body, part); },
            [=, &world] {
                world.setTile(body, {pick, 0}, on ? 1 : 0);
            },
            [=, &world] {
                world.join(other, body,
                           {.type = JointType::Distance,
                            .anchor = world.position(other),
                            .anchorB = world.position(body),
                            .collide = on});
            },
            [=, &world] { world.destroyJoint(joint()); },
            [=, &world] { world.setBreakForce(joint(), 1e5F * share); }};
}

void meddleWidely(World& world, int step) {
    Random random{static_cast<std::uint64_t>(step) + 77};
    meddle(world, step);
    const std::vector<BodyId> bodies = world.bodies();
    for (int call = 0; call < 3; ++call) {
        const BodyId body = random.pick(bodies);
        const BodyId other = random.pick(bodies);
        const auto calls = rareCalls(world, body, other, random);
        try {
            random.pick(calls)();
        } catch (const Error&) {
            continue;
        }
    }
}

} // namespace

TEST_CASE("A world that is loaded anew before every step keeps the bits, events and handles of the original") {
    const Scene scene = GENERATE(from_range(everyScene));
    CAPTURE(nameOf(scene));
    World original{makeScene(scene, 40)};
    World copy = loadedFrom(original);
    Snapshot held; // Whether a world has a snapshot must not show.
    for (int step = 0; step < 100; ++step) {
        CAPTURE(step);
        original.save(held);
        meddleWidely(original, step);
        meddleWidely(copy, step);
        if (step % 30 < 20)
            copy = loadedFrom(copy, {.broadPhase = BroadPhase::Bvh, .simd = "scalar"});
        original.step();
        copy.step();
        if (digest(copy) != digest(original))
            FAIL("they went apart: " << desyncOf(original, copy));
    }
    CHECK(copy.bodies() == original.bodies());
    CHECK(copy.joints() == original.joints());
    CHECK(copy.touches() == original.touches());
    CHECK(desyncOf(original, copy) == same);
    CHECK(std::ranges::equal(copy.toBytes(), original.toBytes()));
}

TEST_CASE("Sleeping bodies wake in a loaded world as they do in the original") {
    World original{{.gravity = {0, 980}}};
    TileGrid ground{60, 1, {10, 0}, {0, 10}, {box({5, 5}, {10, 10})}, std::vector<TileId>(60, 1)};
    const BodyId level = addStatic(original, tileGrid(ground));
    std::vector<BodyId> crates;
    for (int i = 0; i < 12; ++i) {
        const auto [row, column] = std::div(i, 3);
        const Vec2 place{50 + 200 * static_cast<float>(column), -10 - 20 * static_cast<float>(row)};
        crates.push_back(original.create({.hitbox = box({20, 20}), .position = place, .report = Report::Contacts}));
    }
    original.setTile(level, {59, 0}, 0);
    const BodyId inHole = original.create({.hitbox = circle(1), .position = {596, 5}, .gravityScale = 0});
    run(original, 120);
    REQUIRE(original.counters().awakeBodies == 0);
    World copy = loadedFrom(original);
    Snapshot held;
    original.save(held);
    for (World* world : {&original, &copy}) {
        world->setTile(level, {4, 0}, 0);
        world->applyImpulse(crates[10], {30'000, 0});
        world->step();
        CHECK_FALSE(world->isAsleep(crates[0]));
        CHECK_FALSE(world->isAsleep(crates[1]));
        CHECK(world->isAsleep(inHole));
    }
    CHECK(firstDifference(play(original, 90), play(copy, 90)) == -1);
}

TEST_CASE("Loading replaces all of a used world but its threads, its predicate and its snapshots") {
    Showcase showcase;
    World world{makeScene(Scene::Joints, 30), {.sleep = false, .broadPhase = BroadPhase::Bsp}};
    const Part earlierPart = world.part(addKinematic(world, circle(3).named("earlier")), "earlier");
    int asked = 0;
    world.setContactPredicate([&](const Touch&) { return ++asked > 0; });
    showcase.world.setContactPredicate([](const Touch&) { return true; });
    run(world, 5);
    const Bytes before = world.toBytes();
    Snapshot snapshot;
    world.save(snapshot);

    world.loadBytes(showcase.world.toBytes());
    CHECK(world.describe() == showcase.world.describe());
    CHECK(world.settings().sleep);
    CHECK(world.settings().substeps == 6);
    CHECK(world.settings().broadPhase == BroadPhase::Bsp);
    CHECK(world.bodyEvents().empty());
    CHECK(world.overlap(Vec2{50, 70}).value().body == showcase.topCrate);
    CHECK(earlierPart.path() == "earlier");
    for (int step = 0; step < 150; ++step) {
        world.step();
        showcase.world.step();
        REQUIRE(digest(world) == digest(showcase.world));
    }
    CHECK(asked > 0);

    World earlier;
    earlier.loadBytes(before);
    world.restore(snapshot);
    CHECK(world.describe() == earlier.describe());
}

TEST_CASE("A new world gives its parts the indices that they had when saved") {
    const Showcase showcase;
    const World copy = loadedFrom(showcase.world);
    for (const char* name : {"torso", "head", "arm", "sword"})
        CHECK(copy.part(showcase.knight, name).index() == showcase.world.part(showcase.knight, name).index());
}

TEST_CASE("A world that has released names is saved, and a loaded one keeps those that its touches need") {
    World world;
    world.destroy(addKinematic(world, circle(1).named("unused")));
    const BodyId leaver = addKinematic(world, group({circle(5).named("hand")}).named("arm"));
    addKinematic(world, circle(5).named("zone").as(Role::Sensor));
    run(world, 2);
    REQUIRE(world.releasePartNames() == 1);
    world.destroy(leaver);

    World copy = loadedFrom(world);
    Snapshot snapshot;
    copy.save(snapshot);
    run(copy, 2);
    copy.releasePartNames();
    copy.restore(snapshot);
    copy.step();
    REQUIRE(copy.partEvents().size() == 1);
    CHECK(copy.partEvents()[0].partA.path() == "arm/hand");
}

TEST_CASE("A swing that a clash has stopped stays stopped, and a frame that was passed still strikes") {
    World world;
    const Hitbox blade = box({30, 2}).named("blade").as(Role::Hit);
    addKinematic(world, blade.clash());
    addKinematic(world, blade);
    const BodyId flash = addKinematic(world, animated({{Hitbox{}}, {blade}, {Hitbox{}}}), {0, 100});
    world.setFrame(flash, 0);
    world.step();
    REQUIRE(world.clashes().size() == 1);
    addKinematic(world, box({10, 300}).as(Role::Hurt));
    world.advanceToFrame(flash, 1);
    world.advanceToFrame(flash, 2);

    World copy = loadedFrom(world);
    copy.step();
    CHECK(copy.clashes().empty());
    REQUIRE(copy.hits().size() == 1);
    CHECK(copy.hits()[0].attacker == flash);
}

TEST_CASE("A hitbox is stored once, whether bodies share it or only have equal ones") {
    const auto star = [] {
        Random random{4};
        return polygon(randomStar(random, 50, 500));
    };
    constexpr std::size_t starBytes = std::size_t{500} * 2 * sizeof(float);
    World world;
    const Hitbox shared = star();
    addKinematic(world, shared);
    const std::size_t withOne = world.toBytes().size();
    CHECK(withOne > starBytes);
    const BodyId twin = addKinematic(world, shared);
    const BodyId equal = addKinematic(world, star());
    world.setScale(addKinematic(world, group({shared, shared})), {-2, 2});
    CHECK(world.toBytes().size() < withOne + starBytes / 4);
    const World copy = loadedFrom(world);
    CHECK(&copy.hitbox(twin).node() == &copy.hitbox(equal).node());
}

TEST_CASE("A large level with a few changed tiles takes few bytes") {
    World world;
    const BodyId level =
        addStatic(world, tileGrid({1000, 1000, {16, 0}, {0, 16}, {box({16, 16})}, std::vector<TileId>(1'000'000, 1)}));
    world.setTile(level, {999, 500}, 0);
    CHECK(world.toBytes().size() < 1000);
    const World copy = loadedFrom(world);
    CHECK(copy.tile(level, {999, 500}) == 0);
    CHECK(copy.tile(level, {998, 500}) == 1);
}

TEST_CASE("A loaded mover rides on with the same bits") {
    World world{{.gravity = {0, 980}}};
    addKinematic(world, box({400, 10}).named("deck").surfaceSpeed(15), {0, 15}, {20, -10});
    world.create({.hitbox = box({16, 16}), .position = {40, 2}});
    const BodyId hero = addKinematic(world, box({10, 20}));
    Mover mover{{.pushes = true, .mass = 200, .strength = 1e6F}};
    for (int step = 0; step < 90; ++step) {
        CAPTURE(step);
        World copy = loadedFrom(world);
        Mover twin;
        twin.loadBytes(copy, mover.toBytes());
        REQUIRE(twin.settings() == mover.settings());
        REQUIRE(twin.last() == mover.last());
        REQUIRE(twin.catchUp(copy, hero) == mover.catchUp(world, hero));
        REQUIRE(twin.move(copy, hero, {60, 50}) == mover.move(world, hero, {60, 50}));
        world.step();
        copy.step();
        REQUIRE(desyncOf(world, copy) == same);
    }
    CHECK(mover.last().floor.value().part.is("deck"));

    Mover other;
    CHECK_THROWS_WITH(other.loadBytes(World{}, mover.toBytes()), mentions("no part \"deck\""));
    CHECK_THROWS_WITH(other.loadBytes(world, world.toBytes()), mentions("not those of a saved mover"));
    CHECK(other.settings() == MoverSettings{});
}

#if __has_include(<carom/box2d_backend/box2d_backend.hpp>)
TEST_CASE("A world is saved and loaded on another backend too") {
    World source{{.gravity = {0, 100}}};
    World target;
    for (World* world : {&source, &target}) {
        world->addBackend(box2dBackend());
        world->useBackend("box2d");
    }
    addDynamic(target, box({500, 500}));
    target.step();
    const BodyId ball = addDynamic(source, circle(5), {}, {60, 0});
    run(source, 30);
    target.loadBytes(source.toBytes());
    run(target, 30);
    CHECK(target.backend() == "box2d");
    CHECK(target.position(ball) == Near{{60, 50}, 1});
}
#endif
