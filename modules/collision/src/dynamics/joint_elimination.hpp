#pragma once

#include "geometry/math.hpp"
#include "simd/kernels.hpp"

namespace carom::detail {

/// Chooses the order in which a JointMatrix eliminates its rows. Eliminating a node joins all its neighbours to each
/// other, so those with the fewest neighbours go first. It keeps its arrays from one graph to the next.
class Elimination {
public:
    /// Starts a graph with no edges.
    void reset(std::uint32_t nodes);
    /// Does nothing if the two are already joined.
    void join(std::uint32_t a, std::uint32_t b);
    /// Returns false, having given up, if some node would be left with more than `mostNeighbours`.
    bool run(std::uint32_t mostNeighbours);

    [[nodiscard]] std::span<const std::uint32_t> order() const { return m_order; }
    /// A node's place in order().
    [[nodiscard]] std::uint32_t rankOf(std::uint32_t node) const { return m_nodes[node].rank; }
    /// Appends the ranks of the neighbours that a node has when its turn comes, in ascending order.
    void appendLater(std::uint32_t node, std::vector<std::uint32_t>& ranks) const;

private:
    struct Node {
        std::uint32_t firstEdge = none;
        std::uint32_t edges = 0;
        std::uint32_t neighbours = 0; // Those that are not yet eliminated.
        std::uint32_t rank = none;
    };
    struct Edge {
        std::uint32_t to;
        std::uint32_t next;
    };

    void eliminate(std::uint32_t node);

    std::vector<Node> m_nodes;
    std::vector<Edge> m_edges;
    std::vector<std::uint32_t> m_order;
    std::vector<std::uint32_t> m_queue;
    std::vector<std::uint32_t> m_around; // The neighbours of the node that was last eliminated.
};

} // namespace carom::detail
