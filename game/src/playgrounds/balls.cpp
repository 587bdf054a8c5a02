/// Many balls in a box, and what the broad phase saves. The balls are bodies of the World, with no objects.
#include "common/mode.hpp"
#include "common/plot.hpp"

#include <cmath>

namespace game {
namespace {

constexpr Rect court{{40, 68}, {640, 668}};
constexpr std::array<std::size_t, 10> counts{20, 50, 100, 200, 500, 1000, 2000, 5000, 10'000, 20'000};
constexpr std::size_t reporters = 20; // Events cost time, so only these ask for them.

class Balls final : public Mode {
public:
    explicit Balls(Stage& stage) : m_stage(stage) {
        stage.world().setWalls(Walls{court, 0, 1});
        addBackdrop(stage.engine, [this](Canvas& canvas) { drawBalls(canvas); });
        fill();
    }

    void update(float /*seconds*/) override {
        World& world = m_stage.world();
        const StageTimes& times = world.stageTimes();
        m_tests.add({static_cast<float>(allPairs()), static_cast<float>(world.counters().bodyPairs)});
        m_times.add(
            {times.sweep + times.pairs + times.contacts + times.solve + times.impacts + times.report, times.pairs});
        for (const TouchEvent& event : world.bodyEvents()) {
            if (event.phase == TouchPhase::Begin && world.contains(event.a) && world.contains(event.b))
                bounced(event.point);
        }
        if (!m_stage.autoplay)
            readInput();
        else if (++m_steps % 1200 == 0)
            fill();
    }

    void drawHud(Canvas& canvas) const override {
        drawHeader(canvas, "BALLS", "Each loses 0.1% of its speed a step");
        drawRow(canvas, {680, 70}, 240, "Balls", grouped(m_balls.size()));
        drawRow(canvas, {1000, 70}, 240, "Broad phase", nameOf(m_stage.world().settings().broadPhase), palette::mint);
        m_tests.draw(canvas, {{680, 108}, {1240, 380}});
        m_times.draw(canvas, {{680, 396}, {1240, 668}});
    }

    std::uint64_t score() const override { return m_bounces; }

private:
    /// Puts the balls on a grid, smaller if they would cover more than a fifth of the box.
    void fill() {
        World& world = m_stage.world();
        for (const BodyId ball : std::exchange(m_balls, {}))
            world.destroy(ball);
        const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(counts[m_level])));
        const float spacing = court.size().x / static_cast<float>(columns);
        m_radius = std::min(16.0F, spacing / 4);
        BodyDef ball{.name = "ball", .hitbox = circle(m_radius), .friction = 0, .restitution = 1};
        ball.damping = -60 * std::log(1 - 0.001F);
        for (std::size_t i = 0; i < counts[m_level]; ++i) {
            const std::size_t row = i / columns;
            ball.position =
                court.min + Vec2{static_cast<float>(i % columns) + 0.5F, static_cast<float>(row) + 0.5F} * spacing;
            ball.velocity = m_stage.random.vector(8, 22) * m_radius;
            ball.report = i < reporters ? Report::Contacts : Report::None;
            m_balls.push_back(world.create(ball));
        }
    }

    void readInput() {
        const Input& input = m_stage.input();
        const std::size_t before = m_level;
        if ((input.wasPressed(Key::Up) || input.wasPressed(Pad::RightBumper)) && m_level + 1 < counts.size())
            ++m_level;
        if ((input.wasPressed(Key::Down) || input.wasPressed(Pad::LeftBumper)) && m_level > 0)
            --m_level;
        if (m_level != before || input.wasPressed(Key::Space) || input.wasPressed(Pad::A))
            fill();
    }

    void bounced(Vec2 point) {
        ++m_bounces;
        if (m_balls.size() == reporters) {
            m_stage.particles.ring(point, m_radius, palette::white.faded(0.6F));
            m_stage.play("clack", 0.25F);
        }
    }

    void drawBalls(Canvas& canvas) const {
        drawCourt(canvas, court);
        const Texture picture = m_stage.engine.assets().texture("playgrounds/ball.png");
        const float scale = 2 * m_radius / picture.size().x;
        for (std::size_t i = 0; i < m_balls.size(); ++i) {
            const Vec2 at = m_stage.world().position(m_balls[i]);
            // In bands, to show how they mix.
            const Color color = palette::bright[i * palette::bright.size() / m_balls.size()];
            canvas.image(picture, Transform::from({at}, {scale, scale}, picture.size() / 2), color);
        }
    }

    [[nodiscard]] std::size_t allPairs() const { return m_balls.size() * (m_balls.size() - 1) / 2; }

    Stage& m_stage;
    std::vector<BodyId> m_balls;
    std::size_t m_level = 0; ///< In `counts`.
    float m_radius = 0;
    std::uint64_t m_bounces = 0;
    std::uint64_t m_steps = 0;
    Plot m_tests{"Pairs tested in a step", {"n(n-1)/2", "tested"}, 0, 9};
    Plot m_times{"Milliseconds a step", {"whole step", "broad phase"}, -3, 3};
};

} // namespace

ModeInfo ballsMode() {
    return {"balls",
            "Balls",
            "From 20 balls to 20,000, on four broad phases",
            {{"Up/Down", "more or fewer balls", "bumpers"}, {"Space", "start again", "A"}},
            startMode<Balls>};
}

} // namespace game
