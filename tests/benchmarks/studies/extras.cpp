// What the other things of a game add to a large scene, which should be about what they would cost alone.
#include "engines/carom.hpp"
#include "studies/studies.hpp"

#include <carom/collision/mover.hpp>

namespace carom::bench {
namespace {

constexpr int ballsPerSide = 100;
constexpr float arenaSide = 24 * ballsPerSide;
constexpr Vec2 arenaMiddle{arenaSide / 2, arenaSide / 2};

using EachStep = std::function<void()>;

struct Extra {
    std::string name;
    /// Adds it to a world that has these balls. Returns what the game then does before each step, if anything.
    EachStep (*add)(World&, std::vector<BodyId>& balls);
};

void scatterStatic(World& world, const Hitbox& hitbox, int count) {
    Random random{2};
    for (int i = 0; i < count; ++i)
        world.create(
            {.type = BodyType::Static, .hitbox = hitbox, .position = random.within({}, {arenaSide, arenaSide})});
}

EachStep addSensor(World& world, std::vector<BodyId>& /*balls*/) {
    scatterStatic(world, box({100, 100}).as(Role::Sensor), 1);
    return {};
}

EachStep addCoins(World& world, std::vector<BodyId>& /*balls*/) {
    scatterStatic(world, circle(8).as(Role::Sensor), 300);
    return {};
}

EachStep addField(World& world, std::vector<BodyId>& /*balls*/) {
    scatterStatic(world, box({100, 100}).field({.push = {1000, 0}}), 1);
    return {};
}

/// Its tiles line the walls from outside.
EachStep addTileMap(World& world, std::vector<BodyId>& /*balls*/) {
    constexpr int side = static_cast<int>(arenaSide) / 16 + 4;
    TileGrid grid{.columns = side, .rows = side, .tiles = {box({8, 8}, {16, 16})}};
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            grid.cells.push_back(row % (side - 1) == 0 || column % (side - 1) == 0 ? 1 : 0);
    world.create({.type = BodyType::Static, .hitbox = tileGrid(std::move(grid)), .position = {-32, -32}});
    return {};
}

EachStep addCharacter(World& world, std::vector<BodyId>& /*balls*/) {
    const BodyId body = world.create({.type = BodyType::Kinematic, .hitbox = box({24, 40}), .position = {100, -84}});
    return [&world, body, mover = Mover{}]() mutable { mover.move(world, body, {100, 20}); };
}

EachStep addRay(World& world, std::vector<BodyId>& /*balls*/) {
    return [&world] { static_cast<void>(world.cast(Ray{arenaMiddle, {600, 200}})); };
}

EachStep addHurtParts(World& world, std::vector<BodyId>& balls) {
    for (const BodyId ball : balls)
        world.setHitbox(ball, group({world.hitbox(ball), circle(4).as(Role::Hurt)}));
    return {};
}

EachStep addTurnover(World& world, std::vector<BodyId>& balls) {
    return [&world, &balls, random = Random{3}]() mutable {
        BodyId& ball = balls[random.next() % balls.size()];
        const BodyDef def = world.describe(ball);
        world.destroy(ball);
        ball = world.create(def);
    };
}

/// The world with the extra and one without take turns, so that the load of the machine falls on both.
Row extraRow(const Extra& extra, const WorldSettings& settings) {
    constexpr int turns = 30;
    constexpr int stepsPerTurn = 5;
    const Pile pile = makeBalls(ballsPerSide, ballsPerSide);
    World plain{settings};
    World world{settings};
    populate(plain, pile);
    std::vector<BodyId> balls = populate(world, pile);
    std::erase_if(balls, [&](BodyId body) { return world.type(body) != BodyType::Dynamic; });
    const EachStep eachStep = extra.add(world, balls);
    const auto timeTurn = [](World& timed, const EachStep& before) {
        return millisecondsOf([&] {
            for (int step = 0; step < stepsPerTurn; ++step) {
                if (before)
                    before();
                timed.step();
            }
        });
    };
    std::vector<double> ratios(turns);
    for (double& ratio : ratios) {
        const double without = timeTurn(plain, {});
        ratio = timeTurn(world, eachStep) / without;
    }
    return {{"beside 10,000 balls", extra.name}, {"times_the_step", median(std::move(ratios))}};
}

} // namespace

Table studyExtras(const Setup& setup) {
    const std::array<Extra, 8> extras{{{"a character", addCharacter},
                                       {"a ray in each step", addRay},
                                       {"a ball replaced in each step", addTurnover},
                                       {"a sensor", addSensor},
                                       {"300 sensors", addCoins},
                                       {"a field", addField},
                                       {"a tile map around them", addTileMap},
                                       {"a Hurt part on each", addHurtParts}}};
    Table table;
    for (const Extra& extra : extras)
        table.push_back(extraRow(extra, setup.settings));
    return table;
}

} // namespace carom::bench
