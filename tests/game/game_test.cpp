// The whole game, with no window.
#include "formats/scratch.hpp"
#include "shell/game.hpp"
#include "support/catch.hpp"

#include <cmath>
#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

using namespace game;
using carom::test::Scratch;

namespace {

constexpr std::size_t minute = 3600;

std::vector<std::string> backends() {
#ifdef CAROM_HAS_BOX2D
    return {"carom", "box2d"};
#else
    return {"carom"};
#endif
}

struct Session {
    Scratch folder;
    Engine engine{engineConfig()};
    Game& game;
    Input& input = engine.input();
    World& world = engine.get<CollisionModule>().world();

    explicit Session(Options options) : game(addGame(engine, inFolder(std::move(options)))) {}

    Options inFolder(Options options) const {
        options.saveFolder = folder / "";
        return options;
    }

    void hold(Button button, std::size_t steps) {
        input.press(button);
        engine.step(steps);
        input.release(button);
    }

    void tap(Button button) { hold(button, 1); }

    void click(Vec2 point) {
        input.moveMouse(point);
        tap(Mouse::Left);
    }

    Object find(std::string_view name) { return engine.scene().find(name); }
    std::uint64_t figure(const std::string& name) const { return game.figures().at(name); }
};

} // namespace

TEST_CASE("Within 15 seconds of autoplay things collide and the arcade scores, on every backend") {
    const std::string mode = GENERATE("arcade", "balls", "billiards", "duel", "pile", "pinball");
    const std::string backend = GENERATE(from_range(backends()));
    CAPTURE(mode, backend);
    Session session{{.mode = mode, .backend = backend, .autoplay = true}};
    session.engine.step(minute / 4);
    CHECK(session.figure("contacts") > 0);
    if (mode == "arcade" || mode == "pinball")
        CHECK(session.figure("score") > 0);
    CHECK(session.figure("escaped") == 0);
    CHECK(session.figure("high_score") == 0);
}

TEST_CASE("The autopilot reaches the boss from the first wave, and beats it") {
    const std::string backend = GENERATE(from_range(backends()));
    CAPTURE(backend);
    Session session{{.backend = backend, .autoplay = true}};
    for (int seconds = 0; seconds < 600 && (seconds == 0 || session.figure("bosses_beaten") == 0); ++seconds)
        session.engine.step(60);
    CHECK(session.figure("bosses_beaten") == 1);
    CHECK(session.figure("banked_kills") > 0);
    CHECK(session.figure("escaped") == 0);
}

TEST_CASE("A seed decides the game, and the broad phase does not") {
    const auto play = [](std::uint32_t seed, BroadPhase kind) {
        Session session{{.seed = seed, .autoplay = true}};
        session.world.setBroadPhase(kind);
        session.engine.step(600);
        return session.world.hash();
    };
    CHECK(play(5, BroadPhase::Auto) == play(5, BroadPhase::Bsp));
    CHECK(play(5, BroadPhase::Auto) != play(6, BroadPhase::Auto));
}

TEST_CASE("Thirty minutes lose no body and gain no memory", "[.soak]") {
    const std::string mode = GENERATE("arcade", "balls", "billiards", "duel", "pile", "pinball");
    CAPTURE(mode);
    Session session{{.mode = mode, .autoplay = true}};
    session.engine.step(15 * minute);
#ifdef __GLIBC__
    // The first half has made every cache and buffer, but a busier moment may still grow one.
    const auto heap = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    const std::size_t before = heap();
#endif
    session.engine.step(15 * minute);
#ifdef __GLIBC__
    CHECK(heap() <= before + before / 10);
#endif
    CHECK(session.figure("escaped") == 0);
}

