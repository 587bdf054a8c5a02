/// Balls of different mass, pockets that are sensors, and a shape cast that shows where a shot will go.
#include "common/rewind.hpp"

#include <cmath>
#include <limits>

namespace game {
namespace {

constexpr Rect cloth{{110, 112}, {1170, 632}};
constexpr std::array<Vec2, 6> pockets{{{110, 112}, {640, 100}, {1170, 112}, {110, 632}, {640, 644}, {1170, 632}}};
const float damping = -60 * std::log(1 - 0.015F); // So a ball rolls its speed divided by this.

// Components, so that rewinding takes them back too.
struct Ball {
    float radius = 0;
};
struct Potted {
    std::uint64_t count = 0;
};

class Billiards final : public Mode {
public:
    explicit Billiards(Stage& stage) : m_stage(stage), m_table(stage.engine.scene().spawn("table").setZ(-1)) {
        stage.world().setWalls(Walls{cloth, 0, 1});
        m_table.add<Potted>();
        m_table.onDraw([this](Canvas& canvas, const Transform&) { drawTable(canvas); });
        for (const Vec2 pocket : pockets) {
            stage.engine.scene()
                .spawn("pocket", pocket)
                .add<Collider>(circle(18).as(Role::Sensor), BodyType::Static)
                .onBegin([this](const CollisionEvent& touch) { pot(touch.other); });
        }
        rack();
    }

    void update(float /*seconds*/) override {
        if (m_rewind.update(m_stage))
            return;
        if (balls().size() < 2)
            rack();
        if (m_stage.autoplay)
            playAlone();
        else
            readInput();
    }

    void drawHud(Canvas& canvas) const override {
        drawHeader(canvas, "BILLIARDS", m_cue ? "Aim with the mouse: further is harder" : "Click any ball");
        drawRow(canvas, {240, 17}, 110, "Potted", grouped(score()), palette::gold);
        m_rewind.draw(canvas);
    }

    std::uint64_t score() const override { return m_table.get<Potted>().count; }

private:
    [[nodiscard]] std::vector<Object> balls() const { return m_stage.engine.scene().objectsWith<Ball>(); }

    void rack() {
        for (const Object ball : balls())
            ball.destroy();
        addBall({340, cloth.center().y}, 24, palette::white);
        for (int column = 0; column < 5; ++column) {
            for (int row = -column; row <= column; row += 2) {
                const Color color = palette::bright.at(m_stage.random.below(palette::bright.size()));
                addBall({800 + 50 * static_cast<float>(column), cloth.center().y + 29 * static_cast<float>(row)},
                        m_stage.random.between(14, 28), color);
            }
        }
    }

    /// Mass comes from area, and so from the object's scale.
    void addBall(Vec2 position, float radius, Color color) {
        const Object ball =
            m_stage.spawn("ball", "playgrounds/ball.png", position).setScale({radius / 32, radius / 32});
        ball.get<Sprite>().setColor(color);
        ball.add<Ball>(radius);
        ball.add<Collider>(BodyDef{.hitbox = circle({32, 32}, 32), .friction = 0, .restitution = 1, .damping = damping})
            .onBegin([this, radius](const CollisionEvent& touch) {
                m_stage.play("clack", std::min(1.0F, touch.impulse / 1e6F), 20 / radius);
            });
    }

    void pot(Object ball) {
        if (!ball || m_rewind.isActive())
            return;
        ++m_table.get<Potted>().count;
        m_stage.particles.explosion(ball.position(), 20, ball.get<Sprite>().color());
        m_stage.play("pickup", 0.6F);
        ball.destroy();
    }

    void readInput() {
        const Input& input = m_stage.input();
        m_aim = m_stage.engine.mouseInWorld();
        if (input.wasPressed(Mouse::Right))
            m_cue = {};
        if (!input.wasPressed(Mouse::Left))
            return;
        if (m_cue)
            shoot();
        else if (const auto under = m_stage.collision.overlap(m_aim, {.roles = Role::Solid}))
            m_cue = under->object;
    }

