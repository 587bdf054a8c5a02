/// Two sword fighters on a Tiled map. Their pictures, clips and hit and hurt boxes all come from one Aseprite export.
#include "common/mode.hpp"

#include <carom/collision_plugin/level.hpp>

#include <cmath>

namespace game {
namespace {

constexpr int fullHealth = 14;
constexpr float stature = 1.25F;

struct Orders {
    float walk = 0; ///< -1 to 1.
    bool jump = false;
    bool drop = false;
    std::string_view move{}; ///< "slash", "sweep", "guard" or none.
};

/// The object is a capsule that walks the level. Its child is the figure, which turns round, strikes and is struck.
class Fighter final : public Component {
public:
    Orders orders;
    Object rival;
    int health = fullHealth;

    Fighter(Object object, Stage& stage, Color color)
        : Component(object), m_stage(stage),
          m_figure(stage.engine.scene().spawn("figure").setParent(object).setOrigin({80, 108})) {
        object.add<Collider>(capsule({0, -66}, {0, -13}, 13).layer({1}).mask({0}))
            .setMover({.maxSlope = degrees(50), .stepHeight = 6, .snapDistance = 10});
        m_figure.add<Sprite>("duel/fighter.json").setColor(color).play("idle");
        const auto parrying = [](const Hitbox& blade) { return blade.clash(); };
        m_figure.add<Collider>(stage.collision.load("duel/fighter.json").changePart("blade", parrying))
            .onHurt([this](const HitEvent& hit) { hurt(hit); })
            .onClash([this](const ClashEvent& clash) { recoil(clash); });
    }

    [[nodiscard]] const std::string& clip() const { return m_figure.get<Sprite>().clip(); }
    /// About to slash, or in the first frame of a slash, when another can still meet it.
    [[nodiscard]] bool isWindingUp() const {
        const auto& sprite = m_figure.get<Sprite>();
        return isCommitted() ? sprite.frame() == sprite.sheet().clip("slash").frames.front() : orders.move == "slash";
    }

private:
    void update(float seconds) override {
        auto& collider = object().get<Collider>();
        const bool free = health > 0 && !isCommitted();
        const bool grounded = collider.mover().onFloor();
        const float wanted = free && orders.move.empty() ? orders.walk * 280 : 0;
        m_velocity.x += (wanted - m_velocity.x) * (free && grounded ? 14.0F : 4.0F) * seconds;
        m_velocity.y += 1900 * seconds;
        if (free && grounded && orders.jump)
            m_velocity.y = -730;
        if (free && grounded && orders.drop)
            collider.dropThrough();
        m_velocity = collider.moveAndSlide(m_velocity).velocity;
        if (free)
            act(collider.mover().onFloor());
    }

    [[nodiscard]] bool isCommitted() const {
        return m_figure.get<Sprite>().isPlaying() && (clip() == "slash" || clip() == "sweep" || clip() == "reel");
    }

    /// The hitbox follows the sprite's frame and the figure's scale, and each clip is a new swing.
    void act(bool grounded) {
        auto& sprite = m_figure.get<Sprite>();
        const bool running = orders.walk != 0 && orders.move.empty();
        const float ahead = running ? orders.walk : rival.position().x - object().position().x;
        m_figure.setScale({std::copysign(stature, ahead), stature});
        if (orders.move.empty()) {
            sprite.play(grounded ? (running ? "run" : "idle") : (m_velocity.y < 0 ? "jump" : "fall"));
        } else {
            sprite.restart(orders.move);
            if (orders.move != "guard")
                m_stage.play("swing", 0.6F);
        }
    }

    /// Both fighters hear of a clash, which has already stopped both blades.
    void recoil(const ClashEvent& clash) {
        const float back = -std::copysign(1.0F, m_figure.scale().x);
        m_velocity = {300 * back, -120};
        m_figure.get<Sprite>().restart("reel");
        m_stage.particles.sparks(clash.point,
                                 {.color = palette::gold, .count = 14, .speed = 260, .drift = {90 * back, -60}});
        if (back < 0) {
            m_stage.particles.ring(clash.point, 34, palette::white);
            m_stage.particles.label(clash.point - Vec2{0, 40}, "clash", palette::gold);
            m_stage.play("clink", 1, 1.3F);
        }
    }

    void hurt(const HitEvent& hit) {
        if (health == 0)
            return;
        const bool blocked = hit.part.is("guard");
        const float away = std::copysign(1.0F, hit.attacker.scale().x);
        m_velocity = blocked ? Vec2{160 * away, 0} : Vec2{330 * away, -220};
        m_stage.particles.explosion(hit.point, 16, blocked ? palette::gold : palette::red);
        m_stage.particles.label(object().position() - Vec2{0, 85}, blocked ? "blocked" : std::string{hit.part.name()},
                                palette::white);
        m_stage.play(blocked ? "clink" : "hit");
        if (blocked) {
            hit.attacker.get<Sprite>().restart("reel");
            return;
        }
        health = std::max(0, health - (hit.part.is("head") ? 2 : 1));
        m_figure.get<Sprite>().restart(health > 0 ? "reel" : "down");
    }

