#pragma once

#include "model/posing.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

/// A leaf on its way through a step.
struct MovingLeaf {
    Convex shape;  ///< About its body's pivot, turned as when the motion's `turned` is 0.
    Motion motion; ///< With `offset` counted from a zero that both leaves of a test share.

    [[nodiscard]] Convex at(float time) const {
        return shape.placed({motion.offsetAt(time), rotationOf(motion.turnedAt(time))});
    }
};

inline MovingLeaf movingLeaf(const Body& body, const Motion& motion, const LeafRef& leaf) {
    const Frame aboutPivot{turn(body.rotation, leaf.offset - body.localCenter), body.rotation};
    return {leaf.placedIn(aboutPivot, body.extraRadius), motion};
}

/// The same with any motion that posing gives the leaf. The body keeps its motion until `end`.
inline MovingLeaf movingPosedLeaf(const Body& body, const Motion& motion, const LeafRef& leaf, float end,
                                  float stepSeconds) {
    if (body.stride == 0) [[likely]]
        return movingLeaf(body, motion, leaf);
    const Carrier carrier{body, motion, *leaf.leaf, motion.time, end, stepSeconds};
    return movingLeaf(carrier.body, carrier.motion, leaf);
}

struct Arrival {
    float time = 0;
    Proximity near;
};

/// px: within this, two bodies that move so for `seconds` touch. Far corners and long moves round more coarsely.
inline float precisionOf(const Motion& a, float leverA, const Motion& b, float leverB, float seconds) {
    const float size =
        leverA + leverB + manhattan(a.offset) + manhattan(b.offset) + manhattan(a.velocity - b.velocity) * seconds;
    return tolerance::touch + 6e-8F * size;
}

/// The first t > 0 with gap + speed t + curve t² / 2 = 0, for a gap of 0 or more.
inline float firstRoot(float gap, float speed, float curve) {
    const double discriminant = double{speed} * speed - 2. * curve * gap;
    if (discriminant < 0 || (speed >= 0 && curve >= 0))
        return infinity;
    const double root = std::sqrt(discriminant);
    return static_cast<float>(speed < 0 ? 2 * gap / (root - speed) : -(speed + root) / curve);
}

/// Follows two moving leaves through a step, in search of their time of impact.
class Pursuit {
public:
    enum class Result : std::uint8_t {
        Missed,
        Reached,
        Unfinished ///< The search ran out of steps. The leaves are apart until now() even so.
    };

    /// From `time` on. Beyond `margin`, now() is only as exact as proximity() is.
    Pursuit(const MovingLeaf& a, const MovingLeaf& b, float time, float margin = infinity)
        : m_a(a), m_b(b), m_shapes{a.at(time), b.at(time)}, m_now{time, proximity(m_shapes[0], m_shapes[1], margin)} {}
    /// From a moment at which they have been placed and measured. g++ would copy both shapes at once with `rep movs`,
    /// which is slow to start.
    Pursuit(const MovingLeaf& a, const MovingLeaf& b, const std::array<Convex, 2>& shapes, const Arrival& now)
        : m_a(a), m_b(b), m_shapes{shapes[0], shapes[1]}, m_now(now) {}

    [[nodiscard]] const Arrival& now() const { return m_now; }
    /// As they lie now.
    [[nodiscard]] const std::array<Convex, 2>& shapes() const { return m_shapes; }

    void skipTo(float time);
    /// Goes on to the first time, up to `end`, at which the gap falls to `target`; or to 0, if the leaves part in
    /// between.
    Result advance(float end, float target, float precision);

private:
    const MovingLeaf& m_a;
    const MovingLeaf& m_b;
    std::array<Convex, 2> m_shapes;
    Arrival m_now;
};

} // namespace carom::detail
