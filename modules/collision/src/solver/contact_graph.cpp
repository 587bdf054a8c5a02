#include "solver/contact_graph.hpp"

namespace carom::detail {

std::uint32_t ContactGraph::add(const Body& body) {
    std::uint32_t& node = m_nodeOf[body.slot];
    if (node == none) {
        node = countOf(m_nodes);
        m_nodes.push_back({.slot = body.slot, .island = node, .wasGrounded = body.grounded});
    }
    return node;
}

std::uint32_t ContactGraph::root(std::uint32_t node) {
    while (m_nodes[node].island != node)
        node = m_nodes[node].island = m_nodes[m_nodes[node].island].island;
    return node;
}

void ContactGraph::build(Core& core) {
    constexpr float lopsidedRatio = 8;
    for (const Node& node : m_nodes)
        m_nodeOf[node.slot] = none;
    m_nodeOf.resize(core.state.active.size(), none);
    m_nodes.clear();
    m_edges.clear();
    for (const BodyPair& pair : core.state.contacts.pairs) {
        IdPair& edge = m_edges.emplace_back(IdPair{none, none});
        if (pair.contacts.size() == 0)
            continue;
        const Body& a = core.state.bodies[pair.bodies.a];
        const Body& b = core.state.bodies[pair.bodies.b];
        edge.a = add(a);
        if (!b.isDynamic()) {
            m_nodes[edge.a].grounded = true;
            continue;
        }
        edge.b = add(b);
        const std::uint32_t rootA = root(edge.a);
        const std::uint32_t rootB = root(edge.b);
        Node& kept = m_nodes[std::min(rootA, rootB)];
        Node& joined = m_nodes[std::max(rootA, rootB)];
        kept.lopsided = kept.lopsided || joined.lopsided ||
                        std::max(a.inverseMass, b.inverseMass) > lopsidedRatio * std::min(a.inverseMass, b.inverseMass);
        kept.size += rootA != rootB ? joined.size : 0;
        joined.island = kept.island;
    }
    // A node's parent always comes before it.
    for (Node& node : m_nodes) {
        node.island = m_nodes[node.island].island;
        m_nodes[node.island].grounded |= node.grounded;
        m_nodes[node.island].wasGrounded |= node.wasGrounded;
    }
    for (const Node& node : m_nodes)
        core.state.bodies[core.state.active[node.slot]].grounded = m_nodes[node.island].grounded;
}

} // namespace carom::detail
