/// When a part that blocks from one side does so.
#pragma once

#include "model/body.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

/// `side` is the one-way part's open side and `normal` points away from that part, both in the world.
inline bool oneWayBlocks(Vec2 side, Vec2 normal, float depth, bool pushedLastStep) {
    return dot(side, normal) >= tolerance::oneWayFacing && (pushedLastStep || depth <= tolerance::oneWayDepth);
}

/// `sideA` and `sideB` are zero for parts that block from all sides.
inline bool blocks(const Body& a, Vec2 sideA, const Body& b, Vec2 sideB, Vec2 normal, float depth,
                   bool pushedLastStep) {
    return (sideA == Vec2{} || (!b.dropping && oneWayBlocks(turn(a.rotation, sideA), normal, depth, pushedLastStep))) &&
           (sideB == Vec2{} || (!a.dropping && oneWayBlocks(turn(b.rotation, sideB), -normal, depth, pushedLastStep)));
}

} // namespace carom::detail
