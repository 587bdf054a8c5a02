/// One joint as the solver sees it, whatever its type.
///
/// A link has three axes: `x` is along its direction, `y` is across it, and `angle` is the turn of `b` against `a`.
/// On each axis, the impulse of a substep is `push - stiffness * rate`, where the rate is the one that the bodies have
/// afterwards. A very large stiffness holds an axis, a smaller one is a spring, and none leaves it free.
#pragma once

#include "dynamics/joint_maths.hpp"
#include "dynamics/joint_plan.hpp"

namespace carom::detail {

/// Stands for an infinite mass, so that what cannot move needs no case of its own.
inline constexpr double immovable = 1e80;

/// Along x, along y and about its pivot.
[[nodiscard]] Triple massesOf(const Body& body);
/// The inertia that a torque in a hinge meets, if the two bodies are joined to nothing else.
[[nodiscard]] double hingeInertia(Vec2d armA, const Triple& massA, Vec2d armB, const Triple& massB);
/// A segment that was stored before the joint's options changed may no longer exist, and is then the middle one.
[[nodiscard]] DriveSegment validSegment(DriveSegment segment, double min, double max, double force);
/// Whether a joint's motor, which is going at `rate`, is getting anywhere, however slowly.
[[nodiscard]] bool isDriving(const Joint& joint, double rate);

/// A spring's impulse in a substep is `perRate * lastRate - perPosition * position - stiffness * rate`.
struct SpringRates {
    double stiffness = 0;
    double perRate = 0;
    double perPosition = 0;

    [[nodiscard]] static SpringRates of(JointSpring spring, double mass, double seconds);
};

/// A body within its group of joints.
struct Member {
    Point start;    ///< Of the pivot, as the step began.
    Triple moved;   ///< Since then.
    Vec2d rotation; ///< (cos, sin).
    Triple velocity;
    Triple free; ///< The velocity that it would have in this substep if it had no joints.
    Triple mass;
    Vec2d swing;    ///< The rotation by which `velocity` turns it in this substep.
    Triple closing; ///< How far Articulation::closeGaps() has moved it.
    double startSpin = 0;
    double startTension = 0;
    double tension = 0;   ///< The torque for each radian with which the pull of its joints turns it straight.
    double steadying = 0; ///< Inertia that it is lent, where `tension` is more than a substep can follow.
    bool swings = false;  ///< Turning it moves an anchor or an axis.

    /// `velocity` is that of its pivot as the step begins.
    [[nodiscard]] static Member of(const Body& body, const Motion& motion);
    /// Moves it, and leaves its velocity as it is.
    void shift(const Triple& by) {
        moved += by;
        rotation = rotation.turnedBy(rotationBy(by.angle));
    }
};

/// How long a substep is, and how it treats error.
struct Substep {
    double seconds = 0;
    double inverse = 0;
    double correction = 0; ///< Per second: the rate at which a rigid axis takes out the error that it does not keep.
};

/// An axis with limits, a motor or a spring. Its impulse falls as its rate rises, in five straight segments.
struct JointDrive {
    double min = -infinity;
    double max = infinity;
    double speed = 0;
    double force = 0; ///< The most that the motor gives.
    double lastRate = 0;

    // For one substep.
    double lowest = 0; ///< The rates that bring the axis exactly to its limits.
    double highest = 0;
    double target = 0; ///< The motor's rate, kept between those.
    double most = 0;   ///< The motor's largest impulse.
    double motorStiffness = 0;
    double springStiffness = 0;
    double springPush = 0;

    DriveSegment segment = DriveSegment::Middle;

    [[nodiscard]] double springImpulse(double rate) const { return springPush - springStiffness * rate; }
    /// The impulse that it gives if nothing else changes. `free` is its rate with no impulse, `closing` the rate at
    /// which to come back from past a limit, and `share` how much of the impulse that would hold a limit the limit
    /// gives.
    [[nodiscard]] double impulseAlone(double free, double mobility, double closing, double share) const;
};

/// What a link finds of the solution that it was part of. Each value includes those before it.
enum class LinkVerdict : std::uint8_t {
    Good,
    Revised, ///< Its stiffness has changed for the next solution, but this one will do.
    Wrong    ///< It must be solved again.
};

struct Link {
    enum class Shape : std::uint8_t {
        Pin,   ///< `x` and `y` are the world's.
        Rail,  ///< `x` is fixed to `a`.
        Line,  ///< `x` runs from anchor to anchor.
        Tether ///< `x` is the way in which a drag joint pulls.
    };
    enum class Hold : std::uint8_t { Free, Rigid, Driven };

