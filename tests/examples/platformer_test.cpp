// Plays the platformer from its start to its flag, with the keys that a player has.
#include "examples/platformer/platformer.hpp"
#include "support/catch.hpp"

#include <fstream>

using namespace carom;
using namespace carom::example;

namespace {

struct Player {
    Engine engine{{.size = {960, 576}, .assets = {CAROM_SOURCE_DIR "/assets"}}};
    Platformer& game = engine.add<Platformer>();
    World& world = engine.get<CollisionModule>().world();

    [[nodiscard]] Vec2 feet() const { return game.hero.position(); }
    [[nodiscard]] const MoveResult& lastMove() const { return game.hero.get<Collider>().mover().last(); }
    [[nodiscard]] Vec2 placeOf(std::string_view name) const { return game.level.object(name).position(); }

    /// Holds some keys until something is so, which must be within ten seconds.
    void hold(std::initializer_list<Key> keys, const std::function<bool()>& isDone) {
        for (const Key key : keys)
            engine.input().press(key);
        for (int step = 0; !isDone(); ++step) {
            if (step == 600)
                FAIL("The hero is stuck at " << feet().x << ", " << feet().y);
            engine.step();
        }
        engine.input().releaseAll();
    }

    void walkTo(float x) {
        const float way = x > feet().x ? 1 : -1;
        hold({way > 0 ? Key::Right : Key::Left}, [&] { return (x - feet().x) * way < 4; });
        engine.step(6);
    }

    /// Steers towards `x` until it lands.
    void jumpTo(float x) {
        hold({Key::Space}, [&] { return !lastMove().floor; });
        hold({Key::Right}, [&] { return feet().x > x - 4 || lastMove().floor; });
        hold({}, [&] { return lastMove().floor.has_value(); });
    }

    void bumpBlocks() {
        walkTo(88);
        jumpTo(0);
        CHECK(game.ground.tile({5, 10}) == 0);
        CHECK_FALSE(world.overlapAny(Vec2{88, 168}));
        walkTo(104);
        for (int again = 0; again < 2; ++again)
            jumpTo(0);
        CHECK(game.ground.tile({6, 10}) == game.level.map.tile("tiles", 6));
        CHECK(game.coins == 1);
    }

    void climbByTheCrate() {
        hold({Key::Right}, [&] { return placeOf("crate").x > 375.8F; });
        jumpTo(376);
        CHECK_THAT(feet().y, WithinAbs(208, 0.5));
        jumpTo(400);
        CHECK_THAT(feet().y, WithinAbs(160, 0.01));
    }

    void crawlAgainstTheBelt() {
        hold({Key::Right}, [&] { return lastMove().wall && lastMove().floor; });
        CHECK_THAT(feet().x, WithinAbs(490, 0.01));
        hold({Key::Right, Key::Down}, [&] { return feet().x > 520; });
        const float before = feet().x;
        engine.step(30);
        CHECK(feet().x < before - 5);
        CHECK(game.hero.get<Sprite>().frame() == 1);
        walkTo(575);
        CHECK(game.hero.get<Sprite>().frame() == 0);
    }

    void crossThePlanks() {
        const float unloaded = placeOf("plank 2").y;
        walkTo(696);
        engine.step(30);
        CHECK(placeOf("plank 2").y > unloaded + 1);
        walkTo(818);
        jumpTo(850);
        engine.step(40);
        CHECK(game.level.object("seesaw").angle() < degrees(-10));
        walkTo(915);
        engine.step(40);
        CHECK(game.level.object("seesaw").angle() > degrees(10));
    }

    void rideTheMachines() {
        walkTo(984);
        const BodyId wheel = engine.scene().find("wheel").get<Collider>().body();
        const auto deck = [&] { return world.partTransform(wheel, "deck").translation; };
        hold({}, [&] { return deck().x < 1030 && deck().y > 250; });
        hold({}, [&] { return deck().y < 250; });
        jumpTo(1012);
        REQUIRE(lastMove().floor.value().part.is("deck"));
        hold({}, [&] { return deck().x > 1096; });
        hold({}, [&] { return deck().y > 218; });
        walkTo(1140);
        hold({}, [&] { return placeOf("lift").y > 238; });
        jumpTo(1176);
        hold({}, [&] {
            CHECK_THAT(feet().y, WithinAbs(placeOf("lift").y - 16, 0.02));
            return feet().y < 132;
        });
        jumpTo(1230);
        walkTo(1256);
    }
};

} // namespace

TEST_CASE_METHOD(Player, "The platformer can be played from its start to its flag") {
    hold({Key::Left}, [&] { return engine.steps() == 90; });
    CHECK_THAT(placeOf("safe").x, WithinAbs(24, 0.2));
    bumpBlocks();
    climbByTheCrate();
    crawlAgainstTheBelt();
    walkTo(600);
    engine.step(130);
    CHECK(game.wounds == 3);
    crossThePlanks();
    rideTheMachines();
    CHECK(game.won);
    CHECK(game.coins == 6);
    CHECK_THAT(placeOf("crawler").y, WithinAbs(112, 0.01));

    hold({Key::Down, Key::Space}, [&] { return feet().y > 220; });
    walkTo(1100);
    hold({}, [&] { return feet().x < 100; });
}

TEST_CASE("The platformer takes fewer than 150 lines") {
    std::ptrdiff_t lines = 0;
    for (const std::string file : {"platformer.hpp", "main.cpp"}) {
        std::ifstream source{CAROM_SOURCE_DIR "/tests/examples/platformer/" + file};
        lines += std::count(std::istreambuf_iterator<char>{source}, {}, '\n');
    }
    CHECK((lines > 100 && lines < 150));
}
