#include "dynamics/joint_plan.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

bool isDynamicSide(const State& state, std::uint32_t body) {
    return body != none && state.bodies[body].isDynamic();
}

} // namespace

/// Strips the leaves until none is left. All fixed bodies count as one, so a chain between two walls is a loop.
void JointPlan::findLoops(const State& state) {
    const JointSet& joints = state.joints;
    m_inLoop.assign(joints.all.size(), false);
    m_bodies.clear();
    for (std::uint32_t index = 0; index < joints.all.size(); ++index) {
        const Joint& joint = joints.all[index];
        if (m_status[index] != Status::Waiting || joint.type == JointType::Drag)
            continue;
        m_inLoop[index] = true;
        for (const std::uint32_t body : {joint.a, joint.b}) {
            if (!isDynamicSide(state, body))
                continue;
            if (m_numbers[body] == none) {
                m_numbers[body] = 0;
                m_bodies.push_back(body);
            }
            ++m_numbers[body];
        }
    }
    for (const std::uint32_t first : m_bodies) {
        for (std::uint32_t leaf = first; leaf != none && m_numbers[leaf] == 1;) {
            std::uint32_t last = none;
            joints.forEachOf(leaf, [&](std::uint32_t joint) { last = m_inLoop[joint] ? joint : last; });
            m_inLoop[last] = false;
            m_numbers[leaf] = 0;
            const std::uint32_t parent = joints.all[last].other(leaf);
            leaf = isDynamicSide(state, parent) ? parent : none;
            if (leaf != none)
                --m_numbers[leaf];
        }
    }
    for (const std::uint32_t body : m_bodies)
        m_numbers[body] = none;
}

void JointPlan::gather(const State& state, std::uint32_t joint) {
    m_links.clear();
    m_bodies.clear();
    const auto take = [&](std::uint32_t index) {
        if (m_status[index] != Status::Waiting)
            return;
        m_status[index] = Status::Gathered;
        m_links.push_back({.joint = index, .inLoop = m_inLoop[index]});
        for (const std::uint32_t body : {state.joints.all[index].a, state.joints.all[index].b}) {
            if (isDynamicSide(state, body) && std::exchange(m_numbers[body], 0) == none)
                m_bodies.push_back(body);
        }
    };
    take(joint);
    for (std::size_t next = 0; next < m_bodies.size(); ++next) // NOLINT(modernize-loop-convert): it grows.
        state.joints.forEachOf(m_bodies[next], take);
    for (const std::uint32_t body : m_bodies)
        m_numbers[body] = none;
}

void JointPlan::number(const State& state) {
    m_bodies.clear();
    const auto forEachSide = [&](bool dynamic, const auto& memberFor) {
        for (Link& link : m_links) {
            const Joint& joint = state.joints.all[link.joint];
            if (isDynamicSide(state, joint.a) == dynamic)
                link.a = memberFor(joint.a);
            if (isDynamicSide(state, joint.b) == dynamic)
                link.b = memberFor(joint.b);
        }
    };
    const auto add = [&](std::uint32_t body) {
        m_bodies.push_back(body);
        return countOf(m_bodies) - 1;
    };
    forEachSide(false, add);
    m_fixed = countOf(m_bodies);
    forEachSide(true, [&](std::uint32_t body) {
        return m_numbers[body] = m_numbers[body] != none ? m_numbers[body] : add(body);
    });
    for (const std::uint32_t body : std::span{m_bodies}.subspan(m_fixed))
        m_numbers[body] = none;
}

bool JointPlan::addArticulation() {
    m_elimination.reset(countOf(m_bodies));
    for (const Link& link : m_links)
        m_elimination.join(link.a, link.b);
    if (!m_elimination.run(tolerance::directNeighbours))
        return false;
    // Each fixed member is a leaf with a low number, so they are still the first.
    Group group{{countOf(bodies)}, {countOf(links)}, {countOf(laters)}, m_fixed};
    for (const std::uint32_t member : m_elimination.order()) {
        if (member >= m_fixed)
            m_places[m_bodies[member]] = {countOf(articulations), m_elimination.rankOf(member)};
        bodies.push_back(m_bodies[member]);
        const std::uint32_t begin = countOf(laters) - group.blocks.begin;
        m_elimination.appendLater(member, laters);
        blocksOf.push_back({begin, countOf(laters) - group.blocks.begin});
    }
    for (Link link : m_links) {
        link.a = m_elimination.rankOf(link.a);
        link.b = m_elimination.rankOf(link.b);
        link.block = blocksOf[group.members.begin + std::min(link.a, link.b)].begin;
        while (laters[group.blocks.begin + link.block] != std::max(link.a, link.b))
            ++link.block;
        links.push_back(link);
    }
    group.members.end = countOf(bodies);
    group.links.end = countOf(links);
    group.blocks.end = countOf(laters);
    articulations.push_back(group);
    return true;
}

/// Takes the joints that are in loops, and leaves the rest to be gathered again.
void JointPlan::addNet(const State& state) {
    for (const Link& link : m_links)
        m_status[link.joint] = link.inLoop ? Status::Done : Status::Waiting;
    std::erase_if(m_links, [](const Link& link) { return !link.inLoop; });
    std::ranges::sort(m_links, {}, &Link::joint);
    number(state);
    nets.push_back({{countOf(bodies), countOf(bodies) + countOf(m_bodies)},
                    {countOf(links), countOf(links) + countOf(m_links)},
                    {},
                    m_fixed});
    bodies.insert(bodies.end(), m_bodies.begin(), m_bodies.end());
    links.insert(links.end(), m_links.begin(), m_links.end());
    blocksOf.resize(bodies.size());
}

void JointPlan::build(const State& state) {
    // Only the last plan's members are cleared, so that bodies without joints cost nothing.
    for (const std::uint32_t body : bodies) {
        if (body != none)
            m_places[body] = {none, none};
    }
    if (m_places.size() < state.bodies.size()) {
        m_places.resize(state.bodies.capacity(), {none, none});
        m_numbers.resize(m_places.size(), none);
    }
    articulations.clear();
    nets.clear();
    bodies.clear();
    links.clear();
    blocksOf.clear();
    laters.clear();
    refill(m_status, state.joints.all.size());
    for (std::uint32_t joint = 0; joint < m_status.size(); ++joint)
        m_status[joint] = isSimulated(state.bodies, state.joints.all[joint]) ? Status::Waiting : Status::Done;
    findLoops(state);
    for (std::uint32_t joint = 0; joint < m_status.size(); ++joint) {
        while (m_status[joint] == Status::Waiting) {
            gather(state, joint);
            number(state);
            if (!addArticulation())
                addNet(state);
        }
    }
}

} // namespace carom::detail
