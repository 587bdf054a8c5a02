/// What the kernel that takes rays through the gates of bodies reads and writes.
#pragma once

#include "simd/kernels.hpp"

namespace carom::detail {

struct Convex;

/// One ray on its way through one body, in the body's frame.
struct RayPassage {
    const GateBlock* blocks = nullptr;
    const Convex* shapes = nullptr; ///< That of the first leaf. See RayTrace::leafBytes.
    Vec2 origin;
    Vec2 move;
    float radius = 0;
    IdPair pair{}; ///< The ray and the body.
};

/// Something that a ray may hit.
struct Prospect {
    float entry = 0; ///< The ray touches it no sooner than at this fraction of its move. It is above 1 for a miss.
    IdPair pair{};   ///< The ray and the body.
    std::uint32_t leaf = none; ///< None if the whole body is still to be searched.
};

/// Gates that rays have crossed. The lists only grow.
struct Crossings {
    std::vector<std::uint32_t> targets;  ///< What is behind each gate: a leaf, or a block.
    std::vector<std::uint32_t> passages; ///< The place of the RayPassage.
    std::size_t count = 0;

    void makeRoom(std::size_t size) {
        if (targets.size() < size) [[unlikely]] {
            targets.resize(2 * size);
            passages.resize(2 * size);
        }
    }
};

/// What some rays look for, and what they have found.
struct RayTrace {
    std::uint32_t roles = 0;
    std::uint32_t layers = 0;
    std::size_t leafBytes = 0; ///< From the shape of one leaf to that of the next.
    Crossings groups;          ///< The blocks that are to be tested next: at first, the root of each passage.
    Crossings outerGroups;     ///< The blocks that are being tested.
    Crossings leaves;
    std::vector<Prospect> prospects; ///< The list only grows.
    std::uint32_t prospectCount = 0; ///< So many are in use.
    std::size_t gateTests = 0;

    /// Makes room for so many more prospects, and returns the first.
    Prospect* nextProspects(std::size_t more) {
        if (prospects.size() < prospectCount + more) [[unlikely]]
            prospects.resize(2 * (prospectCount + more));
        return prospects.data() + prospectCount;
    }
};

} // namespace carom::detail
