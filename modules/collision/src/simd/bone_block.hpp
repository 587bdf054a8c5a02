/// The data on which the kernels for posing work.
#pragma once

#include "simd/rows.hpp"

#include <bit>
#include <numbers>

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

/// Some bones in a row, and how far poses have turned each and its parent in all.
struct alignas(64) BoneTurns {
    static constexpr unsigned capacity = 2 * lanes;

    std::array<Phase, capacity> own{};
    std::array<Phase, capacity> outer{};
    /// The results. Each lacks the position of the parent's shift, which has to be added to its own.
    std::array<Frame, capacity> shifts;
    std::uint32_t count = 0;
};

/// The boxes of the leaves behind one GateBlock before any pose, lane for lane.
struct alignas(64) BoneBlock {
    std::array<Row, 2> center{};
    std::array<Row, 2> axis{};
    std::array<Row, 2> half{};
    Row radius{};
    BitRow bones{};
    BitRow roles{}; ///< 0 in a lane that holds no leaf.
    BitRow leaves{};
    std::uint32_t leafLanes = 0; ///< A bit for each lane that holds one.
};

/// Where poses have put the boxes of a BoneBlock.
struct alignas(64) PlacedBoxes {
    std::array<Frame, lanes> frames; ///< The centre and the axis of each.
    Rect all;                        ///< Around them.
    Rect solid;                      ///< Around those that have a role which the caller names.
};

} // namespace carom::detail
