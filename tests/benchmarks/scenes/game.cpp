// A small game. In a corridor, a character runs to and fro and jumps, through a row of sensors. In the room above it,
// crates and balls are kicked about in turn, among platforms and more sensors.
#include "scenes/measures.hpp"

namespace carom::bench {
namespace {

constexpr float corridorTop = 560;
constexpr int stepsPerRun = 300; // From x = 100 to 1100, or back.
constexpr float runSpeed = 200;
constexpr int stepsPerJump = 60;
constexpr std::size_t stepsPerKick = 180; // Of each loose body.

/// The walls around a room, and the ceiling of the corridor along its bottom.
Parts wallsOf(const Rect& room) {
    const auto [left, top] = room.min;
    const auto [right, bottom] = room.max;
    return {Convex::box({left - 64, top - 64}, {right + 64, top}),
            Convex::box({left - 64, bottom}, {right + 64, bottom + 64}), Convex::box({left - 64, top}, {left, bottom}),
            Convex::box({right, top}, {right + 64, bottom}),
            Convex::box({left, corridorTop - 64}, {right, corridorTop})};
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

/// With its character and the gates across the corridor, but with no platform, zone or loose body.
Pile emptyGame(const Rect& room, int gates, int loose) {
    Pile pile{.shapes = {wallsOf(room), {Convex::box({-12, -12}, {12, 12})}, {Convex::circle({}, 10)}},
              .bodies = {{.motion = Pile::Motion::Static, .surface = Pile::Surface{}}},
              .inside = room,
              .gravity = {0, 980},
              .judge = judgeGame};
    Pile::Game& game = pile.game.emplace(Pile::Game{.character = Convex::box({-12, -20}, {12, 20}),
                                                    .start = {100, 700},
                                                    .gates = static_cast<std::size_t>(gates),
                                                    .looseBodies = static_cast<std::size_t>(loose)});
    for (int i = 0; i < gates; ++i) {
        const int x = 150 + 900 * i / gates;
        game.sensors.push_back(Convex::box(whole(x, 580), whole(x + 4, 710)));
    }
    return pile;
}

void addZones(Pile::Game& game, int zones, const Rect& corners) {
    for (int i = 0; i < zones; ++i) {
        const Vec2 corner = game.random.within(corners.min, corners.max);
        game.sensors.push_back(Convex::box(corner, corner + Vec2{60, 60}));
    }
}

/// Crates and bouncy balls take turns.
void addLooseBody(Pile& pile, Vec2 position, float friction) {
    const bool isCrate = pile.bodies.size() % 2 == 1;
    pile.bodies.push_back(
        {.shape = isCrate ? 1U : 2U, .position = position, .surface = Pile::Surface{friction, isCrate ? 0 : 0.5F}});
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
    const int gates = bodies / 5;
    const int zones = bodies / 10;
    const int loose = bodies - gates - zones - 2;
    Pile pile = emptyGame({{0, 0}, {1280, 720}}, gates, loose);
    for (int i = 0; i < 3; ++i)
        pile.shapes[0].push_back(Convex::box(whole(150 + 400 * i, 330), whole(330 + 400 * i, 354)));
    addZones(*pile.game, zones, {{20, 100}, {1200, 420}});
    for (int i = 0; i < loose; ++i) {
        const int place = i * 150 / loose;
        addLooseBody(pile, whole(60 + 40 * (place % 30), 60 + 50 * (place / 30)), 0.6F);
    }
    return pile;
}

Pile makePlatformer() {
    constexpr int floors = 18;
    constexpr int perFloor = 100;
    Pile pile = emptyGame({{0, -1808}, {6400, 720}}, 40, floors * perFloor);
    pile.tileSize = 16;
    addZones(*pile.game, 100, {{20, -1800}, {6320, 420}});
    for (int floor = 0; floor < floors; ++floor) {
        const int top = 496 - 128 * floor; // The lowest is the ceiling of the corridor.
        if (floor > 0)
            pile.shapes[0].push_back(Convex::box(whole(0, top), whole(6400, top + 16)));
        for (int i = 0; i < perFloor; ++i)
            addLooseBody(pile, whole(200 + 60 * i, top - 16), 0.02F);
    }
    return pile;
}

} // namespace carom::bench
