#include "query/query_index.hpp"

namespace carom::detail {
namespace {

/// px around a character's box: a step's way at a run. It changes only cost.
constexpr float roomToMove = 8;

/// Characters move and query by turns. With room to move in its box, each leaves the index as it is.
float roomOf(const State& state, std::uint32_t body) {
    return state.bodies[body].type == BodyType::Kinematic && state.characterOf(body) != nullptr ? roomToMove : 0;
}

bool isFiledAs(const BoxIndex& index, std::uint32_t body, const Extent& all) {
    return index.contains(body) && index.roles(body) == all.roles && index.layers(body) == all.layers;
}

} // namespace

void QueryIndex::listChange(std::uint32_t body) {
    m_changed.push_back(body);
    if (m_changed.size() > m_keptBodies / 2 + lanes)
        invalidate();
}

void QueryIndex::commitResting(const State& state, BoxIndex& resting) const {
    const std::scoped_lock lock{m_mutex};
    if (m_readiness.load(std::memory_order_relaxed) != Readiness::None)
        return;
    if (!state.characters.empty()) {
        m_row.reserve(std::bit_ceil(state.bodies.size()));
        m_active.reserve(std::bit_ceil(state.bodies.size()));
        m_changed.reserve(std::bit_ceil(state.bodies.size()) + 2 * std::size_t{lanes});
    }
    resting.commit();
    m_readiness.store(Readiness::Resting, std::memory_order_release);
}

bool QueryIndex::takesRow(const State& state) const {
    m_searches.fetch_add(1, std::memory_order_relaxed);
    if (m_expectsMany)
        return false;
    if (m_readiness.load(std::memory_order_acquire) == Readiness::InRow)
        return true;
    const std::scoped_lock lock{m_mutex};
    // Other threads may be searching the row, once it is ready.
    if (m_kept == Kept::InTree || m_readiness.load(std::memory_order_relaxed) == Readiness::InRow)
        return m_kept == Kept::InRow;
    if (m_kept == Kept::InRow)
        m_row.update(state, m_changed);
    else
        m_row.fill(state);
    noteKept(state, Kept::InRow);
    return true;
}

void QueryIndex::updateTree(const State& state) const {
    const std::scoped_lock lock{m_mutex};
    if (m_readiness.load(std::memory_order_relaxed) == Readiness::InTree)
        return;
    if (m_kept != Kept::InTree && follow(state))
        m_active.refit();
    else
        insertChanged(state);
    noteKept(state, Kept::InTree);
}

void QueryIndex::noteKept(const State& state, Kept kept) const {
    m_changed.clear();
    m_kept = kept;
    m_keptBodies = state.active.size();
    m_readiness.store(kept == Kept::InRow ? Readiness::InRow : Readiness::InTree, std::memory_order_release);
}

bool QueryIndex::follow(const State& state) const {
    if (m_active.size() > state.active.size())
        return false;
    std::size_t moved = 0;
    for (const std::uint32_t index : state.active) {
        const Body& body = state.bodies[index];
        if (body.tree->all.empty())
            continue;
        if (!isFiledAs(m_active, index, body.tree->all))
            return false;
        m_active.move(index, grown(body.bounds(), roomOf(state, index)));
        ++moved;
    }
    return moved == m_active.size();
}

void QueryIndex::insertChanged(const State& state) const {
    const bool rebuilds = m_kept != Kept::InTree;
    if (rebuilds)
        m_active.clear();
    for (const std::uint32_t index : rebuilds ? state.active : m_changed) {
        const Body& body = state.bodies[index];
        if (body.slot == none || body.tree->all.empty()) {
            m_active.remove(index);
            continue;
        }
        const Rect bounds = body.bounds();
        const Extent& all = body.tree->all;
        const float room = roomOf(state, index);
        const bool isCurrent = room > 0 && isFiledAs(m_active, index, all) &&
                               m_active.box(index).contains(bounds.min) && m_active.box(index).contains(bounds.max);
        if (!isCurrent)
            m_active.insert(index, grown(bounds, room), all.roles, all.layers);
    }
    m_active.commit();
}

} // namespace carom::detail
