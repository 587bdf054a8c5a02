/// What every stage works with and none simulates: settings, vector kernels, threads and statistics.
#pragma once

#include "hitbox/gate_walk.hpp"
#include "model/contact_veto.hpp"
#include "simd/workers.hpp"

#include <carom/collision/world.hpp>

namespace carom::detail {

struct Runtime {
    explicit Runtime(const WorldSettings& given)
        : settings(given), kernels(kernelsFor(given.simd)), workers(given.threads, given.jobs),
          opened(workers.mostChunks()) {}

    WorldSettings settings;
    Kernels kernels;
    Workers workers;
    Counters counters;
    StageTimes times;
    ContactVeto veto;
    bool tracing = false;
    std::vector<Apart<std::vector<IdPair>>> opened; ///< For each chunk, while tracing.

    [[nodiscard]] Traversal traversal(Chunk chunk = {}) {
        return {kernels.testGates,
                settings.gates,
                0,
                0,
                tracing ? &opened[chunk.index] : nullptr,
                settings.gates && !tracing ? kernels.testGatePairs : nullptr};
    }
    void count(const Traversal& done) {
        counters.gateTests += done.gateTests;
        counters.leafTests += done.leafTests;
    }
};

} // namespace carom::detail
