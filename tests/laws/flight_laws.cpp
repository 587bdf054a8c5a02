// Laws of one ball that flies, and bounces off what does not move.
#include "laws.hpp"

#include <algorithm>
#include <cmath>

namespace carom::laws {
namespace {

/// Where a point that runs along a line ends up if it is mirrored at `low` and at `high`.
double folded(double position, double low, double high) {
    const double span = high - low;
    return low + std::abs(std::remainder(position - low, 2 * span));
}

void bank(Trial& trial, float speed, double seconds, Tolerance tolerance) {
    const Vec2 size{trial.between("width", 300, 1280), trial.between("height", 300, 720)};
    const float radius = trial.radius();
    const Vec2 start{trial.between("x", radius + 1, size.x - radius - 1),
                     trial.between("y", radius + 1, size.y - radius - 1)};
    const Vec2 velocity = trial.heading() * speed;
    World world = trial.world({.walls = Walls{{{}, size}}});
    const BodyId ball = world.create(elasticBall(radius, start, velocity));
    const double time = trial.run(world, seconds);

    const Vec2 end = world.position(ball);
    trial.measure("position",
                  std::hypot(end.x - folded(start.x + velocity.x * time, radius, size.x - radius),
                             end.y - folded(start.y + velocity.y * time, radius, size.y - radius)),
                  tolerance);
}

void bankShot(Trial& trial) {
    bank(trial, trial.speed(3000), 3, pixels(0.5));
}

void fastBankShot(Trial& trial) {
    bank(trial, trial.speed(60'000), 0.5, pixels(2));
}

void outsideWalls(Trial& trial) {
    constexpr float half = 500;
    const float radius = trial.radius();
    const Vec2 outward = direction(degrees(90.0 * trial.choice("side", 4)));
    const Vec2 velocity = rotated(outward, degrees(trial.between("heading", -60, 60))) * trial.speed(1200);
    const float beyond = trial.scaleBetween("beyond", 1, 500);
    World world = trial.world({.walls = Walls{{{-half, -half}, {half, half}}}});
    const BodyId ball = world.create(elasticBall(radius, outward * (half - radius + beyond), velocity));

    trial.run(world, 2 * trial.stepSeconds());
    const Vec2 back = world.position(ball);
    trial.measure("outside", std::max(dot(back, outward) + radius - half, 0.0F), pixels(0.25));
    const auto time = static_cast<float>(trial.run(world, 0.25));
    trial.measure("path after", length(world.position(ball) - back - reflect(velocity, outward) * time), pixels(0.25));
}

/// A ball above a floor at y = 0, which is a body or the bottom wall.
class Bouncer {
public:
    Bouncer(Trial& trial, float restitution)
        : m_trial(trial), m_radius(trial.radius()), m_drop(trial.drop()),
          m_world(trial.world({.gravity = {0, gravity}}, Vec2{-500, 0})) {
        if (trial.choice("walls", 2) == 1)
            m_world.setWalls(Walls{{{-500 - companyWidth, -2000}, {500, 0}}});
        else
            m_world.create(slab(0.3F));
        BodyDef def = elasticBall(m_radius, {0, -m_radius - m_drop});
        def.restitution = restitution;
        m_ball = m_world.create(def);
    }

    [[nodiscard]] double drop() const { return m_drop; }
    [[nodiscard]] double fallSeconds() const { return std::sqrt(2.0 * m_drop / gravity); }
    [[nodiscard]] double height() const { return -m_world.position(m_ball).y - m_radius; }
    [[nodiscard]] double speed() const { return length(m_world.velocity(m_ball)); }

    /// The height of each peak in this time. A peak falls between two steps, so the last bit of it is worked out.
    std::vector<double> peaks(double seconds) {
        std::vector<double> heights;
        bool wasRising = false;
        m_trial.run(m_world, seconds, [&] {
            const bool rising = m_world.velocity(m_ball).y < 0;
            if (wasRising && !rising)
                heights.push_back(height() + speed() * speed() / (2 * gravity));
            wasRising = rising;
        });
        return heights;
    }

private:
    Trial& m_trial;
    float m_radius;
    float m_drop;
    World m_world;
    BodyId m_ball;
};

void endlessBounce(Trial& trial) {
    Bouncer ball{trial, 1};
    std::vector<double> peaks = ball.peaks(30);
    // A peak that is missing has no height. The last one may fall just after the end.
    peaks.resize(std::max(peaks.size(), static_cast<std::size_t>(29.5 / (2 * ball.fallSeconds()))));
    for (const double peak : peaks)
        trial.measureRelative("height", peak - ball.drop(), ball.drop(), 1);
}

void dyingBounce(Trial& trial) {
    const double restitution = trial.between("restitution", 0.1F, 0.9F);
    Bouncer ball{trial, static_cast<float>(restitution)};
    const double allBounces = ball.fallSeconds() * (1 + restitution) / (1 - restitution);
    const std::vector<double> peaks = ball.peaks(allBounces + 1);
    const double expected = ball.drop() * restitution * restitution;
    trial.measureRelative("rebound", (peaks.empty() ? 0 : peaks.front()) - expected, expected, 1);
    trial.measure("height at rest", ball.height(), pixels(0.25));
    trial.measure("speed at rest", ball.speed(), {1, " px/s"});
}

void parabola(Trial& trial) {
    const Vec2 axis = trial.heading();
    const Vec2 velocity = axis * trial.speed(3000);
    World world = trial.world({.gravity = {0, gravity}});
    const BodyId ball = world.create(elasticBall(trial.radius(), {}, velocity));
    double time = 0;
    trial.run(world, 1, [&] {
        time += trial.stepSeconds();
        const Vec2 at = world.position(ball);
        trial.measure("position",
                      std::hypot(at.x - velocity.x * time, at.y - velocity.y * time - gravity * time * time / 2),
                      pixels(0.1));
    });
}

void damping(Trial& trial) {
    const float speed = trial.speed(3000);
    const Vec2 velocity = trial.heading() * speed;
    BodyDef def = elasticBall(trial.radius(), {}, velocity);
    def.damping = 0.9068F;
    World world = trial.world();
    const BodyId ball = world.create(def);
    const double expected = speed * std::pow(0.985, 60 * trial.run(world, 1));
    trial.measureRelative("speed", length(world.velocity(ball)) - expected, expected, 0.1);
}

} // namespace

std::vector<Law> flightLaws() {
    return {{6, "A ball banks off the walls for 3 s", bankShot},
            {7, "The same at 60,000 px/s", fastBankShot},
            {8, "A ball outside the walls comes back", outsideWalls},
            {11, "An elastic ball bounces for 30 s", endlessBounce},
            {12, "A ball rebounds to e² of its height, then rests", dyingBounce},
            {13, "Free flight follows the parabola", parabola},
            {14, "Damping of 0.9068/s takes 1.5% in 1/60 s", damping}};
}

} // namespace carom::laws
