// Many bodies of one kind beside a few of another. The library takes short cuts there, which must change no answer.
#include "checks.hpp"
#include "support/random.hpp"

#include <set>

using namespace carom;
using namespace carom::test;

namespace {

struct MixedDisc {
    BodyId body;
    float radius = 0;
    int layer = 0;
    int sought = 0; ///< The one layer of its mask, if it is a sensor.
};

/// Balls without gravity, on a grid 30 px wide.
std::vector<BodyId> addSwarm(World& world, int count, const std::function<Hitbox(int)>& hitboxOf) {
    Random random{4};
    std::vector<BodyId> bodies;
    for (int i = 0; i < count; ++i) {
        const int row = i / 30;
        const Vec2 place = Vec2{static_cast<float>(i % 30), static_cast<float>(row)} * 30;
        bodies.push_back(world.create(
            {.hitbox = hitboxOf(i), .position = place, .velocity = random.point(150), .restitution = 0.8F}));
    }
    return bodies;
}

void requireSameMotion(const World& one, const World& other, std::span<const BodyId> bodies) {
    const auto differs = [&](BodyId body) {
        return one.pose(body) != other.pose(body) || one.velocity(body) != other.velocity(body);
    };
    REQUIRE(std::ranges::count_if(bodies, differs) == 0);
}

} // namespace

TEST_CASE("Any number of sensors, moving or at rest, find the bodies of a swarm that geometry puts in them") {
    const int moving = GENERATE(0, 2, 60, 280);
    const int resting = GENERATE(1, 100, 200, 1500);
    CAPTURE(moving, resting);
    Random random{1};
    World world;
    std::vector<MixedDisc> sensors;
    std::vector<MixedDisc> swarm;
    for (int i = 0; i < moving + resting; ++i) {
        MixedDisc& sensor = sensors.emplace_back(MixedDisc{{}, i == 0 ? 300 : random.uniform(2, 30), 2, i % 2});
        const Hitbox hitbox = circle(sensor.radius).as(Role::Sensor).layer({2}).mask({sensor.sought});
        sensor.body = i < moving ? addKinematic(world, hitbox, random.point(1000), random.point(200))
                                 : addStatic(world, hitbox, random.point(1000));
    }
    for (int i = 0; i < 2400; ++i) {
        MixedDisc& disc = swarm.emplace_back(MixedDisc{{}, i % 500 == 7 ? 150 : random.uniform(2, 6), i % 2});
        disc.body = addKinematic(world, circle(disc.radius).as(Role::Hurt).layer({disc.layer}), random.point(1000),
                                 random.point(200));
    }
    run(world, 4);

    std::size_t found = 0;
    std::size_t wrong = 0;
    std::vector<Vec2> places(swarm.size());
    std::ranges::transform(swarm, places.begin(), [&](const MixedDisc& disc) { return world.position(disc.body); });
    for (const MixedDisc& sensor : sensors) {
        std::set<BodyId> inside;
        for (const Touch& touch : world.touches(sensor.body))
            inside.insert(touch.b);
        found += inside.size();
        const Vec2 center = world.position(sensor.body);
        for (std::size_t i = 0; i < swarm.size(); ++i) {
            const float gap = length(places[i] - center) - sensor.radius - swarm[i].radius;
            const bool expected = gap < 0 && swarm[i].layer == sensor.sought;
            wrong += std::abs(gap) > 0.01F && inside.contains(swarm[i].body) != expected ? 1U : 0U;
        }
    }
    CHECK(found > 20);
    CHECK(wrong == 0);
}

TEST_CASE("The hash pairs bodies of any mix of sizes, and among bodies with no solid, as comparing all pairs does") {
    const int ghostsIn = GENERATE(0, 5, 9); // Of each ten.
    const float spread = GENERATE(1.5F, 12.F);
    const auto make = [&](BroadPhase kind) {
        World world{{.broadPhase = kind}};
        Random random{2};
        addSwarm(world, 900, [&](int i) {
            const Hitbox hitbox = circle(i % 211 == 9 ? 70 : 12 / random.uniform(1, spread));
            return i % 10 < ghostsIn ? hitbox.as(Role::Hurt) : hitbox;
        });
        run(world, 20);
        return world;
    };
    const World hashed = make(BroadPhase::Hash);
    requireSameMotion(hashed, make(BroadPhase::Pairwise), hashed.bodies());
}

