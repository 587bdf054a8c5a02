#include "report/observations.hpp"

#include "model/swings.hpp"

namespace carom::detail {

void Observations::note(const State& state, const ScannedPair& pair, const std::array<LeafRef, 2>& leaves,
                        Purposes purposes, const Glimpse& seen) {
    const std::array parts{leaves[0]->part, leaves[1]->part};
    unsigned armed = 0;
    for (unsigned strikers = purposes.strikers(); strikers != 0;) {
        const unsigned side = takeLowestBit(strikers);
        armed |= bitIf(isArmed(state, pair.keyOfStrike(side, parts[side]))) << side;
    }
    noteArmed(
        pair, parts, hasSurfaces(leaves[0], leaves[1]), [&] { return leaves; }, purposes.withStrikers(armed), seen);
}

CAROM_NOINLINE void Observations::addStrikes(const ScannedPair& pair, const std::array<LeafRef, 2>& leaves,
                                             unsigned strikers, Frame contact, float time, float depth) {
    while (strikers != 0) {
        const unsigned side = takeLowestBit(strikers);
        const StrikeLog::Key key = pair.keyOfStrike(side, leaves[side]->part);
        const Vec2 normal = contact.rotation * (1 - 2 * static_cast<float>(side));
        appendMade(strikes, [&] {
            return Strike{key, leaves[side], leaves[1 - side], time, contact.position, normal, depth, false};
        });
    }
}

} // namespace carom::detail
