// Every query against the tests between shapes, run on every piece of every body.
#include "checks.hpp"

#include <map>

using namespace carom;
using namespace carom::test;

namespace {

constexpr float hair = 0.01F; // px. Within this of touching, either answer is right.

using Key = std::pair<BodyId, std::string>;
using Measure = std::function<std::optional<float>(const Shape&)>;

struct Sample {
    explicit Sample(std::uint64_t seed) : random(seed) {
        for (int i = 0; i < 40; ++i) {
            const bool plain = i % 4 == 0;
            world.create({.type = i % 2 == 0 ? BodyType::Static : BodyType::Kinematic,
                          .hitbox = i == 1  ? randomGrid(random, 12)
                                    : plain ? circle(random.uniform(1, 30))
                                            : randomTree(random, 40),
                          .position = random.point(300),
                          .angle = random.angle(),
                          .scale = plain ? Vec2{1, 1} : randomScale(random),
                          .origin = plain ? Vec2{} : random.point(10),
                          .velocity = i % 4 == 1 ? random.point(100) : Vec2{}});
        }
        // Some bodies rest and some move; then come changes that no step has seen.
        run(world, static_cast<int>(seed % 3) * 10);
        (void)world.overlapAny(Vec2{});
        for (int i = 0; i < 12; ++i)
            meddle(world, random.between(0, 9999));
        for (const BodyId body : world.bodies())
            std::ranges::copy(world.pieces(body), std::back_inserter(pieces));
    }

    QueryFilter randomFilter() {
        QueryFilter filter;
        if (random.chance(0.3F))
            filter.layers = {random.between(0, 2)};
        if (random.chance(0.3F))
            filter.roles = random.chance(0.5F) ? Role::Solid : Role::Hurt | Role::Sensor;
        if (random.chance(0.3F))
            filter.ignore = random.pick(pieces).body;
        if (random.chance(0.3F))
            filter.accept = [](BodyId body, Part part) { return body.index % 3 != 0 && !part.is("a"); };
        return filter;
    }

    /// The least measure of each part's pieces.
    [[nodiscard]] std::map<Key, float> bruteForce(const QueryFilter& filter, const Measure& measure) const {
        std::map<Key, float> least;
        for (const BodyPiece& piece : pieces) {
            if (!piece.layer.meets(filter.layers) || !hasAny(piece.role, filter.roles) || piece.body == filter.ignore ||
                (filter.accept && !filter.accept(piece.body, piece.part)))
                continue;
            if (const auto value = measure(piece.shape)) {
                float& known = least.try_emplace({piece.body, std::string{piece.part.path()}}, *value).first->second;
                known = std::min(known, *value);
            }
        }
        return least;
    }

    [[nodiscard]] float gapToPart(const QueryHit& hit, const Shape& shape, Pose pose) const {
        float gap = 1e9F;
        for (const BodyPiece& piece : pieces) {
            if (piece.body == hit.body && piece.part == hit.part)
                gap = std::min(gap, distance(shape, pose, piece.shape, {}).distance);
        }
        return gap;
    }

