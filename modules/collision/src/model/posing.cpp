#include "model/posing.hpp"

namespace carom::detail {

Skeleton::Journey journeyOf(const State& state, std::uint32_t body, std::uint32_t bone, std::uint64_t step) {
    if (bone == none)
        return {};
    const Details& details = state.details[body];
    const Skeleton& skeleton = details.form->skeleton(details.playback.frame);
    const Bone& own = skeleton.bones[bone];
    return skeleton.journeyOf(own, state.posingOf(body)->in(step, own.slot), journeyOf(state, body, own.parent, step),
                              state.lastStep);
}

PartMotion latestMotionOf(const State& state, std::uint32_t body, std::uint32_t bone) {
    const Posing* posing = state.posingOf(body);
    if (posing == nullptr || posing->step < state.steps)
        return {};
    return journeyOf(state, body, bone, posing->step).motion;
}

Carrier::Carrier(const Body& whole, const Motion& ofBody, const Leaf& leaf, float start, float end, float stepSeconds)
    : body(whole), motion(ofBody) {
    body.stride = 0;
    const PartMotion* part = whole.tree->motionOf(leaf);
    if (part == nullptr)
        return;
    const auto rotationAt = [&](float time) { return rotationAfter(whole, ofBody.turnedAt(time)); };
    const auto armAt = [&](float time) {
        return part->pivot - part->velocity * (stepSeconds - time) - whole.localCenter;
    };
    // The velocity in the middle of an arc is along its chord.
    const float middle = (start + end) / 2;
    const Vec2 velocity = turn(rotationAt(middle), part->velocity + perpendicular(armAt(middle)) * ofBody.spin);
    motion = Motion{ofBody.offsetAt(start) + turn(rotationAt(start), armAt(start)),
                    ofBody.turnedAt(start) - part->spin * (stepSeconds - start),
                    start,
                    ofBody.velocityAt(start) + velocity,
                    ofBody.spin + part->spin,
                    ofBody.acceleration}
                 .from(ofBody.time);
    body.localCenter = part->pivot;
    body.lever = LeafRef{&leaf, {}, 0, whole.tree->shifts}.shape().coreReach(part->pivot) + leaf.radius();
}

} // namespace carom::detail
