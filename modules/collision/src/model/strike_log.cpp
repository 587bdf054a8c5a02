#include "model/strike_log.hpp"

#include "model/state.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

bool StrikeLog::isArmed(const State& state, const Key& key) const {
    const Details& attacker = state.details[key.attacker.index];
    return attacker.hitRules.pierce ? !isCurrent(state, key) && !isStopped(state, key) : !attacker.spent;
}

bool StrikeLog::isCurrent(const State& state, const Key& key) const {
    const Details& attacker = state.details[key.attacker.index];
    const double struck = when(key);
    if (struck <= attacker.rearmed ||
        (attacker.partRearmed && struck <= state.strikes.when({key.attacker, {}, key.weapon})))
        return false;
    return attacker.hitRules.interval == 0 || state.clock - struck < attacker.hitRules.interval * tolerance::nearlyOver;
}

void StrikeLog::note(const State& state, const Key& key, std::optional<double> time) {
    if (2 * m_count >= m_entries.size())
        makeRoom(state);
    Entry& entry = m_entries[placeOf(key)];
    m_count += entry.key.weapon == nullptr ? 1 : 0;
    entry = {key, time.value_or(state.clock)};
}

/// Forgets earlier swings and bodies that are gone, and grows if that frees too little.
void StrikeLog::makeRoom(const State& state) {
    m_kept.reserve(m_entries.size() / 2);
    for (const Entry& entry : m_entries) {
        const Key& key = entry.key;
        if (state.contains(key.attacker) && (!key.target || state.contains(key.target)) &&
            entry.when > state.details[key.attacker.index].rearmed)
            m_kept.push_back(entry);
    }
    m_entries.assign(std::max({std::size_t{256}, m_entries.size(), std::bit_ceil(3 * m_kept.size())}), {});
    m_shift = static_cast<unsigned>(std::countl_zero(std::uint64_t{m_entries.size() - 1}));
    for (const Entry& entry : m_kept)
        m_entries[placeOf(entry.key)] = entry;
    m_count = m_kept.size();
    m_kept.clear();
}

bool isStopped(const State& state, const StrikeLog::Key& key) {
    return state.details[key.attacker.index].stopped && state.clashes.isCurrent(state, {key.attacker, {}, key.weapon});
}

void rearmWeapon(State& state, std::uint32_t body, PartRef weapon, double time) {
    ++state.bodies[body].armings;
    state.details[body].spent = false;
    state.details[body].partRearmed = true;
    state.strikes.note(state, {state.idOf(body), {}, weapon}, time);
}

void rearmNewWeapons(State& state, std::uint32_t body, const Tree& before, const Tree& tree, double time) {
    if (before.weapons == tree.weapons)
        return;
    for (const PartRef weapon : tree.weapons) {
        if (!std::ranges::binary_search(before.weapons, weapon->key, {}, &Part::Data::key))
            rearmWeapon(state, body, weapon, time);
    }
}

void rearmBody(State& state, std::uint32_t body, double time) {
    Details& details = state.details[body];
    ++state.bodies[body].armings;
    details.rearmed = time;
    details.spent = details.partRearmed = details.stopped = false;
}

} // namespace carom::detail
