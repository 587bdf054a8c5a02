// Everything that runs on more than one thread. It is a program of its own, for the thread sanitizer.
#include "backwards_jobs.hpp"
#include "checks.hpp"

#include <numeric>
#include <thread>

#ifdef __GLIBC__
#include <pthread.h>
#endif

using namespace carom;
using namespace carom::test;

namespace {

/// Starts a thread for every piece.
class EagerJobs final : public JobSystem {
public:
    [[nodiscard]] std::size_t threads() const override { return 2; }
    void run(Batch& batch, std::size_t count) override {
        std::vector<std::thread> threads;
        threads.reserve(count);
        for (std::size_t piece = 0; piece < count; ++piece)
            threads.emplace_back([&batch, piece] { batch.run(piece); });
        for (std::thread& thread : threads)
            thread.join();
    }
};

std::vector<float> castRays(const World& world) {
    Random random{1};
    std::vector<float> distances;
    for (int i = 0; i < 200; ++i) {
        const Vec2 from = random.point({{0, 0}, {800, 800}});
        distances.push_back(world.cast(Ray{from, random.point(300)}).value_or(QueryHit{}).distance);
        distances.push_back(world.nearest(from, 50).value_or(QueryHit{}).distance);
    }
    for (const BodyId body : world.bodies())
        distances.push_back(world.mass(body).mass + world.bounds(body).max.x);
    return distances;
}

} // namespace

TEST_CASE("Threads and job systems change no bit of the motion or the events") {
    const Scene scene = GENERATE(from_range(everyScene));
    CAPTURE(nameOf(scene));
    constexpr int steps = 12;
    const SceneDef def = makeScene(scene, 4200);
    const auto expected = play(def, {}, steps);
    for (const std::size_t threads : {2U, 5U}) {
        CAPTURE(threads);
        CHECK(firstDifference(play(def, {.threads = threads}, steps), expected) == -1);
    }
    for (const BroadPhase kind : {BroadPhase::Hash, BroadPhase::Bsp, BroadPhase::Bvh}) {
        CAPTURE(nameOf(kind));
        BackwardsJobs backwards;
        CHECK(firstDifference(play(def, {.broadPhase = kind, .jobs = &backwards}, steps), expected) == -1);
        CHECK(backwards.batches >= steps);
    }
    EagerJobs eager;
    CHECK(firstDifference(play(def, {.jobs = &eager}, steps), expected) == -1);
}

TEST_CASE("A dense pile gives the same bits on any number of threads") {
    SceneDef def{{0, 980}, Walls{{{0, 0}, {3000, 200}}}};
    for (int row = 0; row < 12; ++row) {
        for (int column = 0; column < 280; ++column) {
            const Vec2 place{static_cast<float>(20 + column * 10 + row % 2 * 5), static_cast<float>(195 - row * 10)};
            def.bodies.push_back({.hitbox = box({10, 10}), .position = place});
        }
    }
    const auto expected = play(def, {}, 6);
    BackwardsJobs backwards;
    CHECK(firstDifference(play(def, {.jobs = &backwards}, 6), expected) == -1);
    CHECK(firstDifference(play(def, {.threads = GENERATE(0U, 3U)}, 6), expected) == -1);
}

TEST_CASE("A pile of hinged, heavy and bouncy bodies gives the same bits, wherever the threads' shares meet") {
    constexpr std::size_t columns = 260;
    Random random{3};
    // In the order of their places, few contacts join two shares. In any other, most do.
    std::vector<std::size_t> bodyAt(columns * 8);
    std::iota(bodyAt.begin(), bodyAt.end(), 0U);
    for (std::size_t swaps = GENERATE(0U, 40U, 4000U); swaps > 0; --swaps) {
        std::size_t& first = random.pick(bodyAt);
        std::swap(first, random.pick(bodyAt));
    }
    SceneDef def{{0, 980}, Walls{{{0, 0}, {3000, 200}}}, std::vector<BodyDef>(bodyAt.size())};
    for (std::size_t i = 0; i < bodyAt.size(); ++i) {
        const std::size_t row = i / columns;
        const Vec2 place{static_cast<float>(20 + i % columns * 10 + row % 2 * 5), static_cast<float>(195 - row * 10)};
        def.bodies[bodyAt[i]] = {.hitbox = box({10, 10}),
                                 .position = place,
                                 .mass = random.chance(0.05F) ? 100.F : 1.F,
                                 .restitution = random.chance(0.1F) ? 0.5F : 0.F};
        if (i % columns > 0 && random.chance(0.3F))
            def.joints.push_back({bodyAt[i - 1], bodyAt[i], {.anchor = place - Vec2{5, 0}}});
    }
    const auto expected = play(def, {}, 5);
    BackwardsJobs backwards;
    CHECK(firstDifference(play(def, {.jobs = &backwards}, 5), expected) == -1);
    EagerJobs eager;
    CHECK(firstDifference(play(def, {.jobs = &eager}, 5), expected) == -1);
}

