/// The rules of pinball: joints, materials, fields and impact events, on a table that is a Tiled map.
#include "pinball/player.hpp"

#include <algorithm>
#include <cmath>

namespace game {
namespace {

constexpr int ballsInAGame = 3;
constexpr std::uint64_t mostBonus = 5;
constexpr float ballSaveSeconds = 8;
constexpr float captureSeconds = 0.9F; // That the magnet holds a ball before multiball starts.
constexpr float mostShaking = 2.5F;    // A nudge adds 1, which fades in two seconds.

/// What the player has to do next.
enum class Goal : std::uint8_t { Targets, Magnet, Multiball };

class Pinball final : public Mode {
public:
    explicit Pinball(Stage& stage) : m_stage(stage), m_table(stage) {
        stage.world().setWalls(Walls{grown(stage.engine.bounds(), 100)}); // Far outside the table's own.
        addStars(stage.engine, stage.engine.bounds());
        for (const Object ball : m_table.all("ball")) {
            ball.get<Collider>()
                .onImpact([this](const CollisionEvent& blow) { strike(blow); })
                .onBegin([this](const CollisionEvent& touch) {
                    if (touch.kind == TouchKind::Sensor)
                        enter(touch.self, touch.other);
                });
        }
        setGoal(Goal::Targets);
    }

    void update(float seconds) override {
        Buttons buttons = m_stage.autoplay ? m_player.choose(m_table, m_stage.random) : readButtons();
        if (m_tilted || ending())
            buttons.left = buttons.right = false;
        m_table.work(buttons, seconds);
        m_shaking = std::max(0.0F, m_shaking - seconds / 2);
        m_saveSeconds = std::max(0.0F, m_saveSeconds - (m_launched ? seconds : 0));
        countSpins();
        if (m_goal == Goal::Magnet)
            watchMagnet(seconds);
        if (m_goal == Goal::Multiball && m_table.balls().size() < 2)
            setGoal(Goal::Targets);
        if (m_goal == Goal::Targets)
            raiseTargets();
        if (m_table.balls().empty() && !ending())
            m_table.serve();
    }

    void drawHud(Canvas& canvas) const override {
        drawScore(canvas);
        drawGoals(canvas);
    }

    std::uint64_t score() const override { return m_score; }
    Figures figures() const override { return {{"multiballs", m_multiballs}}; }

    std::optional<std::string> ending() const override {
        return m_ball > ballsInAGame ? std::optional<std::string>{"GAME OVER"} : std::nullopt;
    }

private:
    [[nodiscard]] std::uint64_t multiplier() const { return m_bonus * (m_goal == Goal::Multiball ? 2 : 1); }

    Buttons readButtons() {
        const Input& input = m_stage.input();
        const auto anyOf = [&](bool (Input::*ask)(Button) const, std::array<Button, 3> buttons) {
            return std::ranges::any_of(buttons, [&](Button button) { return (input.*ask)(button); });
        };
        constexpr std::array<Button, 3> left{Key::Left, Key::A, Pad::LeftBumper};
        constexpr std::array<Button, 3> right{Key::Right, Key::D, Pad::RightBumper};
        if (anyOf(&Input::wasPressed, left) != anyOf(&Input::wasPressed, right))
            shiftLanes(anyOf(&Input::wasPressed, left));
        if (anyOf(&Input::wasPressed, {Key::Up, Key::W, Pad::Y}))
            nudge();
        return {anyOf(&Input::isDown, left), anyOf(&Input::isDown, right),
                anyOf(&Input::isDown, {Key::Space, Key::Down, Pad::A})};
    }

    void award(std::uint64_t points, Vec2 at) {
        if (points == 0 || m_tilted)
            return;
        m_launched = true;
        m_score += points * multiplier();
        if (points >= 200)
            m_stage.particles.label(at, grouped(points * multiplier()), palette::gold);
    }

    void strike(const CollisionEvent& blow) {
        auto* const fixture = blow.other.find<Fixture>();
        const bool sounds = fixture != nullptr && !fixture->sound.empty();
        const float loudness = fixture != nullptr && fixture->points > 0 ? 0.5F : 0.1F;
        m_stage.play(sounds ? fixture->sound : "clack", std::min(1.0F, loudness + blow.speed / 1200),
                     0.9F + blow.speed / 5000);
        if (fixture == nullptr)
            return;
        if (fixture->kick > 0 && !m_tilted) {
            auto& ball = blow.self.get<Collider>();
            ball.applyImpulse(blow.normal * (-fixture->kick * ball.mass()));
            m_stage.particles.sparks(blow.point, {.color = palette::gold, .count = 6});
        }
        if (fixture->kick > 0 || fixture->flash == 0) // A ball that rattles on a thing scores once.
            award(fixture->points, blow.point);
        fixture->flash = 1;
        if (fixture->kind == "target")
            dropTarget(blow.other);
    }

