#include "dynamics/contact_graph.hpp"

namespace carom::detail {

namespace {

/// With slots in place of nodes.
ContactGraph::Edge edgeOf(const State& state, const BodyPair& pair) {
    constexpr float lopsidedRatio = 8;
    if (pair.contacts.size() == 0)
        return {};
    const Body& a = state.bodies[pair.bodies.a];
    const Body& b = state.bodies[pair.bodies.b];
    return {a.slot,
            b.isDynamic() ? b.slot : none,
            pair.contacts,
            std::ranges::any_of(state.contacts.of(pair), &LeafContact::shielded),
            b.isDynamic() &&
                std::max(a.inverseMass, b.inverseMass) > lopsidedRatio * std::min(a.inverseMass, b.inverseMass),
            a.grounded || (b.isDynamic() && b.grounded)};
}

} // namespace

std::uint32_t ContactGraph::add(std::uint32_t slot) {
    std::uint32_t& node = m_nodeOf[slot];
    if (node == none) {
        node = countOf(m_nodes);
        m_nodes.push_back({slot, node});
    }
    return node;
}

std::uint32_t ContactGraph::root(std::uint32_t node) {
    while (m_nodes[node].island != node)
        node = m_nodes[node].island = m_nodes[m_nodes[node].island].island;
    return node;
}

void ContactGraph::build(const Core& core) {
    const std::vector<BodyPair>& pairs = core.state.contacts.pairs;
    for (const Node& node : m_nodes)
        m_nodeOf[node.slot] = none;
    m_nodeOf.resize(core.state.active.size(), none);
    m_nodes.clear();
    m_edges.resize(pairs.size());
    core.workers.forEach(pairs.size(), 256, [&](std::uint32_t i) { m_edges[i] = edgeOf(core.state, pairs[i]); });
    for (Edge& edge : m_edges) {
        if (edge.a == none)
            continue;
        edge.a = add(edge.a);
        edge.b = edge.b != none ? add(edge.b) : none;
        Node& node = m_nodes[edge.a];
        node.grounded |= edge.b == none;
        node.wasGrounded |= edge.wasGrounded;
        node.lopsided |= edge.lopsided;
        if (edge.b != none) {
            const std::uint32_t rootA = root(edge.a);
            const std::uint32_t rootB = root(edge.b);
            m_nodes[std::max(rootA, rootB)].island = std::min(rootA, rootB);
        }
    }
    // A node's parent always comes before it.
    for (Node& node : m_nodes) {
        Node& island = m_nodes[node.island = m_nodes[node.island].island];
        island.size += &island != &node ? 1 : 0;
        for (const auto flag : {&Node::grounded, &Node::wasGrounded, &Node::lopsided}) {
            if (node.*flag)
                island.*flag = true;
        }
    }
}

} // namespace carom::detail
