#include "collide/contact_finder.hpp"

#include <utility>

namespace carom::detail {
namespace {

constexpr std::size_t summariesWorthAThread = 2048;
constexpr std::size_t pairsWorthAThread = 2560;

bool approaches(const Encounter& pair, Traversal& traversal) {
    const PlacedTree treeA = pair.treeA();
    const PlacedTree treeB = pair.treeB();
    const Approach approach{solidPairs, tolerance::contactMargin + pair.swing(), pair.move()};
    bool near = false;
    forEachLeafPair(treeA, treeB, approach, traversal, [&](const LeafRef& a, const LeafRef& b) {
        ++traversal.leafTests;
        near = near ||
               castConvex(a.placed(treeA.frame, treeA.extraRadius + approach.margin), approach.move, treeB.shapeOf(b));
    });
    return near;
}

/// Islands that woke bring back their contacts. These are tested again, since a material may have changed.
void mergeWoken(State& state) {
    if (state.woken.pairs.empty())
        return;
    for (const BodyPair& pair : state.woken.pairs)
        state.contacts.add(pair, state.woken.of(pair)).margin = 0;
    state.woken.clear();
    std::ranges::sort(state.contacts.pairs, {}, [](const BodyPair& pair) {
        return std::pair{pair.bodies, pair.contacts.begin};
    });
}

} // namespace

std::span<const std::uint32_t> ContactFinder::approachedSleepers(std::span<const IdPair> pairs) {
    m_sleepers.clear();
    if (m_runtime.settings.sleep)
        m_sleepers.reserve(std::bit_ceil(m_state.bodies.size()));
    if (!m_state.hasSleepers())
        return {};
    Traversal traversal = m_runtime.traversal();
    for (const IdPair ids : pairs) {
        if (m_state.bodies[ids.b].isAsleep() && m_state.mayMeet(ids.a, ids.b) &&
            approaches({m_state, m_paths, ids}, traversal))
            m_sleepers.push_back(ids.b);
    }
    m_runtime.count(traversal);
    return m_sleepers;
}

void ContactFinder::summariseActive() {
    if (m_summaries.size() < m_state.bodies.size())
        m_summaries.resize(m_state.bodies.size());
    m_runtime.workers.forEach(m_state.active.size(), summariesWorthAThread, [&](std::uint32_t slot) {
        const std::uint32_t index = m_state.active[slot];
        summarise(m_state.bodies[index], m_paths.motions[slot], m_summaries[index]);
        m_summaries[index].stamp = m_stamp;
    });
}

void ContactFinder::update(std::span<const IdPair> pairs, float substep) {
    mergeWoken(m_state);
    if (++m_stamp == 0) {
        m_summaries.clear();
        m_stamp = 1;
    }
    // Summaries pay if most bodies are in several pairs.
    const bool dense = pairs.size() > m_state.active.size();
    if (dense)
        summariseActive();
    const PairInput input{
        m_state, m_paths, m_runtime.kernels, pairs, std::span{m_summaries}.first(dense ? m_summaries.size() : 0),
        m_stamp, substep};
    const std::size_t shareable = needsVeto(m_state, m_runtime.veto, pairs) ? 0 : pairs.size();
    const std::uint32_t chunks = m_runtime.workers.split(shareable, pairsWorthAThread, [&](Chunk chunk) {
        ChunkData& data = m_chunks[chunk.index];
        data.traversal = m_runtime.traversal(chunk);
        updatePairs(input, chunk, {{}, m_runtime.veto, data.traversal}, data.output, m_lists);
    });
    m_nearMisses.clear();
    for (const ChunkData& data : std::span{m_chunks}.first(chunks)) {
        m_runtime.count(data.traversal);
        m_nearMisses.emplace_back(data.output.nearMisses);
    }
    if (const PairResults& alone = m_chunks[0].output; alone.isInPlace()) {
        m_state.contacts.pairs.resize(alone.sizes().a);
        m_state.contacts.contacts.resize(alone.sizes().b);
        m_lists.edges.resize(alone.sizes().b);
        return;
    }
    join(chunks);
    std::swap<ContactSet>(m_state.contacts, m_lists);
}

void ContactFinder::join(std::uint32_t chunks) {
    IdPair total{0, 0};
    for (ChunkData& data : std::span{m_chunks}.first(chunks))
        data.places = std::exchange(total, {total.a + data.output.sizes().a, total.b + data.output.sizes().b});
    m_lists.resize(total);
    m_runtime.workers.forEach(chunks > 1 ? chunks : 0, 1, [&](std::uint32_t chunk) {
        auto& [output, traversal, places] = static_cast<ChunkData&>(m_chunks[chunk]);
        output.moveTo(m_lists, m_lists.edges, places);
        for (NearMiss& miss : output.nearMisses)
            miss.lasting = {miss.lasting.begin + places.b, miss.lasting.end + places.b};
    });
}

} // namespace carom::detail
