#pragma once

#include "model/state.hpp"

#include <atomic>
#include <mutex>

namespace carom::detail {

/// Finds one body's touches without a look at all others. The first call that needs it after a step builds it.
class TouchIndex {
public:
    /// Call it when State::touches has changed.
    void invalidate() { m_isReady.store(false, std::memory_order_relaxed); }

    /// Visits, in their order, the touches that name a body with this index. Safe on several threads at once.
    template <typename Visit>
    void forEachOf(const State& state, std::uint32_t body, const Visit& visit) const {
        if (!m_isReady.load(std::memory_order_acquire))
            build(state.touches);
        for (std::uint32_t link = body < m_firsts.size() ? m_firsts[body] : none; link != none;
             link = m_links[link].next)
            visit(state.touches[link / 2]);
    }

private:
    /// Each touch has two, in the chains of its two bodies.
    struct Link {
        std::uint32_t body = 0;
        std::uint32_t next = none;
    };

    void build(std::span<const TouchRecord> touches) const;

    mutable std::mutex m_mutex;
    mutable std::atomic<bool> m_isReady = false;
    mutable std::vector<std::uint32_t> m_firsts; // By body: a place in m_links, or `none`.
    mutable std::vector<Link> m_links;
};

} // namespace carom::detail
