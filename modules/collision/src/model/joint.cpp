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
    return index;
}

void JointSet::remove(std::uint32_t joint) {
    unlink(joint, all[joint].a);
    unlink(joint, all[joint].b);
    all[joint] = {};
    details[joint].name.reset();
    m_free.push_back(joint);
}

void JointSet::link(std::uint32_t joint, std::uint32_t body) {
    if (body == none)
        return;
    if (body >= m_first.size())
        m_first.resize(std::size_t{body} + 1, none);
    const std::uint32_t next = std::exchange(m_first[body], joint);
    details[joint].next[sideOf(joint, body)] = next;
    if (next != none)
        details[next].previous[sideOf(next, body)] = joint;
}

void JointSet::unlink(std::uint32_t joint, std::uint32_t body) {
    if (body == none)
        return;
    const std::uint32_t next = details[joint].next[sideOf(joint, body)];
    const std::uint32_t previous = details[joint].previous[sideOf(joint, body)];
    (previous != none ? details[previous].next[sideOf(previous, body)] : m_first[body]) = next;
    if (next != none)
        details[next].previous[sideOf(next, body)] = previous;
}

} // namespace carom::detail
