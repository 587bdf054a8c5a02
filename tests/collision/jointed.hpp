// The jointed things that the tests of joints build, and what they measure on them.
#pragma once

#include "checks.hpp"

#include <cmath>

namespace carom::test {

inline const WorldSettings withGravity{.gravity = {0, 980}};

/// Hinged links of mass 1 from `from`, which is hinged to the world, to `to`.
inline std::vector<BodyId> addChain(World& world, Vec2 from, Vec2 to, int count) {
    const Vec2 along = (to - from) / static_cast<float>(count);
    std::vector<BodyId> links;
    for (int i = 0; i < count; ++i) {
        const Vec2 start = from + along * static_cast<float>(i);
        const BodyId link = world.create(
            {.hitbox = box({length(along), 4}), .position = start + along / 2, .angle = angleOf(along), .mass = 1.F});
        world.join(links.empty() ? BodyId{} : links.back(), link, {.anchor = start});
        links.push_back(link);
    }
    return links;
}

/// Beads 20 px apart that hang from the top row, each joined to its left and upper neighbours.
inline std::vector<BodyId> addNet(World& world, int side, JointType type) {
    std::vector<BodyId> beads;
    const auto tie = [&](BodyId a, BodyId b) {
        const Vec2 from = world.position(a);
        const Vec2 to = world.position(b);
        world.join(a, b,
                   type == JointType::Distance ? JointDef{.type = type, .anchor = from, .anchorB = to}
                                               : JointDef{.type = type, .anchor = (from + to) / 2});
    };
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const BodyId bead =
                world.create({.type = row == 0 ? BodyType::Static : BodyType::Dynamic,
                              .hitbox = circle(7),
                              .position = Vec2{static_cast<float>(column), static_cast<float>(row)} * 20,
                              .mass = 1.F});
            if (row > 0 && column > 0)
                tie(beads.back(), bead);
            if (row > 0)
                tie(beads[beads.size() - static_cast<std::size_t>(side)], bead);
            beads.push_back(bead);
        }
    }
    return beads;
}

/// Of hinges, welds and rods.
inline float widestGap(const World& world) {
    float widest = 0;
    for (const JointId joint : world.joints())
        widest =
            std::max(widest, std::abs(world.jointState(joint).length - world.describeJoint(joint).length.value_or(0)));
    return widest;
}

/// Steps, and returns the highest speed that any body had.
inline float topSpeedOver(World& world, int steps) {
    float top = 0;
    for (int step = 0; step < steps; ++step) {
        world.step();
        for (const BodyId body : world.bodies())
            top = std::max(top, length(world.velocity(body)));
    }
    return top;
}

/// Eleven capsules on hinges, with the hip at `place`. `hinge` gives the joints' options.
inline std::vector<BodyId> addDoll(World& world, Vec2 place, JointDef hinge, Vec2 velocity = {}) {
    const CollisionGroup group{static_cast<std::uint32_t>(world.bodyCount() + 1)};
    std::vector<BodyId> bones;
    const auto add = [&](BodyId parent, Vec2 from, Vec2 to) {
        bones.push_back(world.create({.hitbox = capsule({}, to - from, 4),
                                      .position = place + from,
                                      .velocity = velocity,
                                      .friction = 0.6F,
                                      .collisionGroup = group}));
        hinge.anchor = place + from;
        if (parent)
            world.join(parent, bones.back(), hinge);
        return bones.back();
    };
    const BodyId hip = add({}, {}, {0, -12});
    const BodyId chest = add(hip, {0, -12}, {0, -32});
    add(chest, {0, -32}, {0, -44});
    for (const float side : {-1.F, 1.F}) {
        add(add(chest, {0, -30}, {12 * side, -18}), {12 * side, -18}, {22 * side, -6});
        add(add(hip, {}, {8 * side, 22}), {8 * side, 22}, {10 * side, 44});
    }
    return bones;
}

/// Kinetic, and that of the height above y = 0 in the world's gravity.
inline double energyOf(const World& world) {
    double energy = 0;
    for (const BodyId body : world.bodies()) {
        if (world.type(body) != BodyType::Dynamic)
            continue;
        const MassProperties mass = world.mass(body);
        const double spin = world.spin(body).asRadians();
        energy += mass.mass *
                  (dot(world.velocity(body), world.velocity(body)) / 2. - dot(world.settings().gravity, mass.center));
        energy += mass.inertia * spin * spin / 2;
    }
    return energy;
}

} // namespace carom::test
