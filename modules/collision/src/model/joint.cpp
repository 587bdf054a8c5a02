#include "model/joint.hpp"

#include <utility>

namespace carom::detail {

std::uint32_t JointSet::add(const Joint& joint, JointDetails given) {
    if (m_free.empty()) {
        all.emplace_back();
        details.emplace_back();
        m_free.reserve(all.capacity()); // So that a joint which breaks in a step allocates nothing.
        m_free.push_back(countOf(all) - 1);
    }
    const std::uint32_t index = m_free.back();
    m_free.pop_back();
    given.generation = std::max(details[index].generation + 1, 1U);
    all[index] = joint;
    details[index] = std::move(given);
    link(index, joint.a);
    link(index, joint.b);
    ++layout;
    return index;
}

void JointSet::remove(std::uint32_t joint) {
    unlink(joint, all[joint].a);
    unlink(joint, all[joint].b);
    all[joint] = {};
    details[joint].name.reset();
    m_free.push_back(joint);
    ++layout;
}

void JointSet::noteTeleport(const Teleport& teleport) {
    if (teleportOf(teleport.body.index) != none)
        return;
    m_bodies[teleport.body.index].teleport = countOf(teleports);
    teleports.push_back(teleport);
}

void JointSet::forgetTeleports() {
    for (const Teleport& teleport : teleports)
        m_bodies[teleport.body.index].teleport = none;
    teleports.clear();
}

void JointSet::link(std::uint32_t joint, std::uint32_t body) {
    if (body == none)
        return;
    if (body >= m_bodies.size())
        m_bodies.resize(std::size_t{body} + 1);
    const std::uint32_t next = std::exchange(m_bodies[body].first, joint);
    details[joint].next[sideOf(joint, body)] = next;
    if (next != none)
        details[next].previous[sideOf(next, body)] = joint;
}

void JointSet::unlink(std::uint32_t joint, std::uint32_t body) {
    if (body == none)
        return;
    const std::uint32_t next = details[joint].next[sideOf(joint, body)];
    const std::uint32_t previous = details[joint].previous[sideOf(joint, body)];
    (previous != none ? details[previous].next[sideOf(previous, body)] : m_bodies[body].first) = next;
    if (next != none)
        details[next].previous[sideOf(next, body)] = previous;
    // A body with no joints has nothing to bring along, and its slot may soon be another's.
    if (!holds(body) && teleportOf(body) != none)
        teleports[std::exchange(m_bodies[body].teleport, none)].body.generation = 0;
}

} // namespace carom::detail
