#include "model/strike_log.hpp"

#include "model/state.hpp"

namespace carom::detail {

bool StrikeLog::Entry::isRelevant(const State& state) const {
    return state.contains(key.attacker) && (!key.target || state.contains(key.target)) &&
           when > state.details[key.attacker.index].rearmed;
}

void StrikeLog::note(const State& state, const Key& key, std::optional<double> time) {
    if (m_entries.size() >= room())
        makeRoom(state);
    const Entry entry{key, time.value_or(state.clock)};
    if (const std::size_t place = placeOf(key, guess(key)); place != 0) {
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

} // namespace carom::detail
