// Groups, ignored pairs, the contact predicate, and sensors that are also solid.
#include "checks.hpp"

#include <set>
#include <stdexcept>
#include <thread>

using namespace carom;
using namespace carom::test;

namespace {

/// Moves nothing, and puts the first pieces of the first two bodies to the filter in each step.
class AskingBackend final : public Backend {
public:
    explicit AskingBackend(bool& answer) : m_answer(answer) {}

    [[nodiscard]] std::string name() const override { return "asking"; }
    [[nodiscard]] BackendLimits limits() const override { return {}; }
    void clear() override { m_pieces.clear(); }
    void remove(std::span<const BodyId>) override {}
    void define(std::span<const BackendBody> bodies) override {
        for (const BackendBody& body : bodies)
            m_pieces.push_back(body.pieces.at(0));
    }
    void place(std::span<const BodyMotion>) override {}
    void step(const BackendInput& input, BackendOutput&) override {
        m_answer = input.filter.blocks(m_pieces.at(1), m_pieces.at(0), {-1, 0}, 0, false);
    }

private:
    bool& m_answer;
    std::vector<BodyPiece> m_pieces;
};

} // namespace

TEST_CASE("Bodies of one group, and ignored pairs, pass through each other and nothing else") {
    World world;
    const Hitbox armed = circle(5).as(Role::Solid | Role::Hit | Role::Hurt);
    const BodyId runner = addDynamic(world, armed, {}, {300, 0});
    const BodyId mate = addStatic(world, armed, {50, 0});
    const BodyId ignored = addStatic(world, armed, {100, 0});
    const BodyId stranger = addStatic(world, armed, {150, 0});
    world.setCollisionGroup(runner, CollisionGroup{1});
    world.setCollisionGroup(mate, CollisionGroup{1});
    world.setCollisionGroup(stranger, CollisionGroup{2});
    world.setPairIgnored(ignored, runner);
    world.setPairIgnored(stranger, mate);
    CHECK(world.describe().ignoredPairs == std::vector<IgnoredPair>{{0, 2}, {1, 3}});
    World copy{world.describe()};
    for (const Hit& hit : run(world, 60).hits)
        CHECK((hit.attacker == stranger || hit.target == stranger));
    CHECK(world.position(runner) == Near{{140, 0}, 0.25F});
    run(copy, 60);
    CHECK(copy.hash() == world.hash());

    world.setPairIgnored(runner, ignored, false);
    world.setVelocity(runner, {-300, 0});
    run(world, 60);
    CHECK(world.position(runner) == Near{{110, 0}, 0.25F});
    CHECK_THROWS_WITH(world.setPairIgnored(runner, runner), mentions("cannot ignore itself"));
}

TEST_CASE("Ignored pairs stay right while many bodies come and go") {
    World world;
    Random random{4};
    std::vector<BodyId> bodies(30);
    std::ranges::generate(bodies, [&] { return addDynamic(world, circle(1)); });
    std::set<std::pair<BodyId, BodyId>> expected;
    for (int turn = 0; turn < 3000; ++turn) {
        BodyId& a = random.pick(bodies);
        const BodyId b = random.pick(bodies);
        if (a == b) {
            world.destroy(a);
            a = addDynamic(world, circle(1));
            continue;
        }
        REQUIRE(world.isPairIgnored(a, b) == expected.contains(std::minmax(a, b)));
        const bool ignored = random.chance(0.7F);
        world.setPairIgnored(a, b, ignored);
        REQUIRE(world.mayCollide(b, a) != ignored);
        if (ignored)
            expected.insert(std::minmax(a, b));
        else
            expected.erase(std::minmax(a, b));
    }
}

TEST_CASE("Any backend's filter asks the predicate, which may read the world but not change it") {
    World world;
    bool blocked = false;
    world.addBackend(std::make_unique<AskingBackend>(blocked));
    world.useBackend("asking");
    const BodyId first =
        world.create({.hitbox = circle(5).materialId(3), .position = {100, 0}, .filtersContacts = true});
    addDynamic(world, circle(5), {110, 0});
    Touch asked;
    world.setContactPredicate([&](const Touch& touch) {
        asked = touch;
        return world.position(touch.a).x != 100;
    });
    world.step();
    CHECK_FALSE(blocked);
    CHECK(asked.a == first);
    CHECK(asked.materialA == 3);
    CHECK(asked.point == Near{{105, 0}});
    CHECK(asked.normal == Vec2{1, 0});

    const std::array<std::function<void()>, 5> changes{[&] { world.destroy(first); }, [&] { world.step(); },
                                                       [&] { world.create({}); },
                                                       [&] {
                                                           world.setVelocity(first, {1, 0});
                                                       },
                                                       [&] { world.setContactPredicate({}); }};
    for (const auto& change : changes) {
        world.setContactPredicate([&](const Touch&) {
            change();
            return false;
        });
        CHECK_THROWS_WITH(world.step(), mentions("may read the world, but not change it"));
        CHECK(blocked);
    }
    CHECK(world.bodyCount() == 2);
    world.setFiltersContacts(first, false);
    CHECK_NOTHROW(world.step());
}

