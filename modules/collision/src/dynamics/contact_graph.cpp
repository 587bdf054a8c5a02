#include "dynamics/contact_graph.hpp"

#include <numeric>
#include <utility>

namespace carom::detail {
namespace {

/// A group takes no more islands once it has so many contacts.
constexpr std::uint32_t contactsPerGroup = 768;
constexpr std::size_t edgesWorthAThread = 1536;

} // namespace

std::uint32_t ContactGraph::root(std::uint32_t slot) {
    if (m_members[slot].parent == none)
        return m_members[slot].parent = slot;
    while (m_members[slot].parent != slot)
        slot = m_members[slot].parent = m_members[m_members[slot].parent].parent;
    return slot;
}

std::uint32_t ContactGraph::unite(std::uint32_t top, std::uint32_t slot) {
    // Most are new or joined already, and one test serves both.
    std::uint32_t& parent = m_members[slot].parent;
    if ((parent == none && slot > top ? top : parent) == top)
        return parent = top;
    const std::uint32_t other = root(slot);
    return m_members[std::max(top, other)].parent = std::min(top, other);
}

void ContactGraph::connectJoints(const State& state, const JointSolver& joints, Range within, Reach reach) {
    joints.forEachGroup([&](std::span<const std::uint32_t> bodies, bool isTied) {
        const auto isWithin = [&](std::uint32_t body) { return within.contains(body); };
        if (!isWithin(bodies.front()) || std::ranges::all_of(bodies, isWithin) != (reach == Reach::Within))
            return;
        std::uint32_t top = root(state.bodies[bodies.front()].slot);
        m_members[top].tally |= isTied ? Member::grounded : 0;
        for (const std::uint32_t body : bodies) {
            top = unite(top, state.bodies[body].slot);
            m_members[state.bodies[body].slot].tally |= Member::jointed;
        }
    });
}

ContactGraph::Share ContactGraph::shareOf(const State& state, Chunk chunk) const {
    const auto startOf = [&](std::uint32_t edge) {
        while (edge > 0 && edge < m_edges.size() && m_edges[edge].a == m_edges[edge - 1].a)
            ++edge;
        return edge;
    };
    const Range edges{startOf(chunk.of(m_edges.size()).begin), startOf(chunk.of(m_edges.size()).end)};
    const auto slotAt = [&](std::uint32_t edge) { return edge < m_edges.size() ? m_edges[edge].a : none; };
    const auto bodyAt = [&](std::uint32_t slot) { return slot != none ? state.active[slot] : none; };
    const bool isFirst = chunk.index == 0;
    return {edges, slotAt(edges.end), {isFirst ? 0 : bodyAt(slotAt(edges.begin)), bodyAt(slotAt(edges.end))}};
}

void ContactGraph::connect(const State& state, const JointSolver& joints) {
    resizeAmply(m_members, state.active.size());
    m_nodeOf.resize(m_members.size(), none);
    m_slots.reserve(m_members.capacity());
    const std::uint32_t chunks = m_workers.split(m_edges.size(), edgesWorthAThread, [&](Chunk chunk) {
        Share share = shareOf(state, chunk);
        connectJoints(state, joints, share.bodies, Reach::Within);
        for (const ContactEdge& edge : sliceOf(m_edges, share.edges)) {
            const std::uint32_t top = root(edge.a);
            std::uint32_t& tally = m_members[edge.a].tally;
            tally = (tally + Member::oneContact) | (edge.b == none ? Member::grounded : 0) |
                    (edge.needs.wasGrounded ? Member::wasGrounded : 0);
            if (edge.b < share.endSlot)
                unite(top, edge.b);
            else if (edge.b != none)
                share.firstLeaving = std::min(share.firstLeaving, static_cast<std::uint32_t>(&edge - m_edges.data()));
        }
        m_shares[chunk.index] = share;
    });
    for (const Share& share : std::span{m_shares}.first(chunks > 1 ? chunks : 0)) {
        connectJoints(state, joints, share.bodies, Reach::Beyond);
        for (std::uint32_t i = share.firstLeaving; i < share.edges.end; ++i) {
            if (m_edges[i].b >= share.endSlot && m_edges[i].b != none)
                unite(root(m_edges[i].a), m_edges[i].b);
        }
    }
}

void ContactGraph::listIslands() {
    for (std::uint32_t slot = 0; slot < m_members.size(); ++slot) {
        Member& member = m_members[slot];
        if (member.parent == none)
            continue;
        m_slots.push_back(slot);
        if (member.parent == slot) {
            member.parent = countOf(m_islands);
            m_islands.emplace_back();
        } else {
            member.parent = m_members[member.parent].parent;
        }
        Island& island = m_islands[member.parent];
        ++island.size;
        island.contacts += member.tally / Member::oneContact;
        island.jointed |= (member.tally & Member::jointed) != 0;
        island.grounded |= (member.tally & Member::grounded) != 0;
        island.wasGrounded |= (member.tally & Member::wasGrounded) != 0;
    }
}

/// Leaves each group's ranges empty, at their right beginnings.
void ContactGraph::formGroups() {
    m_groups.emplace_back();
    for (Island& island : m_islands) {
        if (!island.jointed && (m_groups.size() == 1 || m_groups.back().contacts.end >= contactsPerGroup))
            m_groups.emplace_back();
        island.group = island.jointed ? 0 : countOf(m_groups) - 1;
        m_groups[island.group].nodes.end += island.size;
        m_groups[island.group].contacts.end += island.contacts;
    }
    IdPair next{0, 0};
    for (Group& group : m_groups) {
        const IdPair first = std::exchange(next, {next.a + group.nodes.end, next.b + group.contacts.end});
        group = {{first.a, first.a}, {first.b, first.b}};
    }
    m_nodes.resize(next.a);
    m_contacts.resize(next.b);
}

void ContactGraph::fillGroups() {
    std::uint32_t contact = 0;
    for (const std::uint32_t slot : m_slots) {
        const Member& member = m_members[slot];
        Group& group = m_groups[m_islands[member.parent].group];
        m_nodeOf[slot] = group.nodes.end;
        m_nodes[group.nodes.end++] = {slot, member.parent, (member.tally & Member::jointed) != 0};
    }
    // One group has them all, in their order.
    if (Group& last = m_groups.back(); last.contacts.begin == 0) {
        std::iota(m_contacts.begin(), m_contacts.end(), 0U);
        last.contacts.end = countOf(m_contacts);
        return;
    }
    for (const ContactEdge& edge : m_edges)
        m_contacts[m_groups[m_islands[m_members[edge.a].parent].group].contacts.end++] = contact++;
}

void ContactGraph::build(const State& state, std::span<const ContactEdge> edges, const JointSolver& joints) {
    m_edges = edges;
    for (const std::uint32_t slot : m_slots) {
        m_members[slot] = {};
        m_nodeOf[slot] = none;
    }
    m_slots.clear();
    m_islands.clear();
    m_groups.clear();
    if (edges.empty() && !joints.isAwake()) {
        m_nodes.clear();
        return;
    }
    connect(state, joints);
    listIslands();
    formGroups();
    fillGroups();
}

} // namespace carom::detail
