#pragma once

#include "world/core.hpp"

namespace carom::detail {

/// The dynamic bodies that have lasting contacts, sorted into islands of bodies that are joined by them.
class ContactGraph {
public:
    struct Node {
        std::uint32_t slot = 0;
        std::uint32_t island = 0; ///< The node that stands for it.

        // These count only in a node that stands for an island.
        std::uint32_t size = 1;
        bool grounded = false; ///< It touches a body that is not dynamic.
        bool wasGrounded = false;
        bool lopsided = false; ///< Two bodies of very different mass touch.
    };

    /// What the serial stages need of a BodyPair, so that they never touch what another thread holds.
    struct Edge {
        std::uint32_t a = none; ///< A node; none if the pair has no contact.
        std::uint32_t b = none; ///< None if it is not dynamic.
        Range contacts{};
        bool shielded = false; ///< Some contact is.
        bool lopsided = false;
        bool wasGrounded = false;
    };

    void build(const Core& core);

    [[nodiscard]] std::span<const Node> nodes() const { return m_nodes; }
    /// For each of State::contacts' pairs.
    [[nodiscard]] std::span<const Edge> edges() const { return m_edges; }
    /// `none` if it has no contact.
    [[nodiscard]] std::uint32_t nodeOf(std::uint32_t slot) const {
        return slot < m_nodeOf.size() ? m_nodeOf[slot] : none;
    }

private:
    std::uint32_t add(std::uint32_t slot);
    std::uint32_t root(std::uint32_t node);

    std::vector<Node> m_nodes;
    std::vector<Edge> m_edges;
    std::vector<std::uint32_t> m_nodeOf;
};

} // namespace carom::detail