TEST_CASE("Stacks at rest give the same bits on several threads, whichever of them is disturbed") {
    constexpr int stacks = 2100;
    constexpr int height = 4;
    SceneDef def{{0, 980}, Walls{{{0, 0}, {20 * stacks + 20, 200}}}};
    for (int i = 0; i < stacks * height; ++i) {
        const int stack = i / height;
        const Vec2 place{static_cast<float>(20 + 20 * stack), static_cast<float>(195 - 10 * (i % height))};
        def.bodies.push_back({.hitbox = box({10, 10}), .position = place});
    }
    const auto run = [&](WorldSettings settings) {
        settings.sleep = false;
        World world{def, settings};
        std::vector<std::uint64_t> digests;
        const auto step = [&](float seconds) {
            world.step(seconds);
            digests.push_back(digest(world));
        };
        step(1.F / 60);
        // The first loses the very last pair in one thread's share, which moves those of the others and no more.
        for (const int stack : {stacks / 3 - 1, stacks - 1, 0}) {
            step(1.F / 60);
            const Vec2 top{static_cast<float>(20 + 20 * stack), 205 - 10 * height};
            world.destroy(world.nearest(top, 1).value().body);
            // A step of another length scales the impulses that are kept.
            step(1.F / 50);
        }
        CHECK(world.counters().contacts == stacks * height - 3);
        return digests;
    };
    const auto expected = run({});
    BackwardsJobs backwards;
    CHECK(firstDifference(run({.jobs = &backwards}), expected) == -1);
    CHECK(firstDifference(run({.threads = 3}), expected) == -1);
}

TEST_CASE("A crate that another shoves meets the next in the same step, whichever thread has it") {
    constexpr int rows = 1500;
    SceneDef def{{0, 980}, Walls{{{0, 0}, {80 * rows + 20, 200}}}};
    for (int row = 0; row < rows; ++row) {
        for (const int x : {20, 30, 44})
            def.bodies.push_back({.hitbox = box({10, 10}), .position = {static_cast<float>(80 * row + x), 195}});
    }
    const auto run = [&](const WorldSettings& settings) {
        World world{def, settings};
        world.step();
        std::vector<BodyId> crates = world.bodies();
        std::erase_if(crates, [&](BodyId body) { return world.type(body) != BodyType::Dynamic; });
        for (std::size_t first = 0; first < crates.size(); first += 3)
            world.setVelocity(crates[first], {900, 0});
        world.step();
        // The first two share a speed of 450 px/s, which closes the gap of 4 px in half a step.
        int struck = 0;
        for (std::size_t last = 2; last < crates.size(); last += 3)
            struck += world.velocity(crates[last]).x > 100 ? 1 : 0;
        CHECK(struck == rows);
        return digest(world);
    };
    const std::uint64_t expected = run({});
    BackwardsJobs backwards;
    CHECK(run({.jobs = &backwards}) == expected);
    CHECK(run({.threads = 2}) == expected);
}

TEST_CASE("Queries run on several threads at once, straight after a change") {
    World world{makeScene(Scene::Brawl, 300)};
    for (int round = 0; round < 4; ++round) {
        world.step();
        meddle(world, round);
        std::array<std::vector<float>, 3> answers;
        std::array<std::thread, 3> threads;
        for (std::size_t i = 0; i < threads.size(); ++i)
            threads.at(i) = std::thread{[&, i] { answers.at(i) = castRays(world); }};
        for (std::thread& thread : threads)
            thread.join();
        CHECK(std::ranges::count(answers, castRays(world)) == 3);
    }
}

TEST_CASE("Batches of queries are spread over the threads with the same answers, unless they have a callback") {
    const SceneDef def = makeScene(Scene::Brawl, 100);
    Random random{2};
    std::vector<Ray> rays(3000);
    std::vector<Probe> probes;
    for (Ray& ray : rays) {
        ray = {random.point({{0, 0}, {800, 800}}), random.point(100)};
        if (probes.size() < 400)
            probes.emplace_back(ray.origin);
    }
    const auto answersOf = [&](const World& world, const QueryFilter& filter = {}) {
        std::vector<std::tuple<std::size_t, BodyId, float>> answers;
        std::array<std::vector<QueryHit>, 3> results;
        world.castBatch(rays, results[0], Pick::Closest, filter);
        world.castBatch(std::span{rays}.first(400), results[1], Pick::All, filter);
        world.nearestBatch(probes, 30, results[2], Pick::Closest, filter);
        for (const std::vector<QueryHit>& hits : results)
            for (const QueryHit& hit : hits)
                answers.emplace_back(hit.query, hit.body, hit.distance);
        return answers;
    };
    const auto expected = answersOf(World{def});
    CHECK(expected.size() > 500);
    const World pooled{def, {.threads = 3}};
    auto theirs = expected;
    std::thread other{[&] { theirs = answersOf(pooled); }};
    CHECK(answersOf(pooled) == expected);
    other.join();
    CHECK(theirs == expected);

    BackwardsJobs jobs;
    const World world{def, {.jobs = &jobs}};
    CHECK(answersOf(world) == expected);
    CHECK(jobs.batches == 3);
    CHECK(answersOf(world, {.accept = [](BodyId, Part) { return true; }}) == expected);
    std::thread{[&] { theirs = answersOf(world); }}.join();
    CHECK(jobs.batches == 3);
}

#ifdef __GLIBC__
TEST_CASE("A world whose threads the system refuses to start works without them") {
    pthread_attr_t usual;
    pthread_attr_t vast;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&vast);
    pthread_attr_setstacksize(&vast, std::numeric_limits<std::size_t>::max() / 4 + 1);
    pthread_setattr_default_np(&vast);
    CHECK_THROWS(std::thread{[] {}}.join());
    const SceneDef def = makeScene(Scene::Balls, 2100);
    const auto digests = play(def, {.threads = 4}, 3);
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&vast);
    pthread_attr_destroy(&usual);
    CHECK(firstDifference(digests, play(def, {}, 3)) == -1);
}
#endif

TEST_CASE("Worlds that share hitboxes step side by side") {
    const SceneDef def = makeScene(Scene::Brawl, 100);
    std::vector<std::uint64_t> theirs;
    std::thread other{[&] { theirs = play(def, {}, 20); }};
    const auto ours = play(def, {}, 20);
    other.join();
    CHECK(firstDifference(ours, theirs) == -1);
}
