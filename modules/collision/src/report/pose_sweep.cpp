#include "report/pose_sweep.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

Vec2 middleOf(const Convex& shape) {
    Vec2 sum;
    for (unsigned i = 0; i < shape.count; ++i)
        sum += shape.corner(i);
    return sum / static_cast<float>(shape.count);
}

Vec2 axisOf(const Tree& tree, PartRef part) {
    const auto frame = std::ranges::find(tree.partFrames, part, [](const auto& entry) { return entry.first; });
    return frame != tree.partFrames.end() ? frame->second.xAxis : Vec2{1, 0};
}

/// The turn that best takes the corners of one shape to the other's; for shapes unlike each other, the part's turn.
float turnBetween(const std::array<Convex, 2>& shapes, Vec2 oldAxis, Vec2 newAxis) {
    if (shapes[0].count != shapes[1].count || shapes[0].count == 1)
        return angleOf(turnBack(oldAxis, newAxis)).asRadians();
    Vec2 sum;
    for (unsigned i = 0; i < shapes[0].count; ++i)
        sum += turnBack(shapes[0].corner(i), shapes[1].corner(i));
    return angleOf(sum).asRadians();
}

void addSweeps(const Body& body, const EarlierPose& earlier, std::vector<PoseSweep>& sweeps) {
    const std::vector<Leaf>& before = earlier.tree->leaves;
    auto old = before.end();
    for (std::uint32_t index = 0; index < body.tree->leaves.size(); ++index) {
        const Leaf& leaf = body.tree->leaves[index];
        if (leaf.sweep != Sweep::Poses || !hasAny(leaf.role, Role::Sensor | Role::Hit))
            continue;
        // A part's leaves are matched in order.
        const bool continues = old != before.end() && old->part == leaf.part;
        const auto match =
            std::ranges::find(continues ? old + 1 : before.begin(), before.end(), leaf.part, &Leaf::part);
        old = match != before.end() || !continues ? match : old;
        if (old == before.end() || old->shape == leaf.shape)
            continue;
        const Vec2 from = middleOf(old->shape);
        const Vec2 to = middleOf(leaf.shape);
        PoseSweep sweep{earlier.body,
                        index,
                        {old->shape.placed({-from}), leaf.shape.placed({-to})},
                        from - body.localCenter,
                        to - body.localCenter};
        sweep.angle = turnBetween(sweep.shapes, axisOf(*earlier.tree, leaf.part), axisOf(*body.tree, leaf.part));
        const float lever = std::max(sweep.shapes[0].coreReach({}), sweep.shapes[1].coreReach({}));
        // An arc of up to half a turn is at most pi / 2 times its chord, and within half a chord of it.
        const float chord = length(to - from);
        sweep.way = 1.571F * chord + std::abs(sweep.angle) * lever;
        sweep.reach = std::max(length(sweep.from), length(sweep.to)) + chord / 2 + lever +
                      std::max(old->shape.radius, leaf.shape.radius);
        sweeps.push_back(sweep);
    }
}

} // namespace

Convex PoseSweep::at(float fraction) const {
    const Vec2 turned = rotationOf(angle * fraction);
    Vec2 middle = from + (to - from) * fraction;
    if (std::abs(angle) > 1e-4F) {
        // The chord of part of an arc, from the chord of the whole.
        const float share = rotationOf(angle * fraction / 2).y / rotationOf(angle / 2).y;
        middle = from + turn(rotationOf(angle * (fraction - 1) / 2), to - from) * share;
    }
    return fraction < 0.5F ? shapes[0].placed({middle, turned})
                           : shapes[1].placed({middle, rotationOf(angle * (fraction - 1))});
}

void collectPoseSweeps(const State& state, std::vector<PoseSweep>& sweeps) {
    sweeps.clear();
    for (const EarlierPose& earlier : state.earlierPoses)
        addSweeps(state.bodies[earlier.body], earlier, sweeps);
    std::ranges::sort(sweeps, {}, [](const PoseSweep& sweep) { return IdPair{sweep.body, sweep.leaf}; });
}

std::optional<Arrival> firstTouch(const PoseSweep& sweep, const Motion& carrier, Vec2 rotation, const MovingLeaf& other,
                                  float end, float stepSeconds) {
    const float speed = sweep.way / stepSeconds + std::abs(carrier.spin) * sweep.reach +
                        length(carrier.velocity - other.motion.velocity) +
                        std::abs(other.motion.spin) * other.shape.coreReach({});
    const float leastStep = std::max(tolerance::sink / 2 / speed, stepSeconds / tolerance::poseSamples);
    const float halfway = stepSeconds / 2;
    for (float time = carrier.time;;) {
        const Frame frame{carrier.offsetAt(time), turn(rotation, rotationOf(carrier.turnedAt(time)))};
        const Proximity near = proximity(sweep.at(time / stepSeconds).placed(frame), other.at(time));
        if (near.distance <= tolerance::touch)
            return Arrival{time, near};
        if (time >= end)
            return std::nullopt;
        time = std::min({time + std::max(near.distance / speed, leastStep), time < halfway ? halfway : end, end});
    }
}

} // namespace carom::detail