TEST_CASE("A gamepad works the menus, flies and fires") {
    Session session{{}};
    session.engine.step();
    session.input.moveStick(Stick::DPad, {0, 1});
    session.engine.step(10);
    CHECK(session.game.modeInfo().name == "balls");
    session.input.moveStick(Stick::DPad, {});
    session.tap(Key::Up);
    CHECK(session.figure("contacts") == 0);
    session.tap(Pad::A);
    REQUIRE(session.game.screen() == Screen::Playing);

    const Vec2 start = session.find("ship").position();
    session.input.moveStick(Stick::Left, {1, 0});
    session.input.moveStick(Stick::Right, {0, -1});
    session.engine.step(15);
    CHECK(session.find("ship").position().x > start.x + 20);
    CHECK_THAT(angleOf(session.find("shot").get<Collider>().velocity()).asDegrees(), WithinAbs(-90, 0.01));
    session.tap(Pad::Start);
    CHECK(session.game.screen() == Screen::Paused);
}

TEST_CASE("A frozen game moves only by single steps") {
    Session session{{.mode = "balls"}};
    session.tap(Key::P);
    const std::uint64_t frozen = session.engine.steps();
    session.engine.step(10);
    session.tap(Key::N);
    session.engine.step(10);
    CHECK(session.engine.steps() == frozen + 1);
}

TEST_CASE("A lost game ends, saves its score and can be played again") {
    Session session{{.mode = "arcade"}};
    // A ship that stays in one place may never be hit, so this one wanders.
    const std::array keys{Key::Right, Key::Up, Key::Left, Key::Up, Key::Down};
    for (std::size_t seconds = 0; seconds < 600 && session.game.screen() == Screen::Playing; ++seconds)
        session.hold(keys[seconds % keys.size()], 60);
    REQUIRE(session.game.screen() == Screen::Ended);
    CHECK(session.figure("score") > 0);
    CHECK(HighScore{session.folder / ""}.best() == session.figure("score"));
    session.tap(Key::Enter);
    CHECK(session.game.screen() == Screen::Playing);
    CHECK(session.find("ship").alive());
}

