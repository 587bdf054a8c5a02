#pragma once

#include "report/cells.hpp"
#include "report/meetings.hpp"

namespace carom::detail {

/// A Hit leaf that touched a Hurt leaf.
struct Strike {
    StrikeLog::Key key;
    LeafRef weapon;
    LeafRef part;
    float time = 0; ///< From 0 to 1.
    Vec2 point;
    Vec2 normal;
    float depth = 0;     ///< px by which the two overlap; infinite if they did when the step began.
    bool logged = false; ///< The StrikeLog has it already.
};

/// How two leaves lay at one moment.
struct Glimpse {
    Vec2 point; ///< From the pair's zero.
    Vec2 normal;
    float time = 0;       ///< From 0 to 1; infinite if they only came near.
    float gap = infinity; ///< Infinite unless this is where the step ended.
    float depth = 0;      ///< See Strike::depth.
};

/// What leaves were seen to do to each other.
struct Observations {
    /// Adds a sighting if two leaves make a touch, and a strike for each striker that is armed and has touched.
    void note(const State& state, const ScannedPair& pair, const std::array<LeafRef, 2>& leaves, Purposes purposes,
              const Glimpse& seen);

    /// The same where all strikers are known to be armed. Few need their LeafRefs, which `leavesOf` works out.
    template <typename Leaves>
    CAROM_INLINE void noteArmed(const ScannedPair& pair, std::array<PartRef, 2> parts, bool withSurfaces,
                                const Leaves& leavesOf, Purposes purposes, const Glimpse& seen) {
        const Vec2 point = (pair.zero + seen.point).rounded();
        if (purposes.makeTouch()) {
            Sighting& sighting = sightings.emplace_back(blankOf<Sighting>);
            TouchRecord& touch = sighting.touch;
            touch.a = pair.ids[0];
            touch.b = pair.ids[1];
            touch.partA = parts[0];
            touch.partB = parts[1];
            touch.point = point;
            touch.normal = seen.normal;
            touch.kind = purposes.touch();
            if (withSurfaces)
                setSurfaces(touch, *pair.a, *pair.b, leavesOf());
            sighting.time = seen.time;
            sighting.gap = seen.gap;
            sighting.start = {point, seen.normal};
        }
        if (purposes.strikers() != 0 && seen.time <= 1)
            addStrikes(pair, leavesOf(), purposes.strikers(), {point, seen.normal}, seen.time, seen.depth);
    }

    std::vector<Sighting> sightings;
    std::vector<Strike> strikes;

private:
    void addStrikes(const ScannedPair& pair, const std::array<LeafRef, 2>& leaves, unsigned strikers, Frame contact,
                    float time, float depth);
};

} // namespace carom::detail
