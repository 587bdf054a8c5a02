#include "dynamics/contact_graph.hpp"

namespace carom::detail {
namespace {

/// With slots in place of nodes.
ContactGraph::Edge edgeOf(const State& state, const BodyPair& pair) {
    if (pair.contacts.size() == 0)
        return {};
    const Body& b = state.bodies[pair.bodies.b];
    return {state.bodies[pair.bodies.a].slot, b.isDynamic() ? b.slot : none, pair.grounded};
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

void ContactGraph::unite(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t rootA = root(a);
    const std::uint32_t rootB = root(b);
    m_nodes[std::max(rootA, rootB)].island = std::min(rootA, rootB);
}

void ContactGraph::build(const State& state, const JointSolver& joints, const Workers& workers) {
    const std::vector<BodyPair>& pairs = state.contacts.pairs;
    for (const Node& node : m_nodes)
        m_nodeOf[node.slot] = none;
    m_nodeOf.resize(state.active.size(), none);
    m_nodes.clear();
    m_edges.resize(pairs.size());
    workers.forEach(pairs.size(), 256, [&](std::uint32_t i) { m_edges[i] = edgeOf(state, pairs[i]); });
    for (Edge& edge : m_edges) {
        if (edge.a == none)
            continue;
        edge.a = add(edge.a);
        edge.b = edge.b != none ? add(edge.b) : none;
        Node& node = m_nodes[edge.a];
        node.grounded |= edge.b == none;
        node.wasGrounded |= edge.wasGrounded;
        if (edge.b != none)
            unite(edge.a, edge.b);
    }
    joints.forEachGroup([&](std::span<const std::uint32_t> bodies, bool isTied) {
        const std::uint32_t first = add(state.bodies[bodies.front()].slot);
        m_nodes[first].grounded |= isTied;
        for (const std::uint32_t body : bodies) {
            const std::uint32_t node = add(state.bodies[body].slot);
            m_nodes[node].jointed = true;
            unite(first, node);
        }
    });
    // A node's parent always comes before it.
    for (Node& node : m_nodes) {
        Node& island = m_nodes[node.island = m_nodes[node.island].island];
        island.size += &island != &node ? 1 : 0;
        island.grounded |= node.grounded;
        island.wasGrounded |= node.wasGrounded;
    }
}

} // namespace carom::detail
