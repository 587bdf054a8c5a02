// Laws of joints that hold, drive, stop or break.
#include "laws.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom::laws {
namespace {

/// Links that are hinged end to end. Each has its origin at its first hinge, and points along its own x axis.
class Chain {
public:
    /// Lays `count` bodies like `link` in the direction of its angle. The first is joined to nothing.
    Chain(World& world, BodyDef link, float linkLength, int count) : m_world(world), m_linkLength(linkLength) {
        for (int index = 0; index < count; ++index) {
            append(link);
            link.position += direction(link.angle) * linkLength;
        }
    }

    void append(const BodyDef& def) {
        const BodyId body = m_world.create(def);
        if (!m_links.empty())
            m_world.join(m_links.back(), body, {.anchor = def.position});
        m_links.push_back(body);
    }

    [[nodiscard]] const std::vector<BodyId>& links() const { return m_links; }

    /// How far each hinge stands open, from the links' poses alone.
    [[nodiscard]] std::vector<float> gaps() const {
        std::vector<float> gaps;
        for (std::size_t i = 1; i < m_links.size(); ++i) {
            const Vec2 end = Transform::from(m_world.pose(m_links[i - 1])).apply({m_linkLength, 0});
            gaps.push_back(length(m_world.position(m_links[i]) - end));
        }
        return gaps;
    }

private:
    World& m_world;
    float m_linkLength;
    std::vector<BodyId> m_links;
};

Hitbox chainLink(Trial& trial, float linkLength) {
    if (trial.choice("capsules", 2) == 1)
        return capsule({2, 0}, {linkLength - 2, 0}, 2);
    return box({linkLength / 2, 0}, {linkLength, 4});
}

void wreckingBall(Trial& trial) {
    const float linkLength = trial.between("link length", 8, 32);
    const float radius = trial.between("radius", 8, 32);
    World world = worldWithGravity(trial);
    Chain chain{world, {.hitbox = chainLink(trial, linkLength), .mass = 1}, linkLength, 20};
    world.join({}, chain.links().front(), {});
    chain.append({.hitbox = circle({radius, 0}, radius),
                  .position = {20 * linkLength, 0},
                  .mass = trial.between("mass ratio", 50, 100)});
    trial.run(world, 5, [&] {
        float stretch = length(world.position(chain.links().front()));
        for (const float gap : chain.gaps())
            stretch += gap;
        trial.measureRelative("stretch", stretch, 20 * linkLength, 1);
    });
}

void thrownChain(Trial& trial) {
    const float linkLength = trial.between("link length", 8, 32);
    const Vec2 velocity = direction(degrees(trial.between("heading", -45, 45))) * trial.speed(6000);
    const Angle angle = degrees(trial.between("angle", 90, 270));
    const float delay = trial.between("delay", 0.005F, 0.1F);
    World world = trial.world();
    world.create({.type = BodyType::Static, .hitbox = box({0.5F, 0}, {1, 20'000})});
    const BodyDef link{.hitbox = chainLink(trial, linkLength),
                       .position = Vec2{-3, 0} - velocity * delay,
                       .angle = angle,
                       .velocity = velocity};
    const Chain chain{world, link, linkLength, 10};
    trial.run(world, 1, [&] {
        const auto crossed = [&](BodyId body) { return world.mass(body).center.x > 0; };
        trial.forbid("crossings", static_cast<double>(std::ranges::count_if(chain.links(), crossed)));
        trial.measure("gap", std::ranges::max(chain.gaps()), pixels(2));
    });
}

void slackRope(Trial& trial) {
    const float reach = trial.between("length", 50, 400);
    const float start = reach * trial.between("share paid out", 0.05F, 0.8F);
    const float speed = trial.speed(3000);
    const Vec2 axis = trial.heading();
    World world = trial.world();
    const BodyId ball =
        world.create({.hitbox = circle(trial.radius()), .position = axis * start, .velocity = axis * speed});
    world.join({}, ball,
               {.type = JointType::Distance, .anchorB = axis * start, .lengthLimits = LengthLimits{0, reach}});
    float time = 0;
    trial.run(world, (reach - start) / speed + 0.5, [&] {
        time += trial.stepSeconds();
        const Vec2 expected = axis * std::min(start + speed * time, reach);
        trial.measure("position", length(world.position(ball) - expected), pixels(0.5));
    });
}

void spinUp(Trial& trial) {
    const float radius = trial.radius();
    const Angle speed = degrees(trial.between("spin", 90, 1800) * (trial.choice("anticlockwise", 2) == 1 ? -1.0 : 1.0));
    const float ramp = trial.between("ramp", 0.2F, 2);
    const float mass = trial.scaleBetween("mass", 1, 10'000);
    const float torque = mass * radius * radius / 2 * std::abs(speed.asRadians()) / ramp;
    World world = worldWithGravity(trial);
    const BodyId disc = world.create({.hitbox = circle(radius), .mass = mass});
    world.join({}, disc, {.angularMotor = AngularMotor{speed, torque}});
    double time = 0;
    trial.run(world, ramp + 1, [&] {
        time += trial.stepSeconds();
        const double expected = speed.asRadians() * std::min(time / ramp, 1.0);
        trial.measureRelative("spin", world.spin(disc).asRadians() - expected, expected, 1);
    });
}

void armMeetsLimit(Trial& trial) {
    const float reach = trial.between("length", 20, 100);
    const double way = trial.choice("anticlockwise", 2) == 1 ? -1 : 1;
    const float speed = trial.between("spin", 100, 3000);
    const float limit = trial.between("limit", 10, 150);
    const Angle spin = degrees(way * speed);
    World world = trial.world();
    const BodyId arm = world.create(
        {.hitbox = box({reach / 2, 0}, {reach, 6}), .velocity = {0, spin.asRadians() * reach / 2}, .spin = spin});
    world.join({}, arm, {.angleLimits = AngleLimits{degrees(-limit), degrees(limit)}});
    double time = 0;
    trial.run(world, limit / speed + 0.5, [&] {
        time += trial.stepSeconds();
        const double past = way * world.angle(arm).asDegrees() - limit;
        const bool arrived = time > limit / speed + trial.stepSeconds();
        trial.measure("angle", arrived ? past : std::max(past, 0.0), {1, "°"});
    });
}

void tiltedSlider(Trial& trial) {
    const Vec2 size = flatSize(trial);
    const Vec2 axis = direction(degrees(trial.between("tilt", 5, 85)));
    const Vec2 heading = trial.heading();
    const Vec2 start = heading * trial.between("off the anchor", 4, 50);
    World world = worldWithGravity(trial);
    const BodyId slider = world.create({.hitbox = box(size), .position = start});
    world.join({}, slider, {.type = JointType::Slider, .axis = axis});
    double time = 0;
    trial.run(world, 1, [&] {
        time += trial.stepSeconds();
        const double expected = gravity * axis.y * time;
        trial.measureRelative("speed", dot(world.velocity(slider), axis) - expected, expected, 1);
        trial.measure("off the line", cross(axis, world.position(slider) - start), pixels(0.1));
        trial.measure("turn", world.angle(slider).asDegrees(), {0.1, "°"});
    });
}

void weldedBeam(Trial& trial) {
    const int count = trial.count("boxes", 2, 10);
    World world = worldWithGravity(trial);
    BodyId last = world.create({.type = BodyType::Static, .hitbox = box({-16, 0}, {32, 200})});
    for (int index = 0; index < count; ++index) {
        const Vec2 root{32 * static_cast<float>(index), 0};
        const BodyId next = world.create({.hitbox = box({16, 0}, {32, 16}), .position = root});
        world.join(std::exchange(last, next), next, {.type = JointType::Weld, .anchor = root});
    }
    trial.run(world, 5, [&] { trial.measure("droop", Transform::from(world.pose(last)).apply({32, 0}).y, pixels(2)); });
}

void breakingWeights(Trial& trial) {
    const float mass = trial.scaleBetween("mass", 0.1F, 10'000);
    const float radius = trial.radius();
    const float reach = trial.between("length", 50, 300);
    const JointType type =
        std::array{JointType::Hinge, JointType::Distance, JointType::Weld}.at(trial.choice("type", 3));
    World world = worldWithGravity(trial);
    const auto hang = [&](float x, float strength) {
        JointDef def{.type = type, .anchor = {x, 0}, .breakForce = strength * mass * gravity};
        if (type == JointType::Distance)
            def.anchorB = Vec2{x, reach};
        const BodyId weight = world.create({.hitbox = circle(radius), .position = {x, reach}, .mass = mass});
        return std::pair{weight, world.join({}, weight, def)};
    };
    const auto [falling, weak] = hang(0, 0.9F);
    const auto [hanging, strong] = hang(200, 1.1F);
    std::vector<JointId> broken;
    trial.run(world, 2, [&] {
        for (const JointBreak& event : world.jointBreaks())
            broken.push_back(event.joint);
    });
    const bool fell = !world.containsJoint(weak) && world.position(falling).y > reach + 1000;
    const bool held = world.containsJoint(strong) && world.position(hanging).y < reach + 2;
    trial.forbid("wrong events", broken == std::vector{weak} ? 0 : 1);
    trial.forbid("wrong weights", (fell ? 0 : 1) + (held ? 0 : 1));
}

void car(Trial& trial) {
    const float radius = trial.between("wheel radius", 10, 20);
    const float speed = trial.speed(600);
    const float friction = trial.friction();
    const JointSpring spring{trial.between("hertz", 3, 8), 0.7F};
    World world = worldOnSlab(trial, friction);
    const BodyId chassis = world.create({.hitbox = box({100, 16}), .position = {0, -radius - 20}, .mass = 4});
    // Together the motors push with a third of the car's weight, which is too little to rear it up.
    const AngularMotor motor{radians(speed / radius), gravity * radius};
    for (const float x : {-40.0F, 40.0F}) {
        const Vec2 axle{x, -radius};
        const BodyId wheel =
            world.create({.hitbox = circle(radius), .position = axle, .mass = 1, .friction = friction});
        world.join(chassis, wheel,
                   {.type = JointType::Wheel, .anchor = axle, .axis = {0, 1}, .angularMotor = motor, .spring = spring});
    }
    trial.run(world, speed / (std::min(friction, 0.25F) * gravity) + 2);
    trial.run(world, 1, [&] { trial.measureRelative("speed", world.velocity(chassis).x - speed, speed, 1); });
}

} // namespace

std::vector<Law> jointLaws() {
    return {{48, "A wrecking ball does not stretch its chain", wreckingBall, 2, false},
            {49, "A body stops at the end of a slack rope", slackRope, 1, false},
            {51, "A motor of limited torque spins up a disc", spinUp, 1, false},
            {52, "An arm at 3,000°/s stops at its limit", armMeetsLimit, 1, false},
            {53, "A box runs down a tilted slider", tiltedSlider, 1, false},
            {54, "A beam of ten welded boxes stays level", weldedBeam, 2, false},
            {55, "Only the weaker of two joints breaks", breakingWeights, 1, false},
            {58, "A car settles at radius times spin", car, 2, false},
            {59, "A 1 px wall stops a chain at 6,000 px/s", thrownChain, 1, false}};
}

} // namespace carom::laws