    void enter(Object ball, Object sensor) {
        auto* const fixture = sensor.find<Fixture>();
        if (fixture == nullptr)
            return;
        if (!fixture->sound.empty())
            m_stage.play(fixture->sound, 0.7F);
        if (fixture->flash == 0)
            award(fixture->points, middleOf(ball));
        fixture->flash = 1;
        if (fixture->kind == "lane")
            lightLane(*fixture);
        if (fixture->kind == "drain" && isOn(ball))
            drain(ball);
    }

    void lightLane(Fixture& lane) {
        lane.lit = true;
        const std::vector<Object> lanes = m_table.all("lane");
        if (!std::ranges::all_of(lanes, [](Object other) { return other.get<Fixture>().lit; }))
            return;
        for (const Object other : lanes) {
            other.get<Fixture>().lit = false;
            m_stage.particles.ring(middleOf(other), 40, palette::mint);
        }
        m_bonus = std::min(m_bonus + 1, mostBonus);
        m_stage.play("pickup");
    }

    void shiftLanes(bool leftwards) const {
        std::vector<Object> lanes = m_table.all("lane");
        if (!leftwards)
            std::ranges::reverse(lanes);
        for (std::size_t i = 1; i < lanes.size(); ++i)
            std::swap(lanes[i - 1].get<Fixture>().lit, lanes[i].get<Fixture>().lit);
    }

    /// A spinner scores for each half turn.
    void countSpins() {
        const std::vector<Object> spinners = m_table.all("spinner");
        m_spins.resize(spinners.size());
        for (std::size_t i = 0; i < spinners.size(); ++i) {
            if (std::abs((spinners[i].angle() - m_spins[i]).asDegrees()) < 180)
                continue;
            m_spins[i] = spinners[i].angle();
            const auto& fixture = spinners[i].get<Fixture>();
            award(fixture.points, middleOf(spinners[i]));
            m_stage.play("tick", 0.6F);
        }
    }

    void setGoal(Goal goal) {
        m_goal = goal;
        m_captured = 0;
        for (const Object magnet : m_table.all("magnet"))
            magnet.get<Collider>().setEnabled(goal == Goal::Magnet);
        if (goal == Goal::Targets)
            m_sunken = m_table.all("target");
    }

    void dropTarget(Object target) {
        target.get<Collider>().setEnabled(false);
        m_stage.particles.ring(middleOf(target), 30, palette::gold);
        if (std::ranges::none_of(m_table.all("target"), isOn)) {
            setGoal(Goal::Magnet);
            m_stage.play("pickup");
        }
    }

    /// One that has a ball over it waits.
    void raiseTargets() {
        std::erase_if(m_sunken, [&](Object target) {
            auto& collider = target.get<Collider>();
            if (m_stage.world().fitsAt(collider.body(), target.placement().pose))
                collider.setEnabled(true);
            return isOn(target);
        });
    }

    void watchMagnet(float seconds) {
        for (const Object magnet : m_table.all("magnet")) {
            for (const Object ball : m_table.balls()) {
                if (length(middleOf(ball) - middleOf(magnet)) > 12)
                    continue;
                m_captured += seconds;
                if (m_captured > captureSeconds)
                    return startMultiball(ball);
            }
        }
    }

    /// An explosion under the captured ball throws it back up, and the others come in through the portals.
    void startMultiball(Object captured) {
        setGoal(Goal::Multiball);
        ++m_multiballs;
        award(5000, middleOf(captured));
        const float mass = captured.get<Collider>().mass();
        const Vec2 center = middleOf(captured) + Vec2{m_stage.random.between(-14, 14), 22};
        m_stage.collision.explode({.center = center, .radius = 40, .falloff = 120, .impulsePerWidth = 45 * mass});
        m_stage.particles.explosion(center, 50, palette::violet);
        m_stage.play("blast", 0.7F);
        m_stage.play("wave");
        for (const Vec2 portal : m_table.spots("portal"))
            if (m_table.addBall(portal))
                m_stage.particles.explosion(portal, 20, palette::cyan);
    }