TEST_CASE("Parts that are not solid change no bit of how bodies collide") {
    const bool round = GENERATE(true, false);
    const Hitbox solid = round ? circle(10) : box({18, 14});
    const auto make = [&](const Hitbox& hitbox) {
        World world{{.gravity = {0, 500}, .walls = Rect{{-20, -100}, {900, 200}}, .sleep = false}};
        addSwarm(world, 180, [&](int) { return hitbox; });
        run(world, 90);
        return world;
    };
    const World bare = make(solid);
    const World armed =
        make(group({box({0, -15}, {8, 8}).as(Role::Hurt), solid, capsule({5, 0}, {30, 0}, 2).as(Role::Hit)}));
    requireSameMotion(bare, armed, bare.bodies());
}

TEST_CASE("A lone tile stops a ball, and the empty cells around it cost no test, however its map lies") {
    Random random{3};
    for (int round = 0; round < 200; ++round) {
        CAPTURE(round);
        // The tile is a circle, which may hang over its cell.
        const Vec2 middle = random.point(30);
        TileGrid grid{
            40, 40, {16, round % 2 == 0 ? 0.F : 8.F}, {round % 2 == 0 ? 0.F : -16.F, 16}, {circle(middle, 6)}};
        grid.cells.resize(1600);
        const int column = round % 3 == 0 ? 0 : random.between(0, 39);
        const int row = round % 5 == 0 ? 39 : random.between(0, 39);
        const int cell = 40 * row + column;
        grid.cells[static_cast<std::size_t>(cell)] = 1;
        const Pose pose{random.point(5000), round % 4 == 0 ? Angle{} : random.angle()};
        const Vec2 scale{round % 7 == 0 ? -1.F : 1.F, 1};
        const Vec2 tile =
            Transform::from(pose, scale)
                .apply(grid.columnStep * static_cast<float>(column) + grid.rowStep * static_cast<float>(row) + middle);
        World world;
        world.create({.type = BodyType::Static,
                      .hitbox = tileGrid(grid),
                      .position = pose.position,
                      .angle = pose.angle,
                      .scale = scale});
        const Vec2 from = direction(random.angle());
        const BodyId ball = addDynamic(world, circle(4), tile + from * 100, from * -300);
        for (int step = 0; step < 5; ++step) {
            world.step();
            REQUIRE(world.counters().leafTests == 0);
        }
        run(world, 15);
        // It gets there in step 18.
        REQUIRE(length(world.position(ball) - tile) == Approx(10).margin(0.1));
    }
}

TEST_CASE("Queries follow bodies that come and go between them, whether a step has few queries or many") {
    Random random{5};
    World world;
    std::vector<MixedDisc> discs;
    const auto add = [&] {
        const float radius = random.uniform(2, 20);
        const Hitbox hitbox = circle(radius).as(Role::Hurt);
        discs.push_back({addKinematic(world, hitbox, random.point(150), random.point(30)), radius});
    };
    for (int i = 0; i < 100; ++i)
        add();
    for (int step = 0; step < 40; ++step) {
        world.step();
        for (int query = 0; query < (step % 4 == 3 ? 50 : 8); ++query) {
            const auto chosen = discs.begin() + random.between(0, static_cast<int>(discs.size()) - 1);
            switch (random.below(4)) {
            case 0:
                add();
                break;
            case 1:
                world.destroy(chosen->body);
                discs.erase(chosen);
                break;
            case 2:
                world.teleport(chosen->body, random.point(150));
                break;
            default:
                world.setEnabled(chosen->body, !world.isEnabled(chosen->body));
            }
            const Vec2 center = random.point(150);
            std::multiset<BodyId> found;
            for (const QueryHit& hit : world.overlapAll(Probe{Circle{center, 80}}))
                found.insert(hit.body);
            const auto isWrong = [&](const MixedDisc& disc) {
                const float gap = length(world.position(disc.body) - center) - 80 - disc.radius;
                return std::abs(gap) > 0.01F &&
                       found.count(disc.body) != (gap < 0 && world.isEnabled(disc.body) ? 1 : 0);
            };
            REQUIRE(std::ranges::count_if(discs, isWrong) == 0);
            REQUIRE(std::ranges::all_of(found, [&](BodyId body) { return world.contains(body); }));
        }
    }
}

