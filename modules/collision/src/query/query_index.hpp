#pragma once

#include "broad_phase/box_index.hpp"
#include "query/active_row.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace carom::detail {

struct BatchMemory;

/// The active bodies as queries see them. It is brought up to date by the first query that needs it, so a game that
/// makes none pays nothing. A few searches between two steps go through a row of the bodies, and more through a tree.
class QueryIndex {
public:
    /// Also for a body that has changed its slot.
    void noteChange(std::uint32_t body) {
        m_readiness.store(Readiness::None, std::memory_order_relaxed);
        if (m_kept != Kept::Nothing)
            listChange(body);
    }

    void invalidate() {
        m_readiness.store(Readiness::None, std::memory_order_relaxed);
        if (const int searches = m_searches.load(std::memory_order_relaxed); searches > 0) {
            m_expectsMany = searches >= manySearches;
            m_searches.store(0, std::memory_order_relaxed);
        }
        m_kept = Kept::Nothing;
        m_changed.clear();
    }

    /// Commits `resting`, the index of all other bodies. This and the next two are safe on several threads at once, and
    /// this must come first.
    void prepare(const State& state, BoxIndex& resting) const {
        if (m_readiness.load(std::memory_order_acquire) == Readiness::None)
            commitResting(state, resting);
    }

    /// For many searches.
    const BoxIndex& ready(const State& state) const {
        if (m_searches.load(std::memory_order_relaxed) < manySearches)
            m_searches.store(manySearches, std::memory_order_relaxed);
        return tree(state);
    }

    /// Visits each body that the probe may reach, in no set order. The visitor may shorten the probe.
    template <typename Visit>
    void search(const State& state, const GateProbe& probe, Traversal& traversal, const Visit& visit) const {
        if (m_searches.load(std::memory_order_relaxed) < manySearches && takesRow(state))
            m_row.search(state, probe, traversal, visit);
        else
            tree(state).search(probe, traversal, visit);
    }

    /// Trades `memory` for the one that is kept between batches. Call it before a batch, and again after.
    void trade(std::shared_ptr<BatchMemory>& memory) const {
        const std::scoped_lock lock{m_mutex};
        std::swap(memory, m_memory);
    }

private:
    enum class Readiness : std::uint8_t { None, Resting, InRow, InTree };
    /// What is up to date but for m_changed.
    enum class Kept : std::uint8_t { Nothing, InRow, InTree };

    /// So many searches of the row cost about as much as bringing the tree up to date. It changes only cost.
    static constexpr int manySearches = 32;

    void listChange(std::uint32_t body);
    void commitResting(const State& state, BoxIndex& resting) const;
    /// Counts a search. If it had better go through the row, brings that up to date and returns true.
    bool takesRow(const State& state) const;
    const BoxIndex& tree(const State& state) const {
        if (m_readiness.load(std::memory_order_acquire) != Readiness::InTree)
            updateTree(state);
        return m_active;
    }
    void updateTree(const State& state) const;
    void noteKept(const State& state, Kept kept) const;
    /// Moves every box. Returns false if the index does not hold just the active bodies, as they are now.
    bool follow(const State& state) const;
    void insertChanged(const State& state) const;

    mutable std::mutex m_mutex;
    mutable std::atomic<Readiness> m_readiness = Readiness::None;
    mutable std::atomic<int> m_searches = 0; // Since invalidate(), up to about manySearches.
    bool m_expectsMany = false;              // The last time there were any, there were many.
    mutable Kept m_kept = Kept::Nothing;
    mutable std::size_t m_keptBodies = 0;
    mutable std::vector<std::uint32_t> m_changed;
    mutable ActiveRow m_row;
    mutable BoxIndex m_active;
    mutable std::shared_ptr<BatchMemory> m_memory;
};

} // namespace carom::detail
