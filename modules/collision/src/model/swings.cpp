#include "model/swings.hpp"

#include "model/tolerances.hpp"

namespace carom::detail {

bool isCurrent(const State& state, const StrikeLog::Key& key, double noted) {
    const Details& attacker = state.details[key.attacker.index];
    if (noted <= attacker.rearmed ||
        (attacker.partRearmed && noted <= state.strikes.when({key.attacker, {}, key.weapon})))
        return false;
    return attacker.hitRules.interval == 0 || state.clock - noted < attacker.hitRules.interval * tolerance::nearlyOver;
}

bool isStopped(const State& state, const StrikeLog::Key& key) {
    const StrikeLog::Key ofWeapon{key.attacker, {}, key.weapon};
    return state.details[key.attacker.index].stopped && isCurrent(state, ofWeapon, state.clashes.when(ofWeapon));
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
