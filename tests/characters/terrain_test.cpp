// Characters on seeded random terrain, which is built in every way that a game might build it.
#include "walker.hpp"

#include "support/random.hpp"

#include <cstdlib>

using namespace carom;
using namespace carom::test;

namespace {

enum class Build : std::uint8_t { Outline, Segments, BodyPerSegment, Tiles, BodyPerTile };

/// CAROM_TERRAIN_SEEDS asks for a longer search.
std::uint64_t seedCount() {
    const char* asked = std::getenv("CAROM_TERRAIN_SEEDS");
    return asked != nullptr ? std::stoull(asked) : 150;
}

/// A world whose ground follows a line of points from left to right, and a character for it.
struct Terrain {
    explicit Terrain(std::uint64_t seed)
        : random(seed), build(static_cast<Build>(seed % 5)), round(random.chance(0.5F)),
          origin(random.point(random.chance(0.5F) ? 3 : 5000)), width(random.uniform(6, 30)),
          shape(figure(round, width, width * random.uniform(1.1F, 3))) {}

    [[nodiscard]] bool isTiled() const { return build >= Build::Tiles; }

    /// Adds a stretch that is no steeper than `steepest` degrees. On tiles it is one cell wide.
    void addSlope(float steepest) {
        if (isTiled()) {
            const float most = std::floor(2 * std::tan(degrees(steepest + 0.01F).asRadians()));
            const int halves = random.between(-static_cast<int>(most), static_cast<int>(most));
            line.push_back(line.back() + Vec2{16, static_cast<float>(8 * halves)});
            return;
        }
        const float angle = std::clamp(random.uniform(-1.2F, 1.2F), -1.F, 1.F) * steepest;
        const float size = random.chance(0.3F) ? random.uniform(1, 5) : random.uniform(5, 60);
        line.push_back(line.back() + direction(degrees(angle)) * size);
    }

    void addLevel(float way) {
        const int pieces = isTiled() ? static_cast<int>(std::ceil(way / 16)) : 1;
        for (int i = 0; i < pieces; ++i)
            line.push_back(line.back() + Vec2{isTiled() ? 16 : way, 0});
    }

    void make(bool oneWay) {
        const float bottom = std::ranges::max(line, {}, &Vec2::y).y + 16;
        std::vector<Hitbox> pieces;
        TileGrid grid{.rows = 1};
        for (std::size_t i = 0; i + 1 < line.size(); ++i) {
            const Vec2 from = line[i];
            const Vec2 to = line[i + 1];
            if (!isTiled()) {
                pieces.push_back(segment(from, to));
            } else if (to.x > from.x) {
                grid.tiles.push_back(polygon({{0, from.y}, {16, to.y}, {16, bottom}, {0, bottom}}));
                grid.cells.push_back(static_cast<TileId>(++grid.columns));
            }
        }
        if (build == Build::Outline) {
            std::vector<Vec2> outline = line;
            outline.insert(outline.end(), {{line.back().x, bottom}, {0, bottom}});
            addStatic(world, polygon(outline).oneWay(oneWay), origin);
        } else if (build == Build::Segments || build == Build::Tiles) {
            addStatic(world, (isTiled() ? tileGrid(grid) : group(pieces)).oneWay(oneWay), origin);
        }
        for (std::size_t i = 0; build == Build::BodyPerSegment && i < pieces.size(); ++i)
            addStatic(world, segment({}, line[i + 1] - line[i]).oneWay(oneWay), origin + line[i]);
        for (std::size_t i = 0; build == Build::BodyPerTile && i < grid.tiles.size(); ++i)
            addStatic(world, grid.tiles[i].oneWay(oneWay), origin + Vec2{static_cast<float>(16 * i), 0});
    }

    /// px to the nearest solid: negative inside one.
    [[nodiscard]] float gapOf(BodyId body) const {
        const auto nearest = world.nearest(world.pieces(body)[0].shape, 5, {.ignore = body});
        return nearest ? nearest->distance : 5;
    }

