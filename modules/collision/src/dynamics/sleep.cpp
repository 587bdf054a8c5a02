#include "dynamics/sleep.hpp"

namespace carom::detail {

void IslandSleeper::makeRoom(State& state) {
    m_tallies.reserve(std::bit_ceil(state.active.size()));
    state.islands.makeRoom(state.active.size(), state.contacts);
    state.woken.pairs.reserve(state.contacts.pairs.capacity());
    state.woken.contacts.reserve(state.contacts.contacts.capacity());
}

void IslandSleeper::countCandidates(const State& state, const ContactGraph& graph,
                                    std::span<const std::uint32_t> candidates) {
    const auto nodes = graph.nodes();
    refill(m_tallies, graph.islands().size());
    for (const std::uint32_t index : candidates) {
        if (const std::uint32_t node = graph.nodeOf(state.bodies[index].slot); node != none)
            ++m_tallies[nodes[node].island].candidates;
    }
    const auto isDriven = [](const LeafContact& contact) {
        return contact.material.beltSpeed != 0 && contact.material.friction > 0 && contact.total > 0;
    };
    for (const ContactEdge& edge : graph.edges()) {
        if (edge.b != none && !edge.needs.extended)
            continue;
        const std::uint32_t island = nodes[graph.nodeOf(edge.a)].island;
        if (m_tallies[island].candidates < graph.islands()[island].size)
            continue;
        const BodyPair& pair = state.contacts.pairs[edge.pair];
        const Body& other = state.bodies[pair.bodies.b];
        if (pair.posed || (edge.b == none && (other.velocity != Vec2{} || other.spin != 0)) ||
            std::ranges::any_of(state.contacts.of(pair), isDriven))
            m_tallies[island].candidates = 0;
    }
}

void IslandSleeper::putToSleep(State& state, const ContactGraph& graph, std::span<const std::uint32_t> candidates) {
    countCandidates(state, graph, candidates);
    bool slept = false;
    for (const std::uint32_t index : candidates) {
        Body& body = state.bodies[index];
        const std::uint32_t node = graph.nodeOf(body.slot);
        Tally alone;
        Tally& tally = node != none ? m_tallies[graph.nodes()[node].island] : alone;
        if (!body.isDynamic() || (node != none && tally.candidates < graph.islandOf(node).size))
            continue;
        if (tally.island == none)
            tally.island = state.islands.open();
        state.islands.add(tally.island, index);
        body.island = tally.island;
        body.velocity = {};
        body.spin = 0;
        slept = true;
    }
    if (!slept)
        return;
    for (const BodyPair& pair : state.contacts.pairs) {
        if (const Body& body = state.bodies[pair.bodies.a]; body.isAsleep() && pair.contacts.size() > 0)
            state.islands.add(body.island, pair, state.contacts.of(pair));
    }
    std::erase_if(state.contacts.pairs, [&](const BodyPair& pair) { return state.bodies[pair.bodies.a].isAsleep(); });
}

} // namespace carom::detail
