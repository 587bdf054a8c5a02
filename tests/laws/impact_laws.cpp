// Laws of bodies that meet in free space.
#include "laws.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace carom::laws {
namespace {

/// A ball that moves along a line.
struct Runner {
    float radius = 0;
    float mass = 0;
    float speed = 0;
};

/// Lets two balls meet at the origin after `delay` seconds, and compares their speeds with the textbook's.
void meetHeadOn(Trial& trial, Runner a, Runner b, float delay, double percent) {
    const Vec2 axis = trial.heading();
    World world = trial.world();
    const auto launch = [&](Runner runner, float side) {
        BodyDef def =
            elasticBall(runner.radius, axis * (side * runner.radius - runner.speed * delay), axis * runner.speed);
        def.mass = runner.mass;
        return world.create(def);
    };
    const BodyId first = launch(a, -1);
    const BodyId second = launch(b, 1);
    trial.run(world, delay + 0.2);

    const auto compare = [&](BodyId body, Runner own, Runner other) {
        const double expected = (own.speed * (double{own.mass} - other.mass) + 2.0 * other.mass * other.speed) /
                                (double{own.mass} + other.mass);
        trial.measureRelative("speed", dot(world.velocity(body), axis) - expected,
                              std::max(std::abs(a.speed), std::abs(b.speed)), percent);
    };
    compare(first, a, b);
    compare(second, b, a);
}

Runner randomRunner(Trial& trial, const std::string& name, float speed) {
    return {trial.radius("radius " + name), trial.scaleBetween("mass " + name, 0.1F, 10'000), speed};
}

float shortDelay(Trial& trial) {
    return trial.between("delay", 0.005F, 0.1F);
}

void headOn(Trial& trial) {
    const Runner a = randomRunner(trial, "a", trial.speed(3000, "speed a"));
    const Runner b = randomRunner(trial, "b", -trial.speed(3000, "speed b"));
    meetHeadOn(trial, a, b, shortDelay(trial), 0.01);
}

void slowHeadOn(Trial& trial) {
    const Runner a = randomRunner(trial, "a", 3);
    const Runner b = randomRunner(trial, "b", trial.choice("both move", 2) == 1 ? -3 : 0);
    meetHeadOn(trial, a, b, trial.between("delay", 0.1F, 2), 0.1);
}

void bullets(Trial& trial) {
    const float speed = trial.speed(9000);
    meetHeadOn(trial, {2, 1, speed}, {2, 1, -speed}, shortDelay(trial), 0.1);
}

void cutShot(Trial& trial) {
    const float radius = trial.radius();
    const Vec2 axis = trial.heading();
    const Vec2 velocity = axis * trial.speed(1200);
    const float side = trial.choice("side", 2) == 1 ? 1 : -1;
    const Vec2 centers = rotated(axis, degrees(side * trial.between("cut", 5, 80)));
    const float delay = shortDelay(trial);
    World world = trial.world();
    const BodyId cue = world.create(elasticBall(radius, centers * (-2 * radius) - velocity * delay, velocity));
    const BodyId struck = world.create(elasticBall(radius, {}));
    trial.run(world, delay + 0.1);

    const auto compare = [&](BodyId body, Vec2 expected) {
        const Vec2 actual = world.velocity(body);
        const float error = actual == Vec2{} ? 180 : (angleOf(actual) - angleOf(expected)).wrapped().asDegrees();
        trial.measure("direction", error, {0.1, "°"});
    };
    compare(struck, centers);
    compare(cue, perpendicular(centers) * -side);
}

void cradle(Trial& trial) {
    const float radius = trial.radius();
    const Vec2 axis = trial.heading();
    const Vec2 velocity = axis * trial.speed(3000);
    const float delay = shortDelay(trial);
    std::array<unsigned, 5> order{};
    std::iota(order.begin(), order.end(), 0U);
    for (unsigned last = 4; last > 0; --last)
        std::swap(order[last], order[trial.choice("swap " + std::to_string(last), last + 1)]);

    World world = trial.world();
    std::array<BodyId, 5> balls{};
    for (const unsigned place : order) {
        const Vec2 own = place == 0 ? velocity : Vec2{};
        balls[place] =
            world.create(elasticBall(radius, axis * (2 * radius * static_cast<float>(place)) - own * delay, own));
    }
    trial.run(world, delay + 0.2);
    for (const BodyId ball : balls) {
        const Vec2 expected = ball == balls.back() ? velocity : Vec2{};
        trial.measureRelative("velocity", length(world.velocity(ball) - expected), length(velocity), 1);
    }
}

void gas(Trial& trial) {
    const float largest = trial.between("largest radius", 8, 50);
    const float fastest = trial.speed(600, "highest speed");
    const float cell = 2 * largest + trial.between("spacing", 2, 30);
    const Rect inside{{}, Vec2{20, 10} * cell};
    World world = trial.world({.walls = Walls{inside, 0, 1}});
    std::vector<BodyId> balls;
    for (int row = 0; row < 10; ++row) {
        for (int column = 0; column < 20; ++column) {
            const auto radius = static_cast<float>(2 + (largest - 2) * trial.fraction());
            const auto speed = static_cast<float>(100 + (fastest - 100) * trial.fraction());
            const Vec2 place{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F};
            balls.push_back(
                world.create(elasticBall(radius, place * cell, direction(degrees(360 * trial.fraction())) * speed)));
        }
    }
    const double energy = kineticEnergy(world, balls);
    trial.run(world, 60, [&] {
        const auto outside =
            std::ranges::count_if(balls, [&](BodyId ball) { return !inside.contains(world.position(ball)); });
        trial.forbid("balls outside", static_cast<double>(outside));
    });
    trial.measureRelative("energy", kineticEnergy(world, balls) - energy, energy, 0.1);
}

/// Balls that start at rest inside each other must part, and never gain speed.
void separate(Trial& trial, const std::vector<Circle>& circles) {
    World world = trial.world();
    std::vector<BodyId> balls;
    balls.reserve(circles.size());
    for (const Circle& ball : circles)
        balls.push_back(world.create(elasticBall(ball.radius, ball.center)));
    trial.run(world, 2, [&] {
        for (const BodyId ball : balls)
            trial.measure("speed", length(world.velocity(ball)), {1, " px/s"});
    });
    for (std::size_t a = 0; a < balls.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const float apart = length(world.position(balls[a]) - world.position(balls[b]));
            trial.measure("overlap", std::max(circles[a].radius + circles[b].radius - apart, 0.0F), pixels(0.25));
        }
    }
}

void sameCenter(Trial& trial) {
    const Vec2 center = trial.heading() * 300;
    separate(trial, {{center, trial.radius("radius a")}, {center, trial.radius("radius b")}});
}

void overlappingRow(Trial& trial) {
    const Vec2 axis = trial.heading();
    std::vector<Circle> row{{{}, trial.radius("radius a")}};
    for (const std::string name : {"b", "c"}) {
        const float radius = trial.radius("radius " + name);
        const float apart = (row.back().radius + radius) * trial.between("spacing " + name, 0.1F, 0.95F);
        row.push_back({row.back().center + axis * apart, radius});
    }
    separate(trial, row);
}

void thinWall(Trial& trial) {
    const Vec2 velocity = direction(degrees(trial.between("heading", -60, 60))) * trial.speed(20'000);
    const float delay = shortDelay(trial);
    World world = trial.world();
    world.create({.type = BodyType::Static, .hitbox = box({0.5F, 0}, {1, 20'000})});
    const BodyId bullet = world.create({.hitbox = box({6, 3}),
                                        .position = Vec2{-4, 0} - velocity * delay,
                                        .angle = degrees(trial.between("angle", 0, 180)),
                                        .velocity = velocity,
                                        .spin = degrees(trial.between("spin", -3600, 3600)),
                                        .friction = trial.friction(),
                                        .restitution = trial.between("restitution", 0, 1)});
    trial.run(world, delay + 0.3, [&] { trial.forbid("crossings", world.position(bullet).x < 0 ? 0 : 1); });
}

void nearMiss(Trial& trial) {
    const float radius = trial.radius();
    const float post = trial.radius("post radius");
    const Vec2 axis = trial.heading();
    const float speed = trial.speed(3000);
    // Each kind of post reaches exactly `post` px towards the ball's path: with its rim, a side or a corner.
    const std::array posts{circle(post), box({2 * post, 2 * post}),
                           polygon({{post, 0}, {0, post}, {-post, 0}, {0, -post}})};
    World world = trial.world();
    world.create({.type = BodyType::Static, .hitbox = posts.at(trial.choice("post", 3)), .angle = angleOf(axis)});
    const float runUp = radius + post + speed * shortDelay(trial);
    BodyDef def = elasticBall(radius, perpendicular(axis) * (radius + post + 0.5F) - axis * runUp, axis * speed);
    def.report = Report::Contacts;
    const BodyId ball = world.create(def);
    std::size_t events = 0;
    trial.run(world, 2 * runUp / speed, [&] { events += world.partEvents().size(); });
    trial.measure("deflection", length(world.velocity(ball) - def.velocity), {0.001, " px/s"});
    trial.forbid("events", static_cast<double>(events));
}

/// A ball of mass 1 that moves right and strikes an upright rod at the origin, `arm` px below its middle.
struct RodStrike {
    float radius = 0;
    float speed = 0;
    Vec2 rodSize;
    float rodMass = 0;
    float arm = 0;

    explicit RodStrike(Trial& trial)
        : radius(trial.radius()), speed(trial.speed(1200)),
          rodSize{trial.between("thickness", 4, 10), trial.between("length", 20, 100)},
          rodMass(trial.scaleBetween("rod mass", 0.2F, 20)), arm(rodSize.y / 2 * trial.between("arm", 0.1F, 0.9F)) {}

    [[nodiscard]] float inertia() const { return rodMass * dot(rodSize, rodSize) / 12; }
    [[nodiscard]] float impulse() const { return 2 * speed / (1 + 1 / rodMass + arm * arm / inertia()); }
    [[nodiscard]] Vec2 ballAtImpact() const { return {-radius - rodSize.x / 2, arm}; }
    [[nodiscard]] Vec2 ballVelocity() const { return {speed - impulse(), 0}; }
    [[nodiscard]] Vec2 rodVelocity() const { return {impulse() / rodMass, 0}; }
    [[nodiscard]] float rodSpin() const { return -impulse() * arm / inertia(); }

    /// Whether the two keep clear of each other for this long after the impact.
    [[nodiscard]] bool strikesOnce(float seconds) const {
        for (int sample = 1; sample <= 200; ++sample) {
            const float time = seconds * static_cast<float>(sample) / 200;
            const Separation apart = distance(Circle{{}, radius}, {ballAtImpact() + ballVelocity() * time},
                                              Box{{}, rodSize}, {rodVelocity() * time, radians(rodSpin() * time)});
            if (apart.distance < std::min(speed * time / 2, 1.0F))
                return false;
        }
        return true;
    }
};

void rod(Trial& trial) {
    RodStrike strike{trial};
    while (!strike.strikesOnce(2 * trial.stepSeconds()))
        strike = RodStrike{trial};
    const float delay = shortDelay(trial);
    const Vec2 velocity{strike.speed, 0};
    BodyDef def = elasticBall(strike.radius, strike.ballAtImpact() - velocity * delay, velocity);
    def.mass = 1;
    World world = trial.world();
    const BodyId ball = world.create(def);
    const BodyId bar = world.create({.hitbox = box(strike.rodSize), .mass = strike.rodMass});
    trial.run(world, delay + trial.stepSeconds());

    trial.measureRelative("velocity", length(world.velocity(ball) - strike.ballVelocity()), strike.speed, 0.5);
    trial.measureRelative("velocity", length(world.velocity(bar) - strike.rodVelocity()), strike.rodVelocity().x, 0.5);
    trial.measureRelative("spin", world.spin(bar).asRadians() - strike.rodSpin(), strike.rodSpin(), 0.5);
}

void thinSensor(Trial& trial) {
    const float radius = trial.radius();
    const float crossing = 2 * radius + 2;
    const float move = crossing * trial.scaleBetween("move over crossing", 1.1F, 10);
    const float start = -radius - 2 * move - (move - crossing) * trial.between("phase", 0.05F, 0.95F);
    World world = trial.world();
    world.create({.type = BodyType::Static, .hitbox = box({1, 0}, {2, 200}).as(Role::Sensor)});
    world.create(elasticBall(radius, {start, 0}, {move / trial.stepSeconds(), 0}));
    std::vector<TouchPhase> phases;
    trial.run(world, 1, [&] {
        for (const TouchEvent& event : world.partEvents())
            phases.push_back(event.phase);
    });
    trial.forbid("wrong events", phases == std::vector{TouchPhase::Begin, TouchPhase::End} ? 0 : 1);
}

} // namespace

std::vector<Law> impactLaws() {
    return {{1, "Elastic balls of any masses meet head on", headOn},
            {2, "They still bounce at 3 px/s", slowHeadOn},
            {3, "A cut shot parts at a right angle", cutShot},
            {4, "Only the last ball of a row moves on", cradle},
            {5, "200 elastic balls keep their energy for 60 s", gas, longScene},
            {9, "Balls on one centre part without speed", sameCenter},
            {10, "So do three that overlap in a row", overlappingRow},
            {15, "Bullets bounce off each other at 9,000 px/s", bullets},
            {16, "A 1 px wall stops a spinning box at 20,000 px/s", thinWall},
            {17, "A ball misses a post by 0.5 px", nearMiss},
            {22, "A ball strikes a free rod off centre", rod},
            {26, "A ball crosses a 2 px sensor within a step", thinSensor}};
}

} // namespace carom::laws