    Random random;
    Build build;
    bool round;
    Vec2 origin;
    float width;
    Hitbox shape;
    std::vector<Vec2> line{{}};
    World world;
};

/// Walks to the far end and back at changing speeds. Every step must keep its pace and end on the ground.
void crossAtFullPace(Terrain& terrain, const MoverSettings& settings, float within) {
    Walker hero{terrain.world, terrain.shape, terrain.origin + Vec2{30, -1}, settings};
    hero.walk(0, 4);
    for (const float heading : {1.F, -1.F}) {
        const float end = terrain.origin.x + (heading > 0 ? terrain.line.back().x - 40 : 40);
        while ((end - hero.feet().x) * heading > 0) {
            const float kind = terrain.random.uniform(0, 1);
            const float speed = heading * (kind < 0.2F ? kind * 30 : kind < 0.9F ? kind * 250 : kind * 1200);
            const Vec2 from = hero.feet() - terrain.origin;
            const MoveResult result = hero.move(speed);
            const float gap = terrain.gapOf(hero.body);
            if (!result.floor || result.wall || result.crushed || std::abs(gap) > 0.06F ||
                std::abs(result.moved.x - speed / 60) > within) {
                CAPTURE(from, speed, result.moved, result.floor.has_value(), result.wall.has_value(), gap);
                FAIL("The character lost its pace or its floor.");
            }
        }
    }
    CHECK_THAT(hero.feet().y, WithinAbs(terrain.origin.y, 0.05));
}

} // namespace

TEST_CASE("On ground that it can walk, a character keeps its pace and its floor") {
    const std::uint64_t seed = GENERATE(range(std::uint64_t{0}, seedCount()));
    Terrain terrain{seed};
    const bool oneWay = terrain.random.chance(0.4F);
    const float steepest = terrain.random.chance(0.7F) ? 45 : 58;
    CAPTURE(seed, terrain.round, terrain.width, terrain.origin, oneWay, steepest);
    terrain.addLevel(80);
    for (int i = 0; i < 20; ++i)
        terrain.addSlope(steepest);
    terrain.addLevel(80);
    terrain.make(oneWay);
    crossAtFullPace(terrain, {.maxSlope = degrees(steepest), .stepHeight = seed % 2 == 0 ? 0.F : 4.F}, 0.1F);
}

TEST_CASE("On steps within its height, a character keeps its pace and its floor") {
    const std::uint64_t seed = GENERATE(range(std::uint64_t{0}, seedCount()));
    Terrain terrain{seed};
    CAPTURE(seed, terrain.round, terrain.width, terrain.origin);
    terrain.addLevel(80);
    for (int i = 0; i < 12; ++i) {
        const float lean = terrain.isTiled() || terrain.random.chance(0.5F) ? 0 : terrain.random.uniform(0, 1);
        const float rise = std::clamp(terrain.random.uniform(-7, 7), -6.F, 6.F);
        terrain.line.push_back(terrain.line.back() + Vec2{lean * std::abs(rise), rise});
        terrain.addLevel(terrain.random.uniform(12, 40));
    }
    terrain.addLevel(80);
    terrain.make(false);
    crossAtFullPace(terrain, {.stepHeight = 6, .snapDistance = 6}, 0.2F);
}

TEST_CASE("On rough ground a character stays outside, rises only by a jump or a floor, and can always jump") {
    const std::uint64_t seed = GENERATE(range(std::uint64_t{0}, seedCount()));
    Terrain terrain{seed};
    terrain.addLevel(48);
    for (int i = 0; i < 25; ++i)
        terrain.addSlope(terrain.isTiled() ? 70 : 88);
    terrain.make(false);
    terrain.world.setWalls(Walls{{terrain.origin - Vec2{0, 5000}, terrain.origin + Vec2{terrain.line.back().x, 5000}}});
    const float stepHeight = seed % 2 == 0 ? 0.F : 4.F;
    Walker hero{terrain.world, terrain.shape, terrain.origin + Vec2{20, -1}, {.stepHeight = stepHeight}};
    float speed = 0;
    int hanging = 0;
    for (int step = 0; step < 400; ++step) {
        speed = step % 15 == 0 ? terrain.random.uniform(-200, 400) : speed;
        const std::optional<Surface> stood = hero.mover.last().floor;
        hero.fall = stood && terrain.random.chance(0.1F) ? -terrain.random.uniform(50, 450) : hero.fall;
        const float flight = std::max(-(hero.fall + fallPerStep) / 60, 0.F);
        const Vec2 from = hero.feet() - terrain.origin;
        const MoveResult result = hero.move(speed);
        const float climb = std::abs(speed) / 60 * 1.01F;
        const float allowed = flight > 0              ? std::max(flight, climb)
                              : stood || result.floor ? climb + 2 * stepHeight
                                                      : climb;
        // A round character that has rolled partway off an edge may roll back onto it.
        const bool rollsBack = terrain.round && stood && result.floor && stood->point.y - result.floor->point.y < 0.1F;
        const float gap = terrain.gapOf(hero.body);
        hanging = !result.floor && length(result.moved) < 0.01F ? hanging + 1 : 0;
        if (result.crushed || gap < -0.05F || (result.floor && gap > 0.06F) ||
            (-result.moved.y > allowed + 0.1F && !rollsBack) || hanging > 3) {
            CAPTURE(seed, terrain.round, terrain.width, terrain.origin, step, from, speed, result.moved, gap, hanging);
            FAIL("The character is inside the ground, floats, rose for nothing or hangs in the air.");
        }
    }
    const Vec2 end = hero.feet() - terrain.origin;
    CAPTURE(seed, end);
    REQUIRE(terrain.world.castAny(Ray{hero.feet() - Vec2{0, 1}, {0, 2000}}, {.ignore = hero.body}));
}

