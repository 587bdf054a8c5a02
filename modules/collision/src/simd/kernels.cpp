/// Compiles the kernels once for each instruction set, and picks among them. The choice belongs to a world, so
/// Highway's process-wide dispatch table is not used.
#include "simd/kernels.hpp"

#include "geometry/check.hpp"
#include "geometry/convex.hpp"
#include "simd/joint_batch.hpp"
#include "simd/pair_batch.hpp"
#include "simd/ray_passage.hpp"
#include "simd/shape_batch.hpp"

#include <carom/collision/world.hpp>
#include <core/src/direction.hpp>

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstring>
#include <utility>

// Every target is built even if the compiler's flags promise a better one. Scalable vectors and the slow SSSE3 are not.
#define HWY_COMPILE_ALL_ATTAINABLE
#ifdef CAROM_SIMD_TARGET
// The build has fixed one target, so nothing may call Highway's library, as its assertions would.
#define HWY_DISABLED_TARGETS (~(CAROM_SIMD_TARGET | HWY_SCALAR | HWY_EMU128))
#define HWY_IS_DEBUG_BUILD 0
#else
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "simd/search-inl.hpp"
#include "simd/twists-inl.hpp"

#include "simd/frames-inl.hpp"

#include "simd/boxes-inl.hpp"
#include "simd/cells-inl.hpp"
#include "simd/contacts-inl.hpp"
#include "simd/lines-inl.hpp"
#include "simd/pairs-inl.hpp"
#include "simd/pins-inl.hpp"
#include "simd/rays-inl.hpp"
#include "simd/shapes-inl.hpp"
#include "simd/triage-inl.hpp"

#include "simd/all_pairs-inl.hpp"
#include "simd/bones-inl.hpp"
#include "simd/pin_trees-inl.hpp"

namespace carom::detail::HWY_NAMESPACE {

Kernels kernels() {
    return {testGates,
            testGatePairs,
            testManyGates,
            traceRays,
            scanBoxes,
            pairBoxes,
            scanCells,
            pairNeighbours,
            rankPairs,
            takeCensus,
            findKeys,
            pickKeys,
            accumulateCounts,
            fillColumns,
            findStrips,
            sieveRegions,
            boundRays,
            keepCrossing,
            keepMeetingDiscs,
            triagePairs,
            measureShapes,
            measureBoxes,
            turnBones,
            turnSkeletons,
            placeBoxes,
            findDirections,
            integrate,
            extrapolate,
            forEachVector<WarmStart>,
            forEachVector<SolveSoft>,
            forEachVector<Relax>,
            preparePushes,
            forEachVector<PushApart>,
            solveNet,
            solvePinTrees};
}

} // namespace carom::detail::HWY_NAMESPACE

#if HWY_ONCE

namespace carom::detail {
namespace {

struct Target {
    const char* name;
    std::int64_t bit;
    Kernels (*kernels)();
};

std::vector<Target> usableTargets() {
    std::vector<Target> targets{{"avx512", HWY_AVX3, HWY_CHOOSE_AVX3(kernels)},
                                {"avx2", HWY_AVX2, HWY_CHOOSE_AVX2(kernels)},
                                {"sse4", HWY_SSE4, HWY_CHOOSE_SSE4(kernels)},
                                {"neon", HWY_NEON, HWY_CHOOSE_NEON(kernels)}};
#ifdef CAROM_SIMD_TARGET
    constexpr std::int64_t supported = HWY_TARGETS;
    static_assert((CAROM_SIMD_TARGET & (supported | HWY_SCALAR)) != 0, "this processor has no such CAROM_SIMD_TARGET");
#else
    const std::int64_t supported = hwy::SupportedTargets();
#endif
    std::erase_if(targets, [&](const Target& target) { return !target.kernels || (supported & target.bit) == 0; });
    targets.push_back({"scalar", 0, HWY_CHOOSE_FALLBACK(kernels)});
    return targets;
}

} // namespace

Kernels kernelsFor(std::string_view target) {
    for (const Target& usable : usableTargets()) {
        if (target == "auto" || target == usable.name)
            return usable.kernels();
    }
    throw Error("there is no vector target " + inQuotes(target) + " here; there are \"auto\", " +
                listed(simdTargets()));
}

} // namespace carom::detail

std::vector<std::string> carom::simdTargets() {
    std::vector<std::string> names;
    for (const auto& target : detail::usableTargets())
        names.emplace_back(target.name);
    return names;
}

#endif