    Stage& m_stage;
    Object m_figure;
    Vec2 m_velocity;
};

Orders readOrders(const Stage& stage) {
    const Input& input = stage.input();
    Orders orders{.walk = stage.steering().x,
                  .jump = input.wasPressed(Key::W) || input.wasPressed(Key::Space) || input.wasPressed(Pad::A),
                  .drop = stage.steering().y > 0.7F};
    if (input.isDown(Key::J) || input.isDown(Pad::X))
        orders.move = "slash";
    else if (input.isDown(Key::K) || input.isDown(Pad::Y))
        orders.move = "sweep";
    else if (input.isDown(Key::L) || input.isDown(Pad::B))
        orders.move = "guard";
    return orders;
}

/// Closes in and sweeps under a guard. Sometimes it meets a slash with its own, guards against it, or jumps a sweep.
Orders botOrders(const Fighter& bot, Random& random) {
    const Vec2 gap = bot.rival.position() - bot.object().position();
    const auto& rival = bot.rival.get<Fighter>();
    if (rival.health == 0)
        return {};
    const bool inReach = length(gap) < 150;
    if (inReach && rival.isWindingUp() && random.chance(0.35F))
        return {.move = "slash"};
    if (inReach && rival.clip() == "slash" && (bot.clip() == "guard" || random.chance(0.3F)))
        return {.move = "guard"};
    if (inReach && rival.clip() == "sweep" && random.chance(0.3F))
        return {.walk = std::copysign(0.85F, gap.x), .jump = true};
    if (std::abs(gap.x) > 92 || std::abs(gap.y) > 50) {
        return {.walk = std::abs(gap.x) > 70 ? std::copysign(0.85F, gap.x) : 0,
                .jump = gap.y < -60 && random.chance(0.3F),
                .drop = gap.y > 50};
    }
    if (random.chance(0.4F))
        return {.move = rival.clip() == "guard" || random.chance(0.3F) ? "sweep" : "slash"};
    return {.walk = std::abs(gap.x) < 40 ? -std::copysign(0.85F, gap.x) : 0};
}

/// Sends a platform to and fro, as its properties in the map say.
void startLift(const Level& level, std::string_view name) {
    const auto number = [&](const char* key) { return std::stof(level.map.object(name).properties.at(key)); };
    const Object lift = level.object(name);
    lift.get<Collider>().setType(BodyType::Kinematic);
    lift.onUpdate([start = lift.position(), travel = Vec2{number("travel_x"), number("travel_y")},
                   period = number("seconds"), phase = Angle{}](Object self, float seconds) mutable {
        phase += degrees(360 * seconds / period);
        self.setPosition(start + travel * (1 - direction(phase).x) / 2);
    });
}

class Duel final : public Mode {
public:
    explicit Duel(Stage& stage) : m_stage(stage) {
        addStars(stage.engine, stage.engine.bounds());
        addBackdrop(stage.engine, drawMountains);
        const Level level = spawnLevel(stage.engine, "duel/level.tmx");
        stage.world().setWalls(Walls{level.map.bounds});
        // Before the fighters, so that each step moves the platforms first.
        startLift(level, "elevator");
        startLift(level, "ferry");
        m_player = &addFighter(level, "player", palette::cyan);
        m_bot = &addFighter(level, "bot", palette::orange);
        m_player->rival = m_bot->object();
        m_bot->rival = m_player->object();
    }

    void update(float /*seconds*/) override {
        const bool thinks = ++m_steps % 5 == 0; // A bot that reacted every step could not be beaten.
        if (!m_stage.autoplay)
            m_player->orders = readOrders(m_stage);
        else if (thinks)
            m_player->orders = botOrders(*m_player, m_stage.random);
        if (thinks)
            m_bot->orders = botOrders(*m_bot, m_stage.random);
    }

    void drawHud(Canvas& canvas) const override {
        canvas.text("DUEL", {640, 10}, {32, palette::white, Align::Center});
        canvas.text("YOU", {20, 16}, {22, palette::cyan});
        canvas.text("BOT", {1260, 16}, {22, palette::orange, Align::Right});
        drawMeter(canvas, {{70, 20}, {560, 34}}, static_cast<float>(m_player->health) / fullHealth, palette::cyan);
        drawMeter(canvas, {{720, 20}, {1210, 34}}, static_cast<float>(m_bot->health) / fullHealth, palette::orange);
    }

    std::uint64_t score() const override { return static_cast<std::uint64_t>(fullHealth - m_bot->health); }

    std::optional<std::string> ending() const override {
        if (m_player->health > 0 && m_bot->health > 0)
            return {};
        return m_player->health > 0 ? "YOU WIN" : "YOU LOSE";
    }

private:
    Fighter& addFighter(const Level& level, const std::string& name, Color color) {
        return m_stage.engine.scene().spawn(name, level.map.object(name).pose.position).add<Fighter>(m_stage, color);
    }

    Stage& m_stage;
    Fighter* m_player = nullptr;
    Fighter* m_bot = nullptr;
    std::uint64_t m_steps = 0;
};

} // namespace

ModeInfo duelMode() {
    return {"duel",
            "Duel",
            "Animated hit and hurt boxes, on slopes and moving platforms",
            {{"A/D", "run", "left stick"},
             {"W", "jump", "A"},
             {"S", "drop", "down"},
             {"J", "slash", "X"},
             {"K", "sweep", "Y"},
             {"L", "guard", "B"}},
            startMode<Duel>};
}

} // namespace game