TEST_CASE("Seen from above, a character slides along a wall of many pieces as along one") {
    const std::uint64_t seed = GENERATE(range(std::uint64_t{0}, seedCount()));
    Terrain terrain{seed};
    for (int i = 0; i < 40; ++i)
        terrain.addLevel(terrain.random.uniform(1, 16));
    terrain.make(false);
    // Turning the wall's bodies about the origin turns the wall.
    const Angle angle =
        terrain.random.chance(0.3F) ? degrees(45 * terrain.random.between(0, 7)) : terrain.random.angle();
    for (const BodyId body : terrain.world.bodies())
        terrain.world.teleport(body,
                               {terrain.origin + rotated(terrain.world.position(body) - terrain.origin, angle), angle});
    const Vec2 along = direction(angle);
    const Vec2 into = perpendicular(along);
    const BodyId hero = addKinematic(terrain.world, terrain.shape, terrain.origin + along * 100 - into * 100);
    Mover mover{{.up = {}}};
    const float start = dot(mover.move(terrain.world, hero, into * 200, 1).moved, along);
    CAPTURE(seed, terrain.round, terrain.width, terrain.origin, angle.asDegrees());
    REQUIRE_THAT(start, WithinAbs(0, 0.1));
    for (int step = 0; step < 120; ++step) {
        const float pace = terrain.random.uniform(0, 50);
        const MoveResult result = mover.move(terrain.world, hero, along * pace + into * terrain.random.uniform(0, 400));
        if (std::abs(dot(result.moved, along) - pace / 60) > 0.1F || std::abs(terrain.gapOf(hero)) > 0.06F) {
            CAPTURE(step, pace, result.moved, terrain.gapOf(hero));
            FAIL("The character caught on the wall, or left it.");
        }
    }
}

TEST_CASE("Seen from above, a character in a maze stays outside it, and stops only at a wall") {
    const std::uint64_t seed = GENERATE(range(std::uint64_t{0}, seedCount()));
    Terrain terrain{seed};
    Random& random = terrain.random;
    for (int i = 0; i < 30; ++i) {
        const Vec2 cell{static_cast<float>(16 * random.between(-7, 6)), static_cast<float>(16 * random.between(0, 9))};
        addStatic(terrain.world, terrain.isTiled() ? box({8, 8}, {16, 16}) : Hitbox{random.shape(20)},
                  terrain.origin + cell);
    }
    terrain.world.setWalls(Walls{{terrain.origin - Vec2{120, 80}, terrain.origin + Vec2{120, 180}}});
    const BodyId hero =
        addKinematic(terrain.world, terrain.round ? circle(8) : box({16, 16}), terrain.origin - Vec2{0, 60});
    const float correction = seed % 2 == 0 ? 0.F : 4.F;
    Mover mover{{.up = {}, .cornerCorrection = correction}};
    Vec2 velocity;
    for (int step = 0; step < 300; ++step) {
        velocity = step % 12 == 0 ? random.point(500) + Vec2{0, 100} : velocity;
        const MoveResult result = mover.move(terrain.world, hero, velocity);
        const float gap = terrain.gapOf(hero);
        const bool held = length(result.moved) < 0.01F && length(velocity) > 5;
        if (result.crushed || gap < -0.05F || length(result.moved) > length(velocity) / 60 + correction + 0.1F ||
            (held && (!result.wall || gap > 0.06F))) {
            CAPTURE(seed, step, terrain.round, velocity, result.moved, gap);
            FAIL("The character is inside a solid, went too far or stopped at nothing.");
        }
    }
    SUCCEED();
}
