#include "world/fields.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {
namespace {

/// Up to so many boxes of fields are compared with a body sooner than their index is searched. It changes only cost.
constexpr std::size_t fewFieldBoxes = 256;

} // namespace

void noteChangedFields(State& state, float seconds) {
    if (state.fieldBodies == 0 || !state.hasSleepers())
        return;
    for (const std::uint32_t index : state.active) {
        const Body& body = state.bodies[index];
        // A dynamic body that is nearly at rest wakes nothing, or two magnets would keep each other awake for ever.
        const bool moves = (body.velocity != Vec2{} || body.spin != 0) && body.idleSeconds == 0;
        if ((body.traits & trait::field) != 0 && (body.isChanged() || moves))
            state.wakeRegions.push_back(comingBounds(state, index, seconds));
    }
}

/// Where fields are few, vectors compare each with a square around every body, and most bodies then need no search.
void FieldStage::findNearFields(const State& state, const BoxIndex& resting, const Runtime& runtime, float seconds) {
    m_active.clear();
    m_activeBoxes.resize(fewFieldBoxes);
    m_squares.resize(state.active.size());
    resizeAmply(m_isNear, state.active.size());
    std::uint32_t squares = 0;
    for (std::uint32_t slot = 0; slot < state.active.size(); ++slot) {
        const std::uint32_t index = state.active[slot];
        const Body& body = state.bodies[index];
        if ((body.traits & trait::field) != 0) [[unlikely]] {
            const Rect box = comingBounds(state, index, seconds);
            m_activeBoxes.set(std::min(m_active.size(), fewFieldBoxes), box, index);
            m_active.insert(index, box, body.traits, body.tree->all.layers);
        }
        m_isNear[slot] = body.inField;
        if (body.isDynamic() && !body.inField) {
            const Vec2 pivot = body.center.rounded();
            const float reach = body.roughReach() + 1.001F * manhattan(body.velocity) * seconds +
                                tolerance::contactMargin + 4 * padding(manhattan(pivot));
            m_squares.set(squares++, grown({pivot, pivot}, reach), slot);
        }
    }
    m_active.commit();
    m_resting.update(state, resting, runtime.kernels, trait::field, fewFieldBoxes);
    if (!m_resting.isComplete() || m_resting.size() + m_active.size() > fewFieldBoxes) {
        std::ranges::fill(m_isNear, 1);
        return;
    }
    m_met.clear();
    reserveAmply(m_met, squares);
    runtime.kernels.pairBoxes(m_activeBoxes, countOf(m_active), m_squares, {0, squares}, m_met);
    runtime.kernels.pairBoxes(m_resting.boxes(), m_resting.size(), m_squares, {0, squares}, m_met);
    for (const IdPair met : m_met)
        m_isNear[met.b] = 1;
}

void FieldStage::apply(State& state, BoxIndex& resting, const Runtime& runtime, float seconds) {
    if (state.fieldBodies == 0)
        return;
    resting.commit();
    findNearFields(state, resting, runtime, seconds);
    const std::array<const BoxIndex*, 2> fields{&m_active, &resting};
    runtime.workers.split(state.active.size(), 256, [&](Chunk chunk) {
        const Range range = chunk.of(state.active.size());
        for (std::uint32_t slot = range.begin; slot < range.end; ++slot) {
            if (m_isNear[slot] == 0)
                continue;
            const std::uint32_t index = state.active[slot];
            const std::optional<Rates> rates =
                fieldRatesOf(state, index, fields, runtime, seconds, m_scratch[chunk.index]);
            state.bodies[index].inField = rates.has_value();
            if (rates) {
                state.details[index].fieldAcceleration = rates->linear;
                state.details[index].fieldSpinRate = rates->angular;
            }
        }
    });
}

} // namespace carom::detail