    /// Aims for a second and watches for two: the first ball at another, then any ball at a pocket.
    void playAlone() {
        const std::vector<Object> all = balls();
        const Object other = all[1 + m_stage.random.below(all.size() - 1)];
        if (m_steps % 360 == 0) {
            m_cue = all.front();
            m_aim = other.position() + m_stage.random.vector(0, 14);
        } else if (m_steps % 360 == 180) {
            m_cue = other;
            m_aim = std::ranges::min(pockets, {}, [&](Vec2 pocket) { return length(pocket - other.position()); });
        }
        if (++m_steps % 180 == 60 && m_cue)
            shoot();
    }

    [[nodiscard]] Vec2 shotVelocity() const { return (m_aim - m_cue.position()) * 3; }

    void shoot() {
        m_cue.get<Collider>().setVelocity(shotVelocity());
        m_stage.play("hit", 0.5F);
        m_cue = {};
    }

    /// Draws a ball's way up to the first thing that it meets, and returns that.
    std::optional<ObjectHit> drawRoll(Canvas& canvas, Object ball, Vec2 from, Vec2 velocity, Object passes = {}) const {
        const BodyId other = passes ? passes.get<Collider>().body() : BodyId{};
        const float radius = ball.get<Ball>().radius - 0.1F; // A hair less, to be clear of what it rests against.
        const ShapeCast roll{Circle{{}, radius}, {from}, velocity / damping};
        auto hit = m_stage.collision.cast(roll, {.roles = Role::Solid,
                                                 .ignore = ball.get<Collider>().body(),
                                                 .accept = [other](BodyId body, Part) { return body != other; }});
        const Vec2 end = from + roll.move * (hit ? hit->fraction : 1);
        canvas.line(from, end, ball.get<Sprite>().color().faded(0.8F), 2);
        canvas.strokeCircle(end, radius, ball.get<Sprite>().color().faded(0.8F), 2);
        return hit;
    }

    void drawPreview(Canvas& canvas) const {
        const World& world = m_stage.world();
        const Vec2 velocity = shotVelocity();
        canvas.strokeCircle(m_cue.position(), m_cue.get<Ball>().radius + 5, palette::gold, 2);
        const std::optional<ObjectHit> hit = drawRoll(canvas, m_cue, m_cue.position(), velocity);
        if (!hit)
            return;
        const MovingMass cue{velocity * (1 - hit->fraction), world.mass(m_cue.get<Collider>().body()).mass};
        const MovingMass struck{{}, hit->object ? world.mass(hit->body).mass : std::numeric_limits<float>::infinity()};
        const auto [cueAfter, struckAfter] = bounce(cue, struck, -hit->normal);
        const Vec2 impact = m_cue.position() + velocity / damping * hit->fraction + hit->normal * 0.2F;
        drawRoll(canvas, m_cue, impact, cueAfter, hit->object);
        if (hit->object)
            drawRoll(canvas, hit->object, hit->object.position(), struckAfter, m_cue);
    }

    void drawTable(Canvas& canvas) const {
        canvas.strokeRect(grown(cloth, 19), palette::iron, 38);
        canvas.fillRect(cloth, rgb(0x0f3a48));
        drawCourt(canvas, cloth);
        for (const Vec2 pocket : pockets) {
            canvas.fillCircle(pocket, 26, palette::ink);
            canvas.strokeCircle(pocket, 26, palette::steel, 2);
        }
        if (m_cue)
            drawPreview(canvas);
    }

    Stage& m_stage;
    Object m_table;
    Object m_cue; ///< The ball that is being aimed, if any.
    Vec2 m_aim;
    Rewind m_rewind;
    std::uint64_t m_steps = 0;
};

} // namespace

ModeInfo billiardsMode() {
    return {"billiards",
            "Billiards",
            "Exact bounces, a shape cast for a preview, and rewinding",
            {{"Click", "pick a ball, then shoot"}, {"Right click", "let go"}, {"Hold R", "rewind"}},
            startMode<Billiards>};
}

} // namespace game
