// Trees, gates, parts and animation.
#include "checks.hpp"
#include "support/geos.hpp"

#include <map>
#include <set>

using namespace carom;
using namespace carom::test;

namespace {

using PartPairs = std::map<std::pair<std::string, std::string>, float>;

BodyDef randomBody(Random& random, const Hitbox& hitbox) {
    return {.type = BodyType::Kinematic,
            .hitbox = hitbox,
            .position = random.point(30),
            .angle = random.angle(),
            .scale = randomScale(random),
            .origin = random.point(10)};
}

Transform transformOf(const BodyDef& def) {
    return Transform::from({def.position, def.angle}, def.scale, def.origin);
}

/// The least gap between each two parts that a sensor should report, from every pair of leaves.
PartPairs sensedGaps(const BodyDef& first, const BodyDef& second) {
    const auto piecesOf = [](const BodyDef& def) {
        return def.hitbox.pieces(0, Transform::from({}, def.scale, def.origin));
    };
    const std::vector<Piece> others = piecesOf(second);
    PartPairs gaps;
    for (const Piece& a : piecesOf(first)) {
        for (const Piece& b : others) {
            if (!hasAny(a.role | b.role, Role::Sensor) || !a.layer.meets(b.mask) || !b.layer.meets(a.mask))
                continue;
            float& least = gaps.try_emplace({a.path, b.path}, 1e9F).first->second;
            const Separation gap =
                distance(a.shape, {first.position, first.angle}, b.shape, {second.position, second.angle});
            least = std::min(least, gap.distance);
        }
    }
    return gaps;
}

Region regionOf(const World& world, BodyId body) {
    std::vector<Region> regions;
    for (const BodyPiece& piece : world.pieces(body))
        regions.emplace_back(piece.shape);
    return Region::unionOf(regions);
}

std::string framesShown(const Clip& clip) {
    World world;
    const BodyId body = addStatic(world, animated(std::vector(5, HitboxFrame{circle(1), 0.1F}), {clip}));
    run(world, 2);
    world.play(body, clip.name);
    std::string frames;
    for (int frame = 0; frame < 9; ++frame) {
        run(world, 1);
        const std::size_t shown = world.frame(body);
        run(world, 5);
        CHECK(world.frame(body) == shown);
        frames += std::to_string(shown);
    }
    return frames + (world.isPlaying(body) ? "..." : ".");
}

} // namespace

TEST_CASE("Gated trees touch where their leaves do, under rotation, scale and mirroring") {
    Random random{21};
    std::size_t touches = 0;
    for (int sample = 0; sample < 500; ++sample) {
        CAPTURE(sample);
        const BodyDef a = randomBody(random, randomTree(random, 40).as(Role::Sensor));
        const BodyDef b = randomBody(random, sample % 10 == 0 ? randomGrid(random, 6) : randomTree(random, 40));
        World gated{SceneDef{.bodies = {a, b}}};
        World ungated{SceneDef{.bodies = {a, b}}, {.gates = false}};
        gated.step();
        ungated.step();
        REQUIRE(gated.touches() == ungated.touches());
        PartPairs gaps = sensedGaps(a, b);
        for (const Touch& touch : gated.touches()) {
            const auto found = gaps.extract({std::string{touch.partA.path()}, std::string{touch.partB.path()}});
            REQUIRE((found && found.mapped() < 0.01F));
            ++touches;
        }
        REQUIRE(std::ranges::none_of(gaps, [](const auto& missed) { return missed.second < -0.01F; }));
    }
    CHECK(touches > 200);
}

TEST_CASE("Gates spare the leaves behind them") {
    Random random{22};
    std::vector<Hitbox> parts(1000);
    std::ranges::generate(parts, [&] { return circle(random.point(1000), 5); });
    const bool gates = GENERATE(true, false);
    World world{{.gates = gates}};
    addStatic(world, group(parts));
    addKinematic(world, circle(5).as(Role::Sensor).sweep(Sweep::None));
    world.step();
    CHECK((gates ? world.counters().leafTests < 10 : world.counters().leafTests == 1000));
    CHECK(world.counters().gateTests < 200);
}

TEST_CASE("A leaf lies where the transforms above it put it, and a stretched circle is covered closely") {
    Random random{23};
    for (int sample = 0; sample < 60; ++sample) {
        CAPTURE(sample);
        const Shape shape = random.shape(std::array<std::size_t, 4>{0, 1, 2, 4}.at(random.below(4)), 30);
        const std::array poses{random.pose(20), random.pose(20), random.pose(20)};
        const Hitbox arm = group({Hitbox{shape}.at(poses[0].position, poses[0].angle)}).named("arm");
        const BodyDef def = randomBody(random, group({arm.at(poses[1].position, poses[1].angle)}));
        World world;
        const BodyId body = world.create(def);
        world.setPartPose(body, "arm", poses[2]);
        const Transform toWorld = transformOf(def) * Transform::from(poses[1]) * Transform::from(poses[2]);
        CHECK(world.partTransform(body, "arm").apply(Vec2{3, 4}) == Near{toWorld.apply(Vec2{3, 4})});
        const Region exact{shape, toWorld * Transform::from(poses[0])};
        for (const BodyId copy : {body, world.create(world.describe(body))}) {
            CHECK((exact - regionOf(world, copy).grown(0.01)).area() == 0);
            CHECK((regionOf(world, copy) - exact.grown(0.11)).area() == 0);
        }
    }
}

