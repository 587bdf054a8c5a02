#pragma once

#include "model/paths.hpp"
#include "model/posing.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

/// The velocity of `b`'s material against `a`'s, at a point.
inline Vec2 relativeVelocity(const Motion& a, const Motion& b, Vec2 point) {
    return (b.velocity + perpendicular(point - b.offset) * b.spin) -
           (a.velocity + perpendicular(point - a.offset) * a.spin);
}

/// px: the most that turning by these angles moves two bodies' solids against each other, where they are close.
inline float swingOf(const Body& a, float turnA, const Body& b, float turnB, float apart) {
    const auto local = [&](const Body& body, const Body& other) {
        return std::min(body.lever, apart + reachOf(other));
    };
    return std::abs(turnA) * local(a, b) + std::abs(turnB) * local(b, a);
}

/// px/s. Slower than this, two bodies rest and do not bounce: it is what presses them together in two steps. It takes
/// their accelerations along the normal, and whether both are in free fall.
inline float bounceThresholdOf(float alongA, float alongB, bool falling, float seconds) {
    const float rate = falling ? std::abs(alongA - alongB) : std::max(std::abs(alongA), std::abs(alongB));
    return tolerance::slowestBounce + 2 * seconds * rate;
}

/// Two bodies at one moment of a step. The first is active. Points count from where its pivot began the step, and so
/// do the offsets of both motions.
struct Encounter {
    /// At the start of the step.
    Encounter(const State& world, const Paths& step, IdPair pair)
        : state(world), paths(step), ids(pair), a(world.bodies[pair.a]), b(world.bodies[pair.b]),
          motionA(step.motions[a.slot]), motionB(step.motionOf(b)) {
        motionB.offset += b.center - a.center;
    }

    /// With the bodies and motions of two leaves' carriers.
    Encounter(const Encounter& whole, const Carrier& first, const Carrier& second)
        : state(whole.state), paths(whole.paths), ids(whole.ids), a(first.body), b(second.body), motionA(first.motion),
          motionB(second.motion) {}

    /// At `time`, if both keep their motions.
    [[nodiscard]] Encounter at(float time) const {
        Encounter later = *this;
        later.motionA = motionA.from(time);
        later.motionB = motionB.from(time);
        return later;
    }

    [[nodiscard]] float left() const { return paths.seconds - motionA.time; }
    [[nodiscard]] PlacedTree treeA() const { return a.placed(ids.a, motionA.offset, rotationAfter(a, motionA.turned)); }
    [[nodiscard]] PlacedTree treeB() const { return b.placed(ids.b, motionB.offset, rotationAfter(b, motionB.turned)); }
    [[nodiscard]] Vec2 apart() const { return motionB.offset - motionA.offset; }
    [[nodiscard]] Vec2 relativeVelocity(Vec2 point) const { return detail::relativeVelocity(motionA, motionB, point); }

    /// Of the first body against the second, in the rest of the step.
    [[nodiscard]] Vec2 move() const {
        return (motionA.velocity - motionB.velocity + (motionA.acceleration - motionB.acceleration) * (left() / 2)) *
               left();
    }
    /// px by which that move may stray from a straight line.
    [[nodiscard]] float bulge() const {
        return manhattan(motionA.acceleration - motionB.acceleration) * left() * left() / 8;
    }
    /// px by which posing moves the solids in the whole step. The trees have them where it ends.
    [[nodiscard]] float stride() const { return a.stride + b.stride; }
    /// px that turning and posing add to the move.
    [[nodiscard]] float swing() const {
        return swingOf(a, motionA.spin * left(), b, motionB.spin * left(),
                       manhattan(apart()) + manhattan(move()) + bulge()) +
               stride();
    }

    /// See bounceThresholdOf().
    [[nodiscard]] float bounceThreshold(Vec2 normal) const {
        return bounceThresholdOf(dot(pressing(a, motionA), normal), dot(pressing(b, motionB), normal),
                                 a.support == Support::Free && b.support == Support::Free, paths.seconds);
    }

    const State& state;
    const Paths& paths;
    IdPair ids;
    const Body& a;
    const Body& b;
    Motion motionA;
    Motion motionB;

private:
    /// A body that the resting solver has moved has a straight path, but gravity still presses it.
    [[nodiscard]] Vec2 pressing(const Body& body, const Motion& motion) const {
        return state.gravity != Vec2{} && paths.reactionOf(body).support != Support::Free
                   ? state.gravity * body.gravityScale
                   : motion.acceleration;
    }
};

/// An Encounter as two of its leaves have it, where posing may move either on its body.
struct PosedEncounter {
    PosedEncounter(const Encounter& whole, const Leaf& a, const Leaf& b)
        : first(carrierOf(whole, whole.a, whole.motionA, a)), second(carrierOf(whole, whole.b, whole.motionB, b)),
          pair(whole, first, second) {}
    PosedEncounter(const PosedEncounter&) = delete;
    PosedEncounter& operator=(const PosedEncounter&) = delete;

    Carrier first;
    Carrier second;
    Encounter pair;

private:
    static Carrier carrierOf(const Encounter& whole, const Body& body, const Motion& motion, const Leaf& leaf) {
        return {body, motion, leaf, whole.paths.motionOf(body).time, whole.paths.seconds, whole.paths.seconds};
    }
};

/// What posing adds to the velocities of two leaves, each as a velocity of its body's pivot and a spin.
inline std::array<Reaction, 2> posedVelocities(const Encounter& whole, const Leaf& a, const Leaf& b) {
    const PosedEncounter posed{whole, a, b};
    const auto added = [](const Motion& ofBody, const Motion& ofLeaf) {
        return Reaction{relativeVelocity(ofBody, ofLeaf, ofBody.offset), ofLeaf.spin - ofBody.spin};
    };
    return {added(whole.motionA, posed.pair.motionA), added(whole.motionB, posed.pair.motionB)};
}

/// Two solid leaves of an Encounter, placed as they lie at its moment.
struct LeafPair {
    LeafRef a;
    LeafRef b;
    const Convex& shapeA;
    const Convex& shapeB;
    Proximity near;
    bool pushed = false;  ///< They had a lasting contact that pushed in the last step.
    bool isAlone = false; ///< It is known that no other leaf of either body touches where they meet.
    bool atSeam = false;  ///< They met at an inner edge, and `near` was changed to the surface that runs across it.
};

} // namespace carom::detail
