#pragma once

#include "model/runtime.hpp"
#include "query/query_index.hpp"

namespace carom::detail {

/// All that a query reads. It is valid until the world changes.
struct QueryView {
    const State& state;
    const Kernels& kernels;
    bool gates;
    const BoxIndex& resting;
    const QueryIndex& queryIndex;

    /// With `resting`, it holds every body that is switched on. It is meant for many searches.
    [[nodiscard]] const BoxIndex& active() const { return queryIndex.ready(state); }

    /// Visits each body whose bounds meet a region and that has one of these roles and layers, in no set order.
    template <typename Visit>
    void forEachBody(const Rect& region, Role roles, Layers layers, const Visit& visit) const {
        Traversal traversal{kernels.testGates};
        queryIndex.search(state, BoxIndex::probeOf(region, bitsOf(roles), layers.bits()), traversal,
                          [&](std::uint32_t body) {
                              if (meet(region, state.bodies[body].bounds()))
                                  visit(body);
                          });
        resting.search(region, bitsOf(roles), layers.bits(), traversal, visit);
    }
};

} // namespace carom::detail
