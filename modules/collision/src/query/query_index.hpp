#pragma once

#include "broad_phase/box_index.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace carom::detail {

struct BatchMemory;
struct State;

/// The active bodies as queries see them. It is brought up to date by the first query that needs it, so a game that
/// makes none pays nothing. Nor do the first few searches of a region after a step need it.
class QueryIndex {
public:
    void noteChange(std::uint32_t body) {
        m_readiness.store(Readiness::None, std::memory_order_relaxed);
        if (!m_rebuild)
            listChange(body);
    }

    void invalidate() {
        m_readiness.store(Readiness::None, std::memory_order_relaxed);
        m_scansLeft.store(mostScans, std::memory_order_relaxed);
        m_rebuild = true;
        m_changed.clear();
    }

    /// Commits `resting`, the index of all other bodies. This and the next two are safe on several threads at once, and
    /// this must come first.
    void prepare(const State& state, BoxIndex& resting) const {
        if (m_readiness.load(std::memory_order_acquire) == Readiness::None)
            commitResting(state, resting);
    }

    const BoxIndex& ready(const State& state) const {
        if (m_readiness.load(std::memory_order_acquire) != Readiness::Whole)
            update(state);
        return m_active;
    }

    /// Whether a search had better look at every active body than call ready(). It changes only cost.
    [[nodiscard]] bool prefersScan() const {
        return m_scansLeft.load(std::memory_order_relaxed) > 0 &&
               m_scansLeft.fetch_sub(1, std::memory_order_relaxed) > 0;
    }

    /// Trades `memory` for the one that is kept between batches. Call it before a batch, and again after.
    void trade(std::shared_ptr<BatchMemory>& memory) const {
        const std::scoped_lock lock{m_mutex};
        std::swap(memory, m_memory);
    }

private:
    enum class Readiness : std::uint8_t { None, Resting, Whole };

    /// So many scans cost about half as much as moving every box.
    static constexpr int mostScans = 3;

    void listChange(std::uint32_t body);
    void commitResting(const State& state, BoxIndex& resting) const;
    void update(const State& state) const;
    /// Moves every box. Returns false if the index does not hold just the active bodies, as they are now.
    bool follow(const State& state) const;
    void insertChanged(const State& state) const;

    mutable std::mutex m_mutex;
    mutable std::atomic<Readiness> m_readiness = Readiness::None;
    mutable std::atomic<int> m_scansLeft = mostScans;
    mutable bool m_rebuild = true;
    mutable std::vector<std::uint32_t> m_changed;
    mutable BoxIndex m_active;
    mutable std::shared_ptr<BatchMemory> m_memory;
};

} // namespace carom::detail
