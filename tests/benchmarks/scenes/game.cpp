// A small game. In a corridor, a character runs to and fro and jumps, through a row of sensors. In the room above it,
// crates and balls are kicked about in turn, among platforms and more sensors.
#include "scenes/measures.hpp"

namespace carom::bench {
namespace {

constexpr Rect gameRoom{{0, 0}, {1280, 720}};
constexpr float corridorTop = 560;
constexpr int stepsPerRun = 300; // From x = 100 to 1100, or back.
constexpr float runSpeed = 200;
constexpr int stepsPerJump = 60;
constexpr std::size_t stepsPerKick = 180; // Of each loose body.

Parts gameLevel() {
    Parts level{Convex::box({-64, -64}, {1344, 0}), Convex::box({-64, 720}, {1344, 784}),
                Convex::box({-64, 0}, {0, 720}), Convex::box({1280, 0}, {1344, 720}),
                Convex::box({0, corridorTop - 64}, {1280, corridorTop})};
    for (int i = 0; i < 3; ++i)
        level.push_back(Convex::box(whole(150 + 400 * i, 330), whole(330 + 400 * i, 354)));
    return level;
}

/// Only the character's count is the same on every engine, since the rest is chaotic.
Figures judgeGame(const Pile& pile, std::span<const Pile::Body> /*before*/) {
    const Pile::Game& game = *pile.game;
    const std::size_t runs = static_cast<std::size_t>(game.step / stepsPerRun);
    const bool passedAll = game.gateBegins >= runs * game.gates &&
                           game.gateBegins <= (runs + (game.step % stepsPerRun != 0 ? 1 : 0)) * game.gates;
    const double escaped = escapedBodies(pile);
    return {{"gate_begins", static_cast<double>(game.gateBegins), passedAll, passedAll},
            {"zone_begins", static_cast<double>(game.zoneBegins)},
            {"contact_begins", static_cast<double>(game.contactBegins)},
            {"escaped", escaped, escaped == 0}};
}

} // namespace

void Pile::Game::advance() {
    ++step;
    kicks.clear();
    const std::size_t turn = static_cast<std::size_t>(step) % stepsPerKick;
    for (std::size_t i = turn * looseBodies / stepsPerKick; i < (turn + 1) * looseBodies / stepsPerKick; ++i)
        kicks.push_back({1 + i, random.within({-250, -700}, {250, -300})});
}

Vec2 Pile::Game::steer(Vec2 velocity) const {
    return {(step - 1) / stepsPerRun % 2 == 0 ? runSpeed : -runSpeed, step % stepsPerJump == 10 ? -350 : velocity.y};
}

Pile makeGame(int bodies) {
    Pile pile{.shapes = {gameLevel(), {Convex::box({-12, -12}, {12, 12})}, {Convex::circle({}, 10)}},
              .bodies = {{.motion = Pile::Motion::Static, .surface = Pile::Surface{}}},
              .inside = gameRoom,
              .gravity = {0, 980},
              .judge = judgeGame};
    const int gates = bodies / 5;
    const int zones = bodies / 10;
    const int loose = bodies - gates - zones - 2;
    Pile::Game& game = pile.game.emplace(Pile::Game{.character = Convex::box({-12, -20}, {12, 20}),
                                                    .start = {100, 700},
                                                    .gates = static_cast<std::size_t>(gates),
                                                    .looseBodies = static_cast<std::size_t>(loose)});
    for (int i = 0; i < gates; ++i) {
        const int x = 150 + 900 * i / gates;
        game.sensors.push_back(Convex::box(whole(x, 580), whole(x + 4, 710)));
    }
    for (int i = 0; i < zones; ++i) {
        const Vec2 corner = game.random.within({20, 100}, {1200, 420});
        game.sensors.push_back(Convex::box(corner, corner + Vec2{60, 60}));
    }
    for (int i = 0; i < loose; ++i) {
        const int place = i * 150 / loose;
        pile.bodies.push_back({.shape = 1 + static_cast<std::size_t>(i % 2),
                               .position = whole(60 + 40 * (place % 30), 60 + 50 * (place / 30)),
                               .surface = Pile::Surface{0.6F, i % 2 == 0 ? 0 : 0.5F}});
    }
    return pile;
}

} // namespace carom::bench