TEST_CASE("Fields far away change nothing of what those nearby do to a swarm") {
    const auto make = [](int farFields) {
        World world;
        addSwarm(world, 300, [](int i) { return i % 2 == 0 ? circle(6) : box({4, 0}, {14, 6}); });
        addStatic(world, group({box({200, 100}), circle({300, 0}, 60)}).field({.drag = 2, .flow = {0, 90}}),
                  {200, 100});
        addKinematic(world, circle(50).field({.gravity = {400, 0}}), {700, 0}, {-200, 200});
        for (int i = 0; i < farFields; ++i)
            addStatic(world, circle(5).field({.drag = 1}), {20 * static_cast<float>(i), -5000});
        run(world, 40);
        return world;
    };
    const World few = make(0);
    requireSameMotion(few, make(400), few.bodies());
}

TEST_CASE("A body that is wholly under water is buoyed up by its own area, however many solids it has") {
    const auto [hitbox, area] =
        GENERATE(table<Hitbox, float>({{circle({3, 2}, 10), 100 * std::numbers::pi_v<float>},
                                       {group({box({20, 10}), circle({30, 0}, 9).as(Role::Hurt)}), 200.F},
                                       {group({box({20, 10}), box({10, 0}, {20, 10})}), 300.F}}));
    World world{{.gravity = {0, 100}}};
    addStatic(world, box({1000, 1000}).field({.density = 2}));
    const BodyId body = world.create({.hitbox = hitbox, .angle = degrees(20), .mass = 400});
    run(world, 30);
    CHECK(world.velocity(body) == Near{{0, 50 * (1 - 2 * area / 400)}});
    CHECK(world.spin(body).asRadians() == Approx(0).margin(1e-4));
}

TEST_CASE("A stack that forces hold down rests as under gravity, and its contacts need no new test") {
    World world{{.sleep = false}};
    addStatic(world, box({400, 20}), {0, 10});
    std::vector<BodyId> crates;
    for (const float y : {-10.F, -30.F, -50.F, -70.F})
        crates.push_back(world.create({.hitbox = box({20, 20}), .position = {0, y}}));
    for (int step = 0; step < 120; ++step) {
        for (const BodyId crate : crates)
            world.applyForce(crate, {0, 400 * 300});
        world.step();
    }
    CHECK(world.position(crates.back()) == Near{{0, -70}, 0.5F});
    CHECK(world.counters().leafTests == 0);
}

TEST_CASE("The touches of each body are its share of all touches, also after a rollback") {
    World world{{.gravity = {0, 500}, .walls = Rect{{-20, -100}, {900, 100}}}};
    std::vector<BodyId> bodies = addSwarm(world, 90, [](int) { return circle(13); });
    for (const BodyId body : bodies)
        world.setReport(body, Report::Contacts);
    const auto check = [&] {
        const std::vector<Touch> all = world.touches();
        REQUIRE(all.size() > 10);
        for (const BodyId body : world.bodies()) {
            std::vector<BodyId> expected;
            for (const Touch& touch : all) {
                if (touch.a == body || touch.b == body)
                    expected.push_back(touch.a == body ? touch.b : touch.a);
            }
            REQUIRE(std::ranges::equal(world.touches(body), expected, {}, &Touch::b));
        }
    };
    run(world, 40);
    check();
    Snapshot snapshot;
    world.save(snapshot);
    run(world, 20);
    world.destroy(bodies[70]);
    addDynamic(world, circle(5), {0, -80});
    check();
    world.restore(snapshot);
    check();
}

