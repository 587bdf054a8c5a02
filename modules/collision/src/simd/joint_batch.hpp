/// The data on which the kernels for joints work. A *pin* is a hinge or a weld: it keeps two anchors together.
#pragma once

#include "simd/rows.hpp"

#include <span>

namespace carom::detail {

using RowPair = std::array<Row, 2>;   ///< x and y, along the world's axes.
using RowTriple = std::array<Row, 3>; ///< Those and the angle.

inline void setLane(RowPair& rows, unsigned lane, Vec2 value) {
    rows[0][lane] = value.x;
    rows[1][lane] = value.y;
}

inline void setLane(RowTriple& rows, unsigned lane, const Twist& value) {
    rows[0][lane] = value.x;
    rows[1][lane] = value.y;
    rows[2][lane] = value.angle;
}

/// 16 plain hinges of a net that share no body. See JointNet.
struct alignas(64) PinBatch {
    struct Side {
        BitRow node;
        RowPair inverseMass;
        Row inverseInertia;
        RowPair startArm; ///< From the pivot to the anchor, as the step began.
        RowPair arm;
    };

    Side a;
    Side b;
    RowPair startGap; ///< From the anchor of `a` to that of `b`.
    RowPair gap;
    RowTriple mass;  ///< xx, xy and yy.
    RowPair impulse; ///< On `b`, in one substep.
    RowPair total;   ///< The same over all substeps.
    BitRow joint;
};

/// What a pass over a net's batches reads and writes besides them.
struct NetPass {
    enum class Stage : std::uint8_t {
        Measure,   ///< Works out the arms, gaps and masses.
        WarmStart, ///< Applies the impulses of the substep before.
        Solve,     ///< Solves each pin as a spring.
        Relax      ///< Measures again, and takes out the speed that the springs gave.
    };

    Stage stage = Stage::Measure;
    Twist* velocities = nullptr;
    const Twist* displacements = nullptr;
    float share = 1;        ///< How much of the impulse that would hold a pin its spring gives.
    float bias = 0;         ///< Per second: how fast a gap is taken out.
    float closingSpeed = 0; ///< px/s at which a gap closes that the load does not explain.
};

/// The most bodies in a tree that is solved by the kernel, which keeps its working values on the stack.
inline constexpr std::size_t mostBones = 32;

/// The same body of 16 trees that have the same shape, and the pin that joins it to its parent. See PinTrees.
/// Angles and impulses are those of the body against its parent. Masses are in units of the root's.
struct alignas(64) BoneBatch {
    BitRow node;
    Row mass;
    Row inertia;
    Row lever;          ///< Body::lever, or -1 if it has no shapes and so its path does not matter.
    RowTriple velocity; ///< With which the last substep ended.
    RowTriple reaction; ///< What the joints added to it in that substep.
    RowTriple moved;    ///< Since the step began.
    RowTriple midway;   ///< The same after half of the substeps.

    RowPair arm; ///< From the body's pivot to its anchor. Zero for the root, which has no pin.
    RowPair parentArm;
    RowPair gap;  ///< From the parent's anchor to the body's.
    Row startGap; ///< Its length as the step began.
    Row angle;
    Row min; ///< Equal limits make the angle rigid.
    Row max;
    Row motorSpeed;
    Row motorImpulse;    ///< The most in one substep.
    Row springStiffness; ///< These three are a SpringRates.
    Row springPerRate;
    Row springPerAngle;
    Row segment;       ///< A DriveSegment, in order of impulse: AtMax is -2, Backward -1, Forward 1 and AtMin 2.
    RowTriple impulse; ///< In the last substep.
    RowTriple total;   ///< In this step.
};

/// See PinTreeBatch::history.
struct alignas(64) BoneHistory {
    RowTriple change;
};

/// Up to 16 trees of the same shape. The lanes after the last one repeat it.
struct PinTreeBatch {
    std::span<BoneBatch> bones{};           ///< Each comes before its parent, so the root is the last.
    std::span<const std::uint32_t> parents; ///< For each bone but the root.
    /// Runs of one entry for each bone: its velocity as the step began, what gravity and contacts added to that before
    /// each substep, and what they added after the last.
    std::span<BoneHistory> history{};
    std::uint32_t count = 0;
    /// A bit for each tree that turned too fast for its substeps, or whose bodies' paths are far from straight.
    std::uint32_t curved = 0;
};

/// What a pass over a batch of trees reads and writes besides it.
struct PinTreePass {
    enum class Stage : std::uint8_t {
        Begin, ///< Gives the velocities what the joints are expected to add in the first substep.
        Move,  ///< Solves a substep, and moves the bodies through it.
        Finish ///< Takes in the `moves`, closes open joints, and makes the velocities agree with them.
    };
    /// See the tolerances for joints.
    struct Tolerances {
        float drift = 0;
        float twist = 0;
        float bend = 0;
        float turn = 0;
        float chord = 0;
        float closingRate = 0;
        float closingSpeed = 0;
        float closingSpin = 0;
        unsigned rounds = 0;
    };

    Stage stage = Stage::Begin;
    Twist* velocities = nullptr;
    Twist* displacements = nullptr;
    Twist* moves = nullptr;
    unsigned substep = 0;
    unsigned substeps = 0;
    float seconds = 0; ///< Of one substep.
    Tolerances tolerances;
};

} // namespace carom::detail
