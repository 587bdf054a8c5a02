#pragma once

#include "dynamics/joint_solver.hpp"
#include "model/runtime.hpp"
#include "model/state.hpp"

namespace carom::detail {

/// The dynamic bodies that have lasting contacts or joints, sorted into islands of bodies that are joined by them.
class ContactGraph {
public:
    struct Node {
        std::uint32_t slot = 0;
        std::uint32_t island = 0; ///< The node that stands for it.
        bool jointed = false;

        // These count only in a node that stands for an island.
        std::uint32_t size = 1;
        bool grounded = false;    ///< It touches, or is joined to, a body that is not dynamic.
        bool wasGrounded = false; ///< Some of it did in the last step.
    };

    /// The two nodes of a BodyPair.
    struct Edge {
        std::uint32_t a = none; ///< None if the pair has no contact.
        std::uint32_t b = none; ///< None if that body is not dynamic.
        bool wasGrounded = false;
    };

    void build(const State& state, const JointSolver& joints, const Workers& workers);

    [[nodiscard]] std::span<const Node> nodes() const { return m_nodes; }
    [[nodiscard]] const Node& islandOf(std::uint32_t node) const { return m_nodes[m_nodes[node].island]; }
    /// For each of State::contacts' pairs.
    [[nodiscard]] std::span<const Edge> edges() const { return m_edges; }
    [[nodiscard]] std::span<const std::uint32_t> nodesBySlot() const { return m_nodeOf; }
    /// `none` if it has no contact or joint.
    [[nodiscard]] std::uint32_t nodeOf(std::uint32_t slot) const {
        return slot < m_nodeOf.size() ? m_nodeOf[slot] : none;
    }

private:
    std::uint32_t add(std::uint32_t slot);
    std::uint32_t root(std::uint32_t node);
    void unite(std::uint32_t a, std::uint32_t b);

    std::vector<Node> m_nodes;
    std::vector<Edge> m_edges;
    std::vector<std::uint32_t> m_nodeOf;
};

} // namespace carom::detail
