/// An arena shooter in which banked shots hit harder and score more.
#include "arcade/autopilot.hpp"
#include "arcade/target.hpp"
#include "arcade/waves.hpp"

namespace game {
namespace {

Arena buildArena(Stage& stage) {
    stage.world().setWalls(Walls{playfield, 0, 0});
    addStars(stage.engine, playfield);
    addBackdrop(stage.engine, [](Canvas& canvas) { drawCourt(canvas, playfield); });
    return {.stage = stage, .prey = playfield.center() + Vec2{-480, 0}};
}

class Arcade final : public Mode {
public:
    explicit Arcade(Stage& stage) : m_arena(buildArena(stage)), m_waves(m_arena), m_mouse(stage.input().mouse()) {
        spawnShip(m_arena, m_arena.prey);
    }

    void update(float seconds) override {
        m_waves.update(seconds);
        if (m_arena.ship)
            m_arena.ship.get<Ship>().setHelm(m_arena.stage.autoplay ? autopilot(m_arena) : readHelm());
    }

    void drawHud(Canvas& canvas) const override {
        canvas.text(grouped(m_arena.score), {playfield.min.x, 8}, {36, palette::gold});
        canvas.text("WAVE " + std::to_string(m_arena.wave), {200, 17}, {22, palette::steel});
        m_waves.drawBanner(canvas);
        drawBossHealth(canvas);
        if (m_arena.ship)
            drawShipState(canvas, m_arena.ship.get<Ship>());
    }

    std::uint64_t score() const override { return m_arena.score; }

    Figures figures() const override {
        return {{"wave", m_arena.wave}, {"banked_kills", m_arena.bankedKills}, {"bosses_beaten", m_arena.bossesBeaten}};
    }

    std::optional<std::string> ending() const override {
        return m_arena.ship ? std::nullopt : std::optional<std::string>{"GAME OVER"};
    }

private:
    /// The right stick and the arrow keys aim and fire at once. The mouse takes the aim back when it is used.
    Helm readHelm() {
        const Input& input = m_arena.stage.input();
        const Vec2 stick =
            input.stick(Stick::Right) + Vec2{input.axis(Key::Left, Key::Right), input.axis(Key::Up, Key::Down)};
        Helm helm{.thrust = m_arena.stage.steering(),
                  .aim = m_arena.ship.get<Ship>().helm().aim,
                  .fire = input.isDown(Mouse::Left) || input.isDown(Key::Space) || input.isDown(Pad::RightBumper)};
        if (std::exchange(m_mouse, input.mouse()) != input.mouse() || input.isDown(Mouse::Left))
            m_aimsWithMouse = true;
        if (stick != Vec2{}) {
            m_aimsWithMouse = false;
            helm.aim = angleOf(stick);
            helm.fire = true;
        } else if (m_aimsWithMouse) {
            helm.aim = angleOf(m_arena.stage.engine.mouseInWorld() - m_arena.prey);
        }
        return helm;
    }

    void drawIcon(Canvas& canvas, std::string_view picture, Pose pose) const {
        const Texture texture = m_arena.stage.engine.assets().texture(picture);
        canvas.image(texture, Transform::from(pose, {0.75F, 0.75F}, texture.size() / 2));
    }

    void drawShipState(Canvas& canvas, const Ship& ship) const {
        for (int i = 0; i < ship.lives(); ++i)
            drawIcon(canvas, "arcade/ship.png", {{1244 - 36 * static_cast<float>(i), 27}, degrees(-90)});
        for (const auto& [power, x] : {std::pair{Power::Spread, 900.0F}, {Power::Rapid, 990.0F}}) {
            if (const float left = ship.secondsLeft(power); left > 0) {
                drawIcon(canvas, pictureOf(power), {{x, 27}});
                drawMeter(canvas, {{x + 18, 24}, {x + 68, 30}}, left / Ship::powerSeconds, palette::cyan);
            }
        }
    }

    void drawBossHealth(Canvas& canvas) const {
        if (const Object boss = m_arena.stage.engine.scene().find("boss")) {
            canvas.text("CORE", {420, 18}, {18, palette::red});
            drawMeter(canvas, {{468, 21}, {840, 33}}, boss.get<Target>().healthLeft(), palette::red);
        }
    }

    Arena m_arena;
    Waves m_waves;
    Vec2 m_mouse;
    bool m_aimsWithMouse = false;
};

} // namespace

ModeInfo arcadeMode() {
    return {"arcade",
            "Arcade",
            "An arena shooter: banked shots hit harder and score more",
            {{"WASD", "fly", "left stick"},
             {"Mouse", "aim"},
             {"Click", "fire", "right bumper"},
             {"Arrows", "aim and fire", "right stick"}},
            startMode<Arcade>};
}

} // namespace game
