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

inline void putLane(std::array<Row, 2>& rows, std::size_t lane, Vec2 value) {
    rows[0][lane] = value.x;
    rows[1][lane] = value.y;
}

/// One bone of up to 16 bodies that share a skeleton, with a lane for each body.
struct alignas(64) BoneRows {
    /// How far its own pose turns it. The kernel adds how far those of the bones around it do.
    std::array<Phase, lanes> turn{};
    std::array<Row, 2> offset{}; ///< By which its pose moves it, before the bones around it turn.
    // Its shift.
    std::array<Row, 2> position{};
    std::array<Row, 2> rotation{};
};

/// Where a bone turns, and on what.
struct BonePivot {
    Vec2 point;
    std::uint32_t outer = 0; ///< The place of its parent's BoneRows.
};

/// One branch of the skeleton that some bodies share.
struct BoneTurns {
    std::span<const BonePivot> pivots;
    std::uint32_t first = 0; ///< The bone that those begin with.
    /// Those of a bone are at its index plus one, which leaves the first for what is around the root. Those of the
    /// branch's parent must be complete.
    BoneRows* rows = nullptr;
    bool hasOffsets = false; ///< Otherwise BoneRows::offset is not read.
    std::uint32_t bodies = 0;
    /// For each lane, where its shifts go, by bone. The lanes that are not in use must point to something too.
    std::array<Frame*, lanes> shifts;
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