TEST_CASE("Balls lose 0.1% of their speed a step, and go from 20 to 20,000") {
    Session session{{.mode = "balls"}};
    const auto energy = [&] {
        double sum = 0;
        for (const BodyId ball : session.world.bodies())
            sum += dot(session.world.velocity(ball), session.world.velocity(ball));
        return sum;
    };
    CHECK(session.world.bodyCount() == 20);
    const double before = energy();
    session.engine.step(300);
    CHECK_THAT(energy() / before, WithinRel(std::pow(0.999, 2 * 300), 1e-3));
    for (int i = 0; i < 10; ++i)
        session.tap(Key::Up);
    CHECK(session.world.bodyCount() == 20'000);
}

TEST_CASE("A billiard ball goes where it is aimed, loses 1.5% a step, and rewinds exactly") {
    Session session{{.mode = "billiards"}};
    const Object cue = session.find("ball");
    const Vec2 start = cue.position();
    session.click(start);
    session.click(start + Vec2{0, -50});
    const Vec2 velocity = cue.get<Collider>().velocity();
    CHECK_THAT(angleOf(velocity).asDegrees(), WithinAbs(-90, 0.01));
    const std::uint64_t shot = session.world.hash();
    session.engine.step(10);
    CHECK_THAT(cue.get<Collider>().velocity().y / velocity.y, WithinRel(std::pow(0.985, 10), 1e-4));
    session.engine.step(20);
    CHECK(session.world.hash() != shot);
    session.hold(Key::R, 60);
    CHECK(cue.position() == start);
}

TEST_CASE("A potted ball scores, and comes back on rewinding") {
    Session session{{.mode = "billiards"}};
    const Object cue = session.find("ball");
    session.click(cue.position());
    session.click(session.find("pocket").position());
    session.engine.step(60);
    CHECK_FALSE(cue.alive());
    CHECK(session.figure("score") == 1);
    session.hold(Key::R, 55);
    CHECK(cue.alive());
}

TEST_CASE("A duellist's slash strikes once a swing") {
    Session session{{.mode = "duel"}};
    const Object player = session.find("player");
    session.input.press(Key::J);
    std::size_t strikes = 0;
    for (int step = 0; step < 300; ++step) {
        session.engine.step();
        for (const Hit& hit : session.world.hits()) {
            if (session.engine.get<CollisionModule>().objectOf(hit.attacker).parent() == player) {
                CHECK(hit.weapon.is("blade"));
                ++strikes;
            }
        }
    }
    CHECK(strikes > 0);
    CHECK(strikes <= 11); // A slash takes 0.47 s.
}

TEST_CASE("Duellists' blades clash, and then strike nothing in that swing") {
    Session session{{.mode = "duel", .autoplay = true}};
    std::size_t clashes = 0;
    for (int step = 0; step < 1800; ++step) {
        session.engine.step();
        for (const Clash& clash : session.world.clashes()) {
            ++clashes;
            CHECK((clash.stopped && clash.partA.is("blade") && clash.partB.is("blade")));
            CHECK(std::ranges::none_of(session.world.hits(), [&](const Hit& hit) { return hit.time >= clash.time; }));
        }
    }
    CHECK(clashes > 0);
}

TEST_CASE("In Pile, a click drops, a drag lifts, F refits and rewinding undoes it all") {
    Session session{{.mode = "pile"}};
    session.engine.step(5);
    const std::size_t bodies = session.world.bodyCount();
    const std::size_t pieces = session.world.pieces(playfield).size();
    session.click({450, 110});
    CHECK(session.world.bodyCount() == bodies + 1);

    const Object thing = session.engine.scene().objects().back();
    session.input.moveMouse(session.world.nearest(thing.position(), 50)->point);
    session.input.press(Mouse::Left);
    session.engine.step();
    session.input.moveMouse({700, 130});
    session.engine.step(60);
    CHECK(length(thing.position() - Vec2{700, 130}) < 10);
    CHECK(thing.get<Collider>().joints().at(0).state().type == JointType::Drag);
    session.input.release(Mouse::Left);

    session.tap(Key::F);
    CHECK(session.world.jointCount() == 0);
    CHECK(session.world.pieces(thing.get<Collider>().body()).size() == 1);
    session.hold(Key::R, 100);
    CHECK(session.world.bodyCount() == bodies);
    CHECK(session.world.pieces(playfield).size() == pieces);
}

TEST_CASE("A duellist jumps up through a ledge, stands on it and drops off") {
    Session session{{.mode = "duel"}};
    const Object player = session.find("player");
    session.engine.step(10);
    session.tap(Key::W);
    session.engine.step(50);
    CHECK_THAT(player.position().y, WithinAbs(15 * 32, 0.5));
    session.tap(Key::S);
    session.engine.step(35);
    CHECK_THAT(player.position().y, WithinAbs(19 * 32, 0.5));
}

TEST_CASE("A high score only rises, also between two copies of the game") {
    const Scratch folder;
    HighScore first{folder / "new"};
    HighScore second{folder / "new"};
    first.submit(900);
    second.submit(300);
    CHECK(HighScore{folder / "new"}.best() == 900);
}

TEST_CASE("A high score is read as an editor saves it") {
    const Scratch folder;
    folder.write("high-score.txt", "\xEF\xBB\xBF 1200\r\n");
    CHECK(HighScore{folder / ""}.best() == 1200);
}

TEST_CASE("A damaged high score is set aside, not lost") {
    const Scratch folder;
    folder.write("high-score.txt", "12,000");
    HighScore score{folder / ""};
    CHECK(score.best() == 0);
    score.submit(5);
    CHECK(readFile(folder / "high-score.txt.damaged") == "12,000");
    CHECK(HighScore{folder / ""}.best() == 5);
}

TEST_CASE("An unknown mode is refused with the list of modes") {
    CHECK_THROWS_WITH(Session{{.mode = "golf"}}, mentions("golf") && mentions("billiards"));
}
