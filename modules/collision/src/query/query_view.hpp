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

    /// With `resting`, it holds every body that is switched on.
    [[nodiscard]] const BoxIndex& active() const { return queryIndex.ready(state); }

    /// Visits each body whose bounds meet a region and that has one of these roles and layers, in no set order.
    template <typename Visit>
    void forEachBody(const Rect& region, Role roles, Layers layers, const Visit& visit) const {
        Traversal traversal{kernels.testGates};
        if (queryIndex.prefersScan()) {
            scanActive(region, roles, layers, visit);
        } else {
            active().search(region, bitsOf(roles), layers.bits(), traversal, [&](std::uint32_t body) {
                // A character's box in the index is larger than it is.
                if (state.bodies[body].type != BodyType::Kinematic || meet(region, state.bodies[body].bounds()))
                    visit(body);
            });
        }
        resting.search(region, bitsOf(roles), layers.bits(), traversal, visit);
    }

private:
    template <typename Visit>
    void scanActive(const Rect& region, Role roles, Layers layers, const Visit& visit) const {
        // The square around a body's pivot that holds it at any angle is quicker to find than its bounds.
        const Rect padded = grown(region, 2 * padding(manhattan(region.min) + manhattan(region.max)));
        const std::span bodies = state.bodies;
        for (const std::uint32_t index : state.active) {
            const Body& body = bodies[index];
            const Extent& all = body.tree->all;
            const Vec2 pivot = body.center.rounded();
            const Vec2 outside = upper(padded.min - pivot, pivot - padded.max);
            const float reach = manhattan(all.center - body.localCenter) + all.radius + body.extraRadius;
            if (std::max(outside.x, outside.y) <= 1.001F * reach && (all.roles & bitsOf(roles)) != 0 &&
                (all.layers & layers.bits()) != 0 && meet(region, body.bounds()))
                visit(index);
        }
    }
};

} // namespace carom::detail
