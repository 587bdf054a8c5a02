/// From what parts were seen to do in a step to the touches that began and ended.
#pragma once

#include "report/open_list.hpp"
#include "report/touches.hpp"
#include "simd/workers.hpp"

namespace carom::detail {

/// What became of the touches of some bodies.
///
/// The processor cannot predict whether an old touch lasts or ends. So the merge copies each one and leaves a place for
/// its event, and keeps one of the two with no branch. A later loop fills the places of those that ended.
class TouchChanges {
public:
    /// Makes room for calls of find() with so many touches and sightings in all.
    void reserveScratch(std::size_t count);
    /// Empties the lists.
    void start(const Workers& workers);
    /// Merges the sorted touches of the last step with the sightings of this one, and adds to the lists below. The
    /// sightings must be in the order of their bodies. `gaps` has one for each of `before`: see TouchTable::gaps.
    void find(const State& state, std::span<const TouchRecord> before, const float* gaps, std::span<Sighting> seen);

    OpenList<TouchRecord> touches; ///< Those that last.
    OpenList<TouchEvent> partEvents;
    std::vector<TouchEvent> bodyEvents;

private:
    /// What becomes of an old touch.
    struct Outcome {
        TouchEvent* event = nullptr; ///< The place for its end.
        std::uint32_t lasts = 1;     ///< 1 or 0, unless a sighting says otherwise.
        std::uint32_t lost = 0;      ///< TouchKey::existing if one of its bodies was destroyed.
    };

    /// An old touch that ends, unless a sighting says otherwise.
    struct Parting {
        std::uint32_t touch = 0;
        float time = 0;
    };

    /// How far the merge has got in the old touches, the new ones and the events.
    struct Progress {
        const TouchRecord* old = nullptr;
        TouchRecord* touch = nullptr;
        TouchEvent* event = nullptr;
    };

    void findByMerging(const State& state, std::span<const TouchRecord> before, const float* gaps,
                       std::span<Sighting> seen);
    [[nodiscard]] std::span<const Parting> judgeOld(const State& state, std::span<const TouchRecord> before,
                                                    const float* gaps);
    void sortSightings(std::span<Sighting> seen);
    [[nodiscard]] std::span<const Progress> merge(std::span<const TouchRecord> before, const float* gaps,
                                                  std::span<const Sighting> seen, Progress at);
    void addBodyEvents(std::span<const Progress> groups);
    void addBodyEvents(std::span<const TouchEvent> events, bool touchedBefore, bool touchesNow);

    bool m_isShared = false; // Other cores may hold the lines of the lists.
    // These are for one call of find(), and never shrink.
    std::vector<Outcome> m_outcomes; // For each old touch.
    std::vector<Parting> m_partings;
    std::vector<TouchKey> m_keys;   // For each sighting, and then one that is above all others.
    std::vector<Progress> m_groups; // Where each begins.
    TouchEvent m_unused;            // The place for the end of an old touch that has a sighting.
};

} // namespace carom::detail
