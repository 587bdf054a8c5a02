// Pinball, with no window.
#include "formats/scratch.hpp"
#include "pinball/table.hpp"
#include "shell/game.hpp"
#include "support/catch.hpp"

#include <algorithm>

using namespace game;

namespace {

struct Cabinet {
    test::Scratch folder;
    Engine engine{engineConfig()};
    Game& game;
    Input& input = engine.input();
    World& world = engine.get<CollisionModule>().world();

    explicit Cabinet(bool autoplay = false, const std::string& backend = "carom", std::uint32_t seed = 1)
        : game(addGame(engine, {"pinball", backend, seed, 1, autoplay, false, folder / ""})) {
        engine.step();
    }

    Object find(std::string_view name) { return engine.scene().find(name); }
    std::uint64_t score() const { return game.figures().at("score"); }

    /// The fixtures of one class that are switched on.
    std::vector<Object> inPlay(std::string_view kind) {
        std::vector<Object> found = engine.scene().objectsWith<Fixture>();
        std::erase_if(found, [&](Object object) {
            return object.get<Fixture>().kind != kind || !world.isEnabled(object.get<Collider>().body());
        });
        return found;
    }

    /// Puts the first ball somewhere, and lets some steps pass.
    Object toss(Vec2 middle, Vec2 velocity, std::size_t steps) {
        const Object ball = inPlay("ball").at(0);
        ball.teleport(Pose{middle - ball.get<Fixture>().middle}).get<Collider>().setVelocity(velocity).setSpin({});
        engine.step(steps);
        return ball;
    }

    void hold(Key key, std::size_t steps) {
        input.press(key);
        engine.step(steps);
        input.release(key);
    }
};

/// Lets the game play itself, and follows every ball in every step.
void checkBallsKeepComingDown(std::uint32_t seed, int minutes) {
    struct Trace {
        Vec2 spot;
        int stepsThere = 0; ///< Within 30 px of `spot`.
        int stepsAloft = 0; ///< Above the slingshots.
    };
    Cabinet cabinet{true, "carom", seed};
    const auto boundsOf = [&](const char* name) {
        return cabinet.world.bounds(cabinet.find(name).get<Collider>().body());
    };
    const Rect inside{boundsOf("frame").min + Vec2{24, 16}, {boundsOf("frame").max.x - 24, boundsOf("floor").min.y}};
    const float slingshots = boundsOf("slingshot").min.y;
    std::map<BodyId, Trace> traces;
    Trace longest;
    int stepsOutside = 0;
    for (int step = 0; step < minutes * 3600; ++step, cabinet.engine.step()) {
        std::map<BodyId, Trace> next;
        for (const Object ball : cabinet.inPlay("ball")) {
            const Vec2 middle = middleOf(ball);
            Trace& trace = next[ball.get<Collider>().body()] = traces[ball.get<Collider>().body()];
            if (length(middle - trace.spot) > 30)
                trace = {middle, 0, trace.stepsAloft};
            trace.stepsAloft = middle.y < slingshots ? trace.stepsAloft + 1 : 0;
            if (++trace.stepsThere > longest.stepsThere)
                longest = {trace.spot, trace.stepsThere, longest.stepsAloft};
            longest.stepsAloft = std::max(longest.stepsAloft, trace.stepsAloft);
            stepsOutside += inside.contains(middle) ? 0 : 1;
        }
        traces = std::move(next);
    }
    CAPTURE(seed, longest.spot.x, longest.spot.y);
    CHECK(stepsOutside == 0);
    CHECK(longest.stepsThere < 10 * 60);
    CHECK(longest.stepsAloft < 60 * 60);
    CHECK(cabinet.score() > 0);
}

} // namespace

TEST_CASE("In two minutes of pinball no ball leaves the table or sticks", "[pinball]") {
    checkBallsKeepComingDown(1, 2);
}

TEST_CASE("In thirty minutes of pinball no ball leaves the table or sticks", "[.soak][pinball-soak]") {
    checkBallsKeepComingDown(1, 30);
}

