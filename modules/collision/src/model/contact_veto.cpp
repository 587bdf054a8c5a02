#include "model/contact_veto.hpp"

namespace carom::detail {

bool ContactVeto::accepts(const State& state, IdPair bodies, PartRef partA, PartRef partB, Vec2 point, Vec2 normal,
                          MaterialId materialA, MaterialId materialB) {
    if (!concerns(state.bodies[bodies.a], state.bodies[bodies.b]))
        return true;
    if (bodies.b < bodies.a)
        return accepts(state, {bodies.b, bodies.a}, partB, partA, point, -normal, materialB, materialA);
    bool accepted = true;
    state.inPredicate = true;
    try {
        accepted = predicate({state.idOf(bodies.a), state.idOf(bodies.b), Part{partA}, Part{partB}, point, normal,
                              TouchKind::Contact, materialA, materialB});
    } catch (...) {
        if (!m_exception)
            m_exception = std::current_exception();
    }
    state.inPredicate = false;
    if (!accepted)
        m_refusals.push_back({bodies, partA->key, partB->key});
    return accepted;
}

void ContactVeto::sortRefusals() {
    std::ranges::sort(m_refusals);
}

bool ContactVeto::hasRefused(IdPair bodies, PartRef partA, PartRef partB) const {
    return std::ranges::binary_search(m_refusals, Refusal{bodies, partA->key, partB->key});
}

void ContactVeto::finishStep() {
    m_refusals.clear();
    if (m_exception)
        std::rethrow_exception(std::exchange(m_exception, nullptr));
}

} // namespace carom::detail
