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

/// A chunk of sorted pairs, moved so that one body's pairs stay together.
Range wholeBodies(std::span<const IdPair> pairs, Chunk chunk) {
    const auto aligned = [&](std::uint32_t i) {
        while (i > 0 && i < pairs.size() && pairs[i].a == pairs[i - 1].a)
            ++i;
        return i;
    };
    return {aligned(chunk.of(pairs.size()).begin), aligned(chunk.of(pairs.size()).end)};
}

/// Islands that woke bring back their contacts. These are tested again, since a material may have changed.
void mergeWoken(State& state) {
    if (state.woken.pairs.empty())
        return;
    for (const BodyPair& pair : state.woken.pairs) {
        BodyPair& added = state.contacts.add(pair, state.woken.of(pair));
        added.margin = 0;
        added.reported = false;
    }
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

void ContactFinder::summariseAll(std::span<const std::uint32_t> resting) {
    if (m_summaries.size() < m_state.bodies.size())
        m_summaries.resize(m_state.bodies.size());
    m_runtime.workers.forEach(m_state.active.size(), summariesWorthAThread, [&](std::uint32_t slot) {
        const std::uint32_t index = m_state.active[slot];
        summarise(m_state.bodies[index], m_paths.motions[slot], m_summaries[index]);
        m_summaries[index].stamp = m_stamp;
    });
    for (const std::uint32_t index : resting) {
        if (std::exchange(m_summaries[index].stamp, m_stamp) != m_stamp)
            summarise(m_state.bodies[index], Motion{}, m_summaries[index]);
    }
}

void ContactFinder::update(std::span<const IdPair> pairs, std::span<const std::uint32_t> resting, float substep) {
    mergeWoken(m_state);
    if (++m_stamp == 0) {
        m_summaries.clear();
        m_stamp = 1;
    }
    // Summaries pay if most bodies are in several pairs.
    const bool dense = pairs.size() > m_state.active.size();
    if (dense)
        summariseAll(resting);
    const PairInput input{
        m_state, m_paths, m_runtime.kernels, pairs, std::span{m_summaries}.first(dense ? m_summaries.size() : 0),
        m_stamp, substep};
    const std::size_t shareable = needsVeto(m_state, m_runtime.veto, pairs) ? 0 : pairs.size();
    const std::uint32_t chunks = m_runtime.workers.chunksFor(shareable, pairsWorthAThread);
    startChunks(pairs, chunks, substep);
    m_runtime.workers.split(chunks, 1, [&](Chunk chunk) {
        ChunkData& data = m_chunks[chunk.index];
        data.traversal = m_runtime.traversal(chunk);
        updatePairs(input, data.pairs, {{}, m_runtime.veto, data.traversal}, data.round, data.output);
    });
    m_nearMisses.clear();
    for (const ChunkData& data : std::span{m_chunks}.first(chunks)) {
        m_runtime.count(data.traversal);
        m_nearMisses.emplace_back(data.output.nearMisses);
    }
    join(chunks);
}

/// Gives each chunk a share of the old pairs too, since the others may be writing to theirs.
void ContactFinder::startChunks(std::span<const IdPair> pairs, std::uint32_t chunks, float substep) {
    ContactSet& old = m_state.contacts;
    if (m_lists.edges.size() < old.contacts.size())
        resizeAmply(m_lists.edges, old.contacts.size());
    Range own;
    for (std::uint32_t i = 0; i < chunks; ++i) {
        ChunkData& data = m_chunks[i];
        data.pairs = wholeBodies(pairs, {i, chunks});
        const auto end = data.pairs.end < pairs.size()
                             ? std::ranges::lower_bound(old.pairs, pairs[data.pairs.end], {}, &BodyPair::bodies)
                             : old.pairs.end();
        own = {own.end, static_cast<std::uint32_t>(end - old.pairs.begin())};
        data.output.start(old, own, m_lists, {i, chunks}, data.pairs.size(), substep);
        if (m_runtime.veto.predicate)
            data.output.leaveOldLists();
    }
}

/// Leaves the step's pairs and contacts in the State.
void ContactFinder::join(std::uint32_t chunks) {
    IdPair total{0, 0};
    bool inPlace = true;
    for (ChunkData& data : std::span{m_chunks}.first(chunks)) {
        const IdPair first = data.output.first();
        const IdPair end = data.output.end();
        inPlace = inPlace && data.output.isInPlace() && first == total;
        data.places = std::exchange(total, {total.a + (end.a - first.a), total.b + (end.b - first.b)});
    }
    if (inPlace) {
        m_state.contacts.pairs.resize(total.a);
        m_state.contacts.contacts.resize(total.b);
        m_lists.edges.resize(total.b);
        return;
    }
    m_lists.resize(total);
    m_runtime.workers.forEach(chunks > 1 ? chunks : 0, 1, [&](std::uint32_t chunk) {
        ChunkData& data = m_chunks[chunk];
        data.output.moveTo(data.places);
        const std::uint32_t shift = data.places.b - data.output.first().b;
        for (NearMiss& miss : data.output.nearMisses)
            miss.lasting =
                miss.lasting.size() > 0 ? Range{miss.lasting.begin + shift, miss.lasting.end + shift} : Range{};
    });
    std::swap<ContactSet>(m_state.contacts, m_lists);
}

} // namespace carom::detail