    Random random;
    World world;
    std::vector<BodyPiece> pieces;
};

Key keyOf(const QueryHit& hit) {
    return {hit.body, std::string{hit.part.path()}};
}

/// Each part that is certain to be met is among the results, once, in order, and no further away than it should be.
void checkComplete(const std::vector<QueryHit>& results, const std::map<Key, float>& certain) {
    std::map<Key, float> found;
    for (const QueryHit& hit : results)
        REQUIRE(found.emplace(keyOf(hit), hit.distance).second);
    REQUIRE(std::ranges::is_sorted(results, {}, &QueryHit::distance));
    for (const auto& [key, value] : certain) {
        REQUIRE(found.contains(key));
        REQUIRE(found[key] <= value + 5 * hair);
    }
}

void checkClosest(const std::optional<QueryHit>& closest, bool any, const std::vector<QueryHit>& all) {
    REQUIRE(any == !all.empty());
    REQUIRE(closest.has_value() == any);
    if (closest)
        REQUIRE_THAT(closest->distance, WithinAbs(all[0].distance, 1e-4));
}

template <typename Cast>
std::size_t checkCast(Sample& sample, const Cast& query, const ShapeCast& as) {
    const QueryFilter filter = sample.randomFilter();
    const std::vector<QueryHit> all = sample.world.castAll(query, filter);
    checkClosest(sample.world.cast(query, filter), sample.world.castAny(query, filter), all);
    const Vec2 aside = perpendicular(normalized(as.move)) * hair;
    checkComplete(all, sample.bruteForce(filter, [&](const Shape& shape) -> std::optional<float> {
        const auto left = cast(as.shape, as.pose, as.move, shape, {aside});
        const auto right = left ? cast(as.shape, as.pose, as.move, shape, {-aside}) : left;
        return right ? std::optional{std::max(left->fraction, right->fraction) * length(as.move)} : std::nullopt;
    }));
    const auto allowed = sample.bruteForce(filter, [](const Shape&) { return 0.F; });
    for (const QueryHit& hit : all) {
        const Pose there{as.pose.position + as.move * hit.fraction, as.pose.angle};
        REQUIRE(allowed.contains(keyOf(hit)));
        REQUIRE(sample.gapToPart(hit, as.shape, there) <= hair);
        REQUIRE(sample.gapToPart(hit, Circle{hit.point}, {}) <= hair);
        REQUIRE(distance(as.shape, there, Circle{hit.point}, {}).distance <= hair);
        REQUIRE_THAT(hit.distance, WithinAbs(hit.fraction * length(as.move), hair));
        REQUIRE_THAT(length(hit.normal), WithinAbs(1, 1e-4));
        REQUIRE((hit.fraction == 0 || dot(hit.normal, as.move) <= hair));
    }
    return all.size();
}

} // namespace

TEST_CASE("Rays and shape casts agree with brute force") {
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < 9; ++seed) {
        Sample sample{seed};
        Random& random = sample.random;
        for (int query = 0; query < 40; ++query) {
            CAPTURE(seed, query);
            Ray ray{random.point(350), random.point(500), query % 3 == 0 ? random.uniform(0, 20) : 0};
            ray.move = query % 5 == 0 ? Vec2{ray.move.x, 0} : query % 7 == 0 ? Vec2{0, ray.move.y} : ray.move;
            hits += checkCast(sample, ray, {Circle{{}, ray.radius}, {ray.origin}, ray.move});
            const ShapeCast shape{random.shape(20), random.pose(350), random.point(300)};
            hits += checkCast(sample, shape, shape);
        }
    }
    CHECK(hits > 1000);
}

TEST_CASE("Overlaps and nearest parts agree with brute force") {
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < 9; ++seed) {
        Sample sample{seed};
        Random& random = sample.random;
        for (int query = 0; query < 60; ++query) {
            CAPTURE(seed, query);
            const Probe probe = query % 3 == 0 ? Probe{random.point(350)} : Probe{random.shape(50), random.pose(350)};
            const float range = query % 2 == 0 ? 0 : random.uniform(0, 200);
            const QueryFilter filter = sample.randomFilter();
            std::vector<QueryHit> all;
            sample.world.nearestBatch({&probe, 1}, range, all, Pick::All, filter);
            auto gaps = sample.bruteForce(
                filter, [&](const Shape& shape) { return distance(probe.shape, probe.pose, shape, {}).distance; });
            for (const QueryHit& hit : all) {
                CAPTURE(hit.distance, hit.point, hit.normal);
                REQUIRE(hit.distance <= range);
                REQUIRE_THAT(hit.distance, WithinAbs(gaps.at(keyOf(hit)), hair));
                REQUIRE(sample.gapToPart(hit, Circle{hit.point}, {}) <= hair);
            }
            std::erase_if(gaps, [&](const auto& entry) { return entry.second > range - hair; });
            checkComplete(all, gaps);
            checkClosest(sample.world.nearest(probe, range, filter), !all.empty(), all);
            if (range == 0) {
                checkClosest(sample.world.overlap(probe, filter), sample.world.overlapAny(probe, filter), all);
                REQUIRE(sample.world.overlapAll(probe, filter).size() == all.size());
            }
            hits += all.size();
        }
    }
    CHECK(hits > 1000);
}

TEST_CASE("The pieces in a region are those that touch it") {
    Sample sample{GENERATE(1U, 2U, 3U)};
    for (int query = 0; query < 30; ++query) {
        const Box area{sample.random.point(300), sample.random.point({{0, 0}, {200, 200}})};
        const auto touches = [&](const BodyPiece& piece) { return overlaps(area, {}, piece.shape, {}); };
        CHECK(std::ssize(sample.world.pieces(bounds(area))) == std::ranges::count_if(sample.pieces, touches));
    }
}

