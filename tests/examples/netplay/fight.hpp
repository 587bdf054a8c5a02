// The game: two fighters with swords and darts, among crates and a lamp on a chain. It knows nothing of networks.
#pragma once

#include <carom/collision/mover.hpp>

namespace carom::netplay {

/// What one player holds during one step.
struct Buttons {
    bool left = false;
    bool right = false;
    bool jump = false;
    bool slash = false;
    bool fire = false;

    bool operator==(const Buttons&) const = default;
};

using Inputs = std::array<Buttons, 2>;

struct Fighter {
    BodyId body;
    std::int32_t damage = 0; ///< That it has taken.
    std::int32_t reload = 0; ///< Steps until it can fire again.
};

/// The game's own state. It has handles and numbers, and no pointers, so it can be copied and sent.
struct Match {
    std::array<Fighter, 2> fighters{};
    std::uint64_t step = 0;
    std::uint64_t history = 0; ///< Sums up the world's hash after every step so far.
};

class Fight {
public:
    /// Makes the arena. One who joins late does not call this, and loads a world instead.
    void start() {
        world.setGravity({0, gravity});
        world.setWalls(Walls{{{0, 0}, {400, 240}}});
        const TileGrid floor{20, 1, {20, 0}, {0, 20}, {box({10, 10}, {20, 20})}, std::vector<TileId>(20, 1)};
        world.create({.type = BodyType::Static, .hitbox = tileGrid(floor).named("floor"), .position = {0, 220}});
        const Hitbox figure = fighterHitbox();
        for (std::size_t player = 0; player < 2; ++player) {
            match.fighters[player].body = world.create({.name = "fighter",
                                                        .type = BodyType::Kinematic,
                                                        .hitbox = figure,
                                                        .position = {player == 0 ? 150.F : 250.F, 200},
                                                        .frame = 0});
            movers[player] = Mover{{.pushes = true, .mass = 400}};
        }
        for (const Vec2 place : {Vec2{60, 212}, Vec2{60, 196}, Vec2{340, 212}})
            world.create({.name = "crate", .hitbox = box({16, 16}), .position = place});
        const BodyId link = world.create({.hitbox = capsule({0, -30}, {0, 30}, 2), .position = {200, 90}});
        const BodyId lamp = world.create({.name = "lamp", .hitbox = circle(10), .position = {200, 135}});
        world.join({}, link, {.anchor = {200, 60}});
        world.join(link, lamp, {.anchor = {200, 122}});
    }

    /// All that happens depends on the inputs and on the three members below, and on nothing else.
    void step(const Inputs& inputs) {
        for (std::size_t player = 0; player < 2; ++player) {
            walk(match.fighters[player], movers[player], inputs[player]);
            attack(match.fighters[player], inputs[player]);
        }
        world.step();
        for (const Hit& hit : world.hits()) {
            for (Fighter& fighter : match.fighters)
                fighter.damage += hit.target != fighter.body ? 0 : hit.part.is("head") ? 3 : 1;
        }
        for (const BodyId body : world.bodies()) {
            if (world.userData(body) != 0 && world.userData(body) <= match.step)
                world.destroy(body);
        }
        match.history = match.history * 31 + world.hash();
        ++match.step;
    }

    World world;
    std::array<Mover, 2> movers;
    Match match;

private:
    static constexpr float gravity = 980;

    static Hitbox fighterHitbox() {
        const Hitbox body =
            group({box({12, 36}).layer({1}).mask({0}), capsule({0, -4}, {0, 12}, 7).named("torso").as(Role::Hurt),
                   circle({0, -14}, 6).named("head").as(Role::Hurt).priority(1)});
        const Hitbox sword = box({22, 0}, {32, 3}).named("sword").as(Role::Hit).sweep(Sweep::Poses);
        std::vector<HitboxFrame> frames{{body, 0.05F}};
        for (const float angle : {-70.F, -10.F, 50.F})
            frames.push_back({group({body, sword.at({}, degrees(angle))}), 0.05F});
        frames.push_back({body, 0.1F});
        return animated(frames, {{.name = "slash", .first = 0, .last = 4, .repeat = 1}});
    }

    void walk(const Fighter& fighter, Mover& mover, Buttons held) {
        const float way = (held.right ? 1.F : 0.F) - (held.left ? 1.F : 0.F);
        if (way != 0)
            world.setScale(fighter.body, {way, 1});
        const float fall = held.jump && mover.onFloor() ? -380 : mover.last().velocity.y + gravity / 60;
        mover.move(world, fighter.body, {140 * way, fall});
    }

    /// A dart's user data is the step in which it vanishes.
    void attack(Fighter& fighter, Buttons held) {
        if (held.slash && !world.isPlaying(fighter.body))
            world.play(fighter.body, "slash");
        if (--fighter.reload > 0 || !held.fire)
            return;
        fighter.reload = 30;
        world.create({.name = "dart",
                      .hitbox = circle(2).as(Role::Solid | Role::Hit).mask({0}),
                      .position = world.position(fighter.body) + Vec2{0, -8},
                      .velocity = {700 * world.scale(fighter.body).x, -120},
                      .restitution = 0.7F,
                      .hitRules = {.pierce = false, .owner = fighter.body},
                      .userData = match.step + 50});
    }
};

} // namespace carom::netplay
