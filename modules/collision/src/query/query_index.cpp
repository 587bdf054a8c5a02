#include "query/query_index.hpp"

#include "model/state.hpp"

namespace carom::detail {

void QueryIndex::update(const State& state, BoxIndex& resting) const {
    const std::scoped_lock lock{m_mutex};
    if (!m_stale.load(std::memory_order_relaxed))
        return;
    if (m_rebuild)
        m_active.clear();
    for (const std::uint32_t index : m_rebuild ? state.active : m_changed) {
        const Body& body = state.bodies[index];
        if (body.slot != none && !body.tree->all.empty())
            m_active.insert(index, body.bounds(), body.tree->all.roles, body.tree->all.layers);
        else
            m_active.remove(index);
    }
    m_active.commit();
    resting.commit();
    m_changed.clear();
    m_rebuild = false;
    m_stale.store(false, std::memory_order_release);
}

} // namespace carom::detail
