// A brick breaker with no asset files. The arrow keys move the paddle, and Space serves.
#pragma once

#include <carom/collision_plugin/collision_module.hpp>

#include <algorithm>
#include <array>
#include <string>

namespace carom::example {

/// Add it to an engine of `Breakout::size` that has no CollisionModule yet.
class Breakout final : public Module {
public:
    static constexpr Vec2 size{800, 600};
    static constexpr float ballRadius = 7;
    static constexpr float ballSpeed = 480;
    static constexpr float paddleSpeed = 720;

    struct Brick {
        int points = 0;
        Color color;
    };

    explicit Breakout(Engine& engine) : Module(engine) {
        engine.add<CollisionModule>({.walls = engine.bounds()});
        addPaddle();
        addGutter();
        newGame();
    }

    [[nodiscard]] int score() const { return m_score; }
    [[nodiscard]] int lives() const { return m_lives; }

private:
    static constexpr Vec2 paddleSize{110, 14};
    static constexpr Vec2 brickSize{72, 22};

    static void paintBox(Object object, Vec2 extent, Color color) {
        object.onDraw([extent, color](Canvas& canvas, const Transform& drawn) {
            canvas.fillRect({drawn.apply(-extent / 2), drawn.apply(extent / 2)}, color);
        });
    }

    void addPaddle() {
        m_paddle = engine().scene().spawn("paddle", {size.x / 2, size.y - 50});
        paintBox(m_paddle, paddleSize, rgb(0xCDD9E5));
        m_paddle.add<Collider>(box(paddleSize)).onBegin([](const CollisionEvent& touch) {
            // A moving paddle would change the ball's speed, so the game sets it, and aims by where the ball landed.
            const Vec2 offset = touch.other.position() - touch.self.position();
            const float aim = std::clamp(offset.x / (paddleSize.x / 2), -1.0F, 1.0F);
            const float heading = offset.y < 0 ? -90 + 60 * aim : 90 - 60 * aim;
            touch.other.get<Collider>().setVelocity(direction(degrees(heading)) * ballSpeed);
        });
        m_paddle.onUpdate([](Object self, float seconds) {
            constexpr float margin = paddleSize.x / 2 + 2 * ballRadius + 1; // Never crush the ball against a wall.
            const float x = self.position().x;
            const float wanted = x + self.engine().input().axis(Key::Left, Key::Right) * paddleSpeed * seconds;
            self.move(Vec2{std::clamp(wanted, margin, size.x - margin) - x, 0});
        });
    }

    void addGutter() {
        const Object gutter = engine().scene().spawn("gutter", {size.x / 2, size.y});
        gutter.add<Collider>(box({size.x, 4}).as(Role::Sensor), BodyType::Static)
            .onBegin([this](const CollisionEvent& touch) {
                if (!touch.wall) { // A sensor reports the walls too.
                    m_ball.destroy();
                    --m_lives;
                }
            });
    }

    void addBrick(Vec2 position, Brick kind) {
        const Object brick = engine().scene().spawn("brick", position);
        brick.add<Brick>(kind);
        paintBox(brick, brickSize, kind.color);
        brick.add<Collider>(box(brickSize), BodyType::Static).onBegin([this](const CollisionEvent& touch) {
            m_score += touch.self.get<Brick>().points;
            touch.self.destroy(); // The ball has already bounced.
        });
    }

    void newGame() {
        m_score = 0;
        m_lives = 3;
        for (const Object brick : engine().scene().objectsWith<Brick>())
            brick.destroy();
        constexpr std::array rows{Brick{50, rgb(0xE5534B)}, Brick{40, rgb(0xF0883E)}, Brick{30, rgb(0xE3C341)},
                                  Brick{20, rgb(0x57AB5A)}, Brick{10, rgb(0x539BF5)}};
        float y = 100;
        for (const Brick& kind : rows) {
            for (int column = 0; column < 10; ++column)
                addBrick({58 + 76 * static_cast<float>(column), y}, kind);
            y += 26;
        }
    }

    void serve() {
        m_ball = engine().scene().spawn("ball", m_paddle.position() - Vec2{0, 20});
        m_ball.onDraw([](Canvas& canvas, const Transform& drawn) {
            canvas.fillCircle(drawn.apply(Vec2{}), ballRadius, rgb(0xFFFFFF));
        });
        m_ball.add<Collider>(circle(ballRadius), BodyType::Dynamic)
            .setRestitution(1)
            .setFriction(0)
            .setVelocity(direction(degrees(-70)) * ballSpeed);
    }

    [[nodiscard]] bool won() const { return engine().scene().objectsWith<Brick>().empty(); }

    void update(float /*seconds*/) override {
        if (m_ball.alive()) {
            if (won())
                m_ball.destroy();
        } else if (engine().input().wasPressed(Key::Space)) {
            if (won() || m_lives == 0)
                newGame();
            serve();
        }
    }

    void draw(Canvas& canvas) override {
        canvas.text("Score " + std::to_string(m_score), {20, 16}, {.size = 32});
        canvas.text("Lives " + std::to_string(m_lives), {size.x - 20, 16}, {.size = 32, .align = Align::Right});
        if (m_ball.alive())
            return;
        const std::string ending = m_lives == 0 ? "Game over" : "";
        canvas.text((won() ? "You win" : ending) + "\nSpace serves, the arrow keys move", size / 2,
                    {.size = 32, .align = Align::Center});
    }

    Object m_paddle;
    Object m_ball;
    int m_score = 0;
    int m_lives = 0;
};

} // namespace carom::example
