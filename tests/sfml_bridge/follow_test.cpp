// Bodies that follow objects, objects that follow bodies, and the Bridge that does both.
#include "sfml_bridge/support.hpp"

#include <cmath>
#include <fstream>
#include <random>

using namespace carom;

namespace {

const std::array<Vec2, 3> wedgeCorners{{{0, 0}, {30, 5}, {10, 20}}};

Hitbox wedge() {
    return polygon({wedgeCorners.begin(), wedgeCorners.end()});
}

sf::Transformable randomNode(std::mt19937& random) {
    const auto between = [&](float low, float high) {
        return low + (high - low) * static_cast<float>(random() % 10'000) / 10'000;
    };
    const auto scale = [&] { return between(0.5F, 2) * (random() % 2 == 0 ? 1.0F : -1.0F); };
    sf::Transformable node;
    applyPose(node, {{between(-200, 200), between(-200, 200)}, degrees(between(-400, 400))});
    node.setOrigin({between(-20, 20), between(-20, 20)});
    node.setScale({scale(), scale()});
    return node;
}

/// How far the wedge's corners are from where SFML would draw them.
float strayOf(const World& world, BodyId body, const sf::Transform& drawn) {
    const Transform actual = Transform::from(world.pose(body)) * world.hitboxTransform(body);
    float stray = 0;
    for (const Vec2 corner : wedgeCorners)
        stray = std::max(stray, length(actual.apply(corner) - drawn.transformPoint({corner.x, corner.y})));
    return stray;
}

} // namespace

TEST_CASE("A body lies where SFML draws its object, through any origin, scale, mirror and parent") {
    std::mt19937 random{18};
    World world;
    const sf::Transformable first = randomNode(random);
    const BodyId plain = addBody(world, first, wedge());
    const BodyId nested = addBody(world, first.getTransform(), wedge());
    CHECK(strayOf(world, plain, first.getTransform()) < 0.002F);
    CHECK(strayOf(world, nested, first.getTransform()) < 0.002F);
    for (int round = 0; round < 200; ++round) {
        const sf::Transformable node = randomNode(random);
        const sf::Transform whole = randomNode(random).getTransform() * node.getTransform();
        follow(world, plain, node);
        follow(world, nested, whole);
        world.step();
        REQUIRE(strayOf(world, plain, node.getTransform()) < 0.002F);
        REQUIRE(strayOf(world, nested, whole) < 0.004F);
    }
}

TEST_CASE("Rigid motion in a scene graph keeps the hitbox's shape, and counts whole turns") {
    World world;
    sf::Transformable parent;
    sf::Transformable child;
    parent.setScale({-1.5F, 1.5F});
    compat::setRotation(child, degrees(33));
    const BodyId body = addBody(world, parent.getTransform() * child.getTransform(), circle({5, 0}, 10));
    const Transform shape = world.hitboxTransform(body);
    const Angle start = world.angle(body);
    for (int step = 1; step <= 100; ++step) {
        compat::setRotation(parent, degrees(7.2 * step));
        follow(world, body, parent.getTransform() * child.getTransform());
        world.step();
        REQUIRE(world.hitboxTransform(body) == shape);
    }
    CHECK_THAT((world.angle(body) - start).asDegrees(), WithinAbs(720, 0.01));
    CHECK(std::holds_alternative<Circle>(world.pieces(body).at(0).shape));
}

TEST_CASE("An object that flips over through a scale of zero does not swing its body round") {
    World world;
    sf::Transformable node;
    compat::setRotation(node, degrees(20));
    const BodyId plain = addBody(world, node, wedge());
    const BodyId nested = addBody(world, node.getTransform(), wedge());
    for (const float scale : {0.5F, 0.0F, -0.5F, -1.0F, 0.0F, 1.0F, -1.0F, 1.0F}) {
        node.setScale({scale, 1});
        follow(world, plain, node);
        follow(world, nested, node.getTransform());
        world.step();
        for (const BodyId body : {plain, nested}) {
            CHECK(strayOf(world, body, node.getTransform()) < 0.01F);
            CHECK_THAT(world.angle(body).asDegrees(), WithinAbs(20, 0.01));
        }
    }
    node.setScale({2, 2});
    node.setPosition({NAN, 0});
    CHECK_THROWS_AS(follow(world, plain, node), Error);
    CHECK_THROWS_AS(follow(world, nested, node.getTransform()), Error);
    CHECK(world.hitboxTransform(plain) == Transform{});
}

TEST_CASE("A followed body strikes what it passes, unless it jumps") {
    const Arrival arrival = GENERATE(Arrival::Sweep, Arrival::Jump);
    World world;
    world.create({.type = BodyType::Static, .hitbox = box({2, 100}).as(Role::Hurt), .position = {500, 0}});
    sf::Transformable shot;
    const BodyId body = addBody(world, shot, circle(2).as(Role::Hit));
    world.step();
    shot.move({1000, 0});
    follow(world, body, shot, arrival);
    world.step();
    CHECK(world.hits().size() == (arrival == Arrival::Sweep ? 1 : 0));
}

TEST_CASE("An object moves evenly at any frame rate, one step behind its body") {
    const int microseconds = GENERATE(3'000, 6'944, 16'667, 45'000);
    World world;
    FixedStep steps{world};
    const BodyId body = world.create({.hitbox = circle(5), .velocity = {600, 0}, .spin = degrees(90)});
    sf::Transformable object;
    for (int frame = 1; frame <= 40; ++frame) {
        steps.advance(sf::microseconds(microseconds));
        steps.place(object, body);
        const double seconds = std::max(frame * microseconds / 1e6 - 1.0 / 60, 0.0);
        REQUIRE_THAT(object.getPosition().x, WithinAbs(600 * seconds, 0.01));
        REQUIRE_THAT(compat::rotationOf(object).asDegrees(), WithinAbs(90 * seconds, 0.01));
    }
    world.teleport(body, Vec2{-50, 0});
    CHECK(steps.pose(body).position == Vec2{-50, 0});
}

TEST_CASE("A fixed step catches up only so far, and refuses bad settings") {
    World world;
    FixedStep steps{world, {.seconds = 0.02F, .maxCatchUp = 3}};
    std::string calls;
    CHECK(steps.advance(
              sf::milliseconds(40), [&] { calls += '<'; }, [&] { calls += '>'; }) == 2);
    CHECK(calls == "<><>");
    CHECK(steps.advance(sf::milliseconds(5)) == 0);
    CHECK_THAT(steps.progress(), WithinAbs(0.25, 1e-3));
    CHECK(steps.advance(sf::seconds(100)) == 3);
    CHECK(steps.advance(sf::Time::Zero) == 0);
    CHECK_THROWS_WITH(steps.advance(sf::seconds(-1)), mentions("negative"));
    CHECK_THROWS_WITH((FixedStep{world, {.seconds = NAN}}), mentions("seconds"));
    CHECK_THROWS_WITH((FixedStep{world, {.maxCatchUp = 0}}), mentions("maxCatchUp"));
}

TEST_CASE("A child node follows a dynamic body under a turned and mirrored parent") {
    std::mt19937 random{7};
    for (int round = 0; round < 20; ++round) {
        sf::Transformable parent = randomNode(random);
        parent.setScale({round % 2 == 0 ? 2.0F : -2.0F, 2});
        sf::Transformable child = randomNode(random);
        World world;
        const BodyId body = addBody(world, parent.getTransform() * child.getTransform(),
                                    {.hitbox = wedge(), .velocity = {100, 50}, .spin = degrees(200)});
        for (int step = 0; step < 20; ++step)
            world.step();
        FixedStep{world}.place(child, body, parent.getTransform());
        REQUIRE(strayOf(world, body, parent.getTransform() * child.getTransform()) < 0.004F);
    }
}

TEST_CASE("A BodyMap tells a body from the one that took its slot") {
    World world;
    BodyMap<std::string> names;
    const BodyId first = world.create({});
    names.set(first, "first");
    world.destroy(first);
    world.step();
    const BodyId second = world.create({});
    REQUIRE(second.index == first.index);
    CHECK(names.find(second) == nullptr);
    CHECK_THROWS_WITH(names.get(second), mentions("no value"));
    names.set(second, "second");
    CHECK(names.get(first) == "first");
    CHECK(names.remove(first));
    CHECK(names.get(second) == "second");
}

TEST_CASE("A Bridge moves each object or its body, and finds the object of an event") {
    struct Enemy {
        sf::Transformable node;
        int health = 3;
    };
    Bridge<Enemy> bridge{{.gravity = {0, 1000}}};
    Enemy shelf;
    Enemy crate;
    Enemy shot;
    shelf.node.setPosition({0, 100});
    shot.node.setPosition({-600, 80});
    bridge.attach(shelf, shelf.node, box({100, 20}));
    const BodyId crateBody =
        bridge.attach(crate, crate.node, box({20, 20}).as(Role::Solid | Role::Hurt), BodyType::Dynamic);
    bridge.attach(shot, shot.node,
                  {.type = BodyType::Kinematic, .hitbox = circle(2).as(Role::Hit), .velocity = {600, 0}});
    const auto afterStep = [&] {
        for (const Hit& hit : bridge.world().hits()) {
            --bridge.objectOf(hit.target)->health;
            bridge.detach(*bridge.objectOf(hit.attacker));
            CHECK(bridge.objectOf(hit.attacker) == nullptr);
        }
    };
    for (int frame = 0; frame < 100; ++frame)
        bridge.advance(sf::milliseconds(20), afterStep);
    CHECK(crate.health == 2);
    CHECK(Vec2{crate.node.getPosition()} == Near{{0, 80}, 0.5F});
    CHECK_THAT(shot.node.getPosition().x, WithinAbs(-10, 10.1));
    CHECK(bridge.world().bodyCount() == 2);
    bridge.detach(shot);

    shelf.node.move({500, 0});
    bridge.teleport(shelf);
    crate.node.setScale({2, 2});
    for (int frame = 0; frame < 25; ++frame)
        bridge.advance(sf::milliseconds(20));
    CHECK(crate.node.getPosition().y > 180);
    CHECK_THAT(bridge.world().bounds(crateBody).size().x, WithinAbs(40, 0.1));
}

TEST_CASE("The game with its own loop names Carom, or anything of Carom's, in at most 12 lines") {
    std::ifstream source{CAROM_SOURCE_DIR "/tests/examples/own_loop/main.cpp"};
    int lines = 0;
    for (std::string line; std::getline(source, line);)
        for (const char* name : {"carom", "bridge", "hit.", "core"})
            if (line.find(name) != std::string::npos) {
                ++lines;
                break;
            }
    CHECK(lines > 0);
    CHECK(lines <= 12);
}

TEST_CASE("Transforms convert both ways, and followScale leaves a body where it is") {
    sf::Transformable object;
    object.setPosition({100, 50});
    object.setScale({2, 3});
    object.setOrigin({1, 1});
    CHECK(fromSfml(object.getTransform()).apply(Vec2{2, 2}) == Vec2{102, 53});
    CHECK(Vec2{toSfml({{0, 1}, {-2, 0}, {5, 6}}).transformPoint({1, 1})} == Vec2{3, 7});

    World world;
    const BodyId body = world.create({.type = BodyType::Kinematic, .hitbox = box({10, 10})});
    followScale(world, body, object);
    CHECK(length(world.bounds(body).max - Vec2{8, 12}) < 1e-3F);
}