TEST_CASE("Mass is the area of the solids, with overlaps counted once") {
    Random random{24};
    for (int sample = 0; sample < 30; ++sample) {
        CAPTURE(sample);
        World world;
        const BodyId body =
            world.create(randomBody(random, group({circle(10), random.shape(20), random.shape(20), random.shape(30)})));
        CHECK_THAT(world.mass(body).mass, WithinRel(regionOf(world, body).area(), 0.01));
        CHECK(world.mass(body).center == Near{regionOf(world, body).centroid(), 0.2F});
    }
}

TEST_CASE("Mass follows part changes only on request") {
    World world;
    const BodyId body = addDynamic(world, group({box({10, 10}), box({20, 0}, {10, 10}).named("armour")}));
    world.setPartEnabled(body, "armour", false);
    CHECK(world.mass(body).mass == 200);
    world.setMass(body);
    CHECK(world.mass(body).mass == 100);
    CHECK(world.mass(body).center == Near{});
    CHECK(world.position(body) == Near{});
}

TEST_CASE("Children inherit what they do not set, and paths skip unnamed nodes") {
    const Hitbox wing = group({circle(1), group({circle(2).named("tip").as(Role::Hit).priority(3)})}).named("wing");
    const std::vector<Piece> pieces = group({wing}).as(Role::Hurt).layer({4}).mask({5}).priority(1).pieces();
    REQUIRE(pieces.size() == 2);
    CHECK((pieces[0].path == "wing" && pieces[0].role == Role::Hurt && pieces[0].priority == 1));
    CHECK((pieces[1].path == "wing/tip" && pieces[1].role == Role::Hit && pieces[1].priority == 3));
    CHECK((pieces[1].layer == Layers{4} && pieces[1].mask == Layers{5}));
    World world;
    const Part tip = world.part(addStatic(world, wing), "tip");
    CHECK((tip.is("tip") && tip.is("wing") && tip.is("wing/tip") && tip.name() == "tip"));
    CHECK_FALSE((tip.is("win") || tip.is("ip") || tip.is("")));
}

TEST_CASE("Solids collide only if each one's mask has the other's layer") {
    const bool wallSees = GENERATE(true, false);
    const bool ballSees = GENERATE(true, false);
    World world;
    addStatic(world, box({10, 100}).layer({1}).mask({wallSees ? 2 : 3}), {50, 0});
    const BodyId ball = addDynamic(world, circle(5).layer({2}).mask({ballSees ? 1 : 3}), {}, {100, 0});
    run(world, 60);
    CHECK(world.position(ball) == Near{{wallSees && ballSees ? 40.F : 100.F, 0}});
}

TEST_CASE("Clips run forwards, backwards and to and fro, for ever or so many times") {
    CHECK(framesShown({"a", 1, 3}) == "123123123...");
    CHECK(framesShown({"a", 1, 3, ClipDirection::Reverse, 2}) == "321321111.");
    CHECK(framesShown({"a", 1, 3, ClipDirection::PingPong}) == "123212321...");
    CHECK(framesShown({"a", 1, 3, ClipDirection::PingPongReverse, 3}) == "321232111.");
    CHECK(framesShown({"a", 4, 4, ClipDirection::PingPong, 1}) == "444444444.");
}

TEST_CASE("A part stays in touch from frame to frame, and through a change of hitbox") {
    World world;
    addStatic(world, box({4, 4}).as(Role::Sensor), {-6, 0});
    const BodyId hero = addKinematic(world, fighter());
    CHECK(run(world, 60).partBegins == Steps{1});
    world.setHitbox(hero, group({circle(9).named("torso")}));
    CHECK(run(world, 60).partEnds.empty());
    world.setPartEnabled(hero, "torso", false);
    CHECK(run(world, 60).partEnds == Steps{1});
    world.setPartEnabled(hero, "torso", true);
    CHECK(run(world, 60).partBegins == Steps{1});
}

TEST_CASE("A part edit belongs to one body and lasts through its frames") {
    World world;
    const Hitbox shared = fighter();
    const BodyId edited = addKinematic(world, shared);
    const BodyId plain = addKinematic(world, shared, {1000, 0});
    world.setPartEnabled(edited, "torso", false);
    world.setPartPose(edited, "head", {{0, -300}});
    for (int step = 0; step < 15; ++step) {
        world.step();
        CHECK_FALSE(world.overlapAny(Vec2{0, 5}));
        CHECK(world.overlap(Vec2{0, -314}).value().body == edited);
        CHECK(world.overlap(Vec2{1000, 5}).value().body == plain);
    }
}

TEST_CASE("Sleepers fall when the part under them is switched off or moved") {
    World world{{.gravity = {0, 980}}};
    const BodyId bridge = world.create({.type = GENERATE(BodyType::Static, BodyType::Kinematic),
                                        .hitbox = group({box({100, 10}).named("plank"), circle({300, 0}, 5)})});
    const BodyId crate = addDynamic(world, box({10, 10}), {0, -10});
    run(world, 60);
    REQUIRE(world.isAsleep(crate));
    if (GENERATE(true, false))
        world.setPartEnabled(bridge, "plank", false);
    else
        world.teleportPart(bridge, "plank", {{200, 0}});
    run(world, 30);
    CHECK(world.position(crate) == Near{{0, -10 + 980.F / 8}, 0.1F});
}
