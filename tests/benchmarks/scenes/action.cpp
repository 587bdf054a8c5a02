// The scenes without a solver. Their expected counts come from brute force in double precision.
#include "scenes/scenes.hpp"

#include <algorithm>

namespace carom::bench {
namespace {

constexpr Rect arena{{0, 0}, {8192, 6144}};
constexpr Rect graveyard{{0, 0}, {4096, 3072}};
constexpr Rect waters{{128, 128}, {3968, 3968}};

/// Moves by `move`, and turns back at the edges of `area`.
void walk(Vec2& position, Vec2& move, const Rect& area) {
    position += move;
    if ((position.x < area.min.x && move.x < 0) || (position.x > area.max.x && move.x > 0))
        move.x = -move.x;
    if ((position.y < area.min.y && move.y < 0) || (position.y > area.max.y && move.y > 0))
        move.y = -move.y;
}

/// In float32 a graze may move a count, so 0.01% is allowed.
template <typename Number>
Figure checked(std::string name, Number measured, double expected) {
    const auto value = static_cast<double>(measured);
    const double error = std::abs(value - expected) / expected;
    return {std::move(name), value, error <= 1e-4, error <= 1e-2};
}

Convex fighterPart(int part, Random& random) {
    const Vec2 center = part < static_cast<int>(Crowd::hurtParts)
                            ? whole(20 * (part / 4) - 20, 24 * (part % 4) - 36) + random.within({-3, -3}, {3, 3})
                            : random.within({-36, -40}, {36, 40});
    if (part % 3 == 0) {
        const Vec2 half = random.within({6, 8}, {10, 12});
        return Convex::box(center - half, center + half);
    }
    if (part % 3 == 1) {
        const Vec2 half = random.polar(4, 8);
        return Convex::capsule(center - half, center + half, random.between(4, 6));
    }
    return Convex::circle(center, random.between(6, 10));
}

std::size_t poseOf(std::size_t fighter, std::size_t step) {
    return 8 * (fighter / 32 % 4) + (step + fighter) / 4 % 8;
}

Convex shipPart(int part, Random& random) {
    const float phase = random.between(0, tau);
    const Vec2 center = whole(20 * (part % 6) - 50, 16 * (part / 6) - 24);
    Convex polygon{.count = static_cast<std::uint8_t>(3 + part % 4)};
    for (std::size_t k = 0; k < polygon.count; ++k) {
        const Vec2 outward = heading(phase + static_cast<float>(k) * tau / static_cast<float>(polygon.count));
        polygon.corners[k] = center + Vec2{12 * outward.x, 10 * outward.y};
    }
    return polygon;
}

void spawn(Bullets::Bullet& bullet) {
    bullet.position = bullet.random.within(Bullets::field.min, Bullets::field.max);
    bullet.move = bullet.random.polar(5, 50);
}

bool isNearAShip(Vec2 point, const Fleet& fleet) {
    return std::ranges::any_of(fleet.ships, [&](const Fleet::Ship& ship) {
        const Vec2 apart = point - ship.position;
        return apart.x * apart.x + apart.y * apart.y < 70 * 70;
    });
}

} // namespace

Crowd::Crowd() : poses(32), fighters(2000) {
    Random random{2};
    for (Parts& pose : poses)
        for (int part = 0; part < static_cast<int>(parts); ++part)
            pose.push_back(fighterPart(part, random));
    for (std::size_t i = 0; i < fighters.size(); ++i) {
        fighters[i].position = random.within(arena.min, arena.max);
        fighters[i].move = random.within({-2, -2}, {2, 2});
        fighters[i].pose = poseOf(i, 0);
    }
}

void Crowd::advance() {
    ++step;
    for (std::size_t i = 0; i < fighters.size(); ++i) {
        Fighter& fighter = fighters[i];
        walk(fighter.position, fighter.move, arena);
        fighter.poseChanged = fighter.pose != poseOf(i, step);
        fighter.pose = poseOf(i, step);
    }
}

Figures Crowd::judge() const {
    return {checked("begins", begins, swept ? 150'391 : 139'505)};
}

Skeletons::Skeletons() : fighters(500) {
    Random random{9};
    for (Fighter& fighter : fighters) {
        fighter.position = random.within(graveyard.min, graveyard.max);
        fighter.move = random.within({-2, -2}, {2, 2});
        fighter.phase = random.between(0, tau);
    }
}

/// Bone p bends by 0.5 sin(phase + 0.1 step + p). The sine of the sum spares every engine 16 sines for each fighter.
void Skeletons::advance() {
    ++step;
    std::array<Vec2, parts> lags{};
    for (std::size_t p = 0; p < parts; ++p)
        lags[p] = heading(static_cast<float>(p)) / 2;
    for (Fighter& fighter : fighters) {
        walk(fighter.position, fighter.move, graveyard);
        const Vec2 wave = heading(fighter.phase + 0.1F * static_cast<float>(step));
        for (std::size_t p = 0; p < parts; ++p)
            fighter.bends[p] = wave.y * lags[p].x + wave.x * lags[p].y;
    }
}

std::array<Skeletons::Bone, Skeletons::parts> Skeletons::bonesOf(const Fighter& fighter) {
    std::array<Bone, parts> bones{};
    float angle = 0;
    for (std::size_t p = 0; p < parts; ++p) {
        const bool isFirst = p % limbBones == 0;
        angle = (isFirst ? angleOfLimb(p / limbBones) : angle) + fighter.bends[p];
        bones[p] = {isFirst ? Vec2{} : bones[p - 1].end(), heading(angle)};
    }
    return bones;
}

Figures Skeletons::judge() const {
    return {checked("begins", begins, 12'719)};
}

Fleet::Fleet() : hulls(4), ships(200) {
    Random random{3};
    for (Parts& hull : hulls)
        for (int part = 0; part < static_cast<int>(parts); ++part)
            hull.push_back(shipPart(part, random));
    for (std::size_t i = 0; i < ships.size(); ++i) {
        ships[i].hull = i % hulls.size();
        ships[i].position = random.within(waters.min, waters.max);
        ships[i].move = random.within({-2, -2}, {2, 2});
        ships[i].angle = random.between(0, tau);
        ships[i].turn = random.between(-0.02F, 0.02F);
    }
}

void Fleet::advance() {
    for (Ship& ship : ships) {
        walk(ship.position, ship.move, waters);
        ship.angle += ship.turn;
    }
}

Bullets::Bullets() {
    Random seeds{33};
    for (int i = 0; i < 20'000; ++i)
        spawn(bullets.emplace_back(Bullet{Random{seeds.next()}}));
}

void Bullets::respawn(Bullet& bullet, const Strike* strike) {
    ++(strike != nullptr ? hits : left);
    if (strike != nullptr)
        ++hitsByPart[strike->part];
    spawn(bullet);
}

Figures Bullets::judge() const {
    return {checked("hits", hits, 191'132), checked("left", left, 53'334)};
}

void Rays::prepare() {
    Fleet ahead = fleet;
    ahead.advance();
    for (Line& line : lines) {
        do
            line.origin = random.within(Bullets::field.min, Bullets::field.max);
        while (isNearAShip(line.origin, ahead));
        line.move = reach * heading(random.between(0, tau));
    }
}

void Rays::record(Strike strike) {
    ++hits;
    partSum += strike.part;
    distanceSum += strike.fraction * reach;
}

Figures Rays::judge() const {
    return {checked("hits", hits, 580'994), checked("mean_distance", distanceSum / static_cast<double>(hits), 265.96),
            checked("part_sum", partSum, 6'627'126)};
}

} // namespace carom::bench
