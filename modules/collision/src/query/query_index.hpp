#pragma once

#include "broad_phase/box_index.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace carom::detail {

struct BatchMemory;
struct State;

/// The active bodies as queries see them. It is brought up to date by the first query that needs it, so a game that
/// makes none pays nothing.
class QueryIndex {
public:
    void noteChange(std::uint32_t body) {
        m_stale.store(true, std::memory_order_relaxed);
        if (m_rebuild)
            return;
        m_changed.push_back(body);
        if (m_changed.size() > m_active.size() / 2 + lanes)
            invalidate();
    }

    void invalidate() {
        m_stale.store(true, std::memory_order_relaxed);
        m_rebuild = true;
        m_changed.clear();
    }

    /// Safe on several threads at once. Also commits `resting`, the index of all other bodies.
    const BoxIndex& ready(const State& state, BoxIndex& resting) const {
        if (m_stale.load(std::memory_order_acquire))
            update(state, resting);
        return m_active;
    }

    /// Trades `memory` for the one that is kept between batches. Call it before a batch, and again after.
    void trade(std::shared_ptr<BatchMemory>& memory) const {
        const std::scoped_lock lock{m_mutex};
        std::swap(memory, m_memory);
    }

private:
    void update(const State& state, BoxIndex& resting) const;
    /// Moves every box. Returns false if the index does not hold just the active bodies, as they are now.
    bool follow(const State& state) const;
    void insertChanged(const State& state) const;

    mutable std::mutex m_mutex;
    mutable std::atomic<bool> m_stale = true;
    mutable bool m_rebuild = true;
    mutable std::vector<std::uint32_t> m_changed;
    mutable BoxIndex m_active;
    mutable std::shared_ptr<BatchMemory> m_memory;
};

} // namespace carom::detail
