#pragma once

#include <carom/collision_plugin/collider.hpp>

namespace carom {

struct Collider::Handlers {
    template <typename Handler>
    struct Listener {
        std::string part; ///< Its whole path; "" for all parts.
        /// Shared, so that a handler keeps its own state when the list is copied.
        std::shared_ptr<Handler> handler;
    };
    using TouchListeners = std::vector<Listener<TouchHandler>>;
    using HitListeners = std::vector<Listener<HitHandler>>;
    using BreakListeners = std::vector<Listener<BreakHandler>>;

    TouchListeners begin;
    TouchListeners end;
    TouchListeners partBegin;
    TouchListeners partEnd;
    HitListeners hit;
    HitListeners hurt;
    std::vector<Listener<ClashHandler>> clash;
    TouchListeners impact;
    BreakListeners broken;
    std::shared_ptr<TouchPredicate> filter;
};

} // namespace carom
