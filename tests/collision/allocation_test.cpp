// Counts calls of operator new, which it replaces, so it is a program of its own.
#include "characters/walker.hpp"
#include "checks.hpp"

#include <atomic>
#include <cstdlib>
#include <memory>
#include <new>

using namespace carom;
using namespace carom::test;

namespace {

std::atomic<std::size_t> allocations = 0;
constexpr std::align_val_t usual{alignof(std::max_align_t)};

template <typename Action>
std::size_t allocationsOf(const Action& action) {
    const std::size_t before = allocations;
    action();
    return allocations - before;
}

void step(World& world, int count) {
    for (int i = 0; i < count; ++i)
        world.step();
}

} // namespace

// The address from malloc is kept just before the aligned block.
void* operator new(std::size_t size, std::align_val_t alignment) {
    ++allocations;
    std::size_t room = size + static_cast<std::size_t>(alignment);
    auto* start = static_cast<void**>(std::malloc(room + sizeof(void*)));
    if (start == nullptr)
        throw std::bad_alloc{};
    void* block = start + 1;
    std::align(static_cast<std::size_t>(alignment), size, block, room);
    static_cast<void**>(block)[-1] = start;
    return block;
}

void* operator new(std::size_t size) {
    return operator new(size, usual);
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return operator new(size, usual);
}

void operator delete(void* block) noexcept {
    if (block != nullptr)
        std::free(static_cast<void**>(block)[-1]);
}

void operator delete(void* block, std::size_t) noexcept {
    operator delete(block);
}

void operator delete(void* block, std::align_val_t) noexcept {
    operator delete(block);
}

void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
    operator delete(block);
}

TEST_CASE("A warmed-up step allocates nothing") {
    const Scene scene = GENERATE(from_range(everyScene));
    const BroadPhase kind = GENERATE(from_range(everyBroadPhase));
    CAPTURE(nameOf(scene), nameOf(kind));
    World world{makeScene(scene, 150), {.broadPhase = kind}};
    // Arrays grow when a step is busier than any before it, so the warm-up is the very steps that are then counted.
    Snapshot start;
    world.save(start);
    CHECK(allocationsOf([&] { step(world, 120); }) > 0);
    for (int again = 0; again < 2; ++again) {
        world.restore(start);
        step(world, 120);
    }
    world.restore(start);
    CHECK(allocationsOf([&] { step(world, 120); }) == 0);
}

TEST_CASE("A scene that has been running for a while allocates nothing, also on threads") {
    World world{makeScene(Scene::Balls, 2100), {.threads = GENERATE(1U, 2U)}};
    step(world, 200);
    CHECK(allocationsOf([&] { step(world, 60); }) == 0);
}

TEST_CASE("Impacts by regions allocate nothing, whichever thread takes a region") {
    World world{{.walls = Walls{{{0, 0}, {1536, 1536}}, 0, 1}, .threads = 3}};
    Random random{1};
    for (int row = 0; row < 64; ++row) {
        for (int column = 0; column < 64; ++column) {
            world.create({.hitbox = circle(6),
                          .position = {24 * static_cast<float>(column) + 12, 24 * static_cast<float>(row) + 12},
                          .velocity = random.point(200),
                          .restitution = 1});
        }
    }
    step(world, 10);
    Snapshot start;
    world.save(start);
    for (int again = 0; again < 2; ++again) {
        step(world, 10);
        world.restore(start);
    }
    CHECK(allocationsOf([&] { step(world, 10); }) == 0);
    CHECK(world.counters().impacts > 200);
}

TEST_CASE("Falling asleep and waking for the first time allocate nothing") {
    World world{{.gravity = {0, 980}, .walls = Walls{{{0, 0}, {2000, 100}}}}};
    for (int column = 0; column < 40; ++column) {
        for (const float y : {90.F, 70.F, 50.F})
            addDynamic(world, box({20, 20}), {static_cast<float>(20 + column * 40), y});
    }
    step(world, 10);
    CHECK(allocationsOf([&] { step(world, 120); }) == 0);
    CHECK(world.counters().awakeBodies == 0);
    CHECK(allocationsOf([&] {
              world.setGravity({0, 900});
              step(world, 120);
          }) == 0);
}

