// A platformer on assets/platformer/level.tmx. The arrow keys walk and crouch, and Space jumps or, with Down, drops.
#pragma once

#include <carom/collision_plugin/level.hpp>

#include <algorithm>

namespace carom::example {

/// Add it to an engine that has no CollisionModule yet.
class Platformer final : public Module {
public:
    Level level;
    TileLayer ground;
    Object hero;
    int coins = 0;
    int wounds = 0;
    bool won = false;

    explicit Platformer(Engine& engine) : Module(engine) {
        engine.add<CollisionModule>({.gravity = {0, gravity}});
        level = spawnLevel(engine, "platformer/level.tmx");
        ground = level.layer("ground");
        engine.get<CollisionModule>().world().setWalls(Walls{{{0, -200}, {level.map.bounds.max.x, 1000}}});
        addMachines();
        hero = engine.scene().spawn("hero").setOrigin({6, 24});
        hero.add<Sprite>(SpriteSheet::grid(engine.assets().texture("platformer/hero.png"), {12, 24})).setFrame(0);
        hero.add<Collider>(m_standing)
            .setMover({.stepHeight = 6, .pushes = true, .mass = 300, .strength = 4e5F, .cornerCorrection = 4})
            .onHurt([this](const HitEvent&) { ++wounds; });
        hero.onUpdate([this](Object, float seconds) { steer(hero.get<Collider>(), seconds); });
        respawn();
    }

private:
    static constexpr float gravity = 980;
    static constexpr MaterialId ice = 1;

    void addMachines() {
        level.object("lift").onUpdate([speed = -50.F](Object lift, float) mutable {
            speed = lift.position().y < 144 ? 50 : lift.position().y > 240 ? -50 : speed;
            lift.get<Collider>().setVelocity({0, speed});
        });
        level.object("crawler").onUpdate([speed = 30.F](Object self, float) mutable {
            auto& crawler = self.get<Collider>();
            speed = crawler.tryMove({speed * 20, 0}).floor ? speed : -speed; // It looks before it steps.
            crawler.moveAndSlide({speed, 60});
        });
        // The wheel's body stands still. Its deck is a part that is posed.
        const Object wheel = engine().scene().spawn("wheel", level.map.object("wheel").pose.position);
        wheel.add<Collider>(box({0, 2}, {40, 4}).named("deck").oneWay());
        wheel.onUpdate([turn = Angle{}](Object self, float seconds) mutable {
            turn += degrees(60 * seconds);
            self.get<Collider>().setPartPose("deck", {direction(turn) * 44});
        });
        wheel.onDraw([wheel](Canvas& canvas, const Transform&) {
            const auto& collider = wheel.get<Collider>();
            const Vec2 deck = collider.world().partTransform(collider.body(), "deck").translation;
            canvas.line(wheel.position(), deck, rgb(0x3E4468), 3);
            canvas.fillRect({deck - Vec2{20, 0}, deck + Vec2{20, 4}}, rgb(0x92A0C2));
        });
    }

    void respawn() {
        Vec2 place = level.map.object("start").pose.position;
        while (place.y > 0 && !hero.get<Collider>().fitsAt(place)) // A crate may have been left there.
            place.y -= 4;
        hero.teleport(place);
        m_velocity = {};
    }

    void steer(Collider& collider, float seconds) {
        const Input& input = engine().input();
        const bool crouches = input.isDown(Key::Down) || (m_crouching && !collider.fitsWith(m_standing));
        if (crouches != m_crouching)
            collider.setHitbox(crouches ? m_crouched : m_standing);
        m_crouching = crouches;
        hero.get<Sprite>().setFrame(crouches ? 1 : 0);

        const std::optional<Surface> floor = collider.mover().last().floor;
        const float way = input.axis(Key::Left, Key::Right);
        const float grip = (floor && floor->material == ice ? 150.F : 1500.F) * seconds;
        m_velocity += {std::clamp(way * (crouches ? 60.F : 110.F) - m_velocity.x, -grip, grip), gravity * seconds};
        if (way != 0)
            hero.setScale({way, 1});
        if (floor && input.wasPressed(Key::Space) && input.isDown(Key::Down))
            collider.dropThrough();
        else if (floor && input.wasPressed(Key::Space))
            m_velocity.y = -340 + std::min(floor->velocity.y, 0.F);

        const MoveResult move = collider.moveAndSlide(m_velocity);
        m_velocity = move.velocity;
        if (move.ceiling && ground.owns(move.ceiling->body))
            bump(*move.ceiling->cell);
        if (move.crushed || hero.position().y > level.map.bounds.max.y + 100)
            respawn();
    }

    /// The tile's properties in Tiled say what a knock from below does to it.
    void bump(Cell cell) {
        coins += ground.property(cell, "coins").empty() ? 0 : std::stoi(ground.property(cell, "coins"));
        if (const std::string next = ground.property(cell, "becomes"); !next.empty())
            ground.setTile(cell, static_cast<TileGid>(std::stoul(next)));
    }

    /// Coins and the flag are tile objects that have no body.
    void update(float /*seconds*/) override {
        for (const Object thing : level.root.children()) {
            if (length(thing.position() - hero.position()) > 14)
                continue;
            won = won || thing.name() == "flag";
            if (thing.name() == "coin") {
                thing.destroy();
                ++coins;
            }
        }
        engine().camera() = {{std::clamp(hero.position().x, 240.F, level.map.bounds.max.x - 240), 144}, 2};
    }

    void draw(Canvas& canvas) override {
        // The shadow falls on what the hero would land on.
        const QueryFilter landing{
            .roles = Role::Solid,
            .ignoreAlso = {hero.get<Collider>().body(), level.object("crawler").get<Collider>().body()},
            .respectOneWay = true,
            .ignoreStart = true};
        const Vec2 feet = hero.transform(canvas).apply(hero.origin());
        if (const auto below = engine().get<CollisionModule>().cast(Ray{feet - Vec2{0, 1}, {0, 120}}, landing))
            canvas.fillRect({below->point - Vec2{5, 0}, below->point + Vec2{5, 1.5F}}, rgb(0).faded(0.4F));
        canvas.setSpace(Space::Screen);
        const std::string score = "Coins " + std::to_string(coins) + "   Wounds " + std::to_string(wounds);
        canvas.text(won ? score + "   You win!" : score, {16, 12}, {.size = 32});
    }

    Hitbox m_standing = box({6, 12}, {12, 24}).as(Role::Solid | Role::Hurt);
    Hitbox m_crouched = box({6, 17}, {12, 14}).as(Role::Solid | Role::Hurt);
    Vec2 m_velocity;
    bool m_crouching = false;
};

} // namespace carom::example
