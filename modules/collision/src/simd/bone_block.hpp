/// The data on which the kernels for posing work.
#pragma once

#include "simd/rows.hpp"

#include <bit>
#include <numbers>
#include <span>

namespace carom::detail {

/// An angle in 2^32 steps to the turn. Phases add up exactly, and wrap round by themselves.
enum class Phase : std::uint32_t {};

/// `sense` is 1, or -1 for the opposite angle.
inline Phase phaseOf(Angle angle, double sense) {
    if (!(std::abs(angle.asPreciseRadians()) < 1e6)) [[unlikely]]
        angle = Angle{angle}.wrapped(); // The copy lets `angle` stay in a register.
    // Adding this rounds a double to a whole number, and leaves that in its lowest bits.
    constexpr double rounder = 0x1.8p52;
    const double steps = angle.asPreciseRadians() * (sense * (0x1p31 / std::numbers::pi));
    return static_cast<Phase>(static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(steps + rounder)));
}

inline Phase operator+(Phase a, Phase b) {
    return static_cast<Phase>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}

/// Some bones in a row. Each array has `lanes` spare entries after them, which a vector may read and write.
struct BoneTurns {
    const float* pivotX;
    const float* pivotY;
    const Phase* own;   ///< How far poses have turned each in all.
    const Phase* outer; ///< Likewise its parent.
    /// The results. Each lacks the position of the parent's shift, which has to be added to its own.
    Frame* shifts;
    std::uint32_t count;
};

inline void putLane(std::array<Row, 2>& rows, std::size_t lane, Vec2 value) {
    rows[0][lane] = value.x;
    rows[1][lane] = value.y;
}

/// One bone of up to 16 bodies that share a skeleton, with a lane for each body.
struct alignas(64) BoneRows {
    /// How far its own pose turns it. The kernel adds how far its parent is turned.
    std::array<Phase, lanes> turn{};
    std::array<Row, 2> offset{}; ///< By which its pose moves it, before its parent turns.
    // Its shift.
    std::array<Row, 2> position{};
    std::array<Row, 2> rotation{};
};

/// All bones of some bodies that share a skeleton.
struct SkeletonTurns {
    const float* pivotX;
    const float* pivotY;
    std::span<const std::uint32_t> parents; ///< By bone. The root's is not read.
    BoneRows* rows;                         ///< By bone.
    std::uint32_t bodies;
    bool hasOffsets = false; ///< Otherwise BoneRows::offset is not read.
    /// For each lane, where its shifts go. The lanes that are not in use must point to something too.
    std::array<Frame*, lanes> shifts{};
};

/// The boxes of the leaves behind one GateBlock before any pose, lane for lane.
struct alignas(64) BoneBlock {
    std::array<Row, 2> center{};
    std::array<Row, 2> axis{};
    std::array<Row, 2> half{};
    Row radius{};
    BitRow bones{};
    BitRow roles{};              ///< 0 in a lane that holds no leaf.
    std::uint32_t leafLanes = 0; ///< A bit for each lane that holds one.
};

/// Around the leaves behind some gates.
struct LeafBounds {
    Rect all = emptyRect;
    Rect solid = emptyRect; ///< Around those that are Solid.
};

} // namespace carom::detail
