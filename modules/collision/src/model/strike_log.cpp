#include "model/strike_log.hpp"

#include "model/state.hpp"
#include "model/tolerances.hpp"

namespace carom::detail {

bool StrikeLog::Entry::isRelevant(const State& state) const {
    return state.contains(key.attacker) && (!key.target || state.contains(key.target)) &&
           when > state.details[key.attacker.index].rearmed;
}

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
    if (m_entries.size() >= room())
        makeRoom(state);
    const Entry entry{key, time.value_or(state.clock)};
    if (const std::size_t place = placeOf(key); place != 0) {
        m_entries[place] = entry;
    } else {
        m_entries.push_back(entry);
        m_chains.add(hashOf(key));
    }
}

/// Forgets earlier swings and bodies that are gone, and grows if that frees too little.
void StrikeLog::makeRoom(const State& state) {
    if (m_entries.empty())
        m_entries.emplace_back();
    const auto isOutdated = [&](const Entry& entry) { return !entry.isRelevant(state); };
    m_entries.erase(std::remove_if(m_entries.begin() + 1, m_entries.end(), isOutdated), m_entries.end());
    const std::size_t entries = std::max({std::size_t{128}, room(), std::bit_ceil(3 * m_entries.size())});
    reserve(entries);
    m_chains.rebuild(bucketsPerEntry * entries, m_entries.size(),
                     [&](std::size_t place) { return hashOf(m_entries[place].key); });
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
