#include "dynamics/joint_elimination.hpp"

namespace carom::detail {

void Elimination::reset(std::uint32_t nodes) {
    refill(m_nodes, nodes);
    m_edges.clear();
    m_order.clear();
}

void Elimination::join(std::uint32_t a, std::uint32_t b) {
    if (m_nodes[a].edges > m_nodes[b].edges)
        std::swap(a, b);
    for (std::uint32_t edge = m_nodes[a].firstEdge; edge != none; edge = m_edges[edge].next) {
        if (m_edges[edge].to == b)
            return;
    }
    for (const IdPair ends : {IdPair{a, b}, IdPair{b, a}}) {
        Node& from = m_nodes[ends.a];
        m_edges.push_back({ends.b, from.firstEdge});
        from.firstEdge = countOf(m_edges) - 1;
        ++from.edges;
        ++from.neighbours;
    }
}

void Elimination::eliminate(std::uint32_t node) {
    m_nodes[node].rank = countOf(m_order);
    m_order.push_back(node);
    m_around.clear();
    for (std::uint32_t edge = m_nodes[node].firstEdge; edge != none; edge = m_edges[edge].next) {
        if (m_nodes[m_edges[edge].to].rank == none)
            m_around.push_back(m_edges[edge].to);
    }
    for (std::size_t i = 0; i < m_around.size(); ++i) {
        --m_nodes[m_around[i]].neighbours;
        for (std::size_t j = 0; j < i; ++j)
            join(m_around[i], m_around[j]);
    }
}

bool Elimination::run(std::uint32_t mostNeighbours) {
    for (std::uint32_t most = 1; most <= mostNeighbours && m_order.size() < m_nodes.size(); ++most) {
        const auto isReady = [&](std::uint32_t node) {
            return m_nodes[node].rank == none && m_nodes[node].neighbours <= most;
        };
        m_queue.clear();
        for (std::uint32_t node = 0; node < m_nodes.size(); ++node) {
            if (isReady(node))
                m_queue.push_back(node);
        }
        // The queue grows while it is read.
        for (std::size_t next = 0; next < m_queue.size();) {
            const std::uint32_t node = m_queue[next++];
            if (!isReady(node))
                continue;
            eliminate(node);
            std::ranges::copy_if(m_around, std::back_inserter(m_queue), isReady);
        }
    }
    return m_order.size() == m_nodes.size();
}

void Elimination::appendLater(std::uint32_t node, std::vector<std::uint32_t>& ranks) const {
    const auto first = static_cast<std::ptrdiff_t>(ranks.size());
    for (std::uint32_t edge = m_nodes[node].firstEdge; edge != none; edge = m_edges[edge].next) {
        if (const std::uint32_t rank = rankOf(m_edges[edge].to); rank > rankOf(node))
            ranks.push_back(rank);
    }
    std::sort(ranks.begin() + first, ranks.end());
}

} // namespace carom::detail
