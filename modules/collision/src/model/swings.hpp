/// When a weapon may strike, and what starts its next swing.
#pragma once

#include "model/state.hpp"

namespace carom::detail {

/// Whether a time that was noted for a key is neither of an earlier swing nor older than the attacker's interval.
[[nodiscard]] bool isCurrent(const State& state, const StrikeLog::Key& key, double noted);
/// Whether a clash has ended the swing of a key's weapon.
[[nodiscard]] bool isStopped(const State& state, const StrikeLog::Key& key);
/// Starts a new swing of one Hit part, at a time on State::clock.
void rearmWeapon(State& state, std::uint32_t body, PartRef weapon, double time);
/// Likewise of each Hit part that one tree has and the tree before it had not.
void rearmNewWeapons(State& state, std::uint32_t body, const Tree& before, const Tree& tree, double time);
/// Likewise of all the body's parts.
void rearmBody(State& state, std::uint32_t body, double time);

/// Whether a part may strike a target in the step that has just ended. `place` is the guess() of State::strikes.
[[nodiscard]] CAROM_INLINE bool isArmed(const State& state, const StrikeLog::Key& key, std::uint32_t place) {
    const Details& attacker = state.details[key.attacker.index];
    if (!attacker.hitRules.pierce)
        return !attacker.spent;
    const double struck = state.strikes.when(key, place);
    if (attacker.partRearmed || attacker.stopped || attacker.hitRules.interval > 0)
        return !isCurrent(state, key, struck) && !isStopped(state, key);
    return struck <= attacker.rearmed;
}

[[nodiscard]] inline bool isArmed(const State& state, const StrikeLog::Key& key) {
    return isArmed(state, key, state.strikes.guess(key));
}

} // namespace carom::detail