TEST_CASE("The predicate lets a body through, at any speed, and is asked only for bodies that want it") {
    const float speed = GENERATE(30.F, 400.F, 20'000.F);
    World world{{.threads = 2}};
    const BodyId wall =
        addStatic(world, group({box({20, 0}, {4, 400}).named("curtain"), box({50, 0}, {4, 400}).named("brick")}));
    const BodyId ghost = world.create(
        {.hitbox = circle(5), .velocity = {speed, 0}, .report = Report::Contacts, .filtersContacts = true});
    const BodyId mortal = addDynamic(world, circle(5), {0, 100}, {speed, 0});
    const auto stepper = std::this_thread::get_id();
    world.setContactPredicate([&](const Touch& touch) {
        CHECK(std::this_thread::get_id() == stepper);
        CHECK(touch.a == wall);
        CHECK(touch.b == ghost);
        return !touch.partA.is("curtain");
    });
    CHECK(run(world, 120).partBegins.size() == 1);
    CHECK(world.position(ghost) == Near{{43, 0}, 0.25F});
    CHECK(world.position(mortal) == Near{{13, 100}, 0.25F});
    CHECK(world.touches().at(0).partA.is("brick"));
}

TEST_CASE("A predicate that throws leaves the world as if it had accepted") {
    const auto makeWorld = [] {
        SceneDef scene = makeScene(Scene::Pile, 40);
        for (BodyDef& body : scene.bodies)
            body.filtersContacts = true;
        return World{scene};
    };
    World calm = makeWorld();
    World troubled = makeWorld();
    calm.setContactPredicate([](const Touch&) { return true; });
    troubled.setContactPredicate([](const Touch&) -> bool { throw std::logic_error{"no"}; });
    run(calm, 40);
    int throws = 0;
    for (int step = 0; step < 40; ++step) {
        try {
            troubled.step();
        } catch (const std::logic_error&) {
            ++throws;
        }
    }
    CHECK(throws > 20);
    CHECK(digest(troubled) == digest(calm));
}

TEST_CASE("A body that rises through a solid one-way sensor begins and ends one touch, wherever its steps fall") {
    const float speed = GENERATE(20.F, 130.F, 700.F, 5000.F);
    const Role role = GENERATE(Role::Solid | Role::Sensor, Role::Solid);
    Random random{2};
    for (int trial = 0; trial < 25; ++trial) {
        World world;
        addStatic(world, box({100, 4}).as(role).oneWay());
        const float start = random.uniform(9, 12) + random.uniform(0, speed / 60);
        CAPTURE(speed, role, start);
        world.create(
            {.hitbox = circle(5), .position = {0, start}, .velocity = {0, -speed}, .report = Report::Contacts});
        const Diary diary = run(world, 70);
        const std::size_t expected = hasAny(role, Role::Sensor) ? 1 : 0;
        REQUIRE(diary.begins.size() == expected);
        REQUIRE(diary.ends.size() == expected);
    }
}

TEST_CASE("A body that lands on a solid one-way sensor makes one contact with it") {
    World world{{.gravity = {0, 980}, .sleep = false}};
    addStatic(world, box({100, 4}).as(Role::Solid | Role::Sensor).oneWay());
    world.create({.hitbox = box({10, 10}), .position = {0, -60}, .report = Report::Contacts});
    const Diary diary = run(world, 120);
    CHECK(diary.begins.size() == 1);
    CHECK(diary.ends.empty());
    CHECK(world.touches().at(0).kind == TouchKind::Contact);
}

TEST_CASE("The predicate finds the contacts as the last step left them") {
    World world;
    world.setGravity({0, 980});
    addStatic(world, box({0, 50}, {4000, 100}));
    for (int i = 0; i < 40; ++i)
        world.create({.hitbox = box({20, 20}),
                      .position = {30 * static_cast<float>(i), -10},
                      .velocity = {30, 0},
                      .friction = 0,
                      .filtersContacts = i == 39});
    run(world, 5);
    const std::vector<Contact> before = world.contacts();
    REQUIRE(before.size() == 40);
    std::vector<Contact> seen;
    world.setContactPredicate([&](const Touch&) {
        seen = world.contacts();
        return true;
    });
    world.step();
    const auto pointOf = [](const Contact& contact) { return contact.manifold.points[0].point; };
    CHECK(std::ranges::equal(seen, before, {}, pointOf, pointOf));
    CHECK_FALSE(std::ranges::equal(world.contacts(), before, {}, pointOf, pointOf));
}