    void nudge() {
        m_shaking += 1;
        m_tilted = m_tilted || m_shaking > mostShaking;
        m_stage.particles.shake(5);
        m_stage.play("hit", 0.6F, 0.6F);
        const Vec2 jolt{m_stage.random.between(-70, 70), -90};
        for (const Object ball : m_table.balls())
            ball.get<Collider>().setVelocity(ball.get<Collider>().velocity() + jolt);
    }

    void drain(Object ball) {
        ball.get<Collider>().setEnabled(false);
        if (!m_table.balls().empty())
            return;
        const bool saved = m_saveSeconds > 0 && !m_tilted;
        m_stage.particles.label(middleOf(ball) - Vec2{0, 60}, saved ? "BALL SAVED" : "BALL LOST", palette::white);
        m_stage.play(saved ? "pickup" : "over", 0.7F);
        m_saveSeconds = saved ? 0 : ballSaveSeconds;
        m_launched = m_tilted = false;
        if (saved)
            return;
        ++m_ball;
        m_bonus = 1;
    }

    void drawScore(Canvas& canvas) const {
        drawPanel(canvas, {{40, 372}, {340, 676}});
        canvas.text("PINBALL", {playfield.min.x, 10}, {32, palette::white});
        canvas.text("SCORE", {60, 390}, {22, palette::mint});
        canvas.text(grouped(m_score), {320, 414}, {48, palette::gold, Align::Right});
        drawRow(canvas, {60, 480}, 260, "Ball",
                std::to_string(std::min(m_ball, ballsInAGame)) + " of " + std::to_string(ballsInAGame));
        drawRow(canvas, {60, 510}, 260, "Multiplier", grouped(multiplier()).insert(0, 1, 'x'), palette::gold);
        canvas.text("Ball save", {60, 552}, {20, palette::steel});
        drawMeter(canvas, {{60, 580}, {320, 590}}, m_saveSeconds / ballSaveSeconds, palette::mint);
        canvas.text("Plunger", {60, 610}, {20, palette::steel});
        drawMeter(canvas, {{60, 638}, {320, 648}}, m_table.pull(), palette::red);
        if (m_tilted)
            canvas.text("TILT", {190, 280}, {64, palette::red, Align::Center});
    }

    void drawGoals(Canvas& canvas) const {
        constexpr std::array<std::array<std::string_view, 2>, 3> goals{{{"TARGETS", "Drop all the gold targets"},
                                                                        {"MAGNET", "Let it catch the ball"},
                                                                        {"MULTIBALL", "Everything scores double"}}};
        drawPanel(canvas, {{940, 372}, {1240, 676}});
        for (std::size_t i = 0; i < goals.size(); ++i) {
            const bool isNow = i == static_cast<std::size_t>(m_goal);
            const Vec2 at{960, 390 + 68 * static_cast<float>(i)};
            canvas.text(goals[i][0], at, {28, isNow ? palette::gold : palette::iron});
            canvas.text(goals[i][1], at + Vec2{0, 32}, {18, isNow ? palette::white : palette::steel});
        }
        canvas.text("Light all the top lanes for\na higher multiplier. The\nflippers move their lights.", {960, 604},
                    {18, palette::mint});
    }

    Stage& m_stage;
    Table m_table;
    PinballPlayer m_player;
    Goal m_goal = Goal::Targets;
    std::vector<Object> m_sunken; ///< Targets that are yet to come back up.
    std::vector<Angle> m_spins;   ///< Of each spinner, when it last scored.
    std::uint64_t m_score = 0;
    std::uint64_t m_bonus = 1;
    std::uint64_t m_multiballs = 0;
    int m_ball = 1;
    float m_saveSeconds = ballSaveSeconds; ///< They start to run when the ball first scores.
    float m_captured = 0;                  ///< Seconds.
    float m_shaking = 0;
    bool m_launched = false;
    bool m_tilted = false;
};

} // namespace

ModeInfo pinballMode() {
    return {"pinball",
            "Pinball",
            "Joints, materials and fields, on a table made in Tiled",
            {{"Left/Right", "flip", "bumpers"}, {"Hold Space", "plunger", "A"}, {"Up", "nudge", "Y"}},
            startMode<Pinball>};
}

} // namespace game