TEST_CASE("A batch gives the answers of its queries, in order") {
    Sample sample{4};
    std::vector<Ray> rays(300);
    for (Ray& ray : rays)
        ray = {sample.random.point(350), sample.random.point(200)};
    const auto summary = [](const QueryHit& hit) { return std::tuple{hit.query, hit.body, hit.part, hit.distance}; };
    const Pick pick = GENERATE(Pick::Closest, Pick::Any, Pick::All);
    std::vector<QueryHit> expected;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (pick == Pick::All) {
            for (const QueryHit& hit : sample.world.castAll(rays[i]))
                expected.emplace_back(hit).query = i;
        } else if (const auto hit = sample.world.cast(rays[i])) {
            expected.emplace_back(*hit).query = i;
        }
    }
    std::vector<QueryHit> results(5);
    sample.world.castBatch(rays, results, pick);
    CHECK(results.size() > 50);
    if (pick == Pick::Any)
        CHECK(std::ranges::equal(results, expected, {}, &QueryHit::query, &QueryHit::query));
    else
        CHECK(std::ranges::equal(results, expected, {}, summary, summary));
}

TEST_CASE("A large batch of rays gives the bits of single casts, among few bodies or many, under any filter") {
    const auto [extra, way] = GENERATE(table<int, float>({{0, 30}, {0, 900}, {280, 30}, {280, 900}}));
    Sample sample{5};
    Random& random = sample.random;
    for (int i = 0; i < extra; ++i) {
        const Hitbox hitbox = randomTree(random, 15);
        sample.world.create({.type = BodyType::Static, .hitbox = hitbox, .position = random.point(900)});
    }
    std::vector<Ray> rays(1400);
    for (Ray& ray : rays) {
        ray = {random.point(1000), random.point(way), random.chance(0.5F) ? 0 : random.uniform(0, 8)};
        ray.move = {random.chance(0.1F) ? 0 : ray.move.x, random.chance(0.1F) ? 0 : ray.move.y};
    }
    const auto summary = [](const QueryHit& hit) {
        return std::tuple{hit.query, hit.body, hit.part, hit.point, hit.normal, hit.fraction, hit.material, hit.cell};
    };
    for (int round = 0; round < 4; ++round) {
        CAPTURE(extra, way, round);
        QueryFilter filter = round > 0 ? sample.randomFilter() : QueryFilter{};
        filter.ignoreStart = round == 3;
        std::vector<QueryHit> expected;
        for (std::size_t i = 0; i < rays.size(); ++i)
            if (const auto hit = sample.world.cast(rays[i], filter))
                expected.emplace_back(*hit).query = i;
        std::vector<QueryHit> results;
        sample.world.castBatch(rays, results, Pick::Closest, filter);
        CHECK((round > 0 || results.size() > 5));
        CHECK(std::ranges::equal(results, expected, {}, summary, summary));
    }
}

TEST_CASE("A batch with one bad ray names it, and leaves the results as they were") {
    const float badNumber = std::numeric_limits<float>::quiet_NaN();
    const World world;
    std::vector<Ray> rays(50, {.move = {1.5F * limits::coordinate, 0}});
    std::vector<QueryHit> results(3);
    rays[41] =
        GENERATE_COPY(Ray{.origin = {0, badNumber}}, Ray{.move = {-3 * limits::coordinate, 0}}, Ray{.radius = -1});
    CHECK_THROWS_WITH(world.castBatch(rays, results), mentions("query 41"));
    CHECK_THROWS_WITH(world.castBatch(std::span{rays}.subspan(41, 1), results), mentions("query 0"));
    CHECK(results.size() == 3);
}

TEST_CASE("A query sees what has just been created, moved, reshaped or destroyed") {
    World world;
    const BodyId body = world.create({.type = GENERATE(BodyType::Static, BodyType::Kinematic, BodyType::Dynamic),
                                      .hitbox = circle(5).named("ball")});
    const int pause = GENERATE(0, 60);
    CHECK(world.overlapAny(Vec2{}));
    run(world, pause);
    world.moveTo(body, Vec2{100, 0});
    CHECK_FALSE(world.overlapAny(Vec2{}));
    CHECK(world.overlap(Vec2{104, 0}).value().part.is("ball"));
    run(world, pause);
    world.setScale(body, {4, 4});
    CHECK(world.overlapAny(Vec2{119, 0}));
    run(world, pause);
    world.setPartEnabled(body, "ball", false);
    CHECK_FALSE(world.overlapAny(Vec2{100, 0}));
    run(world, pause);
    world.setPartEnabled(body, "ball", true);
    CHECK_THAT(world.nearest(Vec2{1e6F, 0}, std::numeric_limits<float>::infinity()).value().distance,
               WithinAbs(1e6 - 120, 0.1));
    world.destroy(body);
    CHECK_FALSE(world.nearest(Vec2{}, 1000));
}