TEST_CASE("Fighters of many parts, in groups or not, touch where geometry says, and strike the same without gates") {
    const int parts = GENERATE(9, 17, 32, 48, 49);
    const int perGroup = GENERATE(4, 100);
    CAPTURE(parts, perGroup);
    Random random{6};
    const auto makeFrame = [&] {
        std::vector<Hitbox> groups;
        for (int first = 0; first < parts; first += perGroup) {
            std::vector<Hitbox> children;
            for (int i = first; i < std::min(first + perGroup, parts); ++i) {
                const Hitbox shape = i % 2 == 0 ? box({9, 5}) : polygon({{-4, -4}, {6, -3}, {7, 2}, {0, 6}, {-5, 2}});
                const Hitbox placed = shape.at(random.point(30), random.angle()).named(std::to_string(i));
                children.push_back(i % 3 == 0 ? placed.as(Role::Hit).sweep(Sweep::Poses) : placed.as(Role::Hurt));
            }
            groups.push_back(group(std::move(children)));
        }
        return HitboxFrame{group(std::move(groups)), 0.05F};
    };
    const HitboxFrame firstFrame = makeFrame();
    const Hitbox fighter = animated({firstFrame, makeFrame()});
    World gated;
    World ungated{{.gates = false}};
    for (int i = 0; i < 12; ++i) {
        const BodyDef def{.type = BodyType::Kinematic,
                          .hitbox = fighter,
                          .position = random.point(90),
                          .velocity = random.point(60),
                          .spin = i % 3 == 0 ? degrees(400) : Angle{},
                          .report = Report::Overlaps};
        gated.create(def);
        ungated.create(def);
    }
    for (int step = 0; step < 8; ++step) {
        gated.step();
        ungated.step();
        REQUIRE(gated.hits().size() == ungated.hits().size());
        REQUIRE(gated.partEvents().size() == ungated.partEvents().size());
    }
    CHECK(gated.hash() == ungated.hash());

    const std::vector<BodyPiece> pieces = gated.pieces(Rect{{-999, -999}, {999, 999}});
    std::size_t overlapping = 0;
    for (const BodyPiece& weapon : pieces) {
        overlapping += static_cast<std::size_t>(std::ranges::count_if(pieces, [&](const BodyPiece& part) {
            return weapon.role == Role::Hit && part.role == Role::Hurt && weapon.body != part.body &&
                   overlaps(weapon.shape, {}, part.shape, {});
        }));
    }
    CHECK(overlapping > 0);
    CHECK(gated.touches().size() == overlapping);
}

TEST_CASE("Two balls that are pulled differently bounce where their parabolas meet") {
    Random random{14};
    int bounces = 0;
    for (int round = 0; round < 400; ++round) {
        CAPTURE(round);
        World world{{.gravity = random.point(2500)}};
        const Vec2 start = direction(random.angle()) * random.uniform(13, 24);
        const Vec2 velocity = random.point(150) - start * 30;
        world.create(
            {.hitbox = circle(4), .friction = 0, .restitution = 1, .gravityScale = 0, .report = Report::Contacts});
        world.create({.hitbox = circle(6), .position = start, .velocity = velocity, .friction = 0, .restitution = 1});
        const auto placeAt = [&](float share) {
            const float time = share / 60;
            return start + velocity * time + world.settings().gravity * (time * time / 2);
        };
        float first = 2; // The share of the step at which they touch.
        float least = 100;
        for (int i = 2000; i >= 0; --i) {
            const float share = static_cast<float>(i) / 2000;
            const float gap = length(placeAt(share)) - 10;
            least = std::min(least, gap);
            first = gap <= 0 ? share : first;
        }
        if (std::abs(least) < 0.5F)
            continue;
        world.step();
        REQUIRE(world.bodyEvents().empty() == (least > 0));
        if (least > 0)
            continue;
        ++bounces;
        CHECK(world.bodyEvents()[0].time == Approx(first).margin(0.002));
        CHECK(world.bodyEvents()[0].normal == Near{placeAt(first) / 10, 0.005F});
    }
    CHECK(bounces > 100);
}