TEST_CASE("The plunger's spring throws the ball harder the further it is pulled, on every backend", "[pinball]") {
    for (const std::string& backend : Cabinet{}.world.backends()) {
        CAPTURE(backend);
        Cabinet cabinet{false, backend};
        const Object ball = cabinet.inPlay("ball").at(0);
        const auto highestAfter = [&](std::size_t pull) {
            cabinet.hold(Key::Space, pull);
            float highest = middleOf(ball).y;
            for (int step = 0; step < 150; ++step, cabinet.engine.step())
                highest = std::min(highest, middleOf(ball).y);
            return highest;
        };
        const float gate = middleOf(cabinet.find("gate")).y;
        CHECK(highestAfter(15) > gate);
        CHECK(cabinet.score() == 0);
        CHECK(highestAfter(60) < gate - 100);
    }
}

TEST_CASE("Each flipper follows its own key, and shoots a ball up the table", "[pinball]") {
    const bool left = GENERATE(true, false);
    Cabinet cabinet;
    const std::vector<Object> all = cabinet.engine.scene().objects();
    std::vector<Object> flippers;
    std::ranges::copy_if(all, std::back_inserter(flippers), [](Object some) { return some.name() == "flipper"; });
    const Object ball = cabinet.toss(middleOf(flippers.at(left ? 0 : 1)) - Vec2{0, 20}, {}, 6);
    cabinet.hold(left ? Key::Left : Key::Right, 7);
    CHECK(ball.get<Collider>().velocity().y < -600);
    CHECK_THAT(flippers.at(left ? 0 : 1).angle().asDegrees(), WithinAbs(left ? -56 : 56, 1));
    CHECK_THAT(flippers.at(left ? 1 : 0).angle().asDegrees(), WithinAbs(0, 1));
}

TEST_CASE("A bumper kicks, the belt and the pool carry, and the spinner and the bell score", "[pinball]") {
    Cabinet cabinet;
    const auto above = [&](std::string_view name, Vec2 offset) { return middleOf(cabinet.find(name)) + offset; };
    const auto& ball = cabinet.toss(above("bumper", {0, -32}), {0, 300}, 2).get<Collider>();
    CHECK(ball.velocity().y < -300);
    CHECK(cabinet.score() == 100);
    cabinet.toss(above("belt", {-20, -16}), {0, 100}, 25);
    CHECK(ball.velocity().x > 80);
    cabinet.toss(above("pool", {40, 0}), {}, 25);
    CHECK(ball.velocity().x < -80);
    CHECK(cabinet.score() == 100 + 250 + 300);
    cabinet.toss(above("bell", {-25, 0}), {400, 0}, 10);
    CHECK(cabinet.score() == 650 + 750);
    cabinet.toss(above("spinner", {14, 34}), {0, -700}, 14);
    CHECK(cabinet.score() > 1400);
}

TEST_CASE("The targets light the magnet, which catches the ball and starts multiball", "[pinball]") {
    Cabinet cabinet;
    CHECK(cabinet.inPlay("magnet").empty());
    for (const Object target : cabinet.inPlay("target"))
        cabinet.toss(middleOf(target) + Vec2{0, 20}, {0, -400}, 2);
    CHECK(cabinet.inPlay("target").empty());
    cabinet.toss(middleOf(cabinet.inPlay("magnet").at(0)) + Vec2{20, 20}, {}, 100);
    REQUIRE(cabinet.inPlay("ball").size() == 3);
    for (int lost = 0; lost < 2; ++lost)
        cabinet.toss(middleOf(cabinet.find("drain")), {}, 1);
    CHECK(cabinet.inPlay("ball").size() == 1);
    CHECK(cabinet.inPlay("target").size() == 3);
}

TEST_CASE("Each of three balls is saved once, and then the game is over", "[pinball]") {
    Cabinet cabinet;
    for (int drains = 0; drains < 6; ++drains)
        cabinet.toss(middleOf(cabinet.find("drain")), {}, 5);
    cabinet.engine.step(100);
    CHECK(cabinet.game.screen() == Screen::Ended);
}

TEST_CASE("Three quick nudges tilt the table, which stops the flippers", "[pinball]") {
    Cabinet cabinet;
    for (int nudges = 0; nudges < 3; ++nudges, cabinet.engine.step())
        cabinet.hold(Key::Up, 1);
    cabinet.hold(Key::Left, 10);
    CHECK_THAT(cabinet.find("flipper").angle().asDegrees(), WithinAbs(0, 1));
}
