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

/// The turn that best takes the corners of one shape to the other's; for shapes unlike each other, the part's turn.
float turnBetween(const std::array<Convex, 2>& shapes, Vec2 oldAxis, Vec2 newAxis) {
    if (shapes[0].count != shapes[1].count || shapes[0].count == 1)
        return angleOf(turnBack(oldAxis, newAxis)).asRadians();
    Vec2 sum;
    for (unsigned i = 0; i < shapes[0].count; ++i)
        sum += turnBack(shapes[0].corner(i), shapes[1].corner(i));
    return angleOf(sum).asRadians();
}

const Tree& earlierTree(const State& state, const EarlierPose& earlier, PosedTree& scratch) {
    const Posing* posing = state.posingOf(earlier.body);
    if (posing == nullptr || earlier.form->parts() != state.details[earlier.body].form->parts())
        return earlier.form->tree(earlier.frame);
    scratch.show(earlier.form->skeleton(earlier.frame), posing->before(state.nextStep()));
    return scratch.tree();
}

} // namespace

void addPoseSweeps(const State& state, const EarlierPose& earlier, const Tree& tree, PosedTree& scratch,
                   std::vector<PoseSweep>& sweeps) {
    const Body& body = state.bodies[earlier.body];
    const Tree& oldTree = earlierTree(state, earlier, scratch);
    const std::span<const Leaf> before = oldTree.leaves;
    const bool sameLeaves = tree.rest != nullptr && tree.rest == oldTree.rest;
    auto old = before.end();
    for (std::uint32_t index = 0; index < tree.leaves.size(); ++index) {
        const Leaf& leaf = tree.leaves[index];
        if (leaf.sweep != Sweep::Poses || !hasAny(leaf.role, Role::Sensor | Role::Hit))
            continue;
        // A part's leaves are matched in order.
        const bool continues = old != before.end() && old->part == leaf.part;
        const auto match =
            sameLeaves ? before.begin() + index
                       : std::ranges::find(continues ? old + 1 : before.begin(), before.end(), leaf.part, &Leaf::part);
        old = match != before.end() || !continues ? match : old;
        if (old == before.end())
            continue;
        const std::array shapes{oldTree.leaf(static_cast<std::uint32_t>(old - before.begin())).shape(),
                                tree.leaf(index).shape()};
        if (shapes[0] == shapes[1])
            continue;
        const Vec2 from = middleOf(shapes[0]);
        const Vec2 to = middleOf(shapes[1]);
        PoseSweep sweep{earlier.body,
                        index,
                        {shapes[0].placed({-from}), shapes[1].placed({-to})},
                        from - body.localCenter,
                        to - body.localCenter};
        sweep.angle = turnBetween(sweep.shapes, oldTree.frameOf(old->bone).xAxis, tree.frameOf(leaf.bone).xAxis);
        const float lever = std::max(sweep.shapes[0].coreReach({}), sweep.shapes[1].coreReach({}));
        // An arc of up to half a turn is at most pi / 2 times its chord, and within half a chord of it.
        const float chord = length(to - from);
        sweep.way = 1.571F * chord + std::abs(sweep.angle) * lever;
        sweep.spread = chord / 2 + lever + std::max(old->radius(), leaf.radius());
        sweep.reach = std::max(length(sweep.from), length(sweep.to)) + sweep.spread;
        sweeps.push_back(sweep);
    }
}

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

void collectPoseSweeps(const State& state, PosedTree& scratch, std::vector<PoseSweep>& sweeps) {
    sweeps.clear();
    for (const EarlierPose& earlier : state.earlierPoses)
        addPoseSweeps(state, earlier, *state.bodies[earlier.body].tree, scratch, sweeps);
    std::ranges::sort(sweeps, {}, [](const PoseSweep& sweep) { return IdPair{sweep.body, sweep.leaf}; });
}

std::optional<Arrival> firstTouch(const PoseSweep& sweep, const Motion& carrier, Vec2 rotation, const MovingLeaf& other,
                                  float end, float stepSeconds) {
    const float speed = sweep.speed(carrier, stepSeconds) + length(carrier.velocity - other.motion.velocity) +
                        std::abs(other.motion.spin) * other.shape.coreReach({});
    const auto shapesAt = [&](float time) {
        return std::pair{sweep.at(carrier, rotation, time, stepSeconds), other.at(time)};
    };
    return advanceToTouch(shapesAt, speed, carrier.time, end, stepSeconds);
}

} // namespace carom::detail
