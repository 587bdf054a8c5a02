#include "query/query_index.hpp"

#include "model/state.hpp"

namespace carom::detail {
namespace {

/// px around a character's box: a step's way at a run. It changes only cost.
constexpr float roomToMove = 8;

} // namespace

void QueryIndex::update(const State& state, BoxIndex& resting) const {
    const std::scoped_lock lock{m_mutex};
    if (!m_stale.load(std::memory_order_relaxed))
        return;
    if (m_rebuild)
        m_active.clear();
    if (!state.characters.empty()) {
        m_active.reserve(std::bit_ceil(state.bodies.size()));
        m_changed.reserve(std::bit_ceil(state.bodies.size()) + 2 * std::size_t{lanes});
    }
    for (const std::uint32_t index : m_rebuild ? state.active : m_changed) {
        const Body& body = state.bodies[index];
        if (body.slot == none || body.tree->all.empty()) {
            m_active.remove(index);
            continue;
        }
        // Characters move and query by turns. With room to move in its box, each leaves the index as it is.
        const Rect bounds = body.bounds();
        const Extent& all = body.tree->all;
        const bool isCharacter = !state.characters.empty() && state.characterOf(index) != nullptr;
        const bool isCurrent = isCharacter && m_active.contains(index) && m_active.roles(index) == all.roles &&
                               m_active.layers(index) == all.layers && m_active.box(index).contains(bounds.min) &&
                               m_active.box(index).contains(bounds.max);
        if (!isCurrent)
            m_active.insert(index, isCharacter ? grown(bounds, roomToMove) : bounds, all.roles, all.layers);
    }
    m_active.commit();
    resting.commit();
    m_changed.clear();
    m_rebuild = false;
    m_stale.store(false, std::memory_order_release);
}

} // namespace carom::detail
