#pragma once

#include "collide/findings.hpp"
#include "dynamics/joint_solver.hpp"

namespace carom::detail {

/// The dynamic bodies that have lasting contacts or joints, sorted into islands of bodies that are joined by them.
///
/// Islands are gathered into *groups*, each of which is solved on its own. A group is large enough to fill the vector
/// lanes and, unless one island is larger, small enough to stay in the cache. The grouping changes no result.
class ContactGraph {
public:
    struct Node {
        std::uint32_t slot = 0;
        std::uint32_t island = 0;
        bool jointed = false;
    };

    struct Island {
        std::uint32_t size = 0;
        std::uint32_t contacts = 0;
        std::uint32_t group = 0;
        bool jointed = false;
        bool grounded = false;    ///< It touches, or is joined to, a body that is not dynamic.
        bool wasGrounded = false; ///< Some of it did in the last step.
    };

    struct Group {
        Range nodes;
        Range contacts; ///< See contactsOf().
    };

    explicit ContactGraph(const Workers& workers) : m_workers(workers), m_shares(workers.mostChunks()) {}

    /// The edges must be in the order of their first slots, and the slots in that of their bodies.
    void build(const State& state, std::span<const ContactEdge> edges, const JointSolver& joints);

    [[nodiscard]] std::span<const Node> nodes() const { return m_nodes; }
    [[nodiscard]] std::span<const Island> islands() const { return m_islands; }
    [[nodiscard]] const Island& islandOf(std::uint32_t node) const { return m_islands[m_nodes[node].island]; }
    /// The first has all islands with joints and no others, so it may be empty. There are none if there is no node.
    [[nodiscard]] std::span<const Group> groups() const { return m_groups; }
    /// Places in edges() and in State::contacts' contacts, in their order.
    [[nodiscard]] std::span<const std::uint32_t> contactsOf(const Group& group) const {
        return std::span{m_contacts}.subspan(group.contacts.begin, group.contacts.size());
    }
    [[nodiscard]] std::span<const ContactEdge> edges() const { return m_edges; }
    [[nodiscard]] std::span<const std::uint32_t> nodesBySlot() const { return m_nodeOf; }
    /// `none` if it has no contact or joint.
    [[nodiscard]] std::uint32_t nodeOf(std::uint32_t slot) const {
        return slot < m_nodeOf.size() ? m_nodeOf[slot] : none;
    }

private:
    /// What is known of a slot while islands are found.
    struct Member {
        // The lowest bits of `tally`. Bit fields would be slower, since each edge changes several.
        static constexpr std::uint32_t jointed = 1;
        static constexpr std::uint32_t grounded = 2;
        static constexpr std::uint32_t wasGrounded = 4;
        static constexpr std::uint32_t oneContact = 8; // The rest counts those of which it is the first body.

        std::uint32_t parent = none; // A lower slot of the same island, or itself. Later, the island.
        std::uint32_t tally = 0;
    };

    /// A run of the edges, and the bodies from its first up to the next run's. A thread joins those with each other.
    /// What joins them to other bodies waits until all threads are done.
    struct Share {
        Range edges;
        std::uint32_t endSlot = none;
        Range bodies;
        std::uint32_t firstLeaving = none; // Of the edges to a slot from `endSlot` on.
    };
    enum class Reach : std::uint8_t { Within, Beyond };

    std::uint32_t root(std::uint32_t slot);
    /// Takes a root and any slot, and returns the root of both.
    std::uint32_t unite(std::uint32_t top, std::uint32_t slot);
    [[nodiscard]] Share shareOf(const State& state, Chunk chunk) const;
    /// Takes the groups of joints that start within some bodies, and either stay within them or reach beyond.
    void connectJoints(const State& state, const JointSolver& joints, Range within, Reach reach);
    void connect(const State& state, const JointSolver& joints);
    void listIslands();
    void formGroups();
    void fillGroups();

    const Workers& m_workers;
    std::vector<Share> m_shares;
    std::span<const ContactEdge> m_edges;
    std::vector<Member> m_members;      // By slot.
    std::vector<std::uint32_t> m_slots; // Of the nodes, in order. Only these entries of m_members and m_nodeOf are set.
    std::vector<Node> m_nodes;
    std::vector<Island> m_islands;
    std::vector<Group> m_groups;
    std::vector<std::uint32_t> m_contacts;
    std::vector<std::uint32_t> m_nodeOf;
};

} // namespace carom::detail