    // For the whole step.
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t block = 0;
    Shape shape = Shape::Pin;
    Hold along = Hold::Rigid;
    Hold across = Hold::Rigid;
    Hold turning = Hold::Free;
    bool inLoop = false;
    bool springTurns = false; ///< The spring acts on `angle`, not on `x`.
    JointSpring spring;
    Vec2 anchorA; ///< From the pivot, in the body's frame.
    Vec2 anchorB;
    Vec2 axis;
    double rest = 0; ///< Taken from `x`.
    double startAngle = 0;
    double mass = 0; ///< The two bodies' reduced mass, and their reduced inertia about the anchors.
    double inertia = 0;
    double rigidity = 0; ///< A held axis has this many times the mass or inertia as its stiffness.
    double startPull = 0;
    double startSway = 0; ///< The rate of `y` as the step began.

    // Where the bodies are now.
    Vec2d armA; ///< From the pivot to where the impulse acts.
    Vec2d armB;
    Vec2d direction{1, 0};
    Triple position;

    Triple kept; ///< Error in the rigid axes that is left for Articulation::closeGaps(), and so gives no speed.
    Vec2d drift; ///< What a substep adds to `x` and `y` beyond rate times time, because anchors move in circles.
    Triple stiffness;
    Triple push;
    Triple force;     ///< In the last solution.
    Triple total;     ///< The impulse on `b` in this step, in the world's directions.
    JointDrive slide; ///< On `x`.
    JointDrive spin;  ///< On `angle`.

    void load(const State& state, const JointPlan::Link& planned, std::span<const Member> members);
    /// Writes its load into the joint, and keeps awake what its motor drives.
    void store(State& state, std::uint32_t index, double seconds) const;

    /// After the bodies have moved.
    void measure(const Member& memberA, const Member& memberB);
    [[nodiscard]] Triple rateOf(const Triple& velocityA, const Triple& velocityB) const {
        const Vec2d apart = (velocityB.linear() + armB.perpendicular() * velocityB.angle) -
                            (velocityA.linear() + armA.perpendicular() * velocityA.angle);
        return {direction.dot(apart), direction.cross(apart), velocityB.angle - velocityA.angle};
    }
    /// Springs need the rate of the substep before.
    void noteRate(const Triple& rate) {
        slide.lastRate = rate.x;
        spin.lastRate = rate.angle;
    }
    /// From its axes to the world's directions.
    [[nodiscard]] Triple inWorld(const Triple& impulse) const {
        const Vec2d linear = impulse.linear().turnedBy(direction);
        return {linear.x, linear.y, impulse.angle};
    }
    /// How far the joint is from whole: the position on a rigid axis, and the way past a limit on a driven one.
    [[nodiscard]] Triple error() const;

    /// Works out its springs and motors for a substep.
    void prepare(const Member& memberA, const Member& memberB, const Substep& substep);
    /// Sets `stiffness` and `push` from `drift` and from the segments of its drives.
    void aim(const Substep& substep);
    /// Reads a solution: sets `force` and `drift`, and moves each drive that is on the wrong segment on by one.
    /// With `mayRelease` false, an axis that is held stays held, which ends any cycle.
    LinkVerdict review(const Member& memberA, const Member& memberB, const Substep& substep, bool mayRelease);

    /// Sets `stiffness` and `push` for an instant, in which springs do nothing. It holds the limits and motors that
    /// held in the last substep.
    void aimAtInstant();
    /// See Articulation::holdLimits() and Articulation::releaseOverloaded().
    void holdLimits(const Triple& rate);
    bool releaseOverloaded(const Triple& rate, double seconds);
};

/// px by which a displacement moves a body's solids, at most.
inline double sweepOf(const Triple& move, const Body& body) {
    return std::abs(move.x) + std::abs(move.y) + std::abs(move.angle) * body.lever;
}

/// What a body gets from an impulse, in the world's directions, at the end of an arm.
inline Triple aboutPivot(const Triple& impulse, Vec2d arm) {
    return {impulse.x, impulse.y, impulse.angle + arm.cross(impulse.linear())};
}

} // namespace carom::detail