TEST_CASE("The first body with a sensor or a field to fall asleep allocates nothing") {
    const Hitbox aura = GENERATE(circle(4).as(Role::Sensor), circle(4).field({.drag = 1}));
    World world{{.gravity = {0, 980}, .walls = Walls{{{0, 0}, {2000, 100}}, 0}}};
    for (int column = 1; column < 40; ++column)
        addDynamic(world, box({20, 20}), {static_cast<float>(20 + column * 40), 90}, {5, 0});
    const BodyId sleeper = addDynamic(world, group({box({20, 20}), aura}), {20, 90});
    step(world, 10);
    CHECK(allocationsOf([&] { step(world, 60); }) == 0);
    CHECK(world.isAsleep(sleeper));
}

TEST_CASE("Saving, restoring, changing frames and querying allocate nothing once warm") {
    World world{makeScene(Scene::Brawl, 200)};
    const BodyId hero = addKinematic(world, fighter(), {100, 100});
    step(world, 10);
    Snapshot snapshot;
    const std::array rays{Ray{{5, 5}, {600, 500}}, Ray{{600, 5}, {-500, 600}, 4}};
    std::vector<QueryHit> results;
    const auto frame = [&] {
        world.save(snapshot);
        world.setFrame(hero, 2);
        world.moveTo(hero, Vec2{120, 100});
        world.castBatch(rays, results, Pick::All);
        world.step();
        world.restore(snapshot);
    };
    for (int again = 0; again < 3; ++again)
        frame();
    CHECK(allocationsOf(frame) == 0);
    CHECK(results.size() > 2);
}

TEST_CASE("Saving allocates nothing while a weapon strikes one target after another") {
    World world;
    for (int i = 1; i <= 40; ++i)
        addStatic(world, circle(2).as(Role::Hurt), {10 * static_cast<float>(i), 0});
    world.create({.type = BodyType::Kinematic, .hitbox = circle(1).as(Role::Hit), .velocity = {600, 0}});
    Snapshot snapshot;
    step(world, 5);
    world.save(snapshot);
    for (int i = 0; i < 30; ++i) {
        world.step();
        CHECK(world.hits().size() == 1);
        CHECK(allocationsOf([&] { world.save(snapshot); }) == 0);
    }
}

TEST_CASE("After a body's first pose, posing allocates nothing, also between saves and rollbacks") {
    std::vector<Hitbox> paddles;
    paddles.reserve(64);
    for (int i = 0; i < 64; ++i)
        paddles.push_back(
            box({10, 0}, {20, 2}).named("paddle " + std::to_string(i)).at({25.F * static_cast<float>(i), 0}));
    World world{{.gravity = {0, 980}}};
    const BodyId body = addKinematic(world, group(paddles).as(Role::Solid | Role::Hit).sweep(Sweep::Poses));
    addDynamic(world, box({200, 10}).as(Role::Solid | Role::Hurt), {100, -6});
    const std::array parts{world.part(body, "paddle 1"), world.part(body, "paddle 40")};
    Snapshot snapshot;
    float angle = 0;
    const auto frame = [&] {
        const Pose pose{{}, degrees(angle -= 0.1F)};
        world.poseParts(body, parts, std::array{pose, pose});
        world.save(snapshot);
        world.setPartPose(body, "paddle 2", pose);
        world.step();
        world.restore(snapshot);
        world.step();
    };
    for (int again = 0; again < 5; ++again)
        frame();
    CHECK(allocationsOf(frame) == 0);
    CHECK(allocationsOf([&] { world.setPartPose(body, "paddle 63", {{}, degrees(5)}); }) == 0);
}