TEST_CASE("Queries count touching as meeting") {
    World world;
    addStatic(world, group({box({20, 20}), circle({100, 0}, 10)}));
    run(world, GENERATE(0, 2));
    CHECK(world.overlapAny(Vec2{10, 10}));
    CHECK(world.overlapAny({Box{{20, 20}, {20, 20}}}));
    CHECK(world.cast(Ray{{-30, 0}, {20, 0}}).value().fraction == 1);
    CHECK(world.cast(Ray{{-30, -10}, {40, 0}}).value().point == Near{{-10, -10}});
    CHECK(world.cast(Ray{{50, 10}, {100, 0}}).value().point == Near{{100, 10}});
    CHECK(world.cast(Ray{{1, 1}, {}}).value().fraction == 0);
    CHECK_FALSE(world.castAny(Ray{{50, 0}, {}}));
}

TEST_CASE("A diagonal shape cast gives the straight distance that it travelled") {
    World world;
    addStatic(world, circle({30, 40}, 10));
    const ShapeCast ball{Circle{{}, 5}, {}, {60, 80}};
    CHECK_THAT(world.cast(ball).value().distance, WithinAbs(50 - 10 - 5, hair));
    CHECK_THAT(world.castAll(ball).at(0).distance, WithinAbs(50 - 10 - 5, hair));
}

TEST_CASE("Queries find every body of a swarm that drifts and jumps from step to step") {
    Random random{29};
    World world;
    std::vector<BodyId> bodies(400);
    for (BodyId& body : bodies)
        body = world.create({.type = BodyType::Kinematic,
                             .hitbox = circle(2),
                             .position = random.point(1000),
                             .velocity = random.point(300)});
    for (int step = 0; step < 60; ++step) {
        if (step % 5 == 4)
            world.teleport(random.pick(bodies), random.point(3000));
        if (step % 20 == 19)
            world.setVelocity(random.pick(bodies), {});
        world.step();
        CAPTURE(step);
        REQUIRE(std::ranges::all_of(bodies, [&](BodyId body) {
            return std::ranges::count(world.overlapAll(world.position(body)), body, &QueryHit::body) == 1;
        }));
    }
}

TEST_CASE("The first search of a region after a step finds the pieces that later ones do") {
    Random random{31};
    World world;
    std::vector<BodyId> bodies(60);
    for (BodyId& body : bodies) {
        // Each lies well away from its body's origin, about which a kinematic one turns.
        body = world.create({.type = random.chance(0.5F) ? BodyType::Kinematic : BodyType::Dynamic,
                             .hitbox = box(random.point(60), {random.uniform(2, 80), 4}),
                             .position = random.point(300),
                             .spin = random.angle()});
    }
    std::size_t total = 0;
    for (int step = 0; step < 40; ++step) {
        world.step();
        const Box region{random.point(300), {80, 50}};
        const auto meets = [&](BodyId body) { return overlaps(world.pieces(body).at(0).shape, {}, region, {}); };
        const auto expected = static_cast<std::size_t>(std::ranges::count_if(bodies, meets));
        for (int again = 0; again < (step % 3 == 2 ? 40 : 2); ++again)
            REQUIRE(world.pieces(Rect{region.center - region.size / 2, region.center + region.size / 2}).size() ==
                    expected);
        total += expected;
    }
    CHECK(total > 20);
}

TEST_CASE("A region that meets only a corner of a body's bounds has its gates, however many searches came before") {
    World world;
    addKinematic(world, group({circle({-40, 0}, 10), circle({40, 0}, 10), circle({0, -40}, 10), circle({0, 40}, 10)}));
    for (int again = 0; again < 40; ++again)
        REQUIRE(world.gates({{45, 45}, {49, 49}}).size() == 1);
}
