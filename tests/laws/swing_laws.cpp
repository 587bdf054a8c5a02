// Laws of jointed bodies that swing freely, or strike something as they do.
#include "laws.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace carom::laws {
namespace {

constexpr double tau = 2 * std::numbers::pi;

/// The mean period of a signal that was sampled once a step, from its first and last change of sign.
double periodOf(const std::vector<double>& samples, double stepSeconds) {
    std::vector<double> crossings;
    for (std::size_t i = 1; i < samples.size(); ++i) {
        if ((samples[i - 1] < 0) != (samples[i] < 0))
            crossings.push_back(static_cast<double>(i) - samples[i] / (samples[i] - samples[i - 1]));
    }
    if (crossings.size() < 3)
        return 0;
    return 2 * stepSeconds * (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
}

/// The exact period at any amplitude, by the arithmetic-geometric mean.
double pendulumPeriod(double length, Angle amplitude) {
    double arithmetic = 1;
    double geometric = std::cos(amplitude.asPreciseRadians() / 2);
    for (int round = 0; round < 8; ++round)
        geometric = std::sqrt(std::exchange(arithmetic, (arithmetic + geometric) / 2) * geometric);
    return tau * std::sqrt(length / gravity) / arithmetic;
}

/// Of a bob that rests at y = `lowest`.
double swingEnergy(const World& world, BodyId bob, float lowest) {
    return kineticEnergy(world, {&bob, 1}) + double{world.mass(bob).mass} * gravity * (lowest - world.position(bob).y);
}

void pendulum(Trial& trial) {
    const float reach = trial.between("length", 100, 300);
    const Angle amplitude = degrees(trial.between("amplitude", 10, 80));
    const float radius = trial.radius();
    const bool hinged = trial.choice("hinged", 2) == 1;
    const Vec2 start = rotated({0, reach}, amplitude);
    World world = worldWithGravity(trial);
    const BodyId bob = world.create({.hitbox = circle(radius), .position = start});
    world.join({}, bob, hinged ? JointDef{} : JointDef{.type = JointType::Distance, .anchorB = start});

    const double energy = swingEnergy(world, bob, reach);
    std::vector<double> xs;
    trial.run(world, 20, [&] {
        xs.push_back(world.position(bob).x);
        trial.measureRelative("energy", swingEnergy(world, bob, reach) - energy, energy, 2);
    });
    // On a hinge the disc turns as it swings, which lengthens the pendulum.
    const double expected = pendulumPeriod(reach + (hinged ? radius * radius / (2 * reach) : 0), amplitude);
    trial.measureRelative("period", periodOf(xs, trial.stepSeconds()) - expected, expected, 0.5);
}

void hangingCradle(Trial& trial) {
    const float reach = trial.between("length", 100, 300);
    const Angle amplitude = degrees(trial.between("amplitude", 10, 80));
    const float radius = trial.radius();
    World world = worldWithGravity(trial);
    std::vector<BodyId> balls;
    for (int index = 0; index < 5; ++index) {
        const Vec2 hook{2 * radius * static_cast<float>(index), 0};
        const Vec2 place = hook + rotated({0, reach}, index == 0 ? amplitude : Angle{});
        balls.push_back(world.create(elasticBall(radius, place)));
        world.join({}, balls.back(), {.type = JointType::Distance, .anchor = hook, .anchorB = place});
    }
    const double energy = swingEnergy(world, balls.front(), reach);
    // The first ball strikes after a quarter of a period, and the last comes back after three quarters.
    const double period = pendulumPeriod(reach, amplitude);
    trial.run(world, 0.3 * period);
    trial.run(world, 0.4 * period, [&] {
        double others = 0;
        for (const BodyId ball : std::span{balls}.first(4))
            others += std::abs(swingEnergy(world, ball, reach));
        trial.measureRelative("energy of the last", swingEnergy(world, balls.back(), reach) - energy, energy, 2);
        trial.measureRelative("of the others", others, energy, 2);
    });
}

/// A ball of mass 1 that moves right and strikes a door that hangs from the origin, `arm` px below the hinge.
struct DoorStrike {
    float radius = 0;
    float speed = 0;
    Vec2 doorSize;
    float doorMass = 0;
    float arm = 0;

    explicit DoorStrike(Trial& trial)
        : radius(trial.radius()), speed(trial.speed(3000)),
          doorSize{trial.between("thickness", 4, 10), trial.between("length", 40, 100)},
          doorMass(trial.scaleBetween("door mass", 0.2F, 20)), arm(doorSize.y * trial.between("arm", 0.2F, 0.9F)) {}

    [[nodiscard]] Box door() const { return {{0, doorSize.y / 2}, doorSize}; }
    [[nodiscard]] float inertia() const {
        return doorMass * (doorSize.x * doorSize.x / 12 + doorSize.y * doorSize.y / 3);
    }
    [[nodiscard]] float impulse() const { return 2 * speed / (1 + arm * arm / inertia()); }
    [[nodiscard]] Vec2 ballAtImpact() const { return {-radius - doorSize.x / 2, arm}; }
    [[nodiscard]] Vec2 ballVelocity() const { return {speed - impulse(), 0}; }
    [[nodiscard]] float doorSpin() const { return -impulse() * arm / inertia(); }

    /// Whether the two keep clear of each other for this long after the impact.
    [[nodiscard]] bool strikesOnce(float seconds) const {
        for (int sample = 1; sample <= 200; ++sample) {
            const float time = seconds * static_cast<float>(sample) / 200;
            const Separation apart = distance(Circle{{}, radius}, {ballAtImpact() + ballVelocity() * time}, door(),
                                              {{}, radians(doorSpin() * time)});
            if (apart.distance < std::min(speed * time / 2, 1.0F))
                return false;
        }
        return true;
    }
};

void hingedDoor(Trial& trial) {
    DoorStrike strike{trial};
    while (!strike.strikesOnce(trial.stepSeconds()))
        strike = DoorStrike{trial};
    const auto steps = static_cast<float>(trial.count("steps before", 0, 5));
    const float delay = (steps + trial.between("phase", 0.05F, 0.95F)) * trial.stepSeconds();
    const Vec2 velocity{strike.speed, 0};
    BodyDef def = elasticBall(strike.radius, strike.ballAtImpact() - velocity * delay, velocity);
    def.mass = 1;
    World world = trial.world();
    const BodyId ball = world.create(def);
    const BodyId door = world.create({.hitbox = Shape{strike.door()}, .mass = strike.doorMass});
    world.join({}, door, {});
    trial.run(world, delay);

    const Vec2 doorVelocity = perpendicular(world.mass(door).center) * strike.doorSpin();
    trial.measureRelative("velocity", length(world.velocity(ball) - strike.ballVelocity()), strike.speed, 0.5);
    trial.measureRelative("velocity", length(world.velocity(door) - doorVelocity), length(doorVelocity), 0.5);
    trial.measureRelative("spin", world.spin(door).asRadians() - strike.doorSpin(), strike.doorSpin(), 0.5);
}

void undampedSpring(Trial& trial) {
    constexpr float rest = 200;
    const float hertz = trial.between("hertz", 0.5F, 4);
    const float amplitude = trial.between("amplitude", 10, 100);
    const Vec2 axis = trial.heading();
    const Vec2 start = axis * (rest + amplitude);
    JointDef def{.type = JointType::Distance, .anchorB = start, .spring = JointSpring{hertz}, .length = rest};
    if (trial.choice("slider", 2) == 1)
        def = {.type = JointType::Slider, .anchor = axis * rest, .anchorB = start, .axis = axis, .spring = def.spring};
    World world = trial.world();
    const BodyId bob = world.create({.hitbox = circle(trial.radius()), .position = start});
    world.join({}, bob, def);

    std::vector<double> xs;
    trial.run(world, 10, [&] { xs.push_back(dot(world.position(bob), axis) - rest); });
    const double period = periodOf(xs, trial.stepSeconds());
    trial.measureRelative("frequency", 1 / period - hertz, hertz, 1);
    // Three samples in a row give the amplitude of a sine.
    const double twiceSine = 2 * std::sin(tau * hertz * trial.stepSeconds());
    for (std::size_t i = 2; i < xs.size(); ++i)
        trial.measureRelative("amplitude", std::hypot(xs[i - 1], (xs[i] - xs[i - 2]) / twiceSine) - amplitude,
                              amplitude, 5);
}

void flipper(Trial& trial) {
    const Angle stroke = degrees(30);
    const Angle spin = degrees(trial.between("spin", 300, 1800));
    const float radius = trial.between("radius", 4, 12);
    const Vec2 start{trial.between("arm", 30, 70), radius + 1};
    World world = trial.world();
    const BodyId bat = world.create({.hitbox = box({50, 0}, {100, 2}), .friction = 0});
    const BodyId ball = world.create({.hitbox = circle(radius), .position = start, .friction = 0});
    // The motor could bring both up to speed in a ten-thousandth of a second.
    const float inertia = world.mass(bat).mass * 100 * 100 / 3 + world.mass(ball).mass * start.x * start.x;
    world.join({}, bat,
               {.angleLimits = AngleLimits{{}, stroke},
                .angularMotor = AngularMotor{spin, 10'000 * inertia * spin.asRadians()}});
    trial.run(world, stroke.asRadians() / spin.asRadians() + 0.1);

    // In the flipper's frame x'' = ω² x. The ball rides `start.y` off the axis, so it begins with x' = ω start.y.
    const float cosh = std::cosh(stroke.asRadians());
    const float sinh = std::sinh(stroke.asRadians());
    const Vec2 alongAndAcross{start.x * sinh + start.y * (cosh - 1), start.x * cosh + start.y * sinh};
    const Vec2 expected = rotated(alongAndAcross, stroke) * spin.asRadians();
    trial.measureRelative("velocity", length(world.velocity(ball) - expected), length(expected), 10);
}

/// What free bodies keep. The last two are taken about their common centre of mass, and in its frame.
struct Invariants {
    Vec2 velocity;
    double angularMomentum = 0;
    double energy = 0;

    Invariants(const World& world, std::span<const BodyId> bodies) {
        float total = 0;
        Vec2 center;
        for (const BodyId body : bodies) {
            const MassProperties mass = world.mass(body);
            total += mass.mass;
            center += mass.center * mass.mass;
            velocity += world.velocity(body) * mass.mass;
        }
        center /= total;
        velocity /= total;
        for (const BodyId body : bodies) {
            const MassProperties mass = world.mass(body);
            const Vec2 own = world.velocity(body) - velocity;
            const double spin = world.spin(body).asPreciseRadians();
            angularMomentum += mass.mass * cross(mass.center - center, own) + mass.inertia * spin;
            energy += (mass.mass * dot(own, own) + mass.inertia * spin * spin) / 2;
        }
    }
};

void tumblingBars(Trial& trial) {
    const Vec2 heading = trial.heading();
    const Vec2 drift = heading * trial.speed(600);
    const float fastest = trial.between("spin", 90, 720);
    // The slower bar may turn the other way, but not so fast that no angular momentum is left to compare with.
    const std::array spins{fastest, fastest * trial.between("share of the spin", -0.25F, 1)};
    const float longer = trial.between("length", 40, 100);
    const std::array lengths{longer, longer * trial.between("share of the length", 0.5F, 1)};
    const std::array angles{Angle{}, degrees(trial.between("angle", 90, 270))};
    World world = trial.world();
    std::array<BodyId, 2> bars{};
    for (std::size_t i = 0; i < bars.size(); ++i) {
        const Vec2 center = direction(angles[i]) * (lengths[i] / 2);
        bars[i] = world.create({.hitbox = box({lengths[i], 6}),
                                .position = center,
                                .angle = angles[i],
                                .velocity = perpendicular(center) * degrees(spins[i]).asRadians(),
                                .spin = degrees(spins[i])});
    }
    const Vec2 kick = drift - Invariants{world, bars}.velocity;
    for (const BodyId bar : bars)
        world.setVelocity(bar, world.velocity(bar) + kick);
    world.join(bars[0], bars[1], {});

    const Invariants first{world, bars};
    trial.run(world, 5, [&] {
        const Invariants now{world, bars};
        const auto hingeOn = [&](std::size_t i) {
            return Transform::from(world.pose(bars[i])).apply({-lengths[i] / 2, 0});
        };
        trial.measure("gap", length(hingeOn(0) - hingeOn(1)), pixels(2));
        trial.measureRelative("momentum", length(now.velocity - first.velocity), length(first.velocity), 0.1);
        trial.measureRelative("angular momentum", now.angularMomentum - first.angularMomentum, first.angularMomentum,
                              1);
        trial.measureRelative("energy", now.energy - first.energy, first.energy, 2);
    });
}

} // namespace

std::vector<Law> swingLaws() {
    return {{45, "A pendulum keeps its period and energy for 20 s", pendulum, 2, false},
            {46, "Only the last ball of a hanging cradle swings on", hangingCradle, 1, false},
            {47, "A ball strikes a hinged door", hingedDoor, 1, false},
            {50, "An undamped spring swings for 10 s", undampedSpring, 1, false},
            {56, "A thin flipper throws a ball", flipper, 1, false},
            {57, "Two hinged bars tumble for 5 s", tumblingBars, 1, false}};
}

} // namespace carom::laws