TEST_CASE("Posing one name of many siblings again and again within a step allocates nothing") {
    std::vector<Hitbox> spokes(8, box({10, 0}, {20, 2}).named("spoke"));
    for (int i = 0; i < 12; ++i)
        spokes.push_back(circle(1).named(std::to_string(i)));
    World world;
    const BodyId body = addKinematic(world, group(spokes));
    const auto turn = [&](int times) {
        for (int i = 1; i <= times; ++i)
            world.setPartPose(body, "spoke", {{}, degrees(i + times)});
        world.step();
    };
    for (const int times : {1, 2, 1})
        turn(times);
    CHECK(allocationsOf([&] { turn(7); }) == 0);
}

TEST_CASE("Posing a body before and after each change of frame allocates nothing") {
    const Hitbox arm = box({10, 0}, {20, 2}).named("arm");
    const Hitbox leg = box({0, 10}, {2, 20}).named("leg");
    World world;
    const BodyId body = world.create({.type = BodyType::Kinematic,
                                      .hitbox = animated({{group({arm, leg})}, {group({leg, arm.at({1, 0})})}}),
                                      .frame = 0});
    const std::array parts{world.part(body, "arm"), world.part(body, "leg")};
    int posed = 0;
    const auto play = [&](bool looks) {
        for (const std::size_t frame : {1U, 0U, 1U, 0U}) {
            const Pose pose{{}, degrees(++posed)};
            world.poseParts(body, parts, std::array{pose, pose});
            if (looks)
                (void)world.bounds(body);
            world.setFrame(body, frame);
        }
        world.step();
    };
    play(true);
    play(true);
    CHECK(allocationsOf([&] { play(false); }) == 0);
}

TEST_CASE("A batch of rays allocates nothing when it comes again, however deep the hitbox is") {
    const int side = GENERATE(4, 16, 60);
    std::vector<Hitbox> stones;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column)
            stones.push_back(box(Vec2{static_cast<float>(column), static_cast<float>(row)} * 4.F, {2, 2}));
    }
    World world;
    addStatic(world, group(stones));
    const std::vector rays(128, Ray{{-100, -100}, {500, 500}, 60});
    std::vector<QueryHit> results;
    world.castBatch(rays, results);
    CHECK(allocationsOf([&] { world.castBatch(rays, results); }) == 0);
    CHECK(results.size() == rays.size());
}

TEST_CASE("Tweening the scale of an animation costs no more for a hundred frames than for two") {
    const auto allocationsFor = [](std::size_t frames) {
        World world;
        const BodyId body =
            addKinematic(world, animated(std::vector(frames, HitboxFrame{group({circle(1), box({4, 4})})})));
        return allocationsOf([&] { world.setScale(body, {1.5F, 1.5F}); });
    };
    CHECK(allocationsFor(100) == allocationsFor(2));
}

TEST_CASE("After the first few, moves allocate nothing, whatever they meet") {
    World world{{.gravity = {0, 980}}};
    addStatic(world, tileRows({"          #         ", "####################"}), {0, -16});
    addStatic(world, block({320, 0}, {900, 9}));
    addKinematic(world, block({0, -30}, {9, -2}), {700, 0}, {-50, 0});
    world.create({.hitbox = box({20, 20}), .position = {100, -10}});
    world.create({.hitbox = box({20, 20}), .position = {250, -10}});
    Walker hero{world, figure(true), {10, 0}, {.stepHeight = 21, .pushes = true, .mass = 500, .cornerCorrection = 4}};
    hero.walk(120, 3);
    std::size_t count = 0;
    for (int step = 0; step < 300; ++step) {
        count += allocationsOf([&] { hero.move(120); });
        world.step();
        count += allocationsOf([&] { hero.mover.catchUp(world, hero.body); });
    }
    CHECK(hero.feet().x > 300);
    CHECK(count == 0);
}
